//! Testing a spec: is it [`fair`] to its solution, and [`strict`] with programs that are wrong?

mod bench;
mod difference;
mod fair;
mod findings;
pub mod habits;
mod idle;
mod marks;
mod mutants;
mod reword;
mod samples;
mod strict;
pub mod survey;
pub mod talk;
mod trial;
pub mod variations;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

pub use findings::{Findings, Level};

use crate::build::{BuildOutcome, Built};
use crate::grading::{Grader, Runner};
use crate::language::Language;
use crate::parallel::cores;
use crate::source::Tree;
use crate::spec::Spec;
use crate::submission::Submission;
use bench::Bench;
use findings::Finding;
use talk::Talk;

pub struct Settings {
    /// A solution to use in place of the spec's own.
    pub solution: Option<PathBuf>,
    /// How many mutants to try; without it, as many as a short run allows.
    pub mutants: Option<usize>,
    pub seed: u64,
}

/// A model solution, built and parsed.
pub struct Solution {
    pub submission: Submission,
    pub built: Built,
    pub trees: Vec<Tree>,
}

impl Solution {
    pub fn open(path: &Path, grader: &Grader) -> Result<Self> {
        let submission = Submission::open(path, &grader.spec)?;
        match grader.build(&submission)? {
            BuildOutcome::Built(built) => Ok(Self {
                trees: submission
                    .sources
                    .iter()
                    .filter_map(Tree::of_file)
                    .collect(),
                submission,
                built: *built,
            }),
            BuildOutcome::Failed(error) => {
                bail!(
                    "the solution {} cannot be run. {}\n{}",
                    path.display(),
                    error.summary,
                    error.output
                )
            }
        }
    }

    /// A C program may have headers, which are read as C++.
    pub fn language(&self) -> Option<Language> {
        let mut languages = self.trees.iter().map(|tree| tree.language);
        languages
            .clone()
            .find(|&language| language != Language::Cpp)
            .or(languages.next())
    }
}

pub fn verify(grader: &Grader, settings: &Settings) -> Result<Findings> {
    let spec = &grader.spec;
    let path = settings.solution.clone().or_else(|| spec.solution_path());
    let path = path.context(
        "there is no model solution: name one with `solution` in a spec file, or with --solution",
    )?;
    let bench = Bench::new(grader);
    let mut findings = Findings::default();

    bench.begin("the solution", 1);
    let solution = Solution::open(&path, grader)?;
    let runner = Runner::new(spec, &solution.built, cores());
    let talks = Talk::record(&runner, &spec.cases, 0..spec.cases.len())?;
    if !fair::test_solution(&bench, &solution, runner, &mut findings)? {
        return Ok(findings);
    }
    idle::test(&bench, &mut findings)?;
    let own_solution = settings.solution.is_none().then_some(&solution.submission);
    let mut failed = samples::test(&bench, own_solution, &mut findings)?;
    if solution.trees.is_empty() {
        let heading =
            "wording and mutants were not tried: they need source in C, C++, Java or Python";
        findings.add(Finding::new(Level::Warning, heading));
        return Ok(findings);
    }
    fair::test_wording(&bench, &solution, &mut findings)?;
    if settings.mutants != Some(0) {
        failed.extend(strict::test(
            &bench,
            &solution,
            talks,
            settings,
            &mut findings,
        )?);
        warn_of_unfailed(spec, &failed, &mut findings);
    }
    Ok(findings)
}

/// Mutants keep the shape of the source, so a criterion on that alone is not expected to fail.
fn warn_of_unfailed(spec: &Spec, failed: &HashSet<String>, findings: &mut Findings) {
    let on_runs = spec
        .criteria
        .iter()
        .filter(|one| !one.review && !one.check.is_empty());
    for criterion in on_runs.filter(|one| !failed.contains(&one.id)) {
        let finding = Finding::new(
            Level::Warning,
            format!("no mutant or sample loses `{}`", criterion.id),
        );
        let place = format!("{}:{}", spec.origin.file_name, criterion.line);
        let advice = "try more mutants, or add to `verify.samples` a program that should lose it";
        findings.add(finding.with("spec", place).with("to do", advice));
    }
}
