//! Seeing that a program waits for input, from the system calls that its threads are blocked in.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{FileExt, MetadataExt};

use rustix::process::Pid;

use super::Activity;
use crate::process::resource_usage;

/// The device number of `/dev/tty`.
const OWN_TERMINAL: u64 = libc::makedev(5, 0);

/// How much of a `poll` or `select` set is looked at.
const MOST_DESCRIPTORS: u64 = 1024;

pub struct SyscallWatcher {
    group: Pid,
    terminal: u64,
    /// The thread that read last, which mostly is the next to read.
    reader: Option<Thread>,
}

impl SyscallWatcher {
    /// `terminal` is the device number of the program's terminal.
    pub fn new(group: Pid, terminal: u64) -> Self {
        Self {
            group,
            terminal,
            reader: None,
        }
    }

    pub fn look(&mut self) -> Activity {
        match self.look_closely() {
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

    fn look_closely(&mut self) -> io::Result<Activity> {
        let leader = self.group.as_raw_pid();
        let likeliest = match &mut self.reader {
            Some(reader) => reader,
            empty => empty.insert(Thread::open(leader, leader)?),
        };
        match likeliest.activity(self.terminal)? {
            Activity::Reading => return Ok(Activity::Reading),
            // A background thread may read while the likeliest one computes, but that one would
            // most probably go on to print.
            Activity::Busy => return Ok(Activity::Busy),
            _ => {}
        }
        let own = self.look_at_process(leader)?;
        if own != Activity::Asleep {
            return Ok(own);
        }
        // In `cat | program`, the input is only dealt with once no process has work left.
        let mut combined = own;
        for pid in resource_usage::members(self.group)
            .into_iter()
            .filter(|&pid| pid != leader)
        {
            combined = combined.max(self.look_at_process(pid)?);
        }
        Ok(combined)
    }

    /// What a process is doing. It reads if any thread does, whatever a runtime's others are busy with.
    fn look_at_process(&mut self, pid: i32) -> io::Result<Activity> {
        let mut combined = Activity::Asleep;
        for id in resource_usage::threads(pid) {
            let thread = Thread::open(pid, id)?;
            let activity = thread.activity(self.terminal)?;
            if activity == Activity::Reading {
                if pid == self.group.as_raw_pid() {
                    self.reader = Some(thread);
                }
                return Ok(activity);
            }
            combined = combined.max(activity);
        }
        Ok(combined)
    }
}

struct Thread {
    folder: String,
    syscall: File,
}

impl Thread {
    fn open(pid: i32, id: i32) -> io::Result<Self> {
        let folder = format!("/proc/{pid}/task/{id}");
        let syscall = File::open(format!("{folder}/syscall"))?;
        Ok(Self { folder, syscall })
    }

    fn activity(&self, terminal: u64) -> io::Result<Activity> {
        let mut buffer = [0; 256];
        let length = self.syscall.read_at(&mut buffer, 0)?;
        let text = String::from_utf8_lossy(&buffer[..length]);
        let mut words = text.split_whitespace();
        let Some(Ok(number)) = words.next().map(str::parse::<libc::c_long>) else {
            return Ok(Activity::Busy);
        };
        let hexadecimal = |word: &str| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok();
        let arguments: Vec<u64> = words.filter_map(hexadecimal).collect();
        let [first, second, third, fourth, fifth, ..] = arguments[..] else {
            return Ok(Activity::Asleep);
        };
        let (descriptors, for_ever) = match number {
            libc::SYS_read | libc::SYS_readv | libc::SYS_splice => (vec![first], true),
            libc::SYS_ppoll => (self.polled(first, second)?, third == 0),
            libc::SYS_pselect6 => (self.selected(second, first)?, fifth == 0),
            libc::SYS_epoll_pwait => (self.epolled(first)?, (fourth as i32) < 0),
            libc::SYS_epoll_pwait2 => (self.epolled(first)?, fourth == 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => (self.polled(first, second)?, (third as i32) < 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => (self.selected(second, first)?, fifth == 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => (self.epolled(first)?, (fourth as i32) < 0),
            _ => return Ok(Activity::Asleep),
        };
        let is_terminal = |descriptor: &u64| {
            let file = fs::metadata(format!("{}/fd/{descriptor}", self.folder));
            file.is_ok_and(|file| [terminal, OWN_TERMINAL].contains(&file.rdev()))
        };
        Ok(match descriptors.iter().any(is_terminal) {
            false => Activity::Asleep,
            true if !for_ever => Activity::Polling,
            true if self.sleeps()? => Activity::Reading,
            true => Activity::Busy,
        })
    }

    /// Whether the thread waits for data, and is not just held up by a lock or a page fault.
    fn sleeps(&self) -> io::Result<bool> {
        let mut buffer = [0; 64];
        let stat = File::open(format!("{}/stat", self.folder))?;
        let length = stat.read_at(&mut buffer, 0)?;
        let after_name = buffer[..length].rsplit(|&byte| byte == b')').next();
        Ok(after_name.is_some_and(|rest| rest.starts_with(b" S")))
    }

    fn memory(&self, address: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; if address == 0 { 0 } else { length as usize }];
        File::open(format!("{}/mem", self.folder))?.read_exact_at(&mut bytes, address)?;
        Ok(bytes)
    }

    /// The descriptors that an array of `struct pollfd` waits to read from.
    fn polled(&self, address: u64, count: u64) -> io::Result<Vec<u64>> {
        let bytes = self.memory(address, count.min(MOST_DESCRIPTORS) * 8)?;
        let entries = bytes.chunks_exact(8);
        Ok(entries
            .filter(|entry| i16::from_ne_bytes([entry[4], entry[5]]) & libc::POLLIN != 0)
            .map(|entry| u32::from_ne_bytes([entry[0], entry[1], entry[2], entry[3]]).into())
            .collect())
    }

    /// The descriptors in an `fd_set`.
    fn selected(&self, address: u64, count: u64) -> io::Result<Vec<u64>> {
        let count = count.min(MOST_DESCRIPTORS);
        let bits = self.memory(address, count.div_ceil(8))?;
        let is_set = |n: &u64| {
            bits.get(*n as usize / 8)
                .is_some_and(|byte| byte >> (n % 8) & 1 == 1)
        };
        Ok((0..count).filter(is_set).collect())
    }

    /// The descriptors that an epoll instance waits to read from.
    fn epolled(&self, instance: u64) -> io::Result<Vec<u64>> {
        let listing = fs::read_to_string(format!("{}/fdinfo/{instance}", self.folder))?;
        let read_from = |line: &str| {
            let words: Vec<&str> = line.split_whitespace().collect();
            let ["tfd:", descriptor, "events:", events, ..] = words[..] else {
                return None;
            };
            let reads = u32::from_str_radix(events, 16).ok()? & libc::EPOLLIN as u32 != 0;
            descriptor.parse().ok().filter(|_| reads)
        };
        Ok(listing.lines().filter_map(read_from).collect())
    }
}
