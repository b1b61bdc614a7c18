//! Seeded properties of reading and judging, on transcripts that no process made.

use std::collections::BTreeMap;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::judgement::judge;
use super::observations::Observations;
use super::score::mark;
use crate::report::{CriterionResult, Status};
use crate::run::Transcript;
use crate::spec::{Case, Spec};

/// Uses every reader, and says nothing of any one assignment.
const SPEC: &str = r#"
format = 1
dialogue.good = { each.n = [3, 5], input = "{{ n }}" }
dialogue.bad = { each.n = [2, 4], input = "{{ n }}" }

[read]
block.grid = { rows = "n", columns = "n", holds = "range(n * n)" }
row.list = { holds = "range(n)" }
key.table = { labels = "range(20)" }
sign.symbol = { after = "key", likely = "key.at[n]" }
answer.verdict = { yes = "good", no = "bad", about = "odd" }
total.number = { label = "total" }
mood.choice = { glad = "well done", sad = "try again" }
heading.fields.before = "key"
heading.fields.items = { author = { labels = ["by", "name"], like = "name" }, date.like = "date", title.like = "title" }

[[criterion]]
id = "good"
points = 8
split = "checks"
dialogue = "good"
check = [
  { cells = "block", equal = "row * n + column" },
  { aligned = "block" },
  { complete = "key" },
  { aligned = "key" },
  { that = "sign == key.at[n]" },
  { says_yes = "answer" },
  { that = "total == n * n and mood == 'glad'" },
  { shows = "heading.author" },
]

[[criterion]]
id = "bad"
points = 4
split = "checks"
dialogue = "bad"
check = [{ says_no = "answer" }, { complete = "row" }, { no_grid = true }, { message = true }]

[[criterion]]
id = "wrong"
points = 5
split = "checks"
dialogue = "good"
check = [{ number = 777 }, { numbers = [7, 7, 7] }, { text = "absent" }, { exact = "absent" }, { says_no = "answer" }]
"#;

/// Asks for text and lists that the pieces of [`noise`] come near.
const PICKS: &str = r#"
format = 1

[[criterion]]
id = "picks"
points = 1
input = "name total 번 é"
cases = [{ at = 0, one = "name", other = "번" }, { at = 1, one = "total", other = "é" }]
check = [
  { text = "{{ one }}", called = "by" },
  { text = "{{ other }}" },
  { numbers = [0, 1, 2] },
  { numbers = [1, 12] },
  { number = -12 },
  { number = 0.12 },
]
"#;

/// The marks of a program that shows an opening, and then a reply to each case's line.
fn marks(spec: &str, output: impl Fn(&Case) -> [Vec<u8>; 2]) -> Vec<CriterionResult> {
    let spec = Spec::parse(spec, Path::new("spec.toml"), None).unwrap();
    let transcript = |case: &Case| {
        let [opening, reply] = output(case);
        let run = Transcript::of_output(&opening, &case.input[0].text, &reply);
        // Judged as it would be after storing.
        serde_json::from_value(serde_json::to_value(run).unwrap()).unwrap()
    };
    let runs: Vec<Transcript> = spec.cases.iter().map(transcript).collect();
    let runs = runs.iter().enumerate().collect();
    let seen = Observations {
        runs,
        ..Observations::default()
    };
    mark(&spec, Some(&judge(&spec, &seen).unwrap()), None)
}

fn statuses(output: impl Fn(&Case) -> [Vec<u8>; 2]) -> Vec<(Status, String)> {
    let marks = marks(SPEC, output).into_iter();
    marks
        .map(|mark| (mark.status, mark.score.to_string()))
        .collect()
}

#[derive(Debug, Clone)]
struct Style {
    banner: &'static str,
    prompt: &'static str,
    border: &'static str,
    between_rows: &'static str,
    colour: &'static str,
    width: usize,
}

impl Style {
    fn output(&self, case: &Case) -> [Vec<u8>; 2] {
        let Self {
            banner,
            prompt,
            border,
            between_rows,
            colour,
            width,
        } = self;
        let n = case.variables["n"].as_usize().unwrap();
        let rows = |cells: Vec<String>, length: usize| {
            let cell = |cell: &String| format!("{border}{colour}{cell:>width$}\x1b[0m");
            let row = |row: &[String]| row.iter().map(cell).collect::<String>() + border + "\n";
            cells
                .chunks(length)
                .map(row)
                .collect::<Vec<_>>()
                .join(between_rows)
        };
        let letter = |label: usize| char::from(b'a' + label as u8);
        let key = rows(
            (0..20)
                .map(|label| format!("{label}:{}", letter(label)))
                .collect(),
            10,
        );
        let counting = |end: usize| (0..end).map(|number| number.to_string()).collect();
        let reply = match n % 2 {
            1 => format!(
                "{}{colour}It is odd.\nTotal: {}\nWell done, I see a {}!\n",
                rows(counting(n * n), n),
                n * n,
                letter(n)
            ),
            _ => format!("{colour}That is not odd.\n{}", rows(counting(n), n)),
        };
        let opening = format!("{banner}\nWritten by Ada Vance\n{key}{prompt}");
        [
            opening.into_bytes(),
            format!("{between_rows}{reply}{prompt}").into_bytes(),
        ]
    }
}

fn styles() -> impl Strategy<Value = Style> {
    let one_of = |choices: &[&'static str]| prop::sample::select(choices.to_vec());
    (
        one_of(&[
            "",
            "*** Odd or not? ***",
            "CS 101 2026\n1 2 3\n4 5 6\n7 8 9",
            "\x1b[2J\x1b[H",
            "No errors: 777",
        ]),
        one_of(&[
            "",
            "? ",
            "n (1-29, 0 quits): ",
            "Is it odd? Type a number\n",
            "\n\n번호> ",
        ]),
        one_of(&["", "|", " │", "  ", "\t", "*"]),
        one_of(&["", "\n", "+----+----+\n", "\r\n\r\n", "═══════\n"]),
        one_of(&["", "\x1b[1;31m", "\x1b[38;5;200m"]),
        5..9usize,
    )
        .prop_map(
            |(banner, prompt, border, between_rows, colour, width)| Style {
                banner,
                prompt,
                border,
                between_rows,
                colour,
                width,
            },
        )
}

/// Random bytes, mixed with pieces that lead a reader further in.
fn noise() -> impl Strategy<Value = Vec<u8>> {
    let pieces = [
        "\n",
        "\n",
        " ",
        "  ",
        "\t",
        "\r",
        ":",
        "-",
        ",",
        ".",
        "1",
        "0",
        "12",
        "a",
        "I",
        "é",
        "İ",
        "번",
        "½",
        "1e999",
        "99999999999999999999",
        "0 1 2\n",
        "1:a 2:b 3:c ",
        "by ",
        "name:",
        "not odd",
        "total",
        "(y/n)",
        "\x1b[",
        "\x1b[9;99H",
        "\x1b[K",
        "\x1b[2J",
        "\x1b[A",
        "\x08",
    ];
    let piece = prop::sample::select(pieces.to_vec()).prop_map(|piece| piece.as_bytes().to_vec());
    let part = prop_oneof![5 => piece, 1 => prop::collection::vec(any::<u8>(), 0..4)];
    prop::collection::vec(part, 0..80).prop_map(|parts| parts.concat())
}

const CASES: [&str; 5] = [
    "{ n = 14, size = 'small' }",
    "{ n = 3, size = 'small' }",
    "{ n = 47, size = 'medium' }",
    "{ n = 62, size = 'medium' }",
    "{ n = 250, size = 'large' }",
];
const CRITERIA: [&str; 4] = [
    "id = 'cost'\ncheck = [{ number = 'n * 12.5', called = 'cost' }]\ndialogue = 'good'",
    "id = 'weight'\ncheck = [{ number = 'n * 3 + 1', called = 'weight' }]\ndialogue = 'good'",
    "id = 'size'\ncheck = [{ says = 'size', choices = 'named' }]\ndialogue = 'good'",
    "id = 'negative'\ncheck = [{ refuses = true }]\ninput = -2",
];

/// A spec that asks for two numbers and a class, with its cases and criteria in the given order.
fn parcel_spec(cases: &[&str], criteria: &[&str]) -> String {
    let criteria = criteria
        .iter()
        .map(|keys| format!("[[criterion]]\npoints = 1\n{keys}\n"));
    format!(
        "format = 1\ndialogue.good = {{ input = '{{{{ n }}}}', cases = [{}] }}\n\
         read.named.choice = {{ small = 'small', medium = 'medium', large = 'large' }}\n{}",
        cases.join(", "),
        criteria.collect::<String>()
    )
}

/// One of a grammar of programs for [`parcel_spec`].
#[derive(Debug, Clone)]
struct Parcels {
    labels: [&'static str; 2],
    /// How a label `L` and a value `V` are set, and what stands between two such.
    item: &'static str,
    joint: &'static str,
    weight_first: bool,
    spelling: usize,
    sentences: [&'static str; 3],
    /// A line that says nothing, with `N` for the input.
    filler: &'static str,
    fault: Fault,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Fault {
    None,
    WrongCost,
    /// A wrong cost besides, in this form, before or after the right one.
    SecondCost(&'static str, bool),
    SwappedLabels,
    SwappedSentences,
}

impl Parcels {
    fn output(&self, case: &Case) -> [Vec<u8>; 2] {
        let opening = b"Parcels, version 2\nHow many? ".to_vec();
        let Some(n) = case.variables.get("n").and_then(|n| n.as_i64()) else {
            return [opening, b"That cannot be.\nHow many? ".to_vec()];
        };
        let spelt = |value: f64| match self.spelling {
            0 => value.to_string(),
            1 => format!("${value:.2}"),
            2 => format!("{value:.2}").replace('.', ","),
            _ if value >= 1000.0 => format!("{},{:06.2}", value as i64 / 1000, value % 1000.0),
            _ => format!("{value:e}"),
        };
        let (mut labels, mut sentences) = (self.labels, self.sentences);
        let (right, wrong) = (spelt(n as f64 * 12.5), spelt(n as f64 * 11.0 + 2.0));
        let item = |label: &str, value: &str| self.item.replace('V', value).replace('L', label);
        match self.fault {
            Fault::SwappedLabels => labels.swap(0, 1),
            Fault::SwappedSentences => sentences.swap(0, 2),
            _ => {}
        }
        let cost = match self.fault {
            Fault::WrongCost => item(labels[0], &wrong),
            Fault::SecondCost(form, is_first) => {
                let [a, b] = if is_first {
                    [&wrong, &right]
                } else {
                    [&right, &wrong]
                };
                match form {
                    "or" => item(labels[0], &format!("{a} or {b}")),
                    _ => format!(
                        "{}\n{}",
                        item(labels[0], a),
                        item(&format!("{form}{}", labels[0]), b)
                    ),
                }
            }
            _ => item(labels[0], &right),
        };
        let mut items = [cost, item(labels[1], &spelt(n as f64 * 3.0 + 1.0))];
        items.rotate_left(self.weight_first.into());
        let size = ["small", "medium", "large"]
            .iter()
            .position(|size| case.variables["size"].as_str() == Some(size));
        let filler = self.filler.replace('N', &n.to_string());
        let reply = format!(
            "{filler}\n{}\n{}\nHow many? ",
            items.join(self.joint),
            sentences[size.unwrap()]
        );
        [opening, reply.into_bytes()]
    }

    fn marks(&self) -> Vec<CriterionResult> {
        marks(&parcel_spec(&CASES, &CRITERIA), |case| self.output(case))
    }

    /// Whether it deserves the points for each of [`CRITERIA`].
    fn deserves(&self) -> [bool; 4] {
        let (cost, weight) = (
            matches!(self.fault, Fault::None | Fault::SwappedSentences),
            self.fault != Fault::SwappedLabels,
        );
        [cost, weight, self.fault != Fault::SwappedSentences, true]
    }
}

fn parcels(faults: Vec<Fault>) -> impl Strategy<Value = Parcels> {
    use prop::sample::select;
    let labels = select(vec![
        ["cost", "weight"],
        ["the total cost", "its weight"],
        ["Preis", "Gewicht"],
        ["you pay", "grams"],
    ]);
    let items = select(vec!["L: V", "L = V", "L is V", "V L", "L ..... V", "L:\nV"]);
    let sentences = select(vec![
        ["It is small.", "It is medium.", "It is large."],
        ["Size: SMALL", "Size: MEDIUM", "Size: LARGE"],
        ["Klein", "Mittel", "Riesig"],
        ["It fits a bag", "It is a medium one", "It needs a van"],
    ]);
    let fillers = select(vec![
        "",
        "You typed N.",
        "=== Lab 7, 2026 ===",
        "For N parcels, at 20% tax:",
    ]);
    (
        labels,
        items,
        select(vec!["\n", "\n\n", "; "]),
        any::<bool>(),
        0..4usize,
        sentences,
        fillers,
        select(faults),
    )
        .prop_map(
            |(labels, item, joint, weight_first, spelling, sentences, filler, fault)| Parcels {
                labels,
                item,
                joint,
                weight_first,
                spelling,
                sentences,
                filler,
                fault,
            },
        )
}

fn second_costs() -> Vec<Fault> {
    let forms = ["or", "", "real "].into_iter();
    forms
        .flat_map(|form| [true, false].map(|is_first| Fault::SecondCost(form, is_first)))
        .collect()
}

fn all_faults() -> Vec<Fault> {
    let plain = [
        Fault::None,
        Fault::WrongCost,
        Fault::SwappedLabels,
        Fault::SwappedSentences,
    ];
    [&plain[..], &plain, &second_costs()].concat()
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_verdict_does_not_change_with_the_style(style in styles()) {
        let expected = [(Status::Passed, "8"), (Status::Passed, "4"), (Status::Failed, "0")];
        prop_assert_eq!(statuses(|case| style.output(case)), expected.map(|(status, score)| (status, score.to_owned())));
    }

    #[test]
    fn a_second_answer_never_leaves_a_firm_pass(program in parcels(second_costs())) {
        prop_assert_ne!(program.marks()[0].status, Status::Passed);
    }

    #[test]
    fn a_swap_never_leaves_a_firm_pass(program in parcels(vec![Fault::SwappedLabels, Fault::SwappedSentences])) {
        for (mark, is_deserved) in program.marks().iter().zip(program.deserves()) {
            prop_assert!(is_deserved || mark.status != Status::Passed, "{}", mark.id);
        }
    }

    #[test]
    fn other_words_and_spellings_never_give_a_firm_loss(program in parcels(vec![Fault::None])) {
        for mark in program.marks() {
            prop_assert!(!mark.status.is_lost(), "{}", mark.message);
        }
    }

    #[test]
    fn a_mark_does_not_depend_on_order(
        program in parcels(all_faults()),
        cases in Just(CASES.to_vec()).prop_shuffle(),
        criteria in Just(CRITERIA.to_vec()).prop_shuffle(),
    ) {
        let by_id = |marks: Vec<CriterionResult>| BTreeMap::from_iter(marks.into_iter().map(|mark| (mark.id, mark.status)));
        let shuffled = marks(&parcel_spec(&cases, &criteria), |case| program.output(case));
        prop_assert_eq!(by_id(shuffled), by_id(program.marks()));
    }

    #[test]
    fn programs_in_one_group_deserve_one_mark(program in parcels(all_faults()), fault in prop::sample::select(all_faults())) {
        let other = Parcels { fault, ..program.clone() };
        for (at, (one, two)) in program.marks().iter().zip(other.marks()).enumerate() {
            let share_a_group = one.status != Status::Passed && one.behaviour == two.behaviour;
            prop_assert!(!share_a_group || program.deserves()[at] == other.deserves()[at], "{}", one.message);
        }
    }

    #[test]
    fn any_bytes_are_judged_as_text_and_lists(replies in prop::collection::vec(noise(), 2)) {
        let output = |case: &Case| [b"In:- ".to_vec(), replies[case.variables["at"].as_usize().unwrap()].clone()];
        prop_assert_ne!(marks(PICKS, output)[0].status, Status::Passed);
    }

    #[test]
    fn any_bytes_are_judged_and_do_not_earn_it_all(opening in noise(), replies in prop::collection::vec(noise(), 6)) {
        let marks = statuses(|case| [opening.clone(), replies[case.variables["n"].as_usize().unwrap()].clone()]);
        prop_assert_ne!(marks[0].0, Status::Passed);
    }
}
