//! The work with no grader: the bare compile, and bare runs on the inputs that `grade` types.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result};

use crate::graders::Graders;
use crate::measure::{in_parallel, run};
use crate::programs::Assignment;

pub struct Floor<'a> {
    assignment: &'a Assignment,
    source: PathBuf,
    /// A file for each run.
    inputs: Vec<PathBuf>,
}

impl<'a> Floor<'a> {
    pub fn of(graders: &Graders, assignment: &'a Assignment, source: &Path) -> Result<Self> {
        let report = graders.verbose_report(assignment, source)?;
        let runs = report["runs"]
            .as_array()
            .context("the report has no runs")?;
        let folder = graders.folder()?;
        let mut inputs = Vec::new();
        for (index, run) in runs.iter().enumerate() {
            let lines = run["lines"].as_array().into_iter().flatten();
            let typed = lines.filter_map(|line| line["typed"].as_str());
            let typed: String = typed.map(|line| format!("{line}\n")).collect();
            let path = folder.join(index.to_string());
            fs::write(&path, typed + assignment.closing_input)?;
            inputs.push(path);
        }
        Ok(Self {
            assignment,
            source: source.to_owned(),
            inputs,
        })
    }

    pub fn compile(&self, built: &Path) -> Result<()> {
        run(self.assignment.compiler(&self.source, built)?)
    }

    pub fn run(&self, built: &Path, threads: usize) -> Result<()> {
        in_parallel(self.inputs.iter().collect(), threads, |input| {
            let mut program = self.assignment.starter(built);
            program
                .stdin(File::open(input)?)
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            program.status()?;
            Ok(())
        })
    }
}
