//! Playing games against a running program: getting past its questions, and typing the moves.
//!
//! Words only order the answers that are tried. Which of them is right is settled by how well the
//! resulting game binds.

mod bout;
mod escort;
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
pub use escort::{Escorted, Opening, Watch};
pub use exam::{Exam, Match, Syllabus};
pub use typist::{Attempt, Layout, Question, Way};

use crate::recording::{Exchange, Transcriber};
use crate::run::{Entropy, Pause};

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

/// What may be typed to choose from the menu that a program begins with. Empty if it has none.
pub fn menu_choices(program: &dyn Contestant) -> io::Result<Vec<String>> {
    let (bytes, pause) = program.start(Entropy::Seeded(0))?.wait()?;
    let mut transcriber = Transcriber::default();
    transcriber.add(&Exchange::Printed(bout::decoded(&bytes)), 0);
    Ok(if pause == Pause::Input {
        prompt::menu_keys(transcriber.unanswered())
    } else {
        Vec::new()
    })
}
