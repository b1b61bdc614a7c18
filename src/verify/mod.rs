//! Testing a spec: is it [`fair`] to programs whose grade is known, and [`strict`] with mutants?

mod bench;
mod difference;
mod fair;
mod findings;
mod harmless;
mod mutants;
mod reword;
mod shortcuts;
mod strict;

use anyhow::{Context, Result};

pub use bench::Settings;
pub use findings::{Diagnosis, Level};

use crate::author::Solution;
use crate::grading::Grader;
use crate::spec::Criterion;
use bench::Bench;

pub fn verify(grader: &Grader, settings: &Settings) -> Result<Diagnosis> {
    let spec = &grader.spec;
    let path = settings.solution.clone().or_else(|| spec.solution_path());
    let path = path.context(
        "there is no model solution: name one with `solution` in a spec file, or with --solution",
    )?;
    let solution = Solution::open(&path, grader)?;
    let bench = Bench {
        grader,
        spec,
        solution: &solution,
        settings,
    };
    let mut findings = Diagnosis::default();
    if !fair::test_solution(&bench, &mut findings)? {
        return Ok(findings);
    }
    fair::test_idle(&bench, &mut findings)?;
    let mut lost = fair::test_samples(&bench, &mut findings)?;
    if solution.trees.is_empty() {
        let heading =
            "wording and mutants were not tried: they need source in C, C++, Java or Python";
        findings.add(Level::Warning.about(heading));
        return Ok(findings);
    }
    fair::test_wording(&bench, &mut findings)?;
    if settings.mutants == Some(0) {
        return Ok(findings);
    }
    lost.extend(strict::test(&bench, &mut findings)?);
    // No mutant is expected to fail a source check.
    let is_on_runs = |one: &&Criterion| !one.review && !one.check.is_empty();
    let on_runs = spec.criteria.iter().filter(is_on_runs);
    for Criterion { id, line, .. } in on_runs.filter(|one| !lost.contains(&one.id)) {
        let finding = Level::Warning.about(&format!("no mutant or sample loses `{id}`"));
        let place = format!("{}:{line}", spec.origin.file_name);
        let advice = "try more mutants, or add to `verify.samples` a program that should lose it";
        findings.add(finding.with("spec", &place).with("to do", advice));
    }
    Ok(findings)
}
