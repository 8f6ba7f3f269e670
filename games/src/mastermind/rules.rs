//! The rules of Mastermind.

use crate::Standing::Reading;
use crate::codes::code::{Code, Counts, LENGTH, Space};
use crate::prelude::*;
use crate::{OptionKind, OptionSpec, Options};

pub(super) static DIGITS: OptionSpec = OptionSpec {
    key: "digits",
    kind: OptionKind::Digits(0b11_1111_1111),
    about: Phrase("Las cifras que puede tener el código.", "The digits that the code can have."),
};
pub(super) static REPEATS: OptionSpec = OptionSpec {
    key: "repeats",
    kind: OptionKind::Choice(&[("per-position", Reading), ("classic", Reading), ("refuse", Reading)]),
    about: Phrase(
        "La propuesta 1111 contra 1234 da 1 y 3 (per-position), da 1 y 0 (classic) o se rechaza (refuse).",
        "The guess 1111 against 1234 gives 1 and 3 (per-position), gives 1 and 0 (classic) or is refused (refuse).",
    ),
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Repeats {
    PerPosition,
    Classic,
    Refuse,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    pub space: Space,
    pub repeats: Repeats,
}

impl Rules {
    pub fn new(options: &Options) -> Rules {
        Rules {
            space: Space::distinct(options.get(&LENGTH), options.get(&DIGITS)),
            repeats: options.choice(&REPEATS, [Repeats::PerPosition, Repeats::Classic, Repeats::Refuse]),
        }
    }

    /// Reads a guess of the right length and digits, repeated or not.
    pub fn well_formed(&self, line: &str) -> Option<Code> {
        Space { repeats: true, ..self.space }.parse(line)
    }

    pub fn refuses(&self, guess: Code) -> bool {
        self.repeats == Repeats::Refuse && guess.has_repeats()
    }
}

/// Each decision of the game. The provided methods are the right rules.
pub(super) trait Laws {
    fn rules(&self) -> &Rules;

    /// The counts for a guess and whether it wins. `_before` is the answer to the guess before it.
    #[inline]
    fn answer(&self, secret: Code, guess: Code, _before: Counts) -> (Counts, bool) {
        let counts = if self.rules().repeats == Repeats::Classic {
            secret.score_classic(guess)
        } else {
            secret.score(guess)
        };
        (counts, guess == secret)
    }

    fn attempts_shown(&self, attempts: u32) -> u32 {
        attempts
    }
}

impl Laws for Rules {
    fn rules(&self) -> &Rules {
        self
    }
}

/// The state of a game.
#[derive(Clone, Copy, Debug)]
pub(super) struct Board {
    secret: Code,
    last: Counts,
    pub attempts: u32,
    pub is_won: bool,
}

/// What one typed line did.
pub(super) enum Step {
    Malformed,
    Repeats,
    Scored(Code, Counts),
    Won(Code),
}

impl Board {
    pub fn new(secret: Code) -> Board {
        Board { secret, last: Counts::default(), attempts: 0, is_won: false }
    }

    pub fn enter(&mut self, laws: &impl Laws, line: &str) -> Step {
        let Some(guess) = laws.rules().well_formed(line) else { return Step::Malformed };
        if laws.rules().refuses(guess) {
            return Step::Repeats;
        }
        self.attempts = self.attempts.saturating_add(1);
        (self.last, self.is_won) = laws.answer(self.secret, guess, self.last);
        if self.is_won { Step::Won(guess) } else { Step::Scored(guess, self.last) }
    }
}
