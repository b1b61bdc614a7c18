//! Which of two right numbers is which: their words must show it or, as in `2:03:04`, their order.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{Search, Trial, written};
use crate::judge::checks::questions::Question;
use crate::judge::checks::whose::{NAME_IT, WHICH_IS_WHICH};
use crate::judge::outcome::CheckOutcome;
use crate::output::locate::Candidate;
use crate::output::phrases;
use crate::output::vocabulary::JOINING;
use crate::text::has_letters;

impl Search<'_> {
    /// A doubt, if `right` and the number of another check may stand in each other's places.
    pub(super) fn mixed_up(&self, trial: &Trial, right: &Candidate) -> Option<CheckOutcome> {
        let alike = trial
            .ranked
            .iter()
            .filter(|one| one.number().slot.is_copy() == right.number().slot.is_copy());
        // Equal numbers leave open which is whose.
        let own = alike.clone().filter(|one| trial.is_right(one));
        own.exactly_one()
            .ok()
            .filter(|one| one.number() == right.number())?;
        self.others.iter().find_map(|&other| {
            other
                .numbers
                .values()
                .all(|all| all.len() == 1)
                .then_some(())?;
            let is_theirs = |one: &&Candidate| {
                let mut askers = self.record(one).answers.iter();
                askers.any(|&asker| std::ptr::eq(asker, other))
            };
            let theirs = alike.clone().filter(is_theirs).exactly_one().ok()?;
            let mut both = [(self.question, right), (other, theirs)];
            both.sort_by_key(|(_, one)| one.number().span);
            let (checks, numbers) = (both.map(|one| one.0), both.map(|one| one.1));
            if trial.is_right(theirs) {
                return None;
            }
            let shown = numbers.map(Candidate::number);
            let failure = |found| {
                let grounds = (numbers.map(|one| &one.words), &checks[0].criterion.id);
                self.failure(trial, found, &shown).resting_on(grounds)
            };
            let is_labelled = !are_unlabelled(trial, numbers);
            if is_labelled {
                let pairing = self.question.pairing(other, [&right.words, &theirs.words]);
                if right.claim == i32::MAX || pairing.is_gt() || right.words == theirs.words {
                    return None;
                }
                if self.question.has_other_words_than(other) {
                    let found = format!("it shows {}, and {WHICH_IS_WHICH}", written(&shown));
                    return Some(self.teaching(failure(found), right).doubt(NAME_IT));
                }
            }
            let order =
                named_order(checks, &numbers[0].words).then_with(|| usual_order(trial, checks));
            let found = format!("it may give {} in the wrong order", written(&shown));
            (order == Ordering::Greater).then(|| match is_labelled {
                true => self.teaching(failure(found), right).doubt(NAME_IT),
                false => failure(found).doubt("Set `anywhere = true` if the order is free."),
            })
        })
    }
}

/// Whether no word stands between the two numbers, and the second has none below or above.
fn are_unlabelled(trial: &Trial, [first, second]: [&Candidate; 2]) -> bool {
    let (from, to) = (first.number().span, second.number().span);
    let reply = trial.view.whole().part(from.line..to.line + 1);
    let mut between = phrases::terms(reply).into_iter();
    let is_worded = between.any(|term| {
        (from..to).contains(&term.span) && has_letters(&term.text) && !JOINING.has(&term.text)
    });
    let has_own_line = from.line < to.line || !has_letters(reply.line(to.line).text);
    !(is_worded || has_own_line && !second.words.is_empty())
}

/// The order in which `words` name the two checks, as `the area and the perimeter` does.
fn named_order([one, other]: [&Question; 2], words: &[String]) -> Ordering {
    let has_joint = JOINING.has_any(words);
    let cuts = (1..words.len()).filter(|&at| !has_joint || JOINING.has(&words[at]));
    // `Two roots` is one name, and not `two` followed by `roots`.
    let cuts = cuts.filter(|&at| {
        [one, other].iter().all(|check| {
            let is_named = |part| check.asked.is_named(part);
            !is_named(words) || is_named(&words[..at]) || is_named(&words[at..])
        })
    });
    let fit = |first: &Question, second: &Question| {
        let claims = cuts.clone().map(|at| {
            let (head, tail) = words.split_at(at);
            [first.asked.claim(head), second.asked.claim(tail)]
        });
        claims
            .filter(|[a, b]| *a > 0 && *b > 0)
            .map(|[a, b]| a + b)
            .max()
    };
    fit(other, one).cmp(&fit(one, other))
}

/// The order of their numbers in the model solution's reply, or else that of the spec.
fn usual_order(trial: &Trial, checks: [&Question; 2]) -> Ordering {
    let in_model = |check: &Question| {
        let wanted = check.numbers_for(trial.view)?.first()?;
        let numbers = trial.view.in_model()?.answer().numbers();
        let right = numbers.filter(|one| !one.slot.is_copy() && wanted.accepts(one));
        Some(right.exactly_one().ok()?.span)
    };
    let [one, other] = checks.map(|check| (check.criterion.line, check.position));
    match checks.map(in_model) {
        [Some(one), Some(other)] => one.cmp(&other),
        _ => one.cmp(&other),
    }
}
