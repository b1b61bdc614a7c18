//! Where a reply has some phrases.

use std::ops::Range;

use crate::judge::scope::ReplyView;
use crate::output::phrases::{self, Term};

/// The words of this many places of a phrase are compared, which bounds the work.
pub const MOST_PLACES: usize = 8;

/// What `find` finds in the reply, unless it does so in the model solution's too.
pub fn only_in_program<T>(view: &ReplyView, find: impl Fn(&ReplyView) -> Option<T>) -> Option<T> {
    find(view).filter(|_| view.in_model().and_then(|model| find(&model)).is_none())
}

/// The terms of the reply, and each place of one of `phrases` among them.
pub fn places_in(view: &ReplyView, phrases: &[String]) -> (Vec<Term>, Vec<Range<usize>>) {
    let terms = phrases::terms(view.answer());
    let all = phrases
        .iter()
        .flat_map(|one| phrases::saying(&terms, one))
        .collect();
    (terms, all)
}
