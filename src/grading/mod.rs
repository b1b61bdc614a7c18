//! One grading from end to end: build, run, judge, report.

use anyhow::{Result, bail};

use crate::build::Builder;
use crate::process::Sandbox;
use crate::report::Report;
use crate::spec::Spec;
use crate::submission::Submission;

/// Grades submissions against one spec. Shared between threads.
pub struct Grader {
    pub spec: Spec,
    pub sandbox: Sandbox,
    builder: Builder,
}

#[derive(Debug, Clone, Copy)]
pub struct Options {
    /// How many runs of this submission may go on at once.
    pub parallel_runs: usize,
    /// Fill in [`Report::runs`].
    pub transcripts: bool,
}

impl Grader {
    pub fn new(spec: Spec, sandbox: Sandbox) -> Self {
        Self {
            spec,
            sandbox,
            builder: Builder::default(),
        }
    }

    /// The instructor's view of the result. An error is never the student's fault.
    pub fn grade(&self, _submission: &Submission, _options: Options) -> Result<Report> {
        bail!("nothing can be graded yet")
    }
}
