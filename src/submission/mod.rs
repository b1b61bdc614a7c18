//! What a student handed in, unpacked in memory and narrowed down to the program.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, bail};

use crate::report::Deduction;
use crate::spec::Spec;

/// A file and its relative path, with `/` between folders.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    pub path: String,
    pub bytes: Vec<u8>,
}

/// A hand-in taken from a class download, with the LMS's renaming undone.
#[derive(Debug, Clone, Default)]
pub struct HandIn {
    /// The files of each attempt, latest first. Archives are still packed.
    pub attempts: Vec<Vec<File>>,
    /// The files are the upload itself, so that their names can be judged.
    pub is_upload: bool,
    /// The student's user name, where the download gives one.
    pub user: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Submission {
    /// The program's own source and header files, decoded to UTF-8, with no stale copies.
    pub sources: Vec<File>,
    pub notes: Vec<String>,
    /// What the spec's naming rule takes off.
    pub deductions: Vec<Deduction>,
}

impl Submission {
    /// An executable, source file, folder, jar or zip.
    pub fn open(path: &Path, _spec: &Spec) -> Result<Self> {
        bail!("cannot open {} yet", path.display())
    }

    pub fn from_hand_in(_hand_in: &HandIn, _spec: &Spec) -> Result<Self> {
        bail!("cannot open a hand-in yet")
    }

    /// Whatever a command runs.
    pub fn from_command(_argv: Vec<OsString>) -> Result<Self> {
        bail!("cannot run a command yet")
    }

    /// The same program with other text in one of its `sources`.
    pub fn with_source(&self, changed: File) -> Self {
        let mut copy = self.clone();
        copy.sources.retain(|file| file.path != changed.path);
        copy.sources.push(changed);
        copy
    }
}
