//! A file held in memory.

use std::borrow::Cow;
use std::io::{Cursor, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// A file and its relative path, with `/` between folders.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct File {
    pub path: String,
    pub bytes: Vec<u8>,
}

impl File {
    pub fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            path: path.into(),
            bytes: bytes.into(),
        }
    }

    /// A copy under another path.
    pub fn at(&self, path: impl Into<String>) -> Self {
        Self::new(path, &*self.bytes)
    }

    pub fn name(&self) -> &str {
        name_of(&self.path)
    }

    /// The folder with its closing `/`, or nothing at the top.
    pub fn folder(&self) -> &str {
        &self.path[..self.path.len() - self.name().len()]
    }

    pub fn stem(&self) -> &str {
        let name = self.name();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// The extension in lower case.
    pub fn extension(&self) -> String {
        extension_of(&self.path)
    }

    pub fn text(&self) -> Cow<'_, str> {
        encoding_rs::UTF_8.decode(&self.bytes).0
    }

    pub fn is_native_executable(&self) -> bool {
        let magic: [&[u8]; 2] = [b"\x7fELF", b"\xcf\xfa\xed\xfe"];
        magic.iter().any(|start| self.bytes.starts_with(start))
    }

    /// The paths of `files`, for a message.
    pub fn list<'a>(files: impl IntoIterator<Item = &'a Self>) -> String {
        listed(&Vec::from_iter(files.into_iter().map(|file| &*file.path)))
    }
}

/// The first few `names`, and how many more there are.
pub fn listed(names: &[&str]) -> String {
    const SHOWN: usize = 8;
    match names.split_at_checked(SHOWN) {
        Some((shown, more @ [_, ..])) => format!("{} and {} more", shown.join(", "), more.len()),
        _ => names.join(", "),
    }
}

/// Packs `files`, taking one at a time.
pub fn zipped(files: impl IntoIterator<Item = Result<File>>) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        let file = file?;
        zip.start_file(file.path, SimpleFileOptions::default())?;
        zip.write_all(&file.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Whether `path` is relative and has no `..`, so that it cannot lead out of its folder.
pub fn stays_inside(path: impl AsRef<Path>) -> bool {
    let mut parts = path.as_ref().components();
    parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// `path` without its root and its `.` and `..` parts.
pub fn kept_inside(path: impl AsRef<Path>) -> PathBuf {
    let is_name = |part: &Component| matches!(part, Component::Normal(_));
    path.as_ref().components().filter(is_name).collect()
}

pub fn name_of(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub(super) fn extension_of(path: &str) -> String {
    let split = name_of(path).rsplit_once('.');
    split.map_or_else(String::new, |(_, extension)| extension.to_lowercase())
}

/// The first folders that all of `paths` share, with the closing `/`.
pub fn shared_folder<'a>(mut paths: impl Iterator<Item = &'a str>) -> &'a str {
    let parent = |path: &'a str| &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    let mut shared = parent(paths.next().unwrap_or_default());
    for path in paths {
        while !path.starts_with(shared) {
            shared = parent(&shared[..shared.len() - 1]);
        }
    }
    shared
}
