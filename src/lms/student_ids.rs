//! Finding a student by an id or a name that has been through an LMS, a zip or a spreadsheet.

use std::collections::HashMap;

use anyhow::{Result, bail};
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
        let mut keys = vec![Key::Exact(id.to_owned()), Key::Loose(loose_id(id))];
        keys.extend(other_ids.iter().map(|id| Key::Loose(loose_id(id))));
        if !name.is_empty() {
            // Some sites put a user name or a student number beside the name.
            let beside = other_ids.iter().map(String::as_str).chain([""]);
            keys.extend(beside.map(|id| Key::Name(name_words(&format!("{name} {id}")))));
        }
        for key in keys {
            let students = self.by_key.entry(key).or_default();
            if students.last() != Some(&self.ids.len()) {
                students.push(self.ids.len());
            }
        }
        self.ids.push(id.to_owned());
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
                let ids = Vec::from_iter(several.iter().map(|&at| self.ids[at].as_str()));
                bail!("`{text}` fits several students: {}", ids.join(", "))
            }
            one => Ok(one.first().copied()),
        }
    }
}

/// Strips an id of what spreadsheets and exports change: letter case, a `#` and leading zeros.
pub fn loose_id(id: &str) -> String {
    let id = id.trim().trim_start_matches('#');
    if !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit()) {
        return format!("{:0>1}", id.trim_start_matches('0'));
    }
    id.nfkc().collect::<String>().to_lowercase()
}

/// Splits a name into sorted words, without case, accents or the punctuation that file names lose.
pub fn name_words(name: &str) -> Vec<String> {
    let plain: String = name
        .nfd()
        .filter(|&c| !is_combining_mark(c) && !"'’.".contains(c))
        .collect();
    let mut words: Vec<String> = plain
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect();
    words.sort();
    words
}
