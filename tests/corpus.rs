//! Every labelled sample program loses just what its label says.

mod common;

use std::fs;
use std::path::Path;

use common::{grade, project};
use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;

#[derive(Deserialize)]
struct Labels {
    submission: Vec<Label>,
}

#[derive(Deserialize)]
struct Label {
    path: String,
    loses: Vec<String>,
    /// The criteria on which fair markers would differ.
    #[serde(default)]
    either: Vec<String>,
    /// Those on which `review` is as good as the label.
    #[serde(default)]
    doubt: Vec<String>,
}

/// Grades the labelled programs of `folder` as one class, which is quicker than one by one.
fn results(spec: &Path, folder: &Path, labels: &[Label]) -> Value {
    let scratch = TempDir::new().unwrap();
    for (at, label) in labels.iter().enumerate() {
        let program = folder.join(&label.path);
        let root = if program.is_dir() { &program } else { folder };
        for file in walkdir::WalkDir::new(&program).into_iter().flatten() {
            if file.file_type().is_file() {
                let name = file.path().strip_prefix(root).unwrap();
                let copy = scratch.path().join(format!("in/s{at:03}")).join(name);
                fs::create_dir_all(copy.parent().unwrap()).unwrap();
                fs::copy(file.path(), copy).unwrap();
            }
        }
    }
    let mut batch = grade();
    batch
        .current_dir(&scratch)
        .args(["batch", "in", "--out", "out", "--spec"]);
    batch.arg(spec).assert().success();
    serde_json::from_slice(&fs::read(scratch.path().join("out/results.json")).unwrap()).unwrap()
}

fn differences(spec: &Path, folder: &Path) -> Vec<String> {
    let labels = fs::read_to_string(folder.join("labels.toml")).unwrap();
    let labels = toml::from_str::<Labels>(&labels).unwrap().submission;
    let results = results(spec, folder, &labels);
    let students = results["students"].as_array().unwrap();
    assert!(!labels.is_empty() && students.len() == labels.len());
    let mut differences = Vec::new();
    for (label, student) in labels.iter().zip(students) {
        let report = &student["report"];
        for criterion in report["criteria"].as_array().unwrap() {
            let id = criterion["id"].as_str().unwrap().to_owned();
            let status = criterion["status"].as_str().unwrap();
            let is_explained =
                criterion["evidence"].is_array() || report["build_error"].is_object();
            let is_as_labelled = match &*id {
                "design" | "style" => status == "review",
                _ if label.either.contains(&id) => true,
                _ if status == "review" => label.doubt.contains(&id),
                _ if label.loses.contains(&id) => status != "passed" && is_explained,
                _ => status == "passed",
            };
            if !is_as_labelled {
                let (path, message) = (folder.join(&label.path), &criterion["message"]);
                differences.push(format!("{}: {id} is {status}: {message}", path.display()));
            }
        }
    }
    differences
}

macro_rules! graded_as_labelled {
    ($($name:ident: $collection:literal $spec:literal,)*) => {$(
        #[test]
        fn $name() {
            let folder = project(concat!("tests/", $collection, "/", $spec));
            let differences = differences(&project(concat!("specs/", $spec, ".toml")), &folder);
            assert!(differences.is_empty(), "{}", differences.join("\n"));
        }
    )*};
}

graded_as_labelled! {
    square_testers: "corpus" "square-tester",
    square_testers_in_other_styles: "unseen" "square-tester",
    square_builders: "corpus" "magic",
    square_builders_in_other_styles: "unseen" "magic",
    mind_readers: "corpus" "mind-reader",
    mind_readers_in_other_styles: "unseen" "mind-reader",
}

/// Small assignments, each with programs whose replies are easy to misread.
#[test]
fn replies_that_are_easy_to_misread() {
    let mut all = Vec::new();
    for entry in fs::read_dir(project("tests/reading")).unwrap() {
        let folder = entry.unwrap().path();
        let built_in = project("specs").join(folder.file_name().unwrap());
        let specs = [folder.join("spec.toml"), built_in.with_extension("toml")];
        all.extend(differences(
            specs.iter().find(|spec| spec.exists()).unwrap(),
            &folder,
        ));
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}
