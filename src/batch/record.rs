//! `state/records/`: one grading of one student, saved as soon as it ends.
//!
//! A file has two lines of JSON. The first is all that a rerun reads; the second holds the
//! sources and the transcripts.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::folder::{self, BatchFolder, FORMAT_VERSION, short_hash};
use super::marks::SubmissionVersion;
use super::plan::StudentEntry;
use crate::report::{Report, RunLog};
use crate::submission::File;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GradingRecord {
    format_version: u32,
    id: String,
    pub inputs: InputHashes,
    #[serde(rename = "stamp")]
    pub version: SubmissionVersion,
    pub outcome: GradingOutcome,
    /// The hash of the second line.
    pub details: String,
}

/// Hashes of what a report depends on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct InputHashes {
    #[serde(rename = "hand_in")]
    pub submission: String,
    pub spec: String,
    pub grader: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GradingOutcome {
    /// The report, without transcripts, lateness or marks.
    Report(Box<Report>),
    /// Why the submission could not be graded. The next run tries again.
    Error(String),
}

/// The sources and the transcripts.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Details {
    /// Each file's path and text.
    sources: Vec<(String, String)>,
    pub runs: Vec<RunLog>,
}

impl Details {
    pub fn of(sources: &[File]) -> Self {
        let stored = |file: &File| (file.path.clone(), file.text().into_owned());
        Self {
            sources: sources.iter().map(stored).collect(),
            runs: Vec::new(),
        }
    }

    pub fn sources(&self) -> Vec<File> {
        let sources = self.sources.iter();
        sources
            .map(|(path, text)| File::new(path, text.as_bytes()))
            .collect()
    }

    pub fn load(folder: &BatchFolder, entry: &StudentEntry) -> Result<Self> {
        read_line(folder, entry, 1, |line| Ok(serde_json::from_slice(line)?))
    }
}

impl GradingRecord {
    pub fn save(
        folder: &BatchFolder,
        entry: &StudentEntry,
        inputs: InputHashes,
        version: SubmissionVersion,
        outcome: GradingOutcome,
        details: &Details,
    ) -> Result<()> {
        let details = serde_json::to_vec(details)?;
        let record = Self {
            format_version: FORMAT_VERSION,
            id: entry.id.clone(),
            inputs,
            version,
            outcome,
            details: short_hash(blake3::hash(&details)),
        };
        folder::write_with(&folder.record(&entry.file_stem), |file| {
            serde_json::to_writer(&mut *file, &record)?;
            file.write_all(b"\n")?;
            file.write_all(&details)?;
            Ok(file.write_all(b"\n")?)
        })
    }

    pub fn load(folder: &BatchFolder, entry: &StudentEntry) -> Result<Self> {
        read_line(folder, entry, 0, |line| {
            let record: Self = folder::parse(line)?;
            ensure!(record.id == entry.id, "it is another student's");
            Ok(record)
        })
    }
}

fn read_line<T>(
    folder: &BatchFolder,
    entry: &StudentEntry,
    position: usize,
    parse: impl Fn(&[u8]) -> Result<T>,
) -> Result<T> {
    let path = folder.record(&entry.file_stem);
    let read = || {
        let mut lines = BufReader::new(fs::File::open(&path)?).split(b'\n');
        parse(&lines.nth(position).context("it is cut short")??)
    };
    let advice = "remove it and run `grade batch` again";
    read().with_context(|| format!("cannot read {} ({advice})", path.display()))
}

/// Identifies this build of `grade`, without the cost of reading the executable.
pub fn grader_identity() -> String {
    let file = std::env::current_exe().and_then(fs::metadata).ok();
    let size = file.as_ref().map_or(0, fs::Metadata::len);
    let changed = file.and_then(|file| file.modified().ok()?.duration_since(UNIX_EPOCH).ok());
    let seconds = changed.unwrap_or_default().as_secs();
    format!("{}+{size:x}.{seconds:x}", env!("CARGO_PKG_VERSION"))
}
