//! Criteria that require others, and submissions with several programs.

mod common;

use common::{criterion, folder_with, grade, lost, report};
use predicates::str::contains;
use serde_json::Value;

const TWICE: &str = "print(2 * int(input()))";
const HALF: &str = "from sums import half\nfor _ in [1]:\n    print(half(int(input())))";
const SUMS: (&str, &str) = ("sums.py", "def half(n):\n    return n // 2");

fn number(id: &str, value: &str, keys: &str) -> String {
    format!(
        "[[criterion]]\nid = '{id}'\npoints = 1\ncases = [{{ n = 8 }}]\ninput = ['{{{{ n }}}}']\ncheck = [{{ number = '{value}' }}]\n{keys}\n"
    )
}

fn graded(criteria: &[String], files: &[(&str, &str)]) -> Value {
    let spec = folder_with(&[("spec.toml", format!("format = 1\n{}", criteria.concat()))]);
    report(spec.path().join("spec.toml"), folder_with(files).path())
}

#[test]
fn a_criterion_counts_only_with_those_that_it_requires() {
    let criteria = [
        number("last", "2 * n", "requires = 'next'"),
        number("right", "2 * n", ""),
        number("wrong", "3 * n", "title = 'Triples'"),
        number("next", "2 * n", "requires = ['right', 'wrong']"),
        number("free", "2 * n", "requires = ['right']"),
        "[[criterion]]\nid = 'style'\npoints = 1\nreview = true\n".into(),
        number("waits", "2 * n", "requires = 'style'"),
    ];
    let report = graded(&criteria, &[("a.py", TWICE)]);
    assert_eq!(lost(&report), ["last", "wrong", "next"]);
    assert_eq!(
        criterion(&report, "next")["message"],
        "This needs full points for \"Triples\" first."
    );
    assert_eq!(criterion(&report, "waits")["status"], "review");
    assert_eq!(report["score"], 2);
}

#[test]
fn a_slip_in_these_keys_is_the_spec_s_error() {
    for (criteria, words) in [
        (
            number("one", "n", "requires = 'tow'") + &number("two", "n", ""),
            "`two`",
        ),
        (
            number("one", "n", "requires = 'two'") + &number("two", "n", "requires = 'one'"),
            "circle",
        ),
        (
            number("one", "n", "program = 'a.py'\ncall = 'f()'"),
            "takes no `program`",
        ),
    ] {
        let folder = folder_with(&[("spec.toml", format!("format = 1\n{criteria}"))]);
        grade()
            .current_dir(&folder)
            .args(["--spec", "spec.toml", "."])
            .assert()
            .code(2)
            .stderr(contains(words));
    }
}

#[test]
fn the_students_spec_keeps_a_criterion_that_requires_another() {
    let spec = format!(
        "format = 1\n{}{}",
        number("one", "2 * n", ""),
        number("two", "2 * n", "requires = 'one'")
    );
    let folder = folder_with(&[("spec.toml", &*spec), ("a.py", TWICE)]);
    grade()
        .current_dir(&folder)
        .args([
            "export",
            "student",
            "--spec",
            "spec.toml",
            "--out",
            "out/spec.toml",
        ])
        .assert()
        .success();
    assert_eq!(
        report(
            folder.path().join("out/spec.toml"),
            folder.path().join("a.py")
        )["score"],
        2
    );
}

#[test]
fn each_program_earns_its_own_points() {
    let criteria = [
        number("twice", "2 * n", "program = 'twice.py'\nsource = [{ forbids = ['loops'] }]"),
        number("half", "n // 2", "program = 'half'"),
        "[[criterion]]\nid = 'loops'\npoints = 1\nprogram = 'half'\nsource = [{ requires = ['loops'] }]".into(),
    ];
    for name in ["half.py", "Half-1.py", "part2.py"] {
        let report = graded(&criteria, &[("twice.py", TWICE), (name, HALF), SUMS]);
        assert_eq!(report["score"], 3, "{report:#}");
        assert_eq!(
            report["notes"].to_string().contains("was taken for half"),
            name != "half.py"
        );
    }
    let broken = graded(
        &criteria,
        &[("twice.py", "print(2 *"), ("half.py", HALF), SUMS],
    );
    assert_eq!(lost(&broken), ["twice"]);
    let alone = graded(&criteria, &[("twice.py", TWICE)]);
    assert_eq!(lost(&alone), ["half", "loops"]);
    assert!(
        criterion(&alone, "half")["message"]
            .as_str()
            .unwrap()
            .contains("has no half"),
        "{alone:#}"
    );
}

#[test]
fn a_makefile_may_build_several_programs() {
    let source = |sum| {
        format!(
            "#include <stdio.h>\nint main() {{ int n; scanf(\"%d\", &n); printf(\"%d\", {sum}); }}"
        )
    };
    let criteria = [
        "build = { command = 'make', run = './twice' }\n".into(),
        number("twice", "2 * n", ""),
        number("half", "n // 2", "program = './half'"),
    ];
    let files = [
        ("Makefile", "all: twice half"),
        ("twice.c", &source("2 * n")),
        ("half.c", &source("n / 2")),
    ];
    assert_eq!(graded(&criteria, &files)["score"], 2);
}
