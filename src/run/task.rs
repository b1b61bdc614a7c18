//! What a driver is given for one run, and what it reports.

use std::fmt;
use std::hash::{BuildHasher, RandomState};

use serde::{Deserialize, Serialize};

use crate::language::driver::{TASK_FILE, Task};

/// What became of a call or a test.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskResult {
    /// The values of a call's last line; none if no check wants them.
    Returned(Vec<Returned>),
    /// A call threw an exception. `types` starts with its own type, and goes on with the bases.
    Threw {
        types: Vec<String>,
        message: String,
    },
    /// A test passed. The driver proves it with the secret, which is dropped here.
    Passed(String),
    Failed(String),
    /// A test ended in an exception that is no failed assertion. The test itself may be at fault.
    Errored(String),
    /// It could not be run, as when the function is missing.
    Refused(String),
    /// The program ended, or was stopped, before the driver could report.
    Unfinished,
    /// No driver was built, since the submission has no source code.
    NeedsSource,
    /// Whether any of a student's tests failed on a faulty program.
    Exposed(bool),
}

/// A value from any language. Numbers are text, so that no digit is lost.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Returned {
    Null,
    Bool(bool),
    Int(String),
    /// A number of single precision.
    Float(String),
    Double(String),
    Text(String),
    List(Vec<Returned>),
    Set(Vec<Returned>),
    Map(Vec<(Returned, Returned)>),
    /// Words for what no spec can write down, such as "a pointer".
    Other(String),
}

/// The tasks of one run, and for each a secret that the driver shows only if the test passes.
pub struct TaskOrder {
    secrets: Vec<String>,
    /// The file to put in the working folder. The driver removes it before any student's code runs.
    pub file: (String, Vec<u8>),
}

impl TaskOrder {
    pub fn new<'a>(tasks: impl IntoIterator<Item = &'a Task>) -> Self {
        let (random, mut secrets, mut words) = (RandomState::new(), Vec::new(), Vec::new());
        for (number, task) in tasks.into_iter().enumerate() {
            secrets.push(format!("{:x}", random.hash_one(number)));
            words.push(secrets[number].clone());
            words.extend(match task {
                Task::Call(call) => [
                    call.statements.join("\n"),
                    call.last.clone(),
                    if call.wants_value { "value" } else { "" }.to_owned(),
                ],
                Task::Test(test) => [test.file.clone(), test.class.clone(), test.name.clone()],
            });
        }
        Self {
            secrets,
            file: (TASK_FILE.to_owned(), words.join("\0").into_bytes()),
        }
    }

    /// Reads the driver's results, in the order of the tasks. A pass without the secret is none.
    pub fn results(&self, lines: &[String]) -> Vec<TaskResult> {
        let mut results = Vec::new();
        for result in lines
            .iter()
            .filter_map(|line| serde_json::from_str(line).ok())
        {
            results.extend(match result {
                TaskResult::Passed(secret) => (self.secrets.get(results.len()) == Some(&secret))
                    .then(|| TaskResult::Passed(String::new())),
                TaskResult::NeedsSource | TaskResult::Exposed(_) => None,
                other => Some(other),
            });
        }
        results
    }
}

impl TaskResult {
    /// The value of a call. Several values make a list.
    pub fn value(&self) -> Option<Returned> {
        match self {
            Self::Returned(values) if values.len() > 1 => Some(Returned::List(values.clone())),
            Self::Returned(values) => values.first().cloned(),
            _ => None,
        }
    }
}

/// Says what happened, in words that can follow "the call" or "the test".
impl fmt::Display for TaskResult {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self, self.value()) {
            (_, Some(value)) => write!(out, "returned {value}"),
            (Self::Returned(_), _) => write!(out, "returned as usual"),
            (Self::Threw { types, message }, _) => {
                let colon = if message.is_empty() { "" } else { ": " };
                write!(
                    out,
                    "threw {}{colon}{message}",
                    types.first().map_or("an exception", String::as_str)
                )
            }
            (Self::Passed(_), _) => write!(out, "passed"),
            (Self::Failed(message) | Self::Errored(message), _) => write!(out, "failed: {message}"),
            (Self::Refused(why), _) => write!(out, "cannot be run: {why}"),
            (Self::NeedsSource, _) => write!(out, "cannot be run without the source code"),
            (Self::Exposed(true), _) => write!(out, "exposed the fault"),
            (Self::Exposed(false), _) => write!(out, "did not expose the fault"),
            (Self::Unfinished, _) => write!(out, "did not finish"),
        }
    }
}

impl fmt::Display for Returned {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let listed = |items: &[Self]| {
            items
                .iter()
                .map(Self::to_string)
                .collect::<Vec<_>>()
                .join(", ")
        };
        match self {
            Self::Null => write!(out, "nothing"),
            Self::Bool(truth) => write!(out, "{truth}"),
            Self::Int(text) | Self::Other(text) => write!(out, "{text}"),
            Self::Float(text) => write!(out, "{:?}", text.parse().unwrap_or(f32::NAN)),
            Self::Double(text) => write!(out, "{:?}", text.parse().unwrap_or(f64::NAN)),
            Self::Text(text) => write!(out, "{text:?}"),
            Self::List(items) => write!(out, "[{}]", listed(items)),
            Self::Set(items) => write!(out, "{{{}}}", listed(items)),
            Self::Map(pairs) => {
                let pairs: Vec<String> = pairs
                    .iter()
                    .map(|(key, value)| format!("{key}: {value}"))
                    .collect();
                write!(out, "{{{}}}", pairs.join(", "))
            }
        }
    }
}
