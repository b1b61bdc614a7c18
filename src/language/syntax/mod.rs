//! Syntax trees, and the outline of what a program defines and uses, for any language.

pub mod calls;
pub mod definitions;
pub mod mentions;
mod outline;
mod tree;

pub use outline::{Outline, ScopeId, Use};
pub use tree::{Node, Tree, tree_of};

/// What differs between languages in reading source.
pub struct SyntaxRules {
    /// What stands between a class and its member in a report.
    pub member_separator: &'static str,
    /// Whether blocks have braces. Such a language defines no function inside another.
    pub has_braces: bool,
    /// Whether the code at the top of a file runs, with no `main`.
    pub is_script: bool,
    /// The names of a method's first parameter, where methods declare their receiver.
    pub receivers: &'static [&'static str],
    /// How to write true and false.
    pub booleans: (&'static str, &'static str),
    pub empty_statement: &'static str,
    /// Whether a name declares a variable in its parent node.
    pub declares_variable: fn(Node, Node) -> bool,
    /// Whether a node makes a variable, not a constant, that every function shares.
    pub is_global: for<'a> fn(&Outline<'a>, Node<'a>, ScopeId) -> bool,
    /// Whether a use of a name reads input, or writes output.
    pub uses_stream: for<'a> fn(&Outline<'a>, &Use<'a>, Stream) -> bool,
    /// Whether a definition is described somewhere other than in a comment above it.
    pub is_documented: fn(&definitions::Definition) -> bool,
    /// The other names that a file's imports give, as in `import math as m`.
    pub aliases: for<'a> fn(&'a Tree) -> Vec<Alias<'a>>,
    /// How deeply a node nests lists, in a language that declares no types.
    pub list_depth: Option<fn(Node, usize) -> usize>,
}

/// A name that stands for `name`, which may come from a `module`.
pub struct Alias<'a> {
    pub alias: &'a str,
    pub module: Option<&'a str>,
    pub name: &'a str,
}

#[derive(Clone, Copy)]
pub enum Stream {
    Input,
    Output,
}

/// Whether a list of names, separated by spaces, has `name`.
pub fn lists(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

/// Fills `code` with spaces, and keeps its lines.
pub fn blank(code: &mut [u8]) {
    let bytes = code.iter_mut().filter(|byte| **byte != b'\n');
    bytes.for_each(|byte| *byte = b' ');
}
