//! Each student's due time and submission time, and what follows from them.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use anyhow::{Context, Result, bail};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::Request;
use super::plan::Entry;
use crate::lms::{Attempt, Gradebook, TimeRow, late_deduction, loose_id, read_times};
use crate::report::Deduction;

const NOT_JUDGED: &str = "Lateness was not judged, as no due time was given";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lateness {
    /// On time, or not judged.
    #[default]
    Free,
    Late(Deduction),
    /// A person must decide.
    Unknown,
}

/// What the tables say of one student.
#[derive(Debug, Clone, Default)]
pub struct Times {
    due: Option<Timestamp>,
    extra: SignedDuration,
    submitted: Option<Timestamp>,
}

pub fn notices(request: &Request) -> Vec<String> {
    match (&request.spec.late, request.due) {
        (Some(_), None) => vec![format!(
            "{NOT_JUDGED} with --due. That leaves it to the LMS."
        )],
        (None, Some(_)) => vec!["The spec has no [late] rule, so lateness costs nothing.".into()],
        (Some(_), Some(due)) if request.zone_is_assumed => vec![format!(
            "Times with no zone were read in this machine's, {}, where the work was due at {}. \
             If the LMS shows another zone, add --timezone.",
            request.zone.iana_name().unwrap_or("which has no name"),
            wall_clock(request, due),
        )],
        _ => Vec::new(),
    }
}

/// The times of each of `students`. The instructor's own table outweighs a worksheet.
pub fn gather(
    request: &Request,
    students: &[Entry],
    gradebook: Option<&Gradebook>,
    strays: &mut Vec<String>,
) -> Result<Vec<Times>> {
    let mut times = vec![Times::default(); students.len()];
    if let Some(gradebook) = gradebook {
        let rows = gradebook.times(&request.zone);
        let rows: HashMap<&str, &TimeRow> = rows.iter().map(|row| (row.id.as_str(), row)).collect();
        for (times, entry) in times.iter_mut().zip(students) {
            let person = entry.person.map(|person| &gradebook.people[person]);
            if let Some(row) = person.and_then(|person| rows.get(person.key.as_str())) {
                // The worksheet repeats the assignment's own due time, which --due may put off.
                times.due = row.due.max(request.due);
                times.submitted = row.submitted;
            }
        }
    }
    if let Some(path) = &request.extensions {
        let mut add = || {
            let rows = read_times(&fs::read(path)?, &request.zone)?;
            add_extensions(&rows, &Ids::of(students, gradebook), &mut times, strays)
        };
        add().with_context(|| format!("cannot use the extensions in {}", path.display()))?;
    }
    Ok(times)
}

fn add_extensions(
    rows: &[TimeRow],
    ids: &Ids,
    times: &mut [Times],
    strays: &mut Vec<String>,
) -> Result<()> {
    let mut seen: HashMap<usize, &TimeRow> = HashMap::new();
    let values = |row: &TimeRow| (row.due, row.extra, row.submitted);
    for row in rows.iter().filter(|row| values(row) != (None, None, None)) {
        let Some(student) = ids.find(row)? else {
            strays.push(format!(
                "Row {} of the extensions is for {}, who has no submission. Is the id right?",
                row.row, row.id
            ));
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
        times.submitted = row.submitted.or(times.submitted);
    }
    Ok(())
}

/// Finds a student by the download's id, or by any other that the gradebook has.
struct Ids<'a> {
    exact: HashMap<&'a str, usize>,
    loose: HashMap<String, BTreeSet<usize>>,
}

impl<'a> Ids<'a> {
    fn of(students: &'a [Entry], gradebook: Option<&Gradebook>) -> Self {
        let mut loose: HashMap<String, BTreeSet<usize>> = HashMap::new();
        for (position, entry) in students.iter().enumerate() {
            let person = gradebook
                .zip(entry.person)
                .map(|(book, at)| &book.people[at]);
            let others = person.iter().flat_map(|person| &person.ids);
            for id in [&entry.id].into_iter().chain(others) {
                loose.entry(loose_id(id)).or_default().insert(position);
            }
        }
        let exact = students
            .iter()
            .map(|entry| entry.id.as_str())
            .zip(0..)
            .collect();
        Self { exact, loose }
    }

    fn find(&self, row: &TimeRow) -> Result<Option<usize>> {
        if let Some(&student) = self.exact.get(row.id.as_str()) {
            return Ok(Some(student));
        }
        match self.loose.get(&loose_id(&row.id)) {
            Some(students) if students.len() > 1 => {
                bail!("row {}: the id {} fits several students", row.row, row.id)
            }
            students => Ok(students.and_then(|students| students.first().copied())),
        }
    }
}

fn wall_clock(request: &Request, time: Timestamp) -> String {
    request
        .zone
        .to_datetime(time)
        .strftime("%Y-%m-%d %H:%M")
        .to_string()
}

/// Fills in the entry's times, its lateness and the notes on them.
pub fn judge(request: &Request, attempt: &Attempt, times: &Times, entry: &mut Entry) -> Result<()> {
    let zone = &request.zone;
    let local = |time| wall_clock(request, time);
    let in_download = attempt
        .time
        .map(|time| zone.to_timestamp(time))
        .transpose()?;
    entry.submitted_at = times.submitted.or(in_download);
    entry.submitted_local = entry.submitted_at.map(local);

    let Some(rule) = &request.spec.late else {
        return Ok(());
    };
    let Some(class_due) = request.due else {
        entry.notes.push(format!("{NOT_JUDGED}."));
        return Ok(());
    };
    let due = times.due.unwrap_or(class_due).checked_add(times.extra)?;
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
    Ok(())
}
