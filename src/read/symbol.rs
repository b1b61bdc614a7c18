//! The one character that a program names, in a sentence that may also hold `a` and `I`.
//!
//! Each lone character has a context: the words round it. Over several runs, the answer's context
//! is the one whose character changes, or agrees with what a correct program would name.

use std::collections::{HashMap, HashSet};

use super::prompts::{names_a_key, yes_of};
use super::template::Shape;
use super::vocabulary::ONE_LETTER;
use super::{Finding, Passage, Span};
use crate::text::{Kind, Token, tokens};

/// An answer is looked for in this many lines, and this many tokens of each; more are a flood.
const MOST_LINES: usize = 200;
const MOST_TOKENS: usize = 200;
/// A word that names the answer may stand this many words before it, as in `your grade is a B`.
const REACH_OF_NAME: usize = 2;

/// One run's output.
pub struct Sample<'a> {
    pub passage: Passage<'a>,
    /// The first line that was shown after a wait.
    pub after_wait: usize,
    /// The first line of the last reply.
    pub last_reply: usize,
    pub likely: Option<char>,
}

#[derive(Debug, Clone, Copy)]
pub struct Symbol {
    pub value: char,
    pub span: Span,
}

/// The two words before, the word after, and how many like it came first.
type Context = (String, String, usize);

struct Candidate {
    symbol: Symbol,
    context: Context,
    /// How much it is set like an answer; below 0, it reads as part of the sentence.
    setting: i32,
    /// One of the reader's `called` words stands by it.
    is_called: bool,
    /// Its line's template and its slot there, unless it is part of the sentence.
    slot: Option<(String, usize)>,
}

#[derive(Default)]
struct Tally {
    values: HashSet<char>,
    runs: usize,
    agreeing: usize,
}

pub fn find(samples: &[Sample], called: &[String]) -> Vec<Finding<Symbol>> {
    let is_sign = |sample: &Sample| sample.likely.is_some_and(|c| !c.is_ascii_alphabetic());
    let is_told = samples.iter().any(|sample| sample.likely.is_some());
    let any_character = samples.iter().any(is_sign);
    let candidates: Vec<Vec<Candidate>> = samples
        .iter()
        .map(|sample| candidates(sample, called, any_character))
        .collect();
    let mut tallies: HashMap<&Context, Tally> = HashMap::new();
    for (sample, candidates) in samples.iter().zip(&candidates) {
        for candidate in candidates {
            let tally = tallies.entry(&candidate.context).or_default();
            tally.values.insert(candidate.symbol.value);
            tally.runs += usize::from(sample.likely.is_some() || !is_told);
            tally.agreeing += usize::from(Some(candidate.symbol.value) == sample.likely);
        }
    }
    let finding = |(sample, candidates): (&Sample, &Vec<Candidate>)| {
        let Some(answer) = best(sample, candidates, &tallies) else {
            return Finding::Nothing;
        };
        let in_last_reply = |one: &&Candidate| one.symbol.span.line >= sample.last_reply;
        let said_alike = |other: &&Candidate| other.slot.is_some() && other.slot == answer.slot;
        let all = candidates.iter().filter(in_last_reply).filter(said_alike);
        let all: Vec<Symbol> = all.map(|one| one.symbol).collect();
        if all
            .iter()
            .any(|other| !other.value.eq_ignore_ascii_case(&all[0].value))
        {
            return Finding::Contradictory(all);
        }
        // The answer stands where it is first given away. A worked example has numbers, and is no such place.
        let gives_it_away = |early: &&Candidate| {
            let (tally, line) = (&tallies[&early.context], early.symbol.span.line);
            line < sample.after_wait
                && early.symbol.value == answer.symbol.value
                && tally.values.len() > 1
                && tally.agreeing == samples.len()
                && !sample
                    .passage
                    .line(line)
                    .contains(|c: char| c.is_ascii_digit())
        };
        Finding::Found(
            candidates
                .iter()
                .find(gives_it_away)
                .unwrap_or(answer)
                .symbol,
        )
    };
    samples.iter().zip(&candidates).map(finding).collect()
}

fn best<'a>(
    sample: &Sample,
    candidates: &'a [Candidate],
    tallies: &HashMap<&Context, Tally>,
) -> Option<&'a Candidate> {
    let ranked = candidates.iter().filter_map(|candidate| {
        let tally = &tallies[&candidate.context];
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
            candidate.is_called && varies,
            agrees,
            varies,
            is_likely && varies,
            candidate.setting,
        );
        could_be.then_some((rank, candidate))
    });
    Some(ranked.rev().max_by_key(|(rank, _)| *rank)?.1)
}

fn candidates(sample: &Sample, called: &[String], any_character: bool) -> Vec<Candidate> {
    let mut found: Vec<Candidate> = Vec::new();
    let mut seen: HashMap<(String, String), usize> = HashMap::new();
    let mut earlier: Vec<String> = Vec::new();
    let is_called = |word: &String| called.iter().any(|own| own.eq_ignore_ascii_case(word));
    let is_long =
        |token: &&Token| token.is_word() && (token.text.chars().count() > 1 || token.is_unspaced());
    for (line, text) in sample.passage.written().take(MOST_LINES) {
        let mut tokens = tokens(text);
        tokens.truncate(MOST_TOKENS);
        let line_start = earlier.len();
        let (mut values, mut answers) = (Vec::new(), Vec::new());
        for (at, token) in tokens.iter().enumerate() {
            earlier.extend(Some(token).filter(is_long).map(Token::folded));
            let Some(value) = lone_character(&tokens, at, sample.likely, any_character) else {
                continue;
            };
            let before = earlier[earlier.len().saturating_sub(2)..].join(" ");
            let after = tokens[at + 1..].iter().find(is_long).map(Token::folded);
            let key = (before, after.unwrap_or_default());
            let mut near = earlier[line_start..].iter().rev().take(REACH_OF_NAME);
            let setting = match yes_of(text).is_some() && "yYnN".contains(value) {
                true => -1,
                false => setting(text, &tokens, at, &is_called),
            };
            let count = seen.entry(key.clone()).or_default();
            found.push(Candidate {
                symbol: Symbol {
                    value,
                    span: Span::of(line, token),
                },
                is_called: near.any(is_called) || is_called(&key.1),
                context: (key.0, key.1, *count),
                setting,
                slot: None,
            });
            *count += usize::from(value.is_alphabetic());
            // A full stop after the answer is no second answer.
            let is_punctuation =
                token.kind == Kind::Sign && at > 0 && tokens[at - 1].touches(token);
            if setting >= 0 && !is_punctuation {
                values.push(at..at + 1);
                answers.push(found.len() - 1);
            }
        }
        let shape = Shape::of(&tokens, &values);
        for (answer, slot) in answers.into_iter().zip(shape.slots) {
            found[answer].slot = Some((shape.template.clone(), slot));
        }
    }
    found
}

/// The token at `at`, if it is one character that is no part of a word or a number.
fn lone_character(tokens: &[Token], at: usize, likely: Option<char>, any: bool) -> Option<char> {
    let token = &tokens[at];
    let value: char = token.text.parse().ok()?;
    let before = tokens[..at].last().filter(|before| before.touches(token));
    let after = tokens.get(at + 1).filter(|after| token.touches(after));
    let joins = |other: Option<&Token>| {
        other.is_some_and(|other| {
            other.kind != Kind::Sign && !other.is_unspaced() || other.is_sign("\u{fffd}")
        })
    };
    let is_set_apart = before.is_none_or(|before| before.is_sign(":='\"(["))
        && after.is_none_or(|after| after.is_sign(".!'\")]"));
    let is_lone = match token.kind {
        Kind::Word => value.is_ascii_alphabetic(),
        Kind::Digits => any && is_set_apart,
        Kind::Sign => any && is_set_apart || Some(value) == likely,
    };
    (is_lone && !joins(before) && !joins(after)).then_some(value)
}

/// How much the lone character at `at` is set like an answer.
fn setting(line: &str, tokens: &[Token], at: usize, is_called: &dyn Fn(&String) -> bool) -> i32 {
    let token = &tokens[at];
    let (before, after) = (&line[..token.offset], &line[token.end_offset()..]);
    let folded = |word: Option<&Token>| word.map(Token::folded).unwrap_or_default();
    let last_word = folded(tokens[..at].iter().rfind(|token| token.is_word()));
    let next_word = folded(tokens[at + 1..].iter().find(|token| token.is_word()));
    let is_introduced = is_called(&last_word);
    let is_key =
        names_a_key(&last_word) || next_word == "key" || next_word == "to" && !is_introduced;
    let is_bullet = before.trim_matches([' ', '(']).is_empty()
        && after.starts_with([')', '.'])
        && !next_word.is_empty();
    let is_face =
        [" :", " ;"].iter().any(|eyes| before.ends_with(eyes)) && "DPpO".contains(token.text);
    let is_initial = after.starts_with('.') && after[1..].starts_with(char::is_alphabetic)
        || before.ends_with("e.")
        || before.ends_with("i.");
    let runs_on = after.starts_with(' ') && after.trim_start().starts_with(char::is_alphanumeric);
    // In mid-sentence, an article has no capital.
    let is_capital = token.text == "A" && before.trim_end().ends_with(char::is_lowercase);
    let is_word = runs_on && !is_introduced && !is_capital && ONE_LETTER.has(token.text);
    let is_framed = before
        .trim_end()
        .ends_with([':', '\'', '"', '*', '>', '[', '=', '(', '-']);
    let is_decoration = token.kind == Kind::Sign && !next_word.is_empty() && !is_introduced;
    if is_key || is_bullet || is_face || is_initial || is_word || is_decoration {
        return -1;
    }
    i32::from(is_framed)
        + i32::from(is_introduced || last_word == "is")
        + i32::from(next_word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_is_the_character_that_is_named() {
        let examples: [(&[(&str, char)], &str); 6] = [
            (
                &[("I see a K, I think", 'K'), ("I see a a, I think", 'a')],
                "K a",
            ),
            (
                &[("You get an A today", 'A'), ("Only a D, sadly", 'D')],
                "A D",
            ),
            (
                &[("Grade: B\nNext is A", 'A'), ("Grade: C\nNext is B", 'B')],
                "B C",
            ),
            (
                &[("Grade: A\nGrade: B", 'A'), ("Grade: B", 'B')],
                "several B",
            ),
            (
                &[("It is ].", ']'), ("It is 7.", '7'), ("It is 42.", '2')],
                "] 7 -",
            ),
            (&[("Have a nice day", 'B')], "-"),
        ];
        for (runs, expected) in examples {
            let lines = |run: &(&str, char)| run.0.lines().map(str::to_owned).collect::<Vec<_>>();
            let lines: Vec<Vec<String>> = runs.iter().map(lines).collect();
            let samples = runs.iter().zip(&lines).map(|(run, lines)| Sample {
                passage: Passage::all(lines),
                after_wait: 0,
                last_reply: 0,
                likely: Some(run.1),
            });
            let found = find(&samples.collect::<Vec<_>>(), &["grade".into()]);
            let found = found
                .iter()
                .map(|one| one.summary(|symbol| symbol.value.into()));
            assert_eq!(found.collect::<Vec<_>>().join(" "), expected, "{runs:?}");
        }
    }
}
