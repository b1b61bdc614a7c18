//! Whether a program's word is one that the spec has, though it is not spelt quite so.

use super::token::LOST_LETTER;

/// A word of this many letters is still known with one of them wrong.
const SHORTEST_MISSPELT: usize = 5;
/// A word of this many letters may be meant with two of them wrong.
const SHORTEST_AKIN: usize = 8;

/// What follows `wanted` in `shown`, if that starts with it. A lost letter stands for any.
pub fn rest_after<'a>(shown: &'a str, wanted: &str) -> Option<&'a str> {
    let mut rest = shown.chars();
    let is_next = |letter: char| {
        rest.next()
            .is_some_and(|own| own == letter || own == LOST_LETTER && letter.is_alphabetic())
    };
    wanted.chars().all(is_next).then_some(rest.as_str())
}

/// Whether `shown` is `wanted` with one letter wrong.
pub fn misspells(shown: &str, wanted: &str) -> bool {
    wanted.chars().count() >= SHORTEST_MISSPELT && slips(shown, wanted) == Some(1)
}

/// Whether a person might take `shown` for `wanted`, as `triangulo` for `triangle`.
pub fn is_akin(shown: &str, wanted: &str) -> bool {
    misspells(shown, wanted)
        || wanted.chars().count() >= SHORTEST_AKIN && slips(shown, wanted) == Some(2)
}

/// How many letters are wrong, if the two are words that start alike and are about as long.
fn slips(shown: &str, wanted: &str) -> Option<usize> {
    let may_be_meant = shown.len().abs_diff(wanted.len()) <= 2
        && shown.chars().next() == wanted.chars().next()
        && !shown.chars().chain(wanted.chars()).any(char::is_numeric);
    may_be_meant.then(|| strsim::osa_distance(shown, wanted))
}
