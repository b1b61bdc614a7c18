//! `grade batch`

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::batch::{self, BatchOptions, Part, Summary};
use crate::lms::{FillOptions, parse_time, zone_named};
use crate::process::{SandboxOptions, interrupt};
use crate::spec::Spec;

#[derive(Debug, clap::Args)]
#[command(after_help = "Exit codes: 0 every submission was graded, 2 some or all could not be.")]
pub struct Args {
    /// The spec's TOML file, or the name of a built-in spec
    #[arg(long)]
    spec: PathBuf,
    /// The LMS's download, zipped or unpacked, or a folder with a folder or file for each student
    input: PathBuf,
    /// The folder for the results; running again on it resumes, and grades only what changed
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many students to grade at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Grade only part I of N, to be joined by `grade merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Part>,
    /// Build and run every submission afresh
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    sandbox: SandboxOptions,
    /// The due time, as 2026-03-01T17:00 or 2026-03-01T17:00[America/Chicago]
    #[arg(long, value_name = "TIME", help_heading = "Lateness")]
    due: Option<String>,
    /// The zone of times that carry none, the download's included [default: the machine's]
    #[arg(long, value_name = "ZONE", help_heading = "Lateness")]
    timezone: Option<String>,
    /// A CSV of extensions and submission times: `id`, and `due`, `extra_hours`, `extra_days` or `submitted`
    #[arg(long, value_name = "FILE", help_heading = "Lateness")]
    extensions: Option<PathBuf>,
    /// The LMS's gradebook export or Moodle's grading worksheet, to be filled in
    #[arg(long, value_name = "FILE", help_heading = "Gradebook")]
    gradebook: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Gradebook")]
    fill: FillOptions,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let zone = zone_named(args.timezone.as_deref()).context("cannot use --timezone")?;
    let due = args
        .due
        .map(|due| parse_time(&due, &zone).context("cannot use --due"));
    let summary = batch::run(&BatchOptions {
        spec: Spec::load(&args.spec)?,
        input: args.input,
        out: args.out,
        due: due.transpose()?,
        zone,
        zone_is_assumed: args.timezone.is_none(),
        extensions: args.extensions,
        gradebook: args.gradebook,
        fill: args.fill,
        shard: args.shard,
        jobs: args.jobs.map_or_else(crate::parallel::cores, usize::from),
        no_cache: args.no_cache,
        sandbox: args.sandbox,
        cancel: interrupt(),
    })?;
    finish(&summary)
}

/// Prints the summary of a batch or a merge, and gives its exit code.
pub fn finish(summary: &Summary) -> Result<ExitCode> {
    write!(anstream::stdout(), "{summary}")?;
    Ok(match summary.failed {
        0 => ExitCode::SUCCESS,
        _ => ExitCode::from(super::COULD_NOT_GRADE),
    })
}
