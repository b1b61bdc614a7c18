//! The expression language: minijinja's, with a few additions.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::LazyLock;

use itertools::Itertools;
use minijinja::value::ValueKind;
use minijinja::{Environment, Error, ErrorKind, UndefinedBehavior, Value};
use regex::Regex;

use super::expr_limits::FUEL;

pub static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_debug(false);
    environment.set_fuel(Some(FUEL));
    environment.add_filter("sqrt", |number: f64| number.sqrt());
    environment.add_filter("floor", |number: f64| number.floor() as i64);
    environment.add_filter("ceil", |number: f64| number.ceil() as i64);
    environment.add_filter("pick", pick);
    environment.add_filter("quoted", quoted);
    environment.add_filter("braces", braces);
    environment.add_test("matching", |text: &str, pattern: &str| {
        with_regex(pattern, |regex| regex.is_match(text))
    });
    environment
});

/// The items under those `keys` that exist.
fn pick(items: &Value, keys: &Value) -> Result<Vec<Value>, Error> {
    let picked = keys.try_iter()?.map(|key| items.get_item(&key));
    picked.filter_ok(|item| !item.is_undefined()).collect()
}

/// Text as a string literal that C, C++, Java and Python all read alike.
fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' | '\n' | '\t' => c.escape_default().to_string(),
        _ if c.is_ascii_control() => format!("\\{:03o}", c as u32),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// A value as C, C++ and Java write it: a list is `{1, 2}`.
fn braces(value: &Value) -> String {
    match (value.kind(), value.try_iter()) {
        (ValueKind::String, _) => quoted(&value.to_string()),
        (ValueKind::Bool, _) => value.is_true().to_string(),
        (ValueKind::Seq | ValueKind::Iterable, Ok(items)) => {
            format!("{{{}}}", items.map(|item| braces(&item)).join(", "))
        }
        _ => value.to_string(),
    }
}

/// Calls `search` with the compiled `pattern`, in which `^` and `$` match at each line.
pub fn with_regex<T>(pattern: &str, search: impl FnOnce(&Regex) -> T) -> Result<T, Error> {
    thread_local!(static COMPILED: RefCell<HashMap<String, Regex>> = RefCell::default());
    COMPILED.with_borrow_mut(|compiled| match compiled.entry(pattern.to_owned()) {
        Entry::Occupied(known) => Ok(search(known.get())),
        Entry::Vacant(slot) => match regex::RegexBuilder::new(pattern).multi_line(true).build() {
            Ok(regex) => Ok(search(slot.insert(regex))),
            Err(error) => {
                let error = error.to_string();
                let cause = error.lines().last().unwrap_or_default();
                let cause = cause.trim_start_matches("error: ");
                let detail = format!("this is not a valid regular expression: {cause}");
                Err(Error::new(ErrorKind::SyntaxError, detail))
            }
        },
    })
}

/// Refuses a filter that does not exist, which minijinja would notice only when it is reached.
pub fn unknown_filter(source: &str) -> Result<(), String> {
    let outside_strings = source.split(['\'', '"']).step_by(2);
    for after_bar in outside_strings.flat_map(|code| code.split('|').skip(1)) {
        let mut words = after_bar
            .trim_start()
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        let name = words.next().unwrap_or_default();
        if !name.is_empty() && !minijinja::tests::is_filter(&ENVIRONMENT.empty_state(), name) {
            return Err(format!("there is no filter `{name}`"));
        }
    }
    Ok(())
}
