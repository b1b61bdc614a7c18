//! The one character that a program names, in a sentence that may also hold `a` and `I`.
//!
//! Each lone character has a slot: the words round it. Over several runs, the answer's slot is
//! the one whose character changes, or agrees with what a correct program would name.

use std::collections::{HashMap, HashSet};

use super::prompts::{names_a_key, yes_of};
use super::{Passage, Span};
use crate::text::{columns, is_in, is_unspaced, words};

/// One run's output.
pub struct Sample<'a> {
    pub passage: Passage<'a>,
    /// The first line that was shown after a wait.
    pub after_wait: usize,
    pub likely: Option<char>,
}

#[derive(Debug, Clone, Copy)]
pub struct Symbol {
    pub value: char,
    pub span: Span,
}

/// The two words before, the word after, and how many like it came first.
type Slot = (String, String, usize);

struct Candidate {
    symbol: Symbol,
    slot: Slot,
    /// How much it is set like an answer; below 0, it reads as part of the sentence.
    setting: i32,
}

#[derive(Default)]
struct Tally {
    values: HashSet<char>,
    runs: usize,
    agreeing: usize,
}

pub fn find(samples: &[Sample], called: &[String]) -> Vec<Option<Symbol>> {
    let candidates: Vec<Vec<Candidate>> = samples
        .iter()
        .map(|sample| candidates(sample, called))
        .collect();
    let mut tallies: HashMap<&Slot, Tally> = HashMap::new();
    for (sample, candidates) in samples.iter().zip(&candidates) {
        for candidate in candidates {
            let tally = tallies.entry(&candidate.slot).or_default();
            tally.values.insert(candidate.symbol.value);
            tally.runs += 1;
            tally.agreeing += usize::from(Some(candidate.symbol.value) == sample.likely);
        }
    }
    let best = |(sample, candidates): (&Sample, &Vec<Candidate>)| {
        let ranked = candidates.iter().filter_map(|candidate| {
            let tally = &tallies[&candidate.slot];
            let waited = candidate.symbol.span.line >= sample.after_wait;
            let varies = tally.values.len() > 1;
            let agrees = 2 * tally.agreeing > tally.runs;
            let is_likely = Some(candidate.symbol.value) == sample.likely;
            // A fixed letter in the instructions is an example, and a fixed `a` is an article.
            let could_be = varies
                || agrees && (candidate.setting >= 0 || tally.runs == 1 && waited)
                || waited && candidate.setting > 0;
            let rank = (
                waited && (varies || agrees),
                agrees,
                varies,
                is_likely && varies,
                candidate.setting,
            );
            could_be.then_some((rank, candidate.symbol))
        });
        let (_, answer) = ranked.rev().max_by_key(|(rank, _)| *rank)?;
        // The answer stands where it is first given away. A worked example has numbers, and is no such place.
        let gives_it_away = |early: &&Candidate| {
            let (tally, line) = (&tallies[&early.slot], early.symbol.span.line);
            let text = &sample.passage.lines[line - sample.passage.first];
            line < sample.after_wait
                && early.symbol.value == answer.value
                && tally.values.len() > 1
                && tally.agreeing == samples.len()
                && !text.contains(|c: char| c.is_ascii_digit())
        };
        let early = candidates.iter().find(gives_it_away);
        Some(early.map_or(answer, |early| early.symbol))
    };
    samples.iter().zip(&candidates).map(best).collect()
}

fn candidates(sample: &Sample, called: &[String]) -> Vec<Candidate> {
    let mut found: Vec<Candidate> = Vec::new();
    let mut seen: HashMap<(String, String), usize> = HashMap::new();
    let mut earlier: Vec<String> = Vec::new();
    for (line, text) in sample.passage.written().take(200) {
        let cells: Vec<(usize, char)> = columns(text).into_iter().take(400).collect();
        let string = |part: &[(usize, char)]| part.iter().map(|&(_, c)| c).collect::<String>();
        let long_words = |text: &str| {
            words(text)
                .into_iter()
                .filter(|word| word.chars().count() > 1 || word.chars().any(is_unspaced))
        };
        for at in (0..cells.len()).filter(|&at| stands_alone(&cells, at, sample.likely)) {
            let (column, value) = cells[at];
            let (before, after) = (string(&cells[..at]), string(&cells[at + 1..]));
            let mut context: Vec<String> =
                earlier.iter().cloned().chain(long_words(&before)).collect();
            let context = context.split_off(context.len().saturating_sub(2));
            let key = (
                context.join(" "),
                long_words(&after).next().unwrap_or_default(),
            );
            let count = seen.entry(key.clone()).or_default();
            found.push(Candidate {
                symbol: Symbol {
                    value,
                    span: Span {
                        line,
                        start: column,
                        end: column + 1,
                    },
                },
                slot: (key.0, key.1, *count),
                setting: if yes_of(text).is_some() && "yYnN".contains(value) {
                    -1
                } else {
                    setting(value, &before, &after, called)
                },
            });
            *count += usize::from(value.is_alphabetic());
        }
        earlier.extend(long_words(&string(&cells)));
        earlier = earlier.split_off(earlier.len().saturating_sub(2));
    }
    found
}

fn stands_alone(cells: &[(usize, char)], at: usize, likely: Option<char>) -> bool {
    let char_at = |offset: isize| {
        at.checked_add_signed(offset)
            .and_then(|at| cells.get(at))
            .map_or(' ', |&(_, c)| c)
    };
    let is_word = |c: char| (c.is_alphanumeric() || c == '\u{fffd}') && !is_unspaced(c);
    let joined = |side: isize| {
        is_word(char_at(side)) || "'’".contains(char_at(side)) && is_word(char_at(2 * side))
    };
    let value = char_at(0);
    if !value.is_ascii_alphabetic() {
        return Some(value) == likely && !is_word(char_at(1));
    }
    !joined(-1) && !joined(1)
}

fn setting(value: char, before: &str, after: &str, called: &[String]) -> i32 {
    let last_word = words(before).pop().unwrap_or_default();
    let next_word = words(after).into_iter().next().unwrap_or_default();
    let is_introduced = called
        .iter()
        .any(|word| word.eq_ignore_ascii_case(&last_word));
    let is_key =
        names_a_key(&last_word) || next_word == "key" || next_word == "to" && !is_introduced;
    let is_bullet = before.trim_matches([' ', '(']).is_empty()
        && after.starts_with([')', '.'])
        && !next_word.is_empty();
    let is_face = before.ends_with([':', ';'])
        && before[..before.len() - 1].ends_with(' ')
        && "DPpO".contains(value);
    let is_initial = after.starts_with('.') && after[1..].starts_with(char::is_alphabetic)
        || before.ends_with("e.")
        || before.ends_with("i.");
    let runs_on = after.starts_with(' ') && after.trim_start().starts_with(char::is_alphanumeric);
    let is_framed = before
        .trim_end()
        .ends_with([':', '\'', '"', '*', '>', '[', '=', '(', '-']);
    if is_key
        || is_bullet
        || is_face
        || is_initial
        || runs_on && !is_introduced && is_in(&value.to_string(), "a A I y e o")
    {
        return -1;
    }
    i32::from(is_framed)
        + i32::from(is_introduced || last_word == "is")
        + i32::from(next_word.is_empty())
}
