//! What a run of the solution shows that a student's program must show too.

use crate::verify::habits::{Habits, Piece, Role, drawing, is_number};
use crate::verify::talk::Talk;

#[derive(Debug, Clone, PartialEq)]
pub enum Answer {
    Number(String),
    /// Numbers that follow one another.
    Numbers(Vec<String>),
    /// Words that the program worked out.
    Words(Vec<String>),
    Drawing(Vec<String>),
    /// Nothing but the program's own words, which another input would have changed.
    Saying(Vec<String>),
}

/// Each answer, with the number of the line of input that brought it.
pub fn of(habits: &Habits, talk: &Talk) -> Vec<(usize, Answer)> {
    let first = usize::from(!talk.typed.is_empty());
    let steps = first..talk.replies.len();
    let found = steps.flat_map(|step| {
        in_reply(habits, talk, step)
            .into_iter()
            .map(move |one| (step, one))
    });
    let mut found: Vec<_> = found.collect();
    if found.is_empty() {
        found.extend(last_resort(habits, talk));
    }
    found
}

fn texts<'a>(pieces: impl IntoIterator<Item = &'a Piece<'a>>) -> Vec<String> {
    pieces
        .into_iter()
        .map(|piece| piece.text.to_owned())
        .collect()
}

fn in_reply(habits: &Habits, talk: &Talk, step: usize) -> Vec<Answer> {
    let pieces = habits.read(talk, step);
    let (numbers, words): (Vec<&Piece>, Vec<&Piece>) =
        pieces.iter().partition(|piece| is_number(piece.text));
    let mut answers = worked_out(&numbers, &words);
    let computed = words
        .iter()
        .copied()
        .filter(|piece| piece.role == Role::Answer);
    answers.extend(
        Some(texts(computed))
            .filter(|words| !words.is_empty())
            .map(Answer::Words),
    );
    if !answers.is_empty() {
        return answers;
    }
    let lines = drawing(&talk.replies[step]);
    if lines.iter().any(|line| !habits.is_constant_drawing(line)) {
        return vec![Answer::Drawing(
            lines.into_iter().map(str::to_owned).collect(),
        )];
    }
    let prompt_line = talk
        .waits_after(step)
        .then(|| talk.replies[step].matches('\n').count());
    let said = words
        .into_iter()
        .filter(|piece| piece.role == Role::Wording);
    let said: Vec<_> = said.collect();
    if said.iter().all(|piece| Some(piece.line) == prompt_line) {
        return Vec::new();
    }
    vec![Answer::Saying(texts(said))]
}

/// A row or a list has an order. Results on lines of their own, each with its words, have none.
fn worked_out(numbers: &[&Piece], words: &[&Piece]) -> Vec<Answer> {
    let stretches = numbers.split(|piece| piece.role != Role::Answer);
    let stretches: Vec<_> = stretches.filter(|stretch| !stretch.is_empty()).collect();
    let has_words = |line| words.binary_search_by_key(&line, |word| word.line).is_ok();
    let belong_together = |one: &&Piece, next: &&Piece| {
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

/// A program with no input is judged by what it says, and one that only repeats a value by that.
fn last_resort(habits: &Habits, talk: &Talk) -> Option<(usize, Answer)> {
    let step = talk
        .replies
        .len()
        .checked_sub(1)
        .filter(|_| !talk.waits_after(talk.typed.len()))?;
    let pieces = habits.read(talk, step);
    let was_typed = |piece: &&Piece| {
        talk.typed
            .iter()
            .any(|line| line.split(' ').any(|word| word == piece.text))
    };
    let shown = texts(
        pieces
            .iter()
            .filter(|piece| talk.typed.is_empty() || was_typed(piece)),
    );
    (!shown.is_empty()).then_some((step, Answer::Words(shown)))
}
