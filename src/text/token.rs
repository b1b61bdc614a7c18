//! Splits a line into words, digits and signs. Every reader starts from these.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthChar;

/// It stands for a letter with an accent in a source that is not UTF-8.
pub const LOST_LETTER: char = char::REPLACEMENT_CHARACTER;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Letters, with any apostrophes between them.
    Word,
    Digits,
    /// Any other one character that is no space.
    Sign,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Where it starts in the line, in bytes.
    pub offset: usize,
    /// Its screen columns, counted from 0 with the end left out.
    pub start: usize,
    pub end: usize,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }

    /// Whether it is one of the characters of `signs`.
    pub fn is_sign(&self, signs: &str) -> bool {
        self.kind == Kind::Sign
            && self
                .text
                .starts_with(|own| signs.chars().any(|sign| sign == own))
    }

    /// Whether `next` follows it with no space between.
    pub fn touches(&self, next: &Token) -> bool {
        self.end_offset() == next.offset
    }

    pub fn end_offset(&self) -> usize {
        self.offset + self.text.len()
    }

    pub fn folded(&self) -> String {
        fold(self.text)
    }

    /// Whether it is a word of a script that is written without spaces.
    pub fn is_unspaced(&self) -> bool {
        self.text.starts_with(is_unspaced)
    }
}

pub fn tokens(line: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut characters = line.char_indices().peekable();
    let mut column = 0;
    while let Some((offset, first)) = characters.next() {
        let start = column;
        column += first.width().unwrap_or(0);
        // Only beside a Latin letter does it stand for just one.
        let is_latin = |&(_, next): &(usize, char)| next.is_ascii_alphabetic();
        let kind = match first {
            LOST_LETTER if characters.peek().is_some_and(is_latin) => Kind::Word,
            _ if first.is_whitespace() => continue,
            _ if first.is_ascii_digit() => Kind::Digits,
            _ if first.is_alphabetic() => Kind::Word,
            _ => Kind::Sign,
        };
        let is_letter = |c: char| c.is_alphabetic() && is_unspaced(c) == is_unspaced(first);
        let goes_on = |&(at, c): &(usize, char)| match kind {
            Kind::Digits => c.is_ascii_digit(),
            Kind::Word if is_apostrophe(c) => line[at + c.len_utf8()..].starts_with(is_letter),
            Kind::Word if c == LOST_LETTER => !is_unspaced(first),
            Kind::Word => is_letter(c) || is_combining_mark(c),
            Kind::Sign => false,
        };
        while let Some((_, c)) = characters.next_if(goes_on) {
            column += c.width().unwrap_or(0);
        }
        let end_offset = characters.peek().map_or(line.len(), |&(at, _)| at);
        tokens.push(Token {
            kind,
            text: &line[offset..end_offset],
            offset,
            start,
            end: column,
        });
    }
    tokens
}

/// The folded words of `text`. Letters that touch a digit, as in `2nd` or `a5`, are no word.
pub fn words(text: &str) -> Vec<String> {
    if !text.chars().any(char::is_alphabetic) {
        return Vec::new();
    }
    let is_digit = |c: char| c.is_ascii_digit();
    let stands_free = |token: &&Token| {
        let (before, after) = (&text[..token.offset], &text[token.end_offset()..]);
        token.is_unspaced() || !before.ends_with(is_digit) && !after.starts_with(is_digit)
    };
    let tokens = tokens(text);
    let words = tokens.iter().filter(|token| token.is_word());
    words.filter(stands_free).map(Token::folded).collect()
}

/// `text` in lower case, with no accents or apostrophes: `Isn't` becomes `isnt`.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        let mut folded = text.to_ascii_lowercase();
        folded.retain(|c| !is_apostrophe(c));
        return folded;
    }
    let bare = text
        .nfd()
        .filter(|&c| !is_combining_mark(c) && !is_apostrophe(c));
    bare.nfc().collect::<String>().to_lowercase()
}

pub fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | '‘' | '`' | '´')
}

/// Whether `c` is a letter of a script, such as Chinese or Korean, that is written against digits
/// and Latin letters.
pub fn is_unspaced(c: char) -> bool {
    !c.is_ascii() && c.is_alphabetic() && c.width() == Some(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_a_line() {
        for (line, expected) in [
            ("Isn’t it 2.5?", "Isn’t|it|2|.|5|?"),
            ("'r' a5", "'|r|'|a|5"),
            ("n은 3개", "n|은|3|개"),
            ("�ltimo s�o ��", "�ltimo|s�o|�|�"),
        ] {
            let texts: Vec<&str> = tokens(line).iter().map(|token| token.text).collect();
            assert_eq!(texts.join("|"), expected);
        }
    }

    #[test]
    fn folds_words() {
        assert_eq!(words("Él ISN’T 2nd, 3개"), ["el", "isnt", "개"]);
    }
}
