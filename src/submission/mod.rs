//! What a student submitted, unpacked in memory and narrowed down to the program.

mod archive;
mod choose;
mod content;
mod data;
mod naming;
mod neighbours;
mod notebook;
mod own_tests;
mod programs;
mod rank;
mod replaced;

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use indexmap::IndexMap;

pub use content::Content;
pub use neighbours::read_file;

use crate::error::GradeError;
pub use crate::files::{File, read_folder};
use crate::language::Language;
use crate::report::Deduction;
use crate::spec::Spec;

const MAX_SOURCE_BYTES: usize = 1 << 20;

/// A submission taken from a class download, with the LMS's renaming undone.
#[derive(Debug, Clone, Default)]
pub struct Upload {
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
    /// The unit tests that the student wrote, for a spec that has calls or tests, and what they use.
    pub tests: Vec<File>,
    pub notes: Vec<String>,
    /// What the spec's naming rule takes off.
    pub deductions: Vec<Deduction>,
    pub content: Arc<Content>,
    /// The programs that the spec names. `sources` then holds the files of them all.
    pub programs: IndexMap<String, Submission>,
}

/// The student's fault that a submission cannot be opened, in one sentence.
#[derive(Debug)]
struct Refusal(String);

impl Submission {
    /// Opens an executable, source file, folder, jar or zip.
    pub fn open(path: &Path, spec: &Spec) -> Result<Self> {
        let files = if path.is_dir() {
            read_folder(path, |_| true)?
        } else {
            neighbours::with_data(read_file(path)?, path, spec)?
        };
        Self::from_files(files, path.is_dir(), spec)
    }

    /// Finds the program in one attempt's files. The naming rule judges only an archive given by itself.
    pub fn from_files(files: Vec<File>, is_folder: bool, spec: &Spec) -> Result<Self> {
        let upload = Upload {
            is_upload: !is_folder && files.iter().any(archive::is_archive),
            attempts: vec![files],
            user: None,
        };
        Self::from_hand_in(&upload, spec)
    }

    /// The same for what a browser sent, where only the paths show that it was a folder.
    pub fn uploaded(files: Vec<File>, spec: &Spec) -> Result<Self, GradeError> {
        let is_folder = files.iter().any(|file| file.path.contains('/'));
        Self::from_files(files, is_folder, spec).map_err(GradeError::submission)
    }

    /// Finds the program in an upload. An error means that a person must look.
    pub fn from_hand_in(upload: &Upload, spec: &Spec) -> Result<Self> {
        let packed = upload.attempts.first().map_or(&[][..], Vec::as_slice);
        let mut latest = match archive::unpack(packed) {
            Ok(unpacked) => unpacked,
            Err(Refusal(why)) => return Ok(Self::nothing(why)),
        };
        let earlier = upload.attempts.iter().skip(1);
        let earlier: Vec<_> = earlier
            .filter(|_| spec.hand_in.earlier_attempts)
            .filter_map(|attempt| archive::unpack(attempt).ok())
            .map(|unpacked| unpacked.files)
            .collect();

        latest
            .notes
            .extend(notebook::take_code(&mut latest.files, spec).map_err(GradeError::submission)?);
        let tests = own_tests::take(&mut latest.files, spec);
        latest.notes.extend(replaced::notes(&latest.files, spec));
        let mut submission =
            programs::identify(&latest, &earlier, spec).map_err(GradeError::submission)?;
        submission.tests = tests;
        submission.notes.extend(latest.notes);
        naming::note_other_names(&mut submission, spec);
        let is_new = |test: &&File| latest.files.iter().all(|file| file.name() != test.name());
        let taken = Vec::from_iter(submission.tests.iter().filter(is_new).cloned());
        latest.files.extend(taken);
        if let Some(rule) = &spec.hand_in.naming {
            naming::judge(&mut submission, rule, upload, &latest.files);
        }
        Ok(submission)
    }

    /// The submission that is whatever a command runs.
    pub fn from_command(argv: Vec<OsString>) -> Result<Self> {
        ensure!(!argv.is_empty(), "no command follows `--`");
        Ok(Self::holding(Content::Command(argv)))
    }

    /// A correct program in `language`, which reads a number and prints its double.
    pub fn sample(language: Language) -> Result<Self> {
        let (name, source) = language.sample;
        Self::from_files(vec![File::new(name, source)], true, &Spec::default())
    }

    /// A program in `language` that has nothing but the spec's own files.
    pub fn absent(language: Language, spec: &Spec) -> Result<Self> {
        let name = format!("GradeNothing.{}", language.extensions[0]);
        Self::from_files(vec![File::new(name, "\n")], true, spec)
    }

    /// The same program with other text in one of its `sources`.
    pub fn with_source(&self, changed: File) -> Self {
        let mut copy = self.clone();
        let is_its = |file: &&mut File| file.path == changed.path;
        let of_programs = copy.programs.values_mut().flat_map(|it| &mut it.sources);
        for file in of_programs.filter(is_its) {
            file.clone_from(&changed);
        }
        match copy.sources.iter_mut().find(is_its) {
            Some(file) => *file = changed,
            None => copy.sources.push(changed),
        }
        copy
    }

    /// No program, for the reason `why`.
    fn nothing(why: impl Into<String>) -> Self {
        Self::holding(Content::Nothing(why.into()))
    }

    fn holding(content: Content) -> Self {
        Self {
            content: Arc::new(content),
            ..Self::default()
        }
    }
}
