//! A criterion's `check` list: what must hold for a run.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

use super::cases::Case;
use super::check_table::{Key, Take, define_checks, key_type};
use super::expr::{Expr, Formula, Text, describe};
use super::functions::ENVIRONMENT;
use super::given_data::is_inside;
use super::name::{Name, Names};
use super::target::Exceptions;

define_checks! {
    // `Variant(key: Type) { its own options }`. A key with no type is written `key = true`.
    assertions {
        /// The reply gives this number as its answer.
        Number(number: Expr) { called: Names, needs_name: bool, tolerance: Option<f64>, anywhere: bool },
        /// The reply lists these numbers, one after another.
        Numbers(numbers: Expr) { called: Names, tolerance: Option<f64>, any_order: bool, only: bool, anywhere: bool },
        /// The reply holds each of these phrases, in any letter case and spacing.
        Text(text: Text) { called: Names, any_order: bool, anywhere: bool, need: Need },
        /// The reply holds these lines, letter for letter, but for spaces at their ends.
        Exact(exact: Text) { any_order: bool, only: bool, margin: Option<bool> },
        /// The reply matches this regular expression.
        Regex(regex: Text),
        /// The `file`, or a piped output, has the bytes of this file; "solution" for those that the model solution writes.
        SameBytes(same_bytes: Text) { tolerance: Option<f64> },
        /// This expression is true.
        That(that: Expr) { anywhere: bool },
        /// This reader, or this item of a `fields` reader, finds something.
        Shows(shows: Expr),
        /// This `list` or `table` reader finds all that it should, in order, and nothing more.
        Complete(complete: Name),
        /// The columns that this `grid` or `table` reader finds line up.
        Aligned(aligned: Name),
        /// Each cell that this `grid` reader finds is what `equal` says.
        Cells(cells: Name) { equal: Expr, tolerance: Option<f64> },
        /// The reply holds no rows of numbers.
        NoGrid(no_grid),
        /// The reply gives this one of several answers, in the words of the reader `choices`, or by its name.
        Says(says: Expr) { choices: Option<Name> },
        /// The program does not accept the input: it complains, asks for it again, or gives no answer.
        Refuses(refuses) { unlike: Names, about: Names, or_later: bool, needs_message: bool },
        /// The program shows something and then waits for its first input.
        Prompt(prompt),
        /// The program waits for more input after its reply.
        AsksAgain(asks_again),
        /// The program takes all the input and then ends, with no crash.
        Ends(ends),
        /// The program ends with this exit code, or one of a list.
        ExitCode(exit_code: Expr),
        /// A C or C++ program makes no memory error, and leaks nothing.
        MemorySafe(memory_safe) { frees_all: bool },
        /// The program waits for a bare Enter between two things that it shows.
        Pauses(pauses: Pauses),
        /// This expression has the same value as in the dialogue `as_in`.
        Same(same: Expr) { as_in: Name },
        /// This expression takes at least three values over the dialogue's runs.
        Varies(varies: Expr),
        /// A command that gets the run as JSON and prints `{"passed": true}` or `{"passed": false, "message": "..."}`.
        Checker(checker: Names),
        /// The `call` returns this value.
        Returns(returns: Expr) { tolerance: Option<f64>, any_order: bool },
        /// The `call` throws an exception of this name, or of one of a list; `true` for any.
        Throws(throws: Exceptions),
        /// The JUnit XML in `file` says that the test of this name passed; "*" for all tests.
        PassesTest(passes_test: Text),
    }
    own_options {
        /// With `number`: as `called`, but the program must use one of the words.
        label: Names,
        /// With `number`, `numbers` or `text`: what it is called, which tells it from the reply's other answers.
        called: Names,
        /// With `says`: the `choice` or `verdict` reader that has words for the answers.
        choices: Option<Name>,
        /// With `number`, `numbers`, `cells` or `returns`: how far off a number may be. With `same_bytes`: each byte.
        tolerance: Option<f64>,
        /// With `numbers`, `text`, `exact` or `returns`: the order does not matter.
        any_order: bool,
        /// With `numbers` or `exact`: the reply holds nothing more of that kind, its prompt aside.
        only: bool,
        /// With `number`, `numbers`, `text` or `that`: any place in the reply will do, even beside other answers.
        anywhere: bool,
        /// With `exact`: whether the same spaces may stand before every line. Without it, a person decides.
        margin: Option<bool>,
        /// With `cells`: the value at `row` and `column`, which count from 0.
        equal: Option<Expr>,
        /// With `same`: the dialogue whose case with the same variables is compared.
        as_in: Option<Name>,
        /// With `refuses` or `message`: the dialogues of good input. Without it, all that no such check uses.
        unlike: Names,
        /// With `refuses` or `message`: words that mark text as a complaint even if quitting brings it too.
        about: Names,
        /// With `refuses` or `message`: the message may also come in a later reply.
        or_later: bool,
        /// With `memory_safe`: it must also free what a variable still leads to at the end, and close its files.
        frees_all: bool,
    }
    shorthand {
        /// The reply holds at least one of these phrases.
        any_text: Option<Text>,
        /// The reply holds none of these phrases, its prompt aside.
        no_text: Option<Text>,
        /// `says = true`, with this `verdict` reader as its `choices`.
        says_yes: Option<Name>,
        /// `says = false`, with this `verdict` reader as its `choices`.
        says_no: Option<Name>,
        /// As `refuses`, but it must say so, in text that good input does not bring.
        message: bool,
    }
    implied {
        /// By `label`.
        needs_name: bool,
        /// By `any_text` and `no_text`.
        need: Need,
        /// By `message`.
        needs_message: bool,
    }
    shared_options {
        /// Which reply to read: that to the Nth line of input, to the Nth from the end if negative, 0 for the opening, or "all". Without it, the last.
        after: After,
        /// Read this file, which the program wrote, in place of the screen. Its name may hold `{{ variables }}`.
        file: Option<String>,
        /// Judge only the cases for which this is true.
        when: Option<Expr>,
        /// Leave out the cases in which there is nothing to judge.
        if_shown: bool,
        /// What the report says was expected.
        expected: Option<Text>,
        /// What the report says was found.
        found: Option<Text>,
        /// A failure costs nothing, and adds this note to the report.
        note: Option<String>,
    }
}

/// How many of its phrases a `text` check needs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Need {
    #[default]
    All,
    Any,
    None,
}

impl CheckTable {
    /// Puts a core check in the place of its shorthand.
    fn expand(&mut self) {
        for (need, phrases) in [
            (Need::Any, &mut self.any_text),
            (Need::None, &mut self.no_text),
        ] {
            if phrases.is_some() {
                (self.need, self.text) = (need, Option::take(phrases));
            }
        }
        for (yes, reader) in [(true, &mut self.says_yes), (false, &mut self.says_no)] {
            if let Some(name) = reader {
                self.says = Some(Expr::literal(&yes.into(), name.span.clone()));
                self.choices = Option::take(reader);
            }
        }
        if self.number.is_some() && !self.label.is_empty() {
            self.needs_name = true;
            self.called = std::mem::take(&mut self.label).and(&self.called);
        }
        self.needs_message = self.message;
        self.refuses |= self.message;
    }
}

/// A check's `file` with the variables of `case` filled in.
pub fn file_name_in(file: &str, case: &Case) -> Result<String, String> {
    let name = match file.contains("{{") {
        true => ENVIRONMENT.render_str(file, case.variables.clone()),
        false => Ok(file.to_owned()),
    };
    match name {
        Ok(name) if is_inside(&name) => Ok(name),
        Ok(_) => Err("the file must lie inside the working folder".into()),
        Err(error) => Err(format!(
            "the file's name cannot be worked out: {}",
            describe(&error)
        )),
    }
}

impl Check {
    pub fn is_refusal(&self) -> bool {
        matches!(self.assertion, Assertion::Refuses { .. })
    }

    /// Whether it asks for an answer, which one fixed output may happen to be in some case.
    pub fn wants_answer(&self) -> bool {
        use Assertion::*;
        self.after != After::Line(0)
            && matches!(
                self.assertion,
                Number { .. }
                    | Numbers { .. }
                    | Text {
                        need: Need::All | Need::Any,
                        ..
                    }
                    | Exact { .. }
                    | Regex { .. }
                    | SameBytes { .. }
                    | Checker { .. }
            )
    }

    /// Whether silence can satisfy it.
    pub fn is_passive(&self) -> bool {
        use Assertion::*;
        matches!(
            self.assertion,
            Ends {}
                | MemorySafe { .. }
                | AsksAgain {}
                | NoGrid {}
                | Text {
                    need: Need::None,
                    ..
                }
                | ExitCode { .. }
                | Same { .. }
        )
    }

    /// Whether it takes an expected value from the model solution's output.
    pub fn uses_solution(&self) -> bool {
        self.formulas()
            .iter()
            .any(|formula| formula.names().contains(&"solution"))
            || self.wants_solution_bytes()
    }
}

impl Assertion {
    /// Whether it can read a `file` in place of the screen.
    fn can_read_file(&self) -> bool {
        use Assertion::*;
        matches!(
            self,
            Number { .. }
                | Numbers { .. }
                | Text { .. }
                | Exact { .. }
                | Regex { .. }
                | SameBytes { .. }
                | That { .. }
                | Shows { .. }
                | Complete { .. }
                | Aligned { .. }
                | Cells { .. }
                | NoGrid { .. }
                | Checker { .. }
                | PassesTest { .. }
        )
    }
}

impl TryFrom<CheckTable> for Check {
    type Error = String;

    /// Refuses keys that do not go together.
    fn try_from(mut table: CheckTable) -> Result<Self, String> {
        if table.cells.is_some() != table.equal.is_some() {
            return Err("`cells` and `equal` go together".into());
        }
        if table.same.is_some() != table.as_in.is_some() {
            return Err("`same` and `as_in` go together".into());
        }
        let key = match table.assertion_keys()[..] {
            [] => {
                return Err("this check does not say what must hold, as `number = 7` would".into());
            }
            [key] => key,
            [one, other, ..] => return Err(format!("`{one}` and `{other}` need a check each")),
        };
        let is_distance = table.tolerance.is_none_or(|tolerance| tolerance >= 0.0);
        table.expand();
        let check = table.take_check();
        let misplaced_file = check.file.is_some() && !check.assertion.can_read_file();
        match table.option_left().or(misplaced_file.then_some("file")) {
            Some(option) => Err(format!("`{option}` does not go with `{key}`")),
            None if is_distance => Ok(check),
            None => Err("`tolerance` must be 0 or more".into()),
        }
    }
}

impl<'de> Deserialize<'de> for Check {
    // `#[serde(try_from)]` would point an error at the whole list, not at this check.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Check;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("a table")
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Check, A::Error> {
                let table = CheckTable::deserialize(de::value::MapAccessDeserializer::new(map))?;
                table.try_into().map_err(de::Error::custom)
            }
        }
        deserializer.deserialize_map(Visitor)
    }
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

impl Key for Pauses {}
impl Key for After {}
impl Key for Need {}
impl Key for Exceptions {}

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
