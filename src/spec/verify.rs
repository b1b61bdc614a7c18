//! The `[verify]` table.

use schemars::JsonSchema;
use serde::Deserialize;

use super::criterion::Criterion;
use super::error::SpecError;
use super::location::Location;
use super::name::Names;

/// What `grade verify` should know. Grading ignores it.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct VerifySettings {
    /// Programs whose grade is known.
    pub samples: Vec<Sample>,
    /// Changes to the solution that the assignment allows.
    pub harmless: Vec<Harmless>,
    /// The ids of criteria that rely on words which the assignment prescribes.
    pub fixed_wording: Names,
}

/// A program, and exactly the criteria that it should lose.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sample {
    /// A source file, folder or zip, relative to the spec. Left out, it is the solution.
    pub path: Option<String>,
    /// Code to change in the program first. Spaces and line breaks do not matter.
    pub code: Option<String>,
    /// What takes the place of `code`.
    pub becomes: Option<String>,
    /// The ids of the criteria that it loses; none for a correct program.
    #[serde(default)]
    pub loses: Names,
}

/// Mutants that are no fault. It needs `function` or `code`, and each key narrows it.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Harmless {
    /// Changes inside the function or method of this name.
    pub function: Option<String>,
    /// Changes inside this piece of the solution. Spaces and line breaks do not matter.
    pub code: Option<String>,
    /// Only the change that turns `code` into this.
    pub becomes: Option<String>,
    /// Why the assignment allows it.
    pub why: String,
}

impl VerifySettings {
    pub(super) fn validate(
        &self,
        criteria: &[Criterion],
        location: Location,
    ) -> Result<(), SpecError> {
        let ids = || criteria.iter().map(|criterion| &criterion.id);
        let losses = self.samples.iter().map(|sample| &sample.loses);
        for list in losses.chain([&self.fixed_wording]) {
            if let Some(id) = list.iter().find(|id| !ids().any(|known| known == *id)) {
                return Err(SpecError::unknown(
                    "criterion",
                    id,
                    list.span.clone(),
                    ids(),
                ));
            }
        }
        let wrong =
            |key, index, rule| Err(SpecError::new(location.key(key).item(index).span(), rule));
        for (index, sample) in self.samples.iter().enumerate() {
            if sample.code.is_some() != sample.becomes.is_some() {
                return wrong("samples", index, "`code` and `becomes` go together");
            }
            if sample.path.is_none() && sample.code.is_none() {
                return wrong(
                    "samples",
                    index,
                    "a sample needs a `path`, or `code` to change",
                );
            }
        }
        for (index, mark) in self.harmless.iter().enumerate() {
            if mark.code.is_none() && (mark.function.is_none() || mark.becomes.is_some()) {
                return wrong(
                    "harmless",
                    index,
                    "this entry needs `code`, or a `function` alone",
                );
            }
        }
        Ok(())
    }
}
