//! The `numbers` check: these numbers one after another, in a list that has no others.

mod absent;
mod rivals;

use itertools::Itertools;

use super::questions::Question;
use crate::judge::outcome::{CheckOutcome, Checked, Failure, listed};
use crate::judge::scope::ReplyView;
use crate::output::lists::{self, List};
use crate::output::numbers::{Notation, Number, SHORTEST_LIST, Source, in_line};
use crate::output::tolerance::Expected;
use crate::output::{Passage, Span};
use crate::spec::Assertion;

/// The most numbers whose lines one failure shows.
const MOST_SHOWN: usize = 20;
/// The numbers are looked for outside lists only while this many comparisons are enough.
const MOST_COMPARISONS: usize = 200_000;

/// One case of the check.
struct Listing<'a> {
    question: &'a Question<'a>,
    /// The other checks of the same reply.
    others: Vec<&'a Question<'a>>,
    view: &'a ReplyView<'a>,
    /// In rising order, if any order will do.
    wanted: Vec<Expected>,
    any_order: bool,
    only: bool,
    anywhere: bool,
    reply: Passage<'a>,
    lists: Vec<List>,
    /// The numbers of the reply that the program worked out.
    computed: Vec<&'a Number>,
}

pub fn outcome<'a>(question: &'a Question, all: &'a [Question], view: &'a ReplyView) -> Checked {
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
    let reply = view.answer();
    let listing = Listing {
        question,
        others: all
            .iter()
            .filter(|other| question.is_beside(other))
            .collect(),
        view,
        wanted,
        any_order,
        only,
        anywhere,
        reply,
        lists: lists::find(reply),
        computed: reply.numbers().filter(|one| !one.slot.is_copy()).collect(),
    };
    Ok(listing.outcome())
}

impl Listing<'_> {
    fn outcome(&self) -> CheckOutcome {
        if self.wanted.is_empty() {
            let mut items = self.computed.clone();
            items.retain(|one| {
                self.only || one.slot.is_repeated || one.slot.count > 1 || !one.follows_words()
            });
            return CheckOutcome::of(items.is_empty(), || self.failure("it shows", &items));
        }
        // A list that is the numbers, or else the numbers with words between them.
        let lists = Vec::from_iter(self.lists.iter().map(|list| Vec::from_iter(&list.items)));
        let shown = Vec::from_iter(self.reply.numbers());
        let whole = lists
            .iter()
            .map(Vec::as_slice)
            .filter(|items| self.is_wanted(items));
        // A fixed number may be part of a label, as in `Number 1 = 20`.
        let mut varying = shown.clone();
        varying.retain(|one| one.slot.source != Source::Fixed);
        let parts = self.stretches([&self.computed, &shown, &varying].into_iter().chain(&lists));
        let mut matches: Vec<&[&Number]> = whole.chain(parts).take(MOST_SHOWN).collect();
        if matches.is_empty() {
            return self.in_another_form().unwrap_or_else(|| self.differs());
        }
        // An echo of the input is right by luck, beside a list that the program worked out.
        let is_echo = |items: &&[&Number]| items.iter().all(|one| one.slot.is_copy());
        if !self.anywhere
            && matches.iter().any(is_echo)
            && self.lists.iter().any(|list| self.is_unclaimed(list))
            && !asks_for_echo(self.question)
        {
            matches.retain(|items| !is_echo(items));
        }
        let judged = matches.into_iter().map(|items| self.confirm(items));
        let best = judged.min_by_key(|outcome| (!outcome.is_pass(), !outcome.is_unsure()));
        best.unwrap_or_else(|| self.differs())
    }

    fn fits(&self, items: &[&Number], rule: fn(&Expected, &Number) -> bool) -> bool {
        let mut items = items.to_vec();
        if self.any_order {
            items.sort_by(|a, b| a.value.total_cmp(&b.value));
        }
        let mut pairs = self.wanted.iter().zip(&items);
        items.len() == self.wanted.len() && pairs.all(|(wanted, one)| rule(wanted, one))
    }

    fn is_wanted(&self, items: &[&Number]) -> bool {
        self.fits(items, Expected::accepts)
    }

    /// The stretches of `sequences` that are the wanted numbers.
    fn stretches<'s, 'n: 's>(
        &self,
        sequences: impl IntoIterator<Item = &'s Vec<&'n Number>>,
    ) -> impl Iterator<Item = &'s [&'n Number]> {
        let length = self.wanted.len();
        (sequences.into_iter())
            .filter(move |all| all.len() * length < MOST_COMPARISONS || !self.any_order)
            .flat_map(move |all| all.windows(length))
            .filter(|items| self.any_order || self.wanted[0].accepts(items[0]))
            .take(MOST_COMPARISONS / length)
            .filter(|items| self.is_wanted(items))
    }

    /// Whether another check expects `number`.
    fn is_anothers(&self, number: &Number) -> bool {
        let theirs = self
            .others
            .iter()
            .filter_map(|other| other.numbers_for(self.view));
        theirs.flatten().any(|wanted| wanted.accepts(number))
    }

    /// Whether something was typed on the line of `number`, which may then only count the questions.
    fn is_in_prompt(&self, number: &Number) -> bool {
        self.view.file.is_none() && self.view.transcript().typed_at(number.span.line).is_some()
    }

    /// Whether the program worked `list` out, and the other checks do not account for it.
    fn is_unclaimed(&self, list: &List) -> bool {
        let computed = || list.items.iter().filter(|one| !one.slot.is_copy());
        computed().count() > 1
            && (list.items.len() >= SHORTEST_LIST || !list.items[1].follows_words())
            && !computed().all(|one| self.is_anothers(one))
    }

    fn expecting(&self) -> String {
        let Some(first) = self.wanted.first() else {
            return "no numbers".to_owned();
        };
        let order = if self.any_order { ", in any order" } else { "" };
        let only = if self.only { ", and no others" } else { "" };
        let (all, give_or_take) = (listed(&self.wanted, " "), first.give_or_take());
        format!("the numbers {all}{give_or_take}{order}{only}")
    }

    /// `found` is followed by the `marked` numbers.
    fn failure(&self, found: &str, marked: &[&Number]) -> Failure {
        let written = listed(marked.iter().map(|one| &one.exact), " ");
        let values: Vec<f64> = marked.iter().map(|one| one.value).collect();
        Failure::new(self.expecting(), format!("{found} {written}"))
            .at(spans(marked).take(MOST_SHOWN))
            .among(self.reply.numbers().map(|one| one.span).take(MOST_SHOWN))
            .resting_on((found, values))
    }
}

/// Whether the numbers of each case are a stretch of its input, or always the same items of it.
fn asks_for_echo(question: &Question) -> bool {
    let places = question.views.iter().map(|view| {
        let typed = view.case().input.iter();
        let given = typed.flat_map(|line| in_line(0, &line.text, Notation::Ungrouped));
        let given: Vec<Number> = given.collect();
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
        if given.windows(wanted.len().max(1)).any(is_wanted) {
            return Some(Vec::new());
        }
        let mut rest = given.iter();
        wanted
            .iter()
            .map(|wanted| rest.position(|one| wanted.accepts(one)))
            .collect()
    });
    matches!(places.dedup().at_most_one(), Ok(None | Some(Some(_))))
}

fn spans<'a>(numbers: &'a [&Number]) -> impl Iterator<Item = Span> + 'a {
    numbers.iter().map(|one| one.span)
}
