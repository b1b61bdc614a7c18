//! Everything that reads what only an earlier release stored.
//!
//! The first release kept marks in `review.csv` alone. Such a sheet needs no reader of its own: it
//! has no revisions, so every mark in it is an edit. Keys that a release lacked have defaults.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::Deserialize;

use super::folder::{self, BatchFolder, MarksLock};
use super::marks::{
    Event, EventValue, GroupDecision, MarkLog, ReviewSheet, SheetColumn, Subject, id_from,
};
use super::plan::{BatchPlan, StudentEntry, TableTime};
use super::record::{GROUP_KEYS, GradingOutcome, GradingRecord, SubmissionVersion};
use crate::lms::Lms;
use crate::lms::table::{Row, parse_number};

/// The name under which the history shows what an upgrade did.
const UPGRADE: &str = "grade";

/// `state/merged.json`: hashes of the rows that were merged before the folder had a record.
#[derive(Default, Deserialize)]
pub struct MergedRows {
    marks: BTreeSet<String>,
}

impl MergedRows {
    pub fn load(folder: &BatchFolder) -> Self {
        folder::read(&folder.state("merged.json")).unwrap_or_default()
    }

    pub fn holds(&self, sheet: &ReviewSheet, row: &Row, subject: &Subject) -> Result<bool> {
        let Subject::Mark { student, criterion } = subject else {
            return Ok(false);
        };
        let cell = |column| sheet.cell(row, column);
        let points = parse_number(cell(SheetColumn::Points)).map(|number| number.to_string());
        let words = [
            SheetColumn::Comment,
            SheetColumn::MarkedBy,
            SheetColumn::Pin,
            SheetColumn::Version,
        ]
        .map(cell);
        let hash = folder::digest(&((student, criterion), points.unwrap_or_default(), words))?;
        Ok(self.marks.contains(&hash))
    }
}

/// Gives the hand-in that each table's time was for. A plan from before it kept them has the time
/// of each hand-in that was graded, whose hash is of its files alone unless `lends_files`.
pub fn table_times_of(
    folder: &BatchFolder,
    plan: BatchPlan,
    lends_files: bool,
) -> BTreeMap<String, Vec<TableTime>> {
    let graded = |entry: &StudentEntry| {
        let time = entry.submitted_at?;
        let inputs = GradingRecord::load(folder, entry).ok()?.inputs;
        // The first release stored no toolchain, and no options by which a table would be read again.
        let is_comparable = entry.pin.is_none()
            && !(lends_files && entry.attempts > 1)
            && inputs.toolchain != Default::default();
        let hand_in = inputs.submission;
        is_comparable.then(|| (entry.id.clone(), vec![TableTime { time, hand_in }]))
    };
    plan.table_times
        .unwrap_or_else(|| plan.students.iter().filter_map(graded).collect())
}

/// Whether a submission may be others' too. A plan from before groups were known says only that it fits no row.
pub fn may_cover_others(plan: &BatchPlan, entry: &StudentEntry) -> bool {
    let joins_by_id = matches!(plan.lms, Some(Lms::Blackboard | Lms::Canvas));
    entry.may_cover_others || (!joins_by_id && entry.person.is_none())
}

/// Who was in which group under an earlier release's keys. A regrade makes other keys, so each
/// decision under the old ones becomes a mark of each student whom it reached.
pub struct EarlierGroups(BTreeMap<String, EarlierGrading>);

struct EarlierGrading {
    version: SubmissionVersion,
    /// The student's group on each criterion.
    groups: Vec<Subject>,
}

impl EarlierGroups {
    /// Reads the gradings of `folders`, which must be done before they are replaced.
    pub fn read<'a>(folders: impl IntoIterator<Item = (&'a BatchFolder, &'a MarkLog)>) -> Self {
        let with_decisions = folders
            .into_iter()
            .filter(|it| earlier_decisions(it.1).next().is_some());
        let mut students = BTreeMap::new();
        for record in with_decisions.flat_map(|it| GradingRecord::load_all(it.0)) {
            if let GradingOutcome::Report(report) = record.outcome
                && record.group_keys != GROUP_KEYS
            {
                students.entry(record.id).or_insert(EarlierGrading {
                    version: record.version,
                    groups: Subject::groups_of(&report),
                });
            }
        }
        Self(students)
    }

    /// Gives the students their marks, and then removes the decisions, so that they reach nobody new.
    pub fn hand_over(&self, lock: &MarksLock, plan: &BatchPlan, log: &mut MarkLog) -> Result<()> {
        log.catch_up()?;
        let (mut marks, mut removals) = (Vec::new(), Vec::new());
        for (event, decision) in earlier_decisions(log) {
            let Subject::Group { criterion, .. } = &event.subject else {
                continue;
            };
            for student in self.reached(plan, &event.subject, decision) {
                marks.extend(own_mark(log, student, criterion, (event, decision))?);
            }
            let replaces = vec![event.id.clone()];
            removals.push(upgrade(event, event.subject.clone(), None, replaces)?);
        }
        log.append(lock, &[marks, removals].concat())
    }

    /// Lists whom a decision reached. Where a student's old grading is gone, its own list must do.
    fn reached<'a>(
        &'a self,
        plan: &'a BatchPlan,
        group: &Subject,
        decision: &'a GroupDecision,
    ) -> Vec<(&'a String, &'a SubmissionVersion)> {
        let in_group = self.0.iter().filter(|(_, it)| it.groups.contains(group));
        let regraded = plan
            .students
            .iter()
            .filter(|it| !self.0.contains_key(&it.id));
        let listed = regraded.filter_map(|entry| {
            let owner = SubmissionVersion::owner_of(&entry.id);
            let version = decision.members.iter().find(|it| it.owner() == owner)?;
            Some((&entry.id, version))
        });
        in_group
            .map(|(id, it)| (id, &it.version))
            .chain(listed)
            .collect()
    }
}

fn earlier_decisions(log: &MarkLog) -> impl Iterator<Item = (&Event, &GroupDecision)> {
    log.all_decisions()
        .filter(|(_, decision)| decision.group_keys != GROUP_KEYS)
}

/// Makes the mark that gives a student what the decision did. Their comment and rubric items stay.
fn own_mark(
    log: &MarkLog,
    (student, version): (&String, &SubmissionVersion),
    criterion: &str,
    (decided, decision): (&Event, &GroupDecision),
) -> Result<Option<Event>> {
    let subject = Subject::mark(student, criterion);
    let own = || log.marks_on(&subject);
    if own().any(|mark| mark.is_typed()) {
        return Ok(None);
    }
    let mut mark = own().next().cloned().unwrap_or_default();
    if log.items_of(criterion, &mark).is_empty() {
        mark.points = decision.points;
        mark.version = Some(version.clone());
        mark.by.clone_from(&decision.by);
    } else {
        mark.start = decision.points;
    }
    mark.comment = format!("{} {}", decision.comment, mark.comment)
        .trim()
        .to_owned();
    let replaces = log.current(&subject).map(|it| it.id.clone()).collect();
    upgrade(decided, subject, Some(EventValue::Mark(mark)), replaces).map(Some)
}

/// Makes an event whose id is the same in every copy of the folder, so that a merge finds no conflict.
fn upgrade(
    decided: &Event,
    subject: Subject,
    value: Option<EventValue>,
    replaces: Vec<String>,
) -> Result<Event> {
    Ok(Event {
        id: id_from(&(&decided.id, &subject))?,
        ..Event::new(UPGRADE, subject, value, replaces)
    })
}
