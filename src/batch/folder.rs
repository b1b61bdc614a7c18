//! The output folder: where each file lies, and writing so that none is ever half there.

use std::fs::{self, File, TryLockError};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde::de::DeserializeOwned;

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

/// A lock, held until it is dropped, or the process ends in any way.
pub struct Lock {
    _file: File,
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

    pub fn record(&self, file_stem: &str) -> PathBuf {
        self.state(RECORDS).join(format!("{file_stem}.jsonl"))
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
        let file = self.open_lock("lock");
        file.is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
    }

    /// Locks the folder, for writing anything but the marks.
    pub fn lock(&self) -> Result<Lock> {
        let file = self.open_lock("lock")?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let root = self.root.display();
            drop(writeln!(
                std::io::stderr(),
                "Waiting for another run to finish with {root}"
            ));
        }
        self.hold(file)
    }

    /// Locks the marks, for reading and changing them, which takes only a moment.
    pub fn lock_marks(&self) -> Result<MarksLock<'_>> {
        let _lock = self.hold(self.open_lock("review-lock")?)?;
        Ok(MarksLock {
            folder: self,
            _lock,
        })
    }

    fn open_lock(&self, name: &str) -> Result<File> {
        let path = self.state(name);
        let file = File::options().create(true).append(true).open(&path);
        file.with_context(|| format!("cannot write to {}", path.display()))
    }

    fn hold(&self, file: File) -> Result<Lock> {
        match file.lock() {
            // Some clusters' file systems have no locks.
            Err(error) if error.kind() == ErrorKind::Unsupported => {}
            other => other.with_context(|| format!("cannot lock {}", self.root.display()))?,
        }
        Ok(Lock { _file: file })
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
        let path = self.state(EXPORT);
        fs::read(&path).with_context(|| format!("cannot read {}", path.display()))
    }
}

/// Replaces `path` with what `fill` writes, all at once or not at all. A symbolic link is
/// followed, and the file keeps its mode.
pub fn write_with<R>(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<File>) -> Result<R>,
) -> Result<R> {
    let target = fs::canonicalize(path);
    let path = target.as_deref().unwrap_or(path);
    // The locks leave one writer for each file, so the next run replaces a killed run's draft.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let draft = path.with_file_name(format!(".{name}.part"));
    let cannot_write = || format!("cannot write {}", path.display());
    let attempt = || {
        remove(&draft)?;
        let mut file = BufWriter::new(File::create(&draft).with_context(cannot_write)?);
        if let Ok(old) = fs::metadata(path) {
            // Some shared drives have no modes.
            drop(file.get_ref().set_permissions(old.permissions()));
        }
        let result = fill(&mut file).with_context(cannot_write)?;
        file.flush().with_context(cannot_write)?;
        fs::rename(&draft, path).with_context(cannot_write)?;
        Ok(result)
    };
    attempt().inspect_err(|_| drop(fs::remove_file(&draft)))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| Ok(file.write_all(bytes)?))
}

pub fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    write_with(path, |file| Ok(serde_json::to_writer(file, value)?))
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

/// Hashes `value`, short enough to store for each student.
pub fn digest(value: &impl serde::Serialize) -> Result<String> {
    Ok(short_hash(blake3::hash(&serde_json::to_vec(value)?)))
}

pub fn short_hash(hash: blake3::Hash) -> String {
    hash.to_hex()[..32].to_owned()
}
