//! The one calculation of what a student has. Every page and file shows its result.
//!
//! A criterion starts from what the grader gave, given those that it requires. Points that a person
//! typed replace that. Otherwise a decision on the group does, and rubric items come off.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use itertools::Itertools;

use super::marks::{Event, GroupDecision, Mark, MarkLog, Subject};
use super::plan::{DEDUCTIONS, Lateness, OTHER, REGRADE, Rubric, StudentEntry};
use super::record::{EarlierScores, GROUP_KEYS, GradingOutcome, GradingRecord};
use super::student_result::{PendingItem, PendingReason, StudentResult, describe_mark};
use crate::lms::LATE;
use crate::points::Points;
use crate::report::{Deduction, LineComment, ManualMark, Report, Status, follow_requirements};

pub fn result_of(
    entry: &StudentEntry,
    record: GradingRecord,
    rubric: &Rubric,
    log: &MarkLog,
) -> StudentResult {
    let mut result = StudentResult {
        entry: entry.clone(),
        report: Err(String::new()),
        pending: Vec::new(),
        marks: IndexMap::new(),
        from_group: IndexMap::new(),
        better_attempt: None,
        automatic: HashMap::new(),
        item_bases: HashMap::new(),
        typed: HashSet::new(),
        group_keys: record.group_keys,
        version: record.version,
        inputs: record.inputs,
        details: record.details,
    };
    result.report = match record.outcome {
        GradingOutcome::Error(why) => Err(why),
        GradingOutcome::Report(report) => {
            let unmarked = (report.score, report.pending);
            let scoring = Scoring {
                result: &mut result,
                report: *report,
                rubric,
                log,
            };
            let report = scoring.finish();
            result.better_attempt =
                better_attempt(entry, &record.earlier_scores, unmarked, &report);
            Ok(report)
        }
    };
    result
}

/// Compares attempts before any marks on criteria, which only the latest has. An earlier one must
/// be ahead both without the points in review and with them.
fn better_attempt(
    entry: &StudentEntry,
    scores: &EarlierScores,
    (score, pending): (Points, Points),
    report: &Report,
) -> Option<String> {
    let late = report.deductions.iter().filter(|cut| cut.id == LATE);
    let own = score - late.map(|cut| cut.points).sum();
    let ahead = entry.earlier_attempts.iter().filter_map(|attempt| {
        let &(score, in_review) = scores.get(&attempt.hand_in)?;
        let score = score - attempt.late;
        (score > own && score + in_review > own + pending).then_some((score, attempt.number))
    });
    let (score, number) = ahead.max()?;
    Some(format!(
        "Before marks, attempt {number} scores {score} and the late one {own}. To count it, give `grade review` --pin-attempt {number}."
    ))
}

/// Points and words from a person, in a student's own mark or in a decision on their group.
struct Given {
    points: Points,
    comment: String,
    by: String,
    /// Whether it was typed into `review.csv`, where nothing could ask for a reason.
    from_sheet: bool,
}

/// A report to which marks are being applied.
struct Scoring<'a> {
    result: &'a mut StudentResult,
    report: Report,
    rubric: &'a Rubric,
    log: &'a MarkLog,
}

impl Scoring<'_> {
    fn finish(mut self) -> Report {
        let entry = self.result.entry.clone();
        self.report.notes.extend(entry.notes);
        if let Lateness::Late(deduction) = &entry.lateness {
            self.report.deductions.push(deduction.clone());
        }
        self.note_automatic_deductions();
        let mut marks = self.log.marks_of(&entry.id);
        for (at, requires) in self.in_order_of_requirements() {
            let own = marks.remove(&*self.report.criteria[at].id);
            self.settle_criterion(at, requires, &own.unwrap_or_default());
        }
        if self.log.pin_of(&entry.id) != entry.pin {
            marks.remove(REGRADE);
            let text = "The pin has changed; run `grade batch` again.";
            self.wait(REGRADE, PendingReason::Unusable, text);
        }
        let mut marked = HashSet::new();
        for (id, events) in marks {
            marked.extend(self.apply_marks(id, &events).then_some(id));
        }
        for at in 0..self.report.criteria.len() {
            let one = &self.report.criteria[at];
            if one.status == Status::Review {
                self.wait(&one.id.clone(), PendingReason::Review, one.title.clone());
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

    fn note_automatic_deductions(&mut self) {
        let automatic = &mut self.result.automatic;
        let deductions = self.report.deductions.iter();
        automatic.extend(DEDUCTIONS.map(|id| (id.to_owned(), Points::ZERO)));
        automatic.extend(deductions.map(|cut| (cut.id.clone(), cut.points)));
        if self.result.entry.lateness == Lateness::Unknown {
            automatic.remove(LATE);
        }
    }

    /// Lists the criteria's positions, each with what it requires, and after all of that.
    fn in_order_of_requirements(&self) -> Vec<(usize, Vec<String>)> {
        let requirements = &self.rubric.requirements;
        let turn_of = |id: &String| requirements.iter().position(|it| it.0 == *id);
        let turns = self.report.criteria.iter().map(|one| turn_of(&one.id));
        let required =
            |turn: Option<usize>| turn.map_or(Vec::new(), |it| requirements[it].1.clone());
        Vec::from_iter(
            turns
                .zip(0..)
                .sorted()
                .map(|(turn, at)| (at, required(turn))),
        )
    }

    fn settle_criterion(&mut self, at: usize, requires: Vec<String>, own: &[&Event]) {
        if !requires.is_empty() {
            follow_requirements(&mut self.report.criteria, at, &requires);
        }
        self.report.criteria[at].own = None;
        let id = self.report.criteria[at].id.clone();
        match self.settled_points(at) {
            Some(points) => self.result.automatic.insert(id.clone(), points),
            None => self.result.automatic.remove(&id),
        };
        if own.iter().filter_map(|it| it.mark()).any(Mark::is_typed) {
            self.result.typed.insert(id.clone());
        } else {
            self.apply_decisions(at);
        }
        let base = self
            .settled_points(at)
            .unwrap_or(self.report.criteria[at].max_score);
        self.result.item_bases.insert(id.clone(), base);
        self.apply_marks(&id, own);
    }

    fn settled_points(&self, at: usize) -> Option<Points> {
        let criterion = &self.report.criteria[at];
        (criterion.status != Status::Review).then_some(criterion.score)
    }

    fn wait(&mut self, criterion: &str, why: PendingReason, text: impl Into<String>) {
        if !self.result.waits_on(criterion) {
            self.result.pending.push(PendingItem {
                criterion: criterion.to_owned(),
                why,
                text: text.into(),
            });
        }
    }

    /// Applies the student's marks on one criterion or deduction, and says whether any is more
    /// than a comment. There are several where markers overlapped.
    fn apply_marks(&mut self, id: &str, events: &[&Event]) -> bool {
        let marks = || {
            events
                .iter()
                .filter_map(|event| Some((event.mark()?, event.from_sheet)))
        };
        let given = |(mark, from_sheet)| Some((mark, self.given(id, mark, from_sheet)?));
        let mut counted: Vec<(&Mark, Given)> = marks().filter_map(given).collect();
        // A pin holds whatever the submission is, since it changes the submission itself.
        let is_current = |(mark, _): &(&Mark, Given)| id == REGRADE || self.is_current(mark);
        let has_changed = !counted.iter().any(is_current);
        counted.retain(|one| has_changed || is_current(one));
        let Some(&(first, _)) = counted.first() else {
            self.add_comments(id, &Vec::from_iter(marks().map(|it| it.0)));
            return false;
        };
        let pins_differ = counted.iter().any(|(mark, _)| mark.pin != first.pin);
        let (counted, given): (Vec<&Mark>, Vec<Given>) = counted.into_iter().unzip();
        if pins_differ || given.iter().any(|one| one.points != given[0].points) {
            self.wait_on_conflict(id, &given);
            return true;
        }
        self.result.marks.insert(id.to_owned(), as_one(&counted));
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

    fn is_current(&self, mark: &Mark) -> bool {
        mark.version.iter().all(|it| *it == self.result.version)
    }

    fn given(&self, id: &str, mark: &Mark, from_sheet: bool) -> Option<Given> {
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
            from_sheet,
        })
    }

    /// Shows the student the marks that have words and no points.
    fn add_comments(&mut self, id: &str, marks: &[&Mark]) {
        if marks.is_empty() {
            return;
        }
        let mark = as_one(marks);
        let mut comment = mark.comment.clone();
        if !comment.is_empty() && !marks.iter().any(|it| self.is_current(it)) {
            comment += " (on an earlier version of the submission)";
        }
        self.comment(id, &mark.by, &comment);
        self.result.marks.insert(id.to_owned(), mark);
    }

    fn wait_on_conflict(&mut self, id: &str, given: &[Given]) {
        let marks = given.iter().map(Given::describe).join("; ");
        let text = format!("The marks differ: {marks}.");
        self.wait(id, PendingReason::Conflict, text);
    }

    fn apply_decisions(&mut self, at: usize) {
        let criterion = &self.report.criteria[at];
        let (id, Some(behaviour)) = (criterion.id.clone(), &criterion.behaviour) else {
            return;
        };
        let mut decisions = self.log.decisions(&id, behaviour);
        decisions.retain(|decision| decision.group_keys == self.result.group_keys);
        let given = Vec::from_iter(decisions.iter().filter_map(|it| Given::to_group(it)));
        if given.is_empty() {
            self.keep_earlier_decision(&id);
            for decision in &decisions {
                self.comment(&id, &decision.by, &decision.comment);
            }
        } else if given.iter().any(|one| one.points != given[0].points) {
            return self.wait_on_conflict(&id, &given);
        } else if !self.set(&id, &given) {
            return;
        }
        if decisions.is_empty() {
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

    /// An edit of the spec can put the same submission in another group. Its points then stay
    /// until a person has looked, unless the grader now gives the same.
    fn keep_earlier_decision(&mut self, id: &str) {
        let was_member = |(event, decision): &(&Event, &GroupDecision)| {
            matches!(&event.subject, Subject::Group { criterion, .. } if criterion == id)
                // An earlier release let such a decision go, and its folders keep their scores.
                && [decision.group_keys, self.result.group_keys].contains(&GROUP_KEYS)
                && decision.members.contains(&self.result.version)
        };
        let decisions = self.log.all_decisions().filter(was_member);
        let latest = decisions.max_by_key(|(event, _)| event.at);
        let Some(given) = latest.and_then(|(_, decision)| Given::to_group(decision)) else {
            return;
        };
        let text = format!(
            "The grading has changed since its group was given {}. Decide its new group, or give the points.",
            given.describe()
        );
        if self.result.automatic(id) != Some(given.points) && self.set(id, &[given]) {
            self.wait(id, PendingReason::Regrouped, text);
        }
    }

    /// Puts marks that agree into the report, and says whether they could count.
    fn set(&mut self, id: &str, given: &[Given]) -> bool {
        let points = given[0].points;
        let mut manual = ManualMark {
            by: joined(given.iter().map(|one| &one.by), " and "),
            comment: joined(given.iter().map(|one| &one.comment), " "),
            automatic: self.result.automatic(id),
            only_comment: false,
        };
        let lacks_reason = manual.comment.is_empty() && given.iter().all(|one| one.from_sheet);
        let fault = match self.rubric.max_points(id) {
            Err(_) => Some((
                PendingReason::Unusable,
                "names no criterion of the spec and no deduction",
            )),
            Ok(max) if points > max => {
                Some((PendingReason::OutOfRange, "is more than the spec allows"))
            }
            _ if lacks_reason && self.result.needs_reason(id, points) => Some((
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
            criterion.manual = Some(after(criterion.manual.take(), manual));
        } else if let Some(deduction) = report.deductions.iter_mut().find(|one| one.id == id) {
            deduction.points = points;
            deduction.manual = Some(manual);
        } else if points > Points::ZERO {
            manual.automatic = None;
            report.deductions.push(new_deduction(id, points, manual));
        } else if id != REGRADE {
            self.comment(id, &manual.by, &manual.comment);
        }
        true
    }

    /// Adds a person's words to a criterion or a deduction, and leaves its points.
    fn comment(&mut self, id: &str, by: &str, comment: &str) {
        if comment.is_empty() {
            return;
        }
        let manual = ManualMark {
            by: by.to_owned(),
            comment: comment.to_owned(),
            automatic: None,
            only_comment: true,
        };
        let report = &mut self.report;
        if let Some(criterion) = report.criteria.iter_mut().find(|one| one.id == id) {
            criterion.manual = Some(after(criterion.manual.take(), manual));
        } else if let Some(deduction) = report.deductions.iter_mut().find(|one| one.id == id) {
            deduction.manual = Some(manual);
        } else if DEDUCTIONS.contains(&id) {
            report
                .deductions
                .push(new_deduction(id, Points::ZERO, manual));
        }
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
    fn to_group(decision: &GroupDecision) -> Option<Self> {
        Some(Self {
            points: decision.points?,
            comment: decision.comment.clone(),
            by: decision.by.clone(),
            from_sheet: false,
        })
    }

    fn describe(&self) -> String {
        describe_mark(self.points, &self.by, &self.comment)
    }
}

fn new_deduction(id: &str, points: Points, manual: ManualMark) -> Deduction {
    let message = match id {
        _ if points == Points::ZERO => "Nothing is taken off.",
        LATE => "Submitted late.",
        REGRADE => "For the regrade.",
        _ => "Taken off in review.",
    };
    Deduction {
        id: id.to_owned(),
        points,
        message: message.to_owned(),
        manual: Some(manual),
    }
}

/// Joins what was said to the whole group with what is said to the student.
fn after(first: Option<ManualMark>, second: ManualMark) -> ManualMark {
    let Some(first) = first else {
        return second;
    };
    ManualMark {
        by: joined([&first.by, &second.by].into_iter(), " and "),
        comment: joined([&first.comment, &second.comment].into_iter(), " "),
        automatic: second.automatic.or(first.automatic),
        only_comment: first.only_comment && second.only_comment,
    }
}

/// Makes one mark of those that agree, with everyone's words.
fn as_one(marks: &[&Mark]) -> Mark {
    Mark {
        comment: joined(marks.iter().map(|mark| &mark.comment), " "),
        ..marks[0].clone()
    }
}

fn joined<'a>(texts: impl Iterator<Item = &'a String>, separator: &str) -> String {
    texts.filter(|it| !it.is_empty()).unique().join(separator)
}
