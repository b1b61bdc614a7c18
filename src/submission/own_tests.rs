//! Setting a student's unit tests apart from the program.

use super::MAX_SOURCE_BYTES;
use crate::files::{File, name_of};
use crate::language::driver::tests_in;
use crate::spec::Spec;

/// Takes the files of tests out of `files`, and returns those that the student wrote.
/// A file of tests has `test` in its name; copies of the spec's own are dropped.
pub fn take(files: &mut Vec<File>, spec: &Spec) -> Vec<File> {
    if !spec.has_tasks() {
        return Vec::new();
    }
    let supplied = || {
        spec.criteria
            .iter()
            .flat_map(|criterion| criterion.unit_tests.iter())
    };
    let is_named = |file: &File| {
        file.stem().to_lowercase().contains("test") && file.bytes.len() <= MAX_SOURCE_BYTES
    };
    let holds_tests = |file: &File| is_named(file) && !tests_in(file).is_empty();
    let scores_tests = spec
        .criteria
        .iter()
        .any(|criterion| criterion.student_tests.is_some());
    // A lone prime_test.py with a function test_prime is the program.
    if !scores_tests
        && files
            .iter()
            .filter(|file| file.language().is_some())
            .count()
            < 2
    {
        return Vec::new();
    }
    let is_fixtures = |file: &File| file.name() == "conftest.py";
    let taken = files.extract_if(.., |file| holds_tests(file) || is_fixtures(file));
    let mut own: Vec<File> = taken
        .map(|file| File::new(file.name(), file.text().as_bytes()))
        .collect();
    let is_copy = |file: &File| {
        supplied().any(|path| {
            name_of(path) == file.path
                && File::new("", &*spec.origin.files[path]).text() == file.text()
        })
    };
    own.retain(|file| !is_copy(file));
    own.sort_by(|a, b| a.path.cmp(&b.path));
    own.dedup_by(|a, b| a.path == b.path);
    own
}
