//! The supervisor: the parent of all of a workspace's processes.
//!
//! It has one thread, so a child may run any code between `fork` and `exec`. It outlives a grader
//! that is killed just long enough to stop every job and remove the scratch folder.

mod launch;
mod supervised;

use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use rustix::event::{PollFd, PollFlags};
use rustix::process::Pid;
use signal_hook::consts::SIGCHLD;

use super::confine::Confinement;
use super::protocol::{self, JobOutcome, Order, Ready, SUPERVISOR_FLAG, Setup};
use super::scratch;
use supervised::Supervised;

/// Does a supervisor's whole work, if this process was started as one.
pub fn act_as_supervisor_if_asked() -> Option<ExitCode> {
    if std::env::args_os().nth(1)? != SUPERVISOR_FLAG {
        return None;
    }
    Some(match keep() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error:#}");
            ExitCode::from(2)
        }
    })
}

fn keep() -> Result<()> {
    close_inherited_descriptors();
    let grader = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let setup: Setup = protocol::receive(&grader)?;
    for _ in 0..setup.pids_to_skip {
        let _ = std::thread::spawn(|| ()).join();
    }
    let mut supervisor = Supervisor::new(grader, Confinement::enter(&setup)?)?;
    let result = supervisor.serve();
    for job in supervisor.jobs {
        job.stop();
    }
    if let Some(scratch) = &setup.scratch
        && let Some(name) = scratch.file_name()
    {
        let _ = rustix::process::fchdir(io::stdout());
        scratch::remove(Path::new(name));
    }
    result
}

/// Whatever the grader's own parent left open must not reach a student's program.
fn close_inherited_descriptors() {
    let entries = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<i32> = entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: nothing in this process owns a descriptor yet.
        unsafe { libc::close(descriptor) };
    }
}

struct Supervisor {
    grader: UnixStream,
    /// Readable when a child has ended.
    deaths: UnixStream,
    jobs: Vec<Supervised>,
    confinement: Confinement,
}

impl Supervisor {
    fn new(grader: UnixStream, confinement: Confinement) -> Result<Self> {
        let (deaths, bell) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(SIGCHLD, bell)?;
        Ok(Self {
            grader,
            deaths,
            jobs: Vec::new(),
            confinement,
        })
    }

    fn serve(&mut self) -> Result<()> {
        protocol::send(&self.grader, &Ready)?;
        loop {
            let ready = self.await_event()?;
            let [order_came, child_ended, ref stop_asked @ ..] = ready[..] else {
                unreachable!("two sockets are always watched");
            };
            for index in (0..self.jobs.len()).rev() {
                if stop_asked[index] || self.jobs[index].is_over_budget() {
                    self.jobs.swap_remove(index).stop();
                }
            }
            if child_ended {
                let _ = self.deaths.read(&mut [0; 256]);
                self.bury_children();
            }
            if order_came && !self.take_order() {
                return Ok(());
            }
        }
    }

    /// Which are readable: the grader's socket, `deaths`, and then each job's socket.
    fn await_event(&self) -> io::Result<Vec<bool>> {
        let sockets = [&self.grader, &self.deaths].into_iter();
        let mut watched: Vec<PollFd> = sockets
            .chain(self.jobs.iter().map(Supervised::socket))
            .map(|socket| PollFd::new(socket, PollFlags::IN))
            .collect();
        let patience = self.jobs.iter().map(Supervised::time_to_next_check).min();
        protocol::await_any(&mut watched, patience.unwrap_or(Duration::MAX))?;
        Ok(watched
            .iter()
            .map(|one| !one.revents().is_empty())
            .collect())
    }

    fn bury_children(&mut self) {
        while let Some(death) = supervised::reap(-1, libc::WNOHANG) {
            let led_by = |job: &Supervised| Some(job.leader()) == Pid::from_raw(death.pid);
            if let Some(index) = self.jobs.iter().position(led_by) {
                self.jobs.swap_remove(index).conclude(&death);
            }
        }
    }

    /// False once the grader has gone.
    fn take_order(&mut self) -> bool {
        let Some([socket, streams @ ..]) = protocol::receive_descriptors(&self.grader) else {
            return false;
        };
        let socket = UnixStream::from(socket);
        let Ok(order) = protocol::receive::<Order>(&socket) else {
            return true;
        };
        let files_before = scratch::size(&order.folder);
        match launch::launch(&order, streams, &socket, &self.confinement) {
            Ok(leader) => self
                .jobs
                .push(Supervised::new(leader, socket, order, files_before)),
            Err(error) => drop(protocol::send(&socket, &JobOutcome::Err(error.to_string()))),
        }
        true
    }
}
