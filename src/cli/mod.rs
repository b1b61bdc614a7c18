//! The command line.

use std::process::ExitCode;

/// Runs `grade` with the process's arguments.
pub fn main() -> ExitCode {
    ExitCode::from(2)
}
