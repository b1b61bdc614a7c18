//! Brightspace: `<user id>-<assignment id> - <name> - <time>`, as a folder or as a prefix.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::{Regex, regex};

use super::container::StoredFile;
use super::{Attempt, FilesByStudent, pattern};

/// Splits a path. A name may hold ` - ` and a student number, so the time is the first part with a
/// year and a clock. Some sites put no space before its dash.
static STORED_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let before_year = r"(?:[^/-]*[^/0-9-]|[0-9]{1,2}-\w+-)?";
    let time = format!(r"{before_year}20[0-9]{{2}}[^/0-9][^/]*?[0-9]{{2}}[^/]*?");
    pattern(&format!(
        r"^([0-9]+)-[0-9]+ - ([^/]+?) ?- ({time})(?:/| - )(.+)$"
    ))
});

pub fn recognises(path: &str) -> bool {
    STORED_NAME.is_match(path)
}

fn parse_time(text: &str) -> Option<DateTime> {
    // The time of day: `120 AM` is 1:20.
    let clock = regex!(r"(?i)\s([0-9]{1,2})[:_.]?([0-9]{2})\s*([ap]\.?m\.?)?$");
    let text = clock.replace(text, " $1:$2 $3");
    let utc = jiff::tz::TimeZone::UTC;
    Some(utc.to_datetime(crate::lms::parse_time(&text, &utc).ok()?))
}

pub fn group_by_student(entries: Vec<StoredFile>) -> FilesByStudent {
    let mut class = FilesByStudent::default();
    let mut attempts: BTreeMap<_, BTreeMap<&str, Attempt>> = BTreeMap::new();
    for entry in &entries {
        let Some(parts) = STORED_NAME.captures(&entry.path) else {
            // The index holds the students' comments.
            if entry.path != "index.html" {
                class.unclaimed_files.push(entry.path.clone());
            }
            continue;
        };
        let (_, [id, name, time, file]) = parts.extract();
        let prefix = &entry.path[..entry.path.len() - file.len()];
        class.student(id, name).feedback_name = Some(format!("{prefix}feedback.html"));
        let attempt = attempts.entry(id).or_default().entry(time).or_default();
        attempt.time = parse_time(time);
        attempt.files.push((file.to_owned(), entry.clone()));
    }
    for (id, by_time) in attempts {
        let student = class.student(id, "");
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
    class
}
