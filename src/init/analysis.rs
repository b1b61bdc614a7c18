//! From the replies of a solution to the topics that a student's program must show too.

use std::collections::HashSet;

use indexmap::IndexMap;
use itertools::Itertools;

use super::drawings;
use super::family::{self, Family};
use super::observe::Observed;
use super::situation::{self, UNKNOWN_ITEM};
use super::topic::{Topic, TopicKind, answer};
use super::values::ValueFinder;
use super::words::{self, complains, follows_a_key, refuses};
use crate::author::{Exchange, Run, Solution, exchanges, keywords};
use crate::output::sentence::Sentence;
use crate::output::wording::Wording;
use crate::source::Node;
use crate::text::{fold, quoted};

/// More lines than this that no case asks for are not listed.
const MOST_REMARKS: usize = 8;

/// A warning for each line that depends on the input and that no case asks for, under its words.
type Remarks = IndexMap<Vec<String>, String>;

/// The topics, with their answers in the given runs.
pub fn topics(
    seen: &Observed,
    solution: Option<&Solution>,
    warnings: &mut Vec<String>,
) -> Vec<Topic> {
    let solution = solution.filter(|one| !one.trees.is_empty());
    let code = solution.map(Solution::code).unwrap_or_default();
    let texts = |run: &Run| (run.given.join("\n"), run.transcript.lines.join("\n"));
    let guess = || Wording::guess(seen.runs[..seen.inputs.len()].iter().map(texts));
    let wording = solution.map_or_else(guess, Solution::wording);
    let is_sort =
        |one: &Node| one.is_token() && !one.is_comment() && fold(one.text()).contains("sort");
    let sorts = code.is_empty() || code.iter().any(is_sort);
    let replies = steady_replies(seen, &wording, warnings);
    let situations = situation::group(replies, &keywords(&code), !seen.files.is_empty());
    let all = situations.iter().flatten().collect_vec();

    let (mut topics, mut remarks) = (Vec::<Topic>::new(), Remarks::new());
    let is_complaint = |one: &Topic| matches!(one.kind, TopicKind::Message | TopicKind::Refusal);
    // To repeat the input is the task only where there is no other answer, or in a file.
    for echoes_count in [false, true] {
        topics.clear();
        for replies in &situations {
            let finder = ValueFinder {
                wording: &wording,
                echoes_count: echoes_count || replies[0].file.is_some(),
                sorts,
            };
            let analysis = Analysis {
                all: &all,
                replies,
                values: Vec::new(),
            };
            for mut topic in analysis.read(finder, &mut remarks) {
                topic.answers.retain(|(run, _), _| *run < seen.inputs.len());
                match topics.iter_mut().find(|known| known.continues_in(&topic)) {
                    Some(known) => {
                        known.tolerance = known.tolerance.max(topic.tolerance);
                        known.answers.extend(topic.answers);
                    }
                    None => topics.extend((!topic.answers.is_empty()).then_some(topic)),
                }
            }
        }
        if !topics.iter().all(is_complaint) {
            break;
        }
    }
    topics.sort_by_key(is_complaint);
    find_picks(&mut topics);
    warnings.extend(remarks.into_values().take(MOST_REMARKS));
    let own = Vec::from_iter(all.into_iter().filter(|reply| !reply.run.is_probe));
    // A last line that brings no answer is there to end the program, unless chance decides that.
    let mut last = own.clone();
    last.retain(|one| {
        one.is_in_loop && one.next.is_none() && !answer(&topics, one) && seen.is_steady(one.run)
    });
    let ends = Topic::new(
        &["ends"],
        TopicKind::Ends,
        last.iter().map(|&one| (one, true)),
    );
    topics.extend((!last.is_empty()).then_some(ends));
    topics.extend(unanswered(&own, &topics, seen, warnings));
    topics
}

/// The replies, without each kind of line that differs when its run is made again at another time.
fn steady_replies<'a>(
    seen: &'a Observed,
    wording: &Wording,
    warnings: &mut Vec<String>,
) -> Vec<Exchange<'a>> {
    let mut replies = exchanges(&seen.runs, wording);
    let mut unsteady = HashSet::new();
    for reply in replies.iter().filter(|reply| !reply.run.is_probe) {
        for line in &reply.lines {
            if seen.unsteady.contains(&line.text) && unsteady.insert(line.template.clone()) {
                let words = Some(line.words.join(" ")).filter(|words| !words.is_empty());
                let what = words.map_or("an answer".into(), |words| quoted(&words));
                let name = &seen.inputs[reply.index].name;
                warnings.push(format!(
                    "{what} in {name} changes with the clock or by chance, so it is not checked"
                ));
            }
        }
    }
    for reply in &mut replies {
        (reply.lines).retain(|line| {
            !unsteady.contains(&line.template) && !seen.unsteady.contains(&line.text)
        });
    }
    replies
}

/// A run that has no answer may be asked for word by word, if it is a test or takes no input.
fn unanswered(
    own: &[&Exchange],
    topics: &[Topic],
    seen: &Observed,
    warnings: &mut Vec<String>,
) -> Option<Topic> {
    let places = topics.iter().flat_map(|topic| topic.answers.keys());
    let answered: HashSet<usize> = places.map(|(run, _)| *run).collect();
    let openings = own.iter().filter(|one| one.step == 0 && one.file.is_none());
    let mut texts = Vec::new();
    for &reply in openings.filter(|reply| !answered.contains(&reply.index)) {
        let name = &seen.inputs[reply.index].name;
        let is_fixed = reply.next.is_none() && seen.is_steady(reply.run);
        let lines = Vec::from_iter(reply.lines.iter().map(|line| line.text.trim()));
        warnings.push(if is_fixed && !lines.is_empty() {
            texts.push((reply, lines));
            format!("nothing in {name} was seen to be worked out, so all its words are asked for")
        } else {
            format!("{name} is left out: no answer to its input was found")
        });
    }
    (!texts.is_empty()).then(|| Topic::new(&["text"], TopicKind::Text, texts))
}

/// Marks each text that is picked from a list of the same reply, as the best of a class is.
fn find_picks(topics: &mut [Topic]) {
    for at in 0..topics.len() {
        let is_like = |one: &&Topic| one.kind == TopicKind::Text && one.file == topics[at].file;
        let is_listed = |(place, own): (_, &toml::Value)| {
            let texts = topics.iter().filter(is_like);
            let mut lists = texts.filter_map(|other| other.answers.get(place)?.as_array());
            lists.any(|list| list.contains(own))
        };
        if topics[at].kind == TopicKind::Text && topics[at].answers.iter().all(is_listed) {
            (topics[at].kind, topics[at].any_order) = (TopicKind::Pick, false);
        }
    }
}

/// The replies of one situation among `all`, and the values that have been found in them.
struct Analysis<'a> {
    all: &'a [&'a Exchange<'a>],
    replies: &'a [Exchange<'a>],
    values: Vec<Topic>,
}

impl Analysis<'_> {
    /// Finds the values, then the choices, then the complaints.
    fn read(mut self, finder: ValueFinder, remarks: &mut Remarks) -> Vec<Topic> {
        let mut worded = Vec::new();
        for family in family::find(self.replies) {
            // A complaint may quote a limit or the input, which no student need repeat.
            let plain = family.without(complains);
            let mut values = finder.topics(&plain);
            if let Some(text) = words::spelt_out(&plain, &values) {
                values.retain(|topic| plain.is_table() && topic.kind == TopicKind::Numbers);
                values.push(text);
            } else if !family.is_list
                && (values.is_empty() || plain.has_words_behind() && !follows_a_key(&plain))
            {
                // Other words only label a value, and are the student's to choose.
                worded.push(family);
            }
            self.values.extend(values);
        }
        self.values.extend(drawings::bars(self.replies));
        if self.values.is_empty() {
            self.values.extend(drawings::picture(self.replies));
        }
        if self.replies[0].file.is_some() {
            return self.values;
        }
        let choices = worded.iter().map(|one| self.choice(one)).collect_vec();
        let are_checked = choices.iter().map(Option::is_some).collect_vec();
        let said = choices.into_iter().flatten().collect_vec();
        for (family, is_checked) in worded.iter().zip(are_checked) {
            self.remark_on(family, if is_checked { &[] } else { &said }, remarks);
        }
        let refused =
            (self.replies.iter()).filter(|one| !answer(&said, one) && self.is_refusal(one, &said));
        let (last, others): (Vec<_>, Vec<_>) = (refused.map(|reply| (reply, true)))
            .partition(|(reply, _)| stops(reply) && !self.has_value(reply));
        self.values.extend(said);
        self.values.extend([
            Topic::new(&["refusal"], TopicKind::Refusal, last),
            Topic::new(&["bad", "input"], TopicKind::Message, others),
        ]);
        self.values
    }

    /// Warns of the lines of `family` that only probes bring, or that stand beside the `said` at times.
    fn remark_on(&self, family: &Family, said: &[Topic], remarks: &mut Remarks) {
        let own = self.all.iter().filter(|reply| !reply.run.is_probe);
        let seen = HashSet::<_>::from_iter(own.flat_map(|one| &one.lines).map(|line| &line.words));
        let is_beside = |reply: &Exchange| !reply.run.is_probe && answer(said, reply);
        let is_stray = (family.shown.iter()).any(|(one, lines)| is_beside(one) && lines.is_empty());
        for (reply, line) in family.said().filter(|(_, line)| !line.words.is_empty()) {
            let text = quoted(&line.text);
            let warning = if !seen.contains(&line.words) {
                let given = quoted(&reply.given().join(", "));
                format!("no run makes it say {text}; the input {given} would")
            } else if is_stray && is_beside(reply) && line.is_fixed() {
                format!("no check asks for {text}, which only some input brings")
            } else {
                continue;
            };
            remarks.entry(line.words.clone()).or_insert(warning);
        }
    }

    fn has_value(&self, reply: &Exchange) -> bool {
        answer(&self.values, reply)
    }

    fn choice(&self, family: &Family) -> Option<Topic> {
        // A student need not confirm that a menu's item was done.
        if let Some(verdict) = words::verdict(family).filter(|_| self.replies[0].item.is_none()) {
            return Some(verdict);
        }
        let plain = family.without(refuses);
        let shown = || plain.said().map(|(reply, _)| reply);
        // Where one input alone gets past, as in a guessing game, the other lines are clues to it.
        let answered = self.replies.iter().filter(|reply| self.has_value(reply));
        let keys = answered.map(|reply| reply.given().last()).collect_vec();
        let is_sought = keys.len() > 1 && keys.iter().all_equal();
        // Whatever their reasons, such lines are messages, and a student may have one for them all.
        let is_beside_value = shown().any(|reply| self.has_value(reply));
        let stands_in = !is_beside_value
            && (!keys.is_empty() || shown().all(|reply| self.is_held_up(reply, &[])));
        let only_confirms =
            shown().all(|reply| !reply.is_last() && !reply.is_in_loop) && follows_a_key(&plain);
        if stands_in && !is_sought || only_confirms {
            return None;
        }
        let own: HashSet<&String> = family.all().map(|line| &line.template).collect();
        let lines = self.all.iter().flat_map(|reply| reply.shown());
        let others = lines.filter(|line| !own.contains(&line.template));
        let elsewhere = others.flat_map(Sentence::stems).collect();
        let is_remark = is_beside_value && plain.all().all(Sentence::is_fixed);
        words::categories(&plain, |one| is_remark && self.has_value(one), &elsewhere)
    }

    /// Whether other input gets further than `reply` does: to an answer, or in silence to the next question.
    fn is_held_up(&self, reply: &Exchange, said: &[Topic]) -> bool {
        self.replies.iter().any(|other| {
            let is_answered = self.has_value(other) || answer(said, other);
            let goes_on = other.lines.is_empty() && other.next.is_some();
            is_answered && (stops(reply) || other.next.is_some() == reply.next.is_some())
                || goes_on && (stops(reply) || reply.next == reply.question)
        })
    }

    /// Whether `reply` complains, or has only words of its own where other input gets further.
    fn is_refusal(&self, reply: &Exchange, said: &[Topic]) -> bool {
        let is_occasional = self.replies.iter().any(|other| other.next != reply.next);
        let prompt = reply.prompt.iter().filter(|_| is_occasional);
        let is_message = |line: &Sentence| {
            let has = |one: &Exchange| one.lines.iter().any(|own| own.template == line.template);
            !line.is_drawing()
                && !self
                    .replies
                    .iter()
                    .any(|one| has(one) && self.has_value(one))
                && (refuses(line) && !self.replies.iter().all(has)
                    || reply.item.as_deref() == Some(UNKNOWN_ITEM)
                    || self.is_held_up(reply, said))
        };
        reply.lines.iter().chain(prompt).any(complains)
            || !self.has_value(reply) && reply.lines.iter().any(is_message)
    }
}

/// Whether the program ends with `reply`, and never came back to a question.
fn stops(reply: &Exchange) -> bool {
    reply.next.is_none() && !reply.is_in_loop
}
