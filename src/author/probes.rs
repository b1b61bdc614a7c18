//! Inputs that no case has. They show what a solution's output depends on, and where a mutant differs.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use anyhow::Result;
use itertools::Itertools;

use super::case_values::{CaseValues, identity, number_in};
use super::run::Run;
use super::solution::keywords;
use crate::build::Programs;
use crate::source::Node;
use crate::spec::{Case, Spec, Target};

/// How many probes are made of every solution.
pub const PROBES: usize = 60;
/// The most cases, values of a case and constants that probes are made from.
/// It keeps the work small for a spec with thousands of values.
const MOST_SOURCES: usize = 24;

// How a probe differs from the case that it came from.
const BOUND: &str = "the solution's bounds";
const KEYWORD: &str = "the solution's keywords";
const ZERO: &str = "zero";
const NEGATIVE: &str = "negative numbers";
const EMPTY: &str = "empty input";
const EQUAL: &str = "equal values";
const ORDER: &str = "another order";
const LENGTH: &str = "another length";
const SIZE: &str = "smaller and larger numbers";
const NEAR: &str = "neighbouring numbers";
const CASE: &str = "another letter case";
pub const KINDS: [&str; 11] = [
    BOUND, ZERO, NEGATIVE, EMPTY, EQUAL, ORDER, LENGTH, SIZE, NEAR, CASE, KEYWORD,
];
/// The kinds that a constant of the source brings.
pub const AT_CONSTANTS: [&str; 3] = [BOUND, EQUAL, KEYWORD];

pub struct Probe {
    pub kind: &'static str,
    /// The index of the case that it came from.
    pub origin: usize,
    pub case: Case,
    /// It is unlike all the spec's cases, so the assignment may rule it out.
    pub is_outside: bool,
}

/// The probes of `spec`, with the `kinds` taking turns. Some put the constants of `code` in each place.
pub fn near<'a>(
    spec: &'a Spec,
    code: &[Node],
    kinds: &[&'static str],
) -> impl Iterator<Item = Probe> + use<'a> {
    let scripted = spec.cases.iter().enumerate().filter(|(_, case)| {
        let is_test = case.target.has_driver() && case.target != Target::Calls;
        !is_test && spec.dialogues[&case.dialogue].play.is_none()
    });
    let mut origins = Vec::from_iter(scripted.map(|(at, case)| (at, CaseValues::of(spec, case))));
    let numbers = origins.iter().flat_map(|(_, values)| values.numbers());
    let (least, most) = numbers.minmax().into_option().unwrap_or_default();
    fastrand::Rng::with_seed(0).shuffle(&mut origins);
    // Within a kind, each change comes once in a dialogue before any comes twice.
    let (mut rounds, mut queues) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
    for (origin, values) in origins.iter().take(MOST_SOURCES) {
        for (index, (kind, changed)) in changes(values, code).into_iter().enumerate() {
            let round = rounds.entry((&spec.cases[*origin].dialogue, kind, index));
            let round = *round.and_modify(|n| *n += 1).or_insert(0);
            (queues.entry(kind).or_default()).push((round, kind, *origin, changed));
        }
    }
    let mut all = Vec::new();
    for mut queue in kinds.iter().filter_map(|kind| queues.remove(kind)) {
        fastrand::Rng::with_seed(0).shuffle(&mut queue);
        all.extend(queue.into_iter().sorted_by_key(|(round, ..)| *round));
    }
    let all = in_turns(all, |&(_, kind, ..)| kind).into_iter();
    let mut known: HashSet<String> = spec.cases.iter().map(identity).collect();
    all.filter_map(move |(_, kind, origin, values)| {
        let case = values.applied_to(spec, &spec.cases[origin])?;
        let is_within = |number: &f64| (least..=most).contains(number);
        known.insert(identity(&case)).then(|| Probe {
            is_outside: [EMPTY, EQUAL, LENGTH, CASE, KEYWORD].contains(&kind)
                || !values.numbers().iter().all(is_within),
            kind,
            origin,
            case,
        })
    })
}

/// The first of the `items` with each key, then the second of each, and so on.
pub fn in_turns<T, K: Hash + Eq>(items: Vec<T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let mut turns: HashMap<K, usize> = HashMap::new();
    let mut turn = |item: &T| *turns.entry(key(item)).and_modify(|n| *n += 1).or_default();
    let queued = items.into_iter().map(|item| (turn(&item), item));
    Vec::from_iter(
        queued
            .sorted_by_key(|(turn, _)| *turn)
            .map(|(_, item)| item),
    )
}

/// Each change to `values`, with its kind.
fn changes(values: &CaseValues, code: &[Node]) -> Vec<(&'static str, CaseValues)> {
    let constants = code.iter().filter_map(|node| number_in(node.text()));
    let constants = constants.unique_by(|one| one.to_bits()).take(MOST_SOURCES);
    let bounds = Vec::from_iter(constants.flat_map(|one| [one, one - 1.0, one + 1.0]));
    // These reach a bound on the average, or on any other value between the numbers.
    let all_at = |&bound: &f64| (EQUAL, values.with_numbers(|_, _| bound));
    let mut changes = bounds.iter().map(all_at).collect_vec();
    changes.push((NEGATIVE, values.with_numbers(|_, old| -old.abs())));
    let numbers = values.numbers();
    let count = numbers.len();
    for (index, &old) in numbers.iter().enumerate().take(MOST_SOURCES) {
        let news = [
            (ZERO, 0.0),
            (NEGATIVE, -old.abs()),
            (EQUAL, numbers[(index + 1) % count]),
            (SIZE, old / 2.0),
            (SIZE, old * 2.0),
            (SIZE, old * 10.0),
            (NEAR, old - 1.0),
            (NEAR, old + 1.0),
        ];
        for (kind, new) in bounds.iter().map(|&bound| (BOUND, bound)).chain(news) {
            let changed = values.with_numbers(|at, old| if at == index { new } else { old });
            changes.push((kind, changed));
        }
    }
    for keyword in keywords(code).into_iter().take(MOST_SOURCES) {
        let each = values.with_each_text(|_| keyword.into()).take(MOST_SOURCES);
        changes.extend(each.map(|changed| (KEYWORD, changed)));
    }
    // The same values from another start: by whole rows, if they could be rows of equal length.
    let row = (1..=count.isqrt()).rfind(|&length| count.is_multiple_of(length));
    for shift in row.into_iter().flat_map(|row| [row, count - row]) {
        let rotated = values.with_numbers(|at, _| numbers[(at + shift) % count]);
        changes.push((ORDER, rotated));
    }
    let texts: [(_, fn(&str) -> _); 5] = [
        (EMPTY, |_| String::new()),
        (CASE, str::to_uppercase),
        (CASE, str::to_lowercase),
        (CASE, capitalised),
        (ORDER, |text| text.split(' ').rev().join(" ")),
    ];
    for (kind, change) in texts {
        let each = values.with_each_text(change).take(MOST_SOURCES);
        changes.extend(each.map(|changed| (kind, changed)));
    }
    let lists: [(_, fn(&mut Vec<_>)); 4] = [
        (EMPTY, Vec::clear),
        (LENGTH, |list| list.truncate(1)),
        (LENGTH, |list| list.insert(0, toml::Value::clone(&list[0]))),
        (ORDER, |list| list.reverse()),
    ];
    for (kind, change) in lists {
        changes.extend(values.with_each_list(change).map(|changed| (kind, changed)));
    }
    changes
}

fn capitalised(text: &str) -> String {
    let mut rest = text.chars();
    let first = rest.next().into_iter().flat_map(char::to_uppercase);
    first.chain(rest).collect()
}

/// Some probes, with the solution's run of each.
pub struct ProbeRuns {
    /// The spec with the probes in place of its cases.
    pub spec: Spec,
    pub runs: Vec<(Probe, Run)>,
}

impl ProbeRuns {
    pub fn record(spec: &Spec, solution: &Programs, all: Vec<Probe>, jobs: usize) -> Result<Self> {
        let mut spec = spec.clone();
        spec.cases = all.iter().map(|probe| probe.case.clone()).collect();
        let mut runs = Run::all(&spec, solution, jobs)?;
        runs.iter_mut().for_each(|run| run.is_probe = true);
        let runs = all.into_iter().zip(runs).collect();
        Ok(Self { spec, runs })
    }

    /// The runs of the spec's `cases`, followed by those of the probes that go as their case does.
    /// One that stops early, or goes on, has been given its lines at the wrong questions.
    pub fn after(&self, cases: &[Run]) -> Vec<Run> {
        let ends = |run: &Run| run.transcript.ending.is_some();
        let usual = self.runs.iter().filter(|(probe, run)| {
            let is_whole = run.transcript.took_all_input && !run.transcript.was_cut_short();
            is_whole && ends(run) == ends(&cases[probe.origin])
        });
        Vec::from_iter(cases.iter().chain(usual.map(|(_, run)| run)).cloned())
    }
}
