//! Unpacking zips in memory, within limits.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use super::Refusal;
use crate::files::{
    File, MAX_BYTES, MAX_FILES, MAX_MB, is_clutter, is_never_read, shared_folder, stays_inside,
};

/// The most entries of a zip, folders and clutter included.
const MAX_ENTRIES: usize = 5 * MAX_FILES;
const MAX_NESTING: usize = 3;
const MAX_FOLDER_DEPTH: usize = 32;
const MAX_PATH_BYTES: usize = 800;
const MAX_NAME_BYTES: usize = 255;
const OTHER_ARCHIVES: &[&str] = &["7z", "bz2", "gz", "rar", "tar", "tgz", "xz", "zipx", "zst"];

#[derive(Default)]
pub struct Unpacked {
    /// The files, sorted by path, without clutter or a folder that wraps them all.
    pub files: Vec<File>,
    /// The folder that wrapped them all, with its closing `/`.
    pub wrapper: String,
    pub notes: Vec<String>,
}

enum Fault {
    /// A zip that cannot be read. It costs nothing when the program is found elsewhere.
    Damaged(String),
    /// Packed in a way that only other programs know.
    Unsupported,
    Refused(String),
}

#[derive(Default)]
struct Unpacker {
    files: BTreeMap<String, Vec<u8>>,
    damaged: Vec<String>,
    entries: usize,
    bytes: u64,
}

pub fn is_archive(file: &File) -> bool {
    is_zip(file) || is_unsupported(file)
}

/// An archive that a person could open, but `grade` cannot.
fn is_unsupported(file: &File) -> bool {
    let magic: [&[u8]; 3] = [b"Rar!", b"7z\xbc\xaf", b"\x1f\x8b"];
    let extension = file.extension();
    !is_zip_format(file)
        && (OTHER_ARCHIVES.contains(&extension.as_str())
            || magic.iter().any(|start| file.bytes.starts_with(start))
            || file.bytes.get(257..262) == Some(b"ustar"))
}

fn is_zip_format(file: &File) -> bool {
    file.bytes.starts_with(b"PK\x03\x04")
}

fn is_zip(file: &File) -> bool {
    match file.extension().as_str() {
        "zip" => !is_unsupported(file),
        "" => is_zip_format(file),
        other => {
            is_zip_format(file) && (file.language().is_some() || OTHER_ARCHIVES.contains(&other))
        }
    }
}

/// The files of one attempt, with each zip replaced by what it holds.
pub(super) fn unpack(upload: &[File]) -> Result<Unpacked, Refusal> {
    let mut unpacker = Unpacker::default();
    for file in upload {
        let path = checked_path("The submission", &file.path)?;
        if !is_clutter(&path) {
            unpacker.add(file.at(path), 0)?;
        }
    }
    unpacker.finish()
}

/// What a jar holds.
pub(super) fn unpack_jar(jar: &File) -> Result<Vec<File>, Refusal> {
    let mut unpacker = Unpacker::default();
    unpacker.add_zip(jar, 1)?;
    Ok(unpacker.finish()?.files)
}

impl Unpacker {
    fn add(&mut self, file: File, nesting: usize) -> Result<(), Refusal> {
        if is_zip(&file) {
            return self.add_zip(&file, nesting + 1);
        }
        self.files.insert(file.path, file.bytes);
        Ok(())
    }

    fn add_zip(&mut self, zip: &File, nesting: usize) -> Result<(), Refusal> {
        let name = zip.name();
        if nesting > MAX_NESTING {
            return Err(Refusal(format!(
                "{name} lies inside {MAX_NESTING} other zips, past the limit of {MAX_NESTING} levels."
            )));
        }
        match self.add_entries(zip, nesting) {
            Ok(()) => {}
            Err(Fault::Refused(why)) => return Err(Refusal(why)),
            Err(Fault::Unsupported) => drop(self.files.insert(zip.path.clone(), zip.bytes.clone())),
            Err(Fault::Damaged(why)) => self
                .damaged
                .push(format!("{name} cannot be unpacked: {why}.")),
        }
        Ok(())
    }

    fn add_entries(&mut self, zip: &File, nesting: usize) -> Result<(), Fault> {
        let name = zip.name();
        if has_too_many_entries(&zip.bytes) {
            return Err(too_many_files(name));
        }
        let mut archive = ZipArchive::new(Cursor::new(&zip.bytes))?;
        for index in self.admit(name, &archive)? {
            let entry = archive.by_index_data(index)?;
            let inner = checked_path(name, &entry.name()?)?;
            let (size, is_link) = (entry.size(), entry.is_symlink());
            let mut bytes = Vec::new();
            if !is_never_read(&inner) {
                let mut content = archive.by_index(index)?.take(size + 1);
                content.read_to_end(&mut bytes).map_err(ZipError::Io)?;
            }
            if bytes.len() as u64 > size {
                return Err(Fault::Damaged("a file is larger than the zip says".into()));
            }
            if is_link {
                check_link(name, &inner, &String::from_utf8_lossy(&bytes))?;
                continue;
            }
            self.add(File::new(format!("{}/{inner}", zip.path), bytes), nesting)?;
        }
        Ok(())
    }

    /// The entries worth unpacking, once the zip's own list shows them to be within the limits.
    fn admit(
        &mut self,
        name: &str,
        archive: &ZipArchive<Cursor<&Vec<u8>>>,
    ) -> Result<Vec<usize>, Fault> {
        let mut wanted = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index)?;
            let path = checked_path(name, &entry.name()?)?;
            if entry.is_dir() || path.is_empty() || is_clutter(&path) {
                continue;
            }
            self.entries += 1;
            if !is_never_read(&path) {
                self.bytes = self.bytes.saturating_add(entry.size());
            }
            if self.entries > MAX_FILES {
                return Err(too_many_files(name));
            }
            if self.bytes > MAX_BYTES {
                let why = format!("{name} unpacks to more than {MAX_MB} MB, which is the limit.");
                return Err(Fault::Refused(why));
            }
            wanted.push(index);
        }
        Ok(wanted)
    }

    fn finish(mut self) -> Result<Unpacked, Refusal> {
        // No disk can hold a file and a folder of the same name.
        let paths = self.files.keys();
        let folders: Vec<String> = paths
            .flat_map(|path| path.match_indices('/').map(|(slash, _)| &path[..slash]))
            .filter(|folder| self.files.contains_key(*folder))
            .map(str::to_owned)
            .collect();
        for folder in &folders {
            self.files.remove(folder);
        }

        let wrapper = shared_folder(self.files.keys().map(String::as_str)).to_owned();
        let files: Vec<_> = (self.files.into_iter())
            .map(|(path, bytes)| File::new(&path[wrapper.len()..], bytes))
            .collect();
        if !self.damaged.is_empty() && files.iter().all(|file| file.language().is_none()) {
            return Err(Refusal(self.damaged.remove(0)));
        }
        Ok(Unpacked {
            files,
            wrapper,
            notes: self.damaged,
        })
    }
}

/// Whether the zip has too many entries. Reading its list would take memory for each.
fn has_too_many_entries(zip: &[u8]) -> bool {
    const SMALLEST_ENTRY: usize = 46;
    let entries = || zip.windows(4).filter(|bytes| bytes == b"PK\x01\x02");
    zip.len() > MAX_ENTRIES * SMALLEST_ENTRY && entries().nth(MAX_ENTRIES).is_some()
}

fn too_many_files(name: &str) -> Fault {
    Fault::Refused(format!(
        "{name} holds more than {MAX_FILES} files, which is the limit."
    ))
}

/// `path` with `/` between its folders, unless it leads out of its archive.
fn checked_path(archive: &str, path: &str) -> Result<String, Refusal> {
    let parts = path.split(['/', '\\']);
    let parts: Vec<_> = parts.filter(|part| !["", "."].contains(part)).collect();
    let has_drive = parts
        .first()
        .is_some_and(|first| first.len() == 2 && first.ends_with(':'));
    let leads_out = !parts.is_empty() && !stays_inside(path.replace('\\', "/"));
    if leads_out || has_drive || path.contains('\0') {
        let shown: String = path.chars().take(100).collect();
        return Err(Refusal(format!(
            "{archive} holds a path that leaves its folder: {shown}"
        )));
    }
    if parts.len() > MAX_FOLDER_DEPTH {
        return Err(Refusal(format!(
            "{archive} has folders more than {MAX_FOLDER_DEPTH} deep, which is the limit."
        )));
    }
    if path.len() > MAX_PATH_BYTES || parts.iter().any(|part| part.len() > MAX_NAME_BYTES) {
        return Err(Refusal(format!("{archive} holds a path that is too long.")));
    }
    Ok(parts.join("/"))
}

/// Refuses a link that points outside the archive. Other links are skipped.
fn check_link(archive: &str, path: &str, target: &str) -> Result<(), Refusal> {
    let depth = path.matches('/').count();
    let inside = target.split('/').try_fold(depth, |depth, part| match part {
        ".." => depth.checked_sub(1),
        "" | "." => Some(depth),
        _ => Some(depth + 1),
    });
    if inside.is_none() || target.starts_with('/') {
        return Err(Refusal(format!(
            "{archive} holds a link that leaves its folder: {path}"
        )));
    }
    Ok(())
}

impl From<Refusal> for Fault {
    fn from(Refusal(why): Refusal) -> Self {
        Self::Refused(why)
    }
}

impl From<ZipError> for Fault {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
                Self::Damaged("it needs a password".into())
            }
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                Self::Unsupported
            }
            _ => Self::Damaged("it is damaged, or is not a zip".into()),
        }
    }
}
