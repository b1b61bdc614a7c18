//! `grade init`: start a spec.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use crate::init;
use crate::process::{Sandbox, SandboxOptions, interrupt};
use crate::report::one_line;
use crate::spec;

const SCHEMA: &str = "grade.schema.json";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The spec to write; `.toml` is added
    name: String,
    #[command(flatten)]
    from: init::Material,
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

    let mut warnings = Vec::new();
    let text = match args.from.solution.as_ref().or(args.from.tests.as_ref()) {
        Some(_) => {
            let sandbox = Sandbox::choose(&args.sandbox, interrupt())?;
            init::draft(&path, &args.from, sandbox, &mut warnings)?
        }
        None => init::STARTER.to_owned(),
    };
    let text = format!("#:schema ./{SCHEMA}\n{text}");
    create(&path, &text).with_context(|| format!("cannot write {shown}"))?;
    let schema = folder.join(SCHEMA);
    if !schema.exists() {
        create(&schema, &spec::json_schema()).with_context(|| format!("cannot write {SCHEMA}"))?;
    }
    for warning in &warnings {
        eprintln!("warning: {}", one_line(warning));
    }
    let solution = if args.from.solution.is_some() {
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
