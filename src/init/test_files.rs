//! A folder of tests: inputs with the outputs that they should bring, or files of unit tests.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::draft::unique;
use super::inputs::{self, read_text};
use super::observe::{Observed, list, quoted};
use crate::author::Run;
use crate::language::Language;
use crate::run::Transcript;
use crate::spec::Case;

/// Inputs of more bytes than this in all stay in their files.
const MOST_INLINE: usize = 20_000;

/// The files in `folder` that are not hidden, at any depth.
pub fn all_in(folder: &Path) -> Result<Vec<PathBuf>> {
    ensure!(folder.exists(), "there is no folder {}", folder.display());
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter();
    let shown = entries.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    });
    let paths = shown.map_ok(walkdir::DirEntry::into_path);
    Ok(paths.filter_ok(|path| path.is_file()).try_collect()?)
}

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    endings.iter().any(|one| own.eq_ignore_ascii_case(one))
}

/// The path by which a spec in `folder` names `file`.
fn from_spec(file: &Path, folder: &Path) -> Result<String> {
    let real = file.canonicalize()?;
    let advice = || format!("move {} into the spec's folder", file.display());
    Ok(real
        .strip_prefix(folder)
        .ok()
        .with_context(advice)?
        .to_string_lossy()
        .into())
}

/// The pairs among the `files` of the folder `tests`, as runs for a spec in `folder`.
pub fn pairs(
    tests: &Path,
    files: &[PathBuf],
    folder: &Path,
    warnings: &mut Vec<String>,
) -> Result<Observed> {
    let mut all: BTreeMap<_, [Option<&Path>; 2]> = BTreeMap::new();
    for path in files
        .iter()
        .filter(|one| ends_in(one, &["in", "out", "ans"]))
    {
        let stem = path.with_extension("").to_string_lossy().to_lowercase();
        // The length comes first, so that test 2 stands before test 10.
        let pair = all.entry((stem.len(), stem)).or_default();
        if let Some(other) = pair[usize::from(!ends_in(path, &["in"]))].replace(path) {
            let is_same = read_text(other)? == read_text(path)?;
            let both = format!("{} and {}", other.display(), path.display());
            ensure!(is_same, "{both} are one test but differ; remove one");
        }
    }
    let (mut seen, mut texts, mut paths) = (Observed::default(), Vec::new(), Vec::new());
    for pair in all.into_values() {
        let [Some(path), Some(output)] = pair else {
            let lacks = pair[0].map_or(".in", |_| ".out or .ans");
            let name = pair.iter().flatten().map(|one| one.display()).join("");
            warnings.push(format!("{name} is left out: it has no {lacks}"));
            continue;
        };
        let (input, shown) = (
            inputs::read(path)?,
            Transcript::of_text(&read_text(output)?),
        );
        seen.runs.push(Run::new(shown, input.lines.clone()));
        seen.inputs.push(input);
        texts.push(read_text(path)?);
        paths.push(path);
    }
    ensure!(
        !texts.is_empty(),
        "{} has no NAME.in with a NAME.out or NAME.ans beside it, and no unit tests",
        tests.display()
    );
    seen.piped = Some(if texts.concat().len() <= MOST_INLINE {
        ("stdin", texts)
    } else {
        let paths: Result<_> = paths.iter().map(|path| from_spec(path, folder)).collect();
        let why = "these inputs are too large to copy into a spec";
        ("stdin_file", paths.context(why)?)
    });
    Ok(seen)
}

/// Files of pytest or JUnit tests. Each becomes a criterion, with a point for each test.
pub struct UnitTests {
    pub language: Option<Language>,
    /// The id of each criterion, and its list of files: the test, and the other sources that it may need.
    rows: Vec<(String, String)>,
}

impl UnitTests {
    /// Those among `files`, for a spec in `folder`. Where there are inputs too, the inputs are meant.
    pub fn among(files: &[PathBuf], folder: &Path) -> Result<Option<Self>> {
        let stem = |path: &Path| path.file_stem().unwrap_or_default().display().to_string();
        let sources = files.iter().filter(|path| ends_in(path, &["py", "java"]));
        let (tests, helpers): (Vec<_>, Vec<_>) = sources.partition(|path| {
            let stem = stem(path).to_lowercase();
            stem != "conftest"
                && (stem.starts_with("test") || stem.trim_end_matches('s').ends_with("test"))
        });
        if tests.is_empty() || files.iter().any(|path| ends_in(path, &["in"])) {
            return Ok(None);
        }
        let (mut rows, mut taken) = (Vec::new(), HashSet::new());
        for test in &tests {
            let own = [test].into_iter().chain(&helpers);
            let own: Vec<String> = own.map(|file| from_spec(file, folder)).try_collect()?;
            let id = stem(test).replace(|c: char| !c.is_alphanumeric(), "_");
            rows.push((
                unique(id, &mut taken),
                list(own.iter().map(|one| quoted(one))),
            ));
        }
        let language = Language::of_path(tests[0]);
        Ok(Some(Self { language, rows }))
    }

    /// The spec that starts with `heading`. Its tests are the `listed` ones, once those are known.
    pub fn spec(&self, heading: &str, listed: &[Case]) -> String {
        let rows = self.rows.iter().map(|(id, files)| {
            let points = listed.iter().filter(|case| case.dialogue == *id).count().max(1);
            format!("\n[[criterion]]\nid = \"{id}\"\npoints = {points}\nsplit = \"cases\"\nunit_tests = {files}\n")
        });
        let note = "# Each test is a case, and has a point. `tests = \"test_push*\"` takes some of a file's.";
        format!("{heading}\n{note}\n{}", String::from_iter(rows))
    }
}
