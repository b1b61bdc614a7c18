//! `grade init`: the starter, and specs that are drafted from a solution.

mod common;

use std::fs;

use assert_cmd::Command;
use common::{folder_with, grade};
use predicates::prelude::*;
use predicates::str::contains;
use tempfile::TempDir;

fn grade_in(folder: &TempDir, words: &str) -> Command {
    let mut command = grade();
    command.current_dir(folder).args(words.split(' '));
    command
}

#[test]
fn the_starter_grades_links_its_schema_and_replaces_nothing() {
    let folder = folder_with(&[("add.py", "print(int(input()) + int(input()))")]);
    grade_in(&folder, "init sums").assert().success();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("sums.toml").starts_with("#:schema ./grade.schema.json\n"));
    assert!(read("grade.schema.json").contains("\"criterion\""));
    let graded = grade_in(&folder, "--spec sums.toml add.py").assert();
    graded.success().stdout(contains("Score: 8/10"));
    let again = grade_in(&folder, "init sums.toml").assert();
    again.code(2).stderr(contains("already exists"));
}

const AREA: &str = "w = int(input('Width? '))\nh = int(input('Height? '))\n\
    print(f'The area of {w} by {h} is {w * h}' if w > 0 else 'That is too small.')\n";

#[test]
fn playing_with_the_solution_makes_checks_of_its_answers_and_not_of_its_words() {
    let folder = folder_with(&[
        ("model.py", AREA),
        (
            "terse.py",
            "a, b = int(input()), int(input())\nprint(a * b if a > 0 else 'Nope')",
        ),
        ("wrong.py", &AREA.replace("w * h", "w + h")),
    ]);
    grade_in(&folder, "init area --from model.py")
        .write_stdin("3\n7\n12\n5\n-2\n4\n")
        .assert()
        .success()
        .stdout(contains("Height?").and(contains("Wrote area.toml")));
    grade_in(&folder, "--spec area.toml terse.py")
        .assert()
        .success();
    let wrong = grade_in(&folder, "--spec area.toml wrong.py").assert();
    wrong.code(1).stdout(contains("Score: 1/3"));
}

#[test]
fn a_yes_and_a_no_become_a_verdict_in_any_words() {
    let says = |yes: &str, no: &str| format!("print('{yes}' if int(input()) % 7 == 0 else '{no}')");
    let folder = folder_with(&[
        (
            "model.py",
            says("It is a multiple.", "It is not a multiple."),
        ),
        ("short.py", says("Yes", "No")),
        ("swapped.py", says("No", "Yes")),
        ("a", "14\r\n".into()),
        ("b", "\u{feff}49".into()),
        ("c", "15\n".into()),
        ("d", "3\n".into()),
    ]);
    grade_in(&folder, "init seven --from model.py --inputs a b c d")
        .assert()
        .success();
    grade_in(&folder, "--spec seven.toml short.py")
        .assert()
        .success();
    let swapped = grade_in(&folder, "--spec seven.toml swapped.py").assert();
    swapped.code(1).stdout(contains("Score: 0/4"));
}

#[test]
fn a_solution_that_crashes_gives_no_spec() {
    let folder = folder_with(&[("model.py", AREA), ("words", "wide\n")]);
    let drafted = grade_in(&folder, "init area --from model.py --inputs words").assert();
    drafted.code(2).stderr(contains("crashes"));
    assert!(!folder.path().join("area.toml").exists());
}
