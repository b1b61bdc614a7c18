//! Each student's due time and submission time, and what follows from them.

use std::collections::HashMap;
use std::fs;

use anyhow::{Context, Result, bail, ensure};
use jiff::{SignedDuration, Timestamp};

use super::options::BatchOptions;
use super::plan::{Lateness, StudentEntry, TableTime};
use crate::lms::{
    Attempt, Download, ExtraTime, Gradebook, Lms, StudentIndex, TimeRow, late_deduction, loose_id,
    read_times,
};

const NOT_JUDGED: &str = "Lateness was not judged, as no due time was given";

/// What the tables say of one student.
#[derive(Debug, Clone, Default)]
pub struct StudentTimes {
    due: Option<Timestamp>,
    extra: ExtraTime,
    /// The times of submission: the instructor's own, and then the worksheet's.
    submitted: Vec<Timestamp>,
    pub is_draft: bool,
    /// A doubt that holds if the work is late: an extension that fits nobody has nearly this student's id.
    near_miss: Option<String>,
}

impl StudentTimes {
    /// The last moment at which the student's work is not late.
    pub fn end_of_grace(&self, request: &BatchOptions) -> Option<Timestamp> {
        let grace = request
            .spec
            .late
            .as_ref()
            .map_or(0, |rule| rule.grace_minutes);
        let due = self
            .extra
            .after(self.due.or(request.due)?, &request.zone)
            .ok()?;
        due.checked_add(SignedDuration::from_mins(grace.into()))
            .ok()
    }

    pub fn has_submitted(&self) -> bool {
        !self.submitted.is_empty()
    }

    /// Takes each time that is not `known` yet to be that of `hand_in`. A table does not say which
    /// hand-in it means, so it must not be taken for the next one too.
    pub fn assign(&self, hand_in: &str, known: &mut Vec<TableTime>) {
        for &time in &self.submitted {
            if known.iter().all(|it| it.time != time) {
                let hand_in = hand_in.to_owned();
                known.push(TableTime { time, hand_in });
            }
        }
    }

    /// Gives the time that the tables have for `hand_in`.
    pub fn time_of(&self, hand_in: &str, known: &[TableTime]) -> Option<Timestamp> {
        let is_its = |time: &Timestamp| {
            known
                .iter()
                .any(|it| it.time == *time && it.hand_in == hand_in)
        };
        self.submitted.iter().copied().find(is_its)
    }
}

/// Says what the instructor should know of how lateness is judged, and refuses a zone that is in doubt.
pub fn notice(request: &BatchOptions, download: &Download) -> Result<Option<String>> {
    let mut attempts = download.students.iter().flat_map(|one| &one.attempts);
    let has_bare_times = download.lms == Some(Lms::Moodle) || attempts.any(|it| it.time.is_some());
    let zone = request.zone.iana_name().unwrap_or("which has no name");
    let notice = match (&request.spec.late, request.due) {
        (Some(_), None) => format!("{NOT_JUDGED} with --due. That leaves it to the LMS."),
        (None, Some(_)) => "The spec has no [late] rule, so lateness costs nothing.".into(),
        (Some(_), Some(due)) if request.zone_is_assumed => {
            ensure!(
                !has_bare_times
                    || request
                        .due_offset
                        .is_none_or(|it| it == request.zone.to_offset(due)),
                "the due time is not in this machine's zone, {zone}, and the download's times name \
                 none. Give the zone that the LMS shows with --timezone"
            );
            format!(
                "Times with no zone were read in this machine's, {zone}, where the work was due at {}. \
                 If the LMS shows another zone, add --timezone.",
                wall_clock(request, due),
            )
        }
        _ => return Ok(None),
    };
    Ok(Some(notice))
}

/// Collects the times of each of `students`. The instructor's own table outweighs a worksheet.
/// It also gives a sentence on each extension that fits nobody.
pub fn gather(
    request: &BatchOptions,
    students: &[StudentEntry],
    gradebook: Option<&Gradebook>,
) -> Result<(Vec<StudentTimes>, Vec<String>)> {
    let mut strays = Vec::new();
    let mut times = vec![StudentTimes::default(); students.len()];
    if let Some(gradebook) = gradebook {
        let rows = gradebook.times(&request.zone);
        let rows: HashMap<&str, &TimeRow> = rows.iter().map(|row| (row.id.as_str(), row)).collect();
        for (times, entry) in times.iter_mut().zip(students) {
            for row in entry
                .people()
                .filter_map(|at| rows.get(&*gradebook.people[at].key))
            {
                // The worksheet repeats the assignment's own due time, which --due may put off.
                // A group has the longest extension of its members.
                times.due = times.due.max(row.due).max(request.due);
                times.submitted = Vec::from_iter(times.submitted.pop().max(row.submitted));
                times.is_draft |= row.is_draft;
            }
        }
    }
    if let Some(path) = &request.extensions {
        let mut index = StudentIndex::default();
        for entry in students {
            let people = entry.people().filter_map(|at| Some(&gradebook?.people[at]));
            let mut ids = Vec::from_iter(people.flat_map(|person| person.ids.clone()));
            ids.push(entry.id.clone());
            // A group's number may also be a student's, so it has no precedence.
            let id = if entry.members.is_empty() {
                &entry.id
            } else {
                &entry.name
            };
            index.add(id, &ids, &entry.name);
        }
        let mut add = || {
            let rows = read_times(&fs::read(path)?, &request.zone)?;
            for row in add_extensions(&rows, &index, &mut times)? {
                strays.push(format!(
                    "Row {} of the extensions is for {}, who has no submission. Is the id right?",
                    row.row, row.id
                ));
                note_near_misses(row, students, gradebook, &mut times);
            }
            anyhow::Ok(())
        };
        add().with_context(|| format!("cannot use the extensions in {}", path.display()))?;
    }
    Ok((times, strays))
}

/// Finds whom a row that fits no submission may have meant, unless the gradebook knows its id.
fn note_near_misses(
    row: &TimeRow,
    students: &[StudentEntry],
    gradebook: Option<&Gradebook>,
    times: &mut [StudentTimes],
) {
    let typed = loose_id(&row.id);
    let people = gradebook.map_or(&[][..], |it| &it.people);
    if gradebook.is_some_and(|it| !it.index().candidates(&row.id).is_empty()) {
        return;
    }
    let is_near = |id: &String| strsim::osa_distance(&typed, &loose_id(id)) == 1;
    for (entry, times) in students.iter().zip(times) {
        let others = entry.people().flat_map(|at| &people[at].ids);
        if [&entry.id, &entry.name]
            .into_iter()
            .chain(others)
            .any(is_near)
        {
            times.near_miss = Some(format!(
                "It is late, but the extension for `{}` in row {} may be meant for this student.",
                row.id, row.row
            ));
        }
    }
}

/// Gives each student their row, and lists the rows that fit nobody.
fn add_extensions<'a>(
    rows: &'a [TimeRow],
    index: &StudentIndex,
    times: &mut [StudentTimes],
) -> Result<Vec<&'a TimeRow>> {
    let mut strays = Vec::new();
    let mut seen: HashMap<usize, &TimeRow> = HashMap::new();
    let values = |row: &TimeRow| (row.due, row.extra, row.submitted);
    for row in rows
        .iter()
        .filter(|row| row.is_draft || values(row) != (None, None, None))
    {
        let student = index.find(&row.id);
        let Some(student) = student.with_context(|| format!("row {}", row.row))? else {
            strays.push(row);
            continue;
        };
        if let Some(earlier) = seen.insert(student, row)
            && values(earlier) != values(row)
        {
            bail!(
                "rows {} and {} are both for {}; keep one",
                earlier.row,
                row.row,
                row.id
            );
        }
        let times = &mut times[student];
        times.due = row.due.or(times.due);
        times.extra = row.extra.unwrap_or_default();
        times.submitted.splice(..0, row.submitted);
        times.is_draft |= row.is_draft;
    }
    Ok(strays)
}

fn wall_clock(request: &BatchOptions, time: Timestamp) -> String {
    request
        .zone
        .to_datetime(time)
        .strftime("%Y-%m-%d %H:%M")
        .to_string()
}

/// Fills in the entry's times, its lateness and the notes on them. `in_table` outweighs the download's time.
pub fn judge(
    request: &BatchOptions,
    attempt: &Attempt,
    times: &StudentTimes,
    in_table: Option<Timestamp>,
    entry: &mut StudentEntry,
) -> Result<()> {
    let zone = &request.zone;
    let local = |time| wall_clock(request, time);
    let in_download = attempt
        .time
        .map(|time| zone.to_timestamp(time))
        .transpose()?;
    let kept = attempt.kept.as_ref();
    entry.submitted_at = in_table.or(kept.map(|it| it.time)).or(in_download);
    entry.submitted_local = entry.submitted_at.map(local);

    let Some(rule) = &request.spec.late else {
        return Ok(());
    };
    let Some(class_due) = request.due else {
        entry.notes.push(format!("{NOT_JUDGED}."));
        return Ok(());
    };
    let own_due = times.due.or(kept.and_then(|it| it.due));
    let due = times.extra.after(own_due.unwrap_or(class_due), zone)?;
    if due != class_due {
        entry
            .notes
            .push(format!("This student's due time is {}.", local(due)));
    }
    entry.lateness = match entry.submitted_at {
        Some(submitted) => late_deduction(rule, request.spec.max_score(), due, submitted)
            .map_or(Lateness::Free, Lateness::Late),
        None if attempt.shown_on_time => Lateness::Free,
        None => Lateness::Unknown,
    };
    if let Lateness::Late(_) = entry.lateness {
        entry.doubts.extend(times.near_miss.clone());
    }
    Ok(())
}
