//! The class in memory, kept in step with what other processes do to its folder.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::batch::folder::{BatchFolder, REVIEW};
use crate::batch::marks::{self, Event, EventId, MarkLog, ReviewSheet, Subject};
use crate::batch::plan::{BatchPlan, Rubric, StudentEntry};
use crate::batch::publish::{GradebookUpload, attention, drop_evidence};
use crate::batch::record::{Details, GradingOutcome, GradingRecord};
use crate::batch::scoring;
use crate::batch::student_result::StudentResult;
use crate::files::{File, Stamp, stamp};
use crate::html::{AbsentStudent, Attention};
use crate::parallel;
use crate::points::Points;

pub struct Review {
    pub(super) folder: BatchFolder,
    pub(super) plan: BatchPlan,
    pub(super) log: MarkLog,
    /// Each student's grading, without its evidence, in the order of `results`.
    records: Vec<(Stamp, GradingRecord)>,
    results: Vec<StudentResult>,
    plan_state: Stamp,
    sheet_state: Stamp,
    /// How many events `results` reflects, and the id of the last of them.
    applied: (usize, Option<String>),
    orphans: Vec<String>,
    sheet_warnings: Vec<String>,
}

/// All that a marker looks at for one student.
pub struct StudentDetails {
    /// The result, with all its evidence and runs.
    pub result: StudentResult,
    pub sources: Vec<File>,
    pub seen: Seen,
}

/// The versions of what a marker had before them. A change to a mark, an item or a group that is in
/// another version by now is refused. The default has seen nothing, which is enough to add or undo.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Seen {
    /// The events that gave those things their values.
    pub(super) events: BTreeSet<EventId>,
    /// The version of the student's submission, or of whom a decision on a group reaches.
    pub(super) version: Option<String>,
}

impl Review {
    /// Opens a batch that has finished or is running now.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_with(path, Self::import_sheet)
    }

    /// Opens a batch only to look at it, and writes nothing.
    pub fn read(path: &Path) -> Result<Self> {
        Self::open_with(path, |review| {
            let Self {
                folder, plan, log, ..
            } = &*review;
            match ReviewSheet::of(folder)
                .and_then(|it| marks::edits_in(folder, plan, log, &it, None))
            {
                Ok(events) => events.into_iter().for_each(|event| review.log.add(event)),
                Err(error) => review.sheet_warnings.push(format!("{error:#}")),
            }
            Ok(())
        })
    }

    fn open_with(path: &Path, read_sheet: impl Fn(&mut Self) -> Result<()>) -> Result<Self> {
        let folder = BatchFolder::at(path);
        let plan_state = stamp(BatchPlan::path(&folder));
        let mut plan = BatchPlan::read(&folder)?;
        if !plan.finished && !folder.is_locked() {
            plan = BatchPlan::load(&folder)?;
        }
        let mut review = Self {
            log: MarkLog::open(&folder)?,
            folder,
            plan,
            records: Vec::new(),
            results: Vec::new(),
            plan_state,
            sheet_state: None,
            applied: (0, None),
            orphans: Vec::new(),
            sheet_warnings: Vec::new(),
        };
        read_sheet(&mut review)?;
        review.load_records()?;
        review.apply_new_events();
        Ok(review)
    }

    /// Takes in other markers' marks, edits of `review.csv` and the results of a regrade.
    pub fn refresh(&mut self) -> Result<()> {
        let plan_state = stamp(BatchPlan::path(&self.folder));
        if plan_state != self.plan_state {
            self.plan = BatchPlan::read(&self.folder)?;
            self.records.clear();
        }
        self.log.catch_up()?;
        if plan_state != self.plan_state || !self.plan.finished {
            self.load_records()?;
            self.plan_state = plan_state;
        }
        // A bad sheet must not stop those who mark elsewhere.
        if stamp(self.folder.file(REVIEW)) != self.sheet_state
            && let Err(error) = self.import_sheet()
        {
            self.sheet_warnings = vec![format!("{error:#}")];
        }
        self.apply_new_events();
        Ok(())
    }

    fn import_sheet(&mut self) -> Result<()> {
        let lock = self.folder.lock_marks()?;
        self.sheet_state = stamp(self.folder.file(REVIEW));
        let imported = marks::import(&lock, &self.plan, &mut self.log)?;
        (self.orphans, self.sheet_warnings) = (imported.orphans, imported.warnings);
        Ok(())
    }

    /// Reads the gradings that are not in memory or have changed.
    fn load_records(&mut self) -> Result<()> {
        let entries = Vec::from_iter(self.plan.own().map(|(_, entry)| entry).enumerate());
        let changed = parallel::map(&entries, parallel::cores(), |&(at, entry)| {
            let state = stamp(self.folder.record(&entry.file_stem));
            if self.records.get(at).is_some_and(|known| known.0 == state) {
                return Ok(None);
            }
            let mut record = self.load_record(entry)?;
            if let GradingOutcome::Report(report) = &mut record.outcome {
                drop_evidence(report);
            }
            let result = scoring::result_of(entry, record.clone(), &self.plan.rubric, &self.log);
            Ok(Some((at, (state, record), result)))
        })?;
        self.results.truncate(self.records.len());
        for (at, record, result) in changed.into_iter().flatten() {
            if at < self.records.len() {
                (self.records[at], self.results[at]) = (record, result);
            } else {
                self.records.push(record);
                self.results.push(result);
            }
        }
        Ok(())
    }

    fn load_record(&self, entry: &StudentEntry) -> Result<GradingRecord> {
        match GradingRecord::load(&self.folder, entry) {
            Err(_) if !self.plan.finished => Ok(GradingRecord::not_graded(entry)),
            loaded => loaded,
        }
    }

    /// Works out the results that the events since the last call can have changed.
    pub(super) fn apply_new_events(&mut self) {
        let (events, (count, last)) = (self.log.events(), &self.applied);
        let last_of = |count: usize| Some(events.get(count.checked_sub(1)?)?.id.clone());
        let new = events.get(*count..).filter(|_| last_of(*count) == *last);
        let students: Option<HashSet<&str>> =
            new.and_then(|new| new.iter().map(|event| event.subject.student()).collect());
        for (result, (_, record)) in self.results.iter_mut().zip(&self.records) {
            if students
                .as_ref()
                .is_none_or(|ids| ids.contains(&*result.entry.id))
            {
                *result =
                    scoring::result_of(&result.entry, record.clone(), &self.plan.rubric, &self.log);
            }
        }
        self.applied = (events.len(), last_of(events.len()));
    }

    /// Lists what is amiss with the folder, without stopping the marking.
    pub fn warnings(&self) -> Vec<String> {
        let unfinished = "`grade batch` has not finished, so some results may change.";
        let unfinished = (!self.plan.finished).then(|| unfinished.to_owned());
        self.sheet_warnings
            .iter()
            .cloned()
            .chain(unfinished)
            .collect()
    }

    /// Gives what needs attention, and the gradebook's students who have handed in nothing.
    pub fn attention(&self) -> Result<(Vec<Attention>, Vec<AbsentStudent>)> {
        let upload = GradebookUpload::of(&self.folder, &self.plan, &self.results);
        // A batch that is running may not have stored its export yet.
        let upload = match upload {
            Err(_) if !self.plan.finished => None,
            upload => upload?,
        };
        let sections = attention::gather(
            &self.plan,
            &self.results,
            &self.orphans,
            &[],
            upload.as_ref(),
        );
        Ok((sections, upload.map_or(Vec::new(), |it| it.absent)))
    }

    pub fn rubric(&self) -> &Rubric {
        &self.plan.rubric
    }

    /// Gives the most points that a mark on a criterion or a deduction may have.
    pub fn max_points(&self, id: &str) -> Result<Points> {
        self.rubric().max_points(id)
    }

    /// Lists the class by id, with one piece of evidence at most for each criterion.
    pub fn students(&self) -> &[StudentResult] {
        &self.results
    }

    /// Finds a student by their id, however a spreadsheet wrote it, or by their name.
    pub fn find(&self, id_or_name: &str) -> Result<&StudentResult> {
        let found = self.plan.index().find(id_or_name)?;
        self.result(found.map_or(id_or_name, |at| &self.plan.students[at].id))
    }

    /// Finds the student with exactly this id.
    pub fn result(&self, id: &str) -> Result<&StudentResult> {
        let found = self.results.binary_search_by(|one| (*one.entry.id).cmp(id));
        let found = found.ok().map(|at| &self.results[at]);
        found.with_context(|| format!("nobody has the id or name {id}; they are in grades.csv"))
    }

    /// Reads all that is stored of the student with this very id.
    pub fn student(&self, id: &str) -> Result<StudentDetails> {
        let entry = &self.result(id)?.entry;
        let (record, details) = match GradingRecord::load_whole(&self.folder, entry) {
            Err(_) if !self.plan.finished => (GradingRecord::not_graded(entry), Details::default()),
            loaded => loaded?,
        };
        let mut result = scoring::result_of(entry, record, &self.plan.rubric, &self.log);
        let sources = details.sources();
        if let Ok(report) = &mut result.report {
            report.runs = details.runs;
        }
        Ok(StudentDetails {
            seen: self.seen_of(&result),
            result,
            sources,
        })
    }

    /// The versions of a student's submission and marks, and of the items and decisions that bear on them.
    fn seen_of(&self, result: &StudentResult) -> Seen {
        let marks = self.log.marks_of(&result.entry.id).into_values().flatten();
        let groups = groups_of(result);
        let decisions = groups.iter().flat_map(|group| self.log.current(group));
        let events = marks.chain(decisions).chain(self.log.all_items());
        Seen::of(events, result.version.as_str())
    }
}

impl Seen {
    pub(super) fn of<'a>(events: impl Iterator<Item = &'a Event>, version: &str) -> Self {
        Self {
            events: events.map(|event| event.id.clone()).collect(),
            version: Some(version.to_owned()),
        }
    }
}

/// Lists the groups that a student is in.
pub(super) fn groups_of(result: &StudentResult) -> Vec<Subject> {
    result.report.iter().flat_map(Subject::groups_of).collect()
}
