//! `grade verify`: test a spec.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::grading::Grader;
use crate::process::{Sandbox, SandboxOptions, interrupt};
use crate::spec::Spec;
use crate::verify::{self, Level, Settings};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Exit codes: 0 no hole was found, 1 the spec has a hole, 2 it could not be tested."
)]
pub struct Args {
    /// A TOML file, or the name of a built-in spec
    #[arg(long, value_name = "SPEC")]
    spec: PathBuf,
    #[command(flatten)]
    settings: Settings,
    /// Also show the mutants that changed no answer
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    sandbox: SandboxOptions,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let spec = Spec::load(&args.spec)?;
    let grader = Grader::new(spec, Sandbox::choose(&args.sandbox, interrupt())?)?;
    if !grader.sandbox.confines() {
        eprintln!("warning: mutants will run with no sandbox; `grade doctor` says how to get one");
    }
    let findings = verify::verify(&grader, &args.settings)?;
    let text = findings.render(&grader.spec.origin.file_name, args.verbose);
    write!(anstream::stdout(), "{text}")?;
    Ok(ExitCode::from(u8::from(findings.count(Level::Hole) > 0)))
}
