//! Phrases in any letter case and spacing, each one whole: `prime` is not in `primer`.

use super::{Passage, Span};
use crate::text::{fold, is_unspaced};

/// A passage as words and numbers, without punctuation.
pub struct Tokens {
    tokens: Vec<(String, Span)>,
    text: String,
}

impl Tokens {
    pub fn of(passage: Passage) -> Self {
        let placed = |(line, text)| {
            let span = Span::line(line, text);
            split(text).into_iter().map(move |token| (token, span))
        };
        Self {
            tokens: passage.written().flat_map(placed).collect(),
            text: passage.text(),
        }
    }

    /// Where `phrase` stands, from the token `from` on: the tokens that it covers.
    pub fn find(&self, phrase: &str, from: usize) -> Option<std::ops::Range<usize>> {
        let wanted = split(phrase);
        if wanted.is_empty() {
            // Nothing but punctuation, such as `***`.
            return self.text.contains(phrase.trim()).then_some(from..from);
        }
        let mut windows = self.tokens.get(from..)?.windows(wanted.len());
        let start =
            from + windows.position(|window| window.iter().map(|(token, _)| token).eq(&wanted))?;
        Some(start..start + wanted.len())
    }

    pub fn span(&self, token: usize) -> Option<Span> {
        self.tokens.get(token).map(|(_, span)| *span)
    }

    /// Which of `choices` is said. A phrase inside a longer one does not count, and the first of the rest does.
    pub fn choose<'a>(
        &self,
        choices: impl Iterator<Item = (&'a str, &'a [String])>,
    ) -> Option<(&'a str, Span)> {
        let mut said = Vec::new();
        for (name, phrases) in choices {
            said.extend(
                phrases
                    .iter()
                    .filter_map(|phrase| Some((name, self.find(phrase, 0)?))),
            );
        }
        let is_inside = |own: &std::ops::Range<usize>| {
            said.iter().any(|(_, other)| {
                other.len() > own.len() && other.start <= own.start && own.end <= other.end
            })
        };
        // A phrase of several words says more than one word does.
        let (name, tokens) = said
            .iter()
            .filter(|(_, own)| !is_inside(own))
            .min_by_key(|(_, own)| (own.len() < 2, own.start))?;
        Some((name, self.span(tokens.start)?))
    }
}

fn split(text: &str) -> Vec<String> {
    let chars: Vec<char> = fold(&text.replace("n't", "n not").replace("N'T", "N NOT"))
        .chars()
        .collect();
    let is_digit = |at: Option<usize>| {
        at.and_then(|at| chars.get(at))
            .is_some_and(char::is_ascii_digit)
    };
    let mut tokens = vec![String::new()];
    for (at, &c) in chars.iter().enumerate() {
        let after_word = at > 0 && chars[at - 1].is_alphanumeric();
        let in_number = is_digit(Some(at + 1))
            && (c == '.' && is_digit(at.checked_sub(1)) || c == '-' && !after_word);
        if is_unspaced(c) {
            tokens.extend([c.to_string(), String::new()]);
        } else if c.is_alphanumeric() || in_number {
            tokens
                .last_mut()
                .into_iter()
                .for_each(|token| token.push(c));
        } else {
            tokens.push(String::new());
        }
    }
    tokens.retain(|token| !token.is_empty());
    // `isn't` was parted into `isn` and `not`.
    for at in 1..tokens.len() {
        if tokens[at] == "not"
            && crate::text::is_in(&tokens[at - 1], "isn aren doesn don didn wasn weren")
        {
            tokens[at - 1].pop();
        }
    }
    tokens
}
