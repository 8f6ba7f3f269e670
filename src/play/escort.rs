//! What stands between the judge and a program while it is played: a count of its runs, a way to
//! call them off, and the lines that lead to one of several programs in a file.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use super::{Contestant, Session};
use crate::run::{Entropy, Pause, Program};

/// Lets another thread follow the grading of one submission, and stop it.
#[derive(Default)]
pub struct Watch {
    runs: AtomicU32,
    is_called_off: AtomicBool,
}

impl Watch {
    pub fn runs(&self) -> u32 {
        self.runs.load(Ordering::Relaxed)
    }

    pub fn call_off(&self) {
        self.is_called_off.store(true, Ordering::Relaxed);
    }

    /// Fails once it has been called off.
    pub fn check(&self) -> io::Result<()> {
        if self.is_called_off.load(Ordering::Relaxed) {
            Err(io::ErrorKind::TimedOut.into())
        } else {
            Ok(())
        }
    }
}

/// What is typed to get to a program: a choice from a menu, or a whole run of the one before it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Opening {
    pub lines: Vec<String>,
    /// Set where the lines guess a secret, and so fit only the run that drew it.
    pub entropy: Option<Entropy>,
}

pub struct Escorted {
    pub program: Program,
    pub watch: Arc<Watch>,
    /// In place of each game's own.
    pub entropy: Option<Entropy>,
}

impl Contestant for Escorted {
    fn start(&self, entropy: Entropy) -> io::Result<Box<dyn Session>> {
        self.watch.check()?;
        self.watch.runs.fetch_add(1, Ordering::Relaxed);
        let session = self.program.start(self.entropy.unwrap_or(entropy))?;
        Ok(Box::new(Watched {
            session,
            watch: Arc::clone(&self.watch),
        }))
    }

    fn start_afresh_from_now(&self) -> bool {
        self.program.start_afresh_from_now()
    }

    fn forget(&self) {
        self.program.forget();
    }
}

struct Watched {
    session: crate::run::Session,
    watch: Arc<Watch>,
}

impl Session for Watched {
    fn wait(&mut self) -> io::Result<(Vec<u8>, Pause)> {
        self.watch.check()?;
        self.session.wait()
    }

    fn type_line(&mut self, line: &str) -> io::Result<()> {
        self.session.type_line(line)
    }

    fn end_input(&mut self) -> io::Result<()> {
        self.session.end_input()
    }
}
