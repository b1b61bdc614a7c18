//! Extensions, releases, and how far each batch has got.

use std::collections::HashMap;

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::params;

use super::{Store, time_of};
use crate::course::extension::Extension;

/// Stands in the place of a student's id for the batch as a whole, once it has run to its end.
pub const WHOLE_CLASS: &str = "";

impl Store {
    /// Gives one person's extensions, or everyone's, by assignment and person.
    pub fn extensions(&self, person: Option<&str>) -> Result<HashMap<(String, String), Extension>> {
        let sql = "SELECT assignment, person, due, attempts, by FROM extensions WHERE ?1 IS NULL OR person = ?1";
        self.all(sql, [person], |row| {
            let extension = Extension {
                due: row.get::<_, Option<i64>>(2)?.map(time_of),
                attempts: row.get(3)?,
                by: row.get(4)?,
            };
            Ok(((row.get(0)?, row.get(1)?), extension))
        })
    }

    /// Replaces a person's extension. One that gives nothing takes it away.
    pub fn set_extension(
        &self,
        assignment: &str,
        person: &str,
        extension: &Extension,
    ) -> Result<()> {
        let Extension { due, attempts, by } = extension;
        match (due.map(Timestamp::as_millisecond), attempts) {
            (None, 0) => self.run(
                "DELETE FROM extensions WHERE assignment = ? AND person = ?",
                [assignment, person],
            ),
            (due, _) => self.run(
                "REPLACE INTO extensions VALUES (?, ?, ?, ?, ?)",
                params![assignment, person, due, attempts, by],
            ),
        }
    }

    pub fn releases(&self) -> Result<HashMap<String, Timestamp>> {
        self.all("SELECT assignment, time FROM releases", [], |row| {
            Ok((row.get(0)?, time_of(row.get(1)?)))
        })
    }

    /// Releases an assignment at `time`, or takes the release back.
    pub fn set_released(&self, assignment: &str, time: Option<Timestamp>) -> Result<()> {
        match time {
            Some(time) => self.run(
                "INSERT OR IGNORE INTO releases VALUES (?, ?)",
                params![assignment, time.as_millisecond()],
            ),
            None => self.run("DELETE FROM releases WHERE assignment = ?", [assignment]),
        }
    }

    pub(in crate::course) fn graded(&self, assignment: &str) -> Result<HashMap<String, String>> {
        let sql = "SELECT person, digest FROM graded WHERE assignment = ?";
        self.pairs(sql, [assignment])
    }

    pub(in crate::course) fn set_graded(
        &self,
        assignment: &str,
        digests: &HashMap<String, String>,
    ) -> Result<()> {
        self.change(|transaction| {
            transaction.execute("DELETE FROM graded WHERE assignment = ?", [assignment])?;
            let mut insert = transaction.prepare("INSERT INTO graded VALUES (?, ?, ?)")?;
            for (person, digest) in digests {
                insert.execute([assignment, person, digest])?;
            }
            Ok(())
        })
    }

    pub(in crate::course) fn forget_graded(&self, assignment: &str, person: &str) -> Result<()> {
        let sql = "DELETE FROM graded WHERE assignment = ? AND person = ?";
        self.run(sql, [assignment, person])
    }

    pub(in crate::course) fn forget_all_graded(&self) -> Result<()> {
        self.run("DELETE FROM graded", [])
    }
}
