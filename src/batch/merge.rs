//! Joining the shards of one batch, and the marks of several people.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::folder::{self, BatchFolder, FORMAT_VERSION};
use super::marks::ReviewSheet;
use super::plan::{BatchPlan, Part};
use super::publish::{Summary, publish};
use super::record::GradingRecord;
use crate::parallel;

const MERGED: &str = "merged.json";
const MOST_NAMED: usize = 20;

/// A batch folder to merge.
struct InputBatch {
    folder: BatchFolder,
    plan: BatchPlan,
}

/// `state/merged.json`: a hash of each mark that a merge has brought in.
#[derive(Default, Serialize, Deserialize)]
struct MergedMarks {
    format_version: u32,
    marks: BTreeSet<String>,
}

/// Merges `inputs` into `out`. Each is an output folder, or a copy of its `review.csv`.
pub fn merge(inputs: &[PathBuf], out: &Path) -> Result<Summary> {
    let (sheets, mut folders): (Vec<&Path>, Vec<&Path>) = inputs
        .iter()
        .map(PathBuf::as_path)
        .partition(|path| path.is_file());
    if folders.is_empty() {
        folders.push(out);
    }
    let sources: Vec<InputBatch> = folders
        .into_iter()
        .map(InputBatch::open)
        .collect::<Result<_>>()?;
    let shards = by_shard(&sources)?;
    let plan = whole_plan(&shards);
    let own_sheets: Vec<PathBuf> = sources.iter().map(|one| one.folder.review_file()).collect();
    let sheets = own_sheets.iter().map(PathBuf::as_path).chain(sheets);
    let sheets: Vec<ReviewSheet> = sheets.map(ReviewSheet::load).collect::<Result<_>>()?;
    for sheet in &sheets {
        sheet.marks(&plan)?;
    }

    let target = BatchFolder::create(out, &[])?;
    let _lock = target.lock()?;
    BatchPlan::check_replaceable(&target)?;
    for source in shards.values() {
        for (_, entry) in source.plan.own() {
            let path = source.folder.record(&entry.file_stem);
            let bytes =
                fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            folder::write(&target.record(&entry.file_stem), &bytes)?;
        }
    }
    let export = plan.gradebook.as_ref().map(|_| sources[0].folder.export());
    target.save_export(export.transpose()?.as_deref())?;
    plan.save(&target)?;
    merge_marks(&target, &plan, &sheets)?;
    publish(&target, &plan, parallel::cores())
}

impl InputBatch {
    fn open(path: &Path) -> Result<Self> {
        ensure!(path.exists(), "{} is missing", path.display());
        let folder = BatchFolder::at(path);
        let plan = BatchPlan::load(&folder)?;
        Ok(Self { folder, plan })
    }

    fn shard(&self) -> Part {
        self.plan.shard.unwrap_or(Part::WHOLE)
    }

    /// Says what keeps the two from being parts of one batch.
    fn difference(&self, other: &Self) -> Option<&'static str> {
        let (ours, theirs) = (&self.plan, &other.plan);
        let ids =
            |plan: &BatchPlan| Vec::from_iter(plan.students.iter().map(|entry| entry.id.clone()));
        let unpinned = ours
            .students
            .iter()
            .zip(&theirs.students)
            .filter(|(a, b)| a.pin == b.pin);
        let versions_differ = ours.grade_version != theirs.grade_version;
        let counts_differ = self.shard().count != other.shard().count;
        let gradebooks_differ = ours.gradebook != theirs.gradebook;
        let students_differ = unpinned.into_iter().any(|(a, b)| a != b);
        let differences = [
            (ours.rubric != theirs.rubric, "specs"),
            (versions_differ, "versions of grade"),
            (counts_differ, "numbers of shards"),
            (ids(ours) != ids(theirs), "downloads"),
            (ours.due != theirs.due, "due times"),
            (gradebooks_differ, "gradebooks or gradebook options"),
            (students_differ, "downloads, time zones or extensions"),
        ];
        Some(differences.iter().find(|(differs, _)| *differs)?.1)
    }

    /// Checks that two copies of one shard differ in their marks alone.
    fn check_same_submissions(&self, other: &Self) -> Result<()> {
        for (_, entry) in self.plan.own() {
            let submission = |source: &Self| {
                GradingRecord::load(&source.folder, entry).map(|r| r.inputs.submission)
            };
            ensure!(
                submission(self)? == submission(other)?,
                "{} and {} graded different submissions of {}; name the newer folder, and only the \
                 review.csv of the other",
                self.folder.root().display(),
                other.folder.root().display(),
                entry.id
            );
        }
        Ok(())
    }
}

/// Picks one source for each shard number, or says what is wrong with the set.
fn by_shard(sources: &[InputBatch]) -> Result<BTreeMap<usize, &InputBatch>> {
    let first = &sources[0];
    let mut shards = BTreeMap::new();
    for source in sources {
        if let Some(what) = first.difference(source) {
            let [one, other] = [first, source].map(|source| source.folder.root().display());
            bail!("{one} and {other} are not of one batch: they were made with different {what}");
        }
        match shards.get(&source.shard().number) {
            Some(&same) => source.check_same_submissions(same)?,
            None => drop(shards.insert(source.shard().number, source)),
        }
    }
    let count = first.shard().count;
    let missing = (1..=count).filter(|number| !shards.contains_key(number));
    let missing: Vec<_> = missing
        .take(MOST_NAMED)
        .map(|number| Part { number, count }.to_string())
        .collect();
    match &missing[..] {
        [] => Ok(shards),
        [one] => bail!("shard {one} is missing; nothing was merged"),
        several => bail!(
            "shards {} are missing; nothing was merged",
            several.join(", ")
        ),
    }
}

fn whole_plan(shards: &BTreeMap<usize, &InputBatch>) -> BatchPlan {
    let mut plan = shards[&1].plan.clone();
    plan.shard = None;
    for (position, entry) in shards.values().flat_map(|source| source.plan.own()) {
        plan.students[position] = entry.clone();
    }
    plan
}

fn merge_marks(target: &BatchFolder, plan: &BatchPlan, sheets: &[ReviewSheet]) -> Result<()> {
    let stored = fs::read(target.state(MERGED)).unwrap_or_default();
    let mut merged: MergedMarks = folder::parse(&stored).unwrap_or_default();
    merged.format_version = FORMAT_VERSION;
    ReviewSheet::edit(target, |own| {
        sheets
            .iter()
            .try_for_each(|sheet| own.merge_from(plan, sheet, &mut merged.marks))
    })?;
    folder::write_json(&target.state(MERGED), &merged)
}
