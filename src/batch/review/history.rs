//! The record of marks, put into words.

use std::collections::HashSet;

use jiff::Timestamp;
use serde::Serialize;

use super::class::{Review, groups_of};
use crate::batch::marks::{Event, EventId, EventValue, MarkLog, Subject};
use crate::report::wording::counted;

#[derive(Debug, Serialize)]
pub struct HistoryEntry {
    pub id: EventId,
    pub by: String,
    pub at: Timestamp,
    pub student: Option<String>,
    /// What was done. It names no student, so that it suits anonymous marking.
    pub text: String,
    /// The value that it replaced, if there was one.
    pub was: Option<String>,
    pub undone: bool,
}

impl Review {
    /// Lists the latest changes, the newest first: all, or those that bear on one student.
    pub fn history(&self, student: Option<&str>, most: usize) -> Vec<HistoryEntry> {
        let shared = student.map(|id| self.shared_subjects(id));
        let is_wanted = |(event, _): &(&Event, bool)| {
            let is_own = event.subject.student() == student;
            shared
                .iter()
                .all(|all| is_own || all.contains(&event.subject))
        };
        let entry = |(event, undone): (&Event, bool)| HistoryEntry {
            id: event.id.clone(),
            by: event.by.clone(),
            at: event.at,
            student: event.subject.student().map(str::to_owned),
            text: describe(&self.log, event),
            was: replaced(&self.log, event),
            undone,
        };
        let events = newest_first(&self.log).filter(is_wanted);
        events.take(most).map(entry).collect()
    }

    /// Lists the groups that a student is in, and the rubric items that they have.
    fn shared_subjects(&self, id: &str) -> HashSet<Subject> {
        let mut subjects = HashSet::from_iter(self.result(id).map(groups_of).unwrap_or_default());
        for (criterion, events) in self.log.marks_of(id) {
            let marks = events.into_iter().filter_map(Event::mark);
            let items = marks.flat_map(|mark| &mark.items);
            subjects.extend(items.map(|item| Subject::rubric_item(criterion, item)));
        }
        subjects
    }
}

/// Lists the events, each with whether it was undone. An undo can itself be undone.
pub fn newest_first(log: &MarkLog) -> impl Iterator<Item = (&Event, bool)> {
    let mut undone = HashSet::new();
    log.events().iter().rev().map(move |event| {
        let is_undone = undone.contains(&event.id);
        undone.extend(event.undoes.as_ref().filter(|_| !is_undone));
        (event, is_undone)
    })
}

/// Says what an event did, as `style: 4, "Name the constants."`.
pub fn describe(log: &MarkLog, event: &Event) -> String {
    let about = match &event.subject {
        Subject::Mark { criterion, .. } => criterion.clone(),
        Subject::Comment { .. } => "line comment".to_owned(),
        Subject::RubricItem { criterion, .. } => format!("rubric item of {criterion}"),
        Subject::Group { criterion, .. } => format!("{criterion} of a group"),
    };
    let how = match (&event.undoes, event.from_sheet) {
        (Some(_), _) => " (by an undo)",
        (_, true) => " (in review.csv)",
        _ => "",
    };
    let what = value_of(log, event).unwrap_or("removed".to_owned());
    format!("{about}: {what}{how}")
}

fn replaced(log: &MarkLog, event: &Event) -> Option<String> {
    let earlier = event.replaces.iter().filter_map(|id| log.get(id));
    let values = Vec::from_iter(earlier.filter_map(|earlier| value_of(log, earlier)));
    (!values.is_empty()).then(|| values.join("; and "))
}

fn value_of(log: &MarkLog, event: &Event) -> Option<String> {
    let mut parts = Vec::new();
    let comment = match event.value.as_ref()? {
        EventValue::Mark(mark) => {
            parts.extend(mark.points.or(mark.start).map(|points| points.to_string()));
            parts.extend(mark.pin.iter().map(|pin| format!("pinned to {pin}")));
            let items = mark.items.iter().filter_map(|id| item_named(log, id));
            parts.extend(items.map(|comment| format!("item \"{comment}\"")));
            &mark.comment
        }
        EventValue::Comment(comment) => {
            parts.push(format!("line {}", comment.line));
            &comment.text
        }
        EventValue::RubricItem(item) => {
            parts.push(format!("{} off", item.points));
            &item.comment
        }
        EventValue::Group(decision) => {
            parts.extend(decision.points.map(|points| points.to_string()));
            parts.push(format!(
                "for {}",
                counted(decision.members.len(), "student")
            ));
            &decision.comment
        }
    };
    parts.extend((!comment.is_empty()).then(|| format!("\"{comment}\"")));
    Some(match parts.is_empty() {
        true => "no points".to_owned(),
        false => parts.join(", "),
    })
}

/// Gives an item's words as they are now or, if it was removed, as they were at first.
fn item_named<'a>(log: &'a MarkLog, id: &str) -> Option<&'a str> {
    let first = log.get(id)?;
    let mut versions = log.current(&first.subject).chain([first]);
    Some(&versions.find_map(Event::rubric_item)?.comment)
}
