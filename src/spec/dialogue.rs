//! The `[dialogue.NAME]` and `[help]` tables: what the grader types.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::expr::{Expr, Text};

/// A conversation with the program. Each of its cases is a fresh run.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Dialogue {
    /// The lines to type, one each time the program waits. `""` is a bare Enter, and `"{{ list }}"` gives a line for each item.
    pub input: Text,
    /// In a submission with several programs: the file that starts this one, or with `[build] run`, its command.
    pub program: Option<String>,
    /// End the input after the last line, as Ctrl-D does.
    pub end_input: bool,
    /// The whole input, through a pipe and with no terminal: a text, or a list of lines.
    pub stdin: Option<Text>,
    /// A file beside the spec to pipe in.
    pub stdin_file: Option<Text>,
    /// The command-line arguments.
    pub args: Text,
    /// Code in the submission's language to run in place of its `main`: an expression, or a list of statements that ends with one.
    pub call: Option<Text>,
    /// Files to put in the working folder: each name with its content.
    pub files: IndexMap<String, Text>,
    /// Files of any kind to copy to the working folder: each name with a path from the spec's folder.
    pub copy_files: IndexMap<String, Text>,
    /// The variables of each case. `title` names a case, and `hidden = true` hides it from students.
    #[schemars(with = "Vec<serde_json::Map<String, serde_json::Value>>")]
    pub cases: Vec<toml::Table>,
    /// A case for each value of a variable; with several variables, for each combination.
    pub each: IndexMap<String, Expr>,
    /// More cases, drawn from a seed: the same for every student.
    pub random: Option<Random>,
    /// Variables that are worked out from the others.
    pub define: IndexMap<String, Expr>,
    /// Run each case this many times, with a different clock each time.
    pub repeat: Option<usize>,
    /// After `input`, go on typing lines that depend on the replies.
    pub play: Option<Play>,
    /// No student's report shows these cases.
    pub hidden: bool,
}

/// Generated cases.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Random {
    /// How many cases.
    pub count: usize,
    /// Another seed gives other cases.
    #[serde(default)]
    pub seed: u64,
    /// How each variable is drawn.
    pub draw: IndexMap<String, Draw>,
}

/// A number from `from` to `to`, or one of `one_of`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Draw {
    /// The smallest number.
    pub from: Option<Expr>,
    /// The largest number.
    pub to: Option<Expr>,
    /// Digits after the point; whole numbers without it.
    pub decimals: u8,
    /// The values to choose from.
    pub one_of: Option<Expr>,
    /// Draw a list of this many values.
    pub length: Option<Expr>,
}

/// Input that depends on what the program said.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Play {
    /// The next line to type.
    pub next: Text,
    /// New values for the case's variables after each reply, worked out in order.
    #[serde(default)]
    pub update: IndexMap<String, Expr>,
    /// Stop when this holds for the latest reply.
    pub until: Expr,
    /// The most lines to type.
    pub turns: usize,
}

/// How to get a stuck program past one line of input, so that the rest can be judged.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Help")]
pub struct InputStrategySettings {
    /// The line of `input`, as it is written there, at which programs get stuck.
    pub key: String,
    /// What to try in its place, besides the keys that the program's prompt names.
    #[serde(default)]
    pub instead: Vec<String>,
}
