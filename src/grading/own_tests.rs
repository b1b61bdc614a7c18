//! Preparing a student's own tests: those that pass on the model solution are tried on its faulty versions.

use anyhow::{Context, Result, bail};

use super::{Grader, Runner};
use crate::build::{DriverJob, NotBuilt, Programs, TargetBuild};
use crate::error::GradeError;
use crate::files::File;
use crate::language::SourceFile;
use crate::language::driver::{Task, counterpart, tests_in, tree_of};
use crate::process::Sandbox;
use crate::report::wording::counted;
use crate::run::TaskResult;
use crate::spec::Target;
use crate::submission::Submission;
use crate::text::shortened;

/// The most tests that count. They all share one run, and its time limit.
const MOST_TESTS: usize = 200;
/// The most runs on the model solution. Each test that hangs takes one, up to its time limit.
const MOST_ROUNDS: usize = 5;

/// The student's tests that pass on the model solution, one after another.
pub struct OwnTests {
    files: Vec<File>,
    valid: Result<Vec<Task>, NotBuilt>,
    /// The names of those that do not.
    dropped: String,
    notes: Vec<String>,
}

impl OwnTests {
    /// Settles whether there are at least `least` tests, and all of them pass on the model solution.
    pub fn are_valid(&self, least: usize) -> TargetBuild {
        TargetBuild::none(match &self.valid {
            Err(why) => why.clone(),
            Ok(_) if !self.dropped.is_empty() => NotBuilt::Settled(Err(format!(
                "a correct program does not pass {}",
                self.dropped
            ))),
            Ok(valid) if valid.len() < least => {
                NotBuilt::Settled(Err(format!("it has {}", counted(valid.len(), "test"))))
            }
            Ok(_) => NotBuilt::Settled(Ok(())),
        })
    }
}

/// Says where a file of tests does not parse. The runner's own words cannot be shown.
fn syntax_error(file: &File) -> Option<String> {
    let tree = tree_of(file).filter(|tree| tree.has_errors() && !tests_in(file).is_empty())?;
    let error = tree.walk(|_| true).find(|node| node.kind() == "ERROR");
    let place = error.map_or(String::new(), |node| format!(" near line {}", node.line()));
    Some(format!("{} has a syntax error{place}", file.name()))
}

impl Grader {
    pub(super) fn validate_own_tests(
        &self,
        submission: &Submission,
        sandbox: &Sandbox,
    ) -> Result<OwnTests> {
        let files = submission.tests.clone();
        let mut all: Vec<Task> = files.iter().flat_map(tests_in).map(Task::Test).collect();
        let mut notes = Vec::new();
        if all.len() > MOST_TESTS {
            notes.push(format!(
                "Only the first {MOST_TESTS} of your tests were run."
            ));
            all.truncate(MOST_TESTS);
        }
        if all.is_empty() {
            let why = "the submission has no tests for pytest, unittest or JUnit in a file with `test` in its name";
            return Ok(OwnTests {
                files,
                valid: Err(NotBuilt::Lacks(why.into())),
                dropped: String::new(),
                notes,
            });
        }
        let solution = self
            .model_solution()?
            .context("the spec names no solution")?;
        let build = self.with_own_tests(solution, &all, &files, sandbox)?;
        let first_refusal = all.iter().find_map(|test| build.refused.get(test));
        let mut why = first_refusal
            .cloned()
            .or_else(|| files.iter().find_map(syntax_error));
        let mut valid = Vec::new();
        match build.program {
            Ok(built) => {
                valid = build.tasks;
                let case = self.spec.cases.iter().position(|case| {
                    matches!(case.target, Target::Faulty(_) | Target::ValidTests(_))
                });
                let none = Programs::default();
                let runner = Runner::new(&self.spec, &none, 1);
                for round in 1..=MOST_ROUNDS {
                    let results = runner.run_tests(case.unwrap_or(0), &built, &valid)?;
                    let has_passed =
                        |at: usize| matches!(results.get(at), Some(TaskResult::Passed(_)));
                    let Some(first_failure) = (0..valid.len()).find(|&at| !has_passed(at)) else {
                        break;
                    };
                    // The test after the last result hung or crashed, and those after it did not run.
                    let stays = |at: usize| match round {
                        MOST_ROUNDS => at < first_failure,
                        _ => has_passed(at) || at > results.len(),
                    };
                    valid = (valid.into_iter().enumerate())
                        .filter_map(|(at, test)| stays(at).then_some(test))
                        .collect();
                    if valid.is_empty() {
                        break;
                    }
                }
            }
            Err(NotBuilt::Failed(error)) => bail!(GradeError::Spec(format!(
                "the model solution cannot be built. {}\n{}",
                error.summary, error.output
            ))),
            Err(NotBuilt::Lacks(lack)) => why = why.or(Some(lack)),
            Err(NotBuilt::NeedsSource | NotBuilt::Settled(_)) => bail!(GradeError::Spec(
                "`student_tests` needs the model solution's source".into()
            )),
        }
        // Only names are shown: what a test prints or reports could quote the solution.
        let dropped: Vec<String> = all
            .iter()
            .filter(|test| !valid.contains(test))
            .map(Task::name)
            .collect();
        let dropped = shortened(&dropped.join(", "), 1000);
        if !dropped.is_empty() {
            notes.push(format!("These tests of yours do not pass on a correct program, so they do not count: {dropped}."));
        }
        let valid = match (valid.is_empty(), why) {
            (false, _) => Ok(valid),
            (true, Some(why)) => Err(NotBuilt::Lacks(why)),
            (true, None) => Err(NotBuilt::Lacks(format!(
                "none of them passes on a correct program: {dropped}"
            ))),
        };
        Ok(OwnTests {
            files,
            valid,
            dropped,
            notes,
        })
    }

    /// Builds the student's tests with the model solution, one of whose files is replaced by that at `path`.
    pub(super) fn build_faulty(
        &self,
        path: &str,
        tests: &OwnTests,
        sandbox: &Sandbox,
    ) -> Result<TargetBuild> {
        let valid = match &tests.valid {
            Ok(valid) => valid,
            Err(why) => return Ok(TargetBuild::none(why.clone())),
        };
        let mut build =
            self.with_own_tests(&self.faulty_program(path)?, valid, &tests.files, sandbox)?;
        match &mut build.program {
            Ok(built) if build.refused.is_empty() => built.notes.clone_from(&tests.notes),
            Err(NotBuilt::Failed(error)) => bail!(GradeError::Spec(format!(
                "the faulty program {path} cannot be built. {}\n{}",
                error.summary, error.output
            ))),
            _ => bail!(GradeError::Spec(format!(
                "the faulty program {path} lacks something that the model solution has, so tests do not build with it"
            ))),
        }
        Ok(build)
    }

    fn faulty_program(&self, path: &str) -> Result<Submission> {
        let solution = self
            .model_solution()?
            .context("the spec names no solution")?;
        let faulty = self
            .spec
            .origin
            .files_at(&[path.to_owned()])
            .pop()
            .context("a faulty program was not read")?;
        let name = SourceFile::read(&faulty).build_path;
        let namesake = solution.sources.iter().find(|file| file.name() == name);
        match namesake.or(solution
            .sources
            .first()
            .filter(|_| solution.sources.len() == 1))
        {
            Some(replaced) => {
                Ok(solution.with_source(File::new(&replaced.path, faulty.text().as_bytes())))
            }
            None => bail!(GradeError::Spec(format!(
                "the faulty program {path} needs the name of the model solution's file that it replaces"
            ))),
        }
    }

    fn with_own_tests(
        &self,
        program: &Submission,
        tests: &[Task],
        files: &[File],
        sandbox: &Sandbox,
    ) -> Result<TargetBuild> {
        let is_replaced = |file: &File| {
            tests_in(file).is_empty() && counterpart(file, &program.sources).is_some()
        };
        let (replaced, test_files): (Vec<_>, _) = files.iter().cloned().partition(is_replaced);
        let job = DriverJob {
            tasks: tests.to_vec(),
            test_files,
            written_for: Some(&replaced),
            solution: &program.sources,
        };
        self.builder.build_driver(program, job, &self.spec, sandbox)
    }
}
