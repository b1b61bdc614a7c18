//! Reading a submission from disk, within limits and without following links.

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::archive::{MAX_BYTES, MAX_FILES, MAX_MB};
use super::clutter;
use super::content::MAX_SOURCE_BYTES;
use super::file::File;
use super::outline::Outline;
use crate::language::Language;

const MAX_NEIGHBOURS: usize = 100;

/// The file at `path`, followed by the sources beside it that it names.
pub fn read_file(path: &Path) -> Result<Vec<File>> {
    let kind = fs::metadata(path).with_context(|| format!("cannot open {}", path.display()))?;
    ensure!(
        kind.is_file(),
        "{} is not a file or a folder",
        path.display()
    );
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut bytes_left = MAX_BYTES;
    let bytes = read_bytes(path, &mut bytes_left)?;
    let mut files = vec![File::new(name.trim_start_matches('.'), bytes)];
    add_neighbours(&mut files, path, &mut bytes_left)?;
    Ok(files)
}

/// Adds what a compiler or interpreter would find by itself beside the file at `path`.
fn add_neighbours(files: &mut Vec<File>, path: &Path, bytes_left: &mut u64) -> Result<()> {
    let mut next = 0;
    while let Some(file) = files.get(next).filter(|_| next < MAX_NEIGHBOURS) {
        next += 1;
        for name in names_wanted_by(file) {
            let neighbour = path.with_file_name(&name);
            let is_new = files.iter().all(|file| file.path != name);
            if is_new
                && neighbour
                    .symlink_metadata()
                    .is_ok_and(|kind| kind.is_file())
            {
                files.push(File::new(name, read_bytes(&neighbour, bytes_left)?));
            }
        }
    }
    Ok(())
}

fn names_wanted_by(file: &File) -> Vec<String> {
    let with_extension = |extension: &str, names: BTreeSet<String>| {
        names
            .iter()
            .map(|name| format!("{name}.{extension}"))
            .collect()
    };
    match file.language() {
        _ if file.bytes.len() > MAX_SOURCE_BYTES => Vec::new(),
        Some(Language::Java) => with_extension("java", Outline::of(file).mentions),
        Some(Language::Python) => with_extension("py", Outline::of(file).includes),
        Some(_)
            if file
                .text()
                .lines()
                .any(|line| line.contains("include") && line.contains('"')) =>
        {
            let is_source = |name: &String| Language::of_path(Path::new(name)).is_some();
            let mut names = Vec::new();
            for header in Outline::of(file).includes.into_iter().filter(is_source) {
                let stem = header.rsplit_once('.').map_or("", |(stem, _)| stem);
                names.extend([format!("{stem}.cpp"), format!("{stem}.c"), header]);
            }
            names
        }
        _ => Vec::new(),
    }
}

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

fn read_bytes(path: &Path, bytes_left: &mut u64) -> Result<Vec<u8>> {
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
