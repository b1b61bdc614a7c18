//! Extensions and submission times, from the instructor's own table or from Moodle's worksheet.

use anyhow::{Context, Result, bail};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp};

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
const EXTRA_HOURS: [&str; 2] = ["extra hours", "hours"];
const EXTRA_DAYS: [&str; 2] = ["extra days", "days"];
const STATUS: [&str; 4] = ["Status", "Statut", "Estado", "Estatus"];
const MOODLE_SUBMITTED: &str = "Last modified (submission)";
const MOODLE_EXTENSION: &str = "Extension granted until:";
const MOST_DAYS: f64 = 1000.0;

/// Time to add to a due time.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ExtraTime {
    /// Days on the calendar, which end at the same time on the clock however the clocks change.
    days: i64,
    rest: SignedDuration,
}

impl ExtraTime {
    pub fn after(self, due: Timestamp, zone: &TimeZone) -> Result<Timestamp> {
        let due = match self.days {
            0 => due,
            days => {
                zone.to_timestamp(zone.to_datetime(due).checked_add(Span::new().days(days))?)?
            }
        };
        Ok(due.checked_add(self.rest)?)
    }
}

/// What a table says of one student.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TimeRow {
    pub row: usize,
    pub id: String,
    /// The student's own due time.
    pub due: Option<Timestamp>,
    pub extra: Option<ExtraTime>,
    pub submitted: Option<Timestamp>,
    /// Whether Moodle has only a draft, which was never handed in.
    pub is_draft: bool,
}

/// Reads the file that `--extensions` names.
pub fn read_times(bytes: &[u8], zone: &TimeZone) -> Result<Vec<TimeRow>> {
    let times = [&DUE[..], &SUBMITTED, &EXTRA_HOURS, &EXTRA_DAYS].concat();
    let is_header = |row: &Row| row.has(&ID) && (row.has(&times) || row.has(&[MOODLE_SUBMITTED]));
    let table = Table::parse(bytes, is_header)?.context(
        "it needs a header with `id` and one of `due`, `extra_hours`, `extra_days` and `submitted`",
    )?;
    if table.header.has(&[MOODLE_SUBMITTED]) {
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
    let count = |names: [&str; 2], most: f64| {
        let Some(cell) = cell(&names) else {
            return Ok(None);
        };
        match parse_number(cell) {
            Some(count) if (0.0..=most).contains(&count) => Ok(Some(count)),
            _ => bail!("`{cell}` is not a number of {}", names[1]),
        }
    };
    let (hours, days) = (
        count(EXTRA_HOURS, 24.0 * MOST_DAYS)?,
        count(EXTRA_DAYS, MOST_DAYS)?,
    );
    let extra = hours.or(days).map(|_| {
        let (hours, days) = (hours.unwrap_or_default(), days.unwrap_or_default());
        let seconds = 3600.0 * (hours + 24.0 * days.fract());
        ExtraTime {
            days: days as i64,
            rest: SignedDuration::from_secs(seconds.round() as i64),
        }
    });
    Ok(TimeRow {
        row: row.number,
        id: unescape(cell(&ID).context("the id is missing")?).to_owned(),
        due: time(&DUE)?,
        extra,
        submitted: time(&SUBMITTED)?,
        is_draft: false,
    })
}

fn is_given(cell: &str) -> bool {
    !cell.is_empty() && cell != "-"
}

/// Reads the times in Moodle's worksheet. One that cannot be read stays unknown, since the
/// instructor cannot correct it.
pub(super) fn worksheet_times(table: &Table, zone: &TimeZone) -> Vec<TimeRow> {
    let [status, due, submitted] =
        [&STATUS[..], &["Due date"], &[MOODLE_SUBMITTED]].map(|names| table.header.column(names));
    let identifier = table.header.column(&["Identifier"]).unwrap_or(0);
    let read = |row: &Row| {
        let status = row.get(status);
        let extension = status.split_once(MOODLE_EXTENSION);
        let extension = extension.and_then(|(_, rest)| rest.split(" - ").next());
        let due = Some(extension.unwrap_or(row.get(due))).filter(|cell| is_given(cell));
        let due = due.map(|cell| parse_time(cell, zone)).transpose();
        // A status in another language that holds a year tells of an extension.
        let has_year = status
            .split(|c: char| !c.is_ascii_digit())
            .any(|it| it.len() == 4);
        let is_due_known = due.is_ok() && (extension.is_some() || !has_year);
        // In each language that was looked at, only a draft's status has brackets: "Draft (not submitted)".
        let state = status.split(" - ").next().unwrap_or_default();
        Some(TimeRow {
            row: row.number,
            id: participant_number(row.get(identifier))?.to_owned(),
            due: due.unwrap_or_default(),
            extra: None,
            submitted: parse_time(row.get(submitted), zone)
                .ok()
                .filter(|_| is_due_known),
            is_draft: state.starts_with("Draft") || state.contains(['(', '（']),
        })
    };
    table.rows.iter().filter_map(read).collect()
}
