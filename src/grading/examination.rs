//! Running and judging one built program, with the further runs that fairness calls for.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use super::Grader;
use super::runner::{Recorded, Runner, all_cases, as_runs};
use crate::error::GradeError;
use crate::judge::{self, Judge, Outcomes, Tally, strategies};
use crate::run::{InputStrategy, Late, TaskResult};

/// A program may be stuck at this many different steps.
const MOST_STRATEGIES: usize = 2;
/// An input strategy is first tried on this many cases of each dialogue.
const TRIAL_CASES: usize = 2;

pub struct Examination<'a> {
    grader: &'a Grader,
    runner: Runner<'a>,
    strategy: InputStrategy,
    solution: Option<Arc<Recorded>>,
    /// The program's contrasting runs, and the model solution's.
    contrasts: Option<(Recorded, Option<Arc<Recorded>>)>,
}

impl<'a> Examination<'a> {
    pub fn new(grader: &'a Grader, runner: Runner<'a>) -> Self {
        Self {
            grader,
            runner,
            strategy: InputStrategy::default(),
            solution: None,
            contrasts: None,
        }
    }

    /// Hands the final judgement to `report`.
    pub fn conclude(
        mut self,
        mut report: impl FnMut(&Judge, &Outcomes, &InputStrategy),
    ) -> Result<()> {
        let (grader, parallel) = (self.grader, self.runner.parallel);
        let mut has_solution = grader.spec.uses_solution();
        if has_solution {
            self.solution = grader.solution_runs(parallel)?;
        }
        let mut runs = self.runner.run(&all_cases(&grader.spec), &self.strategy)?;
        if runs.values().any(|run| {
            matches!(
                run.task,
                Some(TaskResult::Refused(_) | TaskResult::Errored(_))
            )
        }) {
            grader.check_tasks()?;
        }
        let (mut strategies_left, mut used_real_clock) =
            (MOST_STRATEGIES, self.runner.follows_clock);
        loop {
            let next = self.judge(&runs, |judge, outcomes| {
                if judge.wants().solution && !has_solution {
                    return Ok(Next::Solution);
                }
                if strategies_left > 0
                    && let Some((strategy, runs)) = self.better_strategy(judge, outcomes, &runs)?
                {
                    return Ok(Next::Strategy(strategy, runs));
                }
                strategies_left = 0;
                let unvaried = strategies::unvaried(judge, outcomes);
                if !used_real_clock && !unvaried.is_empty() {
                    return Ok(Next::RealClock(unvaried));
                }
                if judge.wants().contrasts && self.contrasts.is_none() {
                    return Ok(Next::Contrasts);
                }
                if !(self.runner).confirms(outcomes.costly_cases(), &runs, &self.strategy)? {
                    return Ok(Next::Afresh);
                }
                report(judge, outcomes, &self.strategy);
                Ok(Next::Done)
            })?;
            match next {
                Next::Solution => {
                    tracing::debug!("consults the model solution");
                    (self.solution, has_solution) = (grader.solution_runs(parallel)?, true);
                }
                Next::Strategy(strategy, helped) => {
                    tracing::debug!(?strategy, "adopts another input strategy");
                    (self.strategy, runs) = (strategy, helped);
                    strategies_left -= 1;
                }
                Next::RealClock(cases) => {
                    runs.extend(
                        self.runner
                            .run_across_real_seconds(&cases, &self.strategy)?,
                    );
                    used_real_clock = true;
                }
                Next::Contrasts => {
                    tracing::debug!("makes contrasting runs");
                    let spec = grader.contrasting();
                    let own = (self.runner.for_spec(spec)).run(&all_cases(spec), &self.strategy)?;
                    let model = self
                        .solution
                        .as_ref()
                        .map(|_| grader.solution_contrasts(parallel));
                    self.contrasts = Some((own, model.transpose()?));
                }
                Next::Afresh => return Self::new(grader, self.runner).conclude(report),
                Next::Done => return Ok(()),
            }
        }
    }

    /// Judges `runs` with all the further runs that were made so far.
    fn judge<T>(
        &self,
        runs: &Recorded,
        then: impl FnOnce(&Judge, &Outcomes) -> Result<T>,
    ) -> Result<T> {
        let stage = tracing::debug_span!("judge").entered();
        let (grader, contrasts) = (self.grader, self.contrasts.as_ref());
        let solution =
            (self.solution.as_ref()).map(|runs| Judge::new(&grader.spec, as_runs(runs), None));
        let model_contrasts = contrasts.and_then(|(_, model)| model.as_ref());
        let model_contrasts =
            model_contrasts.map(|runs| Judge::new(grader.contrasting(), as_runs(runs), None));
        let contrasts = contrasts.map(|(own, _)| {
            Judge::new(grader.contrasting(), as_runs(own), model_contrasts.as_ref())
        });
        let mut judge = Judge::new(&grader.spec, as_runs(runs), solution.as_ref())
            .with_contrasts(contrasts.as_ref());
        judge.hear(
            grader
                .checkers
                .ask(grader, judge.questions().map_err(GradeError::spec)?)?,
        );
        let outcomes = judge.outcomes().map_err(GradeError::spec)?;
        drop(stage);
        then(&judge, &outcomes)
    }

    fn tally(&self, runs: &Recorded) -> Result<Tally> {
        self.judge(runs, |judge, outcomes| Ok(Tally::of(judge, outcomes)))
    }

    /// The strategy that does best on a few cases, and its runs of all, if they beat the `runs` so far.
    fn better_strategy(
        &self,
        judge: &Judge,
        outcomes: &Outcomes,
        runs: &Recorded,
    ) -> Result<Option<(InputStrategy, Recorded)>> {
        let strategies = strategies::strategies(judge, outcomes, &self.strategy);
        if strategies.is_empty() {
            return Ok(None);
        }
        let mut cases = self.trial_cases();
        cases.extend(
            judge::asides(judge, outcomes)
                .into_iter()
                .map(|(case, _)| case),
        );
        let so_far = self.runner.run(&cases, &self.strategy)?;
        let mut best = (self.tally(&so_far)?, None);
        for strategy in strategies {
            let trial = self.runner.run(&cases, &strategy)?;
            let tally = self.tally(&trial)?;
            tracing::debug!(?strategy, ?tally, "tried another input strategy");
            if tally.beats(best.0) && !self.hides_a_fault(&strategy, &trial, &so_far)? {
                best = (tally, Some(strategy));
                if tally.is_perfect() {
                    break;
                }
            }
        }
        let Some(strategy) = best.1 else {
            return Ok(None);
        };
        let mut helped = self.runner.run(&all_cases(&self.grader.spec), &strategy)?;
        // A crash that comes only from our way of typing is not the student's.
        if (strategy.one_line, strategy.late) != (self.strategy.one_line, self.strategy.late) {
            for (case, run) in &mut helped {
                if run.was_cut_short() && !runs[case].was_cut_short() {
                    *run = runs[case].clone();
                }
            }
        }
        let is_better = self.tally(&helped)?.beats(Tally::of(judge, outcomes));
        Ok(is_better.then_some((strategy, helped)))
    }

    /// Whether the `trial` of `strategy` does better than the runs `so_far` for a bad reason.
    fn hides_a_fault(
        &self,
        strategy: &InputStrategy,
        trial: &Recorded,
        so_far: &Recorded,
    ) -> Result<bool> {
        let show_same = |one: &Recorded, other: &Recorded| {
            one.values()
                .zip(other.values())
                .all(|(one, other)| one.shows_same(other))
        };
        let cases = trial.keys().copied().collect();
        let probe = |late| {
            self.runner.run(
                &cases,
                &InputStrategy {
                    late: Some(late),
                    ..strategy.clone()
                },
            )
        };
        Ok(
            match strategy.late.filter(|_| self.strategy.late.is_none()) {
                // It uses the further line, so it reads one value too many.
                Some(Late::Ahead(_)) => !show_same(trial, &probe(Late::PROBES[1])?),
                // It ends after one more line, so it does not read until the input ends.
                Some(Late::EndOfInput) => {
                    let ahead = probe(Late::PROBES[0])?;
                    so_far
                        .iter()
                        .any(|(case, run)| run.ending.is_none() && ahead[case].ended())
                }
                // One line for all the input only blurs the replies of a program that does not mind.
                None => strategy.one_line != self.strategy.one_line && show_same(trial, so_far),
            },
        )
    }

    fn trial_cases(&self) -> BTreeSet<usize> {
        let cases = &self.grader.spec.cases;
        let is_early = |&case: &usize| {
            case < TRIAL_CASES || cases[case - TRIAL_CASES].dialogue != cases[case].dialogue
        };
        (0..cases.len()).filter(is_early).collect()
    }
}

/// What an examination does after a judgement.
enum Next {
    Solution,
    Strategy(InputStrategy, Recorded),
    /// Run these cases on the real clock.
    RealClock(Vec<usize>),
    Contrasts,
    /// Begin again with plain starts, since a warm run was not confirmed.
    Afresh,
    Done,
}
