//! A class's submissions, in whichever layout they came.

mod blackboard;
mod brightspace;
mod canvas;
mod clones;
mod container;
mod kept;
pub(super) mod moodle;
mod plain;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use jiff::civil::DateTime;
use regex::Regex;

use super::{Lms, StudentIndex};
use crate::files::{File, MAX_BYTES, MAX_FILES, MAX_MB, is_clutter, is_never_read, stays_inside};
use container::{Container, StoredFile};
pub use kept::{Counts, KeptAttempt, KeptFiles};

/// The largest document or video that is read. That is done only to notice that it changed.
const LARGEST_DOCUMENT: u64 = 4 << 20;

/// A download's students and file names. A student's files are read when they are asked for.
#[derive(Default)]
pub struct Download {
    /// The LMS; `None` for a plain folder.
    pub lms: Option<Lms>,
    /// The students, sorted by id.
    pub students: Vec<Student>,
    /// The files that belong to nobody.
    pub unclaimed_files: Vec<String>,
    /// The first download, and each that was added.
    containers: Vec<Container>,
}

#[derive(Debug, Clone, Default)]
pub struct Student {
    pub id: String,
    /// Empty where the download gives none.
    pub name: String,
    /// The attempts, earliest first. There is at least one.
    pub attempts: Vec<Attempt>,
    /// What the instructor should check about this submission.
    pub doubts: Vec<String>,
    /// Whether the attempts' times could not be read, so which is the latest is not known.
    pub unordered: bool,
    /// The path in a zip by which the LMS takes a page of feedback for this student, if it does.
    pub feedback_name: Option<String>,
    pub counts: Counts,
}

#[derive(Debug, Clone, Default)]
pub struct Attempt {
    /// The time on the LMS's wall clock.
    pub time: Option<DateTime>,
    /// Whether the LMS gives no time, but says that the attempt was not late.
    pub shown_on_time: bool,
    /// The LMS of the download that has the attempt, and that download's position.
    pub lms: Option<Lms>,
    download: usize,
    /// Each file under the name that the student gave it.
    files: Vec<(String, StoredFile)>,
    /// Set for a commit or a course's hand-in, which has no `files` in the download.
    pub kept: Option<KeptAttempt>,
}

/// What is known beforehand, and helps to read a download's names.
pub struct Foreknown<'a> {
    /// The file names that the assignment asks for.
    pub file_names: &'a [String],
    /// The ids in the gradebook, if there is one.
    pub ids: HashSet<String>,
}

/// A download's files, grouped by student.
#[derive(Default)]
struct FilesByStudent {
    students: BTreeMap<String, Student>,
    unclaimed_files: Vec<String>,
}

impl FilesByStudent {
    /// The student with this id, who starts with one empty attempt.
    fn student(&mut self, id: &str, name: &str) -> &mut Student {
        let new = || Student {
            id: id.to_owned(),
            name: name.to_owned(),
            attempts: vec![Attempt::default()],
            ..Student::default()
        };
        self.students.entry(id.to_owned()).or_insert_with(new)
    }
}

impl Student {
    /// The position of the attempt that counts: the latest, unless it has no file at all.
    pub fn latest(&self) -> usize {
        let has_files = |attempt: &Attempt| !attempt.files.is_empty() || attempt.kept.is_some();
        let with_files = self.attempts.iter().rposition(has_files);
        with_files.unwrap_or(self.attempts.len() - 1)
    }

    /// Gives the LMS whose id the student has.
    pub fn lms(&self) -> Option<Lms> {
        self.attempts.iter().find_map(|attempt| attempt.lms)
    }

    /// Takes in what a further download has of the same student. Without times, that is the later.
    fn add(&mut self, later: Self) {
        let is_repeated = |time| later.attempts.iter().any(|new| new.time == Some(time));
        self.attempts
            .retain(|old| !old.time.is_some_and(is_repeated));
        self.attempts.extend(later.attempts);
        if self.attempts.iter().all(|attempt| attempt.time.is_some()) {
            self.attempts.sort_by_key(|attempt| attempt.time);
        }
        (self.doubts, self.unordered) = (later.doubts, later.unordered);
        self.counts = later.counts;
        self.feedback_name = later.feedback_name.or(self.feedback_name.take());
    }

    fn attempt_at(&mut self, time: DateTime) -> &mut Attempt {
        self.attempts.retain(|attempt| attempt.time.is_some());
        let found = self.attempts.binary_search_by_key(&Some(time), |a| a.time);
        let position = found.unwrap_or_else(|position| {
            self.attempts.insert(position, Attempt::default());
            position
        });
        self.attempts[position].time = Some(time);
        &mut self.attempts[position]
    }

    fn doubt_missing_files(&mut self) {
        let latest = self.latest();
        if self.attempts[latest].files.is_empty() && self.attempts[latest].kept.is_none() {
            let doubt = "No file was submitted. Look in the LMS for typed text or a link.";
            self.doubts.push(doubt.to_owned());
        } else if latest + 1 < self.attempts.len() {
            let doubt = format!(
                "The last attempt has no file, so attempt {} counts.",
                latest + 1
            );
            self.doubts.push(doubt);
        }
    }
}

impl Download {
    /// Lists a download and any that were added to it: zips or folders, but for the paths in `ignored`.
    pub fn open(paths: &[PathBuf], ignored: &[&Path], expected: &Foreknown) -> Result<Self> {
        let mut download = Self::default();
        for path in paths {
            let mut ignored = ignored.to_vec();
            ignored.extend(paths.iter().filter(|it| *it != path).map(PathBuf::as_path));
            download.add(path, &ignored, expected)?;
        }
        download
            .students
            .iter_mut()
            .for_each(Student::doubt_missing_files);
        Ok(download)
    }

    fn add(&mut self, path: &Path, ignored: &[&Path], expected: &Foreknown) -> Result<()> {
        let (container, mut entries) = Container::open(path, ignored)?;
        let are_clones = clones::recognises(path);
        let lms = (!are_clones)
            .then(|| unwrap_folders(&mut entries, container.is_zip()))
            .flatten();
        if let Some((first, this)) = self.lms.zip(lms).filter(|(first, this)| first != this) {
            bail!(
                "{} is from {this}, but the batch is from {first}",
                path.display()
            );
        }
        let class = match lms {
            Some(Lms::Blackboard) => blackboard::group_by_student(entries, &container),
            Some(Lms::Brightspace) => brightspace::group_by_student(entries),
            Some(Lms::Canvas) => canvas::group_by_student(entries, expected),
            Some(Lms::Moodle) => moodle::group_by_student(entries),
            None if are_clones => clones::group_by_student(path, entries)?,
            None => {
                refuse_packed_download(&entries, &container)?;
                plain::group_by_student(entries)
            }
        };
        if class.students.is_empty() {
            bail!(
                "{} holds no submission: expected an LMS download, or a folder or file for each student",
                path.display()
            );
        }
        let mut known = StudentIndex::default();
        self.students
            .iter()
            .for_each(|it| known.add(&it.id, &[], &it.name));
        for mut student in class.students.into_values() {
            for attempt in &mut student.attempts {
                (attempt.lms, attempt.download) = (lms, self.containers.len());
            }
            // Beside an LMS's download, a file that came by e-mail may have the student's name.
            let found = known.find(&student.id)?.map(|at| &mut self.students[at]);
            match found.filter(|it| it.id == student.id || it.lms() != lms) {
                Some(earlier) => earlier.add(student),
                None => self.students.push(student),
            }
        }
        self.students.sort_by(|one, other| one.id.cmp(&other.id));
        self.unclaimed_files.extend(class.unclaimed_files);
        self.lms = self.lms.or(lms);
        self.containers.push(container);
        Ok(())
    }

    /// Reads the files of one attempt, sorted by name.
    pub fn read(&self, attempt: &Attempt) -> Result<Vec<File>> {
        if let Some(kept) = &attempt.kept {
            return kept.files.read();
        }
        let mut bytes_left = MAX_BYTES;
        let mut files = Vec::new();
        let container = &self.containers[attempt.download];
        for (path, entry) in &attempt.files {
            if !stays_inside(path) {
                bail!("the path of {} leaves its folder", entry.path);
            }
            if is_clutter(path) {
                continue;
            }
            if files.len() == MAX_FILES {
                bail!("the submission has more than {MAX_FILES} files");
            }
            let bytes = if is_never_read(path) {
                let limit = bytes_left.min(LARGEST_DOCUMENT);
                container.read(entry, limit)?.unwrap_or_default()
            } else {
                container.read(entry, bytes_left)?.with_context(|| {
                    format!("{path} makes the submission larger than {MAX_MB} MB")
                })?
            };
            bytes_left -= bytes.len() as u64;
            files.push(File::new(path, bytes));
        }
        files.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(files)
    }
}

/// Takes off the folders that wrap the whole class, and says whose layout lies inside.
fn unwrap_folders(entries: &mut [StoredFile], is_zip: bool) -> Option<Lms> {
    let mut depth = 0;
    let lms = loop {
        let paths: Vec<&str> = entries.iter().map(|e| below(&e.path, depth)).collect();
        let lms = recognise(&paths);
        if lms.is_some() || !plain::share_a_folder(&paths) {
            break lms;
        }
        depth += 1;
    };
    // Without an LMS's names, the innermost folder may be the only student's own.
    if lms.is_none() && depth > 0 {
        let paths: Vec<&str> = entries.iter().map(|e| below(&e.path, depth)).collect();
        if !plain::is_a_class(&paths, is_zip) {
            depth = 0;
        }
    }
    for entry in entries {
        entry.path = below(&entry.path, depth).to_owned();
    }
    lms
}

fn below(path: &str, depth: usize) -> &str {
    path.splitn(depth + 1, '/').last().unwrap_or(path)
}

fn recognise(paths: &[&str]) -> Option<Lms> {
    let any = |recognises: fn(&str) -> bool| paths.iter().any(|path| recognises(path));
    if any(blackboard::recognises) {
        Some(Lms::Blackboard)
    } else if any(|path| moodle::stored_name().is_match(path)) {
        Some(Lms::Moodle)
    } else if any(brightspace::recognises) {
        Some(Lms::Brightspace)
    } else {
        canvas::recognises(paths).then_some(Lms::Canvas)
    }
}

/// Refuses a folder that holds the download itself, which would pass for a class of one.
fn refuse_packed_download(entries: &[StoredFile], container: &Container) -> Result<()> {
    let is_top_zip =
        |entry: &&StoredFile| !entry.path.contains('/') && entry.path.ends_with(".zip");
    for entry in entries.iter().filter(is_top_zip) {
        if let Some(path) = container.path_on_disk(entry)
            && let Ok((_, mut inside)) = Container::open(path, &[])
            && let Some(lms) = unwrap_folders(&mut inside, true)
        {
            bail!(
                "{} is a {lms} download: name that file, not its folder",
                path.display()
            );
        }
    }
    Ok(())
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}
