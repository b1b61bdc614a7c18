//! Gathering what is needed to judge one built program: its runs, and the further ones that
//! fairness calls for.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use super::Grader;
use super::runner::{Recorded, Runner, all_cases, as_runs};
use crate::error::GradeError;
use crate::judge::{self, Contrasts, Observations, Outcomes, Tally, strategies};
use crate::report::{CriterionResult, RunLog};
use crate::run::{InputStrategy, LateAnswer, TaskResult};
use crate::source::Sources;

/// A program may be stuck at this many different steps.
const MOST_STRATEGIES: usize = 2;
/// An input strategy is first tried on this many cases of each dialogue.
const TRIAL_CASES: usize = 2;

pub struct Examination<'a> {
    grader: &'a Grader,
    runner: &'a Runner<'a>,
    strategy: InputStrategy,
    solution: Option<Arc<Recorded>>,
    /// The program's contrasting runs, and the model solution's.
    contrasts: Option<(Recorded, Option<Arc<Recorded>>)>,
    sequels: Option<Recorded>,
}

/// What an examination adds to a report.
pub struct Conclusion {
    pub criteria: Vec<CriterionResult>,
    pub notes: Vec<String>,
    pub logs: Vec<RunLog>,
}

/// Examines the program that `runner` runs. Only with `transcripts` are the runs' logs made.
pub fn examine(
    grader: &Grader,
    runner: &Runner,
    sources: Option<&Sources>,
    transcripts: bool,
) -> Result<Conclusion> {
    // A second round has plain starts, since a warm run of the first was not confirmed.
    loop {
        let examination = Examination {
            grader,
            runner,
            strategy: InputStrategy::default(),
            solution: grader.solution_runs(runner.parallel)?,
            contrasts: None,
            sequels: None,
        };
        if let Some(conclusion) = examination.conclude(sources, transcripts)? {
            return Ok(conclusion);
        }
    }
}

impl Examination<'_> {
    fn conclude(
        mut self,
        sources: Option<&Sources>,
        transcripts: bool,
    ) -> Result<Option<Conclusion>> {
        let (grader, runner) = (self.grader, self.runner);
        let mut runs = runner.run(&all_cases(&grader.spec), &self.strategy)?;
        let is_spoiled =
            |task: &TaskResult| matches!(task, TaskResult::Refused(_) | TaskResult::Errored(_));
        if runs
            .values()
            .filter_map(|run| run.task.as_ref())
            .any(is_spoiled)
        {
            grader.check_tasks()?;
        }
        let (mut strategies_left, mut used_real_clock) = (MOST_STRATEGIES, runner.follows_clock);
        loop {
            let outcomes = self.judge(&runs)?;
            if strategies_left > 0
                && let Some((strategy, helped)) = self.better_strategy(&outcomes, &runs)?
            {
                tracing::debug!(?strategy, "adopts another input strategy");
                (self.strategy, runs) = (strategy, helped);
                strategies_left -= 1;
                continue;
            }
            strategies_left = 0;
            let unvaried = strategies::unvaried(&outcomes);
            let mut unfinished = judge::unfinished(&outcomes);
            if !used_real_clock && !unvaried.is_empty() {
                runs.extend(runner.run_across_real_seconds(&unvaried, &self.strategy)?);
                used_real_clock = true;
            } else if self.contrasts.is_none() && judge::wants_contrasts(&outcomes) {
                tracing::debug!("makes contrasting runs");
                let spec = grader.contrasting();
                let own = runner
                    .for_spec(spec)
                    .run(&all_cases(spec), &self.strategy)?;
                let model = self
                    .solution
                    .as_ref()
                    .map(|_| grader.solution_contrasts(runner.parallel));
                self.contrasts = Some((own, model.transpose()?));
            } else if self.sequels.is_none() && !unfinished.is_empty() {
                let spec = grader.spec.with_sequels(&mut unfinished);
                self.sequels = Some(runner.for_spec(&spec).run(&unfinished, &self.strategy)?);
            } else if runner.confirms(outcomes.costly_cases(), &runs, &self.strategy)? {
                let criteria = judge::mark(&grader.spec, Some(&outcomes), sources);
                return Ok(Some(Conclusion {
                    notes: judge::notes(&outcomes, &self.strategy, &criteria),
                    logs: if transcripts {
                        judge::logs(&outcomes)
                    } else {
                        Vec::new()
                    },
                    criteria,
                }));
            } else {
                return Ok(None);
            }
        }
    }

    /// Judges `runs` with all the further runs that were made so far.
    fn judge<'r>(&'r self, runs: &'r Recorded) -> Result<Outcomes<'r>> {
        let _stage = tracing::debug_span!("judge").entered();
        let (grader, runs) = (self.grader, as_runs(runs));
        let queries = judge::queries(&grader.spec, &runs).map_err(GradeError::spec)?;
        let observations = Observations {
            runs,
            solution: self.solution.as_deref().map(as_runs),
            contrasts: self.contrasts.as_ref().map(|(own, model)| Contrasts {
                spec: grader.contrasting(),
                runs: as_runs(own),
                solution: model.as_deref().map(as_runs),
            }),
            sequels: self.sequels.as_ref().map(as_runs).unwrap_or_default(),
            rulings: grader.checkers.ask(
                &grader.spec,
                &grader.builder,
                &grader.sandbox,
                queries,
            )?,
        };
        Ok(judge::judge(&grader.spec, &observations).map_err(GradeError::spec)?)
    }

    fn tally(&self, runs: &Recorded) -> Result<Tally> {
        Ok(Tally::of(&self.judge(runs)?))
    }

    /// The strategy that does best on a few cases, and its runs of all, if they beat the `runs` so far.
    fn better_strategy(
        &self,
        outcomes: &Outcomes,
        runs: &Recorded,
    ) -> Result<Option<(InputStrategy, Recorded)>> {
        let strategies = strategies::strategies(outcomes, &self.strategy);
        if strategies.is_empty() {
            return Ok(None);
        }
        let mut cases = self.trial_cases();
        cases.extend(judge::asides(outcomes).into_iter().map(|(case, _)| case));
        let so_far = self.runner.run(&cases, &self.strategy)?;
        let mut best = (self.tally(&so_far)?, None);
        for strategy in strategies {
            let trial = self.runner.run(&cases, &strategy)?;
            let tally = self.tally(&trial)?;
            tracing::debug!(?strategy, ?tally, "tried another input strategy");
            let is_guess = strategy.aside.as_ref().is_some_and(|aside| aside.is_guess);
            if tally.beats(best.0)
                && (!is_guess || tally.answers_more_than(best.0))
                && !self.hides_a_fault(&strategy, &trial, &so_far)?
            {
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
        let is_better = self.tally(&helped)?.beats(Tally::of(outcomes));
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
                Some(LateAnswer::Ahead(_)) => !show_same(trial, &probe(LateAnswer::PROBES[1])?),
                // It ends after one more line, so it does not read until the input ends.
                Some(LateAnswer::EndOfInput) => {
                    let ahead = probe(LateAnswer::PROBES[0])?;
                    so_far
                        .iter()
                        .any(|(case, run)| run.ending.is_none() && ahead[case].ended())
                }
                // One line for all the input only blurs the replies of a program that does not mind.
                None => {
                    strategy.one_line != self.strategy.one_line
                        && (show_same(trial, so_far)
                            || trial.iter().any(|(case, run)| {
                                strategies::skips_a_question(&so_far[case], run)
                            }))
                }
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
