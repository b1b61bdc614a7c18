//! The variables that a spec's expressions see in one reply.

use std::collections::BTreeSet;
use std::ops::Deref;

use indexmap::IndexMap;
use minijinja::{Error, ErrorKind, Value};

use super::reading::{Reading, Readings};
use super::reply::{ProgramOutput, Reply};
use crate::output::tolerance::Expected;
use crate::output::{Located, Span};
use crate::spec::{Assertion, Check, Expr, Formula, Reader, Spec, Text, Variables};

/// The most combinations of readers' candidates that a formula is tried with.
const MOST_SETS: usize = 64;

/// A program's output, with all that the spec's readers find in it.
pub struct Findings<'a> {
    pub output: &'a ProgramOutput<'a>,
    pub readings: Readings<'a>,
    /// The same for the model solution.
    pub model: Option<&'a Findings<'a>>,
}

impl<'a> Findings<'a> {
    /// Applies each reader to the replies in which some check uses it.
    pub fn read(
        output: &'a ProgramOutput<'a>,
        model: Option<&'a Findings<'a>>,
    ) -> Result<Self, (&'a str, Error)> {
        let spec = output.spec;
        let mut uses: IndexMap<_, BTreeSet<usize>> = IndexMap::new();
        for criterion in &spec.criteria {
            for (check, name) in criterion
                .check
                .iter()
                .flat_map(|check| readers_of(spec, check))
            {
                let mut dialogues = criterion.dialogue.to_vec();
                if let Assertion::Same { as_in, .. } = &check.assertion {
                    dialogues.push(as_in.to_string());
                }
                if let Reader::Verdict { yes, no, .. } = &spec.readers[name] {
                    dialogues.extend([yes.to_string(), no.to_string()]);
                }
                let cases = uses
                    .entry((name, check.after, check.file.as_deref()))
                    .or_default();
                cases.extend(output.cases_of(&dialogues));
            }
        }
        let mut readings = Readings::default();
        for ((name, after, file), cases) in uses {
            let reply = |index| Reply {
                output,
                index,
                after,
                file,
            };
            let replies: Vec<Reply> = cases.into_iter().map(reply).collect();
            readings
                .add(name, &replies)
                .map_err(|error| (name, error))?;
        }
        Ok(Self {
            output,
            readings,
            model,
        })
    }
}

fn readers_of<'a>(spec: &'a Spec, check: &'a Check) -> impl Iterator<Item = (&'a Check, &'a str)> {
    use Assertion::*;
    let mut names: Vec<&str> = match &check.assertion {
        Complete { complete: name }
        | Aligned { aligned: name }
        | Cells { cells: name, .. }
        | Says {
            choices: Some(name),
            ..
        } => vec![name],
        Pauses { pauses } => vec![&pauses.after, &pauses.before],
        _ => Vec::new(),
    };
    let paths = check
        .formulas()
        .into_iter()
        .flat_map(|formula| formula.paths());
    names.extend(paths.filter_map(|path| path.trim_start_matches("solution.").split('.').next()));
    names.retain(|name| spec.readers.contains_key(*name));
    names.into_iter().map(move |name| (check, name))
}

/// A reply, as a check's formulas see it.
#[derive(Clone)]
pub struct ReplyView<'a> {
    pub findings: &'a Findings<'a>,
    pub reply: Reply<'a>,
    /// The case's own variables, as they are after any play.
    pub variables: Variables,
    /// A line that the play could not read, and so played on after.
    pub unread: Option<Span>,
}

impl<'a> Deref for ReplyView<'a> {
    type Target = Reply<'a>;

    fn deref(&self) -> &Reply<'a> {
        &self.reply
    }
}

/// The variables for one formula.
pub struct Bindings<'a> {
    /// A set for each combination of the readers' candidates, the likeliest first.
    pub sets: Vec<Variables>,
    /// What each of the formula's readers found, by its name.
    pub located: Vec<(&'a str, &'a Located<Reading>)>,
}

impl<'a> Bindings<'a> {
    /// The first reader that found nothing.
    pub fn missing(&self) -> Option<&'a str> {
        let lacks = |located: &Located<Reading>| {
            matches!(
                located,
                Located::Nothing | Located::One(Reading::Unread(..))
            )
        };
        Some(self.located.iter().find(|(_, located)| lacks(located))?.0)
    }

    /// Whether `claim` holds of the likeliest set, with `value` for `name`.
    pub fn holds_with(&self, claim: &Expr, name: &str, value: Value) -> bool {
        let mut variables = self.sets[0].clone();
        variables.insert(name.to_owned(), value);
        claim.value(&variables).is_ok_and(|value| value.is_true())
    }

    pub fn readings(&self) -> impl Iterator<Item = &'a Reading> {
        self.located
            .iter()
            .flat_map(|(_, located)| located.candidates())
    }
}

impl<'a> ReplyView<'a> {
    pub fn new(findings: &'a Findings<'a>, reply: Reply<'a>) -> Self {
        let variables = reply.case().variables.clone();
        Self {
            findings,
            reply,
            variables,
            unread: None,
        }
    }

    /// The same part of another run, of this program or of the model solution.
    pub fn moved(&self, findings: &'a Findings<'a>, index: usize) -> Self {
        let output = findings.output;
        Self::new(
            findings,
            Reply {
                output,
                index,
                ..self.reply
            },
        )
    }

    pub fn in_model(&self) -> Option<Self> {
        let model = self.findings.model?;
        model
            .output
            .runs
            .contains_key(&self.index)
            .then(|| self.moved(model, self.index))
    }

    pub fn located(&self, reader: &str) -> &'a Located<Reading> {
        let name = self
            .spec()
            .readers
            .get_key_value(reader)
            .map_or("", |(name, _)| name);
        self.findings.readings.get(name, &self.reply)
    }

    pub fn scope(&self, formula: &dyn Formula) -> Result<Bindings<'a>, Error> {
        let mut scope = Bindings {
            sets: vec![self.variables.clone()],
            located: Vec::new(),
        };
        let mut names = formula.names();
        names.dedup();
        names.retain(|name| !self.variables.contains_key(*name));
        for name in names {
            let values: Vec<Value> = match name {
                "solution" => self.solution_value(formula)?.into_iter().collect(),
                _ => self.values_of(name),
            };
            if let Some((name, _)) = self.spec().readers.get_key_value(name) {
                scope.located.push((name, self.located(name)));
            }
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

    fn values_of(&self, name: &str) -> Vec<Value> {
        match self.spec().readers.contains_key(name) {
            true => self
                .located(name)
                .candidates()
                .iter()
                .flat_map(Reading::values)
                .collect(),
            false => self.variable(name),
        }
    }

    /// The one likeliest set of variables for `formula`.
    pub fn variables_for(&self, formula: &dyn Formula) -> Result<Variables, Error> {
        Ok(self.scope(formula)?.sets.swap_remove(0))
    }

    pub fn value_of(&self, expr: &Expr) -> Result<Value, Error> {
        expr.value(&self.variables_for(expr)?)
    }

    pub fn numbers_of(&self, expr: &Expr) -> Result<Vec<f64>, Error> {
        expr.numbers(&self.variables_for(expr)?)
    }

    pub fn strings_of(&self, text: &Text) -> Result<Vec<String>, Error> {
        text.strings(&self.variables_for(text)?)
    }

    /// Whether `check` judges this case, as far as the likeliest reading tells.
    pub fn is_judged_by(&self, check: &Check) -> bool {
        let holds = |condition| self.value_of(condition).is_ok_and(|value| value.is_true());
        check.when.as_ref().is_none_or(holds)
    }

    /// The exact number that `expr` gives, or those of its list.
    pub fn expected(&self, expr: &Expr, tolerance: Option<f64>) -> Result<Vec<Expected>, Error> {
        let exactly = |value: &Value| {
            let why = || format!("{value:?} is not a number");
            Expected::new(value, tolerance)
                .ok_or_else(|| Error::new(ErrorKind::InvalidOperation, why()))
        };
        expr.list(&self.variables_for(expr)?)?
            .iter()
            .map(exactly)
            .collect()
    }

    /// What `formula` uses of the model solution's run of this case.
    fn solution_value(&self, formula: &dyn Formula) -> Result<Option<Value>, Error> {
        let Some(view) = self.in_model() else {
            return Ok(None);
        };
        let mut fields = Variables::new();
        for path in formula
            .paths()
            .iter()
            .filter_map(|path| path.strip_prefix("solution."))
        {
            let name = path.split('.').next().unwrap_or(path);
            let lacks = || format!("the model solution shows no `{name}`");
            let value = view.values_of(name).into_iter().next();
            fields.insert(
                name.to_owned(),
                value.ok_or_else(|| Error::new(ErrorKind::BadInclude, lacks()))?,
            );
        }
        Ok(Some(fields.into()))
    }
}
