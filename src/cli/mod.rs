//! The command line.

mod batch;
mod course;
mod doctor;
mod export;
mod init;
mod logging;
mod manual;
mod merge;
mod reference;
mod review;
mod serve;
mod similar;
mod single;
mod verify;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::GradeError;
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
    /// Grade a whole class, from the LMS's download to a gradebook
    Batch(batch::Args),
    /// Give the points that need a person
    Review(review::Args),
    /// Run a course, mark a batch in the browser, or let students check their work there
    Serve(serve::Args),
    /// Start and look after a course, which `grade serve` runs
    Course(course::Args),
    /// Rank the pairs that may be copies again, with starter code or last year's class
    Similar(similar::Args),
    /// Join the shards of one batch, or the marks of several people
    Merge(merge::Args),
    /// Take a spec to students, Gradescope or GitHub Actions
    Export(export::Args),
    /// See which compilers and which sandbox work here, and how to get the rest
    Doctor(doctor::Args),
    /// Play a built-in reference program
    Reference(reference::Args),
    /// Start a spec, from a model solution if you have one
    Init(init::Args),
    /// Test a spec: is it fair to a correct program, and strict with a wrong one?
    Verify(verify::Args),
    /// Print the JSON Schema of a spec, for editors
    Schema,
    /// Print the completions for a shell
    Completions(manual::CompletionsArgs),
    /// Print the manual page
    Man,
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = logging::start().and_then(|()| match cli.task {
        None => single::run(cli.single),
        Some(Task::Export(args)) => export::run(args),
        Some(Task::Completions(args)) => manual::completions(args, Cli::command()),
        Some(Task::Man) => manual::man(Cli::command()),
        Some(Task::Batch(args)) => batch::run(args),
        Some(Task::Review(args)) => review::run(args),
        Some(Task::Serve(args)) => serve::run(args),
        Some(Task::Course(args)) => course::run(args),
        Some(Task::Similar(args)) => similar::run(args),
        Some(Task::Merge(args)) => merge::run(args),
        Some(Task::Doctor(args)) => doctor::run(args),
        Some(Task::Reference(args)) => reference::run(args),
        Some(Task::Init(args)) => init::run(args),
        Some(Task::Verify(args)) => verify::run(args),
        Some(Task::Schema) => print(&crate::spec::json_schema()),
    });
    result.unwrap_or_else(|error| {
        if !reader_left(&error) && error.downcast_ref() != Some(&GradeError::Cancelled) {
            print_error(&error);
        }
        match process::interrupt().is_cancelled() {
            true => ExitCode::from(INTERRUPTED),
            false => ExitCode::from(COULD_NOT_GRADE),
        }
    })
}

fn reader_left(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<io::Error>();
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

fn print_error(error: &anyhow::Error) {
    let text = report::printable(&format!("{error:#}"));
    eprintln!("error: {text}");
}

fn print(text: &str) -> anyhow::Result<ExitCode> {
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
