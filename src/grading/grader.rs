//! What all gradings against one spec share.

use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result};

use super::checkers::Checkers;
use super::runner::Recorded;
use crate::build::Builder;
use crate::error::GradeError;
use crate::process::Sandbox;
use crate::spec::Spec;
use crate::submission::Submission;

/// Runs of the model solution, once they have been tried.
pub type SolutionRuns = Mutex<Option<Result<Arc<Recorded>, GradeError>>>;

/// Grades submissions against one spec. Shared between threads.
pub struct Grader {
    pub spec: Spec,
    pub sandbox: Sandbox,
    pub(super) builder: Builder,
    pub(super) checkers: Checkers,
    model: OnceLock<Result<Submission, GradeError>>,
    /// Whether the calls and tests are known to run on the model solution.
    pub(super) tasks_checked: Mutex<bool>,
    pub(super) solution_cases: SolutionRuns,
    pub(super) solution_contrasts: SolutionRuns,
    pub(super) contrasting_spec: OnceLock<Spec>,
}

impl Grader {
    /// A grader whose unit tests are not listed yet.
    pub(super) fn unlisted(spec: Spec, sandbox: Sandbox) -> Self {
        Self {
            spec,
            sandbox,
            builder: Builder::default(),
            checkers: Checkers::default(),
            model: OnceLock::new(),
            tasks_checked: Mutex::default(),
            solution_cases: Mutex::default(),
            solution_contrasts: Mutex::default(),
            contrasting_spec: OnceLock::new(),
        }
    }

    /// Reads the model solution, once.
    pub(super) fn model_solution(&self) -> Result<Option<&Submission>> {
        let Some(path) = self.spec.solution_path() else {
            return Ok(None);
        };
        let open = || Submission::open(&path, &self.spec).map_err(GradeError::spec);
        let model = self.model.get_or_init(open).as_ref();
        Ok(Some(model.map_err(GradeError::clone)?))
    }

    /// The same, where nothing can be done without one.
    pub(super) fn needed_solution(&self) -> Result<&Submission> {
        self.model_solution()?.context("the spec names no solution")
    }
}
