//! The templates that all pages share, and rendering with every value escaped.

use anyhow::Result;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value, escape_formatter};
use unicode_width::UnicodeWidthStr;

use super::{answers, links};
use crate::report::printable;

/// Builds into the binary the templates of these names, from a folder beside the calling file.
macro_rules! templates {
    (@sources $folder:literal, $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!($folder, $name)))),*]
    };
    ($($files:tt)*) => {
        LazyLock::new(|| Templates::with(templates!(@sources $($files)*)))
    };
}
pub(crate) use templates;

/// Each template's name and text.
type Sources = &'static [(&'static str, &'static str)];

pub const STYLE: &str = include_str!("templates/style.css");
pub const TABLE_SCRIPT: &str = include_str!("templates/table.js");

const SHARED: Sources = templates!(@sources "templates/", "base.html", "parts.html", "class.html", "student.html", "feedback.html");

pub struct Templates(Environment<'static>);

impl Templates {
    /// The shared templates and `own`. One of those is `layout.html`, the frame of every page.
    pub fn with(own: Sources) -> Self {
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.add_global("STYLE", Value::from_safe_string(STYLE.to_owned()));
        environment.add_global(
            "TABLE_SCRIPT",
            Value::from_safe_string(TABLE_SCRIPT.to_owned()),
        );
        environment.set_loader(move |name| {
            let found = own.iter().chain(SHARED).find(|(known, _)| *known == name);
            Ok(found.map(|(_, source)| (*source).to_owned()))
        });
        // Escaping lets control codes through, which HTML does not allow.
        environment.set_formatter(|output, state, value| match value.as_str() {
            Some(text) if !value.is_safe() => {
                escape_formatter(output, state, &Value::from(printable(text)))
            }
            _ => escape_formatter(output, state, value),
        });
        environment.add_filter("split_at_places", |text: &str, paths: Vec<String>| {
            Value::from(Serde(links::split_at_places(text, &paths)))
        });
        environment.add_filter("widest", |lines: Vec<String>| {
            lines.iter().map(|line| line.width()).max().unwrap_or(0)
        });
        environment.add_filter(
            "split_at_answers",
            |line: &str, Serde(answers): Serde<Vec<_>>| {
                Value::from(Serde(answers::split_at_answers(line, &answers)))
            },
        );
        Self(environment)
    }

    pub fn render(&self, template: &str, view: &impl serde::Serialize) -> Result<String> {
        Ok(self.0.get_template(template)?.render(Serde(view))?)
    }
}
