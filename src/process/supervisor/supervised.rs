//! One job as the supervisor sees it: measured while it lives, and stopped as a whole.

use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::process::protocol::{self, Finished, JobOutcome, Order};
use crate::process::{Ending, Limit, resource_usage, scratch};

/// Short enough that a program overshoots its memory by tens of megabytes at most.
const CHECK_EVERY: Duration =
    Duration::from_millis(if cfg!(target_os = "linux") { 15 } else { 100 });

/// Far more than any runtime needs, and far below the kernel's limit that workspaces may share.
const MOST_THREADS: u64 = 1000;

/// What the preloaded library ends a program with when it sleeps without end.
const ENDLESS_SLEEP: i32 = libc::SIGVTALRM;

pub struct Supervised {
    leader: Pid,
    socket: UnixStream,
    order: Order,
    files_before: u64,
    last_check: Instant,
    idle: Duration,
    exceeded: Option<Limit>,
}

impl Supervised {
    pub fn new(leader: Pid, socket: UnixStream, order: Order, files_before: u64) -> Self {
        Self {
            leader,
            socket,
            order,
            files_before,
            last_check: Instant::now(),
            idle: Duration::ZERO,
            exceeded: None,
        }
    }

    pub fn leader(&self) -> Pid {
        self.leader
    }

    pub fn socket(&self) -> &UnixStream {
        &self.socket
    }

    pub fn time_to_next_check(&self) -> Duration {
        CHECK_EVERY.saturating_sub(self.last_check.elapsed())
    }

    /// Measures the job, if it is time to.
    pub fn is_over_budget(&mut self) -> bool {
        if self.time_to_next_check().is_zero() {
            self.exceeded = self.exceeded_limit();
            self.last_check = Instant::now();
        }
        self.exceeded.is_some()
    }

    fn exceeded_limit(&mut self) -> Option<Limit> {
        let (usage, budget) = (resource_usage::usage(self.leader), self.order.budget);
        self.idle = match usage.busy {
            true => Duration::ZERO,
            false => self.idle + CHECK_EVERY,
        };
        let limits = [
            (Limit::Processes, usage.processes > budget.processes),
            (Limit::Processes, usage.threads > MOST_THREADS),
            (Limit::Memory, usage.memory_bytes > budget.memory_bytes),
            (Limit::FileSize, self.wrote_too_much()),
            (Limit::CpuTime, usage.cpu > budget.cpu),
            (Limit::WallTime, self.idle > budget.idle),
        ];
        let (limit, _) = limits.into_iter().find(|&(_, exceeded)| exceeded)?;
        Some(limit)
    }

    fn wrote_too_much(&self) -> bool {
        let written = scratch::size(&self.order.folder).saturating_sub(self.files_before);
        written > self.order.budget.file_bytes
    }

    /// Ends a job whose leader has not been reaped.
    pub fn stop(self) {
        // The leader may be too young to have a group.
        let _ = kill_process(self.leader, Signal::KILL);
        let _ = kill_process_group(self.leader, Signal::KILL);
        reap(self.leader.as_raw_pid(), 0);
        self.clear_group();
        let killed = Ending::Signalled(libc::SIGKILL);
        self.report(self.exceeded.map_or(killed, Ending::Stopped), false);
    }

    /// Ends a job whose leader ended by itself.
    pub fn conclude(self, death: &Death) {
        while reap(-self.leader.as_raw_pid(), libc::WNOHANG).is_some() {}
        let left_processes = kill_process_group(self.leader, Signal::KILL).is_ok();
        let stopped = self.clear_group();
        let ending = match death.status.signal() {
            _ if stopped >= self.order.budget.processes => Ending::Stopped(Limit::Processes),
            _ if death.peak_bytes > self.order.budget.memory_bytes => {
                Ending::Stopped(Limit::Memory)
            }
            _ if self.wrote_too_much() => Ending::Stopped(Limit::FileSize),
            Some(libc::SIGXFSZ) => Ending::Stopped(Limit::FileSize),
            Some(ENDLESS_SLEEP) => Ending::Stopped(Limit::WallTime),
            Some(signal) => Ending::Signalled(signal),
            None => Ending::Exited(death.status.code().unwrap_or_default()),
        };
        self.report(ending, left_processes);
    }

    /// Waits for the killed group, whose orphans all fall to the supervisor, and counts them.
    fn clear_group(&self) -> u64 {
        std::iter::from_fn(|| reap(-self.leader.as_raw_pid(), 0)).count() as u64
    }

    fn report(&self, ending: Ending, left_processes: bool) {
        let finished = Finished {
            ending,
            left_processes,
        };
        let _ = protocol::send(&self.socket, &JobOutcome::Ok(finished));
    }
}

pub struct Death {
    pub pid: i32,
    status: ExitStatus,
    peak_bytes: u64,
}

/// `wait4`, which unlike its safe relatives tells how much memory the child used.
pub fn reap(which: i32, flags: i32) -> Option<Death> {
    let mut status = 0;
    // SAFETY: all zeroes are a valid `rusage`, and both pointers outlive the call.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(which, &mut status, flags, &mut usage), usage)
    };
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    (pid > 0).then(|| Death {
        pid,
        status: ExitStatus::from_raw(status),
        peak_bytes: usage.ru_maxrss as u64 * unit,
    })
}
