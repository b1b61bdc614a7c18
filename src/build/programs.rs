//! All the programs that a spec's cases need from one submission.

use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;

use super::{BuildOutcome, Built};
use crate::language::driver::Task;
use crate::spec::{Case, Target};
use crate::toolchain::BuildError;

/// The program for each [`Case::build_key`]. One that was not built costs only the cases that need it.
#[derive(Default)]
pub struct Programs(pub IndexMap<(Target, bool), TargetBuild>);

pub struct TargetBuild {
    pub program: Result<Box<Built>, NotBuilt>,
    /// What its driver can do, in the order of the tasks' numbers.
    pub tasks: Vec<Task>,
    /// The tasks that were left out of its driver, each with the reason.
    pub refused: HashMap<Task, String>,
}

/// Why a case cannot be run.
#[derive(Debug, Clone)]
pub enum NotBuilt {
    Failed(BuildError),
    /// The submission lacks what the case needs. The text is a clause.
    Lacks(String),
    /// A driver needs source code, and the submission is built already.
    NeedsSource,
    /// It needs no run, since building settled it. An error is a clause that says what is wrong.
    Settled(Result<(), String>),
}

impl TargetBuild {
    pub fn none(why: NotBuilt) -> Self {
        Self {
            program: Err(why),
            tasks: Vec::new(),
            refused: HashMap::new(),
        }
    }
}

impl From<BuildOutcome> for TargetBuild {
    fn from(outcome: BuildOutcome) -> Self {
        match outcome {
            BuildOutcome::Built(built) => Self {
                program: Ok(built),
                ..Self::none(NotBuilt::NeedsSource)
            },
            BuildOutcome::Failed(error) => Self::none(NotBuilt::Failed(error)),
        }
    }
}

impl Programs {
    /// The program that runs `case`, and all that its driver can do.
    pub fn for_case(&self, case: &Case) -> Result<(&Built, &[Task]), NotBuilt> {
        let (target, is_hidden) = case.build_key();
        // `grade verify` makes up cases, whose calls no driver has.
        let unknown = || NotBuilt::Lacks("it is not among the spec's cases".into());
        let build = self
            .0
            .get(&(target.clone(), is_hidden))
            .ok_or_else(unknown)?;
        let refusal = case.task.as_ref().and_then(|task| build.refused.get(task));
        match (refusal, &build.program) {
            (Some(why), _) => Err(NotBuilt::Lacks(why.clone())),
            (None, Ok(_)) if case.task.iter().any(|task| !build.tasks.contains(task)) => {
                Err(unknown())
            }
            (None, Ok(built)) => Ok((built, &build.tasks)),
            (None, Err(why)) => Err(why.clone()),
        }
    }

    pub fn built(&self) -> impl Iterator<Item = &Built> {
        self.0
            .values()
            .filter_map(|build| build.program.as_deref().ok())
    }

    /// Whether they all read the clock that `grade` sets.
    pub fn follow_clock(&self) -> bool {
        self.built().all(|built| built.program.follows_clock)
    }

    pub fn notes(&self) -> Vec<String> {
        let notes = self.built().flat_map(|built| &built.notes);
        notes.unique().cloned().collect()
    }

    /// The first error of a compiler.
    pub fn error(&self) -> Option<&BuildError> {
        self.0.values().find_map(|build| match &build.program {
            Err(NotBuilt::Failed(error)) => Some(error),
            _ => None,
        })
    }

    /// Fails with the compiler's error if there is nothing else to say of any case.
    pub fn into_outcome(self) -> BuildOutcome<Self> {
        let all_failed = self
            .0
            .values()
            .all(|build| matches!(build.program, Err(NotBuilt::Failed(_))));
        match self.error() {
            Some(error) if all_failed => BuildOutcome::Failed(error.clone()),
            _ => BuildOutcome::Built(Box::new(self)),
        }
    }
}
