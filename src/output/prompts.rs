//! What a prompt asks for, where its wording makes that plain.

use super::phrases::written_terms as keys;
use super::vocabulary::*;
use crate::text::{fold, words};

/// `Press` names its key within this many words, as in `press the big Enter`.
const REACH_OF_PRESS: usize = 3;

/// Whether `prompt` only holds the screen, as `Press any key to continue` does.
pub fn is_pause(prompt: &str) -> bool {
    let words = words(prompt);
    let Some(verb) = words.iter().rposition(|word| PRESS.has(word)) else {
        let any_key =
            |pair: &[String]| pair[0] == "any" && matches!(&*pair[1], "key" | "character");
        let glued = words.concat();
        return words.windows(2).any(any_key)
            || glued.contains("任意键")
            || glued.contains("아무키");
    };
    let (before, after) = (&words[..verb], &words[verb + 1..]);
    let asks_for_value = TYPE.has_any(before)
        || prompt.contains(|c: char| c.is_ascii_digit()) && VALUES.has_any(before);
    let names_enter = ENTER_KEY.has_any(&after[..after.len().min(REACH_OF_PRESS)]);
    let says_why = PURPOSES.has_any(after) || before.is_empty() && after.len() <= REACH_OF_PRESS;
    names_enter && says_why && !asks_for_value && !WITH_VALUES.has_any(after)
}

/// Whether `prompt` says to press Enter, for whatever purpose.
pub fn names_enter(prompt: &str) -> bool {
    let words = words(prompt);
    words
        .windows(2)
        .any(|two| PRESS.has(&two[0]) && ENTER_KEY.has(&two[1]))
}

/// The key that goes on, in `Type c to continue` or `Again? (y/n)`.
pub fn key_to_go_on(prompt: &str) -> Option<String> {
    if let Some(yes) = yes_of(prompt) {
        return Some(yes);
    }
    let words = words(prompt);
    let goes_on = AGAIN.has_any(&words) && !VALUES.has_any(&words);
    let names_it = |four: &&[&str]| {
        names_a_key(&fold(four[0]))
            && four[1].chars().count() == 1
            && four[1] != "0"
            && matches!(&*fold(four[2]), "to" | "for")
            && !END_MARKERS.has(&fold(four[3]))
    };
    let keys = keys(prompt);
    let named = keys.windows(4).find(names_it).filter(|_| goes_on)?;
    Some(named[1].to_owned())
}

/// The yes of a question such as `(y/n)`, in the prompt's own spelling.
pub fn yes_of(prompt: &str) -> Option<String> {
    let mut keys = keys(prompt);
    keys.retain(|key| *key != "or");
    let is_pair = |pair: &&[&str]| YES_KEYS.has(&fold(pair[0])) && NO_KEYS.has(&fold(pair[1]));
    let pair = keys.windows(2).find(is_pair)?;
    // `Y/n` marks the default; it does not ask for a capital.
    let both_capital = pair[1].starts_with('N') && pair[0].starts_with(char::is_uppercase);
    Some(if both_capital && pair[0].len() == 1 {
        pair[0].to_owned()
    } else {
        pair[0].to_lowercase()
    })
}

pub fn is_yes_or_no(typed: &str) -> bool {
    YES_KEYS.has(&fold(typed)) || NO_KEYS.has(&fold(typed))
}

pub fn offers_another_round(prompt: &str) -> bool {
    AGAIN.has_any(&words(prompt))
}

pub fn is_farewell(line: &str) -> bool {
    FAREWELLS.has_any(&words(line)) || FAREWELLS.has_sign_in(line)
}

/// Whether `word` tells the user to press or type what follows it.
pub fn names_a_key(word: &str) -> bool {
    PRESS.has(word) || TYPE.has(word)
}

/// The keys and words that `line` tells the user to type, as in `Press 'r'` or `x to stop`.
pub fn named_keys(line: &str) -> Vec<String> {
    let keys = keys(line);
    let is_quoted = |key: &str| {
        ["''", "\"\"", "[]", "<>", "()"]
            .iter()
            .any(|marks| line.contains(&format!("{}{key}{}", &marks[..1], &marks[1..])))
    };
    let is_command = |word: &str| END_MARKERS.has(word) || matches!(word, "ok" | "go" | "yes");
    let is_named = |(at, key): &(usize, &&str)| {
        let word = |offset: isize| {
            let other = at.checked_add_signed(offset).and_then(|at| keys.get(at));
            other.map_or(String::new(), |other| fold(other))
        };
        let is_short = key.trim_start_matches('-').chars().count() == 1 || is_command(&word(0));
        let follows_verb = names_a_key(&word(-1))
            || matches!(&*word(-1), "letter" | "with" | "by" | "or") && word(0).len() < 4;
        let has_purpose = matches!(
            &*word(1),
            "to" | "when" | "quits" | "ends" | "stops" | "key"
        ) && word(2) != "to"
            && !word(2).starts_with(|c: char| c.is_ascii_digit());
        let is_article = word(0) == "a" && !has_purpose && !word(1).is_empty();
        is_short && (is_quoted(key) || (follows_verb || has_purpose) && !is_article)
    };
    let named = keys.iter().enumerate().filter(is_named);
    named.map(|(_, key)| (*key).to_owned()).collect()
}

/// The key of a line such as `1) Make a list`.
pub fn menu_key(line: &str) -> Option<String> {
    let keys = keys(line);
    let key = keys
        .first()
        .filter(|key| key.chars().count() == 1 && keys.len() > 1)?;
    let rest = line.split_once(key)?.1.trim_start();
    rest.starts_with(['.', ')', ']', ':', '-', '=', '>'])
        .then(|| (*key).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_asks_for_no_value() {
        for (prompt, expected) in [
            ("Press any key to continue . . .", true),
            ("Hit Enter", true),
            ("Type a number and press Enter to go on", false),
            ("Press Enter after each value", false),
        ] {
            assert_eq!(is_pause(prompt), expected, "{prompt}");
        }
    }

    #[test]
    fn a_prompt_may_name_its_keys() {
        for (prompt, to_go_on, named) in [
            ("Again? (Y/N)", Some("Y"), ""),
            ("Type c to continue", Some("c"), "c"),
            ("Enter a value, or -1 to stop", None, "-1"),
            ("Press 'r'", None, "r"),
        ] {
            assert_eq!(key_to_go_on(prompt).as_deref(), to_go_on, "{prompt}");
            assert_eq!(named_keys(prompt).join(" "), named, "{prompt}");
        }
    }
}
