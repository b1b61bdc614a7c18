//! Writing marks, and rows for what waits, into `review.csv`.

use std::collections::{HashMap, HashSet};

use super::read::Roster;
use super::sheet::{Column, ReviewSheet};
use super::{PinnedSubmission, SubmissionVersion};
use crate::batch::plan::{BatchPlan, StudentEntry};
use crate::batch::student_result::StudentResult;
use crate::lms::table::Row;
use crate::points::Points;

/// A mark from the terminal.
#[derive(Debug, Clone, Default)]
pub struct NewMark {
    pub criterion: String,
    pub points: Points,
    pub comment: String,
    pub by: String,
    pub pin: Option<PinnedSubmission>,
}

impl ReviewSheet {
    /// The student and the criterion of each row.
    fn subjects<'a>(&self, roster: &Roster<'a>) -> Vec<(Option<&'a StudentEntry>, String)> {
        let subject = |row| {
            (
                roster.student(self, row).unwrap_or(None),
                roster.criterion(self, row),
            )
        };
        self.table.rows.iter().map(subject).collect()
    }

    fn add_row(&mut self, plan: &BatchPlan, entry: &StudentEntry, criterion: &str) -> usize {
        let row = self.table.rows.len();
        self.table.rows.push(Row::default());
        self.put(row, Column::Id, &entry.id);
        self.put(row, Column::Name, &entry.name);
        self.put(row, Column::Criterion, criterion);
        if let Some(max) = plan.rubric.points_of(criterion) {
            self.put(row, Column::MaxPoints, &max.to_string());
        }
        row
    }

    fn remove_rows(&mut self, rows: &HashSet<usize>) {
        let mut positions = 0..;
        self.table
            .rows
            .retain(|_| positions.next().is_some_and(|row| !rows.contains(&row)));
        self.changed |= !rows.is_empty();
    }

    /// Gives each thing that waits an empty row, drops the empty rows that nothing waits on, and
    /// notes which submission each new mark is on.
    pub fn refresh(&mut self, plan: &BatchPlan, results: &[StudentResult]) {
        let by_id: HashMap<&str, &StudentResult> =
            results.iter().map(|s| (s.entry.id.as_str(), s)).collect();
        let (mut present, mut needless) = (HashSet::new(), HashSet::new());
        for (row, (entry, criterion)) in self.subjects(&Roster::of(plan)).into_iter().enumerate() {
            let result = entry.and_then(|entry| by_id.get(entry.id.as_str()));
            let cells = &self.table.rows[row];
            let waits =
                result.is_some_and(|one| one.pending.iter().any(|o| o.criterion == criterion));
            if !waits && self.is_untouched(cells) {
                needless.insert(row);
            }
            let Some(result) = result else { continue };
            let is_marked = !self.cell(cells, Column::Points).is_empty();
            let needs_version = !is_marked || self.version(cells, result.entry).is_none();
            if needs_version && result.version != SubmissionVersion::default() {
                self.put(row, Column::Version, &result.version.0);
            }
            present.insert((result.entry.id.as_str(), criterion));
        }
        self.remove_rows(&needless);
        for result in results {
            for item in &result.pending {
                if present.insert((result.entry.id.as_str(), item.criterion.clone())) {
                    let row = self.add_row(plan, result.entry, &item.criterion);
                    self.put(row, Column::About, &item.text);
                    self.put(row, Column::Version, &result.version.0);
                }
            }
        }
    }

    /// Puts `mark` in place of whatever the sheet had for that student and criterion.
    pub fn set(&mut self, plan: &BatchPlan, result: &StudentResult, mark: &NewMark) {
        let entry = result.entry;
        let subjects = self.subjects(&Roster::of(plan));
        let mut rows = subjects
            .iter()
            .enumerate()
            .filter_map(|(row, (student, criterion))| {
                (student.is_some_and(|one| one.id == entry.id) && *criterion == mark.criterion)
                    .then_some(row)
            });
        let row = rows
            .next()
            .unwrap_or_else(|| self.add_row(plan, entry, &mark.criterion));
        let pin = mark.pin.as_ref().map(PinnedSubmission::to_string);
        self.put(row, Column::Points, &mark.points.to_string());
        self.put(row, Column::Comment, &mark.comment);
        self.put(row, Column::MarkedBy, &mark.by);
        self.put(row, Column::Version, &result.version.0);
        if let Some(pin) = pin {
            self.put(row, Column::Pin, &pin);
        }
        self.remove_rows(&rows.collect());
    }
}
