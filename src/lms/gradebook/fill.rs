//! Filling in the export, so that it can be uploaded.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::columns::points_possible;
use super::headers::parse_renaming;
use super::{Gradebook, KEYS};
use crate::lms::Lms;
use crate::lms::table::{Dialect, Row, escape, parse_number};
use crate::points::Points;

const EXCUSED: [&str; 4] = ["ex", "excused", "exempt", "exempted"];
const AWAITING: [&str; 3] = ["needs grading", "needs marking", "ready to grade"];
const UNGRADED: [&str; 4] = ["", "-", "--", "in progress"];

/// What the instructor asks of the gradebook.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct FillOptions {
    /// The gradebook column to fill in, by its title or id
    #[arg(long, value_name = "TITLE")]
    pub column: Option<String>,
    /// What a column of the export is called in English, as 'Benutzername=Username'; may be repeated
    #[arg(long, value_name = "NAME=ENGLISH", value_parser = parse_renaming)]
    pub header: Vec<String>,
    /// Also fill in the scores of students who have points waiting for review
    #[arg(long)]
    pub scores_so_far: bool,
    /// Replace grades that are already entered; excused students stay excused
    #[arg(long)]
    pub overwrite: bool,
    /// Give a zero to each student with no submission
    #[arg(long)]
    pub zero_missing: bool,
    /// Scale the scores to the column's points in the LMS, or to the steps of a Moodle scale
    #[arg(long)]
    pub scale: bool,
    /// Fill in the scores as they are, though the column has other points than the spec
    #[arg(long, conflicts_with = "scale")]
    pub unscaled: bool,
}

pub struct Score {
    pub points: Points,
    /// The feedback, as plain text.
    pub feedback: String,
}

#[derive(Default)]
pub struct FilledGradebook {
    pub csv: Vec<u8>,
    pub rows: usize,
    /// The people whose cell was left as it is, each with the reason.
    pub left_alone: Vec<(usize, String)>,
    pub warnings: Vec<String>,
}

pub(super) fn awaits_grading(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    AWAITING.iter().any(|words| cell.starts_with(words))
}

fn is_ungraded(cell: &str) -> bool {
    UNGRADED.contains(&cell.to_lowercase().as_str()) || awaits_grading(cell)
}

impl Gradebook {
    /// Makes the upload for `scores`, which are out of `max_score` and keyed by position in `people`.
    /// Other rows are left out, since a blank cell can erase a grade.
    pub fn fill(
        &self,
        scores: &BTreeMap<usize, Score>,
        max_score: Points,
        options: &FillOptions,
    ) -> Result<FilledGradebook> {
        let mut filled = FilledGradebook::default();
        let percent = self.scaling(max_score, options);
        let points_possible = points_possible(&self.table);
        // Canvas reads numbers in the language of whoever exported them.
        let decimal_comma =
            points_possible.is_some_and(|row| row.get(self.column.position).contains(','));
        let has_semicolons = decimal_comma && self.table.delimiter == b';';
        let dialect = Dialect {
            delimiter: if has_semicolons { b';' } else { b',' },
            quote_all: self.lms == Lms::Blackboard,
            byte_order_mark: self.has_byte_order_mark,
        };
        let mut writer = dialect.writer();
        writer.write_record(self.kept_cells(&self.own_header))?;
        if let Some(row) = points_possible {
            // With the spaces that Canvas puts before its name.
            let cell = |&position: &usize| row.cells.get(position).map_or("", String::as_str);
            writer.write_record(self.column.kept.iter().map(cell))?;
        }
        if decimal_comma {
            let warning = "The scores have decimal commas, as the export has. If a spreadsheet put \
                           them there, give the export as it came from Canvas.";
            filled.warnings.push(warning.to_owned());
        }
        for (&person, score) in scores {
            let points = match &percent {
                Ok(percent) => score.points.percent(*percent),
                Err(why) => {
                    filled.left_alone.push((person, why.clone()));
                    continue;
                }
            };
            let mut row = self.table.rows[self.people[person].row].clone();
            let decimal_mark = if decimal_comma { "," } else { "." };
            let grade = self.word_on_scale(score.points, max_score);
            let grade = grade.unwrap_or_else(|| points.to_string().replace('.', decimal_mark));
            if let Some(reason) = self.reason_to_leave(&row, &grade, options) {
                filled.left_alone.push((person, reason));
                continue;
            }
            self.add_feedback(&mut row, &score.feedback);
            row.set(self.column.position, grade);
            self.escape_text(&mut row);
            writer.write_record(self.kept_cells(&row))?;
            filled.rows += 1;
        }
        filled.csv = writer.into_inner()?;
        Ok(filled)
    }

    /// Finds the step of the column's scale that is nearest to a score. The steps are taken as evenly
    /// spaced, from no points to all.
    fn word_on_scale(&self, points: Points, max_score: Points) -> Option<String> {
        let highest = self.column.scale.len().checked_sub(1)?;
        let step = (points.as_f64() / max_score.as_f64() * highest as f64).round() as usize;
        Some(self.column.scale[step.min(highest)].clone())
    }

    /// What a score is multiplied by, in percent, or why the instructor must say. No LMS scales an
    /// upload by itself, so 10 of 10 would go up as 10 of 100.
    fn scaling(&self, max_score: Points, options: &FillOptions) -> Result<f64, String> {
        let column = &self.column;
        let theirs = if column.is_percentage {
            Some(100.0)
        } else {
            column.max
        };
        let ours = max_score.as_f64();
        match theirs.filter(|&theirs| theirs != ours && ours > 0.0 && !options.unscaled) {
            Some(theirs) if options.scale => Ok(100.0 * theirs / ours),
            Some(theirs) => Err(format!(
                "The column \"{}\" is out of {theirs} in {}, but the scores are out of {ours}. \
                 Add --scale, or --unscaled to send them as they are.",
                column.title, self.lms
            )),
            None => Ok(100.0),
        }
    }

    fn reason_to_leave(&self, row: &Row, grade: &str, options: &FillOptions) -> Option<String> {
        let cell = row.get(self.column.position);
        let can_change = row.get(self.table.header.column(&["Grade can be changed"]));
        if EXCUSED.contains(&cell.to_lowercase().as_str()) {
            Some("Excused in the gradebook, which stays so.".to_owned())
        } else if cell.eq_ignore_ascii_case("N/A") {
            Some("The gradebook shows that this student does not have the assignment.".to_owned())
        } else if !self.column.scale.is_empty() && !options.scale {
            let scale = self.column.scale.join(", ");
            Some(format!(
                "The assignment is graded on a scale ({scale}); --scale gives the nearest step."
            ))
        } else if can_change.eq_ignore_ascii_case("No") {
            Some(format!(
                "The grade is locked in the gradebook; the score is {grade}."
            ))
        } else if is_ungraded(cell) || options.overwrite {
            None
        } else if cell == grade
            || parse_number(cell).is_some_and(|it| Some(it) == parse_number(grade))
        {
            Some(format!("The gradebook already has this score, {grade}."))
        } else {
            Some(format!(
                "The gradebook already has {cell}; --overwrite replaces it with {grade}."
            ))
        }
    }

    /// Adds `text` after what a person wrote before grading, since an upload replaces the cell.
    fn add_feedback(&self, row: &mut Row, text: &str) {
        let Some(feedback) = self.column.feedback else {
            return;
        };
        let html = (text.trim().replace('&', "&amp;"))
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace('\n', "<br>");
        let cell = match row.get(feedback) {
            old if old.contains(&html) => old.to_owned(),
            old if old.is_empty() || !is_ungraded(row.get(self.column.position)) => html,
            old => format!("{old}<br><br>{html}"),
        };
        row.set(feedback, cell);
        if let Some(format) = self.column.feedback_format {
            row.set(format, "SMART_TEXT");
        }
    }

    /// Keeps cells from being formulas, but for the keys, which must go back exactly as they came.
    fn escape_text(&self, row: &mut Row) {
        let keys = KEYS.map(|key| self.table.header.column(&[key]));
        for (position, cell) in row.cells.iter_mut().enumerate() {
            if !keys.contains(&Some(position)) {
                *cell = escape(cell).into_owned();
            }
        }
    }

    fn kept_cells<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = &'a str> {
        self.column.kept.iter().map(|&position| row.get(position))
    }
}
