//! What a solution does on probes.

use anyhow::Result;

use super::probes::Probe;
use super::summary::{End, RunSummary};
use crate::build::Programs;
use crate::grading::Runner;
use crate::spec::Spec;

/// The probes that the solution gets through, with its run of each.
pub struct ProbeRuns {
    /// The spec with the probes in place of its cases.
    pub spec: Spec,
    pub runs: Vec<(Probe, RunSummary)>,
    /// The probes on which the solution crashes or runs into a limit.
    pub failed: Vec<Probe>,
}

impl ProbeRuns {
    pub fn record(
        spec: &Spec,
        solution: &Programs,
        probes: Vec<Probe>,
        jobs: usize,
    ) -> Result<Self> {
        let mut spec = spec.clone();
        spec.cases = probes.iter().map(|probe| probe.case.clone()).collect();
        let runner = Runner::new(&spec, solution, jobs);
        let all = RunSummary::record(&runner, &spec.cases, 0..probes.len())?;
        let (failed, runs): (Vec<_>, Vec<_>) = (probes.into_iter().zip(all))
            .partition(|(_, run)| matches!(run.end, End::Crashed | End::Stopped));
        spec.cases = runs.iter().map(|(probe, _)| probe.case.clone()).collect();
        Ok(Self {
            spec,
            runs,
            failed: failed.into_iter().map(|(probe, _)| probe).collect(),
        })
    }

    /// The runs that end as that of their case does. `cases` are the runs of the spec's cases.
    pub fn usual<'a>(&'a self, cases: &'a [RunSummary]) -> impl Iterator<Item = &'a RunSummary> {
        let runs = self.runs.iter();
        runs.filter(|(probe, run)| run.took_all_input && run.end == cases[probe.origin].end)
            .map(|(_, run)| run)
    }
}
