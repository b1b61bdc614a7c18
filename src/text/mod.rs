//! Words and columns in a line of output.

mod spelling;
mod token;

use unicode_width::UnicodeWidthChar;

pub use spelling::{is_akin, misspells, rest_after};
pub use token::{Kind, LOST_LETTER, Token, fold, is_apostrophe, is_unspaced, tokens, words};

pub fn has_letters(text: &str) -> bool {
    text.chars().any(char::is_alphabetic)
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
