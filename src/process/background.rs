//! A copy of this program that does a chore by itself, and may outlive the grader.

use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

/// The first of its two arguments. The second describes the chore.
const FLAG: &str = "--in-background";
/// For how long it leaves the processors to its grader: enough for one grading, but not for a class.
const HEAD_START: Duration = Duration::from_secs(3);

pub fn start(chore: &str) -> io::Result<()> {
    let mut command = Command::new(env::current_exe()?);
    command
        .args([FLAG, chore])
        .current_dir("/")
        .process_group(0);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut child = command.spawn()?;
    // The child learns of the grader's end when this closes.
    let stdin = child.stdin.take();
    thread::Builder::new()
        .spawn(move || (child.wait(), stdin))
        .map(drop)
}

/// The chore that this process was started for, if any, once it is time to begin.
pub fn own_chore() -> Option<String> {
    let mut arguments = env::args_os().skip(1);
    arguments.next().filter(|first| first == FLAG)?;
    super::supervisor::close_inherited_descriptors();
    let (grader_ends, has_ended) = mpsc::channel();
    thread::spawn(move || grader_ends.send(io::stdin().read(&mut [0]).is_ok()));
    let _ = has_ended.recv_timeout(HEAD_START);
    arguments.next()?.into_string().ok()
}
