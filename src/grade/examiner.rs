//! Where games and exercises meet: what it takes to put a program to the test.

use crate::play::Contestant;
use crate::results::Submission;
use crate::run::NotRunnable;

/// Dialogues to keep: file names and contents.
pub type Dialogues = Vec<(String, Vec<u8>)>;

/// A program that has been built.
pub struct Entrant {
    pub program: Box<dyn Contestant>,
    /// The text of its source files.
    pub code: String,
    /// The teacher's lines, typed before anything else.
    pub opening: Vec<String>,
}

pub trait Examiner: Sync {
    /// What results call it.
    fn id(&self) -> &str;

    /// Words that mark a file as the one to run.
    fn hints(&self) -> Vec<&str>;

    /// Finds the way into a program.
    fn begin(&self, entrant: Entrant) -> Result<Box<dyn Sitting + '_>, NotRunnable>;
}

/// One program under test.
pub trait Sitting {
    /// Whether it has been seen to do what is set, rightly or not.
    fn is_understood(&self) -> bool;

    /// Tries every case, and fills in `blank` with the evidence on each criterion.
    fn conclude(&mut self, blank: Submission) -> Result<Submission, NotRunnable>;

    fn dialogues(&self) -> Dialogues;
}
