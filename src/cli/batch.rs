//! `grade batch`

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;

use crate::batch::{self, BatchOptions, ClassOptions, RunOptions, Summary};
use crate::process::interrupt;

#[derive(Debug, clap::Args)]
#[command(after_help = "Exit codes: 0 every submission was graded, 2 some or all could not be.")]
pub struct Args {
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    class: ClassOptions,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let options = BatchOptions::new(args.class, args.run)?;
    finish(&batch::run(&options, &interrupt())?)
}

/// Prints the summary of a batch or a merge, and gives its exit code.
pub fn finish(summary: &Summary) -> Result<ExitCode> {
    write!(anstream::stdout(), "{summary}")?;
    Ok(match summary.failed {
        0 => ExitCode::SUCCESS,
        _ => ExitCode::from(super::COULD_NOT_GRADE),
    })
}
