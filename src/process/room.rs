//! One submission's folders, and the starting of its processes.

use std::ffi::OsString;
use std::fs;
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};

use super::interrupt::{InterruptGuard, catch_interrupts};
use super::job::{Job, Keeper};
use super::protocol::{Budget, Order, Setup};
use super::terminal::Terminal;
use super::{Program, Running, Start, Tool, scratch};
use crate::spec::Limits;

/// One submission's confined space. Shared between threads; dropping it stops and removes all.
pub struct Room {
    keeper: Arc<Keeper>,
    scratch: PathBuf,
    folder: PathBuf,
    runs: AtomicU32,
    _interrupts: InterruptGuard,
}

impl Room {
    pub(super) fn open() -> Result<Self> {
        let interrupts = catch_interrupts();
        let scratch = tempfile::Builder::new()
            .prefix("grade-")
            .tempdir()?
            .keep()
            .canonicalize()?;
        let folder = scratch.join("build");
        fs::create_dir(&folder)?;
        let keeper = Keeper::start(
            Command::new(std::env::current_exe()?),
            &Setup {
                scratch: scratch.clone(),
            },
        )?;
        Ok(Self {
            keeper,
            scratch,
            folder,
            runs: AtomicU32::new(0),
            _interrupts: interrupts,
        })
    }

    /// A scratch folder for sources and what is built, at the same path inside and outside.
    /// The grader and tools may write to it; runs may only read it.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Starts a fresh process on a terminal, in a fresh working folder.
    pub fn start(&self, program: &Program, start: &Start, limits: &Limits) -> Result<Running> {
        let number = self.runs.fetch_add(1, Ordering::Relaxed);
        let folder = self.scratch.join(format!("run-{number}"));
        fs::create_dir(&folder).context("cannot make a working folder")?;
        for (name, content) in &start.files {
            scratch::put(&folder, name, content)?;
        }
        let terminal = Terminal::open().context("cannot open a terminal")?;
        let mut argv = program.argv.clone();
        argv.extend(start.args.iter().map(OsString::from));
        let mut env = environment(&folder);
        env.extend(program.env.iter().cloned());
        let budget = Budget {
            cpu: limits.cpu_time(),
            idle: Duration::MAX,
            memory_bytes: limits.memory_bytes(),
            file_bytes: limits.file_bytes(),
            processes: limits.processes,
        };
        let order = Order {
            argv,
            env,
            folder,
            on_terminal: true,
            budget,
        };
        let job = self.keeper.clone().launch(&order, [terminal.slave(); 3])?;
        Ok(Running::new(job, terminal, order.folder, *limits, true))
    }

    pub(super) fn launch_tool(
        &self,
        tool: &Tool,
        budget: Budget,
        streams: [BorrowedFd; 3],
    ) -> Result<Job> {
        let mut env = environment(&self.folder);
        env.extend(tool.env.iter().cloned());
        let order = Order {
            argv: tool.argv.clone(),
            env,
            folder: self.folder.clone(),
            on_terminal: false,
            budget,
        };
        self.keeper.clone().launch(&order, streams)
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        scratch::remove(&self.scratch);
    }
}

fn environment(folder: &Path) -> Vec<(OsString, OsString)> {
    let fixed = [
        ("PATH", "/usr/local/bin:/usr/bin:/bin"),
        ("TERM", "xterm"),
        ("LANG", "C.UTF-8"),
    ];
    let mut env: Vec<_> = fixed
        .map(|(name, value)| (name.into(), value.into()))
        .into();
    env.extend(["HOME", "TMPDIR"].map(|name| (name.into(), folder.into())));
    env
}
