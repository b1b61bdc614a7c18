//! `GRADE_LOG=debug`: a log of each stage and decision, on stderr.

use anyhow::{Context, Result};
use tracing::level_filters::LevelFilter;

/// Starts the log if `GRADE_LOG` names a level.
pub fn start() -> Result<()> {
    let Ok(level) = std::env::var("GRADE_LOG") else {
        return Ok(());
    };
    let level: LevelFilter = level.parse().context("GRADE_LOG is not a level")?;
    tracing_subscriber::fmt()
        .with_max_level(level)
        .with_target(false)
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_writer(std::io::stderr)
        .log_internal_errors(false)
        .init();
    Ok(())
}
