//! What the rows of `review.csv` mean, whatever a spreadsheet has done to them.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use super::sheet::{Column, Sheet};
use super::{DEDUCTIONS, Mark, Marks, Pin, REGRADE, Stamp};
use crate::batch::plan::{BatchPlan, Entry, Rubric};
use crate::lms::loose_id;
use crate::lms::table::{Row, parse_number};
use crate::points::Points;

/// Tells whose a row is and what it is about.
pub struct Roster<'a> {
    rubric: &'a Rubric,
    exact: HashMap<&'a str, &'a Entry>,
    loose: HashMap<String, Vec<&'a Entry>>,
    by_owner: HashMap<String, &'a Entry>,
}

impl<'a> Roster<'a> {
    pub fn of(plan: &'a BatchPlan) -> Self {
        let students = || plan.students.iter();
        let mut loose: HashMap<String, Vec<&Entry>> = HashMap::new();
        for entry in students() {
            loose.entry(loose_id(&entry.id)).or_default().push(entry);
        }
        Self {
            rubric: &plan.rubric,
            exact: students().map(|entry| (entry.id.as_str(), entry)).collect(),
            loose,
            by_owner: students()
                .map(|entry| (Stamp::owner_of(&entry.id), entry))
                .collect(),
        }
    }

    pub fn student(&self, sheet: &Sheet, row: &Row) -> Option<&'a Entry> {
        let id = sheet.cell(row, Column::Id);
        let stamp = Stamp(sheet.cell(row, Column::Upload).to_lowercase());
        let stamped = self.by_owner.get(stamp.owner()).copied();
        if let Some(entry) = stamped.filter(|entry| may_be_saved_as(&entry.id, id)) {
            return Some(entry);
        }
        let only_loose_match = || match self.loose.get(&loose_id(id))?[..] {
            [entry] => Some(entry),
            _ => None,
        };
        self.exact.get(id).copied().or_else(only_loose_match)
    }

    /// The id as the spec spells it.
    pub fn criterion(&self, sheet: &Sheet, row: &Row) -> String {
        let cell = sheet.cell(row, Column::Criterion);
        let ids = self.rubric.criteria.iter().map(|(id, _)| id.as_str());
        let mut ids = ids.chain(DEDUCTIONS);
        let exact = ids.clone().find(|&id| id == cell);
        let found = exact.or_else(|| ids.find(|id| loose_id(id) == loose_id(cell)));
        found.unwrap_or(cell).to_owned()
    }
}

/// Spreadsheets drop leading zeros, and show a long number as `1.23457E+11`.
fn may_be_saved_as(id: &str, cell: &str) -> bool {
    let as_number = parse_number(id).zip(parse_number(cell));
    let is_rounded = |(id, cell): (f64, f64)| (id - cell).abs() <= id.abs() / 100.0;
    loose_id(id) == loose_id(cell)
        || (cell.contains(['E', 'e']) && as_number.is_some_and(is_rounded))
}

/// Points from 0 to `max`, written as `4.5`, `4,5` or `4.5/6`.
pub fn parse_points(text: &str, max: Points) -> Result<Points> {
    let number = match text.split_once('/') {
        Some((number, out_of)) if parse_number(out_of) == Some(max.as_f64()) => number,
        _ => text,
    };
    let number = parse_number(number).with_context(|| format!("`{text}` is not a number"))?;
    let points = Points::new(number).filter(|&points| points <= max);
    points.with_context(|| format!("{text} is out of range; give from 0 to {max} points"))
}

impl Sheet {
    /// Refuses the whole sheet if any row cannot be right, naming each such row.
    pub fn marks(&self, plan: &BatchPlan) -> Result<Marks> {
        let roster = Roster::of(plan);
        let mut marks = Marks::default();
        let mut faults = Vec::new();
        for row in &self.table.rows {
            let id = self.cell(row, Column::Id);
            let student = roster.student(self, row);
            match (self.mark(row, student, &roster), student) {
                (Ok(None), _) => {}
                (Ok(Some(_)), None) => marks.orphans.push((row.number, id.to_owned())),
                (Ok(Some(mark)), Some(entry)) => {
                    marks
                        .by_student
                        .entry(entry.id.clone())
                        .or_default()
                        .push(mark);
                }
                (Err(error), _) => {
                    let criterion = self.cell(row, Column::Criterion);
                    faults.push(format!(
                        "\n  row {} ({id}, {criterion}): {error}",
                        row.number
                    ));
                }
            }
        }
        if !faults.is_empty() {
            bail!(
                "correct {} and run again:{}",
                self.path().display(),
                faults.concat()
            );
        }
        Ok(marks)
    }

    fn mark(&self, row: &Row, student: Option<&Entry>, roster: &Roster) -> Result<Option<Mark>> {
        let cell = |column| self.cell(row, column);
        let criterion = roster.criterion(self, row);
        let rubric = roster.rubric;
        let max = rubric.points_of(&criterion).unwrap_or(rubric.max_score());
        let pin = Some(cell(Column::Pin))
            .filter(|pin| !pin.is_empty())
            .map(Pin::parse);
        ensure!(
            pin.is_none() || criterion == REGRADE,
            "a pin belongs in a row whose criterion is `{REGRADE}`"
        );
        let points = match (cell(Column::Points), &pin) {
            ("", None) => return Ok(None),
            ("", Some(_)) => Points::ZERO,
            (text, _) => parse_points(text, max)?,
        };
        Ok(Some(Mark {
            row: row.number,
            criterion,
            points,
            comment: cell(Column::Comment).to_owned(),
            by: cell(Column::MarkedBy).to_owned(),
            stamp: student.and_then(|entry| self.stamp(row, entry)),
            pin,
        }))
    }

    /// The row's stamp, unless it came along when another student's row was copied.
    pub(super) fn stamp(&self, row: &Row, entry: &Entry) -> Option<Stamp> {
        let stamp = Stamp(self.cell(row, Column::Upload).to_lowercase());
        (stamp.owner() == Stamp::owner_of(&entry.id)).then_some(stamp)
    }
}
