//! No expression or template of a spec can stall the grader, or end a batch.

mod common;

use common::{folder_with, grade};
use predicates::str::contains;
use serde_json::Value;

fn assert_refused(keys: &str, reason: &str) {
    let spec = format!(
        "format = 1\n[[criterion]]\nid = 'it'\npoints = 1\ndialogue = 'd'\ncheck = [{{ ends = true }}]\n\
         [dialogue.d]\ncases = [{{ n = 100000 }}]\n{keys}"
    );
    let folder = folder_with(&[("spec.toml", spec)]);
    grade()
        .current_dir(&folder)
        .args(["--spec", "spec.toml", "--", "true"])
        .assert()
        .code(2)
        .stderr(contains(reason))
        .stderr(contains("spec.toml:"));
}

#[test]
fn work_is_limited() {
    let loops = "{% for a in range(n) %}{% for b in range(n) %}{% endfor %}{% endfor %}";
    assert_refused(&format!("input = '{loops}'"), "too many steps");
    assert_refused(
        "define.x = \"'a' | indent(n ** 3, true)\"",
        "too much memory",
    );
}

#[test]
fn the_size_of_a_result_is_limited() {
    assert_refused("define.x = '[[0] * n] * n'", "too large");
    assert_refused("files.a = \"{{ 'a' * n * 50 }}.\"", "too large");
    assert_refused("files.a = \"{{ 'a' * n * 30 }}.\"\nrepeat = 2000", "in all");
}

#[test]
fn nesting_is_limited() {
    let chain = ["n"; 50_000].join(" + ");
    assert_refused(&format!("define.x = '{chain}'"), "chains more than");
    assert_refused(
        &format!("input = 'a {{{{ {chain} }}}}'"),
        "chains more than",
    );
    let nested = format!("define.x = '{}n{}'", "[".repeat(40), "]".repeat(40));
    assert_refused(&nested, "deeply nested");
}

#[test]
fn a_long_list_is_no_chain() {
    let list = ["-1"; 5000].join(", ");
    let spec = format!(
        "format = 1\n[[criterion]]\nid = 'it'\npoints = 1\ncheck = [{{ number = '[{list}] | sum' }}]"
    );
    let folder = folder_with(&[("spec.toml", spec)]);
    let words = ["--spec", "spec.toml", "--", "echo", "-5000"];
    grade().current_dir(&folder).args(words).assert().success();
}

#[test]
fn an_absurd_number_from_one_student_goes_to_a_person() {
    let spec = "format = 1\nread.place.number.label = 'place'
        [[criterion]]\nid = 'claim'\npoints = 1\ninput = 5
        check = [{ that = \"'^' | indent(place | int, true) in lines\" }]
        [[criterion]]\nid = 'picture'\npoints = 1\ninput = 5
        check = [{ exact = \"{{ '^' | indent(place | int, true) }}\" }]";
    let folder = folder_with(&[
        ("spec.toml", spec),
        ("class/ash.py", "print('place', int(input()) ** 17, '\\n^')"),
        ("class/birch.py", "print('place', input(), '\\n     ^')"),
    ]);
    let words = "batch --spec spec.toml class --out out".split(' ');
    grade().current_dir(&folder).args(words).assert().success();
    let results = std::fs::read(folder.path().join("out/results.json")).unwrap();
    let results: Value = serde_json::from_slice(&results).unwrap();
    assert_eq!(results["students"][0]["report"]["pending"], 2);
    assert_eq!(results["students"][1]["report"]["score"], 2);
}
