//! One reply of one run, and the variables that a spec's expressions see there.

use std::rc::Rc;

use minijinja::Value;

use super::reading::Reading;
use super::{Judge, play};
use crate::read::Passage;
use crate::read::numbers::{self, Spelling};
use crate::run::Transcript;
use crate::spec::{After, Case, Check, Formula, Variables};

#[derive(Clone)]
pub struct ReplyView<'a> {
    pub judge: &'a Judge<'a>,
    pub index: usize,
    pub after: After,
    /// Read in place of the screen.
    pub file: Option<&'a str>,
    /// The case's own variables.
    pub variables: Variables,
}

/// The variables for one formula.
pub struct Scope {
    /// More than one set where a reader found several things that are equally good.
    pub sets: Vec<Variables>,
    /// The first reader that the formula uses and that found nothing.
    pub missing: Option<String>,
    /// The formula uses a verdict that could be a yes or a no.
    pub unsettled: bool,
    /// What the formula's readers found.
    pub readings: Vec<Rc<Reading>>,
}

impl<'a> ReplyView<'a> {
    pub fn new(judge: &'a Judge<'a>, index: usize, after: After) -> Self {
        Self {
            judge,
            index,
            after,
            file: None,
            variables: judge.spec.cases[index].variables.clone(),
        }
    }

    pub fn for_check(judge: &'a Judge<'a>, index: usize, check: &'a Check) -> anyhow::Result<Self> {
        Ok(Self {
            file: check.file.as_deref(),
            variables: play::final_variables(judge, index)?,
            ..Self::new(judge, index, check.after)
        })
    }

    /// The same part of another run.
    pub fn moved(&self, judge: &'a Judge<'a>, index: usize) -> Self {
        Self {
            file: self.file,
            ..Self::new(judge, index, self.after)
        }
    }

    pub fn case(&self) -> &'a Case {
        &self.judge.spec.cases[self.index]
    }

    pub fn transcript(&self) -> &'a Transcript {
        self.judge.runs[&self.index]
    }

    /// `None` if the program never took that input, or never wrote that file.
    pub fn passage(&self) -> Option<Passage<'a>> {
        let transcript = self.transcript();
        match self.file {
            Some(file) => transcript
                .files
                .get(file)
                .map(|lines| Passage { first: 0, lines }),
            None => Some(Passage::of(
                &transcript.lines,
                transcript.reply(self.after)?,
            )),
        }
    }

    /// The passage without the prompt or menu with which the program asks again.
    pub fn answer(&self) -> Option<Passage<'a>> {
        let (passage, transcript) = (self.passage()?, self.transcript());
        let turn = transcript.turn_of(self.after).unwrap_or(0);
        if self.file.is_some() || !transcript.waits_after(turn) {
            return Some(passage);
        }
        // Of a reply to earlier input, only the last line is sure to be a prompt.
        let earlier = (0..turn).map(|earlier| {
            let lines = transcript.turns[earlier].lines.clone();
            let is_prompt = earlier == 0 || !transcript.lines[lines.end - 1].is_empty();
            let start = if earlier == 0 {
                lines.start
            } else {
                lines.end - usize::from(is_prompt)
            };
            Passage::of(&transcript.lines, start..lines.end)
        });
        earlier
            .map(|earlier| passage.without_repeat_of(earlier))
            .min_by_key(|rest| rest.lines.len())
            .or(Some(passage))
    }

    /// The line that the reply answers.
    pub fn typed(&self) -> &'a str {
        let transcript = self.transcript();
        let turn = transcript.turn_of(self.after);
        turn.and_then(|turn| transcript.turns[turn].typed.as_deref())
            .unwrap_or_default()
    }

    pub fn scope(&self, formula: &dyn Formula) -> Result<Scope, minijinja::Error> {
        let mut scope = Scope {
            sets: vec![self.variables.clone()],
            missing: None,
            unsettled: false,
            readings: Vec::new(),
        };
        let mut names = formula.names();
        names.dedup();
        for name in names
            .into_iter()
            .filter(|name| !self.variables.contains_key(*name))
        {
            let values = if name == "solution" {
                self.solution_value(formula)?.into_iter().collect()
            } else if self.judge.spec.readers.contains_key(name) {
                let reading = self.reading(name)?;
                scope.missing = scope
                    .missing
                    .or_else(|| reading.is_none().then(|| name.to_owned()));
                scope.unsettled |= reading
                    .as_ref()
                    .is_some_and(|reading| reading.is_unsettled());
                scope.readings.extend(reading.clone());
                reading.map_or_else(Vec::new, |reading| reading.values())
            } else {
                self.run_value(name).into_iter().collect()
            };
            let with = |set: &Variables, value: &Value| {
                let mut set = set.clone();
                set.insert(name.to_owned(), value.clone());
                set
            };
            if !values.is_empty() {
                let sets = scope
                    .sets
                    .iter()
                    .flat_map(|set| values.iter().map(|value| with(set, value)));
                scope.sets = sets.take(64).collect();
            }
        }
        Ok(scope)
    }

    /// The one best set of variables for `formula`.
    pub fn variables_for(&self, formula: &dyn Formula) -> Result<Variables, minijinja::Error> {
        Ok(self.scope(formula)?.sets.swap_remove(0))
    }

    /// What `formula` uses of the model solution's run of this case.
    fn solution_value(&self, formula: &dyn Formula) -> Result<Option<Value>, minijinja::Error> {
        let Some(judge) = self.judge.solution else {
            return Ok(None);
        };
        let view = self.moved(judge, self.index);
        let mut fields = Variables::new();
        for path in formula
            .paths()
            .iter()
            .filter_map(|path| path.strip_prefix("solution."))
        {
            let name = path.split('.').next().unwrap_or(path);
            let value = match judge.spec.readers.contains_key(name) {
                true => view
                    .reading(name)?
                    .and_then(|reading| reading.values().into_iter().next()),
                false => view.run_value(name),
            };
            let lacks = || format!("the model solution shows no `{name}`");
            let value = value
                .ok_or_else(|| minijinja::Error::new(minijinja::ErrorKind::BadInclude, lacks()))?;
            fields.insert(name.to_owned(), value);
        }
        Ok(Some(fields.into()))
    }

    fn run_value(&self, name: &str) -> Option<Value> {
        let transcript = self.transcript();
        Some(match name {
            "reply" => self.answer()?.text().into(),
            "lines" => self.answer()?.text().lines().collect(),
            "numbers" => numbers::in_passage(self.answer()?, Spelling::Plain)
                .iter()
                .map(|number| number_value(number.value))
                .collect(),
            "typed" => self
                .typed()
                .parse()
                .map_or_else(|_| self.typed().into(), number_value),
            "returned" => super::values::for_spec(&transcript.task.as_ref()?.value()?),
            "ended" => transcript.ended().into(),
            "crashed" => transcript.was_cut_short().into(),
            "took_all_input" => transcript.took_all_input.into(),
            "exit_code" => transcript.exit_code().into(),
            "turns" => transcript.steps().count().into(),
            _ => return None,
        })
    }
}

/// A whole number stays whole, so that it prints and indexes as one.
pub fn number_value(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 9e15 {
        return (number as i64).into();
    }
    number.into()
}
