//! Whether a mutant answers differently from the solution, or only puts it differently.

use std::collections::HashSet;

use itertools::{Itertools, izip};

use super::findings::SpecFinding;
use super::mutants::uses_chance;
use crate::author::{Exchange, Run, Solution, exchanges};
use crate::language::driver::Task;
use crate::output::numbers::{SHORTEST_LIST, Source};
use crate::output::phrases::written_terms;
use crate::output::sentence::{Sentence, SlotValue};
use crate::output::wording::Wording;
use crate::spec::{Assertion, Case, Spec, Stdin};
use crate::text::shortened;

/// The first place at which two runs of one case part ways in substance.
pub struct Difference {
    /// What the program was given until then, each part under its label.
    pub given: Vec<(&'static str, String)>,
    /// What the solution does there, and what the mutant does.
    deeds: [String; 2],
}

impl Difference {
    /// How far apart the two answers are, if they are numbers.
    pub fn distance(&self) -> Option<f64> {
        distance(&self.deeds[0], &self.deeds[1]).filter(|&distance| distance > 0.0)
    }

    pub fn added_to(&self, finding: SpecFinding) -> SpecFinding {
        let [ours, theirs] = self.deeds.each_ref().map(|deed| shortened(deed, 120));
        let finding = (self.given.iter()).fold(finding, |all, (label, text)| all.with(label, text));
        finding.with("solution", &ours).with("mutant", &theirs)
    }
}

/// What many runs of the solution show about its lines.
#[derive(Default)]
pub struct Habits {
    wording: Wording,
    /// The templates of the lines that every run shows, and their words.
    constant: HashSet<String>,
    constant_words: HashSet<String>,
    /// The templates of the worded lines that only some runs show.
    occasional: HashSet<String>,
    /// The numbers that always repeat the same item of the input, each by its template and position.
    echoes: HashSet<(String, usize)>,
    pub is_random: bool,
    uses_exit_codes: bool,
}

impl Habits {
    /// A solution `varies` if it was seen to do two things with one input.
    pub fn learn(spec: &Spec, solution: &Solution, runs: &[Run], varies: bool) -> Self {
        let exits = runs.iter().filter_map(|run| run.transcript.exit_code());
        let mut assertions = spec.checks().map(|check| &check.assertion);
        let mut habits = Self {
            wording: solution.wording(),
            is_random: varies || solution.trees.iter().any(|tree| uses_chance(tree.root())),
            uses_exit_codes: !exits.map(|code| code == 0).all_equal()
                && assertions.any(|one| matches!(one, Assertion::ExitCode { .. })),
            ..Self::default()
        };
        let all = exchanges(runs, &habits.wording);
        let each = all.chunk_by(|one, next| one.index == next.index);
        // A run that still waits has yet to show the closing lines.
        let furthest = each.max_set_by_key(|run| run[0].run.transcript.ending.is_some());
        let templates = |run| HashSet::from_iter(shown(run).map(|line| line.template.clone()));
        let each = furthest.into_iter().map(templates);
        habits.constant = each.reduce(|all, own| &all & &own).unwrap_or_default();
        for line in shown(&all).filter(|line| !line.words.is_empty()) {
            if habits.constant.contains(&line.template) {
                habits.constant_words.extend(line.words.clone());
            } else {
                habits.occasional.insert(line.template.clone());
            }
            let is_echo =
                |one: &SlotValue| one.number.iter().any(|it| it.slot.source == Source::Echo);
            let echoes = line.values.iter().positions(is_echo);
            // A list is an answer, even if all its numbers were typed.
            if echoes.clone().count() < SHORTEST_LIST.max(line.values.len()) {
                (habits.echoes).extend(echoes.map(|at| (line.template.clone(), at)));
            }
        }
        habits
    }

    /// The first difference between the solution's runs of the `cases` and a mutant's.
    pub fn difference(&self, cases: &[Case], ours: &[Run], theirs: &[Run]) -> Option<Difference> {
        izip!(cases, ours, theirs)
            .find_map(|(case, ours, theirs)| self.difference_in(case, ours, theirs))
    }

    pub fn difference_in(&self, case: &Case, solution: &Run, mutant: &Run) -> Option<Difference> {
        if solution.is_same_as(mutant) {
            return None;
        }
        let at = |step: usize, deeds| {
            let given = given(case, &solution.typed()[..step]);
            Difference { given, deeds }
        };
        let read = |run| exchanges(std::slice::from_ref(run), &self.wording);
        let (ours, theirs) = (read(solution), read(mutant));
        let same_step = |one: &Exchange, next: &Exchange| one.step == next.step;
        let mut steps = ours.chunk_by(same_step).zip(theirs.chunk_by(same_step));
        if let Some((ours, theirs)) = steps.find(|(ours, theirs)| self.differ(ours, theirs)) {
            return Some(at(ours[0].step, first_unlike(ours, theirs)));
        }
        let step = solution.typed().len().min(mutant.typed().len());
        let deeds = [solution, mutant].map(|run| match run.transcript.exit_code() {
            _ if run.typed().len() > step || run.transcript.ending.is_none() => "waits for input",
            Some(code) if code != 0 && self.uses_exit_codes => "ends with an error code",
            Some(_) => "ends",
            None if run.transcript.limit().is_some() => "runs into a limit",
            None => "crashes",
        });
        (deeds[0] != deeds[1]).then(|| at(step, deeds.map(str::to_owned)))
    }

    /// Whether the mutant has another answer, says what belongs to other input, or falls silent.
    /// To leave out a heading or a prompt is free.
    fn differ(&self, ours: &[Exchange], theirs: &[Exchange]) -> bool {
        let (our_values, our_answers) = self.values(ours);
        let (_, their_answers) = self.values(theirs);
        // In a line that the solution never shows, an echo looks like an answer.
        if !is_within(&our_answers, &their_answers) || !is_within(&their_answers, &our_values) {
            return true;
        }
        let our_counts = shown(ours).counts_by(|line| &line.template);
        let their_counts = shown(theirs).counts_by(|line| &line.template);
        let words: HashSet<_> = shown(ours).flat_map(|line| &line.words).collect();
        let is_new = |word: &String| {
            word.chars().count() > 1 && !words.contains(word) && !self.constant_words.contains(word)
        };
        let says_otherwise = shown(theirs).any(|line| {
            their_counts.get(&line.template) > our_counts.get(&line.template)
                && (line.words.iter().any(is_new)
                    || !self.is_random && self.occasional.contains(&line.template))
        });
        let tells =
            |line: &Sentence| !line.words.is_empty() && !self.constant.contains(&line.template);
        let falls_silent = match ours.iter().flat_map(|reply| &reply.lines).any(tells) {
            true => !shown(theirs).any(tells) && drawing(theirs).is_empty(),
            false => drawing(ours) != drawing(theirs) && ours[0].step > 0,
        };
        says_otherwise || our_answers.is_empty() && falls_silent
    }

    /// All the values of `replies`, and those that are answers.
    /// A random program may give any answer, as long as it gives one.
    fn values<'a>(&self, replies: &'a [Exchange]) -> (Vec<&'a str>, Vec<&'a str>) {
        let (mut all, mut answers) = (Vec::new(), Vec::new());
        for reply in replies {
            for (index, line) in reply.shown().enumerate() {
                let is_prompt =
                    index == reply.lines.len() && self.constant.contains(&line.template);
                for (at, value) in line.values.iter().enumerate() {
                    let is_echo = self.echoes.contains(&(line.template.clone(), at));
                    let is_wording = value.is_literal && !line.words.is_empty();
                    let is_answer = value.number.is_none() || !(is_prompt || is_echo || is_wording);
                    all.push(if self.is_random { "?" } else { &*value.text });
                    answers.extend(all.last().filter(|_| is_answer));
                }
            }
        }
        (all, answers)
    }
}

fn shown<'a>(replies: &'a [Exchange]) -> impl Iterator<Item = &'a Sentence> {
    replies.iter().flat_map(Exchange::shown)
}

/// The lines that hold only signs, with their spacing.
fn drawing<'a>(replies: &'a [Exchange]) -> Vec<&'a String> {
    let lines = replies.iter().flat_map(|reply| &reply.lines);
    let drawn = lines.filter(|line| line.is_drawing());
    drawn.map(|line| &line.text).collect()
}

/// What `case` gives the program until these lines are `typed`, each part under its label.
fn given(case: &Case, typed: &[String]) -> Vec<(&'static str, String)> {
    let mut given = Vec::new();
    if let Some(Task::Call(call)) = &case.task {
        let mut statements = call.statements.iter().chain([&call.last]);
        given.push(("call", statements.join("; ")));
    }
    given.push(("arguments", case.args.join(" ")));
    for (name, bytes) in &case.files {
        let text = String::from_utf8_lossy(bytes);
        given.push(("file", format!("{name}: {text:?}")));
    }
    if let Some(Stdin::Text(text) | Stdin::File(text)) = &case.stdin {
        given.push(("stdin", text.escape_debug().to_string()));
    }
    let mut lines = (typed.iter()).map(|line| if line.is_empty() { "(Enter)" } else { line });
    given.push(("input", lines.join(", ")));
    given.retain(|(_, text)| !text.is_empty());
    given
}

/// Whether `values` has all the `answers`, in their order.
fn is_within(answers: &[&str], values: &[&str]) -> bool {
    let mut rest = values.iter();
    (answers.iter()).all(|answer| rest.any(|value| value == answer || is_rounding(answer, value)))
}

/// Whether two numbers are one value, spelt or rounded differently: 4 and 4.0, or 2.67 and 2.667.
fn is_rounding(one: &str, other: &str) -> bool {
    let places = [one, other].map(|text| text.split_once('.').unwrap_or_default().1.len() as i32);
    let unit = match places {
        [0, 0] => return false,
        [0, _] | [_, 0] => 0.0,
        // Languages round a half differently, so the last of several decimals is free.
        [own, theirs] if own == theirs => f64::from(own > 1) * 10_f64.powi(-own),
        [own, theirs] => 0.5 * 10_f64.powi(-own.min(theirs)),
    };
    distance(one, other).is_some_and(|distance| distance <= unit * 1.1)
}

/// The greatest difference between the numbers of two lines that have the same words.
fn distance(one: &str, other: &str) -> Option<f64> {
    let pairs = written_terms(one).into_iter().zip(written_terms(other));
    (pairs.filter(|(one, other)| one != other)).try_fold(0.0, |most: f64, (one, other)| {
        Some(most.max((one.parse::<f64>().ok()? - other.parse::<f64>().ok()?).abs()))
    })
}

fn first_unlike(ours: &[Exchange], theirs: &[Exchange]) -> [String; 2] {
    let pairs = shown(ours).zip(shown(theirs));
    let alike = pairs.take_while(|(a, b)| a.text == b.text).count();
    [ours, theirs].map(|replies| match shown(replies).nth(alike) {
        Some(line) => format!("shows `{}`", line.text),
        None if alike == 0 => "shows nothing".to_owned(),
        None => "shows nothing more".to_owned(),
    })
}
