//! Rewrites the solution as a student might have put it.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::author::is_string;
use crate::output::vocabulary::{COMPLAINTS, YES};
use crate::source::{Node, Tree};
use crate::text::words;

/// A word, or else an escape, a format field or a file name, which must stay as it is.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"\\[ux][0-9a-fA-F]+|\\.|%[-+#0-9.*,$]*[hlLz]*[a-zA-Z]|\{[^}]*\}|\w*\.\w+|([A-Za-z']{3,})",
    )
    .expect("the pattern is valid")
});

/// Words that carry a verdict however the rest is put.
const VERDICTS: [&str; 8] = [
    "yes", "not", "true", "false", "cannot", "never", "none", "non",
];

/// A format field's count of decimals, as in `%.2f`, `{:,.1f}` and `setprecision(2)`.
static DECIMALS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"([%:][-+0-9,<>]*\.)[12](f)|(setprecision\()[12](\))")
        .expect("the pattern is valid")
});

/// A right program that differs from the solution as a student's may: what it has, and its source.
pub type Rewording = (&'static str, fn(&Tree) -> String);

pub const VARIANTS: [Rewording; 3] = [
    ("other words", |tree| with_literals(tree, reworded)),
    ("one message for all bad input", |tree| {
        with_literals(tree, as_one_complaint)
    }),
    ("more decimals", |tree| {
        DECIMALS.replace_all(&tree.text, "${1}${3}4${2}${4}").into()
    }),
];

fn reworded(literal: &str) -> String {
    let other = |piece: &Captures| match piece.get(1) {
        Some(word) => other_word(word.as_str()),
        None => piece[0].to_owned(),
    };
    PIECE.replace_all(literal, other).into_owned()
}

/// A plain complaint in the place of a particular one. Its quotes and its line break stay.
fn as_one_complaint(literal: &str) -> String {
    let text = literal.trim_matches(['"', '\'']).trim_end_matches("\\n");
    let is_plain = literal.starts_with(['"', '\'']) && !text.contains(['%', '{', '\\']);
    match is_plain && COMPLAINTS.has_any(&words(text)) && !YES.has_any(&words(text)) {
        true => literal.replace(text, "Invalid input."),
        false => literal.to_owned(),
    }
}

fn with_literals(tree: &Tree, change: fn(&str) -> String) -> String {
    tree.with_replacements(|_, one| (is_string(one) && is_wording(one)).then(|| change(one.text())))
}

/// Whether a string is a phrase or is printed. Other strings may be commands, keys or patterns.
fn is_wording(literal: Node) -> bool {
    let call = literal
        .ancestors()
        .find(|outer| ["call", "call_expression", "method_invocation"].contains(&outer.kind()));
    let callee = call.and_then(|call| call.field("function").or(call.field("name")));
    let callee = callee.map_or("", Node::text);
    let is_one_of = |parts: &[&str]| parts.iter().any(|part| callee.contains(part));
    let operator = literal.parent().and_then(|parent| parent.field("operator"));
    let is_shown = is_one_of(&["print", "puts", "write", "input"])
        || operator.is_some_and(|operator| operator.kind() == "<<");
    let is_compared = is_one_of(&["equals", "cmp", "scanf", "match", "system", "open"])
        || [
            "comparison_operator",
            "keyword_argument",
            "subscript",
            "pair",
        ]
        .contains(&literal.parent_kind())
        || operator.is_some_and(|operator| ["==", "!="].contains(&operator.kind()));
    let is_phrase = literal.text().contains(' ') && literal.parent_kind() != "preproc_include";
    !is_compared && (is_shown || is_phrase)
}

/// Turns a word into nonsense: always the same, and of the same length, so that the layout holds.
fn other_word(word: &str) -> String {
    if word.contains('\'') || VERDICTS.contains(&word.to_lowercase().as_str()) {
        return word.to_owned();
    }
    let swapped = |letter: char| {
        let alphabets = [
            "aeioua",
            "AEIOUA",
            "bcdfghjklmnpqrstvwxyzb",
            "BCDFGHJKLMNPQRSTVWXYZB",
        ];
        let next = |letters: &&str| letters.chars().nth(letters.find(letter)? + 1);
        alphabets.iter().find_map(next).unwrap_or(letter)
    };
    word.chars().map(swapped).collect()
}
