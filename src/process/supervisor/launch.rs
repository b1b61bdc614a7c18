//! From the supervisor's `fork` to the job's `exec`.

use std::convert::Infallible;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{Pid, Resource, Rlimit, getrlimit, ioctl_tiocsctty, setrlimit};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

use crate::process::confine::Confinement;
use crate::process::protocol::{self, Budget, JobOutcome, Order};
use crate::process::resource_usage;

const STACK_BYTES: u64 = 8 << 20;
const OPEN_FILES: u64 = 1024;

/// The kernel's limit on processes counts all that the user has, other students' too. So it is only
/// a backstop, this far above today's number, for a fork bomb that outruns the supervisor.
const FORK_BOMB: u64 = 4096;

/// Starts the job as the leader of a new session. If that fails, the child says so on `socket`.
pub fn launch(
    order: &Order,
    streams: [OwnedFd; 3],
    socket: &UnixStream,
    confinement: &Confinement,
) -> io::Result<Pid> {
    // SAFETY: the supervisor has one thread, and the child never returns from this function.
    let child = unsafe { libc::fork() };
    if child < 0 {
        return Err(io::Error::last_os_error());
    }
    if let Some(child) = Pid::from_raw(child) {
        return Ok(child);
    }
    let Err(error) = become_job(order, &streams, confinement);
    let _ = protocol::send(socket, &JobOutcome::Err(format!("{error:#}")));
    // SAFETY: ends the child without running the supervisor's destructors.
    unsafe { libc::_exit(127) }
}

fn become_job(
    order: &Order,
    streams: &[OwnedFd; 3],
    confinement: &Confinement,
) -> Result<Infallible> {
    let [stdin, stdout, stderr] = streams;
    confinement.start_session()?;
    if order.on_terminal {
        ioctl_tiocsctty(stdin).context("cannot take the terminal")?;
    }
    dup2_stdin(stdin)?;
    dup2_stdout(stdout)?;
    dup2_stderr(stderr)?;
    // Otherwise it would be a matter of luck whether children that were left behind are noticed.
    // SAFETY: ignoring a signal involves no handler.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    std::env::set_current_dir(&order.folder).context("cannot enter the working folder")?;
    set_limits(&order.budget)?;
    confinement.tighten(order, streams)?;
    exec(order)
}

fn set_limits(budget: &Budget) -> io::Result<()> {
    let limits = [
        (Resource::Core, 0),
        // One byte more, so that a file which was cut short is seen to be over the limit.
        (Resource::Fsize, budget.file_bytes.saturating_add(1)),
        (Resource::Stack, STACK_BYTES),
        (Resource::Nofile, OPEN_FILES),
        (
            Resource::Nproc,
            resource_usage::threads_on_machine().saturating_add(FORK_BOMB),
        ),
    ];
    for (resource, wanted) in limits {
        let allowed = Some(wanted.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
        setrlimit(
            resource,
            Rlimit {
                current: allowed,
                maximum: allowed,
            },
        )?;
    }
    Ok(())
}

fn exec(order: &Order) -> Result<Infallible> {
    let (program, arguments) = order.argv.split_first().context("the command is empty")?;
    let mut command = Command::new(program);
    command.args(arguments).env_clear().envs(order.env.clone());
    let mut error = command.exec();
    // A freshly written program is busy while a child of another grader thread still has it open.
    for _ in 0..2000 {
        if error.kind() != io::ErrorKind::ExecutableFileBusy {
            break;
        }
        std::thread::sleep(Duration::from_millis(1));
        error = command.exec();
    }
    Err(error).with_context(|| format!("cannot start {}", program.display()))
}
