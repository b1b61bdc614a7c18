//! Measuring the processes of one job, which are those of one process group.

use std::time::Duration;

use rustix::process::Pid;

/// What a group's live processes use together.
#[derive(Debug, Default)]
pub struct ResourceUsage {
    pub processes: u64,
    pub threads: u64,
    pub cpu: Duration,
    pub memory_bytes: u64,
    /// Some thread computes, or would if it had a processor or its disk were done.
    pub busy: bool,
}

/// The number of threads on the machine, or the most there can be if the system does not tell.
pub fn threads_on_machine() -> u64 {
    let load = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let total = load.split([' ', '/']).nth(4);
    total
        .and_then(|total| total.parse().ok())
        .unwrap_or(u64::MAX)
}

#[cfg(target_os = "linux")]
pub use linux::{Stat, members, threads, usage};

#[cfg(target_os = "linux")]
mod linux {
    use std::fs;
    use std::io::Read;

    use rustix::param::{clock_ticks_per_second, page_size};

    use super::{Duration, Pid, ResourceUsage};

    pub fn members(group: Pid) -> Vec<i32> {
        let mut processes = numbered_entries("/proc");
        // SAFETY: `getpgid` takes any number. It gives 0 for kernel threads, which rustix rejects.
        processes.retain(|&pid| unsafe { libc::getpgid(pid) } == group.as_raw_pid());
        processes
    }

    pub fn threads(pid: i32) -> Vec<i32> {
        numbered_entries(&format!("/proc/{pid}/task"))
    }

    fn numbered_entries(folder: &str) -> Vec<i32> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
            .collect()
    }

    pub fn usage(group: Pid) -> ResourceUsage {
        let mut usage = ResourceUsage::default();
        for pid in members(group) {
            let Some(stat) = Stat::of_process(pid) else {
                continue;
            };
            usage.processes += 1;
            usage.threads += stat.threads;
            usage.cpu += stat.cpu;
            usage.memory_bytes += stat.resident_pages * page_size() as u64;
            usage.busy = usage.busy || stat.busy || (stat.threads > 1 && has_busy_thread(pid));
        }
        usage
    }

    fn has_busy_thread(pid: i32) -> bool {
        let stat_of = |thread| Stat::of_thread(pid, thread);
        let mut stats = threads(pid).into_iter().filter_map(stat_of);
        stats.any(|stat| stat.busy)
    }

    pub struct Stat {
        pub name: Vec<u8>,
        pub busy: bool,
        /// Processor time, with that of the children it has waited for.
        pub cpu: Duration,
        threads: u64,
        resident_pages: u64,
    }

    impl Stat {
        pub fn of_process(pid: i32) -> Option<Self> {
            Self::read(&format!("/proc/{pid}/stat"))
        }

        pub fn of_thread(pid: i32, id: i32) -> Option<Self> {
            Self::read(&format!("/proc/{pid}/task/{id}/stat"))
        }

        fn read(path: &str) -> Option<Self> {
            let mut buffer = [0; 1024];
            let length = fs::File::open(path).ok()?.read(&mut buffer).ok()?;
            let bytes = &buffer[..length];
            // The second field is the program's name in brackets, and may hold anything.
            let start = bytes.iter().position(|&byte| byte == b'(')? + 1;
            let end = bytes.iter().rposition(|&byte| byte == b')')?;
            let fields: Vec<&str> = str::from_utf8(&bytes[end + 1..]).ok()?.split(' ').collect();
            // Fields are numbered as in proc_pid_stat(5).
            let number = |field: usize| fields.get(field - 2)?.parse::<u64>().ok();
            let ticks: u64 = (14..=17).map(number).sum::<Option<u64>>()?;
            Some(Self {
                name: bytes.get(start..end)?.to_vec(),
                busy: matches!(*fields.get(1)?, "R" | "D"),
                cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
                threads: number(20)?,
                resident_pages: number(24)?,
            })
        }
    }
}

/// Measures a group by asking `ps`, where there is no `/proc`.
#[cfg(not(target_os = "linux"))]
pub fn usage(group: Pid) -> ResourceUsage {
    let mut ps = std::process::Command::new("/bin/ps");
    let listing = ps.args(["-A", "-o", "pgid=,state=,rss=,time="]).output();
    let listing = listing.map(|output| output.stdout).unwrap_or_default();
    usage_in_listing(&String::from_utf8_lossy(&listing), group)
}

#[cfg(any(test, not(target_os = "linux")))]
fn usage_in_listing(listing: &str, group: Pid) -> ResourceUsage {
    let mut usage = ResourceUsage::default();
    for line in listing.lines() {
        let fields: Vec<&str> = line.split_whitespace().collect();
        let [its_group, state, kilobytes, time] = fields[..] else {
            continue;
        };
        if its_group.parse() != Ok(group.as_raw_pid()) {
            continue;
        }
        let parts = time.split(':').filter_map(|part| part.parse::<f64>().ok());
        usage.processes += 1;
        usage.cpu += Duration::from_secs_f64(parts.fold(0.0, |sum, part| sum * 60.0 + part));
        usage.memory_bytes += kilobytes.parse().unwrap_or(0) * 1024;
        usage.busy |= state.starts_with(['R', 'U', 'D']);
    }
    usage
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_of_ps_is_summed_for_one_group() {
        let listing = "  70 Ss+ 1000 1:01.50\n  70 R+ 24 0:00.25\n 700 R 9 9:00.00\n";
        let usage = usage_in_listing(listing, Pid::from_raw(70).unwrap());
        assert_eq!((usage.processes, usage.memory_bytes), (2, 1 << 20));
        assert_eq!(usage.cpu, Duration::from_millis(61_750));
        assert!(usage.busy);
    }
}
