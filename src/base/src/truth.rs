//! The truth of a turn: what a correct program shows after one typed line, with no wording.
//!
//! This is all that the judge learns from the rules. It finds the facts in a program's output itself.

use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use crate::{Amount, Phrase, Text};

/// A rule of the assignment that carries part of the mark.
#[derive(Debug)]
pub struct Criterion {
    /// The same in every language.
    pub id: &'static str,
    /// A short name.
    pub title: Phrase,
    /// Its default weight. A game's weights add up to 100.
    pub weight: u32,
}

impl PartialEq for Criterion {
    fn eq(&self, other: &Criterion) -> bool {
        self.id == other.id
    }
}

impl Eq for Criterion {}

/// The criterion for printing the assignment's lines exactly. It alone can be earned in part.
pub static WORDING: Criterion = Criterion {
    id: "wording",
    title: Phrase("Mensajes", "Wording"),
    weight: 10,
};

/// How a game ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// Somebody won.
    Won,
    /// The only player lost.
    Lost,
    /// Nobody won.
    Tie,
    /// Bad input ended it.
    Aborted,
    /// It has not ended.
    #[default]
    Unfinished,
}

impl Outcome {
    /// Every outcome.
    pub const ALL: [Outcome; 5] = [
        Self::Won,
        Self::Lost,
        Self::Tie,
        Self::Aborted,
        Self::Unfinished,
    ];

    /// Its name in scenarios and JSON.
    pub fn id(self) -> &'static str {
        match self {
            Self::Won => "won",
            Self::Lost => "lost",
            Self::Tie => "tie",
            Self::Aborted => "aborted",
            Self::Unfinished => "unfinished",
        }
    }
}

/// A kind of thing that a program shows, such as one player's score.
#[derive(Debug)]
pub struct FactSpec {
    /// The same in every language, and unique in its game.
    pub id: &'static str,
    /// What it is, as the object of "shows".
    pub title: Phrase,
    /// The criterion that a doubt about it puts at stake.
    pub criterion: &'static Criterion,
    /// The kinds of label that name it.
    pub labels: &'static [&'static str],
    /// The label of a fact that looks just like it, so that only words tell the two apart.
    pub twin: Option<&'static str>,
    /// Whether finding it shows that the program is playing this game.
    pub is_core: bool,
    /// Whether a wrong value spoils the rest of its game.
    pub carries_on: bool,
    /// Whether it may be shown as what is left, like lives for misses.
    pub may_count_down: bool,
    /// Whether it is told only at an ending, so that a line printed in other turns cannot carry it.
    pub is_closing: bool,
}

impl FactSpec {
    /// A fact with nothing special about it.
    pub const fn new(id: &'static str, title: Phrase, criterion: &'static Criterion) -> FactSpec {
        FactSpec {
            id,
            title,
            criterion,
            labels: &[],
            twin: None,
            is_core: false,
            carries_on: false,
            may_count_down: false,
            is_closing: false,
        }
    }
}

impl PartialEq for FactSpec {
    fn eq(&self, other: &FactSpec) -> bool {
        self.id == other.id
    }
}

/// Where one part of a drawing stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stroke {
    /// Left of the first stroke, in line with it, or right of it.
    pub side: core::cmp::Ordering,
    /// How many strokes of the finished drawing are above it on that side.
    pub tier: usize,
}

/// One of the things that a [`Series`] lists.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    /// A number.
    Number(Amount),
    /// A word or a letter.
    Word(String),
}

/// Items in order. What parts them is wording.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    /// A text is the series of its words.
    pub items: Vec<Item>,
    /// Whether capitals count.
    pub is_cased: bool,
    /// The very text, where the signs in it are part of the answer.
    pub spelling: Option<String>,
    /// How many items each line holds, where they make a shape.
    pub widths: Vec<usize>,
}

/// What a fact is in one turn.
#[derive(Clone, Debug, PartialEq)]

pub enum Value {
    /// A whole number.
    Number(i64),
    /// A number to some precision.
    Amount {
        /// As it is printed.
        amount: Amount,
        /// Whether it is per cent, and so may be shown as a fraction.
        is_percent: bool,
    },
    /// A list, a column or a text.
    Series(Series),
    /// Which of several messages is given, in any words.
    Verdict(usize),
    /// Rows of signs, whose blanks count.
    Figure(Vec<String>),
    /// A player, from 0, who may be shown by name or by number.
    Player(usize),
    /// What a player is called, letter for letter.
    Name(String),
    /// Which letters of [`Terms::word`] show.
    Mask(Vec<bool>),
    /// A list of letters in any order.
    Letters {
        /// Those that it must hold.
        required: Vec<char>,
        /// Others that it may hold.
        allowed: Vec<char>,
    },
    /// A drawing that changes with each level.
    Drawing {
        /// From 0.
        level: u32,
        /// The stroke that each level adds, where the rules say.
        strokes: Vec<Stroke>,
    },
    /// Words of the program's choosing that set this turn apart. The field is their kind of label.
    Message(&'static str),
    /// The line just typed can no longer be read on the screen when the next is.
    OffScreen,
}

/// Whether a fact has to be shown in a turn. Wherever it is shown, it must be right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Due {
    /// It has to.
    Always,
    /// It has to if the program shows it in most such turns.
    IfHabit,
    /// It need not.
    Never,
}

/// What a fact or an ending means for the mark.
#[derive(Clone, Copy, Debug)]
pub struct Stake {
    /// The criterion that is lost if it is wrong.
    pub criterion: &'static Criterion,
    /// A more basic criterion. Once that is lost, getting this wrong costs nothing more.
    pub base: Option<&'static Criterion>,
    /// The criteria that getting it right puts to the test.
    pub proves: [Option<&'static Criterion>; 2],
}

impl Stake {
    /// Getting it wrong loses `criterion`, and getting it right proves nothing.
    pub fn risks(criterion: &'static Criterion) -> Stake {
        Stake {
            criterion,
            base: None,
            proves: [None; 2],
        }
    }

    /// It is a test of `criterion`, either way.
    pub fn tests(criterion: &'static Criterion) -> Stake {
        Stake::risks(criterion).proving(criterion)
    }

    /// Getting it right also proves `criterion`.
    #[must_use]
    pub fn proving(self, criterion: &'static Criterion) -> Stake {
        Stake {
            proves: [Some(criterion), self.proves[0]],
            ..self
        }
    }

    /// A mistake in `base` would get it wrong too.
    #[must_use]
    pub fn resting_on(self, base: &'static Criterion) -> Stake {
        Stake {
            base: Some(base).filter(|base| *base != self.criterion),
            ..self
        }
    }
}

/// One fact in one turn.
#[derive(Clone, Debug)]
pub struct Fact {
    /// Which.
    pub spec: &'static FactSpec,
    /// Its true value.
    pub value: Value,
    /// What it means for the mark.
    pub stake: Stake,
    /// Whether it has to be shown.
    pub due: Due,
    /// How many more lines may be typed before it is shown.
    pub within: usize,
    /// Why it has this value. Empty unless explanations were asked for.
    pub why: Text,
}

impl Fact {
    /// A fact that has to be shown at once.
    pub fn new(spec: &'static FactSpec, value: Value, stake: Stake, why: Text) -> Fact {
        Fact {
            spec,
            value,
            stake,
            due: Due::Always,
            within: 0,
            why,
        }
    }
}

/// What follows one typed line.
#[derive(Clone, Debug)]
pub struct Truth {
    /// What is shown, with causes before their effects.
    pub facts: Vec<Fact>,
    /// Whether the game ends here.
    pub outcome: Outcome,
    /// What ending here, or going on, means for the mark.
    pub course: Stake,
    /// Why the game ends here, or goes on. Empty unless explanations were asked for.
    pub why: Text,
    /// How many more lines the program may take before it ends.
    pub grace: usize,
    /// Whether the line was one to refuse. Dying on it is then a wrong answer, and not a crash.
    pub is_bad_input: bool,
    /// Whether the text leaves open how the game goes from here, so that a program that says
    /// something new may be taking a way of its own.
    pub is_unsure: bool,
    /// Which secret the line was scored against.
    pub scored_against: Option<usize>,
    /// Whether ending here shows that the line was that secret.
    pub reveals_secret: bool,
}

impl Truth {
    /// A turn with nothing to show, after which the game goes on.
    pub fn new(course: Stake) -> Truth {
        Truth {
            facts: Vec::new(),
            outcome: Outcome::Unfinished,
            course,
            why: Text::default(),
            grace: 0,
            is_bad_input: false,
            is_unsure: false,
            scored_against: None,
            reveals_secret: false,
        }
    }

    /// Whether a program would print the same for both.
    pub fn shows_the_same_as(&self, other: &Truth) -> bool {
        let is_same =
            |(ours, theirs): (&Fact, &Fact)| ours.value == theirs.value && ours.due == theirs.due;
        self.outcome == other.outcome
            && self.facts.len() == other.facts.len()
            && self.facts.iter().zip(&other.facts).all(is_same)
    }
}

/// The words that were given to a program in one game, and so are not its own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    /// What each player may be called.
    pub names: Vec<Vec<String>>,
    /// The word that masks hide, in lower case.
    pub word: Option<String>,
}
