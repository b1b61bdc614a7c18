//! The `called` option of `number`: two right numbers under each other's labels are both wrong.

use super::number::{self, Case};
use crate::judge::outcome::{CheckOutcome, Failure};
use crate::judge::reply::ReplyView;
use crate::read::labelled;
use crate::read::numbers::Number;
use crate::spec::{Assertion, Check};
use crate::text::quoted;

/// The failure, if the reply has swapped the number of `check` with that of another.
pub fn outcome(check: &Check, (view, expected): &Case) -> Option<CheckOutcome> {
    let (word, own) = labelled(view, check).filter(|(_, own)| !expected.accepts(own))?;
    let criteria = view.judge.spec.criteria.iter();
    let users = criteria.filter(|criterion| criterion.dialogue.has(&view.case().dialogue));
    let swapped = |other: &Check| {
        let is_beside = (other.after, &other.file) == (check.after, &check.file);
        let (other_word, theirs) = labelled(view, other).filter(|_| is_beside)?;
        let wanted = number::expected(view, other).ok()??;
        (expected.accepts(&theirs) && wanted.accepts(&own)).then_some(other_word.to_owned())
    };
    let other_word = users.flat_map(|one| &one.check).find_map(swapped)?;
    let found = format!(
        "it has swapped that number with the {}",
        quoted(&other_word)
    );
    let failure = Failure::new(format!("{expected} as the {}", quoted(word)), found);
    Some(CheckOutcome::Fail(failure.at([own.span])))
}

/// The first word that `check` calls its number, and the one number that such a word labels.
fn labelled<'a>(view: &ReplyView, check: &'a Check) -> Option<(&'a str, Number)> {
    let Assertion::Number { called, .. } = &check.assertion else {
        return None;
    };
    let word = called.first()?;
    let numbers = labelled::find(view.answer()?, called, view.likeliest_notation());
    let [number] = numbers.try_into().ok()?;
    Some((word, number))
}
