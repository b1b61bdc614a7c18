//! A program's yes and no, learnt from how its replies to known good and known bad input differ.
//!
//! Lines that name the subject are read by their wording, checked against that contrast. Where
//! there are none, the contrast sorts the replies, and wording only settles which sort is yes.

use std::collections::BTreeMap;

use super::polarity::{self, Polarity, Strength};
use super::prompts::is_pause;
use super::{Passage, Span};
use crate::text::signature;

/// A verdict is looked for in this many lines; more are a flood.
const MOST_LINES: usize = 500;
/// Shares of runs are floats: a share above `ALL` is every run, and a difference below `NONE` is none.
const ALL: f64 = 0.999;
const NONE: f64 = 1e-9;
/// A line follows the input if it is shown in this much more of the good runs than of the bad.
const CLEAR_LEAN: f64 = 0.3;

/// One run's reply.
pub struct Sample<'a> {
    pub passage: Passage<'a>,
    /// What a correct program says here, if the spec tells.
    pub expected: Option<bool>,
    /// The program asked for more, so the reply may only be a complaint.
    pub waits: bool,
    /// It crashed or was stopped, so it may never have come to a verdict.
    pub cut_short: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Verdict {
    /// `None` where the replies differ but nothing settles which is the yes.
    pub yes: Option<bool>,
    pub span: Span,
}

pub struct Verdicts {
    pub each: Vec<Option<Verdict>>,
    /// Good and bad input all got one verdict.
    pub uniform: bool,
}

/// What is known of one line's wording, over all the runs.
#[derive(Debug, Clone, Copy, Default)]
struct Phrase {
    polarity: Polarity,
    /// The shares of the good and of the bad runs that show it.
    in_good: f64,
    in_bad: f64,
    length: usize,
    /// It is shown in a good run together with the best sign of a good run.
    beside_marker: bool,
}

impl Phrase {
    fn lean(&self) -> f64 {
        self.in_good - self.in_bad
    }

    fn is_everywhere(&self) -> bool {
        self.in_good.min(self.in_bad) > ALL
    }

    fn is_known(&self) -> bool {
        self.in_good + self.in_bad > 0.0
    }
}

type Reply = Vec<(String, Span)>;

struct Model {
    phrases: BTreeMap<String, Phrase>,
    /// The lines that lean most to good runs, and most to bad ones.
    marker: Option<String>,
    counter_marker: Option<String>,
}

pub fn find(samples: &[Sample], about: &[String]) -> Verdicts {
    let mut phrases: BTreeMap<String, Phrase> = BTreeMap::new();
    let mut replies: Vec<Reply> = Vec::new();
    for sample in samples {
        let mut reply = Reply::new();
        for (line, text) in sample.passage.written().take(MOST_LINES) {
            let polarity = polarity::of(text, about);
            // The sign is part of the key, since a face or a mark may be all that differs.
            let key = format!(
                "{}{}",
                signature(text),
                ["-", "", "+"][(polarity.sign + 1) as usize]
            );
            let is_idle = is_pause(text) || sample.cut_short && polarity.sign == 0;
            if !key.is_empty() && (!is_idle || polarity.is_on_subject()) {
                phrases.entry(key.clone()).or_insert(Phrase {
                    polarity,
                    length: key.len(),
                    ..Phrase::default()
                });
                reply.push((key, Span::line(line, text)));
            }
        }
        replies.push(reply);
    }
    let group = |good: bool| {
        let taught = samples
            .iter()
            .zip(&replies)
            .filter(move |(sample, _)| sample.expected == Some(good));
        taught
            .map(|(_, reply)| reply)
            .filter(|reply| !reply.is_empty())
            .collect::<Vec<_>>()
    };
    let model = Model::learn(phrases, &group(true), &group(false));
    let mut each: Vec<Option<Verdict>> = samples
        .iter()
        .zip(&replies)
        .map(|(sample, reply)| model.read(reply, sample.waits))
        .collect();

    // A program that sorts its input perfectly is seldom wholly inverted, so only plain words show it.
    let pairs = samples.iter().zip(&each);
    let mut said =
        pairs.filter_map(|(sample, verdict)| Some((sample.expected?, verdict.as_ref()?.yes)));
    let is_inverted =
        said.clone().next().is_some() && said.all(|(expected, yes)| yes == Some(!expected));
    if is_inverted && model.marker.is_some() && !model.speaks_plainly() {
        each.iter_mut()
            .flatten()
            .for_each(|verdict| verdict.yes = None);
    }

    let taught = || {
        samples
            .iter()
            .zip(&each)
            .filter_map(|(sample, verdict)| Some((sample.expected?, verdict.as_ref()?.yes)))
    };
    let answers = |good: bool| taught().any(|(expected, _)| expected == good);
    let first = taught().next().and_then(|(_, yes)| yes);
    let uniform =
        answers(true) && answers(false) && first.is_some() && taught().all(|(_, yes)| yes == first);
    Verdicts { each, uniform }
}

fn shows(reply: &Reply, key: &str) -> bool {
    reply.iter().any(|(own, _)| own == key)
}

impl Model {
    fn learn(mut phrases: BTreeMap<String, Phrase>, good: &[&Reply], bad: &[&Reply]) -> Self {
        let share = |replies: &[&Reply], key: &str| {
            replies.iter().filter(|reply| shows(reply, key)).count() as f64
                / replies.len().max(1) as f64
        };
        for (key, phrase) in &mut phrases {
            (phrase.in_good, phrase.in_bad) = (share(good, key), share(bad, key));
        }
        let leaning = |side: f64| {
            let rank = |phrase: &Phrase| {
                (
                    (side * phrase.lean() / NONE).round() as i64,
                    phrase.polarity.strength,
                    phrase.polarity.sign.abs(),
                )
            };
            let leaning = phrases
                .iter()
                .filter(|(_, phrase)| side * phrase.lean() > NONE);
            leaning
                .max_by_key(|(_, phrase)| rank(phrase))
                .map(|(key, _)| key.clone())
        };
        let (marker, counter_marker) = (leaning(1.0), leaning(-1.0));
        for reply in good
            .iter()
            .filter(|reply| marker.as_ref().is_some_and(|marker| shows(reply, marker)))
        {
            for (key, _) in reply.iter() {
                phrases
                    .entry(key.clone())
                    .and_modify(|phrase| phrase.beside_marker = true);
            }
        }
        Self {
            phrases,
            marker,
            counter_marker,
        }
    }

    fn phrase(&self, key: &Option<String>) -> Phrase {
        key.as_ref()
            .map_or_else(Phrase::default, |key| self.phrases[key])
    }

    fn read(&self, reply: &Reply, waits: bool) -> Option<Verdict> {
        let lines = reply.iter().map(|(key, span)| (self.phrases[key], *span));
        let lines: Vec<(Phrase, Span)> = lines
            .filter(|(phrase, _)| phrase.is_known() || !waits)
            .collect();
        let (telling, constant): (Vec<_>, Vec<_>) = lines
            .into_iter()
            .partition(|(phrase, _)| !phrase.is_everywhere());
        let mut varying = self
            .phrases
            .values()
            .filter(|phrase| phrase.is_known() && !phrase.is_everywhere());
        if varying.any(|phrase| phrase.polarity.is_on_subject()) {
            return self
                .by_wording(&telling)
                .or_else(|| self.without_subject(&telling));
        }
        let by_strength = |least: Strength| {
            let strong = constant.iter().chain(&telling).filter(|(phrase, _)| {
                phrase.polarity.strength >= least && phrase.polarity.sign != 0
            });
            strong
                .max_by_key(|(phrase, _)| (phrase.polarity.strength, -phrase.polarity.sign))
                .map(|(phrase, span)| Verdict {
                    yes: Some(phrase.polarity.sign > 0),
                    span: *span,
                })
        };
        let is_clear_cut = self.phrase(&self.marker).lean() > ALL && self.orientation().is_some();
        match by_strength(Strength::Statement) {
            Some(verdict) if !is_clear_cut => Some(verdict),
            _ if self.marker.is_some() || self.counter_marker.is_some() => {
                self.by_contrast(&telling)
            }
            _ => by_strength(if waits {
                Strength::Mention
            } else {
                Strength::Mood
            }),
        }
    }

    /// The last line on the subject counts, but an explanation that only goes with the other verdict does not.
    fn by_wording(&self, lines: &[(Phrase, Span)]) -> Option<Verdict> {
        let on_subject = || {
            lines
                .iter()
                .rev()
                .filter(|(phrase, _)| phrase.polarity.is_on_subject())
        };
        let agreement: f64 = self
            .on_subject()
            .map(|phrase| phrase.lean() * f64::from(phrase.polarity.sign))
            .sum();
        let direction = if agreement < -NONE { -1.0 } else { 1.0 };
        let fits = |(phrase, _): &&(Phrase, Span)| {
            direction * phrase.lean() * f64::from(phrase.polarity.sign) > NONE
        };
        let &(phrase, span) = on_subject().find(fits).or_else(|| on_subject().next())?;

        let marker = self.phrase(&self.marker);
        let one_sided = self
            .on_subject()
            .all(|other| other.polarity.sign == phrase.polarity.sign);
        let yes = match phrase.polarity.sign > 0 {
            // Two wordings that follow the input, with no known negation: the longer one holds it.
            true if one_sided && marker.polarity.is_on_subject() && marker.lean() > CLEAR_LEAN => {
                let counter = self.phrase(&self.counter_marker);
                let is_shorter = counter.polarity.is_on_subject()
                    && counter.length < marker.length
                    && counter.polarity.strength == marker.polarity.strength;
                let leans_bad = lines
                    .iter()
                    .any(|(line, _)| line.lean() < 0.0 && !line.beside_marker);
                (!is_shorter).then_some(!leans_bad)
            }
            false if one_sided && marker.polarity.is_on_subject() && marker.lean() > ALL => None,
            yes => Some(yes),
        };
        Some(Verdict { yes, span })
    }

    /// Whether a line that follows the input is a bare yes or no, or a statement about the subject.
    fn speaks_plainly(&self) -> bool {
        let mut telling = self
            .phrases
            .values()
            .filter(|phrase| phrase.lean().abs() > NONE);
        telling.any(|phrase| {
            matches!(
                phrase.polarity.strength,
                Strength::Bare | Strength::Statement
            )
        })
    }

    fn on_subject(&self) -> impl Iterator<Item = &Phrase> {
        self.phrases.values().filter(|phrase| {
            phrase.is_known() && !phrase.is_everywhere() && phrase.polarity.is_on_subject()
        })
    }

    /// A reply that does not name the subject, from a program that does so at other times.
    fn without_subject(&self, lines: &[(Phrase, Span)]) -> Option<Verdict> {
        let has_yes = self.on_subject().any(|phrase| phrase.polarity.sign > 0);
        let refuses = |(phrase, _): &&(Phrase, Span)| {
            !phrase.beside_marker && (phrase.lean() < 0.0 || phrase.polarity.sign < 0)
        };
        let accepts = |(phrase, _): &&(Phrase, Span)| {
            phrase.lean() > 0.0
                && (phrase.in_bad == 0.0 || phrase.in_good > ALL)
                && (!has_yes || phrase.polarity.sign > 0)
        };
        let verdict = |yes, line: Option<&(Phrase, Span)>| {
            line.map(|&(_, span)| Verdict {
                yes: Some(yes),
                span,
            })
        };
        verdict(false, lines.iter().rfind(refuses))
            .or_else(|| verdict(true, lines.iter().rfind(accepts)))
            .or_else(|| {
                verdict(
                    false,
                    lines.iter().rfind(|(phrase, _)| !phrase.beside_marker),
                )
            })
    }

    fn by_contrast(&self, lines: &[(Phrase, Span)]) -> Option<Verdict> {
        let most = |side: f64, fits: fn(&Phrase) -> bool| {
            let leaning = lines
                .iter()
                .filter(|(phrase, _)| side * phrase.lean() > NONE && fits(phrase));
            leaning.max_by(|a, b| (side * a.0.lean()).total_cmp(&(side * b.0.lean())))
        };
        let (like_good, &(_, span)) = match most(-1.0, |phrase| !phrase.beside_marker) {
            Some(line) => (false, line),
            None => (true, most(1.0, |_| true)?),
        };
        Some(Verdict {
            yes: self
                .orientation()
                .map(|good_is_yes| like_good == good_is_yes),
            span,
        })
    }

    /// Whether the reply that good input tends to get is the yes.
    fn orientation(&self) -> Option<bool> {
        let weight = |key| self.phrase(key).polarity.weight();
        let difference = weight(&self.marker) - weight(&self.counter_marker);
        let both_refuse = weight(&self.marker) < 0 && weight(&self.counter_marker) < 0;
        (difference != 0 && !both_refuse).then_some(difference > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wording_settles_which_reply_is_the_yes() {
        for (to_good, to_bad, good_is_yes) in [
            ("It is prime", "It is not prime", Some(true)),
            ("Prime", "Composite", Some(true)),
            ("Ja", "Nein", Some(true)),
            ("It is not prime", "It is prime", Some(false)),
            ("No", "Yes", Some(false)),
            ("It is not composite", "It is composite", None),
            ("It has divisors", "It has no divisors", None),
            ("Zork", "Blip", None),
        ] {
            let lines = [[to_good.to_owned()], [to_bad.to_owned()]];
            let sample = |at: usize| Sample {
                passage: Passage::all(&lines[at]),
                expected: Some(at == 0),
                waits: false,
                cut_short: false,
            };
            let found = find(&[sample(0), sample(1)], &["prim".into()]);
            assert_eq!(
                found.each[0].unwrap().yes,
                good_is_yes,
                "{to_good} / {to_bad}"
            );
        }
    }
}
