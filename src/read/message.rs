//! A message: text that good input does not bring.

use std::collections::HashSet;

use super::prompts::{is_farewell, is_pause};
use super::vocabulary::{COMPLAINTS, NOT_NUMBERS};
use super::{Passage, Span};
use crate::text::{fold, has_letters, signature, words};

/// A message is looked for in this many lines; more are a flood.
const MOST_LINES: usize = 500;
/// A pause with more words than this says something besides.
pub const LONGEST_PAUSE: usize = 6;
/// Two lines that ran together are parted within this many words, which bounds the work.
const LONGEST_FIRST_LINE: usize = 100;

/// The lines that a program prints anyway.
#[derive(Default)]
pub struct Usual {
    lines: HashSet<String>,
    /// The same lines with their punctuation.
    spellings: HashSet<String>,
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
        for line in lines {
            self.lines.insert(wording(line));
            self.spellings.insert(spelling(line));
        }
    }

    pub fn add_goodbye<'a>(&mut self, lines: impl Iterator<Item = &'a str>) {
        self.goodbyes.extend(lines.map(wording));
    }

    /// `typed` is the bad input, whose echo is no message. `about` are words that mark a complaint.
    pub fn message_in(&self, reply: Passage, typed: &str, about: &[String]) -> Message {
        let echo = words(typed);
        let prompt = reply.written().next_back();
        let mut outcome = Message::Missing;
        for (line, text) in reply.written().take(MOST_LINES) {
            let own = wording(&without_token(text, typed));
            let without_echo: Vec<&str> = own
                .split(' ')
                .filter(|word| !echo.iter().any(|echoed| echoed == word))
                .collect();
            let is_usual = |signature: &str| self.explains(signature, false);
            let only_pauses = is_pause(text)
                && !COMPLAINTS.has_any(&words(text))
                && words(text).len() <= LONGEST_PAUSE;
            // `Enter an odd number!` above the usual `Enter an odd number:`.
            let is_beside_prompt = prompt.is_some_and(|(at, prompt)| {
                at != line
                    && !own.is_empty()
                    && wording(prompt) == own
                    && spelling(prompt) != spelling(text)
            });
            if is_beside_prompt && !self.spellings.contains(&spelling(text)) {
                return Message::Found;
            }
            if is_usual(&own) || is_usual(&without_echo.join(" ")) || only_pauses {
                continue;
            }
            let words = words(text);
            let complains = COMPLAINTS.has_any(&words)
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
                .take(LONGEST_FIRST_LINE)
                .any(|(at, _)| knows(&signature[..at]) && knows(&signature[at + 1..]))
    }
}

/// A line's signature or, if it has no words, the letters of a code such as `E01`.
fn wording(line: &str) -> String {
    let signature = signature(line);
    if signature.is_empty() {
        return fold(line).chars().filter(|c| c.is_alphabetic()).collect();
    }
    let words = signature.split(' ').filter(|word| !NOT_NUMBERS.has(word));
    words.collect::<Vec<_>>().join(" ")
}

/// A line without its digits and spaces.
fn spelling(line: &str) -> String {
    line.replace(|c: char| c.is_ascii_digit() || c.is_whitespace(), "")
}

/// An echo of a token such as `a5` must not pass for a code.
fn without_token(line: &str, typed: &str) -> String {
    match has_letters(typed) && words(typed).is_empty() {
        true => line.replace(typed, " "),
        false => line.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_text_that_good_input_does_not_bring() {
        let mut usual = Usual::default();
        usual.add(["Half of 4 is 2", "Enter an even number: "].into_iter());
        for (reply, is_message) in [
            ("That is odd.\nEnter an even number: ", true),
            ("Error! Enter an even number: ", true),
            ("Enter an even number!\nEnter an even number: ", true),
            ("Enter an even number: \nEnter an even number: ", false),
            ("Half of 7 is -nan", false),
            ("Press any key to continue", false),
        ] {
            let lines: Vec<String> = reply.lines().map(str::to_owned).collect();
            let message = usual.message_in(Passage::all(&lines), "7", &[]);
            assert_eq!(matches!(message, Message::Found), is_message, "{reply}");
        }
    }
}
