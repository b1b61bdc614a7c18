//! Contrasting cases: inputs near a spec's own, which show what a program's output depends on.

use std::collections::BTreeSet;

use minijinja::Value;

use super::cases::{Case, make_case};
use super::error::SpecError;
use super::expr::{Formula, items_of};
use super::{Check, Spec};

/// Contrasts are made for this many dialogues, two for each.
const MOST_DIALOGUES: usize = 4;
/// A number grows by this much, or by a tenth if that is more. That shows even in a rounded answer,
/// yet keeps a slow program within its time.
const STEP_UP: i64 = 10;

/// Two changes to a value, in opposite directions so that they cross a limit on either side.
#[derive(Clone, Copy)]
enum Change {
    Larger,
    Smaller,
}

impl Spec {
    /// The same spec with other cases. Their expected values may be wrong, and earn no points.
    pub fn contrasting(&self) -> Self {
        let dialogues = self.cases.chunk_by(|a, b| a.dialogue == b.dialogue);
        let firsts = dialogues
            .map(|cases| &cases[0])
            .filter(|case| case.task.is_none());
        let both =
            |case| [Change::Larger, Change::Smaller].map(|change| self.changed(case, change));
        Self {
            cases: firsts
                .take(MOST_DIALOGUES)
                .flat_map(both)
                .flatten()
                .collect(),
            ..self.clone()
        }
    }

    /// Whether some check wants the input of `case` refused.
    pub fn is_refused(&self, case: usize) -> bool {
        self.checks_of(&self.cases[case]).any(Check::is_refusal)
    }

    /// The same spec, in which the `cases` go on with the rest of a good case's input.
    /// Those are left in `cases` for which there is such a rest.
    pub fn with_sequels(&self, cases: &mut BTreeSet<usize>) -> Self {
        let mut longer = self.clone();
        cases.retain(|&case| {
            let typed = self.cases[case].input.len();
            let good = (0..self.cases.len())
                .filter(|&other| !self.is_refused(other) && !self.cases[other].hidden);
            let mut rests = good.filter_map(|other| self.cases[other].input.get(typed..));
            let rest = rests.find(|rest| !rest.is_empty());
            longer.cases[case]
                .input
                .extend_from_slice(rest.unwrap_or_default());
            rest.is_some()
        });
        longer
    }

    /// `case` with its first value made larger, or its last made smaller.
    fn changed(&self, case: &Case, change: Change) -> Option<Case> {
        let dialogue = &self.dialogues[&case.dialogue];
        let mut names = [dialogue.input.names(), dialogue.args.names()].concat();
        names.extend(dialogue.stdin.iter().flat_map(Formula::names));
        names.retain(|name| {
            case.variables.contains_key(*name) && !dialogue.define.contains_key(*name)
        });
        let mut other = case.clone();
        if let Some(name) = change.choose(&mut names) {
            other
                .variables
                .insert((*name).to_owned(), change.of(&case.variables[*name]));
            let blame = |message| SpecError::new(0..0, message);
            other = make_case(&case.dialogue, dialogue, other.variables, &blame).ok()?;
        } else {
            let lines = other.input.iter_mut().map(|line| &mut line.text);
            let mut texts: Vec<&mut String> = lines.chain(&mut other.args).collect();
            let text = change.choose(&mut texts)?;
            **text = change.of(&text.as_str().into()).to_string();
        }
        other.hidden = true;
        // Another value may name a data file that does not exist.
        (!other.is_given_same_as(case) && other.copied_files == case.copied_files).then_some(other)
    }
}

impl Change {
    fn choose<T>(self, items: &mut [T]) -> Option<&mut T> {
        match self {
            Self::Larger => items.first_mut(),
            Self::Smaller => items.last_mut(),
        }
    }

    fn of(self, value: &Value) -> Value {
        if let Some(mut items) = items_of(value) {
            if let Some(item) = self.choose(&mut items) {
                *item = self.of(item);
            }
            return items.into();
        }
        let text = value.to_string();
        let mut words: Vec<String> = text.split(' ').map(str::to_owned).collect();
        let Some(word) = self.choose(&mut words) else {
            return value.clone();
        };
        let changed = match (word.parse::<i64>(), word.parse::<f64>(), self) {
            (Ok(whole), _, Self::Larger) => {
                Value::from(whole.saturating_add(STEP_UP.max(whole / 10)))
            }
            (Ok(whole), _, Self::Smaller) => Value::from(if whole > 1 {
                whole / 2
            } else {
                whole.saturating_sub(1)
            }),
            (_, Ok(number), Self::Larger) => {
                Value::from(number + (STEP_UP as f64).max(number / 10.0))
            }
            (_, Ok(number), Self::Smaller) => Value::from(number / 2.0),
            (.., Self::Larger) => Value::from(format!("ab{word}e")),
            (.., Self::Smaller) => word.chars().skip(1).collect::<String>().into(),
        };
        if value.is_number() {
            return changed;
        }
        *word = changed.to_string();
        words.join(" ").into()
    }
}
