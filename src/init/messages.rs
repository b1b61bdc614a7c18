//! Checks for replies that are words alone, with as little of their wording as will do.

use std::collections::HashSet;

use super::answers::{Answer, Run};
use crate::read::Passage;
use crate::read::verdict::{self, Sample};

/// Runs that end in a yes or a no.
pub struct Verdicts {
    pub yes: Vec<Run>,
    pub no: Vec<Run>,
    /// The longest word that both replies have, such as `prime`.
    pub about: Vec<String>,
}

/// The different things that the solution says, in the order in which it first does.
pub fn all(runs: &[Run]) -> Vec<Vec<String>> {
    let mut messages = Vec::new();
    for (_, answer) in runs.iter().flat_map(|run| &run.answers) {
        if let Answer::Message(words) = answer
            && !messages.contains(words)
        {
            messages.push(words.clone());
        }
    }
    messages
}

/// The longest word of `message` that none of the others has, or else all of it.
pub fn keyword(message: &[String], all: &[Vec<String>]) -> String {
    let others = all.iter().filter(|other| *other != message).flatten();
    let others: HashSet<_> = others.map(|word| word.to_lowercase()).collect();
    let own = message
        .iter()
        .filter(|word| !others.contains(&word.to_lowercase()));
    let longest = own.rev().max_by_key(|word| word.len());
    longest.cloned().unwrap_or_else(|| message.join(" "))
}

/// Takes out of `runs` those whose only answer is one of two messages that read as a yes and a no.
pub fn take_verdicts(runs: &mut Vec<Run>) -> Option<Verdicts> {
    let closing = |run: &Run| match &run.answers[..] {
        [(step, Answer::Message(words))] if *step == run.input.len() => Some(words.clone()),
        _ => None,
    };
    let mut candidates = all(runs);
    candidates.retain(|message| {
        runs.iter()
            .any(|run| closing(run).as_ref() == Some(message))
    });
    let pairs = candidates
        .iter()
        .flat_map(|yes| candidates.iter().map(move |no| (yes, no)));
    let (yes, no, about) = pairs.filter(|(yes, no)| yes != no).find_map(|(yes, no)| {
        let shared = yes
            .iter()
            .filter(|word| no.contains(word) && word.len() > 3);
        let about: Vec<_> = shared
            .max_by_key(|word| word.len())
            .cloned()
            .into_iter()
            .collect();
        let is_pair = !about.is_empty()
            || candidates.len() == 2 && runs.iter().all(|run| closing(run).is_some());
        (is_pair && reads_as_verdict(yes, no, &about)).then_some((yes, no, about))
    })?;
    let mut take = |message| {
        runs.extract_if(.., |run| closing(run).as_ref() == Some(message))
            .collect()
    };
    Some(Verdicts {
        yes: take(yes),
        no: take(no),
        about,
    })
}

fn reads_as_verdict(yes: &[String], no: &[String], about: &[String]) -> bool {
    let lines = [yes.join(" "), no.join(" ")];
    let samples = [true, false].map(|expected| Sample {
        passage: Passage::of(&lines, if expected { 0..1 } else { 1..2 }),
        expected: Some(expected),
        waits: false,
        cut_short: false,
    });
    let read = verdict::find(&samples, about).each.into_iter();
    read.map(|verdict| verdict?.yes)
        .eq([Some(true), Some(false)])
}
