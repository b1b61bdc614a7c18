//! How well a set of runs went, for comparing two input strategies.

use super::outcome::CheckOutcome;
use super::{Judge, Outcomes};

/// Counts of outcomes, each that of one check in one case.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    passed: usize,
    /// The passes of checks that need a reply.
    answered: usize,
    /// The outcomes with nothing to judge.
    absent: usize,
    total: usize,
    /// The runs that crashed or hit a limit.
    cut_short: usize,
}

impl Tally {
    pub fn of(judge: &Judge, outcomes: &Outcomes) -> Self {
        let mut tally = Self {
            cut_short: judge
                .runs
                .values()
                .filter(|run| run.was_cut_short())
                .count(),
            ..Self::default()
        };
        for (_, check, cases) in outcomes.by_check(judge.spec) {
            for (_, outcome) in cases {
                tally.passed += usize::from(outcome.is_pass());
                tally.answered += usize::from(outcome.is_pass() && !check.is_passive());
                tally.absent += usize::from(matches!(outcome, CheckOutcome::Absent(_)));
                tally.total += usize::from(!matches!(outcome, CheckOutcome::LeftOut(_)));
            }
        }
        tally
    }

    pub fn is_perfect(self) -> bool {
        self.passed == self.total
    }

    /// Whether these runs show more of the program than the `other` runs do. To pass only what
    /// silence passes, or to fail in a new way, shows no more if it comes with crashes.
    pub fn beats(self, other: Self) -> bool {
        let passes_more = self.passed > other.passed
            && (self.answered > other.answered || self.cut_short <= other.cut_short);
        let shows_more =
            self.passed == other.passed && self.absent < other.absent && self.cut_short == 0;
        passes_more || shows_more
    }
}
