//! Setting a student's unit tests apart from the program.

use super::MAX_SOURCE_BYTES;
use crate::files::File;
use crate::language::unit_tests::has_tests;
use crate::language::{SourceFile, code_in};
use crate::spec::Spec;

/// Takes the files of tests out of `files`, and returns those that the student wrote.
/// A file of tests has `test` in its name; copies of the spec's own are dropped. Where the
/// tests are scored, copies of the files that they use come with them.
pub fn take(files: &mut Vec<File>, spec: &Spec) -> Vec<File> {
    if !spec.has_tasks() {
        return Vec::new();
    }
    let supplied = spec.unit_test_files();
    let is_named = |file: &File| {
        file.stem().to_lowercase().contains("test") && file.bytes.len() <= MAX_SOURCE_BYTES
    };
    let holds_tests = |file: &File| is_named(file) && has_tests(file);
    let scores_tests = spec
        .criteria
        .iter()
        .any(|criterion| criterion.student_tests.is_some());
    // A lone prime_test.py with a function test_prime is the program.
    if !scores_tests && code_in(&*files).count() < 2 {
        return Vec::new();
    }
    let is_fixtures = |file: &File| file.name() == "conftest.py";
    let taken = files.extract_if(.., |file| holds_tests(file) || is_fixtures(file));
    let mut own: Vec<File> = taken.map(|file| by_name(&file)).collect();
    let is_copy = |file: &File| {
        supplied
            .iter()
            .any(|it| it.path == file.path && it.text() == file.text())
    };
    own.retain(|file| !is_copy(file));
    if scores_tests {
        add_used(&mut own, files);
    }
    own.sort_by(|a, b| a.path.cmp(&b.path));
    own.dedup_by(|a, b| a.path == b.path);
    own
}

/// A source file under its bare name, with no dot that would keep it from being imported.
fn by_name(file: &File) -> File {
    let name = format!("{}.{}", file.stem().replace('.', "_"), file.extension());
    File::new(name, file.text().as_bytes())
}

/// Adds the source and data files that `tests` name, and those that these name in turn.
fn add_used(tests: &mut Vec<File>, files: &[File]) {
    let is_small = |file: &&File| file.bytes.len() <= MAX_SOURCE_BYTES;
    let mut rest: Vec<&File> = files.iter().filter(is_small).collect();
    let mut next = 0;
    while let Some(user) = tests.get(next).cloned() {
        next += 1;
        if user.language().is_none() {
            continue;
        }
        let (text, source) = (user.text(), SourceFile::read(&user));
        let is_used = |file: &mut &File| match file.language() {
            None => text.contains(file.name()),
            // Java tests mention `Test`, but mean the annotation.
            _ if file.stem() == "Test" => false,
            language => {
                language == user.language()
                    && (source.mentions.contains(file.stem())
                        || source.includes.iter().any(|name| name == file.stem()))
            }
        };
        tests.extend(
            rest.extract_if(.., is_used)
                .map(|file| match file.language() {
                    None => file.clone(),
                    Some(_) => by_name(file),
                }),
        );
    }
}
