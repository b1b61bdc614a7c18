//! Checks that the solution earns every automatic point, whatever the clock and its words.

use anyhow::Result;

use super::findings::{Finding, Findings, Level};
use super::harness::{Harness, explained};
use super::reword::reworded;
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
    findings: &mut Findings,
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
        findings.add(explained(Finding::new(Level::Hole, heading), mark));
    }
    let outcome = match lost.len() {
        0 => format!("earns every automatic point, {GRADINGS} times running"),
        _ => "does not earn every automatic point, so nothing else was tried".to_owned(),
    };
    findings.sum_up("solution", outcome);
    Ok(lost.is_empty())
}

pub fn test_wording(harness: &Harness, solution: &Solution, findings: &mut Findings) -> Result<()> {
    harness.begin("other wording", 1);
    let files = solution.trees.iter().map(reworded);
    let submission = files.fold(solution.submission.clone(), |all, file| {
        all.with_source(file)
    });
    let Ok(marks) = harness.mark(&submission, harness.spec())? else {
        findings.sum_up(
            "wording",
            "not tried: with other words, the solution does not build",
        );
        return Ok(());
    };
    let prescribed = &harness.spec().verify.fixed_wording;
    let mut lost = harness.unearned(marks);
    lost.retain(|mark| mark.status.is_lost() && !prescribed.contains(&mark.id));
    for mark in &lost {
        let heading = format!("`{}` depends on the solution's wording", mark.id);
        let advice = "accept other words, or, if the assignment prescribes them, list it in `verify.fixed_wording`";
        findings.add(explained(Finding::new(Level::Warning, heading), mark).with("to do", advice));
    }
    let ids: Vec<_> = lost.iter().map(|mark| mark.id.as_str()).collect();
    let outcome = match (&ids[..], &prescribed[..]) {
        ([], []) => "other words lose nothing".to_owned(),
        ([], _) => {
            "other words lose nothing, except where the assignment prescribes them".to_owned()
        }
        _ => format!("other words lose {}", ids.join(", ")),
    };
    findings.sum_up("wording", outcome);
    Ok(())
}
