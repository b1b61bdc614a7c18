//! The queue of scores for the LMS, which is also the record of what was sent or refused.

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::params;
use serde::Serialize;

use super::{Store, now, time_of};
use crate::points::Points;

/// The pause after a failed try doubles from one second up to this, in milliseconds.
const LONGEST_PAUSE: i64 = 10 * 60 * 1000;

#[derive(Debug, Clone, Serialize)]
pub struct QueuedScore {
    pub assignment: String,
    pub person: String,
    pub score: f64,
    pub max_score: f64,
    pub submitted: Timestamp,
    /// `waiting`, `sent` or `refused`.
    pub state: String,
    /// What went wrong at the last try, and when that try was.
    pub answer: String,
    pub time: Option<Timestamp>,
    pub(in crate::course) is_due: bool,
    pub(in crate::course) subject: String,
    /// The address of its column in the LMS, once a launch has named that.
    pub line_item: Option<String>,
}

/// How a try at sending ended.
pub enum Delivery {
    Sent,
    Refused(String),
    /// It may work later.
    Failed(String),
}

impl Store {
    pub fn scores(&self) -> Result<Vec<QueuedScore>> {
        let sql = "SELECT assignment, person, score, max_score, submitted, state, answer, time, \
                   state = 'waiting' AND next_try <= ?, subject, url \
                   FROM scores JOIN lms_people USING (person) LEFT JOIN line_items USING (assignment, context) \
                   ORDER BY next_try, person";
        self.all(sql, [now()], |row| {
            Ok(QueuedScore {
                assignment: row.get(0)?,
                person: row.get(1)?,
                score: row.get(2)?,
                max_score: row.get(3)?,
                submitted: time_of(row.get(4)?),
                state: row.get(5)?,
                answer: row.get(6)?,
                time: row.get::<_, Option<i64>>(7)?.map(time_of),
                is_due: row.get(8)?,
                subject: row.get(9)?,
                line_item: row.get(10)?,
            })
        })
    }

    /// Queues each of the final scores that is new, of those whom the LMS knows. What waits and is no
    /// longer final leaves the queue.
    pub(in crate::course) fn queue_scores(
        &self,
        assignment: &str,
        max_score: Points,
        finals: &[(&str, Points, Timestamp)],
    ) -> Result<()> {
        self.change(|transaction| {
            // The LMS may count whole seconds, and wants each score later than the last.
            let mut queue = transaction.prepare(
                "INSERT INTO scores SELECT ?1, person, ?3, ?4, ?5, 'waiting', '', NULL, 0, 0 FROM lms_people WHERE person = ?2 \
                 ON CONFLICT DO UPDATE SET score = ?3, max_score = ?4, submitted = ?5, state = 'waiting', answer = '', \
                 tries = 0, next_try = coalesce(time + 1000, 0) WHERE (score, max_score, submitted) != (?3, ?4, ?5)",
            )?;
            for (person, score, submitted) in finals {
                queue.execute(params![assignment, person, score.as_f64(), max_score.as_f64(), submitted.as_millisecond()])?;
            }
            let people = serde_json::json!(Vec::from_iter(finals.iter().map(|one| one.0))).to_string();
            let sql = "DELETE FROM scores WHERE assignment = ? AND state = 'waiting' AND person NOT IN (SELECT value FROM json_each(?))";
            transaction.execute(sql, [assignment, &people])?;
            Ok(())
        })
    }

    pub(in crate::course) fn note_delivery(
        &self,
        score: &QueuedScore,
        delivery: &Delivery,
    ) -> Result<()> {
        let (state, answer) = match delivery {
            Delivery::Sent => ("sent", ""),
            Delivery::Refused(why) => ("refused", why.as_str()),
            Delivery::Failed(why) => ("waiting", why.as_str()),
        };
        let sql = "UPDATE scores SET state = ?1, answer = ?2, time = ?3, tries = tries + 1, \
                   next_try = ?3 + min(1000 << min(tries, 20), ?4) WHERE assignment = ?5 AND person = ?6 AND score = ?7";
        self.run(
            sql,
            params![
                state,
                answer,
                now(),
                LONGEST_PAUSE,
                score.assignment,
                score.person,
                score.score
            ],
        )
    }

    /// Has all that was not sent tried again now.
    pub fn retry_scores(&self, assignment: &str) -> Result<()> {
        let sql = "UPDATE scores SET state = 'waiting', tries = 0, next_try = 0 WHERE assignment = ? AND state != 'sent'";
        self.run(sql, [assignment])
    }
}
