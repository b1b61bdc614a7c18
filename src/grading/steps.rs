//! The steps of a grading one by one, for commands that look at the runs in between.

use anyhow::Result;

use super::examination::Examination;
use super::runner::{Runner, as_runs};
use super::{Grader, Options};
use crate::build::Outcome;
use crate::judge::{self, Judge};
use crate::report::CriterionResult;
use crate::source::Sources;
use crate::submission::Submission;

impl Grader {
    pub fn build(&self, submission: &Submission) -> Result<Outcome> {
        self.builder.build(submission, &self.spec, &self.sandbox)
    }

    /// The marks of the program that `runner` runs. The runs that it has made are not made again.
    pub fn mark(&self, submission: &Submission, runner: Runner) -> Result<Vec<CriterionResult>> {
        let options = Options {
            parallel_runs: 1,
            transcripts: false,
        };
        let solution = self.solution_runs(options)?;
        let solution = solution.map(|runs| Judge::new(&self.spec, as_runs(runs), None));
        let examination = Examination {
            grader: self,
            runner,
            solution: solution.as_ref(),
        };
        let sources = Sources::parse(&submission.sources);
        let mut marks = Vec::new();
        examination.conclude(|judge, outcomes, _| {
            marks = judge::mark(&self.spec, Some((judge, outcomes)), sources.as_ref());
        })?;
        Ok(marks)
    }
}
