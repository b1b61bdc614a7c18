//! `grade --spec SPEC SUBMISSION`: one submission, one report.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressFinish};

use super::watch::watch;
use crate::built_in;
use crate::error::GradeError;
use crate::export::late_by_metadata;
use crate::grading::{Grader, Options, Progress};
use crate::process::{Sandbox, SandboxOptions, interrupt};
use crate::report::{self, Format, StudentReport};
use crate::spec::Spec;
use crate::submission::Submission;

/// A grading that takes longer than this shows a progress bar.
const SLOW: Duration = Duration::from_secs(2);

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("program").args(["submission", "reference", "command"]))]
pub struct Args {
    /// A TOML file, or the name of a built-in spec
    #[arg(long, value_name = "SPEC")]
    spec: Option<PathBuf>,
    /// An executable, a source file, a folder, a jar or a zip
    submission: Option<PathBuf>,
    /// Grade the spec's built-in reference program, which needs no compiler
    #[arg(long)]
    reference: bool,
    /// How to print the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Judge only this criterion
    #[arg(long, value_name = "ID")]
    only: Option<String>,
    /// Show whole transcripts
    #[arg(short, long)]
    verbose: bool,
    /// Show the evidence of hidden cases too
    #[arg(long)]
    show_hidden: bool,
    /// Grade again whenever the submission or the spec is saved
    #[arg(long, conflicts_with_all = ["reference", "command"])]
    watch: bool,
    /// Take lateness from Gradescope's submission_metadata.json, and log the staff's report to stderr
    #[arg(long, value_name = "FILE")]
    gradescope_metadata: Option<PathBuf>,
    /// Build and run afresh; one submission always is
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    sandbox: SandboxOptions,
    /// Grade whatever this command runs
    #[arg(last = true)]
    command: Vec<OsString>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let first = grader(&args)?;
    if !args.watch {
        return grade(&first, &args).inspect_err(|error| {
            if let Some(GradeError::Submission(_)) = error.downcast_ref()
                && args.format == Format::Gradescope
            {
                let _ = super::print(&report::not_graded(&format!("{error:#}")));
            }
        });
    }
    // An error in the command ends it at once; one in a later save is only shown.
    submission(&args, &first.spec)?;
    drop(first);
    let paths: Vec<&PathBuf> = args.submission.iter().chain(&args.spec).collect();
    watch(&paths, &interrupt(), || {
        grade(&grader(&args)?, &args).map(drop)
    })
}

fn grader(args: &Args) -> Result<Grader> {
    let path = args.spec.as_ref().with_context(|| {
        format!(
            "say which assignment this is, with --spec and a file or one of {}",
            built_in::names()
        )
    })?;
    let spec = Spec::load(path)?;
    let ids: Vec<&str> = spec
        .criteria
        .iter()
        .map(|criterion| criterion.id.as_str())
        .collect();
    if let Some(id) = args.only.as_deref().filter(|id| !ids.contains(id)) {
        bail!(
            "`{}` has no criterion `{id}`; it has {}",
            spec.name,
            ids.join(", ")
        );
    }
    Grader::new(spec, Sandbox::choose(&args.sandbox, interrupt())?)
}

fn grade(grader: &Grader, args: &Args) -> Result<ExitCode> {
    let submission = submission(args, &grader.spec)?;
    let bar = ProgressBar::new(0).with_finish(ProgressFinish::AndClear);
    let show_progress = |Progress {
                             finished, total, ..
                         }| {
        if bar.elapsed() > SLOW {
            bar.set_length(total as u64);
            bar.set_position(finished as u64);
        }
    };
    let options = Options {
        // Gradescope's container may show many cores, but has the memory for one run.
        parallel_runs: match args.gradescope_metadata {
            Some(_) => 1,
            None => crate::parallel::cores(),
        },
        transcripts: args.verbose,
        progress: Some(&show_progress),
        cancel: None,
    };
    let mut report = grader.grade(&submission, options)?;
    drop(bar);
    if !grader.sandbox.confines() {
        eprintln!("warning: the program ran with no sandbox; `grade doctor` says how to get one");
    }
    if let Some(metadata) = &args.gradescope_metadata {
        report
            .deductions
            .extend(late_by_metadata(&grader.spec, metadata)?);
        report.add_up();
        let for_staff = report::render_for_staff(&report, Format::Text, false)?;
        let _ = write!(anstream::stderr(), "{for_staff}");
    }
    // Every case is still run: a criterion is judged with what the others teach about the program.
    if let Some(id) = &args.only {
        report.criteria.retain(|criterion| criterion.id == *id);
        report.deductions.clear();
        report.add_up();
    }
    let text = match args.show_hidden {
        true => report::render_for_staff(&report, args.format, args.verbose)?,
        false => report::render(&StudentReport::of(&report), args.format, args.verbose)?,
    };
    write!(anstream::stdout(), "{text}")?;
    Ok(ExitCode::from(u8::from(report.loses_points())))
}

fn submission(args: &Args, spec: &Spec) -> Result<Submission> {
    if args.reference {
        let name = built_in::find(&spec.name).map(|assignment| assignment.name);
        let name = name.with_context(|| {
            format!(
                "`{}` has no built-in reference; only {} have",
                spec.name,
                built_in::names()
            )
        })?;
        return Submission::from_command(vec![
            std::env::current_exe()?.into(),
            "reference".into(),
            name.into(),
        ]);
    }
    if !args.command.is_empty() {
        return Submission::from_command(args.command.clone());
    }
    let path = args
        .submission
        .as_ref()
        .context("say what to grade: a file or folder, `--reference`, or `-- COMMAND`")?;
    Submission::open(path, spec)
}
