//! An LMS's gradebook export: whose it is, which column is the assignment's, and who is in it.

mod columns;
mod fill;
mod groups;
mod headers;
mod join;

use anyhow::{Context, Result};
use jiff::tz::TimeZone;

use super::Lms;
use super::download::moodle::participant_number;
use super::extensions::{TimeRow, worksheet_times};
use super::student_ids::{StudentIndex, without_decimals};
use super::table::{Row, Table};
use columns::Column;
pub use fill::{FillOptions, Score};
use headers::ADVICE;

/// The columns that tell whose a row is.
const KEYS: [&str; 9] = [
    "ID",
    "Identifier",
    "Username",
    "OrgDefinedId",
    "Student ID",
    "SIS User ID",
    "SIS Login ID",
    "ID number",
    "Email address",
];

pub struct Gradebook {
    pub lms: Lms,
    /// The students, in the export's order.
    pub people: Vec<GradebookPerson>,
    /// The export, with its header in English.
    table: Table,
    own_header: Row,
    column: Column,
    has_byte_order_mark: bool,
}

pub struct GradebookPerson {
    /// The id that the same LMS's download gives; for Brightspace, the export's own key.
    pub key: String,
    pub name: String,
    /// The key and the other ids: user name, student number, e-mail address.
    pub ids: Vec<String>,
    pub email: String,
    /// The name of the student's group; empty if they submit alone, or if it is not known.
    pub group: String,
    /// The position among the table's rows.
    row: usize,
}

impl Gradebook {
    pub fn parse(bytes: &[u8], options: &FillOptions) -> Result<Self> {
        let in_english = |row: &Row| headers::in_english(row, &options.header);
        let table = Table::parse(bytes, |row| recognise(&in_english(row)).is_some())?;
        let found = table.and_then(|table| Some((recognise(&in_english(&table.header))?, table)));
        let (lms, mut table) = found.context(format!(
            "it is no gradebook export of Blackboard, Brightspace or Canvas, and no Moodle \
             grading worksheet. {ADVICE}"
        ))?;
        let english = in_english(&table.header);
        let own_header = std::mem::replace(&mut table.header, english);
        table.check_undamaged()?;
        // The LMS would not know its id 5000 as `5000.0`.
        for column in KEYS.iter().filter_map(|key| table.header.column(&[key])) {
            for cell in table
                .rows
                .iter_mut()
                .filter_map(|row| row.cells.get_mut(column))
            {
                cell.truncate(without_decimals(cell).len());
            }
        }
        let column = columns::choose(lms, &table, options.column.as_deref())?;
        let rows = table.rows.iter().enumerate();
        let people = rows.filter_map(|(position, row)| person(lms, &table.header, row, position));
        Ok(Self {
            lms,
            people: people.collect(),
            column,
            has_byte_order_mark: encoding_rs::Encoding::for_bom(bytes).is_some(),
            table,
            own_header,
        })
    }

    /// Finds a position in [`Self::people`] by any id, or by name.
    pub fn index(&self) -> StudentIndex {
        let mut index = StudentIndex::default();
        for person in &self.people {
            index.add(&person.key, &person.ids, &person.name);
        }
        index
    }

    /// The submission times and extensions that the export holds.
    pub fn times(&self, zone: &TimeZone) -> Vec<TimeRow> {
        match self.lms {
            Lms::Moodle => worksheet_times(&self.table, zone),
            _ => Vec::new(),
        }
    }
}

fn recognise(header: &Row) -> Option<Lms> {
    let has = |name| header.has(&[name]);
    if has("Identifier") && has("Grade") {
        Some(Lms::Moodle)
    } else if has("End-of-Line Indicator") && (has("OrgDefinedId") || has("Username")) {
        Some(Lms::Brightspace)
    } else if has("ID") && (has("Student") || has("LastName")) && !has("Username") {
        Some(Lms::Canvas)
    } else {
        has("Username").then_some(Lms::Blackboard)
    }
}

fn person(lms: Lms, header: &Row, row: &Row, position: usize) -> Option<GradebookPerson> {
    let cell = |names: &[&str]| row.get(header.column(names));
    let key = match lms {
        Lms::Blackboard => cell(&["Username"]),
        Lms::Brightspace => match cell(&["Username"]).trim_start_matches('#') {
            "" => cell(&["OrgDefinedId"]).trim_start_matches('#'),
            user => user,
        },
        Lms::Canvas => cell(&["ID"]),
        Lms::Moodle => participant_number(cell(&["Identifier"]))?,
    };
    let name = match cell(&["Student", "Full name"]) {
        "" => format!("{} {}", cell(&["First Name"]), cell(&["Last Name"])),
        name if lms == Lms::Canvas => match name.rsplit_once(", ") {
            Some((last, first)) => format!("{first} {last}"),
            None => name.to_owned(),
        },
        name => name.to_owned(),
    };
    // The accounts with which an instructor sees the course as a student.
    let is_test_account =
        key.ends_with("_previewuser") || (lms == Lms::Canvas && name == "Test Student");
    if key.is_empty() || is_test_account {
        return None;
    }
    let email = cell(&["Email address", "Email"]);
    let ids = KEYS.iter().map(|name| cell(&[name]));
    let ids = ids.chain([key]).chain(email.split('@').next());
    Some(GradebookPerson {
        key: key.to_owned(),
        name: name.trim().to_owned(),
        ids: ids.filter(|id| !id.is_empty()).map(str::to_owned).collect(),
        email: email.to_owned(),
        group: if lms == Lms::Moodle {
            cell(&["Group"])
        } else {
            ""
        }
        .to_owned(),
        row: position,
    })
}
