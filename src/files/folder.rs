//! Reading files from disk, within limits and without following links.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::clutter;
use super::file::File;

/// The limits of one submission, whether it is a folder or a zip.
pub const MAX_MB: u64 = 64;
pub const MAX_BYTES: u64 = MAX_MB << 20;
pub const MAX_FILES: usize = 10_000;

/// The regular files under `folder` whose relative paths are `wanted`.
pub fn read_folder(folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<Vec<File>> {
    let mut files = Vec::new();
    let mut bytes_left = MAX_BYTES;
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name();
    let entries = walk
        .into_iter()
        .filter_entry(|entry| !clutter::is_clutter(&entry.file_name().to_string_lossy()));
    for (count, entry) in entries.enumerate() {
        ensure!(
            count < MAX_FILES,
            "{} holds more than {MAX_FILES} files, which is the limit for one submission",
            folder.display()
        );
        let entry = entry.with_context(|| format!("cannot read {}", folder.display()))?;
        let path = entry.relative_path().to_string_lossy();
        if !entry.file_type().is_file() || !wanted(&path) {
            continue;
        }
        let bytes = if clutter::is_never_read(&path) {
            Vec::new()
        } else {
            read_bytes(entry.path(), &mut bytes_left)?
        };
        files.push(File::new(path, bytes));
    }
    Ok(files)
}

/// Reads a file and takes its size from `bytes_left`.
pub fn read_bytes(path: &Path, bytes_left: &mut u64) -> Result<Vec<u8>> {
    let cannot_read = || format!("cannot read {}", path.display());
    let file = fs::File::open(path).with_context(cannot_read)?;
    let size = file.metadata().with_context(cannot_read)?.len();
    ensure!(
        size <= *bytes_left,
        "{} takes the submission past {MAX_MB} MB, which is the limit",
        path.display()
    );
    *bytes_left -= size;
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size)
        .read_to_end(&mut bytes)
        .with_context(cannot_read)?;
    Ok(bytes)
}

/// Reads a file that is no student's, and so has no limit.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// A file's size and time, by which a change is noticed without reading it.
pub type Stamp = Option<(u64, SystemTime)>;

pub fn stamp(path: impl AsRef<Path>) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
