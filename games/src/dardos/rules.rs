//! The rules of darts.

use core::fmt;

use crate::Standing::{Reading, Variant};
use crate::prelude::*;
use crate::{OptionKind, OptionSpec, Options};

pub(super) static START: OptionSpec = OptionSpec {
    key: "start",
    kind: OptionKind::Number {
        default: 501,
        min: 1,
        max: 10_000,
    },
    about: Phrase("El puntaje inicial.", "The starting score."),
};
pub(super) static FINISH: OptionSpec = OptionSpec {
    key: "finish",
    kind: OptionKind::Choice(&[("round", Reading), ("turn", Reading)]),
    about: Phrase(
        "Si el primero llega a 0, el segundo aún lanza (round) o no (turn).",
        "When the first player reaches 0, the second still throws (round) or does not (turn).",
    ),
};
pub(super) static BOTH_ZERO: OptionSpec = OptionSpec {
    key: "both_zero",
    kind: OptionKind::Choice(&[("first", Reading), ("tie", Reading), ("second", Reading)]),
    about: Phrase(
        "Quién gana si los dos llegan a 0 en la misma ronda.",
        "Who wins when both reach 0 in one round.",
    ),
};
pub(super) static OVERSHOOT: OptionSpec = OptionSpec {
    key: "overshoot",
    kind: OptionKind::Choice(&[("bounce", Reading), ("bust", Variant)]),
    about: Phrase(
        "Al pasarse de 0, el puntaje rebota (bounce) o el turno no cuenta (bust).",
        "Past 0, the score bounces (bounce) or the turn scores nothing (bust).",
    ),
};

pub(super) const DARTS_PER_TURN: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Throw {
    Null,
    SingleBull,
    DoubleBull,
    Sector { multiplier: u32, sector: u32 },
}

impl Throw {
    /// The 63 throws, those with a sector first.
    pub fn all() -> impl Iterator<Item = Throw> {
        let sectors = (1..=3).flat_map(|multiplier| {
            (1..=20).map(move |sector| Throw::Sector { multiplier, sector })
        });
        sectors.chain([Throw::SingleBull, Throw::Null, Throw::DoubleBull])
    }

    /// Reads a throw. Its two numbers may come in either order, since their product is the same.
    #[inline(always)]
    pub fn parse(text: &str) -> Option<Throw> {
        match Throw::parse_unchecked(text)? {
            throw @ Throw::Sector {
                multiplier: 1..=3,
                sector: 1..=20,
            } => Some(throw),
            Throw::Sector {
                multiplier: sector @ 1..=20,
                sector: multiplier @ 1..=3,
            } => Some(Throw::Sector { multiplier, sector }),
            Throw::Sector { .. } => None,
            keyword => Some(keyword),
        }
    }

    /// Reads a keyword, or any two numbers.
    #[inline(always)]
    pub fn parse_unchecked(text: &str) -> Option<Throw> {
        let bytes = text.as_bytes();
        // Sectors of one digit and of two come at random, so a branch between them would be mispredicted.
        if let (3 | 4, [first, b' ', third, ..], [.., last]) = (bytes.len(), bytes, bytes) {
            let [multiplier, third, ones] =
                [first, third, last].map(|byte| u32::from(byte.wrapping_sub(b'0')));
            if multiplier.max(third).max(ones) <= 9 {
                let has_tens = bytes.len() as u32 - 3;
                return Some(Throw::Sector {
                    multiplier,
                    sector: has_tens * 10 * third + ones,
                });
            }
        }
        match bytes {
            b"NULL" => Some(Throw::Null),
            b"SINGLE BULL" => Some(Throw::SingleBull),
            b"DOUBLE BULL" => Some(Throw::DoubleBull),
            _ => Throw::parse_loosely(text),
        }
    }

    fn parse_loosely(text: &str) -> Option<Throw> {
        let mut words = text.split_whitespace();
        let is = str::eq_ignore_ascii_case;
        let number = |word: &str| {
            word.parse::<u16>()
                .ok()
                .filter(|_| !word.starts_with('+'))
                .map(u32::from)
        };
        match (words.next()?, words.next(), words.next()) {
            (only, None, _) => is(only, "null").then_some(Throw::Null),
            (first, Some(second), None) if is(second, "bull") && is(first, "single") => {
                Some(Throw::SingleBull)
            }
            (first, Some(second), None) if is(second, "bull") && is(first, "double") => {
                Some(Throw::DoubleBull)
            }
            (first, Some(second), None) => Some(Throw::Sector {
                multiplier: number(first)?,
                sector: number(second)?,
            }),
            _ => None,
        }
    }

    #[inline]
    pub fn points(self) -> i64 {
        match self {
            Throw::Null => 0,
            Throw::SingleBull => 25,
            Throw::DoubleBull => 50,
            Throw::Sector { multiplier, sector } => i64::from(multiplier) * i64::from(sector),
        }
    }
}

impl fmt::Display for Throw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Throw::Null => formatter.write_str("NULL"),
            Throw::SingleBull => formatter.write_str("SINGLE BULL"),
            Throw::DoubleBull => formatter.write_str("DOUBLE BULL"),
            Throw::Sector { multiplier, sector } => write!(formatter, "{multiplier} {sector}"),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    pub start: i64,
    pub finishes_round: bool,
    /// The winner when both reach 0; none for a tie.
    pub both_zero: Option<usize>,
    pub bounces: bool,
}

impl Rules {
    pub fn new(options: &Options) -> Rules {
        Rules {
            start: options.get(&START).into(),
            finishes_round: options.choice(&FINISH, [true, false]),
            both_zero: options.choice(&BOTH_ZERO, [Some(0), None, Some(1)]),
            bounces: options.choice(&OVERSHOOT, [true, false]),
        }
    }
}

/// What a bad throw does to the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AfterError {
    Abort,
    AskAgain,
    CountAsNull,
}

/// Each decision of the game. The provided methods are the right rules.
pub(super) trait Laws {
    fn rules(&self) -> &Rules;

    fn nicknames(&self, names: [&str; 2]) -> [String; 2] {
        let [first, mut second] = names.map(nickname);
        if first == second {
            second.push('2');
        }
        [first, second]
    }

    #[inline(always)]
    fn read_throw(&self, text: &str) -> Option<Throw> {
        Throw::parse(text)
    }

    fn after_error(&self) -> AfterError {
        AfterError::Abort
    }

    fn points(&self, throw: Throw) -> i64 {
        throw.points()
    }

    fn turn_is_over(&self, _score: i64, darts: &[i64]) -> bool {
        darts.len() == DARTS_PER_TURN
    }

    fn after_turn(&self, score: i64, darts: &[i64]) -> i64 {
        match score - darts.iter().sum::<i64>() {
            left if left < 0 && !self.rules().bounces => score,
            left => left.abs(),
        }
    }

    fn shown(&self, score: i64) -> i64 {
        score
    }

    fn has_finished(&self, score: i64) -> bool {
        score == 0
    }
}

impl Laws for Rules {
    fn rules(&self) -> &Rules {
        self
    }
}

/// The first three letters, in upper case.
pub(super) fn nickname(name: &str) -> String {
    match name.get(..3).filter(|start| start.is_ascii()) {
        Some(start) => start.to_ascii_uppercase(),
        None => name.chars().take(3).flat_map(char::to_uppercase).collect(),
    }
}

/// The state of a game whose players have been named.
#[derive(Clone, Copy, Debug)]
pub(super) struct Board {
    pub scores: [i64; 2],
    pub thrower: usize,
    darts: [i64; DARTS_PER_TURN],
    thrown: usize,
    pub outcome: Outcome,
    pub winner: Option<usize>,
}

/// What one typed line did.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Step {
    pub is_bad: bool,
    /// The points of the dart, if the line counted as one.
    pub points: Option<i64>,
    pub turn: Option<TurnEnd>,
    /// Whether the scoreboard is due.
    pub ends_round: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct TurnEnd {
    pub player: usize,
    pub before: i64,
    pub darts: [i64; DARTS_PER_TURN],
}

impl TurnEnd {
    pub fn total(&self) -> i64 {
        self.darts.iter().sum()
    }
}

impl Board {
    pub fn new(rules: &Rules) -> Board {
        let (scores, darts) = ([rules.start; 2], [0; DARTS_PER_TURN]);
        Board {
            scores,
            thrower: 0,
            darts,
            thrown: 0,
            outcome: Outcome::Unfinished,
            winner: None,
        }
    }

    pub fn is_over(&self) -> bool {
        self.outcome != Outcome::Unfinished
    }

    /// What the thrower would have if the turn ended with the darts thrown so far.
    pub fn left_after_darts(&self) -> i64 {
        self.scores[self.thrower] - self.darts.iter().sum::<i64>()
    }

    /// How many darts the round still has, the next included.
    pub fn darts_left_in_round(&self) -> usize {
        (2 - self.thrower) * DARTS_PER_TURN - self.thrown
    }

    #[inline(always)]
    pub fn enter(&mut self, laws: &impl Laws, line: &str) -> Step {
        if line.is_empty() {
            return Step::default();
        }
        match (laws.read_throw(line), laws.after_error()) {
            (Some(throw), _) => self.throw(laws, throw),
            (None, AfterError::CountAsNull) => Step {
                is_bad: true,
                ..self.throw(laws, Throw::Null)
            },
            (None, AfterError::AskAgain) => Step {
                is_bad: true,
                ..Step::default()
            },
            (None, AfterError::Abort) => {
                self.outcome = Outcome::Aborted;
                Step {
                    is_bad: true,
                    ..Step::default()
                }
            }
        }
    }

    #[inline(always)]
    pub fn throw(&mut self, laws: &impl Laws, throw: Throw) -> Step {
        let (player, points) = (self.thrower, laws.points(throw));
        self.darts[self.thrown] = points;
        self.thrown += 1;
        let (before, darts) = (self.scores[player], &self.darts[..self.thrown]);
        if !laws.turn_is_over(before, darts) {
            return Step {
                points: Some(points),
                ..Step::default()
            };
        }
        self.scores[player] = laws.after_turn(before, darts);
        let turn = TurnEnd {
            player,
            before,
            darts: core::mem::take(&mut self.darts),
        };
        (self.thrower, self.thrown) = (1 - player, 0);
        let finished = self.scores.map(|score| laws.has_finished(score));
        let ends_round = player == 1 || finished[0] && !laws.rules().finishes_round;
        if ends_round && finished.contains(&true) {
            self.winner = if finished == [true; 2] {
                laws.rules().both_zero
            } else {
                Some(usize::from(finished[1]))
            };
            self.outcome = if self.winner.is_some() {
                Outcome::Won
            } else {
                Outcome::Tie
            };
        }
        Step {
            is_bad: false,
            points: Some(points),
            turn: Some(turn),
            ends_round,
        }
    }
}
