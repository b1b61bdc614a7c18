//! Running and judging one built program, with the further runs that fairness calls for.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Grader;
use super::runner::{Recorded, Runner, as_runs};
use crate::error::GradeError;
use crate::judge::{Judge, Outcomes, Tally, strategies};
use crate::run::{InputStrategy, TaskResult};

/// A stuck program may need help at this many different steps.
const MOST_HELPS: usize = 2;

pub struct Examination<'a> {
    pub grader: &'a Grader,
    pub runner: Runner<'a>,
    pub solution: Option<&'a Judge<'a>>,
}

impl Examination<'_> {
    /// Hands the final judgement to `report`.
    pub fn conclude(&self, report: impl FnOnce(&Judge, &Outcomes, &InputStrategy)) -> Result<()> {
        let cases = (0..self.grader.spec.cases.len()).collect();
        let mut strategy = InputStrategy::default();
        let mut runs = self.runner.run(&cases, &strategy)?;
        if runs.values().any(|run| {
            matches!(
                run.task,
                Some(TaskResult::Refused(_) | TaskResult::Errored(_))
            )
        }) {
            self.grader.check_tasks()?;
        }
        let (mut helps, mut used_real_clock) = (0, self.runner.follows_clock());
        loop {
            let (judge, outcomes) = self.judge(&runs)?;
            let unvaried = strategies::unvaried(&judge, &outcomes);
            if helps < MOST_HELPS && strategies::is_stuck(&judge, &outcomes) {
                helps += 1;
                if let Some(better) = self.better_strategy(&judge, &strategy)? {
                    let helped = self.runner.run(&cases, &better)?;
                    if self.tally(&helped)? > outcomes.tally() {
                        (runs, strategy) = (helped, better);
                        continue;
                    }
                }
            }
            if !used_real_clock && !unvaried.is_empty() {
                used_real_clock = true;
                let again = self.runner.run_across_real_seconds(&unvaried, &strategy)?;
                runs.extend(again);
                continue;
            }
            report(&judge, &outcomes, &strategy);
            return Ok(());
        }
    }

    fn judge<'a>(&'a self, runs: &'a Recorded) -> Result<(Judge<'a>, Outcomes)> {
        let _stage = tracing::debug_span!("judge").entered();
        let mut judge = Judge::new(&self.grader.spec, as_runs(runs), self.solution);
        judge.hear(
            self.grader
                .checkers
                .ask(self.grader, judge.questions().map_err(GradeError::spec)?)?,
        );
        let outcomes = judge.outcomes().map_err(GradeError::spec)?;
        Ok((judge, outcomes))
    }

    fn tally(&self, runs: &Recorded) -> Result<Tally> {
        Ok(self.judge(runs)?.1.tally())
    }

    /// The strategy that does best on a few cases, if any beats `current`.
    fn better_strategy(
        &self,
        judge: &Judge,
        current: &InputStrategy,
    ) -> Result<Option<InputStrategy>> {
        let sample = self.sample();
        let so_far = self.runner.run(&sample, current)?;
        let mut best = (self.tally(&so_far)?, None);
        for strategy in strategies::strategies(judge, current) {
            let runs = self.runner.run(&sample, &strategy)?;
            // One line for all the input only blurs the replies of a program that does not mind.
            let mut pairs = runs.values().zip(so_far.values());
            if strategy.one_line != current.one_line && pairs.all(|(new, old)| new.shows_same(old))
            {
                continue;
            }
            let tally = self.tally(&runs)?;
            tracing::debug!(?strategy, ?tally, "tried another input strategy");
            if tally > best.0 {
                best = (tally, Some(strategy));
                if tally.is_perfect() {
                    break;
                }
            }
        }
        Ok(best.1)
    }

    /// The first two cases of each dialogue.
    fn sample(&self) -> BTreeSet<usize> {
        let cases = &self.grader.spec.cases;
        let is_early = |&case: &usize| case < 2 || cases[case - 2].dialogue != cases[case].dialogue;
        (0..cases.len()).filter(is_early).collect()
    }
}
