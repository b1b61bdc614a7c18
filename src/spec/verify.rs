//! The `[verify]` table.

use schemars::JsonSchema;
use serde::Deserialize;

/// What `grade verify` should know.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct VerifySettings {}
