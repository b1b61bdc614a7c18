//! Joining the shards of one batch, and the marks of several people.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::folder::{self, FORMAT_VERSION, Folder};
use super::marks::Sheet;
use super::plan::{BatchPlan, Part};
use super::publish::{Summary, publish};
use super::record::Record;
use crate::parallel;

const TAKEN: &str = "merged.json";
const MOST_NAMED: usize = 20;

struct Source {
    folder: Folder,
    plan: BatchPlan,
}

/// `state/merged.json`: a hash of each mark that a merge has brought in.
#[derive(Default, Serialize, Deserialize)]
struct Taken {
    format_version: u32,
    marks: BTreeSet<String>,
}

/// Each of `inputs` is an output folder, or a copy of its `review.csv`.
pub fn merge(inputs: &[PathBuf], out: &Path) -> Result<Summary> {
    let (sheets, mut folders): (Vec<&Path>, Vec<&Path>) = inputs
        .iter()
        .map(PathBuf::as_path)
        .partition(|path| path.is_file());
    if folders.is_empty() {
        folders.push(out);
    }
    let sources: Vec<Source> = folders
        .into_iter()
        .map(Source::open)
        .collect::<Result<_>>()?;
    let shards = by_shard(&sources)?;
    let plan = whole_plan(&shards);
    let own_sheets: Vec<PathBuf> = sources.iter().map(|one| one.folder.review_file()).collect();
    let sheets = own_sheets.iter().map(PathBuf::as_path).chain(sheets);
    let sheets: Vec<Sheet> = sheets.map(Sheet::load).collect::<Result<_>>()?;
    for sheet in &sheets {
        sheet.marks(&plan)?;
    }

    let target = Folder::create(out, &[])?;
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
    absorb_marks(&target, &plan, &sheets)?;
    publish(&target, &plan, parallel::cores())
}

impl Source {
    fn open(path: &Path) -> Result<Self> {
        ensure!(path.exists(), "{} is missing", path.display());
        let folder = Folder::at(path);
        let plan = BatchPlan::load(&folder)?;
        Ok(Self { folder, plan })
    }

    fn shard(&self) -> Part {
        self.plan.shard.unwrap_or(Part::WHOLE)
    }

    /// What keeps the two from being parts of one batch.
    fn difference(&self, other: &Self) -> Option<&'static str> {
        let (ours, theirs) = (&self.plan, &other.plan);
        let ids =
            |plan: &BatchPlan| Vec::from_iter(plan.students.iter().map(|entry| entry.id.clone()));
        let unpinned = ours
            .students
            .iter()
            .zip(&theirs.students)
            .filter(|(a, b)| a.pin == b.pin);
        let differences = [
            (ours.rubric != theirs.rubric, "specs"),
            (
                ours.grade_version != theirs.grade_version,
                "versions of grade",
            ),
            (
                self.shard().count != other.shard().count,
                "numbers of shards",
            ),
            (ids(ours) != ids(theirs), "downloads"),
            (ours.due != theirs.due, "due times"),
            (
                ours.gradebook != theirs.gradebook,
                "gradebooks or gradebook options",
            ),
            (
                unpinned.into_iter().any(|(a, b)| a != b),
                "downloads, time zones or extensions",
            ),
        ];
        differences
            .iter()
            .find(|(differs, _)| *differs)
            .map(|(_, what)| *what)
    }

    /// Two copies of one shard may differ in their marks alone.
    fn check_same_hand_ins(&self, other: &Self) -> Result<()> {
        for (_, entry) in self.plan.own() {
            let hand_in =
                |source: &Self| Record::load(&source.folder, entry).map(|r| r.inputs.hand_in);
            ensure!(
                hand_in(self)? == hand_in(other)?,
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

/// One source for each shard number, or what is wrong with the set.
fn by_shard(sources: &[Source]) -> Result<BTreeMap<usize, &Source>> {
    let first = &sources[0];
    let mut shards = BTreeMap::new();
    for source in sources {
        if let Some(what) = first.difference(source) {
            let [one, other] = [first, source].map(|source| source.folder.root().display());
            bail!("{one} and {other} are not of one batch: they were made with different {what}");
        }
        match shards.get(&source.shard().number) {
            Some(&same) => source.check_same_hand_ins(same)?,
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

fn whole_plan(shards: &BTreeMap<usize, &Source>) -> BatchPlan {
    let mut plan = shards[&1].plan.clone();
    plan.shard = None;
    for (position, entry) in shards.values().flat_map(|source| source.plan.own()) {
        plan.students[position] = entry.clone();
    }
    plan
}

fn absorb_marks(target: &Folder, plan: &BatchPlan, sheets: &[Sheet]) -> Result<()> {
    let stored = fs::read(target.state(TAKEN)).unwrap_or_default();
    let mut taken: Taken = folder::parse(&stored).unwrap_or_default();
    taken.format_version = FORMAT_VERSION;
    Sheet::edit(target, |own| {
        sheets
            .iter()
            .try_for_each(|sheet| own.absorb(plan, sheet, &mut taken.marks))
    })?;
    folder::write_json(&target.state(TAKEN), &taken)
}
