//! Writes topics as the tables of a spec: a criterion for each, and dialogues of the cases that they judge.
//!
//! An answer in the middle of a run gets a case that stops there, so that checks read the last reply.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use indexmap::IndexMap;
use toml::Value;

use super::topic::{Topic, TopicKind};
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

/// The lines to type in one run.
pub struct Input {
    pub name: String,
    pub lines: Vec<String>,
}

/// How the program gets what a case gives it.
#[derive(Default)]
pub struct Setting {
    /// `None` where the input is typed.
    pub piped: Option<Piped>,
    pub ends_input: bool,
    /// The name and the text of each file that the solution reads.
    pub files: Vec<(String, String)>,
}

/// Input that is piped in: for each run its text, or the path of its file.
pub struct Piped {
    pub key: &'static str,
    pub values: Vec<String>,
}

pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// Quotes text so that the spec does not take it for a template.
fn verbatim(text: &str) -> String {
    if !text.contains("{{") && !text.contains("{%") {
        return quoted(text);
    }
    quoted(&text.replace('{', "{{ '{' }}"))
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

pub fn given(lines: &[String]) -> String {
    let item = |line: &String| match line.parse::<i64>() {
        Ok(whole) if whole.to_string() == *line => line.clone(),
        _ => quoted(line),
    };
    list(lines.iter().map(item))
}

impl Setting {
    /// The keys of a dialogue that stand before its cases.
    pub fn keys(&self, is_whole: bool) -> String {
        let mut text = match &self.piped {
            Some(piped) => format!("{} = \"{{{{ given }}}}\"\n", piped.key),
            None => "input = [\"{{ given }}\"]\n".to_owned(),
        };
        if self.ends_input && is_whole {
            text += "end_input = true\n";
        }
        for (name, content) in &self.files {
            text += &format!("files.{} = {}\n", quoted(name), verbatim(content));
        }
        text
    }
}

/// What the cases of a dialogue have in common.
#[derive(PartialEq, Eq, Hash)]
struct Shape {
    /// The index of each topic that they show and, for a verdict, what it is.
    topics: Vec<(usize, Option<bool>)>,
    ends_input: bool,
}

/// A dialogue of the draft. Each case has its answers under what it gives the program, both as TOML.
struct CaseList {
    name: String,
    shape: Shape,
    cases: IndexMap<String, String>,
}

pub struct Draft<'a> {
    topics: &'a [Topic],
    /// The id of each topic's criterion, and the variable that holds its answer in each case.
    pub names: Vec<String>,
    dialogues: Vec<CaseList>,
    setting: &'a Setting,
}

impl<'a> Draft<'a> {
    pub fn of(topics: &'a [Topic], inputs: &[Input], setting: &'a Setting) -> Self {
        let mut taken = HashSet::new();
        let names = Vec::from_iter(
            topics
                .iter()
                .map(|topic| unique(name_of(topic), &mut taken)),
        );
        let mut answers: BTreeMap<(usize, usize), BTreeMap<usize, &Value>> = BTreeMap::new();
        for (index, topic) in topics.iter().enumerate() {
            for (&(run, step), value) in kept(topic) {
                let typed = if topic.is_anywhere {
                    inputs[run].lines.len()
                } else {
                    step
                };
                answers
                    .entry((run, typed))
                    .or_default()
                    .insert(index, value);
            }
        }
        let mut shapes: IndexMap<Shape, IndexMap<String, String>> = IndexMap::new();
        for ((run, typed), answers) in answers {
            let is_verdict = |at: usize| topics[at].kind == TopicKind::Verdict;
            let shown = answers
                .iter()
                .map(|(&at, value)| (at, value.as_bool().filter(|_| is_verdict(at))));
            let shape = Shape {
                topics: shown.collect(),
                ends_input: setting.ends_input && typed == inputs[run].lines.len(),
            };
            let input = match &setting.piped {
                Some(piped) => one_line(&piped.values[run]),
                None => given(&inputs[run].lines[..typed]),
            };
            let values = answers
                .iter()
                .filter(|(at, value)| !value.is_bool() || is_verdict(**at));
            let values = values.map(|(&at, value)| {
                format!(", {} = {}", names[at], written(value, &topics[at].kind))
            });
            shapes
                .entry(shape)
                .or_default()
                .insert(input, values.collect());
        }
        let mut taken = HashSet::new();
        // A dialogue is named for what sets it apart: the answers that the fewest others have.
        let name = |shape: &Shape| {
            let mut own = shape.topics.clone();
            own.sort_by_key(|one| {
                shapes
                    .keys()
                    .filter(|other| other.topics.contains(one))
                    .count()
            });
            let part = |&(at, said): &(usize, _)| match said {
                Some(false) => format!("not_{}", names[at]),
                _ => names[at].clone(),
            };
            let parts = Vec::from_iter(own.iter().map(part));
            let mut names = (1..=parts.len()).map(|count| parts[..count].join("_and_"));
            let free = names.find(|name| !taken.contains(name));
            unique(
                free.unwrap_or_else(|| format!("{}_alone", parts[0])),
                &mut taken,
            )
        };
        let dialogues = Vec::from_iter(shapes.keys().map(name))
            .into_iter()
            .zip(shapes);
        let dialogues = dialogues.map(|(name, (shape, cases))| CaseList { name, shape, cases });
        Self {
            topics,
            names,
            dialogues: dialogues.collect(),
            setting,
        }
    }

    /// The tables of a spec, to follow its heading.
    pub fn tables(&self) -> String {
        let mut text = INTRODUCTION.to_owned();
        for CaseList { name, shape, cases } in &self.dialogues {
            let case = |(input, answers)| format!("  {{ given = {input}{answers} }},\n");
            let cases: String = cases.iter().map(case).collect();
            let keys = self.setting.keys(shape.ends_input);
            text += &format!("\n[dialogue.{name}]\n{keys}cases = [\n{cases}]\n");
        }
        let readers: String = (0..self.topics.len())
            .filter_map(|at| self.reader(at))
            .collect();
        if !readers.is_empty() {
            text += &format!("\n[read]\n{readers}");
        }
        text.extend((0..self.topics.len()).map(|at| self.criterion(at)));
        text
    }

    fn reader(&self, at: usize) -> Option<String> {
        let (name, topic) = (&self.names[at], &self.topics[at]);
        let strings = |all: &[String]| list(all.iter().map(|one| quoted(one)));
        let words = strings(&topic.label);
        Some(match &topic.kind {
            TopicKind::Letter => {
                format!("{name}_shown.symbol = {{ likely = \"{name}\", called = {words} }}\n")
            }
            TopicKind::Verdict => {
                let fullest = |yes: bool| {
                    let dialogues = self.dialogues.iter().rev();
                    let own = dialogues.filter(|one| one.shape.topics.contains(&(at, Some(yes))));
                    Some(quoted(&own.max_by_key(|one| one.cases.len())?.name))
                };
                format!(
                    "# A yes or a no in any words. `about` has the words for a yes, and `opposite` may have those for a no.\n\
                     {name}_said.verdict = {{ yes = {}, no = {}, about = {words} }}\n",
                    fullest(true)?,
                    fullest(false)?,
                )
            }
            TopicKind::Choice(choices) => {
                let choices = toml::Table::from_iter(
                    choices
                        .iter()
                        .map(|(name, all)| (name.clone(), all.clone().into())),
                );
                format!(
                    "# The solution's words. A person is asked about others: add those that you know.\n\
                     {name}_said.choice = {}\n",
                    Value::from(choices)
                )
            }
            _ => return None,
        })
    }

    fn criterion(&self, at: usize) -> String {
        let (name, topic) = (&self.names[at], &self.topics[at]);
        let mut dialogues = Vec::from_iter(&self.dialogues);
        dialogues.retain(|one| one.shape.topics.iter().any(|(own, _)| *own == at));
        let points: usize = dialogues.iter().map(|one| one.cases.len()).sum();
        let dialogues = match &dialogues[..] {
            [one] => quoted(&one.name),
            all => list(all.iter().map(|one| quoted(&one.name))),
        };
        let place = match (&topic.file, topic.is_anywhere) {
            (Some(file), _) => format!(", file = {}", quoted(file)),
            (_, true) if topic.kind == TopicKind::Refusal => ", after = 1, or_later = true".into(),
            (_, true) => ", after = \"all\"".into(),
            (_, false) => String::new(),
        };
        let checks = checks(name, topic).into_iter();
        format!(
            "\n[[criterion]]\nid = \"{name}\"\ntitle = {}\npoints = {points}\nsplit = \"cases\"\ndialogue = {dialogues}\ncheck = {}\n",
            quoted(&title(topic)),
            list(checks.map(|keys| format!("{{ {keys}{place} }}"))),
        )
    }
}

fn kept(topic: &Topic) -> impl Iterator<Item = (&(usize, usize), &Value)> {
    let runs: BTreeSet<usize> = topic.answers.keys().map(|(run, _)| *run).collect();
    runs.into_iter().flat_map(|run| {
        let own = topic.answers.range((run, 0)..(run + 1, 0));
        let last = own.clone().rev().take(MOST_AT_EACH_END);
        own.take(MOST_AT_EACH_END).chain(last)
    })
}

fn name_of(topic: &Topic) -> String {
    let is_word = |word: &&String| word.chars().all(|c| c.is_ascii_alphabetic());
    let name = Vec::from_iter(topic.label.iter().filter(is_word).cloned()).join("_");
    match (&*name, &topic.kind) {
        (_, TopicKind::Choice(both))
            if both.len() == 2 && both.iter().all(|(name, _)| is_word(&name)) =>
        {
            format!("{}_or_{}", both[0].0, both[1].0)
        }
        ("", TopicKind::Letter) => "letter".into(),
        ("", TopicKind::Verdict) => "verdict".into(),
        ("", TopicKind::Numbers { .. }) => "list".into(),
        ("", TopicKind::Choice(_)) => "kind".into(),
        ("", _) => "answer".into(),
        (name, _) if RESERVED.contains(&name) || RUN_VARIABLES.contains(&name) => {
            format!("the_{name}")
        }
        _ => name,
    }
}

fn unique(name: String, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let mut names = std::iter::once(name.clone()).chain(numbered);
    names
        .find(|name| taken.insert(name.clone()))
        .expect("the numbers never end")
}

fn title(topic: &Topic) -> String {
    let thing = match topic.kind {
        _ if !topic.label.is_empty() => topic.label.join(" "),
        TopicKind::Numbers { .. } => "numbers".to_owned(),
        _ => "answer".to_owned(),
    };
    match (&topic.kind, &topic.file) {
        (_, Some(file)) => format!("Writes the right {thing} to {file}"),
        (TopicKind::Message, _) => "Says so where the input has no answer".into(),
        (TopicKind::Refusal, _) => "Refuses input that has no answer, and says so".into(),
        (TopicKind::Ends, _) => "Ends when it should".into(),
        (TopicKind::Choice(_), _) => "Says which case it is".into(),
        (TopicKind::Verdict, _) => format!("Says yes or no when it should: {thing}"),
        (TopicKind::Drawing | TopicKind::Bars, _) => format!("Draws the {thing}"),
        _ => format!("Shows the right {thing}"),
    }
}

/// The keys of each check.
fn checks(name: &str, topic: &Topic) -> Vec<String> {
    let text = format!("\"{{{{ {name} }}}}\"");
    let within = match topic.tolerance {
        0.0 => String::new(),
        most => format!(", tolerance = {most:?}"),
    };
    let order = |any_order: bool| if any_order { ", any_order = true" } else { "" };
    let called = match topic.label.join(" ") {
        none if none.is_empty() => none,
        words => format!(", called = {}", quoted(&words)),
    };
    vec![match topic.kind {
        TopicKind::Number => format!("number = \"{name}\"{within}{called}"),
        TopicKind::Numbers { any_order } => {
            format!("numbers = \"{name}\"{within}{}", order(any_order))
        }
        TopicKind::Text { any_order } => format!("text = {text}{}", order(any_order)),
        TopicKind::ExactText => {
            let exact = format!(
                "that = \"not {name} | reject('in', reply) | list\", expected = \"{{{{ {name} | join(', ') }}}}, letter for letter\", found = \"its capitals, spaces or signs differ\""
            );
            return vec![format!("text = {text}"), exact];
        }
        TopicKind::Letter => format!(
            "that = \"{name}_shown | upper == {name} | upper\", expected = \"the letter {{{{ {name} }}}}\", found = \"it shows {{{{ {name}_shown }}}}\""
        ),
        TopicKind::Pick => format!(
            "that = \"reply | lower | split({name} | lower) | list | length > 2\", expected = \"{{{{ {name} }}}}, besides its row of the list\", found = \"it does not name that one\""
        ),
        TopicKind::Drawing => format!("exact = {text}"),
        TopicKind::Bars => format!("regex = {text}, expected = \"bars of the right lengths\""),
        TopicKind::Choice(_) | TopicKind::Verdict => {
            format!("says = \"{name}\", choices = \"{name}_said\"")
        }
        TopicKind::Message => "message = true".into(),
        TopicKind::Refusal => return vec!["message = true".into(), "refuses = true".into()],
        TopicKind::Ends => "ends = true".into(),
    }]
}

/// A string on one line of the spec, with escapes for its line breaks.
fn one_line(text: &str) -> String {
    serde_json::Value::from(text)
        .to_string()
        .replace('\u{7f}', "\\u007f")
}

/// An answer as it is best read: a picture has a line for each row.
fn written(answer: &Value, kind: &TopicKind) -> String {
    match answer.as_array().filter(|_| *kind == TopicKind::Drawing) {
        Some(rows) => {
            let rows: String = rows.iter().map(|row| format!("    {row},\n")).collect();
            format!("[\n{rows}  ]")
        }
        None => answer.to_string(),
    }
}
