//! One student's result: the stored report, with lateness and people's marks applied.

use anyhow::Result;
use indexmap::{IndexMap, IndexSet};

use super::folder::{self, BatchFolder};
use super::marks::{DEDUCTIONS, Mark, Marks, OTHER, REGRADE, SubmissionVersion};
use super::plan::{Lateness, StudentEntry};
use super::record::{GradingOutcome, GradingRecord, InputHashes};
use crate::lms::LATE;
use crate::points::Points;
use crate::report::{Deduction, ManualMark, Report, Status};

pub struct StudentResult<'a> {
    pub entry: &'a StudentEntry,
    /// The report, or why the submission could not be graded.
    pub report: Result<Report, String>,
    /// What keeps the score from being final.
    pub pending: Vec<PendingItem>,
    pub(super) version: SubmissionVersion,
    pub(super) inputs: InputHashes,
    /// The hash of the sources and the transcripts.
    pub(super) details: String,
    /// The hash of the student's marks.
    pub(super) marks: String,
}

/// Something that waits for a person.
#[derive(Debug, Clone)]
pub struct PendingItem {
    /// The id of a criterion or of a deduction.
    pub criterion: String,
    pub why: PendingReason,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PendingReason {
    Review,
    UnknownTime,
    /// Part of the submission may be elsewhere than in the download.
    Doubt,
    /// The mark counts, but is on a submission that has changed since.
    Changed,
    Conflict,
    /// An override came without a reason, and does not count yet.
    NoReason,
    /// Only correcting `review.csv`, or another run of the batch, can settle it.
    Unusable,
}

impl<'a> StudentResult<'a> {
    pub(super) fn load(
        folder: &BatchFolder,
        entry: &'a StudentEntry,
        marks: &Marks,
    ) -> Result<Self> {
        let record = GradingRecord::load(folder, entry)?;
        let mut pending = Vec::new();
        let report = match record.outcome {
            GradingOutcome::Error(why) => Err(why),
            GradingOutcome::Report(report) => {
                let marking = MarkedReport {
                    entry,
                    version: &record.version,
                    report: *report,
                    pending: &mut pending,
                };
                Ok(marking.apply(marks))
            }
        };
        Ok(Self {
            entry,
            report,
            pending,
            version: record.version,
            inputs: record.inputs,
            details: record.details,
            marks: folder::digest(&marks.of(&entry.id))?,
        })
    }

    /// Whether giving `points` would override what the grader decided.
    pub fn needs_reason(&self, id: &str, points: Points) -> bool {
        let report = self.report.as_ref().ok();
        let automatic = report.and_then(|report| automatic_points(report, self.entry, id));
        automatic.is_some_and(|automatic| automatic != points)
    }
}

/// What the grader gave a criterion or took off as a deduction; `None` if it left that to a person.
fn automatic_points(report: &Report, entry: &StudentEntry, id: &str) -> Option<Points> {
    if let Some(criterion) = report.criteria.iter().find(|one| one.id == id) {
        return match &criterion.manual {
            Some(manual) => manual.automatic,
            None => (criterion.status != Status::Review).then_some(criterion.score),
        };
    }
    if id == LATE && entry.lateness == Lateness::Unknown {
        return None;
    }
    let deduction = report.deductions.iter().find(|one| one.id == id);
    let points = deduction.and_then(|cut| {
        cut.manual
            .as_ref()
            .map_or(Some(cut.points), |m| m.automatic)
    });
    Some(points.unwrap_or_default())
}

/// A report to which marks are being applied.
struct MarkedReport<'a> {
    entry: &'a StudentEntry,
    version: &'a SubmissionVersion,
    report: Report,
    pending: &'a mut Vec<PendingItem>,
}

impl MarkedReport<'_> {
    fn apply(mut self, marks: &Marks) -> Report {
        self.report.notes.extend(self.entry.notes.iter().cloned());
        if let Lateness::Late(deduction) = &self.entry.lateness {
            self.report.deductions.push(deduction.clone());
        }
        let pin_is_graded = marks.pin_of(&self.entry.id).map(ToString::to_string) == self.entry.pin;
        let mut groups: IndexMap<&str, Vec<&Mark>> = IndexMap::new();
        for mark in marks.of(&self.entry.id) {
            groups.entry(&mark.criterion).or_default().push(mark);
        }
        if !pin_is_graded {
            groups.shift_remove(REGRADE);
            self.wait(
                REGRADE,
                PendingReason::Unusable,
                "The pin has changed; run `grade batch` again.",
            );
        }
        // The order of the rows must not decide the order of the deductions.
        groups.sort_keys();
        for (id, group) in &groups {
            self.apply_group(id, group);
        }
        self.wait_for_reviews();
        if self.entry.lateness == Lateness::Unknown && !groups.contains_key(LATE) {
            let text =
                "The time of the submission is not known. Give the points to take off, or 0.";
            self.wait(LATE, PendingReason::UnknownTime, text);
            let note = "The time of the submission is not known, so lateness waits for review.";
            self.report.notes.push(note.to_owned());
        }
        let entry = self.entry;
        if !entry.doubts.is_empty() && entry.pin.is_none() && !groups.contains_key(OTHER) {
            let text = format!("{} A mark of 0 accepts the score.", entry.doubts.join(" "));
            self.wait(OTHER, PendingReason::Doubt, text);
        }
        self.report.add_up();
        self.report
    }

    fn wait(&mut self, criterion: &str, why: PendingReason, text: impl Into<String>) {
        if !self.pending.iter().any(|item| item.criterion == criterion) {
            self.pending.push(PendingItem {
                criterion: criterion.to_owned(),
                why,
                text: text.into(),
            });
        }
    }

    /// Applies the marks on one criterion or deduction. There are several where markers overlapped.
    fn apply_group(&mut self, id: &str, group: &[&Mark]) {
        // A pin holds whatever the submission is, since it changes the submission itself.
        let is_current =
            |mark: &&Mark| id == REGRADE || mark.version.as_ref().is_none_or(|s| s == self.version);
        let current: Vec<&Mark> = group.iter().copied().filter(is_current).collect();
        let counted = if current.is_empty() { group } else { &current };
        let first = counted[0];
        if counted
            .iter()
            .any(|mark| (mark.points, &mark.pin) != (first.points, &first.pin))
        {
            let marks: Vec<String> = counted.iter().map(|mark| describe(mark)).collect();
            return self.wait(
                id,
                PendingReason::Conflict,
                format!("The marks differ: {}.", marks.join("; ")),
            );
        }
        let manual = ManualMark {
            by: joined(counted.iter().map(|mark| &mark.by), " and "),
            comment: joined(counted.iter().map(|mark| &mark.comment), " "),
            automatic: None,
        };
        if let Err((why, text)) = self.set(id, first.points, manual) {
            return self.wait(id, why, format!("Row {} of review.csv {text}.", first.row));
        }
        if current.is_empty() {
            let text = format!(
                "The submission has changed since this mark: {}.",
                describe(first)
            );
            self.wait(id, PendingReason::Changed, text);
            self.report.notes.push(format!(
                "The mark for `{id}` was given to an earlier version of the submission, and is to be checked."
            ));
        }
    }

    fn set(
        &mut self,
        id: &str,
        points: Points,
        mut manual: ManualMark,
    ) -> Result<(), (PendingReason, &'static str)> {
        let report = &mut self.report;
        if !report.criteria.iter().any(|one| one.id == id) && !DEDUCTIONS.contains(&id) {
            return Err((
                PendingReason::Unusable,
                "names no criterion of the spec and no deduction",
            ));
        }
        let automatic = automatic_points(report, self.entry, id);
        if manual.comment.is_empty() && automatic.is_some_and(|automatic| automatic != points) {
            return Err((
                PendingReason::NoReason,
                "overrides the automatic points, so it needs a reason in `comment`",
            ));
        }
        if let Some(criterion) = report.criteria.iter_mut().find(|one| one.id == id) {
            manual.automatic = automatic;
            criterion.score = points;
            criterion.status = Status::of(points, criterion.max_score);
            criterion.manual = Some(manual);
        } else if let Some(deduction) = report.deductions.iter_mut().find(|one| one.id == id) {
            manual.automatic = automatic;
            deduction.points = points;
            deduction.manual = Some(manual);
        } else if points > Points::ZERO {
            let message = match id {
                LATE => "Submitted late.",
                REGRADE => "For the regrade.",
                _ => "Taken off in review.",
            };
            report.deductions.push(Deduction {
                id: id.to_owned(),
                points,
                message: message.to_owned(),
                manual: Some(manual),
            });
        }
        Ok(())
    }

    fn wait_for_reviews(&mut self) {
        let criteria = self.report.criteria.iter();
        let in_review = criteria.filter(|criterion| criterion.status == Status::Review);
        let in_review: Vec<_> = in_review
            .map(|one| (one.id.clone(), one.title.clone()))
            .collect();
        for (id, title) in in_review {
            self.wait(&id, PendingReason::Review, title);
        }
    }
}

fn describe(mark: &Mark) -> String {
    let by = (!mark.by.is_empty()).then(|| format!(" by {}", mark.by));
    let comment = (!mark.comment.is_empty()).then(|| format!(", \"{}\"", mark.comment));
    let [by, comment] = [by, comment].map(Option::unwrap_or_default);
    format!("{}{by} (row {}{comment})", mark.points, mark.row)
}

fn joined<'a>(texts: impl Iterator<Item = &'a String>, separator: &str) -> String {
    let distinct: IndexSet<&str> = texts
        .map(String::as_str)
        .filter(|text| !text.is_empty())
        .collect();
    Vec::from_iter(distinct).join(separator)
}
