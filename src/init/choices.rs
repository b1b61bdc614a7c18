//! Answers that a solution gives in its own words: verdicts, categories and complaints.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::family::{Family, own_words};
use super::topic::{Topic, TopicKind, is_name};
use crate::output::sentence::{Sentence, stem};
use crate::output::vocabulary::{COMPLAINTS, NEGATIONS, YES};
use crate::text::{fold, words};
use crate::verify::recorded::Exchange;

/// The name of the choice in which nothing is said.
const UNSAID: &str = "neither";
/// A choice of more words than this is known by one of them.
const LONGEST_PHRASE: usize = 2;
/// Only this many first items of the input are tried as keys.
const MOST_KEYS: usize = 8;

/// Whether a line's words say that the input will not do. `Invalid entries: 2` only counts.
pub fn complains(line: &Sentence) -> bool {
    let is_sign = |word: &String| {
        COMPLAINTS.has(word) && !YES.has(word) && word != "allowed"
            || ["insufficient", "unknown", "unrecognized", "unable", "range"].contains(&&**word)
    };
    let counts = matches!(&line.words[..], [_, things] if things.ends_with('s'))
        && line.text.contains([':', '='])
        && !line.is_fixed();
    !line.words.is_empty() && words(&line.text).iter().any(is_sign) && !counts
}

/// Whether a line complains, or says that something is not so.
pub fn refuses(line: &Sentence) -> bool {
    complains(line) || NEGATIONS.has_any(&line.words)
}

/// A line for each of the things that `family` says, under its own words.
fn sayings<'a>(family: &Family<'a>) -> IndexMap<String, &'a Sentence> {
    let shared = family.shared_stems();
    let said = |line| (own_words(line, &shared).join(" "), line);
    family.all().map(said).collect()
}

/// A yes and a no, if that is all that `family` says besides complaints, and the given runs have both.
pub fn verdict(family: &Family) -> Option<Topic> {
    let plain = family.without(complains);
    // `Invalid` is no complaint where the other answer is `valid`.
    let is_denied = |word: &String| {
        let mut others = family.all().flat_map(|line| &line.words);
        is_name(word)
            && others.any(|other| other != word && other.ends_with(word) && COMPLAINTS.has(other))
    };
    let has_yes = plain
        .all()
        .all(|line| YES.has_any(&line.words) || line.words.iter().any(is_denied));
    let is_valid_or_not = has_yes && !plain.all().any(refuses);
    let family = if is_valid_or_not { family } else { &plain };
    let (nos, yeses): (Vec<_>, Vec<_>) = sayings(family)
        .into_values()
        .partition(|line| refuses(line));
    let ([yes], [no]) = (&yeses[..], &nos[..]) else {
        return None;
    };
    let subject = subject(yes, no);
    let said = family.shown.iter();
    let said = said.filter_map(|(reply, lines)| Some((*reply, !refuses(lines.first()?))));
    let own = said.clone().filter(|(reply, _)| !reply.run.is_probe);
    let seen: HashSet<bool> = own.map(|(_, yes)| yes).collect();
    (seen.len() == 2 && (subject.is_some() || YES.has_any(&yes.words)))
        .then(|| Topic::new(subject.as_slice(), TopicKind::Verdict, said))
}

/// The word of `yes` that `no` denies: the first after its negation that both have, or else any that they do.
fn subject<'a>(yes: &'a Sentence, no: &Sentence) -> Option<&'a String> {
    let negation = no
        .words
        .iter()
        .position(|word| NEGATIONS.has(word) || COMPLAINTS.has(word));
    let (before, after) = no.words.split_at(negation.unwrap_or(0));
    let names = || yes.words.iter().filter(|own| is_name(own) && own.len() > 2);
    let shared = |word: &String| names().find(|own| word.ends_with(*own));
    after.iter().chain(before.iter().rev()).find_map(shared)
}

/// The things that `family` says, as categories. Beside a value, to say none of them is one too.
/// `elsewhere` are the words of the solution's other lines.
pub fn categories(
    family: &Family,
    has_value: impl Fn(&Exchange) -> bool,
    elsewhere: &HashSet<&str>,
) -> Option<Topic> {
    let family = family.without(refuses);
    let (sayings, shared) = (sayings(&family), family.shared_stems());
    let phrases_of = |(key, line): (&String, &&Sentence)| {
        let others = sayings.iter().filter(|(other, _)| *other != key);
        let taken = Vec::from_iter(others.flat_map(|(_, other)| other.stems()));
        let is_free = |word: &str| !taken.contains(&word) && !elsewhere.contains(word);
        let telling = line
            .words
            .iter()
            .rfind(|word| is_name(word) && is_free(stem(word)));
        let is_short = (1..=LONGEST_PHRASE).contains(&key.split_whitespace().count());
        let mut phrases =
            Vec::from_iter(is_short.then_some(key).into_iter().chain(telling).cloned());
        phrases.dedup();
        phrases.extend(phrases.is_empty().then(|| line.words.join(" ")));
        (key.clone(), phrases)
    };
    let phrases: IndexMap<String, Vec<String>> = sayings.iter().map(phrases_of).collect();
    let said = family
        .shown
        .iter()
        .filter_map(|(reply, lines)| match lines.first() {
            Some(line) => Some((*reply, &*phrases[&own_words(line, &shared).join(" ")][0])),
            None => has_value(reply).then_some((*reply, UNSAID)),
        });
    // Words that always go with one next question, or with the end, are a greeting or a goodbye.
    let mut usual = HashMap::new();
    let mut all = said.clone();
    let differ = all.any(|(reply, name)| *usual.entry(&reply.next).or_insert(name) != name);
    let is_seen = said
        .clone()
        .any(|(reply, name)| !reply.run.is_probe && name != UNSAID);
    let named = phrases.values().map(|all| (all[0].clone(), all.clone()));
    (differ && is_seen).then(|| {
        Topic::new(
            &family.shared_words(),
            TopicKind::Choice(named.collect()),
            said,
        )
    })
}

/// Whether what `family` says follows from one item of the input alone, as a unit or an operation's name does.
pub fn follows_a_key(family: &Family) -> bool {
    let (shared, count) = (family.shared_stems(), sayings(family).len());
    (0..MOST_KEYS).any(|position| {
        let said = family.shown.iter().filter_map(|(reply, lines)| {
            let mut items = reply
                .given()
                .iter()
                .flat_map(|line| line.split_whitespace());
            Some((
                items.nth(position).map(fold),
                own_words(lines.first()?, &shared),
            ))
        });
        let pairs: HashSet<_> = said.collect();
        let keys: HashSet<_> = pairs.iter().map(|(key, _)| key).collect();
        let is_word = |key: &&Option<String>| {
            key.as_ref()
                .is_some_and(|key| !key.contains(char::is_numeric))
        };
        keys.len() == pairs.len() && (keys.len() <= count || keys.iter().all(is_word))
    })
}
