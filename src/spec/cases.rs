//! Expands a dialogue into its cases.

use std::io::Read;

use minijinja::Value;

use super::dialogue::{Dialogue, Draw, Random};
use super::error::SpecError;
use super::expr::{Expr, Formula, InputLine, Text, Variables, from_toml, items_of};
use super::given_data::{Stdin, is_inside, located};
use super::target::{Target, call_of};
use crate::language::driver::Task;

pub const MOST_CASES: usize = 2000;
/// The most text that the runs of a dialogue may be given, and those of a spec.
const MOST_MB: usize = 256;
const LONGEST_DRAW: f64 = 100_000.0;
/// The longest line of input. A terminal drops what goes past its buffer: 1024 bytes on macOS.
const LONGEST_LINE: usize = 1000;
/// The program's clock, 2026-01-15T09:00Z. It is fixed so that a seed from it gives the same grade.
const FIRST_CLOCK: i64 = 1_768_467_600;
const CLOCK_SPREAD: u64 = 300 * 24 * 3600;

/// Everything that one run is given.
#[derive(Debug, Clone)]
pub struct Case {
    pub dialogue: String,
    /// Its name in reports, such as `n = 5`; empty for a dialogue's only case.
    pub title: String,
    pub variables: Variables,
    pub input: Vec<InputLine>,
    pub stdin: Option<Stdin>,
    pub args: Vec<String>,
    pub files: Vec<(String, Vec<u8>)>,
    /// Each name in the working folder, with its file's path from the spec's folder.
    pub copied_files: Vec<(String, String)>,
    /// What the program's clock reads at the start, in Unix seconds.
    pub clock: i64,
    pub hidden: bool,
    /// The program that runs it.
    pub target: Target,
    /// What that program's driver does.
    pub task: Option<Task>,
}

impl Case {
    /// Whether a program gets the same from both cases.
    pub fn is_given_same_as(&self, other: &Self) -> bool {
        (&self.input, &self.args, &self.files) == (&other.input, &other.args, &other.files)
            && (&self.stdin, &self.copied_files) == (&other.stdin, &other.copied_files)
    }

    /// About how many bytes its input, arguments and files take in memory.
    pub fn size(&self) -> usize {
        let texts = self.input.iter().map(|line| &line.text).chain(&self.args);
        let files = self.files.iter().map(|(_, bytes)| bytes.len());
        let texts = texts.map(|text| size_of::<InputLine>() + text.len());
        texts.chain(files).sum()
    }
}

/// Lists the cases of a dialogue. An error with no span of its own points at `span`.
pub fn expand(
    name: &str,
    dialogue: &Dialogue,
    span: &std::ops::Range<usize>,
) -> Result<Vec<Case>, SpecError> {
    let error_here = |message: String| SpecError::new(span.clone(), message);
    let repeat = dialogue.repeat.unwrap_or(1);
    let too_many = || {
        error_here(format!(
            "dialogue `{name}` must have from 1 to {MOST_CASES} runs"
        ))
    };

    let written = dialogue.cases.iter();
    let mut sets: Vec<Variables> = written
        .map(|table| {
            table
                .iter()
                .map(|(key, value)| (key.clone(), from_toml(value)))
                .collect()
        })
        .collect();
    if let Some(random) = &dialogue.random {
        if random.count > MOST_CASES {
            return Err(too_many());
        }
        sets.extend(random_cases(random, &error_here)?);
    } else if sets.is_empty() {
        sets.push(Variables::new());
    }
    for (variable, values) in &dialogue.each {
        let mut combined = Vec::new();
        for set in &sets {
            for value in located(values, Expr::list, set)? {
                let mut set = set.clone();
                set.insert(variable.clone(), value);
                combined.push(set);
            }
            if combined.len() > MOST_CASES {
                return Err(too_many());
            }
        }
        sets = combined;
    }
    if !(1..=MOST_CASES).contains(&sets.len().saturating_mul(repeat)) {
        return Err(too_many());
    }

    let (mut cases, mut size) = (Vec::new(), 0);
    for variables in sets {
        let case = make_case(name, dialogue, variables, &error_here)?;
        size += case.size() * repeat;
        check_size(size).map_err(error_here)?;
        // Near seeds can give related values, so the clocks are irregular.
        let mut rng = SeededRng::new(0);
        for round in 0..repeat {
            let mut case = case.clone();
            if round > 0 {
                case.clock += rng.below(CLOCK_SPREAD) as i64;
            }
            if repeat > 1 {
                let comma = if case.title.is_empty() { "" } else { ", " };
                case.title += &format!("{comma}run {}", round + 1);
            }
            cases.push(case);
        }
    }
    Ok(cases)
}

/// Refuses runs whose [`Case::size`]s add up to `size`, if that is too much to keep in memory.
pub fn check_size(size: usize) -> Result<(), String> {
    match size > MOST_MB << 20 {
        true => Err(format!("the runs are given more than {MOST_MB} MB in all")),
        false => Ok(()),
    }
}

pub fn make_case(
    name: &str,
    dialogue: &Dialogue,
    mut variables: Variables,
    error_here: &dyn Fn(String) -> SpecError,
) -> Result<Case, SpecError> {
    let hidden = variables
        .remove("hidden")
        .is_some_and(|hidden| hidden.is_true());
    let given_title = variables.get("title").map(Value::to_string);
    let title = given_title.unwrap_or_else(|| title_of(dialogue, &variables));
    for (variable, formula) in &dialogue.define {
        let value = located(formula, Expr::value, &variables)?;
        variables.insert(variable.clone(), value);
    }
    let mut input = Vec::new();
    for line in located(&dialogue.input, Text::lines, &variables)? {
        let text = line.text.strip_suffix('\n').unwrap_or(&line.text);
        input.extend(text.split('\n').map(|text| InputLine {
            text: text.trim_end_matches('\r').to_owned(),
            literal: line.literal,
        }));
    }
    if input.iter().any(|line| line.text.len() > LONGEST_LINE) {
        let message = format!("a terminal takes lines of at most {LONGEST_LINE} bytes");
        return Err(SpecError::new(dialogue.input.span(), message));
    }
    let mut files = Vec::new();
    for (file, content) in &dialogue.files {
        if !is_inside(file) {
            return Err(error_here(format!(
                "the file `{file}` must lie inside the working folder"
            )));
        }
        let content = located(content, Text::joined, &variables)?;
        files.push((file.clone(), content.into_bytes()));
    }
    let mut task = None;
    if let Some(call) = &dialogue.call {
        let empty = || SpecError::new(call.span(), "`call` needs some code");
        task = Some(call_of(located(call, Text::strings, &variables)?).ok_or_else(empty)?);
    }
    Ok(Case {
        target: match (&dialogue.call, &dialogue.program) {
            (Some(call), Some(_)) => {
                return Err(SpecError::new(
                    call.span(),
                    "a `call` finds its function in any file, so it takes no `program`",
                ));
            }
            (Some(_), None) => Target::Calls,
            (None, Some(name)) => Target::Program(name.clone()),
            (None, None) => Target::Main,
        },
        task,
        dialogue: name.to_owned(),
        title,
        args: located(&dialogue.args, Text::strings, &variables)?,
        stdin: dialogue.stdin_for(&variables)?,
        copied_files: dialogue.copies_for(&variables)?,
        variables,
        input,
        files,
        clock: FIRST_CLOCK,
        hidden: hidden || dialogue.hidden,
    })
}

/// Names a case by the short values that the program is given.
fn title_of(dialogue: &Dialogue, variables: &Variables) -> String {
    // A report quotes the call, which shows its values.
    if dialogue.call.is_some() {
        return String::new();
    }
    let mut given = [dialogue.input.names(), dialogue.args.names()].concat();
    given.extend(dialogue.data().flat_map(Formula::names));
    given.extend(dialogue.each.keys().map(String::as_str));
    let shown = variables
        .iter()
        .filter(|(name, value)| given.contains(&name.as_str()) && items_of(value).is_none())
        .map(|(name, value)| match value.as_str() {
            Some("") => format!("{name} = \"\""),
            _ => format!("{name} = {value}"),
        })
        .filter(|pair| pair.len() <= 40 && !pair.contains('\n'));
    shown.collect::<Vec<_>>().join(", ")
}

fn random_cases(
    random: &Random,
    error_here: &dyn Fn(String) -> SpecError,
) -> Result<Vec<Variables>, SpecError> {
    let mut rng = SeededRng::new(random.seed);
    let mut sets = vec![Variables::new(); random.count];
    for set in &mut sets {
        for (variable, draw) in &random.draw {
            let mut one = || {
                let wrong =
                    format!("`{variable}` needs `one_of`, or a `from` that is at most its `to`");
                rng.draw(draw, set)?.ok_or_else(|| error_here(wrong))
            };
            let value = match &draw.length {
                None => one()?,
                Some(length) => match located(length, Expr::number, set)? {
                    count @ 0.0..=LONGEST_DRAW => (0..count as usize)
                        .map(|_| one())
                        .collect::<Result<_, _>>()?,
                    _ => {
                        return Err(SpecError::new(
                            length.span(),
                            format!("a length is from 0 to {LONGEST_DRAW}"),
                        ));
                    }
                },
            };
            set.insert(variable.clone(), value);
        }
    }
    Ok(sets)
}

/// Random numbers from a hash, which no upgrade of a library will change.
struct SeededRng(blake3::OutputReader);

impl SeededRng {
    fn new(seed: u64) -> Self {
        Self(
            blake3::Hasher::new()
                .update(&seed.to_le_bytes())
                .finalize_xof(),
        )
    }

    fn below(&mut self, end: u64) -> u64 {
        let mut bytes = [0; 8];
        self.0.read_exact(&mut bytes).expect("a hash has no end");
        u64::from_le_bytes(bytes) % end
    }

    fn draw(&mut self, draw: &Draw, set: &Variables) -> Result<Option<Value>, SpecError> {
        let scale = 10f64.powi(draw.decimals.min(9).into());
        let steps =
            |end: &Expr| located(end, Expr::number, set).map(|end| (end * scale).round() as i64);
        match (&draw.one_of, &draw.from, &draw.to) {
            (Some(choices), None, None) => {
                let choices = located(choices, Expr::list, set)?;
                let count = choices.len().max(1) as u64;
                Ok(choices.get(self.below(count) as usize).cloned())
            }
            (None, Some(from), Some(to)) => {
                let (from, to) = (steps(from)?, steps(to)?);
                let step =
                    from.saturating_add_unsigned(self.below(to.abs_diff(from).saturating_add(1)));
                let value = if draw.decimals == 0 {
                    step.into()
                } else {
                    (step as f64 / scale).into()
                };
                Ok((from <= to).then_some(value))
            }
            _ => Ok(None),
        }
    }
}
