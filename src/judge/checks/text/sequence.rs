//! Phrases in a row may have a stranger among them, or ranks that say another order.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use super::places::{MOST_PLACES, only_in_program, places_in};
use crate::judge::checks::questions::Question;
use crate::judge::outcome::{CheckOutcome, Failure, listed};
use crate::judge::scope::ReplyView;
use crate::output::vocabulary::{JOINING, ORDINALS};
use crate::output::{Span, labels, phrases};
use crate::text::{has_letters, quoted};

/// A doubt, if a list has one more word that is set as its items are: after a comma, between two
/// items, or on a line of its own that not every reply has.
pub fn list_runs_on(
    question: &Question,
    view: &ReplyView,
    wanted: &[String],
) -> Option<CheckOutcome> {
    let has_numbers = !wanted.iter().all(|one| has_letters(one));
    let extra = |view: &ReplyView| {
        let (terms, places) = places_in(view, wanted);
        let items: BTreeMap<usize, usize> = places.iter().map(|one| (one.start, one.end)).collect();
        let ends: HashSet<usize> = items.values().copied().collect();
        let listed = items.keys().filter(|start| ends.contains(start));
        let gaps = listed.map(|&start| &*terms[start].signs);
        let gaps: HashSet<&str> = gaps.filter(|gap| !gap.contains(['.', '!', '?'])).collect();
        let is_item = |&at: &usize| {
            let (term, next) = (&terms[at], terms.get(at + 1));
            let line = view.answer().line(term.span.line);
            let shows_it =
                |other: &ReplyView| other.answer().lines.iter().any(|own| own.text == line.text);
            let goes_on = items.contains_key(&(at + 1)) && gaps.contains(&*terms[at + 1].signs);
            let ends_line = next.is_none_or(|next| next.span.line > line.index)
                && !line.text.trim_end().ends_with([':', '?', '!']);
            let is_set_so = match (ends.contains(&at), &*term.signs) {
                (false, gap) if gap.contains([':', '[']) => goes_on,
                (true, gap) if goes_on => gaps.contains(gap),
                (follows, gap) if gap.starts_with('\n') => {
                    let is_wording =
                        term.is_echo && !follows || question.views.iter().all(shows_it);
                    ends_line && (goes_on || follows) && gaps.contains(gap) && !is_wording
                }
                (true, gap) => gaps.contains(gap) && ends_line,
                (false, _) => false,
            };
            is_set_so && (has_letters(&term.text) || has_numbers) && !JOINING.has(&term.text)
        };
        let inside: HashSet<usize> = places.iter().cloned().flatten().collect();
        let mut others = (0..terms.len()).filter(|at| !inside.contains(at));
        others.find(is_item).map(|at| terms[at].clone())
    };
    let term = only_in_program(view, extra)?;
    let expected = listed(wanted.iter().map(|one| quoted(one)), ", ");
    let found = format!("its list may also have {}", quoted(&term.text));
    let failure = Failure::new(expected, found).at([term.span]);
    Some(failure.doubt("Set `anywhere = true` if more items do no harm."))
}

/// A doubt, if the phrases stand beside ranks that do not rise, as `Third` above `Second` does.
/// The order in which they are shown then says nothing.
pub fn ranked_otherwise(view: &ReplyView, wanted: &[String]) -> Option<CheckOutcome> {
    let fall = |view: &ReplyView| {
        let (terms, places) = places_in(view, wanted);
        let spans = places.into_iter().take(MOST_PLACES);
        let mut spans: Vec<Span> = spans.filter_map(|at| phrases::span(&terms[at])).collect();
        spans.sort();
        let ranked = spans.iter().filter_map(|&span| {
            let words = labels::of_span(view.answer(), span, &spans);
            let mut ranks = ORDINALS.iter().positions(|same| same.has_any(&words));
            Some((ranks.next()?, span))
        });
        let ranked: Vec<_> = ranked.collect();
        let fall = ranked.windows(2).find(|two| two[1].0 < two[0].0)?;
        ranked
            .iter()
            .map(|one| one.0)
            .all_unique()
            .then_some(fall[1].1)
    };
    let span = only_in_program(view, fall)?;
    let line = quoted(view.answer().line(span.line).text);
    let expected = listed(wanted.iter().map(|one| quoted(one)), ", then ");
    let failure = Failure::new(
        expected,
        format!("its ranks are out of order, as in {line}"),
    );
    Some(
        failure
            .at([span])
            .doubt("Check each rank by itself, with a `called`."),
    )
}
