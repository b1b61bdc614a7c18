//! Is the spec strict? Mutants of the solution that answer differently lose points.

use std::collections::HashSet;

use anyhow::Result;

use super::bench::Bench;
use super::difference::Difference;
use super::findings::{Finding, Findings, Level};
use super::mutants::{self, Mutant};
use super::talk::Talk;
use super::trial::{Fate, Trial};
use super::{Settings, Solution, marks};
use crate::language::Language;
use crate::text::shortened;

/// Processor seconds for the mutants of a default run: about 20 seconds in all on two cores.
const BUDGET: f64 = 30.0;

/// Returns the ids of the criteria that some mutant loses.
pub fn test(
    bench: &Bench,
    solution: &Solution,
    talks: Vec<Talk>,
    settings: &Settings,
    findings: &mut Findings,
) -> Result<HashSet<String>> {
    let harmless = &bench.spec().verify.harmless;
    let mut all: Vec<_> = solution.trees.iter().flat_map(mutants::all).collect();
    let total = all.len();
    let is_stale =
        |mark: &&_| settings.solution.is_none() && !all.iter().any(|one| marks::covers(mark, one));
    for mark in harmless.iter().filter(is_stale) {
        let finding = Finding::new(
            Level::Warning,
            "an entry of `verify.harmless` matches no mutant",
        );
        findings.add(finding.with("entry", &mark.why).with(
            "to do",
            "quote the code as it now reads, or remove the entry",
        ));
    }
    all.retain(|mutant| !harmless.iter().any(|mark| marks::covers(mark, mutant)));
    let marked = total - all.len();

    let count = settings
        .mutants
        .unwrap_or_else(|| affordable(solution.language(), talks.len()));
    let chosen = mutants::sample(all, count, settings.seed);
    bench.begin("nearby inputs", 1);
    let trial = Trial::new(bench, solution, talks)?;
    let fates = bench.each("mutants", &chosen, |mutant| trial.of(mutant))?;

    let mut failed = HashSet::new();
    for (mutant, fate) in chosen.iter().zip(&fates) {
        if let Fate::Caught(ids) = fate {
            failed.extend(ids.iter().cloned());
        }
        if let Some(finding) = finding(mutant, fate) {
            findings.add(finding);
        }
    }
    let marked = if marked > 0 {
        format!(" ({marked} marked harmless)")
    } else {
        String::new()
    };
    findings.sum_up(
        "mutants",
        format!(
            "{} of {total} tried{marked}: {}",
            chosen.len(),
            tally(&fates)
        ),
    );
    Ok(failed)
}

/// From typical costs and not from a clock, so that every machine tries the same mutants.
fn affordable(language: Option<Language>, cases: usize) -> usize {
    let (build, run) = match language {
        Some(Language::Java) => (0.5, 0.07),
        Some(Language::Python) => (0.05, 0.02),
        _ => (0.15, 0.004),
    };
    ((BUDGET / (build + run * cases as f64)) as usize).max(10)
}

fn finding(mutant: &Mutant, fate: &Fate) -> Option<Finding> {
    let about = |level, what| Finding::on_mutant(level, what, mutant);
    let (finding, remedy) = match fate {
        Fate::DoesNotBuild | Fate::Stopped | Fate::Caught(_) => return None,
        Fate::Free => {
            return Some(about(
                Level::Note,
                "this mutant changes only wording, layout or chance",
            ));
        }
        Fate::Unseen if !mutant.forces_decision => {
            return Some(about(
                Level::Note,
                "this mutant behaves the same on every input tried",
            ));
        }
        Fate::Unseen => (
            about(Level::Warning, "no case depends on this condition"),
            "add a case that does",
        ),
        Fate::Unchecked(difference) => {
            let finding = about(
                Level::Hole,
                "this mutant answers differently and loses nothing",
            );
            (showing(finding, difference), "add a check")
        }
        Fate::Untried(difference) => {
            let finding = about(Level::Hole, "this mutant differs on input that no case has");
            (showing(finding, difference), "add such a case")
        }
    };
    let advice =
        format!("{remedy}, or, if the assignment leaves this open, add to `verify.harmless`:");
    Some(
        finding
            .with("to do", advice)
            .with("", marks::suggestion(mutant)),
    )
}

fn showing(mut finding: Finding, difference: &Difference) -> Finding {
    if !difference.args.is_empty() {
        finding = finding.with("arguments", difference.args.join(" "));
    }
    if !difference.typed.is_empty() {
        let lines = difference
            .typed
            .iter()
            .map(|line| if line.is_empty() { "(Enter)" } else { line });
        finding = finding.with("input", lines.collect::<Vec<_>>().join(", "));
    }
    let (ours, theirs) = (
        shortened(&difference.solution, 120),
        shortened(&difference.mutant, 120),
    );
    finding.with("solution", ours).with("mutant", theirs)
}

fn tally(fates: &[Fate]) -> String {
    let kinds = [
        "caught",
        "stopped at a limit",
        "did not build",
        "changed no answer",
        "escaped",
    ];
    let mut counts = [0; 5];
    for fate in fates {
        counts[match fate {
            Fate::Caught(_) => 0,
            Fate::Stopped => 1,
            Fate::DoesNotBuild => 2,
            Fate::Free | Fate::Unseen => 3,
            Fate::Unchecked(_) | Fate::Untried(_) => 4,
        }] += 1;
    }
    let shown = counts
        .iter()
        .zip(kinds)
        .filter(|(count, kind)| **count > 0 || *kind == "escaped");
    shown
        .map(|(count, kind)| format!("{count} {kind}"))
        .collect::<Vec<_>>()
        .join(", ")
}
