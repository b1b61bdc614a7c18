//! `grade verify`: no hole is found in a spec that ships, and each kind of hole is found.

mod common;

use std::fs;

use assert_cmd::assert::Assert;
use common::{folder_with, grade, project};
use predicates::prelude::*;
use predicates::str::contains;

macro_rules! without_holes {
    ($($name:ident: $spec:literal,)*) => {$(
        #[test]
        fn $name() {
            let no_hole = contains(": no hole found.").and(contains(" 0 escaped"));
            grade().args(["verify", "--spec", $spec]).assert().success().stdout(no_hole);
        }
    )*};
}

without_holes! {
    magic_has_no_hole: "specs/magic.toml",
    mind_reader_has_no_hole: "specs/mind-reader.toml",
    square_tester_has_no_hole: "specs/square-tester.toml",
    change_has_no_hole: "specs/examples/change.toml",
    guess_has_no_hole: "specs/examples/guess.toml",
    pyramid_has_no_hole: "specs/examples/pyramid.toml",
    statistics_has_no_hole: "specs/examples/statistics.toml",
    word_count_has_no_hole: "specs/examples/word-count.toml",
    add_has_no_hole: "specs/examples/add.toml",
    cipher_has_no_hole: "specs/examples/cipher.toml",
    queue_has_no_hole: "specs/examples/queue.toml",
    account_has_no_hole: "specs/examples/account.toml",
    dates_has_no_hole: "specs/examples/dates.toml",
}

#[test]
fn specs_that_were_written_from_the_manual_grade_their_samples_as_listed() {
    for name in ["grades", "bank"] {
        let spec = format!("tests/fixtures/specs/{name}.toml");
        let verified = grade()
            .args(["verify", "--mutants", "0", "--spec", &spec])
            .assert();
        verified
            .success()
            .stdout(contains("4 of 4 graded as listed"));
    }
}

#[test]
fn a_mutant_shows_that_the_anti_diagonal_case_is_missing() {
    let spec = fs::read_to_string(project("specs/square-tester.toml")).unwrap();
    let (without_samples, _) = spec.split_once("[verify]").unwrap();
    let lines = without_samples.lines();
    let kept: Vec<_> = lines
        .filter(|line| !line.contains("the other diagonal wrong"))
        .collect();
    let folder = folder_with(&[("spec.toml", kept.join("\n"))]);
    grade()
        .args(["verify", "--spec"])
        .arg(folder.path().join("spec.toml"))
        .args(["--solution", "reference/square-tester/solution"])
        .args(["--mutants", "8"])
        .assert()
        .code(1)
        .stdout(contains("differs on input that no case has").and(contains("sum(n - 1, n - 1)")));
}

const DOUBLER: &str = r#"#include <stdio.h>
int main(void) {
    int n;
    scanf("%d", &n);
    if (n > 5)
        printf("Twice that is %d\n", n + n);
    else
        printf("Half that is %d\n", n / 2);
}
"#;

/// Verifies a spec for [`DOUBLER`], whose one criterion goes on with `rest`.
fn verified(inputs: &str, rest: &str) -> Assert {
    let spec = format!(
        "format = 1\nsolution = 'main.c'\ndialogue.d = {{ each.n = {inputs}, input = '{{{{ n }}}}' }}\n\
         [[criterion]]\nid = 'it'\npoints = 1\ndialogue = 'd'\n{rest}"
    );
    let folder = folder_with(&[("spec.toml", &*spec), ("main.c", DOUBLER)]);
    let mut command = grade();
    command.current_dir(&folder);
    command.args(["verify", "--spec", "spec.toml"]).assert()
}

const RIGHT: &str = "check = [{ number = 'n * 2 if n > 5 else n // 2' }]\n";

#[test]
fn a_solution_that_loses_points_is_a_hole() {
    verified("[4, 9]", "check = [{ number = 'n * 2' }]")
        .code(1)
        .stdout(contains("the solution loses `it`"));
}

#[test]
fn a_missing_boundary_case_is_a_hole_until_it_is_added_or_marked_harmless() {
    verified("[3, 9]", RIGHT)
        .code(1)
        .stdout(contains("+ if (n >= 5)").and(contains("input     5")));
    verified("[3, 5, 6, 9]", RIGHT).success();
    let harmless = "[verify]\nharmless = [{ code = 'n > 5', why = 'the bound is free' }]";
    verified("[4, 9]", &format!("{RIGHT}{harmless}"))
        .success()
        .stdout(contains("marked harmless"));
}

#[test]
fn a_criterion_that_rests_on_wording_gets_a_warning() {
    let check = "check = [{ number = 'n * 2 if n > 5 else n // 2' }, { text = 'that is' }]";
    verified("[3, 5, 6, 9]", check)
        .success()
        .stdout(contains("`it` depends on the solution's wording"));
}

#[test]
fn a_sample_that_keeps_its_points_is_a_hole() {
    let sample = "[verify]\nsamples = [{ code = 'n + n', becomes = '2 * n', loses = ['it'] }]";
    verified("[3, 5, 6, 9]", &format!("{RIGHT}{sample}"))
        .code(1)
        .stdout(contains("`it`, which it should lose"));
}

#[test]
fn a_spec_with_no_solution_cannot_be_tested() {
    let command = ["verify", "--spec", "spec.toml"];
    let spec = "format = 1\n[[criterion]]\nid = 'it'\npoints = 1\nreview = true";
    let folder = folder_with(&[("spec.toml", spec)]);
    grade()
        .current_dir(&folder)
        .args(command)
        .assert()
        .code(2)
        .stderr(contains("--solution"));
}

/// Verifies a spec whose solution is this Python, and whose one criterion has these keys.
fn verified_against(solution: &str, keys: &str) -> Assert {
    let spec =
        format!("format = 1\nsolution = 'main.py'\n[[criterion]]\nid = 'it'\npoints = 1\n{keys}");
    let folder = folder_with(&[("spec.toml", &*spec), ("main.py", solution)]);
    let mut command = grade();
    command.current_dir(&folder);
    command.args(["verify", "--spec", "spec.toml"]).assert()
}

#[test]
fn a_bound_beyond_the_last_case_is_a_hole() {
    verified("[2, 4]", RIGHT)
        .code(1)
        .stdout(contains("+ if (0)").and(contains("input     6")));
}

#[test]
fn a_kind_of_input_that_the_solution_handles_and_the_cases_lack_is_a_hole() {
    for (solution, keys, told) in [
        (
            "print('Size', abs(int(input())) + 7)",
            "cases = [{ n = 4 }]\ninput = '{{ n }}'\ncheck = [{ number = 'n + 7' }]",
            "input     -4",
        ),
        (
            "words = input().split()\nprint(len(words) if words else 'Nothing')",
            "input = 'a b'\ncheck = [{ number = 2 }]",
            "input     (Enter)",
        ),
        (
            "import sys\nprint(sys.argv[1].lower().count('a'))",
            "args = 'banana'\ncheck = [{ number = 3 }]",
            "arguments BANANA",
        ),
    ] {
        verified_against(solution, keys)
            .code(1)
            .stdout(contains(told));
    }
}

#[test]
fn a_wrong_word_among_the_rows_of_a_list_is_a_hole() {
    let solution = "for n in range(1, int(input()) + 1):\n    \
        print('Both' if n % 6 == 0 else 'Even' if n % 2 == 0 else 'Odd')";
    verified_against(solution, "input = 7\ncheck = [{ text = 'odd even odd' }]")
        .code(1)
        .stdout(contains("shows `Both`\n  mutant    shows `Even`"));
}

#[test]
fn a_tolerance_that_lets_a_wrong_method_through_is_a_hole() {
    let third = |tolerance| {
        let keys = format!("input = 50\ncheck = [{{ number = 16.67, tolerance = {tolerance} }}]");
        verified_against("print(f'{int(input()) / 3:.2f}')", &keys)
    };
    third(1.0).code(1).stdout(contains("lower the `tolerance`"));
    let tried = contains("probes").and(contains("zero, negative numbers"));
    third(0.01)
        .success()
        .stdout(contains("no hole found").and(tried));
}

#[test]
fn a_spec_that_wants_a_complaint_for_each_bad_input_is_unfair() {
    let spec = "format = 1\nsolution = 's.py'\n[[criterion]]\nid = 'why'\npoints = 1\ninput = '{{ n }}'\n\
        cases = [{ n = -1, kind = 'low' }, { n = 200, kind = 'high' }]\ncheck = [{ says = 'kind' }]";
    let solution =
        "if int(input()) < 0:\n    print('Error: too low')\nelse:\n    print('Error: too high')";
    let folder = folder_with(&[("spec.toml", spec), ("s.py", solution)]);
    let mut verify = grade();
    verify
        .current_dir(&folder)
        .args(["verify", "--mutants", "0", "--spec", "spec.toml"]);
    verify.assert().stdout(contains(
        "a program with one message for all bad input loses why",
    ));
}
