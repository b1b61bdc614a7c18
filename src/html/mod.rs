//! Static pages for a class and for each student. Each is one file that needs no network.

mod class;
mod listing;
mod statistics;
mod student;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use anyhow::Result;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value, escape_formatter};

pub use class::{Attention, AttentionItem, ClassPage, Student, class_page};
pub use student::{StudentPage, student_page};

use crate::report::printable;

const TEMPLATES: [(&str, &str); 5] = [
    ("base.html", include_str!("templates/base.html")),
    ("class.html", include_str!("templates/class.html")),
    ("student.html", include_str!("templates/student.html")),
    ("style.css", include_str!("templates/style.css")),
    ("table.js", include_str!("templates/table.js")),
];

static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_loader(|name| {
        let found = TEMPLATES.iter().find(|(known, _)| *known == name);
        Ok(found.map(|(_, source)| (*source).to_owned()))
    });
    // Escaping lets control codes through, which HTML does not allow.
    environment.set_formatter(|output, state, value| match value.as_str() {
        Some(text) if !value.is_safe() => {
            escape_formatter(output, state, &Value::from(printable(text)))
        }
        _ => escape_formatter(output, state, value),
    });
    environment
});

fn render(template: &str, view: &impl serde::Serialize) -> Result<String> {
    Ok(ENVIRONMENT.get_template(template)?.render(Serde(view))?)
}
