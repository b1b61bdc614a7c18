//! Stopping work early, at a caller's request or at Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

use crate::error::GradeError;

/// A cancellation token. Its clones are cancelled together.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    pub fn check(&self) -> Result<(), GradeError> {
        match self.is_cancelled() {
            true => Err(GradeError::Cancelled),
            false => Ok(()),
        }
    }
}

/// Returns the token that Ctrl-C cancels. Only the command line calls this, and passes the token on.
///
/// From the first call, it takes a second Ctrl-C to end `grade` at once.
pub fn interrupt() -> Cancel {
    static TOKEN: OnceLock<Cancel> = OnceLock::new();
    let register = || {
        let token = Cancel::default();
        let hang_up = (!ignores_hang_ups()).then_some(SIGHUP);
        for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up) {
            // Without a handler the signal ends the grader, and the supervisors clear up after it.
            let _ = flag::register_conditional_default(signal, token.0.clone());
            let _ = flag::register(signal, token.0.clone());
        }
        token
    };
    TOKEN.get_or_init(register).clone()
}

/// Whether the grader was started with hang-ups ignored, as `nohup` does.
fn ignores_hang_ups() -> bool {
    // SAFETY: all zeroes are a valid `sigaction`, and a null action only queries the current one.
    let current = unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(SIGHUP, std::ptr::null(), &mut current);
        current
    };
    current.sa_sigaction == libc::SIG_IGN
}
