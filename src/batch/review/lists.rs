//! What markers reuse across a class: rubric items, earlier comments and groups of students.

use std::cmp::Reverse;

use indexmap::IndexMap;
use serde::Serialize;

use super::class::Review;
use crate::batch::marks::{EventId, GroupDecision, Subject};
use crate::batch::record::GradingOutcome;
use crate::points::Points;
use crate::report::Status;

#[derive(Debug, Serialize)]
pub struct RubricItemUse {
    pub id: EventId,
    /// The points that it takes off.
    pub points: Points,
    pub comment: String,
    /// The ids of the students who have it.
    pub students: Vec<String>,
}

/// Students who behaved alike on a criterion, and the first one's automatic result.
#[derive(Debug, Serialize)]
pub struct Group {
    pub behaviour: String,
    pub students: Vec<String>,
    pub status: Status,
    pub score: Points,
    pub message: String,
    pub decision: Option<GroupDecision>,
}

impl Review {
    /// Lists a criterion's rubric items, the oldest first.
    pub fn rubric_items(&self, criterion: &str) -> Vec<RubricItemUse> {
        let mut items = IndexMap::new();
        for event in self.log.events() {
            if let Subject::RubricItem { id, .. } = &event.subject
                && let Some(item) = self.log.rubric_item(criterion, id).pop()
            {
                items.entry(id).or_insert_with(|| RubricItemUse {
                    id: id.clone(),
                    points: item.points,
                    comment: item.comment.clone(),
                    students: Vec::new(),
                });
            }
        }
        for student in self.students() {
            for id in student.marks.get(criterion).iter().flat_map(|it| &it.items) {
                if let Some(item) = items.get_mut(id) {
                    item.students.push(student.entry.id.clone());
                }
            }
        }
        items.into_values().collect()
    }

    /// Lists the comments that were typed on a criterion, with their points, the most used first.
    pub fn earlier_comments(&self, criterion: &str) -> Vec<(Points, String)> {
        let mut uses: IndexMap<(Points, String), usize> = IndexMap::new();
        for mark in self
            .students()
            .iter()
            .filter_map(|it| it.marks.get(criterion))
        {
            if let Some(points) = mark.points.filter(|_| !mark.comment.is_empty()) {
                *uses.entry((points, mark.comment.clone())).or_default() += 1;
            }
        }
        uses.sort_by_key(|_, &count| Reverse(count));
        uses.into_keys().collect()
    }

    /// Groups the students by their behaviour on a criterion, the largest group first.
    pub fn groups(&self, criterion: &str) -> Vec<Group> {
        let mut groups = IndexMap::new();
        for (student, (_, record)) in self.students().iter().zip(&self.records) {
            if let GradingOutcome::Report(report) = &record.outcome
                && let Some(result) = report.criteria.iter().find(|one| one.id == criterion)
                && let Some(behaviour) = &result.behaviour
            {
                let group = groups.entry(behaviour).or_insert_with(|| Group {
                    behaviour: behaviour.clone(),
                    students: Vec::new(),
                    status: result.status,
                    score: result.score,
                    message: result.message.clone(),
                    decision: self.log.decisions(criterion, behaviour).pop().cloned(),
                });
                group.students.push(student.entry.id.clone());
            }
        }
        groups.sort_by_key(|_, group| Reverse(group.students.len()));
        groups.into_values().collect()
    }
}
