//! The `called` option of `number`: two right numbers under each other's labels are both wrong.

use std::collections::BTreeMap;

use super::number::{self, Case};
use crate::judge::outcome::{CheckOutcome, Failure};
use crate::judge::reply::ReplyView;
use crate::read::tolerance::Expected;
use crate::read::{Span, labelled};
use crate::spec::{Assertion, Check};
use crate::text::quoted;

/// A number that a check expects, and what the check calls it.
type Named<'a> = (&'a Expected, &'a [String]);

/// The failure, if the reply has swapped the number of `check` with that of another.
pub fn outcome(check: &Check, (view, expected): &Case) -> Option<CheckOutcome> {
    let own = (expected, called(check)?);
    let criteria = view.judge.spec.criteria.iter();
    let users = criteria.filter(|criterion| criterion.dialogue.has(&view.case().dialogue));
    users.flat_map(|one| &one.check).find_map(|other| {
        let is_beside = (other.after, &other.file) == (check.after, &check.file);
        let names = called(other).filter(|_| is_beside)?;
        let theirs = (&number::expected(view, other).ok()??, names);
        let span = under_other_label(view, own, theirs)?;
        under_other_label(view, theirs, own)?;
        let [wanted, found] =
            [own.1, names].map(|names| format!("{expected} as the {}", quoted(&names[0])));
        let failure = Failure::new(wanted, format!("it shows {found}"));
        Some(CheckOutcome::Fail(failure.at([span])))
    })
}

fn called(check: &Check) -> Option<&[String]> {
    match &check.assertion {
        Assertion::Number { called, .. } if !called.is_empty() => Some(called),
        _ => None,
    }
}

/// Where the `own` number stands, if wherever it is labelled, more of the words are the `other`'s.
fn under_other_label(view: &ReplyView, own: Named, other: Named) -> Option<Span> {
    let (answer, notation) = (view.answer()?, view.likeliest_notation());
    let mut leads: BTreeMap<Span, isize> = BTreeMap::new();
    for (names, weight) in [(own.1, -1), (other.1, 1)] {
        for word in names.iter().flat_map(|name| name.split(' ')) {
            let numbers = labelled::find(answer, &[word.to_owned()], notation);
            for number in numbers
                .iter()
                .filter(|one| own.0.accepts(one) && !other.0.accepts(one))
            {
                *leads.entry(number.span).or_default() += weight;
            }
        }
    }
    let first = leads.keys().next().copied();
    first.filter(|_| leads.values().all(|&lead| lead > 0))
}
