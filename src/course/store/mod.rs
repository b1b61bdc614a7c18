//! A course's state, in one SQLite file. All SQL is here. A write is on the disk when it returns.

mod assignments;
mod hand_ins;
mod lms;
mod requests;
mod scores;
mod sign_in;

use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use jiff::Timestamp;
use rusqlite::types::FromSql;
use rusqlite::{Connection, Params, Row, Transaction, TransactionBehavior};

pub use assignments::WHOLE_CLASS;
pub use hand_ins::{HandIn, NewHandIn, NotTaken, Preview};
pub use lms::LmsMember;
pub use requests::Request;
pub use scores::{Delivery, QueuedScore};

use crate::course::secret::random_hex;
use crate::parallel::locked;
use crate::process::os;

pub const DATABASE: &str = "course.sqlite";
/// The version of the tables, kept in SQLite's `user_version`.
const VERSION: u32 = 1;
/// How long a write waits for one of another process.
const PATIENCE: Duration = Duration::from_secs(60);

/// The tables that have a column `person`.
const PERSONAL: [&str; 9] = [
    "links",
    "sessions",
    "oidc_people",
    "lms_people",
    "hand_ins",
    "extensions",
    "graded",
    "requests",
    "scores",
];

/// Reading has a connection of its own, so that it never waits for the disk to take a write.
#[derive(Debug, Clone)]
pub struct Store {
    writer: Arc<Mutex<Connection>>,
    reader: Arc<Mutex<Connection>>,
    secret: String,
}

fn connect(path: &Path) -> Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(PATIENCE)?;
    connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")?;
    Ok(connection)
}

impl Store {
    pub(super) fn open(state: &Path) -> Result<Self> {
        let path = state.join(DATABASE);
        let open = || {
            // Closing another handle on the file would drop SQLite's locks, so an old file is not opened.
            drop(File::create_new(&path));
            // SQLite gives its other files the same mode.
            os::set_mode(&path, 0o600)?;
            let mut writer = connect(&path)?;
            let version = |connection: &Connection| {
                connection.query_row("PRAGMA user_version", [], |row| row.get::<_, u32>(0))
            };
            let found = version(&writer)?;
            ensure!(
                found <= VERSION,
                "it has format version {found}, which needs a newer grade"
            );
            writer.execute_batch("PRAGMA journal_mode = WAL")?;
            let setup = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
            if version(&setup)? == 0 {
                setup.execute_batch(include_str!("schema.sql"))?;
                setup.execute("INSERT INTO facts VALUES ('secret', ?)", [random_hex(32)?])?;
                setup.pragma_update(None, "user_version", VERSION)?;
            }
            let secret =
                setup.query_row("SELECT value FROM facts WHERE name = 'secret'", [], |row| {
                    row.get(0)
                })?;
            setup.commit()?;
            let [writer, reader] = [writer, connect(&path)?].map(|it| Arc::new(Mutex::new(it)));
            Ok(Self {
                writer,
                reader,
                secret,
            })
        };
        open().with_context(|| format!("cannot open {}", path.display()))
    }

    fn all<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<C> {
        let reader = locked(&self.reader);
        let mut statement = reader.prepare(sql)?;
        Ok(statement.query_map(values, read)?.try_collect()?)
    }

    fn one<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        self.all(sql, values, read)
            .map(|mut rows: Vec<T>| rows.pop())
    }

    /// Reads a row of one column.
    fn value<T: FromSql>(&self, sql: &str, values: impl Params) -> Result<Option<T>> {
        self.one(sql, values, |row| row.get(0))
    }

    /// Reads rows of two columns.
    fn pairs<A: FromSql, B: FromSql, C: FromIterator<(A, B)>>(
        &self,
        sql: &str,
        values: impl Params,
    ) -> Result<C> {
        self.all(sql, values, |row| row.try_into())
    }

    /// Makes all of the changes or none.
    fn change<T>(&self, work: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let mut writer = locked(&self.writer);
        let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let result = work(&transaction)?;
        transaction.commit()?;
        Ok(result)
    }

    /// Runs one statement, and says whether it changed a row.
    fn changes_a_row(&self, sql: &str, values: impl Params) -> Result<bool> {
        self.change(|transaction| Ok(transaction.execute(sql, values)? > 0))
    }

    fn run(&self, sql: &str, values: impl Params) -> Result<()> {
        self.changes_a_row(sql, values).map(drop)
    }

    /// Gives a number that moves with every change, by any process.
    pub fn revision(&self) -> Result<Option<i64>> {
        self.value("PRAGMA data_version", [])
    }

    /// Gives a text for `purpose` and `value` that only this course can work out.
    pub fn derive(&self, purpose: &str, value: &str) -> String {
        let key = blake3::derive_key(purpose, self.secret.as_bytes());
        blake3::keyed_hash(&key, value.as_bytes()).to_string()
    }

    /// Gives the address at which the course was last served.
    pub fn last_address(&self) -> Result<Option<String>> {
        self.value("SELECT value FROM facts WHERE name = 'address'", [])
    }

    pub fn set_last_address(&self, address: &str) -> Result<()> {
        self.run("REPLACE INTO facts VALUES ('address', ?)", [address])
    }

    /// Writes a copy as of one moment. Its batches count as not run, since a backup has only parts of them.
    pub(super) fn copy_to(&self, path: &Path) -> Result<()> {
        locked(&self.reader).execute(
            "VACUUM INTO ?",
            [path.to_str().context("the course's path is not Unicode")?],
        )?;
        Ok(connect(path)?.execute_batch("DELETE FROM graded")?)
    }

    pub(super) fn knows(&self, person: &str) -> Result<bool> {
        let rows = PERSONAL.map(|table| format!("SELECT 1 FROM {table} WHERE person = ?1"));
        Ok(self.value(&rows.join(" UNION "), [person])? == Some(1))
    }

    fn remove_rows(&self, tables: &[&str], person: &str) -> Result<()> {
        self.change(|transaction| {
            for table in tables {
                transaction.execute(&format!("DELETE FROM {table} WHERE person = ?"), [person])?;
            }
            Ok(())
        })
    }

    /// Removes a person's rows, and the copies of them in the log of changes.
    pub(super) fn remove_person(&self, person: &str) -> Result<()> {
        self.remove_rows(&PERSONAL, person)?;
        let writer = locked(&self.writer);
        let is_busy: bool =
            writer.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
        ensure!(
            !is_busy,
            "the rows are gone, but a copy stays in {DATABASE}-wal until the server is stopped"
        );
        Ok(())
    }
}

/// The condition for one person's rows, which an index serves, or for everyone's.
fn whose(person: Option<&str>) -> &'static str {
    person.map_or("? IS NULL", |_| "person = ?")
}

fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

fn time_of(milliseconds: i64) -> Timestamp {
    Timestamp::from_millisecond(milliseconds).unwrap_or_default()
}
