//! Whether a mutant answers differently from the solution, or only puts it differently.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::habits::{Habits, Piece, Role, drawing, is_number};
use super::talk::{End, Talk};

/// The first place at which two runs of one case part ways in substance.
#[derive(Debug, Clone)]
pub struct Difference {
    pub args: Vec<String>,
    pub typed: Vec<String>,
    pub solution: String,
    pub mutant: String,
}

pub fn between(habits: &Habits, solution: &Talk, mutant: &Talk) -> Option<Difference> {
    let at = |step: usize, (ours, theirs): (String, String)| Difference {
        args: solution.args.clone(),
        typed: solution.typed.iter().take(step).cloned().collect(),
        solution: ours,
        mutant: theirs,
    };
    let steps = solution.replies.len().min(mutant.replies.len());
    for step in 0..steps {
        if differs(habits, solution, mutant, step) {
            return Some(at(
                step,
                first_unlike(&solution.replies[step], &mutant.replies[step]),
            ));
        }
    }
    let step = solution.typed.len().min(mutant.typed.len());
    let next = |talk: &Talk| match talk.end {
        _ if talk.typed.len() > step => "waits for input",
        End::Waiting => "waits for input",
        End::Exited(code) if code != 0 && habits.uses_exit_codes => "ends with an error code",
        End::Exited(_) => "ends",
        End::Crashed => "crashes",
        End::Stopped => "runs into a limit",
    };
    let (ours, theirs) = (next(solution), next(mutant));
    (ours != theirs).then(|| at(step, (ours.to_owned(), theirs.to_owned())))
}

fn differs(habits: &Habits, solution: &Talk, mutant: &Talk, step: usize) -> bool {
    let (ours, theirs) = (habits.read(solution, step), habits.read(mutant, step));
    let said = ours
        .iter()
        .filter(|piece| piece.role != Role::Filler)
        .count();
    if said == 0 && step > 0 && drawing(&solution.replies[step]) != drawing(&mutant.replies[step]) {
        return true;
    }
    let (our_keys, their_keys) = (keys(habits, &ours), keys(habits, &theirs));
    let is_same = |(one, other): (&&str, &&str)| one == other || is_rounding(one, other);
    if ours.len() == theirs.len() && our_keys.iter().zip(&their_keys).all(is_same) {
        return false;
    }
    let (mut dropped, mut added): (Vec<&Piece>, Vec<&Piece>) = Default::default();
    for change in capture_diff_slices(Algorithm::Myers, &our_keys, &their_keys) {
        if change.tag() != DiffTag::Equal {
            dropped.extend(&ours[change.old_range()]);
            added.extend(&theirs[change.new_range()]);
        }
    }
    dropped.retain(|piece| piece.role != Role::Filler);
    // Leaving out a heading is free. Saying what belongs to other input, or nothing at all, is not.
    let says_more = |piece: &&Piece| match piece.role {
        Role::Filler => false,
        Role::Wording => !habits.is_constant_word(piece.text),
        Role::Answer => true,
    };
    let is_prompt = solution.waits_after(step) && !solution.replies[step].contains('\n');
    let falls_silent = !is_prompt
        && said > 0
        && dropped.len() == said
        && drawing(&mutant.replies[step]).is_empty();
    added.iter().any(says_more)
        || !habits.is_random
            && habits.belongs_elsewhere(&mutant.replies[step], &solution.replies[step])
        || falls_silent
        || dropped.iter().any(|piece| piece.role == Role::Answer)
}

/// What is compared. A random program may give any answer, as long as it gives one.
fn keys<'a>(habits: &Habits, pieces: &[Piece<'a>]) -> Vec<&'a str> {
    let key = |piece: &Piece<'a>| match piece.text {
        number if habits.is_random && is_number(number) => "#",
        word if habits.is_random && (piece.role == Role::Answer || word.chars().count() == 1) => {
            "?"
        }
        text => text,
    };
    pieces.iter().map(key).collect()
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
