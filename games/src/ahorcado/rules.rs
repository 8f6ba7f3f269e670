//! The rules of Ahorcado.

use core::fmt;

use crate::Standing::{AgainstSample, Reading, Variant};
use crate::prelude::*;
use crate::{OptionKind, OptionSpec, Options};
use arbitro_base::fold_letter;

pub(super) static VOWELS: OptionSpec = OptionSpec {
    key: "vowels",
    kind: OptionKind::Choice(&[("miss", Reading), ("refuse", Reading), ("allow", Variant)]),
    about: Phrase(
        "Una vocal es un fallo (miss), se rechaza sin coste (refuse) o vale como cualquier letra (allow).",
        "A vowel is a miss (miss), is refused at no cost (refuse) or counts as any letter (allow).",
    ),
};
pub(super) static MISS_LIMIT: OptionSpec = OptionSpec {
    key: "misses",
    kind: OptionKind::Number {
        default: 6,
        min: 1,
        max: 100,
    },
    about: Phrase(
        "Con cuántos fallos se pierde.",
        "How many misses lose the game.",
    ),
};
pub(super) static WRONG_SOLVE: OptionSpec = OptionSpec {
    key: "wrong_solve",
    kind: OptionKind::Choice(&[("miss", Reading), ("free", Reading), ("lose", Variant)]),
    about: Phrase(
        "Resolver mal es un fallo (miss), no cuesta nada (free) o pierde la partida (lose).",
        "A wrong word is a miss (miss), costs nothing (free) or loses the game (lose).",
    ),
};
pub(super) static LISTED: OptionSpec = OptionSpec {
    key: "listed",
    kind: OptionKind::Choice(&[
        ("consonants", Reading),
        ("everything", Reading),
        ("hits", AgainstSample),
    ]),
    about: Phrase(
        "Se listan las consonantes probadas (consonants), todo carácter (everything) o solo las acertadas (hits).",
        "The list holds the consonants tried (consonants), every character (everything) or only the hits (hits).",
    ),
};

const LONGEST_WORD: usize = 200;

/// A word in lower case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Word(pub Vec<char>);

impl Word {
    pub fn new(text: &str) -> Word {
        Word(text.chars().map(lower).collect())
    }

    /// Reads a word that can be a secret.
    pub fn secret(text: &str) -> Result<Word, Text> {
        let word = Word::new(text);
        if (1..=LONGEST_WORD).contains(&word.0.len()) && word.0.iter().all(|c| c.is_alphabetic()) {
            return Ok(word);
        }
        Err(text!(
            "la palabra secreta tiene de 1 a {LONGEST_WORD} letras y nada más; quita espacios, cifras y signos",
            "the secret word has 1 to {LONGEST_WORD} letters and nothing else; take out spaces, digits and signs"
        ))
    }
}

impl fmt::Display for Word {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|letter| fmt::Write::write_char(formatter, *letter))
    }
}

pub(super) fn lower(letter: char) -> char {
    letter.to_lowercase().next().unwrap_or(letter)
}

pub(super) fn is_vowel(letter: char) -> bool {
    matches!(fold_letter(letter), 'a' | 'e' | 'i' | 'o' | 'u')
}

/// A vowel stands for its accented forms too; a consonant only for itself.
fn plain(letter: char) -> char {
    if !letter.is_ascii() && is_vowel(letter) {
        fold_letter(letter)
    } else {
        letter
    }
}

/// The parts of the hanged man, in the order in which they are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Head,
    Trunk,
    LeftArm,
    RightArm,
    LeftLeg,
    RightLeg,
}

pub(super) const PARTS: [Part; 6] = [
    Part::Head,
    Part::Trunk,
    Part::LeftArm,
    Part::RightArm,
    Part::LeftLeg,
    Part::RightLeg,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cost {
    Free,
    Miss,
    Game,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Listed {
    Consonants,
    Everything,
    Hits,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    /// None if a vowel is a letter like any other.
    pub vowel: Option<Cost>,
    pub wrong_solve: Cost,
    pub listed: Listed,
    /// Whether the teacher has said what is listed, so that nothing else may be.
    pub is_list_pinned: bool,
    pub misses: u32,
}

impl Rules {
    pub fn new(options: &Options) -> Rules {
        Rules {
            vowel: options.choice(&VOWELS, [Some(Cost::Miss), Some(Cost::Free), None]),
            wrong_solve: options.choice(&WRONG_SOLVE, [Cost::Miss, Cost::Free, Cost::Game]),
            listed: options.choice(
                &LISTED,
                [Listed::Consonants, Listed::Everything, Listed::Hits],
            ),
            is_list_pinned: options.is_chosen(&LISTED),
            misses: options.get(&MISS_LIMIT),
        }
    }
}

/// Each decision of the game. The provided methods are the right rules.
pub(super) trait Laws {
    fn rules(&self) -> &Rules;

    fn repeat_cost(&self, _is_in_word: bool) -> Cost {
        Cost::Miss
    }

    fn symbol_cost(&self, _symbol: Option<char>) -> Cost {
        Cost::Miss
    }

    /// How many of a letter's places a hit reveals.
    fn places_revealed(&self) -> usize {
        usize::MAX
    }

    fn miss_limit(&self) -> u32 {
        self.rules().misses
    }

    fn wins_unasked(&self, _board: &Board) -> bool {
        false
    }

    fn parts(&self) -> [Part; 6] {
        PARTS
    }
}

impl Laws for Rules {
    fn rules(&self) -> &Rules {
        self
    }
}

/// What a typed line was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Move {
    Hit,
    Absent,
    Repeat,
    Vowel,
    Symbol,
    AskToSolve,
    WrongWord,
    RightWord,
}

/// The state of a game whose word has been chosen.
#[derive(Clone, Debug)]
pub(super) struct Board {
    pub secret: Word,
    pub revealed: Vec<bool>,
    tried: Vec<char>,
    pub listed: Vec<char>,
    pub misses: u32,
    pub attempts: u32,
    pub is_solving: bool,
    pub outcome: Outcome,
}

impl Board {
    pub fn new(secret: Word) -> Board {
        let revealed = vec![false; secret.0.len()];
        Board {
            secret,
            revealed,
            tried: Vec::new(),
            listed: Vec::new(),
            misses: 0,
            attempts: 0,
            is_solving: false,
            outcome: Outcome::Unfinished,
        }
    }

    pub fn is_over(&self) -> bool {
        self.outcome != Outcome::Unfinished
    }

    /// The word with a star for each hidden letter.
    pub fn masked(&self) -> String {
        self.secret
            .0
            .iter()
            .zip(&self.revealed)
            .map(|(letter, shows)| if *shows { *letter } else { '*' })
            .collect()
    }

    /// The used letters, parted by spaces.
    pub fn list(&self) -> String {
        self.listed
            .iter()
            .map(char::to_string)
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn enter(&mut self, laws: &impl Laws, line: &str) -> (Move, Cost) {
        if line == "*" && !self.is_solving {
            self.is_solving = true;
            return (Move::AskToSolve, Cost::Free);
        }
        self.attempts = self.attempts.saturating_add(1);
        let (kind, cost) = match core::mem::take(&mut self.is_solving) {
            true if Word::new(line) == self.secret => (Move::RightWord, Cost::Free),
            true => (Move::WrongWord, laws.rules().wrong_solve),
            false => self.guess(laws, line),
        };
        self.pay(laws, cost);
        if kind == Move::RightWord || kind == Move::Hit && laws.wins_unasked(self) {
            self.outcome = Outcome::Won;
        }
        (kind, cost)
    }

    fn pay(&mut self, laws: &impl Laws, cost: Cost) {
        self.misses += u32::from(cost == Cost::Miss);
        if cost == Cost::Game || self.misses >= laws.miss_limit() {
            self.outcome = Outcome::Lost;
        }
    }

    fn guess(&mut self, laws: &impl Laws, line: &str) -> (Move, Cost) {
        let mut characters = line.chars().map(lower);
        let Some(typed) = characters.next().filter(|_| characters.next().is_none()) else {
            return (Move::Symbol, laws.symbol_cost(None));
        };
        let letter = plain(typed);
        let is_in_word = self.secret.0.iter().any(|held| plain(*held) == letter);
        let (kind, cost) = match laws.rules().vowel.filter(|_| is_vowel(letter)) {
            _ if !letter.is_alphabetic() => (Move::Symbol, laws.symbol_cost(Some(letter))),
            Some(cost) => (Move::Vowel, cost),
            None if self.tried.contains(&letter) => (Move::Repeat, laws.repeat_cost(is_in_word)),
            None => {
                self.tried.push(letter);
                let places = self
                    .secret
                    .0
                    .iter()
                    .zip(&mut self.revealed)
                    .filter(|(held, _)| plain(**held) == letter);
                places
                    .take(laws.places_revealed())
                    .for_each(|(_, revealed)| *revealed = true);
                if is_in_word {
                    (Move::Hit, Cost::Free)
                } else {
                    (Move::Absent, Cost::Miss)
                }
            }
        };
        let is_listed = match laws.rules().listed {
            Listed::Consonants => matches!(kind, Move::Hit | Move::Absent),
            Listed::Everything => kind == Move::Hit || cost == Cost::Miss,
            Listed::Hits => kind == Move::Hit,
        };
        if is_listed && !self.listed.contains(&letter) {
            self.listed.push(letter);
        }
        (kind, cost)
    }
}
