//! Runs the solution: on the given input, on probes near it, and at other times.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use indexmap::IndexSet;

use super::draft::{Input, Setting, given, quoted};
use crate::files::stays_inside;
use crate::grading::Runner;
use crate::parallel::cores;
use crate::source::Tree;
use crate::spec::Spec;
use crate::verify::literals::stretches_in;
use crate::verify::probe_runs::ProbeRuns;
use crate::verify::probes::{Constants, Prober};
use crate::verify::recorded::Run;
use crate::verify::{CLOCK_SHIFTS, Solution};

/// How many probes show which of the solution's words and numbers depend on its input.
const PROBES: usize = 60;
/// The most names that are tried as files, and the largest file that a spec holds itself.
const MOST_FILES: usize = 20;
const LARGEST_FILE: u64 = 100_000;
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
    /// The runs of the inputs at each of several other times.
    pub later: Vec<Vec<Run>>,
    pub setting: Setting,
}

/// Runs `solution` with the files that it needs, each from the first of `folders` that has it.
pub fn observe(
    solution: &Solution,
    inputs: Vec<Input>,
    folders: &[PathBuf],
    warnings: &mut Vec<String>,
) -> Result<Observed> {
    let own_data = solution.built.built().flat_map(|built| &built.data);
    let mut own_data: BTreeMap<String, Vec<u8>> = own_data.cloned().collect();
    let find = |name: &String| {
        folders
            .iter()
            .map(|folder| folder.join(name))
            .find(|path| path.is_file())
    };
    let typed = inputs.iter().flat_map(|input| &input.lines).cloned();
    let named = stretches_in(&solution.trees).into_iter().chain(typed);
    let named = named.filter(|name| is_path(name) && (has_extension(name) || find(name).is_some()));
    let mut names: IndexSet<String> = named.chain(own_data.keys().cloned()).collect();
    names.truncate(MOST_FILES);
    let mut setting = Setting::default();
    for name in &names {
        let small =
            find(name).filter(|path| path.metadata().is_ok_and(|file| file.len() <= LARGEST_FILE));
        let bytes = own_data.remove(name).or_else(|| fs::read(small?).ok());
        let bytes = bytes.filter(|bytes| bytes.len() as u64 <= LARGEST_FILE);
        match bytes.map(String::from_utf8) {
            Some(Ok(text)) => setting.files.push((name.clone(), text)),
            _ if find(name).is_some() => warnings.push(format!(
                "{name} is large or is no text, so it is left out; give it with `copy_files`"
            )),
            _ => {}
        }
    }
    let mut observer = Observer {
        solution,
        inputs,
        names,
        setting,
    };
    observer.drop_unread_files()?;
    observer.try_end_of_input()?;
    let mut runs = observer.runs()?;
    let later = CLOCK_SHIFTS.into_iter().map(|shift| observer.record(shift));
    let mut later: Vec<Vec<Run>> = later.collect::<Result<_>>()?;
    let Observer {
        inputs, setting, ..
    } = observer;
    // A file that is still as it was given is no answer.
    for run in runs.iter_mut().chain(later.iter_mut().flatten()) {
        run.transcript.files.retain(|name, lines| {
            let mut given = setting.files.iter().filter(|(own, _)| own == name);
            !given.any(|(_, text)| text.trim_start_matches('\u{feff}').lines().eq(&*lines))
        });
    }
    Ok(Observed {
        inputs,
        runs,
        later,
        setting,
    })
}

struct Observer<'a> {
    solution: &'a Solution,
    inputs: Vec<Input>,
    /// What the solution's strings and input may name as files.
    names: IndexSet<String>,
    setting: Setting,
}

impl Observer<'_> {
    /// A file that changes nothing is not read. It may be left over from an earlier run.
    fn drop_unread_files(&mut self) -> Result<()> {
        for at in (0..self.setting.files.len()).rev() {
            let with_it = self.record(0)?;
            let file = self.setting.files.remove(at);
            let is_same = |(with, without): (&Run, &Run)| {
                let (with, without) = (&with.transcript, &without.transcript);
                let mut written = without.files.iter();
                with.lines == without.lines
                    && written.all(|(name, text)| with.files.get(name) == Some(text))
            };
            if !with_it.iter().zip(&self.record(0)?).all(is_same) {
                self.setting.files.insert(at, file);
            }
        }
        Ok(())
    }

    /// Ends the input of a solution that always waits for more, if that brings an answer.
    fn try_end_of_input(&mut self) -> Result<()> {
        let open = self.record(0)?;
        if open.iter().all(|run| run.transcript.ending.is_none()) {
            self.setting.ends_input = true;
            let ended = self.record(0)?;
            let length = |run: &Run| run.transcript.lines.concat().trim().len();
            let says_more =
                (open.iter().zip(&ended)).any(|(open, ended)| length(ended) > length(open));
            self.setting.ends_input = says_more && ended.iter().all(|run| run.transcript.ended());
        }
        Ok(())
    }

    /// A spec that makes the runs, and collects the files that they write.
    fn spec(&self) -> Result<Spec> {
        let cases = self
            .inputs
            .iter()
            .map(|input| format!("{{ given = {} }}", given(&input.lines)));
        let files = self
            .names
            .iter()
            .map(|name| format!(", {{ text = 'any', file = {} }}", quoted(name)));
        let text = format!(
            "format = 1\n[dialogue.all]\n{}cases = [{}]\n\
             [[criterion]]\nid = 'all'\npoints = 1\ndialogue = 'all'\ncheck = [{{ prompt = true }}{}]",
            self.setting.keys(true),
            Vec::from_iter(cases).join(", "),
            files.collect::<String>(),
        );
        Spec::parse(&text, Path::new("the input"), None)
    }

    /// The runs of the given input, with the clock moved by `shift`.
    fn record(&self, shift: i64) -> Result<Vec<Run>> {
        let spec = self.spec()?.later_by(shift);
        let runner = Runner::new(&spec, &self.solution.built, cores());
        Run::record(&runner, &spec.cases, 0..spec.cases.len())
    }

    /// The runs of the given input, followed by those of the probes.
    fn runs(&self) -> Result<Vec<Run>> {
        let own = self.record(0)?;
        for (Input { name, .. }, run) in self.inputs.iter().zip(&own) {
            if let Some(trouble) = run.transcript.trouble(&Default::default()) {
                bail!("the solution crashes or runs into a limit in {name}: {trouble}");
            }
        }
        let mut spec = self.spec()?;
        let constants = Constants::in_code(self.solution.trees.iter().flat_map(Tree::code));
        let mut probes = Prober::new(&spec).of_every_kind(&constants, PROBES);
        // A number with more decimals would be echoed rounded, and then look worked out.
        let decimals = |line: &str| {
            line.split(' ')
                .filter_map(|item| Some(item.split_once('.')?.1.len()))
                .max()
        };
        probes.retain(|probe| {
            let mut pairs = probe.case.input.iter().zip(&spec.cases[probe.origin].input);
            pairs.all(|(new, old)| decimals(&new.text) <= decimals(&old.text))
        });
        spec.limits.cpu_seconds = PROBE_SECONDS;
        let mut runs = ProbeRuns::record(&spec, &self.solution.built, probes, cores())?.after(&own);
        runs.retain(|run| !run.is_probe || run.transcript.lines.concat().len() <= LONGEST_PROBE);
        Ok(runs)
    }
}

fn is_path(name: &str) -> bool {
    stays_inside(name)
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "._-/".contains(c))
}

fn has_extension(name: &str) -> bool {
    let parts = name.rsplit_once('.');
    parts.is_some_and(|(stem, end)| {
        !stem.is_empty() && (2..=4).contains(&end.len()) && end.starts_with(char::is_alphabetic)
    })
}
