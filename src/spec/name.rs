//! Names by which one part of a spec refers to another, with their spans.

use std::ops::{Deref, Range};

use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use super::error::SpecError;
use super::expr::one_or_many;

#[derive(Debug, Clone)]
pub struct Name {
    text: String,
    pub span: Range<usize>,
}

impl Name {
    pub fn new(text: String, span: Range<usize>) -> Self {
        Self { text, span }
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = Spanned::<String>::deserialize(deserializer)?;
        Ok(Self::new(written.get_ref().clone(), written.span()))
    }
}

has_schema!(Name, "Name", {"type": "string"});

/// One name or word, or a list of them.
#[derive(Debug, Clone, Default)]
pub struct Names {
    names: Vec<String>,
    pub span: Range<usize>,
}

impl Names {
    pub fn one(name: &Name) -> Self {
        Self {
            names: vec![name.to_string()],
            span: name.span.clone(),
        }
    }

    pub fn and(mut self, others: &Self) -> Self {
        self.names.extend_from_slice(others);
        self
    }

    /// Refuses a name that is not among the `known` ones of its `kind`.
    pub fn check_known<'a>(
        &self,
        kind: &str,
        known: impl Iterator<Item = &'a String> + Clone,
    ) -> Result<(), SpecError> {
        match self.iter().find(|name| known.clone().all(|it| it != *name)) {
            Some(name) => Err(SpecError::unknown(kind, name, self.span.clone(), known)),
            None => Ok(()),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }
}

impl Deref for Names {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.names
    }
}

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = Spanned::<toml::Value>::deserialize(deserializer)?;
        let span = written.span();
        let names = one_or_many(written.into_inner())
            .into_iter()
            .map(|item| match item {
                toml::Value::String(name) if !name.trim().is_empty() => Ok(name),
                _ => Err(de::Error::custom(
                    "expected a word in quotes, or a list of them",
                )),
            })
            .collect::<Result<_, _>>()?;
        Ok(Self { names, span })
    }
}

has_schema!(Names, "Names", {"type": ["string", "array"], "items": {"type": "string"}});
