//! Drivers: generated programs that call a student's functions, or run unit tests on them.
//!
//! A driver makes one call in each run, or runs some tests. It gets the call's number as its last
//! argument, or the details in [`TASK_FILE`], and writes what happened to [`RESULT_FILE`] as lines of JSON.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use anyhow::Result;

use super::syntax::{Tree, definitions, tree_of};
use super::unit_tests::{Framework, UnitTest};
use crate::files::File;
use crate::text::shortened;
use crate::toolchain::{BuildOutcome, BuildRequest, Toolchain};

pub const TASK_FILE: &str = ".grade-task";
pub const RESULT_FILE: &str = ".grade-result";
/// The line by which a driver says that a statement outside the program's functions takes long.
pub const SLOW_START: &str = "\"slow_start\"";
/// The last argument with which a driver cuts such a statement short, after a run that it spoiled.
pub const HURRY: &str = "hurry";

pub struct DriverRules {
    /// Builds the student's code with a driver for the tasks.
    pub build: fn(&DriverRequest) -> Result<BuildOutcome>,
    /// Finds the tasks that the errors of a failed build are in: each one's number, and its error.
    pub blame: fn(&DriverRequest, &str) -> Vec<(usize, String)>,
    pub frameworks: &'static [Framework],
    /// Fails if one of `frameworks` is not installed.
    pub require: fn(Framework) -> Result<()>,
    /// Those of `frameworks` that some files of tests need.
    pub frameworks_for: fn(&[Tree]) -> Vec<Framework>,
    /// Whether a file is written for one of them.
    pub has_tests: fn(&Tree) -> bool,
}

pub struct DriverRequest<'a> {
    pub toolchain: &'a dyn Toolchain,
    /// The student's program, as it would be built without a driver.
    pub program: BuildRequest<'a>,
    /// Only calls, or only tests.
    pub tasks: &'a [&'a Task],
    /// The files of the tests, and what they need.
    pub test_files: &'a [File],
    /// If the tests are a student's: that student's versions of the program's files, for which
    /// they were written. Those may have other names, folders or packages.
    pub written_for: Option<&'a [File]>,
    /// The names that the assignment gives its source files.
    pub expected_files: &'a [String],
    pub role: ProgramRole,
}

/// Whose program a driver is built with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProgramRole {
    /// What it lacks, or what does not compile, costs only the tasks that need it.
    Student,
    /// The spec's own, which must be whole.
    Model,
    /// There is none, and all that the tests want of it is made up.
    Absent,
}

/// What a driver does in one run.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Task {
    Call(Call),
    Test(UnitTest),
}

/// Some lines of code in the submission's language.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Call {
    /// What runs before the last line.
    pub statements: Vec<String>,
    pub last: String,
    /// Whether a check looks at the value of the last line, which must then be an expression.
    pub wants_value: bool,
}

impl DriverRequest<'_> {
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.tasks.iter().filter_map(|task| match task {
            Task::Call(call) => Some(call),
            Task::Test(_) => None,
        })
    }

    /// The frameworks that the tests need; none for calls.
    pub fn frameworks(&self) -> Vec<Framework> {
        Framework::needed_by(self.test_files)
    }
}

impl Task {
    pub fn test(&self) -> Option<&UnitTest> {
        match self {
            Self::Test(test) => Some(test),
            Self::Call(_) => None,
        }
    }

    /// A test's name, or a call's code on one line.
    pub fn name(&self) -> String {
        match self {
            Self::Test(test) => test.name.clone(),
            Self::Call(call) => {
                let lines = call
                    .lines()
                    .flat_map(str::lines)
                    .map(|line| line.trim().trim_end_matches(';'));
                lines.collect::<Vec<_>>().join("; ")
            }
        }
    }
}

impl fmt::Display for Task {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let kind = if let Self::Call(_) = self {
            "call"
        } else {
            "test"
        };
        write!(out, "the {kind} `{}`", shortened(&self.name(), 400))
    }
}

impl Call {
    /// Its lines, in order.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.statements
            .iter()
            .chain([&self.last])
            .map(String::as_str)
    }

    /// Each name outside quotes, with the code before and after it.
    pub fn names(&self) -> impl Iterator<Item = NameUse<'_>> {
        self.lines().flat_map(names_in)
    }
}

/// A name in a line of code.
pub struct NameUse<'a> {
    pub before: &'a str,
    pub name: &'a str,
    pub after: &'a str,
}

impl NameUse<'_> {
    /// Whether no object, class or namespace stands before it.
    pub fn is_bare(&self) -> bool {
        ![".", "->", "::"]
            .iter()
            .any(|sign| self.before.trim_end().ends_with(sign))
    }

    pub fn is_called(&self) -> bool {
        self.after.trim_start().starts_with('(')
    }
}

/// Each character of a line of code that is outside quotes, with its offset.
pub fn outside_quotes(code: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quote, mut is_escaped) = (None, false);
    code.char_indices().filter(move |&(_, c)| {
        let was_outside = quote.is_none();
        match quote {
            Some(open) if c == open && !is_escaped => quote = None,
            None if c == '"' || c == '\'' => quote = Some(c),
            _ => {}
        }
        is_escaped = c == '\\' && !is_escaped;
        was_outside && quote.is_none()
    })
}

fn names_in(code: &str) -> impl Iterator<Item = NameUse<'_>> {
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    outside_quotes(code).filter_map(move |(start, c)| {
        let (before, rest) = code.split_at(start);
        if !is_part(c) || c.is_numeric() || before.ends_with(is_part) {
            return None;
        }
        let (name, after) = rest.split_at(rest.find(|c| !is_part(c)).unwrap_or(rest.len()));
        Some(NameUse {
            before,
            name,
            after,
        })
    })
}

/// A line of code with a prefix before each bare name for which `prefix_of` has one.
pub fn with_prefixes(line: &str, prefix_of: impl Fn(&NameUse) -> Option<String>) -> String {
    let (mut code, mut copied) = (String::new(), 0);
    for one in names_in(line).filter(NameUse::is_bare) {
        if let Some(prefix) = prefix_of(&one) {
            code.extend([&one.before[copied..], &prefix]);
            copied = one.before.len();
        }
    }
    code + &line[copied..]
}

/// The names of the functions, methods, classes and macros that a file defines.
pub fn defined_in(file: &File) -> BTreeSet<String> {
    let names = |tree: Tree| {
        let all = definitions::of(&tree);
        all.iter().map(|one| one.name.text().to_owned()).collect()
    };
    tree_of(file).map_or_else(BTreeSet::new, names)
}

/// `file` with nothing in the braces of its `main`, which may use a function that is missing.
/// Lines keep their numbers, and the preprocessor keeps its lines.
pub fn with_empty_main(file: &File) -> File {
    let Some(tree) = tree_of(file).filter(|tree| tree.text.contains("main")) else {
        return file.clone();
    };
    let mut bytes = tree.text.clone().into_bytes();
    for main in definitions::of(&tree).iter().filter(|one| one.is_main()) {
        let mut tokens = main
            .name
            .tokens_after()
            .skip_while(|token| token.text() != "{");
        let (open, mut depth) = (tokens.next(), 1);
        let close = tokens.find(|token| {
            depth += i32::from(token.kind() == "{") - i32::from(token.kind() == "}");
            depth == 0
        });
        if let Some((open, close)) = open.zip(close) {
            let lines =
                bytes[open.bytes().end..close.bytes().start].split_mut(|&byte| byte == b'\n');
            lines
                .filter(|line| !line.trim_ascii_start().starts_with(b"#"))
                .for_each(|line| line.fill(b' '));
        }
    }
    File::new(&file.path, bytes)
}

/// `name`, and the functions that use it directly or through others.
pub fn users_of<'a>(name: &'a str, trees: &'a [Tree]) -> BTreeSet<&'a str> {
    let mut users: HashMap<&str, Vec<&str>> = HashMap::new();
    for function in trees.iter().flat_map(definitions::of) {
        let tokens = function.head.descendants().filter(|node| node.is_token());
        for token in tokens.filter(|_| function.is_callable()) {
            users
                .entry(token.text())
                .or_default()
                .push(function.name.text());
        }
    }
    let (mut found, mut next) = (BTreeSet::new(), vec![name]);
    while let Some(name) = next.pop() {
        found.insert(name);
        next.extend(users.remove(name).unwrap_or_default());
    }
    found
}

/// The file of `program` that `file` is another version of: its namesake, or the one that
/// defines most of the same names.
pub fn counterpart<'a>(file: &File, program: &'a [File]) -> Option<&'a File> {
    let own = defined_in(file);
    let likeness = |other: &File| {
        let shared = defined_in(other)
            .into_iter()
            .filter(|name| own.contains(name));
        let shared = shared.filter(|name| name != "main" && !name.starts_with("__"));
        (other.name() == file.name(), shared.count())
    };
    let best = program.iter().max_by_key(|other| likeness(other));
    best.filter(|other| likeness(other) > (false, 0))
}
