//! A crash of C or C++ is shown at the student's own line.
#![cfg(target_os = "linux")]

mod adders;
mod common;

use adders::Assignment;
use serde_json::Value;

/// A program that runs `code` on its fifth line.
fn running(code: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\nint work(int n, char *none) {{\n    {code}\n    return n;\n}}\n\
         int main(void) {{ int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", work(a, 0)); }}"
    )
}

#[track_caller]
fn assert_crashed_at(report: &Value, place: &str) {
    let message = report["criteria"][0]["message"].as_str().unwrap();
    assert!(
        message.contains(&format!("crashed at {place}")),
        "{message}"
    );
}

#[test]
fn the_line_is_the_student_s_also_when_a_library_crashes() {
    for code in [
        "*none = 1;",
        "n = strlen(none);",
        "none = malloc(n); free(none); free(none);",
    ] {
        let report = Assignment::new().grade_file("add.c", running(code));
        assert_crashed_at(&report, &format!("add.c:5, `{code}`"));
    }
    let report = Assignment::new().grade_file("add.c", running("work(n, none);"));
    assert_crashed_at(&report, "add.c:");
}

#[test]
fn an_exception_is_shown_where_the_student_s_code_raised_it() {
    let code = "n = std::vector<int>().at(n);";
    let source = running(code).replace("<string.h>", "<vector>");
    let report = Assignment::new().grade_file("add.cpp", source);
    assert_crashed_at(&report, &format!("add.cpp:5, `{code}` with an uncaught"));
}

#[test]
fn a_makefile_s_program_gets_its_line_too() {
    let with_make = Assignment::with("build = { command = 'make add', run = './add' }");
    let report = with_make.grade_file("add.c", running("*none = 1;"));
    assert_crashed_at(&report, "add.c:5, `*none = 1;`");
}
