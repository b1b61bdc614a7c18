//! The `[late]` table.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

/// The deduction for a late submission. It applies where a due time is known.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Late {
    /// The percentage of the full points that each period, or part of one, costs.
    #[serde(deserialize_with = "percentage")]
    #[schemars(range(min = 0, max = 100))]
    pub percent: f64,
    /// The period: `hour` or `day`.
    pub per: Period,
    /// A submission that is at most this many minutes late costs nothing. A later one is counted
    /// from the due time.
    #[serde(default)]
    pub grace_minutes: u32,
    /// The most that lateness can cost, as a percentage of the full points.
    #[serde(default = "all_points", deserialize_with = "percentage")]
    #[schemars(range(min = 0, max = 100))]
    pub cap_percent: f64,
}

/// The unit in which lateness is counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Period {
    /// 60 minutes.
    Hour,
    /// 24 hours, even when the clocks change.
    Day,
}

fn all_points() -> f64 {
    100.0
}

fn percentage<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let value = f64::deserialize(deserializer)?;
    if (0.0..=100.0).contains(&value) {
        Ok(value)
    } else {
        Err(de::Error::custom("a percentage must be from 0 to 100"))
    }
}
