//! The record of marks, put into words.

use std::collections::HashSet;

use jiff::Timestamp;
use serde::Serialize;

use super::class::Review;
use crate::batch::marks::{Event, EventId, MarkLog, Subject, Value};
use crate::report::wording::counted;

#[derive(Debug, Serialize)]
pub struct HistoryEntry {
    pub id: EventId,
    pub by: String,
    pub at: Timestamp,
    pub student: Option<String>,
    /// What was done. It names no student, so that it suits anonymous marking.
    pub text: String,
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
            undone,
        };
        let events = newest_first(&self.log).filter(is_wanted);
        events.take(most).map(entry).collect()
    }

    /// Lists the groups that a student is in, and the rubric items that they have.
    fn shared_subjects(&self, id: &str) -> HashSet<Subject> {
        let mut subjects = HashSet::new();
        let report = self.result(id).ok().and_then(|it| it.report.as_ref().ok());
        for one in report.iter().flat_map(|report| &report.criteria) {
            subjects.extend(one.behaviour.iter().map(|it| Subject::group(&one.id, it)));
        }
        for (criterion, mark) in self.log.marks_of(id) {
            subjects.extend(
                mark.items
                    .iter()
                    .map(|it| Subject::rubric_item(criterion, it)),
            );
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
    let (about, criterion) = match &event.subject {
        Subject::Mark { criterion, .. } => (criterion.clone(), &**criterion),
        Subject::Comment { .. } => ("line comment".to_owned(), ""),
        Subject::RubricItem { criterion, .. } => (format!("rubric item of {criterion}"), ""),
        Subject::Group { criterion, .. } => (format!("{criterion} of a group"), ""),
    };
    let mut parts = Vec::new();
    let comment = match &event.value {
        None => "",
        Some(Value::Mark(mark)) => {
            parts.extend(mark.points.map(|points| points.to_string()));
            parts.extend(mark.pin.iter().map(|pin| format!("pinned to {pin}")));
            let items = log.items_of(criterion, mark).into_iter();
            parts.extend(items.map(|item| format!("item \"{}\"", item.comment)));
            &mark.comment
        }
        Some(Value::Comment(comment)) => {
            parts.push(format!("line {}", comment.line));
            &comment.text
        }
        Some(Value::RubricItem(item)) => {
            parts.push(format!("{} off", item.points));
            &item.comment
        }
        Some(Value::Group(decision)) => {
            parts.extend(decision.points.map(|points| points.to_string()));
            parts.push(format!(
                "for {}",
                counted(decision.members.len(), "student")
            ));
            &decision.comment
        }
    };
    parts.extend((!comment.is_empty()).then(|| format!("\"{comment}\"")));
    let what = match (&event.value, parts.is_empty()) {
        (None, _) => "removed".to_owned(),
        (_, true) => "no points".to_owned(),
        _ => parts.join(", "),
    };
    let how = match (&event.undoes, event.from_sheet) {
        (Some(_), _) => " (by an undo)",
        (_, true) => " (in review.csv)",
        _ => "",
    };
    format!("{about}: {what}{how}")
}
