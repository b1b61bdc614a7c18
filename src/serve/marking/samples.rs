//! Turns overruled grades into samples for `grade verify`, so that a fixed spec stays fixed.

use std::collections::HashSet;

use anyhow::Result;

use super::marker::key_of;
use crate::batch::{Review, StudentResult};
use crate::files::{File, kept_inside};
use crate::report::CriterionResult;

const INSTRUCTIONS: &str = "\
# Put the folder `samples` beside your spec, and add these tables to the end of the spec. If it has
# `samples = [...]` already, add them to that list as { path = ..., loses = ... }.
# The files are students' work: take out their names before you share them.
";

fn criteria(student: &StudentResult) -> impl Iterator<Item = &CriterionResult> {
    student.report.iter().flat_map(|report| &report.criteria)
}

/// Whether a person has changed points that the grader had decided.
pub fn is_overruled(student: &StudentResult) -> bool {
    criteria(student).any(|one| {
        student
            .automatic(&one.id)
            .is_some_and(|points| points != one.score)
    })
}

/// The sources of the overruled `students`, and `samples.toml`, which lists what each should lose.
pub fn files_for<'a>(
    review: &Review,
    students: impl Iterator<Item = &'a StudentResult>,
) -> Result<Vec<File>> {
    let (mut files, mut listing) = (Vec::new(), INSTRUCTIONS.to_owned());
    let mut kinds = HashSet::new();
    for student in students.filter(|one| is_overruled(one)) {
        // `verify` cannot test points that only a person gives.
        let automatic = || criteria(student).filter(|one| student.automatic(&one.id).is_some());
        let lost = automatic().filter(|one| one.status.is_lost());
        let lost = toml::Value::from(Vec::from_iter(lost.map(|one| one.id.as_str())));
        // One student stands for all who behaved alike and were marked alike.
        let behaviours = automatic().map(|one| one.behaviour.as_ref().unwrap_or(&student.entry.id));
        if !kinds.insert((Vec::from_iter(behaviours), lost.to_string())) {
            continue;
        }
        let folder = format!("samples/{}", key_of(&student.entry.id));
        listing += &format!("\n[[verify.samples]]\npath = \"{folder}\"\nloses = {lost}\n");
        for source in review.student(&student.entry.id)?.sources {
            let path = format!("{folder}/{}", kept_inside(&source.path).display());
            files.push(File::new(path, source.bytes));
        }
    }
    files.push(File::new("samples.toml", listing));
    Ok(files)
}
