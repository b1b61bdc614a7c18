//! The output folder: where each file lies, and writing so that none is ever half there.

use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::lock::Lock;
use crate::lms::table::Dialect;

/// The version of everything under `state/`, and of `results.json`.
pub const FORMAT_VERSION: u32 = 1;

pub const RESULTS: &str = "results.json";
pub const GRADES: &str = "grades.csv";
pub const FEEDBACK: &str = "feedback.csv";
pub const GRADEBOOK: &str = "gradebook.csv";
pub const FEEDBACK_ZIP: &str = "lms-feedback.zip";
pub const INDEX: &str = "index.html";
pub const STUDENTS: &str = "students";
pub const REVIEW: &str = "review.csv";
pub const MARKS: &str = "marks.jsonl";
const REPLACED: [&str; 7] = [
    RESULTS,
    GRADES,
    FEEDBACK,
    FEEDBACK_ZIP,
    GRADEBOOK,
    INDEX,
    STUDENTS,
];

/// The folder that only `grade` reads. It is not hidden, since CI systems leave hidden files out of their artifacts.
const STATE: &str = "state";
const RECORDS: &str = "records";
pub const EXPORT: &str = "export";
const OUT_OF_DATE: &str = "out-of-date";

#[derive(Clone)]
pub struct BatchFolder {
    root: PathBuf,
}

/// The right to add to the record of marks and to write `review.csv`.
pub struct MarksLock<'a> {
    pub folder: &'a BatchFolder,
    _lock: Lock,
}

impl BatchFolder {
    /// Makes a folder to write to. None of `inputs` may be among the files that will be replaced.
    pub fn create(root: &Path, inputs: &[&Path]) -> Result<Self> {
        let folder = Self::at(root);
        let real = |path: &Path| fs::canonicalize(path).ok();
        let inputs: Vec<PathBuf> = inputs.iter().filter_map(|path| real(path)).collect();
        if real(root).is_some_and(|root| inputs.contains(&root)) {
            bail!("--out must be another folder than the one with the submissions");
        }
        let is_ours = folder.state(RECORDS).is_dir();
        for path in REPLACED.iter().filter_map(|name| real(&root.join(name))) {
            if !is_ours || inputs.contains(&path) {
                bail!(
                    "{} would be replaced; move it, or choose another --out",
                    path.display()
                );
            }
        }
        fs::create_dir_all(folder.state(RECORDS))
            .with_context(|| format!("cannot create {}", root.display()))?;
        Ok(folder)
    }

    pub fn at(root: &Path) -> Self {
        let root = root.to_owned();
        Self { root }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn state(&self, name: &str) -> PathBuf {
        self.root.join(STATE).join(name)
    }

    pub fn records(&self) -> PathBuf {
        self.state(RECORDS)
    }

    pub fn record(&self, file_stem: &str) -> PathBuf {
        self.records().join(format!("{file_stem}.jsonl"))
    }

    /// Makes a file that holds marks as private, or as shared, as `review.csv` is.
    pub fn give_mode_of_sheet(&self, path: &Path) {
        let mode = fs::metadata(self.file(REVIEW)).map(|sheet| sheet.permissions());
        if let Some(mode) = mode.ok().filter(|mode| !mode.readonly()) {
            // Only its owner may change a file's mode.
            drop(fs::set_permissions(path, mode));
        }
    }

    /// Whether a run is grading or publishing in the folder now.
    pub fn is_locked(&self) -> bool {
        Lock::is_held(&self.state("lock"))
    }

    /// Locks the folder, for writing anything but the marks.
    pub fn lock(&self) -> Result<Lock> {
        if self.is_locked() {
            let root = self.root.display();
            eprintln!("Waiting for another run to finish with {root}");
        }
        Lock::take(&self.state("lock"))
    }

    /// Locks the marks, for reading and changing them, which takes only a moment.
    pub fn lock_marks(&self) -> Result<MarksLock<'_>> {
        Ok(MarksLock {
            folder: self,
            _lock: Lock::take(&self.state("review-lock"))?,
        })
    }

    /// Moves the reports and the upload out of the way while their scores are being graded again.
    /// However the run ends, nobody then takes the old ones for current. Says whether there were any.
    pub fn set_outputs_aside(&self) -> Result<bool> {
        let aside = self.state(OUT_OF_DATE);
        for name in REPLACED
            .iter()
            .filter(|name| self.file(name).symlink_metadata().is_ok())
        {
            let moved = fs::create_dir_all(&aside)
                .and_then(|()| fs::rename(self.file(name), aside.join(name)));
            moved.with_context(|| format!("cannot move {}", self.file(name).display()))?;
        }
        sync_folder(&self.root)?;
        Ok(aside.exists())
    }

    /// Moves them back to be written anew, so that their links and modes stay. Says whether there
    /// were any.
    pub fn bring_back_outputs(&self) -> Result<bool> {
        let aside = self.state(OUT_OF_DATE);
        for name in REPLACED
            .iter()
            .filter(|name| aside.join(name).symlink_metadata().is_ok())
        {
            let moved = fs::rename(aside.join(name), self.file(name));
            moved.with_context(|| format!("cannot replace {}", self.file(name).display()))?;
        }
        Ok(fs::remove_dir(aside).is_ok())
    }

    /// Keeps the gradebook export, so that a review or a merge can fill it in again.
    pub fn save_export(&self, export: Option<&[u8]>) -> Result<()> {
        match export {
            Some(bytes) => write(&self.state(EXPORT), bytes),
            None => remove(&self.state(EXPORT)),
        }
    }

    pub fn export(&self) -> Result<Vec<u8>> {
        crate::files::read(&self.state(EXPORT))
    }
}

/// Replaces `path` with what `fill` writes, all at once or not at all, and returns once that is on
/// the disk. A symbolic link is followed, and the file keeps its mode.
pub fn write_with<R>(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> Result<R>,
) -> Result<R> {
    let write = || {
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let (folder, name) = path
            .parent()
            .zip(path.file_name())
            .context("it has no name")?;
        // The locks leave one writer for each file, so the next run replaces a killed run's draft.
        let name = format!(".{}.part", name.display());
        remove(&folder.join(&name))?;
        let draft = tempfile::Builder::new()
            .prefix(&name)
            .rand_bytes(0)
            .make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&path) {
            // Some shared drives have no modes.
            drop(draft.as_file().set_permissions(old.permissions()));
        }
        let mut file = BufWriter::new(draft.as_file());
        let result = fill(&mut file)?;
        file.into_inner()
            .map_err(|it| it.into_error())?
            .sync_all()?;
        draft.persist(&path).map_err(|it| it.error)?;
        sync_folder(folder)?;
        anyhow::Ok(result)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Makes the names in a folder last through a power cut.
pub fn sync_folder(path: &Path) -> std::io::Result<()> {
    // Some shared drives cannot be asked, and keep names without it.
    let cannot_be_asked = [ErrorKind::InvalidInput, ErrorKind::Unsupported];
    match File::open(path)?.sync_all() {
        Err(error) if cannot_be_asked.contains(&error.kind()) => Ok(()),
        other => other,
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| Ok(file.write_all(bytes)?))
}

pub fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    write_with(path, |file| Ok(serde_json::to_writer(file, value)?))
}

pub fn write_table(
    path: &Path,
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Result<()> {
    write(path, &Dialect::SPREADSHEET.table(header, rows)?)
}

pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other.with_context(|| format!("cannot remove {}", path.display())),
    }
}

/// A stored file says that a later release wrote it.
#[derive(Debug, thiserror::Error)]
#[error("it has format version {0}, which needs a newer grade")]
pub struct TooNew(u32);

/// Parses stored JSON that has a `format_version`.
pub fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: u32,
    }
    let Versioned { format_version } = serde_json::from_slice(json)?;
    if format_version > FORMAT_VERSION {
        return Err(TooNew(format_version).into());
    }
    Ok(serde_json::from_slice(json)?)
}

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parse(&fs::read(path)?)
}

/// Hashes `value`, short enough to store for each student.
pub fn digest(value: &impl serde::Serialize) -> Result<String> {
    Ok(short_hash(blake3::hash(&serde_json::to_vec(value)?)))
}

pub fn short_hash(hash: blake3::Hash) -> String {
    hash.to_hex()[..32].to_owned()
}
