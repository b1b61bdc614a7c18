//! `grade merge`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Output folders of one batch: its shards, or markers' copies. A marker's review.csv will do
    #[arg(required = true, value_name = "DIR")]
    inputs: Vec<PathBuf>,
    /// The folder for the whole class; it may be one of the others, and keeps its own marks
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<ExitCode> {
    super::batch::finish(&crate::batch::merge(&args.inputs, &args.out)?)
}
