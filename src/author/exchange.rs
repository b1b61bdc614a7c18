//! The replies of runs, as sentences.

use itertools::Itertools;

use super::run::Run;
use crate::output::prompts::{names_a_key, yes_of};
use crate::output::sentence::Sentence;
use crate::output::wording::Wording;
use crate::output::{Layout, Page};
use crate::text::{is_blank, words};

/// One reply of a run, or a file that it wrote.
pub struct Exchange<'a> {
    pub run: &'a Run,
    /// The index of its run.
    pub index: usize,
    /// How many lines had been typed.
    pub step: usize,
    pub file: Option<&'a str>,
    /// What is not blank, without the prompt.
    pub lines: Vec<Sentence>,
    pub prompt: Option<Sentence>,
    /// The template of the prompt that it follows, and of its own. `None` at the start, and at the end.
    pub question: Option<String>,
    pub next: Option<String>,
    /// The item that was last chosen from a menu, for whoever looks for menus.
    pub item: Option<String>,
    /// Its run comes back to one of its questions.
    pub is_in_loop: bool,
}

impl Exchange<'_> {
    /// The arguments and lines that the program had been given.
    pub fn given(&self) -> &[String] {
        &self.run.given[..self.run.at_start + self.step]
    }

    pub fn is_last(&self) -> bool {
        self.step == self.run.typed().len()
    }

    /// Its lines, and its prompt.
    pub fn shown(&self) -> impl Iterator<Item = &Sentence> + Clone {
        self.lines.iter().chain(&self.prompt)
    }
}

/// The replies of each of `runs`, and then its files. One layout is learnt from them all.
pub fn exchanges<'a>(runs: &'a [Run], wording: &Wording) -> Vec<Exchange<'a>> {
    let pages = runs.iter().flat_map(|run| {
        let at_start = run.given[..run.at_start].iter().map(String::as_str);
        run.transcript.pages(at_start)
    });
    let pages: Vec<Page> = pages.map(|(_, page)| page).collect();
    let layout = Layout::learn_with(&pages, Some(wording));
    let mut passages = (0..pages.len()).map(|at| layout.page(at));
    let mut all = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let transcript = &run.transcript;
        let files = Vec::from_iter(transcript.files.keys().zip(&mut passages));
        let screen = passages.next().expect("a run has a screen");
        let exchange = |step, passage| Exchange {
            run,
            index,
            step,
            file: None,
            lines: Sentence::all_in(passage),
            prompt: None,
            question: None,
            next: None,
            item: None,
            is_in_loop: false,
        };
        let (first, mut question) = (all.len(), None);
        for (step, turn) in [0].into_iter().chain(transcript.steps()).enumerate() {
            let lines = transcript.reply_from(turn);
            let mut reply = exchange(step, screen.part(lines.clone()));
            if transcript.waits_after(turn) {
                reply.prompt = reply
                    .lines
                    .pop_if(|_| step == 0 || asks(&transcript.lines[lines]));
                let template = reply.prompt.as_ref().map(|line| line.template.clone());
                reply.next = Some(template.unwrap_or_default());
            }
            reply.question = std::mem::replace(&mut question, reply.next.clone());
            all.push(reply);
        }
        let mut questions = all[first..].iter().flat_map(|reply| &reply.next);
        let is_in_loop = !questions.all_unique();
        (all[first..].iter_mut()).for_each(|reply| reply.is_in_loop = is_in_loop);
        all.extend(files.into_iter().map(|(name, passage)| Exchange {
            file: Some(name),
            ..exchange(run.typed().len(), passage)
        }));
    }
    all
}

/// Whether the last written one of `lines`, after which the program waits, is a prompt.
fn asks(lines: &[String]) -> bool {
    let instructs = |word: &String| names_a_key(word) || word == "please";
    let last = lines.iter().rfind(|line| !is_blank(line));
    lines.last().is_some_and(|unended| !unended.is_empty())
        || last.is_some_and(|last| {
            last.trim_end().ends_with([':', '?', '>'])
                || yes_of(last).is_some()
                || words(last).first().is_some_and(instructs)
        })
}
