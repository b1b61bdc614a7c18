//! The spec language: what an instructor writes, loaded and checked before anything runs.

mod build;
mod cases;
mod cell_values;
mod check;
mod check_table;
mod contrast;
mod criterion;
mod data_files;
mod dialogue;
mod error;
mod expr;
mod expr_limits;
mod functions;
mod given_data;
mod late;
pub mod learn;
mod load;
mod location;
mod name;
mod query;
mod reader;
mod requires;
mod source;
mod target;
mod task;
mod validate;
mod verify;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

pub use build::*;
pub use cases::Case;
pub use cell_values::MOST_CELLS;
pub use check::{After, Assertion, Check, Need, Pauses, file_name_in};
pub use criterion::{Criterion, Split};
pub use dialogue::{Dialogue, InputStrategySettings, Play};
pub use error::SpecError;
pub use expr::{Expr, Formula, InputLine, Text, Variables, describe, from_toml, items_of};
pub use functions::with_regex;
pub use given_data::{Stdin, data_path};
pub use late::*;
pub use query::compile_query;
pub use reader::{Field, Reader, Shape};
pub use source::*;
pub use target::{Exceptions, Target};
pub use validate::RUN_VARIABLES;
pub use verify::*;

use crate::language::Language;
pub use crate::limits::Limits;
use crate::points::Points;

/// The newest format that this release reads.
const FORMAT: i64 = 1;

/// How to grade one assignment.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "A spec for grade", extend("required" = ["format", "criterion"]))]
pub struct Spec {
    /// The version of the spec language: 1.
    #[schemars(range(min = 1, max = 1))]
    format: i64,
    /// A short name for reports; the file's name without it.
    pub name: String,
    /// The heading of a report.
    pub title: String,
    /// The language in which the assignment is set.
    pub language: Option<Language>,
    /// The model solution: a file or folder, relative to the spec.
    pub solution: Option<String>,
    /// Sentences that every report ends with.
    pub notes: Vec<String>,
    pub build: BuildSettings,
    pub hand_in: SubmissionSettings,
    pub limits: Limits,
    pub late: Option<Late>,
    #[serde(rename = "help")]
    pub input_strategy: Option<InputStrategySettings>,
    /// What the grader types, each conversation under a name.
    #[serde(rename = "dialogue")]
    pub dialogues: IndexMap<String, Dialogue>,
    /// What the grader looks for in the output, each thing under a name.
    #[serde(rename = "read")]
    pub readers: IndexMap<String, Reader>,
    /// The rubric.
    #[serde(rename = "criterion")]
    pub criteria: Vec<Criterion>,
    pub verify: VerifySettings,
    /// The cases of all dialogues, in order.
    #[serde(skip)]
    pub cases: Vec<Case>,
    #[serde(skip)]
    pub origin: Origin,
}

/// Where a spec came from.
#[derive(Debug, Clone, Default)]
pub struct Origin {
    /// The file's name without its folder, such as `sums.toml`.
    pub file_name: String,
    pub text: String,
    /// The folder that its paths start from; `None` for a built-in spec.
    pub folder: Option<PathBuf>,
    /// Each file that grading needs besides the spec and the solution, by its path in the spec.
    pub files: BTreeMap<String, Vec<u8>>,
}

impl Origin {
    /// Where the spec and each of its `files` are on the disk.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let names = self.files.keys().chain([&self.file_name]);
        names.filter_map(|name| Some(self.folder.as_ref()?.join(name)))
    }
}

impl Spec {
    pub fn solution_path(&self) -> Option<PathBuf> {
        Some(self.origin.folder.as_ref()?.join(self.solution.as_ref()?))
    }

    /// The same spec with every case's clock set `seconds` later.
    pub fn later_by(&self, seconds: i64) -> Self {
        let mut later = self.clone();
        later
            .cases
            .iter_mut()
            .for_each(|case| case.clock += seconds);
        later
    }

    /// `case` with other variables. `None` if its dialogue cannot use them.
    pub fn case_with(&self, case: &Case, variables: Variables) -> Option<Case> {
        let dialogue = &self.dialogues[&case.dialogue];
        let error = |message| SpecError::new(0..0, message);
        let made = cases::make_case(&case.dialogue, dialogue, variables, &error).ok()?;
        Some(Case {
            clock: case.clock,
            ..made
        })
    }

    pub fn max_score(&self) -> Points {
        self.criteria.iter().map(|criterion| criterion.points).sum()
    }

    pub fn hides_something(&self) -> bool {
        self.cases.iter().any(|case| case.hidden) || self.criteria.iter().any(|one| one.hidden)
    }

    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.criteria.iter().flat_map(|criterion| &criterion.check)
    }

    /// The criteria that use the dialogue of `case`.
    pub fn criteria_of(&self, case: &Case) -> impl Iterator<Item = &Criterion> + Clone {
        (self.criteria.iter()).filter(|one| one.dialogue.has(&case.dialogue))
    }

    pub fn checks_of(&self, case: &Case) -> impl Iterator<Item = &Check> + Clone {
        self.criteria_of(case).flat_map(|one| &one.check)
    }

    pub fn cases_of(&self, criterion: &Criterion) -> impl Iterator<Item = &Case> + Clone {
        (self.cases.iter()).filter(|case| criterion.dialogue.has(&case.dialogue))
    }

    /// Whether grading runs the model solution for expected values.
    pub fn uses_solution(&self) -> bool {
        self.checks().any(Check::uses_solution)
    }

    /// Whether grading reads the model solution's output: for expected values, or for the words
    /// beside its answers.
    pub fn reads_solution(&self) -> bool {
        let is_there = || self.solution_path().is_some_and(|path| path.exists());
        let is_pattern = |reader| matches!(reader, &Reader::Regex(_));
        let may_learn =
            self.checks().any(Check::wants_answer) || self.readers.values().any(is_pattern);
        self.uses_solution() || may_learn && is_there()
    }

    /// Whether grading runs the model solution, for its output or to try calls and tests on it.
    pub fn needs_solution(&self) -> bool {
        self.reads_solution() || self.solution.is_some() && self.has_tasks()
    }

    /// The first case of `dialogue` that agrees with `case` on the variables that both have.
    pub fn matching_case(&self, case: &Case, dialogue: &str) -> Option<usize> {
        self.cases.iter().position(|other| {
            let mut variables = other.variables.iter().filter(|(name, _)| *name != "title");
            other.dialogue == dialogue
                && variables
                    .all(|(name, value)| case.variables.get(name).is_none_or(|own| own == value))
        })
    }

    /// A hash of the spec and of each file that grading relies on.
    pub fn fingerprint(&self) -> Result<String> {
        let mut hasher = blake3::Hasher::new();
        let mut add = |bytes: &[u8]| {
            hasher.update(blake3::hash(bytes).as_bytes());
        };
        add(self.origin.file_name.as_bytes());
        add(self.origin.text.as_bytes());
        self.origin.files.values().for_each(|bytes| add(bytes));
        if let Some(solution) = self.solution_path().filter(|_| self.needs_solution()) {
            for entry in walkdir::WalkDir::new(solution).sort_by_file_name() {
                let entry = entry.context("cannot read the model solution")?;
                if entry.path().is_file() {
                    add(&fs::read(entry.path())?);
                }
            }
        }
        Ok(hasher.finalize().to_string())
    }
}

/// The JSON Schema of a spec, for editors.
pub fn json_schema() -> String {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    format!(
        "{:#}\n",
        generator.into_root_schema_for::<Spec>().as_value()
    )
}
