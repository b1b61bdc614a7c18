//! The model solution's runs, which are made once and only when a grading needs them.

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::grader::{Grader, SolutionRuns};
use super::runner::{Recorded, Runner, all_cases, as_runs};
use crate::error::GradeError;
use crate::judge;
use crate::parallel::locked;
use crate::run::InputStrategy;
use crate::spec::Spec;

impl Grader {
    /// The spec with its contrasting cases in place of its own.
    pub(super) fn contrasting(&self) -> &Spec {
        self.contrasting_spec
            .get_or_init(|| self.spec.contrasting())
    }

    /// The solution's runs of the spec's cases, if some check takes values or words from them.
    pub(super) fn solution_runs(&self, parallel: usize) -> Result<Option<Arc<Recorded>>> {
        let spec = &self.spec;
        if !spec.reads_solution() {
            return Ok(None);
        }
        let runs = once(&self.solution_cases, || {
            let runs = self.run_solution(spec, parallel)?;
            if let Some(trouble) = runs.values().find_map(|run| run.trouble(&spec.limits)) {
                bail!(GradeError::Spec(trouble));
            }
            judge::check_solution(spec, &as_runs(&runs)).map_err(GradeError::spec)?;
            Ok(runs)
        });
        Ok(Some(runs?))
    }

    /// The solution's contrasting runs. Their input may be invalid, so it may crash in them.
    pub(super) fn solution_contrasts(&self, parallel: usize) -> Result<Arc<Recorded>> {
        Ok(once(&self.solution_contrasts, || {
            self.run_solution(self.contrasting(), parallel)
        })?)
    }

    fn run_solution(&self, spec: &Spec, parallel: usize) -> Result<Recorded> {
        let built = self.build(self.needed_solution()?)?.or_spec_fault("")?;
        Runner::new(spec, &built, parallel).run(&all_cases(spec), &InputStrategy::default())
    }
}

fn once(
    known: &SolutionRuns,
    run: impl FnOnce() -> Result<Recorded>,
) -> Result<Arc<Recorded>, GradeError> {
    let mut known = locked(known);
    // A fault of the machine may pass, so the next grading tries again.
    known.take_if(|runs| matches!(runs, Err(GradeError::Machine(_) | GradeError::Cancelled)));
    let runs = known.get_or_insert_with(|| {
        Ok(Arc::new(run().context(
            "the model solution cannot give the expected values",
        )?))
    });
    runs.clone()
}
