//! What makes two lines "the same line": their words, whatever values stand between them.

use super::vocabulary::{AGREEING, NO_VALUES};
use crate::text::{Kind, LOST_LETTER, Token, tokens};

/// The most words of a part that is seen to repeat, as a prompt with no newline does.
const LONGEST_REPEAT: usize = 20;

/// The template of a line that is read by itself.
pub fn template(line: &str) -> String {
    of_tokens(line, &tokens(line))
}

/// The template of `line`, of which only `tokens` are the program's own.
pub fn of_tokens(line: &str, tokens: &[Token]) -> String {
    let touches_digit = |token: &Token| {
        let is_digit = |c: char| c.is_ascii_digit();
        line[..token.offset].ends_with(is_digit) || line[token.end_offset()..].starts_with(is_digit)
    };
    let all = || tokens.iter().filter(|token| token.is_word());
    let mut words: Vec<String> = Vec::new();
    // `1st` and `2nd` are one template.
    for token in all().filter(|token| token.is_unspaced() || !touches_digit(token)) {
        words.extend(Some(stem(token)).filter(|word| !NO_VALUES.has(word)));
        let end = words.len();
        let repeats = |&n: &usize| words[end - n..] == words[end - 2 * n..end - n];
        let repeated = (1..=LONGEST_REPEAT.min(end / 2)).find(repeats);
        words.truncate(end - repeated.unwrap_or(0));
    }
    // Text in another encoding has lost its letters, but not its shape.
    let garbled = line.split(|c| c != LOST_LETTER);
    words.extend(garbled.filter(|run| run.len() > 3).map(str::to_owned));
    if !words.is_empty() {
        return words.join(" ");
    }
    let is_pictograph = |c: char| matches!(c, '\u{2600}'..='\u{27bf}' | '\u{1f300}'..='\u{1faff}');
    let is_telling = |token: &&Token| match token.kind {
        // A code such as `E01`.
        Kind::Word => line[token.end_offset()..].starts_with(|c: char| c.is_ascii_digit()),
        _ => token.is_sign("?!>") || token.text.starts_with(is_pictograph),
    };
    match line.trim() {
        face @ (":)" | ":(" | ":-)" | ":-(") => face.to_owned(),
        _ => {
            let mut telling: Vec<String> = tokens.iter().filter(is_telling).map(stem).collect();
            telling.dedup();
            telling.concat()
        }
    }
}

/// A token as it reads whatever number stands near it: `coins` as `coin`, and `are` as `is`.
pub fn stem(token: &Token) -> String {
    let mut word = token.folded();
    if token.is_word() && AGREEING.has(&word) {
        return "is".to_owned();
    }
    if word.len() > 1 && word.ends_with('s') {
        word.pop();
    }
    word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_the_same_with_other_values() {
        for (one, other, is_same) in [
            ("There is 1 coin.", "There are 12 coins", true),
            ("Value? Value? Value? ", "Value? ", true),
            ("i=1 sum=1", "i=1 sum=1 i=2 sum=3", true),
            ("Half of 7 is -nan", "Half of 4 is 2", true),
            ("Sum: 3", "Mean: 3", false),
            ("6 -> 3", "4 -> 2 -> 1", true),
            ("E01", "01", false),
        ] {
            assert_eq!(template(one) == template(other), is_same, "{one}");
        }
    }
}
