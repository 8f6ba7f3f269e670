//! A code of digits, and how a guess scores against it.

use core::fmt;

use serde::{Serialize, Serializer};

use crate::prelude::*;
use crate::{OptionKind, OptionSpec};

pub(crate) static LENGTH: OptionSpec = OptionSpec {
    key: "length",
    kind: OptionKind::Number {
        default: 4,
        min: 1,
        max: 10,
    },
    about: Phrase(
        "Cuántas cifras tiene el número secreto.",
        "How many digits the secret has.",
    ),
};

/// Up to ten digits, in order. They may repeat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Code {
    /// Four bits a digit, the first digit highest.
    packed: u64,
    /// A bit for each digit that it holds.
    set: u16,
    len: u8,
    has_repeats: bool,
}

/// The answer to a guess.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// The digits in their place.
    pub exact: u32,
    /// The digits in another place.
    pub misplaced: u32,
}

impl Counts {
    pub(crate) fn swapped(self) -> Counts {
        Counts {
            exact: self.misplaced,
            misplaced: self.exact,
        }
    }

    /// With the digits in place counted among the misplaced too.
    pub(crate) fn counted_twice(self) -> Counts {
        Counts {
            exact: self.exact,
            misplaced: self.exact + self.misplaced,
        }
    }
}

impl Code {
    /// Reads exactly `length` digits.
    pub fn parse(text: &str, length: u8) -> Option<Code> {
        (text.len() == usize::from(length) && text.bytes().all(|byte| byte.is_ascii_digit()))
            .then(|| text.bytes().map(|byte| byte - b'0').collect())
    }

    fn then(self, digit: u8) -> Code {
        Code {
            packed: self.packed << 4 | u64::from(digit),
            set: self.set | 1 << digit,
            len: self.len + 1,
            has_repeats: self.has_repeats || self.holds(digit),
        }
    }

    /// Its digits, in order.
    pub fn digits(self) -> impl Iterator<Item = u8> + Clone {
        (0..self.len)
            .rev()
            .map(move |place| (self.packed >> (4 * place) & 0xf) as u8)
    }

    pub(crate) fn len(self) -> u8 {
        self.len
    }

    pub(crate) fn holds(self, digit: u8) -> bool {
        self.set >> digit & 1 == 1
    }

    /// Whether some digit comes twice.
    pub fn has_repeats(self) -> bool {
        self.has_repeats
    }

    fn exact(self, other: Code) -> u32 {
        let differences = self.packed ^ other.packed;
        let pairs = differences | differences >> 2;
        u32::from(self.len) - ((pairs | pairs >> 1) & 0x11_1111_1111).count_ones()
    }

    /// Scores each position of `guess` on its own: 1111 against 1234 is 1 and 3.
    #[inline]
    pub(crate) fn score(self, guess: Code) -> Counts {
        let present = if guess.has_repeats {
            guess.digits().filter(|digit| self.holds(*digit)).count() as u32
        } else {
            (self.set & guess.set).count_ones()
        };
        let exact = self.exact(guess);
        Counts {
            exact,
            misplaced: present - exact,
        }
    }

    /// Lets each digit of the secret answer only once: 1111 against 1234 is 1 and 0.
    pub(crate) fn score_classic(self, guess: Code) -> Counts {
        let times = |code: Code, digit| code.digits().filter(|held| *held == digit).count() as u32;
        let present = if self.has_repeats && guess.has_repeats {
            (0..10)
                .map(|digit| times(self, digit).min(times(guess, digit)))
                .sum()
        } else {
            (self.set & guess.set).count_ones()
        };
        let exact = self.exact(guess);
        Counts {
            exact,
            misplaced: present - exact,
        }
    }

    /// The same digits, each moved one place.
    pub(crate) fn rotated(self) -> Code {
        self.digits().skip(1).chain(self.digits().take(1)).collect()
    }

    /// This code with the digit at `position` replaced.
    pub(crate) fn with(self, position: usize, digit: u8) -> Code {
        self.digits()
            .enumerate()
            .map(|(at, held)| if at == position { digit } else { held })
            .collect()
    }
}

impl FromIterator<u8> for Code {
    fn from_iter<I: IntoIterator<Item = u8>>(digits: I) -> Code {
        digits.into_iter().fold(Code::default(), Code::then)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.digits()
            .try_for_each(|digit| fmt::Write::write_char(formatter, char::from(b'0' + digit)))
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The codes that can be a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Space {
    /// How many digits a code has.
    pub length: u8,
    /// A bit for each digit allowed.
    pub digits: u16,
    /// Whether a digit may come twice.
    pub repeats: bool,
}

impl Space {
    /// Beyond this length, the codes with repeated digits are too many to search.
    const LONGEST_WITH_REPEATS: u8 = 6;

    pub(crate) fn distinct(length: u32, digits: u32) -> Space {
        Space {
            length: length as u8,
            digits: digits as u16,
            repeats: false,
        }
    }

    /// This space with repeated digits too, unless that is too many codes to search.
    pub fn with_repeats(self) -> Space {
        Space {
            repeats: self.length <= Self::LONGEST_WITH_REPEATS,
            ..self
        }
    }

    pub(crate) fn allowed(self) -> impl Iterator<Item = u8> {
        (0..10).filter(move |digit| self.digits >> digit & 1 == 1)
    }

    pub(crate) fn holds(self, code: Code) -> bool {
        code.len == self.length
            && code.set & !self.digits == 0
            && (self.repeats || !code.has_repeats)
    }

    /// Reads a code of this space.
    pub fn parse(self, text: &str) -> Option<Code> {
        Code::parse(text, self.length).filter(|code| self.holds(*code))
    }

    /// Fails if there are too few digits for any secret.
    pub(crate) fn check(self) -> Result<Space, Text> {
        let (length, digits) = (self.length, self.digits.count_ones());
        if digits >= u32::from(length) {
            return Ok(self);
        }
        Err(text!(
            "con {digits} cifras no hay números de {length} cifras distintas; baja `length` o amplía `digits`",
            "{digits} digits make no number of {length} distinct digits; lower `length` or widen `digits`"
        ))
    }

    /// Reads a secret, or says what a secret must be.
    pub(crate) fn secret(self, text: &str) -> Result<Code, Text> {
        self.check()?.parse(text).ok_or_else(|| {
            let (length, allowed) = (self.length, self.allowed().collect::<Code>());
            text!(
                "`{text}` no vale como secreto; escribe {length} cifras distintas de entre {allowed}",
                "`{text}` cannot be a secret; write {length} distinct digits out of {allowed}"
            )
        })
    }

    /// The allowed digits in Spanish: `del 1 al 9`, or a list if they have gaps.
    pub(crate) fn range_in_spanish(self) -> String {
        let (low, high) = (
            self.allowed().next().unwrap_or(0),
            self.allowed().last().unwrap_or(0),
        );
        if u32::from(high - low) + 1 == self.digits.count_ones() {
            format!("del {low} al {high}")
        } else {
            format!("de entre {}", self.allowed().collect::<Code>())
        }
    }

    /// A code of distinct digits, each as likely as any other.
    pub fn draw(self, rng: &mut Rng) -> Code {
        let mut digits: Vec<u8> = self.allowed().collect();
        rng.shuffle(&mut digits);
        digits.into_iter().take(self.length.into()).collect()
    }

    /// Guesses that come close to `secret` without being it: an anagram, and all but one digit right.
    pub fn near_misses(self, secret: Code, rng: &mut Rng) -> Vec<Code> {
        let absent: Vec<u8> = self
            .allowed()
            .filter(|digit| !secret.holds(*digit))
            .collect();
        let one_off = (!absent.is_empty())
            .then(|| secret.with(rng.below(self.length.into()), rng.pick(&absent)));
        [Some(secret.rotated()), one_off]
            .into_iter()
            .flatten()
            .filter(|guess| *guess != secret)
            .collect()
    }

    /// Visits every code in ascending order.
    pub fn each(self, visit: &mut impl FnMut(Code)) {
        self.extend(Code::default(), visit);
    }

    fn extend(self, start: Code, visit: &mut impl FnMut(Code)) {
        let mut free = if self.repeats {
            self.digits
        } else {
            self.digits & !start.set
        };
        while free != 0 {
            let code = start.then(free.trailing_zeros() as u8);
            free &= free - 1;
            if code.len == self.length {
                visit(code)
            } else {
                self.extend(code, visit)
            }
        }
    }
}
