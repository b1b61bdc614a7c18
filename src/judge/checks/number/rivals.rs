//! A reply that has the expected number: whether another number has as good a claim.

use crate::judge::checks::questions::{Question, accepted};
use crate::judge::checks::whose::NAME_IT;
use crate::judge::outcome::CheckOutcome;
use crate::output::labels::parts_clauses;
use crate::output::locate::{Asked, Candidate, Standing};
use crate::output::numbers::{Number, Source};
use crate::output::vocabulary::ALTERNATIVES;
use crate::text::{quoted, words};

use super::{Search, Trial, written};

impl<'a> Search<'a> {
    /// Whether `rival` has as good a claim as `right`, and nothing accounts for it.
    fn is_rival(&self, trial: &Trial, rival: &Candidate, right: &Candidate) -> bool {
        let (theirs, own, record) = (rival.number(), right.number(), self.record(rival));
        let reading = accepted(right, trial.wanted).unwrap_or(own);
        if trial.is_right(rival) || theirs.span.overlaps(reading.span) {
            return false;
        }
        let has_better_words = rival.claim > right.claim;
        let later = if own.span < theirs.span { theirs } else { own };
        if rival.words == right.words
            && theirs.span.line == own.span.line
            && ALTERNATIVES.has_any(&words(&later.gap))
            // As in `$40, or $10 each`.
            && !(record.answers_another() && later.gap.contains(','))
        {
            return true;
        }
        if rival.standing < right.standing || rival.standing == Standing::Copy {
            // A program may print one wrong answer whatever the input.
            return has_better_words
                && right.claim <= 0
                && theirs.slot.source == Source::Fixed
                && theirs.gap.contains([':', '=']);
        }
        // As in `without the lowest, 61, the mean is 83.5`, or `Discount (10%)`.
        let is_in_label = theirs.slot.is_input
            && !own.slot.is_input
            && theirs.span.line == own.span.line
            && theirs.span < own.span;
        if is_in_label || theirs.slot.source == Source::Fixed && right.claim > rival.claim {
            return false;
        }
        let is_earlier = theirs.span.line < own.span.line;
        // `26 is more than 17` is about the 26.
        let is_compared = theirs.slot.is_input
            && own.slot.is_input
            && theirs.span.line == own.span.line
            && own.span < theirs.span
            && theirs.gap.split_whitespace().count() > 1;
        let is_accounted_for = record.answers_another()
            || record.follows_another && is_earlier
            || record.stands_still && theirs.slot.part != own.slot.part
            || theirs.slot.is_input && !own.slot.is_input
            || is_compared;
        let is_working = self
            .workings
            .iter()
            .any(|&(from, to)| from == theirs.slot.id && (to == own.slot.id || !has_better_words));
        // In `5 tax on earnings of 50`, the name may be the first number's.
        let follows_right = theirs.span.line == own.span.line
            && own.span < theirs.span
            && !theirs.gap.contains([':', '='])
            && words(&theirs.gap)
                .first()
                .is_some_and(|first| self.question.asked.is_named(std::slice::from_ref(first)));
        // The rival has this check's name, and its own check would do as well with `right`.
        let is_named = |one: &Candidate| self.question.asked.is_named(&one.words);
        let is_denied = |one: &Candidate| self.question.asked.is_denied(&one.words);
        let would_swap =
            |other: &&Question| other.asked.claim(&rival.words) <= other.asked.claim(&right.words);
        let is_swapped = record.answers_another()
            && is_named(rival)
            && (!is_named(right) || is_denied(right) && !is_denied(rival))
            && !follows_right
            && record.answers.iter().all(would_swap);
        let outbids =
            has_better_words && right.standing == rival.standing && !record.answers_another();
        rival.rank() >= right.rank()
            && (is_swapped || !is_working && (!is_accounted_for || outbids))
    }

    /// The outcome of a reply in which the slot `right` holds the expected number.
    pub(super) fn confirm(
        &self,
        trial: &Trial,
        right: &Candidate,
        named: &[&Candidate],
    ) -> CheckOutcome {
        let (own, is_sure) = (right.number(), self.record(right).is_always_right);
        if let Some(outcome) = self.under_other_name(trial, right) {
            return outcome;
        }
        let rivals: Vec<&Candidate> = named
            .iter()
            .copied()
            .filter(|one| self.is_rival(trial, one, right))
            .collect();
        // Each check of this reply that has no right slot accounts for one wrong one.
        let lacks_answer = |other: &&&Question| {
            let wanted = other.numbers_for(trial.view).and_then(|all| all.first());
            wanted.is_some_and(|wanted| {
                trial.ranked.iter().all(|one| {
                    accepted(one, wanted).is_none() || !self.record(one).answers_another()
                })
            })
        };
        let are_others = is_sure
            && rivals.len() <= self.others.iter().filter(lacks_answer).count()
            && rivals.iter().all(|one| {
                one.claim <= right.claim && (right.claim <= 0 || one.words != right.words)
            });
        let doubt = |all: Vec<&Number>| {
            let rivals: Vec<_> = rivals
                .iter()
                .map(|one| (&one.words, one.number().span < own.span))
                .collect();
            let failure = self.failure(
                trial,
                format!("its answer could be any of {}", written(&all)),
                &all,
            );
            self.teaching(failure.resting_on((&right.words, rivals)), right)
                .doubt(NAME_IT)
        };
        if let Some(best) = rivals.first().filter(|_| !are_others) {
            // The end of a sorted list is the maximum whatever the program takes for it.
            let is_lucky =
                !is_sure || own.slot.source == Source::Reordered && best.claim > right.claim;
            if is_lucky && best.rank() > right.rank() {
                return self.differs(trial, best);
            }
            let mut all: Vec<&Number> =
                rivals.iter().map(|one| one.number()).chain([own]).collect();
            all.sort_by_key(|one| one.span);
            return doubt(all);
        }
        // A file is data, with no closing line to single out the last of its numbers.
        let is_closed = right.standing == Standing::Computed && !own.slot.is_usually_single
            || trial.view.file.is_some() && is_sure;
        let span = accepted(right, trial.wanted).unwrap_or(own).span;
        match right.agrees_with_itself() || is_closed || span.overlaps(right.numbers[0].span) {
            true => self
                .mixed_up(trial, right)
                .or_else(|| {
                    let expected = self.expecting(trial.wanted);
                    self.question
                        .named_elsewhere(trial.view, span, &right.words, expected)
                })
                .unwrap_or(CheckOutcome::Pass(vec![span])),
            false if own.slot.is_usually_single || !is_sure => self.differs(trial, right),
            false => doubt(right.numbers.clone()),
        }
    }

    /// The outcome, if the right number stands under the words for another check's number.
    fn under_other_name(&self, trial: &Trial, right: &Candidate) -> Option<CheckOutcome> {
        // A whole name says more than any part of a longer one.
        let fit =
            |asked: &Asked, one: &Candidate| (asked.is_named(&one.words), asked.claim(&one.words));
        let own_claim = |one: &Candidate| fit(&self.question.asked, one);
        self.others.iter().find_map(|other| {
            let [wanted] = &other.numbers_for(trial.view)?[..] else {
                return None;
            };
            let their_claim = |one: &Candidate| fit(&other.asked, one);
            let theirs = || {
                trial
                    .ranked
                    .iter()
                    .filter(|one| accepted(one, wanted).is_some())
            };
            let is_against = their_claim(right) > own_claim(right).max((false, 0))
                && right.claim < i32::MAX
                && theirs().all(|one| their_claim(one) < their_claim(right))
                && trial
                    .ranked
                    .iter()
                    .all(|one| their_claim(one) <= their_claim(right));
            let found = format!(
                "it shows {} as {}",
                right.number().exact,
                quoted(&right.words.join(" "))
            );
            let failure = is_against.then(|| self.failure(trial, found, &[right.number()]))?;
            // In `5 tax on earnings of 50`, the words in between may belong to either number.
            let own = right.number();
            let gap_to = |one: &Candidate| {
                let (line, spans) = (
                    trial.view.whole().line(own.span.line),
                    [one.number().span, own.span],
                );
                let two = line
                    .numbers
                    .windows(2)
                    .find(|two| two.iter().all(|one| spans.contains(&one.span)))?;
                let gap = words(&two[1].gap);
                let is_open = !two[1].gap.contains([':', '=']) && !parts_clauses(&two[1].gap);
                (is_open && gap.len() > 1).then_some(gap)
            };
            let doubt = |failure| self.teaching(failure, right).doubt(NAME_IT);
            // Where the spec has names, other words only hint at whose a number is.
            let is_sure = |swapped| {
                (own_claim(swapped).0 || !self.question.asked.has_names())
                    && (their_claim(right).0 || !other.asked.has_names())
            };
            match theirs().find(|one| own_claim(one) > their_claim(one).max((false, 0))) {
                Some(swapped) if gap_to(swapped).is_none() && is_sure(swapped) => {
                    Some(CheckOutcome::Fail(failure))
                }
                Some(_) => Some(doubt(failure)),
                None if own_claim(right).0 => None,
                None => {
                    let before = theirs().filter(|one| one.number().span < own.span);
                    let mut gaps = before.filter_map(gap_to);
                    (!gaps.any(|gap| other.asked.claim(&gap[..1]) > 0)).then(|| doubt(failure))
                }
            }
        })
    }
}
