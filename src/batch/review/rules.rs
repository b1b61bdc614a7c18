//! The rules that a marker's change must meet before it is recorded.

use std::collections::HashSet;
use std::path::PathBuf;

use super::action::{Action, Refusal};
use super::class::{Review, Seen};
use super::history::{describe, newest_first};
use super::lists::Group;
use crate::batch::marks::{
    Event, EventId, EventValue, GroupDecision, Mark, MarkLog, RubricItem, SourceComment, Subject,
    parse_points, random_id,
};
use crate::batch::options::StoredOptions;
use crate::batch::plan::REGRADE;
use crate::batch::student_result::StudentResult;
use crate::points::Points;
use crate::report::wording::counted;
use crate::spec::learn;

/// The most characters in a comment. A spreadsheet's cell holds about three times as many.
const LONGEST_COMMENT: usize = 10_000;

type Checked<T> = Result<T, Refusal>;

fn invalid(why: impl ToString) -> Refusal {
    Refusal::Invalid(why.to_string())
}

impl Review {
    /// Checks an action against the latest marks and records it. Once this returns, the change
    /// is on the disk. `by` is the marker's name, and may be empty.
    pub fn apply(&mut self, by: &str, seen: &Seen, action: Action) -> Checked<EventId> {
        self.refresh()?;
        let folder = self.folder.clone();
        let lock = folder.lock_marks()?;
        self.log.catch_up()?;
        self.apply_new_events();
        let marker = Marker {
            review: self,
            log: &self.log,
            by: by.trim(),
            seen,
        };
        let events = marker.events_for(action)?;
        self.log.append(&lock, &events)?;
        self.apply_new_events();
        Ok(events[0].id.clone())
    }

    /// Gives the file of the batch's spec; `None` for a built-in one, or where it is not at hand.
    pub fn spec_file(&self) -> Option<PathBuf> {
        StoredOptions::load(&self.folder).ok()??.spec_file()
    }
}

/// One person, acting on what they have seen.
struct Marker<'a> {
    review: &'a Review,
    log: &'a MarkLog,
    by: &'a str,
    seen: &'a Seen,
}

impl Marker<'_> {
    fn events_for(&self, action: Action) -> Checked<Vec<Event>> {
        let new_id = random_id();
        let (subject, value) = match action {
            Action::Undo { event } => return self.undo(event),
            Action::Learn {
                criterion,
                behaviour,
            } => return self.learn(&criterion, &behaviour),
            Action::SetMark {
                student,
                criterion,
                points,
                comment,
            } => self.set_mark(&student, &criterion, points, comment)?,
            Action::Pin {
                student,
                pin,
                points,
                comment,
            } => {
                let (points, comment) = (self.points(REGRADE, &points)?, words(&comment)?);
                self.change_mark(&student, REGRADE, true, |mark| {
                    (mark.points, mark.comment) = (Some(points.unwrap_or_default()), comment);
                    mark.pin = Some(pin.to_string());
                })?
            }
            Action::ConfirmMark { student, criterion } => {
                let mark = self.student(&student)?.marks.get(&criterion);
                let by = &mark
                    .ok_or_else(|| invalid("there is no single mark to keep"))?
                    .by;
                self.change_mark(&student, &criterion, true, |mark| mark.by.clone_from(by))?
            }
            Action::ClearMark { student, criterion } => {
                self.student(&student)?;
                (Subject::mark(&student, &criterion), None)
            }
            Action::ToggleItem { student, item } => self.toggle_item(&student, &item)?,
            Action::AddItem {
                criterion,
                points,
                comment,
            } => self.rubric_item(&criterion, &new_id, Some(points), Some(comment))?,
            Action::EditItem {
                item,
                points,
                comment,
            } => self.rubric_item(self.criterion_of(&item)?, &item, points, comment)?,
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
                let group = self.group(&criterion, &behaviour)?;
                let decision = self.decision(&criterion, &group, points, comment)?;
                (Subject::group(&criterion, &behaviour), Some(decision))
            }
            Action::ClearGroup {
                criterion,
                behaviour,
            } => {
                self.group(&criterion, &behaviour)?;
                (Subject::group(&criterion, &behaviour), None)
            }
        };
        // A comment on a line has one version only, as it is never edited.
        if !matches!(subject, Subject::Comment { .. }) {
            self.check_seen(&subject)?;
        }
        if value.is_none() && self.log.current(&subject).all(|it| it.value.is_none()) {
            return Err(invalid("there is nothing to remove"));
        }
        let event = self.event(subject, value);
        Ok(vec![Event {
            id: new_id,
            ..event
        }])
    }

    /// Makes an event that replaces all the current ones on `subject`.
    fn event(&self, subject: Subject, value: Option<EventValue>) -> Event {
        let current = self.log.current(&subject).map(|it| it.id.clone());
        Event::new(self.by, subject, value, current.collect())
    }

    /// Refuses to act on what the marker has not seen.
    fn check_seen(&self, subject: &Subject) -> Checked<()> {
        let mut current = self.log.current(subject);
        match current.find(|event| !self.seen.events.contains(&event.id)) {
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
        let what = describe(self.log, event);
        Refusal::Conflict(format!(
            "{who} has changed this in the meantime. It is now {what}"
        ))
    }

    /// Finds a student whose submission is still the one that the marker saw.
    fn student(&self, id: &str) -> Checked<&StudentResult> {
        let result = self.review.result(id).map_err(invalid)?;
        if self.seen.version.as_deref() != Some(result.version.as_str()) {
            let text = "The submission has changed in the meantime; look at it again";
            return Err(Refusal::Conflict(text.to_owned()));
        }
        Ok(result)
    }

    /// Finds a group whose decision, and whom it reaches, are still what the marker saw.
    fn group(&self, criterion: &str, behaviour: &str) -> Checked<Group> {
        let mut groups = self.review.groups(criterion).into_iter();
        let group = groups.find(|group| group.behaviour == behaviour);
        let conflict = |text: String| Refusal::Conflict(text);
        let group = group.ok_or_else(|| conflict("Nobody is in this group any more".to_owned()))?;
        self.check_seen(&Subject::group(criterion, behaviour))?;
        if self.seen.version != group.seen.version {
            return Err(conflict(format!(
                "The group has changed in the meantime. A decision now reaches {}",
                counted(group.reached, "student")
            )));
        }
        Ok(group)
    }

    fn points(&self, criterion: &str, text: &str) -> Checked<Option<Points>> {
        let max = self.review.max_points(criterion).map_err(invalid)?;
        let text = Some(text.trim()).filter(|text| !text.is_empty());
        text.map(|text| parse_points(text, max).map_err(invalid))
            .transpose()
    }

    fn set_mark(
        &self,
        student: &str,
        criterion: &str,
        points: Option<String>,
        comment: Option<String>,
    ) -> Checked<(Subject, Option<EventValue>)> {
        self.review.max_points(criterion).map_err(invalid)?;
        let points = points
            .map(|text| self.points(criterion, &text))
            .transpose()?;
        let comment = comment.as_deref().map(words).transpose()?;
        if points.is_none() {
            self.check_agreed(student, criterion)?;
        }
        self.change_mark(student, criterion, points.is_some(), |mark| {
            if let Some(points) = points {
                (mark.points, mark.start) = (points, None);
            }
            if let Some(comment) = comment {
                mark.comment = comment;
            }
        })
    }

    /// The first item comes off any typed points, and taking away the last one brings them back.
    fn toggle_item(&self, student: &str, item: &EventId) -> Checked<(Subject, Option<EventValue>)> {
        let criterion = self.criterion_of(item)?;
        self.check_agreed(student, criterion)?;
        self.check_seen(&Subject::rubric_item(criterion, item))?;
        let result = self.student(student)?.criterion(criterion);
        if let Some(behaviour) = result.and_then(|it| it.behaviour.as_ref()) {
            self.check_seen(&Subject::group(criterion, behaviour))?;
        }
        let has_none = |mark: &Mark| self.log.items_of(criterion, mark).is_empty();
        self.change_mark(student, criterion, true, |mark| {
            if has_none(mark) {
                mark.start = mark.points.take().or(mark.start);
            }
            match mark.items.iter().position(|id| id == item) {
                Some(position) => drop(mark.items.remove(position)),
                None => mark.items.push(item.clone()),
            }
            if has_none(mark) {
                mark.points = mark.points.or(mark.start.take());
            }
        })
    }

    /// Refuses a change that would choose between marks in conflict without saying so.
    fn check_agreed(&self, student: &str, criterion: &str) -> Checked<()> {
        let subject = Subject::mark(student, criterion);
        self.check_seen(&subject)?;
        let has_marks = self.log.marks_on(&subject).next().is_some();
        match has_marks && !self.student(student)?.marks.contains_key(criterion) {
            true => Err(invalid("the marks differ, so give the points first")),
            false => Ok(()),
        }
    }

    /// Only a change that `sets_points` vouches for a mark that was given to an earlier submission.
    fn change_mark(
        &self,
        student: &str,
        criterion: &str,
        sets_points: bool,
        change: impl FnOnce(&mut Mark),
    ) -> Checked<(Subject, Option<EventValue>)> {
        let (result, log) = (self.student(student)?, self.log);
        let subject = Subject::mark(student, criterion);
        self.check_seen(&subject)?;
        // Of marks in conflict, the marker was shown no words or items to keep.
        let unsettled = log.marks_on(&subject).last();
        let unsettled = unsettled.map(|mark| Mark {
            pin: mark.pin.clone(),
            own_cells: mark.own_cells.clone(),
            ..Mark::default()
        });
        let mut mark = result
            .marks
            .get(criterion)
            .cloned()
            .or(unsettled)
            .unwrap_or_default();
        mark.by = self.by.to_owned();
        if sets_points || result.points_of(log, criterion, &mark).is_none() {
            mark.version = Some(result.version.clone());
        }
        change(&mut mark);
        let has_reason = !mark.comment.is_empty() || !log.items_of(criterion, &mark).is_empty();
        let typed = mark.points.or(mark.start);
        if !has_reason && typed.is_some_and(|it| result.needs_reason(criterion, it)) {
            return Err(Refusal::NeedsReason);
        }
        Ok((subject, Some(EventValue::Mark(mark))))
    }

    /// Finds the criterion of a rubric item that has not been removed.
    fn criterion_of(&self, item: &str) -> Checked<&str> {
        let log = self.log;
        let subject = log.get(item).map(|event| &event.subject);
        let Some(subject @ Subject::RubricItem { criterion, .. }) = subject else {
            return Err(invalid("there is no such rubric item"));
        };
        match log.current(subject).next() {
            Some(removal) if log.rubric_item(criterion, item).is_empty() => {
                Err(self.conflict(removal))
            }
            _ => Ok(criterion),
        }
    }

    fn rubric_item(
        &self,
        criterion: &str,
        id: &str,
        points: Option<String>,
        comment: Option<String>,
    ) -> Checked<(Subject, Option<EventValue>)> {
        let old = self.log.rubric_item(criterion, id).pop();
        let points = match points {
            // The points are taken off, so people also write them as `-2`.
            Some(text) => self.points(criterion, text.trim().trim_start_matches(['-', '−']))?,
            None => old.map(|item| item.points),
        };
        let comment = comment.or(old.map(|item| item.comment.clone()));
        let (points, comment) = (
            points.unwrap_or_default(),
            words(&comment.unwrap_or_default())?,
        );
        if comment.is_empty() || self.review.rubric().points_of(criterion).is_none() {
            return Err(invalid("a rubric item needs a criterion and a comment"));
        }
        let item = EventValue::RubricItem(RubricItem { points, comment });
        Ok((Subject::rubric_item(criterion, id), Some(item)))
    }

    fn line_comment(
        &self,
        student: &str,
        file: String,
        line: usize,
        text: &str,
    ) -> Checked<EventValue> {
        let (version, text) = (self.student(student)?.version.clone(), words(text)?);
        let sources = self.review.student(student)?.sources;
        let source = sources.iter().find(|source| source.path == file);
        let lines = source.map_or(0, |source| source.text().split('\n').count());
        if text.is_empty() || !(1..=lines).contains(&line) {
            return Err(invalid(
                "a comment needs some text, and a line of the student's source",
            ));
        }
        let by = self.by.to_owned();
        Ok(EventValue::Comment(SourceComment {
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
        group: &Group,
        points: Option<String>,
        comment: Option<String>,
    ) -> Checked<EventValue> {
        let old = group.decision.as_ref();
        let points = match points {
            Some(text) => self.points(criterion, &text)?,
            None if group.is_disputed => {
                return Err(invalid("the decisions differ, so give the points"));
            }
            None => old.and_then(|decision| decision.points),
        };
        let comment = comment.or(old.map(|decision| decision.comment.clone()));
        let comment = words(&comment.unwrap_or_default())?;
        let ids: HashSet<&String> = group.students.iter().collect();
        let students = self.review.students().iter();
        let members = Vec::from_iter(students.filter(|it| ids.contains(&it.entry.id)));
        let is_override = |points| members.iter().any(|it| it.needs_reason(criterion, points));
        match points {
            None if comment.is_empty() => Err(invalid("a decision needs points or a comment")),
            Some(points) if comment.is_empty() && is_override(points) => Err(Refusal::NeedsReason),
            _ => Ok(EventValue::Group(GroupDecision {
                points,
                comment,
                by: self.by.to_owned(),
                members: members.iter().map(|it| it.version.clone()).collect(),
                group_keys: members[0].group_keys,
            })),
        }
    }

    /// Writes a group's lesson into the spec, and gives the decision that accepts the group.
    fn learn(&self, criterion: &str, behaviour: &str) -> Checked<Vec<Event>> {
        let (group, subject) = (
            self.group(criterion, behaviour)?,
            Subject::group(criterion, behaviour),
        );
        let lesson = group.lesson.as_ref();
        let lesson =
            lesson.ok_or_else(|| invalid("no words in the spec would settle this group"))?;
        let file = self.review.spec_file();
        let file =
            file.ok_or_else(|| invalid("the batch's spec is built in, or not on this machine"))?;
        let events = match group.decision.as_ref().and_then(|it| it.points) {
            None => {
                let full = self.review.max_points(criterion).map_err(invalid)?;
                let decision = self.decision(criterion, &group, Some(full.to_string()), None)?;
                vec![self.event(subject, Some(decision))]
            }
            Some(_) if group.is_accepted() => self.log.current(&subject).cloned().collect(),
            Some(_) => {
                return Err(invalid(
                    "this group was not accepted, so the spec must not pass it",
                ));
            }
        };
        learn::write_back(&file, lesson).map_err(|error| invalid(format!("{error:#}")))?;
        Ok(events)
    }

    /// Makes the events that put back what an event replaced, if nobody has changed it since.
    fn undo(&self, id: Option<EventId>) -> Checked<Vec<Event>> {
        let (log, author) = (self.log, Event::author(self.by));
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
        if let Subject::RubricItem { criterion, id } = &event.subject
            && *id == event.id
            && let Some(item) = self
                .review
                .rubric_items(criterion)
                .iter()
                .find(|it| it.id == *id)
            && !item.students.is_empty()
        {
            let users = counted(item.students.len(), "student");
            return Err(invalid(format!(
                "that would take the rubric item from {users}; if you mean to, remove it under Edit"
            )));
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
