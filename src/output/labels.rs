//! The words that belong to each number of a line: `Mean: 2.5`, `3 dimes`, or a heading above it.

use super::line::{Line, Passage};
use super::numbers::{CURRENCY_SIGNS, Number, Slot, Source};
use super::span::Span;
use super::vocabulary::{ALTERNATIVES, ASSIGNING, COMPARING, JOINING, QUALIFYING};
use crate::text::{Token, has_letters, tokens};

/// A number has at most this many words, the nearest.
const MOST_WORDS: usize = 16;
/// Headings are looked for this many lines up, which bounds the work.
const MOST_ROWS: usize = 32;

/// The line that may label `line`: the one before it or, in a table, its headings.
pub fn above<'a>(reply: Passage<'a>, line: &Line) -> Option<&'a Line<'a>> {
    let mut earlier = reply
        .before(line.index)
        .content()
        .rev()
        .take(MOST_ROWS)
        .peekable();
    let before = *earlier.peek()?;
    let width = cells(line).len();
    let heading = earlier.find(|row| row.numbers.is_empty() || cells(row).len() != width);
    let is_heading = |row: &&Line| width > 1 && row.numbers.is_empty() && cells(row).len() == width;
    heading.filter(is_heading).or(Some(before))
}

/// The folded words of each number of `line`. A fixed number is a word of the others: `notes of 50`.
pub fn of(line: &Line, above: Option<&Line>) -> Vec<Vec<String>> {
    let tokens = tokens(line.text);
    let numbers = &line.numbers;
    let mut words = bind(line, &tokens, &Vec::from_iter(0..numbers.len()));
    // Words reach past an echo, as in `the mean of 3, 4 and 8 is 5`.
    let answers = (0..numbers.len()).filter(|&at| !is_part_of_label(line, &tokens, at));
    let mut answers: Vec<usize> = answers.collect();
    // The answer of `Coins (5c): 1` may be the same in every case.
    if answers.is_empty() && numbers.last().is_some_and(|last| last.gap.contains(':')) {
        answers.push(numbers.len() - 1);
    }
    if answers.len() < numbers.len() {
        let reaching = bind(line, &tokens, &answers);
        for (at, number) in numbers.iter().enumerate() {
            match answers.contains(&at) {
                true => words[at].clone_from(&reaching[at]),
                false if !is_given(number) => words[at].clear(),
                false => {}
            }
        }
    }
    let starts_line = numbers.first().is_some_and(|first| !first.follows_words());
    match above {
        Some(above)
            if above.numbers.is_empty()
                && (cells(above).len() > 1 || !has_letters(&line.template)) =>
        {
            add_headings(&mut words, line, above)
        }
        // A label may end the line before.
        Some(above) if starts_line && above.text.trim_end().ends_with([':', '=']) => {
            let from = above.numbers.last().map_or(0, |last| last.tokens.end);
            words[0].extend(
                terms(above, &crate::text::tokens(above.text)[from..])
                    .into_iter()
                    .take(MOST_WORDS),
            );
        }
        _ => {}
    }
    for at in 1..numbers.len() {
        let gap = &tokens[numbers[at - 1].tokens.end..numbers[at].tokens.start];
        let is_bare_list = numbers[at].slot.part == numbers[at - 1].slot.part && !gap.is_empty();
        // `8 or 12` gives one label two numbers.
        if gap.iter().any(|one| ALTERNATIVES.has_token(one)) || is_bare_list && above.is_none() {
            let mut both = [words[at - 1].clone(), words[at].clone()].concat();
            both.truncate(MOST_WORDS);
            words[at - 1..=at].fill(both);
        }
    }
    words
}

/// The words of one `number` of `reply`.
pub fn of_number(reply: Passage, number: &Number) -> Vec<String> {
    let line = reply.line(number.span.line);
    let column = line
        .numbers
        .partition_point(|one| one.span.end <= number.span.start);
    of(line, above(reply, line))
        .into_iter()
        .nth(column)
        .unwrap_or_default()
}

/// The words of the text or the list at `own`, as if it and the `others` were a number each.
pub fn of_span(reply: Passage, own: Span, others: &[Span]) -> Vec<String> {
    let mut line = reply.line(own.line).clone();
    let tokens = tokens(line.text);
    let beside = |one: &&Span| one.line == own.line && !one.overlaps(own);
    let mut spans: Vec<Span> = others.iter().filter(beside).copied().chain([own]).collect();
    spans.sort();
    spans.dedup_by(|later, earlier| later.overlaps(*earlier));
    let number = |(part, &span): (usize, &Span)| {
        let from = tokens.partition_point(|one| one.end <= span.start);
        Number {
            tokens: from..tokens.partition_point(|one| one.end <= span.end).max(from),
            gap: line.text[..tokens.get(from).map_or(0, |one| one.offset)].to_owned(),
            slot: Slot {
                part,
                is_input: true,
                ..Slot::default()
            },
            span,
            ..Number::default()
        }
    };
    line.numbers = spans.iter().enumerate().map(number).collect();
    let is_wording = |one: &Token| {
        !spans
            .iter()
            .any(|span| span.overlaps(Span::of(own.line, one)))
    };
    if !tokens.iter().any(|one| one.is_word() && is_wording(one)) {
        line.template.clear();
    }
    of(&line, above(reply, &line)).swap_remove(spans.partition_point(|&span| span < own))
}

/// Whether the number `at` only says what another is of, as 5 does in `the mean of 5 values is 2`.
fn is_part_of_label(line: &Line, tokens: &[Token], at: usize) -> bool {
    let number = &line.numbers[at];
    let qualifies = || {
        let before = tokens[..number.tokens.start].last()?;
        let next = line
            .numbers
            .get(at + 1)
            .filter(|next| next.slot.source != Source::Fixed)?;
        let gap = &tokens[number.tokens.end..next.tokens.start];
        let assigns = |one: &Token| one.is_sign(":=") || ASSIGNING.has_token(one);
        let is_led = before.is_sign("(") || QUALIFYING.has_token(before);
        Some(is_led && breaks(gap).is_none() && gap.iter().any(assigns))
    };
    let leads_on = number.slot.is_same_item && at + 1 < line.numbers.len();
    number.slot.is_copy() || leads_on || qualifies() == Some(true)
}

fn is_given(number: &Number) -> bool {
    number.slot.is_copy() || number.slot.is_same_item
}

/// Shares the words of a line among the numbers with the indices `among`.
fn bind(line: &Line, tokens: &[Token], among: &[usize]) -> Vec<Vec<String>> {
    let mut words = vec![Vec::new(); line.numbers.len()];
    let (Some(&first), Some(&last)) = (among.first(), among.last()) else {
        return words;
    };
    let terms = |part: &[Token]| terms(line, part);
    let head = &tokens[..line.numbers[first].tokens.start];
    let tail = &tokens[line.numbers[last].tokens.end..];
    let tail = &tail[..breaks(tail).map_or(tail.len(), |(first, _)| first)];
    let is_worded = |part: &[Token]| part.iter().any(Token::is_word);
    words[first] = terms(&head[head.len().saturating_sub(4 * MOST_WORDS)..]);
    for two in among.windows(2) {
        let [left, right] = [two[0], two[1]].map(|at| &line.numbers[at]);
        let gap = &tokens[left.tokens.end..right.tokens.start];
        let after_first_word = gap.iter().position(Token::is_word).map_or(0, |at| at + 1);
        // In `highest at 9 lowest at 2`, the same word leads to each number.
        let lead = |number: &Number| tokens[..number.tokens.start].last().map(Token::folded);
        let is_comparison = left.slot.is_input
            && right.slot.is_input
            && is_worded(&gap[after_first_word..])
            && lead(left) != lead(right);
        let than = gap.iter().position(|one| COMPARING.has_token(one));
        let than = than.filter(|_| left.slot.is_input && right.slot.is_input);
        let (to_left, to_right) = match breaks(gap).or(than.map(|at| (at + 1, at + 1))) {
            Some(around) => around,
            None if gap.iter().any(|one| one.is_sign(":=>")) => (0, 0),
            // `26 is more than 17` is about the 26.
            None if is_comparison => (gap.len(), gap.len()),
            None if !is_worded(tail) => (0, 0),
            None if !is_worded(head) => (gap.len(), gap.len()),
            // `It takes 3 hours 5 minutes`.
            None => (after_first_word, after_first_word),
        };
        words[two[0]].extend(terms(&gap[..to_left]));
        words[two[1]] = terms(&gap[to_right..]);
    }
    words[last].extend(terms(tail).into_iter().take(MOST_WORDS / 2));
    for (own, number) in words.iter_mut().zip(&line.numbers) {
        own.drain(..own.len().saturating_sub(MOST_WORDS));
        own.extend(unit(tokens, number));
    }
    words
}

/// Whether a clause ends in the `gap` between two numbers.
pub fn parts_clauses(gap: &str) -> bool {
    breaks(&tokens(gap)).is_some()
}

/// Where the first clause of `gap` ends and where its last begins, if it has several.
fn breaks(gap: &[Token]) -> Option<(usize, usize)> {
    let is_break = |&at: &usize| {
        let is_spaced = gap.get(at + 1).is_none_or(|next| !gap[at].touches(next));
        let ends_sentence = gap[at].is_sign(".!?")
            && gap
                .get(at + 1)
                .is_some_and(|next| next.text.starts_with(char::is_uppercase));
        // Between two echoes, a comma or an `and` only joins them.
        let is_among_digits = at > 0
            && !gap[at - 1].is_word()
            && gap
                .get(at + 1)
                .is_some_and(|next| next.text.starts_with(char::is_numeric))
            && gap[at - 1].text.starts_with(char::is_numeric);
        // The bracket of `coin(s)` is inside a word.
        let is_in_word = at > 0 && gap[at - 1].is_word() && gap[at - 1].touches(&gap[at]);
        // That of `19 (min) to 4 (max)` names the number before it.
        let is_tag = matches!(gap, [open, word, close, ..] if open.is_sign("(") && word.is_word() && close.is_sign(")"));
        let opens =
            gap[at].is_sign("(") && !is_in_word && !(is_tag && at == 0) || is_tag && at == 2;
        let ends_clause = gap[at].is_sign(",;|│") || ends_sentence && is_spaced;
        (ends_clause || opens || joins(gap, at)) && !is_among_digits
    };
    let first = (0..gap.len()).find(is_break)?;
    Some((first, (0..gap.len()).rfind(is_break)? + 1))
}

/// Whether the token `at` is an `and`. A lone letter may as well be a name, as in `y = 2`.
fn joins(gap: &[Token], at: usize) -> bool {
    let is_among_words = || match gap.get(at + 1) {
        Some(next) => next.is_word(),
        None => at > 0 && gap[at - 1].is_word(),
    };
    // Folded, the `e` that joins would be the `é` that assigns.
    JOINING.has_token(&gap[at]) || matches!(gap[at].text, "e" | "y") && is_among_words()
}

/// The words and the fixed numbers of `part`.
fn terms(line: &Line, part: &[Token]) -> Vec<String> {
    let term = |token: &Token| {
        let at = line
            .numbers
            .binary_search_by_key(&token.start, |one| one.span.start);
        let fixed = at.ok().map(|at| &line.numbers[at]);
        match fixed.filter(|number| number.slot.source == Source::Fixed) {
            Some(number) => Some(number.value.to_string()),
            // The sign may name a number, as in `Fat (%): 18`.
            None if token.is_sign("%") => {
                let is_unit = line.text[..token.offset]
                    .trim_end()
                    .ends_with(char::is_numeric);
                (!is_unit).then(|| token.folded())
            }
            None => token.is_word().then(|| token.folded()),
        }
    };
    part.iter().filter_map(term).collect()
}

/// A sign that says what kind of number this is.
fn unit(tokens: &[Token], number: &Number) -> Option<String> {
    let before = tokens[..number.tokens.start].last();
    let after = tokens.get(number.tokens.end);
    let percent = after.filter(|one| one.is_sign("%"));
    let money = || {
        before
            .into_iter()
            .chain(after)
            .find(|one| one.is_sign(CURRENCY_SIGNS))
    };
    percent.or_else(money).map(|sign| sign.text.to_owned())
}

/// The column at which each cell of a line starts, with bars or wide gaps between them.
fn cells(line: &Line) -> Vec<usize> {
    let tokens = tokens(line.text);
    let mut end = None;
    let starts = tokens.iter().filter_map(|token| {
        let is_bar = token.is_sign("|│");
        let before = std::mem::replace(&mut end, (!is_bar).then_some(token.end));
        (!is_bar && before.is_none_or(|before| before + 1 < token.start)).then_some(token.start)
    });
    starts.collect()
}

/// Gives each word of a line of headings to the number that stands under it.
fn add_headings(words: &mut [Vec<String>], line: &Line, above: &Line) {
    let (mut own, mut theirs) = (cells(line), cells(above));
    let tokens = tokens(above.text);
    // Single spaces part the cells where there is one word for each number.
    if own.len() == 1 && theirs.len() == 1 && tokens.iter().all(Token::is_word) {
        own = Vec::from_iter(line.numbers.iter().map(|number| number.span.start));
        theirs = Vec::from_iter(tokens.iter().map(|word| word.start));
    }
    let is_table = own.len() == theirs.len() && own.len() > 1;
    if has_letters(&line.template) && (!is_table || cells(line).len() == 1) {
        return;
    }
    let cell = |starts: &[usize], column: usize| starts.partition_point(|&start| start <= column);
    for word in tokens.iter().filter(|one| one.is_word()).take(MOST_WORDS) {
        let numbers = line.numbers.iter().map(|number| number.span).enumerate();
        let near = numbers
            .filter(|(_, span)| !is_table || cell(&own, span.start) == cell(&theirs, word.start));
        let nearest =
            near.min_by_key(|(_, span)| (span.start + span.end).abs_diff(word.start + word.end));
        if let Some((at, _)) = nearest {
            words[at].push(word.folded());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::layout::tests::with_replies;

    #[test]
    fn a_word_belongs_to_its_own_number() {
        for (reply, expected) in [
            ("Min: 1  Max: 9", "9"),
            ("min 1 max 9", "9"),
            ("9 max 1 min", "9"),
            ("9 max, 1 min", "9"),
            ("It has 9 max 1 min", "9"),
            ("Max. value: 9", "9"),
            ("The max of 3, 7 and 4 is 9", "3 7 9"),
            ("The max of 5 values is 9", "9"),
            ("Max (of 5) = 9", "9"),
            ("min max\n  1   9", "9"),
            ("Max:\n9", "9"),
            ("Found min at 3 then max at 7", "7"),
            ("O max dos 5 valores é igual a 9", "9"),
            ("O max é o 7 e o menor foi 3", "7"),
            ("Há 9 nota(s) de max", "9"),
            ("x = 1 max y = 9", "9"),
            ("Got 3 7\nMax: 3 + 7 = 9", "3 9"),
            ("From 1 (min) to 9 (max)", "9"),
            ("| n | min | max |\n|     1 |     2 |     9 |", "9"),
            ("GRADE  MAX\nB        9", "9"),
            ("NAME  MIN  MAX\nAda     1    2\nAll     5    9", "9"),
            ("Max: 9 or maybe 8", "9 8"),
            ("7 is more max than 3", "7"),
            ("Value 7 is more max than value 3", "7"),
            ("b = 7 is more max than a = 3", "7"),
            ("No max was found\nTry all 9 again", ""),
        ] {
            let found: Vec<String> = with_replies(&[("3 7 4", reply)], |replies| {
                let line = replies[0].lines.last().unwrap();
                let words = of(line, above(replies[0], line))
                    .into_iter()
                    .zip(&line.numbers);
                let named = words.filter(|(words, _)| words.contains(&"max".into()));
                named.map(|(_, number)| number.exact.clone()).collect()
            });
            assert_eq!(found.join(" "), expected, "{reply}");
        }
    }
}
