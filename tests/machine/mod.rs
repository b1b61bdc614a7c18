//! Grading as on other machines and as other users, for the tests of the process layer.

#![allow(dead_code, reason = "each test file uses a different part")]

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const NOBODY: u32 = 65534;

/// The flags for each way of confining, and the name that a report gives it.
pub const SANDBOXES: [(&str, &str); 4] = [
    ("--sandbox bubblewrap", "bubblewrap"),
    ("--without landlock", "bubblewrap"),
    ("--without bubblewrap", "landlock"),
    ("--without bubblewrap,new-landlock", "landlock"),
];

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// A folder with the grader in it, and a user who owns it and works there.
pub struct Desk {
    folder: TempDir,
    other_user: Option<u32>,
}

impl Desk {
    /// For the user who runs the tests.
    pub fn new() -> Self {
        Self::of(None)
    }

    pub fn ordinary() -> Self {
        Self::of(is_root().then_some(NOBODY))
    }

    /// An ordinary user's, and root's too if the tests run as root: nobody else can become root.
    pub fn of_each_user() -> Vec<Self> {
        let root = is_root().then(Self::new);
        root.into_iter().chain([Self::ordinary()]).collect()
    }

    fn of(other_user: Option<u32>) -> Self {
        let desk = Self {
            folder: TempDir::with_prefix_in("desk-", "/tmp").unwrap(),
            other_user,
        };
        desk.own("", 0o755);
        fs::create_dir(desk.path("tmp")).unwrap();
        desk.own("tmp", 0o755);
        // The build folder may be closed to the other user.
        let built = env!("CARGO_BIN_EXE_grade");
        if fs::hard_link(built, desk.path("grade")).is_err() {
            let copy = Command::new("cp")
                .arg(built)
                .arg(desk.path("grade"))
                .status();
            assert!(copy.unwrap().success());
        }
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn own(&self, name: &str, mode: u32) {
        chown(self.path(name), self.other_user, self.other_user).unwrap();
        fs::set_permissions(self.path(name), Permissions::from_mode(mode)).unwrap();
    }

    /// Writes a file that only a sandbox, and no permission, keeps from anyone.
    pub fn write(&self, name: &str, content: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        self.own(name, 0o777);
        path
    }

    pub fn compile(&self, source: &Path, name: &str) {
        let compiler = if source.extension().unwrap() == "c" {
            "gcc"
        } else {
            "g++"
        };
        let built = Command::new(compiler)
            .arg(source)
            .args(["-pthread", "-o"])
            .arg(self.path(name))
            .status();
        assert!(built.unwrap().success());
        self.own(name, 0o755);
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.path(""))
            .env("TMPDIR", self.path("tmp"));
        command.env("XDG_CACHE_HOME", self.path("cache"));
        if let Some(user) = self.other_user {
            command.uid(user).gid(user).env("HOME", self.path("home"));
            command.env("PATH", "/usr/local/bin:/usr/bin:/bin");
        }
        command
    }

    /// The grader, with `words` split at spaces.
    pub fn grade(&self, words: &str) -> Command {
        let mut command = self.command(self.path("grade"));
        command.args(words.split_whitespace());
        command
    }

    pub fn report(&self, words: &str) -> Value {
        let command = self.grade(&format!("--format json {words}"));
        crate::common::json_of(&mut assert_cmd::Command::from_std(command))
    }

    /// Fails unless the grader, given `words`, awards every point.
    pub fn assert_full_marks(&self, words: &str) -> Value {
        let report = self.report(words);
        let criteria = report["criteria"].as_array().unwrap().iter();
        let lost: Vec<_> = criteria.filter(|it| it["status"] != "passed").collect();
        assert!(
            lost.is_empty(),
            "{words}, as {:?}: {lost:#?}\n{}",
            self.other_user,
            report["build_error"]
        );
        report
    }

    /// The processes whose command line names this desk's scratch folders.
    pub fn processes(&self) -> Vec<String> {
        let scratch = self.path("tmp").display().to_string();
        let entries = fs::read_dir("/proc").unwrap().flatten();
        let lines =
            entries.filter_map(|entry| fs::read_to_string(entry.path().join("cmdline")).ok());
        lines.filter(|line| line.contains(&scratch)).collect()
    }

    /// The processes and scratch files that gradings have left.
    pub fn leftovers(&self) -> Vec<String> {
        let files = fs::read_dir(self.path("tmp")).unwrap().flatten();
        let files = files.map(|entry| entry.path().display().to_string());
        files.chain(self.processes()).collect()
    }
}

/// A spec with a one-point criterion for each id and its further keys.
pub fn spec<'a>(criteria: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let criteria = criteria
        .into_iter()
        .map(|(id, keys)| format!("[[criterion]]\nid = '{id}'\npoints = 1\n{keys}\n"));
    format!("format = 1\n{}", criteria.collect::<String>())
}
