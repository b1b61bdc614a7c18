//! From a submission to a program that can be run.

use anyhow::{Result, bail};

use crate::process::{Program, Room, Sandbox};
use crate::report::BuildError;
use crate::spec::Spec;
use crate::submission::Submission;

/// Builds submissions, sharing between them only what holds nothing of any student.
#[derive(Default)]
pub struct Builder;

pub enum Outcome {
    Built(Built),
    /// The student's fault: no program, several programs, or a compile error.
    Failed(BuildError),
}

pub struct Built {
    pub room: Room,
    pub program: Program,
    /// Data files that came with the hand-in, for each run's working folder.
    pub data: Vec<(String, Vec<u8>)>,
    pub notes: Vec<String>,
}

impl Builder {
    /// An error is the machine's or the grader's fault, such as a missing compiler.
    pub fn build(&self, _: &Submission, _: &Spec, _: &Sandbox) -> Result<Outcome> {
        bail!("nothing can be built yet")
    }
}
