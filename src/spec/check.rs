//! A criterion's `check` list: what must hold for a run.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

use super::expr::{Expr, Formula, Text};
use super::name::{Name, Names};

/// One thing that must hold. It has exactly one key that says what, and any that say how.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Check {
    /// The reply holds this number.
    number: Option<Expr>,
    /// The reply holds these numbers, one after another.
    numbers: Option<Expr>,
    /// The reply holds each of these phrases, in any letter case and spacing.
    text: Option<Text>,
    /// The reply holds at least one of these phrases.
    any_text: Option<Text>,
    /// The reply holds none of these phrases, its prompt aside.
    no_text: Option<Text>,
    /// The reply holds these lines, letter for letter, but for spaces at their ends.
    exact: Option<Text>,
    /// The reply matches this regular expression.
    regex: Option<Text>,
    /// This expression is true.
    that: Option<Expr>,
    /// This reader, or this item of a `fields` reader, finds something.
    shows: Option<Expr>,
    /// This `list` or `table` reader finds all that it should, in order, and nothing more.
    complete: Option<Name>,
    /// The columns that this `grid` or `table` reader finds line up.
    aligned: Option<Name>,
    /// Each cell that this `grid` reader finds is what `equal` says.
    cells: Option<Name>,
    /// The reply holds no rows of numbers.
    no_grid: bool,
    /// This `verdict` reader finds a yes.
    says_yes: Option<Name>,
    /// This `verdict` reader finds a no.
    says_no: Option<Name>,
    /// The reply holds text that good input does not bring.
    message: bool,
    /// The program shows something and then waits for its first input.
    prompt: bool,
    /// The program waits for more input after its reply.
    asks_again: bool,
    /// The program takes all the input and then ends, with no crash.
    ends: bool,
    /// The program ends with this exit code, or one of a list.
    exit_code: Option<Expr>,
    /// The program waits for a bare Enter between two things that it shows.
    pauses: Option<Pauses>,
    /// This expression has the same value as in the dialogue `as_in`.
    same: Option<Expr>,
    /// This expression takes at least three values over the dialogue's runs.
    varies: Option<Expr>,
    /// A command that gets the run as JSON and prints `{"passed": true}` or `{"passed": false, "message": "..."}`.
    checker: Option<Names>,

    /// With `number`: the words that may label it.
    pub label: Names,
    /// With `number` or `numbers`: how far off a number may be.
    pub tolerance: Option<f64>,
    /// With `numbers`, `text` or `exact`: the order does not matter.
    pub any_order: bool,
    /// With `numbers` or `exact`: the reply holds nothing more of that kind, its prompt aside.
    pub only: bool,
    /// With `cells`: the value at `row` and `column`, which count from 0.
    equal: Option<Expr>,
    /// With `same`: the dialogue whose case with the same variables is compared.
    as_in: Option<Name>,
    /// With `message`: the dialogues of good input. Without it, all that no `message` check uses.
    pub unlike: Names,
    /// With `message`: words that mark text as a complaint even if quitting brings it too.
    pub about: Names,
    /// With `message`: it may also come in a later reply.
    pub or_later: bool,

    /// Which reply to read: that to the Nth line of input, to the Nth from the end if negative, 0 for the opening, or "all". Without it, the last.
    pub after: After,
    /// Read this file, which the program wrote, in place of the screen.
    pub file: Option<String>,
    /// Judge only the cases for which this is true.
    pub when: Option<Expr>,
    /// Leave out the cases in which there is nothing to judge.
    pub if_shown: bool,
    /// What the report says was expected.
    pub expected: Option<Text>,
    /// What the report says was found.
    pub found: Option<Text>,
    /// A failure costs nothing, and adds this note to the report.
    pub note: Option<String>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pauses {
    /// The reader whose finding comes before the wait.
    pub after: Name,
    /// The reader whose finding comes only after the Enter.
    pub before: Name,
    /// Some instructions must be shown before the wait, too.
    #[serde(default)]
    pub instructions: bool,
}

/// The part of a run that a check reads.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, JsonSchema)]
#[schemars(schema_with = "after_schema")]
pub enum After {
    #[default]
    Last,
    Line(i64),
    All,
}

fn after_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({"anyOf": [{"type": "integer"}, {"const": "all"}]})
}

impl<'de> Deserialize<'de> for After {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(deserializer)? {
            toml::Value::Integer(line) => Ok(Self::Line(line)),
            toml::Value::String(word) if word == "all" => Ok(Self::All),
            _ => Err(de::Error::custom(
                "expected the number of a line of input, or \"all\"",
            )),
        }
    }
}

/// What a check demands.
#[derive(Debug, Clone, Copy)]
pub enum Assertion<'a> {
    Number(&'a Expr),
    Numbers(&'a Expr),
    Text(&'a Text),
    AnyText(&'a Text),
    NoText(&'a Text),
    Exact(&'a Text),
    Regex(&'a Text),
    That(&'a Expr),
    Shows(&'a Expr),
    Complete(&'a Name),
    Aligned(&'a Name),
    Cells(&'a Name, &'a Expr),
    NoGrid,
    Says(&'a Name, bool),
    Message,
    Prompt,
    AsksAgain,
    Ends,
    ExitCode(&'a Expr),
    Pauses(&'a Pauses),
    Same(&'a Expr, &'a Name),
    Varies(&'a Expr),
    Checker(&'a Names),
}

impl Check {
    /// Each assertion that it makes, with its key. A loaded spec has one in each check.
    fn assertions(&self) -> impl Iterator<Item = (&'static str, Assertion<'_>)> {
        let cells = self.cells.as_ref().zip(self.equal.as_ref());
        let same = self.same.as_ref().zip(self.as_in.as_ref());
        [
            ("number", self.number.as_ref().map(Assertion::Number)),
            ("numbers", self.numbers.as_ref().map(Assertion::Numbers)),
            ("text", self.text.as_ref().map(Assertion::Text)),
            ("any_text", self.any_text.as_ref().map(Assertion::AnyText)),
            ("no_text", self.no_text.as_ref().map(Assertion::NoText)),
            ("exact", self.exact.as_ref().map(Assertion::Exact)),
            ("regex", self.regex.as_ref().map(Assertion::Regex)),
            ("that", self.that.as_ref().map(Assertion::That)),
            ("shows", self.shows.as_ref().map(Assertion::Shows)),
            ("complete", self.complete.as_ref().map(Assertion::Complete)),
            ("aligned", self.aligned.as_ref().map(Assertion::Aligned)),
            (
                "cells",
                cells.map(|(grid, equal)| Assertion::Cells(grid, equal)),
            ),
            ("no_grid", self.no_grid.then_some(Assertion::NoGrid)),
            (
                "says_yes",
                self.says_yes
                    .as_ref()
                    .map(|name| Assertion::Says(name, true)),
            ),
            (
                "says_no",
                self.says_no
                    .as_ref()
                    .map(|name| Assertion::Says(name, false)),
            ),
            ("message", self.message.then_some(Assertion::Message)),
            ("prompt", self.prompt.then_some(Assertion::Prompt)),
            (
                "asks_again",
                self.asks_again.then_some(Assertion::AsksAgain),
            ),
            ("ends", self.ends.then_some(Assertion::Ends)),
            (
                "exit_code",
                self.exit_code.as_ref().map(Assertion::ExitCode),
            ),
            ("pauses", self.pauses.as_ref().map(Assertion::Pauses)),
            (
                "same",
                same.map(|(value, other)| Assertion::Same(value, other)),
            ),
            ("varies", self.varies.as_ref().map(Assertion::Varies)),
            ("checker", self.checker.as_ref().map(Assertion::Checker)),
        ]
        .into_iter()
        .filter_map(|(key, assertion)| Some((key, assertion?)))
    }

    pub fn assertion(&self) -> Assertion<'_> {
        self.assertions()
            .next()
            .expect("checked when the spec was loaded")
            .1
    }

    /// Why its keys do not go together, if they do not.
    pub(super) fn mismatch(&self) -> Option<String> {
        if self.cells.is_some() != self.equal.is_some() {
            return Some("`cells` and `equal` go together".into());
        }
        if self.same.is_some() != self.as_in.is_some() {
            return Some("`same` and `as_in` go together".into());
        }
        let keys: Vec<&str> = self.assertions().map(|(key, _)| key).collect();
        let key = match keys[..] {
            [] => {
                return Some(
                    "this check does not say what must hold, as `number = 7` would".into(),
                );
            }
            [key] => key,
            [one, other, ..] => return Some(format!("`{one}` and `{other}` need a check each")),
        };
        let on_text = [
            "number", "numbers", "text", "any_text", "no_text", "exact", "regex",
        ];
        let on_readers = [
            "that", "shows", "complete", "aligned", "cells", "no_grid", "checker",
        ];
        let options: [(&str, bool, &[&str]); 8] = [
            ("label", !self.label.is_empty(), &["number"]),
            (
                "tolerance",
                self.tolerance.is_some(),
                &["number", "numbers"],
            ),
            ("any_order", self.any_order, &["numbers", "text", "exact"]),
            ("only", self.only, &["numbers", "exact"]),
            ("unlike", !self.unlike.is_empty(), &["message"]),
            ("or_later", self.or_later, &["message"]),
            ("about", !self.about.is_empty(), &["message"]),
            ("file", self.file.is_some(), &[on_text, on_readers].concat()),
        ];
        let misplaced = options
            .iter()
            .find(|(_, given, fits)| *given && !fits.contains(&key));
        if let Some((option, ..)) = misplaced {
            return Some(format!("`{option}` does not go with `{key}`"));
        }
        let is_distance = |tolerance: f64| tolerance >= 0.0;
        (!self.tolerance.is_none_or(is_distance)).then(|| "`tolerance` must be 0 or more".into())
    }

    /// Every expression and text in it.
    pub fn formulas(&self) -> Vec<&dyn Formula> {
        let values = [
            &self.number,
            &self.numbers,
            &self.that,
            &self.shows,
            &self.exit_code,
        ];
        let others = [&self.same, &self.varies, &self.equal, &self.when];
        let texts = [
            &self.text,
            &self.any_text,
            &self.no_text,
            &self.exact,
            &self.regex,
        ];
        let wording = [&self.expected, &self.found];
        let exprs = values.into_iter().chain(others).flatten();
        let texts = texts.into_iter().chain(wording).flatten();
        let exprs = exprs.map(|expr| expr as &dyn Formula);
        exprs
            .chain(texts.map(|text| text as &dyn Formula))
            .collect()
    }

    /// It takes an expected value from the model solution's output.
    pub fn uses_solution(&self) -> bool {
        self.formulas()
            .iter()
            .any(|formula| formula.names().contains(&"solution"))
    }
}
