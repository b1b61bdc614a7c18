//! Testing a spec: is it [`fair`] to its solution, and [`strict`] with programs that are wrong?

mod case_values;
mod difference;
mod fair;
mod findings;
mod harmless;
mod harness;
mod idle;
pub mod literals;
mod mutant_run;
mod mutants;
pub mod probe_runs;
pub mod probes;
pub mod recorded;
mod reword;
mod samples;
mod shortcuts;
mod strict;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

pub use findings::{Diagnosis, Level};

use crate::build::{BuildOutcome, Programs};
use crate::grading::{Grader, Runner};
use crate::language::Language;
use crate::parallel::cores;
use crate::source::Tree;
use crate::spec::Spec;
use crate::submission::Submission;
use findings::SpecFinding;
use harness::Harness;
use recorded::Run;

/// How far the clock is moved, in seconds, to see what depends on it.
pub const CLOCK_SHIFTS: [i64; 3] = [7_654_321, 19_283_747, 3_141_593];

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
    pub built: Programs,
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

    /// The language of the source. A C program may have headers, which are read as C++.
    pub fn language(&self) -> Option<Language> {
        let mut languages = self.trees.iter().map(|tree| tree.language);
        languages
            .clone()
            .find(|&language| language != Language::Cpp)
            .or(languages.next())
    }
}

pub fn verify(grader: &Grader, settings: &Settings) -> Result<Diagnosis> {
    let spec = &grader.spec;
    let path = settings.solution.clone().or_else(|| spec.solution_path());
    let path = path.context(
        "there is no model solution: name one with `solution` in a spec file, or with --solution",
    )?;
    let harness = Harness::new(grader);
    let mut findings = Diagnosis::default();

    harness.begin("the solution", 1);
    let solution = Solution::open(&path, grader)?;
    let runner = Runner::new(spec, &solution.built, cores());
    let runs = Run::record(&runner, &spec.cases, 0..spec.cases.len())?;
    if !fair::test_solution(&harness, &solution, runner, &mut findings)? {
        return Ok(findings);
    }
    idle::test(&harness, &mut findings)?;
    let own_solution = settings.solution.is_none().then_some(&solution.submission);
    let mut failed = samples::test(&harness, own_solution, &mut findings)?;
    if solution.trees.is_empty() {
        let heading =
            "wording and mutants were not tried: they need source in C, C++, Java or Python";
        findings.add(SpecFinding::new(Level::Warning, heading));
        return Ok(findings);
    }
    fair::test_wording(&harness, &solution, &mut findings)?;
    if settings.mutants != Some(0) {
        failed.extend(strict::test(
            &harness,
            &solution,
            runs,
            settings,
            &mut findings,
        )?);
        warn_of_unfailed(spec, &failed, &mut findings);
    }
    Ok(findings)
}

/// Warns of each criterion on runs that nothing lost. No mutant is expected to fail a source check.
fn warn_of_unfailed(spec: &Spec, failed: &HashSet<String>, findings: &mut Diagnosis) {
    let on_runs = spec
        .criteria
        .iter()
        .filter(|one| !one.review && !one.check.is_empty());
    for criterion in on_runs.filter(|one| !failed.contains(&one.id)) {
        let finding = SpecFinding::new(
            Level::Warning,
            format!("no mutant or sample loses `{}`", criterion.id),
        );
        let place = format!("{}:{}", spec.origin.file_name, criterion.line);
        let advice = "try more mutants, or add to `verify.samples` a program that should lose it";
        findings.add(finding.with("spec", place).with("to do", advice));
    }
}
