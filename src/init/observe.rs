//! Runs the solution: on the given input, on probes near it, and at other times.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use anyhow::{Result, bail};
use itertools::{Itertools, izip};

use super::inputs::Input;
use crate::author::probes::{self, KINDS, PROBES, ProbeRuns};
use crate::author::{CLOCK_SHIFTS, Run, Solution};
use crate::files::stays_inside;
use crate::parallel::cores;
use crate::spec::Spec;

/// The most names that are tried as files, and the largest file that a spec holds itself.
const MOST_FILES: usize = 20;
const LARGEST_FILE: usize = 100_000;
/// A probe that takes longer teaches nothing.
const PROBE_SECONDS: f64 = 3.0;
/// A probe with more output is left out, which bounds the work.
const LONGEST_PROBE: usize = 20_000;

/// What a draft is made from.
#[derive(Default)]
pub struct Observed {
    pub inputs: Vec<Input>,
    /// A run for each input, followed by those of the probes.
    pub runs: Vec<Run>,
    /// The lines that a run shows or writes at one time, and not at another.
    pub unsteady: HashSet<String>,
    /// Where input is not typed: the key that pipes it in, and its text or path for each run.
    pub piped: Option<(&'static str, Vec<String>)>,
    pub ends_input: bool,
    /// The name and the text of each file that the solution reads.
    pub files: Vec<(String, String)>,
}

impl Observed {
    /// Runs `solution` with the files that it needs, each from the first of `folders` that has it.
    pub fn of(
        solution: &Solution,
        inputs: Vec<Input>,
        folders: &[&Path],
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let mut seen = Self {
            inputs,
            ..Self::default()
        };
        let names = seen.find_files(solution, folders, warnings);
        let record = |spec: Spec| Run::all(&spec, &solution.built, cores());
        let mut own = record(seen.spec(&names)?)?;
        // A file that changes nothing is not read. It may be left over from an earlier run.
        for at in (0..seen.files.len()).rev() {
            let file = seen.files.remove(at);
            let without = record(seen.spec(&names)?)?;
            match izip!(&own, &without).all(|(with, without)| does_same(with, without)) {
                true => own = without,
                false => seen.files.insert(at, file),
            }
        }
        // The input of a solution that always waits for more is ended, if that brings an answer.
        if own.iter().all(|run| run.transcript.ending.is_none()) {
            seen.ends_input = true;
            let ended = record(seen.spec(&names)?)?;
            let length = |run: &Run| run.transcript.lines.concat().trim().len();
            seen.ends_input = ended.iter().all(|run| run.transcript.ended())
                && izip!(&own, &ended).any(|(open, ended)| length(ended) > length(open));
            own = if seen.ends_input { ended } else { own };
        }
        for (Input { name, .. }, run) in izip!(&seen.inputs, &own) {
            if let Some(trouble) = run.transcript.trouble(&Default::default()) {
                bail!("the solution crashes or runs into a limit in {name}: {trouble}");
            }
        }
        let spec = seen.spec(&names)?;
        for shift in CLOCK_SHIFTS {
            for (first, again) in izip!(&own, &record(spec.later_by(shift))?) {
                seen.unsteady.extend(&lines_of(first) ^ &lines_of(again));
            }
        }
        seen.runs = with_probes(&own, spec, solution)?;
        // A file that is still as it was given is no answer.
        for run in &mut seen.runs {
            run.transcript.files.retain(|name, lines| {
                let mut given = seen.files.iter().filter(|(own, _)| own == name);
                !given.any(|(_, text)| text.trim_start_matches('\u{feff}').lines().eq(&*lines))
            });
        }
        Ok(seen)
    }

    /// Whether `run` does the same at any time.
    pub fn is_steady(&self, run: &Run) -> bool {
        (lines_of(run).iter()).all(|line| line.is_empty() || !self.unsteady.contains(line))
    }

    /// What the solution's strings and input may name as files. It takes in those that are there.
    fn find_files(
        &mut self,
        solution: &Solution,
        folders: &[&Path],
        warnings: &mut Vec<String>,
    ) -> Vec<String> {
        let own_data = solution.built.built().flat_map(|built| &built.data);
        let mut own_data: BTreeMap<String, Vec<u8>> = own_data.cloned().collect();
        let find =
            |name: &str| (folders.iter().map(|one| one.join(name))).find(|one| one.is_file());
        let typed = self.inputs.iter().flat_map(|input| &input.lines).cloned();
        let named = solution.stretches().into_iter().chain(typed);
        let named = named.filter(|one| is_path(one) && (has_extension(one) || find(one).is_some()));
        let names = named.chain(own_data.keys().cloned()).unique();
        let names = names.take(MOST_FILES).collect_vec();
        for name in &names {
            let is_small = |file: fs::Metadata| file.len() <= LARGEST_FILE as u64;
            let small = find(name).filter(|path| path.metadata().is_ok_and(is_small));
            let bytes = own_data.remove(name).or_else(|| fs::read(small?).ok());
            match bytes.map(String::from_utf8) {
                Some(Ok(text)) if text.len() <= LARGEST_FILE => {
                    self.files.push((name.into(), text))
                }
                _ if find(name).is_some() => warnings.push(format!(
                    "{name} is large or is no text, so it is left out; give it with `copy_files`"
                )),
                _ => {}
            }
        }
        names
    }

    /// A spec that makes the runs, and collects the files with these `names`.
    fn spec(&self, names: &[String]) -> Result<Spec> {
        let given = (0..self.inputs.len()).map(|run| self.given(run, usize::MAX));
        let cases = list(given.map(|given| format!("{{ given = {given} }}")));
        let files =
            (names.iter()).map(|name| format!(", {{ text = 'any', file = {} }}", quoted(name)));
        let (keys, files) = (self.keys(self.ends_input), String::from_iter(files));
        let text = format!(
            "format = 1\n[dialogue.all]\n{keys}cases = {cases}\n\
             [[criterion]]\nid = 'all'\npoints = 1\ndialogue = 'all'\ncheck = [{{ prompt = true }}{files}]",
        );
        Spec::parse(&text, Path::new("the input"), None)
    }

    /// The keys of a dialogue that stand before its cases.
    pub fn keys(&self, ends_input: bool) -> String {
        let mut text = match &self.piped {
            Some((key, _)) => format!("{key} = \"{{{{ given }}}}\"\n"),
            None => "input = [\"{{ given }}\"]\n".to_owned(),
        };
        text += if ends_input { "end_input = true\n" } else { "" };
        for (name, content) in &self.files {
            // The spec must not take it for a template.
            let is_template = content.contains("{{") || content.contains("{%");
            let content = content.replace('{', if is_template { "{{ '{' }}" } else { "{" });
            text += &format!("files.{} = {}\n", quoted(name), quoted(&content));
        }
        text
    }

    /// What a case gives the program, as TOML on one line: the first `typed` lines of this `run`.
    pub fn given(&self, run: usize, typed: usize) -> String {
        if let Some((_, values)) = &self.piped {
            let escaped = serde_json::Value::from(&*values[run]).to_string();
            return escaped.replace('\u{7f}', "\\u007f");
        }
        let item = |line: &String| match line.parse::<i64>() {
            Ok(whole) if whole.to_string() == *line => line.clone(),
            _ => quoted(line),
        };
        list(self.inputs[run].lines.iter().take(typed).map(item))
    }
}

pub fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

pub fn list(mut items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.join(", "))
}

/// The lines that `run` shows or writes.
fn lines_of(run: &Run) -> HashSet<String> {
    let written = run.transcript.files.values().flatten();
    let lines = run.transcript.lines.iter().chain(written);
    lines.map(|line| line.trim_end().to_owned()).collect()
}

/// Whether a run `with` a file shows and writes what one `without` it does.
fn does_same(with: &Run, without: &Run) -> bool {
    let (with, without) = (&with.transcript, &without.transcript);
    with.lines == without.lines
        && (without.files.iter()).all(|(name, text)| with.files.get(name) == Some(text))
}

/// The runs of the cases of `spec`, which are `own`, followed by those of the probes.
fn with_probes(own: &[Run], mut spec: Spec, solution: &Solution) -> Result<Vec<Run>> {
    spec.limits.cpu_seconds = PROBE_SECONDS;
    // A number with more decimals would be echoed rounded, and then look worked out.
    let decimals = |line: &str| {
        let fractions = line.split(' ').filter_map(|item| item.split_once('.'));
        fractions.map(|(_, digits)| digits.len()).max()
    };
    let probes = probes::near(&spec, &solution.code(), &KINDS).take(PROBES);
    let probes = probes.filter(|probe| {
        let mut pairs = izip!(&probe.case.input, &spec.cases[probe.origin].input);
        pairs.all(|(new, old)| decimals(&new.text) <= decimals(&old.text))
    });
    let mut runs = ProbeRuns::record(&spec, &solution.built, probes.collect(), cores())?.after(own);
    runs.retain(|run| !run.is_probe || run.transcript.lines.concat().len() <= LONGEST_PROBE);
    Ok(runs)
}

fn is_path(name: &str) -> bool {
    stays_inside(name) && (name.chars()).all(|c| c.is_alphanumeric() || "._-/".contains(c))
}

fn has_extension(name: &str) -> bool {
    let end = Path::new(name).extension().and_then(|end| end.to_str());
    end.is_some_and(|end| (2..=4).contains(&end.len()) && end.starts_with(char::is_alphabetic))
}
