//! Playing games against a running program: getting past its questions, and typing the moves.
//!
//! Words only order the answers that are tried. Which of them is right is settled by how well the
//! resulting game binds.

mod bout;
mod exam;
#[cfg(test)]
pub mod fake;
mod guesser;
mod prompt;
mod route;
#[cfg(test)]
pub mod tests;
mod typist;
mod way_in;

use std::io;

pub use bout::Bout;
pub use exam::{Exam, Match, Syllabus};
pub use typist::{Attempt, Layout, Question, Way};

use crate::run::{self, Entropy, Pause};

/// A program that can be played.
pub trait Contestant {
    fn start(&self, entropy: Entropy) -> io::Result<Box<dyn Session>>;

    /// Makes every later game a process started from nothing. Returns whether earlier ones were not.
    fn start_afresh_from_now(&self) -> bool;

    /// Leaves later games no way to learn anything of earlier ones.
    fn forget(&self);
}

/// One run of a program.
pub trait Session {
    /// What it prints, echo included, until it waits for input or ends.
    fn wait(&mut self) -> io::Result<(Vec<u8>, Pause)>;

    fn type_line(&mut self, line: &str) -> io::Result<()>;

    fn end_input(&mut self) -> io::Result<()>;
}

impl Contestant for run::Program {
    fn start(&self, entropy: Entropy) -> io::Result<Box<dyn Session>> {
        Ok(Box::new(run::Program::start(self, entropy)?))
    }

    fn start_afresh_from_now(&self) -> bool {
        run::Program::start_afresh_from_now(self)
    }

    fn forget(&self) {
        run::Program::forget(self);
    }
}

impl Session for run::Session {
    fn wait(&mut self) -> io::Result<(Vec<u8>, Pause)> {
        run::Session::wait(self)
    }

    fn type_line(&mut self, line: &str) -> io::Result<()> {
        run::Session::type_line(self, line)
    }

    fn end_input(&mut self) -> io::Result<()> {
        run::Session::end_input(self)
    }
}
