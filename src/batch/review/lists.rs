//! What markers reuse across a class: rubric items, earlier comments and groups of students.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use indexmap::IndexMap;
use serde::Serialize;

use super::class::{Review, Seen};
use crate::batch::marks::{EventId, GroupDecision, Subject};
use crate::batch::student_result::StudentResult;
use crate::points::Points;
use crate::report::Status;
use crate::spec::learn::Lesson;

/// How many of a criterion's rubric items can have a number key.
const KEYS: usize = 9;

#[derive(Debug, Serialize)]
pub struct RubricItemUse {
    pub id: EventId,
    /// The number that gives it. It does not change when another item is removed.
    pub key: Option<usize>,
    /// The points that it takes off.
    pub points: Points,
    pub comment: String,
    /// The ids of the students who have it.
    pub students: Vec<String>,
}

/// Students who behaved alike on a criterion, and what the grader gave them.
#[derive(Debug, Serialize)]
pub struct Group {
    pub behaviour: String,
    pub students: Vec<String>,
    pub status: Status,
    pub score: Points,
    pub decision: Option<GroupDecision>,
    /// Whether copies of the batch were decided differently.
    pub is_disputed: bool,
    /// How many a decision reaches: all who have no typed points of their own.
    pub reached: usize,
    /// How many of those have rubric items, which come off the decision's points.
    pub with_items: usize,
    /// What the spec would need in order to pass the group.
    #[serde(skip)]
    pub lesson: Option<Lesson>,
    #[serde(skip)]
    pub seen: Seen,
}

impl Group {
    /// Whether a person has given the group points for what it did.
    pub fn is_accepted(&self) -> bool {
        let points = self.decision.as_ref().and_then(|decision| decision.points);
        !self.is_disputed && points > Some(Points::ZERO)
    }
}

impl Review {
    /// Lists a criterion's rubric items, the oldest first.
    pub fn rubric_items(&self, criterion: &str) -> Vec<RubricItemUse> {
        let mut items = IndexMap::new();
        for (id, key) in self.item_keys(criterion) {
            if let Some(item) = self.log.rubric_item(criterion, id).pop() {
                let item = RubricItemUse {
                    id: id.clone(),
                    key,
                    points: item.points,
                    comment: item.comment.clone(),
                    students: Vec::new(),
                };
                items.insert(id, item);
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

    /// Lists all the items that a criterion has had. A removed one's number stays unused until a
    /// new item finds no other.
    fn item_keys(&self, wanted: &str) -> IndexMap<&EventId, Option<usize>> {
        let (mut keys, mut removed) = (IndexMap::new(), HashSet::new());
        for event in self.log.events() {
            let Subject::RubricItem { criterion, id } = &event.subject else {
                continue;
            };
            match event.value {
                None => removed.insert(id),
                Some(_) => removed.remove(id),
            };
            if criterion == wanted && !keys.contains_key(id) {
                let unused = Some(keys.len() + 1).filter(|&key| key <= KEYS);
                let mut freed = keys.iter_mut().filter(|(id, _)| removed.contains(*id));
                let key = unused.or_else(|| freed.find_map(|(_, key)| Option::take(key)));
                keys.insert(id, key);
            }
        }
        keys
    }

    /// Lists the comments that were typed on a criterion, with their points, the most used first.
    pub fn earlier_comments(&self, criterion: &str) -> Vec<(Points, String)> {
        let mut uses: IndexMap<(Points, String), usize> = IndexMap::new();
        let students = self.students().iter();
        for mark in students.filter_map(|it| it.marks.get(criterion)) {
            if let Some(points) = mark.points.filter(|_| !mark.comment.is_empty()) {
                *uses.entry((points, mark.comment.clone())).or_default() += 1;
            }
        }
        uses.sort_by_key(|_, &count| Reverse(count));
        uses.into_keys().collect()
    }

    /// Groups the students by their behaviour on a criterion, the largest group first.
    pub fn groups(&self, criterion: &str) -> Vec<Group> {
        let mut members: IndexMap<&str, Vec<&StudentResult>> = IndexMap::new();
        for student in self.students() {
            if let Some(behaviour) = student
                .criterion(criterion)
                .and_then(|it| it.behaviour.as_ref())
            {
                members.entry(behaviour).or_default().push(student);
            }
        }
        members.sort_by_key(|_, members| Reverse(members.len()));
        let groups = members
            .iter()
            .map(|(behaviour, members)| self.group(criterion, behaviour, members));
        groups.collect()
    }

    pub fn group_of(&self, student: &str, criterion: &str) -> Option<Group> {
        let mut groups = self.groups(criterion).into_iter();
        groups.find(|group| group.students.iter().any(|id| id == student))
    }

    fn group(&self, criterion: &str, behaviour: &str, members: &[&StudentResult]) -> Group {
        let max = self.rubric().points_of(criterion).unwrap_or_default();
        let automatic = members[0].automatic(criterion);
        let reached = members.iter().filter(|it| !it.typed.contains(criterion));
        let marks = reached.clone().filter_map(|it| it.marks.get(criterion));
        let mut version = blake3::Hasher::new();
        for student in reached.clone() {
            version.update(student.version.as_str().as_bytes());
        }
        let mut decisions = self.log.decisions(criterion, behaviour);
        decisions.retain(|decision| decision.group_keys == members[0].group_keys);
        let lessons = members
            .iter()
            .filter_map(|it| it.criterion(criterion)?.lesson.as_ref());
        let additions = BTreeSet::from_iter(lessons.flat_map(|lesson| lesson.additions.clone()));
        let events = self.log.current(&Subject::group(criterion, behaviour));
        Group {
            behaviour: behaviour.to_owned(),
            students: members.iter().map(|it| it.entry.id.clone()).collect(),
            status: automatic.map_or(Status::Review, |points| Status::of(points, max)),
            score: automatic.unwrap_or_default(),
            is_disputed: decisions.iter().any(|it| it.points != decisions[0].points),
            decision: decisions.pop().cloned(),
            reached: reached.count(),
            with_items: marks
                .filter(|it| !self.log.items_of(criterion, it).is_empty())
                .count(),
            lesson: (!additions.is_empty()).then(|| Lesson {
                additions: Vec::from_iter(additions),
            }),
            seen: Seen::of(events, &version.finalize().to_hex()[..16]),
        }
    }
}
