//! Where games and exercises meet: what it takes to put a program to the test.

use std::io;

use crate::play::{Contestant, Opening};
use crate::results::Submission;
use crate::run::{NotRunnable, Traits};

/// Dialogues to keep: file names and contents.
pub type Dialogues = Vec<(String, Vec<u8>)>;

/// A program that has been built.
pub struct Entrant {
    pub program: Box<dyn Contestant>,
    /// The text of its source files.
    pub code: String,
    /// Typed before anything else.
    pub opening: Vec<String>,
    /// Whether its file may go on to another of the assignment's programs.
    pub may_be_followed: bool,
    /// Whether it is only being told from other files, for which the plainest way in is enough.
    pub is_glanced_at: bool,
}

/// How much a few runs of a program are like what is set. Each share is from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Closeness {
    /// Of its answers, those that are right.
    pub answers: f64,
    /// Of its runs, those in which it reads all that is typed.
    pub reading: f64,
    /// How alike it is in printing more lines for some inputs than for others.
    pub growth: f64,
    /// Whether nothing at all was amiss.
    pub is_exact: bool,
}

impl Closeness {
    /// Answers weigh little, since a wrong program has to be found too.
    pub fn weight(self) -> f64 {
        (self.answers + self.reading) / 3.0
            + self.growth / 2.0
            + if self.is_exact { 0.1 } else { 0.0 }
    }
}

pub trait Examiner: Sync {
    /// What results call it.
    fn id(&self) -> &str;

    /// Words that mark a file as the one to run.
    fn hints(&self) -> Vec<&str>;

    /// What a program for it is likely to be written with.
    fn traits(&self) -> Traits;

    /// Whether its programs need randomness of their own in each run.
    fn draws_secret(&self) -> bool;

    /// Finds the way into a program.
    fn begin(&self, entrant: Entrant) -> Result<Box<dyn Sitting + '_>, NotRunnable>;
}

/// One program under test.
pub trait Sitting {
    /// Whether it has been seen to do what is set, rightly or not.
    fn is_understood(&self) -> bool;

    fn closeness(&self) -> Closeness;

    /// What to type to get past it, to a program that follows in the same file.
    fn way_through(&mut self) -> io::Result<Option<Opening>>;

    /// Tries every case, and fills in `blank` with the evidence on each criterion.
    fn conclude(&mut self, blank: Submission) -> Result<Submission, NotRunnable>;

    fn dialogues(&self) -> Dialogues;
}
