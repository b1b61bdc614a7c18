//! Choosing which attempt of a student is graded, and loading its files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::folder::short_hash;
use super::plan::{PinnedSubmission, StudentEntry};
use super::record::SubmissionVersion;
use crate::lms::{Attempt, Download, Lms, Student};
use crate::spec::Spec;
use crate::submission::{File, Submission, Upload, read_file, read_folder};

/// Which of a student's work counts.
pub struct SelectedAttempt<'a> {
    student: &'a Student,
    attempt: usize,
    /// A corrected copy to grade in place of the attempt, whose time and file names still count.
    copy: Option<PathBuf>,
}

/// The files of a [`SelectedAttempt`].
pub struct SubmissionFiles {
    original: Upload,
    copy: Option<Vec<File>>,
}

impl<'a> SelectedAttempt<'a> {
    pub fn of(student: &'a Student, entry: &StudentEntry) -> Result<Self> {
        let count = student.attempts.len();
        let usual = entry.chosen.unwrap_or_else(|| student.latest());
        let (attempt, copy) = match entry.pin.as_deref().map(PinnedSubmission::parse) {
            Some(PinnedSubmission::Attempt(number)) => {
                ensure!(
                    (1..=count).contains(&number),
                    "attempt {number} is pinned, but the download has {count}"
                );
                (number - 1, None)
            }
            Some(PinnedSubmission::Copy(path)) => (usual, Some(path)),
            None => {
                ensure!(
                    !student.unordered,
                    "the dates of its {count} attempts cannot be read; download it in English, \
                     or remove all but the latest"
                );
                (usual, None)
            }
        };
        Ok(Self {
            student,
            attempt,
            copy,
        })
    }

    /// The attempt with this number, where 1 is the earliest.
    pub fn numbered(student: &'a Student, number: usize) -> Self {
        Self {
            student,
            attempt: number - 1,
            copy: None,
        }
    }

    pub fn number(&self) -> usize {
        self.attempt + 1
    }

    /// Hashes the attempt's own files; `None` if it has none that can be read.
    pub fn hand_in(&self, download: &Download) -> Option<String> {
        let files = download
            .read(self.attempt())
            .ok()
            .filter(|it| !it.is_empty())?;
        Some(self.files(vec![files], None).digest())
    }

    fn files(&self, attempts: Vec<Vec<File>>, copy: Option<Vec<File>>) -> SubmissionFiles {
        let is_lone_zip = matches!(&attempts[0][..], [file] if file.extension() == "zip");
        let original = Upload {
            attempts,
            is_upload: self.attempt().lms.is_some() || is_lone_zip,
            user: (self.attempt().lms == Some(Lms::Blackboard)).then(|| self.student.id.clone()),
        };
        SubmissionFiles { original, copy }
    }

    pub fn attempt(&self) -> &'a Attempt {
        &self.student.attempts[self.attempt]
    }

    /// Tells the student, if their latest attempt is not the one graded.
    pub fn note(&self) -> Option<String> {
        let (number, count) = (self.attempt + 1, self.student.attempts.len());
        match self.copy {
            Some(_) => Some("A corrected copy of the submission was graded.".to_owned()),
            None => (number < count).then(|| format!("Attempt {number} of {count} was graded.")),
        }
    }

    /// Reads the files. A copy's relative path starts from the output folder, `out`.
    pub fn load(&self, download: &Download, spec: &Spec, out: &Path) -> Result<SubmissionFiles> {
        let mut attempts = vec![download.read(self.attempt())?];
        if spec.hand_in.earlier_attempts {
            // An earlier attempt that cannot be read has nothing to lend.
            let earlier = self.student.attempts[..self.attempt].iter().rev();
            attempts.extend(earlier.filter_map(|attempt| download.read(attempt).ok()));
        }
        let copy = self.copy.as_ref().map(|path| match out.join(path) {
            path if path.is_dir() => read_folder(&path, |_| true),
            path => read_file(&path),
        });
        let copy = copy.transpose().context("cannot use the pinned copy")?;
        Ok(self.files(attempts, copy))
    }
}

impl SubmissionFiles {
    /// Hashes everything in the submission that could change the report.
    pub fn digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&[u8::from(self.original.is_upload)]);
        hasher.update(self.original.user.as_deref().unwrap_or_default().as_bytes());
        for files in self.original.attempts.iter().chain(&self.copy) {
            hash_files(&mut hasher, files);
        }
        hasher.update(&[u8::from(self.copy.is_some())]);
        short_hash(hasher.finalize())
    }

    /// Opens the submission. Its version changes with anything that a marker may have looked at.
    pub fn open(self, id: &str, spec: &Spec) -> Result<(Submission, SubmissionVersion)> {
        let mut hasher = blake3::Hasher::new();
        hash_files(
            &mut hasher,
            self.copy.as_ref().unwrap_or(&self.original.attempts[0]),
        );
        let original = Submission::from_hand_in(&self.original, spec);
        let submission = match self.copy {
            None => original?,
            Some(copy) => {
                let mut corrected = self.original;
                corrected.attempts.insert(0, copy);
                let mut submission = Submission::from_hand_in(&corrected, spec)?;
                submission.deductions = original.map_or(Vec::new(), |one| one.deductions);
                submission
            }
        };
        hash_files(&mut hasher, &submission.sources);
        Ok((submission, SubmissionVersion::new(id, hasher.finalize())))
    }
}

/// Hashes the files of every attempt of every student.
pub fn digest_of_all(download: &Download) -> String {
    let mut hasher = blake3::Hasher::new();
    for attempt in download.students.iter().flat_map(|one| &one.attempts) {
        // One that cannot be read is reported when its student is graded.
        hash_files(&mut hasher, &download.read(attempt).unwrap_or_default());
    }
    short_hash(hasher.finalize())
}

fn hash_files(hasher: &mut blake3::Hasher, files: &[File]) {
    hasher.update(&(files.len() as u64).to_le_bytes());
    for part in files
        .iter()
        .flat_map(|file| [file.path.as_bytes(), &file.bytes])
    {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
}
