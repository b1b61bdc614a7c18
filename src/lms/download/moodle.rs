//! Moodle: `<name>_<participant number>_assignsubmission_file`, as a folder or as a prefix.

use std::sync::LazyLock;

use regex::Regex;

use super::container::Entry;
use super::{Sorted, pattern};

static STORED_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([^/]*?)_([0-9]+)_assignsubmission_([a-z]+)(?:_?/|_)(.+)$"));

pub fn is_theirs(path: &str) -> bool {
    STORED_NAME.is_match(path)
}

pub fn sort(entries: Vec<Entry>) -> Sorted {
    let mut sorted = Sorted::default();
    for entry in &entries {
        let Some(parts) = STORED_NAME.captures(&entry.path) else {
            sorted.strays.push(entry.path.clone());
            continue;
        };
        let (_, [name, number, kind, file]) = parts.extract();
        // Blind marking calls everyone by this word.
        let name = if name == "Participant" { "" } else { name };
        let attempt = &mut sorted.student(number, name).attempts[0];
        if kind == "file" {
            attempt.files.push((file.to_owned(), entry.clone()));
        }
    }
    sorted
}
