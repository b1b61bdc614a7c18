//! Seeing that a program waits for input, from the system calls that its threads are blocked in.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::FileExt;
use std::time::Duration;

use rustix::process::Pid;

use super::Activity;
use super::siblings::Siblings;
use super::thread::Thread;
use crate::process::resource_usage;

/// Up to this silence, only the likeliest reader of a busy program is looked at. That is cheaper.
const SILENCE_BEFORE_SEARCHING: Duration = Duration::from_millis(100);

pub struct SyscallWatcher {
    group: Pid,
    terminal: u64,
    /// The thread that read last, which mostly is the next to read.
    reader: Option<Thread>,
    pub siblings: Siblings,
    is_warm: bool,
    /// The list of a warm runtime's children.
    children: Option<File>,
}

impl SyscallWatcher {
    /// `terminal` is the device number of the program's terminal.
    pub fn new(group: Pid, terminal: u64, cpu_limit: Duration, is_warm: bool) -> Self {
        let children = format!("/proc/{0}/task/{0}/children", group.as_raw_pid());
        Self {
            is_warm,
            children: is_warm.then(|| File::open(children).ok()).flatten(),
            group,
            terminal,
            reader: None,
            siblings: Siblings::new(cpu_limit),
        }
    }

    pub fn look(&mut self, silence: Duration) -> Activity {
        match self.look_closely(silence) {
            Ok(activity) => activity,
            // A system that hides the calls is one that has the file for no process or denies it.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Activity::Unknown,
            Err(_) if !fs::exists("/proc/self/syscall").unwrap_or(false) => Activity::Unknown,
            Err(_) => {
                self.reader = None;
                Activity::Busy
            }
        }
    }

    /// The process that a warm runtime has forked for its run, or else the job's first.
    fn main_process(&self) -> i32 {
        let child = self.children.as_ref().and_then(|children| {
            let mut list = [0; 16];
            let length = children.read_at(&mut list, 0).ok()?;
            str::from_utf8(&list[..length]).ok()?.trim().parse().ok()
        });
        child.unwrap_or(self.group.as_raw_pid())
    }

    fn look_closely(&mut self, silence: Duration) -> io::Result<Activity> {
        let leader = self.main_process();
        self.reader.take_if(|reader| reader.pid != leader);
        let likeliest = match &mut self.reader {
            Some(reader) => reader,
            empty => empty.insert(Thread::open(leader, leader)?),
        };
        let id = likeliest.id;
        match likeliest.activity(self.terminal)? {
            Activity::Reading => return Ok(self.while_reading(leader, id)),
            Activity::Busy if silence < SILENCE_BEFORE_SEARCHING => return Ok(Activity::Busy),
            _ => {}
        }
        let own = self.look_at_process(leader)?;
        if own != Activity::Asleep {
            return Ok(own);
        }
        // In `cat | program`, the input is only dealt with once no process has work left.
        let mut combined = own;
        for pid in resource_usage::members(self.group) {
            if pid != leader {
                combined = combined.max(self.look_at_process(pid)?);
            }
        }
        Ok(combined)
    }

    fn look_at_process(&mut self, pid: i32) -> io::Result<Activity> {
        let mut combined = Activity::Asleep;
        for id in resource_usage::threads(pid) {
            let thread = Thread::open(pid, id)?;
            let activity = thread.activity(self.terminal)?;
            if activity == Activity::Reading {
                if pid == self.group.as_raw_pid() {
                    self.reader = Some(thread);
                }
                return Ok(self.while_reading(pid, id));
            }
            combined = combined.max(activity);
        }
        Ok(combined)
    }

    /// What process `pid` is doing, given that its thread `reader` waits for input.
    fn while_reading(&mut self, pid: i32, reader: i32) -> Activity {
        match !self.is_warm && self.siblings.are_working(pid, reader) {
            true => Activity::Busy,
            false => Activity::Reading,
        }
    }
}
