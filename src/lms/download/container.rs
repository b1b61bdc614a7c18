//! A zip or a folder, as one list of files.

use std::fs;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
use unicode_normalization::UnicodeNormalization;
use walkdir::{DirEntry, WalkDir};
use zip::ZipArchive;

use crate::parallel::locked;

/// What systems and tools leave among files, and nobody submits.
const JUNK: [&str; 5] = ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git"];

pub enum Container {
    Zip(Mutex<ZipArchive<BufReader<fs::File>>>),
    Folder(Vec<PathBuf>),
}

#[derive(Debug, Clone)]
pub struct StoredFile {
    /// The path, with `/` between folders.
    pub path: String,
    index: usize,
}

impl StoredFile {
    /// Normalises the path. Macs store accents apart from letters, which would change an id.
    fn new(path: &str, index: usize) -> Self {
        let path = path.trim_start_matches("./").nfc().collect();
        Self { path, index }
    }
}

impl Container {
    /// Opens the container and lists its files, sorted by path.
    pub fn open(path: &Path, ignored: &[&Path]) -> Result<(Self, Vec<StoredFile>)> {
        if path.is_dir() {
            return Self::unpacked(path, ignored);
        }
        let file =
            fs::File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        let archive = ZipArchive::new(BufReader::new(file))
            .with_context(|| format!("{} is neither a folder nor a whole zip", path.display()))?;
        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let stored = archive.by_index_data(index)?;
            let name = stored.name()?.replace('\\', "/");
            if !name.ends_with('/') && !stored.is_symlink() && !name.split('/').any(is_junk) {
                entries.push(StoredFile::new(&name, index));
            }
        }
        entries.sort_by(|one, other| one.path.cmp(&other.path));
        Ok((Self::Zip(Mutex::new(archive)), entries))
    }

    fn unpacked(path: &Path, ignored: &[&Path]) -> Result<(Self, Vec<StoredFile>)> {
        let root = fs::canonicalize(path);
        let root = root.with_context(|| format!("cannot open {}", path.display()))?;
        let ignored: Vec<PathBuf> = ignored.iter().flat_map(fs::canonicalize).collect();
        let is_wanted = |found: &DirEntry| {
            !is_junk(&found.file_name().to_string_lossy())
                && !ignored.iter().any(|path| path == found.path())
        };
        let (mut paths, mut entries) = (Vec::new(), Vec::new());
        // A link at the top is the instructor's, and is followed. One further in may be a student's.
        for top in fs::read_dir(&root)? {
            for found in WalkDir::new(top?.path())
                .into_iter()
                .filter_entry(is_wanted)
            {
                let found = found?;
                if found.file_type().is_file() || (found.depth() == 0 && found.path().is_file()) {
                    let relative = found.path().strip_prefix(&root)?.to_string_lossy();
                    entries.push(StoredFile::new(&relative, paths.len()));
                    paths.push(found.into_path());
                }
            }
        }
        entries.sort_by(|one, other| one.path.cmp(&other.path));
        Ok((Self::Folder(paths), entries))
    }

    pub fn is_zip(&self) -> bool {
        matches!(self, Self::Zip(_))
    }

    pub fn path_on_disk(&self, entry: &StoredFile) -> Option<&Path> {
        match self {
            Self::Zip(_) => None,
            Self::Folder(paths) => Some(&paths[entry.index]),
        }
    }

    /// Reads the file's content, or gives `None` if it has more than `limit` bytes.
    pub fn read(&self, entry: &StoredFile, limit: u64) -> Result<Option<Vec<u8>>> {
        let read = || match self {
            Self::Zip(archive) => {
                let mut archive = locked(archive);
                let file = archive.by_index(entry.index)?;
                read_up_to(limit, file.size(), file)
            }
            Self::Folder(paths) => {
                let file = fs::File::open(&paths[entry.index])?;
                read_up_to(limit, file.metadata()?.len(), file)
            }
        };
        read().with_context(|| format!("cannot read {}", entry.path))
    }
}

fn read_up_to(limit: u64, stated_size: u64, file: impl Read) -> Result<Option<Vec<u8>>> {
    if stated_size > limit {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(stated_size as usize);
    file.take(limit + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= limit).then_some(bytes))
}

fn is_junk(name: &str) -> bool {
    JUNK.contains(&name) || name.starts_with("._")
}
