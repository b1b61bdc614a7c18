//! Words and columns in a line of output.

mod token;

use unicode_width::UnicodeWidthChar;

pub use token::{Kind, Token, fold, is_apostrophe, is_unspaced, tokens, words};

/// The most words of a prompt that [`signature`] sees piled up on one line.
const LONGEST_PROMPT: usize = 20;

pub fn has_letters(text: &str) -> bool {
    text.chars().any(char::is_alphabetic)
}

/// What stays the same when a line is printed again with other numbers in it.
pub fn signature(line: &str) -> String {
    let mut words = words(line);
    // A prompt with no newline piles up where several values are typed on one line.
    let opens_twice = |words: &[String], length| words[length..].starts_with(&words[..length]);
    if let Some(length) =
        (1..=(words.len() / 2).min(LONGEST_PROMPT)).find(|&n| opens_twice(&words, n))
    {
        let repeats = words
            .chunks(length)
            .take_while(|one| **one == words[..length]);
        words.drain(..length * (repeats.count() - 1));
    }
    // Text in another encoding has lost its letters, but not its shape.
    let garbled = line
        .split(|c| c != '\u{fffd}')
        .filter(|run| run.chars().count() > 1);
    words.extend(garbled.map(str::to_owned));
    if !words.is_empty() {
        return words.join(" ");
    }
    let is_pictograph = |c: char| matches!(c, '\u{2600}'..='\u{27bf}' | '\u{1f300}'..='\u{1faff}');
    match line.trim() {
        face @ (":)" | ":(" | ":-)" | ":-(") => face.to_owned(),
        line => line
            .chars()
            .filter(|&c| "?!>".contains(c) || is_pictograph(c))
            .collect(),
    }
}

/// Each character of `line` with its screen column, counted from 0.
pub fn columns(line: &str) -> Vec<(usize, char)> {
    let mut next = 0;
    let placed = line.chars().map(|c| {
        let column = next;
        next += c.width().unwrap_or(0);
        (column, c)
    });
    placed.collect()
}

pub fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// `text` in quotes, cut to a length that suits a sentence.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text.trim(), 60))
}

pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
