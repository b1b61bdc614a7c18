//! The `[late]` table.

use schemars::JsonSchema;
use serde::Deserialize;

/// The deduction for a late hand-in.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Late {
    /// The share of the full points that each period, or part of one, costs.
    pub percent: f64,
    /// `hour` or `day`.
    pub per: String,
}
