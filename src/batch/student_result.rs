//! One student's result: the stored report, with lateness and people's marks applied.

use std::collections::HashMap;

use anyhow::Result;
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::folder;
use super::marks::{Mark, MarkLog};
use super::plan::{DEDUCTIONS, Lateness, OTHER, REGRADE, Rubric, StudentEntry};
use super::record::{GradingOutcome, GradingRecord, InputHashes, SubmissionVersion};
use crate::lms::LATE;
use crate::points::Points;
use crate::report::{Deduction, LineComment, ManualMark, Report, Status};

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
    /// The grader's own points, for all that it did not leave to a person.
    automatic: HashMap<String, Points>,
    /// For each criterion, the points from which rubric items are taken off.
    item_bases: HashMap<String, Points>,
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
    Conflict,
    /// An override came without a reason, and does not count yet.
    NoReason,
    /// The mark has more points than the spec now allows, and does not count.
    OutOfRange,
    /// Only correcting `review.csv`, or another run of the batch, can settle it.
    Unusable,
}

/// Points and words from a person, in a student's own mark or in a decision on their group.
struct Given {
    points: Points,
    comment: String,
    by: String,
}

impl StudentResult {
    pub(super) fn new(
        entry: &StudentEntry,
        record: GradingRecord,
        rubric: &Rubric,
        log: &MarkLog,
    ) -> Self {
        let mut result = Self {
            entry: entry.clone(),
            report: Err(String::new()),
            pending: Vec::new(),
            marks: IndexMap::new(),
            from_group: IndexMap::new(),
            automatic: HashMap::new(),
            item_bases: HashMap::new(),
            version: record.version,
            inputs: record.inputs,
            details: record.details,
        };
        result.report = match record.outcome {
            GradingOutcome::Error(why) => Err(why),
            GradingOutcome::Report(report) => {
                let marked = MarkedReport {
                    result: &mut result,
                    report: *report,
                    rubric,
                    log,
                };
                Ok(marked.apply())
            }
        };
        result
    }

    /// Gives what the grader gave a criterion or took off; `None` if it left that to a person.
    pub fn automatic(&self, id: &str) -> Option<Points> {
        self.automatic.get(id).copied()
    }

    /// Whether giving `points` would override what the grader decided.
    pub fn needs_reason(&self, id: &str, points: Points) -> bool {
        self.automatic(id).is_some_and(|own| own != points)
    }

    /// Gives the points that `mark` comes to for this student; `None` for a draft.
    pub(super) fn points_of(&self, log: &MarkLog, id: &str, mark: &Mark) -> Option<Points> {
        let base = self.item_bases.get(id);
        base.map_or(mark.points, |&base| log.points_of(id, mark, base))
    }

    /// Hashes what people gave, to tell later whether that changed.
    pub(super) fn marks_digest(&self) -> Result<String> {
        let (mut given, report) = (Vec::new(), self.report.as_ref().ok());
        for one in report.iter().flat_map(|report| &report.criteria) {
            given.extend(
                one.manual
                    .as_ref()
                    .map(|it| (&one.id, one.score, &it.comment)),
            );
        }
        for cut in report.iter().flat_map(|report| &report.deductions) {
            given.extend(
                cut.manual
                    .as_ref()
                    .map(|it| (&cut.id, cut.points, &it.comment)),
            );
        }
        folder::digest(&given)
    }
}

/// A report to which marks are being applied.
struct MarkedReport<'a> {
    result: &'a mut StudentResult,
    report: Report,
    rubric: &'a Rubric,
    log: &'a MarkLog,
}

impl MarkedReport<'_> {
    fn apply(mut self) -> Report {
        let entry = self.result.entry.clone();
        self.report.notes.extend(entry.notes);
        if let Lateness::Late(deduction) = &entry.lateness {
            self.report.deductions.push(deduction.clone());
        }
        self.note_automatic_points();
        let marks = self.log.marks_of(&entry.id);
        let mut marked = IndexSet::new();
        for same in marks.chunk_by(|one, other| one.0 == other.0) {
            let (id, marks) = (same[0].0, Vec::from_iter(same.iter().map(|one| one.1)));
            if id == REGRADE && self.log.pin_of(&entry.id) != entry.pin {
                continue;
            }
            marked.extend(self.apply_marks(id, &marks).then_some(id));
        }
        if self.log.pin_of(&entry.id) != entry.pin {
            let text = "The pin has changed; run `grade batch` again.";
            self.wait(REGRADE, PendingReason::Unusable, text);
        }
        for position in 0..self.report.criteria.len() {
            if !marked.contains(&*self.report.criteria[position].id) {
                self.apply_group_decision(position);
            }
            let criterion = &self.report.criteria[position];
            if criterion.status == Status::Review {
                let (id, title) = (criterion.id.clone(), criterion.title.clone());
                self.wait(&id, PendingReason::Review, title);
            }
        }
        if entry.lateness == Lateness::Unknown && !marked.contains(LATE) {
            let text =
                "The time of the submission is not known. Give the points to take off, or 0.";
            self.wait(LATE, PendingReason::UnknownTime, text);
            let note = "The time of the submission is not known, so lateness waits for review.";
            self.report.notes.push(note.to_owned());
        }
        if !entry.doubts.is_empty() && entry.pin.is_none() && !marked.contains(OTHER) {
            let text = format!("{} A mark of 0 accepts the score.", entry.doubts.join(" "));
            self.wait(OTHER, PendingReason::Doubt, text);
        }
        self.add_line_comments();
        self.report.add_up();
        self.report
    }

    fn note_automatic_points(&mut self) {
        let result = &mut *self.result;
        let deductions = self.report.deductions.iter();
        result
            .automatic
            .extend(DEDUCTIONS.map(|id| (id.to_owned(), Points::ZERO)));
        result
            .automatic
            .extend(deductions.map(|cut| (cut.id.clone(), cut.points)));
        if result.entry.lateness == Lateness::Unknown {
            result.automatic.remove(LATE);
        }
        for one in &self.report.criteria {
            let settled = (one.status != Status::Review).then_some(one.score);
            result.automatic.remove(&one.id);
            result
                .automatic
                .extend(settled.map(|score| (one.id.clone(), score)));
            let mut decisions = one
                .behaviour
                .iter()
                .flat_map(|it| self.log.decisions(&one.id, it));
            let base = decisions.find_map(|decision| decision.points).or(settled);
            result
                .item_bases
                .insert(one.id.clone(), base.unwrap_or(one.max_score));
        }
    }

    fn wait(&mut self, criterion: &str, why: PendingReason, text: impl Into<String>) {
        let (pending, text) = (&mut self.result.pending, text.into());
        if !pending.iter().any(|item| item.criterion == criterion) {
            let criterion = criterion.to_owned();
            pending.push(PendingItem {
                criterion,
                why,
                text,
            });
        }
    }

    /// Applies the student's marks on one criterion or deduction, and says whether any is more
    /// than a draft. There are several where markers overlapped.
    fn apply_marks(&mut self, id: &str, marks: &[&Mark]) -> bool {
        let mut counted: Vec<(&Mark, Given)> = Vec::new();
        for &mark in marks {
            counted.extend(self.given(id, mark).map(|given| (mark, given)));
        }
        // A pin holds whatever the submission is, since it changes the submission itself.
        let is_current = |(mark, _): &(&Mark, Given)| {
            id == REGRADE || mark.version.iter().all(|it| *it == self.result.version)
        };
        let has_changed = !counted.iter().any(is_current);
        counted.retain(|one| has_changed || is_current(one));
        let Some(&(first, _)) = counted.first() else {
            self.result.marks.insert(id.to_owned(), marks[0].clone());
            return false;
        };
        let pins_differ = counted.iter().any(|(mark, _)| mark.pin != first.pin);
        let given: Vec<Given> = counted.into_iter().map(|(_, given)| given).collect();
        if pins_differ || given.iter().any(|one| one.points != given[0].points) {
            self.wait_on_conflict(id, &given);
            return true;
        }
        self.result.marks.insert(id.to_owned(), first.clone());
        let is_disputed = |item: &String| {
            let versions = self.log.rubric_item(id, item);
            versions.iter().any(|one| *one != versions[0])
        };
        if first.items.iter().any(is_disputed) {
            let text = "Two markers changed one of its rubric items differently; edit the item.";
            self.wait(id, PendingReason::Conflict, text);
        } else if self.set(id, &given) && has_changed {
            let mark = given[0].describe();
            let text = format!("The submission has changed since this mark: {mark}.");
            self.wait(id, PendingReason::Changed, text);
            self.report.notes.push(format!(
                "The mark for `{id}` was given to an earlier version of the submission, and is to be checked."
            ));
        }
        true
    }

    fn given(&self, id: &str, mark: &Mark) -> Option<Given> {
        let items = self.log.items_of(id, mark).into_iter();
        let mut comments = Vec::from_iter(items.map(|item| match mark.points {
            None if item.points > Points::ZERO => format!("{} (-{})", item.comment, item.points),
            _ => item.comment.clone(),
        }));
        comments.push(mark.comment.clone());
        Some(Given {
            points: self.result.points_of(self.log, id, mark)?,
            comment: joined(comments.iter(), " "),
            by: mark.by.clone(),
        })
    }

    fn wait_on_conflict(&mut self, id: &str, given: &[Given]) {
        let marks = Vec::from_iter(given.iter().map(Given::describe)).join("; ");
        self.wait(
            id,
            PendingReason::Conflict,
            format!("The marks differ: {marks}."),
        );
    }

    fn apply_group_decision(&mut self, position: usize) {
        let criterion = &mut self.report.criteria[position];
        let (id, behaviour) = (criterion.id.clone(), criterion.behaviour.as_ref());
        let decisions = behaviour.map_or(Vec::new(), |it| self.log.decisions(&id, it));
        if decisions.is_empty() {
            return;
        }
        let with_points = decisions.iter().filter_map(|decision| {
            let (comment, by) = (decision.comment.clone(), decision.by.clone());
            decision.points.map(|points| Given {
                points,
                comment,
                by,
            })
        });
        let given: Vec<Given> = with_points.collect();
        if given.is_empty() {
            criterion.manual = Some(ManualMark {
                by: joined(decisions.iter().map(|one| &one.by), " and "),
                comment: joined(decisions.iter().map(|one| &one.comment), " "),
                automatic: None,
            });
        } else if given.iter().any(|one| one.points != given[0].points) {
            return self.wait_on_conflict(&id, &given);
        } else if !self.set(&id, &given) {
            return;
        }
        let version = &self.result.version;
        let came_later = !decisions.iter().any(|one| one.members.contains(version));
        if came_later {
            self.report.notes.push(format!(
                "The mark for `{id}` was given to earlier submissions that behave as this one does."
            ));
        }
        self.result.from_group.insert(id, came_later);
    }

    /// Puts marks that agree into the report, and says whether they could count.
    fn set(&mut self, id: &str, given: &[Given]) -> bool {
        let points = given[0].points;
        let mut manual = ManualMark {
            by: joined(given.iter().map(|one| &one.by), " and "),
            comment: joined(given.iter().map(|one| &one.comment), " "),
            automatic: self.result.automatic(id),
        };
        let fault = match self.rubric.max_points(id) {
            Err(_) => Some((
                PendingReason::Unusable,
                "names no criterion of the spec and no deduction",
            )),
            Ok(max) if points > max => {
                Some((PendingReason::OutOfRange, "is more than the spec allows"))
            }
            _ if manual.comment.is_empty() && self.result.needs_reason(id, points) => Some((
                PendingReason::NoReason,
                "overrides the automatic points, so it needs a reason in `comment`",
            )),
            _ => None,
        };
        if let Some((why, text)) = fault {
            self.wait(id, why, format!("The mark of {points} {text}."));
            return false;
        }
        let report = &mut self.report;
        if let Some(criterion) = report.criteria.iter_mut().find(|one| one.id == id) {
            criterion.score = points;
            criterion.status = Status::of(points, criterion.max_score);
            criterion.manual = Some(manual);
        } else if let Some(deduction) = report.deductions.iter_mut().find(|one| one.id == id) {
            deduction.points = points;
            deduction.manual = Some(manual);
        } else if points > Points::ZERO {
            let message = match id {
                LATE => "Submitted late.",
                REGRADE => "For the regrade.",
                _ => "Taken off in review.",
            };
            manual.automatic = None;
            report.deductions.push(Deduction {
                id: id.to_owned(),
                points,
                message: message.to_owned(),
                manual: Some(manual),
            });
        }
        true
    }

    fn add_line_comments(&mut self) {
        for (id, comment) in self.log.comments_of(&self.result.entry.id) {
            self.report.comments.push(LineComment {
                id: id.to_owned(),
                file: comment.file.clone(),
                line: comment.line,
                text: comment.text.clone(),
                by: comment.by.clone(),
                outdated: comment.version != self.result.version,
            });
        }
        let comments = &mut self.report.comments;
        comments.sort_by(|one, other| (&one.file, one.line).cmp(&(&other.file, other.line)));
    }
}

impl Given {
    fn describe(&self) -> String {
        describe_mark(self.points, &self.by, &self.comment)
    }
}

/// Words a mark as `4 by Kim ("Name the constants.")`.
pub fn describe_mark(points: Points, by: &str, comment: &str) -> String {
    let by = (!by.is_empty()).then(|| format!(" by {by}"));
    let comment = (!comment.is_empty()).then(|| format!(" (\"{comment}\")"));
    let [by, comment] = [by, comment].map(Option::unwrap_or_default);
    format!("{points}{by}{comment}")
}

fn joined<'a>(texts: impl Iterator<Item = &'a String>, separator: &str) -> String {
    let texts = texts.map(String::as_str).filter(|text| !text.is_empty());
    Vec::from_iter(texts.collect::<IndexSet<_>>()).join(separator)
}
