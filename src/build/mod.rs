//! From a submission to a program that can be run.

mod command;
mod custom;
mod drivers;
mod executable;
mod programs;

use std::collections::HashMap;

use anyhow::Result;

pub use self::drivers::DriverJob;
pub use self::programs::{NotBuilt, Programs, TargetBuild};
pub use crate::toolchain::{BuildOutcome, Built};

use crate::language::{Language, java};
use crate::process::Sandbox;
use crate::spec::Spec;
use crate::submission::{Content, Submission};
use crate::toolchain::{BuildRequest, Toolchain};

/// Builds submissions, sharing between them only what holds nothing of any student.
pub struct Builder {
    toolchains: HashMap<Language, Box<dyn Toolchain>>,
}

impl Default for Builder {
    fn default() -> Self {
        let toolchains = Language::ALL.iter().map(|&one| (one, (one.toolchain)()));
        Self {
            toolchains: toolchains.collect(),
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
        let sources = &submission.sources;
        let (settings, limits) = (&spec.build, &spec.limits);
        let outcome = match &*submission.content {
            Content::Nothing(why) => Ok(BuildOutcome::failed(why, "")),
            Content::Sources(language, target) => self.toolchains[language].build(&BuildRequest {
                sources,
                target,
                settings,
                limits,
                sandbox,
            }),
            Content::Classes { files, main } => {
                java::prebuilt(files, main.as_deref(), settings, limits, sandbox)
            }
            Content::Executable(file) => executable::prepare(file, sandbox),
            Content::Files(others) => custom::build(sources, others, spec, sandbox),
            Content::Command(argv) => command::prepare(argv, spec, sandbox),
        };
        Ok(outcome?.shortened())
    }
}
