//! Finding marks that rest on stray memory, on a machine that cannot make them repeat.

use super::recording::BuildSummary;
use crate::points::Points;
use crate::process::Sandbox;
use crate::report::{CriterionResult, Status};

/// Whether `marks` should be checked by a second grading.
pub fn may_move(marks: &[CriterionResult], build: &BuildSummary, sandbox: &Sandbox) -> bool {
    marks.iter().any(|mark| mark.status.is_lost()) && build.is_native && !sandbox.fixes_addresses()
}

/// Leaves to a person each of `marks` that the `second` grading gave otherwise, or for other cases.
pub fn review_moved(marks: &mut [CriterionResult], second: Vec<CriterionResult>) {
    for (mark, other) in marks.iter_mut().zip(second) {
        if mark.score == other.score && mark.failed_cases == other.failed_cases {
            continue;
        }
        if mark.evidence.is_empty() {
            mark.evidence = other.evidence;
        }
        (mark.status, mark.score, mark.hint) = (Status::Review, Points::ZERO, None);
        mark.message = "The result changes from run to run. A variable with no initial value, or \
                        an index past the end of an array, is a likely cause."
            .to_owned();
    }
}
