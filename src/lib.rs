//! An autograder for students' console programs.
//!
//! The command line, its exit codes and its JSON are the stable interface; [`main`] is the whole
//! Rust API. One grading flows `spec` → `submission` → `build` → `run` → `judge` → `report`.

#![allow(dead_code)]

mod build;
mod cli;
mod grading;
mod html;
mod language;
mod lms;
mod points;
#[allow(unsafe_code)]
mod process;
mod report;
mod source;
mod spec;
mod submission;

/// Runs `grade` with the process's arguments.
pub fn main() -> std::process::ExitCode {
    process::act_as_keeper_if_asked().unwrap_or_else(cli::main)
}
