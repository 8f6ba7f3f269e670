//! What the platform is asked to run, and what it reports back.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

use super::platform::Grants;
use super::{Limits, Stop};

/// Where a program's random numbers, clock and process id come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entropy {
    /// From this number, as far as the language allows.
    Seeded(u64),
    /// From the machine.
    Real,
}

impl Entropy {
    /// The given number, or a new random one.
    pub(super) fn seed(self) -> u64 {
        match self {
            Entropy::Seeded(seed) => seed,
            Entropy::Real => RandomState::new().hash_one(()),
        }
    }
}

/// The second at which the day of seeded clocks began. It does not change while a class is graded.
pub fn today() -> u64 {
    const DAY: u64 = 24 * 3600;
    static TODAY: LazyLock<u64> = LazyLock::new(|| {
        std::time::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_secs()
            / DAY
            * DAY
    });
    *TODAY
}

pub struct Launch<'a> {
    /// The path of an executable, and its arguments.
    pub command: &'a [OsString],
    pub environment: &'a BTreeMap<String, String>,
    /// Put on the `PATH`.
    pub tool_folders: &'a [PathBuf],
    /// What may be read, besides the system's own files.
    pub grants: &'a Grants,
    /// The only place that may be written, and its size at the start.
    pub folder: &'a Path,
    pub folder_bytes: u64,
    /// The working directory, within `folder`.
    pub directory: &'a Path,
    pub limits: &'a Limits,
    /// `None` for a build.
    pub entropy: Option<Entropy>,
    /// For languages with an event loop: whether the program is known to keep a timer running
    /// while it waits for input. Its games share the answer, which is slow to learn.
    pub endless_timer: Option<Arc<AtomicBool>>,
}

#[derive(Debug)]
pub enum Event {
    Input,
    Exited(i32),
    Signalled(i32),
    Stopped(Stop),
}
