//! Telling a crash from an exit, and saying what happened in a beginner's words.

use serde::{Deserialize, Serialize};

use crate::process::{Ending, Limit, os};
use crate::spec::Limits;
use crate::text::shortened;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Crash {
    /// Where the run-time system's report begins; the end of the output if there is none.
    pub first_line: usize,
    pub explanation: String,
}

/// How run-time systems begin their report of a crash.
const REPORTS: [&str; 13] = [
    "Exception in thread \"",
    "Traceback (most recent call last)",
    "terminate called",
    "libc++abi: terminating",
    "' panicked at ",
    ") panicked at ",
    "Error: Could not find or load main class",
    "*** stack smashing detected",
    "*** buffer overflow detected",
    "free(): ",
    "malloc(): ",
    "double free or corruption",
    ": Assertion `",
];

const CAUSES: [(&[&str], &str); 7] = [
    (
        &[
            "NumberFormatException",
            "InputMismatchException",
            "invalid_argument",
            "ValueError",
        ],
        "it read text that is not a number as a number",
    ),
    (
        &["OutOfBounds", "out_of_range", "IndexError"],
        "an index was past the end of an array, list or string",
    ),
    (
        &["NullPointerException"],
        "it used a variable that was never given an object",
    ),
    (
        &["ArithmeticException", "ZeroDivisionError"],
        "it divided by zero",
    ),
    (
        &["StackOverflowError", "RecursionError"],
        "endless recursion is a likely cause",
    ),
    (
        &["NoSuchElementException"],
        "it read a value that was not there",
    ),
    (&["FileNotFound"], "it opened a file that is not there"),
];

/// The crash, if the run ended in one. Its report is looked for in `lines` from `from` on.
pub fn find(ending: Ending, lines: &mut Vec<String>, from: usize) -> Option<Crash> {
    let begins_report = |line: &String| REPORTS.iter().any(|start| line.contains(start));
    let report = lines[from..]
        .iter()
        .position(begins_report)
        .map(|at| from + at);
    let thrown = report.and_then(|at| exception_in(&lines[at..]));
    let explanation = match (ending, thrown) {
        (Ending::Exited(0) | Ending::Stopped(_), _) => return None,
        (_, Some(name)) => {
            let cause = CAUSES
                .iter()
                .find(|(names, _)| names.iter().any(|known| name.contains(known)));
            let cause = cause.map_or(String::new(), |(_, cause)| format!(": {cause}"));
            format!("it crashed with an uncaught {name}{cause}")
        }
        (Ending::Signalled(signal), None) => explain_signal(signal),
        (Ending::Exited(_), None) => {
            format!("it crashed: {}", shortened(lines[report?].trim(), 100))
        }
    };
    Some(Crash {
        first_line: match report {
            Some(at) => on_its_own_line(lines, at),
            None => lines.len(),
        },
        explanation,
    })
}

/// A prompt with no newline may stand before the report. It is the program's own, so the two part.
fn on_its_own_line(lines: &mut Vec<String>, at: usize) -> usize {
    let start = REPORTS[..4].iter().find_map(|start| lines[at].find(start));
    let Some(start @ 1..) = start else {
        return at;
    };
    let report = lines[at].split_off(start);
    lines.insert(at + 1, report);
    at + 1
}

fn exception_in(report: &[String]) -> Option<String> {
    let first = &report[0];
    let name = if let Some((_, rest)) = first.split_once("Exception in thread \"") {
        rest.split_once("\" ")?
            .1
            .split(':')
            .next()?
            .rsplit('.')
            .next()?
    } else if first.contains("Traceback") {
        report[1..]
            .iter()
            .find(|line| line.starts_with(char::is_alphabetic))?
            .split(':')
            .next()?
    } else {
        first
            .split_once("instance of '")?
            .1
            .split('\'')
            .next()?
            .trim_start_matches("std::")
    };
    Some(shortened(name.trim(), 60))
}

fn explain_signal(signal: i32) -> String {
    let (name, cause) = match signal {
        os::SIGSEGV | os::SIGBUS => (
            "segmentation fault",
            "an index past the end of an array, a bad pointer or endless recursion is a likely cause",
        ),
        os::SIGFPE => (
            "arithmetic error",
            "it divided by zero, or took a remainder by zero",
        ),
        os::SIGABRT => (
            "aborted",
            "an assertion failed, or it wrote past the end of an array",
        ),
        os::SIGILL | os::SIGTRAP => (
            "illegal instruction",
            "a function that lacks its return is a likely cause",
        ),
        other => return format!("it was ended by signal {other}"),
    };
    format!("it crashed ({name}): {cause}")
}

pub fn explain_limit(limit: Limit, limits: &Limits) -> String {
    match limit {
        Limit::CpuTime => format!(
            "it ran out of time while computing (the limit is {} s): look for a loop that never ends",
            limits.cpu_seconds
        ),
        Limit::WallTime => format!(
            "it ran out of time, neither reading input nor ending (the limit is {} s)",
            limits.wall_seconds
        ),
        Limit::Memory => format!(
            "it used too much memory and was stopped (the limit is {} MB)",
            limits.memory_mb
        ),
        Limit::Output => format!(
            "it printed too much and was stopped (the limit is {} KB): look for a loop that never ends",
            limits.output_kb
        ),
        Limit::FileSize => format!(
            "it wrote too much to a file and was stopped (the limit is {} MB)",
            limits.file_mb
        ),
        Limit::Processes => format!(
            "it started too many processes, and all were stopped (the limit is {})",
            limits.processes
        ),
    }
}
