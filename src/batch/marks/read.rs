//! What the rows of `review.csv` mean, whatever a spreadsheet has done to them.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use super::sheet::{Column, ReviewSheet};
use super::{DEDUCTIONS, Mark, Marks, PinnedSubmission, REGRADE, SubmissionVersion};
use crate::batch::plan::{BatchPlan, StudentEntry};
use crate::lms::table::{Row, parse_number};
use crate::lms::{StudentIndex, loose_id};
use crate::points::Points;

/// Tells whose a row is and what it is about.
pub struct Roster<'a> {
    plan: &'a BatchPlan,
    index: StudentIndex,
    by_owner: HashMap<String, &'a StudentEntry>,
}

impl<'a> Roster<'a> {
    pub fn of(plan: &'a BatchPlan) -> Self {
        let owners = plan
            .students
            .iter()
            .map(|entry| (SubmissionVersion::owner_of(&entry.id), entry));
        Self {
            plan,
            index: plan.index(),
            by_owner: owners.collect(),
        }
    }

    pub fn student(&self, sheet: &ReviewSheet, row: &Row) -> Result<Option<&'a StudentEntry>> {
        let id = sheet.cell(row, Column::Id);
        let version = SubmissionVersion(sheet.cell(row, Column::Version).to_lowercase());
        match self.by_owner.get(version.owner()) {
            Some(entry) if may_be_saved_as(&entry.id, id) => Ok(Some(entry)),
            _ => Ok(self.index.find(id)?.map(|at| &self.plan.students[at])),
        }
    }

    /// The id as the spec spells it.
    pub fn criterion(&self, sheet: &ReviewSheet, row: &Row) -> String {
        let cell = sheet.cell(row, Column::Criterion);
        let ids = self.plan.rubric.criteria.iter().map(|(id, _)| id.as_str());
        let mut ids = ids.chain(DEDUCTIONS);
        let exact = ids.clone().find(|&id| id == cell);
        let found = exact.or_else(|| ids.find(|id| loose_id(id) == loose_id(cell)));
        found.unwrap_or(cell).to_owned()
    }
}

/// Whether a spreadsheet could make `cell` of `id`: it drops leading zeros, and shows `1.23457E+11`.
fn may_be_saved_as(id: &str, cell: &str) -> bool {
    let as_number = parse_number(id).zip(parse_number(cell));
    let is_rounded = |(id, cell): (f64, f64)| (id - cell).abs() <= id.abs() / 100.0;
    loose_id(id) == loose_id(cell)
        || (cell.contains(['E', 'e']) && as_number.is_some_and(is_rounded))
}

/// Parses points from 0 to `max`, written as `4.5`, `4,5` or `4.5/6`.
pub fn parse_points(text: &str, max: Points) -> Result<Points> {
    let number = match text.split_once('/') {
        Some((number, out_of)) if parse_number(out_of) == Some(max.as_f64()) => number,
        _ => text,
    };
    let number = parse_number(number).with_context(|| format!("`{text}` is not a number"))?;
    let points = Points::new(number).filter(|&points| points <= max);
    points.with_context(|| format!("{text} is out of range; give from 0 to {max} points"))
}

impl ReviewSheet {
    /// Reads the marks. If any row cannot be right, the error names each such row.
    pub fn marks(&self, plan: &BatchPlan) -> Result<Marks> {
        let roster = Roster::of(plan);
        let mut marks = Marks::default();
        let mut faults = Vec::new();
        for row in &self.table.rows {
            let id = self.cell(row, Column::Id);
            let mut add = || -> Result<()> {
                let Some(mut mark) = self.mark(row, &roster)? else {
                    return Ok(());
                };
                match roster.student(self, row)? {
                    None => marks.orphans.push((row.number, id.to_owned())),
                    Some(entry) => {
                        mark.version = self.version(row, entry);
                        let own = marks.by_student.entry(entry.id.clone()).or_default();
                        own.push(mark);
                    }
                }
                Ok(())
            };
            if let Err(error) = add() {
                let criterion = self.cell(row, Column::Criterion);
                faults.push(format!(
                    "\n  row {} ({id}, {criterion}): {error}",
                    row.number
                ));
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

    fn mark(&self, row: &Row, roster: &Roster) -> Result<Option<Mark>> {
        let cell = |column| self.cell(row, column);
        let criterion = roster.criterion(self, row);
        let rubric = &roster.plan.rubric;
        let max = rubric.points_of(&criterion).unwrap_or(rubric.max_score());
        let pin = Some(cell(Column::Pin))
            .filter(|pin| !pin.is_empty())
            .map(PinnedSubmission::parse);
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
            version: None,
            pin,
        }))
    }

    /// The row's version, unless it came along when another student's row was copied.
    pub(super) fn version(&self, row: &Row, entry: &StudentEntry) -> Option<SubmissionVersion> {
        let version = SubmissionVersion(self.cell(row, Column::Version).to_lowercase());
        (version.owner() == SubmissionVersion::owner_of(&entry.id)).then_some(version)
    }
}
