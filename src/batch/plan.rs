//! `state/batch.json`: all that a batch knows of the class before it grades anything.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::folder::{self, BatchFolder, TooNew};
use crate::lms::{FillOptions, LATE, Lms, StudentIndex};
use crate::points::Points;
use crate::report::Deduction;

/// The deduction that goes with a pin.
pub const REGRADE: &str = "regrade";
/// The deduction for anything else.
pub const OTHER: &str = "other";
/// The deductions that a person may set, whether or not the report has them.
pub const DEDUCTIONS: [&str; 4] = [LATE, "naming", REGRADE, OTHER];

const LONGEST_STEM: usize = 48;
const RESERVED_ON_WINDOWS: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BatchPlan {
    pub format_version: u32,
    pub grade_version: String,
    /// Whether each student of the shard has a record that was made for this plan.
    pub finished: bool,
    pub rubric: Rubric,
    pub lms: Option<Lms>,
    pub due: Option<Timestamp>,
    pub shard: Option<Part>,
    /// In a shard, a hash of every student's files, by which a merge knows a shard that is out of date.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub download: Option<String>,
    /// The whole class, sorted by id, in a shard as well.
    pub students: Vec<StudentEntry>,
    /// The files that belong to nobody.
    #[serde(rename = "strays")]
    pub unclaimed_files: Vec<String>,
    /// A sentence on each extension whose id fits no submission.
    #[serde(default)]
    pub stray_extensions: Vec<String>,
    pub gradebook: Option<GradebookPlan>,
    /// What the instructor should know of the whole batch.
    pub notices: Vec<String>,
    /// For each student's id, the times that tables have given, in this run or an earlier one.
    #[serde(default)]
    pub table_times: Option<BTreeMap<String, Vec<TableTime>>>,
}

/// A time of submission from a table, and the hand-in that counted when it was first read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TableTime {
    pub time: Timestamp,
    /// The hash of the hand-in's files.
    pub hand_in: String,
}

/// An attempt before the late one that counts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EarlierAttempt {
    /// The earliest is 1.
    pub number: usize,
    /// The hash of its files.
    pub hand_in: String,
    /// What its own lateness would cost.
    pub late: Points,
}

/// As much of the spec as marking needs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rubric {
    pub name: String,
    pub title: String,
    pub fingerprint: String,
    /// Each criterion's id and points.
    pub criteria: Vec<(String, Points)>,
    /// The criteria that require others, each with those, and each after all that it requires.
    #[serde(default)]
    pub requirements: Vec<(String, Vec<String>)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GradebookPlan {
    /// The hash of the export.
    pub export: String,
    pub options: FillOptions,
    /// Whether `--groups` names someone who is not in the export, as a misspelt name does.
    #[serde(default)]
    pub has_unknown_members: bool,
}

/// One student, or one group, with a submission.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StudentEntry {
    pub id: String,
    pub name: String,
    pub email: String,
    /// The id as a file name that is safe, and unlike any other student's, on every system.
    pub file_stem: String,
    pub attempts: usize,
    /// What a person chose to grade in place of the latest attempt, as `review.csv` has it.
    pub pin: Option<String>,
    /// The position of the attempt that a course's rule or a clone's dates chose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chosen: Option<usize>,
    pub submitted_at: Option<Timestamp>,
    /// The same time on the course's wall clock.
    pub submitted_local: Option<String>,
    pub lateness: Lateness,
    /// The attempts that are graded too, to tell whether handing in late has cost the student.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier_attempts: Vec<EarlierAttempt>,
    /// The position among the gradebook's people.
    pub person: Option<usize>,
    /// The other members' positions, for a group's submission.
    pub other_people: Vec<usize>,
    /// The name and e-mail address of each member, for a group's submission.
    pub members: Vec<(String, String)>,
    /// Whether the submission may also be the work of students who seem to have none.
    pub may_cover_others: bool,
    /// The page's path in a zip of feedback, if the LMS imports one.
    pub feedback_name: Option<String>,
    /// Why the gradebook has no such position.
    pub unmatched: Option<String>,
    /// Notes for the student's report.
    pub notes: Vec<String>,
    /// What the instructor should check about the submission.
    pub doubts: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lateness {
    /// On time, or not judged.
    #[default]
    Free,
    Late(Deduction),
    /// A person must decide.
    Unknown,
}

/// What to grade in place of a student's latest attempt.
#[derive(Debug, Clone)]
pub enum PinnedSubmission {
    /// An attempt's number; the earliest is 1.
    Attempt(usize),
    Copy(PathBuf),
}

impl PinnedSubmission {
    /// Parses `attempt 2`, a bare number, or else a path.
    pub fn parse(text: &str) -> Self {
        let lower = text.to_lowercase();
        let number = lower.trim_start_matches("attempt").trim().parse();
        number.map_or_else(|_| Self::Copy(text.into()), Self::Attempt)
    }
}

impl fmt::Display for PinnedSubmission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Attempt(number) => write!(f, "attempt {number}"),
            Self::Copy(path) => path.display().fmt(f),
        }
    }
}

/// Every `count`th student of the class, starting with the `number`th.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub number: usize,
    pub count: usize,
}

impl Part {
    pub const WHOLE: Self = Self {
        number: 1,
        count: 1,
    };

    /// The part, of `count`, that has the student at `position`.
    pub fn holding(position: usize, count: usize) -> Self {
        let number = position % count.max(1) + 1;
        Self { number, count }
    }

    pub fn holds(self, position: usize) -> bool {
        self == Self::holding(position, self.count)
    }
}

impl FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').map(|(i, n)| (i.parse(), n.parse()));
        match numbers {
            Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => {
                Ok(Self { number, count })
            }
            _ => Err("write I/N with I from 1 to N, such as 2/4".to_owned()),
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl StudentEntry {
    /// Lists the positions, among the gradebook's people, of all for whom the submission counts.
    pub fn people(&self) -> impl Iterator<Item = usize> {
        self.person.iter().chain(&self.other_people).copied()
    }
}

impl Rubric {
    pub fn max_score(&self) -> Points {
        self.criteria.iter().map(|&(_, points)| points).sum()
    }

    pub fn points_of(&self, id: &str) -> Option<Points> {
        let found = self.criteria.iter().find(|(known, _)| known == id);
        found.map(|&(_, points)| points)
    }

    /// Gives the most points that a mark on a criterion or a deduction may have.
    pub fn max_points(&self, id: &str) -> Result<Points> {
        match self.points_of(id) {
            Some(points) => Ok(points),
            None if DEDUCTIONS.contains(&id) => Ok(self.max_score()),
            None => {
                let criteria = self.criteria.iter().map(|(id, _)| id).join(", ");
                let deductions = DEDUCTIONS.join(", ");
                bail!("`{id}` is neither a criterion ({criteria}) nor a deduction ({deductions})")
            }
        }
    }
}

impl BatchPlan {
    pub fn path(folder: &BatchFolder) -> PathBuf {
        folder.state("batch.json")
    }

    /// Loads the plan of a batch that ran to its end.
    pub fn load(folder: &BatchFolder) -> Result<Self> {
        let (plan, root) = (Self::read(folder)?, folder.root().display());
        ensure!(
            plan.finished,
            "the batch in {root} has not finished; run `grade batch` again"
        );
        Ok(plan)
    }

    /// Loads the plan, whether or not its batch has finished.
    pub fn read(folder: &BatchFolder) -> Result<Self> {
        let (root, path) = (folder.root().display(), Self::path(folder));
        if !path.exists() {
            bail!("{root} is not an output folder of `grade batch`");
        }
        let plan: Self =
            folder::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let is_safe = |entry: &StudentEntry| !entry.file_stem.contains(['/', '\\']);
        ensure!(
            plan.students.iter().all(is_safe),
            "{} is damaged",
            path.display()
        );
        Ok(plan)
    }

    /// Refuses a folder that a later release wrote. A damaged one may be made anew.
    pub fn check_replaceable(folder: &BatchFolder) -> Result<()> {
        match Self::read(folder) {
            Err(error) if error.is::<TooNew>() => Err(error),
            _ => Ok(()),
        }
    }

    pub fn save(&self, folder: &BatchFolder) -> Result<()> {
        folder::write_json(&Self::path(folder), self)
    }

    /// Indexes the class, for finding a position in [`Self::students`].
    pub fn index(&self) -> StudentIndex {
        let mut index = StudentIndex::default();
        for entry in &self.students {
            index.add(&entry.id, &[], &entry.name);
            for (name, _) in &entry.members {
                index.add_name(name);
            }
        }
        index
    }

    /// Lists the students of this shard, each with their position in the class.
    pub fn own(&self) -> impl Iterator<Item = (usize, &StudentEntry)> {
        let shard = self.shard.unwrap_or(Part::WHOLE);
        let students = self.students.iter().enumerate();
        students.filter(move |&(position, _)| shard.holds(position))
    }
}

/// Makes a file name for each id. File systems differ in what they allow, and some ignore case.
pub fn file_stems(ids: &[&str]) -> Vec<String> {
    let plain = |id: &&str| -> String {
        let stem: String = id.chars().take(LONGEST_STEM).collect();
        let stem = stem.replace(|c: char| !c.is_alphanumeric() && !"-.".contains(c), "_");
        stem.trim_matches(['.', '-', '_']).to_owned()
    };
    let stems: Vec<String> = ids.iter().map(plain).collect();
    let uses = stems.iter().counts_by(|stem| stem.to_lowercase());
    let distinct = |(stem, id): (&String, &&str)| {
        let lower = stem.to_lowercase();
        let base = lower.split('.').next().unwrap_or_default();
        let base = base
            .strip_suffix(|c: char| c.is_ascii_digit())
            .unwrap_or(base);
        if uses[&lower] == 1 && !stem.is_empty() && !RESERVED_ON_WINDOWS.contains(&base) {
            return stem.clone();
        }
        let hash = blake3::hash(id.as_bytes()).to_hex();
        format!("{}+{}", stem.replace('.', "_"), &hash[..12])
    };
    stems.iter().zip(ids).map(distinct).collect()
}
