//! Ctrl-C. While there is something to clear up, it turns into an error that unwinds the work.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use anyhow::{Result, ensure};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

#[derive(Default)]
struct Flags {
    interrupted: Arc<AtomicBool>,
    ends_at_once: Arc<AtomicBool>,
    guards: Mutex<usize>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags::default();
    flags.ends_at_once.store(true, Ordering::SeqCst);
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        if is_ignored(signal) {
            continue;
        }
        // Without a handler the signal ends the grader, and the supervisors clear up after it.
        let _ = flag::register_conditional_default(signal, flags.ends_at_once.clone());
        let _ = flag::register_conditional_default(signal, flags.interrupted.clone());
        let _ = flag::register(signal, flags.interrupted.clone());
    }
    flags
});

/// Whether the grader was started with hang-ups ignored, as `nohup` does.
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeroes are a valid `sigaction`, and a null action only queries the current one.
    let current = unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current);
        current
    };
    signal == SIGHUP && current.sa_sigaction == libc::SIG_IGN
}

/// While this lives, the first Ctrl-C only sets [`interrupted`]. A second one ends the grader.
pub struct InterruptGuard(());

/// Every open workspace holds such a guard; hold one more to save results or remove files.
pub fn catch_interrupts() -> InterruptGuard {
    count_guards(1);
    InterruptGuard(())
}

impl Drop for InterruptGuard {
    fn drop(&mut self) {
        count_guards(-1);
    }
}

fn count_guards(change: isize) {
    let mut guards = FLAGS.guards.lock().unwrap_or_else(PoisonError::into_inner);
    *guards = guards.saturating_add_signed(change);
    FLAGS.ends_at_once.store(*guards == 0, Ordering::SeqCst);
}

/// Whether the grader was asked to stop. From then on every run and tool gives an error.
pub fn interrupted() -> bool {
    FLAGS.interrupted.load(Ordering::SeqCst)
}

pub(super) fn check() -> Result<()> {
    ensure!(!interrupted(), "interrupted");
    Ok(())
}
