//! What is learnt from all of a program's runs together: its templates, its verdicts, its prompts.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use minijinja::Error;

use super::Judge;
use super::reply::{ReplyKey, ReplyView};
use crate::read::message::Usual;
use crate::read::numbers::Notation;
use crate::read::symbol::{self, Symbol};
use crate::read::template::{Reply, Templates};
use crate::read::verdict::{self, Verdict};
use crate::read::{Finding, Passage};
use crate::spec::{After, Assertion, Reader};

/// Each by the name of its reader, or of the dialogues that teach it.
#[derive(Default)]
pub struct Baseline {
    verdicts: RefCell<HashMap<String, Rc<Verdicts>>>,
    symbols: RefCell<HashMap<String, BTreeMap<usize, Finding<Symbol>>>>,
    templates: RefCell<HashMap<(ReplyKey, Notation), Rc<Templates>>>,
    likeliest_notations: RefCell<HashMap<ReplyKey, Notation>>,
    usual_output: RefCell<HashMap<Vec<String>, Rc<UsualOutput>>>,
    /// The cases in which some check was lost.
    mishandled: RefCell<BTreeSet<usize>>,
}

impl Baseline {
    pub fn note_mishandled(&self, cases: impl Iterator<Item = usize>) {
        self.mishandled.borrow_mut().extend(cases);
    }
}

struct Verdicts {
    by_case: BTreeMap<usize, Option<Verdict>>,
    uniform: bool,
}

/// What a program prints when all is well.
pub struct UsualOutput {
    pub usual: Usual,
    /// After good input, it asks for more.
    pub asks_again: bool,
}

impl<'a> ReplyView<'a> {
    /// The templates of this part of all the runs. The contrasting runs come last.
    pub fn templates(&self, notation: Notation) -> Rc<Templates> {
        let learn = || {
            let mut views = self.in_all_runs();
            if let Some(contrasts) = self.judge.contrasts {
                views.extend(
                    contrasts
                        .order
                        .iter()
                        .map(|&index| self.moved(contrasts, index)),
                );
            }
            let reply = |view: &Self| Reply {
                passage: view.passage().unwrap_or_default(),
                given: view.given(),
            };
            Rc::new(Templates::learn(
                &views.iter().map(reply).collect::<Vec<_>>(),
                notation,
            ))
        };
        let mut known = self.judge.baseline.templates.borrow_mut();
        known
            .entry((self.key(), notation))
            .or_insert_with(learn)
            .clone()
    }

    /// The notations that this part of the program's runs gives a reason for.
    pub fn notations(&self) -> Vec<Notation> {
        Notation::shown_in(self.lines_of_all_runs())
    }

    /// The notation of the program's numbers, where no expected value can tell it.
    pub fn likeliest_notation(&self) -> Notation {
        let mut known = self.judge.baseline.likeliest_notations.borrow_mut();
        let learn = || Notation::likeliest(self.lines_of_all_runs());
        *known.entry(self.key()).or_insert_with(learn)
    }

    fn lines_of_all_runs(&self) -> impl Iterator<Item = &'a str> {
        let passages = self
            .in_all_runs()
            .into_iter()
            .filter_map(|view| view.passage());
        passages
            .flat_map(|passage| passage.lines)
            .map(String::as_str)
    }
}

impl Judge<'_> {
    pub(super) fn verdict(&self, reader: &str, case: usize) -> Option<Verdict> {
        self.verdicts(reader).by_case[&case]
    }

    pub(super) fn gives_one_verdict(&self, reader: &str) -> bool {
        self.verdicts(reader).uniform
    }

    fn verdicts(&self, reader: &str) -> Rc<Verdicts> {
        let learn = || {
            let Reader::Verdict { yes, no, about } = &self.spec.readers[reader] else {
                unreachable!("checked when the spec was loaded");
            };
            let sample = |&index: &usize| {
                let view = ReplyView::new(self, index, After::Last);
                let dialogue = &*view.case().dialogue;
                verdict::Sample {
                    passage: view.answer().unwrap_or_default(),
                    expected: (dialogue == &**yes || dialogue == &**no)
                        .then_some(dialogue == &**yes),
                    waits: view.transcript().ending.is_none(),
                    cut_short: view.transcript().was_cut_short(),
                }
            };
            let found = verdict::find(&self.runs.keys().map(sample).collect::<Vec<_>>(), about);
            Rc::new(Verdicts {
                by_case: self.runs.keys().copied().zip(found.each).collect(),
                uniform: found.uniform,
            })
        };
        self.baseline
            .verdicts
            .borrow_mut()
            .entry(reader.to_owned())
            .or_insert_with(learn)
            .clone()
    }

    pub(super) fn symbol(&self, reader: &str, case: usize) -> Result<Finding<Symbol>, Error> {
        if let Some(symbols) = self.baseline.symbols.borrow().get(reader) {
            return Ok(symbols[&case].clone());
        }
        let Reader::Symbol {
            after,
            likely,
            called,
        } = &self.spec.readers[reader]
        else {
            unreachable!("checked when the spec was loaded");
        };
        let mut samples = Vec::new();
        for (&index, transcript) in &self.runs {
            let view = ReplyView::new(self, index, After::Last);
            // A dialogue that the reader is not meant for may lack the variables of its table.
            let table = match view.table(after.as_deref()) {
                Err(_) if index != case => None,
                table => table?,
            };
            // With no table to follow, what is shown before any input is no answer to it.
            let first_reply = transcript.steps().next().filter(|_| after.is_none());
            let first_reply = first_reply.map_or(0, |turn| transcript.turns[turn].lines.start);
            let start = table.as_ref().map_or(first_reply, |table| table.lines.end);
            let end = table
                .and_then(|table| table.next)
                .unwrap_or(transcript.own_end());
            let next_turn = transcript
                .turns
                .get(transcript.turn_at(start.saturating_sub(1)) + 1);
            let likely = likely
                .as_ref()
                .and_then(|likely| likely.value(&view.variables_for(likely).ok()?).ok());
            samples.push(symbol::Sample {
                passage: Passage::of(&transcript.lines, start.min(end)..end),
                after_wait: next_turn.map_or(usize::MAX, |turn| turn.lines.start),
                last_reply: view.passage().unwrap_or_default().first,
                likely: likely.and_then(|value| value.to_string().chars().next()),
            });
        }
        let found = self
            .order
            .iter()
            .copied()
            .zip(symbol::find(&samples, called));
        let mut symbols = self.baseline.symbols.borrow_mut();
        Ok(symbols.entry(reader.to_owned()).or_insert(found.collect())[&case].clone())
    }

    pub(super) fn usual_output(&self, unlike: &[String]) -> Rc<UsualOutput> {
        let dialogues: Vec<String> = match unlike.is_empty() {
            true => self
                .spec
                .dialogues
                .keys()
                .filter(|name| {
                    !self.is_asked(name, |assertion| {
                        matches!(assertion, Assertion::Message { .. })
                    })
                })
                .cloned()
                .collect(),
            false => unlike.to_vec(),
        };
        let mut known = self.baseline.usual_output.borrow_mut();
        known
            .entry(dialogues)
            .or_insert_with_key(|dialogues| Rc::new(self.learn_usual_output(dialogues)))
            .clone()
    }

    fn is_asked(&self, dialogue: &str, is_wanted: fn(&Assertion) -> bool) -> bool {
        let users = self
            .spec
            .criteria
            .iter()
            .filter(|criterion| criterion.dialogue.has(dialogue));
        users
            .flat_map(|criterion| &criterion.check)
            .any(|check| is_wanted(&check.assertion))
    }

    fn learn_usual_output(&self, dialogues: &[String]) -> UsualOutput {
        let mut usual = Usual::default();
        let (mut asks_again, mut asks_silently) = (false, false);
        let lines = |case: usize, turn: usize| {
            let transcript = self.runs[&case];
            transcript.lines[transcript.reply_from(turn)]
                .iter()
                .map(String::as_str)
        };
        let mut good = self.cases_of(dialogues);
        let is_handled = |case: &usize| !self.baseline.mishandled.borrow().contains(case);
        if good.iter().any(is_handled) {
            good.retain(is_handled);
        }
        for case in good {
            let transcript = self.runs[&case];
            if transcript.steps().next().is_none() {
                usual.add(lines(case, 0));
            }
            for turn in transcript.steps() {
                usual.add(lines(case, turn));
                asks_again |= transcript.waits_after(turn);
                asks_silently |= transcript.waits_after(turn) && transcript.prompt(turn).is_empty();
            }
        }
        for (&case, transcript) in &self.runs {
            // A program that prompts only once has no usual prompt.
            if !asks_silently && transcript.waits_after(0) {
                usual.add([transcript.prompt(0)].into_iter());
            }
            // Where a message is due as it ends, its last words are no plain goodbye.
            let dialogue = &self.spec.cases[case].dialogue;
            let should_end = self.is_asked(dialogue, |assertion| {
                matches!(assertion, Assertion::Ends {})
            }) && !self.is_asked(dialogue, |assertion| {
                matches!(assertion, Assertion::Message { .. })
            });
            if let Some(last) = transcript
                .steps()
                .next_back()
                .filter(|_| should_end && transcript.ended())
            {
                usual.add_goodbye(lines(case, last));
            }
        }
        UsualOutput { usual, asks_again }
    }
}
