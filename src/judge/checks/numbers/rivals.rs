//! A reply that has the wanted numbers: whether they are all of its list, and its only list.

use itertools::Itertools;

use super::{Listing, spans};
use crate::judge::checks::questions::Question;
use crate::judge::outcome::CheckOutcome;
use crate::judge::scope::ReplyView;
use crate::output::lists::{self, List};
use crate::output::locate::Asked;
use crate::output::numbers::{Number, SHORTEST_LIST, Source};
use crate::output::{Span, labels};
use crate::text::words;

/// The items of a longer list have no labels of their own.
const MOST_LABELLED: usize = 8;
const BUT_ALSO: &str = "it shows them, but also";

impl Listing<'_> {
    /// The outcome of a reply in which the `items` are the wanted numbers.
    pub(super) fn confirm(&self, items: &[&Number]) -> CheckOutcome {
        let strays = strays(&self.computed, items);
        if self.only && !strays.is_empty() {
            return CheckOutcome::Fail(self.failure(BUT_ALSO, &strays));
        }
        let with_echo = || {
            let failure = self.failure(
                "it shows them only with its echo of",
                &[in_sentence(items)?],
            );
            Some(failure.doubt("Set `anywhere = true` if the echo may count."))
        };
        let objection = || {
            (self.in_longer_list(items).or_else(with_echo))
                .or_else(|| self.swapped(items))
                .or_else(|| self.relabelled(items))
                .or_else(|| self.beside_rival(items))
                .or_else(|| {
                    let words = labels::of_span(self.reply, start(items), &[]);
                    (self.question).named_elsewhere(
                        self.view,
                        items[0].span,
                        &words,
                        self.expecting(),
                    )
                })
        };
        let objection = (!self.anywhere).then(objection).flatten();
        objection.unwrap_or_else(|| CheckOutcome::Pass(spans(items).collect()))
    }

    fn in_longer_list(&self, items: &[&Number]) -> Option<CheckOutcome> {
        let (first, last) = (items[0].span, items[items.len() - 1].span);
        let is_extra = |one: &&Number| {
            items
                .binary_search_by(|item| item.span.cmp(&one.span))
                .is_err()
        };
        let is_another_answer = |one: &&Number| {
            first.line == last.line && one.span.line != first.line && self.is_anothers(one)
        };
        let extras = self.lists.iter().filter_map(|list| {
            let extra: Vec<&Number> = list.items.iter().filter(is_extra).collect();
            let is_longer = list.items.len() == items.len() + extra.len()
                && !extra.iter().all(is_another_answer)
                && !is_made_of_rows(list, items)
                && !is_column(self.question, list, items)
                && !is_in_model(self.view, list);
            is_longer.then_some(extra)
        });
        let extra = extras.min_by_key(Vec::len)?;
        let is_set_apart = |one: &Number| match one.span < first {
            true => one.slot.source == Source::Echo,
            false => {
                first.line == last.line
                    && items.len() > 1
                    && (one.span.line > last.line
                        || one.follows_words() && !items[1].follows_words())
            }
        };
        let is_beside = first.line < last.line && extra.iter().all(|one| self.is_anothers(one));
        let counts_questions = extra.iter().any(|one| self.is_in_prompt(one))
            && !items.iter().any(|one| self.is_in_prompt(one));
        let is_repeat = items.len() > 1 && self.is_wanted(&extra);
        let failure = self.failure(BUT_ALSO, &extra);
        Some(
            match matches!(extra[..], [one] if is_set_apart(one))
                || is_beside
                || counts_questions
                || is_repeat
            {
                true => failure.doubt("Set `anywhere = true` if more numbers do no harm."),
                false => CheckOutcome::Fail(failure),
            },
        )
    }

    /// A doubt, if the `items` and the list of another check stand under each other's words.
    fn swapped(&self, items: &[&Number]) -> Option<CheckOutcome> {
        self.others.iter().find_map(|other| {
            let wanted = other.numbers_for(self.view).filter(|all| all.len() > 1)?;
            let is_their_list = |list: &&List| {
                let mut pairs = wanted.iter().zip(&list.items);
                list.items.len() == wanted.len() && pairs.all(|(wanted, one)| wanted.accepts(one))
            };
            let theirs = start(&Vec::from_iter(
                &self.lists.iter().find(is_their_list)?.items,
            ));
            let spans = [&[start(items)][..], &[theirs]];
            (self.question).swapped_with(other, self.view, spans, true, self.expecting())
        })
    }

    /// A doubt, if two of a few `items` have the words that the model solution has for each other.
    fn relabelled(&self, items: &[&Number]) -> Option<CheckOutcome> {
        let model = self
            .view
            .in_model()
            .filter(|_| items.len() <= MOST_LABELLED)?
            .answer();
        let both = |item: &&Number| {
            let same = model.numbers().filter(|one| one.value == item.value);
            let theirs = labels::of_number(model, same.exactly_one().ok()?);
            Some((
                labels::of_number(self.reply, item),
                Asked::new(&theirs, false, &[]),
            ))
        };
        let labelled: Vec<_> = items.iter().filter_map(both).collect();
        let mut pairs = labelled.iter().array_combinations();
        let [(words, _), _] = pairs.find(|[(own, one), (theirs, other)]| {
            one.claim(own) < other.claim(own) && other.claim(theirs) < one.claim(theirs)
        })?;
        let failure = self.failure("it may have these under each other's words:", items);
        Some(
            failure
                .resting_on(words)
                .doubt("Check each number by itself, with a `called`."),
        )
    }

    /// A doubt, if another list has as good a claim as the `items`.
    fn beside_rival(&self, items: &[&Number]) -> Option<CheckOutcome> {
        let (first, last) = (items[0].span, items[items.len() - 1].span);
        let claim = |list: &List| self.question.asked.claim(&list.words);
        let own = self.lists.iter().filter(|list| list.items[0].span == first);
        let own_claim = own.map(claim).max().unwrap_or(0);
        let own_words = labels::of_number(self.reply, items[0]);
        let is_rival = |list: &&List| {
            let (start, end) = (list.items[0].span, list.items[list.items.len() - 1].span);
            // The steps of a sort lead up to the answer.
            let is_step = end < first
                && list.items[0].slot.part == items[0].slot.part
                && items[0].slot.count > 2 * items.len();
            let mut values: Vec<f64> = list.items.iter().map(|one| one.value).collect();
            values.sort_by(f64::total_cmp);
            let is_unsorted = end < first
                && claim(list) == own_claim
                && values.into_iter().eq(items.iter().map(|one| one.value));
            // The other cells of a table's row are no list beside its column.
            let is_in_row = first.line < last.line
                && start.line == end.line
                && [first.line, last.line].contains(&start.line);
            // Another column is a rival only under a better heading.
            let is_column = (start.line, end.line) == (first.line, last.line)
                && list.items.len() == items.len()
                && !self.question.asked.is_named(&own_words)
                && self.question.asked.is_named(&list.words);
            self.is_unclaimed(list)
                && (end < first || start > last || is_column)
                && claim(list) >= own_claim
                && !(is_step || is_unsorted || is_in_row)
                && !self.is_wanted(&Vec::from_iter(&list.items))
        };
        let rival = self.lists.iter().find(is_rival)?;
        let found = "it shows them, but its answer could also be";
        let failure = self.failure(found, &Vec::from_iter(&rival.items));
        let failure = failure.resting_on((&rival.words, &self.reply.line(first.line).template));
        Some(failure.doubt("Set `anywhere = true` if other lists do no harm."))
    }
}

/// The part of the `items` that is on their first line.
fn start(items: &[&Number]) -> Span {
    let first = items[0].span;
    let along = items.iter().take_while(|one| one.span.line == first.line);
    let end = along.last().map_or(first.end, |last| last.span.end);
    Span { end, ..first }
}

/// Whether `list` is several lists as long as `items`, each on a line of its own.
fn is_made_of_rows(list: &List, items: &[&Number]) -> bool {
    let mut rows = list.items.chunk_by(|a, b| a.span.line == b.span.line);
    items.len() > 1 && rows.all(|row| row.len() == items.len())
}

/// The first or last item, if it only repeats the input in words about the rest: `The divisors of 6: 1 2 3`.
fn in_sentence<'a>(items: &[&'a Number]) -> Option<&'a Number> {
    let ends = [items.first()?, items.last()?].into_iter();
    ends.copied().find(|end| {
        let mut rest = items.iter().filter(|one| one.span != end.span).peekable();
        end.slot.source == Source::Echo
            && words(&end.gap).len() > 1
            && rest.peek().is_some()
            && rest.all(|one| {
                one.slot.part != end.slot.part
                    && (one.slot.is_repeated || one.slot.source == Source::Fixed)
            })
    })
}

/// Whether the `items` are one column of `list`, whose lines are the rows of a table in every case.
fn is_column(question: &Question, list: &List, items: &[&Number]) -> bool {
    let (part, width) = (items[0].slot.part, list.items.len() / items.len());
    let rows = list.items.chunk_by(|a, b| a.span.line == b.span.line);
    let column = list.items.iter().position(|one| one.span == items[0].span);
    let is_own = |(row, item): (&[Number], &&Number)| {
        row.len() == width
            && column
                .and_then(|at| row.get(at))
                .is_some_and(|one| one.span == item.span)
    };
    let has_rows = |view: &ReplyView| {
        let lines = view.answer().lines.iter();
        let widths = lines.map(|line| {
            line.numbers
                .iter()
                .filter(|one| one.slot.part == part)
                .count()
        });
        let widths: Vec<usize> = widths.filter(|&count| count > 0).collect();
        widths.len() > 1 && widths.iter().all(|&count| count == width)
    };
    rows.clone().count() == items.len()
        && rows.zip(items).all(is_own)
        && (items.len() >= SHORTEST_LIST || question.views.iter().any(has_rows))
}

/// Whether the model solution shows the same list, so that its further items do no harm.
fn is_in_model(view: &ReplyView, list: &List) -> bool {
    let values = |list: &List| Vec::from_iter(list.items.iter().map(|one| one.value));
    let theirs = view.in_model().map(|model| lists::find(model.answer()));
    theirs
        .iter()
        .flatten()
        .any(|own| values(own) == values(list))
}

/// The computed numbers besides the `items`, unless they number the items' lines.
fn strays<'a>(own: &[&'a Number], items: &[&Number]) -> Vec<&'a Number> {
    let mut rest = own.to_vec();
    rest.retain(|one| {
        let at = items.partition_point(|item| {
            item.span.line < one.span.line
                || item.span.line == one.span.line && item.span.end <= one.span.start
        });
        !items
            .get(at)
            .is_some_and(|item| item.span.overlaps(one.span))
    });
    let counts = rest
        .windows(2)
        .all(|two| two[1].value == two[0].value + 1.0);
    let lead_lines = rest.len() == items.len()
        && rest
            .iter()
            .zip(items)
            .all(|(a, b)| a.span.line == b.span.line && a.span < b.span);
    rest.retain(|_| !(counts && lead_lines));
    rest
}
