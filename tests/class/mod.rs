//! A small class, in a scratch folder, for the tests of `batch`, `review` and `merge`.

#![allow(dead_code, reason = "each test file uses a different part")]

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;
use std::process::{Child, Stdio};

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::Value;
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub const RIGHT: &str = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
pub const WRONG: &str = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a * b); }\n";

const SUM: &str = r#"
[[criterion]]
id = "sum"
points = 10
cases = [{ a = 3, b = 4 }]
input = ["{{ a }}", "{{ b }}"]
check = [{ number = "a + b" }]
"#;

/// For [`Class::with`].
pub const STYLE: &str = "[[criterion]]\nid = 'style'\npoints = 5\nreview = true\n";
pub const LATE: &str = "late = { percent = 10, per = 'hour' }\n";
pub const DUE: &str = "--due 2026-03-01T17:00 --timezone UTC";

pub struct Class(TempDir);

impl Class {
    /// With a spec, `add.toml`, that gives 10 points for a sum.
    pub fn new() -> Self {
        Self::with("")
    }

    /// `more` goes into the spec before the sum.
    pub fn with(more: &str) -> Self {
        let class = Self(TempDir::new().unwrap());
        class.set_spec(more);
        class
    }

    /// A graded class in which `style` waits for each of `ids`.
    pub fn waiting(ids: &[&str]) -> Self {
        let class = Self::with(STYLE);
        for id in ids {
            class.write(&format!("in/{id}/add.c"), RIGHT);
        }
        class.batch("").success();
        class
    }

    /// Makes `out` a copy of a batch that an earlier release stored.
    pub fn copy_fixture(&self, name: &str) {
        let stored = crate::common::project("tests/fixtures/batch").join(name);
        for file in walkdir::WalkDir::new(&stored)
            .into_iter()
            .map(Result::unwrap)
        {
            if file.file_type().is_file() {
                let name = file.path().strip_prefix(&stored).unwrap().display();
                self.write(&format!("out/{name}"), fs::read(file.path()).unwrap());
            }
        }
    }

    /// Starts `grade`, to go on beside the test.
    pub fn start(&self, arguments: &str) -> Child {
        std::process::Command::new(env!("CARGO_BIN_EXE_grade"))
            .current_dir(self.0.path())
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .args(shlex::split(arguments).unwrap())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    }

    pub fn set_spec(&self, more: &str) {
        self.write(
            "add.toml",
            format!("format = 1\ntitle = 'Add'\n{more}{SUM}"),
        );
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Without a byte-order mark.
    pub fn read(&self, name: &str) -> String {
        let text = fs::read_to_string(self.path(name)).unwrap();
        text.trim_start_matches('\u{FEFF}').to_owned()
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "no `{from}` in:\n{text}");
        self.write(name, text.replacen(from, to, 1));
    }

    /// Makes `files` the download, `in`, as a zip.
    pub fn download<N: AsRef<str>, T: AsRef<[u8]>>(&self, files: &[(N, T)]) {
        self.write("in", zipped(files));
    }

    /// `grade` with the words of `arguments`, in the scratch folder.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = crate::common::grade();
        command
            .current_dir(self.0.path())
            .args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Assert {
        self.command(arguments).assert()
    }

    /// Grades `in` into `out`.
    pub fn batch(&self, options: &str) -> Assert {
        self.run(&format!("batch --spec add.toml in --out out {options}"))
    }

    pub fn students(&self) -> Vec<Value> {
        let results: Value = serde_json::from_str(&self.read("out/results.json")).unwrap();
        assert_eq!(results["format_version"], 1);
        results["students"].as_array().unwrap().clone()
    }

    pub fn student(&self, id: &str) -> Value {
        self.students()
            .into_iter()
            .find(|one| one["id"] == id)
            .unwrap()
    }

    /// Such as `ada=10 ben=8?`, where `?` shows that something waits for a person.
    pub fn scores(&self) -> String {
        let score = |student: &Value| {
            let waits = if student["waiting"][0].is_null() {
                ""
            } else {
                "?"
            };
            let id = student["id"].as_str().unwrap();
            format!("{id}={}{waits}", student["report"]["score"])
        };
        self.students()
            .iter()
            .map(score)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

pub fn zipped<N: AsRef<str>, T: AsRef<[u8]>>(files: &[(N, T)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name.as_ref(), SimpleFileOptions::default())
            .unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The name under which Blackboard stores `add.c`, submitted at `clock` on the day it is due.
pub fn blackboard(user: &str, clock: &str) -> String {
    format!("Lab_1_{user}_attempt_2026-03-01-{clock}_add.c")
}
