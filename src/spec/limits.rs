//! The `[limits]` table.

use schemars::JsonSchema;
use serde::Deserialize;

/// What one run of the program may use.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Seconds of processor time.
    pub cpu_seconds: f64,
    /// Seconds for which the program may neither compute, print, read nor end.
    pub wall_seconds: f64,
    pub memory_mb: u64,
    pub output_kb: u64,
    pub file_mb: u64,
    pub processes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            cpu_seconds: 2.0,
            wall_seconds: 5.0,
            memory_mb: 512,
            output_kb: 512,
            file_mb: 16,
            processes: 32,
        }
    }
}
