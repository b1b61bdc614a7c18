//! Checks that the solution earns every automatic point, whatever the clock and its words.

use anyhow::Result;

use super::findings::{Diagnosis, Level, SpecFinding};
use super::harness::{Harness, explained};
use super::reword::VARIANTS;
use super::{CLOCK_SHIFTS, Solution};
use crate::grading::Runner;
use crate::parallel::cores;
use crate::report::Status;

/// How many times the solution is graded, each time with another clock.
const GRADINGS: usize = 3;

/// Whether the solution earns everything. `first` has made its runs for the first grading.
pub fn test_solution(
    harness: &Harness,
    solution: &Solution,
    first: Runner,
    findings: &mut Diagnosis,
) -> Result<bool> {
    let (grader, submission) = (harness.grader, &solution.submission);
    let spec = harness.spec();
    let is_judged = |id: &str| {
        let mut on_runs = spec.criteria.iter().filter(|one| one.source.is_empty());
        !solution.trees.is_empty() || on_runs.any(|criterion| criterion.id == id)
    };
    let lost_by = |runner: Runner| -> Result<Vec<_>> {
        let lost = harness.unearned(grader.mark(submission, runner)?);
        Ok(lost.into_iter().filter(|one| is_judged(&one.id)).collect())
    };
    let (mut lost, mut how_often) = (lost_by(first)?, "");
    for shift in CLOCK_SHIFTS.into_iter().take(GRADINGS - 1) {
        if lost.is_empty() {
            // Expected values that come from the solution belong to the spec's own clocks.
            let later = spec.later_by(if spec.uses_solution() { 0 } else { shift });
            lost = lost_by(Runner::new(&later, &solution.built, cores()))?;
            how_often = " in some gradings";
        }
    }
    for mark in &lost {
        let what = match mark.status {
            Status::Review => "cannot be judged on",
            _ => "loses",
        };
        let heading = format!("the solution {what} `{}`{how_often}", mark.id);
        findings.add(explained(SpecFinding::new(Level::Hole, heading), mark));
    }
    let outcome = match lost.len() {
        0 => format!("earns every automatic point, {GRADINGS} times running"),
        _ => "does not earn every automatic point, so nothing else was tried".to_owned(),
    };
    findings.sum_up("solution", outcome);
    Ok(lost.is_empty())
}

/// Grades right programs that put things otherwise than the solution does.
pub fn test_wording(
    harness: &Harness,
    solution: &Solution,
    findings: &mut Diagnosis,
) -> Result<()> {
    let prescribed = &harness.spec().verify.fixed_wording;
    let marked = harness.each("other wording", &VARIANTS, |(_, change)| {
        let files = solution.trees.iter().map(|tree| (change(tree), tree));
        let files: Vec<_> = files
            .filter(|(file, tree)| file.bytes != tree.text.as_bytes())
            .collect();
        if files.is_empty() {
            return Ok(Some(Vec::new()));
        }
        let submission = files
            .into_iter()
            .fold(solution.submission.clone(), |all, (file, _)| {
                all.with_source(file)
            });
        Ok(harness.mark(&submission, harness.spec())?.ok())
    })?;
    let mut outcomes = Vec::new();
    for ((what, _), marks) in VARIANTS.iter().zip(marked) {
        outcomes.extend(
            marks
                .is_none()
                .then(|| format!("with {what}, the solution does not build")),
        );
        let mut lost = harness.unearned(marks.unwrap_or_default());
        lost.retain(|mark| mark.status.is_lost() && !prescribed.contains(&mark.id));
        for mark in &lost {
            let heading = format!(
                "`{}` depends on the solution's wording: a program with {what} loses it",
                mark.id
            );
            let advice = "accept that, or, if the assignment prescribes the wording, list it in `verify.fixed_wording`";
            findings.add(
                explained(SpecFinding::new(Level::Warning, heading), mark).with("to do", advice),
            );
        }
        let ids: Vec<_> = lost.iter().map(|mark| mark.id.as_str()).collect();
        outcomes.extend(
            (!ids.is_empty()).then(|| format!("a program with {what} loses {}", ids.join(", "))),
        );
    }
    let outcome = match (&outcomes[..], &prescribed[..]) {
        ([], []) => "other words lose nothing".to_owned(),
        ([], _) => {
            "other words lose nothing, except where the assignment prescribes them".to_owned()
        }
        _ => outcomes.join("; "),
    };
    findings.sum_up("wording", outcome);
    Ok(())
}
