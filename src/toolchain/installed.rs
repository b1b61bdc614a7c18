//! Finding the machine's compilers and interpreters, and what a sandbox must show for them.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, anyhow};

/// The parts of an installation that its programs need. `share` may hold a user's own data.
const PARTS: &[&str] = &[
    "bin",
    "conf",
    "include",
    "jre",
    "lib",
    "lib64",
    "libexec",
    "pyvenv.cfg",
    "release",
];

/// A program, behind any version manager's shim for it.
#[derive(Debug, Clone)]
pub struct Installed {
    pub path: PathBuf,
    pub readable: Vec<PathBuf>,
}

impl Installed {
    /// The program that the shell would run for `name`.
    pub fn find(name: impl AsRef<OsStr>) -> Option<Self> {
        which::which_all(name)
            .ok()?
            .find_map(behind_shim)
            .map(Self::at)
    }

    /// The first of `names` that is installed; `package` is where Debian and Ubuntu keep it.
    pub fn require(names: &[&str], package: &str) -> Result<Self> {
        names.iter().find_map(Self::find).ok_or_else(|| {
            anyhow!(
                "{} is not installed, or not on PATH; on Debian or Ubuntu, run `sudo apt install {package}`",
                names[0]
            )
        })
    }

    /// What the program says to `--version`.
    pub fn version(&self) -> Option<String> {
        let output = Command::new(&self.path)
            .arg("--version")
            .env("LC_ALL", "C")
            .output()
            .ok()?;
        String::from_utf8(output.stdout).ok()
    }

    /// Gives a hash that changes when the program is replaced, or the one that it is a wrapper for.
    pub fn identity(&self) -> String {
        super::cache::fingerprint(&[&self.version().unwrap_or_default()], [&self.path])
    }

    pub fn at(path: PathBuf) -> Self {
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        let mut readable: Vec<_> = [&path, &real]
            .into_iter()
            .flat_map(|path| installation(path))
            .collect();
        // Programs choose what to do by the name that they are called by, and Python by its place.
        let keeps_path = is_system(&path) || !installation(&path).is_empty();
        let path = if keeps_path { path } else { real.clone() };
        if !is_system(&real) && !readable.iter().any(|part| real.starts_with(part)) {
            readable.push(real);
        }
        readable.sort();
        readable.dedup();
        Self { path, readable }
    }

    /// A `PATH` on which the program's own helpers come first.
    pub fn search_path<'a>(programs: impl IntoIterator<Item = &'a Self>) -> (OsString, OsString) {
        let own = programs
            .into_iter()
            .filter_map(|program| program.path.parent());
        let system = ["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new);
        (
            "PATH".into(),
            env::join_paths(own.chain(system)).unwrap_or_default(),
        )
    }
}

/// Whether every sandbox shows `path`.
pub fn is_system(path: &Path) -> bool {
    crate::process::is_system(path) || path.starts_with("/dev") || path.starts_with("/proc")
}

/// The folders around a program in `PREFIX/bin`, unless the prefix is the user's own.
pub fn installation(program: &Path) -> Vec<PathBuf> {
    let bin = program
        .parent()
        .filter(|folder| folder.ends_with("bin") && !is_system(folder));
    let Some(prefix) = bin
        .and_then(Path::parent)
        .filter(|prefix| prefix.join("lib").is_dir())
    else {
        return Vec::new();
    };
    let own = [env::home_dir(), env::current_dir().ok()];
    let is_own = own
        .iter()
        .flatten()
        .any(|folder| folder.starts_with(prefix));
    if is_own && !prefix.join("pyvenv.cfg").exists() {
        return Vec::new();
    }
    // A compiler may keep its headers and linker in a folder such as `x86_64-conda-linux-gnu`.
    let is_part =
        |name: &str| PARTS.contains(&name) || name.starts_with(&format!("{}-", env::consts::ARCH));
    let entries = fs::read_dir(prefix).into_iter().flatten().flatten();
    let parts = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_part));
    parts.map(|entry| entry.path()).collect()
}

/// The real program behind a version manager's shim, or `None` to look further.
/// A shim needs the user's home and takes longer than a run.
fn behind_shim(found: PathBuf) -> Option<PathBuf> {
    let (folder, name) = (found.parent()?, found.file_name()?);
    if folder.ends_with("shims") {
        let root = folder.parent()?;
        return chosen_version(root, name).or_else(|| ask(&manager_of(root)?, name));
    }
    let rustup = folder.join("rustup");
    if name != "rustup"
        && rustup.exists()
        && rustup.metadata().ok()?.len() == found.metadata().ok()?.len()
    {
        return ask(rustup.as_os_str(), name);
    }
    Some(found)
}

/// The version manager that owns `root`: `pyenv` for `~/.pyenv`.
fn manager_of(root: &Path) -> Option<OsString> {
    Some(root.file_name()?.to_str()?.trim_start_matches('.').into())
}

/// Where pyenv, rbenv, nodenv and jenv keep the version that is chosen.
fn chosen_version(root: &Path, name: &OsStr) -> Option<PathBuf> {
    let variable = format!("{}_VERSION", manager_of(root)?.to_str()?.to_uppercase());
    let versions = env::var(variable)
        .or_else(|_| fs::read_to_string(root.join("version")))
        .ok()?;
    let places = versions
        .split([':', '\n'])
        .map(|version| root.join("versions").join(version.trim()));
    places
        .map(|place| place.join("bin").join(name))
        .find(|path| path.is_file())
}

fn ask(manager: &OsStr, name: &OsStr) -> Option<PathBuf> {
    let output = Command::new(manager).arg("which").arg(name).output().ok()?;
    let path = PathBuf::from(String::from_utf8(output.stdout).ok()?.trim());
    path.is_file().then_some(path)
}
