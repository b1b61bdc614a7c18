//! Hand-ins, their files, and what has been worked out from them.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;
use ring::digest::{SHA256, digest};
use rusqlite::{Row, params};

use super::{Store, time_of, whose};
use crate::course::secret::{hex, random_hex};
use crate::files::File;
use crate::lms::KeptFiles;
use crate::points::Points;

/// What one student may store for one assignment, so that nobody can fill the disk.
const MOST_MB: i64 = 200;
const MOST_HAND_INS: u32 = 1000;

const COLUMNS: &str = "receipt, assignment, person, time, sha256, by, scored_by, score, pending";

#[derive(Debug, Clone)]
pub struct HandIn {
    pub receipt: String,
    pub assignment: String,
    pub person: String,
    /// When it arrived.
    pub time: Timestamp,
    pub sha256: String,
    /// The name of the staff who handed it in for the student.
    pub by: Option<String>,
    /// A spec's fingerprint, with the score by that spec and the points that wait for a person.
    scored: Option<(String, Points, Points)>,
}

pub struct NewHandIn<'a> {
    pub assignment: &'a str,
    pub person: &'a str,
    pub time: Timestamp,
    pub by: Option<&'a str>,
    /// The most attempts that the student may have made after this one.
    pub limit: Option<u32>,
    pub files: &'a [File],
}

#[derive(Debug, thiserror::Error)]
pub enum NotTaken {
    #[error("You have used all your attempts.")]
    NoAttemptLeft,
    #[error(
        "One student can store {MOST_HAND_INS} hand-ins and {MOST_MB} MB for an assignment, and this is more."
    )]
    NoRoom,
}

/// A hand-in's report by the students' spec.
pub struct Preview {
    /// Such as `8/10`, of the points that need neither a person nor a hidden case.
    pub score: String,
    pub page: String,
}

#[derive(Debug)]
struct StoredFiles(Store, String);

impl KeptFiles for StoredFiles {
    fn read(&self) -> Result<Vec<File>> {
        self.0.files(&self.1)
    }
}

impl HandIn {
    pub(in crate::course) fn score_by(&self, fingerprint: &str) -> Option<(Points, Points)> {
        let (by, score, pending) = self.scored.as_ref()?;
        (by == fingerprint).then_some((*score, *pending))
    }

    fn read(row: &Row) -> rusqlite::Result<Self> {
        let points = |stored: Option<f64>| stored.and_then(Points::new).unwrap_or_default();
        let (score, pending) = (points(row.get(7)?), points(row.get(8)?));
        Ok(Self {
            receipt: row.get(0)?,
            assignment: row.get(1)?,
            person: row.get(2)?,
            time: time_of(row.get(3)?),
            sha256: row.get(4)?,
            by: row.get(5)?,
            scored: row
                .get::<_, Option<String>>(6)?
                .map(|by| (by, score, pending)),
        })
    }
}

/// Hashes one file as `sha256sum` does, and several by the list that it prints for them in order.
fn sha256(files: &[File]) -> String {
    let hash = |bytes: &[u8]| hex(digest(&SHA256, bytes).as_ref());
    if let [file] = files {
        return hash(&file.bytes);
    }
    let mut sorted = Vec::from_iter(files);
    sorted.sort_by_key(|file| &file.path);
    let lines = sorted
        .iter()
        .map(|file| format!("{}  {}\n", hash(&file.bytes), file.path));
    hash(lines.collect::<String>().as_bytes())
}

impl Store {
    /// Stores a hand-in. The limit is checked in the same step, so two at once cannot both pass it.
    pub fn add_hand_in(&self, new: NewHandIn) -> Result<Result<HandIn, NotTaken>> {
        let hand_in = HandIn {
            receipt: random_hex(12)?,
            assignment: new.assignment.to_owned(),
            person: new.person.to_owned(),
            time: time_of(new.time.as_millisecond()),
            sha256: sha256(new.files),
            by: new.by.map(str::to_owned),
            scored: None,
        };
        let size: i64 = new
            .files
            .iter()
            .map(|file| (file.bytes.len() + file.path.len()) as i64)
            .sum();
        self.change(|transaction| {
            let (count, stored): (u32, i64) = transaction.query_row(
                "SELECT count(*), coalesce(sum(size), 0) FROM hand_ins WHERE person = ? AND assignment = ? AND by IS NULL",
                [new.person, new.assignment],
                |row| row.try_into(),
            )?;
            if new.limit.is_some_and(|limit| count >= limit) {
                return Ok(Err(NotTaken::NoAttemptLeft));
            }
            if new.by.is_none() && (count >= MOST_HAND_INS || stored + size > MOST_MB << 20) {
                return Ok(Err(NotTaken::NoRoom));
            }
            transaction.execute(
                "INSERT INTO hand_ins (receipt, assignment, person, time, sha256, size, by) VALUES (?, ?, ?, ?, ?, ?, ?)",
                params![hand_in.receipt, new.assignment, new.person, new.time.as_millisecond(), hand_in.sha256, size, new.by],
            )?;
            let mut insert = transaction.prepare("INSERT INTO files VALUES (?, ?, ?)")?;
            for file in new.files {
                insert.execute(params![hand_in.receipt, file.path, file.bytes])?;
            }
            Ok(Ok(hand_in))
        })
    }

    pub fn hand_in(&self, receipt: &str) -> Result<Option<HandIn>> {
        let sql = format!("SELECT {COLUMNS} FROM hand_ins WHERE receipt = ?");
        self.one(&sql, [receipt], HandIn::read)
    }

    /// Lists one person's hand-ins, or everyone's, earliest first.
    pub(in crate::course) fn hand_ins(&self, person: Option<&str>) -> Result<Vec<HandIn>> {
        let whose = whose(person);
        let sql = format!("SELECT {COLUMNS} FROM hand_ins WHERE {whose} ORDER BY time, number");
        self.all(&sql, [person], HandIn::read)
    }

    pub(in crate::course) fn assignments_handed_in(&self) -> Result<Vec<String>> {
        self.all("SELECT DISTINCT assignment FROM hand_ins", [], |row| {
            row.get(0)
        })
    }

    pub fn files(&self, receipt: &str) -> Result<Vec<File>> {
        let sql = "SELECT path, content FROM files WHERE receipt = ? ORDER BY path";
        self.all(sql, [receipt], |row| {
            Ok(File {
                path: row.get(0)?,
                bytes: row.get(1)?,
            })
        })
    }

    /// Lists the path and the size of each file.
    pub fn file_sizes(&self, receipt: &str) -> Result<Vec<(String, i64)>> {
        let sql = "SELECT path, length(content) FROM files WHERE receipt = ? ORDER BY path";
        self.pairs(sql, [receipt])
    }

    pub(in crate::course) fn kept_files(&self, receipt: &str) -> Arc<dyn KeptFiles> {
        Arc::new(StoredFiles(self.clone(), receipt.to_owned()))
    }

    pub(in crate::course) fn set_score(
        &self,
        receipt: &str,
        fingerprint: &str,
        (score, pending): (Points, Points),
    ) -> Result<()> {
        let sql = "UPDATE hand_ins SET scored_by = ?, score = ?, pending = ? WHERE receipt = ?";
        self.run(
            sql,
            params![fingerprint, score.as_f64(), pending.as_f64(), receipt],
        )
    }

    pub fn preview(&self, receipt: &str, fingerprint: &str) -> Result<Option<Preview>> {
        let sql = "SELECT score, page FROM previews WHERE receipt = ? AND fingerprint = ?";
        self.one(sql, [receipt, fingerprint], |row| {
            Ok(Preview {
                score: row.get(0)?,
                page: row.get(1)?,
            })
        })
    }

    /// Gives the scores of a person's previews, by receipt.
    pub fn preview_scores(
        &self,
        person: &str,
        fingerprint: &str,
    ) -> Result<HashMap<String, String>> {
        let sql = "SELECT receipt, previews.score FROM hand_ins JOIN previews USING (receipt) WHERE person = ? AND fingerprint = ?";
        self.pairs(sql, [person, fingerprint])
    }

    pub fn set_preview(&self, receipt: &str, fingerprint: &str, preview: &Preview) -> Result<()> {
        self.run(
            "REPLACE INTO previews VALUES (?, ?, ?, ?)",
            [receipt, fingerprint, &preview.score, &preview.page],
        )
    }
}
