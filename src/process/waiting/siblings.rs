//! Seeing whether a program's other threads still work on its reply while one of them reads.

use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, Instant};

use super::thread::Thread;
use crate::process::resource_usage::{self, Stat};

/// How the names of the JVM's own threads begin. They never work on a reply.
const RUNTIME_THREADS: [&str; 12] = [
    "C1 Compiler",
    "C2 Compiler",
    "Common-Cleaner",
    "Finalizer",
    "G1 ",
    "GC Thread",
    "Monitor Deflat",
    "Notification Th",
    "Reference Handl",
    "Service Thread",
    "Sweeper thread",
    "VM ",
];

/// The processor time that each reply gets from a thread that is known never to rest.
const SPINNER_TURN: Duration = Duration::from_millis(50);

/// How long a main thread that sleeps between looks at a queue gets to find the input there.
const POLLER_TURN: Duration = Duration::from_millis(250);

pub struct Siblings {
    runtime_threads: HashSet<i32>,
    /// After this much processor time in one turn, a busy thread is taken never to rest.
    cpu_allowed: Duration,
    /// The time, and the processor time, at which this turn's read was first seen.
    read_since: Option<(Instant, Duration)>,
}

impl Siblings {
    pub fn new(cpu_limit: Duration) -> Self {
        Self {
            runtime_threads: HashSet::new(),
            cpu_allowed: cpu_limit / 2,
            read_since: None,
        }
    }

    pub fn start_turn(&mut self) {
        self.read_since = None;
    }

    /// Whether process `pid` may print more, although its thread `reader` waits for input.
    pub fn are_working(&mut self, pid: i32, reader: i32) -> bool {
        // The folder has two links, and one more for each thread.
        if fs::metadata(format!("/proc/{pid}/task")).is_ok_and(|tasks| tasks.nlink() == 3) {
            return false;
        }
        let mut threads = resource_usage::threads(pid);
        threads.retain(|&id| !self.runtime_threads.contains(&id));
        // Each is looked at twice, since work can pass to a thread that was already looked at.
        let mut others = threads.iter().chain(&threads).filter(|&&id| id != reader);
        let computes = others.any(|&id| self.is_busy(pid, id));
        let mut older = threads.iter().take_while(|&&id| id != reader);
        let polls = older.any(|&id| {
            !self.runtime_threads.contains(&id)
                && Thread::open(pid, id).is_ok_and(|thread| thread.waits_for_timer())
        });
        if !computes && !polls {
            return false;
        }
        let cpu = Stat::of_process(pid).map_or(Duration::ZERO, |stat| stat.cpu);
        let (since, cpu_before) = *self.read_since.get_or_insert((Instant::now(), cpu));
        if cpu.saturating_sub(cpu_before) >= self.cpu_allowed {
            self.cpu_allowed = self.cpu_allowed.min(SPINNER_TURN);
            return false;
        }
        computes || since.elapsed() < POLLER_TURN
    }

    fn is_busy(&mut self, pid: i32, id: i32) -> bool {
        let Some(stat) = Stat::of_thread(pid, id) else {
            return false;
        };
        let mut names = RUNTIME_THREADS.iter();
        if names.any(|name| stat.name.starts_with(name.as_bytes())) {
            self.runtime_threads.insert(id);
            return false;
        }
        stat.busy
    }
}
