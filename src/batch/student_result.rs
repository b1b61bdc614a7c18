//! One student's result: the stored report, with lateness and people's marks applied.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use indexmap::IndexMap;
use serde::Serialize;

use super::folder;
use super::marks::{Mark, MarkLog};
use super::plan::StudentEntry;
use super::record::{InputHashes, SubmissionVersion};
use crate::html::ClassStudent;
use crate::points::Points;
use crate::report::{CriterionResult, Report};

#[derive(Clone)]
pub struct StudentResult {
    pub entry: StudentEntry,
    /// The report, or why the submission could not be graded.
    pub report: Result<Report, String>,
    /// What keeps the score from being final.
    pub pending: Vec<PendingItem>,
    /// The student's own mark on each criterion or deduction, unless its marks are in conflict.
    pub marks: IndexMap<String, Mark>,
    /// The criteria that a decision on a group reached, and whether the submission came after it.
    pub from_group: IndexMap<String, bool>,
    /// A sentence on an earlier attempt that scores more than the late one.
    pub better_attempt: Option<String>,
    /// The grader's own points, for all that it did not leave to a person.
    pub(super) automatic: HashMap<String, Points>,
    /// For each criterion, the points from which rubric items are taken off.
    pub(super) item_bases: HashMap<String, Points>,
    /// The criteria with typed points, which no decision on a group changes.
    pub(super) typed: HashSet<String>,
    pub(super) group_keys: u32,
    pub(super) version: SubmissionVersion,
    pub(super) inputs: InputHashes,
    /// The hash of the sources and the transcripts.
    pub(super) details: String,
}

/// Something that waits for a person.
#[derive(Debug, Clone, Serialize)]
pub struct PendingItem {
    /// The id of a criterion or of a deduction.
    pub criterion: String,
    pub why: PendingReason,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PendingReason {
    Review,
    UnknownTime,
    /// Part of the submission may be elsewhere than in the download.
    Doubt,
    /// The mark counts, but is on a submission that has changed since.
    Changed,
    /// A decision counts, but was for a group that the student has left through a regrade.
    Regrouped,
    Conflict,
    /// An override came without a reason, and does not count yet.
    NoReason,
    /// The mark has more points than the spec now allows, and does not count.
    OutOfRange,
    /// Only correcting `review.csv`, or another run of the batch, can settle it.
    Unusable,
}

impl StudentResult {
    pub fn criterion(&self, id: &str) -> Option<&CriterionResult> {
        let report = self.report.as_ref().ok()?;
        report.criteria.iter().find(|one| one.id == id)
    }

    /// Lists the ids of the criteria and deductions that wait for a person.
    pub fn waiting(&self) -> Vec<&str> {
        self.pending.iter().map(|item| &*item.criterion).collect()
    }

    /// The student's row on the class's page, with a link to their own `page`.
    pub fn in_class(&self, page: Option<String>) -> ClassStudent<'_> {
        ClassStudent {
            id: &self.entry.id,
            name: &self.entry.name,
            submitted_at: self.entry.submitted_local.as_deref(),
            page,
            report: self.report.as_ref().ok(),
            waiting: self.waiting(),
        }
    }

    pub fn waits_on(&self, id: &str) -> bool {
        self.pending.iter().any(|item| item.criterion == id)
    }

    /// Gives what the grader gave a criterion or took off; `None` if it left that to a person.
    pub fn automatic(&self, id: &str) -> Option<Points> {
        self.automatic.get(id).copied()
    }

    /// Whether giving `points` would override what the grader decided.
    pub fn needs_reason(&self, id: &str, points: Points) -> bool {
        self.automatic(id).is_some_and(|own| own != points)
    }

    /// Gives the points that `mark` comes to for this student; `None` for a mere comment.
    pub(super) fn points_of(&self, log: &MarkLog, id: &str, mark: &Mark) -> Option<Points> {
        log.points_of(
            id,
            mark,
            self.item_bases.get(id).copied().unwrap_or_default(),
        )
    }

    /// Hashes what people gave, to tell later whether that changed.
    pub(super) fn marks_digest(&self) -> Result<String> {
        let reports = || self.report.iter();
        let criteria = reports().flat_map(|report| &report.criteria);
        let criteria = criteria.map(|one| (&one.id, one.score, &one.manual));
        let deductions = reports().flat_map(|report| &report.deductions);
        let all = criteria.chain(deductions.map(|cut| (&cut.id, cut.points, &cut.manual)));
        let given =
            all.filter_map(|(id, points, mark)| Some((id, points, &mark.as_ref()?.comment)));
        folder::digest(&Vec::from_iter(given))
    }
}

/// Words a mark as `4 by Kim ("Name the constants.")`.
pub fn describe_mark(points: Points, by: &str, comment: &str) -> String {
    let by = (!by.is_empty()).then(|| format!(" by {by}"));
    let comment = (!comment.is_empty()).then(|| format!(" (\"{comment}\")"));
    let [by, comment] = [by, comment].map(Option::unwrap_or_default);
    format!("{points}{by}{comment}")
}
