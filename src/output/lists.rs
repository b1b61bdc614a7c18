//! The lists of numbers in a reply: along a line, wrapped over several, or down a column.

use std::collections::HashSet;

use itertools::Itertools;

use super::labels;
use super::line::{Line, Passage};
use super::numbers::{self, Notation, Number};
use crate::text::{Token, tokens};

#[derive(Debug, Clone)]
pub struct List {
    /// Never empty.
    pub items: Vec<Number>,
    /// The words that introduce it.
    pub words: Vec<String>,
}

impl List {
    pub fn lines(&self) -> std::ops::RangeInclusive<usize> {
        self.items[0].span.line..=self.items[self.items.len() - 1].span.line
    }

    /// Whether it is on one line, or one to a line.
    pub fn is_plain(&self) -> bool {
        let mut pairs = self.items.windows(2);
        self.lines().count() == 1 || pairs.all(|two| two[0].span.line < two[1].span.line)
    }
}

/// Every way in which the numbers of `reply` are set as a list. A lone number is a list of one.
pub fn find(reply: Passage) -> Vec<List> {
    let mut lists: Vec<Vec<Number>> = reply.lines.iter().flat_map(along).collect();
    let parts = reply
        .numbers()
        .cloned()
        .into_group_map_by(|one| one.slot.part);
    let cells = reply.lines.iter().flat_map(|line| {
        let key = |column| (line.numbers[0].slot.part, line.numbers.len(), column);
        (0..line.numbers.len()).map(key).zip(line.numbers.clone())
    });
    let columns = cells.into_group_map();
    let is_in_lines = |items: &Vec<Number>| items[0].span.line < items[items.len() - 1].span.line;
    // `[0]=4 [1]=9` has two parts on one line, and a list in each.
    let is_interleaved = |items: &Vec<Number>| {
        let in_one_run = |run: &Vec<Number>| {
            items
                .iter()
                .all(|one| run.iter().any(|own| own.span == one.span))
        };
        items.len() > 1
            && !is_in_lines(items)
            && items[0].tokens.end + 2 < items[1].tokens.start
            && !lists.iter().any(in_one_run)
    };
    let mut across: Vec<Vec<Number>> = parts
        .into_values()
        .filter(|items| is_in_lines(items) || is_interleaved(items))
        .collect();
    across.extend(columns.into_values().filter(is_in_lines));
    // One item of a column is no list by itself.
    let in_columns: HashSet<_> = across.iter().flatten().map(|one| one.span).collect();
    lists.retain(|items| items.len() > 1 || !in_columns.contains(&items[0].span));
    lists.extend(across);
    lists.sort_by_cached_key(|items| {
        let spans = Vec::from_iter(items.iter().map(|one| one.span));
        (spans[0], spans[spans.len() - 1], spans.len(), spans)
    });
    lists.dedup();
    let list = |items: Vec<Number>| {
        let words = labels::of_number(reply, &items[0]);
        List { items, words }
    };
    lists.into_iter().map(list).collect()
}

/// The runs of numbers that are set alike in `line`, also where its commas or dots part them.
fn along(line: &Line) -> Vec<Vec<Number>> {
    let tokens = tokens(line.text);
    let mut runs = runs(&line.numbers, &tokens);
    for notation in [Notation::Ungrouped, Notation::Whole] {
        let mut split = numbers::in_tokens(line.index, line.text, &tokens, notation);
        if split.len() > line.numbers.len()
            && (notation == Notation::Ungrouped || line.text.contains(".."))
        {
            for number in &mut split {
                let at = line
                    .numbers
                    .partition_point(|one| one.span.end <= number.span.start);
                number.slot = line.numbers.get(at).map_or(number.slot, |whole| whole.slot);
            }
            runs.extend(self::runs(&split, &tokens));
        }
    }
    runs
}

fn runs(numbers: &[Number], tokens: &[Token]) -> Vec<Vec<Number>> {
    let gap = |at: usize| &tokens[numbers[at - 1].tokens.end..numbers[at].tokens.start];
    let is_alike = |a: usize, b: usize| {
        gap(a)
            .iter()
            .map(|one| one.text)
            .eq(gap(b).iter().map(|one| one.text))
    };
    // One word, in any language, may stand before the last item.
    let is_joint = |at: usize| {
        let mut rest = gap(at)
            .iter()
            .filter(|one| !one.is_sign(",") && !one.is_sign(numbers::CURRENCY_SIGNS));
        rest.next().is_some_and(Token::is_word) && rest.next().is_none()
    };
    let mut runs = Vec::new();
    let mut start = 0;
    while start < numbers.len() {
        let second = start + 1;
        let is_listed = second < numbers.len()
            && (numbers::is_separator(gap(second))
                // Other runs show that `0 -> 1` is the start of a list.
                || numbers[second].slot.is_repeated && gap(second).iter().all(|one| !one.is_word() && !one.is_sign(":=("))
                || !numbers[second].follows_words()
                    && numbers[start].gap.trim() == numbers[second].gap.trim()
                || second + 1 < numbers.len() && is_alike(second, second + 1));
        let mut end = second;
        while is_listed && end < numbers.len() && is_alike(second, end) {
            end += 1;
        }
        let is_last = end + 1 >= numbers.len() || !numbers::is_separator(gap(end + 1));
        let is_echo = end == second && numbers[start].slot.is_copy();
        end += usize::from(end < numbers.len() && is_joint(end) && is_last && !is_echo);
        runs.push(numbers[start..end].to_vec());
        start = end;
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::layout::tests::with_reply;

    #[test]
    fn a_list_is_found_whole() {
        for (reply, is_found) in [
            ("[2, 3, 5]", true),
            ("From 1 to 6:\n2 3 5\nThat makes 3.", true),
            ("2, 3 und 5 (3 in all)", true),
            ("1. 2\n2. 3\n3. 5", true),
            ("1 2\n2 3\n3 5", true),
            ("2 3\n5", true),
            ("[0]=2 [1]=3 [2]=5", true),
            ("They are: 1 2 3 5", false),
            ("2\n3\n5\n7", false),
            ("1 x 2 x 3 x 5", false),
            ("2, 3, 5 and 7", false),
            ("#1 is 2\n#2 is 3\n#3 is 5\n#4 is 7", false),
        ] {
            let is_it = |list: &List| list.items.iter().map(|one| one.value).eq([2.0, 3.0, 5.0]);
            assert_eq!(
                with_reply(reply, find).iter().any(is_it),
                is_found,
                "{reply}"
            );
        }
    }
}
