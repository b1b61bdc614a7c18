//! The cases that a driver runs: calls, the instructor's unit tests, and the students' own tests.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use anyhow::{Result, anyhow};
use itertools::Itertools;

use super::cases::{Case, MOST_CASES};
use super::criterion::Criterion;
use super::error::SpecError;
use super::name::Names;
use super::target::Target;
use super::{Assertion, Check, Origin, Spec};
use crate::files::{File, name_of, stays_inside};
use crate::language::driver::Task;
use crate::language::unit_tests::{Framework, UnitTest};
use crate::language::{Language, SourceFile, code_in};

impl Origin {
    /// The files of the spec's with these paths, each under its bare name.
    pub fn files_at(&self, paths: &[String]) -> Vec<File> {
        let file = |path: &String| Some(File::new(name_of(path), self.files.get(path)?.clone()));
        paths.iter().filter_map(file).collect()
    }

    /// The same for unit tests, whose data files are also at their paths from the tests' folder.
    pub fn test_files_at(&self, paths: &[String]) -> Vec<File> {
        let is_code = |path: &&String| Language::of_path(path.as_ref()).is_some();
        let first = paths.iter().find(is_code).map(|path| File::new(path, []));
        let below = |path: &String| {
            let rest = path.strip_prefix(first.as_ref()?.folder())?;
            let is_new = rest.contains('/') && stays_inside(rest) && !rest.ends_with(".jar");
            is_new.then(|| Some(File::new(rest, self.files.get(path)?.clone())))?
        };
        let mut files = self.files_at(paths);
        files.extend(paths.iter().filter(|path| !is_code(path)).filter_map(below));
        files
    }
}

impl Criterion {
    pub(super) fn has_tests(&self) -> bool {
        !self.unit_tests.is_empty() || self.student_tests.is_some()
    }

    /// The files beside the spec that it needs: unit tests, or faulty programs.
    pub fn test_files(&self) -> &Names {
        self.student_tests
            .as_ref()
            .map_or(&self.unit_tests, |own| &own.faulty)
    }

    /// Makes a case like `plain` for each of its faulty programs, or one for all of its unit tests.
    pub(super) fn test_cases(&self, plain: &Case) -> Vec<Case> {
        let paths = self.test_files();
        let targets = match &self.student_tests {
            Some(own) => {
                let faulty = paths.iter().cloned().map(Target::Faulty);
                Vec::from_iter(own.valid.map(Target::ValidTests).into_iter().chain(faulty))
            }
            None => vec![Target::Tests(paths.to_vec())],
        };
        Vec::from_iter(targets.into_iter().map(|target| Case {
            target,
            ..plain.clone()
        }))
    }

    /// Those of the `tests` in its files that it counts.
    fn choose_tests(&self, mut tests: Vec<UnitTest>) -> Result<Vec<UnitTest>, SpecError> {
        if tests.is_empty() {
            let message = "no test of pytest, unittest or JUnit was found here, or all are skipped";
            let error = SpecError::new(self.unit_tests.span.clone(), message);
            return Err(error.with_advice("for another runner, see `passes_test`"));
        }
        let fits = |pattern: &str, test: &UnitTest| match pattern.strip_suffix('*') {
            Some(start) => test.name.starts_with(start),
            None => test.name == pattern || test.function == pattern,
        };
        let is_unknown = |pattern: &&String| !tests.iter().any(|test| fits(pattern, test));
        if let Some(unknown) = self.tests.iter().find(is_unknown) {
            let known = tests.iter().map(|test| &test.function).unique();
            let span = self.tests.span.clone();
            return Err(SpecError::unknown("test", unknown, span, known));
        }
        tests.retain(|test| {
            self.tests.is_empty() || self.tests.iter().any(|pattern| fits(pattern, test))
        });
        Ok(tests)
    }
}

impl Spec {
    /// Replaces each case that stands for a criterion's unit tests, given by its index in order, with those tests.
    pub fn set_tests(&mut self, lists: Vec<(usize, Vec<UnitTest>)>) -> Result<()> {
        for (index, tests) in lists.into_iter().rev() {
            let plain = self.cases[index].clone();
            for criterion in self.criteria.iter().filter(|one| one.id == plain.dialogue) {
                let rendered = |error: SpecError| {
                    anyhow!(error.render(&self.origin.file_name, &self.origin.text))
                };
                let tests = criterion.choose_tests(tests.clone()).map_err(rendered)?;
                let case = |test| Case {
                    task: Some(Task::Test(test)),
                    ..plain.clone()
                };
                self.cases
                    .splice(index..=index, tests.into_iter().map(case));
                if self.cases.len() > MOST_CASES {
                    let message = format!("a spec has at most {MOST_CASES} cases");
                    return Err(rendered(SpecError::new(
                        criterion.unit_tests.span.clone(),
                        message,
                    )));
                }
            }
        }
        Ok(())
    }

    /// The functions of the unit tests that only hidden cases run.
    pub fn hidden_tests(&self) -> BTreeSet<&str> {
        let functions = |hidden: bool| -> BTreeSet<&str> {
            let cases = self.cases.iter().filter(|case| case.hidden == hidden);
            let tests = cases.filter_map(|case| case.task.as_ref()?.test());
            tests.map(|test| &*test.function).collect()
        };
        &functions(true) - &functions(false)
    }

    /// The file and line of the first criterion that judges `case`.
    pub fn place_of(&self, case: &Case) -> String {
        let line = self.criteria_of(case).next().map_or(1, |one| one.line);
        format!("{}:{line}", self.origin.file_name)
    }

    /// The names of the programs, in a spec with several.
    pub fn program_names(&self) -> Vec<&str> {
        let of_dialogues = self.dialogues.values().map(|dialogue| &dialogue.program);
        let all = of_dialogues.chain(self.criteria.iter().map(|criterion| &criterion.program));
        all.flatten().map(String::as_str).unique().collect()
    }

    /// Whether any case needs a driver.
    pub fn has_tasks(&self) -> bool {
        self.cases.iter().any(|case| case.target.has_driver())
    }

    /// The frameworks that grading may need. Students choose their own among those of the language.
    pub fn test_frameworks(&self) -> Vec<Framework> {
        let of_criterion = |criterion: &Criterion| {
            let files = self.origin.files_at(criterion.test_files());
            let language = files.iter().find_map(File::language).or(self.language);
            match (&criterion.student_tests, language) {
                (Some(_), Some(language)) => language.driver.frameworks.to_vec(),
                _ => Framework::needed_by(&files),
            }
        };
        self.criteria.iter().flat_map(of_criterion).collect()
    }

    pub fn unit_test_files(&self) -> Vec<File> {
        let criteria = self.criteria.iter();
        Vec::from_iter(criteria.flat_map(|one| self.origin.files_at(&one.unit_tests)))
    }

    /// The names that the calls and the unit tests use.
    pub fn names_in_tasks(&self) -> HashSet<String> {
        let mut names = HashSet::new();
        for case in &self.cases {
            if let Some(Task::Call(call)) = &case.task {
                names.extend(call.names().map(|one| one.name.to_owned()));
            }
        }
        names.extend(code_in(&self.unit_test_files()).flat_map(|it| SourceFile::read(it).mentions));
        names
    }

    /// Marks the calls whose value a check looks at. The others may have none.
    pub(super) fn find_wanted_values(&mut self) {
        let reads_value = |path: &String| path.split('.').take(2).any(|name| name == "returned");
        let wants_value = |check: &Check| {
            matches!(check.assertion, Assertion::Returns { .. })
                || (check.formulas().iter()).any(|formula| formula.paths().iter().any(reads_value))
        };
        for at in 0..self.cases.len() {
            let is_wanted = self.checks_of(&self.cases[at]).any(wants_value);
            if let Some(Task::Call(call)) = &mut self.cases[at].task {
                call.wants_value = is_wanted;
            }
        }
    }

    /// Refuses a check that needs a call, or a file of results, where `case` has none.
    pub(super) fn validate_task(&self, check: &Check, case: &Case) -> Result<(), &'static str> {
        let is_call = case.target == Target::Calls;
        match check.assertion {
            Assertion::Returns { .. } | Assertion::Throws { .. } if !is_call => {
                Err("this check needs a `call`")
            }
            Assertion::PassesTest { .. }
                if check.file.is_none() && (is_call || !case.target.has_driver()) =>
            {
                Err("`passes_test` needs the `file` to which the runner writes JUnit XML")
            }
            _ if is_call && !case.args.is_empty() => {
                Err("a `call` takes no `args`, since `main` does not run")
            }
            _ if case.target.has_driver() && self.build.run.is_some() => Err(
                "calls and tests need grade's own build, so they do not go with `[build] run`; see `passes_test`",
            ),
            _ => Ok(()),
        }
    }

    /// Refuses keys for tests that do not go with the rest of `criterion`, or of the spec.
    pub(super) fn validate_tests(
        &self,
        criterion: &Criterion,
        span: Range<usize>,
    ) -> Result<(), SpecError> {
        let (has_units, has_own) = (
            !criterion.unit_tests.is_empty(),
            criterion.student_tests.is_some(),
        );
        let others = [
            criterion.input.is_some(),
            criterion.stdin.is_some() || criterion.stdin_file.is_some(),
            criterion.args.is_some(),
            criterion.call.is_some(),
            criterion.review,
        ];
        let runs_otherwise = others.contains(&true)
            || !criterion.cases.is_empty()
            || !criterion.dialogue.is_empty()
            || !criterion.check.is_empty();
        let errors = [
            (
                criterion.program.is_some()
                    && !criterion.dialogue.is_empty()
                    && criterion.source.is_empty(),
                "`program` belongs in the criterion's `[dialogue]` table",
            ),
            (
                has_units && has_own,
                "`unit_tests` and `student_tests` need a criterion each",
            ),
            (
                (has_units || has_own) && runs_otherwise,
                "tests are a criterion's cases and checks, so it can have no others, and no `review`",
            ),
            (
                !has_units && !criterion.tests.is_empty(),
                "`tests` chooses among `unit_tests`, which this criterion lacks",
            ),
            (
                (criterion.student_tests.iter())
                    .any(|own| own.faulty.is_empty() && own.valid.is_none()),
                "`student_tests` needs at least one faulty program, or `valid`",
            ),
            (
                has_own && self.solution.is_none(),
                "`student_tests` needs the spec's `solution`, which the tests must pass",
            ),
        ];
        match errors.into_iter().find(|(applies, _)| *applies) {
            Some((_, message)) => Err(SpecError::new(span, message)),
            None => Ok(()),
        }
    }
}

impl Case {
    /// Its target, and whether that is built apart for hidden cases: a program can read its own driver.
    pub fn build_key(&self) -> (&Target, bool) {
        (&self.target, self.hidden && self.task.is_some())
    }

    /// What runs in this case, as a report calls it.
    pub fn subject(&self) -> String {
        match (&self.task, &self.target) {
            (Some(task), _) => task.to_string(),
            (None, Target::Faulty(_) | Target::ValidTests(_)) => "your tests".to_owned(),
            (None, _) => "the program".to_owned(),
        }
    }
}
