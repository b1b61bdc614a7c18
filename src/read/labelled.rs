//! The number that belongs to a label: `Mean: 2.5`, `3 dimes`, or a value below its heading.

use std::ops::Range;

use super::Passage;
use super::numbers::{self, Notation, Number};
use super::template::is_separator;
use super::vocabulary::{ASSIGNING, JOINING, QUALIFYING};
use crate::text::{Token, has_letters, tokens};

/// A label may stand this many words after its number, as in `3 shiny new dimes`.
const MOST_WORDS_BEFORE: usize = 2;
/// A number that is more tokens than this from a label is not its own. Dots that lead to it count.
const REACH: usize = 120;

/// The number at each place where one of `labels` stands, in the order of the output.
pub fn find(passage: Passage, labels: &[String], notation: Notation) -> Vec<Number> {
    let folded = |text: &str| tokens(text).iter().map(Token::folded).collect::<Vec<_>>();
    let labels: Vec<Vec<String>> = labels.iter().map(|label| folded(label)).collect();
    let lines: Vec<(usize, &str)> = passage
        .numbered()
        .filter(|(_, text)| text.chars().any(char::is_alphanumeric))
        .collect();
    let mut found: Vec<Number> = Vec::new();
    for (at, &(line, text)) in lines.iter().enumerate() {
        let tokens = tokens(text);
        let places = places_of(&labels, &folded(text), &tokens);
        if places.is_empty() {
            continue;
        }
        let numbers = numbers::in_tokens(line, text, &tokens, notation);
        let mut below = Vec::new();
        let mut is_table = false;
        if let Some(&(line, next)) = lines.get(at + 1).filter(|_| numbers.is_empty()) {
            is_table = has_letters(next);
            // In a row that also has words, only the label's own column will do.
            if !is_table || cell_count(text) > 1 && cell_count(text) == cell_count(next) {
                below = numbers::in_line(line, next, notation);
            }
        }
        for label in places {
            let columns = tokens[label.start].start..tokens[label.end - 1].end;
            let number = beside(&tokens, &numbers, label);
            found.extend(number.or_else(|| under(&below, columns, is_table)).cloned());
        }
    }
    found.dedup_by_key(|number| number.span);
    found
}

/// The tokens of each label in a line. Its last word may go on: `min` finds `minimum`.
fn places_of(labels: &[Vec<String>], folded: &[String], tokens: &[Token]) -> Vec<Range<usize>> {
    let stands_at = |label: &Vec<String>, at: usize| {
        let Some((last, first)) = label.split_last() else {
            return false;
        };
        let end = at + first.len();
        folded[at..].starts_with(first)
            && tokens.get(end).is_some_and(|token| match token.is_word() {
                true if token.is_unspaced() => folded[end].contains(last),
                true => folded[end].starts_with(last),
                false => folded[end] == *last,
            })
    };
    let place = |at: usize| {
        let here = labels.iter().filter(|label| stands_at(label, at));
        here.map(Vec::len).max().map(|length| at..at + length)
    };
    (0..tokens.len()).filter_map(place).collect()
}

/// How many cells a line has, with bars or wide gaps between them.
fn cell_count(line: &str) -> usize {
    let cells = line.split(['|', '│']).flat_map(|part| part.split("  "));
    cells.filter(|cell| !cell.trim().is_empty()).count()
}

/// The number of `row` that is nearest below a heading in these `columns`.
fn under(row: &[Number], columns: Range<usize>, must_overlap: bool) -> Option<&Number> {
    let right = row.partition_point(|number| number.span.end < columns.start);
    let near = row.iter().skip(right.saturating_sub(1)).take(3);
    let overlaps =
        |number: &&Number| number.span.start <= columns.end && columns.start <= number.span.end;
    near.filter(|number| !must_overlap || overlaps(number))
        .min_by_key(|number| {
            (number.span.start + number.span.end).abs_diff(columns.start + columns.end)
        })
}

/// Whether `gap` ends one item and starts another.
fn parts(gap: &[Token]) -> bool {
    let is_full_stop = |two: &[Token]| {
        two[0].is_sign(".")
            && two[1].text.starts_with(char::is_uppercase)
            && !two[0].touches(&two[1])
    };
    gap.iter()
        .any(|token| token.is_sign(",;") || JOINING.has_token(token) && token.text.len() > 1)
        || gap.windows(2).any(is_full_stop)
}

fn assigns(gap: &[Token]) -> bool {
    gap.iter()
        .any(|token| token.is_sign(":=>") || ASSIGNING.has_token(token))
}

fn word_count(gap: &[Token]) -> usize {
    gap.iter().filter(|token| token.is_word()).count()
}

/// The number on the label's own line.
fn beside<'a>(tokens: &[Token], numbers: &'a [Number], label: Range<usize>) -> Option<&'a Number> {
    let (earlier, later) =
        numbers.split_at(numbers.partition_point(|n| n.tokens.start < label.end));
    let before = earlier
        .iter()
        .rfind(|number| number.tokens.end <= label.start);
    let before = before.and_then(|number| {
        let gap = &tokens[number.tokens.end..label.start];
        let is_near = gap.len() < REACH && !parts(gap) && word_count(gap) <= MOST_WORDS_BEFORE;
        is_near.then_some((number, word_count(gap) == 0))
    });
    let mut from = label.end;
    let mut after = later
        .iter()
        .take_while(|number| number.tokens.start < label.end + REACH)
        .map(|number| {
            let gap = &tokens[from..number.tokens.start];
            from = number.tokens.end;
            (number, gap)
        });
    let Some((next, gap)) = after.next().filter(|(_, gap)| !parts(gap)) else {
        return before.map(|(number, _)| number);
    };
    if assigns(gap) {
        return Some(next);
    }
    // `3 dimes 2 nickels` ends in a word, where `min 1 max 9` ends in a number.
    let tail = &tokens[numbers.last()?.tokens.end..];
    let ends_in_word = tail.iter().take(REACH).any(Token::is_word);
    if let Some((number, true)) = before
        && (ends_in_word || !numbers[0].follows_words())
    {
        return Some(number);
    }
    // `The mean of 3, 4 and 8 is 5`.
    let qualifies = |token: &Token| token.is_sign("(") || QUALIFYING.has_token(token);
    let assigned = after
        .take_while(|(_, gap)| is_separator(gap) || !parts(gap))
        .find(|(_, later)| assigns(later))
        .filter(|_| gap.iter().any(qualifies));
    Some(assigned.map_or(next, |(number, _)| number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_finds_its_own_number() {
        for (reply, expected) in [
            ("Min: 1  Max: 9", "9"),
            ("min 1 max 9", "9"),
            ("9 max 1 min", "9"),
            ("9 max, 1 min", "9"),
            ("Max. value: 9", "9"),
            ("The maximum of 3, 9 and 4 is 9", "9"),
            ("Max (of 5) = 9", "9"),
            ("min max\n  1   9", "9"),
            ("Max:\n9", "9"),
            ("GRADE  MAX\nB        9", "9"),
            ("max 1\nmax 9", "1 9"),
            ("No max was found\nTry all 9 again", ""),
            ("climax 9", ""),
        ] {
            let lines: Vec<String> = reply.lines().map(str::to_owned).collect();
            let found = find(Passage::all(&lines), &["max".into()], Notation::Usual);
            let found: Vec<&str> = found.iter().map(|number| &*number.exact).collect();
            assert_eq!(found.join(" "), expected, "{reply}");
        }
    }
}
