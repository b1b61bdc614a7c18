//! An autograder for students' console programs.
//!
//! The command line, its exit codes and its JSON are the stable interface; [`main`] is the whole
//! Rust API. One grading flows `spec` → `submission` → `build` → `run` → `judge` → `report`.

mod batch;
mod build;
#[path = "../reference/mod.rs"]
mod built_in;
mod cli;
mod error;
mod export;
mod files;
mod grading;
mod html;
mod init;
mod judge;
mod language;
mod limits;
mod lms;
mod parallel;
mod points;
#[allow(unsafe_code)]
mod process;
mod read;
mod report;
mod run;
mod source;
mod spec;
mod submission;
mod text;
mod toolchain;
mod verify;

/// Runs `grade` with the process's arguments.
pub fn main() -> std::process::ExitCode {
    process::act_as_supervisor_if_asked().unwrap_or_else(cli::main)
}
