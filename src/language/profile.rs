//! All that the rest of `grade` knows about a language.

use super::Language;
use super::driver::DriverRules;
use super::project::ProjectRules;
use super::syntax::SyntaxRules;
use crate::toolchain::{BuildSettings, Toolchain};

pub struct Profile {
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    pub header_extensions: &'static [&'static str],
    /// Another language, whose files may be in the same program and whose grammar reads both.
    pub built_with: Option<Language>,
    pub grammar: fn() -> tree_sitter::Language,
    pub syntax: SyntaxRules,
    pub project: ProjectRules,
    pub driver: DriverRules,
    pub toolchain: fn() -> Box<dyn Toolchain>,
    /// Gives a hash of each installed tool that a build may use, to tell when one is replaced.
    pub identify_tools: fn(&BuildSettings) -> Vec<String>,
    /// Whether the language itself rules out leaks and stray pointers.
    pub manages_memory: bool,
    pub packages: Packages,
    /// The file name and source of a program that reads a number and prints its double.
    pub sample: (&'static str, &'static str),
    pub costs: Costs,
    pub jplag_name: &'static str,
    pub dolos_name: &'static str,
}

/// The name of one package in each package manager.
pub struct Packages {
    pub apt: &'static str,
    /// The name for both `dnf` and `zypper`.
    pub rpm: &'static str,
    pub pacman: &'static str,
    pub apk: &'static str,
    pub brew: &'static str,
    /// What an export installs on Gradescope's and GitHub's Ubuntu.
    pub export: &'static str,
}

/// The time that a small program takes, for planning work without a clock.
pub struct Costs {
    pub build_seconds: f64,
    pub run_seconds: f64,
    /// A time limit that a correct run stays well within.
    pub ample_seconds: f64,
}
