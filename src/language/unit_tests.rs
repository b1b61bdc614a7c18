//! Unit tests, and the frameworks that find and run them.

use serde::{Deserialize, Serialize};

use super::syntax::{Node, Tree, blank, lists, tree_of};
use crate::files::File;

/// A test as its framework found it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct UnitTest {
    /// The same with every student's program. A function's nth test ends in `/#n`.
    pub id: String,
    /// Its name in a report, with its parameters.
    pub name: String,
    /// The name of its function or method.
    pub function: String,
    /// The model solution is known to pass it.
    #[serde(default)]
    pub is_proven: bool,
}

impl UnitTest {
    /// What the tests of one function have in common.
    pub fn function_id(&self) -> &str {
        self.id.split("/#").next().unwrap_or_default()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Framework {
    Pytest,
    Unittest,
    JUnit4,
    JUnit5,
}

impl Framework {
    /// Those that the tests in `files` need.
    pub fn needed_by(files: &[File]) -> Vec<Self> {
        let trees = Vec::from_iter(files.iter().filter_map(tree_of));
        (trees.first()).map_or(Vec::new(), |first| {
            (first.language.driver.frameworks_for)(&trees)
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Pytest => "pytest",
            Self::Unittest => "unittest",
            Self::JUnit4 => "JUnit 4",
            Self::JUnit5 => "JUnit 5",
        }
    }

    /// Its package in Debian and Ubuntu, unless it comes with the language.
    pub fn package(self) -> Option<&'static str> {
        match self {
            Self::Unittest => None,
            Self::Pytest => Some("python3-pytest"),
            Self::JUnit4 => Some("junit4"),
            Self::JUnit5 => Some("junit5"),
        }
    }

    /// The processor time that it may take to start, which a test's time limit does not count.
    pub fn startup_seconds(self) -> f64 {
        match self {
            Self::Unittest => 0.5,
            Self::Pytest | Self::JUnit4 => 1.5,
            Self::JUnit5 => 3.0,
        }
    }
}

/// Whether `file` is written for a framework. Only the framework can say which tests it holds.
pub fn has_tests(file: &File) -> bool {
    tree_of(file).is_some_and(|tree| (tree.language.driver.has_tests)(&tree))
}

/// Each definition of a function or method, with its decorators, and its name.
fn functions(tree: &Tree) -> impl Iterator<Item = (&str, Node<'_>)> {
    let all =
        (tree.code()).filter(|node| lists("function_definition method_declaration", node.kind()));
    all.filter_map(|node| {
        let decorated = node
            .parent()
            .filter(|outer| outer.kind() == "decorated_definition");
        Some((node.field("name")?.text(), decorated.unwrap_or(node)))
    })
}

/// `file` without the functions that are `unwanted`, and that nothing in it calls. Lines keep their numbers.
pub fn without_functions(file: &File, unwanted: impl Fn(&str) -> bool) -> File {
    let Some(tree) = tree_of(file) else {
        return file.clone();
    };
    let mut bytes = tree.text.clone().into_bytes();
    for (name, function) in functions(&tree).filter(|(name, _)| unwanted(name)) {
        let is_use = |token: Node| {
            token.text() == name
                && token.parent().is_none_or(|outer| {
                    !lists("function_definition method_declaration", outer.kind())
                })
        };
        if !tree.tokens().any(is_use) {
            let code = &mut bytes[function.bytes()];
            blank(code);
            // In Python, its class may have nothing else.
            if !tree.language.syntax.has_braces {
                code[0] = b'0';
            }
        }
    }
    File::new(&file.path, bytes)
}

/// Whether the test `function` in `files`, or a helper that it calls, asserts anything.
pub fn asserts(function: &str, files: &[File]) -> bool {
    let trees = Vec::from_iter(files.iter().filter_map(tree_of));
    let mut others = Vec::from_iter(trees.iter().flat_map(functions));
    let mut reached = Vec::from_iter(others.extract_if(.., |(name, _)| *name == function));
    // Nothing can be said of a test that is made as the file runs.
    if reached.is_empty() {
        return true;
    }
    while let Some((_, code)) = reached.pop() {
        for token in code.descendants().filter(|node| node.is_token()) {
            let is_helper = |(name, _): &mut (&str, Node)| *name == token.text();
            reached.extend(others.extract_if(.., is_helper));
            if is_assertion(token) {
                return true;
            }
        }
    }
    false
}

fn is_assertion(token: Node) -> bool {
    const STARTS: [&str; 4] = ["assert", "fail", "verify", "expect"];
    let word = token.text();
    let is_name = lists("identifier assert raise throw", token.kind());
    let is_use = token.role() != "name" || token.parent_kind() == "method_invocation";
    let follows = |sign| {
        token
            .tokens_after()
            .next()
            .is_some_and(|next| next.text() == sign)
    };
    match word {
        _ if !is_name => false,
        "assert" | "raise" | "throw" | "raises" | "warns" => true,
        // As in `@Test(expected = ...)`, and unlike a variable of that name.
        "expected" => token.parent_kind() == "element_value_pair",
        _ => is_use && follows("(") && STARTS.iter().any(|start| word.starts_with(start)),
    }
}
