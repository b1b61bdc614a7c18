//! The term's gradebook: every student's outcome on every assignment, and their late days.

use anyhow::Result;
use serde::Serialize;

use super::Course;
use super::outcome::{Outcome, TermState};
use super::person::Person;
use crate::lms::table::Dialect;
use crate::points::Points;

#[derive(Serialize)]
pub struct TermGradebook {
    /// Each assignment's name and full points.
    columns: Vec<(String, Points)>,
    rows: Vec<GradebookRow>,
}

#[derive(Serialize)]
struct GradebookRow {
    person: Person,
    /// Each outcome, with the late days that it took.
    cells: Vec<(Outcome, u16)>,
    late_days: u16,
}

impl TermGradebook {
    pub fn of(course: &Course, term: &TermState) -> Result<Self> {
        let mut rows = Vec::from_iter(term.students.iter().map(|(person, _)| GradebookRow {
            person: person.clone(),
            cells: Vec::new(),
            late_days: 0,
        }));
        let mut columns = Vec::new();
        for assignment in &term.settings.assignments {
            columns.push((assignment.name.clone(), assignment.spec.max_score()));
            let outcomes = course.outcomes(term, assignment)?.into_iter();
            for (row, (outcome, (_, standing))) in
                rows.iter_mut().zip(outcomes.zip(term.on(assignment)))
            {
                row.cells.push((outcome, standing.late_days()));
                row.late_days += standing.late_days();
            }
        }
        Ok(Self { columns, rows })
    }

    /// Counts the hand-ins that have no final score yet.
    pub fn unsettled(&self) -> usize {
        let cells = self.rows.iter().flat_map(|row| &row.cells);
        cells
            .filter(|(outcome, _)| !matches!(outcome, Outcome::Missing | Outcome::Final(_)))
            .count()
    }

    /// A cell is empty unless its score is final, or `scores_so_far` asks for the others too.
    pub fn csv(&self, dialect: Dialect, scores_so_far: bool) -> Result<Vec<u8>> {
        let mut header = vec!["id", "name", "email"];
        header.extend(self.columns.iter().map(|(name, _)| name.as_str()));
        header.push("late_days_used");
        let rows = self.rows.iter().map(|row| {
            let mut cells =
                Vec::from([&row.person.id, &row.person.name, &row.person.email].map(String::clone));
            cells.extend(row.cells.iter().map(|(outcome, _)| match outcome {
                Outcome::Final(score) => score.to_string(),
                Outcome::Waiting(score) if scores_so_far => score.to_string(),
                _ => String::new(),
            }));
            cells.push(row.late_days.to_string());
            cells
        });
        dialect.table(&header, rows)
    }
}
