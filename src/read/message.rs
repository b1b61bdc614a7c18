//! A message: text that good input does not bring.

use std::collections::HashSet;

use super::prompts::{is_farewell, is_pause};
use super::{Passage, Span};
use crate::text::{any_of, fold, has_letters, is_in, signature, words};

const COMPLAINTS: &str =
    "error invalid wrong bad must cannot cant illegal incorrect unsupported valid allowed";

/// What a division by zero prints in a number's place.
const NOT_NUMBERS: &str = "nan inf infinity";

/// The lines that a program prints anyway.
#[derive(Default)]
pub struct Usual {
    lines: HashSet<String>,
    goodbyes: HashSet<String>,
}

pub enum Message {
    Found,
    /// Quitting brings this text too, and its wording does not show whether it is a goodbye.
    Unclear(Span),
    Missing,
}

impl Usual {
    pub fn add<'a>(&mut self, lines: impl Iterator<Item = &'a str>) {
        self.lines.extend(lines.map(wording));
    }

    pub fn add_goodbye<'a>(&mut self, lines: impl Iterator<Item = &'a str>) {
        self.goodbyes.extend(lines.map(wording));
    }

    /// `typed` is the bad input, whose echo is no message. `about` are words that mark a complaint.
    pub fn message_in(&self, reply: Passage, typed: &str, about: &[String]) -> Message {
        let echo = words(typed);
        let mut outcome = Message::Missing;
        for (line, text) in reply.written().take(500) {
            let own = wording(&without_token(text, typed));
            let without_echo: Vec<&str> = own
                .split(' ')
                .filter(|word| !echo.iter().any(|echoed| echoed == word))
                .collect();
            let is_usual = |signature: &str| self.explains(signature, false);
            let only_pauses =
                is_pause(text) && !any_of(&words(text), COMPLAINTS) && words(text).len() <= 6;
            if is_usual(&own) || is_usual(&without_echo.join(" ")) || only_pauses {
                continue;
            }
            let words = words(text);
            let complains = any_of(&words, COMPLAINTS)
                || about
                    .iter()
                    .any(|word| words.contains(&word.to_lowercase()));
            if !self.explains(&own, true) || complains && !is_farewell(text) {
                return Message::Found;
            }
            if !own.is_ascii() && !is_farewell(text) {
                outcome = Message::Unclear(Span::line(line, text));
            }
        }
        outcome
    }

    /// Whether `signature` is a known line, or two that ran together for want of a newline.
    fn explains(&self, signature: &str, with_goodbyes: bool) -> bool {
        let knows = |part: &str| {
            part.is_empty()
                || self.lines.contains(part)
                || with_goodbyes && self.goodbyes.contains(part)
        };
        knows(signature)
            || signature
                .match_indices(' ')
                .take(100)
                .any(|(at, _)| knows(&signature[..at]) && knows(&signature[at + 1..]))
    }
}

/// A line's signature or, if it has no words, the letters of a code such as `E01`.
fn wording(line: &str) -> String {
    let signature = signature(line);
    if signature.is_empty() {
        return fold(line).chars().filter(|c| c.is_alphabetic()).collect();
    }
    let words = signature
        .split(' ')
        .filter(|word| !is_in(word, NOT_NUMBERS));
    words.collect::<Vec<_>>().join(" ")
}

/// An echo of a token such as `a5` must not pass for a code.
fn without_token(line: &str, typed: &str) -> String {
    match has_letters(typed) && words(typed).is_empty() {
        true => line.replace(typed, " "),
        false => line.to_owned(),
    }
}
