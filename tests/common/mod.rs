//! Helpers for tests that go through the binary.

#![allow(dead_code, reason = "each test file uses a different part")]

pub mod one_liners;

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

/// The binary, run from the project's root, with a cache folder of the tests' own.
pub fn grade() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grade"));
    // The system's own tools come first: a Python behind pyenv may take three times as long to start.
    // `TOOLS` names folders with other compilers and interpreters to test.
    let tools = std::env::var("TOOLS").unwrap_or("/usr/bin".into());
    let path = format!("{tools}:/usr/bin:{}", std::env::var("PATH").unwrap());
    command
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .env("PATH", path)
        .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

/// A path in the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A scratch folder that holds `files`.
pub fn folder_with<T: AsRef<[u8]>>(files: &[(&str, T)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

/// Waits for what a background process will do, such as filling the cache.
pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    let began = std::time::Instant::now();
    while !is_done() {
        assert!(began.elapsed().as_secs() < 300, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
}

/// The JSON report that `command` prints.
pub fn json_of(command: &mut Command) -> Value {
    let output = command.output().unwrap();
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("no report: {}", String::from_utf8_lossy(&output.stderr)))
}

pub fn report(spec: impl AsRef<Path>, submission: impl AsRef<Path>) -> Value {
    let mut command = grade();
    command.args(["--format", "json", "--spec"]);
    json_of(command.arg(spec.as_ref()).arg(submission.as_ref()))
}

/// The ids of the criteria that got less than full points, those in review aside.
pub fn lost(report: &Value) -> Vec<&str> {
    let criteria = report["criteria"].as_array().unwrap().iter();
    criteria
        .filter(|criterion| criterion["status"] == "failed" || criterion["status"] == "partial")
        .map(|criterion| criterion["id"].as_str().unwrap())
        .collect()
}

pub fn criterion<'a>(report: &'a Value, id: &str) -> &'a Value {
    let mut criteria = report["criteria"].as_array().unwrap().iter();
    criteria.find(|criterion| criterion["id"] == id).unwrap()
}
