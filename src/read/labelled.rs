//! The number that belongs to a label: `Mean: 2.5`, `3 dimes`, or a value below its heading.

use super::Passage;
use super::numbers::{self, Number, Spelling};
use crate::text::{any_of, columns, fold, has_letters, words};

/// The number at each place where one of `labels` stands, in the order of the output.
pub fn find(passage: Passage, labels: &[String], spelling: Spelling) -> Vec<Number> {
    let lines: Vec<(usize, &str)> = passage
        .numbered()
        .filter(|(_, text)| text.chars().any(char::is_alphanumeric))
        .collect();
    let mut found = Vec::new();
    for (at, &(line, text)) in lines.iter().enumerate() {
        let places = label_columns(text, labels);
        if places.is_empty() {
            continue;
        }
        let numbers = numbers::in_line(line, text, spelling);
        for (start, end) in places {
            let below = || {
                let &(line, next) = lines.get(at + 1).filter(|_| numbers.is_empty())?;
                let distance =
                    |number: &Number| (number.span.start + number.span.end).abs_diff(start + end);
                // In a row that also has words, only the label's own column will do.
                let is_table = cell_count(text) > 1 && cell_count(text) == cell_count(next);
                let is_under =
                    |number: &Number| number.span.start <= end && start <= number.span.end;
                numbers::in_line(line, next, spelling)
                    .into_iter()
                    .filter(|number| !has_letters(next) || is_table && is_under(number))
                    .min_by_key(distance)
            };
            found.extend(beside(text, &numbers, start, end).cloned().or_else(below));
        }
    }
    found
}

/// How many cells a line has, with bars or wide gaps between them.
fn cell_count(line: &str) -> usize {
    let cells = line.split(['|', '│']).flat_map(|part| part.split("  "));
    cells.filter(|cell| !cell.trim().is_empty()).count()
}

/// The columns of each word that begins with a label.
fn label_columns(text: &str, labels: &[String]) -> Vec<(usize, usize)> {
    let cells = columns(text);
    let folded: Vec<char> = cells
        .iter()
        .map(|&(_, c)| fold(&c.to_string()).chars().next().unwrap_or(c))
        .collect();
    let labels: Vec<Vec<char>> = labels
        .iter()
        .map(|label| fold(label).chars().collect())
        .collect();
    let starts = (0..cells.len()).filter(|&at| at == 0 || !folded[at - 1].is_ascii_alphabetic());
    let place = |at: usize| {
        let label = labels
            .iter()
            .filter(|label| folded[at..].starts_with(label))
            .max_by_key(|label| label.len())?;
        let rest = folded[at + label.len()..]
            .iter()
            .take_while(|c| c.is_ascii_alphabetic())
            .count();
        Some((
            cells[at].0,
            cells[(at + label.len() + rest).checked_sub(1)?].0 + 1,
        ))
    };
    starts.filter_map(place).collect()
}

fn beside<'a>(text: &str, numbers: &'a [Number], start: usize, end: usize) -> Option<&'a Number> {
    let cells = columns(text);
    let between = |from: usize, to: usize| -> String {
        cells
            .iter()
            .filter(|(column, _)| (from..to).contains(column))
            .map(|&(_, c)| c)
            .collect()
    };
    let parts =
        |gap: &str| gap.contains([',', ';']) || gap.contains(". ") || any_of(&words(gap), "and");
    let before = numbers
        .iter()
        .rfind(|number| number.span.end <= start)
        .filter(|number| {
            let gap = between(number.span.end, start);
            !parts(&gap) && words(&gap).len() <= 2
        });
    let mut after: Vec<(&Number, String)> = Vec::new();
    for number in numbers.iter().filter(|number| number.span.start >= end) {
        let from = after.last().map_or(end, |(last, _)| last.span.end);
        let gap = between(from, number.span.start);
        if parts(&gap) {
            break;
        }
        after.push((number, gap));
    }
    let assigns =
        |gap: &str| gap.contains([':', '=', '>']) || any_of(&words(gap), "is are was equals");
    let (next, gap) = match after.first() {
        None => return before,
        Some((next, gap)) => (*next, gap),
    };
    // `3 dimes 2 nickels` ends in a word, where `min 1 max 9` ends in a number.
    let ends_in_word = numbers
        .last()
        .is_some_and(|last| has_letters(&between(last.span.end, usize::MAX)));
    let opens_with_number =
        !numbers[0].follows_words() || numbers[0].gap.contains(':') && ends_in_word;
    let is_counted = before.is_some_and(|number| !has_letters(&between(number.span.end, start)));
    if !assigns(gap) && is_counted && (ends_in_word || opens_with_number) {
        return before;
    }
    // `The mean of 5 values is 2.5`.
    let qualifies = !assigns(gap) && (any_of(&words(gap), "of for in") || gap.contains('('));
    let assigned = after.iter().find(|(_, gap)| qualifies && assigns(gap));
    Some(assigned.map_or(next, |(number, _)| number))
}
