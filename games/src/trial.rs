//! Holding the facts of a dialogue against one hypothesis.

use crate::prelude::*;
use crate::{Criterion, Dialogue, Hypothesis, Inputs, Outcome, Place, Setup};

/// What one dialogue claims.
pub trait Facts {
    /// Checks every fact against `hypothesis` and records the result in `trial`.
    fn test(&self, hypothesis: &Hypothesis, trial: &mut Trial);

    /// The game that was played, as far as the dialogue tells.
    fn reconstruct(&self, hypothesis: &Hypothesis) -> Option<Reconstruction>;

    /// Whether a printed line earns the wording marks of an expected one that it does not equal.
    fn words_as_well(&self, _expected: &str, _printed: &str) -> bool {
        false
    }
}

/// A dialogue turned back into a game that the rules can play.
#[derive(Clone, Debug)]
pub struct Reconstruction {
    /// What was never typed. A secret that the dialogue does not reveal is one that fits it.
    pub setup: Setup,
    /// The lines that the correct program takes before the moves.
    pub lead: Vec<String>,
    /// How many turns the dialogue took for those. Each later turn is one move.
    pub lead_turns: usize,
    /// The game as a scenario, or what is missing for that.
    pub inputs: Result<Inputs<'static>, Text>,
}

/// How much a trial writes down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Places and criteria, without messages.
    #[default]
    Bare,
    /// Messages too.
    Explained,
    /// Also how many secrets each answer leaves, even where the secret is known.
    Counted,
}

/// A breach of the rules, or something that cannot be read.
#[derive(Clone, Debug)]
pub struct Finding {
    /// Where it shows.
    pub place: Place,
    /// The rule that it breaks.
    pub criterion: &'static Criterion,
    /// Another rule whose breach would cause this too, so that the two cost only once.
    pub may_follow_from: Option<&'static Criterion>,
    /// Whether the right fact may be there after all, with another taken for it.
    pub may_be_misread: bool,
    /// What was typed, what the rules give and why.
    pub message: Text,
    /// Earlier lines that it contradicts.
    pub conflicts: Vec<Place>,
}

/// The result of testing one hypothesis on one dialogue.
#[derive(Clone, Debug, Default)]
pub struct Trial {
    /// How much is written down.
    pub detail: Detail,
    /// The breaches, in the order in which they were found.
    pub findings: Vec<Finding>,
    /// Further mismatches that only repeat a finding. They count when readings are compared.
    pub repeats: usize,
    /// Where reading had to stop, and why.
    pub unreadable: Option<(Place, Text)>,
    /// Things that the assignment leaves open.
    pub notes: Vec<(Place, Text)>,
    /// The criteria that were put to the test and held.
    pub reached: Vec<&'static Criterion>,
    /// How the game ended. Nothing after a proper ending is judged.
    pub outcome: Outcome,
    /// The secret that the program drew, if the dialogue settles it.
    pub secret: Option<String>,
    /// How many secrets were possible at the start, and after each answer.
    pub candidates: Vec<usize>,
}

impl Trial {
    /// An empty trial.
    pub fn new(detail: Detail) -> Trial {
        Trial { detail, ..Trial::default() }
    }

    fn write(&self, message: impl FnOnce() -> Text) -> Text {
        if self.detail == Detail::Bare { Text::default() } else { message() }
    }

    /// Records that `criterion` was broken at `place`.
    pub(crate) fn breach(
        &mut self,
        criterion: &'static Criterion,
        place: Place,
        message: impl FnOnce() -> Text,
    ) {
        let message = self.write(message);
        self.findings.push(Finding {
            place,
            criterion,
            may_follow_from: None,
            may_be_misread: false,
            message,
            conflicts: Vec::new(),
        });
    }

    /// Records that the program stopped, if it did, although the game had not ended.
    pub(crate) fn must_go_on(&mut self, criterion: &'static Criterion, dialogue: &Dialogue) {
        if dialogue.has_stopped() {
            self.breach(criterion, dialogue.end(), || {
                text!(
                    "El programa termina aquí, pero la partida no ha acabado.",
                    "The program ends here, but the game is not over."
                )
            });
        }
    }

    /// Says of the latest breach that a breach of `cause` would explain it.
    pub(crate) fn may_follow_from(&mut self, cause: &'static Criterion) {
        if let Some(finding) = self.findings.last_mut().filter(|finding| finding.criterion != cause) {
            finding.may_follow_from = Some(cause);
        }
    }

    /// Says whether the latest breach could be the reader's own mistake.
    pub(crate) fn may_be_misread(&mut self, may_be: bool) {
        if let Some(finding) = self.findings.last_mut() {
            finding.may_be_misread = may_be;
        }
    }

    /// Records that the dialogue cannot be understood from `place` on. Only the first call counts.
    pub(crate) fn cannot_read(&mut self, place: Place, message: impl FnOnce() -> Text) {
        if self.unreadable.is_none() {
            self.unreadable = Some((place, self.write(message)));
        }
    }

    /// Remarks on something that the assignment leaves open. It costs nothing.
    pub(crate) fn note(&mut self, place: Place, message: impl FnOnce() -> Text) {
        if self.detail > Detail::Bare {
            self.notes.push((place, message()));
        }
    }

    /// Records that `criterion` was put to the test and held. One that no game reaches earns nothing.
    pub(crate) fn reach(&mut self, criterion: &'static Criterion) {
        if !self.reached.iter().any(|reached| core::ptr::eq(*reached, criterion)) {
            self.reached.push(criterion);
        }
    }

    /// Adds what a forked trial found.
    pub(crate) fn absorb(&mut self, fork: Trial) {
        self.findings.extend(fork.findings);
        self.repeats += fork.repeats;
        self.notes.extend(fork.notes);
        self.unreadable = self.unreadable.take().or(fork.unreadable);
        if fork.outcome != Outcome::Unfinished {
            self.outcome = fork.outcome;
        }
        for criterion in fork.reached {
            self.reach(criterion);
        }
    }

    /// An empty trial like this one, to try one of several explanations.
    pub(crate) fn fork(&self) -> Trial {
        Trial::new(self.detail)
    }
}
