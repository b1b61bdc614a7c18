//! Starting, watching, confining and stopping processes. It knows nothing of points.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Serialize;

use crate::spec::Limits;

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

    /// A room for one submission. Besides the system's files, its processes may read `readable`.
    pub fn open(&self, _readable: &[PathBuf]) -> Result<Room> {
        bail!("processes cannot be started yet")
    }
}

/// One submission's confined space. Shared between threads; dropping it stops and removes all.
pub struct Room {
    folder: PathBuf,
}

impl Room {
    /// A scratch folder for sources and what is built, at the same path inside and outside.
    /// The grader and tools may write to it; runs may only read it.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Runs a compiler or a checker to its end in [`Self::folder`], with no terminal.
    pub fn run_tool(&self, _tool: &Tool) -> Result<ToolOutput> {
        bail!("processes cannot be started yet")
    }

    /// Starts a fresh process on a terminal, in a fresh working folder.
    pub fn start(&self, _program: &Program, _start: &Start, _limits: &Limits) -> Result<Running> {
        bail!("processes cannot be started yet")
    }
}

#[derive(Debug, Clone, Default)]
pub struct Tool {
    pub argv: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub stdin: Vec<u8>,
}

#[derive(Debug, Clone)]
pub struct ToolOutput {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// Something that can be run.
#[derive(Debug, Clone, Default)]
pub struct Program {
    pub argv: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    /// False where [`Start::clock`] may have no effect, as in a static binary.
    pub follows_clock: bool,
}

/// What differs from run to run.
#[derive(Debug, Clone, Default)]
pub struct Start {
    pub args: Vec<String>,
    /// Put in the working folder first: relative path and content.
    pub files: Vec<(String, Vec<u8>)>,
    /// What the program's clock reads at the start, in Unix seconds; `None` for the real time.
    pub clock: Option<i64>,
}

/// A program on a terminal that does not echo. Dropping it stops all of its processes.
pub struct Running;

impl Running {
    /// Appends what the program prints to `output`, until it waits for new input or ends.
    pub fn listen(&mut self, _output: &mut Vec<u8>) -> Result<State> {
        bail!("processes cannot be started yet")
    }

    /// Types `line` and Return.
    pub fn type_line(&mut self, _line: &str) -> Result<()> {
        bail!("processes cannot be started yet")
    }

    /// Stops whatever still runs, and reads the `wanted` files from the working folder.
    pub fn finish(self, _wanted: &[String]) -> Result<Remains> {
        bail!("processes cannot be started yet")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// `by_key`: the terminal is in raw mode, so a person would see no echo from it.
    Waiting {
        by_key: bool,
    },
    Ended(Ending),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    Stopped(Limit),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    CpuTime,
    WallTime,
    Memory,
    Output,
    FileSize,
    Processes,
}

#[derive(Debug, Clone, Default)]
pub struct Remains {
    /// The wanted files that exist as regular files.
    pub files: Vec<(String, Vec<u8>)>,
    /// The program ended by itself and left a process running.
    pub left_processes: bool,
}
