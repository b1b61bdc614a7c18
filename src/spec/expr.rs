//! Values that a spec works out: expressions such as `"a + b"`, and text with `{{ a }}` in it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use itertools::sorted;
use minijinja::value::ValueKind;
use minijinja::{Error, ErrorKind, Expression, Value};
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use super::cell_values::{CellValues, KnownCells};
use super::expr_limits::{check_chains, check_result};
use super::functions::{ENVIRONMENT, unknown_filter};

pub type Variables = BTreeMap<String, Value>;

/// An expression or a text: its span, and the variables that it uses, such as `square.rows`.
pub trait Formula {
    fn span(&self) -> Range<usize>;
    fn paths(&self) -> &[String];

    /// The variables without their attributes.
    fn names(&self) -> Vec<&str> {
        self.paths().iter().map(|path| root_of(path)).collect()
    }
}

pub fn root_of(path: &str) -> &str {
    path.split_once('.').map_or(path, |(root, _)| root)
}

/// A TOML value as it stands or, if it is a string, an expression.
#[derive(Debug, Clone)]
pub struct Expr {
    pub source: String,
    form: Form,
    known_cells: Arc<KnownCells>,
    paths: Vec<String>,
    span: Range<usize>,
}

#[derive(Debug, Clone)]
enum Form {
    Literal(Value),
    Compiled(Arc<Expression<'static, 'static>>),
}

impl Expr {
    pub(super) fn literal(value: &toml::Value, span: Range<usize>) -> Self {
        Self {
            source: value.to_string(),
            known_cells: Arc::default(),
            form: Form::Literal(from_toml(value)),
            paths: Vec::new(),
            span,
        }
    }

    fn compile(source: &str, span: Range<usize>) -> Result<Self, String> {
        let source = sole_expression(source).unwrap_or(source).trim();
        check_chains(&format!("{{{{ {source} }}}}"))?;
        let compiled = ENVIRONMENT
            .compile_expression_owned(source.to_owned())
            .map_err(|error| format!("this is not a valid expression: {}", describe(&error)))?;
        unknown_filter(source)?;
        Ok(Self {
            source: source.to_owned(),
            paths: sorted(compiled.undeclared_variables(true)).collect(),
            known_cells: Arc::default(),
            form: Form::Compiled(Arc::new(compiled)),
            span,
        })
    }

    pub fn value(&self, variables: &Variables) -> Result<Value, Error> {
        let value = match &self.form {
            Form::Literal(value) => value.clone(),
            Form::Compiled(compiled) => compiled.eval(variables.clone())?,
        };
        if value.is_undefined() {
            return Err(ErrorKind::UndefinedError.into());
        }
        check_result(&value)?;
        Ok(value)
    }

    /// Its value for each `row` and `column` of a grid, row by row.
    pub fn cells(&self, shape: (usize, usize), variables: &Variables) -> Result<CellValues, Error> {
        let used = Vec::from_iter(self.names().into_iter().map(|name| variables.get(name)));
        let mut variables = variables.clone();
        self.known_cells.get(shape, &used, |row, column| {
            variables.insert("row".into(), row.into());
            variables.insert("column".into(), column.into());
            self.value(&variables)
        })
    }

    pub fn number(&self, variables: &Variables) -> Result<f64, Error> {
        number_of(&self.value(variables)?)
    }

    pub fn list(&self, variables: &Variables) -> Result<Vec<Value>, Error> {
        let value = self.value(variables)?;
        Ok(items_of(&value).unwrap_or_else(|| vec![value]))
    }

    pub fn numbers(&self, variables: &Variables) -> Result<Vec<f64>, Error> {
        self.list(variables)?.iter().map(number_of).collect()
    }
}

/// One line or a list of lines, each of which may hold `{{ expressions }}`.
#[derive(Debug, Clone, Default)]
pub struct Text {
    parts: Vec<Part>,
    is_written_as_list: bool,
    paths: Vec<String>,
    span: Range<usize>,
}

#[derive(Debug, Clone)]
enum Part {
    Literal(String),
    /// A lone expression. A list gives a line for each item.
    Spread(Expr),
    Template(String),
}

/// A line of [`Text`] once it is worked out.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct InputLine {
    pub text: String,
    /// Whether the spec has it letter for letter.
    pub literal: bool,
}

impl Text {
    pub fn lines(&self, variables: &Variables) -> Result<Vec<InputLine>, Error> {
        let mut lines = Vec::new();
        for part in &self.parts {
            let texts = match part {
                Part::Literal(text) => vec![text.clone()],
                Part::Spread(expr) => expr.list(variables)?.iter().map(Value::to_string).collect(),
                Part::Template(source) => {
                    let text = ENVIRONMENT.render_str(source, variables.clone())?;
                    check_result(&text.as_str().into())?;
                    vec![text]
                }
            };
            let literal = matches!(part, Part::Literal(_));
            lines.extend(texts.into_iter().map(|text| InputLine { text, literal }));
        }
        Ok(lines)
    }

    pub fn strings(&self, variables: &Variables) -> Result<Vec<String>, Error> {
        let lines = self.lines(variables)?;
        Ok(lines.into_iter().map(|line| line.text).collect())
    }

    /// The text letter for letter or, of a list, each line with a line break.
    pub fn stream(&self, variables: &Variables) -> Result<String, Error> {
        let ending = match &self.parts[..] {
            _ if self.is_written_as_list => "\n",
            [Part::Spread(expr)] if items_of(&expr.value(variables)?).is_some() => "\n",
            // Rendering drops a template's last line break.
            [Part::Template(source)] if source.ends_with("\r\n") => "\r\n",
            [Part::Template(source)] if source.ends_with('\n') => "\n",
            _ => "",
        };
        let lines = self.strings(variables)?;
        Ok(lines.iter().flat_map(|line| [line, ending]).collect())
    }

    pub fn joined(&self, variables: &Variables) -> Result<String, Error> {
        Ok(self.strings(variables)?.join("\n"))
    }

    fn push(&mut self, value: toml::Value) -> Result<(), String> {
        let source = match value {
            toml::Value::String(source) => source,
            toml::Value::Array(_) | toml::Value::Table(_) => {
                return Err("expected text or a number, or a list of those".into());
            }
            other => other.to_string(),
        };
        let part = if let Some(inner) = sole_expression(&source) {
            let expr = Expr::compile(inner, self.span.clone())?;
            self.paths.extend_from_slice(&expr.paths);
            Part::Spread(expr)
        } else if source.contains("{{") || source.contains("{%") {
            check_chains(&source)?;
            let template = ENVIRONMENT
                .template_from_str(&source)
                .map_err(|error| format!("this is not a valid template: {}", describe(&error)))?;
            self.paths
                .extend(sorted(template.undeclared_variables(true)));
            Part::Template(source)
        } else {
            Part::Literal(source)
        };
        self.parts.push(part);
        Ok(())
    }
}

fn sole_expression(source: &str) -> Option<&str> {
    let inner = source.strip_prefix("{{")?.strip_suffix("}}")?;
    (!inner.contains("{{")).then_some(inner)
}

/// Describes an error by its cause, without the expression engine's own position.
pub fn describe(error: &Error) -> String {
    match error.detail() {
        Some(detail) => detail.to_owned(),
        None if error.kind() == ErrorKind::OutOfFuel => {
            "it takes too many steps or too much memory".into()
        }
        None => error.kind().to_string(),
    }
}

pub fn items_of(value: &Value) -> Option<Vec<Value>> {
    matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable)
        .then(|| value.try_iter().ok().map(Iterator::collect))?
}

fn number_of(value: &Value) -> Result<f64, Error> {
    // A whole number that is too large for TOML is written as a string.
    let spelt = value.as_str().filter(|text| text.parse::<i64>().is_err());
    let large = spelt
        .filter(|text| text.ends_with(|c: char| c.is_ascii_digit()))
        .and_then(|text| text.parse().ok());
    large.or(f64::try_from(value.clone()).ok()).ok_or_else(|| {
        Error::new(
            ErrorKind::InvalidOperation,
            format!("{value:?} is not a number"),
        )
    })
}

pub fn from_toml(value: &toml::Value) -> Value {
    match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => (*number).into(),
        toml::Value::Float(number) => (*number).into(),
        toml::Value::Boolean(truth) => (*truth).into(),
        toml::Value::Datetime(time) => time.to_string().into(),
        toml::Value::Array(items) => items.iter().map(from_toml).collect(),
        toml::Value::Table(table) => {
            Value::from_pairs(table.iter().map(|(key, item)| (key, from_toml(item))))
        }
    }
}

impl Formula for Expr {
    fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    fn paths(&self) -> &[String] {
        &self.paths
    }
}

impl Formula for Text {
    fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    fn paths(&self) -> &[String] {
        &self.paths
    }
}

impl<'de> Deserialize<'de> for Expr {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = Spanned::<toml::Value>::deserialize(deserializer)?;
        match written.get_ref() {
            toml::Value::String(source) => {
                Self::compile(source, written.span()).map_err(de::Error::custom)
            }
            literal => Ok(Self::literal(literal, written.span())),
        }
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = Spanned::<toml::Value>::deserialize(deserializer)?;
        let mut text = Self {
            span: written.span(),
            is_written_as_list: written.get_ref().is_array(),
            ..Self::default()
        };
        for item in one_or_many(written.into_inner()) {
            text.push(item).map_err(de::Error::custom)?;
        }
        Ok(text)
    }
}

pub fn one_or_many(value: toml::Value) -> Vec<toml::Value> {
    match value {
        toml::Value::Array(items) => items,
        one => vec![one],
    }
}

has_schema!(Expr, "Expression", {"type": ["string", "number", "boolean", "array", "object"]});

has_schema!(Text, "Text", {"type": ["string", "number", "array"], "items": {"type": ["string", "number"]}});
