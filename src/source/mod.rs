//! What the source code says, read with tree-sitter. Pure: it starts no process.

use crate::report::Evidence;
use crate::spec::SourceCheck;
use crate::submission::File;

/// The parsed files of one submission.
pub struct Sources;

/// What one source check found.
pub struct Finding {
    pub passed: bool,
    /// Why it failed; or, for a check that lists things for a marker, the list.
    pub evidence: Vec<Evidence>,
}

impl Sources {
    /// `None` when no file is in a language that can be read.
    pub fn parse(_files: &[File]) -> Option<Self> {
        None
    }

    pub fn check(&self, _check: &SourceCheck) -> Finding {
        Finding {
            passed: false,
            evidence: Vec::new(),
        }
    }
}

/// Why `check` could never work, such as a query that does not parse.
pub fn validate(
    _check: &SourceCheck,
    _language: Option<crate::language::Language>,
) -> Result<(), String> {
    Ok(())
}
