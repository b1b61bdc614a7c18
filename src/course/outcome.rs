//! The state of the term: each student's standing, and what the batches say of it.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use jiff::Timestamp;
use serde::Serialize;

use super::Course;
use super::assignment::Assignment;
use super::late_days::{LateDays, Spending};
use super::person::Person;
use super::settings::CourseSettings;
use super::standing::StudentStanding;
use super::store::{HandIn, WHOLE_CLASS};
use crate::batch::{Review, StudentDetails};
use crate::parallel::locked;
use crate::points::Points;

/// Some students, each with a standing on every assignment, as of one moment.
pub struct TermState {
    pub settings: Arc<CourseSettings>,
    /// The standings are in the order of the settings' assignments.
    pub students: Vec<(Person, Vec<StudentStanding>)>,
    pub released: HashMap<String, Timestamp>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "state", content = "score", rename_all = "snake_case")]
pub enum Outcome {
    /// Nothing was handed in.
    Missing,
    /// The batch has yet to catch up with the hand-in, the due time or the spec.
    Grading,
    /// It could not be graded, and a person must look.
    Failed,
    /// The score so far, while something waits for a marker.
    Waiting(Points),
    Final(Points),
}

impl TermState {
    /// Lists each student with their standing on `assignment`.
    pub fn on<'a>(
        &'a self,
        assignment: &Assignment,
    ) -> impl Iterator<Item = (&'a Person, &'a StudentStanding)> + use<'a> {
        let mut all = self.settings.assignments.iter();
        let position = all.position(|one| one.name == assignment.name);
        let students = self.students.iter();
        students.filter_map(move |(person, standings)| Some((person, standings.get(position?)?)))
    }

    /// Hashes all that the student's entry in the batch follows from.
    pub(super) fn digest(
        &self,
        assignment: &Assignment,
        person: &Person,
        standing: &StudentStanding,
    ) -> String {
        let attempts = standing
            .attempts
            .iter()
            .map(|one| (&one.hand_in.receipt, one.due, one.late_days));
        let class = (
            &assignment.fingerprint,
            assignment.due,
            self.settings.zone.iana_name(),
        );
        let inputs = serde_json::json!([
            class,
            person.name,
            Vec::from_iter(attempts),
            standing.counted
        ]);
        blake3::hash(inputs.to_string().as_bytes()).to_string()
    }
}

impl Course {
    /// The term for the students whom `viewer` may see, or for all.
    pub fn term(
        &self,
        settings: &Arc<CourseSettings>,
        viewer: Option<&Person>,
    ) -> Result<TermState> {
        let mut students = self.people(settings)?;
        students.retain(|one| !one.is_staff() && viewer.is_none_or(|viewer| viewer.sees(one)));
        self.term_with(settings, students, Timestamp::now(), false)
    }

    /// One student's term, as `viewer` may know it at the time `now`.
    pub fn term_of(
        &self,
        settings: &Arc<CourseSettings>,
        student: &Person,
        viewer: &Person,
        now: Timestamp,
    ) -> Result<TermState> {
        self.term_with(settings, vec![student.clone()], now, !viewer.is_staff())
    }

    fn term_with(
        &self,
        settings: &Arc<CourseSettings>,
        students: Vec<Person>,
        now: Timestamp,
        is_for_student: bool,
    ) -> Result<TermState> {
        let only = match &students[..] {
            [one] => Some(one.id.as_str()),
            _ => None,
        };
        let key_of = |one: &HandIn| (one.assignment.clone(), one.person.clone());
        let hand_ins = self.store.hand_ins(only)?;
        let mut hand_ins = hand_ins.into_iter().into_group_map_by(key_of);
        let (extensions, released) = (self.store.extensions(only)?, self.store.releases()?);
        let with_standings = |person: Person| {
            let mut late_days = LateDays::new(settings.late_days);
            let standings = settings.assignments.iter().map(|assignment| {
                let key = (assignment.name.clone(), person.id.clone());
                let window = assignment.window(extensions.get(&key), released.get(&key.0).copied());
                let own = hand_ins.remove(&key).unwrap_or_default();
                let Spending { real, as_told } =
                    late_days.spend(assignment, window, &own, &settings.zone, now);
                if is_for_student { as_told } else { real }
            });
            let standings = standings.collect();
            (person, standings)
        };
        let students = students.into_iter().map(with_standings).collect();
        Ok(TermState {
            settings: settings.clone(),
            students,
            released,
        })
    }

    /// Gives the outcome of each of the term's students on `assignment`.
    pub fn outcomes(&self, term: &TermState, assignment: &Assignment) -> Result<Vec<Outcome>> {
        let graded = self.store.graded(&assignment.name)?;
        let with_results = |review: Option<&Review>| {
            let outcome = |(person, standing): (&Person, &StudentStanding)| {
                if standing.counted.is_none() {
                    return Outcome::Missing;
                }
                let result = review.and_then(|review| review.result(&person.id).ok());
                let is_current =
                    graded.get(&person.id) == Some(&term.digest(assignment, person, standing));
                match result.filter(|_| is_current) {
                    None => Outcome::Grading,
                    Some(result) => match &result.report {
                        Err(_) => Outcome::Failed,
                        Ok(report) if result.pending.is_empty() => Outcome::Final(report.score),
                        Ok(report) => Outcome::Waiting(report.score),
                    },
                }
            };
            Vec::from_iter(term.on(assignment).map(outcome))
        };
        if graded.is_empty() {
            return Ok(with_results(None));
        }
        // A batch that was cut off cannot be read until it has run again.
        let outcomes = self.with_review(assignment, |review| Ok(with_results(Some(review))));
        let work = format!("Reading the results of {}", assignment.name);
        let is_settled = graded.contains_key(WHOLE_CLASS);
        let outcomes = if is_settled {
            self.note(&work, outcomes)
        } else {
            outcomes.ok()
        };
        Ok(outcomes.unwrap_or_else(|| with_results(None)))
    }

    /// Whether results may show the hidden cases: not while anyone could still hand in with them.
    pub fn shows_hidden_cases(&self, assignment: &Assignment, now: Timestamp) -> Result<bool> {
        let released = self.store.releases()?.remove(&assignment.name);
        let extensions = self.store.extensions(None)?;
        let mut own = extensions
            .iter()
            .filter(|((name, _), _)| *name == assignment.name);
        Ok(!assignment.keep_hidden
            && own
                .all(|(_, extension)| assignment.window(Some(extension), released).has_closed(now)))
    }

    /// Reads a student's whole result, with its hidden cases.
    pub fn details(&self, assignment: &Assignment, id: &str) -> Result<StudentDetails> {
        self.with_review(assignment, |review| review.student(id))
    }

    /// Runs `read` on an assignment's batch as it is now.
    pub(super) fn with_review<T>(
        &self,
        assignment: &Assignment,
        read: impl FnOnce(&Review) -> Result<T>,
    ) -> Result<T> {
        let mut reviews = locked(&self.reviews);
        let review = match reviews.remove(&assignment.name) {
            Some(mut review) => review.refresh().map(|()| review)?,
            None => Review::open(&self.batch_folder(&assignment.name))?,
        };
        read(reviews.entry(assignment.name.clone()).or_insert(review))
    }
}
