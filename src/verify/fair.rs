//! Programs whose grade is known: the solution in any words, programs that do nothing, and the samples.

use std::collections::HashSet;
use std::ffi::OsString;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::bench::{Bench, each};
use super::findings::{Diagnosis, Level};
use super::harmless;
use super::reword::VARIANTS;
use crate::author::CLOCK_SHIFTS;
use crate::build::BuildOutcome;
use crate::grading::{Options, Runner};
use crate::parallel::cores;
use crate::points::Points;
use crate::report::Status;
use crate::spec::Sample;
use crate::submission::{File, Submission};

/// What each does, its shell script, and the processor seconds that a run of it gets.
const IDLE: [(&str, &str, f64); 3] = [
    ("exits at once", "exit 0", f64::MAX),
    ("only echoes", ECHO, f64::MAX),
    ("hangs", "while :; do :; done", 0.01),
];
const ECHO: &str = r#"[ $# = 0 ] || echo "$@"; exec cat"#;

/// Whether the solution earns everything, whatever the clock.
pub fn test_solution(bench: &Bench, findings: &mut Diagnosis) -> Result<bool> {
    let Bench { spec, solution, .. } = bench;
    let mut on_source = spec.criteria.iter().collect_vec();
    on_source.retain(|one| solution.trees.is_empty() && !one.source.is_empty());
    for shift in [0, CLOCK_SHIFTS[0], CLOCK_SHIFTS[1]] {
        // Expected values that come from the solution belong to the spec's own clocks.
        let later = spec.later_by(if spec.uses_solution() { 0 } else { shift });
        let runner = Runner::new(&later, &solution.built, cores());
        let mut lost = bench.unearned(&solution.submission, runner)?;
        lost.retain(|mark| on_source.iter().all(|unjudged| unjudged.id != mark.id));
        for mark in &lost {
            let how_often = if shift == 0 { "" } else { " in some gradings" };
            let what = match mark.status {
                Status::Review => "cannot be judged on",
                _ => "loses",
            };
            let heading = format!("the solution {what} `{}`{how_often}", mark.id);
            findings.add(Level::Hole.about(&heading).because(mark));
        }
        if !lost.is_empty() {
            let outcome = "does not earn every automatic point, so nothing else was tried";
            findings.sum_up("solution", outcome);
            return Ok(false);
        }
    }
    findings.sum_up("solution", "earns every automatic point, 3 times running");
    Ok(true)
}

pub fn test_idle(bench: &Bench, findings: &mut Diagnosis) -> Result<()> {
    let marked = each("idle programs", &IDLE, |&(what, script, seconds)| {
        let command = ["sh", "-c", script, "sh"].map(OsString::from);
        let program = Submission::from_command(command.into())?;
        let BuildOutcome::Built(built) = bench.grader.build(&program)? else {
            bail!("cannot run a shell script that {what}");
        };
        let spec = bench.with_cpu_limit(seconds);
        (bench.grader).mark(&program, Runner::new(&spec, &built, cores()))
    })?;
    let mut earners = Vec::new();
    for ((what, ..), marks) in IDLE.iter().zip(marked) {
        for mark in marks.iter().filter(|mark| mark.score > Points::ZERO) {
            let (score, most, id) = (mark.score, mark.max_score, &mark.id);
            let heading = format!("a program that {what} earns {score} of {most} for `{id}`");
            let finding = Level::Hole.about(&heading).with("spec", &mark.defined_at);
            findings.add(finding.with("to do", "add a check that only a working program meets"));
            earners.push(what);
        }
    }
    let outcome = match &*earners.iter().dedup().join(" or ") {
        "" => "programs that exit at once, only echo or hang earn nothing",
        what => &format!("a program that {what} earns points"),
    };
    findings.sum_up("idle", outcome);
    Ok(())
}

/// Grades right programs that put things otherwise than the solution does.
pub fn test_wording(bench: &Bench, findings: &mut Diagnosis) -> Result<()> {
    let prescribed = &bench.spec.verify.fixed_wording;
    let variants = VARIANTS.into_iter().filter_map(|(what, change)| {
        let (own, trees) = (&bench.solution.submission, &bench.solution.trees);
        let files = trees.iter().map(|tree| File::new(&tree.path, change(tree)));
        let program = files.fold(own.clone(), |all, file| all.with_source(file));
        (trees.iter().any(|tree| change(tree) != tree.text)).then_some((what, program))
    });
    let variants = variants.collect_vec();
    let reports = each("other wording", &variants, |(what, program)| {
        Ok((*what, bench.grader.grade(program, Options::default())?))
    })?;
    let mut outcomes = Vec::new();
    for (what, report) in reports {
        if report.build_error.is_some() {
            outcomes.push(format!("with {what}, the solution does not build"));
            continue;
        }
        let mut lost = report.criteria;
        lost.retain(|mark| mark.status.is_lost() && !prescribed.contains(&mark.id));
        for mark in &lost {
            let id = &mark.id;
            let heading =
                format!("`{id}` depends on the solution's wording: a program with {what} loses it");
            let advice = "accept that, or, if the assignment prescribes the wording, list it in `verify.fixed_wording`";
            let finding = Level::Warning.about(&heading).because(mark);
            findings.add(finding.with("to do", advice));
        }
        let ids = lost.iter().map(|mark| &mark.id).join(", ");
        outcomes.extend((!ids.is_empty()).then(|| format!("a program with {what} loses {ids}")));
    }
    let outcome = match (&outcomes[..], &prescribed[..]) {
        ([], []) => "other words lose nothing",
        ([], _) => "other words lose nothing, except where the assignment prescribes them",
        _ => &outcomes.join("; "),
    };
    findings.sum_up("wording", outcome);
    Ok(())
}

/// Grades the samples, and returns the ids of the criteria that some sample loses.
pub fn test_samples(bench: &Bench, findings: &mut Diagnosis) -> Result<HashSet<String>> {
    let (spec, samples) = (bench.spec, &bench.spec.verify.samples);
    let reports = each("samples", samples, |sample| {
        let program = match (&sample.path, &spec.origin.folder) {
            (Some(path), Some(folder)) => Submission::open(&folder.join(path), spec),
            (None, _) if bench.settings.solution.is_none() => Ok(bench.solution.submission.clone()),
            _ => return Ok(None),
        };
        let program = program.and_then(|program| edited(program, sample));
        let program = program.with_context(|| name(sample))?;
        Ok(Some(bench.grader.grade(&program, Options::default())?))
    })?;
    let (mut lost, mut as_listed) = (HashSet::new(), 0);
    for (sample, report) in samples.iter().zip(&reports) {
        let Some(report) = report else { continue };
        let mut faults = Vec::new();
        for mark in &report.criteria {
            let id = &mark.id;
            lost.extend(mark.status.is_lost().then(|| id.clone()));
            match (sample.loses.contains(id), mark.status.is_lost()) {
                (true, false) => faults.push(("keeps", format!("`{id}`, which it should lose"))),
                (false, true) => faults.push(("loses", format!("`{id}`: {}", mark.message))),
                _ => {}
            }
        }
        // A faulty sample that no longer compiles would lose its criteria for the wrong reason.
        let errors = report.build_error.iter().filter(|_| sample.code.is_some());
        faults.extend(errors.map(|error| ("build", error.summary.clone())));
        if faults.is_empty() {
            as_listed += 1;
        } else {
            let finding = Level::Hole.about(&format!("{} is not graded as listed", name(sample)));
            findings.add((faults.iter()).fold(finding, |all, (label, text)| all.with(label, text)));
        }
    }
    let tried = reports.iter().flatten().count();
    let left_out = match samples.len() - tried {
        0 => "",
        count => &format!("; {count} left out, as they need the spec's own files"),
    };
    if !samples.is_empty() {
        let outcome = format!("{as_listed} of {tried} graded as listed{left_out}");
        findings.sum_up("samples", &outcome);
    }
    Ok(lost)
}

fn name(sample: &Sample) -> String {
    let edit = (sample.code.as_ref()).map(|code| format!("with `{code}` changed"));
    format!("the sample {}", sample.path.iter().chain(&edit).join(" "))
}

fn edited(program: Submission, sample: &Sample) -> Result<Submission> {
    let Some((code, becomes)) = sample.code.as_ref().zip(sample.becomes.as_ref()) else {
        return Ok(program);
    };
    let mut edits = Vec::new();
    for file in &program.sources {
        let text = String::from_utf8_lossy(&file.bytes);
        for place in harmless::find(&text, code) {
            let edited = [&text[..place.start], becomes, &text[place.end..]].concat();
            edits.push(File::new(&file.path, edited));
        }
    }
    match edits.len() {
        1 => Ok(program.with_source(edits.remove(0))),
        count => bail!("that code must occur once in the program, but occurs {count} times"),
    }
}
