//! Finding the code that a spec quotes. Quoting, unlike a line number, survives edits elsewhere.

use std::ops::Range;

use itertools::Itertools;

use super::mutants::Mutant;
use crate::spec::Harmless;

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Each place where `text` reads as `code`, white space aside.
pub fn find(text: &str, code: &str) -> Vec<Range<usize>> {
    let solid = text.char_indices().filter(|(_, c)| !c.is_whitespace());
    let origins: Vec<_> = solid.flat_map(|(at, c)| at..at + c.len_utf8()).collect();
    let (text, code) = (squeezed(text), squeezed(code));
    let found = text.match_indices(&code).filter(|_| !code.is_empty());
    found
        .map(|(at, _)| origins[at]..origins[at + code.len() - 1] + 1)
        .collect()
}

pub fn covers(entry: &Harmless, mutant: &Mutant) -> bool {
    if entry.function.is_some() && entry.function.as_deref() != mutant.function {
        return false;
    }
    let Some(code) = &entry.code else {
        return true;
    };
    let changed = mutant.node.bytes();
    let mut places = find(&mutant.node.tree.text, code);
    places.retain(|quoted| quoted.start <= changed.start && changed.end <= quoted.end);
    let mut results = places.into_iter().map(|quoted| mutant.applied_to(quoted));
    results.any(|result| (entry.becomes.iter()).all(|wanted| squeezed(wanted) == squeezed(&result)))
}

/// The entry of `harmless` that would cover `mutant`, for the instructor to complete.
pub fn suggestion(mutant: &Mutant) -> String {
    let quoted = |text: &str| toml::Value::from(text.split_whitespace().join(" "));
    let context = mutant.context();
    let function = mutant
        .function
        .map(|name| format!("function = {}, ", quoted(name)));
    format!(
        "{{ {}code = {}, becomes = {}, why = \"...\" }}",
        function.unwrap_or_default(),
        quoted(context.text()),
        quoted(&mutant.applied_to(context.bytes())),
    )
}
