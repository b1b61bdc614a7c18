//! Choosing the confinement that works on this machine.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Room;

/// The command-line switches of this layer.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct SandboxOptions {
    /// Run students' code with no sandbox
    #[arg(long)]
    pub no_sandbox: bool,
}

/// The confinement that works on this machine. Shared between threads.
pub struct Sandbox;

impl Sandbox {
    pub fn choose(_options: &SandboxOptions) -> Result<Self> {
        Ok(Self)
    }

    /// `bubblewrap`, `landlock` or `none`.
    pub fn name(&self) -> &'static str {
        "none"
    }

    pub fn confines(&self) -> bool {
        false
    }

    /// Keeps `path` from rooms opened later, even if it lies among the system's files.
    pub fn hide(&self, _path: &Path) {}

    /// Whether rooms can read `path` without running as root.
    pub fn can_share(&self, _path: &Path) -> bool {
        true
    }

    /// A room for one submission. Besides the system's files, its processes may read `readable`.
    pub fn open(&self, _readable: &[PathBuf]) -> Result<Room> {
        Room::open()
    }
}
