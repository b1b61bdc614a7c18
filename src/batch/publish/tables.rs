//! `grades.csv` and `feedback.csv`.

use anyhow::Result;

use super::pages;
use crate::batch::folder::{self, BatchFolder, FEEDBACK, GRADES};
use crate::batch::plan::BatchPlan;
use crate::batch::student_result::StudentResult;
use crate::points::Points;
use crate::report::{self, Status, one_line};

/// Writes `grades.csv`. A cell is empty for a criterion in review, or a submission not graded.
pub fn write_grades(
    folder: &BatchFolder,
    plan: &BatchPlan,
    results: &[StudentResult],
) -> Result<()> {
    let criteria = plan.rubric.criteria.iter().map(|(id, _)| id.as_str());
    let header: Vec<&str> = (["id", "name"].into_iter())
        .chain(criteria)
        .chain(["deductions", "pending", "score"])
        .collect();
    let row = |result: &StudentResult| {
        let mut row = vec![result.entry.id.clone(), result.entry.name.clone()];
        if let Ok(report) = &result.report {
            row.extend(report.criteria.iter().map(|one| match one.status {
                Status::Review => String::new(),
                _ => one.score.to_string(),
            }));
            let deductions: Points = report.deductions.iter().map(|cut| cut.points).sum();
            row.extend([deductions, report.pending, report.score].map(|n| n.to_string()));
        }
        row.resize(header.len(), String::new());
        row
    };
    folder::write_table(&folder.file(GRADES), &header, results.iter().map(row))
}

/// Writes `feedback.csv`: a row for each student or group member with a report, for a mail merge.
pub fn write_feedback(folder: &BatchFolder, results: &[StudentResult]) -> Result<()> {
    let header = [
        "id",
        "name",
        "email",
        "score",
        "max_score",
        "final",
        "feedback",
        "page",
    ];
    let mut rows = Vec::new();
    for result in results {
        let (entry, Ok(report)) = (&result.entry, &result.report) else {
            continue;
        };
        let alone = [(entry.name.clone(), entry.email.clone())];
        let people = if entry.members.is_empty() {
            &alone[..]
        } else {
            &entry.members
        };
        let is_final = if result.pending.is_empty() {
            "yes"
        } else {
            "no"
        };
        for (name, email) in people {
            rows.push(vec![
                entry.id.clone(),
                one_line(name),
                email.clone(),
                report.score.to_string(),
                report.max_score.to_string(),
                is_final.to_owned(),
                report::feedback(&report::StudentReport::of(report)),
                pages::path_of(&entry.file_stem),
            ]);
        }
    }
    folder::write_table(&folder.file(FEEDBACK), &header, rows)
}
