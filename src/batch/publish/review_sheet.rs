//! `review.csv`: a row for each mark, and an empty one for each thing that waits.

use std::collections::{BTreeMap, HashMap, VecDeque};

use anyhow::Result;

use crate::batch::folder::BatchFolder;
use crate::batch::marks::{self, Event, Mark, MarkLog, SheetColumn, Subject};
use crate::batch::plan::BatchPlan;
use crate::batch::record::SubmissionVersion;
use crate::batch::student_result::StudentResult;
use crate::lms::table::Row;

/// What one row is to say.
struct Wanted<'a> {
    result: Option<&'a StudentResult>,
    event: Option<&'a Event>,
}

/// What writing the sheet came to.
pub struct WrittenSheet {
    /// The sentences on marks that fit nobody.
    pub orphans: Vec<String>,
    pub warnings: Vec<String>,
    /// Whether someone saved edits to it after the results were worked out.
    pub was_edited: bool,
}

/// Brings the sheet up to date.
pub fn write(
    folder: &BatchFolder,
    plan: &BatchPlan,
    log: &mut MarkLog,
    results: &[StudentResult],
) -> Result<WrittenSheet> {
    let lock = folder.lock_marks()?;
    log.catch_up()?;
    let known = log.events().len();
    let imported = marks::import(&lock, plan, log)?;
    let mut was_edited = log.events().len() > known;
    let (mut sheet, mut warnings) = (imported.sheet, imported.warnings);
    let mut wanted = wanted_rows(log, results);

    // The rows that are there keep their places, and new ones come last.
    let mut rows = Vec::new();
    for (row, subject) in std::mem::take(&mut sheet.table.rows)
        .into_iter()
        .zip(imported.subjects)
    {
        match subject {
            None => rows.push((row, None)),
            Some(subject) => {
                let next = wanted.get_mut(&subject).and_then(VecDeque::pop_front);
                rows.extend(next.map(|next| (row, Some((subject, next)))));
            }
        }
    }
    for (subject, rest) in wanted {
        rows.extend(
            rest.into_iter()
                .map(|next| (Row::default(), Some((subject.clone(), next)))),
        );
    }
    for (mut row, content) in rows {
        if let Some((subject @ Subject::Mark { student, criterion }, wanted)) = &content {
            if row.cells.is_empty() {
                let mut pending = wanted.result.iter().flat_map(|result| &result.pending);
                let about = pending.find(|item| item.criterion == *criterion);
                let about = about.map_or("", |item| &item.text);
                let name = wanted.result.map_or("", |it| &it.entry.name);
                sheet.put(&mut row, SheetColumn::Id, student);
                sheet.put(&mut row, SheetColumn::Name, name);
                sheet.put(&mut row, SheetColumn::Criterion, criterion);
                sheet.put(&mut row, SheetColumn::About, about);
            }
            let max = plan.rubric.points_of(criterion).map(|max| max.to_string());
            sheet.put(&mut row, SheetColumn::MaxPoints, &max.unwrap_or_default());
            let event = wanted.event.map(|event| &*event.id);
            sheet.write_mark(&mut row, subject, &wanted.mark(log, criterion), event)?;
        }
        sheet.table.rows.push(row);
    }
    // The marks are safe in the record, so a sheet that is locked or read-only stops nothing.
    match sheet.save(&lock) {
        Ok(is_saved) => was_edited |= !is_saved,
        Err(error) => warnings.push(format!("The sheet of marks is out of date: {error:#}.")),
    }
    Ok(WrittenSheet {
        orphans: imported.orphans,
        warnings,
        was_edited,
    })
}

fn wanted_rows<'a>(
    log: &'a MarkLog,
    results: &'a [StudentResult],
) -> BTreeMap<Subject, VecDeque<Wanted<'a>>> {
    let by_id: HashMap<_, _> = results.iter().map(|it| (&*it.entry.id, it)).collect();
    let mut wanted: BTreeMap<_, VecDeque<_>> = BTreeMap::new();
    for event in log.all_marks() {
        let result = event.subject.student().and_then(|id| by_id.get(id));
        let rows = wanted.entry(event.subject.clone()).or_default();
        rows.push_back(Wanted {
            result: result.copied(),
            event: Some(event),
        });
    }
    for result in results {
        for item in &result.pending {
            let subject = Subject::mark(&result.entry.id, &item.criterion);
            let event = log.current(&subject).last();
            let empty_row = || {
                [Wanted {
                    result: Some(result),
                    event,
                }]
                .into()
            };
            wanted.entry(subject).or_insert_with(empty_row);
        }
    }
    wanted
}

impl Wanted<'_> {
    /// Gives the mark as the row shows it: with the points that its rubric items come to, or, while
    /// it has none, with the version of the submission that a person would be marking.
    fn mark(&self, log: &MarkLog, criterion: &str) -> Mark {
        let mut mark = self
            .event
            .and_then(Event::mark)
            .cloned()
            .unwrap_or_default();
        if let Some(result) = self.result {
            mark.points = result.points_of(log, criterion, &mark);
            if mark.points.is_none() && result.version != SubmissionVersion::default() {
                mark.version = Some(result.version.clone());
            }
        }
        mark
    }
}
