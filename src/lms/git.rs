//! Asks git for a clone's commits and their files.
//!
//! A clone may have come from a student, so only commands that run nothing of its settings are used.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;
use jiff::Timestamp;

use super::KeptFiles;
use crate::files::{File, MAX_BYTES, MAX_FILES, MAX_MB, is_clutter, is_never_read, stays_inside};

const NO_GIT: &str = "cannot run git, which a folder of clones needs";

#[derive(Debug)]
pub struct Commit {
    clone: PathBuf,
    pub id: String,
    pub tree: String,
    /// The date that the commit gives itself.
    pub claimed: Timestamp,
    /// That date, unless the times at which the clone was collected show it to be false.
    pub time: Timestamp,
}

pub fn is_clone(folder: &Path) -> bool {
    folder
        .join(".git")
        .symlink_metadata()
        .is_ok_and(|found| found.is_dir())
}

fn git(clone: &Path) -> Command {
    let mut git = Command::new("git");
    git.arg("--git-dir").arg(clone.join(".git"));
    git.args(["--no-replace-objects", "--no-pager"]);
    // A clone that lacks objects would fetch them, with a command of its own choice.
    git.env("GIT_NO_LAZY_FETCH", "1")
        .env("GIT_ALLOW_PROTOCOL", "");
    git
}

/// Runs git. The inner error is git's own complaint about the clone.
fn ask(clone: &Path, args: &[&str]) -> Result<Result<String, String>> {
    let output = git(clone).args(args).output().context(NO_GIT)?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    Ok(match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(complaint.lines().next().unwrap_or_default().to_owned()),
    })
}

/// Lists the commits of the branch that is checked out, earliest first, or says why git cannot.
pub fn history(clone: &Path) -> Result<Result<Vec<Commit>, String>> {
    let args = [
        "rev-list",
        "--first-parent",
        "--reverse",
        "--ignore-missing",
        "--format=%H %T %ct",
        "HEAD",
        "--",
    ];
    let commit = |line: &str| {
        let (id, tree, seconds) = line.split(' ').collect_tuple()?;
        let claimed = seconds
            .parse()
            .ok()
            .and_then(|it| Timestamp::from_second(it).ok());
        let claimed = claimed.unwrap_or(Timestamp::MAX);
        let (clone, id, tree) = (clone.to_owned(), id.to_owned(), tree.to_owned());
        Some(Commit {
            clone,
            id,
            tree,
            claimed,
            time: claimed,
        })
    };
    Ok(ask(clone, &args)?.map(|listing| {
        let mut commits = Vec::from_iter(listing.lines().filter_map(commit));
        correct_times(&mut commits, &collections(clone));
        commits
    }))
}

/// Lists each clone or pull in the reflog: the commit that it brought, and when.
fn collections(clone: &Path) -> Vec<(String, Timestamp)> {
    let log = std::fs::read(clone.join(".git/logs/HEAD")).unwrap_or_default();
    let collection = |line: &str| {
        let (entry, what) = line.split_once('\t')?;
        let seconds = entry.rsplit(' ').nth(1)?.parse().ok()?;
        let collected = (
            entry.split(' ').nth(1)?.to_owned(),
            Timestamp::from_second(seconds).ok()?,
        );
        (what.starts_with("clone") || what.starts_with("pull")).then_some(collected)
    };
    String::from_utf8_lossy(&log)
        .lines()
        .filter_map(collection)
        .collect()
}

/// A commit is no earlier than a collection that lacked it, and no later than one that had it.
fn correct_times(commits: &mut [Commit], collections: &[(String, Timestamp)]) {
    let ids = commits.iter().map(|commit| commit.id.clone());
    let positions: HashMap<String, usize> = ids.zip(0..).collect();
    for (tip, collected) in collections {
        let Some(&tip) = positions.get(tip) else {
            continue;
        };
        for (at, commit) in commits.iter_mut().enumerate() {
            let bound = if at <= tip { Ord::min } else { Ord::max };
            commit.time = bound(commit.time, *collected);
        }
    }
}

impl KeptFiles for Commit {
    fn read(&self) -> Result<Vec<File>> {
        let listing = ask(&self.clone, &["ls-tree", "-r", "-z", "--long", &self.id])?;
        let listing =
            listing.map_err(|why| anyhow!("git cannot read commit {}: {why}", self.id))?;
        let mut git = git(&self.clone);
        git.args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut git = git.stderr(Stdio::null()).spawn().context(NO_GIT)?;
        let pipes = git.stdin.take().zip(git.stdout.take()).context(NO_GIT)?;
        let files = read_files(&listing, pipes.0, BufReader::new(pipes.1));
        git.wait()?;
        files
    }
}

/// Reads the regular files of a tree's `listing` from `git cat-file`. Links and submodules are left out.
fn read_files(
    listing: &str,
    mut question: impl Write,
    mut answer: impl BufRead,
) -> Result<Vec<File>> {
    let (mut files, mut bytes_left) = (Vec::new(), MAX_BYTES);
    for (about, path) in listing
        .split('\0')
        .filter_map(|entry| entry.split_once('\t'))
    {
        let Some((mode, _, object, size)) = about.split_whitespace().collect_tuple() else {
            continue;
        };
        if !mode.starts_with("100") || is_clutter(path) {
            continue;
        }
        ensure!(stays_inside(path), "the path of {path} leaves its folder");
        ensure!(
            files.len() < MAX_FILES,
            "the submission has more than {MAX_FILES} files"
        );
        let mut bytes = Vec::new();
        if !is_never_read(path) {
            let missing = || format!("the clone lacks the content of {path}");
            let size: u64 = size.parse().with_context(missing)?;
            bytes_left = (bytes_left.checked_sub(size))
                .with_context(|| format!("{path} makes the submission larger than {MAX_MB} MB"))?;
            question.write_all(format!("{object}\n").as_bytes())?;
            let mut header = String::new();
            answer.read_line(&mut header)?;
            ensure!(header.contains(" blob "), missing());
            answer.by_ref().take(size + 1).read_to_end(&mut bytes)?;
            ensure!(bytes.len() as u64 == size + 1, missing());
            bytes.pop();
        }
        files.push(File::new(path, bytes));
    }
    files.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(files)
}
