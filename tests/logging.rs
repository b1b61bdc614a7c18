//! `GRADE_LOG` shows what the grader does, and changes nothing else.

mod common;

use common::grade;
use predicates::prelude::*;
use predicates::str::contains;

const ARGS: [&str; 3] = ["--spec", "magic", "--reference"];

#[test]
fn the_log_shows_each_stage_and_decision() {
    let quiet = grade().args(ARGS).assert().stderr(contains("DEBUG").not());
    let logged = grade().args(ARGS).env("GRADE_LOG", "debug").assert();
    logged
        .stdout(quiet.get_output().stdout.clone())
        .stderr(contains("grade:build"))
        .stderr(contains(
            "grade:run{dialogue=odd case=n = 5}: types line=\"5\"",
        ))
        .stderr(contains("grade:judge: checked criterion=aligned"));
}

#[test]
fn an_unknown_level_is_refused() {
    let refused = grade().args(ARGS).env("GRADE_LOG", "loud").assert();
    refused.code(2).stderr(contains("GRADE_LOG"));
}
