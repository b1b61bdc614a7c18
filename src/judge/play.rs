//! A dialogue in which the next line depends on the last reply.

use anyhow::{Result, anyhow};
use minijinja::{Error, ErrorKind};

use super::reply::ReplyView;
use super::{Judge, Runs};
use crate::run::Transcript;
use crate::spec::{After, Check, Play, Spec, Variables, describe};

/// The line to type after `transcript`, or `None` when the dialogue is over.
pub fn next_line(spec: &Spec, case: usize, transcript: &Transcript) -> Result<Option<String>> {
    let Some(play) = play_of(spec, case) else {
        return Ok(None);
    };
    let judge = Judge::new(spec, Runs::from([(case, transcript)]), None);
    let next = || {
        let (view, played) = replay(&judge, case, play)?;
        let is_over = played > 0
            && play
                .until
                .value(&view.variables_for(&play.until)?)?
                .is_true();
        if is_over || played >= play.turns {
            return Ok(None);
        }
        play.next.joined(&view.variables_for(&play.next)?).map(Some)
    };
    unless_unread(next(), None)
}

impl<'a> ReplyView<'a> {
    /// The reply that `check` reads, with the case's variables as they are after any play.
    pub fn for_check(judge: &'a Judge<'a>, index: usize, check: &'a Check) -> Result<Self> {
        Ok(Self {
            file: check.file.as_deref(),
            variables: final_variables(judge, index)?,
            ..Self::new(judge, index, check.after)
        })
    }
}

fn final_variables(judge: &Judge, case: usize) -> Result<Variables> {
    let first = judge.spec.cases[case].variables.clone();
    match play_of(judge.spec, case) {
        Some(play) => unless_unread(
            replay(judge, case, play).map(|(view, _)| view.variables),
            first,
        ),
        None => Ok(first),
    }
}

fn play_of(spec: &Spec, case: usize) -> Option<&Play> {
    spec.dialogues[&spec.cases[case].dialogue].play.as_ref()
}

/// The view of the latest reply, and how many lines were played.
fn replay<'a>(
    judge: &'a Judge<'a>,
    case: usize,
    play: &Play,
) -> Result<(ReplyView<'a>, usize), Error> {
    let mut view = ReplyView::new(judge, case, After::Last);
    let (transcript, fixed) = (view.transcript(), view.case().input.len());
    let steps: Vec<usize> = transcript
        .steps()
        .filter_map(|turn| transcript.turns[turn].step)
        .filter(|&step| step > fixed)
        .collect();
    for &step in &steps {
        view.after = After::Line(step as i64);
        for (name, update) in &play.update {
            match update.value(&view.variables_for(update)?) {
                Ok(value) => drop(view.variables.insert(name.clone(), value)),
                Err(error) if error.kind() == ErrorKind::UndefinedError => {}
                Err(error) => return Err(error),
            }
        }
    }
    Ok((view, steps.len()))
}

/// A reply in which a reader finds nothing ends the play; any other error is the spec's.
fn unless_unread<T>(result: Result<T, Error>, otherwise: T) -> Result<T> {
    match result {
        Err(error) if error.kind() == ErrorKind::UndefinedError => Ok(otherwise),
        result => result.map_err(|error| {
            anyhow!(
                "the spec's `play` cannot be worked out: {}",
                describe(&error)
            )
        }),
    }
}
