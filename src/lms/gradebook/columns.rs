//! Finding the assignment's column in each LMS's export.

use anyhow::{Result, bail};
use regex::regex;

use super::headers::ADVICE;
use crate::lms::Lms;
use crate::lms::table::{Row, Table, parse_number};

const BLACKBOARD_FEEDBACK: [&str; 4] = [
    "Grading Notes",
    "Notes Format",
    "Feedback to Learner",
    "Feedback Format",
];

/// An assignment's column.
#[derive(Debug, Clone, Default)]
pub struct Column {
    pub position: usize,
    pub title: String,
    id: String,
    /// The points possible in the LMS.
    pub max: Option<f64>,
    /// Whether the LMS reads the cells as percentages.
    pub is_percentage: bool,
    /// The words of a Moodle scale, the lowest first; empty where the column takes points.
    pub scale: Vec<String>,
    pub feedback: Option<usize>,
    pub feedback_format: Option<usize>,
    /// The columns that the upload keeps, in the order that the LMS wants.
    pub kept: Vec<usize>,
}

pub fn choose(lms: Lms, table: &Table, wanted: Option<&str>) -> Result<Column> {
    let all = assignments(lms, table);
    let listing = || {
        let lines = all
            .iter()
            .map(|c| format!("\n  {}", table.header.get(c.position)));
        lines.collect::<String>()
    };
    let candidates = match wanted {
        // A worksheet is of one assignment.
        Some(wanted) if lms != Lms::Moodle => called(wanted, &all, &table.header),
        _ => all.iter().collect(),
    };
    let mut column = match (&candidates[..], wanted) {
        ([column], _) => (*column).clone(),
        _ if all.is_empty() => {
            bail!(
                "it has no assignment's column; create the assignment in {lms} and export again. {ADVICE}"
            )
        }
        ([], Some(wanted)) => bail!("it has no column `{wanted}`; it has:{}", listing()),
        _ => bail!("choose one of its columns with --column:{}", listing()),
    };
    add_companions(lms, &table.header, &mut column);
    Ok(column)
}

/// Finds the columns that have `wanted` as their header, title or id; or else in their title.
fn called<'a>(wanted: &str, all: &'a [Column], header: &Row) -> Vec<&'a Column> {
    let wanted = wanted.trim().to_lowercase();
    let is_exactly = |column: &&Column| {
        let names = [header.get(column.position), &column.title, &column.id];
        names.iter().any(|name| name.to_lowercase() == wanted)
    };
    // Whole words only, or "Lab 1" would choose "Lab 10".
    let words = |text: &str| format!(" {} ", text.to_lowercase().replace(':', " "));
    let contains = |column: &&Column| words(&column.title).contains(&words(&wanted));
    match all.iter().filter(is_exactly).collect::<Vec<_>>() {
        exact if exact.is_empty() => all.iter().filter(contains).collect(),
        exact => exact,
    }
}

fn assignments(lms: Lms, table: &Table) -> Vec<Column> {
    let header = &table.header;
    let pattern = match lms {
        Lms::Blackboard => regex!(
            r"(?isx) ^(?<title>.*?) \s*
              (?: \[ [^\]:]*: \s* (?<sum>up\ to\ )? (?<max>[0-9.,]+) \s* (?<unit>[^\]]*) \] )?
              \s* \| \s* (?<id>[0-9]+)$"
        ),
        Lms::Brightspace => regex!(
            r"(?is)^(?<title>.*?) Points Grade(?:\s*<(?:.*?MaxPoints:(?<max>[0-9.,]+))?.*>)?$"
        ),
        Lms::Canvas => regex!(r"(?is)^(?<title>.*?)\s*\((?<id>[0-9]+)\)$"),
        Lms::Moodle => return worksheet_column(table).into_iter().collect(),
    };
    let points_possible = points_possible(table);
    let read = |position| {
        let parts = pattern.captures(header.get(position))?;
        let part = |name| parts.name(name).map_or("", |part| part.as_str());
        let max = points_possible.map_or(part("max"), |row| row.get(position));
        let is_total = ["Total", "Weighted Total", "Overall Grade"].contains(&part("title"));
        // Canvas translates "(read only)", and keeps its brackets.
        let is_read_only = max.starts_with(['(', '（']);
        let is_calculated = is_total || !part("sum").is_empty() || is_read_only;
        (!is_calculated).then(|| Column {
            position,
            title: part("title").to_owned(),
            id: part("id").to_owned(),
            max: parse_number(max),
            is_percentage: part("unit") == "Percentage",
            ..Column::default()
        })
    };
    (0..header.cells.len()).filter_map(read).collect()
}

/// Finds Canvas's row of that name. Translated, it is the row with a name and no id.
pub fn points_possible(table: &Table) -> Option<&Row> {
    let mut first_rows = table.rows.iter().take(3);
    let [name, id] = [&["Student", "LastName"][..], &["ID"]].map(|it| table.header.column(it));
    let has_no_id = |row: &Row| id.is_some() && row.get(id).is_empty() && !row.get(name).is_empty();
    first_rows.find(|row| row.column(&["Points Possible"]).is_some() || has_no_id(row))
}

fn worksheet_column(table: &Table) -> Option<Column> {
    let position = table.header.column(&["Grade"])?;
    // In any language, the maximum or the scale comes next. A scale has a word on each line.
    let [max, scale] = ["Maximum grade", "Scale"].map(|name| table.header.column(&[name]));
    let next = table.rows.first().map_or("", |row| row.get(position + 1));
    let is_scale =
        next.contains('\n') && table.header.column(&["Feedback comments"]) != Some(position + 1);
    let (max, scale) = (
        max.unwrap_or(position + 1),
        scale.or(is_scale.then_some(position + 1)),
    );
    let scale = table.rows.first().map_or("", |row| row.get(scale));
    Some(Column {
        position,
        title: "Grade".to_owned(),
        max: table.rows.iter().find_map(|row| parse_number(row.get(max))),
        scale: scale.lines().map(|word| word.trim().to_owned()).collect(),
        ..Column::default()
    })
}

/// Chooses the other columns of the upload. Any other assignment's would be uploaded as it was
/// when exported, undoing what has been entered since.
fn add_companions(lms: Lms, header: &Row, column: &mut Column) {
    let width = header.cells.len();
    let named =
        |names: &[&str]| Vec::from_iter(names.iter().filter_map(|name| header.column(&[name])));
    column.kept = match lms {
        Lms::Blackboard => {
            let mut kept = named(&["Last Name", "First Name", "Username", "Student ID"]);
            kept.push(column.position);
            let following = column.position + 1..width;
            let is_feedback = |&at: &usize| BLACKBOARD_FEEDBACK.contains(&header.get(at));
            for position in following.take_while(is_feedback) {
                match header.get(position) {
                    "Feedback to Learner" => column.feedback = Some(position),
                    "Feedback Format" => column.feedback_format = Some(position),
                    _ => {}
                }
                kept.push(position);
            }
            kept
        }
        Lms::Brightspace => [
            named(&["OrgDefinedId", "Username"]),
            vec![column.position],
            named(&["End-of-Line Indicator"]),
        ]
        .concat(),
        Lms::Canvas => [
            named(&[
                "Student",
                "LastName",
                "FirstName",
                "ID",
                "SIS User ID",
                "SIS Login ID",
                "Integration ID",
                "Root Account",
                "Section",
            ]),
            vec![column.position],
        ]
        .concat(),
        Lms::Moodle => {
            column.feedback = header.column(&["Feedback comments"]);
            (0..width)
                .filter(|&at| !header.get(at).is_empty())
                .collect()
        }
    };
}
