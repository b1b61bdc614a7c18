//! One reply of one run: the part of a transcript that a check reads.

use super::Judge;
use crate::read::prompts::menu_key;
use crate::read::template::Value;
use crate::read::{Passage, Span};
use crate::run::Transcript;
use crate::spec::{After, Case, Variables};

/// The same part of any run: a reply, or a file.
pub type ReplyKey = (After, Option<String>);

#[derive(Clone)]
pub struct ReplyView<'a> {
    pub judge: &'a Judge<'a>,
    pub index: usize,
    pub after: After,
    /// Read in place of the screen.
    pub file: Option<&'a str>,
    /// The case's own variables.
    pub variables: Variables,
}

impl<'a> ReplyView<'a> {
    pub fn new(judge: &'a Judge<'a>, index: usize, after: After) -> Self {
        Self {
            judge,
            index,
            after,
            file: None,
            variables: judge.spec.cases[index].variables.clone(),
        }
    }

    /// The same part of another run.
    pub fn moved<'b>(&self, judge: &'b Judge<'b>, index: usize) -> ReplyView<'b>
    where
        'a: 'b,
    {
        ReplyView {
            file: self.file,
            ..ReplyView::new(judge, index, self.after)
        }
    }

    pub fn case(&self) -> &'a Case {
        &self.judge.spec.cases[self.index]
    }

    pub fn transcript(&self) -> &'a Transcript {
        self.judge.runs[&self.index]
    }

    /// The name that the check's `file` has in this case.
    pub fn file_name(&self) -> Option<String> {
        let file = self.file?;
        Some(crate::spec::file_name_in(file, self.case()).unwrap_or_else(|_| file.to_owned()))
    }

    /// `None` if the program never took that input, or never wrote that file.
    pub fn passage(&self) -> Option<Passage<'a>> {
        let transcript = self.transcript();
        match self.file_name() {
            Some(file) => transcript.files.get(&file).map(|lines| Passage::all(lines)),
            None => Some(Passage::of(
                &transcript.lines,
                transcript.reply(self.after)?,
            )),
        }
    }

    /// The passage without the prompt or menu with which the program asks again.
    pub fn answer(&self) -> Option<Passage<'a>> {
        let (passage, transcript) = (self.passage()?, self.transcript());
        let turn = transcript.turn_of(self.after).unwrap_or(0);
        if self.file.is_some() || !transcript.waits_after(turn) {
            return Some(passage);
        }
        // Of a reply to earlier input, only the last line is sure to be a prompt.
        let earlier = (0..turn).map(|earlier| {
            let lines = transcript.turns[earlier].lines.clone();
            let is_prompt = earlier == 0 || !transcript.lines[lines.end - 1].is_empty();
            let start = if earlier == 0 {
                lines.start
            } else {
                lines.end - usize::from(is_prompt)
            };
            Passage::of(&transcript.lines, start..lines.end)
        });
        earlier
            .map(|earlier| passage.without_repeat_of(earlier))
            .min_by_key(|rest| rest.lines.len())
            .or(Some(passage))
    }

    /// The line that the reply answers.
    pub fn typed(&self) -> &'a str {
        let transcript = self.transcript();
        let turn = transcript.turn_of(self.after);
        turn.and_then(|turn| transcript.turns[turn].typed.as_deref())
            .unwrap_or_default()
    }

    /// The program's arguments, and the case's lines that it had been given by the end of the reply.
    pub fn given(&self) -> Vec<&'a str> {
        let transcript = self.transcript();
        let is_whole = self.after == After::All || self.file.is_some();
        let last = transcript.turn_of(self.after).unwrap_or(0);
        let steps = transcript.steps().filter(|&turn| is_whole || turn <= last);
        let typed = steps.filter_map(|turn| transcript.turns[turn].typed.as_deref());
        self.case()
            .args
            .iter()
            .map(String::as_str)
            .chain(typed)
            .chain(self.piped())
            .collect()
    }

    /// The lines of the case's piped input, if that is text.
    pub fn piped(&self) -> std::str::Lines<'a> {
        let bytes = self.judge.spec.stdin_of(self.case()).unwrap_or_default();
        str::from_utf8(bytes).unwrap_or_default().lines()
    }

    /// All that the run showed, or all of the file.
    pub fn whole(&self) -> Option<Passage<'a>> {
        let after = After::All;
        Self {
            after,
            ..self.clone()
        }
        .passage()
    }

    pub fn key(&self) -> ReplyKey {
        (self.after, self.file.map(str::to_owned))
    }

    /// The same part of every run, in the order of the cases.
    pub fn in_all_runs(&self) -> Vec<Self> {
        let cases = self.judge.order.iter();
        cases.map(|&index| self.moved(self.judge, index)).collect()
    }

    /// Its position in [`Self::in_all_runs`].
    pub fn position(&self) -> usize {
        self.judge
            .order
            .partition_point(|&other| other < self.index)
    }

    /// The reply's `values`, without the unchanging ones of a prompt or a menu that is shown again.
    pub fn outside_prompt<'v>(&self, values: &'v [Value]) -> Vec<&'v Value> {
        let (Some(passage), Some(answer)) = (self.passage(), self.answer()) else {
            return Vec::new();
        };
        let last = passage.written().next_back().map(|(line, _)| line);
        let prompts = passage.written().filter(|&(line, text)| {
            line >= answer.end() && (Some(line) == last || menu_key(text).is_some())
        });
        let prompts: Vec<usize> = prompts.map(|(line, _)| line).collect();
        let is_prompt = |value: &Value| prompts.binary_search(&value.number.span.line).is_ok();
        values
            .iter()
            .filter(|value| value.varies || !is_prompt(value))
            .collect()
    }

    /// Records where an answer was read on the screen, for a marker to see.
    pub fn note_answer(&self, spans: impl IntoIterator<Item = Span>) {
        if self.file.is_none() {
            let mut answers = self.judge.answers.borrow_mut();
            answers.entry(self.index).or_default().extend(spans);
        }
    }
}
