//! The lists of words in a reply: names along a line, or down rows that are worded alike.

use super::line::Passage;
use super::phrases::{self, Term};
use super::vocabulary::JOINING;
use crate::text::has_letters;

/// A line with more items than this is a list by itself, and no row of one.
const MOST_IN_ROW: usize = 2;

/// The terms of `reply` that are items, in lists. A lone item is a list of one.
pub fn lists(reply: Passage, is_item: impl Fn(&Term) -> bool) -> Vec<Vec<Term>> {
    let mut lists: Vec<Vec<Term>> = Vec::new();
    let mut above: Option<String> = None;
    for line in reply.content() {
        let terms = phrases::of_line(line);
        let is_wording =
            |term: &&Term| !is_item(term) && has_letters(&term.text) && !JOINING.has(&term.text);
        let count = terms.iter().filter(|term| is_item(term)).count();
        if count == 0 {
            // A heading starts a new list; a line with a value belongs to the row above.
            above.take_if(|_| line.numbers.is_empty());
            continue;
        }
        let row = (count <= MOST_IN_ROW).then(|| phrases::joined(terms.iter().filter(is_wording)));
        let (mut goes_on, mut is_first) = (row.is_some() && row == above, true);
        for term in &terms {
            goes_on &= is_first || !is_wording(&term) && !term.signs.contains(['>', '=']);
            if is_item(term) {
                match lists.last_mut().filter(|_| goes_on) {
                    Some(list) => list.push(term.clone()),
                    None => lists.push(vec![term.clone()]),
                }
                (goes_on, is_first) = (true, false);
            }
        }
        above = row;
    }
    lists
}
