//! From a submission to a program that can be run.

mod command;
mod custom;
mod drivers;
mod executable;
mod programs;

use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::{Result, bail};

pub use self::drivers::DriverJob;
pub use self::programs::{NotBuilt, Programs, TargetBuild};
pub use crate::toolchain::{BuildOutcome, Built};

use crate::files::File;
use crate::language::c::memory;
use crate::language::{Language, java};
use crate::parallel::locked;
use crate::process::Sandbox;
use crate::spec::Spec;
use crate::submission::{Content, Submission};
use crate::toolchain::{BuildRequest, MemoryChecker, Toolchain};

/// Builds submissions, sharing between them only what holds nothing of any student.
pub struct Builder {
    toolchains: HashMap<Language, Box<dyn Toolchain>>,
    /// The languages whose sample program has been built, each with its toolchain's name.
    proven: Mutex<HashMap<Language, Option<String>>>,
}

impl Default for Builder {
    fn default() -> Self {
        let toolchains = Language::ALL.iter().map(|&one| (one, (one.toolchain)()));
        Self {
            toolchains: toolchains.collect(),
            proven: Mutex::default(),
        }
    }
}

impl Builder {
    /// Makes a submission ready to run. An error is the machine's or the grader's fault.
    pub fn build(
        &self,
        submission: &Submission,
        spec: &Spec,
        sandbox: &Sandbox,
    ) -> Result<BuildOutcome> {
        let outcome = self.by_content(submission, spec, sandbox)?;
        self.finish(outcome, submission, spec, sandbox)
    }

    fn by_content(
        &self,
        submission: &Submission,
        spec: &Spec,
        sandbox: &Sandbox,
    ) -> Result<BuildOutcome> {
        let sources = &submission.sources;
        let (settings, limits) = (&spec.build, &spec.limits);
        let solution = &|| solution_sources(spec);
        match &*submission.content {
            Content::Nothing(why) => Ok(BuildOutcome::failed(why, "")),
            Content::Sources(language, target) => self.toolchains[language].build(&BuildRequest {
                sources,
                target,
                settings,
                limits,
                sandbox,
                solution,
            }),
            Content::Classes { files, main } => {
                java::prebuilt(files, main.as_deref(), settings, limits, sandbox)
            }
            Content::Executable(file) => executable::prepare(file, sandbox),
            Content::Files { others, run } => {
                let checks_memory = custom::checks_memory(sources, spec);
                memory::with_copies(checks_memory, |variant| {
                    custom::build(sources, others, run, spec, sandbox, solution, variant)
                })
            }
            Content::Command(argv) => command::prepare(argv, spec, sandbox),
        }
    }

    /// Does what follows a build in any language.
    fn finish(
        &self,
        mut outcome: BuildOutcome,
        submission: &Submission,
        spec: &Spec,
        sandbox: &Sandbox,
    ) -> Result<BuildOutcome> {
        match &mut outcome {
            BuildOutcome::Failed(error) => {
                self.prove_toolchain(submission, spec, sandbox)?;
                error.point_out_curly_quotes(&submission.sources);
                error.tidy(&secret_files(spec));
            }
            BuildOutcome::Built(built) => {
                if spec.build.lenient {
                    built.program.allow_windows_paths();
                    if let MemoryChecker::Copies(copies) = &mut built.memory {
                        copies.sanitized.program.allow_windows_paths();
                        if let Some(copy) = &mut copies.under_valgrind {
                            copy.program.allow_windows_paths();
                        }
                    }
                }
                let is_c = |file: &&File| file.language().is_some_and(|one| !one.manages_memory);
                built.c_sources = submission.sources.iter().filter(is_c).cloned().collect();
                let manages_memory =
                    |file: &File| file.language().is_some_and(|it| it.manages_memory);
                let is_bytecode = matches!(*submission.content, Content::Classes { .. });
                if is_bytecode
                    || !submission.sources.is_empty()
                        && submission.sources.iter().all(manages_memory)
                {
                    built.memory = MemoryChecker::Language;
                }
            }
        }
        Ok(outcome)
    }

    /// Fails unless the submission's toolchain builds a correct program, and returns its name.
    /// Only then does a failed build say something of the student's code.
    pub fn prove_toolchain(
        &self,
        submission: &Submission,
        spec: &Spec,
        sandbox: &Sandbox,
    ) -> Result<Option<String>> {
        let Content::Sources(_, target) = &*submission.content else {
            return Ok(None);
        };
        let Some(language) = Language::of_path(target.main.as_ref()) else {
            return Ok(None);
        };
        let mut proven = locked(&self.proven);
        if let Some(name) = proven.get(&language) {
            return Ok(name.clone());
        }
        let mut plain = Spec::default();
        plain.build.needs = spec.build.needs.clone();
        match self.by_content(&Submission::sample(language)?, &plain, sandbox)? {
            BuildOutcome::Built(built) => {
                Ok(proven.entry(language).or_insert(built.toolchain).clone())
            }
            BuildOutcome::Failed(error) => bail!(
                "this machine cannot build a correct {} program: {}",
                language.name(),
                error.first_error()
            ),
        }
    }
}

fn solution_sources(spec: &Spec) -> Vec<File> {
    let solution = spec
        .solution_path()
        .and_then(|path| Submission::open(&path, spec).ok());
    solution.map_or_else(Vec::new, |solution| solution.sources)
}

/// The spec's files that may hold the values of hidden cases: all but headers, which students have.
fn secret_files(spec: &Spec) -> Vec<File> {
    let hides = spec.hides_something();
    let files = spec.build.files.iter().map(|path| File::new(path, []));
    files.filter(|file| hides && !file.is_header()).collect()
}
