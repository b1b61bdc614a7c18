//! Asking the framework which tests a spec's files hold. That list is the rubric.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::Grader;
use super::case_runner::CaseRunner;
use super::recording::key_of;
use crate::build::{DriverJob, NotBuilt};
use crate::error::GradeError;
use crate::files::File;
use crate::language::code_in;
use crate::language::driver::ProgramRole;
use crate::language::unit_tests::UnitTest;
use crate::limits::Limits;
use crate::run::{TaskResult, TestOrder};
use crate::spec::Target;
use crate::submission::Submission;
use crate::toolchain::{Cache, cache};

/// All the tests together may take this many times what one may.
const ROOM: u8 = 50;

impl Grader {
    /// Gives the spec a case for each unit test, in place of the one that stands for a criterion's files.
    pub(super) fn list_tests(&mut self) -> Result<()> {
        let mut lists: Vec<(usize, Vec<UnitTest>)> = Vec::new();
        let cases = &self.spec.cases;
        for (index, case) in cases.iter().enumerate() {
            if let (Target::Tests(paths), None) = (&case.target, &case.task) {
                let is_alike = |other: usize| {
                    cases[other].target == case.target && cases[other].is_given_same_as(case)
                };
                let list = match lists.iter().find(|(other, _)| is_alike(*other)) {
                    Some((_, list)) => list.clone(),
                    None => self
                        .kept_list(index, paths)
                        .with_context(|| self.spec.place_of(case))?,
                };
                lists.push((index, list));
            }
        }
        self.spec
            .set_tests(lists)
            .map_err(|error| GradeError::spec(error).into())
    }

    /// The tests in the files at `paths`, from the cache while all that they rest on is the same.
    fn kept_list(&self, case: usize, paths: &[String]) -> Result<Vec<UnitTest>> {
        let spec = &self.spec;
        let files = spec.origin.test_files_at(paths);
        let Some(language) = files.iter().find_map(File::language) else {
            return Ok(Vec::new());
        };
        let (program, role) = match self.model_solution()? {
            Some(solution) => (solution.clone(), ProgramRole::Model),
            None => (Submission::absent(language, spec)?, ProgramRole::Absent),
        };
        let key = key_of((
            (
                &files,
                &program.content,
                &program.sources,
                &spec.hand_in.files,
            ),
            Vec::from_iter(spec.files_of(&spec.cases[case])),
            format!("{:?}", (&spec.build, &spec.limits)),
            (language.identify_tools)(&spec.build),
            cache::fingerprint(&[self.sandbox.name()], std::env::current_exe()),
        ));
        let entry = Cache::private_folder("tests-1").map(|folder| folder.join(key));
        let kept = entry.as_ref().and_then(|path| fs::read(path).ok());
        if let Some(list) = kept.and_then(|json| serde_json::from_slice(&json).ok()) {
            return Ok(list);
        }
        let list = self.collect(case, &files, &program, role)?;
        // Without the cache, the next grading only takes longer.
        let _ = entry.map(|path| keep(&list, &path));
        Ok(list)
    }

    fn collect(
        &self,
        case: usize,
        files: &[File],
        program: &Submission,
        role: ProgramRole,
    ) -> Result<Vec<UnitTest>> {
        let _stage = tracing::debug_span!("collect").entered();
        let fault = |what: &str, output: &str| {
            let message = match role {
                ProgramRole::Absent => format!(
                    "with no program, {what}. If the tests need one to be listed, name a `solution`"
                ),
                _ => format!("with the model solution, {what}"),
            };
            GradeError::Spec(format!("{message}\n{output}").trim_end().to_owned())
        };
        let job = DriverJob {
            tasks: Vec::new(),
            test_files: files.to_vec(),
            written_for: None,
            solution: &[],
            role,
        };
        let build = (self.builder).build_driver(program, job, &self.spec, &self.sandbox)?;
        let built = match build.program {
            Ok(built) => built,
            Err(NotBuilt::Failed(error)) => {
                bail!(fault("the tests cannot be built", &error.output))
            }
            Err(NotBuilt::Lacks(why)) => bail!(fault(&why, "")),
            Err(_) => bail!(fault(
                "the tests cannot be built, since it has no source",
                ""
            )),
        };
        let limits = Limits {
            cpu_seconds: self.spec.limits.cpu_seconds * f64::from(ROOM),
            output_kb: self.spec.limits.output_kb.saturating_mul(ROOM.into()),
            ..self.spec.limits
        };
        let runner = CaseRunner::new(&self.spec);
        let order = TestOrder::all(role == ProgramRole::Model);
        let (transcript, mut run) = runner.run_tests(case, &built, &order, limits)?;
        let mut tests = std::mem::take(&mut run.found);
        let output = transcript.lines[transcript.lines.len().saturating_sub(10)..].join("\n");
        if let Some(why) = &run.broken {
            bail!(fault(&format!("the tests cannot be collected: {why}"), ""));
        }
        if !run.is_whole {
            let test = (tests.iter()).find(|test| run.unfinished.as_ref() == Some(&test.id));
            let what = test.map_or("the tests do".to_owned(), |test| {
                format!("the test `{}` does", test.name)
            });
            let why = transcript
                .trouble(&limits)
                .map_or(String::new(), |trouble| format!(": {trouble}"));
            bail!(fault(&format!("{what} not finish{why}"), &output));
        }
        // With no program, only a mark shows that a test is skipped for everyone.
        tests.retain(|test| match run.results.get(&test.id) {
            Some(TaskResult::Disabled) => false,
            Some(TaskResult::Skipped) => role == ProgramRole::Absent,
            _ => true,
        });
        for test in &mut tests {
            test.is_proven = run.passes(test);
        }
        // JUnit has an order of its own.
        let text = String::from_iter(code_in(files).map(File::text));
        tests.sort_by_cached_key(|test| text.find(&format!(" {}(", test.function)));
        Ok(tests)
    }
}

fn keep(list: &[UnitTest], path: &Path) -> Result<()> {
    let file = tempfile::NamedTempFile::new_in(path.parent().context("it has no folder")?)?;
    serde_json::to_writer(std::io::BufWriter::new(&file), list)?;
    file.persist(path)?;
    Ok(())
}
