//! `--watch` grades again after each save.

mod common;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use common::{folder_with, project};

const PATIENCE: Duration = Duration::from_secs(60);
const ADDS: &str = "print(int(input()) + int(input()))";
const SUBTRACTS: &str = "print(int(input()) - int(input()))";

struct Watcher {
    process: Child,
    log: PathBuf,
    rounds_seen: usize,
}

impl Watcher {
    fn start(folder: &Path, submission: &str) -> Self {
        let log = folder.join("log.txt");
        let file = File::create(&log).unwrap();
        let process = Command::new(env!("CARGO_BIN_EXE_grade"))
            .current_dir(folder)
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .args(["--watch", submission, "--spec"])
            .arg(project("specs/examples/add.toml"))
            .stdout(file.try_clone().unwrap())
            .stderr(file)
            .spawn()
            .unwrap();
        Self {
            process,
            log,
            rounds_seen: 0,
        }
    }

    fn rounds(&self) -> Vec<String> {
        let log = fs::read_to_string(&self.log).unwrap();
        let mut rounds: Vec<_> = log
            .split("Watching for changes")
            .map(str::to_owned)
            .collect();
        rounds.pop();
        rounds
    }

    fn expect(&mut self, wanted: &str) {
        let start = Instant::now();
        while self.rounds().len() <= self.rounds_seen {
            assert!(start.elapsed() < PATIENCE, "no report with {wanted}");
            sleep(Duration::from_millis(20));
        }
        let round = &self.rounds()[self.rounds_seen];
        assert!(round.contains(wanted), "{round}");
        self.rounds_seen += 1;
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn save_by_rename(folder: &Path, name: &str, text: &str) {
    fs::write(folder.join(".saving"), text).unwrap();
    fs::rename(folder.join(".saving"), folder.join(name)).unwrap();
}

#[test]
fn a_file_is_followed_through_renames_and_removal() {
    let folder = folder_with(&[("add.py", SUBTRACTS)]);
    let mut watcher = Watcher::start(folder.path(), "add.py");
    watcher.expect("Score: 0/10");
    save_by_rename(folder.path(), "add.py", ADDS);
    watcher.expect("Score: 10/10");
    fs::remove_file(folder.path().join("add.py")).unwrap();
    watcher.expect("cannot open add.py");
    save_by_rename(folder.path(), "add.py", "from work import *");
    watcher.expect("Score: 0/10");
    save_by_rename(folder.path(), "work.py", ADDS);
    watcher.expect("Score: 10/10");
}

#[test]
fn swap_files_and_its_own_output_are_no_change_to_a_folder() {
    let folder = folder_with(&[("add.py", SUBTRACTS)]);
    let mut watcher = Watcher::start(folder.path(), ".");
    watcher.expect("Score: 0/10");
    for name in [".add.py.swp", "add.py~", "#add.py#"] {
        fs::write(folder.path().join(name), "unsaved").unwrap();
    }
    // Long enough for a needless grading to start, which would then be the next report.
    sleep(Duration::from_millis(800));
    fs::write(folder.path().join("add.py"), ADDS).unwrap();
    watcher.expect("Score: 10/10");
}
