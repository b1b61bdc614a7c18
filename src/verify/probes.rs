//! Inputs that no case has, on which a mutant may differ from the solution.

use std::collections::{BTreeMap, HashSet};

use super::case_values::{CaseValues, identity};
use super::mutants::is_string;
use crate::source::Node;
use crate::spec::{Case, Spec, Target};

/// The most cases, values of a case and constants that probes are made from.
/// It keeps the work small for a spec with thousands of values.
const MOST_SOURCES: usize = 24;

/// How a probe differs from the case that it came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProbeKind {
    /// A constant of the solution, or its neighbour.
    Bound,
    Zero,
    Negative,
    Empty,
    Equal,
    Order,
    Length,
    Size,
    Near,
    LetterCase,
    /// A string that the solution compares with.
    Keyword,
}

impl ProbeKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bound => "the solution's bounds",
            Self::Zero => "zero",
            Self::Negative => "negative numbers",
            Self::Empty => "empty input",
            Self::Equal => "equal values",
            Self::Order => "another order",
            Self::Length => "another length",
            Self::Size => "smaller and larger numbers",
            Self::Near => "neighbouring numbers",
            Self::LetterCase => "another letter case",
            Self::Keyword => "the solution's keywords",
        }
    }
}

pub struct Probe {
    pub kind: ProbeKind,
    /// The index of the case that it came from.
    pub origin: usize,
    pub case: Case,
    /// It is unlike all the spec's cases, so the assignment may rule it out.
    pub is_outside: bool,
}

/// The numbers and strings that some code mentions.
#[derive(Default)]
pub struct Constants {
    numbers: Vec<f64>,
    pub strings: Vec<String>,
}

impl Constants {
    pub fn in_code<'a>(code: impl Iterator<Item = Node<'a>>) -> Self {
        let mut found = Self::default();
        for node in code {
            if let Ok(number) = node.text().parse::<f64>()
                && number.is_finite()
                && !found.numbers.contains(&number)
            {
                found.numbers.push(number);
            } else if (is_string(node) || node.kind().starts_with("char")) && is_compared(node) {
                let text = node.text().trim_matches(['"', '\'']);
                found.strings.push(text.to_owned());
            }
        }
        found.numbers.truncate(MOST_SOURCES);
        found.strings.truncate(MOST_SOURCES);
        found
    }
}

fn is_compared(literal: Node) -> bool {
    let mut outwards = literal.ancestors();
    literal.parent_kind().contains("case")
        || literal.parent_kind() == "switch_label"
        || outwards.any(|outer| outer.role() == "condition")
}

/// Makes probes from the cases of one spec.
pub struct Prober<'a> {
    spec: &'a Spec,
    /// Some of the cases, each by its index.
    origins: Vec<(usize, CaseValues)>,
    /// The least and the greatest number in any case.
    range: (f64, f64),
    known: HashSet<String>,
}

impl<'a> Prober<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        let cases = spec.cases.iter().enumerate();
        let scripted = cases.filter(|(_, case)| {
            let is_test = case.target.has_driver() && case.target != Target::Calls;
            !is_test && spec.dialogues[&case.dialogue].play.is_none()
        });
        let mut origins: Vec<_> = scripted
            .map(|(at, case)| (at, CaseValues::of(spec, case)))
            .collect();
        let numbers = origins.iter().flat_map(|(_, values)| values.numbers());
        let range = numbers.fold((f64::MAX, f64::MIN), |(least, most), number| {
            (least.min(number), most.max(number))
        });
        fastrand::Rng::with_seed(0).shuffle(&mut origins);
        origins.truncate(MOST_SOURCES);
        Self {
            spec,
            origins,
            range,
            known: spec.cases.iter().map(identity).collect(),
        }
    }

    /// Up to `count` probes, with every kind taking its turn.
    pub fn of_every_kind(&self, constants: &Constants, count: usize) -> Vec<Probe> {
        self.choose(count, |values| {
            [at_constants(values, constants), of_other_kinds(values)].concat()
        })
    }

    /// Up to `count` probes that put `constants`, or their neighbours, in each place.
    pub fn at_constants(&self, constants: &Constants, count: usize) -> Vec<Probe> {
        self.choose(count, |values| at_constants(values, constants))
    }

    /// Takes from each kind in turn. Within a kind, each change comes once before any comes twice.
    fn choose(&self, count: usize, changes: impl Fn(&CaseValues) -> Vec<Change>) -> Vec<Probe> {
        let mut kinds: BTreeMap<ProbeKind, Vec<_>> = BTreeMap::new();
        let mut rounds: BTreeMap<_, usize> = BTreeMap::new();
        for (origin, values) in &self.origins {
            let dialogue = &self.spec.cases[*origin].dialogue;
            for (index, (kind, changed)) in changes(values).into_iter().enumerate() {
                let round = rounds.entry((dialogue, kind, index)).or_default();
                *round += 1;
                let queue = kinds.entry(kind).or_default();
                queue.push((*round, *origin, changed));
            }
        }
        let mut queued = Vec::new();
        for (kind, mut queue) in kinds {
            fastrand::Rng::with_seed(0).shuffle(&mut queue);
            queue.sort_by_key(|(round, ..)| *round);
            let turns = queue.into_iter().enumerate();
            queued.extend(turns.map(|(turn, (_, origin, changed))| (turn, kind, origin, changed)));
        }
        queued.sort_by_key(|(turn, ..)| *turn);
        let mut seen = HashSet::new();
        let probes = queued.into_iter().filter_map(|(_, kind, origin, changed)| {
            let case = changed.applied_to(self.spec, &self.spec.cases[origin])?;
            let identity = identity(&case);
            (!self.known.contains(&identity) && seen.insert(identity)).then(|| Probe {
                is_outside: self.is_outside(kind, &changed),
                kind,
                origin,
                case,
            })
        });
        probes.take(count).collect()
    }

    fn is_outside(&self, kind: ProbeKind, values: &CaseValues) -> bool {
        use ProbeKind::*;
        let in_range = |number: &f64| (self.range.0..=self.range.1).contains(number);
        matches!(kind, Empty | Equal | Length | LetterCase | Keyword)
            || !values.numbers().iter().all(in_range)
    }
}

type Change = (ProbeKind, CaseValues);

fn with_number(values: &CaseValues, index: usize, new: f64) -> CaseValues {
    values.with_numbers(|at, old| if at == index { new } else { old })
}

fn at_constants(values: &CaseValues, constants: &Constants) -> Vec<Change> {
    let mut changes = Vec::new();
    let count = values.numbers().len().min(MOST_SOURCES);
    let bounds = constants.numbers.iter();
    for bound in bounds.flat_map(|&constant| [constant, constant - 1.0, constant + 1.0]) {
        let each = (0..count).map(|index| with_number(values, index, bound));
        changes.extend(each.map(|changed| (ProbeKind::Bound, changed)));
        // This reaches a bound on the average, or on any other value between the numbers.
        changes.push((ProbeKind::Equal, values.with_numbers(|_, _| bound)));
    }
    for index in 0..values.texts().len().min(MOST_SOURCES) {
        let each = (constants.strings.iter()).map(|string| values.with_text(index, string));
        changes.extend(each.map(|changed| (ProbeKind::Keyword, changed)));
    }
    changes
}

fn of_other_kinds(values: &CaseValues) -> Vec<Change> {
    use ProbeKind::*;
    let numbers = values.numbers();
    let mut changes = vec![(Negative, values.with_numbers(|_, old| -old.abs()))];
    for (index, &old) in numbers.iter().enumerate().take(MOST_SOURCES) {
        let news = [
            (Zero, 0.0),
            (Negative, -old.abs()),
            (Equal, numbers[(index + 1) % numbers.len()]),
            (Size, old / 2.0),
            (Size, old * 2.0),
            (Size, old * 10.0),
            (Near, old - 1.0),
            (Near, old + 1.0),
        ];
        changes.extend(news.map(|(kind, new)| (kind, with_number(values, index, new))));
    }
    // The same values from another start: by whole rows, if they could be rows of equal length.
    let count = numbers.len();
    let row = (1..=count.isqrt()).rfind(|&length| count.is_multiple_of(length));
    for shift in row.into_iter().flat_map(|row| [row, count - row]) {
        let rotated = values.with_numbers(|at, _| numbers[(at + shift) % count]);
        changes.push((Order, rotated));
    }
    for (index, old) in values.texts().iter().enumerate().take(MOST_SOURCES) {
        let backwards = Vec::from_iter(old.split(' ').rev()).join(" ");
        let news = [
            (Empty, String::new()),
            (LetterCase, old.to_uppercase()),
            (LetterCase, old.to_lowercase()),
            (LetterCase, capitalised(old)),
            (Order, backwards),
        ];
        changes.extend(news.map(|(kind, new)| (kind, values.with_text(index, &new))));
    }
    let lists: [(_, fn(&mut Vec<_>)); 4] = [
        (Empty, Vec::clear),
        (Length, |list| list.truncate(1)),
        (Length, |list| list.insert(0, toml::Value::clone(&list[0]))),
        (Order, |list| list.reverse()),
    ];
    for (kind, change) in lists {
        let each = values.with_each_list(change).into_iter();
        changes.extend(each.map(|changed| (kind, changed)));
    }
    changes
}

fn capitalised(text: &str) -> String {
    let mut rest = text.chars();
    let first = rest.next().into_iter().flat_map(char::to_uppercase);
    first.chain(rest).collect()
}
