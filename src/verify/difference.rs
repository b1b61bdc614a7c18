//! Whether a mutant answers differently from the solution, or only puts it differently.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::output_model::{OutputModel, Role, Token, drawing, is_number};
use super::summary::{End, RunSummary};

/// The first place at which two runs of one case part ways in substance.
#[derive(Debug, Clone)]
pub struct Difference {
    pub args: Vec<String>,
    pub typed: Vec<String>,
    pub solution: String,
    pub mutant: String,
}

pub fn between(
    model: &OutputModel,
    solution: &RunSummary,
    mutant: &RunSummary,
) -> Option<Difference> {
    let at = |step: usize, (ours, theirs): (String, String)| Difference {
        args: solution.args.clone(),
        typed: solution.typed.iter().take(step).cloned().collect(),
        solution: ours,
        mutant: theirs,
    };
    let steps = solution.replies.len().min(mutant.replies.len());
    for step in 0..steps {
        if differs(model, solution, mutant, step) {
            return Some(at(
                step,
                first_unlike(&solution.replies[step], &mutant.replies[step]),
            ));
        }
    }
    let step = solution.typed.len().min(mutant.typed.len());
    let next = |run: &RunSummary| match run.end {
        _ if run.typed.len() > step => "waits for input",
        End::Waiting => "waits for input",
        End::Exited(code) if code != 0 && model.uses_exit_codes => "ends with an error code",
        End::Exited(_) => "ends",
        End::Crashed => "crashes",
        End::Stopped => "runs into a limit",
    };
    let (ours, theirs) = (next(solution), next(mutant));
    (ours != theirs).then(|| at(step, (ours.to_owned(), theirs.to_owned())))
}

fn differs(model: &OutputModel, solution: &RunSummary, mutant: &RunSummary, step: usize) -> bool {
    let (ours, theirs) = (model.read(solution, step), model.read(mutant, step));
    let said = ours
        .iter()
        .filter(|token| token.role != Role::Filler)
        .count();
    if said == 0 && step > 0 && drawing(&solution.replies[step]) != drawing(&mutant.replies[step]) {
        return true;
    }
    let (our_keys, their_keys) = (keys(model, &ours), keys(model, &theirs));
    let is_same = |(one, other): (&&str, &&str)| one == other || is_rounding(one, other);
    if ours.len() == theirs.len() && our_keys.iter().zip(&their_keys).all(is_same) {
        return false;
    }
    let (mut dropped, mut added): (Vec<&Token>, Vec<&Token>) = Default::default();
    for change in capture_diff_slices(Algorithm::Myers, &our_keys, &their_keys) {
        if change.tag() != DiffTag::Equal {
            dropped.extend(&ours[change.old_range()]);
            added.extend(&theirs[change.new_range()]);
        }
    }
    dropped.retain(|token| token.role != Role::Filler);
    // Leaving out a heading is free. Message what belongs to other input, or nothing at all, is not.
    let says_more = |token: &&Token| match token.role {
        Role::Filler => false,
        Role::Wording => !model.is_constant_word(token.text),
        Role::Answer => true,
    };
    let is_prompt = solution.waits_after(step) && !solution.replies[step].contains('\n');
    let falls_silent = !is_prompt
        && said > 0
        && dropped.len() == said
        && drawing(&mutant.replies[step]).is_empty();
    added.iter().any(says_more)
        || !model.is_random
            && model.belongs_elsewhere(&mutant.replies[step], &solution.replies[step])
        || falls_silent
        || dropped.iter().any(|token| token.role == Role::Answer)
}

/// What is compared. A random program may give any answer, as long as it gives one.
fn keys<'a>(model: &OutputModel, tokens: &[Token<'a>]) -> Vec<&'a str> {
    let key = |token: &Token<'a>| match token.text {
        number if model.is_random && is_number(number) => "#",
        word if model.is_random && (token.role == Role::Answer || word.chars().count() == 1) => "?",
        text => text,
    };
    tokens.iter().map(key).collect()
}

/// The same value with fewer or more decimals, such as 2.67 and 2.667.
fn is_rounding(one: &str, other: &str) -> bool {
    let parts = |text: &str| Some((text.parse::<f64>().ok()?, text.split_once('.')?.1.len()));
    parts(one)
        .zip(parts(other))
        .is_some_and(|((one, places), (other, other_places))| {
            let coarser = 10_f64.powi(-(places.min(other_places) as i32));
            places != other_places && (one - other).abs() <= coarser * 0.55
        })
}

fn first_unlike(ours: &str, theirs: &str) -> (String, String) {
    let lines = |text: &'_ str| -> Vec<String> {
        let shown = text
            .lines()
            .map(str::trim_end)
            .filter(|line| !line.is_empty());
        shown.map(|line| format!("shows `{line}`")).collect()
    };
    let (ours, theirs) = (lines(ours), lines(theirs));
    let alike = ours
        .iter()
        .zip(&theirs)
        .take_while(|(one, other)| one == other)
        .count();
    let nothing = if alike == 0 {
        "shows nothing"
    } else {
        "shows nothing more"
    };
    let line = |lines: &[String]| lines.get(alike).map_or(nothing, String::as_str).to_owned();
    (line(&ours), line(&theirs))
}
