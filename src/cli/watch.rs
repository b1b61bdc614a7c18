//! `--watch`: grade again whenever a file is saved.
//!
//! It polls. Change notices do not come from a Windows drive under WSL or from a network folder,
//! and they follow the old file when an editor saves by renaming.

use std::fs::Metadata;
use std::io::{IsTerminal, stderr, stdout};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::language::Language;
use crate::process;

const POLL: Duration = Duration::from_millis(150);
/// More than a submission may hold, so that watching a huge folder by mistake stays cheap.
const MOST_FILES: usize = 20_000;
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

/// A device and an inode.
type Identity = (u64, u64);

#[derive(PartialEq)]
struct Stamp {
    path: PathBuf,
    identity: Identity,
    size: u64,
    modified: Option<SystemTime>,
}

/// Calls `grade` now and after each change to the files or folders at `paths`, until Ctrl-C.
pub fn watch(paths: &[&PathBuf], mut grade: impl FnMut() -> Result<()>) -> Result<ExitCode> {
    loop {
        // Taken first, so that a save during the grading is not missed.
        let graded = stamps(paths);
        if stdout().is_terminal() && stderr().is_terminal() {
            eprint!("{CLEAR_SCREEN}");
        }
        let result = grade();
        ensure!(!process::interrupted(), "interrupted");
        match result {
            Err(error) if super::reader_left(&error) => return Err(error),
            Err(error) => super::print_error(&error),
            Ok(()) => {}
        }
        eprintln!("\nWatching for changes. Press Ctrl-C to stop.");
        wait_for_change(paths, &graded);
    }
}

/// Returns once the files differ from `graded` and have stopped changing.
fn wait_for_change(paths: &[&PathBuf], graded: &[Stamp]) {
    let mut previous = stamps(paths);
    loop {
        sleep(POLL);
        let current = stamps(paths);
        if current != graded && current == previous {
            return;
        }
        previous = current;
    }
}

fn stamps(paths: &[&PathBuf]) -> Vec<Stamp> {
    // A report that is redirected into the watched folder is no change.
    let own_output = [identity_of(stdout().as_fd()), identity_of(stderr().as_fd())];
    let entries = paths.iter().flat_map(|path| entries(path));
    entries
        .filter_map(|entry| {
            let found = entry.path().metadata().ok().filter(Metadata::is_file)?;
            Some(Stamp {
                path: entry.into_path(),
                identity: (found.dev(), found.ino()),
                size: found.len(),
                modified: found.modified().ok(),
            })
        })
        .filter(|stamp| !own_output.contains(&Some(stamp.identity)))
        .collect()
}

fn entries(path: &Path) -> Vec<DirEntry> {
    let mut entries = walk(WalkDir::new(path));
    // A source file is built with the headers and classes beside it.
    if Language::of_path(path).is_some() && path.is_file() {
        let beside = walk(WalkDir::new(path.with_file_name(".")).max_depth(1));
        entries.extend(
            beside
                .into_iter()
                .filter(|entry| Language::of_path(entry.path()).is_some()),
        );
    }
    entries
}

fn walk(tree: WalkDir) -> Vec<DirEntry> {
    let entries = tree.sort_by_file_name().into_iter();
    let wanted = entries.filter_entry(|entry| entry.depth() == 0 || !is_editors_own(entry));
    wanted.flatten().take(MOST_FILES).collect()
}

/// Swap files, backups and hidden folders change when nothing was saved.
fn is_editors_own(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with(['.', '#']) || name.ends_with('~')
}

fn identity_of(stream: BorrowedFd) -> Option<Identity> {
    let found = std::fs::File::from(stream.try_clone_to_owned().ok()?)
        .metadata()
        .ok()?;
    Some((found.dev(), found.ino()))
}
