//! A message: text that good input does not bring.

use std::collections::{HashMap, HashSet};

use super::classes::MOST_LINES;
use super::line::{Line, Passage};
use super::numbers::Number;
use super::prompts::{is_farewell, is_pause};
use super::span::Span;
use super::template::template;
use super::vocabulary::{COMPLAINTS, NEGATIONS, SORRY};
use crate::text::{fold, words};

/// A pause with more words than this says something besides.
pub const LONGEST_PAUSE: usize = 6;
/// An answer is looked for among this many words of a line, which bounds the work.
const LONGEST_ANSWER: usize = 30;

/// The lines that a program prints anyway.
#[derive(Default)]
pub struct Usual<'a> {
    templates: HashSet<&'a str>,
    /// The same lines with their punctuation.
    spellings: HashSet<String>,
    goodbyes: HashSet<&'a str>,
    /// Each template with one word left out, and the words that stand there. An answer may be
    /// of several words, so each start and each end of a sentence is also kept by itself.
    frames: HashMap<(&'a str, &'a str), HashSet<&'a str>>,
}

pub enum Message {
    Found(Span),
    /// Quitting brings this text too, and its wording does not show whether it is a goodbye.
    Unclear(Span),
    /// It is new, but has no word of complaint and is set like an answer.
    LikeAnswer(Span),
    Missing,
}

impl<'a> Usual<'a> {
    pub fn add(&mut self, line: &'a Line) {
        self.templates.insert(&line.template);
        self.spellings.insert(spelling(line.text));
    }

    /// `line` tells one reply to good input from another.
    pub fn add_answer(&mut self, line: &'a Line) {
        // A lone word beside a number is its label.
        let is_label = !line.numbers.is_empty() && !line.template.contains(' ');
        for (frame, word) in frames(&line.template).filter(|_| !is_label) {
            self.frames.entry(frame).or_default().insert(word);
            for part in long_parts(frame) {
                self.frames.entry(part).or_default().insert(word);
            }
        }
    }

    /// Whether `line` is an answer's sentence with other words in the answer's place, or with none.
    fn is_like_answer(&self, line: &Line) -> bool {
        let varies = |frame: (&str, &str)| {
            self.frames.get(&frame).is_some_and(|words| words.len() > 1)
                && (frame != ("", "") || line.numbers.is_empty())
        };
        // An answer may be of any length: `The shape is a polygon of 11 sides`.
        let is_alike = |frame| varies(frame) || long_parts(frame).any(varies);
        !line.text.trim_end().ends_with('?')
            && (frames(&line.template).any(|(frame, _)| is_alike(frame))
                || varies((&line.template, "")))
    }

    pub fn add_goodbye(&mut self, line: &'a Line) {
        self.goodbyes.insert(&line.template);
    }

    /// `typed` is the bad input, whose echo is no message. `about` are words that mark a complaint.
    /// A program that `goes_on` after the reply is hardly saying goodbye.
    pub fn message_in(
        &self,
        reply: Passage,
        typed: &str,
        about: &[String],
        goes_on: bool,
    ) -> Message {
        let echo = template(typed);
        let prompt = reply.written().next_back();
        let mut outcome = Message::Missing;
        for line in reply.written().take(MOST_LINES) {
            let (own, words) = (&line.template, words(line.text));
            let mut unechoed: Vec<&str> = own.split(' ').collect();
            unechoed.retain(|word| !echo.split(' ').any(|echoed| echoed == *word));
            let complains = COMPLAINTS.has_any(&words);
            let only_pauses = is_pause(line.text) && !complains && words.len() <= LONGEST_PAUSE;
            // `Enter an odd number!` above the usual `Enter an odd number:`.
            let is_like = |prompt: &Line| {
                prompt.template == *own && spelling(prompt.text) != spelling(line.text)
            };
            if !own.is_empty()
                && prompt.is_some_and(is_like)
                && !self.spellings.contains(&spelling(line.text))
            {
                return Message::Found(line.span());
            }
            // A bare `-1` or `1-12`, where good input brings words.
            let is_own = |one: &Number| !one.slot.is_input;
            if own.is_empty() && !self.templates.contains("") && line.numbers.iter().any(is_own) {
                outcome = Message::LikeAnswer(line.span());
            }
            if self.explains(own, false) || self.explains(&unechoed.join(" "), false) || only_pauses
            {
                continue;
            }
            let complains = complains
                || about
                    .iter()
                    .any(|word| words.contains(&word.to_lowercase()));
            let is_new = !self.explains(own, true);
            if is_new && !objects(line, about) && self.is_like_answer(line) {
                outcome = Message::LikeAnswer(line.span());
                continue;
            }
            if is_new || complains && !is_farewell(line.text) {
                return Message::Found(line.span());
            }
            if (goes_on || !own.is_ascii()) && !is_farewell(line.text) {
                outcome = Message::Unclear(line.span());
            }
        }
        outcome
    }

    /// Whether `template` is that of a known line, or of two that ran together for want of a newline.
    fn explains(&self, template: &str, with_goodbyes: bool) -> bool {
        let knows = |part: &str| {
            part.is_empty()
                || self.templates.contains(part)
                || with_goodbyes && self.goodbyes.contains(part)
        };
        let mut gaps = template.match_indices(' ').take(MOST_LINES);
        knows(template) || gaps.any(|(at, _)| knows(&template[..at]) && knows(&template[at + 1..]))
    }
}

/// Whether `line` has a word of complaint or of denial.
pub fn objects(line: &Line, about: &[String]) -> bool {
    let is_objection = |word: &String| {
        [COMPLAINTS, NEGATIONS, SORRY]
            .iter()
            .any(|all| all.has(word))
            && word != "none"
            || about.iter().any(|own| fold(own) == *word)
    };
    words(line.text).iter().any(is_objection)
}

/// Each of the first words of `template`, with what stands before and after it.
fn frames(template: &str) -> impl Iterator<Item = ((&str, &str), &str)> {
    let starts = std::iter::once(0).chain(template.match_indices(' ').map(|(at, _)| at + 1));
    let words = starts.zip(template.split(' ')).take(LONGEST_ANSWER);
    words
        .filter(|(_, word)| !word.is_empty())
        .map(|(at, word)| {
            let (before, after) = (&template[..at], &template[at + word.len()..]);
            ((before.trim(), after.trim()), word)
        })
}

/// The start of a frame and its end, each as a frame, where it has several words.
fn long_parts<'a>((before, after): (&'a str, &'a str)) -> impl Iterator<Item = (&'a str, &'a str)> {
    let parts = [(before, ""), ("", after)].into_iter();
    parts.filter(|(before, after)| before.contains(' ') || after.contains(' '))
}

/// A line without its digits and spaces.
fn spelling(line: &str) -> String {
    line.replace(|c: char| c.is_ascii_digit() || c.is_whitespace(), "")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::layout::tests::with_replies;

    #[test]
    fn a_message_is_text_that_good_input_does_not_bring() {
        for (reply, is_message) in [
            ("That is odd.\nEnter an even number: ", true),
            ("Error! Enter an even number: ", true),
            ("Enter an even number!\nEnter an even number: ", true),
            ("Enter an even number: \nEnter an even number: ", false),
            ("Half of 7 is -nan", false),
            ("Press any key to continue", false),
        ] {
            let runs = [
                ("4", "Half of 4 is 2\nEnter an even number: "),
                ("7", reply),
            ];
            let message = with_replies(&runs, |replies| {
                let mut usual = Usual::default();
                replies[0].written().for_each(|line| usual.add(line));
                usual.message_in(replies[1], "7", &[], true)
            });
            assert_eq!(matches!(message, Message::Found(_)), is_message, "{reply}");
        }
    }
}
