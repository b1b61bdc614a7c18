//! Preparing a student's own tests: those that pass on the model solution are tried on its faulty versions.

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::Grader;
use super::case_runner::CaseRunner;
use crate::build::{Built, DriverJob, NotBuilt, TargetBuild};
use crate::error::GradeError;
use crate::files::File;
use crate::language::driver::{ProgramRole, Task, counterpart};
use crate::language::syntax::tree_of;
use crate::language::unit_tests::{UnitTest, asserts, has_tests};
use crate::language::{SourceFile, code_in};
use crate::process::Sandbox;
use crate::report::wording::counted;
use crate::run::{TaskResult, TestOrder, TestRun};
use crate::spec::Target;
use crate::submission::Submission;
use crate::text::shortened;

/// The most tests that count. They all share one run, and its time limit.
const MOST_TESTS: usize = 200;
/// The most runs on the model solution. Each test that hangs takes one, up to its time limit.
const MOST_ROUNDS: usize = 5;
const NO_TESTS: &str =
    "the submission has no tests for pytest, unittest or JUnit in a file with `test` in its name";

/// The student's tests that pass on the model solution, one after another.
pub struct OwnTests {
    files: Vec<File>,
    /// Or a clause that says why there are none.
    valid: Result<Vec<UnitTest>, String>,
    /// The names of those that do not.
    dropped: String,
    notes: Vec<String>,
}

/// The names of `tests`. Only the student's own words are shown, since a test can read the solution.
fn names<'a>(tests: impl Iterator<Item = &'a UnitTest>, files: &[File]) -> String {
    let code = code_in(files);
    let words = Vec::from_iter(code.map(|file| SourceFile::read(file).mentions));
    let name = |test: &'a UnitTest| match words.iter().any(|words| words.contains(&test.function)) {
        true => &*test.function,
        false => "a generated test",
    };
    shortened(&tests.map(name).unique().join(", "), 1000)
}

/// A test that the student has switched off is neither valid nor wrong.
fn forget_disabled(tests: &mut Vec<UnitTest>, run: &TestRun) {
    tests.retain(|test| run.results.get(&test.id) != Some(&TaskResult::Disabled));
}

/// Says where a file of tests does not parse. The runner's own words cannot be shown.
fn syntax_error(file: &File) -> Option<String> {
    let tree = tree_of(file).filter(|tree| tree.has_errors() && has_tests(file))?;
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
        let mut tests = OwnTests {
            files: submission.tests.clone(),
            valid: Err(NO_TESTS.into()),
            dropped: String::new(),
            notes: Vec::new(),
        };
        let files = &tests.files;
        if !files.iter().any(has_tests) {
            return Ok(tests);
        }
        let solution = self.needed_solution()?;
        let built = match self
            .with_own_tests(solution, ProgramRole::Model, files, sandbox)?
            .program
        {
            Ok(built) => built,
            Err(NotBuilt::Failed(error)) => bail!(GradeError::Spec(format!(
                "the model solution cannot be built. {error}"
            ))),
            Err(NotBuilt::Lacks(why)) => {
                tests.valid = Err(why);
                return Ok(tests);
            }
            Err(NotBuilt::NeedsSource | NotBuilt::Settled(_)) => bail!(GradeError::Spec(
                "`student_tests` needs the model solution's source".into()
            )),
        };
        let mut first = self.run_own_tests(&built, &TestOrder::all(false))?;
        let mut all = std::mem::take(&mut first.found);
        forget_disabled(&mut all, &first);
        let is_cut = all.len() > MOST_TESTS;
        if is_cut {
            (tests.notes).push(format!("Only the first {MOST_TESTS} of your tests count."));
            all.truncate(MOST_TESTS);
        }
        let unloadable = first.broken.is_some().then(|| {
            let otherwise = "a file of your tests cannot be loaded with a correct program";
            files
                .iter()
                .find_map(syntax_error)
                .unwrap_or(otherwise.into())
        });
        let valid = self.passing(&built, &mut all, (!is_cut).then_some(first))?;
        tests.dropped = names(all.iter().filter(|test| !valid.contains(test)), files);
        let dropped = &tests.dropped;
        if !dropped.is_empty() {
            tests.notes.push(format!("These tests of yours do not pass on a correct program, so they do not count: {dropped}."));
        }
        tests.notes.extend(
            unloadable
                .iter()
                .map(|why| format!("Some tests do not count, since {why}.")),
        );
        tests.valid = match unloadable {
            _ if !valid.is_empty() => Ok(valid),
            Some(why) => Err(why),
            None if all.is_empty() => Err(NO_TESTS.into()),
            None => Err(format!(
                "none of them passes on a correct program: {dropped}"
            )),
        };
        Ok(tests)
    }

    /// Those of `all` that pass together in one run. `first` is a run of them all.
    fn passing(
        &self,
        built: &Built,
        all: &mut Vec<UnitTest>,
        mut first: Option<TestRun>,
    ) -> Result<Vec<UnitTest>> {
        let mut tests = all.clone();
        for round in 1..=MOST_ROUNDS {
            let run = match first.take() {
                Some(run) => run,
                None if tests.is_empty() => break,
                None => self.run_own_tests(built, &TestOrder::only(&tests))?,
            };
            forget_disabled(all, &run);
            let before = tests.len();
            // Those after a test that hung or crashed did not run.
            let had_no_turn = |test: &UnitTest| {
                !run.results.contains_key(&test.id)
                    && run.unfinished.as_ref().is_some_and(|id| *id != test.id)
            };
            tests.retain(|test| run.passes(test) || round < MOST_ROUNDS && had_no_turn(test));
            if tests.len() == before && run.unfinished.is_none() {
                break;
            }
        }
        Ok(tests)
    }

    fn run_own_tests(&self, built: &Built, order: &TestOrder) -> Result<TestRun> {
        let mut targets = self.spec.cases.iter().map(|case| &case.target);
        let case = targets.position(|one| matches!(one, Target::Faulty(_) | Target::ValidTests(_)));
        let case = case.unwrap_or(0);
        let runner = CaseRunner::new(&self.spec);
        Ok(runner.run_tests(case, built, order, self.spec.limits)?.1)
    }

    /// Settles whether at least `least` tests check something, and the model solution fails none.
    pub(super) fn are_valid(
        &self,
        tests: &OwnTests,
        least: usize,
        sandbox: &Sandbox,
    ) -> Result<TargetBuild> {
        let settled = |result| Ok(TargetBuild::none(NotBuilt::Settled(result)));
        let (valid, files) = match &tests.valid {
            Err(why) => return Ok(TargetBuild::none(NotBuilt::Lacks(why.clone()))),
            Ok(_) if !tests.dropped.is_empty() => {
                return settled(Err(format!(
                    "a correct program does not pass {}",
                    tests.dropped
                )));
            }
            Ok(valid) => (valid, &tests.files),
        };
        // A test that passes with no program at all does not look at it.
        let language = files
            .iter()
            .find_map(File::language)
            .context("the tests have no source")?;
        let absent = Submission::absent(language, &self.spec)?;
        let without = match self
            .with_own_tests(&absent, ProgramRole::Absent, files, sandbox)?
            .program
        {
            Ok(built) => self.run_own_tests(&built, &TestOrder::only(valid))?,
            Err(_) => TestRun::default(),
        };
        let (real, idle): (Vec<_>, Vec<_>) = (valid.iter())
            .partition(|test| asserts(&test.function, files) && !without.passes(test));
        let count = real.iter().unique_by(|test| test.function_id()).count();
        let has = format!("it has {}", counted(count, "test"));
        settled(match names(idle.into_iter(), files) {
            _ if count >= least => Ok(()),
            idle if idle.is_empty() => Err(has),
            idle => Err(format!(
                "{has}, besides these, which check nothing of the program: {idle}"
            )),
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
            Err(why) => return Ok(TargetBuild::none(NotBuilt::Lacks(why.clone()))),
        };
        let mut build = self.with_own_tests(
            &self.faulty_program(path)?,
            ProgramRole::Model,
            &tests.files,
            sandbox,
        )?;
        build.tasks = valid.iter().cloned().map(Task::Test).collect();
        match &mut build.program {
            Ok(built) => built.notes.clone_from(&tests.notes),
            Err(NotBuilt::Failed(error)) => bail!(GradeError::Spec(format!(
                "the faulty program {path} cannot be built. {error}"
            ))),
            Err(_) => bail!(GradeError::Spec(format!(
                "the faulty program {path} is not in the language of the model solution"
            ))),
        }
        Ok(build)
    }

    fn faulty_program(&self, path: &str) -> Result<Submission> {
        let solution = self.needed_solution()?;
        let faulty = self
            .spec
            .origin
            .files_at(&[path.to_owned()])
            .pop()
            .context("a faulty program was not read")?;
        let name = SourceFile::read(&faulty).build_path;
        let namesake = solution.sources.iter().find(|file| file.name() == name);
        let only = solution
            .sources
            .first()
            .filter(|_| solution.sources.len() == 1);
        match namesake.or(only) {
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
        role: ProgramRole,
        files: &[File],
        sandbox: &Sandbox,
    ) -> Result<TargetBuild> {
        let solution = self
            .model_solution()?
            .map_or(&[][..], |model| &model.sources);
        let is_replaced = |file: &File| !has_tests(file) && counterpart(file, solution).is_some();
        let (replaced, test_files): (Vec<_>, _) = files.iter().cloned().partition(is_replaced);
        let job = DriverJob {
            tasks: Vec::new(),
            test_files,
            written_for: Some(&replaced),
            solution,
            role,
        };
        self.builder.build_driver(program, job, &self.spec, sandbox)
    }
}
