//! Hides a student's name and id where they appear in the source, the output or a file's name.

use anyhow::Result;
use regex::{Captures, Regex, escape};

use crate::batch::StudentEntry;
use crate::text::fold;

const BLOT: &str = "█████";
/// The shortest id that is hidden. A shorter one is more often a number or a variable in the program.
const SHORTEST_ID: usize = 4;

/// Blots out the students in the text of a page's `main`. Tags and fields stay, since marks are sent from them.
pub fn hide_names(page: &str, students: &[&StudentEntry]) -> Result<String> {
    let forms: Vec<String> = students.iter().flat_map(|one| patterns(one)).collect();
    if forms.is_empty() {
        return Ok(page.to_owned());
    }
    let kept = r"(?s:\A.*?<main\b[^>]*>|</main>.*|<textarea.*?</textarea>)|<[^>]*>";
    let pattern = Regex::new(&format!(r"({kept})|{}|(&#?\w+;)", forms.join("|")))?;
    let replace = |found: &Captures| match found.get(1).or(found.get(2)) {
        Some(kept) => kept.as_str().to_owned(),
        None => BLOT.to_owned(),
    };
    Ok(pattern.replace_all(page, replace).into_owned())
}

/// The ways in which a student may sign their work. One part of a name counts only with its capital,
/// so that Max Long's `max` and `long` stay readable.
fn patterns(student: &StudentEntry) -> Vec<String> {
    let words = student.name.split(|c: char| !c.is_alphanumeric());
    let words: Vec<&str> = words.filter(|word| word.chars().count() > 1).collect();
    let in_any_spelling = |word: &&str| format!("{}|{}", escape(word), escape(&fold(word)));
    let any_word = Vec::from_iter(words.iter().map(in_any_spelling)).join("|");

    let mut patterns = Vec::new();
    if words.len() > 1 {
        patterns.push(format!(
            "(?i:(?:{any_word})(?:(?:[ _.-]?|, ?|&#x27;)(?:{any_word}))+)"
        ));
    }
    let user = student.email.split('@').next().unwrap_or_default();
    for id in [student.id.as_str(), user] {
        if id.chars().count() >= SHORTEST_ID {
            patterns.push(format!("(?i:{})", escape(id)));
        }
    }
    for word in words {
        let plain = fold(word);
        let (initial, rest) = plain.split_at(plain.ceil_char_boundary(1));
        let plain = initial.to_uppercase() + rest;
        patterns.push(format!(r"\b(?:{}|{})\b", escape(word), escape(&plain)));
    }
    patterns
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_hidden_and_the_code_stays_readable() {
        let student = StudentEntry {
            id: "zlong7".to_owned(),
            name: "Zoë Long".to_owned(),
            ..StudentEntry::default()
        };
        for (text, expected) in [
            ("by Zoë Long (ZLONG7)", "by # (#)"),
            ("LONG, ZOE; zoe_long.c; lab1_zlong7.c", "#; #.c; lab1_#.c"),
            (
                "Hi, I am Zoe. long total; Longer",
                "Hi, I am #. long total; Longer",
            ),
            ("<a id=\"zlong7\">&lt;", "<a id=\"zlong7\">&lt;"),
        ] {
            let page = hide_names(&format!("<main>{text}</main>"), &[&student]).unwrap();
            assert_eq!(page.replace(BLOT, "#"), format!("<main>{expected}</main>"));
        }
    }
}
