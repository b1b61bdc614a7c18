//! A graded class, opened for marking.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::{Context, Result, bail};
use indexmap::IndexMap;

use super::folder::BatchFolder;
use super::marks::{DEDUCTIONS, Mark, Marks, NewMark, ReviewSheet};
use super::plan::{BatchPlan, Part, StudentEntry};
use super::publish::{Summary, publish};
use super::record::Details;
use super::student_result::StudentResult;
use crate::parallel;
use crate::points::Points;
use crate::submission::File;

pub struct Review {
    folder: BatchFolder,
    plan: BatchPlan,
}

impl Review {
    pub fn open(path: &Path) -> Result<Self> {
        let folder = BatchFolder::at(path);
        let plan = BatchPlan::load(&folder)?;
        Ok(Self { folder, plan })
    }

    /// Reads the marks afresh, since others may be marking in the same folder.
    fn marks(&self) -> Result<Marks> {
        ReviewSheet::load(&self.folder.review_file())?.marks(&self.plan)
    }

    pub fn student(&self, id: &str) -> Result<&StudentEntry> {
        let found = self.plan.index().find(id)?;
        let found = self.plan.own().find(|&(at, _)| Some(at) == found);
        let advice = || format!("nobody has the id {id}; the ids are in grades.csv");
        Ok(found.with_context(advice)?.1)
    }

    /// The students in `part` who have something waiting.
    pub fn waiting(&self, part: Part) -> Result<Vec<&StudentEntry>> {
        let marks = self.marks()?;
        let mut waiting = Vec::new();
        for (position, (_, entry)) in self.plan.own().enumerate() {
            if part.holds(position)
                && !StudentResult::load(&self.folder, entry, &marks)?
                    .pending
                    .is_empty()
            {
                waiting.push(entry);
            }
        }
        Ok(waiting)
    }

    pub fn result<'a>(&self, entry: &'a StudentEntry) -> Result<StudentResult<'a>> {
        StudentResult::load(&self.folder, entry, &self.marks()?)
    }

    pub fn sources(&self, entry: &StudentEntry) -> Result<Vec<File>> {
        Ok(Details::load(&self.folder, entry)?.sources())
    }

    /// The most points that a mark on a criterion or a deduction may have.
    pub fn max_points(&self, id: &str) -> Result<Points> {
        let rubric = &self.plan.rubric;
        match rubric.points_of(id) {
            Some(points) => Ok(points),
            None if DEDUCTIONS.contains(&id) => Ok(rubric.max_score()),
            None => {
                let criteria = Vec::from_iter(rubric.criteria.iter().map(|(id, _)| id.as_str()));
                let (criteria, deductions) = (criteria.join(", "), DEDUCTIONS.join(", "));
                bail!("`{id}` is neither a criterion ({criteria}) nor a deduction ({deductions})")
            }
        }
    }

    /// The comments that were given on a criterion, with their points, the most used first.
    pub fn earlier_comments(&self, criterion: &str) -> Result<Vec<(Points, String)>> {
        let marks = self.marks()?;
        let is_wanted = |mark: &&Mark| mark.criterion == criterion && !mark.comment.is_empty();
        let mut given: Vec<&Mark> = marks.all().filter(is_wanted).collect();
        given.sort_by_key(|mark| mark.row);
        let mut uses: IndexMap<(Points, String), usize> = IndexMap::new();
        for mark in given {
            *uses.entry((mark.points, mark.comment.clone())).or_default() += 1;
        }
        uses.sort_by_key(|_, &count| Reverse(count));
        Ok(uses.into_keys().collect())
    }

    /// The mark that a student has on a criterion or a deduction, if there is just one.
    pub fn mark_on(&self, entry: &StudentEntry, criterion: &str) -> Result<Option<NewMark>> {
        let marks = self.marks()?;
        let mut found = marks
            .of(&entry.id)
            .iter()
            .filter(|mark| mark.criterion == criterion);
        let only = found.next().filter(|_| found.next().is_none());
        Ok(only.map(|mark| NewMark {
            criterion: mark.criterion.clone(),
            points: mark.points,
            comment: mark.comment.clone(),
            by: mark.by.clone(),
            pin: mark.pin.clone(),
        }))
    }

    /// Saves a mark on the submission that `result` is of.
    pub fn mark(&self, result: &StudentResult, mark: &NewMark) -> Result<()> {
        ReviewSheet::edit(&self.folder, |sheet| {
            sheet.set(&self.plan, result, mark);
            Ok(())
        })
    }

    /// Brings the reports and the gradebook up to date with the marks.
    pub fn publish(&self) -> Result<Summary> {
        let _lock = self.folder.lock()?;
        // A batch may have run while the marking went on.
        publish(
            &self.folder,
            &BatchPlan::load(&self.folder)?,
            parallel::cores(),
        )
    }
}
