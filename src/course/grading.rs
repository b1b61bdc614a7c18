//! Keeps each assignment's batch in step with the hand-ins, the extensions and the spec.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::assignment::Assignment;
use super::file::AttemptRule;
use super::outcome::TermState;
use super::person::Person;
use super::settings::CourseSettings;
use super::standing::{StudentStanding, TimedAttempt};
use super::store::WHOLE_CLASS;
use super::{Course, batch_folder_in};
use crate::batch::{self, BatchOptions, Comparison, Lock};
use crate::error::GradeError;
use crate::grading::{Grader, Options};
use crate::lms::{Counts, Download, KeptAttempt, Student};
use crate::process::{Cancel, Sandbox, SandboxOptions};
use crate::report::wording::counted;
use crate::submission::Submission;

/// How a course's programs are run.
#[derive(Clone)]
pub struct Machine {
    pub sandbox: SandboxOptions,
    pub jobs: usize,
    pub cancel: Cancel,
}

impl Course {
    /// Gives a sandbox from which nothing of the course can be read.
    pub fn sandbox(&self, machine: &Machine) -> Result<Sandbox> {
        let sandbox = Sandbox::choose(&machine.sandbox, machine.cancel.clone())?;
        ensure!(
            sandbox.confines() || machine.sandbox.no_sandbox,
            "no sandbox works on this machine, so a student's program could read the course and \
             change its grades. `grade doctor` says how to get one"
        );
        sandbox.hide(&self.root);
        Ok(sandbox)
    }

    /// Waits until no other thread or process grades the course.
    pub(super) fn lock_grading(&self) -> Result<Lock> {
        Lock::take(&self.state("grading.lock"))
    }

    /// Runs an assignment's batch, unless nothing in `term` has changed since it last ran.
    pub fn grade(
        &self,
        term: &TermState,
        assignment: &Assignment,
        machine: &Machine,
    ) -> Result<()> {
        let standings = || term.on(assignment).map(|(_, standing)| standing);
        let has_unscored =
            standings().any(|standing| unscored(assignment, standing).next().is_some());
        let is_current = !has_unscored
            && self.store.graded(&assignment.name)? == wanted_digests(term, assignment);
        if is_current || standings().all(|standing| standing.counted.is_none()) {
            return Ok(());
        }
        // Another process may have graded something later, so the term is read again under the lock.
        let (_lock, settings) = (self.lock_grading()?, &term.settings);
        let mut term = self.term(settings, None)?;
        if self.score_attempts(&term, assignment, machine)? {
            term = self.term(settings, None)?;
        }
        let class = term.on(assignment).filter(|it| it.1.counted.is_some());
        let class =
            Vec::from_iter(class.map(|(person, standing)| self.for_batch(person, standing)));
        let wanted = wanted_digests(&term, assignment);
        let mut graded = self.store.graded(&assignment.name)?;
        if graded == wanted || class.is_empty() {
            return Ok(());
        }
        graded.retain(|id, digest| id != WHOLE_CLASS && wanted.get(id) == Some(digest));
        self.store.set_graded(&assignment.name, &graded)?;

        let out = self.batch_folder(&assignment.name);
        comparison(settings, assignment).save(&out)?;
        let times = (assignment.due, settings.zone.clone());
        let options = BatchOptions::of_course(
            assignment.spec.clone(),
            (&self.root, &out),
            times,
            machine.jobs,
            machine.sandbox.clone(),
        );
        batch::run_on(&options, Download::of(class), &machine.cancel)?;
        self.store.set_graded(&assignment.name, &wanted)
    }

    /// Has the batch run again, which also tries what could not be graded.
    pub fn grade_again(&self, assignment: &Assignment) -> Result<()> {
        self.store.forget_graded(&assignment.name, WHOLE_CLASS)
    }

    /// Grades each hand-in that has a rival and no score by today's spec. Says whether there were any.
    fn score_attempts(
        &self,
        term: &TermState,
        assignment: &Assignment,
        machine: &Machine,
    ) -> Result<bool> {
        let attempts = Vec::from_iter(
            term.on(assignment)
                .flat_map(|(_, standing)| unscored(assignment, standing)),
        );
        if attempts.is_empty() {
            return Ok(false);
        }
        let grader = Grader::new(assignment.spec.clone(), self.sandbox(machine)?)?;
        crate::parallel::map(&attempts, machine.jobs, |attempt| {
            let receipt = &attempt.hand_in.receipt;
            let submission = Submission::uploaded(self.store.files(receipt)?, &grader.spec);
            let score = match submission.and_then(|it| grader.grade(&it, Options::default())) {
                Ok(report) => (report.score, report.pending),
                Err(GradeError::Submission(_)) => Default::default(),
                Err(other) => return Err(other.into()),
            };
            self.store
                .set_score(receipt, &assignment.fingerprint, score)
        })?;
        Ok(true)
    }

    fn for_batch(&self, person: &Person, standing: &StudentStanding) -> Student {
        let attempt = |one: &TimedAttempt| {
            let mut notes = Vec::new();
            if let Some(by) = &one.hand_in.by {
                notes.push(format!("{by} handed this in for the student."));
            }
            if one.late_days > 0 {
                notes.push(format!("This used {}.", counted(one.late_days, "late day")));
            }
            let kept = KeptAttempt {
                files: self.store.kept_files(&one.hand_in.receipt),
                time: one.hand_in.time,
                due: Some(one.due),
                note: (!notes.is_empty()).then(|| notes.join(" ")),
                doubt: None,
            };
            kept.into()
        };
        Student {
            id: person.id.clone(),
            name: person.name.clone(),
            attempts: standing.attempts.iter().map(attempt).collect(),
            counts: standing.counted.map_or(Counts::Latest, Counts::Attempt),
            ..Student::default()
        }
    }
}

fn comparison(settings: &CourseSettings, assignment: &Assignment) -> Comparison {
    let past = settings
        .past
        .iter()
        .map(|course| batch_folder_in(course, &assignment.name));
    Comparison {
        starter: Vec::from_iter(assignment.starter.clone()),
        past: past.filter(|folder| folder.exists()).collect(),
    }
}

/// Gives what the store holds once the batch is up to date. A student whose best attempt is not
/// known yet is left out, and so has no final score.
fn wanted_digests(term: &TermState, assignment: &Assignment) -> HashMap<String, String> {
    let is_settled = |(_, standing): &(&Person, &StudentStanding)| {
        standing.counted.is_some() && unscored(assignment, standing).next().is_none()
    };
    let students = term.on(assignment).filter(is_settled);
    let digests = students
        .map(|(person, standing)| (person.id.clone(), term.digest(assignment, person, standing)));
    let whole = serde_json::json!(comparison(&term.settings, assignment)).to_string();
    digests.chain([(WHOLE_CLASS.to_owned(), whole)]).collect()
}

/// Lists the attempts whose scores are still needed to tell which is best.
fn unscored<'a>(
    assignment: &'a Assignment,
    standing: &'a StudentStanding,
) -> impl Iterator<Item = &'a TimedAttempt> {
    let has_rivals = assignment.counts == AttemptRule::Best && standing.attempts.len() > 1;
    let attempts = standing.attempts.iter();
    attempts
        .filter(move |one| has_rivals && one.hand_in.score_by(&assignment.fingerprint).is_none())
}
