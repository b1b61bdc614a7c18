//! Every labelled sample program loses just what its label says.
//!
//! Of `tests/unseen`, these tests take the programs that the grader got wrong at first. With
//! `ALL_SAMPLES=1` they take all of them, which adds minutes.

mod common;

use std::fs;

use common::{project, report};
use serde::Deserialize;

#[derive(Deserialize)]
struct Labels {
    submission: Vec<Label>,
}

#[derive(Deserialize)]
struct Label {
    path: String,
    loses: Vec<String>,
    either: Vec<String>,
    tags: Vec<String>,
}

fn assert_graded_as_labelled(collection: &str, assignment: &str) {
    let folder = project(&format!("tests/{collection}/{assignment}"));
    let mut labels: Labels =
        toml::from_str(&fs::read_to_string(folder.join("labels.toml")).unwrap()).unwrap();
    if collection == "unseen" && std::env::var_os("ALL_SAMPLES").is_none() {
        let was_missed = |label: &Label| label.tags.iter().any(|tag| tag == "missed");
        labels.submission.retain(was_missed);
    }
    assert!(!labels.submission.is_empty());
    let mut differences = Vec::new();
    for label in labels.submission {
        let report = report(format!("specs/{assignment}.toml"), folder.join(&label.path));
        for criterion in report["criteria"].as_array().unwrap() {
            let id = criterion["id"].as_str().unwrap().to_owned();
            let allowed: &[&str] = match id.as_str() {
                "design" | "style" => &["review"],
                _ if label.either.contains(&id) => continue,
                _ if label.loses.contains(&id) => &["failed", "partial"],
                _ => &["passed"],
            };
            let is_explained =
                criterion["evidence"].is_array() || report["build_error"].is_object();
            if !allowed.contains(&criterion["status"].as_str().unwrap())
                || allowed[0] == "failed" && !is_explained
            {
                differences.push(format!(
                    "{}: {id} is {}: {}",
                    label.path, criterion["status"], criterion["message"]
                ));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn square_testers() {
    assert_graded_as_labelled("corpus", "square-tester");
}

#[test]
fn square_testers_in_other_styles() {
    assert_graded_as_labelled("unseen", "square-tester");
}

#[test]
fn square_builders() {
    assert_graded_as_labelled("corpus", "magic");
}

#[test]
fn square_builders_in_other_styles() {
    assert_graded_as_labelled("unseen", "magic");
}

#[test]
fn mind_readers() {
    assert_graded_as_labelled("corpus", "mind-reader");
}

#[test]
fn mind_readers_in_other_styles() {
    assert_graded_as_labelled("unseen", "mind-reader");
}
