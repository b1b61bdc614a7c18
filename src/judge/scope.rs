//! The variables that a spec's expressions see in one reply.

use std::rc::Rc;

use minijinja::{Error, ErrorKind, Value};

use super::reading::Reading;
use super::reply::ReplyView;
use crate::read::Finding;
use crate::read::numbers::{self, Notation};
use crate::read::tolerance::Expected;
use crate::spec::{Expr, Formula, Variables};

/// The most combinations of readers' candidates that a formula is tried with.
const MOST_SETS: usize = 64;

/// The variables for one formula.
pub struct Scope {
    /// A set for each combination of the readers' candidates, the likeliest first.
    pub sets: Vec<Variables>,
    /// What each of the formula's readers found, by its name.
    pub findings: Vec<(String, Rc<Finding<Reading>>)>,
}

impl Scope {
    /// The first reader that found nothing.
    pub fn missing(&self) -> Option<&str> {
        let mut findings = self.findings.iter();
        let (name, _) = findings.find(|(_, finding)| matches!(**finding, Finding::Nothing))?;
        Some(name)
    }

    pub fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.findings
            .iter()
            .flat_map(|(_, finding)| finding.candidates())
    }
}

impl ReplyView<'_> {
    pub fn scope(&self, formula: &dyn Formula) -> Result<Scope, Error> {
        let mut scope = Scope {
            sets: vec![self.variables.clone()],
            findings: Vec::new(),
        };
        let mut names = formula.names();
        names.dedup();
        names.retain(|name| !self.variables.contains_key(*name));
        for name in names {
            let values: Vec<Value> = if name == "solution" {
                self.solution_value(formula)?.into_iter().collect()
            } else if self.judge.spec.readers.contains_key(name) {
                let finding = self.finding(name)?;
                scope.findings.push((name.to_owned(), finding.clone()));
                finding
                    .candidates()
                    .iter()
                    .flat_map(Reading::values)
                    .collect()
            } else {
                self.run_value(name).into_iter().collect()
            };
            let with = |set: &Variables, value: &Value| {
                let mut set = set.clone();
                set.insert(name.to_owned(), value.clone());
                set
            };
            if !values.is_empty() {
                let sets = scope.sets.iter();
                let sets = sets.flat_map(|set| values.iter().map(|value| with(set, value)));
                scope.sets = sets.take(MOST_SETS).collect();
            }
        }
        Ok(scope)
    }

    /// The one likeliest set of variables for `formula`.
    pub fn variables_for(&self, formula: &dyn Formula) -> Result<Variables, Error> {
        Ok(self.scope(formula)?.sets.swap_remove(0))
    }

    pub fn numbers_of(&self, expr: &Expr) -> Result<Vec<f64>, Error> {
        expr.numbers(&self.variables_for(expr)?)
    }

    /// The exact number that `expr` gives, or those of its list.
    pub fn expected(&self, expr: &Expr, tolerance: Option<f64>) -> Result<Vec<Expected>, Error> {
        let exactly = |value: &Value| {
            Expected::new(value, tolerance).ok_or_else(|| {
                Error::new(
                    ErrorKind::InvalidOperation,
                    format!("{value:?} is not a number"),
                )
            })
        };
        expr.list(&self.variables_for(expr)?)?
            .iter()
            .map(exactly)
            .collect()
    }

    /// What `formula` uses of the model solution's run of this case.
    fn solution_value(&self, formula: &dyn Formula) -> Result<Option<Value>, Error> {
        let Some(judge) = self.judge.solution else {
            return Ok(None);
        };
        let view = self.moved(judge, self.index);
        let mut fields = Variables::new();
        let paths = formula.paths().iter();
        for path in paths.filter_map(|path| path.strip_prefix("solution.")) {
            let name = path.split('.').next().unwrap_or(path);
            let value = match judge.spec.readers.contains_key(name) {
                true => view
                    .finding(name)?
                    .candidates()
                    .iter()
                    .flat_map(Reading::values)
                    .next(),
                false => view.run_value(name),
            };
            let lacks = || format!("the model solution shows no `{name}`");
            let value = value.ok_or_else(|| Error::new(ErrorKind::BadInclude, lacks()))?;
            fields.insert(name.to_owned(), value);
        }
        Ok(Some(fields.into()))
    }

    fn run_value(&self, name: &str) -> Option<Value> {
        let transcript = self.transcript();
        Some(match name {
            "reply" => self.answer()?.text().into(),
            "raw_reply" => self.answer()?.lines.join("\n").into(),
            "lines" => self.answer()?.text().lines().collect(),
            "numbers" => numbers::in_passage(self.answer()?, Notation::Ungrouped)
                .iter()
                .map(|number| number.to_value())
                .collect(),
            "typed" => match &numbers::in_line(0, self.typed(), Notation::Ungrouped)[..] {
                [number] if self.typed().parse::<f64>().is_ok() => number.to_value(),
                _ => self.typed().into(),
            },
            "ended" => transcript.ended().into(),
            "crashed" => transcript.was_cut_short().into(),
            "took_all_input" => transcript.took_all_input.into(),
            "exit_code" => transcript.exit_code().into(),
            "returned" => super::values::for_spec(&transcript.task.as_ref()?.value()?),
            "turns" => transcript.steps().count().into(),
            _ => return None,
        })
    }
}
