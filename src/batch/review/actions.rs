//! What a marker can do, and the rules that each change must meet before it is recorded.

use serde::Deserialize;

use super::class::{Review, Seen};
use super::history::{describe, newest_first};
use crate::batch::marks::{
    Event, EventId, GroupDecision, Mark, RubricItem, SourceComment, Subject, Value, parse_points,
    random_id,
};
use crate::batch::plan::{PinnedSubmission, REGRADE};
use crate::batch::student_result::StudentResult;
use crate::points::Points;

/// The most characters in a comment. A spreadsheet's cell holds about three times as many.
const LONGEST_COMMENT: usize = 10_000;

/// A change to the marks. `points` is the text as typed, and empty for none.
#[derive(Debug, Clone, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Action {
    /// Sets a student's points and comment on a criterion or a deduction. Rubric items stay.
    SetMark {
        student: String,
        criterion: String,
        #[serde(default)]
        points: String,
        #[serde(default)]
        comment: String,
    },
    /// Keeps a mark after the submission has changed.
    ConfirmMark {
        student: String,
        criterion: String,
    },
    ClearMark {
        student: String,
        criterion: String,
    },
    /// Gives a student a rubric item, or takes it away. The items then decide the points.
    ToggleItem {
        student: String,
        item: EventId,
    },
    AddItem {
        criterion: String,
        #[serde(default)]
        points: String,
        comment: String,
    },
    EditItem {
        item: EventId,
        #[serde(default)]
        points: String,
        comment: String,
    },
    RemoveItem {
        item: EventId,
    },
    AddComment {
        student: String,
        file: String,
        line: usize,
        text: String,
    },
    RemoveComment {
        student: String,
        comment: EventId,
    },
    DecideGroup {
        criterion: String,
        behaviour: String,
        #[serde(default)]
        points: String,
        #[serde(default)]
        comment: String,
    },
    ClearGroup {
        criterion: String,
        behaviour: String,
    },
    /// Undoes an event, or else the marker's latest that is not undone.
    Undo {
        event: Option<EventId>,
    },
    /// Has another attempt or a corrected copy graded. It names a path, so no page may send it.
    #[serde(skip)]
    Pin {
        student: String,
        pin: PinnedSubmission,
        points: String,
        comment: String,
    },
}

/// Why a change was not recorded.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// Someone else changed the same thing first, or the submission was replaced.
    #[error("{0}")]
    Conflict(String),
    #[error("this overrides the automatic points, so it needs a reason")]
    NeedsReason,
    #[error("{0}")]
    Invalid(String),
    #[error("{0:#}")]
    Machine(anyhow::Error),
}

type Checked<T> = Result<T, Refusal>;

fn invalid(why: impl ToString) -> Refusal {
    Refusal::Invalid(why.to_string())
}

impl Review {
    /// Checks an action against the latest marks and records it. Once this returns, the change
    /// is on the disk. `by` is the marker's name, and may be empty.
    pub fn apply(&mut self, by: &str, seen: &Seen, action: Action) -> Checked<EventId> {
        self.refresh().map_err(Refusal::Machine)?;
        let folder = self.folder.clone();
        let lock = folder.lock_marks().map_err(Refusal::Machine)?;
        self.log.catch_up().map_err(Refusal::Machine)?;
        self.apply_new_events();
        let marker = Marker {
            review: self,
            by: by.trim(),
            seen,
        };
        let events = marker.events_for(action)?;
        self.log.append(&lock, &events).map_err(Refusal::Machine)?;
        self.apply_new_events();
        Ok(events[0].id.clone())
    }
}

/// One person, acting on what they have seen.
struct Marker<'a> {
    review: &'a Review,
    by: &'a str,
    seen: &'a Seen,
}

impl Marker<'_> {
    fn events_for(&self, action: Action) -> Checked<Vec<Event>> {
        let new_id = random_id();
        let (subject, value) = match action {
            Action::Undo { event } => return self.undo(event),
            Action::SetMark {
                student,
                criterion,
                points,
                comment,
            } => {
                let (points, comment) = (self.points(&criterion, &points)?, words(&comment)?);
                self.change_mark(&student, &criterion, |mark| {
                    (mark.points, mark.comment) = (points, comment);
                })?
            }
            Action::Pin {
                student,
                pin,
                points,
                comment,
            } => {
                let (points, comment) = (self.points(REGRADE, &points)?, words(&comment)?);
                self.change_mark(&student, REGRADE, |mark| {
                    (mark.points, mark.comment) = (Some(points.unwrap_or_default()), comment);
                    mark.pin = Some(pin.to_string());
                })?
            }
            Action::ConfirmMark { student, criterion } => {
                let mark = self.student(&student)?.marks.get(&criterion);
                let by = &mark
                    .ok_or_else(|| invalid("there is no single mark to keep"))?
                    .by;
                self.change_mark(&student, &criterion, |mark| mark.by.clone_from(by))?
            }
            Action::ClearMark { student, criterion } => (Subject::mark(&student, &criterion), None),
            Action::ToggleItem { student, item } => {
                self.change_mark(&student, self.criterion_of(&item)?, |mark| {
                    mark.points = None;
                    match mark.items.iter().position(|id| *id == item) {
                        Some(position) => drop(mark.items.remove(position)),
                        None => mark.items.push(item.clone()),
                    }
                })?
            }
            Action::AddItem {
                criterion,
                points,
                comment,
            } => self.rubric_item(&criterion, &new_id, &points, &comment)?,
            Action::EditItem {
                item,
                points,
                comment,
            } => self.rubric_item(self.criterion_of(&item)?, &item, &points, &comment)?,
            Action::RemoveItem { item } => {
                (Subject::rubric_item(self.criterion_of(&item)?, &item), None)
            }
            Action::AddComment {
                student,
                file,
                line,
                text,
            } => {
                let comment = self.line_comment(&student, file, line, &text)?;
                (Subject::comment(&student, &new_id), Some(comment))
            }
            Action::RemoveComment { student, comment } => {
                (Subject::comment(&student, &comment), None)
            }
            Action::DecideGroup {
                criterion,
                behaviour,
                points,
                comment,
            } => {
                let decision = self.decision(&criterion, &behaviour, &points, &comment)?;
                (Subject::group(&criterion, &behaviour), Some(decision))
            }
            Action::ClearGroup {
                criterion,
                behaviour,
            } => (Subject::group(&criterion, &behaviour), None),
        };
        self.check_seen(&subject)?;
        if value.is_none()
            && self
                .review
                .log
                .current(&subject)
                .all(|it| it.value.is_none())
        {
            return Err(invalid("there is nothing to remove"));
        }
        let event = self.event(subject, value);
        Ok(vec![Event {
            id: new_id,
            ..event
        }])
    }

    /// Makes an event that replaces all the current ones on `subject`.
    fn event(&self, subject: Subject, value: Option<Value>) -> Event {
        let current = self.review.log.current(&subject);
        Event::new(
            self.by,
            subject,
            value,
            current.map(|it| it.id.clone()).collect(),
        )
    }

    /// Refuses to replace what the marker has not seen.
    fn check_seen(&self, subject: &Subject) -> Checked<()> {
        let unseen = self.review.log.events().iter().skip(self.seen.events);
        match unseen.rev().find(|event| event.subject == *subject) {
            Some(event) => Err(self.conflict(event)),
            None => Ok(()),
        }
    }

    fn conflict(&self, event: &Event) -> Refusal {
        let who = if event.by.is_empty() {
            "Someone"
        } else {
            &event.by
        };
        let what = describe(&self.review.log, event);
        Refusal::Conflict(format!(
            "{who} has changed this in the meantime. It is now {what}"
        ))
    }

    /// Finds a student whose submission is still the one that the marker saw.
    fn student(&self, id: &str) -> Checked<&StudentResult> {
        let result = self.review.result(id).map_err(invalid)?;
        if self.seen.version.iter().any(|seen| *seen != result.version) {
            let text = "The submission has changed in the meantime; look at it again";
            return Err(Refusal::Conflict(text.to_owned()));
        }
        Ok(result)
    }

    fn points(&self, criterion: &str, text: &str) -> Checked<Option<Points>> {
        let max = self.review.max_points(criterion).map_err(invalid)?;
        let text = Some(text.trim()).filter(|text| !text.is_empty());
        text.map(|text| parse_points(text, max).map_err(invalid))
            .transpose()
    }

    fn change_mark(
        &self,
        student: &str,
        criterion: &str,
        change: impl FnOnce(&mut Mark),
    ) -> Checked<(Subject, Option<Value>)> {
        let (result, log) = (self.student(student)?, &self.review.log);
        let subject = Subject::mark(student, criterion);
        let earlier = log.current(&subject).filter_map(Event::mark);
        let mut mark = result
            .marks
            .get(criterion)
            .or(earlier.last())
            .cloned()
            .unwrap_or_default();
        mark.by = self.by.to_owned();
        mark.version = Some(result.version.clone());
        change(&mut mark);
        let has_reason = !mark.comment.is_empty() || !log.items_of(criterion, &mark).is_empty();
        if !has_reason
            && mark
                .points
                .is_some_and(|it| result.needs_reason(criterion, it))
        {
            return Err(Refusal::NeedsReason);
        }
        Ok((subject, Some(Value::Mark(mark))))
    }

    /// Finds the criterion of a rubric item that has not been removed.
    fn criterion_of(&self, item: &str) -> Checked<&str> {
        let log = &self.review.log;
        match log.get(item).map(|event| &event.subject) {
            Some(Subject::RubricItem { criterion, .. })
                if !log.rubric_item(criterion, item).is_empty() =>
            {
                Ok(criterion)
            }
            _ => Err(invalid("there is no such rubric item")),
        }
    }

    fn rubric_item(
        &self,
        criterion: &str,
        id: &str,
        points: &str,
        comment: &str,
    ) -> Checked<(Subject, Option<Value>)> {
        // The points are taken off, so people also write them as `-2`.
        let points = self.points(criterion, points.trim().trim_start_matches(['-', '−']))?;
        let (points, comment) = (points.unwrap_or_default(), words(comment)?);
        if comment.is_empty() || self.review.rubric().points_of(criterion).is_none() {
            return Err(invalid("a rubric item needs a criterion and a comment"));
        }
        let item = Value::RubricItem(RubricItem { points, comment });
        Ok((Subject::rubric_item(criterion, id), Some(item)))
    }

    fn line_comment(&self, student: &str, file: String, line: usize, text: &str) -> Checked<Value> {
        let (version, text) = (self.student(student)?.version.clone(), words(text)?);
        let sources = self
            .review
            .student(student)
            .map_err(Refusal::Machine)?
            .sources;
        let source = sources.iter().find(|source| source.path == file);
        let lines = source.map_or(0, |source| source.text().split('\n').count());
        if text.is_empty() || !(1..=lines).contains(&line) {
            return Err(invalid(
                "a comment needs some text, and a line of the student's source",
            ));
        }
        let by = self.by.to_owned();
        Ok(Value::Comment(SourceComment {
            file,
            line,
            text,
            by,
            version,
        }))
    }

    fn decision(
        &self,
        criterion: &str,
        behaviour: &str,
        points: &str,
        comment: &str,
    ) -> Checked<Value> {
        let (points, comment) = (self.points(criterion, points)?, words(comment)?);
        let is_member = |student: &&StudentResult| {
            let mut criteria = student.report.iter().flat_map(|report| &report.criteria);
            criteria.any(|one| one.id == criterion && one.behaviour.as_deref() == Some(behaviour))
        };
        let members = Vec::from_iter(self.review.students().iter().filter(is_member));
        let is_override = |points| members.iter().any(|it| it.needs_reason(criterion, points));
        match points {
            _ if members.is_empty() => Err(invalid("nobody is in this group any more")),
            None if comment.is_empty() => Err(invalid("a decision needs points or a comment")),
            Some(points) if comment.is_empty() && is_override(points) => Err(Refusal::NeedsReason),
            _ => Ok(Value::Group(GroupDecision {
                points,
                comment,
                by: self.by.to_owned(),
                members: members.iter().map(|it| it.version.clone()).collect(),
            })),
        }
    }

    /// Makes the events that put back what an event replaced, if nobody has changed it since.
    fn undo(&self, id: Option<EventId>) -> Checked<Vec<Event>> {
        let (log, author) = (&self.review.log, Event::author(self.by));
        let is_wanted = |&(event, undone): &(&Event, bool)| match &id {
            Some(id) => event.id == *id && !undone,
            None => event.by == author && !undone && event.undoes.is_none() && !event.from_sheet,
        };
        let found = newest_first(log).find(is_wanted);
        let (event, _) = found.ok_or_else(|| invalid("there is nothing to undo"))?;
        if let Some(other) = log
            .current(&event.subject)
            .find(|it| it.value != event.value)
        {
            return Err(self.conflict(other));
        }
        let earlier = event.replaces.iter().filter_map(|id| log.get(id));
        let mut values = Vec::from_iter(earlier.map(|event| event.value.clone()));
        values.resize(values.len().max(1), None);
        let restore = |value| Event {
            undoes: Some(event.id.clone()),
            ..self.event(event.subject.clone(), value)
        };
        Ok(values.into_iter().map(restore).collect())
    }
}

/// Trims a comment, and refuses one that is too long.
fn words(text: &str) -> Checked<String> {
    match text.chars().nth(LONGEST_COMMENT) {
        Some(_) => Err(invalid(format!(
            "a comment may have {LONGEST_COMMENT} characters at most"
        ))),
        None => Ok(text.trim().to_owned()),
    }
}
