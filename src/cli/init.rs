//! `grade init`: start a spec.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use crate::init::{self, Drafted};
use crate::process::{Sandbox, SandboxOptions, interrupt};
use crate::report::one_line;
use crate::spec;

const SCHEMA: &str = "grade.schema.json";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The spec to write; `.toml` is added
    name: String,
    /// Make the checks from what this model solution answers as you use it
    #[arg(long, value_name = "SOLUTION")]
    from: Option<PathBuf>,
    /// Type the lines of these files in your place, one run for each
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "from")]
    inputs: Vec<PathBuf>,
    /// Make the checks from this folder's tests: each NAME.in with its NAME.out or NAME.ans, or pytest's or JUnit's
    #[arg(long, value_name = "DIR", conflicts_with = "inputs")]
    from_tests: Option<PathBuf>,
    #[command(flatten)]
    sandbox: SandboxOptions,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let stem = args.name.strip_suffix(".toml").unwrap_or(&args.name);
    ensure!(
        !stem.is_empty() && !stem.ends_with('/'),
        "give the spec a name, as in `grade init sums`"
    );
    let path = PathBuf::from(format!("{stem}.toml"));
    let shown = one_line(&path.display().to_string());
    ensure!(
        !path.exists(),
        "{shown} already exists; choose another name, or remove it first"
    );
    let folder = std::path::absolute(&path)?.with_file_name("");
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());

    let sources = init::Material {
        solution: args.from.as_deref(),
        inputs: &args.inputs,
        tests: args.from_tests.as_deref(),
    };
    let drafted = match sources.solution.or(sources.tests) {
        Some(_) => init::draft(
            &path,
            &sources,
            Sandbox::choose(&args.sandbox, interrupt())?,
        )?,
        None => Drafted {
            text: init::STARTER.to_owned(),
            warnings: Vec::new(),
        },
    };
    let text = format!("#:schema ./{SCHEMA}\n{}", drafted.text);
    create(&path, &text).with_context(|| format!("cannot write {shown}"))?;
    let schema = folder.join(SCHEMA);
    if !schema.exists() {
        create(&schema, &spec::json_schema()).with_context(|| format!("cannot write {SCHEMA}"))?;
    }
    for warning in &drafted.warnings {
        eprintln!("warning: {}", one_line(warning));
    }
    let solution = if args.from.is_some() {
        ""
    } else {
        " --solution PROGRAM"
    };
    writeln!(
        io::stdout(),
        "Wrote {shown}. Edit it, and then:\n  grade --spec {shown} PROGRAM\n  grade verify --spec {shown}{solution}"
    )?;
    Ok(ExitCode::SUCCESS)
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    File::create_new(path)?.write_all(text.as_bytes())
}
