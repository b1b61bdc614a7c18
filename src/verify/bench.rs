//! Building and marking the programs that test a spec.

use std::path::PathBuf;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::author::Solution;
use crate::grading::{Grader, Runner};
use crate::parallel::{self, cores};
use crate::report::{CriterionResult, Status};
use crate::spec::Spec;
use crate::submission::Submission;

#[derive(Debug, clap::Args)]
pub struct Settings {
    /// A correct program to use in place of the spec's own solution
    #[arg(long, value_name = "PATH")]
    pub solution: Option<PathBuf>,
    /// How many mutants to try, or `all` [default: enough for about 20 seconds]
    #[arg(long, value_name = "N", value_parser = |text: &str| if text == "all" { Ok(usize::MAX) } else { text.parse() })]
    pub mutants: Option<usize>,
    /// Another seed chooses other mutants
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
}

pub struct Bench<'a> {
    pub grader: &'a Grader,
    pub spec: &'a Spec,
    pub solution: &'a Solution,
    pub settings: &'a Settings,
}

impl Bench<'_> {
    /// The spec with no more processor time for a run than `seconds`.
    pub fn with_cpu_limit(&self, seconds: f64) -> Spec {
        let mut spec = self.spec.clone();
        spec.limits.cpu_seconds = spec.limits.cpu_seconds.min(seconds);
        spec
    }

    /// The automatic criteria that `program`, which `runner` runs, does not earn in full.
    pub fn unearned(&self, program: &Submission, runner: Runner) -> Result<Vec<CriterionResult>> {
        let mut marks = self.grader.mark(program, runner)?;
        let is_manual =
            |id: &str| (self.spec.criteria.iter()).any(|one| one.review && one.id == id);
        marks.retain(|mark| mark.status != Status::Passed && !is_manual(&mark.id));
        Ok(marks)
    }
}

/// Does `work` for each item on all cores, and shows its progress if stderr is a terminal.
pub fn each<T: Sync, R: Send>(
    stage: &'static str,
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let style = ProgressStyle::with_template("{msg:20} {bar:30} {pos}/{len}")?;
    let progress = ProgressBar::new(items.len() as u64).with_style(style);
    progress.set_message(stage);
    parallel::map(items, cores(), |item| {
        work(item).inspect(|_| progress.inc(1))
    })
}
