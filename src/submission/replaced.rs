//! The student's files in whose place the spec has its own.

use crate::files::File;
use crate::spec::Spec;

/// A note for each of `files` that the spec replaces with other content.
pub fn notes(files: &[File], spec: &Spec) -> Vec<String> {
    let mut supplied = spec.origin.files_at(&spec.build.files);
    supplied.extend(spec.unit_test_files());
    let is_namesake = |file: &File, own: &File| own.path.eq_ignore_ascii_case(file.name());
    let differs = |file: &&File| {
        let mut namesakes = supplied
            .iter()
            .filter(|own| is_namesake(file, own))
            .peekable();
        namesakes.peek().is_some() && namesakes.all(|own| !lines(own).eq(lines(file)))
    };
    let note = |file: &File| {
        format!(
            "The assignment's own {} was used in place of the submitted one.",
            file.name()
        )
    };
    let mut notes = Vec::from_iter(files.iter().filter(differs).map(note));
    notes.dedup();
    notes
}

fn lines(file: &File) -> impl Iterator<Item = &[u8]> {
    let lines = file.bytes.trim_ascii_end().split(|&byte| byte == b'\n');
    lines.map(<[u8]>::trim_ascii_end)
}
