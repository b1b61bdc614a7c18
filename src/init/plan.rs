//! Arranges topics as cases, dialogues and criteria.
//!
//! An answer in the middle of a run gets a case that stops there, so that checks read the last reply.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;

use super::reply::Run;
use super::topic::{Kind, Sighting, Topic};
use crate::spec::RUN_VARIABLES;

/// Of one topic in one run, this many of the first answers and as many of the last become cases.
const MOST_AT_EACH_END: usize = 6;

/// Names that mean something else in a case or in an expression.
const RESERVED: [&str; 17] = [
    "given", "title", "hidden", "solution", "returned", "range", "loop", "in", "is", "not", "and",
    "or", "if", "else", "true", "false", "none",
];

pub struct Plan {
    pub criteria: Vec<Criterion>,
    pub dialogues: IndexMap<String, Dialogue>,
}

pub struct Criterion {
    /// Its id, and the variable that holds its answer in each case.
    pub name: String,
    /// The index of its topic.
    pub topic: usize,
    pub file: Option<String>,
    pub scope: Scope,
}

/// The part of a run in which an answer is looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    LastReply,
    /// A program may ask all its questions first, or check each value as it comes.
    WholeRun,
}

pub struct Dialogue {
    pub shape: Shape,
    pub cases: Vec<Case>,
}

/// What the cases of a dialogue have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The index of each criterion that judges them.
    pub criteria: Vec<usize>,
    pub verdict: Option<bool>,
    /// The solution complains of nothing in them.
    pub is_good: bool,
    /// They have all the input of their runs.
    pub is_whole: bool,
}

pub struct Case {
    pub input: Vec<String>,
    pub run: usize,
    /// The answer for each criterion of its dialogue.
    pub answers: Vec<toml::Value>,
}

impl Plan {
    pub fn of(topics: &[Topic], runs: &[Run], ends_input: bool) -> Self {
        let mut criteria: Vec<Criterion> = Vec::new();
        let mut answers: BTreeMap<(usize, usize), BTreeMap<usize, toml::Value>> = BTreeMap::new();
        let mut names = HashSet::new();
        for (index, topic) in topics.iter().enumerate() {
            for sighting in kept(topic) {
                let run = &runs[sighting.run];
                let scope = scope_of(topic, sighting, runs);
                let is_it = |one: &Criterion| {
                    (one.topic, &one.file, one.scope) == (index, &sighting.file, scope)
                };
                let criterion = criteria.iter().position(is_it).unwrap_or_else(|| {
                    criteria.push(Criterion {
                        name: unique(name_of(topic), &mut names),
                        topic: index,
                        file: sighting.file.clone(),
                        scope,
                    });
                    criteria.len() - 1
                });
                let step = if scope == Scope::WholeRun {
                    run.last_step()
                } else {
                    sighting.step
                };
                let case = answers.entry((sighting.run, step)).or_default();
                case.insert(criterion, sighting.value.clone());
            }
        }
        let complaints = topics.iter().filter(|topic| topic.kind == Kind::Message);
        let complaints: Vec<&Sighting> = complaints.flat_map(|topic| &topic.sightings).collect();
        let mut shapes: IndexMap<Shape, Vec<Case>> = IndexMap::new();
        for ((index, step), answers) in answers {
            let run = &runs[index];
            let kind = |criterion: &usize| &topics[criteria[*criterion].topic].kind;
            let mut verdicts = answers
                .iter()
                .filter(|(at, _)| matches!(kind(at), Kind::Verdict(_)));
            let is_early =
                |at: &usize| *kind(at) == Kind::Message && criteria[*at].scope == Scope::WholeRun;
            let takes_all =
                run.last_step() == 0 && !run.waits_after(0) || answers.keys().any(is_early);
            let shape = Shape {
                criteria: answers.keys().copied().collect(),
                verdict: verdicts.next().and_then(|(_, said)| said.as_bool()),
                is_good: !complaints
                    .iter()
                    .any(|one| one.run == index && one.step <= step),
                is_whole: ends_input && step == run.last_step(),
            };
            let input = if takes_all {
                &run.input[..]
            } else {
                &run.input[..step]
            };
            let cases = shapes.entry(shape).or_default();
            if cases.iter().all(|case| case.input != input) {
                cases.push(Case {
                    input: input.to_vec(),
                    run: index,
                    answers: answers.into_values().collect(),
                });
            }
        }
        let mut names = HashSet::new();
        let dialogue = |(shape, cases): (Shape, Vec<Case>)| {
            let is_message = |at: &&usize| topics[criteria[**at].topic].kind == Kind::Message;
            let complaint = shape.criteria.iter().find(is_message);
            let first = &criteria[*complaint.unwrap_or(&shape.criteria[0])].name;
            let name = match (shape.verdict, shape.is_good || complaint.is_some()) {
                (_, false) => format!("{first}_after_complaint"),
                (Some(yes), _) => ["no", "yes"][usize::from(yes)].to_owned(),
                (None, _) => first.clone(),
            };
            (unique(name, &mut names), Dialogue { shape, cases })
        };
        Self {
            dialogues: shapes.into_iter().map(dialogue).collect(),
            criteria,
        }
    }

    /// The dialogues whose shape passes `test`, with their names.
    pub fn dialogues_where(&self, test: impl Fn(&Shape) -> bool) -> Vec<(&str, &Dialogue)> {
        let all = self
            .dialogues
            .iter()
            .map(|(name, dialogue)| (name.as_str(), dialogue));
        all.filter(|(_, dialogue)| test(&dialogue.shape)).collect()
    }
}

fn kept(topic: &Topic) -> Vec<&Sighting> {
    let runs = topic.sightings.chunk_by(|one, next| one.run == next.run);
    let ends = runs.flat_map(|run| {
        let (first, rest) = run.split_at(run.len().min(MOST_AT_EACH_END));
        first
            .iter()
            .chain(&rest[rest.len().saturating_sub(MOST_AT_EACH_END)..])
    });
    ends.collect()
}

fn scope_of(topic: &Topic, sighting: &Sighting, runs: &[Run]) -> Scope {
    let run = &runs[sighting.run];
    let is_midway =
        |one: &Sighting| one.step < runs[one.run].last_step() && !runs[one.run].has_loop();
    let is_whole = match topic.kind {
        Kind::Message => {
            run.ends
                && run.input.len() > 1
                && sighting.step == run.last_step()
                && sighting.step > 0
                && !run.has_loop()
        }
        Kind::Number { .. } | Kind::Numbers { .. } | Kind::Text { .. } => {
            topic.sightings.iter().all(is_midway)
        }
        _ => false,
    };
    if is_whole {
        Scope::WholeRun
    } else {
        Scope::LastReply
    }
}

fn name_of(topic: &Topic) -> String {
    let words = topic.label();
    let words = words
        .iter()
        .filter(|word| word.chars().all(|c| c.is_ascii_alphabetic()));
    let name = Vec::from_iter(words.copied()).join("_");
    let is_taken = RESERVED
        .iter()
        .chain(&RUN_VARIABLES)
        .any(|taken| *taken == name);
    match (&*name, &topic.kind) {
        ("", Kind::Letter) => "letter".into(),
        ("", Kind::Verdict(_)) => "verdict".into(),
        ("", Kind::Numbers { .. }) => "list".into(),
        ("", Kind::Choice(_)) => "kind".into(),
        ("", _) => "answer".into(),
        _ if is_taken => format!("the_{name}"),
        _ => name,
    }
}

fn unique(name: String, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let mut names = std::iter::once(name.clone()).chain(numbered);
    names
        .find(|name| taken.insert(name.clone()))
        .expect("the numbers never end")
}
