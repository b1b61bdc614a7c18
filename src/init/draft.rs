//! Writing a spec from the solution's answers.

use super::answers::{Answer, Run};
use super::messages::{self, Verdicts};
use crate::read::numbers::{Notation, in_line};
use crate::text::shortened;

const INTRODUCTION: &str = "
# Each [[criterion]] is a row of the rubric, made from what the solution answered. Prompts, wording
# and spacing are left to the student. Give each its own id, title and points, and a `hint`.
# In a check, `after = 2` reads the reply to the second line of input; without it, the last.
# `label = [\"total\", \"sum\"]` beside a `number` asks for one of those words next to it.
";

pub fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// Quotes text so that the spec does not take it for a template.
fn verbatim(text: &str) -> String {
    if !text.contains("{{") && !text.contains("{%") {
        return quoted(text);
    }
    quoted(&text.replace('{', "{{ '{' }}"))
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

pub fn input_of(lines: &[String]) -> String {
    format!(
        "input = {}\n",
        list(lines.iter().map(|line| verbatim(line)))
    )
}

/// The tables of a spec, to follow its heading.
pub fn tables(mut runs: Vec<Run>) -> String {
    let mut text = INTRODUCTION.to_owned();
    let verdicts = messages::take_verdicts(&mut runs);
    let is_plain = |run: &Run| {
        !run.answers
            .iter()
            .any(|(_, answer)| matches!(answer, Answer::Message(_)))
    };
    // With good runs to compare with, any new text will do as a complaint.
    let has_good_runs = verdicts.is_some() || runs.iter().any(is_plain);
    let keywords = if has_good_runs {
        Vec::new()
    } else {
        messages::all(&runs)
    };
    if let Some(verdicts) = verdicts {
        text += &verdict_tables(&verdicts);
    }
    for (index, run) in runs.iter().enumerate() {
        text += &criterion(index + 1, run, &keywords);
    }
    text
}

fn criterion(number: usize, run: &Run, keywords: &[Vec<String>]) -> String {
    let title = match &run.input[..] {
        [] => "Shows the answer".to_owned(),
        lines => format!("Answers {}", shortened(&lines.join(", "), 40)),
    };
    let mut text = format!(
        "\n[[criterion]]\nid = \"run-{number}\"\ntitle = {}\npoints = 1\n",
        quoted(&title)
    );
    text += &input_of(&run.input);
    text += "check = [\n";
    for (step, answer) in &run.answers {
        let after = if *step == run.input.len() {
            String::new()
        } else {
            format!(", after = {step}")
        };
        let (assertion, comment) = assertion(answer, keywords);
        text += &format!("  {{ {assertion}{after} }},{comment}\n");
    }
    let last_line_quits = run.answers.iter().all(|(step, _)| *step < run.input.len());
    if run.ends && last_line_quits {
        text += "  { ends = true },\n";
    }
    text + "]\n"
}

/// A check's keys, and a comment where it takes something from the solution that may be free.
fn assertion(answer: &Answer, keywords: &[Vec<String>]) -> (String, &'static str) {
    match answer {
        Answer::Number(number) => (
            format!("number = {}{}", value(number), tolerance([number])),
            "",
        ),
        Answer::Numbers(numbers) => {
            let values = list(numbers.iter().map(|number| value(number)));
            (format!("numbers = {values}{}", tolerance(numbers)), "")
        }
        Answer::Words(words) => (
            format!("text = {}", list(words.iter().map(|word| verbatim(word)))),
            "",
        ),
        Answer::Drawing(lines) => {
            let lines = lines
                .iter()
                .map(|line| format!("    {},\n", verbatim(line)));
            (
                format!("exact = [\n{}  ]", lines.collect::<String>()),
                "  # spaces count here",
            )
        }
        Answer::Message(_) if keywords.is_empty() => {
            ("message = true".to_owned(), "  # in any words")
        }
        Answer::Message(words) => {
            let keyword = verbatim(&messages::keyword(words, keywords));
            (
                format!("any_text = [{keyword}]"),
                "  # the solution's word: add others that you accept",
            )
        }
    }
}

/// Spells a number for TOML: with no leading zeros, and as a float if it is too large for an integer.
fn value(number: &str) -> String {
    let read = || {
        in_line(0, number, Notation::Ungrouped)
            .first()
            .map_or(0.0, |one| one.value)
    };
    match number.parse::<i64>() {
        Ok(whole) => whole.to_string(),
        Err(_) => format!("{:?}", read()),
    }
}

/// The `tolerance` key for these numbers. Students print more or fewer decimals.
fn tolerance<'a>(numbers: impl IntoIterator<Item = &'a String>) -> &'static str {
    let decimals = numbers
        .into_iter()
        .filter_map(|number| Some(number.split_once('.')?.1.len()));
    match decimals.max() {
        None => "",
        Some(1) => ", tolerance = 0.05",
        Some(_) => ", tolerance = 0.01",
    }
}

fn verdict_tables(verdicts: &Verdicts) -> String {
    let about = list(
        verdicts
            .about
            .iter()
            .map(|word| quoted(&word.to_lowercase())),
    );
    let mut text = format!(
        "\n# A yes or a no in any words, learnt from each program's replies to the two dialogues.\n\
         [read]\nverdict.verdict = {{ yes = \"yes\", no = \"no\", about = {about} }}\n"
    );
    for (name, runs) in [("yes", &verdicts.yes), ("no", &verdicts.no)] {
        let cases = runs.iter().map(|run| {
            format!(
                "  {{ given = {} }},\n",
                list(run.input.iter().map(|line| quoted(line)))
            )
        });
        text += &format!(
            "\n[dialogue.{name}]\ninput = [\"{{{{ given }}}}\"]\ncases = [\n{}]\n\n\
             [[criterion]]\nid = \"says-{name}\"\ntitle = \"Says {name} when it should\"\npoints = {}\n\
             split = \"cases\"\ndialogue = \"{name}\"\ncheck = [{{ says_{name} = \"verdict\" }}]\n",
            cases.collect::<String>(),
            runs.len(),
        );
    }
    text
}
