//! The record of one run.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::crash::{self, Crash};
use super::task::TaskResult;
use crate::output::Page;
use crate::process::{Artifacts, Ending, Limit};
use crate::spec::{After, Limits};
use crate::text::is_blank;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Transcript {
    /// All that the program showed, without the echo of what was typed.
    pub lines: Vec<String>,
    /// The opening, and then a turn for each line typed.
    pub turns: Vec<Turn>,
    /// `None` if the program still waited for input when the dialogue was over.
    pub ending: Option<Ending>,
    pub took_all_input: bool,
    /// The lines of each file that a check reads, if the program wrote it.
    pub files: BTreeMap<String, Vec<String>>,
    /// The bytes that a check compares: of a file, or under "" of the piped output.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    bytes: BTreeMap<String, Vec<u8>>,
    pub left_processes: bool,
    /// What the sanitizer found, in a case whose memory is checked.
    pub memory: Option<super::MemoryResult>,
    /// What became of the case's call or test, or why it had no program to run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task: Option<TaskResult>,
    /// It was made in a warm runtime, so it cannot cost a point until a plain run confirms it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_warm: bool,
    /// Each line that `play` chose, or its end, with the number of turns that it had seen.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub played: Vec<(usize, Option<String>)>,
    crash: Option<Crash>,
}

/// A line typed, and what was shown from then until the next wait.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub typed: Option<String>,
    /// How many of the case's lines are typed by now; `None` for a line that the case does not have.
    pub step: Option<usize>,
    pub lines: Range<usize>,
}

impl Turn {
    pub(super) fn typing(line: String, step: Option<usize>) -> Self {
        Self {
            typed: Some(line),
            step,
            lines: 0..0,
        }
    }
}

impl Transcript {
    /// A case that has a result but no run to show. `output` is a compiler's.
    pub fn of_task(result: TaskResult, output: &str) -> Self {
        Self {
            task: Some(result),
            ..Self::of_text(output)
        }
    }

    /// A run that showed `output`, and ended.
    pub fn of_text(output: &str) -> Self {
        let mut transcript = Self {
            ending: Some(Ending::Exited(0)),
            took_all_input: true,
            ..Self::default()
        };
        transcript.record(
            Turn::default(),
            output.lines().chain([""]).map(str::to_owned).collect(),
        );
        transcript
    }

    pub(super) fn record(&mut self, mut turn: Turn, shown: Vec<String>) {
        turn.lines = self.lines.len()..self.lines.len() + shown.len();
        self.lines.extend(shown);
        self.turns.push(turn);
    }

    /// The transcript as it was when the program waited after `count` turns.
    pub fn first_turns(&self, count: usize) -> Self {
        let turns = self.turns[..count].to_vec();
        let end = turns.last().map_or(0, |last| last.lines.end);
        Self {
            lines: self.lines[..end].to_vec(),
            turns,
            ..Self::default()
        }
    }

    pub(super) fn end(&mut self, ending: Ending) {
        if let Some(last) = self.turns.last_mut() {
            self.crash = crash::find(ending, &mut self.lines, last.lines.start);
            last.lines.end = self.lines.len();
        }
        self.ending = Some(ending);
    }

    pub(super) fn keep(&mut self, artifacts: Artifacts, wanted_bytes: &[Option<String>]) {
        self.left_processes = artifacts.left_processes;
        for (name, bytes) in artifacts.files {
            let is_compared = wanted_bytes.contains(&Some(name.clone()));
            let shown = readable(&bytes, is_compared);
            let text = encoding_rs::UTF_8.decode(&shown).0;
            let lines = text.lines().map(str::to_owned).collect();
            self.files.insert(name.clone(), lines);
            self.bytes.extend(is_compared.then_some((name, bytes)));
        }
        let stdout = artifacts.stdout.filter(|_| wanted_bytes.contains(&None));
        self.bytes
            .extend(stdout.map(|bytes| (String::new(), bytes)));
    }

    /// The bytes of a written `file`, or of the piped output, if a check compares them.
    pub fn bytes_of(&self, file: Option<&str>) -> Option<&[u8]> {
        self.bytes.get(file.unwrap_or_default()).map(Vec::as_slice)
    }

    /// Takes the scratch folder's random name out of stack traces and usage messages.
    pub fn hide_folder(&mut self, folder: &str) {
        for line in self.lines.iter_mut().filter(|line| line.contains(folder)) {
            *line = line.replace(folder, "");
        }
    }

    /// The last text of a turn; `""` if it showed none.
    pub fn prompt(&self, turn: usize) -> &str {
        let shown = &self.lines[self.turns[turn].lines.clone()];
        shown
            .iter()
            .rfind(|line| !is_blank(line))
            .map_or("", String::as_str)
    }

    /// The turns that typed the case's own lines.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.turns.len()).filter(|&turn| self.turns[turn].step.is_some())
    }

    /// The turn that starts the reply, or `None` if the program never took that line.
    pub fn turn_of(&self, after: After) -> Option<usize> {
        let last = self.steps().next_back();
        let step = match after {
            After::All | After::Line(0) => return Some(0),
            After::Last => return Some(last.unwrap_or(0)),
            After::Line(line @ 1..) => line as usize,
            After::Line(_) if !self.took_all_input => return None,
            After::Line(line) => {
                (self.turns[last?].step? + 1).checked_sub(line.unsigned_abs() as usize)?
            }
        };
        self.steps()
            .find(|&turn| self.turns[turn].step >= Some(step))
    }

    /// The lines from `turn` until the case's next line was typed, without a crash's own report.
    pub fn reply_from(&self, turn: usize) -> Range<usize> {
        let next = self.turns[turn + 1..]
            .iter()
            .find(|later| later.step.is_some());
        let end = next.map_or(self.own_end(), |next| next.lines.start);
        self.turns[turn].lines.start.min(end)..end
    }

    pub fn reply(&self, after: After) -> Option<Range<usize>> {
        match after {
            After::All => Some(0..self.own_end()),
            _ => self.turn_of(after).map(|turn| self.reply_from(turn)),
        }
    }

    /// Where the program's own output ends, and a stack trace begins.
    pub fn own_end(&self) -> usize {
        self.crash
            .as_ref()
            .map_or(self.lines.len(), |crash| crash.first_line)
    }

    /// The lines that a run-time system wrote about an exception.
    pub fn trace_lines(&self) -> Vec<usize> {
        crash::trace_lines(&self.lines)
    }

    /// Each file that it wrote and then its screen, for a layout. `at_start` are its arguments and piped lines.
    pub fn pages<'a>(
        &'a self,
        at_start: impl Iterator<Item = &'a str>,
    ) -> Vec<(Option<&'a str>, Page<'a>)> {
        let steps = self.steps().map(|turn| &self.turns[turn]);
        let typed = steps.filter_map(|turn| Some((turn.lines.start, turn.typed.as_deref()?)));
        let given: Vec<_> = at_start.map(|text| (0, text)).chain(typed).collect();
        let mut pages = Vec::new();
        for (name, lines) in &self.files {
            let page = Page {
                lines,
                given: given.iter().map(|&(_, text)| (0, text)).collect(),
                ..Page::default()
            };
            pages.push((Some(&**name), page));
        }
        let waited = self
            .turns
            .len()
            .saturating_sub(self.ending.is_some().into());
        let waits = self.turns[..waited].iter().map(|turn| turn.lines.end);
        let screen = Page {
            lines: &self.lines,
            given,
            waits: waits.collect(),
            traces: self.trace_lines(),
        };
        pages.push((None, screen));
        pages
    }

    /// Whether the program waited for another of the case's lines after the reply from `turn`.
    pub fn waits_after(&self, turn: usize) -> bool {
        self.ending.is_none() || self.steps().any(|later| later > turn)
    }

    pub fn exit_code(&self) -> Option<i32> {
        match self.ending {
            Some(Ending::Exited(code)) if self.crash.is_none() => Some(code),
            _ => None,
        }
    }

    /// It took all the input and then ended by itself, with no crash.
    pub fn ended(&self) -> bool {
        self.took_all_input && self.exit_code().is_some()
    }

    pub fn limit(&self) -> Option<Limit> {
        match self.ending {
            Some(Ending::Stopped(limit)) => Some(limit),
            _ => None,
        }
    }

    pub fn was_cut_short(&self) -> bool {
        self.limit().is_some() || self.crash.is_some()
    }

    /// A crash or a limit, in a beginner's words.
    pub fn trouble(&self, limits: &Limits) -> Option<String> {
        let crash = self.crash.as_ref().map(Crash::explanation);
        self.limit()
            .map(|limit| crash::explain_limit(limit, limits))
            .or(crash)
    }

    /// Names the student's line in a crash whose own report has none.
    pub fn place_crash(&mut self, place: String) {
        if let Some(crash) = &mut self.crash {
            crash.place.get_or_insert(place);
        }
    }

    /// The lines of a crash's report that are worth showing.
    pub fn crash_lines(&self) -> &[usize] {
        self.crash.as_ref().map_or(&[], |crash| &crash.key_lines)
    }

    /// Whether both runs went alike, from the first line to the ending.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (&self.lines, &self.turns, self.ending, &self.files)
            == (&other.lines, &other.turns, other.ending, &other.files)
    }

    /// Whether both runs printed the same, wherever the typing broke their lines.
    pub fn shows_same(&self, other: &Self) -> bool {
        let printed = |run: &Self| run.lines.concat().replace(' ', "");
        printed(self) == printed(other)
    }

    pub fn typed(&self) -> Vec<String> {
        self.turns
            .iter()
            .filter_map(|turn| turn.typed.clone())
            .collect()
    }

    /// The turn in which `line` was shown.
    pub fn turn_at(&self, line: usize) -> usize {
        self.turns
            .partition_point(|turn| turn.lines.start <= line)
            .saturating_sub(1)
    }

    /// What was typed at the end of `line`.
    pub fn typed_at(&self, line: usize) -> Option<&str> {
        let next = self.turns.get(self.turn_at(line) + 1)?;
        next.typed
            .as_deref()
            .filter(|_| next.lines.start == line + 1)
    }
}

/// `bytes`, or a line that stands for them if they are binary data that a check compares.
pub(super) fn readable(bytes: &[u8], is_compared: bool) -> Cow<'_, [u8]> {
    if !is_compared || !bytes.contains(&0) && str::from_utf8(bytes).is_ok() {
        return bytes.into();
    }
    // With the checksum, different outputs still read differently.
    let (size, checksum) = (bytes.len(), blake3::hash(bytes).to_hex());
    let line = format!("({size} bytes of binary data, checksum {checksum:.8})\n");
    line.into_bytes().into()
}

#[cfg(test)]
impl Transcript {
    /// A run that was given one line, and then waited for another.
    pub fn of_output(opening: &[u8], typed: &str, reply: &[u8]) -> Self {
        let mut screen = super::screen::Screen::default();
        let mut transcript = Self {
            took_all_input: true,
            ..Self::default()
        };
        transcript.record(Turn::default(), screen.show(opening));
        transcript.record(Turn::typing(typed.to_owned(), Some(1)), screen.show(reply));
        transcript
    }
}
