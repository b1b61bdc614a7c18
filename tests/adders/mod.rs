//! A tiny assignment, "add two numbers", and programs for it in each language.

#![allow(dead_code, reason = "each test file uses a different part")]

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use assert_cmd::Command;
use predicates::str::contains;
use serde_json::Value;
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::common::{folder_with, grade, json_of};

pub const C: &str = "#include <stdio.h>
int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); return 0; }
";
pub const CPP: &str = "#include <iostream>
int main() { int a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }
";
pub const PYTHON: &str = "print(int(input()) + int(input()))\n";
pub const JAVA_MAIN: &str = "public class Main {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.println(Adder.add(in.nextInt(), in.nextInt()));
    }
}
";
pub const JAVA_ADDER: &str =
    "public class Adder { static int add(int a, int b) { return a + b; } }\n";

const CRITERION: &str = r#"
[[criterion]]
id = "sum"
points = 10
cases = [{ a = 30, b = 12 }]
input = ["{{ a }}", "{{ b }}"]
check = [{ number = "a + b" }]
"#;

/// The same program with a wrong answer.
pub fn wrong(source: &str) -> String {
    source.replace(" + ", " - ")
}

pub struct Assignment(TempDir);

impl Assignment {
    pub fn new() -> Self {
        Self::with("")
    }

    /// `settings` are more top-level keys of the spec.
    pub fn with(settings: &str) -> Self {
        let spec = format!("format = 1\ntitle = \"Add\"\n{settings}\n{CRITERION}");
        Self(folder_with(&[("add.toml", spec)]))
    }

    pub fn supplying(self, name: &str, content: &str) -> Self {
        fs::write(self.0.path().join(name), content).unwrap();
        self
    }

    pub fn spec(&self) -> std::path::PathBuf {
        self.0.path().join("add.toml")
    }

    pub fn command(&self) -> Command {
        let mut command = grade();
        command
            .args(["--format", "json", "--spec"])
            .arg(self.spec());
        command
    }

    pub fn grade_path(&self, path: &Path) -> Value {
        json_of(self.command().arg(path))
    }

    pub fn grade_folder<T: AsRef<[u8]>>(&self, files: &[(&str, T)]) -> Value {
        self.grade_path(folder_with(files).path())
    }

    pub fn grade_file(&self, name: &str, content: impl AsRef<[u8]>) -> Value {
        self.grade_path(&folder_with(&[(name, content)]).path().join(name))
    }

    /// Checks that `files` get no grade, but a message with each of `words`.
    #[track_caller]
    pub fn cannot_grade<T: AsRef<[u8]>>(&self, files: &[(&str, T)], words: &[&str]) {
        let folder = folder_with(files);
        let mut result = self
            .command()
            .arg(folder.path())
            .assert()
            .code(2)
            .stdout("");
        for word in words {
            result = result.stderr(contains(*word));
        }
    }
}

#[track_caller]
pub fn assert_full_marks(report: &Value) {
    assert_eq!(report["score"], 10, "{report:#}");
}

#[track_caller]
pub fn assert_noted(report: &Value, words: &str) {
    assert!(report["notes"].to_string().contains(words), "{report:#}");
}

/// Checks for a zero whose reason, or whose compiler's message, holds `words`.
#[track_caller]
pub fn assert_not_built(report: &Value, words: &str) {
    assert_eq!(report["score"], 0, "{report:#}");
    assert!(
        report["build_error"].to_string().contains(words),
        "{report:#}"
    );
}

pub fn zipped<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Runs one of the machine's tools in `folder`.
pub fn run(folder: &Path, command: &str) {
    Command::new("sh")
        .args(["-c", command])
        .current_dir(folder)
        .assert()
        .success();
}
