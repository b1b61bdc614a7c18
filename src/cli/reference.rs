//! `grade reference NAME`: play a built-in reference program.

use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::built_in;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The name of a built-in spec
    name: String,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let unknown = || {
        format!(
            "there is no reference `{}`; the built-in ones are {}",
            args.name,
            built_in::names()
        )
    };
    (built_in::find(&args.name).with_context(unknown)?.play)()?;
    Ok(ExitCode::SUCCESS)
}
