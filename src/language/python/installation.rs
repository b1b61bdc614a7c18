//! What each Python of the machine has installed, in its own words.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;

use anyhow::{Context, Result};

use super::build::interpreter;
use crate::toolchain::{Installed, Version, cache};

/// The system's Python, which has pytest more often than a version manager's.
const SYSTEM_PYTHON: &str = "/usr/bin/python3";

#[derive(Clone, Default)]
struct Installation {
    version: String,
    /// All that lies in the folders that it imports from, the standard library aside.
    packages: Vec<PathBuf>,
}

impl Installation {
    fn of(python: &Installed) -> Self {
        static KNOWN: Mutex<BTreeMap<PathBuf, Installation>> = Mutex::new(BTreeMap::new());
        let mut known = crate::parallel::locked(&KNOWN);
        // A server must notice what is installed while it runs.
        let found = known
            .get(&python.path)
            .filter(|old| old.has_pytest())
            .cloned();
        let found = found.or_else(|| Self::ask(python)).unwrap_or_default();
        known.insert(python.path.clone(), found.clone());
        found
    }

    fn ask(python: &Installed) -> Option<Self> {
        let question = "import sys; print(sys.version.split()[0], *sys.path, sep='\\n')";
        let mut command = Command::new(&python.path);
        let output = command.args(["-I", "-c", question]).output().ok()?;
        let answer = String::from_utf8_lossy(&output.stdout);
        let mut lines = answer.lines();
        let version = lines.next()?.to_owned();
        let folders = lines.filter(|folder| folder.ends_with("-packages"));
        let entries = folders.flat_map(fs::read_dir).flatten().flatten();
        let mut packages = Vec::from_iter(entries.map(|entry| entry.path()));
        packages.retain(|path| !path.ends_with("__pycache__"));
        packages.sort();
        Some(Self { version, packages })
    }

    fn has_pytest(&self) -> bool {
        self.packages.iter().any(|path| path.ends_with("pytest"))
    }
}

fn candidates(least: Option<Version>) -> Result<impl Iterator<Item = (Installed, Installation)>> {
    let all = [Some(interpreter(least)?), Installed::find(SYSTEM_PYTHON)];
    let all = all.into_iter().flatten().map(|python| {
        let installation = Installation::of(&python);
        (python, installation)
    });
    Ok(all.filter(move |(_, one)| Version::in_text(&one.version) >= least))
}

/// The first Python that has pytest, and is at least `least`.
pub fn with_pytest(least: Option<Version>) -> Result<Installed> {
    let found = candidates(least)?.find(|(_, installation)| installation.has_pytest());
    found.map(|(python, _)| python).context(
        "pytest is not installed; on Debian or Ubuntu, run `sudo apt install python3-pytest`",
    )
}

/// Gives a hash of each Python that a build may use, which changes with any of its packages.
pub fn identify(least: Option<Version>) -> Vec<String> {
    let identity = |(python, installation): (Installed, Installation)| {
        // The name of a package's record has its version. Its own folder's time changes with mere use.
        let (folders, files): (Vec<_>, Vec<_>) =
            (installation.packages.iter()).partition(|path| path.is_dir());
        let mut words = Vec::from_iter(folders.iter().filter_map(|path| path.to_str()));
        words.push(&installation.version);
        cache::fingerprint(&words, files.into_iter().chain([&python.path]))
    };
    Vec::from_iter(candidates(least).into_iter().flatten().map(identity))
}
