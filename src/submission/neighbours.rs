//! Reading a single file together with the sources beside it that it needs.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::MAX_SOURCE_BYTES;
use crate::files::{File, MAX_BYTES, read_bytes};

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
    match file.language() {
        Some(language) if file.bytes.len() <= MAX_SOURCE_BYTES => {
            (language.project.neighbours)(file)
        }
        _ => Vec::new(),
    }
}
