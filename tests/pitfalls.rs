//! Wrong grades that come from how a program is run and read. Each program is a model solution
//! with one change.

mod common;

use std::fs;

use common::{folder_with, lost, project, report};

const BUILDER: (&str, &str) = ("magic", "reference/magic/magic.cpp");
const MIND_READER: (&str, &str) = ("mind-reader", "reference/mind-reader/prog1model.cpp");

fn lost_with((spec, solution): (&str, &str), changes: &[(&str, &str)]) -> String {
    let mut source = fs::read_to_string(project(solution)).unwrap();
    for (old, new) in changes {
        assert!(source.contains(old), "{old}");
        source = source.replace(old, new);
    }
    let folder = folder_with(&[("program.cpp", format!("#include <unistd.h>\n{source}"))]);
    lost(&report(spec, folder.path())).join(" ")
}

#[test]
fn only_a_read_is_a_wait() {
    assert_eq!(
        lost_with(MIND_READER, &[("getchar();", "fflush(stdout); sleep(2);")]),
        "pause"
    );
    assert_eq!(
        lost_with(
            MIND_READER,
            &[(
                "getchar();",
                "fflush(stdout); for (volatile int i = 0; i < 50000000; i++);"
            )]
        ),
        "pause"
    );
    assert_eq!(
        lost_with(MIND_READER, &[("getchar();", "sleep(2); getchar();")]),
        ""
    );
}

#[test]
fn rows_with_windows_line_ends_read_as_clean_ones() {
    assert_eq!(lost_with(BUILDER, &[("<< '\\n'", "<< \"\\r\\n\"")]), "");
}

#[test]
fn borders_that_are_not_utf_8_hide_no_grid() {
    let rule = "<< char(179) << '\\n' << std::string(5 * n, char(196)) << '\\n'";
    assert_eq!(
        lost_with(
            BUILDER,
            &[
                ("<< std::setw(4)", "<< char(179) << std::setw(4)"),
                ("<< '\\n'", rule)
            ]
        ),
        ""
    );
}

#[test]
fn a_child_that_outlives_the_program_costs_nothing() {
    let child = "int n; if (fork() == 0) { setsid(); alarm(60); pause(); }";
    assert_eq!(lost_with(BUILDER, &[("int n;", child)]), "");
}

#[test]
fn a_flood_of_newlines_earns_nothing_that_needs_a_run() {
    let flood = "int n; for (;;) std::cout << std::string(999, '\\n');";
    assert_eq!(
        lost_with(BUILDER, &[("int n;", flood)]),
        "square procedure aligned even loop zero"
    );
}

#[test]
fn a_spare_column_of_zeros_is_no_border() {
    let wider = "for (int column = 0; column <= n; column++)\n std::cout << std::setw(4) << (column < n ? square[row][column] : 0);";
    let original = "for (int column = 0; column < n; column++)\n            std::cout << std::setw(4) << square[row][column];";
    assert_eq!(lost_with(BUILDER, &[(original, wider)]), "square procedure");
}

#[test]
fn the_echo_of_the_input_is_no_list() {
    let read = |name: &str| {
        fs::read_to_string(project(&format!("reference/square-tester/solution/{name}"))).unwrap()
    };
    let silent = read("Square.java").replace("return values.toString();", "return \"\";");
    let folder = folder_with(&[
        ("Square.java", silent),
        ("SquareTester.java", read("SquareTester.java")),
    ]);
    assert_eq!(lost(&report("square-tester", folder.path())), ["show-list"]);
}
