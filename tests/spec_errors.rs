//! A mistake in a spec is reported with its place, before anything runs.

mod common;

use common::{folder_with, grade, project, report};
use predicates::str::contains;

const SOUND: &str = r#"format = 1

[dialogue.sums]
cases = [{ a = 3, b = 4 }]
input = ["{{ a }}", "{{ b }}"]

[read]
table.grid = { rows = 2, columns = 2 }

[[criterion]]
id = "sum"
points = 10
dialogue = "sums"
check = [{ number = "a + b" }]
"#;

fn message_for(spec: impl AsRef<[u8]>) -> String {
    let folder = folder_with(&[("spec.toml", spec)]);
    let mut command = grade();
    command
        .current_dir(&folder)
        .args(["--spec", "spec.toml", "missing.py"]);
    let refused = command.assert().code(2).stdout("");
    String::from_utf8_lossy(&refused.get_output().stderr).into_owned()
}

#[test]
fn each_kind_of_error_is_pointed_at() {
    let mistakes = [
        ("points", "ponts"),
        ("points = 10", ""),
        ("points = 10", "points = -1"),
        ("points = 10", "points = \"ten\""),
        ("points = 10", "points = 10\nsplit = \"case\""),
        ("format = 1", ""),
        ("format = 1", "format = 2\nnew = true"),
        ("id = \"sum\"", "id = \"sum"),
        ("number =", "numbr ="),
        ("a + b", "a +"),
        ("a + b", "a + c"),
        ("a + b", "a | squirt"),
        ("a + b", "table.row"),
        ("a + b", "solution.numbers[0]"),
        ("{{ b }}", "{{ bb }}"),
        ("= \"sums\"", "= \"sum\""),
        ("table.grid", "table.grd"),
        ("number = \"a + b\"", "aligned = \"tabel\""),
        ("number = \"a + b\"", "says_yes = \"table\""),
        ("number = \"a + b\"", "regex = \"(7\""),
        ("number = \"a + b\"", "number = 7, ends = true"),
        ("number = \"a + b\"", "ends = true, tolerance = 1"),
        ("number = \"a + b\"", "number = 7, after = 3"),
        ("number = \"a + b\"", "varies = \"reply\""),
        ("check = [{ number = \"a + b\" }]", ""),
        ("cases =", "each.x = \"range(5000)\"\ncases ="),
        ("cases =", "files.\"../x\" = \"\"\ncases ="),
    ];
    let messages: Vec<String> = mistakes
        .iter()
        .map(|(right, wrong)| message_for(SOUND.replace(right, wrong)))
        .collect();
    insta::assert_snapshot!(
        messages
            .join("\n")
            .replace("Nothing was graded. Correct the spec and run again.\n", "")
    );
}

#[test]
fn a_spec_that_is_not_utf_8_is_refused_by_its_line() {
    assert!(
        message_for(b"format = 1\ntitle = \"Carr\xe9\"\n")
            .contains("line 2 of the spec spec.toml is not UTF-8")
    );
}

#[test]
fn a_spec_saved_on_windows_grades_as_a_clean_one() {
    let clean = std::fs::read_to_string(project("specs/magic.toml")).unwrap();
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf_16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let program = "tests/corpus/magic/bad-mirrored";
    for saved in [windows.into_bytes(), utf_16] {
        let folder = folder_with(&[("magic.toml", saved)]);
        assert_eq!(
            report(folder.path().join("magic.toml"), program),
            report("magic", program)
        );
    }
}

#[test]
fn the_schema_refuses_unknown_keys() {
    grade()
        .arg("schema")
        .assert()
        .success()
        .stdout(contains("\"additionalProperties\": false"));
}

#[test]
fn what_pasting_leaves_behind_is_named() {
    for (text, cause) in [
        ("format =\u{a0}1", "no-break space"),
        ("format = 1\ntitle = “Sums”", "curly quotes"),
        ("```toml\nformat = 1\n```", "Markdown"),
    ] {
        let folder = folder_with(&[("spec.toml", text)]);
        let mut command = grade();
        command
            .current_dir(&folder)
            .args(["--spec", "spec.toml", "."]);
        command.assert().code(2).stderr(contains(cause));
    }
}
