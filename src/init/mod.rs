//! A first spec: a commented example, or one made from a solution or from tests.
//!
//! Replies are grouped by [`situation`], and their lines by [`family`]. [`analysis`] finds the
//! [`topic`]s in them, and [`draft`] writes those down as cases and criteria.

mod analysis;
mod draft;
mod drawings;
mod family;
mod inputs;
mod observe;
mod situation;
mod test_files;
mod topic;
mod values;
mod words;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::author::Solution;
use crate::grading::{Grader, Options};
use crate::language::Language;
use crate::parallel::cores;
use crate::process::Sandbox;
use crate::report::{CriterionResult, one_line};
use crate::spec::Spec;
use crate::submission::Submission;
use observe::{Observed, quoted};

pub const STARTER: &str = include_str!("starter.toml");

// What a spec is made from.
#[derive(Debug, clap::Args)]
pub struct Material {
    /// Make the checks from what this model solution answers as you use it
    #[arg(long = "from", value_name = "SOLUTION")]
    pub solution: Option<PathBuf>,
    /// Type the lines of these files in your place, one run for each
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "solution")]
    inputs: Vec<PathBuf>,
    /// Make the checks from this folder's tests: each NAME.in with its NAME.out or NAME.ans, or pytest's or JUnit's
    #[arg(long = "from-tests", value_name = "DIR", conflicts_with = "inputs")]
    pub tests: Option<PathBuf>,
}

/// The spec that will be saved as `path`. What the instructor should know of it is added to `warnings`.
pub fn draft(
    path: &Path,
    from: &Material,
    sandbox: Sandbox,
    warnings: &mut Vec<String>,
) -> Result<String> {
    let folder = fs::canonicalize(std::path::absolute(path)?.with_file_name(""))?;
    let grader = |text: &str| {
        let spec = Spec::parse(text, path, Some(folder.clone()))?;
        Grader::new(spec, sandbox.clone())
    };
    let files = (from.tests.as_deref()).map_or(Ok(Vec::new()), test_files::all_in)?;
    if let Some(tests) = test_files::UnitTests::among(&files, &folder)? {
        let heading = from.heading(path, &folder, tests.language)?;
        // The framework says how many tests each file has.
        let text = tests.spec(&heading, &grader(&tests.spec(&heading, &[]))?.spec.cases);
        return from.first_lost(&grader(&text)?).map(|_| text);
    }
    let builder = Grader::new(Spec::default(), sandbox.clone())?;
    let solution = (from.solution.as_ref()).map(|path| Solution::open(path, &builder));
    let solution = solution.transpose()?;
    let mut seen = match (&from.tests, &solution) {
        (Some(tests), _) => test_files::pairs(tests, &files, &folder, warnings)?,
        (None, Some(solution)) => {
            let files = from.solution.iter().chain(&from.inputs);
            let beside = files.filter_map(|file| file.ancestors().find(|one| !one.is_file()));
            let folders = Vec::from_iter(beside.chain([&*folder]));
            let inputs = inputs::gather(&from.inputs, &solution.built)?;
            Observed::of(solution, inputs, &folders, warnings)?
        }
        (None, None) => bail!("a draft needs a solution or tests"),
    };
    let mut topics = analysis::topics(&seen, solution.as_ref(), warnings);
    draft::complete_refused(&mut seen.inputs, &topics);
    let language = solution.as_ref().and_then(Solution::language);
    let heading = from.heading(path, &folder, language)?;
    loop {
        ensure!(
            !topics.is_empty(),
            "there is no answer that a check could be made from:\n{}\n\
             Try more kinds of input, or give only a name for a starter to edit.",
            warnings.join("\n")
        );
        let notes = (warnings.iter()).map(|one| format!("# To do: {}\n", one_line(one)));
        let gap = if warnings.is_empty() { "" } else { "\n" };
        let text = heading.clone() + gap + &String::from_iter(notes);
        let text = text + &draft::tables(&mut topics, &seen);
        let Some(CriterionResult { id, message, .. }) = from.first_lost(&grader(&text)?)? else {
            return Ok(text);
        };
        topics.retain(|topic| topic.name != id);
        warnings.push(format!(
            "`{id}` is not checked, since the solution itself would not pass: {message}"
        ));
    }
}

impl Material {
    /// The first criterion that the solution does not earn. If that comes from the tests, it is an error.
    fn first_lost(&self, grader: &Grader) -> Result<Option<CriterionResult>> {
        let Some(path) = &self.solution else {
            return Ok(None);
        };
        let options = Options {
            parallel_runs: cores(),
            ..Options::default()
        };
        let report = grader.grade(&Submission::open(path, &grader.spec)?, options)?;
        match (report.criteria.into_iter()).find(|mark| mark.score < mark.max_score) {
            Some(mark) if self.tests.is_some() => {
                bail!("the solution does not pass the tests: {}", mark.message)
            }
            lost => Ok(lost),
        }
    }

    /// The keys at the top of a spec in `folder`.
    fn heading(&self, path: &Path, folder: &Path, language: Option<Language>) -> Result<String> {
        let title = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut text = format!("format = 1\ntitle = {}\n", quoted(&title));
        if let Some(language) = language {
            text += &format!("language = {}\n", serde_json::to_string(&language)?);
        }
        if let Some(solution) = &self.solution {
            let way = pathdiff::diff_paths(fs::canonicalize(solution)?, folder);
            let way = way.filter(|way| way != Path::new("")).unwrap_or(".".into());
            text += &format!("solution = {}\n", quoted(&way.to_string_lossy()));
        }
        Ok(text)
    }
}
