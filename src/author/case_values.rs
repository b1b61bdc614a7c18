//! The values that a case gives to the program, in a form that can be changed.

use itertools::Itertools;
use toml::{Table, Value};

use crate::spec::{Case, InputLine, Spec, from_toml};

/// The key under which a case with no variables keeps its lines of input, and its arguments.
const INPUT: &str = "the input";
const ARGS: &str = "the arguments";

/// The variables that reach the program or, if none does, the lines and arguments themselves.
#[derive(Clone)]
pub struct CaseValues(Table);

impl CaseValues {
    pub fn of(spec: &Spec, case: &Case) -> Self {
        let is_given = |name: &String| {
            let mut others = case.variables.clone();
            others.remove(name);
            spec.case_with(case, others)
                .is_none_or(|without| identity(&without) != identity(case))
        };
        let given = case.variables.iter().filter(|(name, _)| is_given(name));
        let mut table: Table = given
            .filter_map(|(name, value)| Some((name.clone(), Value::try_from(value).ok()?)))
            .collect();
        if table.is_empty() {
            let lines = case.input.iter().map(|line| &*line.text).collect_vec();
            table.insert(INPUT.into(), lines.into());
            table.insert(ARGS.into(), case.args.clone().into());
        }
        Self(table)
    }

    /// `case` with these values in place of its own. `None` if the dialogue cannot use them.
    pub fn applied_to(&self, spec: &Spec, case: &Case) -> Option<Case> {
        let strings = |key| self.0.get(key)?.clone().try_into::<Vec<String>>().ok();
        let mut case = case.clone();
        if let Some((lines, args)) = strings(INPUT).zip(strings(ARGS)) {
            let literal = true;
            case.input = Vec::from_iter(lines.into_iter().map(|text| InputLine { text, literal }));
            return Some(Case { args, ..case });
        }
        for (name, value) in &self.0 {
            case.variables.insert(name.clone(), from_toml(value));
        }
        spec.case_with(&case, case.variables.clone())
    }

    /// Every number in order, with those that stand between spaces in a string.
    pub fn numbers(&self) -> Vec<f64> {
        let mut numbers = Vec::new();
        self.with_numbers(|_, number| {
            numbers.push(number);
            number
        });
        numbers
    }

    /// A copy in which `change` gives each number, from its index and its old value.
    pub fn with_numbers(&self, mut change: impl FnMut(usize, f64) -> f64) -> Self {
        let mut indexes = 0..;
        let mut changed = |word: &str| {
            let old = number_in(word)?;
            match change(indexes.next()?, old) {
                new if new == old => None,
                new if word.contains('.') => Some(Value::Float(new)),
                new => Some(Value::Integer(new as i64)),
            }
        };
        self.with_leaves(|leaf| {
            let Some(text) = leaf.as_str() else {
                return changed(&leaf.to_string());
            };
            let words = text.split_inclusive([' ', '\n']).map(|word| {
                let new = changed(word.trim_end());
                new.map_or(word.into(), |new| {
                    word.replace(word.trim_end(), &new.to_string())
                })
            });
            Some(String::from_iter(words).into())
        })
    }

    /// A copy for each string that holds more than numbers, in which `change` has changed that string.
    pub fn with_each_text(&self, change: impl Fn(&str) -> String) -> impl Iterator<Item = Self> {
        let is_text = |text: &&str| text.split_whitespace().any(|one| number_in(one).is_none());
        (0..).map_while(move |index| {
            let mut seen = 0;
            let changed = self.with_leaves(|leaf| {
                let text = leaf.as_str().filter(is_text)?;
                seen += 1;
                (seen == index + 1).then(|| change(text).into())
            });
            (index < seen).then_some(changed)
        })
    }

    /// A copy for each list, in which `change` has changed that list.
    /// A variable that held the list's length holds the new one.
    pub fn with_each_list(&self, change: fn(&mut Vec<Value>)) -> impl Iterator<Item = Self> {
        self.0.iter().filter_map(move |(name, value)| {
            let mut list = value.as_array().filter(|list| !list.is_empty())?.clone();
            let count = Value::Integer(list.len() as i64);
            change(&mut list);
            let mut table = self.0.clone();
            for (_, value) in table.iter_mut().filter(|(_, value)| **value == count) {
                *value = Value::Integer(list.len() as i64);
            }
            table.insert(name.clone(), list.into());
            Some(Self(table))
        })
    }

    /// A copy with each single value replaced for which `change` has another.
    fn with_leaves(&self, mut change: impl FnMut(&Value) -> Option<Value>) -> Self {
        fn visit(value: &mut Value, change: &mut impl FnMut(&Value) -> Option<Value>) {
            match value {
                Value::Array(items) => items.iter_mut().for_each(|item| visit(item, change)),
                Value::Table(table) => table.iter_mut().for_each(|(_, item)| visit(item, change)),
                leaf => *leaf = change(leaf).unwrap_or_else(|| leaf.clone()),
            }
        }
        let mut table = self.0.clone();
        (table.iter_mut()).for_each(|(_, value)| visit(value, &mut change));
        Self(table)
    }
}

/// Text that is the same for two cases exactly if they give the program the same.
pub fn identity(case: &Case) -> String {
    let lines = case.input.iter().map(|line| &line.text).collect_vec();
    let data = (&case.stdin, &case.files, &case.copied_files);
    format!("{:?}", (lines, &case.args, data, &case.target, &case.task))
}

pub fn number_in(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| number.is_finite())
}
