//! A route: how one program is answered, and how its moves are typed.

use std::collections::BTreeMap;

use crate::read::Key;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    /// The teacher's lines, typed before anything else.
    pub opening: Vec<String>,
    /// Which of the game's ways of typing the lead to use.
    pub manner: u8,
    pub spelling: Spelling,
    /// The prompts that get another answer than their words suggest.
    pub answers: BTreeMap<Key, Answer>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Move,
    Line(String),
    /// As many names as this, none of which has been given yet.
    Names(usize),
    /// The last line, once more.
    Repeat,
}

/// How a code is typed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spelling {
    #[default]
    Joined,
    Parted(&'static str),
    DigitPerLine,
}

impl Spelling {
    pub const ALL: [Spelling; 4] = [
        Self::Joined,
        Self::DigitPerLine,
        Self::Parted(" "),
        Self::Parted(","),
    ];

    pub fn lines(self, code: &str) -> Vec<String> {
        let digits = || code.chars().map(String::from).collect::<Vec<_>>();
        match self {
            Spelling::Joined => vec![code.into()],
            Spelling::Parted(gap) => vec![digits().join(gap)],
            Spelling::DigitPerLine => digits(),
        }
    }
}
