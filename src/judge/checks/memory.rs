//! The check `memory_safe`.

use super::{CheckOutcome, Failure};
use crate::run::{MemoryResult, Transcript};

const EXPECTED: &str = "no memory error and no leak";

pub fn is_safe(transcript: &Transcript) -> CheckOutcome {
    let failure = |found: &str| Failure::new(EXPECTED, found);
    match &transcript.memory {
        Some(MemoryResult::Error(what)) => CheckOutcome::Fail(failure(what)),
        Some(MemoryResult::NeedsSource) => {
            CheckOutcome::Unsure(failure("this needs C or C++ source that `grade` can build"))
        }
        _ if transcript.was_cut_short() => {
            CheckOutcome::Fail(failure("it does not run to its end"))
        }
        Some(MemoryResult::Clean) => CheckOutcome::Pass,
        Some(MemoryResult::Unfinished) | None => CheckOutcome::Unsure(failure(
            "it made no memory error, but did not end, so leaks could not be looked for",
        )),
    }
}
