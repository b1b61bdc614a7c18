//! Works out the piped input and the paths of the files that a dialogue gives to one case.

use super::dialogue::Dialogue;
use super::error::SpecError;
use super::expr::{Formula, Text, Variables, describe};
use crate::files::stays_inside;

/// The whole of a case's piped input.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Stdin {
    Text(String),
    /// A path from the spec's folder.
    File(String),
}

impl Dialogue {
    /// Its piped input, and the paths of its files.
    pub(super) fn data(&self) -> impl Iterator<Item = &Text> {
        self.stdin.iter().chain(self.paths())
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Text> {
        self.stdin_file.iter().chain(self.copy_files.values())
    }

    pub(super) fn stdin_for(&self, variables: &Variables) -> Result<Option<Stdin>, SpecError> {
        let Some(given) = self.stdin.as_ref().or(self.stdin_file.as_ref()) else {
            return Ok(None);
        };
        let types = !located(&self.input, Text::lines, variables)?.is_empty();
        if types
            || self.play.is_some()
            || self.end_input
            || self.stdin.is_some() && self.stdin_file.is_some()
        {
            let message = "`stdin` or `stdin_file` is the whole input, so a dialogue has only one of \
                           them, and no `input`, `end_input` or `play`";
            return Err(SpecError::new(given.span(), message));
        }
        Ok(Some(match self.stdin {
            Some(_) => Stdin::Text(located(given, Text::stream, variables)?),
            None => Stdin::File(data_path(given, variables)?),
        }))
    }

    /// The name of each of `copy_files` in the working folder, and its path from the spec's folder.
    pub(super) fn copies_for(
        &self,
        variables: &Variables,
    ) -> Result<Vec<(String, String)>, SpecError> {
        let copy = |(name, path): (&String, &Text)| {
            if !is_inside(name) {
                let message = format!("the file `{name}` must lie inside the working folder");
                return Err(SpecError::new(path.span(), message));
            }
            Ok((name.clone(), data_path(path, variables)?))
        };
        self.copy_files.iter().map(copy).collect()
    }
}

/// Works out the path of a data file. It may not leave the spec's folder, so that an export holds it.
pub fn data_path(text: &Text, variables: &Variables) -> Result<String, SpecError> {
    let path = located(text, Text::joined, variables)?.replace('\\', "/");
    if !is_inside(&path) {
        let message = format!("`{path}` must be a file in the spec's folder, or below it");
        return Err(SpecError::new(text.span(), message));
    }
    Ok(path)
}

/// Works `formula` out, and turns an error into a spec error that points at it.
pub(super) fn located<F: Formula, T>(
    formula: &F,
    work_out: fn(&F, &Variables) -> Result<T, minijinja::Error>,
    variables: &Variables,
) -> Result<T, SpecError> {
    work_out(formula, variables).map_err(|error| {
        let is_known = |name: &&str| variables.contains_key(*name) || *name == "range";
        match formula.names().into_iter().find(|name| !is_known(name)) {
            Some(name) => SpecError::unknown("variable", name, formula.span(), variables.keys()),
            None => SpecError::new(
                formula.span(),
                format!("this cannot be worked out: {}", describe(&error)),
            ),
        }
    })
}

/// Whether `file` names a file in the working folder or below it.
pub fn is_inside(file: &str) -> bool {
    stays_inside(file) && std::path::Path::new(file).file_name().is_some()
}
