//! Turning people's edits of `review.csv` into events, whatever a spreadsheet has done to the file.
//!
//! An edit replaces only the event that its row was written from, so an edit of an old copy cannot
//! overwrite a newer mark: the two are in conflict. A row that is missing changes nothing. An event's
//! id is a hash of its row, so reading a file again adds nothing.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};

use super::event::{Event, EventId, EventValue, Mark, Subject, id_from};
use super::log::MarkLog;
use super::sheet::{ReviewSheet, SheetColumn, parse_points};
use crate::batch::folder::{BatchFolder, MarksLock, REVIEW};
use crate::batch::plan::{BatchPlan, DEDUCTIONS, StudentEntry};
use crate::batch::record::{GradingRecord, SubmissionVersion};
use crate::lms::table::{Row, parse_number};
use crate::lms::{StudentIndex, loose_id};
use crate::report::printable;
use crate::report::wording::counted;

/// A sheet whose edits are in the record.
pub struct Imported {
    pub sheet: ReviewSheet,
    /// What each row is about. `None` for a mark that cannot be recorded yet, as its student has
    /// no graded submission; such a row must stay as it is.
    pub subjects: Vec<Option<Subject>>,
    /// A sentence on each mark for someone who is not in the download.
    pub orphans: Vec<String>,
    /// A sentence on each sign that the file was old or had lost rows.
    pub warnings: Vec<String>,
}

/// Records the edits of the folder's own sheet. If any row cannot be right, it records none.
pub fn import(lock: &MarksLock, plan: &BatchPlan, log: &mut MarkLog) -> Result<Imported> {
    log.catch_up()?;
    let sheet = ReviewSheet::of(lock.folder)?;
    let mut reader = SheetReader::new(lock.folder, plan, log, &sheet);
    let subjects = reader.read_rows()?;
    reader.look_for_missing_rows()?;
    let (events, orphans, warnings) = (reader.events, reader.orphans, reader.warnings);
    log.append(lock, &events)?;
    Ok(Imported {
        sheet,
        subjects,
        orphans,
        warnings,
    })
}

/// Says whether a row has been merged before, though no event shows it.
type WasMerged<'a> = &'a dyn Fn(&ReviewSheet, &Row, &Subject) -> Result<bool>;

/// Gives the events for the edits in `sheet`, and writes nothing. `was_merged` is for a marker's
/// copy, which is to be merged into `folder`.
pub fn edits_in(
    folder: &BatchFolder,
    plan: &BatchPlan,
    log: &MarkLog,
    sheet: &ReviewSheet,
    was_merged: Option<WasMerged>,
) -> Result<Vec<Event>> {
    let mut reader = SheetReader::new(folder, plan, log, sheet);
    reader.merged = was_merged;
    reader.read_rows()?;
    Ok(reader.events)
}

struct SheetReader<'a> {
    folder: &'a BatchFolder,
    plan: &'a BatchPlan,
    log: &'a MarkLog,
    sheet: &'a ReviewSheet,
    index: StudentIndex,
    by_owner: HashMap<String, &'a StudentEntry>,
    /// Set for a marker's copy, and not for the folder's own sheet.
    merged: Option<WasMerged<'a>>,
    /// The recorded events that some row stands for.
    present: HashSet<EventId>,
    events: Vec<Event>,
    orphans: Vec<String>,
    warnings: Vec<String>,
}

impl<'a> SheetReader<'a> {
    fn new(
        folder: &'a BatchFolder,
        plan: &'a BatchPlan,
        log: &'a MarkLog,
        sheet: &'a ReviewSheet,
    ) -> Self {
        let owner = |entry: &'a StudentEntry| (SubmissionVersion::owner_of(&entry.id), entry);
        Self {
            folder,
            plan,
            log,
            sheet,
            index: plan.index(),
            by_owner: plan.students.iter().map(owner).collect(),
            merged: None,
            present: HashSet::new(),
            events: Vec::new(),
            orphans: Vec::new(),
            warnings: Vec::new(),
        }
    }

    fn read_rows(&mut self) -> Result<Vec<Option<Subject>>> {
        let (sheet, mut subjects, mut faults) = (self.sheet, Vec::new(), String::new());
        for (position, row) in sheet.table.rows.iter().enumerate() {
            let is_cut = sheet.ends_in_mid_row && position + 1 == sheet.table.rows.len();
            match self.read_row(row, is_cut) {
                Ok(subject) => subjects.push(subject),
                Err(error) => {
                    let [id, criterion] =
                        [SheetColumn::Id, SheetColumn::Criterion].map(|c| sheet.cell(row, c));
                    faults += &format!("\n  row {} ({id}, {criterion}): {error}", row.number);
                }
            }
        }
        if !faults.is_empty() {
            bail!(
                "correct {} and run again:{}",
                sheet.path.display(),
                printable(&faults)
            );
        }
        Ok(subjects)
    }

    fn read_row(&mut self, row: &Row, is_cut: bool) -> Result<Option<Subject>> {
        let (sheet, log) = (self.sheet, self.log);
        let criterion = self.criterion(row);
        let max = self.plan.rubric.max_points(&criterion);
        let max = max.unwrap_or(self.plan.rubric.max_score());
        let mut mark = sheet.read_mark(row, &criterion, max)?;
        let is_blank = Mark {
            version: None,
            ..mark.clone()
        } == Mark::default();
        let (id, entry) = match self.student(row) {
            Err(_) if is_blank => (sheet.cell(row, SheetColumn::Id).to_owned(), None),
            found => found?,
        };
        let subject = Subject::mark(&id, &criterion);
        if entry.is_none() && mark.points.is_some() {
            self.orphans.push(format!(
                "Row {} of {REVIEW} is for `{id}`, who has no submission in this download.",
                row.number
            ));
        }

        // A row that was copied for another student or criterion brings a revision that is not its own.
        let revision = sheet.revision(row);
        let revision = revision.filter(|it| log.get(it.event).is_none_or(|e| e.subject == subject));
        let base = revision
            .as_ref()
            .and_then(|revision| log.get(revision.event));
        self.present.extend(base.map(|event| event.id.clone()));
        let compared = revision.as_ref().map(|it| it.compare(&subject, &mark));
        let (same_points, same_row) = compared.transpose()?.unwrap_or_default();
        let is_unchanged = if base.is_some() { same_row } else { is_blank };
        let has_mark = || log.current(&subject).any(|event| event.mark().is_some());
        if is_unchanged
            || (is_cut && base.is_none() && has_mark())
            || self.was_merged(row, &subject)?
        {
            return Ok(Some(subject));
        }
        if let Some(points) = mark.points.filter(|_| !same_points) {
            parse_points(&points.to_string(), max)?;
        }

        let base_id = revision.map(|revision| revision.event.to_owned());
        let event_id = id_from(&(&subject, &mark, &base_id))?;
        if log.get(&event_id).is_some() {
            if log.is_replaced(&event_id) {
                self.warnings.push(format!(
                    "{REVIEW} had a mark for `{id}` on `{criterion}` that has been changed or removed \
                     since. It was left out; to give it again, use `grade review`."
                ));
            }
            self.present.insert(event_id);
            return Ok(Some(subject));
        }
        let owner = SubmissionVersion::owner_of(&id);
        mark.version = mark.version.filter(|version| version.owner() == owner);
        mark.version = mark.version.or_else(|| self.graded_version(entry?));
        let can_wait = self.merged.is_none() && base.is_none();
        if can_wait && mark.version.is_none() && (entry.is_none() || mark.pin.is_none()) {
            return Ok(None);
        }
        if let Some(old) = base.and_then(Event::mark).filter(|_| mark.points.is_some()) {
            mark.items = old.items.clone();
            if same_points && old.pin == mark.pin {
                (mark.points, mark.start) = (old.points, old.start);
            }
        }
        let replaces = match base_id {
            Some(base_id) => vec![base_id],
            None => self.replaced_without_revision(&subject, &mark),
        };
        let mark = (!is_blank).then_some(mark);
        self.record(event_id, &subject, mark, replaces);
        Ok(Some(subject))
    }

    /// Lists what a row with no revision replaces: a mark that says the same, and, where a script
    /// writes the whole sheet, the mark that it gave before.
    fn replaced_without_revision(&self, subject: &Subject, mark: &Mark) -> Vec<EventId> {
        let is_scripted = self.merged.is_none() && !self.sheet.has_revisions;
        let is_replaced = |event: &&Event| {
            let is_earlier = |old: &Mark| is_scripted && event.from_sheet && old.by == mark.by;
            event
                .mark()
                .is_some_and(|old| old == mark || is_earlier(old))
        };
        let replaced = self.log.current(subject).filter(is_replaced);
        replaced.map(|event| event.id.clone()).collect()
    }

    fn record(
        &mut self,
        id: EventId,
        subject: &Subject,
        mark: Option<Mark>,
        replaces: Vec<EventId>,
    ) {
        self.present.extend(replaces.iter().cloned());
        let by = mark.as_ref().map_or(String::new(), |mark| mark.by.clone());
        self.events.push(Event {
            id,
            from_sheet: true,
            ..Event::new(&by, subject.clone(), mark.map(EventValue::Mark), replaces)
        });
    }

    /// Warns of marks that were written to the sheet and are gone from it. Only one that names no
    /// criterion is removed with its row, so that a slip in that cell can be corrected.
    fn look_for_missing_rows(&mut self) -> Result<()> {
        let text = String::from_utf8_lossy(&self.sheet.last_written);
        let words = text.split(|c: char| !c.is_ascii_alphanumeric());
        let written: HashSet<&str> = words.filter_map(|word| word.strip_prefix('r')).collect();
        let mut missing = 0;
        for event in self.log.all_marks() {
            if !written.contains(&*event.id) || self.present.contains(&event.id) {
                continue;
            }
            match &event.subject {
                Subject::Mark { criterion, .. }
                    if self.plan.rubric.max_points(criterion).is_err() =>
                {
                    let id = id_from(&event.id)?;
                    self.record(id, &event.subject, None, vec![event.id.clone()]);
                }
                _ => missing += 1,
            }
        }
        let fault = match missing {
            0 if self.sheet.was_cut() => "was empty or had lost its last rows".to_owned(),
            0 => return Ok(()),
            _ => format!(
                "lacked {}, as an old or cut-off copy does",
                counted(missing, "mark")
            ),
        };
        self.warnings.push(format!(
            "{REVIEW} {fault}. No mark was lost. To remove one, keep its row and empty its points."
        ));
        Ok(())
    }

    /// Finds the id of a row's student, and their place in the class if they have one.
    fn student(&self, row: &Row) -> Result<(String, Option<&'a StudentEntry>)> {
        let cell = self.sheet.cell(row, SheetColumn::Id);
        let event = self
            .sheet
            .revision(row)
            .and_then(|it| self.log.get(it.event));
        let version = SubmissionVersion::parse(self.sheet.cell(row, SheetColumn::Version));
        let owner = self.by_owner.get(version.owner()).map(|entry| &*entry.id);
        let mut likely = event
            .and_then(|event| event.subject.student())
            .into_iter()
            .chain(owner);
        if let Some(id) = likely.find(|id| may_be_saved_as(id, cell)) {
            let entry = self.by_owner.get(&SubmissionVersion::owner_of(id));
            return Ok((id.to_owned(), entry.copied()));
        }
        let entry = self.index.find(cell)?.map(|at| &self.plan.students[at]);
        Ok((entry.map_or(cell, |entry| &entry.id).to_owned(), entry))
    }

    /// Gives a row's criterion as the spec spells it.
    fn criterion(&self, row: &Row) -> String {
        let cell = self.sheet.cell(row, SheetColumn::Criterion);
        let ids = self.plan.rubric.criteria.iter().map(|(id, _)| id.as_str());
        let mut ids = ids.chain(DEDUCTIONS);
        let exact = ids.clone().find(|&id| id == cell);
        let found = exact.or_else(|| ids.find(|id| loose_id(id) == loose_id(cell)));
        found.unwrap_or(cell).to_owned()
    }

    fn graded_version(&self, entry: &StudentEntry) -> Option<SubmissionVersion> {
        let version = GradingRecord::load(self.folder, entry).ok()?.version;
        (version != SubmissionVersion::default()).then_some(version)
    }

    /// Whether the row was merged before the folder had a record, and may have been settled since.
    fn was_merged(&self, row: &Row, subject: &Subject) -> Result<bool> {
        let is_marked = self.log.current(subject).next().is_some();
        let ask = self.merged.filter(|_| is_marked);
        ask.map_or(Ok(false), |ask| ask(self.sheet, row, subject))
    }
}

/// Whether a spreadsheet could make `cell` of `id`: it drops leading zeros, and shows `1.23457E+11`.
fn may_be_saved_as(id: &str, cell: &str) -> bool {
    let as_number = parse_number(id).zip(parse_number(cell));
    let is_rounded = |(id, cell): (f64, f64)| (id - cell).abs() <= id.abs() / 100.0;
    loose_id(&printable(id)) == loose_id(&printable(cell))
        || (cell.contains(['E', 'e']) && as_number.is_some_and(is_rounded))
}
