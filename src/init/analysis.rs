//! From the replies of a solution to the topics that a student's program must show too.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use super::choices::{self, complains, refuses};
use super::drawings;
use super::family::{self, Family};
use super::situation::{MenuChoice, Situation};
use super::spelling::spelt_out;
use super::topic::{Topic, TopicKind};
use super::values::ValueFinder;
use crate::output::sentence::Sentence;
use crate::text::quoted;
use crate::verify::recorded::Exchange;

/// More lines than this that no run shows are not listed.
const MOST_UNSEEN: usize = 6;

type Situations<'a> = IndexMap<Situation<'a>, Vec<Exchange<'a>>>;

/// The topics, with their answers in the first `own` runs. The others are probes.
pub fn topics(
    situations: &Situations,
    own: usize,
    finder: ValueFinder,
    warnings: &mut Vec<String>,
) -> Vec<Topic> {
    let mut topics: Vec<Topic> = Vec::new();
    let mut remarks = Remarks::default();
    // To repeat the input is the task only where there is no other answer, or in a file.
    for echoes_count in [false, true] {
        topics.clear();
        for (situation, replies) in situations {
            let mut analysis = Analysis {
                situations,
                menu: situation.choice.as_ref(),
                replies,
                topics: Vec::new(),
            };
            let echoes_count = echoes_count || situation.file.is_some();
            analysis.read(
                ValueFinder {
                    echoes_count,
                    ..finder
                },
                &mut remarks,
            );
            for mut topic in analysis.topics {
                topic.answers.retain(|(run, _), _| *run < own);
                match topics.iter_mut().find(|known| known.continues_in(&topic)) {
                    Some(known) => {
                        known.tolerance = known.tolerance.max(topic.tolerance);
                        known.answers.extend(topic.answers);
                    }
                    None => topics.extend((!topic.answers.is_empty()).then_some(topic)),
                }
            }
        }
        topics.sort_by_key(is_complaint);
        if !topics.iter().all(is_complaint) {
            break;
        }
    }
    find_picks(&mut topics);
    // A last line that brings no answer is there to end the program.
    let ends = situations.values().flatten().filter(|reply| {
        let is_answered = topics.iter().any(|topic| topic.is_in(reply));
        reply.index < own && reply.is_in_loop && reply.next.is_none() && !is_answered
    });
    let ends = Topic::new(&["ends"], TopicKind::Ends, ends.map(|reply| (reply, true)));
    topics.extend((!ends.answers.is_empty()).then_some(ends));
    warnings.extend(remarks.warnings(situations));
    topics
}

fn is_complaint(topic: &Topic) -> bool {
    matches!(topic.kind, TopicKind::Message | TopicKind::Refusal)
}

/// Lines that depend on the input, and that no case asks for.
#[derive(Default)]
struct Remarks {
    /// A warning for each that a probe brings, under its words.
    probed: IndexMap<Vec<String>, String>,
    /// Those that stand beside a choice at times.
    stray: IndexSet<String>,
}

impl Remarks {
    fn add(&mut self, family: &Family, said: &[Topic]) {
        let (probes, mut own): (Vec<_>, Vec<_>) = family
            .shown
            .iter()
            .partition(|(reply, _)| reply.run.is_probe);
        for (reply, lines) in probes {
            for line in lines.iter().filter(|line| !line.words.is_empty()) {
                let (text, given) = (quoted(&line.text), quoted(&reply.given().join(", ")));
                let warning = format!("no run makes it say {text}; the input {given} would");
                self.probed.entry(line.words.clone()).or_insert(warning);
            }
        }
        own.retain(|(reply, _)| said.iter().any(|topic| topic.is_in(reply)));
        if own.iter().any(|(_, lines)| lines.is_empty()) {
            let first = own.iter().find_map(|(_, lines)| lines.first());
            self.stray.extend(
                first
                    .filter(|line| line.is_fixed())
                    .map(|line| quoted(&line.text)),
            );
        }
    }

    fn warnings(mut self, situations: &Situations) -> impl Iterator<Item = String> {
        let own = situations
            .values()
            .flatten()
            .filter(|reply| !reply.run.is_probe);
        let seen: HashSet<_> = own
            .flat_map(|reply| &reply.lines)
            .map(|line| &line.words)
            .collect();
        self.probed.retain(|words, _| !seen.contains(words));
        let stray = self.stray.into_iter();
        let stray =
            stray.map(|line| format!("no check asks for {line}, which only some input brings"));
        self.probed.into_values().take(MOST_UNSEEN).chain(stray)
    }
}

/// Marks each text that is picked from a list of the same reply, as the best of a class is.
fn find_picks(topics: &mut [Topic]) {
    let is_text = |topic: &Topic| matches!(topic.kind, TopicKind::Text { .. });
    for at in 0..topics.len() {
        let is_listed = |(place, own): (_, &toml::Value)| {
            let texts = topics
                .iter()
                .filter(|other| is_text(other) && other.file == topics[at].file);
            let mut lists = texts.filter_map(|other| other.answers.get(place)?.as_array());
            lists.any(|list| list.contains(own))
        };
        if is_text(&topics[at]) && topics[at].answers.iter().all(is_listed) {
            topics[at].kind = TopicKind::Pick;
        }
    }
}

/// The replies of one situation, and what has been found in them so far.
struct Analysis<'a> {
    situations: &'a Situations<'a>,
    menu: Option<&'a MenuChoice>,
    replies: &'a [Exchange<'a>],
    topics: Vec<Topic>,
}

impl Analysis<'_> {
    /// Finds the values, then the choices, then the complaints.
    fn read(&mut self, finder: ValueFinder, remarks: &mut Remarks) {
        let mut worded = Vec::new();
        for family in family::find(self.replies) {
            // A complaint may quote a limit or the input, which no student need repeat.
            let plain = family.without(complains);
            let mut values = finder.topics(&plain);
            if let Some(text) = spelt_out(&plain, &values) {
                values.retain(|topic| {
                    plain.is_table() && matches!(topic.kind, TopicKind::Numbers { .. })
                });
                values.push(text);
            } else if !family.is_list
                && (values.is_empty()
                    || plain.has_words_behind() && !choices::follows_a_key(&plain))
            {
                // Other words only label a value, and are the student's to choose.
                worded.push(family);
            }
            self.topics.extend(values);
        }
        self.topics.extend(drawings::bars(self.replies));
        if self.topics.is_empty() {
            self.topics.extend(drawings::picture(self.replies));
        }
        if self.replies[0].file.is_some() {
            return;
        }
        let choices = Vec::from_iter(worded.iter().map(|family| self.choice(family)));
        let is_checked = Vec::from_iter(choices.iter().map(Option::is_some));
        let said = Vec::from_iter(choices.into_iter().flatten());
        for (family, is_checked) in worded.iter().zip(is_checked) {
            remarks.add(family, if is_checked { &[] } else { &said });
        }
        let is_said = |reply: &Exchange| said.iter().any(|topic| topic.is_in(reply));
        let refused = self.replies.iter().filter(|reply| !is_said(reply));
        let refused = refused.filter(|reply| self.is_refusal(reply, &said));
        let (last, others): (Vec<_>, Vec<_>) =
            refused.map(|reply| (reply, true)).partition(|(reply, _)| {
                reply.next.is_none() && !reply.is_in_loop && !self.has_value(reply)
            });
        self.topics.extend(said);
        self.topics.extend([
            Topic::new(&["refusal"], TopicKind::Refusal, last.into_iter()),
            Topic::new(&["bad", "input"], TopicKind::Message, others.into_iter()),
        ]);
    }

    fn has_value(&self, reply: &Exchange) -> bool {
        self.topics.iter().any(|topic| topic.is_in(reply))
    }

    fn choice(&self, family: &Family) -> Option<Topic> {
        // A student need not confirm that a menu's item was done.
        if let Some(verdict) = choices::verdict(family).filter(|_| self.menu.is_none()) {
            return Some(verdict);
        }
        let plain = family.without(refuses);
        let shown = plain.shown.iter().filter(|(_, lines)| !lines.is_empty());
        let mut shown = shown.map(|(reply, _)| reply);
        // Where one input alone gets past, as in a guessing game, the other lines are clues to it.
        let answered = self.replies.iter().filter(|reply| self.has_value(reply));
        let keys = Vec::from_iter(answered.map(|reply| reply.given().last()));
        let is_sought = keys.len() > 1 && keys.iter().all(|key| *key == keys[0]);
        // Whatever their reasons, such lines are messages, and a student may have one for them all.
        let is_beside_value = shown.clone().any(|reply| self.has_value(reply));
        let stands_in = !is_beside_value
            && (!keys.is_empty() || shown.clone().all(|reply| self.is_held_up(reply, &[])));
        let only_confirms = shown.all(|reply| !reply.is_last() && !reply.is_in_loop)
            && choices::follows_a_key(&plain);
        if stands_in && !is_sought || only_confirms {
            return None;
        }
        let own: HashSet<&String> = family.all().map(|line| &line.template).collect();
        let replies = self.situations.values().flatten();
        let lines = replies.flat_map(|reply| reply.lines.iter().chain(&reply.prompt));
        let others = lines.filter(|line| !own.contains(&line.template));
        let elsewhere = others.flat_map(Sentence::stems).collect();
        let is_remark = is_beside_value && plain.all().all(Sentence::is_fixed);
        choices::categories(
            family,
            |reply| is_remark && self.has_value(reply),
            &elsewhere,
        )
    }

    /// Whether other input gets further than `reply` does: to an answer, or in silence to the next question.
    fn is_held_up(&self, reply: &Exchange, said: &[Topic]) -> bool {
        let stops = reply.next.is_none() && !reply.is_in_loop;
        self.replies.iter().any(|other| {
            let is_answered = self.has_value(other) || said.iter().any(|topic| topic.is_in(other));
            let goes_on = other.lines.is_empty() && other.next.is_some();
            is_answered && (stops || other.next.is_some() == reply.next.is_some())
                || goes_on && (stops || reply.next == reply.question)
        })
    }

    /// Whether `reply` complains, or has only words of its own where other input gets further.
    fn is_refusal(&self, reply: &Exchange, said: &[Topic]) -> bool {
        let is_occasional = self.replies.iter().any(|other| other.next != reply.next);
        let mut lines = reply
            .lines
            .iter()
            .chain(reply.prompt.iter().filter(|_| is_occasional));
        let has = |other: &Exchange, line: &Sentence| {
            other.lines.iter().any(|own| own.template == line.template)
        };
        let is_message = |line: &Sentence| {
            let mut others = self.replies.iter();
            let denies = refuses(line) && !others.clone().all(|other| has(other, line));
            !line.is_drawing()
                && !others.any(|other| self.has_value(other) && has(other, line))
                && (denies
                    || self.menu == Some(&MenuChoice::Unknown)
                    || self.is_held_up(reply, said))
        };
        lines.any(complains) || !self.has_value(reply) && reply.lines.iter().any(is_message)
    }
}
