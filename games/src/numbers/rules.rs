//! The rules of Numbers.

use crate::Standing::Reading;
use crate::codes::{Code, Counts, LENGTH, Space};
use crate::prelude::*;
use crate::{OptionKind, OptionSpec, Options};

pub(super) static DIGITS: OptionSpec = OptionSpec {
    key: "digits",
    kind: OptionKind::Digits(0b11_1111_1110),
    about: Phrase(
        "Las cifras que pueden tener los números.",
        "The digits that the numbers can have.",
    ),
};
pub(super) static INVALID_GUESS: OptionSpec = OptionSpec {
    key: "invalid_guess",
    kind: OptionKind::Choice(&[
        ("retry", Reading),
        ("lose-turn", Reading),
        ("score", Reading),
    ]),
    about: Phrase(
        "Un intento no válido se repite (retry), pierde el turno (lose-turn) o se puntúa igualmente (score).",
        "An invalid guess is asked again (retry), loses the turn (lose-turn) or is scored anyway (score).",
    ),
};
/// The text does not say whose number each of three players guesses, so a program may go round
/// the other way.
pub(super) static GUESSES_PREVIOUS: OptionSpec = OptionSpec {
    key: "guesses_previous",
    kind: OptionKind::Inferred,
    about: Phrase("", ""),
};

pub(super) const MOST_PLAYERS: usize = 99;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InvalidGuess {
    Retry,
    LoseTurn,
    Score,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    pub space: Space,
    pub invalid_guess: InvalidGuess,
    guesses_previous: bool,
}

impl Rules {
    pub fn new(options: &Options) -> Rules {
        Rules {
            space: Space::distinct(options.get(&LENGTH), options.get(&DIGITS)),
            invalid_guess: options.choice(
                &INVALID_GUESS,
                [
                    InvalidGuess::Retry,
                    InvalidGuess::LoseTurn,
                    InvalidGuess::Score,
                ],
            ),
            guesses_previous: options.get(&GUESSES_PREVIOUS) == 1,
        }
    }

    /// Reads a guess that gets a score.
    pub fn guess(&self, line: &str) -> Option<Code> {
        Code::parse(line, self.space.length)
            .filter(|guess| self.space.holds(*guess) || self.invalid_guess == InvalidGuess::Score)
    }

    /// The player whose number `guesser` is after.
    pub fn rival(&self, guesser: usize, players: usize) -> usize {
        (guesser
            + if self.guesses_previous {
                players - 1
            } else {
                1
            })
            % players
    }
}

/// Each decision of the game. The provided methods are the right rules.
pub(super) trait Laws {
    fn rules(&self) -> &Rules;

    fn secret(&self, line: &str) -> Option<Code> {
        self.rules().space.parse(line)
    }

    /// The player against whose secret a guess is scored.
    fn scored_against(&self, guesser: usize, players: usize) -> usize {
        self.rules().rival(guesser, players)
    }

    fn score(&self, secret: Code, guess: Code) -> Counts {
        secret.score(guess)
    }

    fn next_guesser(&self, guesser: usize, players: usize) -> usize {
        (guesser + 1) % players
    }
}

impl Laws for Rules {
    fn rules(&self) -> &Rules {
        self
    }
}

/// The state of a game whose secrets have all been chosen.
#[derive(Clone, Debug)]
pub(super) struct Board {
    pub secrets: Vec<Code>,
    pub guesser: usize,
    pub attempts: u32,
    pub is_won: bool,
}

/// What one typed line did.
pub(super) enum Step {
    Refused { loses_turn: bool },
    Scored(Code, Counts),
    Won(Code),
}

impl Board {
    pub fn new(secrets: Vec<Code>, first: usize) -> Board {
        Board {
            secrets,
            guesser: first,
            attempts: 0,
            is_won: false,
        }
    }

    pub fn enter(&mut self, laws: &impl Laws, line: &str) -> Step {
        let players = self.secrets.len();
        let secret = self.secrets[laws.scored_against(self.guesser, players)];
        let step = match laws.rules().guess(line) {
            None => Step::Refused {
                loses_turn: laws.rules().invalid_guess == InvalidGuess::LoseTurn,
            },
            Some(guess) if guess == secret => Step::Won(guess),
            Some(guess) => Step::Scored(guess, laws.score(secret, guess)),
        };
        self.attempts = self
            .attempts
            .saturating_add(u32::from(!matches!(step, Step::Refused { .. })));
        match step {
            Step::Won(_) => self.is_won = true,
            Step::Refused { loses_turn: false } => {}
            Step::Refused { .. } | Step::Scored(..) => {
                self.guesser = laws.next_guesser(self.guesser, players)
            }
        }
        step
    }
}
