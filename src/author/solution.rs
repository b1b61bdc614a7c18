//! A model solution, and what its source says of its output and its input.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;

use crate::build::{BuildOutcome, Programs};
use crate::grading::Grader;
use crate::language::Language;
use crate::output::wording::Wording;
use crate::source::{Node, Tree};
use crate::submission::Submission;

/// What a string literal does not print as it stands: its quotes, escapes and format fields.
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"^[a-zA-Z]*["']+|["']+$|\\[^"']|\n|%%|%[-+#0-9.*,$]*(n|[hlLz]*[a-zA-Z])|\{[^}]*\}"#,
    )
    .expect("the pattern is valid")
});

pub struct Solution {
    pub submission: Submission,
    pub built: Programs,
    pub trees: Vec<Tree>,
}

impl Solution {
    pub fn open(path: &Path, grader: &Grader) -> Result<Self> {
        let submission = Submission::open(path, &grader.spec)?;
        let built = match grader.build(&submission)? {
            BuildOutcome::Built(built) => *built,
            BuildOutcome::Failed(error) => {
                let (path, summary, output) = (path.display(), error.summary, error.output);
                bail!("the solution {path} cannot be run. {summary}\n{output}")
            }
        };
        Ok(Self {
            trees: Vec::from_iter(submission.sources.iter().filter_map(Tree::of_file)),
            submission,
            built,
        })
    }

    /// The language of the source. A C program may have headers, which are read as C++.
    pub fn language(&self) -> Option<Language> {
        let languages = self.trees.iter().map(|tree| tree.language);
        languages.min_by_key(|&language| language == Language::Cpp)
    }

    pub fn code(&self) -> Vec<Node<'_>> {
        self.trees.iter().flat_map(Tree::code).collect()
    }

    /// The string literals, cut at their escapes and format fields.
    pub fn stretches(&self) -> Vec<String> {
        let literals = self.code().into_iter().filter(|&node| {
            is_string(node) || node.kind() == "preproc_arg" && node.text().trim().starts_with('"')
        });
        let stretches = literals.flat_map(|literal| FIELD.split(literal.text().trim()));
        let stretches = stretches.filter(|stretch| !stretch.is_empty());
        stretches.map(|text| text.replace('\\', "")).collect()
    }

    pub fn wording(&self) -> Wording {
        let constants = self.code().into_iter().flat_map(|node| node.text().parse());
        Wording::new(&self.stretches(), constants.collect())
    }
}

pub fn is_string(node: Node) -> bool {
    node.is_named() && ["string", "string_literal"].contains(&node.kind())
}

/// The strings and characters that `code` compares with.
pub fn keywords<'a>(code: &[Node<'a>]) -> Vec<&'a str> {
    let is_keyword = |node: &&Node| {
        (is_string(**node) || node.kind().starts_with("char"))
            && (node.parent_kind().contains("case")
                || node.parent_kind() == "switch_label"
                || node.ancestors().any(|outer| outer.role() == "condition"))
    };
    let texts = code.iter().filter(is_keyword).map(|node| node.text());
    texts.map(|text| text.trim_matches(['"', '\''])).collect()
}
