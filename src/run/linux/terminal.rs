//! A pseudo-terminal. The kernel carries bytes across it asynchronously, in both directions, but
//! finishes doing so before it reports that there is nothing to read; the methods rely on that.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl, fstat};
use rustix::io::Errno;
use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
use rustix::termios::{
    self, Action, InputModes, LocalModes, OptionalActions, QueueSelector, Termios, Winsize,
};

const SIZE: Winsize = Winsize {
    ws_row: 24,
    ws_col: 80,
    ws_xpixel: 0,
    ws_ypixel: 0,
};

pub struct Terminal {
    judge_side: OwnedFd,
    program_side: OwnedFd,
    modes: Termios,
}

impl Terminal {
    pub fn open() -> io::Result<Terminal> {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let judge_side = openpt(flags)?;
        unlockpt(&judge_side)?;
        fcntl_setfl(&judge_side, OFlags::NONBLOCK)?;
        let program_side = ioctl_tiocgptpeer(&judge_side, flags)?;
        let mut modes = termios::tcgetattr(&program_side)?;
        modes.input_modes |= InputModes::IUTF8;
        let terminal = Terminal {
            judge_side,
            program_side,
            modes,
        };
        terminal.reset()?;
        Ok(terminal)
    }

    /// Undoes whatever a game has set, and discards what it left unread or printed.
    pub fn reset(&self) -> io::Result<()> {
        fcntl_setfl(&self.program_side, OFlags::empty())?;
        termios::tcsetwinsize(&self.program_side, SIZE)?;
        termios::tcsetattr(&self.program_side, OptionalActions::Now, &self.modes)?;
        termios::tcflow(&self.program_side, Action::OOn)?;
        termios::tcflush(&self.program_side, QueueSelector::IFlush)?;
        self.drain(&mut Vec::new(), usize::MAX).map(drop)
    }

    pub fn program_side(&self) -> BorrowedFd<'_> {
        self.program_side.as_fd()
    }

    pub fn device(&self) -> io::Result<u64> {
        Ok(fstat(&self.program_side)?.st_rdev)
    }

    /// Whether the program takes whole lines, rather than each key as it is pressed.
    pub fn reads_lines(&self) -> io::Result<bool> {
        Ok(termios::tcgetattr(&self.program_side)?
            .local_modes
            .contains(LocalModes::ICANON))
    }

    pub fn press(&self, mut keys: &[u8]) -> io::Result<()> {
        while !keys.is_empty() {
            keys =
                &keys[rustix::io::retry_on_intr(|| rustix::io::write(&self.judge_side, keys))?..];
        }
        Ok(())
    }

    /// Whether anything typed is still to be read by the program.
    pub fn has_unread_input(&self) -> io::Result<bool> {
        let mut files = [PollFd::new(&self.program_side, PollFlags::IN)];
        rustix::io::retry_on_intr(|| poll(&mut files, Some(&Timespec::default())))?;
        Ok(files[0].revents().contains(PollFlags::IN))
    }

    /// Appends all that has been printed, stopping early once it has added more than `room` bytes.
    pub fn drain(&self, output: &mut Vec<u8>, room: usize) -> io::Result<usize> {
        let (mut block, mut added) = ([0; 4096], 0);
        while added <= room {
            match rustix::io::read(&self.judge_side, &mut block) {
                Ok(0) | Err(Errno::AGAIN | Errno::IO) => break,
                Ok(count) => {
                    output.extend_from_slice(&block[..count]);
                    added += count;
                }
                Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(added)
    }

    /// Waits up to `limit` for output or for `other` to be readable, and says which are.
    pub fn await_output_or(&self, other: BorrowedFd, limit: Duration) -> io::Result<(bool, bool)> {
        let mut files = [self.judge_side.as_fd(), other]
            .map(|file| PollFd::from_borrowed_fd(file, PollFlags::IN));
        let limit = Timespec::try_from(limit).map_err(io::Error::other)?;
        rustix::io::retry_on_intr(|| poll(&mut files, Some(&limit)))?;
        Ok((
            !files[0].revents().is_empty(),
            !files[1].revents().is_empty(),
        ))
    }
}
