//! How well a set of runs went, for comparing two input strategies.

use super::outcome::{Applied, CheckOutcome, Outcomes};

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
    pub fn of(outcomes: &Outcomes) -> Self {
        let mut tally = Self {
            cut_short: outcomes
                .runs
                .values()
                .filter(|run| run.was_cut_short())
                .count(),
            ..Self::default()
        };
        for Applied { check, cases, .. } in &outcomes.checks {
            for (_, outcome) in cases {
                tally.add(outcome, check.is_passive());
            }
        }
        tally
    }

    fn add(&mut self, outcome: &CheckOutcome, is_passive: bool) {
        self.passed += usize::from(outcome.is_pass());
        self.answered += usize::from(outcome.is_pass() && !is_passive);
        self.absent += usize::from(matches!(outcome, CheckOutcome::Absent(_)));
        self.total += usize::from(!matches!(outcome, CheckOutcome::LeftOut(_)));
    }

    pub fn is_perfect(self) -> bool {
        self.passed == self.total
    }

    pub fn answers_more_than(self, other: Self) -> bool {
        self.answered > other.answered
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::outcome::Failure;

    /// A tally of a word for each outcome.
    fn tally(words: &str) -> Tally {
        let mut tally = Tally::default();
        for word in words.split(' ') {
            match word {
                "right" => tally.add(&CheckOutcome::PASS, false),
                "passive" => tally.add(&CheckOutcome::PASS, true),
                "wrong" => tally.add(&CheckOutcome::Fail(Failure::default()), false),
                "absent" => tally.add(&CheckOutcome::Absent(Failure::default()), false),
                _ => tally.cut_short += 1,
            }
        }
        tally
    }

    #[test]
    fn runs_are_better_only_if_they_show_more() {
        for (these, other, is_better) in [
            ("right", "wrong", true),
            ("right crash", "wrong", true),
            ("passive", "wrong", true),
            ("passive crash", "wrong", false),
            ("wrong", "absent", true),
            ("wrong crash", "absent", false),
            ("wrong", "wrong", false),
            ("right", "right", false),
            ("wrong wrong", "right absent", false),
        ] {
            let beats = tally(these).beats(tally(other));
            assert_eq!(beats, is_better, "{these} against {other}");
        }
    }
}
