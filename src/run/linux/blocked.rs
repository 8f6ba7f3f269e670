//! What a sleeping thread is waiting for, read from its line in `/proc/PID/task/TID/syscall`.

use std::fs::{self, File};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::time::Duration;

use super::preload::{ALARM, MAGIC};

/// The device number of `/dev/tty`.
const OWN_TERMINAL: u64 = 5 << 8;
const MAX_WATCHED: u64 = 1024;

#[cfg(target_arch = "aarch64")]
use libc::{SYS_epoll_pwait as SYS_epoll_wait, SYS_ppoll as SYS_poll, SYS_pselect6 as SYS_select};
#[cfg(target_arch = "x86_64")]
use libc::{SYS_epoll_wait, SYS_poll, SYS_select};

/// Ordered so that the greatest wait among a program's threads describes the whole program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wait {
    /// For a child process to end.
    Child,
    /// For ever, having done nothing but skip sleeps.
    Overslept,
    /// For time to pass, a lock, a pipe or the like.
    Other,
    /// The system does not say.
    Unknown,
    /// For input or a timer, whichever comes first, in an event loop.
    InputOrTimer(Duration),
    Input,
}

/// When a thread's wait ends, if it is one that the judge may end sooner.
pub fn alarm(line: &str) -> Option<u64> {
    let (call, [first, second, .., last]) = parse(line)?;
    let is_timed =
        call == libc::SYS_epoll_pwait || (call == libc::SYS_ppoll && (first, second) == (0, 0));
    (is_timed && last & ALARM != 0).then_some(last)
}

/// Whether a thread waits for a lock or a condition.
pub fn is_at_lock(line: &str) -> bool {
    let waits = |operation: u64| {
        matches!(
            operation as i32 & libc::FUTEX_CMD_MASK,
            libc::FUTEX_WAIT | libc::FUTEX_WAIT_BITSET
        )
    };
    parse(line)
        .is_some_and(|(call, [_, operation, ..])| call == libc::SYS_futex && waits(operation))
}

/// The call and its arguments.
fn parse(line: &str) -> Option<(libc::c_long, [u64; 6])> {
    let mut words = line.split_ascii_whitespace();
    let call: libc::c_long = words.next()?.parse().ok().filter(|&call| call >= 0)?;
    let mut arguments = [0; 6];
    for argument in &mut arguments {
        *argument = u64::from_str_radix(words.next()?.trim_start_matches("0x"), 16).ok()?;
    }
    Some((call, arguments))
}

/// A process, and the terminal that it may be waiting for.
pub struct Suspect {
    pub pid: u32,
    pub terminal: u64,
}

impl Suspect {
    /// `None` if the line is not that of a thread blocked in a system call.
    pub fn wait(&self, line: &str) -> Option<Wait> {
        let (call, [first, second, third, fourth, _, last]) = parse(line)?;
        let is = |calls: &[libc::c_long]| calls.contains(&call);
        let input_if = |found| if found { Wait::Input } else { Wait::Other };
        Some(
            if is(&[libc::SYS_read, libc::SYS_readv, libc::SYS_splice]) {
                input_if(self.is_terminal(first))
            } else if is(&[libc::SYS_wait4, libc::SYS_waitid]) {
                Wait::Child
            } else if call == libc::SYS_ppoll && (second, third, last) == (0, 0, MAGIC) {
                Wait::Overslept
            } else if is(&[SYS_poll, libc::SYS_ppoll]) {
                input_if(self.polls_terminal(first, second))
            } else if is(&[SYS_select, libc::SYS_pselect6]) {
                input_if(self.selects_terminal(first, second))
            } else if is(&[SYS_epoll_wait, libc::SYS_epoll_pwait]) && self.epolls_terminal(first) {
                u64::try_from(fourth as i32).map_or(Wait::Input, |limit| {
                    Wait::InputOrTimer(Duration::from_millis(limit))
                })
            } else {
                Wait::Other
            },
        )
    }

    fn is_terminal(&self, descriptor: u64) -> bool {
        let file = fs::metadata(format!("/proc/{}/fd/{}", self.pid, descriptor as u32));
        file.is_ok_and(|file| [self.terminal, OWN_TERMINAL].contains(&file.rdev()))
    }

    fn polls_terminal(&self, address: u64, count: u64) -> bool {
        let entries = self.memory(address, count.min(MAX_WATCHED) * 8);
        entries
            .as_chunks()
            .0
            .iter()
            .any(|&[a, b, c, d, low, high, _, _]| {
                let reading =
                    i16::from_ne_bytes([low, high]) & (libc::POLLIN | libc::POLLRDNORM) != 0;
                reading && self.is_terminal(u32::from_ne_bytes([a, b, c, d]).into())
            })
    }

    fn selects_terminal(&self, count: u64, address: u64) -> bool {
        let count = u64::from(count as u32).min(MAX_WATCHED);
        let bits = self.memory(address, count.div_ceil(8));
        let is_set = |file: u64| {
            bits.get(file as usize / 8)
                .is_some_and(|byte| byte >> (file % 8) & 1 == 1)
        };
        (0..count).any(|file| is_set(file) && self.is_terminal(file))
    }

    fn epolls_terminal(&self, set: u64) -> bool {
        let listing = fs::read_to_string(format!("/proc/{}/fdinfo/{}", self.pid, set as u32))
            .unwrap_or_default();
        listing.lines().any(
            |line| match line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
                ["tfd:", file, "events:", events, ..] => {
                    i64::from_str_radix(events, 16)
                        .is_ok_and(|events| events & i64::from(libc::EPOLLIN) != 0)
                        && file.parse().is_ok_and(|file| self.is_terminal(file))
                }
                _ => false,
            },
        )
    }

    /// Empty if it cannot be read.
    fn memory(&self, address: u64, length: u64) -> Vec<u8> {
        if address == 0 {
            return Vec::new();
        }
        let mut bytes = vec![0; length as usize];
        let memory = File::open(format!("/proc/{}/mem", self.pid));
        memory
            .and_then(|memory| memory.read_exact_at(&mut bytes, address))
            .map(|()| bytes)
            .unwrap_or_default()
    }
}
