//! The judge's side of a server: a sandboxed process that has loaded a program and forks it for each
//! game. It does for its games what a keeper does, and reports as one. `preload.c` has the other side.
//!
//! ```text
//! judge ── keeper ── server ── game ── its children
//!   └──────socket──────┘
//! ```

use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::net::{SendFlags, send};

use super::keeper::{Keeper, read_report};
use super::tasks;

/// The orders, as in `preload.c`.
const BEGIN: u8 = b'b';
const END: u8 = b'e';

/// A server's own processor time has a ceiling, which it must never near.
const MOST_GAMES: u32 = 500;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Ready,
    Playing,
    /// It has failed, or a game has left something behind.
    Spent,
}

pub struct Server {
    socket: UnixStream,
    pid: u32,
    stage: Stage,
    games: u32,
}

impl Server {
    /// Waits for the program below `keeper` to be loaded. No answer is awaited longer than `patience`.
    pub fn connect(socket: UnixStream, keeper: &Keeper, patience: Duration) -> io::Result<Server> {
        socket.set_read_timeout(Some(patience))?;
        read_report(&socket)?;
        let pid = tasks::first_child(keeper.pid()).ok_or(ErrorKind::NotFound)?;
        Ok(Server {
            socket,
            pid,
            stage: Stage::Ready,
            games: 0,
        })
    }

    pub fn pid(&self) -> u32 {
        self.pid
    }

    /// Becomes readable when the game has ended.
    pub fn socket(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    pub fn begin_game(&mut self) -> io::Result<()> {
        (self.stage, self.games) = (Stage::Spent, self.games + 1);
        send(&self.socket, &[BEGIN], SendFlags::NOSIGNAL)?;
        match read_report(&self.socket)? {
            [0, _] => self.stage = Stage::Playing,
            [error, _] => return Err(io::Error::from_raw_os_error(error)),
        }
        Ok(())
    }

    /// How the game ended. Fails if it took the server with it.
    pub fn ending(&mut self) -> io::Result<ExitStatus> {
        self.stage = Stage::Spent;
        let [status, has_strays] = read_report(&self.socket)?;
        if has_strays == 0 {
            self.stage = Stage::Ready;
        }
        Ok(ExitStatus::from_raw(status))
    }

    /// Kills the game if it is still on. Returns whether nothing is left of it, and another may follow.
    pub fn end_game(&mut self) -> bool {
        if self.stage == Stage::Playing && send(&self.socket, &[END], SendFlags::NOSIGNAL).is_ok() {
            let _ = self.ending();
        }
        self.stage == Stage::Ready && self.games < MOST_GAMES
    }
}
