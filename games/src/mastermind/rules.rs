//! The rules of Mastermind.

use crate::Standing::Reading;
use crate::codes::{Code, Counts, LENGTH, Space};
use crate::prelude::*;
use crate::{OptionKind, OptionSpec, Options};

pub(super) static DIGITS: OptionSpec = OptionSpec {
    key: "digits",
    kind: OptionKind::Digits(0b11_1111_1111),
    about: Phrase(
        "Las cifras que puede tener el código.",
        "The digits that the code can have.",
    ),
};
pub(super) static REPEATS: OptionSpec = OptionSpec {
    key: "repeats",
    kind: OptionKind::Choice(&[
        ("per-position", Reading),
        ("classic", Reading),
        ("refuse", Reading),
    ]),
    about: Phrase(
        "La propuesta 1111 contra 1234 da 1 y 3 (per-position), da 1 y 0 (classic) o se rechaza (refuse).",
        "The guess 1111 against 1234 gives 1 and 3 (per-position), gives 1 and 0 (classic) or is refused (refuse).",
    ),
};

pub(super) static LEADING_ZERO: OptionSpec = OptionSpec {
    key: "leading_zero",
    kind: OptionKind::Choice(&[("allow", Reading), ("refuse", Reading)]),
    about: Phrase(
        "Una propuesta que empieza por 0 vale (allow) o se rechaza (refuse).",
        "A guess that begins with 0 is valid (allow) or is refused (refuse).",
    ),
};
pub(super) static ATTEMPT_LIMIT: OptionSpec = OptionSpec {
    key: "attempts",
    // The text's own sample takes 7.
    kind: OptionKind::Limit { least_own: 7 },
    about: Phrase(
        "Cuántos intentos hay. Sin fijar, vale no tener límite o tener uno de 7 o más.",
        "How many attempts there are. Unpinned, no limit or a limit of 7 or more is accepted.",
    ),
};
/// The text shows no refusal, so it does not say whether a refused guess is an attempt.
pub(super) static REFUSALS_COUNT: OptionSpec = OptionSpec {
    key: "refusals_count",
    kind: OptionKind::Inferred,
    about: Phrase("", ""),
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
    pub refuses_leading_zero: bool,
    pub attempt_limit: Option<u32>,
    refusals_count: bool,
}

impl Rules {
    pub fn new(options: &Options) -> Rules {
        Rules {
            space: Space::distinct(options.get(&LENGTH), options.get(&DIGITS)),
            repeats: options.choice(
                &REPEATS,
                [Repeats::PerPosition, Repeats::Classic, Repeats::Refuse],
            ),
            refuses_leading_zero: options.choice(&LEADING_ZERO, [false, true]),
            attempt_limit: Some(options.get(&ATTEMPT_LIMIT)).filter(|limit| *limit > 0),
            refusals_count: options.get(&REFUSALS_COUNT) == 1,
        }
    }

    /// Reads a guess of the right length and digits, repeated or not.
    pub fn well_formed(&self, line: &str) -> Option<Code> {
        Space {
            repeats: true,
            ..self.space
        }
        .parse(line)
    }

    /// A program that refuses its own secret could never be beaten, so the secret is never refused.
    fn refusal(&self, guess: Code, secret: Code) -> Option<Step> {
        match guess {
            _ if guess == secret => None,
            _ if self.repeats == Repeats::Refuse && guess.has_repeats() => Some(Step::Repeats),
            _ if self.refuses_leading_zero && guess.digits().next() == Some(0) => {
                Some(Step::LeadingZero)
            }
            _ => None,
        }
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

    fn attempt_limit(&self) -> Option<u32> {
        self.rules().attempt_limit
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
    pub secret: Code,
    last: Counts,
    pub attempts: u32,
    pub outcome: Outcome,
}

/// What one typed line did.
pub(super) enum Step {
    Malformed,
    Repeats,
    LeadingZero,
    Scored(Code, Counts),
    Won(Code),
}

impl Board {
    pub fn new(secret: Code) -> Board {
        Board {
            secret,
            last: Counts::default(),
            attempts: 0,
            outcome: Outcome::Unfinished,
        }
    }

    pub fn enter(&mut self, laws: &impl Laws, line: &str) -> Step {
        let step = match laws.rules().well_formed(line) {
            None => Step::Malformed,
            Some(guess) => laws.rules().refusal(guess, self.secret).unwrap_or_else(|| {
                let (counts, wins) = laws.answer(self.secret, guess, self.last);
                self.last = counts;
                if wins {
                    Step::Won(guess)
                } else {
                    Step::Scored(guess, counts)
                }
            }),
        };
        let counts = matches!(step, Step::Won(_) | Step::Scored(..)) || laws.rules().refusals_count;
        self.attempts = self.attempts.saturating_add(counts.into());
        self.outcome = match step {
            Step::Won(_) => Outcome::Won,
            _ if laws.attempt_limit() == Some(self.attempts) => Outcome::Lost,
            _ => Outcome::Unfinished,
        };
        step
    }
}
