//! `index.html` and `students/`.

use std::sync::LazyLock;

use anyhow::Result;

use crate::batch::folder::{self, BatchFolder, INDEX, STUDENTS};
use crate::batch::plan::BatchPlan;
use crate::batch::record::{Details, grader_identity};
use crate::batch::student_result::StudentResult;
use crate::html::{self, AbsentStudent, Attention, ClassPage, Feedback, StudentPage};
use crate::report::StudentReport;

static RENDERER: LazyLock<String> = LazyLock::new(grader_identity);

/// Gives the path of a student's page, relative to the output folder.
pub fn path_of(file_stem: &str) -> String {
    format!("{STUDENTS}/{file_stem}.html")
}

/// Writes the student's page unless its hash is still `before`, and gives the hash.
pub fn write_student(
    folder: &BatchFolder,
    result: &StudentResult,
    before: Option<&str>,
) -> Result<String> {
    let entry = &result.entry;
    let path = folder.file(&path_of(&entry.file_stem));
    let Ok(report) = &result.report else {
        folder::remove(&path)?;
        return Ok(String::new());
    };
    let content = folder::digest(&(&*RENDERER, entry, report, &result.details))?;
    // With the file's own hash, since a run that was killed may have replaced the page.
    let with_file = |bytes: &[u8]| folder::digest(&(&content, blake3::hash(bytes).as_bytes()));
    if let Ok(bytes) = std::fs::read(&path)
        && let Some(before) = before
        && with_file(&bytes)? == before
    {
        return Ok(before.to_owned());
    }
    let details = Details::load(folder, entry)?;
    let sources = details.sources();
    let mut report = report.clone();
    report.runs = details.runs;
    let page = html::student_page(&StudentPage {
        name: &entry.name,
        id: &entry.id,
        submitted_at: entry.submitted_local.as_deref(),
        feedback: Feedback::of(&StudentReport::of(&report), &sources),
    })?;
    folder::write(&path, page.as_bytes())?;
    with_file(page.as_bytes())
}

pub fn write_index(
    folder: &BatchFolder,
    plan: &BatchPlan,
    results: &[StudentResult],
    attention: Vec<Attention>,
    absent: Vec<AbsentStudent>,
) -> Result<()> {
    let students = results
        .iter()
        .map(|one| one.in_class(one.report.is_ok().then(|| path_of(&one.entry.file_stem))));
    let page = html::class_page(&ClassPage {
        title: &plan.rubric.title,
        students: students.collect(),
        attention,
        absent,
    })?;
    folder::write(&folder.file(INDEX), page.as_bytes())
}
