//! A first spec: a commented example, or one made from a solution or from tests.
//!
//! Replies are grouped by [`situation`], and their lines by [`family`]. [`analysis`] finds the
//! [`topic`]s in them, and [`draft`] writes those down as cases and criteria.

mod analysis;
mod choices;
mod draft;
mod drawings;
mod family;
mod inputs;
mod observe;
mod situation;
mod spelling;
mod test_pairs;
mod topic;
mod unit_tests;
mod values;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::grading::{Grader, Options};
use crate::language::Language;
use crate::output::sentence::Sentence;
use crate::output::wording::Wording;
use crate::parallel::cores;
use crate::process::Sandbox;
use crate::source::Tree;
use crate::spec::Spec;
use crate::submission::Submission;
use crate::verify::Solution;
use crate::verify::literals::wording_of;
use crate::verify::probes::Constants;
use crate::verify::recorded::{Exchange, exchanges};
use draft::{Draft, Input, quoted};
use observe::Observed;
use topic::{Topic, TopicKind};
use values::ValueFinder;

pub const STARTER: &str = include_str!("starter.toml");

/// What a spec is made from.
pub struct Material<'a> {
    pub solution: Option<&'a Path>,
    /// Files of lines to type to the solution. With none, and no tests, the instructor plays.
    pub inputs: &'a [PathBuf],
    pub tests: Option<&'a Path>,
}

pub struct Drafted {
    pub text: String,
    /// What the instructor should know about it.
    pub warnings: Vec<String>,
}

/// The spec that will be saved as `path`.
pub fn draft(path: &Path, sources: &Material, sandbox: Sandbox) -> Result<Drafted> {
    let folder = fs::canonicalize(std::path::absolute(path)?.with_file_name(""))?;
    let heading = |language| heading(path, &folder, sources.solution, language);
    let unpaired = sources.tests.filter(|tests| !test_pairs::has_any(tests));
    if let Some(found) = unpaired
        .map(unit_tests::find)
        .filter(|(tests, _)| !tests.is_empty())
    {
        let heading = heading(Language::of_path(&found.0[0]))?;
        let grader = unit_tests::draft(&heading, &found, (path, &folder), sandbox)?;
        if let Some(solution) = sources.solution
            && let Some((_, why)) = first_lost(&grader, &Submission::open(solution, &grader.spec)?)?
        {
            bail!("the solution does not pass the tests: {why}");
        }
        let (text, warnings) = (grader.spec.origin.text.clone(), Vec::new());
        return Ok(Drafted { text, warnings });
    }
    let grader = Grader::new(Spec::default(), sandbox)?;
    let solution = sources.solution.map(|path| Solution::open(path, &grader));
    let solution = solution.transpose()?;
    let mut warnings = Vec::new();
    let mut seen = match (sources.tests, &solution) {
        (Some(tests), _) => test_pairs::read(tests, &folder, &mut warnings)?,
        (_, Some(solution)) => {
            let beside = sources.inputs.iter().map(|file| file.with_file_name(""));
            let own = sources.solution.map(|path| match path.is_dir() {
                true => path.to_owned(),
                false => path.with_file_name(""),
            });
            let folders = Vec::from_iter(own.into_iter().chain(beside).chain([folder.clone()]));
            let inputs = match sources.inputs {
                [] => inputs::play(&solution.built)?,
                files => files
                    .iter()
                    .map(|file| inputs::read(file))
                    .collect::<Result<_>>()?,
            };
            observe::observe(solution, inputs, &folders, &mut warnings)?
        }
        (None, None) => bail!("a draft needs a solution or tests"),
    };
    let trees = solution.as_ref().map_or(&[][..], |one| &one.trees);
    let mut topics = topics_of(&seen, trees, &mut warnings);
    complete_refused(&mut seen.inputs, &topics);
    let heading = heading(solution.as_ref().and_then(Solution::language))?;
    loop {
        ensure!(
            !topics.is_empty(),
            "there is no answer that a check could be made from:\n{}\n\
             Try more kinds of input, or give only a name for a starter to edit.",
            warnings.join("\n")
        );
        let draft = Draft::of(&topics, &seen.inputs, &seen.setting);
        let tables = draft.tables();
        let spec = Spec::parse(&(heading.clone() + &tables), path, Some(folder.clone()))?;
        let lost = match &solution {
            Some(solution) => first_lost(
                &Grader::new(spec, grader.sandbox.clone())?,
                &solution.submission,
            )?,
            None => None,
        };
        let Some((id, why)) = lost else {
            let notes: String = warnings
                .iter()
                .map(|one| format!("# To do: {}\n", crate::report::one_line(one)))
                .collect();
            let gap = if notes.is_empty() { "" } else { "\n" };
            return Ok(Drafted {
                text: heading + gap + &notes + &tables,
                warnings,
            });
        };
        ensure!(
            sources.tests.is_none(),
            "the solution does not pass the tests: {why}"
        );
        let at = draft.names.iter().position(|name| *name == id);
        topics.remove(at.expect("each id is a topic's name"));
        warnings.push(format!(
            "`{id}` is not checked, since the solution itself would not pass: {why}"
        ));
    }
}

fn topics_of(seen: &Observed, trees: &[Tree], warnings: &mut Vec<String>) -> Vec<Topic> {
    let outputs = seen.runs.iter().map(|run| run.transcript.lines.join("\n"));
    let inputs = seen.inputs.iter().map(|input| input.lines.join("\n"));
    let wording = match trees {
        [] => Wording::guess(inputs.zip(outputs)),
        _ => wording_of(trees),
    };
    let mut tokens = trees.iter().flat_map(Tree::tokens);
    let finder = ValueFinder {
        wording: &wording,
        echoes_count: false,
        sorts: trees.is_empty() || tokens.any(|token| token.text().to_lowercase().contains("sort")),
    };
    let mut replies = exchanges(&seen.runs, &wording);
    for runs in &seen.later {
        drop_unsteady(&mut replies, &exchanges(runs, &wording), seen, warnings);
    }
    let keywords = Constants::in_code(trees.iter().flat_map(Tree::code)).strings;
    let situations = situation::group(replies, &keywords, !seen.setting.files.is_empty());
    let mut topics = analysis::topics(&situations, seen.inputs.len(), finder, warnings);
    // Chance may also decide when a run ends.
    let always_ends =
        |&(run, _): &(usize, _)| seen.later.iter().all(|runs| runs[run].transcript.ended());
    topics.retain(|topic| topic.kind != TopicKind::Ends || topic.answers.keys().all(always_ends));

    // A run that has no answer may be asked for word by word, if it is a test or takes no input.
    let answers = topics.iter().flat_map(|topic| topic.answers.keys());
    let answered: HashSet<usize> = answers.map(|(run, _)| *run).collect();
    let mut texts = Vec::new();
    let openings = situations
        .values()
        .flatten()
        .filter(|reply| reply.step == 0 && reply.file.is_none());
    for reply in openings.filter(|reply| !reply.run.is_probe && !answered.contains(&reply.index)) {
        let name = &seen.inputs[reply.index].name;
        let is_steady = (seen.later.iter()).all(|runs| {
            runs[reply.index]
                .transcript
                .shows_same(&reply.run.transcript)
        });
        let lines = Vec::from_iter(reply.lines.iter().map(|line| line.text.trim()));
        if reply.next.is_none() && is_steady && !lines.is_empty() {
            warnings.push(format!(
                "nothing in {name} was seen to be worked out, so all its words are asked for"
            ));
            texts.push((reply, lines));
        } else {
            warnings.push(format!(
                "{name} is left out: no answer to its input was found"
            ));
        }
    }
    let kind = TopicKind::Text { any_order: false };
    topics.extend((!texts.is_empty()).then(|| Topic::new(&["text"], kind, texts.into_iter())));
    topics
}

/// Gives each input that is refused early the rest of the shortest other one, since a student's program
/// may ask all its questions before it complains.
fn complete_refused(inputs: &mut [Input], topics: &[Topic]) {
    let refusals = topics
        .iter()
        .filter(|topic| topic.kind == TopicKind::Refusal);
    let refused =
        Vec::from_iter(refusals.flat_map(|topic| topic.answers.keys().map(|(run, _)| *run)));
    let others = (0..inputs.len()).filter(|run| !refused.contains(run));
    let good = others
        .map(|run| inputs[run].lines.clone())
        .min_by_key(Vec::len);
    for run in refused {
        let rest = good.iter().flatten().skip(inputs[run].lines.len());
        inputs[run].lines.extend(rest.cloned());
    }
}

/// Drops each kind of line that differs when its run is made `again` at another time.
fn drop_unsteady(
    replies: &mut [Exchange],
    again: &[Exchange],
    seen: &Observed,
    warnings: &mut Vec<String>,
) {
    let lines = |replies: &[Exchange]| {
        let own = replies.iter().filter(|reply| !reply.run.is_probe);
        let lines = own.flat_map(|reply| {
            let place =
                |line: &Sentence| ((reply.index, reply.step, line.text.clone()), line.clone());
            reply.lines.iter().map(place)
        });
        BTreeMap::from_iter(lines)
    };
    let (first, mut again) = (lines(replies), lines(again));
    let mut unsteady = HashSet::new();
    for (place, line) in first {
        if again.remove(&place).is_none() && unsteady.insert(line.template) {
            let words = Some(line.words.join(" ")).filter(|words| !words.is_empty());
            let what = words.map_or("an answer".into(), |words| quoted(&words));
            let name = &seen.inputs[place.0].name;
            warnings.push(format!(
                "{what} in {name} changes with the clock or by chance, so it is not checked"
            ));
        }
    }
    unsteady.extend(again.into_values().map(|line| line.template));
    for reply in replies {
        (reply.lines).retain(|line| !unsteady.contains(&line.template));
    }
}

/// The id of the first criterion that the solution does not earn, and the reason.
fn first_lost(grader: &Grader, solution: &Submission) -> Result<Option<(String, String)>> {
    let options = Options {
        parallel_runs: cores(),
        ..Options::default()
    };
    let mut marks = grader.grade(solution, options)?.criteria.into_iter();
    let lost = marks.find(|mark| mark.score < mark.max_score);
    Ok(lost.map(|mark| (mark.id, mark.message)))
}

/// The keys at the top of a spec in `folder`.
fn heading(
    path: &Path,
    folder: &Path,
    solution: Option<&Path>,
    language: Option<Language>,
) -> Result<String> {
    let title = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut text = format!("format = 1\ntitle = {}\n", quoted(&title));
    if let Some(language) = language {
        text += &format!("language = {}\n", serde_json::to_string(&language)?);
    }
    let Some(solution_path) = solution else {
        return Ok(text);
    };
    let way = pathdiff::diff_paths(fs::canonicalize(solution_path)?, folder);
    let solution_path = way.filter(|way| way != Path::new("")).unwrap_or(".".into());
    Ok(text + &format!("solution = {}\n", quoted(&solution_path.to_string_lossy())))
}
