//! The pseudo-terminal that a program runs on.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::process::Pid;
use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex, Winsize};

use super::protocol::poll_any;

/// So wide that no program has a reason to wrap its lines.
const WINDOW: Winsize = Winsize {
    ws_row: 200,
    ws_col: 1000,
    ws_xpixel: 0,
    ws_ypixel: 0,
};

/// Terminals cut off longer lines, at 1,024 bytes on macOS.
const LONGEST_PIECE: usize = 1000;

pub struct Terminal {
    master: OwnedFd,
    /// Held to see whether the program has read its input.
    slave: OwnedFd,
    /// Typed, but not yet accepted by the terminal.
    unsent: Vec<u8>,
}

impl Terminal {
    pub fn open() -> io::Result<Self> {
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let master = rustix::fs::open("/dev/ptmx", flags | OFlags::NONBLOCK, Mode::empty())?;
        rustix::pty::grantpt(&master)?;
        rustix::pty::unlockpt(&master)?;
        let name = rustix::pty::ptsname(&master, Vec::new())?;
        let slave = rustix::fs::open(name, flags, Mode::empty())?;
        termios::tcsetwinsize(&slave, WINDOW)?;
        let terminal = Self {
            master,
            slave,
            unsent: Vec::new(),
        };
        terminal.silence_echo()?;
        Ok(terminal)
    }

    /// The end that the program gets.
    pub fn slave(&self) -> BorrowedFd<'_> {
        self.slave.as_fd()
    }

    /// The program's process group, once it has taken the terminal.
    pub fn group(&self) -> Option<Pid> {
        termios::tcgetpgrp(&self.master).ok()
    }

    /// Whether the program reads single keys, not lines.
    pub fn is_raw(&self) -> bool {
        let settings = termios::tcgetattr(&self.slave);
        settings.is_ok_and(|settings| !settings.local_modes.contains(LocalModes::ICANON))
    }

    fn silence_echo(&self) -> io::Result<termios::Termios> {
        let mut settings = termios::tcgetattr(&self.slave)?;
        let echo = LocalModes::ECHO | LocalModes::ECHONL;
        if settings.local_modes.intersects(echo) {
            settings.local_modes.remove(echo);
            termios::tcsetattr(&self.slave, OptionalActions::Now, &settings)?;
        }
        Ok(settings)
    }

    pub fn type_text(&mut self, text: &[u8]) -> io::Result<()> {
        let settings = self.silence_echo()?;
        let by_line = settings.local_modes.contains(LocalModes::ICANON);
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            for (index, piece) in line.chunks(LONGEST_PIECE).enumerate() {
                if index > 0 && by_line {
                    // Within a line, the end-of-file key only hands over what came before it.
                    self.unsent
                        .push(settings.special_codes[SpecialCodeIndex::VEOF]);
                }
                self.unsent.extend_from_slice(piece);
            }
        }
        self.send()
    }

    /// Passes on as much of what was typed as the terminal takes.
    pub fn send(&mut self) -> io::Result<()> {
        if !self.unsent.is_empty() {
            match rustix::io::write(&self.master, &self.unsent) {
                Ok(sent) => drop(self.unsent.drain(..sent)),
                Err(Errno::AGAIN | Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    /// Whether a read by the program would find something. Linux first delivers what is under way.
    pub fn has_unread_input(&self) -> io::Result<bool> {
        let mut slave = [PollFd::new(&self.slave, PollFlags::IN)];
        poll_any(&mut slave, Duration::ZERO)?;
        Ok(!self.unsent.is_empty() || slave[0].revents().contains(PollFlags::IN))
    }

    /// Appends all that was printed, stopping soon after `most` bytes, and returns how much.
    pub fn drain(&self, output: &mut Vec<u8>, most: usize) -> io::Result<usize> {
        let before = output.len();
        while output.len() - before <= most {
            output.reserve(4096);
            match rustix::io::read(&self.master, spare_capacity(output)) {
                Ok(0) | Err(Errno::AGAIN | Errno::IO) => break,
                Ok(_) | Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(output.len() - before)
    }
}

/// Readable when the program has printed something.
impl AsFd for Terminal {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.master.as_fd()
    }
}
