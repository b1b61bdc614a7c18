//! What a program's replies share, and what changes from run to run.
//!
//! A line's template is its text without its values. A slot is a place for a value in a template.
//! Comparing a slot's values over all the replies shows where they come from.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use bigdecimal::BigDecimal;
use regex::Regex;

use super::Passage;
use super::numbers::{self, Notation, Number};
use super::vocabulary::{AGREEING, JOINING};
use crate::text::{Token, has_letters, tokens};

/// This many values in one slot are a list, and no longer a pair such as `7/10`.
pub const SHORTEST_LIST: usize = 3;
/// The signs that may stand between the items of a list.
const SEPARATORS: &str = ",;|/│";
/// The echo of text is looked for among this many of the last lines given, which bounds the work.
const ECHOED_LINES: usize = 16;
/// Of a number that is given very often, this many positions are followed, for the same reason.
const MOST_POSITIONS: usize = 32;

/// What one run showed at some step, and what it had been given by then.
#[derive(Clone, Default)]
pub struct Reply<'a> {
    pub passage: Passage<'a>,
    /// Its arguments, and the lines typed.
    pub given: Vec<&'a str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// It changes with the input, or too few runs show it to tell.
    Computed,
    /// It always repeats the same item of the input.
    Echo,
    /// It is the same for different inputs.
    Fixed,
}

/// Where a value stands, in terms that hold across replies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub slot: usize,
    /// Which of the slot's values it is. `None` where their count differs from reply to reply.
    pub nth: Option<usize>,
}

/// A number in a reply.
#[derive(Debug, Clone)]
pub struct Value {
    pub number: Number,
    pub place: Place,
    pub source: Source,
    /// Its place holds another value in some reply.
    pub varies: bool,
    /// How many values its slot has in this reply.
    pub repeats: usize,
    /// The id of its line's template.
    pub template: usize,
    /// Which of its line's numbers it is.
    pub column: usize,
    /// Its line has words of the program's own, and no other value or echo that could tell it from a like line.
    pub is_sole_value: bool,
}

/// The numbers of each reply, with their places.
pub struct Templates {
    pub values: Vec<Vec<Value>>,
    counts: Vec<SlotCounts>,
    /// How many replies have a number.
    with_numbers: usize,
}

/// How many replies show a slot, and how many values it has in them.
#[derive(Clone, Default)]
struct SlotCounts {
    replies: usize,
    /// In how many it has one value.
    single: usize,
    sizes: HashSet<usize>,
}

impl Templates {
    pub fn learn(replies: &[Reply], notation: Notation) -> Self {
        let mut ids = Ids::default();
        let mut values: Vec<Vec<Value>> = replies
            .iter()
            .map(|reply| ids.values_in(reply, notation))
            .collect();
        let mut counts = vec![SlotCounts::default(); ids.slots.len()];
        for values in &mut values {
            let mut seen: HashMap<usize, usize> = HashMap::new();
            for value in values.iter_mut() {
                let count = seen.entry(value.place.slot).or_default();
                value.place.nth = Some(*count);
                *count += 1;
            }
            for value in values.iter_mut() {
                value.repeats = seen[&value.place.slot];
            }
            for (slot, count) in seen {
                counts[slot].replies += 1;
                counts[slot].single += usize::from(count == 1);
                counts[slot].sizes.insert(count);
            }
        }
        for value in values.iter_mut().flatten() {
            value.place.nth = value
                .place
                .nth
                .filter(|_| counts[value.place.slot].sizes.len() == 1);
        }
        let mut templates = Self {
            with_numbers: values.iter().filter(|values| !values.is_empty()).count(),
            values,
            counts,
        };
        let sources = templates.sources(replies);
        for value in templates.values.iter_mut().flatten() {
            (value.source, value.varies) = sources[&value.place];
        }
        templates
    }

    /// Whether most replies that show the slot of `value` have just one value in it.
    pub fn is_usually_single(&self, value: &Value) -> bool {
        let counts = &self.counts[value.place.slot];
        2 * counts.single > counts.replies
    }

    /// Whether every reply with a number in it shows the slot of `value`.
    pub fn is_everywhere(&self, value: &Value) -> bool {
        self.counts[value.place.slot].replies == self.with_numbers
    }
}

/// Gives each template, and each slot in one, a number.
#[derive(Default)]
struct Ids {
    templates: HashMap<(usize, String), usize>,
    slots: HashMap<(usize, usize), usize>,
}

fn id_of<K: std::hash::Hash + Eq>(ids: &mut HashMap<K, usize>, key: K) -> usize {
    let next = ids.len();
    *ids.entry(key).or_insert(next)
}

impl Ids {
    fn values_in(&mut self, reply: &Reply, notation: Notation) -> Vec<Value> {
        let mut values = Vec::new();
        let mut heading = 0;
        let lines: Vec<_> = reply
            .passage
            .written()
            .filter(|(_, text)| text.contains(char::is_alphanumeric))
            .collect();
        for (at, &(line, text)) in lines.iter().enumerate() {
            let tokens = without_echoed_text(text, &reply.given);
            let numbers = numbers::in_tokens(line, text, &tokens, notation);
            let ranges: Vec<_> = numbers.iter().map(|number| number.tokens.clone()).collect();
            let near = |at: Option<usize>| Some(lines.get(at?)?.1);
            let shape = Shape::of_only_row(
                [near(at.checked_sub(1)), near(Some(at + 1))],
                text,
                &tokens,
                &ranges,
            )
            .unwrap_or_else(|| Shape::of(&tokens, &ranges));
            // A line of bare numbers belongs to the words above it.
            let is_worded = has_letters(&shape.template);
            let above = if is_worded { 0 } else { heading };
            let template = id_of(&mut self.templates, (above, shape.template));
            if is_worded {
                heading = template + 1;
            }
            let has_echo = || tokens.len() < crate::text::tokens(text).len();
            let is_sole_value = is_worded && numbers.len() == 1 && !has_echo();
            for (column, (number, slot)) in numbers.into_iter().zip(shape.slots).enumerate() {
                let slot = id_of(&mut self.slots, (template, slot));
                values.push(Value {
                    number,
                    place: Place { slot, nth: None },
                    source: Source::Computed,
                    varies: false,
                    repeats: 1,
                    template,
                    column,
                    is_sole_value,
                });
            }
        }
        values
    }
}

/// The tokens of `line`, but for those that repeat a line of text that was given.
pub fn without_echoed_text<'a>(line: &'a str, given: &[&str]) -> Vec<Token<'a>> {
    let mut tokens = tokens(line);
    let texts = given.iter().rev().take(ECHOED_LINES);
    for text in texts
        .filter(|text| has_letters(text))
        .map(|text| text.trim())
    {
        let is_whole = |&(at, _): &(usize, &str)| {
            !line[..at].ends_with(char::is_alphanumeric)
                && !line[at + text.len()..].starts_with(char::is_alphanumeric)
        };
        if let Some((at, _)) = line.match_indices(text).find(is_whole) {
            tokens.retain(|token| !(at..at + text.len()).contains(&token.offset));
        }
    }
    tokens
}

/// One line's template, and the slot of each of its values.
pub struct Shape {
    pub template: String,
    /// Values share a slot if they are items of one list, or follow the same words.
    pub slots: Vec<usize>,
}

impl Shape {
    /// `values` has the tokens of each value, in order.
    pub fn of(tokens: &[Token], values: &[Range<usize>]) -> Self {
        let tail = wording(&tokens[values.last().map_or(0, |last| last.end)..]);
        let mut leads: indexmap::IndexSet<String> = indexmap::IndexSet::new();
        let mut slots: Vec<usize> = Vec::new();
        let mut from = 0;
        for value in values {
            let gap = &tokens[from..value.start];
            from = value.end;
            let lead = wording(gap);
            // A sentence with no newline may be printed twice on one line.
            let starts_again = || lead.strip_prefix(&tail) == leads.first().map(String::as_str);
            slots.push(match slots.last() {
                Some(&previous) if is_separator(gap) => previous,
                Some(_) if !lead.is_empty() && starts_again() => 0,
                _ => leads.insert_full(lead).0,
            });
        }
        let parts: Vec<String> = leads.into_iter().chain([tail]).collect();
        Self {
            template: parts.join("#"),
            slots,
        }
    }

    /// The shape of a table's only row, in which each column is a slot and the headings are the text.
    fn of_only_row(
        [above, below]: [Option<&str>; 2],
        row: &str,
        tokens: &[Token],
        values: &[Range<usize>],
    ) -> Option<Self> {
        let headings = above.filter(|text| !text.contains(|c: char| c.is_ascii_digit()))?;
        let cells = cell_starts(row);
        let is_alike = |text: &str| cell_starts(text).len() == cells.len();
        let column = |value: &Range<usize>| {
            cells.partition_point(|&start| start <= tokens[value.start].offset)
        };
        (values.len() > 1 && cells.len() > 1 && is_alike(headings) && !below.is_some_and(is_alike))
            .then(|| Self {
                template: format!("{}#", wording(&crate::text::tokens(headings))),
                slots: values.iter().map(column).collect(),
            })
    }
}

/// Where each cell of `line` starts, in bytes. Bars, tabs and wide gaps part the cells.
fn cell_starts(line: &str) -> Vec<usize> {
    static CELL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[^ \t|│]+( [^ \t|│]+)*").expect("the pattern is valid"));
    CELL.find_iter(line).map(|cell| cell.start()).collect()
}

/// Whether `gap` does no more than part two items of a list.
pub fn is_separator(gap: &[Token]) -> bool {
    let parts = |token: &Token| token.is_sign(SEPARATORS) || JOINING.has_token(token);
    gap.iter().all(parts)
}

/// `tokens` as they read whatever number stands near them: with no plurals and no padding.
fn wording(tokens: &[Token]) -> String {
    let mut wording = String::new();
    for same in tokens.chunk_by(|a, b| a.text == b.text) {
        match same[0].folded() {
            word if AGREEING.has(&word) => wording.push('~'),
            word => wording += word.strip_suffix('s').unwrap_or(&word),
        }
    }
    wording
}

/// What all the values of one place have in common so far.
struct Common<'a> {
    first: &'a Number,
    first_given: &'a [&'a str],
    varies: bool,
    has_other_input: bool,
    /// The items of the input that it has always equalled: from 0 at its start, from -1 at its end.
    echoes: Vec<isize>,
    /// Its slot has always held the input, in some order, and at times that was a list.
    lists_input: bool,
    is_list: bool,
}

impl Templates {
    /// The source of each place, and whether its value varies.
    fn sources(&self, replies: &[Reply]) -> HashMap<Place, (Source, bool)> {
        let mut places: HashMap<Place, Common> = HashMap::new();
        for (reply, values) in replies.iter().zip(&self.values) {
            let mut positions: HashMap<BigDecimal, Vec<isize>> = HashMap::new();
            let given = given_numbers(&reply.given);
            for (at, number) in (0..).zip(&given) {
                let known = positions.entry(number.decimal()).or_default();
                if known.len() < MOST_POSITIONS {
                    known.extend([at, at - given.len() as isize]);
                }
            }
            for value in values {
                let equal = positions.get(&value.number.decimal());
                let equal = equal.map_or(&[][..], Vec::as_slice);
                let common = places.entry(value.place).or_insert_with(|| Common {
                    first: &value.number,
                    first_given: &reply.given,
                    varies: false,
                    has_other_input: false,
                    echoes: equal.to_vec(),
                    lists_input: true,
                    is_list: false,
                });
                common.varies |= common.first.exact != value.number.exact;
                common.has_other_input |= common.first_given != reply.given;
                common.echoes.retain(|at| equal.contains(at));
                // A count or an end marker may be left out of it.
                common.lists_input &= !equal.is_empty() && value.repeats + 1 >= given.len();
                common.is_list |= value.repeats >= SHORTEST_LIST;
            }
        }
        let mut sources: HashMap<Place, (Source, bool)> = HashMap::new();
        for values in &self.values {
            // A program repeats an item once. A later value that equals it may well be the answer.
            let mut echoed: HashSet<isize> = HashSet::new();
            for value in values {
                let common = &places[&value.place];
                let source = match common.echoes.iter().all(|at| echoed.contains(at)) {
                    _ if common.lists_input && common.is_list => Source::Echo,
                    _ if common.has_other_input && !common.varies => Source::Fixed,
                    true => Source::Computed,
                    false => Source::Echo,
                };
                echoed.extend(common.echoes.iter().take(2));
                sources
                    .entry(value.place)
                    .or_insert((source, common.varies));
            }
        }
        sources
    }
}

/// The numbers among a run's arguments and typed lines.
pub fn given_numbers(given: &[&str]) -> Vec<Number> {
    let numbers = |text: &&str| numbers::in_line(0, text, Notation::Ungrouped);
    given.iter().flat_map(numbers).collect()
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// Learns from pairs of a typed line and a reply.
    pub fn learnt(runs: &[(&str, &str)]) -> Templates {
        let lines = |reply: &str| reply.lines().map(str::to_owned).collect::<Vec<_>>();
        let lines: Vec<Vec<String>> = runs.iter().map(|(_, reply)| lines(reply)).collect();
        let replies = runs.iter().zip(&lines).map(|((typed, _), lines)| Reply {
            passage: Passage::all(lines),
            given: vec![typed],
        });
        Templates::learn(&replies.collect::<Vec<_>>(), Notation::Usual)
    }

    #[test]
    fn finds_where_each_number_comes_from() {
        let examples: [(&[(&str, &str)], &str); 6] = [
            (&[("0 4", "0 + 4 = 4"), ("3 5", "3 + 5 = 8")], "EEC"),
            (
                &[("7", "Lab 2: 7 (1 digit)"), ("45", "Lab 2: 9 (2 digits)")],
                "FCC",
            ),
            (&[("2 6 8", "6"), ("6 2 9", "6"), ("1 2 3", "2")], "C"),
            (&[("12", "12 stays 12")], "EC"),
            (
                &[("4 9 1", "Got 1, 4, 9. Sum 14"), ("5", "Got 5. Sum 5")],
                "EEEC",
            ),
            (&[("a1 b2", "'a1 b2' has 2"), ("c", "'c' has 1")], "C"),
        ];
        for (runs, expected) in examples {
            let templates = learnt(runs);
            let initial = |value: &Value| format!("{:?}", value.source).remove(0);
            let sources: String = templates.values[0].iter().map(initial).collect();
            assert_eq!(sources, expected, "{runs:?}");
        }
    }

    #[test]
    fn values_share_a_slot_where_they_repeat() {
        for (reply, expected) in [
            ("2, 3 and 5", "000"),
            ("min 1 max 9", "01"),
            ("i=1 sum=1 i=2 sum=3", "0101"),
            ("6 is the median8 is the median", "00"),
            ("so far: 1\nso far: 3\nThe sum is 3", "001"),
            ("Sum:\n7\nProduct:\n12", "01"),
            ("Grade  Mean  Most\n-----\nB  82.5  95", "01"),
            ("n  square\n1  1\n2  4", "0000"),
        ] {
            let templates = learnt(&[("", reply)]);
            let slots = templates.values[0]
                .iter()
                .map(|value| value.place.slot.to_string());
            assert_eq!(slots.collect::<String>(), expected, "{reply}");
        }
    }
}
