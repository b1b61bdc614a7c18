//! Compilers and checkers: commands that talk through pipes and have generous limits.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::AsFd;
use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::event::{PollFd, PollFlags};

use super::handles::JobHandle;
use super::pipes::{Capture, Feed};
use super::protocol::{JobLimits, poll_any};
use super::{Ending, Limit, Tool, ToolOutput, Workspace, scratch};

const TOOL_LIMITS: JobLimits = JobLimits {
    cpu: Duration::from_secs(30),
    idle: Duration::from_secs(10),
    memory_bytes: 1 << 30,
    file_bytes: 512 << 20,
    processes: 128,
};

/// The limits of a service, which works for many submissions and rests in between.
const SERVICE_LIMITS: JobLimits = JobLimits {
    cpu: Duration::MAX,
    idle: Duration::MAX,
    memory_bytes: 4 << 30,
    ..TOOL_LIMITS
};

const MOST_OUTPUT: usize = 4 << 20;
const CANCEL_CHECK: Duration = Duration::from_millis(50);

/// A long-lived tool, whose two outputs share a pipe. Dropping it stops it.
pub struct Service {
    pub stdin: PipeWriter,
    stdout: PipeReader,
    _job: JobHandle,
}

impl Service {
    /// Reads one byte of the tool's output, or fails after `timeout`.
    pub fn read_byte(&mut self, timeout: Duration) -> Result<u8> {
        let mut watched = [PollFd::new(&self.stdout, PollFlags::IN)];
        poll_any(&mut watched, timeout)?;
        ensure!(!watched[0].revents().is_empty(), "the tool does not answer");
        let mut byte = [0];
        self.stdout.read_exact(&mut byte)?;
        Ok(byte[0])
    }
}

impl Workspace {
    /// Runs a compiler or a checker to its end in [`Self::folder`], with no terminal.
    pub fn run_tool(&self, tool: &Tool) -> Result<ToolOutput> {
        let (mut feed, its_stdin) = Feed::new(tool.stdin.clone())?;
        let (stdout, its_stdout) = Capture::new()?;
        let (stderr, its_stderr) = Capture::new()?;
        let streams = [its_stdin.as_fd(), its_stdout.as_fd(), its_stderr.as_fd()];
        let mut job = self.launch_tool(tool, TOOL_LIMITS, streams)?;
        drop((its_stdin, its_stdout, its_stderr));
        let mut outputs = [stdout, stderr];
        let ending = loop {
            self.cancel.check()?;
            feed.advance();
            let mut watched = vec![PollFd::new(&job, PollFlags::IN)];
            watched.extend(feed.watched());
            watched.extend(outputs.iter().filter_map(Capture::watched));
            poll_any(&mut watched, CANCEL_CHECK)?;
            let has_ended = !watched[0].revents().is_empty();
            for output in &mut outputs {
                output.advance(MOST_OUTPUT);
            }
            if outputs
                .iter()
                .any(|output| output.bytes.len() >= MOST_OUTPUT)
            {
                break Ending::Stopped(Limit::Output);
            }
            if has_ended {
                break job.finished()?.ending;
            }
        };
        if ending != Ending::Exited(0) {
            scratch::check_room(self.folder(), false)?;
        }
        let [stdout, stderr] = outputs.map(|output| output.bytes);
        Ok(ToolOutput {
            ending,
            stdout,
            stderr,
        })
    }

    /// Starts a tool that has no limit on its time. [`Tool::stdin`] is not used.
    pub fn start_service(&self, tool: &Tool) -> Result<Service> {
        let (its_stdin, stdin) = io::pipe()?;
        let (stdout, its_stdout) = io::pipe()?;
        let streams = [its_stdin.as_fd(), its_stdout.as_fd(), its_stdout.as_fd()];
        let job = self.launch_tool(tool, SERVICE_LIMITS, streams)?;
        Ok(Service {
            stdin,
            stdout,
            _job: job,
        })
    }
}
