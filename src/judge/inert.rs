//! Doing nothing earns nothing: a program that is silent, only echoes, or always shows the same.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;

use super::fixed_lines::has_different_inputs;
use super::observations::Runs;
use super::outcome::{Applied, CheckOutcome, Outcomes};
use crate::run::Transcript;
use crate::spec::{After, Assertion, Check};

/// With at most this many runs, a program may show the same in all of them by chance.
const FEW_RUNS: usize = 3;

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
            all()
                .map(|run| (shown(run, with_echo), &run.files))
                .all_equal()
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

/// The checks that a program which does nothing meets by accident.
pub struct Inertness {
    found: &'static str,
    cases: HashSet<usize>,
    is_vacuous: Vec<bool>,
}

/// Whether the runs themselves show that the program is wrong, so that its passes are suspect.
fn shows_a_fault(outcomes: &Outcomes, runs: &Runs, conduct: &Conduct) -> bool {
    let has_input = runs
        .keys()
        .any(|&case| !outcomes.spec.cases[case].input.is_empty());
    let exits_at_once = conduct.is_silent && has_input && !conduct.takes_input;
    let has_loss = outcomes
        .cases()
        .any(|(case, one)| runs.contains_key(case) && one.is_lost());
    exits_at_once || has_loss && (has_different_inputs(outcomes.spec, runs) || conduct.is_silent)
}

fn may_be_chance(runs: &Runs, conduct: &Conduct) -> bool {
    runs.len() <= FEW_RUNS && !conduct.is_silent && runs.values().all(|run| !run.was_cut_short())
}

fn is_claim(check: &Check) -> bool {
    matches!(check.assertion, Assertion::That { .. }) && check.after != After::Line(0)
}

/// Whether a fixed output could meet `one`, and its own formula or the model solution could tell.
fn could_be_luck(outcomes: &Outcomes, one: &Applied) -> bool {
    let has_variables = one
        .check
        .formulas()
        .iter()
        .any(|formula| !formula.paths().is_empty());
    (one.check.wants_answer() || is_claim(one.check))
        && (has_variables || outcomes.spec.solution.is_some())
        && one
            .cases
            .iter()
            .any(|(case, outcome)| outcome.is_pass() && outcomes.runs[case].task.is_none())
}

/// Whether the program has shown only one thing so far, and its marks may rest on that.
pub fn may_be_lucky(outcomes: &Outcomes) -> bool {
    let runs = outcomes.dialogue_runs();
    let conduct = Conduct::of(&runs);
    let mut checks = outcomes.checks.iter();
    conduct.is_constant
        && match shows_a_fault(outcomes, &runs, &conduct) {
            true => may_be_chance(&runs, &conduct) && checks.any(|one| one.check.wants_answer()),
            false => checks.any(|one| could_be_luck(outcomes, one)),
        }
}

impl Inertness {
    /// `None` if the program acts on its input. `on_contrasts` judges its contrasting runs, and
    /// then those of the model solution.
    pub fn of<'a>(
        outcomes: &Outcomes<'a>,
        on_contrasts: impl FnOnce() -> Vec<Outcomes<'a>>,
    ) -> Option<Self> {
        let runs = outcomes.dialogue_runs();
        let conduct = Some(Conduct::of(&runs)).filter(|conduct| conduct.is_inert)?;
        let answers = || {
            outcomes
                .checks
                .iter()
                .filter(|one| one.check.wants_answer())
        };
        let gives_wrong_answers = answers()
            .flat_map(|one| &one.cases)
            .any(|(case, one)| runs.contains_key(case) && one.is_lost());
        let answers_well = !conduct.is_constant && answers().any(|one| !one.is_lost());
        let is_accident = |&Applied { check, .. }: &Applied| {
            conduct.is_constant && gives_wrong_answers && check.wants_answer()
                || conduct.is_constant && conduct.is_silent && !check.is_passive()
                || (check.is_passive() || is_claim(check))
                    && !answers_well
                    && !conduct.follows_input
        };
        // Whether it shows the same for other input too, although a right program would not.
        let contrasts = on_contrasts();
        let further = contrasts.iter().take(1).flat_map(|own| own.runs.values());
        let is_constant =
            Conduct::of(&runs.values().chain(further).copied().enumerate().collect()).is_constant;
        let is_chance = conduct.is_constant && !is_constant && may_be_chance(&runs, &conduct);
        let is_vacuous = if !is_chance && shows_a_fault(outcomes, &runs, &conduct) {
            outcomes.checks.iter().map(is_accident).collect()
        } else {
            let ignores_input = |(at, one): (usize, &Applied)| {
                is_constant
                    && could_be_luck(outcomes, one)
                    && contrasts.iter().any(|other| other.checks[at].is_lost())
            };
            outcomes
                .checks
                .iter()
                .enumerate()
                .map(ignores_input)
                .collect()
        };
        let found = match (conduct.is_silent, conduct.only_echoes) {
            (true, _) => "it shows nothing, whatever the input",
            (_, true) => "it only repeats what is typed",
            _ => "it does the same whatever the input",
        };
        Some(Self {
            found,
            cases: runs.into_keys().collect(),
            is_vacuous,
        })
    }

    /// What takes the place of a pass of the check `at` in `case`, if that is vacuous.
    pub fn withhold(&self, at: usize, case: usize, outcome: &CheckOutcome) -> Option<CheckOutcome> {
        let is_vacuous = outcome.is_pass() && self.is_vacuous[at] && self.cases.contains(&case);
        is_vacuous.then(|| CheckOutcome::vacuous(self.found))
    }
}

fn reply(run: &Transcript, turn: usize) -> impl Iterator<Item = &str> {
    let lines = run.lines[run.reply_from(turn)].iter();
    lines
        .map(|line| line.trim())
        .filter(|line| !line.is_empty())
}

/// The different replies that the run gave, with or without their echoes of the input.
fn shown(run: &Transcript, with_echo: bool) -> BTreeSet<BTreeSet<String>> {
    let typed: HashSet<String> = run.typed().into_iter().collect();
    let is_own = |word: &&str| {
        with_echo || !typed.contains(word.trim_matches([',', '.', ':', '!', '"', '\'']))
    };
    let turns = std::iter::once(0).chain(run.steps());
    let said = |turn| -> BTreeSet<String> {
        let lines = reply(run, turn).map(|line| line.split_whitespace().filter(is_own).join(" "));
        lines.filter(|line| !line.is_empty()).collect()
    };
    turns.map(said).filter(|lines| !lines.is_empty()).collect()
}
