//! Joining the shards of one batch, and the marks of several people.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::earlier_formats::{EarlierGroups, MergedRows};
use super::folder::{self, BatchFolder};
use super::marks::{self, Event, MarkLog, ReviewSheet};
use super::options::StoredOptions;
use super::plan::{BatchPlan, Part};
use super::publish::{self, Summary};
use super::record::GradingRecord;
use crate::parallel;

const MOST_NAMED: usize = 20;

/// A batch folder to merge.
struct InputBatch {
    folder: BatchFolder,
    plan: BatchPlan,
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
    let sources: Vec<InputBatch> = folders.into_iter().map(InputBatch::open).try_collect()?;
    let shards = by_shard(&sources)?;
    let plan = whole_plan(&shards);
    let own_sheets = sources.iter().map(|one| ReviewSheet::of(&one.folder));
    let sheets = own_sheets.chain(sheets.into_iter().map(ReviewSheet::at));
    let sheets: Vec<ReviewSheet> = sheets.collect::<Result<_>>()?;
    let logs = sources.iter().map(|one| MarkLog::open(&one.folder));
    let logs: Vec<MarkLog> = logs.collect::<Result<_>>()?;
    // A bad row stops the merge before anything is written.
    for (sheet, log) in sheets.iter().zip(logs.iter().cycle()) {
        edits_in(&sources[0].folder, &plan, log, sheet)?;
    }

    let target = BatchFolder::create(out, &[])?;
    let _lock = target.lock()?;
    BatchPlan::check_replaceable(&target)?;
    let own_log = MarkLog::open(&target)?;
    let others = sources.iter().map(|one| &one.folder).zip(&logs);
    let earlier = EarlierGroups::read([(&target, &own_log)].into_iter().chain(others));
    for source in shards.values() {
        for (_, entry) in source.plan.own() {
            let bytes = crate::files::read(&source.folder.record(&entry.file_stem))?;
            folder::write(&target.record(&entry.file_stem), &bytes)?;
        }
    }
    let export = plan.gradebook.as_ref().map(|_| sources[0].folder.export());
    target.save_export(export.transpose()?.as_deref())?;
    plan.save(&target)?;
    if let Some(options) = StoredOptions::load(&sources[0].folder)? {
        options.for_whole_class().save(&target)?;
    }
    merge_marks(&target, &plan, &logs, &sheets, &earlier)?;
    let mut summary = publish::write_all(&target, &plan, parallel::cores())?;
    summary.similar = super::copies::write(&target, &plan, parallel::cores())?;
    Ok(summary)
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
        let mut pairs = ours.students.iter().zip(&theirs.students);
        let versions_differ = ours.grade_version != theirs.grade_version;
        let counts_differ = self.shard().count != other.shard().count;
        let files_differ = ours.download != theirs.download;
        let gradebooks_differ = ours.gradebook != theirs.gradebook;
        let students_differ = pairs.any(|(a, b)| a.pin == b.pin && a != b);
        let differences = [
            (ours.rubric != theirs.rubric, "specs"),
            (versions_differ, "versions of grade"),
            (counts_differ, "numbers of shards"),
            (ids(ours) != ids(theirs) || files_differ, "downloads"),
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
    let missing = missing
        .take(MOST_NAMED)
        .map(|number| Part { number, count });
    match &missing.collect_vec()[..] {
        [] => Ok(shards),
        [one] => bail!("shard {one} is missing; nothing was merged"),
        several => bail!(
            "shards {} are missing; nothing was merged",
            several.iter().join(", ")
        ),
    }
}

fn whole_plan(shards: &BTreeMap<usize, &InputBatch>) -> BatchPlan {
    let mut plan = shards[&1].plan.clone();
    (plan.shard, plan.download) = (None, None);
    for (position, entry) in shards.values().flat_map(|source| source.plan.own()) {
        plan.students[position] = entry.clone();
    }
    plan
}

/// Adds to the target's record the events of the other records, and then the edits in their sheets.
fn merge_marks(
    target: &BatchFolder,
    plan: &BatchPlan,
    logs: &[MarkLog],
    sheets: &[ReviewSheet],
    earlier: &EarlierGroups,
) -> Result<()> {
    let lock = target.lock_marks()?;
    let mut log = MarkLog::open(target)?;
    for other in logs {
        log.append(&lock, other.events())?;
    }
    marks::import(&lock, plan, &mut log)?;
    for sheet in sheets {
        let events = edits_in(target, plan, &log, sheet)?;
        log.append(&lock, &events)?;
    }
    earlier.hand_over(&lock, plan, &mut log)
}

fn edits_in(
    folder: &BatchFolder,
    plan: &BatchPlan,
    log: &MarkLog,
    sheet: &ReviewSheet,
) -> Result<Vec<Event>> {
    let merged = MergedRows::load(folder);
    let was_merged = |sheet: &_, row: &_, subject: &_| merged.holds(sheet, row, subject);
    marks::edits_in(folder, plan, log, sheet, Some(&was_merged))
}
