//! The judge's side of `preload.c`: the library itself, and the page that it shares with a game.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::FileExt;

use rustix::fs::{MemfdFlags, memfd_create};

use crate::run::{Entropy, today};

pub const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/preload.so"));

/// Marks the shared page, and the wait of a program that has slept too much.
pub const MAGIC: u64 = 0x0061_7262_6974_726f;

/// Marks the last argument of a wait as the time of its end.
pub const ALARM: u64 = 1 << 62;

const TURN_OFFSET: u64 = 8;
const REFUSAL_OFFSET: u64 = 7 * 8;

/// `struct game` of `preload.c`. It is never mapped here, since the program could truncate it.
pub struct GamePage {
    file: File,
    turn: u64,
}

impl GamePage {
    /// `server_socket` is the number that a server's socket has in the program.
    pub fn new(entropy: Entropy, server_socket: Option<RawFd>) -> io::Result<GamePage> {
        let file = File::from(memfd_create("game", MemfdFlags::CLOEXEC)?);
        let mut page = GamePage { file, turn: 0 };
        page.write(entropy, server_socket)?;
        Ok(page)
    }

    /// Forgets all that has happened, for a game that is about to be forked.
    pub fn reset(&mut self, entropy: Entropy) -> io::Result<()> {
        self.write(entropy, None)
    }

    fn write(&mut self, entropy: Entropy, server_socket: Option<RawFd>) -> io::Result<()> {
        let (seeded, seed) = ((entropy != Entropy::Real).into(), entropy.seed());
        let socket = server_socket.unwrap_or(0) as u64;
        let fields = [
            MAGIC,
            0,
            seeded,
            seed,
            shown_pid(seed),
            socket,
            today(),
            0,
            0,
            0,
            0,
            0,
            0,
            0,
        ];
        self.turn = 0;
        self.file
            .write_all_at(fields.map(u64::to_ne_bytes).as_flattened(), 0)
    }

    pub fn descriptor(&self) -> RawFd {
        self.file.as_raw_fd()
    }

    /// Whether the program was kept from some file.
    pub fn was_refused(&self) -> bool {
        let mut field = [0; 8];
        self.file.read_exact_at(&mut field, REFUSAL_OFFSET).is_ok() && field != [0; 8]
    }

    pub fn next_turn(&mut self) -> io::Result<()> {
        self.turn += 1;
        self.file
            .write_all_at(&self.turn.to_ne_bytes(), TURN_OFFSET)
    }
}

/// What `getpid` answers. Inside a PID namespace the true answer is the same in every game.
pub fn shown_pid(seed: u64) -> u64 {
    1000 + (seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) % 4_000_000
}
