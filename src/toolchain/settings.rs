//! The `[build]` table of a spec.

use schemars::JsonSchema;
use serde::Deserialize;

use super::needs::Needs;

/// How the program is built.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BuildSettings {
    /// More flags for the compiler, such as `["-std=c++11", "-Wall"]`.
    pub flags: Vec<String>,
    /// Files of yours, relative to the spec, that join the student's in the build. Each replaces
    /// a student's file of the same name. If one has a `main`, it runs instead of the student's.
    pub files: Vec<String>,
    /// The Java class or Python module to run. A program that starts elsewhere is still run.
    pub main: Option<String>,
    /// A shell command that builds the program, for any other language. It needs `run`.
    pub command: Option<String>,
    /// The command that starts the program, such as `node main.js`. With it, `grade` leaves
    /// all building to `command`.
    pub run: Option<String>,
    /// Accept C and C++ that builds only in Dev-C++ or Visual Studio, with a note, and file names
    /// as Windows takes them.
    pub lenient: bool,
    /// The language versions and packages that the machine must have.
    pub needs: Needs,
    /// Whether the spec has a `memory_safe` check, which takes a second build.
    #[serde(skip)]
    pub checks_memory: bool,
}

impl Default for BuildSettings {
    fn default() -> Self {
        Self {
            flags: Vec::new(),
            files: Vec::new(),
            main: None,
            command: None,
            run: None,
            lenient: true,
            needs: Needs::default(),
            checks_memory: false,
        }
    }
}
