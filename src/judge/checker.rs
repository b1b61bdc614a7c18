//! What an external checker is asked, and what its answer means. Running it is left to the caller.

use std::collections::HashMap;

use anyhow::Result;
use serde::Deserialize;
use serde_json::json;

use super::Judge;
use super::outcome::{CheckOutcome, Failure};
use super::reply::ReplyView;
use crate::spec::Assertion;
use crate::text::shortened;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Question {
    pub command: Vec<String>,
    pub json: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Ruling {
    passed: bool,
    message: Option<String>,
    expected: Option<String>,
}

pub type Rulings = HashMap<Question, Ruling>;

impl Judge<'_> {
    /// What must be answered before [`Judge::outcomes`] is called.
    pub fn questions(&self) -> Result<Vec<Question>> {
        let mut questions = Vec::new();
        for criterion in &self.spec.criteria {
            for check in &criterion.check {
                let Assertion::Checker { checker: command } = &check.assertion else {
                    continue;
                };
                for case in self.cases_of(&criterion.dialogue) {
                    let view = ReplyView::for_check(self, case, check)?;
                    questions.extend(view.passage().map(|_| question(&view, command)));
                }
            }
        }
        Ok(questions)
    }

    pub fn hear(&mut self, rulings: Rulings) {
        self.rulings = rulings;
    }
}

fn question(view: &ReplyView, command: &[String]) -> Question {
    let transcript = view.transcript();
    let turn = |turn: &crate::run::Turn| json!({"typed": turn.typed, "shown": transcript.lines[turn.lines.clone()].join("\n")});
    let files: serde_json::Map<_, _> = transcript
        .files
        .iter()
        .map(|(name, lines)| (name.clone(), lines.join("\n").into()))
        .collect();
    let json = json!({
        "format_version": 1,
        "variables": view.variables,
        "args": view.case().args,
        "stdin": view.judge.spec.stdin_of(view.case()).map(String::from_utf8_lossy),
        "turns": transcript.turns.iter().map(turn).collect::<Vec<_>>(),
        "reply": view.answer().map(|answer| answer.text()),
        "files": files,
        "ended": transcript.ended(),
        "exit_code": transcript.exit_code(),
    });
    Question {
        command: command.to_vec(),
        json: json.to_string(),
    }
}

pub(super) fn outcome(view: &ReplyView, command: &[String]) -> CheckOutcome {
    let ruling = &view.judge.rulings[&question(view, command)];
    if ruling.passed {
        return CheckOutcome::Pass;
    }
    let or = |text: &Option<String>, default| {
        shortened(
            text.as_deref().unwrap_or(default).trim_end_matches('.'),
            500,
        )
    };
    CheckOutcome::Fail(Failure::new(
        or(&ruling.expected, "what the assignment asks"),
        or(&ruling.message, "the checker does not accept it"),
    ))
}
