//! Seeing whether a program waits for input.

#[cfg(target_os = "linux")]
mod calls;
#[cfg(target_os = "linux")]
mod siblings;
#[cfg(target_os = "linux")]
mod thread;

use std::time::Duration;

use rustix::process::Pid;

use super::resource_usage;
use super::terminal::Terminal;
use super::user::User;

/// How long a program must be silent before its resource usage is measured, which is slow.
const SILENCE_BEFORE_MEASURING: Duration = Duration::from_millis(3);

/// What a program is doing. Of several processes, the greatest value holds for all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub enum Activity {
    Asleep,
    /// It waits for input, but only until a timer runs out.
    Polling,
    Reading,
    /// It is asleep, and the system does not show what it waits for.
    Unknown,
    Busy,
}

/// Tells what one program is doing.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct WaitDetector {
    /// The program is a warm runtime, whose runs have one process and one thread each.
    pub is_warm: bool,
    sees_calls: bool,
    user: Option<User>,
    cpu_limit: Duration,
    #[cfg(target_os = "linux")]
    watcher: Option<calls::SyscallWatcher>,
}

impl WaitDetector {
    /// `user` is whom the program runs as, if not the grader's own user.
    pub fn new(sees_calls: bool, user: Option<User>, cpu_limit: Duration) -> Self {
        Self {
            is_warm: false,
            sees_calls,
            user,
            cpu_limit,
            #[cfg(target_os = "linux")]
            watcher: None,
        }
    }

    /// Notes that the program has been given new input.
    pub fn start_turn(&mut self) {
        #[cfg(target_os = "linux")]
        if let Some(watcher) = &mut self.watcher {
            watcher.siblings.start_turn();
        }
    }

    /// Looks at the program on `terminal`, which has printed nothing for `silence`.
    pub fn look(&mut self, terminal: &Terminal, silence: Duration) -> Activity {
        let Some(group) = terminal.group() else {
            return Activity::Busy;
        };
        match self.look_at_calls(terminal, group, silence) {
            Activity::Unknown if silence < SILENCE_BEFORE_MEASURING => Activity::Busy,
            Activity::Unknown => match resource_usage::usage(group) {
                usage if usage.processes > 0 && !usage.busy => Activity::Unknown,
                _ => Activity::Busy,
            },
            activity => activity,
        }
    }

    #[cfg(target_os = "linux")]
    fn look_at_calls(&mut self, terminal: &Terminal, group: Pid, silence: Duration) -> Activity {
        if !self.sees_calls {
            return Activity::Unknown;
        }
        let watcher = self.watcher.get_or_insert_with(|| {
            let device = rustix::fs::fstat(terminal.slave()).map_or(u64::MAX, |it| it.st_rdev);
            calls::SyscallWatcher::new(group, device, self.cpu_limit, self.is_warm)
        });
        match self.user {
            Some(user) => user.impersonate(|| watcher.look(silence)),
            None => watcher.look(silence),
        }
    }

    #[cfg(not(target_os = "linux"))]
    fn look_at_calls(&mut self, _: &Terminal, _: Pid, _: Duration) -> Activity {
        Activity::Unknown
    }
}
