//! `--watch`: grade again whenever a file is saved.
//!
//! It polls. Change notices do not come from a Windows drive under WSL or from a network folder,
//! and they follow the old file when an editor saves by renaming.

use std::fs::Metadata;
use std::io::{IsTerminal, Write, stderr, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use crate::language::Language;
use crate::process::Cancel;
use crate::process::os::FileId;

const POLL: Duration = Duration::from_millis(150);
/// How many files are watched: more than a submission may hold, but a huge folder stays cheap.
const MOST_FILES: usize = 20_000;
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

#[derive(PartialEq)]
struct FileState {
    path: PathBuf,
    identity: FileId,
    size: u64,
    modified: Option<SystemTime>,
}

/// Calls `grade` now and after each change to the files or folders at `paths`, until Ctrl-C.
pub fn watch(
    paths: &[&PathBuf],
    cancel: &Cancel,
    mut grade: impl FnMut() -> Result<()>,
) -> Result<ExitCode> {
    loop {
        // Taken first, so that a save during the grading is not missed.
        let graded = states(paths);
        if stdout().is_terminal() && stderr().is_terminal() {
            write!(stderr(), "{CLEAR_SCREEN}")?;
        }
        let result = grade();
        cancel.check()?;
        match result {
            Err(error) if super::reader_left(&error) => return Err(error),
            Err(error) => super::print_error(&error),
            Ok(()) => {}
        }
        eprintln!("\nWatching for changes. Press Ctrl-C to stop.");
        wait_for_change(paths, &graded, cancel)?;
    }
}

/// Returns once the files differ from `graded` and have stopped changing.
fn wait_for_change(paths: &[&PathBuf], graded: &[FileState], cancel: &Cancel) -> Result<()> {
    let mut previous = states(paths);
    loop {
        sleep(POLL);
        cancel.check()?;
        let current = states(paths);
        if current != graded && current == previous {
            return Ok(());
        }
        previous = current;
    }
}

fn states(paths: &[&PathBuf]) -> Vec<FileState> {
    // A report that is redirected into the watched folder is no change.
    let own_output = [FileId::of_stream(stdout()), FileId::of_stream(stderr())];
    let entries = paths.iter().flat_map(|path| entries(path));
    entries
        .filter_map(|entry| {
            let found = entry.path().metadata().ok().filter(Metadata::is_file)?;
            Some(FileState {
                path: entry.into_path(),
                identity: FileId::of(&found),
                size: found.len(),
                modified: found.modified().ok(),
            })
        })
        .filter(|state| !own_output.contains(&Some(state.identity)))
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

/// Whether `entry` is a swap file, a backup or hidden. Those change when nothing was saved.
fn is_editors_own(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with(['.', '#']) || name.ends_with('~')
}
