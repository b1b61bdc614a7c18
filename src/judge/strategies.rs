//! Telling that a program is stuck, and which input strategies might get it past that step.

use std::collections::HashSet;

use indexmap::IndexSet;
use itertools::Itertools;

use super::out_of_step;
use super::outcome::{Applied, CheckOutcome, Outcomes};
use super::reply::is_end_marker;
use crate::output::phrases::of_phrase;
use crate::output::prompts::{is_pause, menu_key, named_keys, offers_another_round, yes_of};
use crate::output::template;
use crate::output::vocabulary::ASKS_NAME;
use crate::run::{Aside, InputStrategy, LateAnswer, OneLine, Transcript, Turn};
use crate::spec::{Assertion, Check};
use crate::text::{fold, has_letters, words};

/// The most keys that are tried from a program's prompts, and from a menu.
const MOST_KEYS: usize = 6;
const MOST_MENU_KEYS: usize = 3;
/// The most questions that are tried as the program's own.
const MOST_QUESTIONS: usize = 4;
/// Keys are looked for in this many last lines of the opening, and of the run.
const OPENING_LINES: usize = 8;
const CLOSING_LINES: usize = 4;

/// Other ways to talk to the program, the likeliest first. Each changes one thing in `current`.
pub fn strategies(outcomes: &Outcomes, current: &InputStrategy) -> Vec<InputStrategy> {
    let mut strategies = IndexSet::new();
    let mut add = |change: &dyn Fn(&mut InputStrategy)| {
        let mut strategy = current.clone();
        change(&mut strategy);
        strategies.extend((strategy != *current).then_some(strategy));
    };
    for (_, aside) in out_of_step::asides(outcomes) {
        add(&|strategy| strategy.aside = Some(aside.clone()));
    }
    let runs = outcomes.dialogue_runs();
    let Some(sample) = runs.values().next().filter(|_| is_stuck(outcomes)) else {
        let held_up = runs.values().next().filter(|_| is_held_up(outcomes));
        for aside in held_up.into_iter().flat_map(|run| guesses(run)) {
            add(&|strategy| strategy.aside = Some(aside.clone()));
        }
        return strategies.into_iter().collect();
    };
    if runs
        .values()
        .any(|run| run.turns[1..].iter().any(|turn| turn.step.is_none()))
    {
        add(&|strategy| strategy.no_asides = true);
    }
    if let Some(stuck) = &outcomes.spec.input_strategy {
        let keys = keys_named_in(sample)
            .into_iter()
            .take(MOST_KEYS)
            .chain(stuck.instead.iter().cloned());
        for key in keys.filter(|key| *key != stuck.key) {
            add(&|strategy| strategy.key = Some(key.clone()));
        }
    }
    for one_line in ways_to_join(outcomes) {
        add(&|strategy| strategy.one_line = Some(one_line));
    }
    for late in ways_to_go_on(outcomes) {
        add(&|strategy| strategy.late = Some(late));
    }
    for line in openings(sample) {
        add(&|strategy| strategy.opening = Some(line.clone()));
    }
    for aside in guesses(sample) {
        add(&|strategy| strategy.aside = Some(aside.clone()));
    }
    strategies.into_iter().collect()
}

/// Whether, for some check, most runs showed nothing to judge or did not take their input, or one
/// did and the rest are lost. A program that takes the first line for a name is as good as stuck.
fn is_stuck(outcomes: &Outcomes) -> bool {
    let is_stuck = |(case, outcome): &&(usize, CheckOutcome)| {
        let run = outcomes.runs[case];
        let waited = run.turns.len() > 1 || run.ending.is_none();
        let lost_a_line = || asks_for_name(run) && run.steps().next() == Some(1);
        let is_silent = || run.ending.is_none() && run.prompt(run.turns.len() - 1).is_empty();
        waited
            && run.task.is_none()
            && (matches!(outcome, CheckOutcome::Absent(_))
                || outcome.is_lost() && (!run.took_all_input || lost_a_line() || is_silent()))
    };
    let mut checks = outcomes.checks.iter().filter(|one| wants_reply(one.check));
    checks.any(|Applied { cases, .. }| {
        let stuck = cases.iter().filter(is_stuck).count();
        2 * stuck > cases.len() || stuck > 0 && cases.iter().all(|(_, one)| one.is_lost())
    })
}

/// Whether every run loses, shows the same but for echoes, and waits at a question that is new and
/// offers no next round. An echo may then pass for a wrong answer, though the answer is still to come.
fn is_held_up(outcomes: &Outcomes) -> bool {
    let runs = outcomes.dialogue_runs();
    let asks_anew = |run: &&Transcript| {
        let last = run.prompt(run.turns.len() - 1);
        run.ending.is_none()
            && prompts(run)
                .iter()
                .filter(|&one| *one == template(last))
                .count()
                == 1
            && !(is_pause(last) || offers_another_round(last) || yes_of(last).is_some())
    };
    let mut answers = outcomes
        .checks
        .iter()
        .filter(|one| wants_reply(one.check) && one.check.wants_answer())
        .peekable();
    if answers.peek().is_none() || !answers.all(Applied::is_lost) || !runs.values().all(asks_anew) {
        return false;
    }
    let typed = runs.values().flat_map(|run| run.typed());
    let typed: HashSet<String> = typed.flat_map(|line| of_phrase(&line)).collect();
    let own = |run: &&Transcript| -> Vec<String> {
        let terms = run.lines.iter().flat_map(|line| of_phrase(line));
        terms.filter(|term| !typed.contains(term)).collect()
    };
    runs.values().map(own).all_equal()
}

/// Whether every working program gives `check` something to judge.
fn wants_reply(check: &Check) -> bool {
    let is_optional = check.note.is_some() || check.when.is_some() || check.if_shown;
    !is_optional && !check.is_passive() && !matches!(check.assertion, Assertion::Refuses { .. })
}

/// The cases whose runs did not vary as they should.
pub fn unvaried(outcomes: &Outcomes) -> Vec<usize> {
    let failed = outcomes.checks.iter().filter(|one| {
        matches!(one.check.assertion, Assertion::Varies { .. })
            && matches!(one.cases.first(), Some((_, CheckOutcome::Fail(_))))
    });
    let is_own = |case: &usize| {
        let dialogue = &outcomes.spec.cases[*case].dialogue;
        failed
            .clone()
            .any(|one| one.criterion.dialogue.has(dialogue))
    };
    outcomes.runs.keys().copied().filter(is_own).collect()
}

/// Which lines the program might want on one line. A count may come before them, and a word after.
fn ways_to_join(outcomes: &Outcomes) -> Vec<OneLine> {
    let runs = outcomes.dialogue_runs();
    let longest = runs
        .keys()
        .map(|&case| outcomes.spec.cases[case].input.len())
        .max()
        .unwrap_or(0);
    let ends_early = runs
        .values()
        .any(|run| !run.took_all_input && run.limit().is_none());
    // A program that answers rightly with two lines apart does not need them joined.
    let takes_apart = |first: usize| {
        let answers = outcomes
            .checks
            .iter()
            .filter(|one| one.check.wants_answer());
        answers.flat_map(|one| &one.cases).any(|(index, outcome)| {
            let case = &outcomes.spec.cases[*index];
            outcome.is_pass()
                && outcomes.runs[index].took_all_input
                && case.input.len() > first + 1
                && !is_end_marker(case, first + 1)
        })
    };
    let all_but = |first, last| OneLine {
        first,
        last,
        most: usize::MAX,
        joint: " ",
    };
    let mut ways = vec![all_but(0, 0), all_but(0, 1), all_but(1, 0), all_but(1, 1)];
    // After a pair or a triple, further lines may answer a program that asks again.
    ways.extend(
        [2, 3]
            .map(|most| OneLine {
                most,
                ..all_but(0, 0)
            })
            .into_iter()
            .filter(|way| longest > way.most),
    );
    let shown = runs
        .values()
        .take(1)
        .flat_map(|run| &run.lines[..run.own_end()]);
    if shown
        .into_iter()
        .any(|line| line.contains(',') || fold(line).contains("comma"))
    {
        let with_commas = |way: &OneLine| OneLine { joint: ",", ..*way };
        ways.extend(Vec::from_iter(ways.iter().map(with_commas)));
    }
    ways.retain(|way| {
        let may_be_stuck = ends_early
            || outcomes.spec.input_strategy.is_some() && way.first == 0 && way.most == usize::MAX;
        longest > way.first + way.last + 1 && may_be_stuck && !takes_apart(way.first)
    });
    ways
}

/// Whether a number alone brings the same next question as that number `joined` with a text. The
/// program then takes the rest of the number's line for the text, as `getline` after `cin >>` does.
pub fn skips_a_question(apart: &Transcript, joined: &Transcript) -> bool {
    let mut turns = apart.turns.iter().zip(&joined.turns).enumerate();
    turns
        .find(|(_, (own, other))| own.typed != other.typed)
        .is_some_and(|(turn, (own, other))| {
            let has_text = |turn: &Turn| turn.typed.as_deref().is_some_and(has_letters);
            let prompt = joined.prompt(turn);
            !has_text(own)
                && has_text(other)
                && turn + 1 < joined.turns.len()
                && !prompt.is_empty()
                && prompt == apart.prompt(turn)
        })
}

/// What might bring a late answer from a program that took all its input and still waits.
fn ways_to_go_on(outcomes: &Outcomes) -> Vec<LateAnswer> {
    let runs = outcomes.dialogue_runs();
    let cases = || runs.keys().map(|&case| &outcomes.spec.cases[case]);
    let mut waiting = runs
        .values()
        .filter(|run| run.took_all_input && run.ending.is_none());
    // More input would hide that a program ignores a key or a bare Enter.
    let has_keys = outcomes.spec.input_strategy.is_some()
        || cases().any(|case| case.input.iter().any(|line| line.text.is_empty()));
    let plays = outcomes
        .spec
        .dialogues
        .values()
        .any(|dialogue| dialogue.play.is_some());
    if waiting.clone().count() == 0 || has_keys || plays {
        return Vec::new();
    }
    let has_end_marker =
        cases().any(|case| (0..case.input.len()).any(|at| is_end_marker(case, at)));
    let ends_input = (!has_end_marker).then_some(LateAnswer::EndOfInput);
    let ahead = (!waiting.all(|run| asks_for_one_more(run))).then_some(LateAnswer::PROBES[0]);
    ahead.into_iter().chain(ends_input).collect()
}

/// Whether `run` prompts for each line, and for one more like the last. To read ahead is silent.
fn asks_for_one_more(run: &Transcript) -> bool {
    let prompts = prompts(run);
    prompts.iter().all(|prompt| !prompt.is_empty())
        && matches!(&prompts[..], [.., before, last] if before == last)
}

/// Guesses for the questions that `run` asks just once, if it still waits when its input is used up.
/// One may be the program's own, or the first few, and have taken a line that was meant for the next.
fn guesses(run: &Transcript) -> Vec<Aside> {
    let prompts = prompts(run);
    let counts = prompts.iter().counts();
    let answered = prompts
        .iter()
        .dropping_back(1)
        .filter(|_| run.ending.is_none());
    let single = answered.filter(|prompt| counts[prompt] == 1 && !prompt.is_empty());
    let single: Vec<String> = single.take(MOST_QUESTIONS).cloned().collect();
    let first_few = (2..=single.len()).map(|count| &single[..count]);
    single
        .chunks(1)
        .chain(first_few)
        .map(Aside::guess)
        .collect()
}

/// The template of the last line of each turn.
fn prompts(run: &Transcript) -> Vec<String> {
    (0..run.turns.len())
        .map(|turn| template(run.prompt(turn)))
        .collect()
}

/// A prompt may name a capital and take only the small letter, so both are tried.
fn keys_named_in(run: &Transcript) -> IndexSet<String> {
    let last = run.turns.last().map_or(0..0, |turn| turn.lines.clone());
    let opening = run.lines[run.turns[0].lines.clone()]
        .iter()
        .rev()
        .take(OPENING_LINES);
    let lines = opening.chain(run.lines[last].iter().rev().take(CLOSING_LINES));
    let keys = lines.flat_map(|line| named_keys(line));
    keys.flat_map(|key| [key.clone(), key.to_lowercase(), key.to_uppercase()])
        .collect()
}

/// Answers to a first prompt that the assignment does not have: a menu, a name, or a pause.
fn openings(run: &Transcript) -> Vec<String> {
    let opening = run.lines[run.turns[0].lines.clone()].iter();
    let menu = opening
        .filter_map(|line| menu_key(line))
        .filter(|key| key != "0");
    let mut lines: Vec<String> = menu.take(MOST_MENU_KEYS).collect();
    lines.extend(asks_for_name(run).then(|| "Sam".into()));
    lines.extend(named_keys(run.prompt(0)).into_iter().find(|key| key != "0"));
    lines.push(String::new());
    lines
}

fn asks_for_name(run: &Transcript) -> bool {
    ASKS_NAME.has_any(&words(run.prompt(0)))
}
