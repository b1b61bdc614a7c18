//! Moodle's ids. The participant number is in a download's `<name>_<number>_assignsubmission_file`,
//! which is a folder or a prefix, and in a worksheet's `Participant <number>`. The `Default group`
//! has no number, so its name is its id.

use regex::{Regex, regex};

use super::FilesByStudent;
use super::container::StoredFile;

pub fn stored_name() -> &'static Regex {
    regex!(r"^([^/]*?)(_[0-9]+|)_assignsubmission_([a-z]+)(?:_?/|_)(.+)$")
}

pub(super) fn group_by_student(entries: Vec<StoredFile>) -> FilesByStudent {
    let mut class = FilesByStudent::default();
    for entry in &entries {
        let Some(parts) = stored_name().captures(&entry.path) else {
            class.unclaimed_files.push(entry.path.clone());
            continue;
        };
        let (_, [name, number, kind, file]) = parts.extract();
        let number = number.strip_prefix('_');
        // Moodle's import splits at `_`, and takes the number that its own download has.
        let feedback_name = number.map(|number| {
            let name = name.replace('_', " ");
            format!("{name}_{number}_assignsubmission_file_feedback.html")
        });
        let id = number.unwrap_or(name);
        // Blind marking calls everyone by this word.
        let student = class.student(id, if name == "Participant" { "" } else { name });
        student.feedback_name = feedback_name;
        let attempt = &mut student.attempts[0];
        if kind == "file" {
            attempt.files.push((file.to_owned(), entry.clone()));
        }
    }
    class
}

/// Gives the number in `Participant 5021`, in any language.
pub fn participant_number(identifier: &str) -> Option<&str> {
    let word = identifier.trim_end_matches(|c: char| c.is_ascii_digit());
    Some(&identifier[word.len()..]).filter(|number| !number.is_empty())
}
