//! A library that is loaded into every run. It sets the clock, skips sleeps, and answers the
//! console commands of Windows. Static programs, and those on macOS, run without it.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

#[cfg(target_os = "linux")]
const LIBRARY: Option<&[u8]> = Some(include_bytes!(concat!(env!("OUT_DIR"), "/preload.so")));
#[cfg(not(target_os = "linux"))]
const LIBRARY: Option<&[u8]> = None;

/// The clock starts early in its second, so that a program seeded at once gets the second meant.
const LATEST_START_NANOSECONDS: i64 = 400_000_000;

pub fn install(path: &Path) -> io::Result<()> {
    fs::write(path, LIBRARY.unwrap_or_default())?;
    super::os::set_mode(path, 0o555)
}

/// What a program's environment needs for the library at `path` to act.
pub fn environment(path: &Path, clock: Option<i64>) -> Vec<(OsString, OsString)> {
    if LIBRARY.is_none() {
        return Vec::new();
    }
    let mut env = vec![
        ("LD_PRELOAD".into(), path.into()),
        // AddressSanitizer otherwise insists on being loaded first, and on tracing the program.
        (
            "ASAN_OPTIONS".into(),
            "verify_asan_link_order=0:detect_leaks=0".into(),
        ),
    ];
    if let Some(seconds) = clock {
        let fraction = fastrand::Rng::with_seed(seconds as u64).i64(0..LATEST_START_NANOSECONDS);
        env.push((
            "GRADE_CLOCK_NS".into(),
            format!("{seconds}{fraction:09}").into(),
        ));
    }
    env
}
