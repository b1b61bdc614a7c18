//! `state/records/`: one grading of one student, saved as soon as it ends.
//!
//! A file has three lines of JSON: the result, which is all that a rerun reads if nothing changed;
//! the sources and the runs, as pages show them; and the recording.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::folder::{self, BatchFolder, FORMAT_VERSION, short_hash};
use super::plan::StudentEntry;
use super::toolchains::ToolchainId;
use crate::files::{self, File};
use crate::grading::Recording;
use crate::points::Points;
use crate::report::{Report, RunLog};

/// Says how this release makes the keys of groups. Keys that were made in two ways mean nothing to
/// each other, so raise it when a release changes the way.
pub const GROUP_KEYS: u32 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GradingRecord {
    format_version: u32,
    pub id: String,
    #[serde(default)]
    pub group_keys: u32,
    pub inputs: InputHashes,
    #[serde(rename = "stamp")]
    pub version: SubmissionVersion,
    pub outcome: GradingOutcome,
    /// The hash of the second line.
    pub details: String,
    /// What the plan's earlier attempts earn, by the hash of their files.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub earlier_scores: EarlierScores,
}

/// For each attempt, its score and the points that would wait for a person.
pub type EarlierScores = BTreeMap<String, (Points, Points)>;

/// Names one version of one student's submission, in a form that no spreadsheet takes for a number.
/// Its first half depends on the id alone, so it still tells whose a row is when a spreadsheet
/// has rounded the id.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SubmissionVersion(String);

impl SubmissionVersion {
    pub fn new(id: &str, content: blake3::Hash) -> Self {
        Self(format!("{}.{}", Self::owner_of(id), &content.to_hex()[..8]))
    }

    pub fn parse(cell: &str) -> Self {
        Self(cell.to_lowercase())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn owner_of(id: &str) -> String {
        format!("h{}", &blake3::hash(id.as_bytes()).to_hex()[..8])
    }

    pub fn owner(&self) -> &str {
        self.0.split('.').next().unwrap_or_default()
    }
}

/// Hashes of what a report depends on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct InputHashes {
    #[serde(rename = "hand_in")]
    pub submission: String,
    pub spec: String,
    pub grader: String,
    #[serde(default)]
    pub toolchain: ToolchainId,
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
        Ok(GradingRecord::load_whole(folder, entry)?.1)
    }
}

impl GradingRecord {
    pub fn save(mut self, path: &Path, details: &Details, recording: &Recording) -> Result<()> {
        let details = serde_json::to_vec(details)?;
        self.details = short_hash(blake3::hash(&details));
        folder::write_with(path, |file| {
            serde_json::to_writer(&mut *file, &self)?;
            file.write_all(b"\n")?;
            file.write_all(&details)?;
            file.write_all(b"\n")?;
            serde_json::to_writer(&mut *file, recording)?;
            Ok(file.write_all(b"\n")?)
        })
    }

    /// Stands for a student whom a running batch has not reached.
    pub fn not_graded(entry: &StudentEntry) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            id: entry.id.clone(),
            group_keys: GROUP_KEYS,
            inputs: InputHashes::default(),
            version: SubmissionVersion::default(),
            outcome: GradingOutcome::Error("Not graded yet.".to_owned()),
            details: String::new(),
            earlier_scores: EarlierScores::new(),
        }
    }

    pub fn load(folder: &BatchFolder, entry: &StudentEntry) -> Result<Self> {
        Ok(Self::read(folder, entry, |_| Ok(()))?.0)
    }

    /// Loads all that can be read, also of students who are no longer in the download.
    pub fn load_all(folder: &BatchFolder) -> impl Iterator<Item = Self> + use<> {
        let files = fs::read_dir(folder.records())
            .into_iter()
            .flatten()
            .flatten();
        files.filter_map(|file| {
            let mut lines = BufReader::new(fs::File::open(file.path()).ok()?).split(b'\n');
            folder::parse(&lines.next()?.ok()?).ok()
        })
    }

    /// Loads both lines from one file, which a regrade may replace at any moment.
    pub fn load_whole(folder: &BatchFolder, entry: &StudentEntry) -> Result<(Self, Details)> {
        Self::read(folder, entry, |next_line| {
            Ok(serde_json::from_slice(&next_line()?)?)
        })
    }

    pub fn load_recording(folder: &BatchFolder, entry: &StudentEntry) -> Result<(Self, Recording)> {
        Self::read(folder, entry, |next_line| {
            next_line()?;
            Ok(serde_json::from_slice(&next_line()?)?)
        })
    }

    fn read<T>(
        folder: &BatchFolder,
        entry: &StudentEntry,
        read_rest: impl FnOnce(&mut dyn FnMut() -> Result<Vec<u8>>) -> Result<T>,
    ) -> Result<(Self, T)> {
        let path = folder.record(&entry.file_stem);
        let read = || {
            let mut lines = BufReader::new(fs::File::open(&path)?).split(b'\n');
            let mut next_line = || Ok(lines.next().context("it is cut short")??);
            let record: Self = folder::parse(&next_line()?)?;
            ensure!(record.id == entry.id, "it is another student's");
            Ok((record, read_rest(&mut next_line)?))
        };
        let advice = "remove it and run `grade batch` again";
        read().with_context(|| format!("cannot read {} ({advice})", path.display()))
    }
}

/// Identifies this build of `grade`, without the cost of reading the executable.
pub fn grader_identity() -> String {
    let stamp = std::env::current_exe().ok().and_then(files::stamp);
    let (size, changed) = stamp.unwrap_or((0, UNIX_EPOCH));
    let seconds = changed
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default()
        .as_secs();
    format!("{}+{size:x}.{seconds:x}", env!("CARGO_PKG_VERSION"))
}
