//! Compilers and checkers: commands that talk through pipes and have generous limits.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::event::{PollFd, PollFlags};

use super::handles::JobHandle;
use super::protocol::{JobLimits, poll_any};
use super::{Ending, Limit, Tool, ToolOutput, Workspace};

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
        let (its_stdin, stdin) = io::pipe()?;
        let (stdout, its_stdout) = io::pipe()?;
        let (stderr, its_stderr) = io::pipe()?;
        let streams = [its_stdin.as_fd(), its_stdout.as_fd(), its_stderr.as_fd()];
        let mut job = self.launch_tool(tool, TOOL_LIMITS, streams)?;
        drop((its_stdin, its_stdout, its_stderr));
        let mut feed = Feed::new(stdin, &tool.stdin)?;
        let mut outputs = [Capture::new(stdout)?, Capture::new(stderr)?];
        let ending = loop {
            self.cancel.check()?;
            feed.advance();
            let mut watched = vec![PollFd::new(&job, PollFlags::IN)];
            watched.extend(
                feed.pipe
                    .iter()
                    .map(|pipe| PollFd::new(pipe, PollFlags::OUT)),
            );
            let open = outputs.iter().flat_map(|output| &output.pipe);
            watched.extend(open.map(|pipe| PollFd::new(pipe, PollFlags::IN)));
            poll_any(&mut watched, CANCEL_CHECK)?;
            let has_ended = !watched[0].revents().is_empty();
            outputs.iter_mut().for_each(Capture::advance);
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

/// A tool's input, closed once it is all sent or the tool wants no more.
struct Feed<'a> {
    pipe: Option<PipeWriter>,
    rest: &'a [u8],
}

impl<'a> Feed<'a> {
    fn new(pipe: PipeWriter, rest: &'a [u8]) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&pipe, true)?;
        Ok(Self {
            pipe: Some(pipe),
            rest,
        })
    }

    fn advance(&mut self) {
        let Some(pipe) = &mut self.pipe else { return };
        match pipe.write(self.rest) {
            Ok(sent) if sent < self.rest.len() => self.rest = &self.rest[sent..],
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            _ => self.pipe = None,
        }
    }
}

struct Capture {
    pipe: Option<PipeReader>,
    bytes: Vec<u8>,
}

impl Capture {
    fn new(pipe: PipeReader) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&pipe, true)?;
        Ok(Self {
            pipe: Some(pipe),
            bytes: Vec::new(),
        })
    }

    fn advance(&mut self) {
        let Some(pipe) = &mut self.pipe else { return };
        let allowed = (MOST_OUTPUT - self.bytes.len()) as u64;
        if pipe.take(allowed).read_to_end(&mut self.bytes).is_ok() {
            self.pipe = None;
        }
    }
}
