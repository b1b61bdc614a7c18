//! The files of an export, gathered in memory so that a refusal leaves nothing behind.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::files::kept_inside;
use crate::process::os;
use crate::spec::Spec;

pub const PLAIN: u32 = 0o644;
pub const EXECUTABLE: u32 = 0o755;

#[derive(Default)]
pub struct Bundle {
    files: BTreeMap<PathBuf, (Vec<u8>, u32)>,
}

impl Bundle {
    pub fn add(
        &mut self,
        path: impl AsRef<Path>,
        bytes: impl Into<Vec<u8>>,
        mode: u32,
    ) -> Result<()> {
        let (path, bytes) = (path.as_ref(), bytes.into());
        let clashes = self.files.get(path).is_some_and(|(old, _)| *old != bytes);
        ensure!(
            !clashes,
            "two different files would be exported as {}; rename one",
            path.display()
        );
        self.files.insert(path.to_owned(), (bytes, mode));
        Ok(())
    }

    /// Adds, under `folder`, the drivers and checkers that `spec` names.
    pub fn add_files_of(&mut self, spec: &Spec, folder: &Path) -> Result<()> {
        let home = spec.origin.folder.clone().unwrap_or_default();
        for (path, bytes) in &spec.origin.files {
            let mode = mode_like(&home.join(path));
            self.add(folder.join(kept_inside(path)), bytes.clone(), mode)?;
        }
        Ok(())
    }

    /// Writes each file at its own path, unless that would harm the spec or one of its files.
    pub fn write(&self, spec: &Spec) -> Result<()> {
        for (path, (bytes, _)) in &self.files {
            let changes = fs::read(path).is_ok_and(|old| old != *bytes);
            ensure!(
                !(changes && belongs_to(spec, path)),
                "the export would overwrite {}, which is part of the spec; give another --out",
                path.display()
            );
        }
        for (path, (bytes, mode)) in &self.files {
            replace(path, bytes, *mode)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }

    pub fn zipped(&self) -> Result<Vec<u8>> {
        let mut zip = ZipWriter::new(std::io::Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        for (path, (bytes, mode)) in &self.files {
            zip.start_file_from_path(path, options.unix_permissions(*mode))?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}

/// The mode for a copy of the file at `original`.
pub fn mode_like(original: &Path) -> u32 {
    match fs::metadata(original) {
        Ok(found) if os::mode(&found) & 0o100 != 0 => EXECUTABLE,
        _ => PLAIN,
    }
}

/// The file to write: `out` if it has one of `extensions`, or else `name` in the folder `out`.
pub fn file_in(out: &Path, extensions: &[&str], name: &str) -> PathBuf {
    let extension = out.extension().unwrap_or_default();
    let is_named = extensions
        .iter()
        .any(|one| extension.eq_ignore_ascii_case(one));
    if is_named && !out.is_dir() {
        out.to_owned()
    } else {
        out.join(name)
    }
}

fn belongs_to(spec: &Spec, path: &Path) -> bool {
    let own = spec.origin.paths().chain(spec.solution_path());
    let mut own = own.flat_map(fs::canonicalize);
    (path.canonicalize()).is_ok_and(|path| own.any(|own| own == path))
}

fn replace(path: &Path, bytes: &[u8], mode: u32) -> Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().context("it has no folder")?;
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    os::set_mode(file.path(), mode)?;
    file.persist(&path)?;
    Ok(())
}
