//! Giving a job its input and taking its output through pipes, without ever blocking.

use std::io::{self, PipeReader, PipeWriter, Read, Write};

use rustix::event::{PollFd, PollFlags};

/// A job's input. The pipe is closed once all is sent, or the job wants no more.
pub struct Feed {
    pipe: Option<PipeWriter>,
    bytes: Vec<u8>,
    sent: usize,
}

impl Feed {
    /// Also returns the job's end of the pipe.
    pub fn new(bytes: Vec<u8>) -> io::Result<(Self, PipeReader)> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&writer, true)?;
        let pipe = Some(writer);
        Ok((
            Self {
                pipe,
                bytes,
                sent: 0,
            },
            reader,
        ))
    }

    /// Sends what the pipe takes, and tells whether the job has anything new to read.
    pub fn advance(&mut self) -> bool {
        let Some(pipe) = &mut self.pipe else {
            return false;
        };
        match pipe.write(&self.bytes[self.sent..]) {
            Ok(count) if self.sent + count < self.bytes.len() => self.sent += count,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return false,
            _ => self.pipe = None,
        }
        true
    }

    pub fn watched(&self) -> Option<PollFd<'_>> {
        Some(PollFd::new(self.pipe.as_ref()?, PollFlags::OUT))
    }
}

/// A job's output.
pub struct Capture {
    pipe: Option<PipeReader>,
    pub bytes: Vec<u8>,
}

impl Capture {
    /// Also returns the job's end of the pipe.
    pub fn new() -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        let (pipe, bytes) = (Some(reader), Vec::new());
        Ok((Self { pipe, bytes }, writer))
    }

    /// Takes what has come, until there are `most` bytes in all, and returns how much that was.
    pub fn advance(&mut self, most: usize) -> usize {
        let before = self.bytes.len();
        let allowed = most.saturating_sub(before) as u64;
        if let Some(pipe) = &mut self.pipe
            && pipe.take(allowed).read_to_end(&mut self.bytes).is_ok()
        {
            self.pipe = None;
        }
        self.bytes.len() - before
    }

    pub fn watched(&self) -> Option<PollFd<'_>> {
        Some(PollFd::new(self.pipe.as_ref()?, PollFlags::IN))
    }
}
