//! `state/batch.json`: all that a batch knows of the class before it grades anything.

use std::collections::HashMap;
use std::fmt;
use std::fs;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::folder::{self, BatchFolder, TooNew};
use crate::lms::{FillOptions, Lms, StudentIndex};
use crate::points::Points;
use crate::report::Deduction;

const FILE: &str = "batch.json";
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
}

/// As much of the spec as marking needs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rubric {
    pub name: String,
    pub title: String,
    pub fingerprint: String,
    /// Each criterion's id and points.
    pub criteria: Vec<(String, Points)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GradebookPlan {
    /// The hash of the export.
    pub export: String,
    pub options: FillOptions,
}

/// One student with a submission.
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
    pub submitted_at: Option<Timestamp>,
    /// The same time on the course's wall clock.
    pub submitted_local: Option<String>,
    pub lateness: Lateness,
    /// The position among the gradebook's people.
    pub person: Option<usize>,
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

impl Rubric {
    pub fn max_score(&self) -> Points {
        self.criteria.iter().map(|&(_, points)| points).sum()
    }

    pub fn points_of(&self, id: &str) -> Option<Points> {
        let found = self.criteria.iter().find(|(known, _)| known == id);
        found.map(|&(_, points)| points)
    }
}

impl BatchPlan {
    /// Loads the plan of a batch that ran to its end.
    pub fn load(folder: &BatchFolder) -> Result<Self> {
        let (root, path) = (folder.root().display(), folder.state(FILE));
        if !path.exists() {
            bail!("{root} is not an output folder of `grade batch`");
        }
        let read = || folder::parse(&fs::read(&path)?);
        let plan: Self = read().with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            plan.finished,
            "the batch in {root} has not finished; run the same `grade batch` command again"
        );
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
        match Self::load(folder) {
            Err(error) if error.is::<TooNew>() => Err(error),
            _ => Ok(()),
        }
    }

    pub fn save(&self, folder: &BatchFolder) -> Result<()> {
        folder::write_json(&folder.state(FILE), self)
    }

    /// Indexes the class, for finding a position in [`Self::students`].
    pub fn index(&self) -> StudentIndex {
        let mut index = StudentIndex::default();
        self.students
            .iter()
            .for_each(|entry| index.add(&entry.id, &[], ""));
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
        let allowed = |c: char| {
            if c.is_alphanumeric() || "-.".contains(c) {
                c
            } else {
                '_'
            }
        };
        let stem: String = id.chars().take(LONGEST_STEM).map(allowed).collect();
        stem.trim_matches(['.', '-', '_']).to_owned()
    };
    let stems: Vec<String> = ids.iter().map(plain).collect();
    let mut uses: HashMap<String, usize> = HashMap::new();
    for stem in &stems {
        *uses.entry(stem.to_lowercase()).or_default() += 1;
    }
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
