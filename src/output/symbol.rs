//! The one character that a program names, in a sentence that may also hold `a` and `I`.
//!
//! Each lone character has a context: the words round it. Over several runs, the answer's context
//! is the one whose character changes.

use std::collections::{HashMap, HashSet};

use super::line::{Line, Passage};
use super::located::Located;
use super::prompts::{names_a_key, yes_of};
use super::span::Span;
use crate::text::{Kind, Token, tokens};

/// An answer is looked for in this many lines, and this many tokens of each; more are a flood.
const MOST_LINES: usize = 200;
const MOST_TOKENS: usize = 200;
/// A word that names the answer may stand this many words before it, as in `your grade is a B`.
const REACH_OF_NAME: usize = 2;

/// One run's output.
pub struct Showing<'a> {
    pub passage: Passage<'a>,
    /// The first line that was shown after a wait.
    pub after_wait: usize,
    /// The first line of the last reply.
    pub last_reply: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct Symbol {
    pub value: char,
    pub span: Span,
}

/// The two words before, the word after, and how many like it came first.
type Context = (String, String, usize);

struct Lone {
    symbol: Symbol,
    context: Context,
    /// How much it is set like an answer; below 0, it reads as part of the sentence.
    setting: i32,
    /// One of the reader's `called` words stands by it.
    is_called: bool,
    /// A question mark follows it.
    is_asked: bool,
    /// The other words of its line, and those that lead to it.
    frame: (Vec<String>, Vec<String>),
}

/// What each run names. A digit or a sign may be the answer only if `any_character` may.
pub fn find(runs: &[Showing], called: &[String], any_character: bool) -> Vec<Located<Symbol>> {
    let all: Vec<Vec<Lone>> = runs
        .iter()
        .map(|run| lone_characters(run.passage, called, any_character))
        .collect();
    let mut values: HashMap<&Context, HashSet<char>> = HashMap::new();
    for one in all.iter().flatten() {
        values
            .entry(&one.context)
            .or_default()
            .insert(one.symbol.value);
    }
    let varies = |one: &Lone| values[&one.context].len() > 1;
    let located = |(run, lone): (&Showing, &Vec<Lone>)| {
        let line = |one: &Lone| one.symbol.span.line;
        // A fixed letter in the instructions is an example, and a fixed `a` is an article.
        let rank = |one: &Lone| {
            let waited = line(one) >= run.after_wait;
            let could_be = varies(one)
                || one.setting > 0 && (waited || one.is_called)
                || one.setting == 0 && waited;
            could_be.then_some((
                waited && (varies(one) || one.setting > 0),
                one.is_called,
                varies(one),
                one.setting >= 0,
                !one.is_asked,
            ))
        };
        let Some(best) = lone.iter().filter_map(rank).max() else {
            return Located::Nothing;
        };
        let mut rivals: Vec<&Lone> = lone.iter().filter(|one| rank(one) == Some(best)).collect();
        rivals.sort_by_key(|one| -one.setting);
        let answer = rivals[0];
        let said_alike = |one: &&Lone| {
            line(one) >= run.last_reply
                && one.setting >= 0
                && one.frame == answer.frame
                && (varies(one) || !one.frame.0.is_empty())
        };
        let alike: Vec<Symbol> = lone
            .iter()
            .filter(said_alike)
            .map(|one| one.symbol)
            .collect();
        if alike
            .iter()
            .any(|one| !one.value.eq_ignore_ascii_case(&alike[0].value))
        {
            return Located::Contradictory(alike);
        }
        // The answer stands where it is first given away. A worked example has numbers, and is no such place.
        let gives_it_away = |early: &&Lone| {
            line(early) < run.after_wait
                && early.symbol.value == answer.symbol.value
                && values[&early.context] == values[&answer.context]
                && varies(early)
                && run.passage.line(line(early)).numbers.is_empty()
        };
        rivals[0] = lone.iter().find(gives_it_away).unwrap_or(answer);
        Located::among(rivals.iter().map(|one| one.symbol).collect(), |one| {
            one.value
        })
    };
    runs.iter().zip(&all).map(located).collect()
}

fn lone_characters(passage: Passage, called: &[String], any_character: bool) -> Vec<Lone> {
    let mut found: Vec<Lone> = Vec::new();
    let mut seen: HashMap<(String, String), usize> = HashMap::new();
    let mut earlier: Vec<String> = Vec::new();
    let is_called = |word: &String| called.iter().any(|own| own.eq_ignore_ascii_case(word));
    let is_long = |token: &&Token| {
        token.is_word()
            && (token.text.chars().count() > 1 && token.text != "an" || token.is_unspaced())
    };
    for &Line { index, text, .. } in passage.written().take(MOST_LINES) {
        let mut tokens = tokens(text);
        tokens.truncate(MOST_TOKENS);
        let line_start = earlier.len();
        let mut words: Vec<String> = tokens.iter().filter(is_long).map(Token::folded).collect();
        words.sort();
        words.dedup();
        for (at, token) in tokens.iter().enumerate() {
            earlier.extend(Some(token).filter(is_long).map(Token::folded));
            let Some(value) = lone_character(&tokens, at, any_character) else {
                continue;
            };
            let before = earlier[earlier.len().saturating_sub(2)..].join(" ");
            let after = tokens[at + 1..].iter().find(is_long).map(Token::folded);
            let key = (before, after.unwrap_or_default());
            let near: Vec<String> = earlier[line_start..]
                .iter()
                .rev()
                .take(REACH_OF_NAME)
                .cloned()
                .collect();
            let is_key = "yYnN".contains(value) && yes_of(text).is_some();
            // A full stop after the answer is no second answer.
            let follows_answer = token.kind == Kind::Sign
                && found.last().is_some_and(|last| {
                    (last.symbol.span.line, last.symbol.span.end) == (index, token.start)
                });
            let count = seen.entry(key.clone()).or_default();
            found.push(Lone {
                symbol: Symbol {
                    value,
                    span: Span::of(index, token),
                },
                is_called: near.iter().any(is_called) || is_called(&key.1),
                is_asked: tokens.get(at + 1).is_some_and(|next| next.is_sign("?")),
                context: (key.0, key.1, *count),
                setting: if is_key || follows_answer {
                    -1
                } else {
                    setting(text, &tokens, at, &is_called)
                },
                frame: (words.clone(), near),
            });
            *count += usize::from(value.is_alphabetic());
        }
    }
    found
}

/// The token at `at`, if it is one character that is no part of a word or a number.
fn lone_character(tokens: &[Token], at: usize, any: bool) -> Option<char> {
    let token = &tokens[at];
    let value: char = token.text.parse().ok()?;
    let before = tokens[..at].last().filter(|before| before.touches(token));
    let after = tokens.get(at + 1).filter(|after| token.touches(after));
    let joins = |other: Option<&Token>| {
        other.is_some_and(|other| other.kind != Kind::Sign && !other.is_unspaced())
    };
    let is_set_apart = before.is_none_or(|before| before.is_sign(":='\"(["))
        && after.is_none_or(|after| after.is_sign(".!'\")]"));
    let is_lone = match token.kind {
        Kind::Word => value.is_ascii_alphabetic(),
        Kind::Digits | Kind::Sign => any && is_set_apart,
    };
    // The article of `that is a B`.
    let is_article = value == 'a'
        && after.is_none()
        && tokens
            .get(at + 1)
            .is_some_and(|next| next.is_word() && next.text.len() == 1 && next.text != "I");
    (is_lone && !is_article && !joins(before) && !joins(after)).then_some(value)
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
    let is_word = runs_on && !is_introduced && !is_capital && "aAIyeo".contains(token.text);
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
    use crate::output::layout::tests::with_replies;

    #[test]
    fn the_answer_is_the_character_that_is_named() {
        let examples: [(&[&str], &str); 7] = [
            (&["I see a K, I think", "I see a a, I think"], "K a"),
            (&["You get an A today", "Only a D, sadly"], "A D"),
            (&["Grade: B\nNext is A", "Grade: C\nNext is B"], "B C"),
            (&["You get: B\nNext is A", "You get: C\nNext is B"], "? ?"),
            (&["Grade: A\nGrade: B", "Grade: B"], "both B"),
            (&["It is ]", "It is 7", "It is 42"], "] 7 -"),
            (&["Have a nice day"], "-"),
        ];
        for (replies, expected) in examples {
            let runs: Vec<(&str, &str)> = replies.iter().map(|reply| ("", *reply)).collect();
            let found = with_replies(&runs, |replies| {
                let showing = |&passage| Showing {
                    passage,
                    after_wait: 0,
                    last_reply: 0,
                };
                find(
                    &Vec::from_iter(replies.iter().map(showing)),
                    &["grade".into()],
                    expected.contains(']'),
                )
            });
            let found = found
                .iter()
                .map(|one| one.summary(|symbol| symbol.value.into()));
            assert_eq!(found.collect::<Vec<_>>().join(" "), expected, "{runs:?}");
        }
    }
}
