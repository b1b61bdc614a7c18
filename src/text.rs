//! Words and columns in a line of output.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthChar;

/// `text` in lower case, with no accents or apostrophes: `Isn't` becomes `isnt`.
pub fn fold(text: &str) -> String {
    let is_apostrophe = |c: &char| matches!(c, '\'' | '’' | '`');
    if text.is_ascii() {
        return text.to_ascii_lowercase().replace(|c| is_apostrophe(&c), "");
    }
    let bare = text
        .nfd()
        .filter(|c| !is_combining_mark(*c) && !is_apostrophe(c));
    bare.nfc().collect::<String>().to_lowercase()
}

/// The folded words of `text`. A token with a digit, such as `2nd` or `a5`, is no word.
pub fn words(text: &str) -> Vec<String> {
    if !has_letters(text) {
        return Vec::new();
    }
    fold(text)
        .split(|c: char| !c.is_alphanumeric() || (c.is_numeric() && !c.is_ascii()))
        .flat_map(|token| match token.chars().any(is_unspaced) {
            true => token.split(|c: char| c.is_ascii_digit()).collect(),
            false => vec![token],
        })
        .filter(|token| !token.is_empty() && !token.contains(|c: char| c.is_ascii_digit()))
        .map(str::to_owned)
        .collect()
}

/// The words and plain decimal numbers of `text`, as they are written.
pub fn words_and_numbers(text: &str) -> impl Iterator<Item = &str> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"-?[0-9]+(\.[0-9]+)?|\p{L}+").expect("the pattern is valid"));
    TOKEN.find_iter(text).map(|token| token.as_str())
}

pub fn has_letters(text: &str) -> bool {
    text.chars().any(char::is_alphabetic)
}

/// A letter of a script, such as Chinese or Korean, that is written against digits and Latin letters.
pub fn is_unspaced(c: char) -> bool {
    c.is_alphabetic() && c.width() == Some(2)
}

/// What stays the same when a line is printed again with other numbers in it.
pub fn signature(line: &str) -> String {
    let mut words = words(line);
    // A prompt with no newline piles up where several values are typed on one line.
    let opens_twice = |words: &[String], length| words[length..].starts_with(&words[..length]);
    if let Some(length) = (1..=(words.len() / 2).min(20)).find(|&n| opens_twice(&words, n)) {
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

/// Whether one of `words` is in `list`, which has spaces between its entries.
pub fn any_of(words: &[String], list: &str) -> bool {
    words.iter().any(|word| is_in(word, list))
}

pub fn is_in(word: &str, list: &str) -> bool {
    list.contains(word) && list.split(' ').any(|entry| entry == word)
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
