//! Landlock's rules: what a job may read and write.

use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetStatus, Scope,
};

use crate::process::protocol::Setup;

/// The newest version whose rights these rules were written for.
const NEWEST: i32 = 6;

const DEVICES: [&str; 6] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
    "/dev/tty",
];

/// What runtimes ask of the machine. The rest of `/proc` would show the arguments of other runs.
const MACHINE_FACTS: [&str; 5] = [
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/proc/sys/vm",
    "/sys/devices/system/cpu",
];

/// The kernel's version of Landlock, or 0 if it has none.
pub fn landlock_version() -> i32 {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory and makes nothing.
    let version = unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            0usize,
            0usize,
            ASK_VERSION,
        )
    };
    (version as i32).clamp(0, NEWEST)
}

/// The rules that all of a supervisor's jobs have in common.
pub struct Files {
    version: ABI,
    granted: Vec<(PathFd, BitFlags<AccessFs>)>,
}

impl Files {
    pub fn open(setup: &Setup) -> Self {
        let version = ABI::from(setup.landlock);
        let readable = setup
            .visible
            .iter()
            .cloned()
            .chain(MACHINE_FACTS.map(PathBuf::from));
        let read = readable.map(|path| (path, AccessFs::from_read(version)));
        let written = DEVICES.map(|path| (PathBuf::from(path), AccessFs::from_file(version)));
        let granted = read
            .chain(written)
            .filter(|(path, _)| !path.is_symlink())
            .filter_map(|(path, access)| Some((PathFd::new(path).ok()?, access)))
            .collect();
        Self { version, granted }
    }

    /// Confines this process to the common rules, its own `folder` and its `terminal`.
    pub fn restrict(&self, folder: &Path, terminal: Option<&OwnedFd>) -> Result<()> {
        let everything = AccessFs::from_all(self.version);
        let mut ruleset = Ruleset::default().handle_access(everything)?;
        if self.version >= ABI::V6 {
            ruleset = ruleset.scope(Scope::from_all(self.version))?;
        }
        let own = [
            (PathFd::new(folder)?, everything),
            (
                PathFd::new("/proc/self")?,
                AccessFs::from_read(self.version),
            ),
        ];
        let granted = self
            .granted
            .iter()
            .chain(&own)
            .map(|(path, access)| (path.as_fd(), *access));
        let terminal = terminal.map(|terminal| (terminal.as_fd(), everything));
        let mut rules = ruleset.create()?;
        for (path, access) in granted.chain(terminal) {
            rules = rules.add_rule(PathBeneath::new(path, access))?;
        }
        let status = rules.restrict_self()?.ruleset;
        ensure!(
            status != RulesetStatus::NotEnforced,
            "the kernel does not enforce it"
        );
        Ok(())
    }
}
