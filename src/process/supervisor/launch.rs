//! From the supervisor's `fork` to the job's `exec`.

use std::convert::Infallible;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use rustix::process::{Pid, Resource, Rlimit, getrlimit, ioctl_tiocsctty, setrlimit};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

use crate::process::confine::Confinement;
use crate::process::protocol::{self, JobLimits, JobRequest, JobResult};
use crate::process::resource_usage;

const STACK_BYTES: u64 = 8 << 20;
const OPEN_FILES: u64 = 1024;

/// How far the kernel lets the number of processes rise, if a fork bomb outruns the supervisor.
/// It is generous because the kernel counts all that the user has, other students' too.
const FORK_BOMB: u64 = 4096;

/// Starts the job as the leader of a new session. If that fails, the child says so on `socket`.
pub fn launch(
    request: &JobRequest,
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
    // A panic must not unwind into the supervisor's code, which would then run in two processes.
    let attempt = AssertUnwindSafe(|| become_job(request, &streams, confinement));
    let Err(error) = catch_unwind(attempt)
        .unwrap_or_else(|_| Err(anyhow!("grade has a bug, and cannot start the program")));
    let _ = protocol::send(socket, &JobResult::Err(format!("{error:#}")));
    // SAFETY: ends the child without running the supervisor's destructors.
    unsafe { libc::_exit(127) }
}

fn become_job(
    request: &JobRequest,
    streams: &[OwnedFd; 3],
    confinement: &Confinement,
) -> Result<Infallible> {
    let [stdin, stdout, stderr] = streams;
    confinement.start_session()?;
    if request.on_terminal {
        ioctl_tiocsctty(stderr).context("cannot take the terminal")?;
    }
    dup2_stdin(stdin)?;
    dup2_stdout(stdout)?;
    dup2_stderr(stderr)?;
    // Children that are left behind must outlive the hang-up, so that they are always noticed.
    // SAFETY: ignoring a signal involves no handler.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    std::env::set_current_dir(&request.folder).context("cannot enter the working folder")?;
    set_limits(&request.limits)?;
    confinement.tighten(request, streams)?;
    exec(request)
}

fn set_limits(limits: &JobLimits) -> io::Result<()> {
    let rlimits = [
        (Resource::Core, 0),
        // One byte more, so that a file which was cut short is seen to be over the limit.
        (Resource::Fsize, limits.file_bytes.saturating_add(1)),
        (Resource::Stack, STACK_BYTES),
        (Resource::Nofile, OPEN_FILES),
        (
            Resource::Nproc,
            resource_usage::threads_on_machine().saturating_add(FORK_BOMB),
        ),
    ];
    for (resource, wanted) in rlimits {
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

fn exec(request: &JobRequest) -> Result<Infallible> {
    let (program, arguments) = request.argv.split_first().context("the command is empty")?;
    let mut command = Command::new(program);
    command
        .args(arguments)
        .env_clear()
        .envs(request.env.clone());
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
