//! A folder of tests, each an input and the output that it should bring.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::draft::Piped;
use super::inputs::{self, read_text};
use super::observe::Observed;
use crate::run::Transcript;
use crate::verify::recorded::Run;

const OUTPUT_ENDINGS: [&str; 2] = ["out", "ans"];
/// Inputs of more bytes than this in all stay in their files.
const MOST_INLINE: usize = 20_000;

pub fn has_any(folder: &Path) -> bool {
    let mut entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    entries.any(|entry| {
        entry
            .path()
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("in"))
    })
}

/// The tests as runs. A path in their input starts from `spec_folder`.
pub fn read(folder: &Path, spec_folder: &Path, warnings: &mut Vec<String>) -> Result<Observed> {
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    let (mut inputs, mut outputs) = (BTreeMap::new(), BTreeMap::new());
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    for entry in walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown)
    {
        let path = entry
            .with_context(|| format!("cannot read {}", folder.display()))?
            .into_path();
        let ending = path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let stem = path.with_extension("").to_string_lossy().to_lowercase();
        let files = match ending.as_str() {
            _ if !path.is_file() => continue,
            "in" => &mut inputs,
            ending if OUTPUT_ENDINGS.contains(&ending) => &mut outputs,
            _ => continue,
        };
        // The length comes first, so that test 2 stands before test 10.
        if let Some(other) = files.insert((stem.len(), stem), path.clone()) {
            ensure!(
                read_text(&other)? == read_text(&path)?,
                "{} and {} are one test but differ; remove one",
                other.display(),
                path.display()
            );
        }
    }
    let (mut seen, mut texts, mut paths) = (Observed::default(), Vec::new(), Vec::new());
    for (key, path) in inputs {
        let Some(output) = outputs.remove(&key) else {
            warnings.push(format!(
                "{} is left out: it has no .out or .ans",
                path.display()
            ));
            continue;
        };
        let input = inputs::read(&path)?;
        let run = Run::new(
            Transcript::of_text(&read_text(&output)?),
            input.lines.clone(),
        );
        seen.runs.push(run);
        seen.inputs.push(input);
        texts.push(read_text(&path)?);
        paths.push(path);
    }
    let unpaired = outputs
        .values()
        .map(|path| format!("{} is left out: it has no .in", path.display()));
    warnings.extend(unpaired);
    ensure!(
        !texts.is_empty(),
        "{} has no NAME.in with a NAME.out or NAME.ans beside it, and no unit tests",
        folder.display()
    );
    let from_spec = |path: &PathBuf| match path.canonicalize()?.strip_prefix(spec_folder) {
        Ok(inside) => Ok(inside.to_string_lossy().into_owned()),
        Err(_) => bail!(
            "these inputs are too large to copy into a spec; move {} into the spec's folder",
            folder.display()
        ),
    };
    let (key, values) = match texts.iter().map(String::len).sum() {
        ..=MOST_INLINE => ("stdin", texts),
        _ => (
            "stdin_file",
            paths.iter().map(from_spec).collect::<Result<_>>()?,
        ),
    };
    seen.setting.piped = Some(Piped { key, values });
    Ok(seen)
}
