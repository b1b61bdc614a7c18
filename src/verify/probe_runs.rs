//! What a solution does on probes.

use anyhow::Result;

use super::probes::Probe;
use super::recorded::Run;
use crate::build::Programs;
use crate::grading::Runner;
use crate::spec::Spec;

/// The probes that the solution gets through, with its run of each.
pub struct ProbeRuns {
    /// The spec with the probes in place of its cases.
    pub spec: Spec,
    pub runs: Vec<(Probe, Run)>,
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
        let mut all = Run::record(&runner, &spec.cases, 0..probes.len())?;
        all.iter_mut().for_each(|run| run.is_probe = true);
        let (failed, runs): (Vec<_>, Vec<_>) =
            (probes.into_iter().zip(all)).partition(|(_, run)| run.transcript.was_cut_short());
        spec.cases = runs.iter().map(|(probe, _)| probe.case.clone()).collect();
        Ok(Self {
            spec,
            runs,
            failed: failed.into_iter().map(|(probe, _)| probe).collect(),
        })
    }

    /// The runs of the spec's `cases`, followed by those of the probes that go as their case does.
    /// One that stops early, or goes on, has been given its lines at the wrong questions.
    pub fn after(&self, cases: &[Run]) -> Vec<Run> {
        let ends = |run: &Run| run.transcript.ending.is_some();
        let usual = self.runs.iter().filter(|(probe, run)| {
            run.transcript.took_all_input && ends(run) == ends(&cases[probe.origin])
        });
        let usual = usual.map(|(_, run)| run);
        cases.iter().chain(usual).cloned().collect()
    }
}
