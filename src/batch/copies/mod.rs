//! `similar.csv` and `similar.html`: the pairs of submissions that are most alike, in their code,
//! their wording and their wrong answers. It is evidence for a person, and never reaches a score.

mod features;
mod page;
mod ranking;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::folder::{self, BatchFolder, FORMAT_VERSION};
use super::plan::{BatchPlan, StudentEntry};
use super::record::{GradingOutcome, GradingRecord, grader_identity};
use crate::files::{File, read_folder};
use crate::parallel;
use features::Features;
use page::ShownWork;
use ranking::{Pair, Ranking};

pub const SIMILAR_PAGE: &str = "similar.html";
const SIMILAR: &str = "similar.csv";
const STATE: &str = "similar.json";
const PAIRS_LISTED: usize = 10_000;
/// The page has each notable pair up to the larger number, and other pairs up to the smaller.
const PAIRS_SHOWN: (usize, usize) = (10, 100);

/// What a class is compared with, besides itself.
#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// Files and folders of code that every student was given.
    pub starter: Vec<PathBuf>,
    /// The output folders of earlier classes.
    pub past: Vec<PathBuf>,
}

/// `state/similar.json`.
#[derive(Default, Serialize, Deserialize)]
struct StoredComparison {
    format_version: u32,
    comparison: Comparison,
    /// A hash of all that the files were made from, and how many notable pairs they have.
    digest: String,
    notable: usize,
}

/// A submission of this class, or of the earlier one that has the `label`.
struct Work<'a> {
    folder: &'a BatchFolder,
    entry: &'a StudentEntry,
    label: Option<&'a str>,
}

impl Comparison {
    /// Keeps this for the later runs of the batch in `dir`.
    pub fn save(&self, dir: &Path) -> Result<()> {
        let folder = BatchFolder::create(dir, &[])?;
        let absolute = |paths: &[PathBuf]| {
            let real = |path: &PathBuf| {
                path.canonicalize()
                    .with_context(|| format!("cannot open {}", path.display()))
            };
            paths.iter().map(real).collect::<Result<Vec<_>>>()
        };
        let comparison = Self {
            starter: absolute(&self.starter)?,
            past: absolute(&self.past)?,
        };
        ensure!(
            !comparison.past.contains(&dir.canonicalize()?),
            "a class is not its own past"
        );
        let mut stored = StoredComparison::load(&folder)?;
        if stored.comparison == comparison {
            return Ok(());
        }
        stored.comparison = comparison;
        stored.save(&folder)
    }

    /// What has gone since is left out with a warning, as that must not stop a grading.
    fn without_missing(mut self) -> Self {
        let is_there = |path: &PathBuf, is_there: bool| {
            if !is_there {
                eprintln!(
                    "warning: {} is gone, so the class is not compared with it",
                    path.display()
                );
            }
            is_there
        };
        self.starter.retain(|path| is_there(path, path.exists()));
        self.past
            .retain(|path| is_there(path, BatchPlan::load(&BatchFolder::at(path)).is_ok()));
        self
    }

    fn starter_files(&self) -> Result<Vec<File>> {
        let mut files = Vec::new();
        for path in &self.starter {
            match path.is_dir() {
                true => files.extend(read_folder(path, |_| true)?),
                false => files.push(File::new(path.to_string_lossy(), fs::read(path)?)),
            }
        }
        Ok(files)
    }
}

impl StoredComparison {
    fn load(folder: &BatchFolder) -> Result<Self> {
        let path = folder.state(STATE);
        let stored = path.exists().then(|| folder::read(&path)).transpose();
        let stored =
            stored.with_context(|| format!("cannot read {} (remove it)", path.display()))?;
        Ok(stored.unwrap_or_default())
    }

    fn save(mut self, folder: &BatchFolder) -> Result<()> {
        self.format_version = FORMAT_VERSION;
        folder::write_json(&folder.state(STATE), &self)
    }
}

/// Ranks a finished batch's pairs again, and counts those that a person should look at.
pub fn compare(dir: &Path, comparison: Comparison) -> Result<usize> {
    let folder = BatchFolder::at(dir);
    for batch in comparison.past.iter().map(PathBuf::as_path).chain([dir]) {
        BatchPlan::load(&BatchFolder::at(batch))?;
    }
    let _lock = folder.lock()?;
    comparison.save(dir)?;
    write(&folder, &BatchPlan::load(&folder)?, parallel::cores())
}

/// Writes both files, unless no submission has changed. The caller holds the folder's lock.
pub(super) fn write(folder: &BatchFolder, plan: &BatchPlan, jobs: usize) -> Result<usize> {
    let mut stored = StoredComparison::load(folder)?;
    let comparison = stored.comparison.clone().without_missing();
    let mut past = Vec::new();
    for path in &comparison.past {
        let earlier = BatchFolder::at(path);
        let label = label_of(path, folder.root());
        past.push((BatchPlan::load(&earlier)?, earlier, label));
    }
    let mut class = Work::all(folder, plan, None);
    let own = class.len();
    for (plan, folder, label) in &past {
        class.extend(Work::all(folder, plan, Some(label)));
    }
    let starter = comparison.starter_files()?;
    let versions = parallel::map(&class, jobs, |work| {
        let record = GradingRecord::load(work.folder, work.entry)?;
        Ok((work.entry, work.label, record.details, record.inputs.spec))
    })?;
    let texts = Vec::from_iter(starter.iter().map(File::text));
    let digest = folder::digest(&(versions, texts, grader_identity()))?;
    if digest == stored.digest
        && [SIMILAR, SIMILAR_PAGE]
            .iter()
            .all(|name| folder.file(name).exists())
    {
        return Ok(stored.notable);
    }

    let features = parallel::map(&class, jobs, |work| {
        let work = work.load()?;
        Ok(Features::of(&work.sources, work.report.as_ref()))
    })?;
    let ranking = Ranking::of(&features, Features::of_starter(&starter));
    let pairs = ranking.pairs(own);
    let notable = pairs.iter().take_while(|pair| pair.is_notable()).count();
    write_table(folder, &class, &pairs)?;
    let mut shown = Vec::new();
    for pair in pairs
        .iter()
        .take(notable.clamp(PAIRS_SHOWN.0, PAIRS_SHOWN.1))
    {
        shown.push((
            pair,
            [class[pair.first].load()?, class[pair.second].load()?],
        ));
    }
    let page = page::page(&plan.rubric.title, &ranking, &shown)?;
    folder::write(&folder.file(SIMILAR_PAGE), page.as_bytes())?;
    (stored.digest, stored.notable) = (digest, notable);
    stored.save(folder)?;
    Ok(notable)
}

fn write_table(folder: &BatchFolder, class: &[Work], pairs: &[Pair]) -> Result<()> {
    let header = [
        "first",
        "second",
        "score",
        "code",
        "wording",
        "wrong_answers",
    ];
    let rows = pairs.iter().take(PAIRS_LISTED).map(|pair| {
        let ids = [pair.first, pair.second].map(|at| class[at].id());
        let shares = [pair.score, pair.code, pair.wording].map(|share| format!("{share:.4}"));
        [&ids[..], &shares, &[pair.wrong_answers.to_string()]].concat()
    });
    folder::write_table(&folder.file(SIMILAR), &header, rows)
}

/// Names an earlier class by the first part of its path that this one's does not have.
fn label_of(earlier: &Path, own: &Path) -> String {
    let own = own.canonicalize().unwrap_or_default();
    let mut parts = earlier
        .iter()
        .zip(own.iter().map(Some).chain(std::iter::repeat(None)));
    let first = parts
        .find(|(part, own)| Some(*part) != *own)
        .map(|(part, _)| part);
    first
        .unwrap_or(earlier.as_os_str())
        .to_string_lossy()
        .into_owned()
}

impl<'a> Work<'a> {
    fn all(folder: &'a BatchFolder, plan: &'a BatchPlan, label: Option<&'a str>) -> Vec<Self> {
        Vec::from_iter(plan.own().map(|(_, entry)| Self {
            folder,
            entry,
            label,
        }))
    }
    fn id(&self) -> String {
        self.label.map_or_else(
            || self.entry.id.clone(),
            |label| format!("{label}/{}", self.entry.id),
        )
    }

    fn load(&self) -> Result<ShownWork> {
        let (record, details) = GradingRecord::load_whole(self.folder, self.entry)?;
        Ok(ShownWork {
            name: match self.entry.name.as_str() {
                "" => self.id(),
                name => format!("{name} ({})", self.id()),
            },
            submitted_at: self.entry.submitted_local.clone(),
            sources: details.sources(),
            report: match record.outcome {
                GradingOutcome::Report(report) => Some(*report),
                GradingOutcome::Error(_) => None,
            },
        })
    }
}
