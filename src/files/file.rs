//! A file held in memory.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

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
        const SHOWN: usize = 8;
        let paths: Vec<_> = files.into_iter().map(|file| file.path.as_str()).collect();
        if paths.len() <= SHOWN {
            return paths.join(", ");
        }
        let more = paths.len() - SHOWN;
        format!("{} and {more} more", paths[..SHOWN].join(", "))
    }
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
