//! Seeded properties of reading and judging, on transcripts that no process made.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Judge, mark};
use crate::report::Status;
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

fn statuses(output: impl Fn(&Case) -> [Vec<u8>; 2]) -> Vec<(Status, String)> {
    let spec = Spec::parse(SPEC, Path::new("spec.toml"), None).unwrap();
    let transcript = |case: &Case| {
        let [opening, reply] = output(case);
        let run = Transcript::of_output(&opening, &case.input[0].text, &reply);
        // Judged as it would be after storing.
        serde_json::from_value(serde_json::to_value(run).unwrap()).unwrap()
    };
    let runs: Vec<Transcript> = spec.cases.iter().map(transcript).collect();
    let judge = Judge::new(&spec, runs.iter().enumerate().collect(), None);
    let marks = mark(&spec, Some((&judge, &judge.outcomes().unwrap())), None);
    marks
        .into_iter()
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

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_verdict_does_not_change_with_the_style(style in styles()) {
        let expected = [(Status::Passed, "8"), (Status::Passed, "4"), (Status::Failed, "0")];
        prop_assert_eq!(statuses(|case| style.output(case)), expected.map(|(status, score)| (status, score.to_owned())));
    }

    #[test]
    fn any_bytes_are_judged_and_do_not_earn_it_all(opening in noise(), replies in prop::collection::vec(noise(), 6)) {
        let marks = statuses(|case| [opening.clone(), replies[case.variables["n"].as_usize().unwrap()].clone()]);
        prop_assert_ne!(marks[0].0, Status::Passed);
    }
}
