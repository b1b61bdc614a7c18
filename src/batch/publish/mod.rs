//! Writing every file that people and scripts read, from the records and the marks.

pub(super) mod attention;
mod gradebook;
mod lms_feedback;
mod pages;
mod review_sheet;
mod score_changes;
mod summary;
mod tables;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde::Serialize;

pub use summary::Summary;

use super::folder::{self, BatchFolder, FORMAT_VERSION};
use super::marks::{self, MarkLog};
use super::plan::{BatchPlan, StudentEntry};
use super::record::GradingRecord;
use super::student_result::StudentResult;
use crate::parallel;
use crate::report::Report;
use score_changes::PublishedScores;

/// How many students' whole reports are in memory at once.
const STUDENTS_AT_ONCE: usize = 64;

/// One student in `results.json`.
#[derive(Serialize)]
struct ResultsEntry<'a> {
    id: &'a str,
    name: &'a str,
    submitted_at: Option<Timestamp>,
    /// The criteria and deductions that wait for a person.
    waiting: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a String>,
    report: Option<&'a Report>,
}

/// Brings the reports and the gradebook up to date with the marks. It waits for a running batch.
pub fn publish(path: &Path) -> Result<Summary> {
    let folder = BatchFolder::at(path);
    BatchPlan::read(&folder)?;
    let _lock = folder.lock()?;
    write_all(&folder, &BatchPlan::load(&folder)?, parallel::cores())
}

/// Writes all the files. The caller holds the folder's lock.
pub(super) fn write_all(folder: &BatchFolder, plan: &BatchPlan, jobs: usize) -> Result<Summary> {
    let mut marks = MarkLog::open(folder)?;
    marks::import(&folder.lock_marks()?, plan, &mut marks)?;
    let are_out_of_date = folder.bring_back_outputs()?;
    replace_outputs(folder, plan, marks, jobs).inspect_err(|_| {
        // Some of them may still be the old ones.
        if are_out_of_date {
            drop(folder.set_outputs_aside());
        }
    })
}

fn replace_outputs(
    folder: &BatchFolder,
    plan: &BatchPlan,
    mut marks: MarkLog,
    jobs: usize,
) -> Result<Summary> {
    let before = PublishedScores::load(folder);
    let mut now = PublishedScores::new(plan);
    let results = write_students(folder, plan, &marks, &before, &mut now, jobs)?;

    let (orphans, warnings) = review_sheet::write(folder, plan, &mut marks, &results)?;
    tables::write_grades(folder, plan, &results)?;
    tables::write_feedback(folder, &results)?;
    let upload = gradebook::write(folder, plan, &results)?;
    let attention = attention::gather(plan, &results, &orphans, &warnings, upload.as_ref());
    let mut summary = Summary::of(
        folder,
        plan,
        &results,
        &attention,
        upload.as_ref(),
        now.changes_since(&before),
    );
    summary.feedback_pages = lms_feedback::write(folder, plan, &results)?;
    pages::write_index(folder, plan, &results, attention)?;
    before.remove_what_is_gone(folder, &now)?;
    now.save(folder)?;
    Ok(summary)
}

/// Writes `results.json` and the students' pages, and gives the results without their evidence.
fn write_students(
    folder: &BatchFolder,
    plan: &BatchPlan,
    marks: &MarkLog,
    before: &PublishedScores,
    now: &mut PublishedScores,
    jobs: usize,
) -> Result<Vec<StudentResult>> {
    let pages = folder.file(folder::STUDENTS);
    std::fs::create_dir_all(&pages)
        .with_context(|| format!("cannot create {}", pages.display()))?;
    let own: Vec<&StudentEntry> = plan.own().map(|(_, entry)| entry).collect();
    let mut results = Vec::new();
    folder::write_with(&folder.file(folder::RESULTS), |file| {
        write!(file, "{{\"format_version\":{FORMAT_VERSION},\"students\":[")?;
        for entries in own.chunks(STUDENTS_AT_ONCE) {
            let written = parallel::map(entries, jobs, |&entry| {
                let record = GradingRecord::load(folder, entry)?;
                let result = StudentResult::new(entry, record, &plan.rubric, marks);
                let page = pages::write_student(folder, &result, before.page_of(&entry.id))?;
                Ok((result, page))
            })?;
            for (mut result, page) in written {
                file.write_all(if results.is_empty() { b"\n" } else { b",\n" })?;
                serde_json::to_writer(&mut *file, &result_of(&result))?;
                now.add(&result, page)?;
                result.report.iter_mut().for_each(drop_evidence);
                results.push(result);
            }
        }
        Ok(file.write_all(b"\n]}\n")?)
    })?;
    Ok(results)
}

fn result_of(result: &StudentResult) -> ResultsEntry<'_> {
    ResultsEntry {
        id: &result.entry.id,
        name: &result.entry.name,
        submitted_at: result.entry.submitted_at,
        waiting: result
            .pending
            .iter()
            .map(|item| item.criterion.as_str())
            .collect(),
        error: result.report.as_ref().err(),
        report: result.report.as_ref().ok(),
    }
}

/// Keeps only what the class's page groups failures by.
pub(super) fn drop_evidence(report: &mut Report) {
    for criterion in &mut report.criteria {
        criterion.evidence.truncate(1);
        criterion.evidence.shrink_to_fit();
        for evidence in &mut criterion.evidence {
            evidence.excerpt = None;
            evidence.input = Vec::new();
        }
    }
    if let Some(error) = &mut report.build_error {
        error.output = String::new();
    }
}
