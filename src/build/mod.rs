//! From a submission to a program that can be run.

mod build_dir;
mod cache;
mod command;
mod custom;
mod executable;
mod installed;
mod java;
mod message;
mod native;
mod python;

use anyhow::Result;

use crate::language::Language;
use crate::process::{Program, Sandbox, Workspace};
use crate::report::BuildError;
use crate::spec::Spec;
use crate::submission::{Content, Submission};

/// Builds submissions, sharing between them only what holds nothing of any student.
#[derive(Default)]
pub struct Builder {
    compilers: native::Compilers,
    javacs: java::Services,
}

pub enum BuildOutcome {
    Built(Box<Built>),
    /// The student's fault: no program, an archive that is refused, or a compile error.
    Failed(BuildError),
}

pub struct Built {
    pub workspace: Workspace,
    pub program: Program,
    /// Data files that came with the submission, for each run's working folder.
    pub data: Vec<(String, Vec<u8>)>,
    pub notes: Vec<String>,
}

impl Builder {
    /// An error is the machine's or the grader's fault, such as a missing compiler.
    pub fn build(
        &self,
        submission: &Submission,
        spec: &Spec,
        sandbox: &Sandbox,
    ) -> Result<BuildOutcome> {
        let sources = &submission.sources;
        match &*submission.content {
            Content::Nothing(why) => Ok(BuildOutcome::failed(why, "")),
            Content::Sources(plan) => match plan.language {
                Language::C | Language::Cpp => {
                    native::build(&self.compilers, sources, plan, spec, sandbox)
                }
                Language::Java => java::build(&self.javacs, sources, plan, spec, sandbox),
                Language::Python => python::build(sources, plan, sandbox),
            },
            Content::Classes { files, main } => {
                java::prebuilt(files, main.as_deref(), spec, sandbox)
            }
            Content::Executable(file) => executable::prepare(file, sandbox),
            Content::Files(others) => custom::build(sources, others, spec, sandbox),
            Content::Command(argv) => command::prepare(argv, spec, sandbox),
        }
    }
}

impl BuildOutcome {
    fn failed(summary: &str, output: &str) -> Self {
        Self::Failed(BuildError {
            summary: summary.to_owned(),
            output: message::shorten(output),
        })
    }

    fn does_not_compile(output: &str) -> Self {
        Self::failed("The program does not compile.", output)
    }
}
