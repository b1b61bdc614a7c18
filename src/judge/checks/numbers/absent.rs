//! A reply that has no list of the wanted numbers: wrong, or only set in a way that we did not read.

use bigdecimal::ToPrimitive;
use itertools::Itertools;

use super::Listing;
use crate::judge::checks::questions::SAY_HOW_EXACT;
use crate::judge::outcome::{CheckOutcome, Failure};
use crate::output::numbers::{Number, overlap};
use crate::output::tolerance::Expected;
use crate::output::{Line, lists};

/// In rows that are not set alike, this many last columns are searched.
const MOST_COLUMNS: usize = 6;
/// A table may be cut into this many blocks that stand side by side.
const MOST_BLOCKS: usize = 3;

impl<'a> Listing<'a> {
    /// A doubt, if the numbers are there after all.
    pub(super) fn in_another_form(&self) -> Option<CheckOutcome> {
        let mut all = self.lists.iter().map(|list| Vec::from_iter(&list.items));
        if let Some(items) = all.find(|items| self.fits(items, Expected::is_near)) {
            return Some(self.failure("it shows", &items).doubt(SAY_HOW_EXACT));
        }
        let digits = String::from_iter(self.wanted.iter().map(Expected::to_string));
        if 2 * self.computed.len() <= self.wanted.len()
            && String::from_iter(self.computed.iter().map(|one| &*one.exact)) == digits
        {
            let failure = self.failure("it shows them with no gaps:", &self.computed);
            return Some(failure.doubt("Say in the assignment how the numbers are set apart."));
        }
        let values = Vec::from_iter(self.wanted.iter().filter_map(|one| one.value().to_f64()));
        let shown = Vec::from_iter(self.reply.numbers());
        if self.anywhere
            && self.any_order
            && overlap(shown.iter().map(|one| one.value), &values) == values.len()
        {
            let failure = self.failure("it has them, with others in between:", &shown);
            return Some(failure.doubt("Check each number by itself."));
        }
        let among = |sequences: Vec<Vec<&Number>>, found, advice| {
            let has_them = |all: &&Vec<&Number>| self.stretches([*all]).next().is_some();
            let all = sequences
                .iter()
                .find(has_them)
                .filter(|_| self.wanted.len() > 1)?;
            Some(self.failure(found, all).doubt(advice))
        };
        let in_columns = || {
            let column = |(blocks, from_end): (usize, usize)| {
                let cells = (1..=blocks).cartesian_product(self.reply.lines);
                let cell = |(block, line): (usize, &'a Line)| {
                    // Blocks of one number each would read any table as its transpose.
                    let width = Some(line.numbers.len() / blocks)
                        .filter(|&width| blocks == 1 || width > 1)?;
                    line.numbers.get((width * block).checked_sub(from_end)?)
                };
                cells.filter_map(cell).collect()
            };
            let columns = (1..=MOST_BLOCKS)
                .cartesian_product(1..=MOST_COLUMNS)
                .map(column);
            let advice = "Ask in the assignment for a plain table.";
            among(
                columns.collect(),
                "it is not set as a plain table, and holds",
                advice,
            )
        };
        let interleaved = || {
            let mut own = self.computed.clone();
            own.retain(|one| {
                self.wanted.iter().any(|wanted| wanted.accepts(one)) || !self.is_anothers(one)
            });
            let advice = "Ask in the assignment for one list after the other.";
            among(vec![own], "it mixes other answers in among", advice)
        };
        let in_several_replies = || {
            let is_own = |one: &&Number| !one.slot.is_copy() && !self.is_in_prompt(one);
            let whole = self.view.whole();
            let lists = lists::find(whole);
            let spread = lists.iter().filter(|list| {
                let (first, last) = list.lines().into_inner();
                whole.line(first).turn < whole.line(last).turn && last >= self.reply.first
            });
            let own = spread.map(|list| list.items.iter().filter(is_own).collect());
            let advice = "Set `after = \"all\"` if they may come between the questions.";
            among(
                own.collect(),
                "it shows them between its questions:",
                advice,
            )
        };
        in_columns()
            .or_else(interleaved)
            .or_else(in_several_replies)
    }

    /// The loss, with the numbers that the program gives as its answer.
    pub(super) fn differs(&self) -> CheckOutcome {
        let lists = self.lists.iter().map(|list| Vec::from_iter(&list.items));
        let all = match lists.max_by_key(Vec::len) {
            _ if self.computed.is_empty() => self.reply.numbers().collect(),
            // A list may start with an echo, as a countdown does.
            Some(longest) if longest.ends_with(&self.computed) => longest,
            _ => self.computed.clone(),
        };
        match all.last() {
            None => CheckOutcome::Absent(Failure::new(self.expecting(), "it shows no numbers")),
            Some(last) => CheckOutcome::Fail(Failure {
                marks: vec![last.span],
                ..self.failure("it shows", &all)
            }),
        }
    }
}
