//! Finds the span of a table or a key in a spec's text, for errors.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// A value in the TOML document, with its span.
#[derive(Clone, Copy)]
pub struct Location<'a> {
    value: Option<&'a DeValue<'a>>,
    start: usize,
    end: usize,
}

impl<'a> Location<'a> {
    pub fn root(document: &'a DeValue<'a>) -> Self {
        Self {
            value: Some(document),
            start: 0,
            end: 0,
        }
    }

    pub fn parse(text: &'a str) -> Result<DeValue<'a>, toml::de::Error> {
        DeTable::parse(text).map(|table| DeValue::Table(table.into_inner()))
    }

    /// The location of `key`, or this location if the spec leaves it out.
    pub fn key(self, key: &str) -> Self {
        self.inner(self.value.and_then(|value| value.get(key)))
    }

    pub fn item(self, index: usize) -> Self {
        self.inner(self.value.and_then(|value| value.get(index)))
    }

    fn inner(self, found: Option<&'a Spanned<DeValue<'a>>>) -> Self {
        let span = found.map_or(self.span(), Spanned::span);
        Self {
            value: found.map(Spanned::get_ref),
            start: span.start,
            end: span.end,
        }
    }

    pub fn span(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn integer(self) -> Option<i64> {
        self.value?.as_integer()?.as_str().parse().ok()
    }
}
