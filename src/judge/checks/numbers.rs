//! The `numbers` check: these numbers one after another, in a list that has no others.

use std::collections::BTreeSet;

use crate::judge::Judge;
use crate::judge::outcome::{CheckOutcome, Failure, listed};
use crate::judge::reply::ReplyView;
use crate::read::Span;
use crate::read::numbers::Notation;
use crate::read::sequence::{self, Match};
use crate::read::template::{Source, Value, given_numbers};
use crate::read::tolerance::Expected;

/// The most numbers whose lines one failure shows.
const MOST_SHOWN: usize = 20;

/// A case's reply, and the numbers that it should give.
pub type Case<'a> = (ReplyView<'a>, Vec<Expected>);

/// The outcome of one case, and where its answer was read.
type Judged = (CheckOutcome, Vec<Span>);

#[derive(Clone, Copy)]
pub struct NumbersCheck {
    pub any_order: bool,
    pub only: bool,
    pub anywhere: bool,
}

/// How a program sets out its list, as all its runs show.
#[derive(Clone, Copy)]
struct Layout {
    /// The slot in which the list most often ends.
    slot: Option<usize>,
    /// No run rules out that the list starts with the input again.
    may_echo: bool,
}

fn passes(judged: &[Judged]) -> usize {
    judged
        .iter()
        .filter(|(outcome, _)| outcome.is_pass())
        .count()
}

impl NumbersCheck {
    pub fn outcomes(self, mut cases: Vec<Case>) -> Vec<CheckOutcome> {
        let Some(judge) = cases.first().map(|(view, _)| view.judge) else {
            return Vec::new();
        };
        for (_, wanted) in cases.iter_mut().filter(|_| self.any_order) {
            wanted.sort_by(|a, b| a.value().cmp(b.value()));
        }
        let mut judged = self.best(&cases);
        if passes(&judged) < cases.len() {
            let loosely = self.loose().best(&cases);
            let means_anywhere = |model| self.means_anywhere(model, &cases);
            if passes(&judged) < passes(&loosely) && judge.model().is_some_and(means_anywhere) {
                judged = loosely;
            }
        }
        let note = |((view, _), (outcome, spans)): (&Case, Judged)| {
            view.note_answer(spans);
            outcome
        };
        cases.iter().zip(judged).map(note).collect()
    }

    fn loose(self) -> Self {
        Self {
            anywhere: true,
            ..self
        }
    }

    /// Whether the model solution itself has the numbers, but not as a whole list.
    fn means_anywhere<'j>(self, model: &'j Judge<'j>, cases: &[Case<'j>]) -> bool {
        let moved = |(view, wanted): &Case<'j>| (view.moved(model, view.index), wanted.clone());
        let cases: Vec<Case> = cases.iter().map(moved).collect();
        passes(&self.best(&cases)) < passes(&self.loose().best(&cases))
    }

    /// The outcomes in the program's own notation, which is the one that suits most cases.
    fn best(self, cases: &[Case]) -> Vec<Judged> {
        let mut best = self.judge(cases, Notation::Ungrouped);
        if passes(&best) < cases.len() {
            for notation in cases[0].0.notations() {
                let other = self.judge(cases, notation);
                if passes(&other) > passes(&best) {
                    best = other;
                }
            }
        }
        best
    }

    fn judge(self, cases: &[Case], notation: Notation) -> Vec<Judged> {
        let templates = cases[0].0.templates(notation);
        let shown = |(view, _): &Case| view.outside_prompt(&templates.values[view.position()]);
        let shown: Vec<Vec<&Value>> = cases.iter().map(shown).collect();
        let mut matches: Vec<Vec<Match>> = (cases.iter().zip(&shown))
            .map(|((_, wanted), shown)| match wanted.is_empty() {
                true => Vec::new(),
                false => sequence::find(shown, wanted, self.any_order),
            })
            .collect();
        // A place that is right in fewer cases than another is right by luck, as an echo of sorted input is.
        let slot = |found: &Match| found.items[found.items.len() - 1].place.slot;
        let right_at = |own: usize| {
            matches
                .iter()
                .filter(|all| all.iter().any(|one| slot(one) == own))
                .count()
        };
        let slots: BTreeSet<usize> = matches.iter().flatten().map(slot).collect();
        let usual = slots.into_iter().map(|own| (right_at(own), own)).max();
        if let Some((count, usual)) = usual.filter(|_| !self.anywhere) {
            for (matches, shown) in matches.iter_mut().zip(&shown) {
                let is_copy = |found: &Match| {
                    found
                        .items
                        .iter()
                        .all(|item| item.source != Source::Computed)
                };
                let has_usual = count > 1 && shown.iter().any(|value| value.place.slot == usual);
                matches.retain(|found| slot(found) == usual || !(has_usual && is_copy(found)));
            }
        }
        let starts_bare =
            |all: &Vec<Match>| !all.is_empty() && all.iter().all(|one| one.before.is_empty());
        let layout = Layout {
            slot: usual.map(|(_, slot)| slot),
            may_echo: !matches.iter().any(starts_bare),
        };
        (cases.iter().zip(&shown).zip(&matches))
            .map(|((case, shown), matches)| self.outcome(case, shown, matches, layout))
            .collect()
    }

    fn outcome(
        self,
        (view, wanted): &Case,
        shown: &[&Value],
        matches: &[Match],
        layout: Layout,
    ) -> Judged {
        let failure = |found: String, marked: &[&Value]| {
            Failure::new(self.expecting(wanted), found)
                .at(spans(marked).into_iter().take(MOST_SHOWN))
                .among(spans(shown).into_iter().take(MOST_SHOWN))
        };
        let mut own = shown.to_vec();
        match layout.slot {
            Some(usual) if wanted.is_empty() && !self.only => {
                own.retain(|value| value.place.slot == usual)
            }
            _ => own.retain(|value| value.source == Source::Computed || value.repeats > 1),
        }
        if wanted.is_empty() && own.is_empty() {
            return (CheckOutcome::Pass, Vec::new());
        }
        let given = given_numbers(&view.given());
        let is_input = |values: &[&Value]| {
            let values = values.iter().map(|value| value.number.value);
            values.eq(given.iter().map(|number| number.value))
        };
        let extras = |found: &Match<'_>| -> Vec<Span> {
            let before = if layout.may_echo && is_input(&found.before) {
                &[][..]
            } else {
                &found.before
            };
            let listed = before.iter().chain(&found.after).filter(|_| !self.anywhere);
            let mut extras: Vec<Span> = listed.map(|value| value.number.span).collect();
            if self.only && extras.is_empty() {
                extras = strays(shown, found, &is_input);
            }
            extras
        };
        let Some((best, extras)) = matches
            .iter()
            .map(|found| (found, extras(found)))
            .min_by_key(|(found, extras)| (extras.len(), found.before.len()))
        else {
            let own = if own.is_empty() { shown } else { &own };
            let outcome = match own.last() {
                None => CheckOutcome::Absent(failure("it shows no numbers".into(), &[])),
                Some(&last) => {
                    CheckOutcome::Fail(failure(format!("it shows {}", written(own)), &[last]))
                }
            };
            return (outcome, spans(own));
        };
        let mut extra = shown.to_vec();
        extra.retain(|value| extras.binary_search(&value.number.span).is_ok());
        let outcome = match &best.before[..] {
            _ if !extra.is_empty() => CheckOutcome::Fail(failure(
                format!("it shows them, but also {}", written(&extra)),
                &extra,
            )),
            [first] if !self.anywhere => {
                let found = format!(
                    "the {} before them may be the input again, or one too many",
                    first.number.exact
                );
                failure(found, &[first]).doubt("Set `anywhere = true` if more numbers do no harm.")
            }
            _ => CheckOutcome::Pass,
        };
        (outcome, spans(&best.items))
    }

    fn expecting(self, wanted: &[Expected]) -> String {
        let Some(first) = wanted.first() else {
            return "no numbers".to_owned();
        };
        let order = if self.any_order { ", in any order" } else { "" };
        let only = if self.only { ", and no others" } else { "" };
        format!(
            "the numbers {}{}{order}{only}",
            listed(wanted, " "),
            first.give_or_take()
        )
    }
}

/// The computed numbers besides those `found`, unless they are the input or the lines' numbers.
fn strays(shown: &[&Value], found: &Match, is_input: &dyn Fn(&[&Value]) -> bool) -> Vec<Span> {
    let items = spans(&found.items);
    let mut rest = shown.to_vec();
    rest.retain(|value| {
        value.source == Source::Computed && items.binary_search(&value.number.span).is_err()
    });
    let lines = |spans: &[Span]| spans.iter().map(|span| span.line).collect::<Vec<_>>();
    let counts = rest
        .windows(2)
        .all(|two| two[1].number.value == two[0].number.value + 1.0);
    let are_line_numbers = counts
        && lines(&spans(&rest)) == lines(&items)
        && rest.first().is_some_and(|first| first.column == 0);
    if are_line_numbers || is_input(&rest) {
        rest.clear();
    }
    spans(&rest)
}

fn spans(values: &[&Value]) -> Vec<Span> {
    values.iter().map(|value| value.number.span).collect()
}

fn written(values: &[&Value]) -> String {
    listed(values.iter().map(|value| &value.number.exact), " ")
}
