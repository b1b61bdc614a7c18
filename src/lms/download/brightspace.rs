//! Brightspace: `<user id>-<assignment id> - <name> - <time>`, as a folder or as a prefix.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::Regex;

use super::container::Entry;
use super::{Attempt, Sorted, pattern};

/// A name may hold ` - `, so the time is the first part with a year and a clock in it.
static STORED_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"[^/-]*20[0-9]{2}[^/]*?[0-9]{2}[^/]*?";
    pattern(&format!(
        r"^([0-9]+)-[0-9]+ - ([^/]+?) - ({time})(?:/| - )(.+)$"
    ))
});

/// `120 AM` is 1:20.
static CLOCK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\s([0-9]{1,2})[:_]?([0-9]{2})\s*([ap]m)?$"));

pub fn is_theirs(path: &str) -> bool {
    STORED_NAME.is_match(path)
}

fn parse_time(text: &str) -> Option<DateTime> {
    let text = CLOCK.replace(text, " $1:$2 $3");
    let utc = jiff::tz::TimeZone::UTC;
    Some(utc.to_datetime(crate::lms::parse_time(&text, &utc).ok()?))
}

pub fn sort(entries: Vec<Entry>) -> Sorted {
    let mut sorted = Sorted::default();
    let mut attempts: BTreeMap<_, BTreeMap<&str, Attempt>> = BTreeMap::new();
    for entry in &entries {
        let Some(parts) = STORED_NAME.captures(&entry.path) else {
            // The index holds the students' comments.
            if entry.path != "index.html" {
                sorted.strays.push(entry.path.clone());
            }
            continue;
        };
        let (_, [id, name, time, file]) = parts.extract();
        sorted.student(id, name);
        let attempt = attempts.entry(id).or_default().entry(time).or_default();
        attempt.time = parse_time(time);
        attempt.files.push((file.to_owned(), entry.clone()));
    }
    for (id, by_time) in attempts {
        let student = sorted.student(id, "");
        student.attempts = by_time.into_values().collect();
        if student
            .attempts
            .iter()
            .all(|attempt| attempt.time.is_some())
        {
            student.attempts.sort_by_key(|attempt| attempt.time);
        } else {
            student.unordered = student.attempts.len() > 1;
        }
    }
    sorted
}
