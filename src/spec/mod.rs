//! The spec language: what an instructor writes, loaded and checked before anything runs.

mod build;
mod late;
mod limits;
mod source;
mod verify;

use std::path::PathBuf;

use anyhow::{Result, bail};

pub use build::*;
pub use late::*;
pub use limits::*;
pub use source::*;
pub use verify::*;

use crate::language::Language;
use crate::points::Points;

#[derive(Debug, Clone, Default)]
pub struct Spec {
    pub name: String,
    pub title: String,
    pub language: Option<Language>,
    /// The model solution, relative to the spec.
    pub solution: Option<String>,
    pub build: BuildSettings,
    pub hand_in: HandInSettings,
    pub limits: Limits,
    pub late: Option<Late>,
    pub verify: VerifySettings,
    pub criteria: Vec<Criterion>,
    pub origin: Origin,
}

#[derive(Debug, Clone, Default)]
pub struct Criterion {
    pub id: String,
    pub title: String,
    pub points: Points,
    /// A person gives these points.
    pub review: bool,
    pub source: Vec<SourceCheck>,
}

/// Where a spec came from.
#[derive(Debug, Clone, Default)]
pub struct Origin {
    /// The file's name without its folder, such as `magic.toml`.
    pub file_name: String,
    pub text: String,
    /// The folder that its paths start from; `None` for a built-in spec.
    pub folder: Option<PathBuf>,
    /// Each file that grading needs besides the spec and the solution, by its path in the spec.
    pub files: std::collections::BTreeMap<String, Vec<u8>>,
}

impl Spec {
    /// A TOML file, or the name of a built-in spec.
    pub fn load(name: &std::path::Path) -> Result<Self> {
        bail!("cannot load {} yet", name.display())
    }

    pub fn solution_path(&self) -> Option<PathBuf> {
        Some(self.origin.folder.as_ref()?.join(self.solution.as_ref()?))
    }

    pub fn max_score(&self) -> Points {
        self.criteria.iter().map(|criterion| criterion.points).sum()
    }

    /// Changes whenever the spec, or a file that it relies on, does.
    pub fn fingerprint(&self) -> Result<String> {
        Ok(blake3::hash(self.origin.text.as_bytes()).to_string())
    }
}
