//! Inputs near the spec's own, on which a mutant may show what no case brings out.

use std::collections::{BTreeSet, HashSet};

use crate::source::Tree;
use crate::spec::Case;

const MOST: usize = 60;

/// A case with other input, and the place of the one that it came from.
pub struct Variation {
    pub origin: usize,
    pub case: Case,
}

/// A whole number in a line of input: the line, and the word in it.
type Slot = (usize, usize);
type Values = Vec<(Slot, i64)>;

/// The values that may be tried in a case's place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueRange {
    /// From the least to the greatest that the spec types, since others may be outside the assignment.
    WithinCases,
    Anywhere,
}

pub fn of(cases: &[Case], solution: &[Tree], range: ValueRange) -> Vec<Variation> {
    let values: Vec<Values> = cases.iter().map(|case| slots(case, range)).collect();
    let typed: BTreeSet<i64> = values.iter().flatten().map(|(_, value)| *value).collect();
    let is_allowed = |value: &i64| {
        range == ValueRange::Anywhere || Some(value) >= typed.first() && Some(value) <= typed.last()
    };
    let constants = solution
        .iter()
        .flat_map(Tree::code)
        .filter(|node| node.is_token());
    let constants: BTreeSet<i64> = constants
        .filter_map(|node| node.text().parse().ok())
        .collect();
    let untried: Vec<i64> = (constants.iter().flat_map(|&constant| around(constant)))
        .filter(|value| is_allowed(value) && !typed.contains(value))
        .collect();

    // In the order of their worth: the solution's own thresholds, reorderings, then near misses.
    let mut kinds: [Vec<(usize, Values)>; 3] = Default::default();
    for (origin, own) in values.iter().enumerate() {
        for &(slot, value) in own.iter().take(MOST) {
            kinds[0].extend(
                untried
                    .iter()
                    .take(MOST)
                    .map(|&new| (origin, vec![(slot, new)])),
            );
            let near = around(value).into_iter().filter(is_allowed);
            kinds[2].extend(near.map(|new| (origin, vec![(slot, new)])));
        }
        kinds[1].extend(rotations(own).map(|changes| (origin, changes)));
    }
    let mut seen: HashSet<_> = cases
        .iter()
        .map(|case| (case.input.clone(), case.args.clone()))
        .collect();
    let mut found = Vec::new();
    for (mut kind, share) in kinds.into_iter().zip([MOST / 3, MOST * 2 / 3, MOST]) {
        fastrand::Rng::with_seed(0).shuffle(&mut kind);
        let varied = kind.into_iter().map(|(origin, changes)| Variation {
            origin,
            case: changed(&cases[origin], &changes),
        });
        let new = varied.filter(|new| seen.insert((new.case.input.clone(), new.case.args.clone())));
        found.extend(new.take(share.min(MOST - found.len())));
    }
    found
}

fn around(value: i64) -> [i64; 3] {
    [value, value.saturating_sub(1), value.saturating_add(1)]
}

/// The whole numbers that may be varied. Where cases have variables, a line that they share is a command and stays.
fn slots(case: &Case, range: ValueRange) -> Values {
    let has_variables = range == ValueRange::WithinCases && !case.variables.is_empty();
    let lines = case
        .input
        .iter()
        .enumerate()
        .filter(|(_, line)| !(has_variables && line.literal));
    let words = lines.flat_map(|(at, line)| {
        let words = line.text.split(' ').enumerate();
        words.filter_map(move |(word, text)| Some(((at, word), text.parse().ok()?)))
    });
    words.collect()
}

/// The same values from another start: by whole rows, if they could be rows of equal length.
fn rotations(values: &[(Slot, i64)]) -> impl Iterator<Item = Values> {
    let count = values.len();
    let row = (1..=count.isqrt()).rfind(|length| count.is_multiple_of(*length));
    row.into_iter()
        .flat_map(move |row| [row, count - row])
        .map(move |shift| {
            let moved = values.iter().cycle().skip(shift).map(|(_, value)| *value);
            values.iter().map(|(slot, _)| *slot).zip(moved).collect()
        })
}

fn changed(case: &Case, changes: &[(Slot, i64)]) -> Case {
    let mut case = case.clone();
    for &((line, word), value) in changes {
        let text = &mut case.input[line].text;
        let mut words: Vec<_> = text.split(' ').map(str::to_owned).collect();
        words[word] = value.to_string();
        *text = words.join(" ");
    }
    case
}
