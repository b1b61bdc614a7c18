//! What one thread is doing, by the system call that it is blocked in.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};

use super::Activity;
use crate::process::resource_usage::Stat;

/// The device number of `/dev/tty`.
const OWN_TERMINAL: u64 = libc::makedev(5, 0);

/// How much of a `poll` or `select` set is looked at.
const MOST_DESCRIPTORS: u64 = 1024;

pub struct Thread {
    pub pid: i32,
    pub id: i32,
    folder: String,
    syscall: File,
}

impl Thread {
    pub fn open(pid: i32, id: i32) -> io::Result<Self> {
        let folder = format!("/proc/{pid}/task/{id}");
        let syscall = File::open(format!("{folder}/syscall"))?;
        Ok(Self {
            pid,
            id,
            folder,
            syscall,
        })
    }

    /// The number and the arguments of the call, or `None` while the thread runs.
    fn call(&self) -> io::Result<Option<(libc::c_long, [u64; 5])>> {
        let mut buffer = [0; 256];
        let length = self.syscall.read_at(&mut buffer, 0)?;
        let text = String::from_utf8_lossy(&buffer[..length]);
        let mut words = text.split_whitespace();
        let number = words.next().and_then(|word| word.parse().ok());
        let hexadecimal = |word: &str| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok();
        let arguments = std::array::from_fn(|_| words.next().and_then(hexadecimal).unwrap_or(0));
        Ok(number.map(|number| (number, arguments)))
    }

    pub fn waits_for_timer(&self) -> bool {
        match self.call() {
            Ok(Some((libc::SYS_nanosleep | libc::SYS_clock_nanosleep, _))) => true,
            Ok(Some((libc::SYS_futex, [.., timeout, _]))) => timeout != 0,
            Ok(Some((libc::SYS_pselect6, [.., timeout]))) => timeout != 0,
            _ => false,
        }
    }

    /// `terminal` is the device number of the program's terminal.
    pub fn activity(&self, terminal: u64) -> io::Result<Activity> {
        let Some((number, [first, second, third, fourth, fifth])) = self.call()? else {
            return Ok(Activity::Busy);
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
            _ => (Vec::new(), true),
        };
        let is_terminal = |descriptor: &u64| {
            let file = fs::metadata(format!("{}/fd/{descriptor}", self.folder));
            file.is_ok_and(|file| [terminal, OWN_TERMINAL].contains(&file.rdev()))
        };
        match descriptors.iter().any(is_terminal) {
            false => self.if_asleep(Activity::Asleep),
            true if !for_ever => Ok(Activity::Polling),
            true => self.if_asleep(Activity::Reading),
        }
    }

    /// `activity`, unless the thread only waits for a processor, a lock or the disk.
    fn if_asleep(&self, activity: Activity) -> io::Result<Activity> {
        let stat = Stat::of_thread(self.pid, self.id).ok_or(io::ErrorKind::NotFound)?;
        Ok(if stat.busy { Activity::Busy } else { activity })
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
