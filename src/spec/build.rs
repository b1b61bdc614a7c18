//! The `[build]` and `[hand_in]` tables.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::points::Points;
pub use crate::toolchain::BuildSettings;

/// What the student is asked to submit.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SubmissionSettings {
    /// The file names that the assignment asks for. Another name gets a note.
    pub files: Vec<String>,
    /// Take a source file that the latest attempt needs and lacks from an earlier attempt.
    pub earlier_attempts: bool,
    /// Take points off for a wrongly named upload.
    pub naming: Option<Naming>,
}

/// The names that an upload must have. `{user}` stands for the student's id, the same in each.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Naming {
    /// What breaking the rule costs.
    pub points: Points,
    /// The name of the zip, such as `lab1{user}.zip`. Without it, no zip is asked for.
    pub archive: Option<String>,
    /// The files that the upload must hold, in any folder.
    #[serde(default)]
    pub holds: Vec<String>,
}
