//! A list of numbers: on one line, or one to a line.

use super::Passage;
use super::numbers::{self, Notation, Number, overlap, stretches};
use crate::text::{has_letters, words};

#[derive(Debug, Clone)]
pub struct List {
    /// Never empty.
    pub items: Vec<Number>,
    /// They are the numbers that were looked for, in order, and set as a list.
    pub complete: bool,
}

/// `holds` as a list or, failing that, the run of numbers that has most of them.
pub fn find(passage: Passage, holds: &[f64]) -> Option<List> {
    let mut lines: Vec<(Vec<Number>, bool)> = Vec::new();
    for (line, text) in passage
        .numbered()
        .filter(|(_, text)| text.chars().any(char::is_alphanumeric))
    {
        lines.push((
            numbers::in_line(line, text, Notation::Ungrouped),
            has_letters(text),
        ));
    }
    let whole = |(line, text)| numbers::in_line(line, text, Notation::Whole);
    let on_one_line = lines
        .iter()
        .find_map(|(numbers, _)| in_line(numbers, holds));
    let found = on_one_line
        .or_else(|| down_the_page(&lines, holds))
        .or_else(|| {
            passage
                .numbered()
                .map(whole)
                .find_map(|numbers| in_line(&numbers, holds))
        });
    if let Some(items) = found {
        return Some(List {
            items,
            complete: true,
        });
    }
    let mut runs: Vec<Vec<Number>> = Vec::new();
    for block in lines.chunk_by(|(_, worded), (_, next_worded)| !worded && !next_worded) {
        let numbers: Vec<Number> = block
            .iter()
            .flat_map(|(numbers, _)| numbers.clone())
            .collect();
        runs.extend(stretches(&numbers).map(<[Number]>::to_vec));
    }
    let held = |run: &Vec<Number>| overlap(run.iter().map(|item| item.value), holds);
    let items = runs
        .into_iter()
        .max_by_key(held)
        .filter(|run| held(run) >= holds.len().min(2))?;
    Some(List {
        items,
        complete: false,
    })
}

fn in_line(numbers: &[Number], holds: &[f64]) -> Option<Vec<Number>> {
    let joins = |item: &Number| words(&item.gap).len() <= 1;
    let is_set_apart = |gap_at: usize, inner: &[Number]| {
        let gap = &numbers[gap_at];
        gap.follows_words()
            || inner
                .iter()
                .skip(1)
                .all(|item| item.gap.trim() != gap.gap.trim())
    };
    let is_list = |&(start, items): &(usize, &[Number])| {
        let end = start + items.len();
        items
            .iter()
            .map(|item| item.value)
            .eq(holds.iter().copied())
            && items[1..].iter().all(joins)
            && (start == 0 || is_set_apart(start, items))
            && (end == numbers.len() || is_set_apart(end, items))
    };
    let plain = numbers
        .windows(holds.len().max(1))
        .enumerate()
        .find(is_list);
    plain.map(|(_, items)| items.to_vec()).or_else(|| {
        // Each value after its index, as in `[0]=4 [1]=9`.
        let pairs = numbers.as_chunks::<2>().0;
        let counts = pairs
            .windows(2)
            .all(|two| two[1][0].value == two[0][0].value + 1.0);
        let items: Vec<Number> = pairs.iter().map(|pair| pair[1].clone()).collect();
        let matches = items
            .iter()
            .map(|item| item.value)
            .eq(holds.iter().copied());
        (counts && matches && items.len() > 2).then_some(items)
    })
}

/// One to a line, perhaps after a line number.
fn down_the_page(lines: &[(Vec<Number>, bool)], holds: &[f64]) -> Option<Vec<Number>> {
    let is_bare = |at: Option<usize>| {
        at.and_then(|at| lines.get(at))
            .is_some_and(|(numbers, worded)| numbers.len() == 1 && !worded)
    };
    lines
        .windows(holds.len().max(1))
        .enumerate()
        .find_map(|(top, window)| {
            // The first may follow a sentence that holds numbers of its own.
            let is_narrow = window[1..].iter().all(|(numbers, _)| numbers.len() <= 2);
            let items: Vec<Number> = window
                .iter()
                .filter_map(|(numbers, _)| numbers.last().cloned())
                .collect();
            let runs_on = is_bare(Some(top)) && is_bare(top.checked_sub(1))
                || is_bare(Some(top + window.len()));
            (is_narrow
                && !runs_on
                && items
                    .iter()
                    .map(|item| item.value)
                    .eq(holds.iter().copied()))
            .then_some(items)
        })
}
