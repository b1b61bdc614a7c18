//! Takes back vacuous passes: those of a check that the program meets by accident.

mod fixed_text;
mod inert;

use super::outcome::{CheckOutcome, Failure};
use super::{Judge, Outcomes};

pub fn withhold(judge: &Judge, outcomes: &mut Outcomes) {
    inert::withhold(judge, outcomes);
    fixed_text::withhold(judge, outcomes);
}

fn vacuous(found: impl Into<String>) -> CheckOutcome {
    CheckOutcome::Fail(Failure {
        is_vacuous: true,
        ..Failure::new("a program that acts on its input", found)
    })
}
