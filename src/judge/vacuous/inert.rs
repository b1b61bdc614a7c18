//! Doing nothing earns nothing: a program that is silent, only echoes, or always shows the same.

use std::collections::{BTreeMap, HashSet};

use super::vacuous;
use crate::judge::{Judge, Outcomes, Runs, checks};
use crate::run::Transcript;
use crate::spec::{After, Assertion, Check, Criterion};

const SAME_FOR_ALL: &str = "it does the same whatever the input";

/// What a program does over all its runs.
struct Conduct {
    is_silent: bool,
    takes_input: bool,
    only_echoes: bool,
    /// It shows the same in every run, or only echoes.
    is_constant: bool,
    /// It shows the same in every run, but for echoes.
    is_inert: bool,
    /// Where and how it ends depends on the input, which is more than nothing.
    follows_input: bool,
}

impl Conduct {
    fn of(runs: &Runs) -> Self {
        let all = || runs.values();
        let is_same = |with_echo| {
            let mut shown = all().map(|run| (shown(run, with_echo), &run.files));
            shown
                .next()
                .is_some_and(|first| shown.all(|other| other == first))
        };
        let echoes = |run: &Transcript, turn: usize| {
            reply(run, turn).all(|line| Some(line) == run.turns[turn].typed.as_deref())
        };
        let only_echoes = all().any(|run| run.steps().next().is_some())
            && all().all(|run| run.files.is_empty() && run.steps().all(|turn| echoes(run, turn)));
        let ended = all().filter(|run| run.ended());
        let endings: HashSet<_> = ended
            .map(|run| (run.steps().count(), run.exit_code()))
            .collect();
        let is_constant = only_echoes || is_same(true);
        Self {
            is_silent: all().all(|run| run.files.is_empty() && shown(run, false).is_empty()),
            takes_input: all().any(|run| run.turns.len() > 1),
            only_echoes,
            is_constant,
            is_inert: is_constant || is_same(false),
            follows_input: endings.len() > 1
                || !endings.is_empty() && all().any(|run| run.ending.is_none()),
        }
    }
}

pub fn withhold(judge: &Judge, outcomes: &mut Outcomes) {
    let runs = judge.dialogue_runs();
    let conduct = Conduct::of(&runs);
    if !conduct.is_inert {
        return;
    }
    let lost = |is_wanted: fn(&Check) -> bool| {
        let mut checks = outcomes
            .by_check(judge.spec)
            .filter(|(_, check, _)| is_wanted(check));
        checks.any(|(.., cases)| {
            cases
                .iter()
                .any(|(case, one)| runs.contains_key(case) && one.is_lost())
        })
    };
    let has_input = runs
        .keys()
        .any(|&case| !judge.spec.cases[case].input.is_empty());
    let exits_at_once = conduct.is_silent && has_input && !conduct.takes_input;
    let shows_a_fault = lost(|_| true) && (judge.has_different_inputs() || conduct.is_silent);
    let gives_wrong_answers = lost(Check::wants_answer);
    let answers_well = !conduct.is_constant
        && outcomes.by_check(judge.spec).any(|(_, check, cases)| {
            check.wants_answer() && cases.iter().all(|(_, outcome)| !outcome.is_lost())
        });
    let found = match (conduct.is_silent, conduct.only_echoes) {
        (true, _) => "it shows nothing, whatever the input",
        (_, true) => "it only repeats what is typed",
        _ => SAME_FOR_ALL,
    };
    for (criterion, check, cases) in outcomes.by_check_mut(judge.spec) {
        let is_claim =
            matches!(check.assertion, Assertion::That { .. }) && check.after != After::Line(0);
        let is_accident = conduct.is_constant && gives_wrong_answers && check.wants_answer()
            || conduct.is_constant && conduct.is_silent && !check.is_passive()
            || (check.is_passive() || is_claim) && !answers_well && !conduct.follows_input;
        let mut passes: Vec<_> = cases
            .iter_mut()
            .filter(|(case, one)| runs.contains_key(case) && one.is_pass())
            .collect();
        let is_vacuous = match shows_a_fault || exits_at_once {
            true => is_accident,
            false => {
                let could_be_luck = conduct.is_constant && (check.wants_answer() || is_claim);
                could_be_luck
                    && !passes.is_empty()
                    && ignores_contrasts(judge, &runs, criterion, check)
            }
        };
        for (_, outcome) in passes.iter_mut().filter(|_| is_vacuous) {
            *outcome = vacuous(found);
        }
    }
}

/// Whether the program shows the same for other input too, although a right program would not.
/// Either the check's own formula or the model solution must tell that.
fn ignores_contrasts(judge: &Judge, runs: &Runs, criterion: &Criterion, check: &Check) -> bool {
    let has_variables = check
        .formulas()
        .iter()
        .any(|formula| !formula.paths().is_empty());
    if !has_variables && judge.spec.solution.is_none() {
        return false;
    }
    judge.model();
    let Some(contrasts) = judge.ask_for_contrasts() else {
        return false;
    };
    let all: BTreeMap<_, _> = runs
        .values()
        .chain(contrasts.runs.values())
        .copied()
        .enumerate()
        .collect();
    let fails = |judge: &Judge| {
        let outcomes = checks::apply(
            judge,
            criterion,
            check,
            &judge.cases_of(&criterion.dialogue),
        );
        outcomes.is_ok_and(|outcomes| outcomes.iter().any(|(_, outcome)| outcome.is_lost()))
    };
    // A checker's rulings on the contrasting runs were never asked for.
    !matches!(check.assertion, Assertion::Checker { .. })
        && Conduct::of(&all).is_constant
        && (fails(contrasts) || contrasts.solution.is_some_and(fails))
}

fn reply(run: &Transcript, turn: usize) -> impl Iterator<Item = &str> {
    let lines = run.lines[run.reply_from(turn)].iter();
    lines
        .map(|line| line.trim())
        .filter(|line| !line.is_empty())
}

/// The different things that the run said, with or without its echoes of the input.
fn shown(run: &Transcript, with_echo: bool) -> Vec<String> {
    let typed: HashSet<String> = run.typed().into_iter().collect();
    let is_own = |word: &&str| {
        with_echo || !typed.contains(word.trim_matches([',', '.', ':', '!', '"', '\'']))
    };
    let turns = std::iter::once(0).chain(run.steps());
    let mut lines: Vec<String> = turns
        .flat_map(|turn| reply(run, turn))
        .map(|line| {
            line.split_whitespace()
                .filter(is_own)
                .collect::<Vec<_>>()
                .join(" ")
        })
        .filter(|line| !line.is_empty())
        .collect();
    lines.sort();
    lines.dedup();
    lines
}
