//! Is the spec fair? The solution earns every automatic point, whatever the clock and its words.

use anyhow::Result;

use super::Solution;
use super::bench::{Bench, explained};
use super::findings::{Finding, Findings, Level};
use super::reword::reworded;
use crate::grading::Runner;
use crate::parallel::cores;
use crate::report::Status;

/// How far the clocks are moved for each further grading, in seconds.
const CLOCK_SHIFTS: [i64; 2] = [7_654_321, 19_283_747];

/// Whether the solution earns everything. `first` has made its runs for the first grading.
pub fn test_solution(
    bench: &Bench,
    solution: &Solution,
    first: Runner,
    findings: &mut Findings,
) -> Result<bool> {
    let (grader, submission) = (bench.grader, &solution.submission);
    let mut lost = bench.unearned(grader.mark(submission, first)?);
    let has_source = !solution.trees.is_empty();
    let is_judged = |id: &str| {
        let mut criteria = bench.spec().criteria.iter();
        has_source || criteria.any(|criterion| criterion.id == id && criterion.source.is_empty())
    };
    lost.retain(|mark| is_judged(&mark.id));
    let mut how_often = "";
    for shift in CLOCK_SHIFTS {
        if !lost.is_empty() {
            break;
        }
        // Expected values that come from the solution belong to the spec's own clocks.
        let spec = bench.spec();
        let later = spec.later_by(if spec.uses_solution() { 0 } else { shift });
        lost =
            bench.unearned(grader.mark(submission, Runner::new(&later, &solution.built, cores()))?);
        lost.retain(|mark| is_judged(&mark.id));
        how_often = " in some gradings";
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
        0 => format!(
            "earns every automatic point, {} times running",
            CLOCK_SHIFTS.len() + 1
        ),
        _ => "does not earn every automatic point, so nothing else was tried".to_owned(),
    };
    findings.sum_up("solution", outcome);
    Ok(lost.is_empty())
}

pub fn test_wording(bench: &Bench, solution: &Solution, findings: &mut Findings) -> Result<()> {
    bench.begin("other wording", 1);
    let files = solution.trees.iter().map(reworded);
    let submission = files.fold(solution.submission.clone(), |all, file| {
        all.with_source(file)
    });
    let Ok(marks) = bench.mark(&submission, bench.spec())? else {
        findings.sum_up(
            "wording",
            "not tried: with other words, the solution does not build",
        );
        return Ok(());
    };
    let prescribed = &bench.spec().verify.fixed_wording;
    let mut lost = bench.unearned(marks);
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
