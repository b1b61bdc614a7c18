//! One grading from end to end: build, run, judge, report.

mod checkers;
mod examination;
mod runner;

use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, bail};

use self::checkers::Checkers;
use self::examination::Examination;
pub use self::runner::Runner;
use self::runner::{Recorded, as_runs};
use crate::build::{BuildOutcome, Builder};
use crate::judge::{self, Judge, Outcomes};
use crate::process::Sandbox;
use crate::report::{CriterionResult, FORMAT_VERSION, Report};
use crate::run::InputStrategy;
use crate::source::Sources;
use crate::spec::Spec;
use crate::submission::Submission;

/// Grades submissions against one spec. Shared between threads.
pub struct Grader {
    pub spec: Spec,
    pub sandbox: Sandbox,
    builder: Builder,
    checkers: Checkers,
    /// The model solution's runs, for a spec that takes expected values from them.
    solution: OnceLock<Result<Recorded, String>>,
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
        let own_file = spec
            .origin
            .folder
            .iter()
            .map(|folder| folder.join(&spec.origin.file_name));
        own_file
            .chain(spec.solution_path())
            .for_each(|secret| sandbox.hide(&secret));
        Self {
            spec,
            sandbox,
            builder: Builder::default(),
            checkers: Checkers::default(),
            solution: OnceLock::new(),
        }
    }

    /// The instructor's view of the result. An error is never the student's fault.
    pub fn grade(&self, submission: &Submission, options: Options) -> Result<Report> {
        let _stage = tracing::debug_span!("grade").entered();
        let spec = &self.spec;
        let mut report = Report {
            format_version: FORMAT_VERSION,
            spec: spec.name.clone(),
            title: spec.title.clone(),
            deductions: submission.deductions.clone(),
            notes: submission.notes.clone(),
            ..Report::default()
        };
        let sources = self.sources_of(submission);
        match self.build(submission)? {
            BuildOutcome::Failed(error) => {
                report.build_error = Some(error);
                report.criteria = judge::mark(spec, None, sources.as_ref());
            }
            BuildOutcome::Built(built) => {
                let runner = Runner::new(spec, &built, options.parallel_runs);
                self.examine(
                    runner,
                    options.parallel_runs,
                    |judge, outcomes, strategy| {
                        report.criteria =
                            judge::mark(spec, Some((judge, outcomes)), sources.as_ref());
                        report.notes.extend(built.notes.iter().cloned());
                        report.notes.extend(judge::notes(judge, outcomes, strategy));
                        if options.transcripts {
                            report.runs = judge::logs(judge);
                        }
                    },
                )?;
            }
        }
        report.notes.extend(spec.notes.iter().cloned());
        report.sandbox = self.sandbox.name().to_owned();
        report.add_up();
        tracing::debug!(score = %report.score, "reports");
        Ok(report)
    }

    pub fn build(&self, submission: &Submission) -> Result<BuildOutcome> {
        let _stage = tracing::debug_span!("build").entered();
        tracing::debug!("starts");
        self.builder.build(submission, &self.spec, &self.sandbox)
    }

    /// The marks of the program that `runner` runs. The runs that it has made are not made again.
    pub fn mark(&self, submission: &Submission, runner: Runner) -> Result<Vec<CriterionResult>> {
        let sources = self.sources_of(submission);
        let mut marks = Vec::new();
        self.examine(runner, 1, |judge, outcomes, _| {
            marks = judge::mark(&self.spec, Some((judge, outcomes)), sources.as_ref());
        })?;
        Ok(marks)
    }

    /// Parsed only for a spec that looks at them.
    fn sources_of(&self, submission: &Submission) -> Option<Sources> {
        let mut criteria = self.spec.criteria.iter();
        let reads_source = criteria.any(|criterion| !criterion.source.is_empty());
        reads_source.then(|| Sources::parse(&submission.sources))?
    }

    /// `parallel_runs` is for the model solution, if this is the first to need its runs.
    fn examine(
        &self,
        runner: Runner,
        parallel_runs: usize,
        report: impl FnOnce(&Judge, &Outcomes, &InputStrategy),
    ) -> Result<()> {
        let solution = self.solution_runs(parallel_runs)?;
        let solution = solution.map(|runs| Judge::new(&self.spec, as_runs(runs), None));
        let examination = Examination {
            grader: self,
            runner,
            solution: solution.as_ref(),
        };
        examination.conclude(report)
    }

    fn solution_runs(&self, parallel_runs: usize) -> Result<Option<&Recorded>> {
        if !self.spec.uses_solution() {
            return Ok(None);
        }
        let runs = self.solution.get_or_init(|| {
            self.run_solution(parallel_runs)
                .map_err(|error| format!("{error:#}"))
        });
        runs.as_ref()
            .map(Some)
            .map_err(|why| anyhow!("the model solution cannot give the expected values: {why}"))
    }

    fn run_solution(&self, parallel_runs: usize) -> Result<Recorded> {
        let spec = &self.spec;
        let solution =
            Submission::open(&spec.solution_path().context("the spec names none")?, spec)?;
        let built = match self.build(&solution)? {
            BuildOutcome::Built(built) => built,
            BuildOutcome::Failed(error) => bail!("{}\n{}", error.summary, error.output),
        };
        let runs = Runner::new(spec, &built, parallel_runs)
            .run(&(0..spec.cases.len()).collect(), &InputStrategy::default())?;
        match runs.values().find_map(|run| run.trouble(&spec.limits)) {
            Some(trouble) => bail!(trouble),
            None => Ok(runs),
        }
    }
}
