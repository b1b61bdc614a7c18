//! Finding out what becomes of one mutant.

use anyhow::Result;

use super::Solution;
use super::bench::Bench;
use super::difference::{self, Difference};
use super::mutants::Mutant;
use super::survey::Survey;
use super::talk::{End, Talk};
use super::variations::Reach;
use crate::build::{BuildOutcome, Built};
use crate::grading::Runner;
use crate::language::Language;
use crate::parallel::cores;
use crate::spec::{Assertion, Check, Spec};

pub enum Fate {
    DoesNotBuild,
    /// It ran into a limit. Grading it in full would take long and teach nothing.
    Stopped,
    /// The ids of the criteria that it did not earn.
    Caught(Vec<String>),
    /// It differs only in wording, layout or chance.
    Free,
    /// No input that was tried brings out a difference.
    Unseen,
    /// It answers differently in one of the spec's cases, and loses nothing.
    Unchecked(Difference),
    /// It answers differently only on input that the spec lacks.
    Untried(Difference),
}

pub struct Trial<'a> {
    bench: &'a Bench<'a>,
    solution: &'a Solution,
    /// The spec with a short time limit, so that a mutant that hangs costs little.
    hurried: Spec,
    survey: Survey,
    /// Two runs of the solution itself answer differently, so a mutant's other answer shows nothing.
    answers_by_chance: bool,
}

impl<'a> Trial<'a> {
    /// `talks` are the solution's runs.
    pub fn new(bench: &'a Bench, solution: &'a Solution, talks: Vec<Talk>) -> Result<Self> {
        let ample = match solution.language() {
            Some(Language::Java) => 1.5,
            Some(Language::Python) => 0.5,
            _ => 0.25,
        };
        // The short limit holds only if the solution needs well under half of it.
        let probe = bench.hurried(ample / 2.0);
        let runner = Runner::new(&probe, &solution.built, cores());
        let again = Talk::record(&runner, &probe.cases, 0..probe.cases.len())?;
        let is_quick = again.iter().all(|talk| talk.end != End::Stopped);
        let hurried = bench.hurried(if is_quick { ample } else { f64::MAX });

        let varies = is_quick && again != talks;
        let mut survey = Survey::of(
            &hurried,
            &solution.built,
            &solution.trees,
            talks,
            Reach::WithinCases,
        )?;
        survey.habits.is_random |= varies;
        let mut demands = bench.spec().checks().map(Check::assertion);
        survey.habits.uses_exit_codes &= demands.any(|one| matches!(one, Assertion::ExitCode(_)));
        let differ = |(one, other)| difference::between(&survey.habits, one, other).is_some();
        Ok(Self {
            answers_by_chance: varies && survey.talks.iter().zip(&again).any(differ),
            bench,
            solution,
            hurried,
            survey,
        })
    }

    pub fn of(&self, mutant: &Mutant) -> Result<Fate> {
        let submission = self.solution.submission.with_source(mutant.file());
        let BuildOutcome::Built(built) = self.bench.grader.build(&submission)? else {
            return Ok(Fate::DoesNotBuild);
        };
        let runner = Runner::new(&self.hurried, &built, 1);
        let mut talks = Vec::new();
        for (at, usual) in self.survey.talks.iter().enumerate() {
            talks.extend(Talk::record(&runner, &self.hurried.cases, [at])?);
            if talks[at].end == End::Stopped && usual.end != End::Stopped {
                return Ok(Fate::Stopped);
            }
        }
        let is_visible = talks != self.survey.talks;
        if is_visible {
            let lost = self
                .bench
                .unearned(self.bench.grader.mark(&submission, runner)?);
            if !lost.is_empty() {
                return Ok(Fate::Caught(lost.into_iter().map(|mark| mark.id).collect()));
            }
        }
        if mutant.alters_chance() || self.answers_by_chance {
            return Ok(Fate::Free);
        }
        let mut pairs = self.survey.talks.iter().zip(&talks);
        let differ = |(ours, theirs)| difference::between(&self.survey.habits, ours, theirs);
        match pairs.find_map(differ) {
            Some(difference) => Ok(Fate::Unchecked(difference)),
            None if is_visible && !self.survey.habits.is_random => Ok(Fate::Free),
            None => Ok(match self.difference_elsewhere(&built)? {
                Some(difference) => Fate::Untried(difference),
                None if is_visible => Fate::Free,
                None => Fate::Unseen,
            }),
        }
    }

    fn difference_elsewhere(&self, mutant: &Built) -> Result<Option<Difference>> {
        let Survey {
            varied,
            varied_talks,
            habits,
            ..
        } = &self.survey;
        let runner = Runner::new(varied, mutant, 1);
        for (at, ours) in varied_talks.iter().enumerate() {
            let theirs = Talk::record(&runner, &varied.cases, [at])?;
            if let Some(difference) = difference::between(habits, ours, &theirs[0]) {
                return Ok(Some(difference));
            }
        }
        Ok(None)
    }
}
