//! Building each program that the cases need, and telling a student's fault from the spec's.

use std::cell::OnceCell;

use anyhow::{Result, bail};
use indexmap::{IndexMap, IndexSet};

use super::runner::all_cases;
use super::{Grader, Runner};
use crate::build::{BuildOutcome, DriverJob, NotBuilt, Programs, TargetBuild};
use crate::error::GradeError;
use crate::language::driver::{ProgramRole, Task};
use crate::language::unit_tests::without_functions;
use crate::parallel::{cores, locked};
use crate::process::Sandbox;
use crate::run::{InputStrategy, TaskResult};
use crate::spec::Target;
use crate::submission::{Content, Submission};

impl Grader {
    pub fn build(&self, submission: &Submission) -> Result<BuildOutcome<Programs>> {
        self.build_in(&self.sandbox, submission)
    }

    /// Builds each target once, however many cases use it.
    pub(super) fn build_in(
        &self,
        sandbox: &Sandbox,
        submission: &Submission,
    ) -> Result<BuildOutcome<Programs>> {
        let _stage = tracing::debug_span!("build").entered();
        tracing::debug!("starts");
        let spec = &self.spec;
        let mut targets: IndexMap<(&Target, bool), IndexSet<&Task>> = IndexMap::new();
        for case in &spec.cases {
            targets
                .entry(case.build_key())
                .or_default()
                .extend(&case.task);
        }
        if targets.is_empty() {
            targets.insert((&Target::Main, false), IndexSet::new());
        }
        let validated = OnceCell::new();
        let own_tests = || match validated.get() {
            Some(tests) => Ok(tests),
            None => (self.validate_own_tests(submission, sandbox))
                .map(|tests| validated.get_or_init(|| tests)),
        };
        let mut programs = Programs::default();
        for ((target, is_hidden), tasks) in targets {
            let with_driver = |paths: &[String]| {
                // A program can read its build, so one whose output is shown gets no hidden test.
                let (mut test_files, hidden) =
                    (spec.origin.test_files_at(paths), spec.hidden_tests());
                for file in test_files
                    .iter_mut()
                    .filter(|_| !is_hidden && !hidden.is_empty())
                {
                    *file = without_functions(file, |name| hidden.contains(name));
                }
                let job = DriverJob {
                    tasks: tasks.iter().copied().cloned().collect(),
                    test_files,
                    written_for: None,
                    solution: self.model_solution()?.map_or(&[], |model| &model.sources),
                    role: ProgramRole::Student,
                };
                self.builder.build_driver(submission, job, spec, sandbox)
            };
            let build = match target {
                Target::Main => self.builder.build(submission, spec, sandbox)?.into(),
                Target::Program(name) => {
                    match (submission.programs.get(name), &*submission.content) {
                        (Some(program), _) => self.builder.build(program, spec, sandbox)?.into(),
                        (None, Content::Nothing(why)) => BuildOutcome::failed(why, "").into(),
                        (None, _) => TargetBuild::none(NotBuilt::NeedsSource),
                    }
                }
                Target::Calls => with_driver(&[])?,
                Target::Tests(paths) => with_driver(paths)?,
                Target::Faulty(path) => self.build_faulty(path, own_tests()?, sandbox)?,
                Target::ValidTests(least) => self.are_valid(own_tests()?, *least, sandbox)?,
            };
            programs.0.insert((target.clone(), is_hidden), build);
        }
        Ok(programs.into_outcome())
    }

    /// Fails if a call or a test cannot be run on the model solution, which is the spec's error.
    /// It is asked only when a student's could not be run, since it takes another build.
    pub(super) fn check_tasks(&self) -> Result<()> {
        let mut is_checked = locked(&self.tasks_checked);
        if !*is_checked {
            self.try_tasks_on_solution()?;
            *is_checked = true;
        }
        Ok(())
    }

    fn try_tasks_on_solution(&self) -> Result<()> {
        let spec = &self.spec;
        let is_unproven = |task: &Task| task.test().is_none_or(|test| !test.is_proven);
        let mut cases = all_cases(spec);
        cases.retain(|&at| spec.cases[at].task.iter().any(is_unproven));
        if cases.is_empty() {
            return Ok(());
        }
        let Some(solution) = self.model_solution()? else {
            return Ok(());
        };
        let without_tests = Submission {
            tests: Vec::new(),
            ..solution.clone()
        };
        let programs = self.build(&without_tests)?;
        let programs = programs.or_spec_fault("the model solution cannot be built. ")?;
        for (index, run) in
            Runner::new(spec, &programs, cores()).run(&cases, &InputStrategy::default())?
        {
            let case = &spec.cases[index];
            if let (Some(task), Some(result @ (TaskResult::Refused(_) | TaskResult::Errored(_)))) =
                (&case.task, &run.task)
            {
                let place = spec.place_of(case);
                let message = format!(
                    "{place}: with the model solution, {task} {result}\n{}",
                    run.lines.join("\n")
                );
                bail!(GradeError::Spec(message.trim_end().to_owned()));
            }
        }
        Ok(())
    }
}
