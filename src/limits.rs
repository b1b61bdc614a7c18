//! The `[limits]` table.

use std::time::Duration;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

const MOST_SECONDS: f64 = 3600.0;

/// What one run of the program may use, with all of its processes together.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Seconds of processor time. A busy machine does not use them up. Default: 2.
    #[serde(deserialize_with = "seconds")]
    pub cpu_seconds: f64,
    /// Seconds for which the program may neither compute, print, read nor end. Default: 5.
    #[serde(deserialize_with = "seconds")]
    pub wall_seconds: f64,
    /// Megabytes of memory in use. Default: 512.
    #[serde(deserialize_with = "at_least_one")]
    pub memory_mb: u64,
    /// Kilobytes printed to the terminal. Default: 512.
    #[serde(deserialize_with = "at_least_one")]
    pub output_kb: u64,
    /// Megabytes written to files. Each file counts for 4 kilobytes or more. Default: 16.
    #[serde(deserialize_with = "at_least_one")]
    pub file_mb: u64,
    /// Processes at one time, the program included. Threads do not count. Default: 32.
    #[serde(deserialize_with = "at_least_one")]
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

impl Limits {
    pub fn cpu_time(&self) -> Duration {
        Duration::from_secs_f64(self.cpu_seconds)
    }

    pub fn wall_time(&self) -> Duration {
        Duration::from_secs_f64(self.wall_seconds)
    }

    pub fn memory_bytes(&self) -> u64 {
        self.memory_mb.saturating_mul(1 << 20)
    }

    pub fn output_bytes(&self) -> usize {
        (self.output_kb as usize).saturating_mul(1 << 10)
    }

    pub fn file_bytes(&self) -> u64 {
        self.file_mb.saturating_mul(1 << 20)
    }
}

fn seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let seconds = f64::deserialize(deserializer)?;
    if seconds > 0.0 && seconds <= MOST_SECONDS {
        return Ok(seconds);
    }
    Err(D::Error::custom(format!(
        "a time limit must be more than 0 and at most {MOST_SECONDS} seconds"
    )))
}

fn at_least_one<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    match u64::deserialize(deserializer)? {
        0 => Err(D::Error::custom("a limit must be 1 or more")),
        limit => Ok(limit),
    }
}
