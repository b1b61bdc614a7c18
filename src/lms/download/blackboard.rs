//! Blackboard: `<title>_<user>_attempt_<time>.txt` is a receipt, and `..._<time>_<file>` a file.

use std::collections::{BTreeSet, HashMap};

use jiff::civil::DateTime;
use regex::regex;

use super::FilesByStudent;
use super::container::{Container, StoredFile};

const LARGEST_RECEIPT: u64 = 4 << 20;

struct StoredName<'a> {
    /// The title and the user name, either of which may hold `_`.
    stem: &'a str,
    time: DateTime,
    /// The file's name; `None` for a receipt.
    file: Option<&'a str>,
}

/// Splits a path. The word before the time is `attempt` only in English.
fn split(path: &str) -> Option<StoredName<'_>> {
    let pattern = regex!(r"^([^/]+?_[^/]+?)_[^_/0-9]+_([0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(.+))$");
    let parts = pattern.captures(path)?;
    Some(StoredName {
        stem: parts.get(1)?.as_str(),
        time: DateTime::strptime("%Y-%m-%d-%H-%M-%S", &parts[2]).ok()?,
        file: parts.get(3).map(|file| file.as_str()),
    })
}

pub fn recognises(path: &str) -> bool {
    split(path).is_some()
}

#[derive(Default)]
struct Receipt {
    name: String,
    user: String,
    /// The student's name for each file, and the name under which it is stored.
    files: Vec<(String, String)>,
}

impl Receipt {
    /// Reads a receipt by position, since the labels are translated.
    fn parse(text: &str) -> Option<Self> {
        let value = |line: &str| Some(line.split_once(':')?.1.trim().to_owned());
        let person = value(text.lines().next()?)?;
        let (name, user) = person.strip_suffix(')')?.rsplit_once('(')?;
        // Only the indented lines at the very end: a student's comment may hold anything.
        let lines = text.lines().rev().filter(|line| !line.trim().is_empty());
        let listed = lines.take_while(|line| line.starts_with(['\t', ' ']));
        let values: Vec<String> = listed.filter_map(value).collect();
        let pairs = values.chunks_exact(2);
        Some(Self {
            name: name.trim().to_owned(),
            user: user.to_owned(),
            files: pairs
                .map(|pair| (pair[1].clone(), pair[0].clone()))
                .collect(),
        })
    }
}

pub fn group_by_student(entries: Vec<StoredFile>, container: &Container) -> FilesByStudent {
    let named = || entries.iter().filter_map(|e| Some((split(&e.path)?, e)));
    let mut receipts = Vec::new();
    for (stored, entry) in named().filter(|(stored, _)| stored.file.is_none()) {
        let bytes = container.read(entry, LARGEST_RECEIPT).ok().flatten();
        let text = bytes.as_deref().map(|b| encoding_rs::UTF_8.decode(b).0);
        receipts.push((
            stored,
            text.and_then(|text| Receipt::parse(&text))
                .unwrap_or_default(),
        ));
    }
    let users = Users::learn(&receipts, named().map(|(stored, _)| stored.stem).collect());

    let mut class = FilesByStudent::default();
    let mut listed = HashMap::new();
    for (stored, receipt) in &receipts {
        let user = users.of(stored.stem);
        class.student(user, &receipt.name).attempt_at(stored.time);
        for (original, stored_as) in &receipt.files {
            listed.insert(stored_as.as_str(), (user, stored.time, original.as_str()));
        }
    }
    for entry in &entries {
        let by_name = match split(&entry.path) {
            Some(StoredName { file: None, .. }) => continue,
            Some(stored) => stored.file.map(|f| (users.of(stored.stem), stored.time, f)),
            None => None,
        };
        // A receipt holds a student's own words, so it cannot claim a file that names another.
        let by_receipt = listed.remove(entry.path.as_str());
        let by_receipt = by_receipt.filter(|claim| by_name.is_none_or(|named| named.0 == claim.0));
        let Some((user, time, name)) = by_receipt.or(by_name) else {
            class.unclaimed_files.push(entry.path.clone());
            continue;
        };
        let attempt = class.student(user, "").attempt_at(time);
        attempt.files.push((name.to_owned(), entry.clone()));
    }
    doubt_unseen_files(&mut class, listed.into_values().collect());
    class
}

/// Notes each file that a receipt lists and the download lacks. A stored name may have been
/// altered on the way, so the student's own name for it counts too.
fn doubt_unseen_files(class: &mut FilesByStudent, unseen: BTreeSet<(&str, DateTime, &str)>) {
    for (user, time, name) in unseen {
        let student = class.student(user, "");
        let files = &student.attempt_at(time).files;
        if !files.iter().any(|(seen, _)| seen == name) {
            let doubt = format!("The receipt lists {name}, which is not in the download.");
            student.doubts.push(doubt);
        }
    }
}

/// Tells the user name from the title in a stem.
struct Users<'a> {
    by_stem: HashMap<&'a str, &'a str>,
    /// The title, with its closing `_`.
    title: &'a str,
}

impl<'a> Users<'a> {
    fn learn(receipts: &'a [(StoredName<'a>, Receipt)], stems: BTreeSet<&'a str>) -> Self {
        let with_user = receipts.iter().filter(|(_, r)| !r.user.is_empty());
        let by_stem = with_user.clone().map(|(s, r)| (s.stem, r.user.as_str()));
        let from_receipt = with_user
            .filter_map(|(stored, receipt)| stored.stem.strip_suffix(&receipt.user))
            .find(|title| title.ends_with('_'));
        let first = stems.first().copied().unwrap_or_default();
        let shared = first
            .rmatch_indices('_')
            .map(|(position, _)| &first[..=position])
            .find(|title| stems.iter().all(|stem| stem.starts_with(title)));
        Self {
            by_stem: by_stem.collect(),
            title: from_receipt.or(shared).unwrap_or_default(),
        }
    }

    fn of(&self, stem: &'a str) -> &'a str {
        let from_receipt = self.by_stem.get(stem).copied();
        from_receipt
            .or(stem.strip_prefix(self.title))
            .unwrap_or(stem)
    }
}
