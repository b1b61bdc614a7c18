//! Scratch folders, whose content a student's program may have tampered with.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustix::fs::{Access, access, statvfs};
use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt;

use super::{os, user};

/// How the name of every workspace's folder begins.
pub const PREFIX: &str = "grade-workspace-";

/// What even an empty file counts for, so that many small files reach the limit too.
const SMALLEST_FILE: u64 = 4096;

/// With less free space than this, a write by a program or a compiler may have failed unseen.
const LEAST_FREE_MB: u64 = 16;
const LEAST_FREE_FILES: u64 = 64;

const ADVICE: &str = "or set TMPDIR to another folder";

/// A new folder that only its owner may list and its group may pass. Dropping it removes it.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> Result<Self> {
        let mut parent = std::env::temp_dir();
        let is_root = user::is_root();
        // A list of libraries to preload has no way to quote these two.
        let splits_lists = parent.to_string_lossy().contains([' ', ':']);
        if splits_lists || (is_root && !user::anyone_reaches(&parent)) {
            parent = PathBuf::from("/tmp");
        }
        let make = || {
            let folder = tempfile::Builder::new()
                .prefix(PREFIX)
                .tempdir_in(parent.canonicalize()?)?;
            let mode = if is_root { 0o710 } else { 0o700 };
            os::set_mode(folder.path(), mode)?;
            std::io::Result::Ok(Self(folder.keep()))
        };
        make().with_context(|| format!("cannot make a scratch folder in {}", parent.display()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

/// Fails unless programs can be written to a scratch folder and run from it.
pub fn check_usable() -> Result<()> {
    let scratch = Scratch::new()?;
    check_room(scratch.path(), false)?;
    let program = scratch.path().join("program");
    fs::write(&program, "").and_then(|()| os::set_mode(&program, 0o700))?;
    ensure!(
        access(&program, Access::EXEC_OK).is_ok(),
        "programs cannot run from the temporary folder {}; mount it without noexec, {ADVICE}",
        temporary_folder(&program).display()
    );
    Ok(())
}

/// Fails if the disk of `folder` is nearly full. Only a trial write also finds a full quota.
pub fn check_room(folder: &Path, tries_writing: bool) -> Result<()> {
    let disk = statvfs(folder)?;
    let has_space = disk.f_blocks == 0 || disk.f_bavail * disk.f_frsize >= LEAST_FREE_MB << 20;
    let has_files = disk.f_files == 0 || disk.f_favail >= LEAST_FREE_FILES;
    let write = || tempfile::tempfile_in(folder)?.write_all(&[0; SMALLEST_FILE as usize]);
    ensure!(
        has_space && has_files && (!tries_writing || write().is_ok()),
        "the temporary folder {} is full; free {LEAST_FREE_MB} MB or more, {ADVICE}",
        temporary_folder(folder).display()
    );
    Ok(())
}

/// The folder that holds the scratch folder which `path` is in.
fn temporary_folder(path: &Path) -> PathBuf {
    let is_above = |part: &&OsStr| !part.as_encoded_bytes().starts_with(PREFIX.as_bytes());
    path.iter().take_while(is_above).collect()
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.0);
    }
}

pub fn put(folder: &Path, name: &str, content: &[u8]) -> Result<()> {
    ensure!(
        crate::files::stays_inside(name),
        "the file name `{name}` leads out of the program's folder"
    );
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap_or(folder))
        .and_then(|()| fs::write(&path, content))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Reads the start of a regular file, if it lies within `folder`, wherever links lead.
pub fn take(folder: &Path, name: &str, most_bytes: u64) -> Option<Vec<u8>> {
    let path = folder.join(name).canonicalize().ok()?;
    if !path.starts_with(folder) || !path.is_file() {
        return None;
    }
    let mut content = Vec::new();
    let file = File::open(path).ok()?;
    file.take(most_bytes).read_to_end(&mut content).ok()?;
    Some(content)
}

/// The disk space that the content of `folder` takes up.
pub fn size(folder: &Path) -> u64 {
    let entries = WalkDir::new(folder).min_depth(1).into_iter().flatten();
    entries
        .filter_map(|entry| entry.metadata().ok())
        .map(|file| file.len().max(file.blocks() * 512).max(SMALLEST_FILE))
        .sum()
}

/// Removes as much of `folder` as can be, folders that were made unreadable included.
pub fn remove(folder: &Path) {
    if fs::remove_dir(folder).is_ok() || fs::remove_dir_all(folder).is_ok() {
        return;
    }
    let mut locked = vec![folder.to_owned()];
    while let Some(folder) = locked.pop() {
        let _ = os::set_mode(&folder, 0o700);
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        locked.extend(folders.map(|entry| entry.path()));
    }
    let _ = fs::remove_dir_all(folder);
}
