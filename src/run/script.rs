//! What to give one run: a case of the spec, adapted to the program where it needs help.

use crate::spec::{Assertion, Case, Spec};

/// A way of talking to one program. The default is what the spec says.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct InputStrategy {
    /// Typed in place of the spec's `help.key`.
    pub key: Option<String>,
    /// Typed whenever the program shows its first prompt, as at a menu.
    pub opening: Option<String>,
    /// Type the input on one line, but for this many lines at its start and at its end.
    pub one_line: Option<(usize, usize)>,
    /// Answer nothing that merely looks like a pause or a question.
    pub no_asides: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Script {
    /// Each line with the number of the case's lines that are typed once it is.
    pub lines: Vec<(String, usize)>,
    pub args: Vec<String>,
    pub files: Vec<(String, Vec<u8>)>,
    pub clock: Option<i64>,
    pub wanted_files: Vec<String>,
    /// A check asks whether the program ends, so it is helped past a closing pause.
    pub should_end: bool,
    /// The case only presses Enter, and how often is the program's choice.
    pub only_returns: bool,
    pub strategy: InputStrategy,
}

impl Script {
    pub fn new(spec: &Spec, case: &Case, strategy: &InputStrategy) -> Self {
        let users = spec
            .criteria
            .iter()
            .filter(|criterion| criterion.dialogue.has(&case.dialogue));
        let checks = users.flat_map(|criterion| &criterion.check);
        let stuck_at = spec.input_strategy.as_ref().map(|help| &help.key);
        let texts = case.input.iter().map(|line| match &strategy.key {
            Some(key) if line.literal && Some(&line.text) == stuck_at => key.clone(),
            _ => line.text.clone(),
        });
        let mut lines: Vec<(String, usize)> = texts.zip(1..).collect();
        if let Some((first, last)) = strategy.one_line
            && lines.len() > first + last + 1
        {
            let end = lines.len() - last;
            let texts: Vec<String> = lines.drain(first..end).map(|(text, _)| text).collect();
            lines.insert(first, (texts.join(" "), end));
        }
        Self {
            lines,
            args: case.args.clone(),
            files: case.files.clone(),
            clock: Some(case.clock),
            wanted_files: checks
                .clone()
                .filter_map(|check| check.file.clone())
                .collect(),
            should_end: checks.clone().any(|check| {
                matches!(
                    check.assertion,
                    Assertion::Ends {} | Assertion::ExitCode { .. }
                )
            }),
            only_returns: !case.input.is_empty()
                && case.input.iter().all(|line| line.text.is_empty()),
            strategy: strategy.clone(),
        }
    }
}
