//! The things that a solution answers, each with the replies that show it.

use std::collections::BTreeMap;

use crate::author::Exchange;
use crate::output::vocabulary::{ASSIGNING, EMPTY, JOINING, QUALIFYING};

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
#[derive(Default)]
pub struct Topic {
    /// The id of its criterion, and the variable that holds its answer in each case. The draft gives it.
    pub name: String,
    /// The few of the solution's words that name it, which may be none.
    pub label: Vec<String>,
    pub kind: TopicKind,
    pub tolerance: f64,
    pub any_order: bool,
    /// Its minus is the solution's way to put it, as in `Discount: -$5`.
    pub any_sign: bool,
    pub file: Option<String>,
    /// It is looked for in the whole run: a program may ask all its questions first, or deal with each
    /// value as it comes.
    pub is_anywhere: bool,
    /// Its value, by the index of a run and the step of the reply.
    pub answers: BTreeMap<(usize, usize), toml::Value>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum TopicKind {
    #[default]
    Number,
    Numbers,
    /// A row of a table, with a pattern for its headings and the index of a column that is an answer.
    Row(String, usize),
    Text,
    /// Texts with nothing between them.
    Series,
    /// Text whose capitals and signs were worked out too, as a cipher's are.
    ExactText,
    /// One item of a list that the reply shows too.
    Pick,
    Letter,
    Drawing,
    /// Rows of one sign beside labels. Each value is a pattern for them.
    Bars,
    /// One of several things to say: the phrases that are known to say each, under its name.
    Choice(toml::Table),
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
        shown: impl IntoIterator<Item = (&'a Exchange<'a>, impl Into<toml::Value>)>,
    ) -> Self {
        let (mut own, mut answers) = (Vec::new(), BTreeMap::new());
        for (reply, value) in shown {
            answers.insert((reply.index, reply.step), value.into());
            own.extend((!reply.run.is_probe).then_some(reply));
        }
        let file = own.iter().find_map(|reply| reply.file);
        let is_anywhere = own.iter().all(|reply| match kind {
            TopicKind::Number
            | TopicKind::Numbers
            | TopicKind::Row(..)
            | TopicKind::Text
            | TopicKind::Series => !reply.is_last() && !reply.is_in_loop,
            TopicKind::Bars => reply.is_last(),
            TopicKind::Refusal => reply.step > 0,
            _ => false,
        });
        let names = words.iter().map(AsRef::as_ref).filter(|word| is_name(word));
        Self {
            label: names.take(LONGEST_LABEL).map(str::to_owned).collect(),
            kind,
            file: file.map(str::to_owned),
            is_anywhere,
            answers,
            ..Self::default()
        }
    }

    /// Whether `other` is the same thing, in other replies.
    pub fn continues_in(&self, other: &Self) -> bool {
        (&self.label, &self.kind, &self.file) == (&other.label, &other.kind, &other.file)
            && (self.is_anywhere, self.any_order, self.any_sign)
                == (other.is_anywhere, other.any_order, other.any_sign)
            && !other.answers.keys().any(|at| self.answers.contains_key(at))
    }
}

/// Whether one of the `topics` has an answer in `reply`.
pub fn answer(topics: &[Topic], reply: &Exchange) -> bool {
    (topics.iter()).any(|topic| topic.answers.contains_key(&(reply.index, reply.step)))
}

/// One text as it is, and several as a list.
pub fn listed(mut items: Vec<String>) -> toml::Value {
    match items.len() {
        1 => items.remove(0).into(),
        _ => items.into(),
    }
}
