//! What the source code says, read with tree-sitter. Pure: it starts no process.
//!
//! [`syntax`] parses, [`outline`] gathers what is defined and used, [`scope`] narrows that to a class
//! or function, and each check has a file of its own.

mod arrays;
mod calls;
mod comments;
mod definitions;
mod evidence;
mod functions;
mod highlight;
mod mentions;
mod outline;
mod query;
mod scope;
mod streams;
mod syntax;
#[cfg(test)]
mod tests;
mod usage;

use std::ops::Range;

pub use evidence::counted;
pub use highlight::{Token, highlight};
pub use syntax::{Node, Tree};

use crate::language::Language;
use crate::report::Evidence;
use crate::spec::SourceCheck;
use crate::submission::File;
use outline::Outline;
use scope::Scope;

/// The most bytes of source that are read; more than that is left to a person.
const LARGEST: usize = 1 << 20;

/// The parsed files of one submission.
pub struct Sources {
    trees: Vec<Tree>,
    /// Each macro's name and parsed body, which the grammar leaves as text.
    macros: Vec<(String, Tree)>,
}

/// What one source check found.
pub struct Finding {
    pub passed: bool,
    /// What failed, and then, with no `expected`, what was seen that a marker may want listed.
    pub evidence: Vec<Evidence>,
}

impl Sources {
    /// `None` when no file is in a language that can be read, or there is too much to read.
    pub fn parse(files: &[File]) -> Option<Self> {
        if files.iter().map(|file| file.bytes.len()).sum::<usize>() > LARGEST {
            return None;
        }
        let trees: Vec<_> = files.iter().filter_map(Tree::of_file).collect();
        let macros = trees
            .iter()
            .flat_map(Tree::code)
            .filter_map(parse_macro)
            .collect();
        (!trees.is_empty()).then_some(Self { trees, macros })
    }

    pub fn check(&self, check: &SourceCheck) -> Finding {
        let outline = Outline::of(self);
        let scope = match Scope::of(&outline, check) {
            Ok(scope) => scope,
            Err(missing) => return missing,
        };
        let mut findings = Vec::new();
        if let Some(count) = check.functions {
            findings.push(functions::check(&scope, count));
        }
        if let Some(count) = check.array_dimensions {
            findings.push(arrays::check(&scope, &self.macros, count));
        }
        findings.extend(
            check
                .requires
                .iter()
                .map(|name| usage::require(&scope, name)),
        );
        if !check.forbids.is_empty() {
            findings.push(usage::forbid(&scope, &check.forbids));
        }
        if !check.comments.is_empty() {
            findings.push(comments::check(&scope, &check.comments));
        }
        if let Some(text) = &check.query {
            findings.push(query::check(&scope, &self.trees, text, check));
        }
        if findings.is_empty() {
            return scope.exists();
        }
        findings.sort_by_key(|finding| finding.passed);
        Finding {
            passed: findings.iter().all(|finding| finding.passed),
            evidence: findings
                .into_iter()
                .flat_map(|finding| finding.evidence)
                .collect(),
        }
    }
}

/// The name and extent of each function and method in a file, outer ones first.
pub fn functions_in(tree: &Tree) -> Vec<(&str, Range<usize>)> {
    let all = definitions::of(tree).into_iter();
    let functions = all.filter(|one| one.kind == definitions::Kind::Function);
    functions.map(|one| (one.name.text(), one.bytes)).collect()
}

/// The body as a statement and as a type, since it may be either.
fn parse_macro(node: Node) -> Option<(String, Tree)> {
    if !["preproc_def", "preproc_function_def"].contains(&node.kind()) {
        return None;
    }
    let body = node
        .field("value")?
        .text()
        .replace("\\\r\n", " ")
        .replace("\\\n", " ");
    if !body.contains(char::is_alphabetic) {
        return None;
    }
    let text = format!("void _() {{ {body}\n; }}\nvoid _() {{ {body}\n_; }}");
    let tree = Tree::parse(&node.tree.path, text, node.tree.language)?;
    Some((node.field("name")?.text().to_owned(), tree))
}

/// Why `check` could never work, such as a query that does not parse.
pub fn validate(check: &SourceCheck, language: Option<Language>) -> Result<(), String> {
    let names_function = check.function_name().is_some();
    let demands = [
        check.class.is_some() || names_function,
        check.functions.is_some() || check.array_dimensions.is_some(),
        !check.requires.is_empty() || !check.forbids.is_empty(),
        !check.comments.is_empty() || check.query.is_some(),
    ];
    let tunes_query =
        check.at_least.is_some() || check.at_most.is_some() || check.describe.is_some();
    let is_name = |name: &String| {
        !name.is_empty()
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "_.:$".contains(c))
    };
    let mistakes = [
        (
            tunes_query && check.query.is_none(),
            "`at_least`, `at_most` and `describe` need a `query`",
        ),
        (
            check.parameters.is_some() && !names_function,
            "`parameters` needs a `function` or a `method`",
        ),
        (
            !demands.contains(&true),
            "this source check asks for nothing",
        ),
        (
            check.method.is_some() && check.function.is_some(),
            "give either `function` or `method`",
        ),
        (
            check
                .at_least
                .zip(check.at_most)
                .is_some_and(|(least, most)| least > most),
            "`at_least` is more than `at_most`",
        ),
        (
            check
                .array_dimensions
                .is_some_and(|count| !(1..=4).contains(&count)),
            "`array_dimensions` must be from 1 to 4",
        ),
        (
            !check.requires.iter().chain(&check.forbids).all(is_name),
            "`requires` and `forbids` take bare names, such as \"sort\" or \"Math.pow\"",
        ),
        (
            check.function_name().is_some_and(|name| {
                name.contains(['.', ':']) || name.contains('(') && !name.starts_with("operator")
            }),
            "give the function's bare name, with `class` and `parameters` for the rest",
        ),
    ];
    if let Some((_, mistake)) = mistakes.iter().find(|(is_made, _)| *is_made) {
        return Err((*mistake).to_owned());
    }
    match (&check.query, language) {
        (Some(text), Some(language)) => query::compile(text, language).map(drop),
        (Some(_), None) => Err("a `query` needs the spec's `language`".to_owned()),
        (None, _) => Ok(()),
    }
}
