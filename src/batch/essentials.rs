//! The files of a batch from which all others follow: for a backup, and for removing a student.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::folder::{self, BatchFolder, MARKS};
use super::marks::{self, MarkLog};
use super::plan::BatchPlan;

/// Lists the record of marks and the gradings, after taking in any edits of `review.csv`. Each is
/// whole at any moment, so they can be copied while the batch runs.
pub fn essential_files(dir: &Path) -> Result<Vec<PathBuf>> {
    let folder = BatchFolder::at(dir);
    let mut files = vec![folder.file(MARKS)];
    if BatchPlan::path(&folder).exists() {
        let plan = BatchPlan::read(&folder)?;
        marks::import(&folder.lock_marks()?, &plan, &mut MarkLog::open(&folder)?)?;
        files.extend(
            plan.students
                .iter()
                .map(|entry| folder.record(&entry.file_stem)),
        );
    }
    files.retain(|path| path.is_file());
    Ok(files)
}

/// Removes a student's marks and grading, and every file that is made from them. The next run of
/// the batch writes those anew.
pub fn remove_student(dir: &Path, id: &str) -> Result<()> {
    let folder = BatchFolder::at(dir);
    let mut kept = essential_files(dir)?;
    let _locks = (folder.lock()?, folder.lock_marks()?);
    if let Ok(plan) = BatchPlan::read(&folder) {
        let own = plan.students.iter().find(|entry| entry.id == id);
        let own = own.map(|entry| folder.record(&entry.file_stem));
        kept.retain(|path| Some(path) != own.as_ref());
    }
    let marks = folder.file(MARKS);
    if marks.exists() {
        let old = fs::read(&marks)?;
        let lines = old.split_inclusive(|&byte| byte == b'\n');
        let others = Vec::from_iter(lines.filter(|line| !is_about(line, id)));
        folder::write(&marks, &others.concat())?;
    }
    for found in walkdir::WalkDir::new(dir) {
        let found = found?;
        // The locks are empty files, and stay.
        let has_content = found.file_type().is_file() && found.metadata()?.len() > 0;
        if has_content && !kept.iter().any(|path| path == found.path()) {
            let removed = fs::remove_file(found.path());
            removed.with_context(|| format!("cannot remove {}", found.path().display()))?;
        }
    }
    Ok(())
}

fn is_about(event: &[u8], id: &str) -> bool {
    let event: Value = serde_json::from_slice(event).unwrap_or_default();
    let mut subjects = event["subject"].as_object().into_iter().flatten();
    subjects.any(|(_, subject)| subject["student"] == id)
}
