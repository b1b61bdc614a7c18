//! Runs one mutant, and compares it with the solution.

use anyhow::Result;

use super::Solution;
use super::difference::{Difference, Habits};
use super::harness::Harness;
use super::mutants::{Mutant, MutantKind};
use super::probe_runs::ProbeRuns;
use super::probes::{Constants, ProbeKind, Prober};
use super::recorded::Run;
use crate::build::{BuildOutcome, Programs};
use crate::grading::Runner;
use crate::language::Language;
use crate::parallel::cores;
use crate::source::Tree;
use crate::spec::Spec;

/// How many probes every mutant gets that the cases do not catch.
const PROBES: usize = 60;
/// How many more it gets at the constants of the condition that it changes.
const PROBES_AT_CONDITION: usize = 30;
/// How many more again it gets before its condition is called untested.
const FURTHER_PROBES: usize = 120;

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
    MissingCase(ProbeKind, Difference),
    /// It differs only on input that is unlike the cases, and that the changed code is not about.
    Outside(Difference),
}

pub struct MutantRunner<'a> {
    harness: &'a Harness<'a>,
    solution: &'a Solution,
    /// The spec with a short time limit, so that a mutant that hangs costs little.
    time_limited: Spec,
    /// The solution's runs of the spec's cases.
    runs: Vec<Run>,
    prober: Prober<'a>,
    constants: Constants,
    pub probes: ProbeRuns,
    habits: Habits,
    /// Two runs of the solution itself answer differently, so a mutant's other answer shows nothing.
    answers_by_chance: bool,
}

impl<'a> MutantRunner<'a> {
    /// Prepares to compare mutants with the solution, whose own runs are `runs`.
    pub fn new(harness: &'a Harness, solution: &'a Solution, runs: Vec<Run>) -> Result<Self> {
        let ample = solution
            .language()
            .unwrap_or(Language::Cpp)
            .costs
            .ample_seconds;
        // The short limit holds only if the solution needs well under half of it.
        let half = harness.with_cpu_limit(ample / 2.0);
        let runner = Runner::new(&half, &solution.built, cores());
        let again = Run::record(&runner, &half.cases, 0..half.cases.len())?;
        let is_quick = again.iter().all(|run| run.transcript.limit().is_none());
        let time_limited = harness.with_cpu_limit(if is_quick { ample } else { f64::MAX });

        let varies = is_quick && !are_same(&again, &runs);
        let prober = Prober::new(harness.spec());
        let constants = Constants::in_code(solution.trees.iter().flat_map(Tree::code));
        let probes = prober.of_every_kind(&constants, PROBES);
        let probes = ProbeRuns::record(&time_limited, &solution.built, probes, cores())?;
        let mut habits = Habits::learn(harness.spec(), &solution.trees, &probes.after(&runs));
        habits.is_random |= varies;
        Ok(Self {
            answers_by_chance: varies && first_difference(&habits, &half, &runs, &again).is_some(),
            harness,
            solution,
            time_limited,
            runs,
            prober,
            constants,
            probes,
            habits,
        })
    }

    pub fn run(&self, mutant: &Mutant) -> Result<MutantOutcome> {
        let submission = self.solution.submission.with_source(mutant.file());
        let BuildOutcome::Built(built) = self.harness.grader.build(&submission)? else {
            return Ok(MutantOutcome::DoesNotBuild);
        };
        let runner = Runner::new(&self.time_limited, &built, 1);
        let mut runs = Vec::new();
        for (at, usual) in self.runs.iter().enumerate() {
            runs.extend(Run::record(&runner, &self.time_limited.cases, [at])?);
            if runs[at].transcript.limit().is_some() && usual.transcript.limit().is_none() {
                return Ok(MutantOutcome::Stopped);
            }
        }
        let is_visible = !are_same(&runs, &self.runs);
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
        let spec = &self.time_limited;
        if let Some(difference) = first_difference(&self.habits, spec, &self.runs, &runs) {
            return Ok(MutantOutcome::MissingCheck(difference));
        }
        // A shortcut may only look different on easy input, as 4 does from 4.0.
        if is_visible && !self.habits.is_random && mutant.kind != MutantKind::Shortcut {
            return Ok(MutantOutcome::Cosmetic);
        }
        let otherwise = match is_visible {
            true => MutantOutcome::Cosmetic,
            false => MutantOutcome::Equivalent,
        };
        Ok(self.probe(mutant, &built)?.unwrap_or(otherwise))
    }

    /// Looks for input that no case has, and on which the mutant differs from the solution.
    fn probe(&self, mutant: &Mutant, built: &Programs) -> Result<Option<MutantOutcome>> {
        let condition = mutant.condition();
        let constants = Constants::in_code(condition.iter().flat_map(|code| code.descendants()));
        let aimed = self.prober.at_constants(&constants, PROBES_AT_CONDITION);
        let record =
            |probes| ProbeRuns::record(&self.time_limited, &self.solution.built, probes, 1);
        // The solution has code for input that is unlike the cases, so the assignment allows it.
        let is_deliberate = condition.is_some() || mutant.kind == MutantKind::Shortcut;
        let mut outside = None;
        let mut search = |probes: &ProbeRuns| -> Result<Option<MutantOutcome>> {
            let runner = Runner::new(&probes.spec, built, 1);
            for (at, (probe, ours)) in probes.runs.iter().enumerate() {
                let counts = is_deliberate || !probe.is_outside;
                if !counts && outside.is_some() {
                    continue;
                }
                let theirs = Run::record(&runner, &probes.spec.cases, [at])?;
                match self.habits.difference(&probe.case, ours, &theirs[0]) {
                    Some(found) if counts => {
                        return Ok(Some(MutantOutcome::MissingCase(probe.kind, found)));
                    }
                    found => outside = outside.take().or(found),
                }
            }
            Ok(None)
        };
        let mut missing = search(&record(aimed)?)?;
        if missing.is_none() {
            missing = search(&self.probes)?;
        }
        if missing.is_none() && mutant.kind == MutantKind::Decision {
            let all = (self.prober).of_every_kind(&self.constants, PROBES + FURTHER_PROBES);
            missing = search(&record(all.into_iter().skip(PROBES).collect())?)?;
        }
        Ok(missing.or(outside.map(MutantOutcome::Outside)))
    }
}

fn are_same(ours: &[Run], theirs: &[Run]) -> bool {
    (ours.iter().zip(theirs)).all(|(ours, theirs)| ours.is_same_as(theirs))
}

fn first_difference(
    habits: &Habits,
    spec: &Spec,
    ours: &[Run],
    theirs: &[Run],
) -> Option<Difference> {
    let mut runs = spec.cases.iter().zip(ours).zip(theirs);
    runs.find_map(|((case, ours), theirs)| habits.difference(case, ours, theirs))
}
