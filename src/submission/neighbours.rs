//! Reading a single file together with the sources beside it that it needs.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use super::{MAX_SOURCE_BYTES, data};
use crate::files::{File, MAX_BYTES, read_bytes};
use crate::language::code_in;
use crate::spec::Spec;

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

/// Adds the data files beside `path` that its sources name in quotes, but for the spec's own.
pub fn with_data(mut files: Vec<File>, path: &Path, spec: &Spec) -> Result<Vec<File>> {
    let text = data::lower_case_text(code_in(&files));
    let quoted: HashSet<_> = text.split(['"', '\'', '/', '\\']).collect();
    let folder = path.with_file_name(".");
    let of_spec = Vec::from_iter(spec.origin.paths().flat_map(fs::canonicalize));
    let mut bytes_left = MAX_BYTES;
    if !data::EXTENSIONS
        .iter()
        .any(|end| text.contains(&format!(".{end}")))
    {
        return Ok(files);
    }
    // A folder below is entered only if the source names it too.
    let walk = WalkDir::new(&folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    let is_named =
        |entry: &DirEntry| quoted.contains(&*entry.file_name().to_string_lossy().to_lowercase());
    for entry in walk.filter_entry(is_named).flatten().take(MAX_NEIGHBOURS) {
        let mut file = File::new(entry.relative_path().to_string_lossy(), []);
        let is_of_spec = entry
            .path()
            .canonicalize()
            .is_ok_and(|real| of_spec.contains(&real));
        if entry.file_type().is_file()
            && data::EXTENSIONS.contains(&&*file.extension())
            && !is_of_spec
        {
            file.bytes = read_bytes(entry.path(), &mut bytes_left)?;
            files.push(file);
        }
    }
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
