//! A library that is loaded into every run. It sets the clock and the seeds, skips sleeps, and answers the
//! console commands of Windows. Static programs, and those on macOS, run without it.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

use super::Start;

#[cfg(target_os = "linux")]
const LIBRARY: Option<&[u8]> = Some(include_bytes!(concat!(env!("OUT_DIR"), "/preload.so")));
#[cfg(not(target_os = "linux"))]
const LIBRARY: Option<&[u8]> = None;

/// The clock starts early in its second, so that a program seeded at once gets the second meant.
const LATEST_START_NANOSECONDS: i64 = 400_000_000;

/// The stack starts at one of so many places, so many bytes apart.
const STACK_PLACES: usize = 251;
const STACK_STEP: usize = 16;

impl super::Program {
    /// Lets the program open its files in any letter case, and with backslashes between folders.
    pub fn allow_windows_paths(&mut self) {
        self.env.push(("GRADE_WINDOWS_PATHS".into(), "1".into()));
    }
}

pub fn install(path: &Path) -> io::Result<()> {
    fs::write(path, LIBRARY.unwrap_or_default())?;
    super::os::set_mode(path, 0o555)
}

/// What a program's environment needs for the library at `path` to act.
pub fn environment(path: &Path, start: &Start) -> Vec<(OsString, OsString)> {
    let hash_seed = ("PYTHONHASHSEED".into(), start.seed.to_string().into());
    if LIBRARY.is_none() {
        return vec![hash_seed];
    }
    // The zeros in front move the stack, so that a seed that is taken from an address varies too.
    let width = STACK_STEP * (1 + start.seed as usize % STACK_PLACES);
    let mut env = vec![
        hash_seed,
        (
            "GRADE_SEED".into(),
            format!("{:0width$}", start.seed).into(),
        ),
        ("LD_PRELOAD".into(), path.into()),
        // AddressSanitizer otherwise insists on being loaded first, and on tracing the program.
        (
            "ASAN_OPTIONS".into(),
            "verify_asan_link_order=0:detect_leaks=0".into(),
        ),
    ];
    if let Some(seconds) = start.clock {
        let fraction = fastrand::Rng::with_seed(seconds as u64).i64(0..LATEST_START_NANOSECONDS);
        env.push((
            "GRADE_CLOCK_NS".into(),
            format!("{seconds}{fraction:09}").into(),
        ));
    }
    env
}
