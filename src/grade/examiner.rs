//! Where games and exercises meet: what it takes to put a program to the test.

use std::io;

use crate::play::{Contestant, Opening};
use crate::results::Submission;
use crate::run::NotRunnable;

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

pub trait Examiner: Sync {
    /// What results call it.
    fn id(&self) -> &str;

    /// Words that mark a file as the one to run.
    fn hints(&self) -> Vec<&str>;

    /// Text with the words that a program for it is likely to use.
    fn vocabulary(&self) -> String;

    /// Whether its programs need randomness of their own in each run.
    fn draws_secret(&self) -> bool;

    /// Finds the way into a program.
    fn begin(&self, entrant: Entrant) -> Result<Box<dyn Sitting + '_>, NotRunnable>;
}

/// One program under test.
pub trait Sitting {
    /// Whether it has been seen to do what is set, rightly or not.
    fn is_understood(&self) -> bool;

    /// How much of what it has been seen to do is what is set, from 0 to 1.
    fn closeness(&self) -> f64;

    /// What to type to get past it, to a program that follows in the same file.
    fn way_through(&mut self) -> io::Result<Option<Opening>>;

    /// Tries every case, and fills in `blank` with the evidence on each criterion.
    fn conclude(&mut self, blank: Submission) -> Result<Submission, NotRunnable>;

    fn dialogues(&self) -> Dialogues;
}
