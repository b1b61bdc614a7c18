//! A program's runs with their layout, and the part of one run that a check reads.

use std::collections::HashMap;

use itertools::Itertools;
use minijinja::Value;

use super::fixed_lines::FixedLines;
use super::observations::Runs;
use super::values;
use crate::output::numbers::{self, Notation, Number};
use crate::output::prompts::menu_key;
use crate::output::vocabulary::END_MARKERS;
use crate::output::{Layout, Line, Page, Passage};
use crate::run::Transcript;
use crate::spec::{After, Case, Spec, file_name_in};
use crate::text::fold;

pub struct ProgramOutput<'a> {
    pub spec: &'a Spec,
    pub runs: Runs<'a>,
    layout: Layout<'a>,
    /// The layout's page for each case's screen, and for each file that it wrote.
    pages: HashMap<(usize, Option<&'a str>), usize>,
    /// For each case, the first that gives the program the same. Criteria often repeat their cases.
    pub twins: HashMap<usize, usize>,
    fixed_lines: FixedLines<'a>,
}

impl<'a> ProgramOutput<'a> {
    /// `further` runs of another spec's cases only add to what the layout knows.
    pub fn learn(spec: &'a Spec, runs: &Runs<'a>, further: Option<(&'a Spec, &Runs<'a>)>) -> Self {
        let (keys, mut all): (Vec<_>, Vec<Page>) = pages(spec, runs).into_iter().unzip();
        let further = further
            .into_iter()
            .flat_map(|(spec, runs)| pages(spec, runs));
        all.extend(further.map(|(_, page)| page));
        let mut firsts = HashMap::new();
        let twins = runs.keys().map(|&index| {
            let case = &spec.cases[index];
            let typed = Vec::from_iter(case.input.iter().map(|line| &line.text));
            let given = (
                typed,
                &case.args,
                &case.files,
                &case.copied_files,
                spec.stdin_of(case),
                &case.task,
                &case.target,
            );
            (index, *firsts.entry(given).or_insert(index))
        });
        Self {
            spec,
            twins: twins.collect(),
            runs: runs.clone(),
            layout: Layout::learn(&all),
            pages: keys.into_iter().zip(0..).collect(),
            fixed_lines: FixedLines::of(spec, runs),
        }
    }

    /// The cases of `dialogues` that were run.
    pub fn cases_of(&self, dialogues: &[String]) -> Vec<usize> {
        let is_wanted = |case: &usize| dialogues.contains(&self.spec.cases[*case].dialogue);
        self.runs.keys().copied().filter(is_wanted).collect()
    }

    pub fn reply(&self, index: usize, after: After) -> Reply<'_> {
        Reply {
            output: self,
            index,
            after,
            file: None,
        }
    }
}

/// Whether the line `at` of `case` is its last, and only says that no more values come.
pub fn is_end_marker(case: &Case, at: usize) -> bool {
    let line = &case.input[at];
    let looks_like_one =
        matches!(&*line.text, "" | "0" | "-1") || END_MARKERS.has(&fold(&line.text));
    let follows_values = || case.input.iter().any(|line| !line.literal);
    at > 0 && at + 1 == case.input.len() && line.literal && (looks_like_one || follows_values())
}

/// The lines of the case's piped input, if that is text.
pub fn piped<'a>(spec: &'a Spec, case: &'a Case) -> std::str::Lines<'a> {
    let bytes = spec.stdin_of(case).unwrap_or_default();
    str::from_utf8(bytes).unwrap_or_default().lines()
}

type PageKey<'a> = (usize, Option<&'a str>);

fn pages<'a>(spec: &'a Spec, runs: &Runs<'a>) -> Vec<(PageKey<'a>, Page<'a>)> {
    let mut pages = Vec::new();
    for (&index, &run) in runs {
        let case = &spec.cases[index];
        let at_start = case
            .args
            .iter()
            .map(String::as_str)
            .chain(piped(spec, case));
        let own = run.pages(at_start).into_iter();
        pages.extend(own.map(|(file, page)| ((index, file), page)));
    }
    pages
}

#[derive(Clone, Copy)]
pub struct Reply<'a> {
    pub output: &'a ProgramOutput<'a>,
    /// The index of its case.
    pub index: usize,
    pub after: After,
    /// Read in place of the screen.
    pub file: Option<&'a str>,
}

impl<'a> Reply<'a> {
    pub fn spec(&self) -> &'a Spec {
        self.output.spec
    }

    pub fn case(&self) -> &'a Case {
        &self.spec().cases[self.index]
    }

    pub fn transcript(&self) -> &'a Transcript {
        self.output.runs[&self.index]
    }

    /// Whether the program shows this line whatever the input.
    pub fn always_shows(&self, line: &Line) -> bool {
        self.output.fixed_lines.contains(self.index, line)
    }

    /// The name that the check's `file` has in this case.
    pub fn file_name(&self) -> Option<String> {
        let file = self.file?;
        Some(file_name_in(file, self.case()).unwrap_or_else(|_| file.to_owned()))
    }

    /// All that the run showed, a crash's report too.
    pub fn screen(&self) -> Passage<'a> {
        self.output
            .layout
            .page(self.output.pages[&(self.index, None)])
    }

    /// `None` if the program never took that input, or never wrote that file.
    pub fn passage(&self) -> Option<Passage<'a>> {
        match self.file_name() {
            Some(file) => {
                let (name, _) = self.transcript().files.get_key_value(&file)?;
                Some(
                    self.output
                        .layout
                        .page(self.output.pages[&(self.index, Some(&**name))]),
                )
            }
            None => Some(self.screen().part(self.transcript().reply(self.after)?)),
        }
    }

    /// All that the program itself showed, or all of the file.
    pub fn whole(&self) -> Passage<'a> {
        let after = After::All;
        Self { after, ..*self }.passage().unwrap_or_default()
    }

    /// The passage without the prompt or menu with which the program asks again.
    pub fn answer(&self) -> Passage<'a> {
        let (passage, transcript) = (self.passage().unwrap_or_default(), self.transcript());
        let turn = transcript.turn_of(self.after).unwrap_or(0);
        if self.file.is_some() || !transcript.waits_after(turn) {
            return passage;
        }
        // Of a reply to earlier input, only the last line is sure to be a prompt.
        let earlier = (0..turn).map(|earlier| {
            let lines = transcript.turns[earlier].lines.clone();
            let start = if earlier == 0 {
                lines.start
            } else {
                lines.end - 1
            };
            passage.without_repeat_of(self.screen().part(start..lines.end))
        });
        let rest = earlier
            .min_by_key(|rest| rest.lines.len())
            .unwrap_or(passage);
        // An answer may repeat an earlier line: a status, or the last row of a table in the opening.
        let only_line = passage
            .written()
            .collect_tuple()
            .map(|(line, _prompt)| line.index);
        let is_answer = |line: &&Line| {
            menu_key(line.text).is_none() && line.numbers.iter().any(|one| !one.slot.is_copy())
                || self.output.fixed_lines.is_looked_up(self.index, line)
                    && only_line == Some(line.index)
        };
        let mut again = passage.part(rest.end()..passage.end()).written();
        again
            .rfind(is_answer)
            .map_or(rest, |line| passage.before(line.index + 1))
    }

    /// The case's arguments and lines of input.
    pub fn given(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let (spec, case) = (self.spec(), self.case());
        let lines = case
            .args
            .iter()
            .chain(case.input.iter().map(|line| &line.text));
        lines.map(String::as_str).chain(piped(spec, case))
    }

    /// The line that the reply answers.
    pub fn typed(&self) -> &'a str {
        let transcript = self.transcript();
        let turn = transcript.turn_of(self.after);
        turn.and_then(|turn| transcript.turns[turn].typed.as_deref())
            .unwrap_or_default()
    }

    /// The values that the built-in variable `name` may have. A comma may leave two.
    pub fn variable(&self, name: &str) -> Vec<Value> {
        let (transcript, answer) = (self.transcript(), self.passage().map(|_| self.answer()));
        let one = || {
            Some(match name {
                "reply" => answer?.text().into(),
                "raw_reply" => Vec::from_iter(answer?.lines.iter().map(|line| line.text))
                    .join("\n")
                    .into(),
                "lines" => answer?.text().lines().collect(),
                "numbers" => answer?.numbers().map(Number::to_value).collect(),
                "typed" => match &numbers::in_line(0, self.typed(), Notation::Ungrouped)[..] {
                    [number] if self.typed().parse::<f64>().is_ok() => number.to_value(),
                    _ => self.typed().into(),
                },
                "ended" => transcript.ended().into(),
                "crashed" => transcript.was_cut_short().into(),
                "took_all_input" => transcript.took_all_input.into(),
                "exit_code" => transcript.exit_code().into(),
                "returned" => values::for_spec(&transcript.task.as_ref()?.value()?),
                "turns" => transcript.steps().count().into(),
                _ => return None,
            })
        };
        let parted = answer.filter(|_| name == "numbers").map(|answer| {
            let lines = answer.lines.iter().filter(|line| !line.numbers.is_empty());
            let numbers =
                lines.flat_map(|line| numbers::in_line(0, line.text, Notation::Ungrouped));
            numbers.map(|number| number.to_value()).collect()
        });
        let mut values: Vec<Value> = one().into_iter().chain(parted).collect();
        values.dedup();
        values
    }
}
