//! Lateness from Gradescope's `submission_metadata.json`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde::Deserialize;

use crate::lms::late_deduction;
use crate::report::Deduction;
use crate::spec::Spec;

#[derive(Deserialize)]
struct Metadata {
    /// The time of submission. A regrade runs later.
    created_at: Timestamp,
    assignment: Option<Assignment>,
    #[serde(default)]
    users: Vec<User>,
}

#[derive(Deserialize)]
struct User {
    /// The dates of this student's own, after an extension.
    assignment: Option<Assignment>,
}

#[derive(Deserialize)]
struct Assignment {
    due_date: Option<Timestamp>,
}

/// What the spec's late rule takes off the submission that the file at `path` describes.
pub fn late_by_metadata(spec: &Spec, path: &Path) -> Result<Option<Deduction>> {
    let Some(rule) = &spec.late else {
        return Ok(None);
    };
    let unreadable = || format!("cannot read Gradescope's metadata in {}", path.display());
    let bytes = fs::read(path).with_context(unreadable)?;
    let metadata: Metadata = serde_json::from_slice(&bytes).with_context(unreadable)?;
    let due = metadata.due();
    Ok(due.and_then(|due| late_deduction(rule, spec.max_score(), due, metadata.created_at)))
}

impl Metadata {
    /// The due time. A group has until the latest of its members' times.
    fn due(&self) -> Option<Timestamp> {
        let due_of = |assignment: &Option<Assignment>| assignment.as_ref()?.due_date;
        let usual = due_of(&self.assignment);
        let each = self
            .users
            .iter()
            .map(|user| due_of(&user.assignment).or(usual));
        each.max().unwrap_or(usual)
    }
}
