//! The `[build]` and `[hand_in]` tables.

use schemars::JsonSchema;
use serde::Deserialize;

/// How the program is built.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BuildSettings {
    /// More flags for the compiler.
    pub flags: Vec<String>,
    /// Files of the instructor's, relative to the spec, that join the student's in the build.
    pub files: Vec<String>,
}

/// What the student is asked to hand in.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HandInSettings {
    /// The file names that the assignment asks for. Another name gets a note.
    pub files: Vec<String>,
}
