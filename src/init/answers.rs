//! What a run of the solution shows that a student's program must show too.

use crate::verify::output_model::{OutputModel, Role, Token, drawing, is_number};
use crate::verify::summary::RunSummary;

#[derive(Clone)]
pub struct Run {
    pub input: Vec<String>,
    /// Each with the number of the line of input that brought it.
    pub answers: Vec<(usize, Answer)>,
    /// The solution takes all the input and then ends.
    pub ends: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Answer {
    Number(String),
    /// Numbers that follow one another.
    Numbers(Vec<String>),
    /// Words that the program worked out.
    Words(Vec<String>),
    Drawing(Vec<String>),
    /// Nothing but the program's own words, which another input would have changed.
    Message(Vec<String>),
}

/// Each answer, with the number of the line of input that brought it.
pub fn of(model: &OutputModel, run: &RunSummary) -> Vec<(usize, Answer)> {
    let first = usize::from(!run.typed.is_empty());
    let steps = first..run.replies.len();
    let found = steps.flat_map(|step| {
        in_reply(model, run, step)
            .into_iter()
            .map(move |one| (step, one))
    });
    let mut found: Vec<_> = found.collect();
    if found.is_empty() {
        found.extend(last_resort(model, run));
    }
    found
}

fn texts<'a>(tokens: impl IntoIterator<Item = &'a Token<'a>>) -> Vec<String> {
    tokens
        .into_iter()
        .map(|token| token.text.to_owned())
        .collect()
}

fn in_reply(model: &OutputModel, run: &RunSummary, step: usize) -> Vec<Answer> {
    let tokens = model.read(run, step);
    let (numbers, words): (Vec<&Token>, Vec<&Token>) =
        tokens.iter().partition(|token| is_number(token.text));
    let mut answers = worked_out(&numbers, &words);
    let computed = words
        .iter()
        .copied()
        .filter(|token| token.role == Role::Answer);
    answers.extend(
        Some(texts(computed))
            .filter(|words| !words.is_empty())
            .map(Answer::Words),
    );
    if !answers.is_empty() {
        return answers;
    }
    let lines = drawing(&run.replies[step]);
    if lines.iter().any(|line| !model.is_constant_drawing(line)) {
        return vec![Answer::Drawing(
            lines.into_iter().map(str::to_owned).collect(),
        )];
    }
    let prompt_line = run
        .waits_after(step)
        .then(|| run.replies[step].matches('\n').count());
    let said = words
        .into_iter()
        .filter(|token| token.role == Role::Wording);
    let said: Vec<_> = said.collect();
    if said.iter().all(|token| Some(token.line) == prompt_line) {
        return Vec::new();
    }
    vec![Answer::Message(texts(said))]
}

/// Groups computed numbers. A row or a list has an order; labelled results on separate lines have none.
fn worked_out(numbers: &[&Token], words: &[&Token]) -> Vec<Answer> {
    let stretches = numbers.split(|token| token.role != Role::Answer);
    let stretches: Vec<_> = stretches.filter(|stretch| !stretch.is_empty()).collect();
    let has_words = |line| words.binary_search_by_key(&line, |word| word.line).is_ok();
    let belong_together = |one: &&Token, next: &&Token| {
        one.line == next.line || !has_words(one.line) && !has_words(next.line)
    };
    let mut answers = Vec::new();
    for group in stretches
        .iter()
        .flat_map(|stretch| stretch.chunk_by(belong_together))
    {
        let answer = match group {
            [one] => Answer::Number(one.text.to_owned()),
            several => Answer::Numbers(texts(several.iter().copied())),
        };
        if !answers.contains(&answer) {
            answers.push(answer);
        }
    }
    answers
}

/// The answer of a run that computes nothing: all its words if it has no input, or else its echoes.
fn last_resort(model: &OutputModel, run: &RunSummary) -> Option<(usize, Answer)> {
    let step = run
        .replies
        .len()
        .checked_sub(1)
        .filter(|_| !run.waits_after(run.typed.len()))?;
    let tokens = model.read(run, step);
    let was_typed = |token: &&Token| {
        run.typed
            .iter()
            .any(|line| line.split(' ').any(|word| word == token.text))
    };
    let shown = texts(
        tokens
            .iter()
            .filter(|token| run.typed.is_empty() || was_typed(token)),
    );
    (!shown.is_empty()).then_some((step, Answer::Words(shown)))
}
