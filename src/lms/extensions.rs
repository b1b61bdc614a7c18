//! Extensions and submission times, from the instructor's own table or from Moodle's worksheet.

use anyhow::{Context, Result, bail};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::dates::parse_time;
use super::download::moodle::participant_number;
use super::table::{Row, Table, parse_number, unescape};

const ID: [&str; 7] = [
    "id",
    "identifier",
    "username",
    "user",
    "user id",
    "student id",
    "student",
];
const DUE: [&str; 5] = ["due", "due date", "due time", "new due", "extension"];
const SUBMITTED: [&str; 3] = ["submitted", "submitted at", "handed in"];
const EXTRA: [([&str; 2], f64); 2] = [
    (["extra hours", "hours"], 3600.0),
    (["extra days", "days"], 24.0 * 3600.0),
];
const MOODLE_SUBMITTED: &str = "Last modified (submission)";
const MOODLE_EXTENSION: &str = "Extension granted until:";
const LONGEST_EXTENSION_SECONDS: f64 = 1000.0 * 24.0 * 3600.0;

/// What a table says of one student.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TimeRow {
    pub row: usize,
    pub id: String,
    /// The student's own due time.
    pub due: Option<Timestamp>,
    /// Time to add to the due time.
    pub extra: Option<SignedDuration>,
    pub submitted: Option<Timestamp>,
}

/// Reads the file that `--extensions` names.
pub fn read_times(bytes: &[u8], zone: &TimeZone) -> Result<Vec<TimeRow>> {
    let is_header = |row: &Row| {
        let has = |names: &[&str]| row.column(names).is_some();
        let has_extra = EXTRA.iter().any(|(names, _)| has(names));
        has(&ID) && (has(&DUE) || has(&SUBMITTED) || has(&[MOODLE_SUBMITTED]) || has_extra)
    };
    let table = Table::parse(bytes, is_header)?.context(
        "it needs a header with `id` and one of `due`, `extra_hours`, `extra_days` and `submitted`",
    )?;
    if table.header.column(&[MOODLE_SUBMITTED]).is_some() {
        return Ok(worksheet_times(&table, zone));
    }
    let read = |row: &Row| {
        read_row(&table.header, row, zone).with_context(|| format!("row {}", row.number))
    };
    table.rows.iter().map(read).collect()
}

fn read_row(header: &Row, row: &Row, zone: &TimeZone) -> Result<TimeRow> {
    let cell = |names: &[&str]| Some(row.get(header.column(names))).filter(|cell| is_given(cell));
    let time = |names: &[&str]| cell(names).map(|cell| parse_time(cell, zone)).transpose();
    let mut extra = None;
    for (names, unit) in EXTRA {
        let Some(cell) = cell(&names) else { continue };
        let seconds = parse_number(cell).map(|count| count * unit);
        let Some(seconds @ 0.0..=LONGEST_EXTENSION_SECONDS) = seconds else {
            bail!("`{cell}` is not a number of {}", names[1]);
        };
        *extra.get_or_insert_default() += SignedDuration::from_secs(seconds.round() as i64);
    }
    Ok(TimeRow {
        row: row.number,
        id: unescape(cell(&ID).context("the id is missing")?).to_owned(),
        due: time(&DUE)?,
        extra,
        submitted: time(&SUBMITTED)?,
    })
}

fn is_given(cell: &str) -> bool {
    !cell.is_empty() && cell != "-"
}

/// Reads the times in Moodle's worksheet. One that cannot be read stays unknown, since the
/// instructor cannot correct it.
pub(super) fn worksheet_times(table: &Table, zone: &TimeZone) -> Vec<TimeRow> {
    let [status, due, submitted] =
        ["Status", "Due date", MOODLE_SUBMITTED].map(|name| table.header.column(&[name]));
    let identifier = table.header.column(&["Identifier"]).unwrap_or(0);
    let read = |row: &Row| {
        let extension = row.get(status).split_once(MOODLE_EXTENSION);
        let extension = extension.and_then(|(_, rest)| rest.split(" - ").next());
        let due = Some(extension.unwrap_or(row.get(due))).filter(|cell| is_given(cell));
        let due = due.map(|cell| parse_time(cell, zone)).transpose().ok()?;
        Some(TimeRow {
            row: row.number,
            id: participant_number(row.get(identifier))?.to_owned(),
            due,
            extra: None,
            submitted: parse_time(row.get(submitted), zone).ok(),
        })
    };
    table.rows.iter().filter_map(read).collect()
}
