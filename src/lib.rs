//! An autograder for students' console programs.
//!
//! The command line, its exit codes and its JSON are the stable interface; [`main`] is the whole
//! Rust API. One grading flows `spec` → `submission` → `build` → `run` → `judge` → `report`.

/// Stands in for the standard macro in the whole crate, since that one panics if stderr is closed.
macro_rules! eprintln {
    ($($text:tt)*) => {{
        let _ = std::io::Write::write_fmt(&mut std::io::stderr(), format_args!("{}\n", format_args!($($text)*)));
    }};
}

/// Gives a type that is read by hand its name and its form in the JSON Schema of a spec.
macro_rules! has_schema {
    ($type:ty, $name:literal, $schema:tt) => {
        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                $name.into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }
    };
}

mod author;
mod batch;
mod build;
#[path = "../reference/mod.rs"]
mod built_in;
mod cli;
mod course;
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
mod output;
mod parallel;
mod points;
#[allow(unsafe_code)]
mod process;
mod report;
mod run;
mod serve;
mod source;
mod spec;
mod submission;
mod text;
mod toolchain;
mod verify;

/// Runs `grade` with the process's arguments.
pub fn main() -> std::process::ExitCode {
    if let Some(chore) = process::background::own_chore() {
        return u8::from(language::Recipe::make(&chore).is_none()).into();
    }
    process::act_as_supervisor_if_asked().unwrap_or_else(cli::main)
}
