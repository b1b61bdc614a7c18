//! A first spec for an instructor to edit: a commented example, or one made from a solution.

mod answers;
mod draft;
mod inputs;
mod messages;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::grading::{Grader, Options, Runner};
use crate::parallel::cores;
use crate::process::Sandbox;
use crate::spec::Spec;
use crate::verify::output_model::OutputModel;
use crate::verify::probe_runs::ProbeRuns;
use crate::verify::probes::{Constants, Prober};
use crate::verify::summary::{End, RunSummary};
use crate::verify::{CLOCK_SHIFTS, Solution};
use answers::Run;
use draft::{input_of, quoted};

pub const STARTER: &str = include_str!("starter.toml");

pub struct Drafted {
    pub text: String,
    /// What the instructor should know about it.
    pub warnings: Vec<String>,
}

/// The spec that will be saved as `path`. With no `input_files`, the instructor plays.
pub fn from_solution(
    path: &Path,
    solution_path: &Path,
    input_files: &[PathBuf],
    sandbox: Sandbox,
) -> Result<Drafted> {
    let given: Result<Vec<_>> = input_files.iter().map(|file| inputs::read(file)).collect();
    let mut given = given?;
    let grader = Grader::new(Spec::default(), sandbox);
    let solution = Solution::open(solution_path, &grader)?;
    if given.is_empty() {
        given = inputs::play(&solution.built)?;
    }

    let mut warnings = Vec::new();
    let runs = observe(&solution, &given, &mut warnings)?;
    ensure!(
        !runs.is_empty(),
        "the solution gave no answer that a check could be made from:\n{}\n\
         Try more kinds of input, or leave out --from for a starter to edit.",
        warnings.join("\n")
    );
    let text = heading(path, solution_path, &solution)? + &draft::tables(runs);

    let grader = Grader::new(Spec::parse(&text, path, None)?, grader.sandbox);
    let options = Options {
        parallel_runs: cores(),
        ..Options::default()
    };
    for mark in grader.grade(&solution.submission, options)?.criteria {
        if mark.score < mark.max_score {
            warnings.push(format!(
                "the solution does not earn `{}`, so edit it: {}",
                mark.id, mark.message
            ));
        }
    }
    Ok(Drafted { text, warnings })
}

/// The runs that have answers which do not depend on the clock.
fn observe(
    solution: &Solution,
    given: &[Vec<String>],
    warnings: &mut Vec<String>,
) -> Result<Vec<Run>> {
    let mut bare = "format = 1\n".to_owned();
    for (index, lines) in given.iter().enumerate() {
        let input = input_of(lines);
        bare += &format!(
            "[[criterion]]\nid = '{index}'\npoints = 1\n{input}check = [{{ prompt = true }}]\n"
        );
    }
    let spec = Spec::parse(&bare, Path::new("the input"), None)?;
    let record = |shift: i64| {
        let spec = spec.later_by(shift);
        let runner = Runner::new(&spec, &solution.built, cores());
        RunSummary::record(&runner, &spec.cases, 0..spec.cases.len())
    };
    let own = record(0)?;
    let constants = Constants::in_code(solution.trees.iter().flat_map(|tree| tree.code()));
    let probes = Prober::new(&spec).of_every_kind(&constants, 60);
    let probes = ProbeRuns::record(&spec, &solution.built, probes, cores())?;
    let usual: Vec<_> = own.iter().chain(probes.usual(&own)).collect();
    let model = OutputModel::learn(&solution.trees, &usual);
    let later: Result<Vec<_>> = CLOCK_SHIFTS.into_iter().map(record).collect();
    let later = later?;

    let mut runs = Vec::new();
    for (index, run) in own.iter().enumerate() {
        let number = index + 1;
        if matches!(run.end, End::Crashed | End::Stopped) {
            bail!(
                "the solution crashes or runs into a limit in run {number}, after: {}",
                run.typed.join(", ")
            );
        }
        let mut answers = answers::of(&model, run);
        let count = answers.len();
        for again in later.iter().map(|runs| answers::of(&model, &runs[index])) {
            answers.retain(|answer| again.contains(answer));
        }
        if answers.len() < count {
            warnings.push(format!(
                "run {number} has answers that change with the clock; they are not checked"
            ));
        }
        if answers.is_empty() {
            warnings.push(format!(
                "run {number} is left out: it shows nothing that depends on its input alone"
            ));
            continue;
        }
        runs.push(Run {
            input: run.typed.clone(),
            answers,
            ends: run.end != End::Waiting,
        });
    }
    Ok(runs)
}

fn heading(path: &Path, solution_path: &Path, solution: &Solution) -> Result<String> {
    let title = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut text = format!("format = 1\ntitle = {}\n", quoted(&title));
    if let Some(language) = solution.language() {
        text += &format!("language = {}\n", serde_json::to_string(&language)?);
    }
    let folder = fs::canonicalize(std::path::absolute(path)?.with_file_name(""))?;
    let solution_path = relative(&fs::canonicalize(solution_path)?, &folder);
    Ok(text + &format!("solution = {}\n", quoted(&solution_path.to_string_lossy())))
}

/// The way from `folder` to `target`, both being canonical.
fn relative(target: &Path, folder: &Path) -> PathBuf {
    let pairs = target.components().zip(folder.components());
    let shared = pairs.take_while(|(one, other)| one == other).count();
    let up = folder
        .components()
        .skip(shared)
        .map(|_| std::path::Component::ParentDir);
    let way: PathBuf = up.chain(target.components().skip(shared)).collect();
    if way.as_os_str().is_empty() {
        ".".into()
    } else {
        way
    }
}
