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

    /// A copy that, when it crashes, writes the addresses of its calls to `file` in its working folder.
    pub fn tracing_crashes(&self, file: &str) -> Self {
        let mut traced = self.clone();
        traced.env.push(("GRADE_CRASH_FILE".into(), file.into()));
        traced
    }
}

pub fn install(path: &Path) -> io::Result<()> {
    fs::write(path, LIBRARY.unwrap_or_default())?;
    super::os::set_mode(path, 0o555)
}

/// What a run's environment needs for the library at `path` to act.
pub fn environment(path: &Path, start: &Start) -> Vec<(OsString, OsString)> {
    let mut env = for_any_run(path, start.clock);
    // The zeros in front move the stack, so that a seed that is taken from an address varies too.
    let width = STACK_STEP * (1 + start.seed as usize % STACK_PLACES);
    env.push((
        "GRADE_SEED".into(),
        format!("{:0width$}", start.seed).into(),
    ));
    let reading = start.clock.map(clock_reading);
    env.extend(reading.map(|reading| ("GRADE_CLOCK_NS".into(), reading.into())));
    env
}

/// The part of [`environment`] that all runs with this `clock` have in common.
pub fn for_any_run(path: &Path, clock: Option<i64>) -> Vec<(OsString, OsString)> {
    // Python takes its hash seed as it starts, so the seed may not follow from a run's input.
    let hash_seed = clock.map_or_else(|| fastrand::u32(..), |seconds| seconds as u32);
    let mut env = vec![("PYTHONHASHSEED".into(), hash_seed.to_string().into())];
    if LIBRARY.is_some() {
        env.push(("LD_PRELOAD".into(), path.into()));
        // AddressSanitizer otherwise insists on being loaded first, and on tracing the program.
        env.push((
            "ASAN_OPTIONS".into(),
            "verify_asan_link_order=0:detect_leaks=0".into(),
        ));
    }
    env
}

/// What a clock that starts at `seconds` reads first, in nanoseconds.
pub fn clock_reading(seconds: i64) -> String {
    let fraction = fastrand::Rng::with_seed(seconds as u64).i64(0..LATEST_START_NANOSECONDS);
    format!("{seconds}{fraction:09}")
}
