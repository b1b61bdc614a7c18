//! The grader's side of a supervisor and of its jobs.

use std::fs::File;
use std::io::Read;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::protocol::{self, JobExit, JobRequest, JobResult, Ready, SUPERVISOR_FLAG, Setup};
use crate::error::GradeError;

const SUPERVISOR_LOST: &str = "the supervisor process, which watches the program, has gone";

pub struct SupervisorHandle {
    socket: UnixStream,
    process: Child,
}

impl SupervisorHandle {
    /// Starts a supervisor with `command`, which runs `grade` itself, perhaps inside bubblewrap.
    pub fn start(mut command: Command, setup: &Setup) -> Result<Arc<Self>> {
        let (socket, its_end) = UnixStream::pair()?;
        command.arg(SUPERVISOR_FLAG).env_clear().current_dir("/");
        command.stdin(OwnedFd::from(its_end));
        // Inside bubblewrap, this is the supervisor's only way to the folder that holds its scratch.
        let above_scratch = setup.scratch.as_deref().and_then(Path::parent);
        let above_scratch = above_scratch.and_then(|folder| File::open(folder).ok());
        command.stdout(above_scratch.map_or(Stdio::null(), Stdio::from));
        command.stderr(Stdio::piped());
        // In a group of its own, Ctrl-C does not reach it before it has cleared up.
        let process = command.process_group(0).spawn();
        let process =
            process.with_context(|| format!("cannot start {:?}", command.get_program()))?;
        drop(command);
        let mut supervisor = Self { socket, process };
        let answer = protocol::send(&supervisor.socket, setup)
            .and_then(|()| protocol::receive::<Ready>(&supervisor.socket));
        if let Some(mut stderr) = supervisor.process.stderr.take()
            && answer.is_err()
        {
            let _ = supervisor.socket.shutdown(Shutdown::Both);
            let mut message = String::new();
            stderr.read_to_string(&mut message)?;
            bail!("{}", message.lines().next().unwrap_or(SUPERVISOR_LOST));
        }
        Ok(Arc::new(supervisor))
    }

    pub fn launch(
        self: Arc<Self>,
        request: &JobRequest,
        streams: [BorrowedFd; 3],
    ) -> Result<JobHandle> {
        if let Some(user) = request.user {
            // So that the job can open /dev/stdout and its like.
            for stream in streams {
                let _ = std::os::unix::fs::fchown(stream, Some(user.0), None);
            }
        }
        let (socket, its_end) = UnixStream::pair()?;
        let [stdin, stdout, stderr] = streams;
        protocol::send_descriptors(&self.socket, [its_end.as_fd(), stdin, stdout, stderr])
            .context(SUPERVISOR_LOST)?;
        drop(its_end);
        protocol::send(&socket, request).context(SUPERVISOR_LOST)?;
        Ok(JobHandle {
            socket,
            result: None,
            _supervisor: self,
        })
    }
}

impl Drop for SupervisorHandle {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}

/// A command that a supervisor runs. Dropping it stops all of its processes.
pub struct JobHandle {
    socket: UnixStream,
    result: Option<JobResult>,
    _supervisor: Arc<SupervisorHandle>,
}

impl JobHandle {
    /// Waits for the job to end. It does not block once the handle is readable.
    pub fn finished(&mut self) -> Result<JobExit> {
        let receive = || protocol::receive(&self.socket).unwrap_or(Err(SUPERVISOR_LOST.to_owned()));
        let result = self.result.get_or_insert_with(receive).clone();
        Ok(result.map_err(GradeError::Machine)?)
    }

    pub fn stop(&mut self) -> Result<JobExit> {
        if self.result.is_none() {
            let _ = self.socket.shutdown(Shutdown::Write);
        }
        self.finished()
    }
}

impl AsFd for JobHandle {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl Drop for JobHandle {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}
