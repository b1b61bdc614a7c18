//! The command line of bubblewrap.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

const SUPERVISOR: &str = "/.grade";

/// Folders that are mounted whole where Landlock can pick among their files, since each mount takes time.
const MOUNTED_WHOLE: [&str; 2] = ["/usr", "/etc"];

pub struct Mounts<'a> {
    pub visible: &'a [PathBuf],
    pub writable: &'a Path,
    pub refined_by_landlock: bool,
}

/// Runs this program as the first process of new namespaces, so that all end with it.
pub fn command(mounts: &Mounts) -> Result<Command> {
    let mut command = Command::new(
        which::which("bwrap")
            .ok()
            .context("bwrap is not installed")?,
    );
    command.args([
        "--unshare-pid",
        "--as-pid-1",
        "--unshare-net",
        "--unshare-ipc",
    ]);
    command.args(["--proc", "/proc", "--dev", "/dev"]);
    let whole: &[&str] = if mounts.refined_by_landlock {
        &MOUNTED_WHOLE
    } else {
        &[]
    };
    for folder in whole {
        command.args(["--ro-bind", folder, folder]);
    }
    for path in mounts.visible {
        if whole.iter().any(|folder| path.starts_with(folder)) {
            continue;
        }
        make_parent(&mut command, path, whole);
        match path.read_link() {
            Ok(target) => command.arg("--symlink").args([&target, path]),
            Err(_) => command.arg("--ro-bind-try").args([path, path]),
        };
    }
    make_parent(&mut command, mounts.writable, whole);
    command.arg("--bind").args([mounts.writable; 2]);
    command
        .arg("--ro-bind")
        .arg(env::current_exe()?)
        .arg(SUPERVISOR);
    if !mounts.refined_by_landlock {
        command.args(["--remount-ro", "/", "--remount-ro", "/dev"]);
    }
    command.arg(SUPERVISOR);
    Ok(command)
}

/// Makes the folder above `path`. If bubblewrap made it unasked, it would be closed to other users.
fn make_parent(command: &mut Command, path: &Path, whole: &[&str]) {
    let in_a_mount = whole.iter().any(|folder| path.starts_with(folder));
    if let Some(parent) = path
        .parent()
        .filter(|parent| parent.parent().is_some() && !in_a_mount)
    {
        command.arg("--dir").arg(parent);
    }
}
