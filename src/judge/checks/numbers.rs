//! The `numbers` check: these numbers one after another, in a list that has no others.

use super::questions::{NAME_IT, Question, SAY_HOW_EXACT};
use crate::judge::outcome::{CheckOutcome, Checked, Failure, listed};
use crate::judge::scope::ReplyView;
use crate::output::lists::{self, List};
use crate::output::numbers::{Notation, Number, SHORTEST_LIST, Source, in_line};
use crate::output::prompts::menu_key;
use crate::output::tolerance::Expected;
use crate::output::{Passage, Span};
use crate::spec::Assertion;
use crate::text::words;

/// The most numbers whose lines one failure shows.
const MOST_SHOWN: usize = 20;
/// In rows that are not set alike, this many last columns are searched.
const MOST_COLUMNS: usize = 6;
/// The numbers are looked for outside lists only while this many comparisons are enough.
const MOST_COMPARISONS: usize = 200_000;

pub fn outcome(question: &Question, all: &[Question], view: &ReplyView) -> Checked {
    let &Assertion::Numbers {
        ref numbers,
        tolerance,
        any_order,
        only,
        anywhere,
        ..
    } = &question.check.assertion
    else {
        unreachable!("it is a `numbers` check");
    };
    let mut wanted = view.expected(numbers, tolerance)?;
    if any_order {
        wanted.sort_by(|a, b| a.value().cmp(b.value()));
    }
    let reply = without_menu(view);
    let (lists, shown) = (lists::find(reply), Vec::from_iter(reply.numbers()));
    let own: Vec<&Number> = shown
        .iter()
        .copied()
        .filter(|one| !one.slot.is_copy())
        .collect();
    let expected = expecting(&wanted, any_order, only);
    let failure = |found: &str, marked: &[&Number]| {
        let values = listed(marked.iter().map(|one| &one.exact), " ");
        let failure =
            Failure::new(&expected, format!("{found} {values}")).at(spans(marked).take(MOST_SHOWN));
        let values: Vec<f64> = marked.iter().map(|one| one.value).collect();
        failure
            .among(spans(&shown).take(MOST_SHOWN))
            .resting_on((found, values))
    };
    if wanted.is_empty() {
        let listed: Vec<&Number> = own
            .iter()
            .copied()
            .filter(|one| {
                only || one.slot.is_repeated || one.slot.count > 1 || !one.follows_words()
            })
            .collect();
        return Ok(CheckOutcome::of(listed.is_empty(), || {
            failure("it shows", &listed)
        }));
    }
    let fits = |items: &[&Number], rule: fn(&Expected, &Number) -> bool| {
        let mut items = items.to_vec();
        if any_order {
            items.sort_by(|a, b| a.value.total_cmp(&b.value));
        }
        items.len() == wanted.len()
            && wanted
                .iter()
                .zip(items)
                .all(|(wanted, one)| rule(wanted, one))
    };
    let is_wanted = |items: &[&Number]| fits(items, Expected::accepts);
    let others = all.iter().filter(|other| question.is_beside(other));
    let theirs: Vec<&Expected> = others
        .clone()
        .filter_map(|other| other.numbers_for(view))
        .flatten()
        .collect();
    let is_theirs = |one: &Number| theirs.iter().any(|wanted| wanted.accepts(one));
    let is_own_list = |list: &&List| {
        let computed = || list.items.iter().filter(|one| !one.slot.is_copy());
        computed().count() > 1
            && (list.items.len() >= SHORTEST_LIST || !list.items[1].follows_words())
            && !computed().all(is_theirs)
    };
    // A list that is the numbers, or else the numbers with words between them.
    let all_lists = Vec::from_iter(lists.iter().map(|list| Vec::from_iter(&list.items)));
    let orders = [&own, &shown]
        .into_iter()
        .chain(&all_lists)
        .filter(|order| order.len() * wanted.len() < MOST_COMPARISONS || !any_order);
    let stretches = orders.flat_map(|order| order.windows(wanted.len()));
    let stretches = stretches
        .filter(|items| any_order || wanted[0].accepts(items[0]))
        .take(MOST_COMPARISONS / wanted.len());
    let mut matches: Vec<Vec<&Number>> = all_lists
        .iter()
        .map(Vec::as_slice)
        .chain(stretches)
        .filter(|items| is_wanted(items))
        .take(MOST_SHOWN)
        .map(<[_]>::to_vec)
        .collect();
    let is_missing = matches.is_empty();
    // An echo of the input is right by luck, beside a list that the program worked out.
    let is_echo = |items: &Vec<&Number>| items.iter().all(|one| one.slot.is_copy());
    if !anywhere
        && matches.iter().any(is_echo)
        && lists.iter().any(|list| is_own_list(&list))
        && !asks_for_echo(question)
    {
        matches.retain(|items| !is_echo(items));
    }
    let judged = matches.iter().map(|items| {
        let (first, last) = (items[0].span, items[items.len() - 1].span);
        let is_item = |one: &Number| {
            items
                .binary_search_by(|item| item.span.cmp(&one.span))
                .is_ok()
        };
        let strays = strays(&own, items);
        if only && !strays.is_empty() {
            return CheckOutcome::Fail(failure("it shows them, but also", &strays));
        }
        let is_anothers = |one: &Number| {
            !(first.line..=last.line).contains(&one.span.line)
                && first.line == last.line
                && is_theirs(one)
        };
        let holding = lists
            .iter()
            .filter(|list| list.items.iter().filter(|one| is_item(one)).count() == items.len());
        let holding = holding.filter(|list| {
            !anywhere
                && list.items.len() > items.len()
                && !is_made_of_rows(list, items)
                && !is_column(question, list, items)
                && !is_in_model(view, list)
                && !list
                    .items
                    .iter()
                    .filter(|one| !is_item(one))
                    .all(is_anothers)
        });
        if let Some(longer) = holding.min_by_key(|list| list.items.len()) {
            let extra: Vec<&Number> = longer.items.iter().filter(|one| !is_item(one)).collect();
            let is_set_apart = |one: &&Number| match one.span < first {
                true => one.slot.source == Source::Echo,
                false => {
                    first.line == last.line
                        && items.len() > 1
                        && (one.span.line > last.line
                            || one.follows_words() && !items[1].follows_words())
                }
            };
            let failure = failure("it shows them, but also", &extra);
            let is_beside = first.line < last.line && extra.iter().copied().all(is_theirs);
            return match extra.iter().all(is_set_apart) && extra.len() == 1 || is_beside {
                true => failure.doubt("Set `anywhere = true` if more numbers do no harm."),
                false => CheckOutcome::Fail(failure),
            };
        }
        if let Some(echo) = in_sentence(items).filter(|_| !anywhere) {
            return failure("it shows them only with its echo of", &[echo])
                .doubt("Set `anywhere = true` if the echo may count.");
        }
        let is_swapped = |other: &Question| {
            let wanted = other.numbers_for(view).filter(|all| all.len() > 1)?;
            let is_their_list = |list: &&List| {
                let mut pairs = wanted.iter().zip(&list.items);
                list.items.len() == wanted.len() && pairs.all(|(wanted, one)| wanted.accepts(one))
            };
            let theirs = start(&Vec::from_iter(&lists.iter().find(is_their_list)?.items));
            question.swapped_with(other, view, [&[start(items)], &[theirs]])
        };
        if let Some((found, span)) = others.clone().find_map(is_swapped).filter(|_| !anywhere) {
            return Failure::new(&expected, found).at([span]).doubt(NAME_IT);
        }
        let claim = |list: &List| question.asked.claim(&list.words);
        let own_claim = lists
            .iter()
            .filter(|list| list.items[0].span == first)
            .map(claim)
            .max()
            .unwrap_or(0);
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
            (end < first || start > last)
                && !is_unsorted
                && claim(list) >= own_claim
                && !is_step
                && !is_wanted(&Vec::from_iter(&list.items))
        };
        match lists
            .iter()
            .filter(is_own_list)
            .find(is_rival)
            .filter(|_| !anywhere)
        {
            Some(rival) => failure(
                "it shows them, but its answer could also be",
                &Vec::from_iter(&rival.items),
            )
            .resting_on((&rival.words, &reply.line(first.line).template))
            .doubt("Set `anywhere = true` if other lists do no harm."),
            None => CheckOutcome::Pass(spans(items).collect()),
        }
    });
    let best = judged.min_by_key(|outcome| (!outcome.is_pass(), !outcome.is_unsure()));
    let near = || {
        let items = all_lists
            .iter()
            .find(|items| fits(items, Expected::is_near))?;
        Some(failure("it shows", items).doubt(SAY_HOW_EXACT))
    };
    // The rows of a table may not be worded alike.
    let in_column = || {
        let rows = || reply.lines.iter().map(|line| &line.numbers);
        let mut columns = (1..=MOST_COLUMNS).map(|from_end| {
            Vec::from_iter(rows().filter_map(|row| row.get(row.len().checked_sub(from_end)?)))
        });
        let is_in = |column: &Vec<&Number>| {
            column.len() * wanted.len() < MOST_COMPARISONS
                && column.windows(wanted.len()).any(is_wanted)
        };
        let column = columns.find(is_in).filter(|_| wanted.len() > 1)?;
        Some(
            failure("its rows are not set alike, and hold", &column)
                .doubt("Ask in the assignment for a plain table."),
        )
    };
    let best = if is_missing {
        near().or_else(in_column)
    } else {
        best
    };
    // A list may start with an echo, as a countdown does.
    let longest = all_lists.iter().max_by_key(|items| items.len());
    let own = longest
        .filter(|items| !own.is_empty() && items.ends_with(&own))
        .unwrap_or(&own);
    Ok(
        best.unwrap_or_else(|| match if own.is_empty() { &shown } else { own } {
            none if none.is_empty() => {
                CheckOutcome::Absent(Failure::new(&expected, "it shows no numbers"))
            }
            all => CheckOutcome::Fail(Failure {
                marks: vec![all[all.len() - 1].span],
                ..failure("it shows", all)
            }),
        }),
    )
}

/// Whether the numbers of each case are a stretch of its input.
fn asks_for_echo(question: &Question) -> bool {
    question.views.iter().all(|view| {
        let typed = view.case().input.iter();
        let given: Vec<Number> = typed
            .flat_map(|line| in_line(0, &line.text, Notation::Ungrouped))
            .collect();
        let wanted = question
            .numbers
            .get(&view.index)
            .map_or(&[][..], Vec::as_slice);
        let is_wanted = |own: &[Number]| {
            wanted
                .iter()
                .zip(own)
                .all(|(wanted, one)| wanted.accepts(one))
        };
        given.windows(wanted.len().max(1)).any(is_wanted)
    })
}

/// The part of the `items` that is on their first line.
fn start(items: &[&Number]) -> Span {
    let first = items[0].span;
    let along = items.iter().take_while(|one| one.span.line == first.line);
    let end = along.last().map_or(first.end, |last| last.span.end);
    Span { end, ..first }
}

/// The reply without a menu or a prompt that is shown again. An answer may repeat an earlier one.
fn without_menu<'a>(view: &ReplyView<'a>) -> Passage<'a> {
    let passage = view.passage().unwrap_or_default();
    let mut again = passage
        .part(view.answer().end()..passage.end())
        .lines
        .iter();
    let is_answer = |line: &&crate::output::Line| {
        menu_key(line.text).is_none() && line.numbers.iter().any(|one| !one.slot.is_copy())
    };
    again
        .rfind(is_answer)
        .map_or(view.answer(), |line| passage.before(line.index + 1))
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

fn expecting(wanted: &[Expected], any_order: bool, only: bool) -> String {
    let Some(first) = wanted.first() else {
        return "no numbers".to_owned();
    };
    let order = if any_order { ", in any order" } else { "" };
    let only = if only { ", and no others" } else { "" };
    format!(
        "the numbers {}{}{order}{only}",
        listed(wanted, " "),
        first.give_or_take()
    )
}

fn spans<'a>(numbers: &'a [&Number]) -> impl Iterator<Item = Span> + 'a {
    numbers.iter().map(|one| one.span)
}
