//! The unprivileged user that a workspace's processes run as when the grader is root.

use std::io;
use std::ops::Range;
use std::os::unix::fs::{MetadataExt, chown, lchown};
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

/// Numbers that no account has. The second range is for containers that map only 65,536 users.
const UNUSED_IDS: [Range<u32>; 2] = [1_900_000_000..2_000_000_000, 60_600..65_500];

/// A user id. Each workspace has its own, so that one cannot signal another or use up its share of processes.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct User(pub u32);

impl User {
    /// A new user, whose group gets `folder`. `None` where the grader cannot act as another.
    pub fn for_folder(folder: &Path) -> Option<Self> {
        static NEXT: LazyLock<AtomicU32> = LazyLock::new(|| fastrand::u32(..).into());
        if !is_root() {
            return None;
        }
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        let mut ids = UNUSED_IDS
            .iter()
            .map(|ids| ids.start + number % ids.len() as u32);
        ids.find(|&id| chown(folder, None, Some(id)).is_ok())
            .map(Self)
    }

    /// Hands over a folder that no student's process has touched yet.
    pub fn give(self, folder: &Path) -> io::Result<()> {
        for entry in WalkDir::new(folder) {
            lchown(entry?.path(), Some(self.0), Some(self.0))?;
        }
        Ok(())
    }

    /// Turns a process with one thread into this user for good.
    pub fn assume(self) -> io::Result<()> {
        // SAFETY: the calls take plain numbers, and a list of length 0 is not read.
        let failed = unsafe {
            libc::setgroups(0, std::ptr::null()) != 0
                || libc::setgid(self.0) != 0
                || libc::setuid(self.0) != 0
        };
        match failed {
            true => Err(io::Error::last_os_error()),
            false => Ok(()),
        }
    }

    /// Does `work` with this user's file access. Root in a container cannot look into its processes otherwise.
    #[cfg(target_os = "linux")]
    pub fn impersonate<T>(self, work: impl FnOnce() -> T) -> T {
        use rustix::thread::{CapabilitySet, capabilities, set_capabilities};
        let Ok(powers) = capabilities(None) else {
            return work();
        };
        if powers.effective.contains(CapabilitySet::SYS_PTRACE) {
            return work();
        }
        // SAFETY: the calls take plain numbers and affect this thread alone.
        let (user, group) = unsafe { (libc::setfsuid(self.0), libc::setfsgid(self.0)) };
        let _ = set_capabilities(None, powers);
        let result = work();
        // SAFETY: as above.
        unsafe { (libc::setfsuid(user as u32), libc::setfsgid(group as u32)) };
        result
    }
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Whether the permissions of `path` itself let anyone read it. What is missing hides nothing.
pub fn anyone_reads(path: &Path) -> bool {
    path.metadata().map_or(true, |file| {
        let needed = if file.mode() & 0o100 == 0 {
            0o004
        } else {
            0o005
        };
        file.mode() & needed == needed
    })
}

/// Whether anyone may also pass through the folders above `path`.
pub fn anyone_reaches(path: &Path) -> bool {
    let passable = |folder: &Path| folder.metadata().map_or(true, |it| it.mode() & 0o001 != 0);
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut above = path.ancestors().skip(1).chain(real.ancestors().skip(1));
    anyone_reads(path) && above.all(passable)
}
