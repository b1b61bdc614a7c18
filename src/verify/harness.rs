//! Building and marking the programs that test a spec.

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::findings::SpecFinding;
use crate::build::BuildOutcome;
use crate::grading::{Grader, Runner};
use crate::parallel::{self, cores};
use crate::report::{BuildError, CriterionResult, Status};
use crate::spec::Spec;
use crate::submission::Submission;

pub struct Harness<'a> {
    pub grader: &'a Grader,
    progress: ProgressBar,
}

impl<'a> Harness<'a> {
    /// Makes a harness that shows its progress if stderr is a terminal.
    pub fn new(grader: &'a Grader) -> Self {
        let style = ProgressStyle::with_template("{msg:20} {bar:30} {pos}/{len}");
        let progress = ProgressBar::no_length().with_style(style.expect("the template is valid"));
        Self { grader, progress }
    }

    pub fn spec(&self) -> &'a Spec {
        &self.grader.spec
    }

    /// The spec with no more processor time for a run than `seconds`.
    pub fn with_cpu_limit(&self, seconds: f64) -> Spec {
        let mut spec = self.spec().clone();
        spec.limits.cpu_seconds = spec.limits.cpu_seconds.min(seconds);
        spec
    }

    /// The marks of `submission`, when it is run with the limits and clocks of `run_as`.
    pub fn mark(
        &self,
        submission: &Submission,
        run_as: &Spec,
    ) -> Result<Result<Vec<CriterionResult>, BuildError>> {
        Ok(match self.grader.build(submission)? {
            BuildOutcome::Built(built) => {
                let runner = Runner::new(run_as, &built, cores());
                Ok(self.grader.mark(submission, runner)?)
            }
            BuildOutcome::Failed(error) => Err(error),
        })
    }

    /// The automatic criteria that were not earned in full.
    pub fn unearned(&self, marks: Vec<CriterionResult>) -> Vec<CriterionResult> {
        let paired = marks.into_iter().zip(&self.spec().criteria);
        let unearned =
            paired.filter(|(mark, criterion)| !criterion.review && mark.status != Status::Passed);
        unearned.map(|(mark, _)| mark).collect()
    }

    pub fn begin(&self, stage: &'static str, steps: usize) {
        self.progress.set_position(0);
        self.progress.set_length(steps as u64);
        self.progress.set_message(stage);
    }

    /// Does `work` for each item on all cores. The results keep the items' order.
    pub fn each<T: Sync, R: Send>(
        &self,
        stage: &'static str,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        self.begin(stage, items.len());
        parallel::map(items, cores(), |item| {
            work(item).inspect(|_| self.progress.inc(1))
        })
    }
}

impl Drop for Harness<'_> {
    fn drop(&mut self) {
        self.progress.finish_and_clear();
    }
}

/// Adds why a criterion was not earned.
pub fn explained(finding: SpecFinding, mark: &CriterionResult) -> SpecFinding {
    finding
        .with("because", &mark.message)
        .with("spec", &mark.defined_at)
}
