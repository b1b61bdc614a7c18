//! Finding the gradebook row of each submission. It never guesses.

use anyhow::{Result, bail};

use super::Gradebook;
use crate::lms::Lms;
use crate::lms::student_ids::{StudentIndex, name_words};

/// For each submission, a position in [`Gradebook::people`] or the reason why there is none.
pub type RowMatches = Vec<Result<usize, String>>;

impl Gradebook {
    /// Matches the id and the name of each submission of a download from `lms`.
    pub fn join(&self, lms: Option<Lms>, submissions: &[(&str, &str)]) -> Result<RowMatches> {
        if let Some(lms) = lms.filter(|&lms| lms != self.lms) {
            bail!("it is from {}, but the download is from {lms}", self.lms);
        }
        let mut index = StudentIndex::default();
        for person in &self.people {
            match lms {
                None | Some(Lms::Brightspace) => index.add(&person.key, &person.ids, &person.name),
                Some(_) => index.add(&person.key, &[], ""),
            }
        }
        let find = |&(id, name): &(&str, &str)| {
            let rows = match lms {
                Some(Lms::Brightspace) => index.named(name),
                _ => index.candidates(id),
            };
            match rows {
                [] => Err("The gradebook has no row for this submission.".to_owned()),
                &[person] => self.confirm(person, name),
                several => Err(format!(
                    "The gradebook has {} rows that this submission could belong to.",
                    several.len()
                )),
            }
        };
        let mut join: RowMatches = submissions.iter().map(find).collect();
        self.refuse_shared_rows(&mut join);
        Ok(join)
    }

    /// Checks that the row has the submission's name. A Moodle group's number can happen to be some participant's.
    fn confirm(&self, person: usize, name: &str) -> Result<usize, String> {
        let in_row = &self.people[person].name;
        let (ours, theirs) = (name_words(name), name_words(in_row));
        let differ = !ours.iter().any(|word| theirs.contains(word));
        if self.lms == Lms::Moodle && differ && !ours.is_empty() && !theirs.is_empty() {
            return Err(format!(
                "The gradebook's row with this number is for {in_row}."
            ));
        }
        Ok(person)
    }

    fn refuse_shared_rows(&self, join: &mut RowMatches) {
        let mut claims = vec![0; self.people.len()];
        for &person in join.iter().flatten() {
            claims[person] += 1;
        }
        for found in join {
            if let Ok(person) = *found
                && claims[person] > 1
            {
                let name = &self.people[person].name;
                *found = Err(format!(
                    "{} submissions fit the gradebook's row for {name}.",
                    claims[person]
                ));
            }
        }
    }

    /// Whether the export itself shows that the person submitted something.
    pub fn shows_a_submission(&self, person: usize) -> bool {
        let row = &self.table.rows[self.people[person].row];
        let status = row.get(self.table.header.column(&["Status"]));
        status.starts_with("Submitted")
            || super::fill::awaits_grading(row.get(self.column.position))
    }
}
