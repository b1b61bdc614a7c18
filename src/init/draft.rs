//! Writes topics as the tables of a spec: a criterion for each, and dialogues of the cases that they judge.
//!
//! An answer in the middle of a run gets a case that stops there, so that checks read the last reply.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;
use itertools::Itertools;
use toml::Value;

use super::inputs::Input;
use super::observe::{Observed, list, quoted};
use super::topic::TopicKind::*;
use super::topic::{Topic, listed};
use crate::spec::RUN_VARIABLES;

const INTRODUCTION: &str = "
# Each case is an input with the answers to it, and each [[criterion]] a row of the rubric, with a
# point for each case. Prompts, wording, spacing and the order of results are left to the student.
# Add cases, and give each criterion its own title, points and `hint`.
";

/// Of one topic in one run, this many of the first answers and as many of the last become cases.
const MOST_AT_EACH_END: usize = 6;

/// Names that mean something else in a case or in an expression.
const RESERVED: [&str; 17] = [
    "given", "title", "hidden", "solution", "returned", "range", "loop", "in", "is", "not", "and",
    "or", "if", "else", "true", "false", "none",
];

/// The name of a topic, and `false` where it is a verdict and the answer is no.
type Subject<'a> = (&'a str, bool);

/// A dialogue of the draft: the cases that show the same subjects.
#[derive(Default)]
struct CaseList<'a> {
    name: String,
    subjects: Vec<Subject<'a>>,
    ends_input: bool,
    /// The answers of each case under what it gives the program, both as TOML.
    cases: IndexMap<String, String>,
}

/// Gives each input that is refused early the rest of the shortest other one, since a student's program
/// may ask all its questions before it complains.
pub fn complete_refused(inputs: &mut [Input], topics: &[Topic]) {
    let refusals = topics.iter().filter(|topic| topic.kind == Refusal);
    let refused = Vec::from_iter(refusals.flat_map(|one| one.answers.keys().map(|(run, _)| *run)));
    let others = (0..inputs.len()).filter(|run| !refused.contains(run));
    let good = (others.map(|run| inputs[run].lines.clone())).min_by_key(Vec::len);
    for run in refused {
        let rest = good.iter().flatten().skip(inputs[run].lines.len());
        inputs[run].lines.extend(rest.cloned());
    }
}

/// Names the `topics`, and writes them as the tables that follow a spec's heading.
pub fn tables(topics: &mut [Topic], seen: &Observed) -> String {
    let mut taken = HashSet::new();
    (topics.iter_mut()).for_each(|topic| topic.name = unique(name_of(topic), &mut taken));
    let (dialogues, mut text) = (dialogues(topics, seen), INTRODUCTION.to_owned());
    for one in &dialogues {
        let case = |(input, answers)| format!("  {{ given = {input}{answers} }},\n");
        let cases: String = one.cases.iter().map(case).collect();
        let (name, keys) = (&one.name, seen.keys(one.ends_input));
        text += &format!("\n[dialogue.{name}]\n{keys}cases = [\n{cases}]\n");
    }
    let readers: String = (topics.iter().filter_map(|one| reader(one, &dialogues))).collect();
    if !readers.is_empty() {
        text += &format!("\n[read]\n{readers}");
    }
    text.extend(topics.iter().map(|topic| criterion(topic, &dialogues)));
    text
}

fn dialogues<'a>(topics: &'a [Topic], seen: &Observed) -> Vec<CaseList<'a>> {
    let mut cases: BTreeMap<(usize, usize), IndexMap<Subject, String>> = BTreeMap::new();
    for topic in topics {
        for (run, all) in &topic.answers.iter().chunk_by(|((run, _), _)| *run) {
            let (all, whole) = (all.collect_vec(), seen.inputs[run].lines.len());
            let last = all.iter().rev().take(MOST_AT_EACH_END);
            for &(&(_, step), value) in all.iter().take(MOST_AT_EACH_END).chain(last) {
                let typed = if topic.is_anywhere { whole } else { step };
                let subject = (&*topic.name, value.as_bool() != Some(false));
                (cases.entry((run, typed)).or_default()).insert(subject, written(topic, value));
            }
        }
    }
    let mut all: IndexMap<_, CaseList> = IndexMap::new();
    for ((run, typed), answers) in cases {
        let ends_input = seen.ends_input && typed == seen.inputs[run].lines.len();
        let subjects = answers.keys().copied().collect_vec();
        let own = all.entry((subjects.clone(), ends_input)).or_default();
        (own.subjects, own.ends_input) = (subjects, ends_input);
        (own.cases).insert(seen.given(run, typed), answers.values().join(""));
    }
    // A dialogue is named for what sets it apart: the subjects that the fewest others have.
    let counts = all.values().flat_map(|one| one.subjects.clone()).counts();
    let mut taken = HashSet::new();
    for one in all.values_mut() {
        let rarest = one.subjects.iter().sorted_by_key(|subject| counts[subject]);
        let part = |&(name, yes): &Subject| format!("{}{name}", if yes { "" } else { "not_" });
        let parts = rarest.map(part).collect_vec();
        let mut names = (1..=parts.len()).map(|count| parts[..count].join("_and_"));
        let free = names.find(|name| !taken.contains(name));
        one.name = unique(free.unwrap_or(format!("{}_alone", parts[0])), &mut taken);
    }
    all.into_values().collect()
}

/// An answer as a case has it. A picture is best read with a line for each row.
fn written(topic: &Topic, answer: &Value) -> String {
    match (&topic.kind, answer) {
        (Message | Refusal | Ends, _) => String::new(),
        (Drawing, Value::Array(rows)) => {
            format!(
                ", {} = [\n    {},\n  ]",
                topic.name,
                rows.iter().join(",\n    ")
            )
        }
        _ => format!(", {} = {answer}", topic.name),
    }
}

fn reader(topic: &Topic, dialogues: &[CaseList]) -> Option<String> {
    let (name, words) = (&*topic.name, Value::from(topic.label.clone()));
    let fullest = |yes: bool| {
        let own = (dialogues.iter().rev()).filter(|one| one.subjects.contains(&(name, yes)));
        Some(quoted(&own.max_by_key(|one| one.cases.len())?.name))
    };
    Some(match &topic.kind {
        Letter => format!("{name}_shown.symbol = {{ likely = \"{name}\", called = {words} }}\n"),
        Verdict => format!(
            "# A yes or a no in any words. `about` has the words for a yes, and `opposite` may have those for a no.\n\
             {name}_said.verdict = {{ yes = {}, no = {}, about = {words} }}\n",
            fullest(true)?,
            fullest(false)?,
        ),
        Choice(choices) => format!(
            "# The solution's words. A person is asked about others: add those that you know.\n\
             {name}_said.choice = {}\n",
            Value::from(choices.clone())
        ),
        _ => return None,
    })
}

fn criterion(topic: &Topic, dialogues: &[CaseList]) -> String {
    let (name, title) = (&topic.name, quoted(&title(topic)));
    let mut own = dialogues.iter().collect_vec();
    own.retain(|one| one.subjects.iter().any(|(subject, _)| subject == name));
    let points: usize = own.iter().map(|one| one.cases.len()).sum();
    let dialogues = listed(own.iter().map(|one| one.name.clone()).collect());
    let place = match (&topic.file, topic.is_anywhere) {
        (Some(file), _) => &format!(", file = {}", quoted(file)),
        (_, true) if topic.kind == Refusal => ", after = 1, or_later = true",
        (_, true) => ", after = \"all\"",
        (_, false) => "",
    };
    let checks = list(
        checks(topic)
            .iter()
            .map(|keys| format!("{{ {keys}{place} }}")),
    );
    format!(
        "\n[[criterion]]\nid = \"{name}\"\ntitle = {title}\npoints = {points}\nsplit = \"cases\"\ndialogue = {dialogues}\ncheck = {checks}\n",
    )
}

fn name_of(topic: &Topic) -> String {
    let is_word = |word: &&String| word.chars().all(|c| c.is_ascii_alphabetic());
    match (&*topic.label.iter().filter(is_word).join("_"), &topic.kind) {
        (_, Choice(both)) if both.len() == 2 && both.keys().all(|name| is_word(&name)) => {
            both.keys().join("_or_")
        }
        ("", Letter) => "letter".into(),
        ("", Verdict) => "verdict".into(),
        ("", Numbers) => "list".into(),
        ("", Choice(_)) => "kind".into(),
        ("", _) => "answer".into(),
        (name, _) if RESERVED.contains(&name) || RUN_VARIABLES.contains(&name) => {
            format!("the_{name}")
        }
        (name, _) => name.into(),
    }
}

pub fn unique(name: String, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let mut names = std::iter::once(name.clone()).chain(numbered);
    (names.find(|name| taken.insert(name.clone()))).expect("the numbers never end")
}

fn title(topic: &Topic) -> String {
    let thing = match topic.kind {
        _ if !topic.label.is_empty() => &topic.label.join(" "),
        Numbers => "numbers",
        _ => "answer",
    };
    match (&topic.kind, &topic.file) {
        (_, Some(file)) => format!("Writes the right {thing} to {file}"),
        (Message, _) => "Says so where the input has no answer".into(),
        (Refusal, _) => "Refuses input that has no answer, and says so".into(),
        (Ends, _) => "Ends when it should".into(),
        (Row(..), _) => "Puts each column under its heading".into(),
        (Choice(_), _) => "Says which case it is".into(),
        (Verdict, _) => format!("Says yes or no when it should: {thing}"),
        (Drawing | Bars, _) => format!("Draws the {thing}"),
        _ => format!("Shows the right {thing}"),
    }
}

/// The keys of each check.
fn checks(topic: &Topic) -> Vec<String> {
    let name = &topic.name;
    let text = format!("\"{{{{ {name} }}}}\"");
    let mut options = String::new();
    if topic.tolerance > 0.0 {
        options += &format!(", tolerance = {:?}", topic.tolerance);
    }
    if topic.kind == Number && !topic.label.is_empty() {
        options += &format!(", called = {}", quoted(&topic.label.join(" ")));
    } else if topic.kind != Number && topic.any_order {
        options += ", any_order = true";
    }
    let first = match &topic.kind {
        // The minus is expected of a program that shows one.
        Number if topic.any_sign => format!(
            "number = \"{name} if numbers | select('ge', 2 * {name}) | select('le', {name} / 2) | list else -{name}\""
        ),
        Numbers if topic.any_sign => format!(
            "numbers = \"{name} if numbers | select('lt', 0) | list else {name} | map('abs') | list\""
        ),
        Number => format!("number = \"{name}\""),
        Numbers => format!("numbers = \"{name}\""),
        // A program with other headings may have other columns too.
        Row(headings, column) => format!(
            "numbers = \"{name} if reply is matching('{headings}') else [{name}[{column}]]\", anywhere = true"
        ),
        Text | Series | ExactText => format!("text = {text}"),
        Letter => format!(
            "that = \"{name}_shown | upper == {name} | upper\", expected = \"the letter {{{{ {name} }}}}\", found = \"it shows {{{{ {name}_shown }}}}\""
        ),
        Pick => format!(
            "that = \"reply | lower | split({name} | lower) | list | length > 2\", expected = \"{{{{ {name} }}}}, besides its row of the list\", found = \"it does not name that one\""
        ),
        Drawing => format!("exact = {text}"),
        Bars => format!("regex = {text}, expected = \"bars of the right lengths\""),
        Choice(_) | Verdict => format!("says = \"{name}\", choices = \"{name}_said\""),
        Message | Refusal => "message = true".into(),
        Ends => "ends = true".into(),
    };
    let further = match topic.kind {
        // The first check sends one more word of the list's kind to a person. These see other items.
        Series => vec![
            format!("text = \"{{{{ {name} | join(' ') }}}}\""),
            format!(
                r#"that = "reply | lower | split({name} | last | lower) | last is not matching('\\\\A\\\\W+\\\\d+\\\\W*$')", expected = "a list that ends with {{{{ {name} | last }}}}", found = "one more number follows""#
            ),
        ],
        ExactText => vec![format!(
            "that = \"not {name} | reject('in', reply) | list\", expected = \"{{{{ {name} | join(', ') }}}}, letter for letter\", found = \"its capitals, spaces or signs differ\""
        )],
        Refusal => vec!["refuses = true".into()],
        _ => Vec::new(),
    };
    [vec![first + &options], further].concat()
}
