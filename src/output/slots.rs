//! Gives each number a slot that holds across runs, and finds where the slot's values come from.

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::IndexSet;
use itertools::Itertools;

use super::line::Line;
use super::numbers::{self, Notation, Number, SHORTEST_LIST, Source};

/// A part with more numbers than this is one repeated slot, even if their count never changes.
const MOST_SLOTS: usize = 12;
/// Of a number that is given very often, this many positions are followed, which bounds the work.
const MOST_POSITIONS: usize = 32;

/// `pages` have their numbers in `parts` parts. Each was `given` some text before some of its lines.
pub fn learn(pages: &mut [Vec<Line>], given: &[&[(usize, &str)]], parts: usize) {
    let parts = split_by_keys(pages, parts);
    let slots = number_slots(pages, parts);
    find_sources(pages, given, slots);
}

fn turns<'p, 'a>(pages: &'p mut [Vec<Line<'a>>]) -> impl Iterator<Item = &'p mut [Line<'a>]> {
    let pages = pages.iter_mut();
    pages.flat_map(|page| page.chunk_by_mut(|a, b| a.turn == b.turn))
}

fn numbers_mut<'p>(lines: &'p mut [Line]) -> impl Iterator<Item = &'p mut Number> {
    lines.iter_mut().flat_map(|line| &mut line.numbers)
}

/// In rows such as `3 packs of 12` and `5 packs of 1`, one number names the row, as a word would.
/// Each such row gets parts of its own. Returns the new count of parts.
fn split_by_keys(pages: &mut [Vec<Line>], parts: usize) -> usize {
    let is_pair = |line: &Line| line.numbers.len() == 2 && !line.template.is_empty();
    let form = |line: &Line| [0, 1].map(|column| line.numbers[column].slot.part);
    let mut tables: BTreeMap<[usize; 2], Vec<Vec<[f64; 2]>>> = BTreeMap::new();
    for turn in turns(pages) {
        let row = |line: &Line| (form(line), [0, 1].map(|column| line.numbers[column].value));
        let rows = turn.iter().filter(|line| is_pair(line)).map(row);
        for (form, rows) in rows.into_group_map() {
            tables.entry(form).or_default().push(rows);
        }
    }
    let keyed = tables.iter();
    let keys: HashMap<_, usize> = keyed
        .filter_map(|(form, tables)| Some((form, key_column(tables)?)))
        .collect();
    let mut keyed_parts = IndexSet::new();
    for line in pages.iter_mut().flatten().filter(|line| is_pair(line)) {
        if let Some(&column) = keys.get(&form(line)) {
            let key = line.numbers[column].value.to_bits();
            for number in &mut line.numbers {
                number.slot.part = parts + keyed_parts.insert_full((number.slot.part, key)).0;
            }
        }
    }
    parts + keyed_parts.len()
}

/// The column that holds a few values once each in every table, unless the rows are numbered.
fn key_column(tables: &[Vec<[f64; 2]>]) -> Option<usize> {
    let longest = tables.iter().max_by_key(|rows| rows.len())?;
    let is_numbered = |column: usize| {
        let mut pairs = longest.windows(2);
        pairs.all(|two| (two[1][column] - two[0][column]).abs() == 1.0)
    };
    let is_key = |&column: &usize| {
        let distinct = |rows: &[[f64; 2]]| -> HashSet<u64> {
            rows.iter().map(|row| row[column].to_bits()).collect()
        };
        tables.iter().all(|rows| distinct(rows).len() == rows.len())
            && distinct(&tables.concat()).len() <= longest.len() + 1
    };
    let may_have_key =
        tables.len() > 1 && longest.len() <= MOST_SLOTS && !is_numbered(0) && !is_numbered(1);
    (0..2).rfind(is_key).filter(|_| may_have_key)
}

/// How many numbers a part has in the turns that show it.
#[derive(Clone, Copy, Default)]
struct Counts {
    turns: usize,
    turns_with_one: usize,
    most: usize,
    differs: bool,
}

/// Makes a slot of each number of a part whose count is fixed, and one of every other part.
fn number_slots(pages: &mut [Vec<Line>], parts: usize) -> usize {
    let mut counts = vec![Counts::default(); parts];
    let mut seen = vec![0; parts];
    for turn in turns(pages) {
        for number in numbers_mut(turn) {
            number.slot.id = seen[number.slot.part];
            seen[number.slot.part] += 1;
        }
        numbers_mut(turn).for_each(|number| number.slot.count = seen[number.slot.part]);
        for number in numbers_mut(turn).filter(|number| number.slot.id == 0) {
            let count = std::mem::take(&mut seen[number.slot.part]);
            let own = &mut counts[number.slot.part];
            own.differs |= own.turns > 0 && own.most != count || count > MOST_SLOTS;
            own.most = own.most.max(count);
            own.turns += 1;
            own.turns_with_one += usize::from(count == 1);
        }
    }
    let mut firsts = vec![0];
    for own in &counts {
        firsts.push(firsts[firsts.len() - 1] + if own.differs { 1 } else { own.most });
    }
    for slot in turns(pages).flat_map(numbers_mut).map(|one| &mut one.slot) {
        let own = counts[slot.part];
        slot.id = firsts[slot.part] + if own.differs { 0 } else { slot.id };
        slot.is_usually_single = 2 * own.turns_with_one > own.turns;
        slot.is_repeated = own.differs;
    }
    firsts[parts]
}

/// What all the values of one slot have in common so far.
struct Common<'a> {
    first: String,
    first_given: &'a [(usize, &'a str)],
    varies: bool,
    has_other_input: bool,
    /// The items of the input that it has always equalled: from 0 at its start, from -1 at its end.
    echoes: Vec<isize>,
    is_input: bool,
    /// Its part has always held the whole input, which at times was a list.
    lists_input: bool,
    is_list: bool,
    keeps_order: bool,
}

fn find_sources(pages: &mut [Vec<Line>], given: &[&[(usize, &str)]], slots: usize) {
    let mut all: Vec<Option<Common>> = (0..slots).map(|_| None).collect();
    for (page, given) in pages.iter().zip(given) {
        let mut inputs: Vec<f64> = Vec::new();
        let mut positions: HashMap<u64, Vec<isize>> = HashMap::new();
        let mut taken = 0;
        for turn in page.chunk_by(|a, b| a.turn == b.turn) {
            let known = given.partition_point(|&(from, _)| from <= turn[0].index);
            for (_, text) in &given[taken..known] {
                for number in numbers::in_line(0, text, Notation::Ungrouped) {
                    let same = positions.entry(number.value.to_bits()).or_default();
                    same.extend((same.len() < MOST_POSITIONS).then_some(inputs.len() as isize));
                    inputs.push(number.value);
                }
            }
            taken = known;
            // For each part, how far into the input its numbers have come.
            let mut reached: HashMap<usize, usize> = HashMap::new();
            for number in turn.iter().flat_map(|line| &line.numbers) {
                let slot = number.slot;
                let from_start = positions.get(&number.value.to_bits()).into_iter().flatten();
                let equal = from_start.flat_map(|&at| [at, at - inputs.len() as isize]);
                let common = all[slot.id].get_or_insert_with(|| Common {
                    first: number.exact.clone(),
                    first_given: &given[..known],
                    varies: false,
                    has_other_input: false,
                    echoes: equal.clone().collect(),
                    is_input: true,
                    lists_input: true,
                    is_list: false,
                    keeps_order: true,
                });
                // What is shown before any input cannot depend on it.
                common.has_other_input |= known == 0 && !given.is_empty();
                common.varies |= common.first != number.exact;
                common.has_other_input = common.has_other_input
                    || !(common.first_given.iter().map(|one| one.1))
                        .eq(given[..known].iter().map(|one| one.1));
                common
                    .echoes
                    .retain(|at| equal.clone().any(|own| own == *at));
                common.is_input &= equal.clone().next().is_some();
                // A count and an end marker may be left out of it.
                common.lists_input &= common.is_input
                    && slot.count + 1 + usize::from(slot.count >= SHORTEST_LIST) >= inputs.len();
                common.is_list |= slot.count >= SHORTEST_LIST;
                if common.lists_input && common.keeps_order {
                    let from = reached.entry(slot.part).or_default();
                    let next = inputs[*from..].iter().position(|&one| one == number.value);
                    common.keeps_order = next.is_some();
                    *from += next.map_or(0, |skipped| skipped + 1);
                }
            }
        }
    }
    let mut sources: Vec<Option<Source>> = vec![None; slots];
    for turn in turns(pages) {
        let common = |number: &Number| all[number.slot.id].as_ref().expect("it was seen above");
        let numbers = || turn.iter().flat_map(|line| &line.numbers);
        let parts_that = |lacks: fn(&Common) -> bool| -> HashSet<usize> {
            let lacking = numbers().filter(|number| lacks(common(number)));
            lacking.map(|number| number.slot.part).collect()
        };
        let has_list = numbers().any(|number| common(number).lists_input);
        let (own, reordered) = match has_list {
            true => (
                parts_that(|one| !one.lists_input),
                parts_that(|one| !one.keeps_order),
            ),
            false => Default::default(),
        };
        // A program repeats an item once. A later value that equals it may well be the answer.
        let mut echoed: HashSet<isize> = HashSet::new();
        for number in numbers_mut(turn) {
            let (common, part) = (common(number), number.slot.part);
            let lists_input = common.lists_input && common.is_list && !own.contains(&part);
            let source = match common.echoes.iter().all(|at| echoed.contains(at)) {
                _ if number.slot.source == Source::Echo => Source::Echo,
                _ if lists_input && reordered.contains(&part) => Source::Reordered,
                _ if lists_input => Source::Echo,
                _ if common.has_other_input && !common.varies => Source::Fixed,
                true => Source::Computed,
                false => Source::Echo,
            };
            echoed.extend(common.echoes.iter().take(2));
            number.slot.source = *sources[number.slot.id].get_or_insert(source);
            number.slot.is_input = common.is_input;
            number.slot.is_same_item = !common.echoes.is_empty();
        }
    }
}
