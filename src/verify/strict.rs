//! Checks that mutants of the solution which answer differently lose points.

use anyhow::Result;
use itertools::{Itertools, izip};

use super::bench::{Bench, each};
use super::difference::{Difference, Habits};
use super::findings::{Diagnosis, Level, SpecFinding};
use super::harmless;
use super::mutants::{self, Mutant, MutantKind};
use crate::author::Run;
use crate::author::probes::{self, AT_CONSTANTS, KINDS, PROBES, ProbeRuns};
use crate::build::{BuildOutcome, Programs};
use crate::grading::Runner;
use crate::language::Language;
use crate::parallel::cores;
use crate::spec::{Assertion, Check, Spec};

/// Processor seconds for the mutants of a default run: about 20 seconds in all on two cores.
const BUDGET: f64 = 30.0;
/// How many more probes a mutant gets at the constants of the condition that it changes.
const PROBES_AT_CONDITION: usize = 30;
/// How many more again it gets before its condition is called untested.
const FURTHER_PROBES: usize = 120;

enum MutantOutcome {
    DoesNotBuild,
    /// It ran into a limit. Grading it in full would take long and teach nothing.
    Stopped,
    /// The ids of the criteria that it did not earn.
    Caught(Vec<String>),
    /// It differs only in wording, layout or chance.
    Cosmetic,
    /// No input that was tried brings out a difference.
    Equivalent,
    /// It answers differently in one of the spec's cases, and loses nothing.
    MissingCheck(Difference),
    /// It answers differently only on input that the spec lacks: a probe of this kind.
    MissingCase(&'static str, Difference),
    /// It differs only on input that is unlike the cases, and that the changed code is not about.
    Outside(Difference),
}
use MutantOutcome::*;

/// Tests the mutants, and returns the ids of the criteria that some mutant loses.
pub fn test(bench: &Bench, findings: &mut Diagnosis) -> Result<Vec<String>> {
    let Bench {
        spec,
        solution,
        settings,
        ..
    } = bench;
    let all = solution.trees.iter().flat_map(mutants::all).collect_vec();
    let (total, entries) = (all.len(), &spec.verify.harmless);
    for entry in entries.iter().filter(|_| settings.solution.is_none()) {
        if !all.iter().any(|mutant| harmless::covers(entry, mutant)) {
            let finding = Level::Warning.about("an entry of `verify.harmless` matches no mutant");
            let advice = "quote the code as it now reads, or remove the entry";
            findings.add(finding.with("entry", &entry.why).with("to do", advice));
        }
    }
    let is_harmless = |mutant: &Mutant| entries.iter().any(|one| harmless::covers(one, mutant));
    let (marked, rest): (Vec<_>, Vec<_>) = all.into_iter().partition(is_harmless);

    // Typical costs make every machine try the same mutants.
    let costs = &solution.language().unwrap_or(Language::Cpp).costs;
    let affordable = BUDGET / (costs.build_seconds + costs.run_seconds * spec.cases.len() as f64);
    let count = settings.mutants.unwrap_or(affordable.max(10.0) as usize);
    let chosen = mutants::sample(rest, count, settings.seed);
    let standard = Standard::new(bench, costs.ample_seconds)?;
    let outcomes = each("mutants", &chosen, |mutant| standard.compare(mutant))?;

    let (mut lost, mut missing_cases) = (Vec::new(), Vec::new());
    for (mutant, outcome) in chosen.iter().zip(&outcomes) {
        match outcome {
            Caught(ids) => lost.extend_from_slice(ids),
            // One case closes the hole for all the mutants that differ on it.
            MissingCase(_, one) if missing_cases.contains(&&one.given) => continue,
            MissingCase(_, one) => missing_cases.push(&one.given),
            _ => {}
        }
        if let Some(finding) = finding(spec, mutant, outcome) {
            findings.add(finding);
        }
    }
    let marked = match marked.len() {
        0 => "",
        count => &format!(" ({count} marked harmless)"),
    };
    let (tried, tally) = (chosen.len(), tally(&outcomes));
    let outcome = format!("{tried} of {total} tried{marked}: {tally}");
    findings.sum_up("mutants", &outcome);
    findings.sum_up("probes", &probes_tried(&standard.probes));
    Ok(lost)
}

/// What the solution does, for mutants to be compared with.
struct Standard<'a> {
    bench: &'a Bench<'a>,
    /// The spec with a short time limit, so that a mutant that hangs costs little.
    spec: Spec,
    runs: Vec<Run>,
    probes: ProbeRuns,
    habits: Habits,
    /// Two runs of the solution itself answer differently, so a mutant's other answer shows nothing.
    answers_by_chance: bool,
}

impl<'a> Standard<'a> {
    fn new(bench: &'a Bench, ample_seconds: f64) -> Result<Self> {
        let solution = bench.solution;
        let runs = Run::all(bench.spec, &solution.built, cores())?;
        // The short limit holds only if the solution needs well under half of it.
        let half = bench.with_cpu_limit(ample_seconds / 2.0);
        let again = Run::all(&half, &solution.built, cores())?;
        let is_quick = again.iter().all(|run| run.transcript.limit().is_none());
        let spec = bench.with_cpu_limit(if is_quick { ample_seconds } else { f64::MAX });

        let varies = is_quick && !are_same(&again, &runs);
        let probes = probes::near(&spec, &solution.code(), &KINDS).take(PROBES);
        let probes = ProbeRuns::record(&spec, &solution.built, probes.collect(), cores())?;
        let habits = Habits::learn(&spec, solution, &probes.after(&runs), varies);
        Ok(Self {
            answers_by_chance: varies && habits.difference(&spec.cases, &runs, &again).is_some(),
            bench,
            spec,
            runs,
            probes,
            habits,
        })
    }

    fn compare(&self, mutant: &Mutant) -> Result<MutantOutcome> {
        let program = self.bench.solution.submission.with_source(mutant.file());
        let BuildOutcome::Built(built) = self.bench.grader.build(&program)? else {
            return Ok(DoesNotBuild);
        };
        let (runner, mut runs) = (Runner::new(&self.spec, &built, 1), Vec::new());
        for (at, usual) in self.runs.iter().enumerate() {
            runs.push(Run::of(&runner, &self.spec, at)?);
            if runs[at].transcript.limit().is_some() && usual.transcript.limit().is_none() {
                return Ok(Stopped);
            }
        }
        let is_visible = !are_same(&runs, &self.runs);
        if is_visible {
            let lost = self.bench.unearned(&program, runner)?;
            if !lost.is_empty() {
                return Ok(Caught(lost.into_iter().map(|mark| mark.id).collect()));
            }
        }
        if mutant.alters_chance() || self.answers_by_chance {
            return Ok(Cosmetic);
        }
        if let Some(difference) = self.habits.difference(&self.spec.cases, &self.runs, &runs) {
            return Ok(MissingCheck(difference));
        }
        // A shortcut may only look different on easy input, as 4 does from 4.0.
        if is_visible && !self.habits.is_random && mutant.kind != MutantKind::Shortcut {
            return Ok(Cosmetic);
        }
        let otherwise = if is_visible { Cosmetic } else { Equivalent };
        Ok(self.probe(mutant, &built)?.unwrap_or(otherwise))
    }

    /// Looks for input that no case has, and on which the mutant differs from the solution.
    fn probe(&self, mutant: &Mutant, built: &Programs) -> Result<Option<MutantOutcome>> {
        let (spec, solution) = (&self.spec, self.bench.solution);
        let condition = Vec::from_iter(mutant.condition().iter().flat_map(|one| one.descendants()));
        // The solution has code for input that is unlike the cases, so the assignment allows it.
        let is_deliberate = !condition.is_empty() || mutant.kind == MutantKind::Shortcut;
        let mut outside = None;
        let mut search = |probes: &ProbeRuns| -> Result<Option<MutantOutcome>> {
            let runner = Runner::new(&probes.spec, built, 1);
            for (at, (probe, ours)) in probes.runs.iter().enumerate() {
                let counts = is_deliberate || !probe.is_outside;
                if ours.transcript.was_cut_short() || !counts && outside.is_some() {
                    continue;
                }
                let theirs = Run::of(&runner, &probes.spec, at)?;
                match self.habits.difference_in(&probe.case, ours, &theirs) {
                    Some(found) if counts => return Ok(Some(MissingCase(probe.kind, found))),
                    found => outside = outside.take().or(found),
                }
            }
            Ok(None)
        };
        let record = |probes| ProbeRuns::record(spec, &solution.built, probes, 1);
        let mut missing = None;
        if !condition.is_empty() {
            let aimed = probes::near(spec, &condition, &AT_CONSTANTS).take(PROBES_AT_CONDITION);
            missing = search(&record(aimed.collect())?)?;
        }
        if missing.is_none() {
            missing = search(&self.probes)?;
        }
        if missing.is_none() && mutant.kind == MutantKind::Decision {
            let further = probes::near(spec, &solution.code(), &KINDS).skip(PROBES);
            missing = search(&record(further.take(FURTHER_PROBES).collect())?)?;
        }
        Ok(missing.or(outside.map(Outside)))
    }
}

fn are_same(ours: &[Run], theirs: &[Run]) -> bool {
    izip!(ours, theirs).all(|(ours, theirs)| ours.is_same_as(theirs))
}

fn finding(spec: &Spec, mutant: &Mutant, outcome: &MutantOutcome) -> Option<SpecFinding> {
    let about = |level: Level, what| level.about_mutant(&format!("this mutant {what}"), mutant);
    let note = |what| Some(about(Level::Note, what));
    let (finding, remedy) = match outcome {
        DoesNotBuild | Stopped | Caught(_) => return None,
        Cosmetic => return note("changes only wording, layout or chance"),
        Outside(difference) => {
            let finding = note("differs only on input that is unlike the cases")?;
            return Some(difference.added_to(finding));
        }
        Equivalent if mutant.kind != MutantKind::Decision => {
            return note("behaves the same on every input tried");
        }
        Equivalent => (
            Level::Warning.about_mutant("no case depends on this condition", mutant),
            "add a case that does",
        ),
        MissingCheck(difference) => {
            let finding = about(Level::Hole, "answers differently and loses nothing");
            let widest = spec.checks().filter_map(tolerance).fold(0.0, f64::max);
            let remedy = match difference.distance().is_some_and(|one| one <= widest) {
                true => "lower the `tolerance`",
                false => "add a check",
            };
            (difference.added_to(finding), remedy)
        }
        MissingCase(kind, difference) => {
            let finding = about(Level::Hole, "differs on input that no case has");
            let finding = difference.added_to(finding.with("probe", kind));
            (finding, "add such a case")
        }
    };
    let advice =
        format!("{remedy}, or, if the assignment leaves this open, add to `verify.harmless`:");
    let entry = harmless::suggestion(mutant);
    Some(finding.with("to do", &advice).with("", &entry))
}

fn tolerance(check: &Check) -> Option<f64> {
    match check.assertion {
        Assertion::Number { tolerance, .. } | Assertion::Numbers { tolerance, .. } => tolerance,
        _ => None,
    }
}

fn tally(outcomes: &[MutantOutcome]) -> String {
    let names = outcomes.iter().filter_map(|outcome| match outcome {
        Caught(_) => Some("caught"),
        Stopped => Some("stopped at a limit"),
        DoesNotBuild => Some("did not build"),
        Cosmetic | Equivalent => Some("changed no answer"),
        Outside(_) => Some("differ only on other kinds of input"),
        MissingCheck(_) | MissingCase(..) => None,
    });
    let escaped = (outcomes.len() - names.clone().count(), "escaped");
    let counts = names.sorted().dedup_with_count().chain([escaped]);
    (counts.map(|(count, name)| format!("{count} {name}"))).join(", ")
}

/// Says which kinds of input were tried besides the cases, and which the solution cannot take.
fn probes_tried(probes: &ProbeRuns) -> String {
    let sound = (probes.runs.iter()).filter(|(_, run)| !run.transcript.was_cut_short());
    let mut kinds = KINDS.to_vec();
    kinds.retain(|&kind| probes.runs.iter().any(|(probe, _)| probe.kind == kind));
    let is_tried = |kind: &&str| sound.clone().any(|(probe, _)| probe.kind == *kind);
    let (tried, failed): (Vec<_>, Vec<_>) = kinds.into_iter().partition(is_tried);
    let failed = match &*failed.join(", ") {
        "" => "",
        kinds => &format!("; the solution itself fails on {kinds}"),
    };
    match sound.count() {
        0 => format!("no other input could be made from the cases{failed}"),
        count => format!("{count} other inputs: {}{failed}", tried.join(", ")),
    }
}
