//! Finding a student by an id or a name that has been through an LMS, a zip or a spreadsheet.

use std::collections::HashMap;

use anyhow::{Result, bail};
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Finds students, who are numbered in the order in which they were added.
#[derive(Default)]
pub struct StudentIndex {
    ids: Vec<String>,
    by_key: HashMap<Key, Vec<usize>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Exact(String),
    Loose(String),
    Name(Vec<String>),
}

impl StudentIndex {
    /// Adds the next student, with any other ids that they have, and their name or `""`.
    pub fn add(&mut self, id: &str, other_ids: &[String], name: &str) {
        self.ids.push(id.to_owned());
        self.add_key(Key::Exact(id.to_owned()));
        self.add_key(Key::Loose(loose_id(id)));
        self.add_name(name);
        for id in other_ids {
            self.add_key(Key::Loose(loose_id(id)));
            // Some sites put a user name or a student number beside the name.
            if !name.is_empty() {
                self.add_name(&format!("{name} {id}"));
            }
        }
    }

    /// Gives the student who was added last a further name, such as that of a group's member.
    pub fn add_name(&mut self, name: &str) {
        if !name.is_empty() {
            self.add_key(Key::Name(name_words(name)));
        }
    }

    fn add_key(&mut self, key: Key) {
        let (students, last) = (self.by_key.entry(key).or_default(), self.ids.len() - 1);
        if students.last() != Some(&last) {
            students.push(last);
        }
    }

    /// Lists whom `text` fits best: as an exact id, else as a loose one, else as a name.
    pub fn candidates(&self, text: &str) -> &[usize] {
        let exact = self.by_key.get(&Key::Exact(text.to_owned()));
        let by_id = exact.or_else(|| self.by_key.get(&Key::Loose(loose_id(text))));
        by_id.map_or_else(|| self.named(text), Vec::as_slice)
    }

    pub fn named(&self, name: &str) -> &[usize] {
        let found = self.by_key.get(&Key::Name(name_words(name)));
        found.map_or(&[], Vec::as_slice)
    }

    /// Finds the student whom `text` names. If it fits several, the error lists their ids.
    pub fn find(&self, text: &str) -> Result<Option<usize>> {
        match self.candidates(text) {
            several @ [_, _, ..] => {
                let ids = several.iter().map(|&at| &self.ids[at]).join(", ");
                bail!("`{text}` fits several students: {ids}")
            }
            one => Ok(one.first().copied()),
        }
    }
}

/// Strips an id of what spreadsheets and exports change: letter case, a `#`, leading zeros, `.0`.
pub fn loose_id(id: &str) -> String {
    let id = without_decimals(id.trim().trim_start_matches('#'));
    if !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit()) {
        return format!("{:0>1}", id.trim_start_matches('0'));
    }
    id.nfkc().collect::<String>().to_lowercase()
}

/// Makes `5000` of `5000.0`, as a spreadsheet or a script may save an id. Anything else stays.
pub fn without_decimals(id: &str) -> &str {
    match id.split_once(['.', ',']) {
        // With three zeros it may be a thousands separator.
        Some((whole, "0" | "00")) if whole.parse::<u128>().is_ok() => whole,
        _ => id,
    }
}

/// Keeps only the letters and digits of a name, in lower case and without accents.
pub fn letters_of(name: &str) -> String {
    let letters = name
        .nfd()
        .filter(|&c| c.is_alphanumeric() && !is_combining_mark(c));
    letters.flat_map(char::to_lowercase).collect()
}

/// Splits a name into sorted words, without case, accents or the punctuation that file names lose.
pub fn name_words(name: &str) -> Vec<String> {
    let plain: String = name
        .nfd()
        .filter(|&c| !is_combining_mark(c) && !"'’.".contains(c))
        .collect();
    let words = plain.split(|c: char| !c.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty());
    words.map(str::to_lowercase).sorted().collect()
}
