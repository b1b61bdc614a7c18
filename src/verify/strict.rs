//! Checks that mutants of the solution which answer differently lose points.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::difference::Difference;
use super::findings::{Diagnosis, Level, SpecFinding};
use super::harness::Harness;
use super::mutant_run::{MutantOutcome, MutantRunner};
use super::mutants::{self, Mutant, MutantKind};
use super::probe_runs::ProbeRuns;
use super::probes::ProbeKind;
use super::recorded::Run;
use super::{Settings, Solution, harmless};
use crate::language::Language;
use crate::spec::{Assertion, Spec};
use crate::text::shortened;

/// Processor seconds for the mutants of a default run: about 20 seconds in all on two cores.
const BUDGET: f64 = 30.0;

/// Tests the mutants, and returns the ids of the criteria that some mutant loses.
pub fn test(
    harness: &Harness,
    solution: &Solution,
    runs: Vec<Run>,
    settings: &Settings,
    findings: &mut Diagnosis,
) -> Result<HashSet<String>> {
    let entries = &harness.spec().verify.harmless;
    let mut all: Vec<_> = solution.trees.iter().flat_map(mutants::all).collect();
    let total = all.len();
    let is_stale = |entry: &&_| {
        settings.solution.is_none() && !all.iter().any(|one| harmless::covers(entry, one))
    };
    for entry in entries.iter().filter(is_stale) {
        let finding = SpecFinding::new(
            Level::Warning,
            "an entry of `verify.harmless` matches no mutant",
        );
        findings.add(finding.with("entry", &entry.why).with(
            "to do",
            "quote the code as it now reads, or remove the entry",
        ));
    }
    all.retain(|mutant| !entries.iter().any(|entry| harmless::covers(entry, mutant)));
    let marked = total - all.len();

    let count = settings
        .mutants
        .unwrap_or_else(|| affordable(solution.language(), runs.len()));
    let chosen = mutants::sample(all, count, settings.seed);
    harness.begin("probes", 1);
    let runner = MutantRunner::new(harness, solution, runs)?;
    let outcomes = harness.each("mutants", &chosen, |mutant| runner.run(mutant))?;

    let mut failed = HashSet::new();
    // One case closes the hole for all the mutants that differ on it.
    let mut missing_cases = HashSet::new();
    for (mutant, outcome) in chosen.iter().zip(&outcomes) {
        if let MutantOutcome::Caught(ids) = outcome {
            failed.extend(ids.iter().cloned());
        }
        if let MutantOutcome::MissingCase(_, difference) = outcome
            && !missing_cases.insert(&difference.given)
        {
            continue;
        }
        if let Some(finding) = finding(harness.spec(), mutant, outcome) {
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
            tally(&outcomes)
        ),
    );
    findings.sum_up("probes", probes_tried(&runner.probes));
    Ok(failed)
}

/// Says which kinds of input were tried besides the cases, and which the solution cannot take.
fn probes_tried(probes: &ProbeRuns) -> String {
    let tried: BTreeSet<_> = probes.runs.iter().map(|(probe, _)| probe.kind).collect();
    let failed: BTreeSet<_> = probes.failed.iter().map(|probe| probe.kind).collect();
    let names =
        |kinds: BTreeSet<_>| Vec::from_iter(kinds.into_iter().map(ProbeKind::name)).join(", ");
    let failed = match &failed - &tried {
        kinds if kinds.is_empty() => String::new(),
        kinds => format!("; the solution itself fails on {}", names(kinds)),
    };
    match probes.runs.len() {
        0 => format!("no other input could be made from the cases{failed}"),
        count => format!("{count} other inputs: {}{failed}", names(tried)),
    }
}

/// How many mutants fit the budget. It uses typical costs, so every machine tries the same ones.
fn affordable(language: Option<Language>, cases: usize) -> usize {
    let costs = &language.unwrap_or(Language::Cpp).costs;
    ((BUDGET / (costs.build_seconds + costs.run_seconds * cases as f64)) as usize).max(10)
}

fn finding(spec: &Spec, mutant: &Mutant, outcome: &MutantOutcome) -> Option<SpecFinding> {
    let about = |level, what| SpecFinding::on_mutant(level, what, mutant);
    let (finding, remedy) = match outcome {
        MutantOutcome::DoesNotBuild | MutantOutcome::Stopped | MutantOutcome::Caught(_) => {
            return None;
        }
        MutantOutcome::Cosmetic => {
            return Some(about(
                Level::Note,
                "this mutant changes only wording, layout or chance",
            ));
        }
        MutantOutcome::Equivalent if mutant.kind != MutantKind::Decision => {
            return Some(about(
                Level::Note,
                "this mutant behaves the same on every input tried",
            ));
        }
        MutantOutcome::Equivalent => (
            about(Level::Warning, "no case depends on this condition"),
            "add a case that does",
        ),
        MutantOutcome::MissingCheck(difference) => {
            let finding = about(
                Level::Hole,
                "this mutant answers differently and loses nothing",
            );
            let remedy = match difference.distance {
                Some(distance) if distance <= widest_tolerance(spec) => "lower the `tolerance`",
                _ => "add a check",
            };
            (showing(finding, difference), remedy)
        }
        MutantOutcome::Outside(difference) => {
            let what = "this mutant differs only on input that is unlike the cases";
            return Some(showing(about(Level::Note, what), difference));
        }
        MutantOutcome::MissingCase(kind, difference) => {
            let finding = about(Level::Hole, "this mutant differs on input that no case has");
            let finding = finding.with("probe", kind.name());
            (showing(finding, difference), "add such a case")
        }
    };
    let advice =
        format!("{remedy}, or, if the assignment leaves this open, add to `verify.harmless`:");
    Some(
        finding
            .with("to do", advice)
            .with("", harmless::suggestion(mutant)),
    )
}

fn widest_tolerance(spec: &Spec) -> f64 {
    let tolerances = spec.checks().filter_map(|check| match check.assertion {
        Assertion::Number { tolerance, .. } | Assertion::Numbers { tolerance, .. } => tolerance,
        _ => None,
    });
    tolerances.fold(0.0, f64::max)
}

fn showing(mut finding: SpecFinding, difference: &Difference) -> SpecFinding {
    for (label, text) in &difference.given {
        finding = finding.with(label, text);
    }
    let (ours, theirs) = (
        shortened(&difference.solution, 120),
        shortened(&difference.mutant, 120),
    );
    finding.with("solution", ours).with("mutant", theirs)
}

fn tally(outcomes: &[MutantOutcome]) -> String {
    use MutantOutcome::*;
    let kind = |outcome: &MutantOutcome| match outcome {
        Caught(_) => "caught",
        Stopped => "stopped at a limit",
        DoesNotBuild => "did not build",
        Cosmetic | Equivalent => "changed no answer",
        Outside(_) => "differ only on other kinds of input",
        MissingCheck(_) | MissingCase(..) => "escaped",
    };
    let count = |name| outcomes.iter().filter(|one| kind(one) == name).count();
    let names: BTreeSet<_> = outcomes.iter().map(kind).collect();
    let others = names.into_iter().filter(|&name| name != "escaped");
    let parts = others.chain(["escaped"]);
    Vec::from_iter(parts.map(|name| format!("{} {name}", count(name)))).join(", ")
}
