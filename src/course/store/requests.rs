//! Students' questions about a criterion, and the markers' answers.

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::params;
use serde::Serialize;

use super::{Store, now, time_of};

#[derive(Debug, Clone, Serialize)]
pub struct Request {
    pub number: i64,
    pub assignment: String,
    pub person: String,
    pub criterion: String,
    pub question: String,
    pub time: Timestamp,
    pub answer: Option<String>,
    pub answered_by: Option<String>,
}

impl Store {
    /// Lists one person's requests, or everyone's, earliest first.
    pub fn requests(&self, person: Option<&str>) -> Result<Vec<Request>> {
        let sql = "SELECT number, assignment, person, criterion, question, time, answer, answered_by \
                   FROM requests WHERE ?1 IS NULL OR person = ?1 ORDER BY number";
        self.all(sql, [person], |row| {
            Ok(Request {
                number: row.get(0)?,
                assignment: row.get(1)?,
                person: row.get(2)?,
                criterion: row.get(3)?,
                question: row.get(4)?,
                time: time_of(row.get(5)?),
                answer: row.get(6)?,
                answered_by: row.get(7)?,
            })
        })
    }

    /// Adds a request, unless the person has one that waits on the same criterion.
    pub fn add_request(
        &self,
        assignment: &str,
        person: &str,
        criterion: &str,
        question: &str,
    ) -> Result<bool> {
        let sql = "INSERT OR IGNORE INTO requests (assignment, person, criterion, question, time) VALUES (?, ?, ?, ?, ?)";
        self.changes_a_row(sql, params![assignment, person, criterion, question, now()])
    }

    /// Answers a request, unless someone has done so first.
    pub fn answer_request(&self, number: i64, answer: &str, by: &str) -> Result<bool> {
        self.changes_a_row(
            "UPDATE requests SET answer = ?, answered_by = ? WHERE number = ? AND answer IS NULL",
            params![answer, by, number],
        )
    }
}
