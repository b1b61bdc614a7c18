//! What a solution does on a spec's cases and on others near them.

use anyhow::Result;

use super::output_model::OutputModel;
use super::summary::RunSummary;
use super::variations::{self, ValueRange};
use crate::build::Programs;
use crate::grading::Runner;
use crate::parallel::cores;
use crate::source::Tree;
use crate::spec::Spec;

pub struct SolutionRuns {
    /// A run for each of the spec's cases.
    pub runs: Vec<RunSummary>,
    /// The spec with the varied cases in place of its own.
    pub varied: Spec,
    pub varied_runs: Vec<RunSummary>,
    pub model: OutputModel,
}

impl SolutionRuns {
    /// Runs `built` on varied cases. `runs` are its runs on the cases of `spec`.
    pub fn of(
        spec: &Spec,
        built: &Programs,
        trees: &[Tree],
        runs: Vec<RunSummary>,
        range: ValueRange,
    ) -> Result<Self> {
        let mut candidates = variations::of(&spec.cases, trees, range);
        candidates.retain(|one| spec.dialogues[&one.case.dialogue].play.is_none());
        let mut varied = spec.clone();
        varied.cases = candidates.iter().map(|one| one.case.clone()).collect();
        let runner = Runner::new(&varied, built, cores());
        let tried = RunSummary::record(&runner, &varied.cases, 0..varied.cases.len())?;

        // Input that the solution does not get through as usual is probably outside the assignment.
        let usual = candidates
            .into_iter()
            .zip(tried)
            .filter(|(variation, run)| {
                let origin = &runs[variation.origin];
                run.took_all_input && run.end == origin.end
            });
        let (cases, varied_runs): (Vec<_>, Vec<_>) =
            usual.map(|(one, run)| (one.case, run)).unzip();
        varied.cases = cases;
        let all: Vec<_> = runs.iter().chain(&varied_runs).collect();
        Ok(Self {
            model: OutputModel::learn(trees, &all),
            runs,
            varied,
            varied_runs,
        })
    }
}
