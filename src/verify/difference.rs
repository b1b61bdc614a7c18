//! Whether a mutant answers differently from the solution, or only puts it differently.

use std::collections::{HashMap, HashSet};

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::literals::wording_of;
use super::mutants::uses_chance;
use super::recorded::{Exchange, Run, exchanges};
use crate::language::driver::Task;
use crate::output::numbers::{SHORTEST_LIST, Source};
use crate::output::phrases::written_terms;
use crate::output::sentence::Sentence;
use crate::output::wording::Wording;
use crate::source::Tree;
use crate::spec::{Assertion, Case, Spec, Stdin};

/// The first place at which two runs of one case part ways in substance.
#[derive(Debug, Clone)]
pub struct Difference {
    /// What the program was given until then, each part under its label.
    pub given: Vec<(&'static str, String)>,
    /// How far apart the two answers are, if they are numbers.
    pub distance: Option<f64>,
    pub solution: String,
    pub mutant: String,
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
    pub fn learn(spec: &Spec, trees: &[Tree], runs: &[Run]) -> Self {
        let exits = runs.iter().filter_map(|run| run.transcript.exit_code());
        let exits: HashSet<bool> = exits.map(|code| code == 0).collect();
        let mut assertions = spec.checks().map(|check| &check.assertion);
        let mut habits = Self {
            wording: wording_of(trees),
            is_random: trees.iter().any(|tree| uses_chance(tree.root())),
            uses_exit_codes: exits.len() > 1
                && assertions.any(|one| matches!(one, Assertion::ExitCode { .. })),
            ..Self::default()
        };
        let all = exchanges(runs, &habits.wording);
        let each = all.chunk_by(|one, next| one.index == next.index);
        let ended = each
            .clone()
            .filter(|run| run[0].run.transcript.ending.is_some());
        let templates = |run| HashSet::from_iter(shown(run).map(|line| line.template.clone()));
        let common = |all: HashSet<String>, own: HashSet<String>| &all & &own;
        // A run that still waits has yet to show the closing lines.
        let constant = ended.map(templates).reduce(common);
        habits.constant = (constant.or(each.map(templates).reduce(common))).unwrap_or_default();
        for line in shown(&all).filter(|line| !line.words.is_empty()) {
            if habits.constant.contains(&line.template) {
                habits.constant_words.extend(line.words.clone());
            } else {
                habits.occasional.insert(line.template.clone());
            }
            let numbers = line.values.iter().map(|value| value.number.as_ref());
            let echoes = (numbers.enumerate())
                .filter(|(_, one)| one.is_some_and(|one| one.slot.source == Source::Echo));
            let echoes: Vec<_> = echoes.map(|(at, _)| (line.template.clone(), at)).collect();
            // A list is an answer, even if all its numbers were typed.
            if echoes.len() < SHORTEST_LIST.max(line.values.len()) {
                habits.echoes.extend(echoes);
            }
        }
        habits
    }

    pub fn difference(&self, case: &Case, solution: &Run, mutant: &Run) -> Option<Difference> {
        let at = |step: usize, (ours, theirs): (String, String)| Difference {
            given: given(case, &solution.typed()[..step]),
            distance: distance(&ours, &theirs).filter(|&distance| distance > 0.0),
            solution: ours,
            mutant: theirs,
        };
        if solution.is_same_as(mutant) {
            return None;
        }
        let read = |run| exchanges(std::slice::from_ref(run), &self.wording);
        let (ours, theirs) = (read(solution), read(mutant));
        let same_step = |one: &Exchange, next: &Exchange| one.step == next.step;
        let mut steps = ours.chunk_by(same_step).zip(theirs.chunk_by(same_step));
        if let Some((ours, theirs)) = steps.find(|(ours, theirs)| self.differ(ours, theirs)) {
            return Some(at(ours[0].step, first_unlike(ours, theirs)));
        }
        let step = solution.typed().len().min(mutant.typed().len());
        let next = |run: &Run| match run.transcript.exit_code() {
            _ if run.typed().len() > step || run.transcript.ending.is_none() => "waits for input",
            Some(code) if code != 0 && self.uses_exit_codes => "ends with an error code",
            Some(_) => "ends",
            None if run.transcript.limit().is_some() => "runs into a limit",
            None => "crashes",
        };
        let (ours, theirs) = (next(solution), next(mutant));
        (ours != theirs).then(|| at(step, (ours.to_owned(), theirs.to_owned())))
    }

    /// Whether the mutant has another answer, says what belongs to other input, or falls silent.
    /// To leave out a heading or a prompt is free.
    fn differ(&self, ours: &[Exchange], theirs: &[Exchange]) -> bool {
        let (our_keys, our_answers) = self.values(ours);
        let (their_keys, their_answers) = self.values(theirs);
        let mut pairs = our_keys.iter().zip(&their_keys);
        let is_alike = our_keys.len() == their_keys.len()
            && pairs.all(|(one, other)| one == other || is_rounding(one, other));
        let mut changes = capture_diff_slices(Algorithm::Myers, &our_keys, &their_keys);
        changes.retain(|change| !is_alike && change.tag() != DiffTag::Equal);
        let answers_otherwise = changes.iter().any(|change| {
            our_answers[change.old_range()].contains(&true)
                || their_answers[change.new_range()].contains(&true)
        });

        let mut unmatched: HashMap<&String, isize> = HashMap::new();
        shown(ours).for_each(|line| *unmatched.entry(&line.template).or_default() += 1);
        let words: HashSet<_> = shown(ours).flat_map(|line| &line.words).collect();
        let is_new = |word: &String| {
            word.chars().count() > 1 && !words.contains(word) && !self.constant_words.contains(word)
        };
        let says_otherwise = shown(theirs).any(|line| {
            let left = unmatched.entry(&line.template).or_default();
            *left -= 1;
            *left < 0
                && (line.words.iter().any(is_new)
                    || !self.is_random && self.occasional.contains(&line.template))
        });

        let tells =
            |line: &Sentence| !line.words.is_empty() && !self.constant.contains(&line.template);
        let is_telling = ours.iter().flat_map(|reply| &reply.lines).any(tells);
        let is_wordless = !our_answers.contains(&true) && drawing(ours) != drawing(theirs);
        let falls_silent =
            !our_answers.contains(&true) && !shown(theirs).any(tells) && drawing(theirs).is_empty();
        answers_otherwise
            || says_otherwise
            || if is_telling {
                falls_silent
            } else {
                is_wordless && ours[0].step > 0
            }
    }

    /// What is compared of each value, and whether it is an answer.
    /// A random program may give any answer, as long as it gives one.
    fn values<'a>(&self, replies: &'a [Exchange]) -> (Vec<&'a str>, Vec<bool>) {
        let lines = replies.iter().flat_map(|reply| {
            let lines = reply.lines.iter().map(|line| (line, false));
            lines.chain(reply.prompt.iter().map(|line| (line, true)))
        });
        let mut values = (Vec::new(), Vec::new());
        for (line, is_prompt) in lines {
            let is_usual_prompt = is_prompt && self.constant.contains(&line.template);
            for (at, value) in line.values.iter().enumerate() {
                let is_echo = self.echoes.contains(&(line.template.clone(), at));
                let is_wording = value.is_literal && !line.words.is_empty();
                let is_answer =
                    value.number.is_none() || !(is_usual_prompt || is_echo || is_wording);
                values.extend([(if self.is_random { "?" } else { &*value.text }, is_answer)]);
            }
        }
        values
    }
}

/// Their lines, prompts included.
fn shown<'a>(replies: &'a [Exchange]) -> impl Iterator<Item = &'a Sentence> {
    (replies.iter()).flat_map(|reply| reply.lines.iter().chain(&reply.prompt))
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
        let statements = call.statements.iter().chain([&call.last]);
        given.push(("call", Vec::from_iter(statements.cloned()).join("; ")));
    }
    given.push(("arguments", case.args.join(" ")));
    for (name, bytes) in &case.files {
        let text = String::from_utf8_lossy(bytes);
        given.push(("file", format!("{name}: {text:?}")));
    }
    if let Some(Stdin::Text(text) | Stdin::File(text)) = &case.stdin {
        given.push(("stdin", text.escape_debug().to_string()));
    }
    let lines = (typed.iter()).map(|line| if line.is_empty() { "(Enter)" } else { line });
    given.push(("input", Vec::from_iter(lines).join(", ")));
    given.retain(|(_, text)| !text.is_empty());
    given
}

/// Whether two numbers are one value, spelt or rounded differently: 4 and 4.0, or 2.67 and 2.667.
fn is_rounding(one: &str, other: &str) -> bool {
    let places = |text: &str| {
        text.split_once('.')
            .map_or(0, |(_, rest)| rest.len() as i32)
    };
    let unit = match (places(one), places(other)) {
        (0, 0) => return false,
        (0, _) | (_, 0) => 0.0,
        // Languages round a half differently, so the last of several decimals is free.
        (own, theirs) if own == theirs => f64::from(own > 1) * 10_f64.powi(-own),
        (own, theirs) => 0.5 * 10_f64.powi(-own.min(theirs)),
    };
    distance(one, other).is_some_and(|distance| distance <= unit * 1.1)
}

/// The greatest difference between the numbers of two lines that have the same words.
fn distance(one: &str, other: &str) -> Option<f64> {
    let pairs = written_terms(one).into_iter().zip(written_terms(other));
    let mut distances = pairs.map(|(one, other)| match one == other {
        true => Some(0.0),
        false => Some((one.parse::<f64>().ok()? - other.parse::<f64>().ok()?).abs()),
    });
    distances.try_fold(0.0, |most: f64, next| Some(most.max(next?)))
}

fn first_unlike(ours: &[Exchange], theirs: &[Exchange]) -> (String, String) {
    let lines =
        |replies| Vec::from_iter(shown(replies).map(|line| format!("shows `{}`", line.text)));
    let (ours, theirs) = (lines(ours), lines(theirs));
    let alike = ours
        .iter()
        .zip(&theirs)
        .take_while(|(one, other)| one == other)
        .count();
    let nothing = if alike == 0 {
        "shows nothing"
    } else {
        "shows nothing more"
    };
    let line = |lines: &[String]| lines.get(alike).map_or(nothing, String::as_str).to_owned();
    (line(&ours), line(&theirs))
}
