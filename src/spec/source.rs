//! A criterion's `source` checks.

use schemars::JsonSchema;
use serde::Deserialize;

/// One demand on the source code.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SourceCheck {
    /// At least this many functions besides `main` are defined and called.
    pub functions: Option<usize>,
}
