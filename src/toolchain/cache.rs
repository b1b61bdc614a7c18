//! What is worth making once for all submissions, and holds nothing of any of them.

use std::fs::{self, OpenOptions};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};
use std::{env, io};

use crate::process::{Sandbox, os};

/// The number is the version of the folder's layout.
const FOLDER: &str = "build-1";
const MAX_BYTES: u64 = 600 << 20;
/// How many builds pass, after a failure to make an entry, before the next try.
const RETRY_AFTER: u64 = 25;
/// How long an entry must lie unused before it may go, since another grader may be reading it.
const GRACE: Duration = Duration::from_secs(3600);

/// The shared cache. Each entry is a folder, which appears whole or not at all and never changes.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// Opens the user's cache. `None` if it cannot be written, or cannot be read from a workspace.
    pub fn open(sandbox: &Sandbox) -> Option<Self> {
        let folder = own_folder(FOLDER)?;
        let status = folder.metadata().ok()?;
        if os::mode(&status) != 0o755 {
            share(&folder).ok()?;
        }
        sandbox.can_share(&folder).then_some(Self { folder })
    }

    /// A folder beside the shared one, which no workspace can read.
    pub fn private_folder(name: &str) -> Option<PathBuf> {
        own_folder(name).filter(|folder| os::set_mode(folder, 0o700).is_ok())
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn keys(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect()
    }

    pub fn get(&self, key: &str) -> Option<PathBuf> {
        Some(self.folder.join(key)).filter(|entry| entry.is_dir())
    }

    /// The entry, which `make` fills the `nth` time that it is asked for: making one costs several
    /// builds, so what is needed only once is not made. Meanwhile other graders do without it.
    pub fn get_or_make(
        &self,
        key: &str,
        nth: u64,
        make: impl FnOnce(&Path) -> Option<()>,
    ) -> Option<PathBuf> {
        if let Some(entry) = self.get(key) {
            return Some(entry);
        }
        self.is_due(key, nth).then(|| self.make(key, make))?
    }

    /// Counts a request for a missing entry, and tells whether this one should have it made.
    pub fn is_due(&self, key: &str, nth: u64) -> bool {
        let beyond = count(&self.tally(key))
            .ok()
            .and_then(|asked| asked.checked_sub(nth));
        beyond.is_some_and(|beyond| beyond % RETRY_AFTER == 0)
    }

    fn tally(&self, key: &str) -> PathBuf {
        self.folder.join(format!("{key}.asked"))
    }

    /// Has `make` fill the entry, unless another process is making it or has made it.
    pub fn make(&self, key: &str, make: impl FnOnce(&Path) -> Option<()>) -> Option<PathBuf> {
        let tally = fs::File::open(self.tally(key)).ok()?;
        let is_taken = matches!(tally.try_lock(), Err(fs::TryLockError::WouldBlock));
        if is_taken || self.get(key).is_some() || !self.make_space() {
            return self.get(key);
        }
        let draft = tempfile::tempdir_in(&self.folder).ok()?;
        make(draft.path())?;
        for file in fs::read_dir(draft.path()).ok()? {
            let path = file.ok()?.path();
            fs::File::open(&path)
                .and_then(|file| file.sync_all())
                .ok()?;
            share(&path).ok()?;
        }
        share(draft.path()).ok()?;
        fs::rename(draft.path(), self.folder.join(key)).ok()?;
        fs::remove_file(self.tally(key)).ok();
        self.get(key)
    }

    pub fn discard(&self, entry: &Path) {
        if let Ok(bin) = tempfile::tempdir_in(&self.folder) {
            fs::rename(entry, bin.path().join("discarded")).ok();
        }
    }

    /// Discards the entries that have lain unused longest, until the rest are within the limit.
    fn make_space(&self) -> bool {
        let mut entries: Vec<_> = (self.keys().iter())
            .filter_map(|key| self.get(key))
            .map(|entry| (last_use_and_size(&entry), entry))
            .collect();
        entries.sort();
        let mut total: u64 = entries.iter().map(|((_, size), _)| size).sum();
        for ((last_use, size), entry) in &entries {
            if total > MAX_BYTES && last_use.elapsed().is_ok_and(|idle| idle > GRACE) {
                self.discard(entry);
                total -= size;
            }
        }
        total <= MAX_BYTES
    }
}

/// A folder in the user's cache, unless another user owns it and so could decide what it holds.
fn own_folder(name: &str) -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let caches = chosen.filter(|path| path.is_absolute());
    let caches = caches.or_else(|| Some(env::home_dir()?.join(".cache")))?;
    let folder = caches.join("grade").join(name);
    fs::create_dir_all(&folder).ok()?;
    os::is_own(&folder.metadata().ok()?).then(|| folder.canonicalize().ok())?
}

/// Records that `entry` is in use, so that it is not the next to go.
pub fn touch(entry: &Path) {
    fs::File::open(entry)
        .and_then(|folder| folder.set_modified(SystemTime::now()))
        .ok();
}

/// A short name that changes with any of `words`, and whenever one of `files` is replaced.
pub fn fingerprint<P: AsRef<Path>>(words: &[&str], files: impl IntoIterator<Item = P>) -> String {
    let mut hasher = blake3::Hasher::new();
    hasher.update(words.join("\0").as_bytes());
    for file in files {
        let status = crate::files::stamp(&file);
        hasher.update(format!("{:?}{status:?}", file.as_ref()).as_bytes());
    }
    hasher.finalize().to_hex()[..16].to_owned()
}

/// Runs a tool on the grader's own files, which needs no sandbox.
pub fn run_in(folder: &Path, command: &mut Command) -> Option<()> {
    command
        .current_dir(folder)
        .env_clear()
        .env("PATH", "/usr/local/bin:/usr/bin:/bin");
    let quiet = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    quiet.status().ok()?.success().then_some(())
}

fn count(tally: &Path) -> io::Result<u64> {
    let mut file = OpenOptions::new().create(true).append(true).open(tally)?;
    file.write_all(b".")?;
    file.stream_position()
}

/// Lets everyone read `path`, since a sandboxed compiler may run as another user.
fn share(path: &Path) -> io::Result<()> {
    os::set_mode(path, 0o755)
}

fn last_use_and_size(entry: &Path) -> (SystemTime, u64) {
    let last_use = entry.metadata().and_then(|status| status.modified());
    let files = fs::read_dir(entry).into_iter().flatten().flatten();
    let size = files
        .filter_map(|file| Some(file.metadata().ok()?.len()))
        .sum();
    (last_use.unwrap_or(SystemTime::UNIX_EPOCH), size)
}
