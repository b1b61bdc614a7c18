//! A reply whose answer is not the expected number: wrong, or only put where we did not look.

use std::collections::HashSet;

use crate::judge::outcome::{CheckOutcome, Failure};
use crate::output::locate::{Candidate, Standing};
use crate::output::numbers::{Number, Source};
use crate::output::vocabulary::NUMBER_WORDS;
use crate::output::{Line, Span, phrases};
use crate::text::{has_letters, quoted};

use super::{Search, Trial};

impl<'a> Search<'a> {
    /// The outcome of a reply in which no slot that may be the answer holds the expected number.
    pub(super) fn without_answer(&self, trial: &Trial, named: &[&Candidate]) -> CheckOutcome {
        let (wanted, asked) = (trial.wanted, &self.question.asked);
        let mut own = named
            .iter()
            .filter(|one| !self.record(one).answers_another() && !trial.is_right(one));
        let worked_out = own.clone().filter(|one| one.standing > Standing::Copy);
        let is_near = |one: &&&Candidate| {
            let number = one.number();
            wanted.may_be_rounded_to(number)
                || wanted.may_be_grouped_as(number)
                || wanted.may_be_percent(number)
        };
        let located = worked_out
            .clone()
            .find(is_near)
            .or(worked_out.clone().next());
        // The check's label may be missing, or may belong to the number beside the one that it was given to.
        let is_unlabelled = |one: &&Candidate| {
            let is_beside = |located: &&Candidate| {
                let number = located.number();
                number.span.line == one.number().span.line && !number.gap.contains([':', '='])
            };
            trial.is_right(one)
                && self.record(one).is_always_right
                && self.may_answer(trial, one)
                && one.words.iter().any(|word| has_letters(word))
                && self
                    .others
                    .iter()
                    .all(|other| !other.asked.is_named(&one.words) || asked.is_named(&one.words))
                && located.is_none_or(is_beside)
        };
        if let Some(other) = trial.ranked.iter().find(is_unlabelled) {
            let failure = self.failure(
                trial,
                format!("it shows {wanted}, but under another label"),
                &[other.number()],
            );
            return self
                .teaching(failure.resting_on(&other.words), other)
                .doubt("Add the program's word to the check's `label`.");
        }
        if let Some(doubt) = self
            .in_another_reply(trial)
            .filter(|_| located.is_none_or(|one| one.claim <= 0))
        {
            return doubt;
        }
        if let Some(outcome) = self
            .in_words(trial)
            .filter(|_| located.is_none_or(|one| one.number().slot.is_copy()))
        {
            return outcome;
        }
        if let Some(doubt) = self.in_pieces(trial) {
            return doubt;
        }
        let fixed = || {
            own.clone()
                .find(|one| one.number().slot.source == Source::Fixed)
        };
        match (
            located.or_else(fixed),
            named.iter().find(|one| trial.is_right(one)),
        ) {
            (Some(located), _) => self.differs(trial, located),
            (None, Some(copy)) => {
                let is_fixed = copy.number().slot.source == Source::Fixed;
                let why = if is_fixed {
                    "whatever the input"
                } else {
                    "only where it repeats the input"
                };
                CheckOutcome::Fail(self.failure(
                    trial,
                    format!("it shows {} {why}", copy.number().exact),
                    &[copy.number()],
                ))
            }
            (None, None) => match own.next() {
                Some(echo) => self.differs(trial, echo),
                None => CheckOutcome::Absent(Failure::new(
                    self.expecting(wanted),
                    format!("it shows no number{}", self.labelled()),
                )),
            },
        }
    }

    /// A doubt, if some slot outside the reply has the right number in every case.
    fn in_another_reply(&self, trial: &Trial) -> Option<CheckOutcome> {
        let right_in = |trial: &Trial<'a>| {
            let reply = trial.view.passage().unwrap_or_default();
            let is_outside =
                move |one: &&Number| !(reply.first..reply.end()).contains(&one.span.line);
            let numbers = trial.view.whole().numbers().filter(is_outside);
            numbers
                .filter(|one| !one.slot.is_copy() && trial.wanted.accepts(one))
                // An earlier round of the same question has an answer of its own.
                .filter(|one| reply.numbers().all(|own| own.slot.id != one.slot.id))
                .collect::<Vec<_>>()
        };
        let mut own = right_in(&self.trials[&trial.view.index]);
        for other in self.trials.values() {
            let slots: HashSet<usize> = right_in(other).iter().map(|one| one.slot.id).collect();
            own.retain(|one| slots.contains(&one.slot.id));
            own.first()?;
        }
        let is_earlier = own[0].span.line < trial.view.passage()?.first;
        let place = if is_earlier {
            "before the last input"
        } else {
            "after later input"
        };
        let found = format!("it shows {}, but {place}", trial.wanted);
        let template = &trial.view.whole().line(own[0].span.line).template;
        Some(
            self.failure(trial, found, &own[..1])
                .resting_on(template)
                .doubt("Say with `after` which reply holds the answer."),
        )
    }

    /// A doubt, if the number is shown digit by digit, in groups, or as a fraction.
    fn in_pieces(&self, trial: &Trial) -> Option<CheckOutcome> {
        let numbers = trial.view.answer().numbers();
        let own: Vec<&Number> = numbers.filter(|one| !one.slot.is_copy()).collect();
        let digits = own.iter().map(|one| &*one.exact).collect::<String>();
        let is_it = own.len() > 1
            && own[1..].iter().all(|one| !one.follows_words())
            && trial.wanted.value().to_string() == digits.trim_start_matches('0');
        let fraction = |line: &'a Line| {
            let (over, under) = line.numbers.last_chunk().map(|[a, b]| (a, b))?;
            let quotient = Number {
                exact: (over.value / under.value).to_string(),
                ..over.clone()
            };
            let is_it = under.gap.trim() == "/" && under.value != 0.0 && !over.slot.is_copy();
            (is_it && trial.wanted.accepts(&quotient)).then(|| vec![over, under])
        };
        let mut lines = self.trials[&trial.view.index].view.answer().lines.iter();
        let pieces = is_it.then_some(own).or_else(|| lines.find_map(fraction))?;
        let failure = self.failure(
            trial,
            format!("it shows {} in pieces", trial.wanted),
            &pieces,
        );
        Some(failure.doubt("Say in the assignment how it is shown."))
    }

    /// The outcome of a reply that may give the number as a word, or say that there is none.
    fn in_words(&self, trial: &Trial) -> Option<CheckOutcome> {
        let differing = self
            .trials
            .values()
            .filter(|other| other.wanted.value() != trial.wanted.value());
        let usual: HashSet<&str> = differing
            .flat_map(|other| other.view.answer().lines)
            .map(|line| line.text)
            .collect();
        let is_own = |line: &&Line| !usual.contains(line.text) && !trial.view.always_shows(line);
        let lines = trial
            .view
            .answer()
            .content()
            .filter(is_own)
            .filter(|_| !trial.view.transcript().was_cut_short());
        let is_it = |term: &phrases::Term| {
            NUMBER_WORDS
                .position(&term.text)
                .is_some_and(|value| *trial.wanted.value() == value as u64)
        };
        // As in `no vowels`, or `Vowels: none`.
        let says_none = |two: &[phrases::Term]| {
            let is_name = |term: &phrases::Term| {
                self.question
                    .asked
                    .is_named(std::slice::from_ref(&term.text))
            };
            two[0].text == "no" && is_name(&two[1]) || is_name(&two[0]) && two[1].text == "none"
        };
        let terms: Vec<_> = lines.clone().flat_map(phrases::of_line).collect();
        let none = terms
            .windows(2)
            .filter(|_| *trial.wanted.value() == 0)
            .find(|two| says_none(two));
        let word = terms
            .iter()
            .find(|term| is_it(term))
            .map(|term| term.span)
            .or(none.and_then(phrases::span));
        let has_digits = self.records.values().any(|record| record.is_always_right);
        if let Some(span) = word.filter(|_| has_digits) {
            return Some(CheckOutcome::Pass(vec![span]));
        }
        let span: Span = word.or(lines
            .map(|line| line.span())
            .next()
            .filter(|_| *trial.wanted.value() == 0))?;
        let said = quoted(trial.view.whole().line(span.line).text);
        let failure = Failure::new(
            self.expecting(trial.wanted),
            format!("it shows no number for it, but says {said}"),
        );
        Some(
            failure
                .at([span])
                .doubt("Ask for digits in the assignment, or choose a case with another answer."),
        )
    }
}
