//! What to give one run: a case of the spec, adapted to the program by an input strategy.

use crate::spec::{Assertion, Case, Check, Spec, file_name_in};

/// What a transcript has in place of a line where Ctrl-D was pressed.
pub const END_OF_INPUT: &str = "\u{4}";

/// A way of talking to one program. The default is what the spec says.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct InputStrategy {
    /// Typed in place of the spec's `help.key`.
    pub key: Option<String>,
    /// Typed whenever the program shows its first prompt, as at a menu.
    pub opening: Option<String>,
    pub one_line: Option<OneLine>,
    pub late: Option<LateAnswer>,
    pub aside: Option<Aside>,
    /// Answer nothing that merely looks like a pause or a question.
    pub no_asides: bool,
}

/// Which of a case's lines are typed on one line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct OneLine {
    /// How many lines stay apart at the start, and at the end.
    pub first: usize,
    pub last: usize,
    /// The most lines that are joined.
    pub most: usize,
    /// What stands between the values.
    pub joint: &'static str,
}

/// How to get the answer of a program that gives it late.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum LateAnswer {
    /// Type one line ahead, with this line after the last: `scanf("%d\n")` waits to see the next.
    Ahead(&'static str),
    EndOfInput,
}

impl LateAnswer {
    /// A program that only looks at the further line shows the same for both of these.
    pub const PROBES: [Self; 2] = [Self::Ahead("987654"), Self::Ahead("-987653")];
}

/// A line for questions of the program's own.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Aside {
    /// The templates of the questions.
    pub prompts: Vec<String>,
    /// If given, it is typed only where the question was just answered and the case has this line next.
    pub before: Option<String>,
    pub key: String,
    /// Nothing suggests the key, so only a right answer shows that it did no harm.
    pub is_guess: bool,
}

impl Aside {
    pub fn new(prompt: String, key: &str) -> Self {
        Self {
            prompts: vec![prompt],
            before: None,
            key: key.to_owned(),
            is_guess: false,
        }
    }

    /// 7 suits a question for a name or a number, and spoils any answer that is worked out from it.
    pub fn guess(prompts: &[String]) -> Self {
        Self {
            prompts: prompts.to_vec(),
            is_guess: true,
            ..Self::new(String::new(), "7")
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Script {
    /// Each line with the number of the case's lines that are typed once it is.
    pub lines: Vec<(String, usize)>,
    /// The whole input, if it comes through a pipe.
    pub stdin: Option<Vec<u8>>,
    pub args: Vec<String>,
    pub files: Vec<(String, Vec<u8>)>,
    pub clock: Option<i64>,
    pub wanted_files: Vec<String>,
    /// Those of them whose bytes are compared; `None` is the piped output.
    pub wanted_bytes: Vec<Option<String>>,
    /// Press Ctrl-D after the last line.
    pub end_input: bool,
    /// A check asks whether the program ends, so it is helped past a closing pause.
    pub should_end: bool,
    /// The case only presses Enter, and how often is the program's choice.
    pub only_enter: bool,
    /// The assignment has a yes or no question, so a word of the script may be meant for one.
    pub answers_questions: bool,
    /// The run may be made in a warm runtime.
    pub may_start_warm: bool,
    pub strategy: InputStrategy,
}

impl Script {
    pub fn new(spec: &Spec, case: &Case, strategy: &InputStrategy) -> Self {
        let checks = spec.checks_of(case);
        let file_of = |check: &Check| file_name_in(check.file.as_ref()?, case).ok();
        let stuck_at = spec.input_strategy.as_ref().map(|stuck| &stuck.key);
        let texts = case.input.iter().map(|line| match &strategy.key {
            Some(key) if line.literal && Some(&line.text) == stuck_at => key.clone(),
            _ => line.text.clone(),
        });
        let mut lines: Vec<(String, usize)> = texts.zip(1..).collect();
        if let Some(OneLine {
            first,
            last,
            most,
            joint,
        }) = strategy.one_line
            && lines.len() > first + last + 1
        {
            let end = (lines.len() - last).min(first.saturating_add(most));
            let texts: Vec<String> = lines.drain(first..end).map(|(text, _)| text).collect();
            lines.insert(first, (texts.join(joint), end));
        }
        Self {
            lines,
            args: case.args.clone(),
            stdin: spec.stdin_of(case).map(<[u8]>::to_vec),
            files: (spec.files_of(case))
                .map(|(name, bytes)| (name.to_owned(), bytes.to_vec()))
                .collect(),
            wanted_bytes: (checks.clone())
                .filter(|check| matches!(check.assertion, Assertion::SameBytes { .. }))
                .map(file_of)
                .collect(),
            clock: Some(case.clock),
            wanted_files: checks.clone().filter_map(file_of).collect(),
            end_input: spec.dialogues[&case.dialogue].end_input
                || strategy.late == Some(LateAnswer::EndOfInput),
            should_end: checks.clone().any(|check| {
                matches!(
                    check.assertion,
                    Assertion::Ends {} | Assertion::ExitCode { .. }
                )
            }),
            only_enter: !case.input.is_empty()
                && case.input.iter().all(|line| line.text.is_empty()),
            answers_questions: false,
            may_start_warm: false,
            strategy: strategy.clone(),
        }
    }
}
