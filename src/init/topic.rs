//! The things that a solution answers, each with the replies that show it.

use std::collections::BTreeMap;

use crate::output::vocabulary::{ASSIGNING, EMPTY, JOINING, QUALIFYING};
use crate::verify::recorded::Exchange;

/// The most words in a label.
const LONGEST_LABEL: usize = 3;

/// Whether `word` says what a thing is, and is not only grammar.
pub fn is_name(word: &str) -> bool {
    let grammar = [ASSIGNING, JOINING, QUALIFYING];
    let is_small = word.chars().count() == 1 || word.len() < 5 && EMPTY.has(word);
    word.starts_with(char::is_alphabetic)
        && !is_small
        && !grammar.iter().any(|words| words.has(word))
}

/// One thing that a student's program must show too. It becomes a criterion.
pub struct Topic {
    /// The few of the solution's words that name it, which may be none.
    pub label: Vec<String>,
    pub kind: TopicKind,
    pub tolerance: f64,
    pub file: Option<String>,
    /// It is looked for in the whole run: a program may ask all its questions first, or deal with each
    /// value as it comes.
    pub is_anywhere: bool,
    /// Its value, by the index of a run and the step of the reply.
    pub answers: BTreeMap<(usize, usize), toml::Value>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum TopicKind {
    Number,
    Numbers {
        any_order: bool,
    },
    Text {
        any_order: bool,
    },
    /// Text whose capitals and signs were worked out too, as a cipher's are.
    ExactText,
    /// One item of a list that the reply shows too.
    Pick,
    Letter,
    Drawing,
    /// Rows of one sign beside labels. Each value is a pattern for them.
    Bars,
    /// One of several things to say. Each has a name, and the phrases that are known to say it.
    Choice(Vec<(String, Vec<String>)>),
    /// A yes or a no about its label.
    Verdict,
    /// A complaint, after which the program goes on.
    Message,
    /// A complaint with which it ends, and gives no answer.
    Refusal,
    Ends,
}

impl Topic {
    pub fn new<'a>(
        words: &[impl AsRef<str>],
        kind: TopicKind,
        shown: impl Iterator<Item = (&'a Exchange<'a>, impl Into<toml::Value>)>,
    ) -> Self {
        let shown = Vec::from_iter(shown);
        let mut replies = shown
            .iter()
            .map(|(reply, _)| reply)
            .filter(|reply| !reply.run.is_probe);
        let file = replies.clone().find_map(|reply| reply.file);
        let is_anywhere = match kind {
            TopicKind::Number | TopicKind::Numbers { .. } | TopicKind::Text { .. } => {
                file.is_none() && replies.all(|reply| !reply.is_last() && !reply.is_in_loop)
            }
            TopicKind::Bars => replies.all(|reply| reply.is_last()),
            TopicKind::Refusal => replies.all(|reply| reply.step > 0),
            _ => false,
        };
        let names = words.iter().map(AsRef::as_ref).filter(|word| is_name(word));
        let answer =
            |(reply, value): (&Exchange, _)| ((reply.index, reply.step), Into::into(value));
        Self {
            label: names.take(LONGEST_LABEL).map(str::to_owned).collect(),
            kind,
            tolerance: 0.0,
            file: file.map(str::to_owned),
            is_anywhere,
            answers: shown.into_iter().map(answer).collect(),
        }
    }

    pub fn is_in(&self, reply: &Exchange) -> bool {
        self.answers.contains_key(&(reply.index, reply.step))
    }

    /// Whether `other` is the same thing, in other replies.
    pub fn continues_in(&self, other: &Self) -> bool {
        (&self.label, &self.kind, &self.file, self.is_anywhere)
            == (&other.label, &other.kind, &other.file, other.is_anywhere)
            && !other.answers.keys().any(|at| self.answers.contains_key(at))
    }
}

/// One text as it is, and several as a list.
pub fn listed(mut items: Vec<String>) -> toml::Value {
    match items.len() {
        1 => items.remove(0).into(),
        _ => items.into(),
    }
}
