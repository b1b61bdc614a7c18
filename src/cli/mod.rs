//! The command line.

mod reference;
mod single;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::{process, report};

const COULD_NOT_GRADE: u8 = 2;
const INTERRUPTED: u8 = 130;

/// Talks to a student's console program as a person would, and prints a rubric score
#[derive(Debug, Parser)]
#[command(
    name = "grade",
    version,
    args_conflicts_with_subcommands = true,
    arg_required_else_help = true
)]
#[command(after_help = "Exit codes: 0 no point lost, 1 points lost, 2 could not grade.")]
struct Cli {
    #[command(subcommand)]
    task: Option<Task>,
    #[command(flatten)]
    single: single::Args,
}

#[derive(Debug, Subcommand)]
enum Task {
    /// Play a built-in reference program
    Reference(reference::Args),
    /// Print the JSON Schema of a spec, for editors
    Schema,
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.task {
        None => single::run(cli.single),
        Some(Task::Reference(args)) => reference::run(args),
        Some(Task::Schema) => print(&crate::spec::json_schema()),
    };
    result.unwrap_or_else(|error| {
        if process::interrupted() {
            return ExitCode::from(INTERRUPTED);
        }
        let reader_left = error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        if !reader_left {
            let lines: Vec<String> = format!("{error:#}")
                .lines()
                .map(|line| report::printable(line).to_string())
                .collect();
            eprintln!("error: {}", lines.join("\n"));
        }
        ExitCode::from(COULD_NOT_GRADE)
    })
}

fn print(text: &str) -> anyhow::Result<ExitCode> {
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
