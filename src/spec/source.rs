//! A criterion's `source` checks.

use schemars::JsonSchema;
use serde::Deserialize;

use super::query::compile_query;
use crate::language::Language;

/// One assertion about the source code. Where it has several keys, all must hold.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SourceCheck {
    /// A class of this name is defined. The other keys then look only inside it.
    pub class: Option<String>,
    /// A function of this name is defined. The other keys then look only inside it.
    pub function: Option<String>,
    /// The same as `function`, for a member of `class`.
    pub method: Option<String>,
    /// The named function or method takes this many arguments.
    pub parameters: Option<usize>,
    /// At least this many functions besides `main` are defined and called. Methods count.
    pub functions: Option<usize>,
    /// There is an array of at least this many dimensions, in any of the language's forms.
    pub array_dimensions: Option<usize>,
    /// Each of these is used: the name of a function or type, or one of the groups `input`,
    /// `output`, `loops`, `recursion`, `goto` and `globals`.
    pub requires: Vec<String>,
    /// None of these is used. It takes the same names and groups as `requires`.
    pub forbids: Vec<String>,
    /// Each definition of these kinds has a comment above it.
    pub comments: Vec<Commented>,
    /// A tree-sitter query, which must match once unless `at_least` or `at_most` is given.
    pub query: Option<String>,
    /// The fewest matches of `query`.
    pub at_least: Option<usize>,
    /// The most matches of `query`; 0 forbids it.
    pub at_most: Option<usize>,
    /// What `query` finds, in words for the report, such as "a switch statement".
    pub describe: Option<String>,
}

impl SourceCheck {
    /// The function or method that the check is about.
    pub fn function_name(&self) -> Option<&str> {
        self.method.as_deref().or(self.function.as_deref())
    }

    /// Refuses a check that could never work, such as a query that does not parse.
    pub fn validate(&self, language: Option<Language>) -> Result<(), String> {
        let names_function = self.function_name().is_some();
        let assertions = [
            self.class.is_some() || names_function,
            self.functions.is_some() || self.array_dimensions.is_some(),
            !self.requires.is_empty() || !self.forbids.is_empty(),
            !self.comments.is_empty() || self.query.is_some(),
        ];
        let tunes_query =
            self.at_least.is_some() || self.at_most.is_some() || self.describe.is_some();
        let is_name = |name: &String| {
            !name.is_empty()
                && name
                    .chars()
                    .all(|c| c.is_alphanumeric() || "_.:$".contains(c))
        };
        let errors = [
            (
                tunes_query && self.query.is_none(),
                "`at_least`, `at_most` and `describe` need a `query`",
            ),
            (
                self.parameters.is_some() && !names_function,
                "`parameters` needs a `function` or a `method`",
            ),
            (
                !assertions.contains(&true),
                "this source check asks for nothing",
            ),
            (
                self.method.is_some() && self.function.is_some(),
                "give either `function` or `method`",
            ),
            (
                self.at_least
                    .zip(self.at_most)
                    .is_some_and(|(least, most)| least > most),
                "`at_least` is more than `at_most`",
            ),
            (
                self.array_dimensions
                    .is_some_and(|count| !(1..=4).contains(&count)),
                "`array_dimensions` must be from 1 to 4",
            ),
            (
                !self.requires.iter().chain(&self.forbids).all(is_name),
                "`requires` and `forbids` take bare names, such as \"sort\" or \"Math.pow\"",
            ),
            (
                self.function_name().is_some_and(|name| {
                    name.contains(['.', ':']) || name.contains('(') && !name.starts_with("operator")
                }),
                "give the function's bare name, with `class` and `parameters` for the rest",
            ),
        ];
        if let Some((_, error)) = errors.iter().find(|(applies, _)| *applies) {
            return Err((*error).to_owned());
        }
        match (&self.query, language) {
            (Some(text), Some(language)) => compile_query(text, language).map(drop),
            (Some(_), None) => Err("a `query` needs the spec's `language`".to_owned()),
            (None, _) => Ok(()),
        }
    }
}

/// A kind of definition that needs a comment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Commented {
    Class,
    /// Functions, methods and constructors, `main` included.
    Function,
}
