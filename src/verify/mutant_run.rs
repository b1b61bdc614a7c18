//! Runs one mutant, and compares it with the solution.

use anyhow::Result;

use super::Solution;
use super::difference::{self, Difference};
use super::harness::Harness;
use super::mutants::Mutant;
use super::solution_runs::SolutionRuns;
use super::summary::{End, RunSummary};
use super::variations::ValueRange;
use crate::build::{BuildOutcome, Programs};
use crate::grading::Runner;
use crate::language::Language;
use crate::parallel::cores;
use crate::spec::{Assertion, Spec};

pub enum MutantOutcome {
    DoesNotBuild,
    /// It ran into a limit. Grading it in full would take long and teach nothing.
    Stopped,
    /// The ids of the criteria that it did not earn.
    Caught(Vec<String>),
    /// It differs only in wording, layout or chance.
    Cosmetic,
    /// No input that was tried brings out a difference.
    Equivalent,
    /// It answers differently in one of the spec's cases, and loses nothing.
    MissingCheck(Difference),
    /// It answers differently only on input that the spec lacks.
    MissingCase(Difference),
}

pub struct MutantRunner<'a> {
    harness: &'a Harness<'a>,
    solution: &'a Solution,
    /// The spec with a short time limit, so that a mutant that hangs costs little.
    time_limited: Spec,
    reference: SolutionRuns,
    /// Two runs of the solution itself answer differently, so a mutant's other answer shows nothing.
    answers_by_chance: bool,
}

impl<'a> MutantRunner<'a> {
    /// Prepares to compare mutants with the solution, whose own runs are `runs`.
    pub fn new(
        harness: &'a Harness,
        solution: &'a Solution,
        runs: Vec<RunSummary>,
    ) -> Result<Self> {
        let ample = solution
            .language()
            .unwrap_or(Language::Cpp)
            .costs
            .ample_seconds;
        // The short limit holds only if the solution needs well under half of it.
        let probe = harness.with_cpu_limit(ample / 2.0);
        let runner = Runner::new(&probe, &solution.built, cores());
        let again = RunSummary::record(&runner, &probe.cases, 0..probe.cases.len())?;
        let is_quick = again.iter().all(|run| run.end != End::Stopped);
        let time_limited = harness.with_cpu_limit(if is_quick { ample } else { f64::MAX });

        let varies = is_quick && again != runs;
        let mut reference = SolutionRuns::of(
            &time_limited,
            &solution.built,
            &solution.trees,
            runs,
            ValueRange::WithinCases,
        )?;
        reference.model.is_random |= varies;
        let mut assertions = harness.spec().checks().map(|check| &check.assertion);
        reference.model.uses_exit_codes &=
            assertions.any(|one| matches!(one, Assertion::ExitCode { .. }));
        let differ = |(one, other)| difference::between(&reference.model, one, other).is_some();
        Ok(Self {
            answers_by_chance: varies && reference.runs.iter().zip(&again).any(differ),
            harness,
            solution,
            time_limited,
            reference,
        })
    }

    pub fn run(&self, mutant: &Mutant) -> Result<MutantOutcome> {
        let submission = self.solution.submission.with_source(mutant.file());
        let BuildOutcome::Built(built) = self.harness.grader.build(&submission)? else {
            return Ok(MutantOutcome::DoesNotBuild);
        };
        let runner = Runner::new(&self.time_limited, &built, 1);
        let mut runs = Vec::new();
        for (at, usual) in self.reference.runs.iter().enumerate() {
            runs.extend(RunSummary::record(&runner, &self.time_limited.cases, [at])?);
            if runs[at].end == End::Stopped && usual.end != End::Stopped {
                return Ok(MutantOutcome::Stopped);
            }
        }
        let is_visible = runs != self.reference.runs;
        if is_visible {
            let lost = self
                .harness
                .unearned(self.harness.grader.mark(&submission, runner)?);
            if !lost.is_empty() {
                return Ok(MutantOutcome::Caught(
                    lost.into_iter().map(|mark| mark.id).collect(),
                ));
            }
        }
        if mutant.alters_chance() || self.answers_by_chance {
            return Ok(MutantOutcome::Cosmetic);
        }
        let mut pairs = self.reference.runs.iter().zip(&runs);
        let differ = |(ours, theirs)| difference::between(&self.reference.model, ours, theirs);
        match pairs.find_map(differ) {
            Some(difference) => Ok(MutantOutcome::MissingCheck(difference)),
            None if is_visible && !self.reference.model.is_random => Ok(MutantOutcome::Cosmetic),
            None => Ok(match self.difference_elsewhere(&built)? {
                Some(difference) => MutantOutcome::MissingCase(difference),
                None if is_visible => MutantOutcome::Cosmetic,
                None => MutantOutcome::Equivalent,
            }),
        }
    }

    fn difference_elsewhere(&self, mutant: &Programs) -> Result<Option<Difference>> {
        let SolutionRuns {
            varied,
            varied_runs,
            model,
            ..
        } = &self.reference;
        let runner = Runner::new(varied, mutant, 1);
        for (at, ours) in varied_runs.iter().enumerate() {
            let theirs = RunSummary::record(&runner, &varied.cases, [at])?;
            if let Some(difference) = difference::between(model, ours, &theirs[0]) {
                return Ok(Some(difference));
            }
        }
        Ok(None)
    }
}
