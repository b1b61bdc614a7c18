//! `state/published.json`: what was last published, to tell whose score moved and why.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::pages;
use crate::batch::folder::{self, BatchFolder, FORMAT_VERSION, GRADEBOOK};
use crate::batch::plan::BatchPlan;
use crate::batch::record::InputHashes;
use crate::batch::student_result::StudentResult;
use crate::lms::LATE;
use crate::points::Points;
use crate::report::{Status, wording};

const FILE: &str = "published.json";

#[derive(Default, Serialize, Deserialize)]
pub struct PublishedScores {
    format_version: u32,
    has_gradebook: bool,
    /// How many changes to the marks the files reflect.
    #[serde(default)]
    pub events: usize,
    students: BTreeMap<String, PublishedScore>,
}

#[derive(Serialize, Deserialize)]
struct PublishedScore {
    file_stem: String,
    /// The hash of the student's page.
    page: String,
    inputs: InputHashes,
    marks: String,
    /// `None` if the submission could not be graded.
    score: Option<Points>,
    /// What each settled criterion and each deduction came to.
    parts: IndexMap<String, String>,
}

impl PublishedScores {
    pub fn new(plan: &BatchPlan, events: usize) -> Self {
        Self {
            events,
            format_version: FORMAT_VERSION,
            has_gradebook: plan.gradebook.is_some(),
            students: BTreeMap::new(),
        }
    }

    /// Loads the file. One that cannot be read counts as empty, since no score depends on it.
    pub fn load(folder: &BatchFolder) -> Self {
        folder::read(&folder.state(FILE)).unwrap_or_default()
    }

    pub fn save(&self, folder: &BatchFolder) -> Result<()> {
        folder::write_json(&folder.state(FILE), self)
    }

    pub fn page_of(&self, id: &str) -> Option<&str> {
        self.students.get(id).map(|student| student.page.as_str())
    }

    pub fn add(&mut self, result: &StudentResult, page: String) -> Result<()> {
        let report = result.report.as_ref().ok();
        let criteria = report.iter().flat_map(|report| &report.criteria);
        let criteria = criteria
            .filter(|criterion| criterion.status != Status::Review)
            .map(|criterion| (criterion.id.clone(), criterion.score.to_string()));
        let deductions = report.iter().flat_map(|report| &report.deductions);
        let deductions = deductions.map(|cut| (cut.id.clone(), wording::taken_off(cut.points)));
        let published = PublishedScore {
            file_stem: result.entry.file_stem.clone(),
            page,
            inputs: result.inputs.clone(),
            marks: result.marks_digest()?,
            score: report.map(|report| report.score),
            parts: criteria.chain(deductions).collect(),
        };
        self.students.insert(result.entry.id.clone(), published);
        Ok(())
    }

    /// Writes a line for each student whose score is not what it was `before`.
    pub fn changes_since(&self, before: &Self) -> Vec<String> {
        let shown =
            |score: Option<Points>| score.map_or("not graded".to_owned(), |s| s.to_string());
        let line = |(id, old): (&String, &PublishedScore)| {
            let was = shown(old.score);
            let Some(new) = self.students.get(id) else {
                return Some(format!("{id}: had {was}, and is no longer in this batch"));
            };
            (new.score != old.score)
                .then(|| format!("{id}: {was} -> {}, {}", shown(new.score), explain(old, new)))
        };
        before.students.iter().filter_map(line).collect()
    }

    /// Removes the files that were published before and would now mislead.
    pub fn remove_what_is_gone(&self, folder: &BatchFolder, now: &Self) -> Result<()> {
        let stems = now.students.values();
        let kept: HashSet<String> = stems.map(|one| one.file_stem.to_lowercase()).collect();
        for stem in self.students.values().map(|student| &student.file_stem) {
            if !kept.contains(&stem.to_lowercase()) && !stem.contains(['/', '\\']) {
                folder::remove(&folder.file(&pages::path_of(stem)))?;
            }
        }
        if self.has_gradebook && !now.has_gradebook {
            folder::remove(&folder.file(GRADEBOOK))?;
        }
        Ok(())
    }
}

fn explain(old: &PublishedScore, new: &PublishedScore) -> String {
    let late_changed = old.parts.get(LATE) != new.parts.get(LATE);
    let is_same_work = (&old.inputs.submission, &old.inputs.grader)
        == (&new.inputs.submission, &new.inputs.grader);
    let toolchain_changed = is_same_work && old.inputs.toolchain != new.inputs.toolchain;
    let causes = [
        (
            old.inputs.submission != new.inputs.submission,
            "the submission",
        ),
        (old.inputs.spec != new.inputs.spec, "the spec"),
        (old.inputs.grader != new.inputs.grader, "the grader"),
        (toolchain_changed, "the toolchain"),
        (old.marks != new.marks, "a mark"),
        (late_changed && old.marks == new.marks, "the lateness"),
    ];
    let causes = causes.iter().filter(|it| it.0).map(|it| it.1).join(" and ");
    let cause = match &*causes {
        "" => "on being graded again".to_owned(),
        _ => format!("as {causes} changed"),
    };
    if old.score.is_none() || new.score.is_none() {
        return cause;
    }
    let ids = new.parts.keys().chain(old.parts.keys()).unique();
    let change = |id: &String| {
        let [was, is] = [old, new].map(|one| one.parts.get(id).map_or("none", String::as_str));
        (was != is).then(|| format!("{id} {was} -> {is}"))
    };
    format!("{cause} ({})", ids.filter_map(change).join(", "))
}
