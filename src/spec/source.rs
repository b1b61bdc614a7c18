//! A criterion's `source` checks.

use schemars::JsonSchema;
use serde::Deserialize;

/// One demand on the source code. Where it has several keys, all must hold.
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
}

/// A kind of definition that needs a comment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Commented {
    Class,
    /// Functions, methods and constructors, `main` included.
    Function,
}
