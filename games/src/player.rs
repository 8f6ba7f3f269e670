//! Playing against a live program.

use crate::prelude::*;
use crate::{Dialogue, Inputs};

/// A game to play against a program.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// What it tests, fit for a file name.
    pub name: String,
    /// The scenario. A player adapts it to what the program shows.
    pub inputs: Inputs<'static>,
    /// A departure from the scenario that only a live game can have. The game gives it its meaning;
    /// 0 is none.
    pub twist: u8,
    /// The source of the player's own choices.
    pub seed: u64,
    /// Whether it goes beyond what the text spells out, so that an unreadable dialogue is passed over.
    pub optional: bool,
}

impl Plan {
    /// A scenario to be played as it is.
    pub fn new(name: &str, inputs: Inputs<'static>) -> Plan {
        Plan { name: name.into(), inputs, ..Plan::default() }
    }
}

/// Chooses the moves of one game.
pub trait Player {
    /// The next line to type to a program that is waiting, or none if the game is over or the
    /// plan is used up.
    fn next_move(&mut self, dialogue: &Dialogue) -> Option<String>;

    /// Whether the dialogue shows the end of the game, so that no further question needs an answer.
    fn sees_the_end(&self, dialogue: &Dialogue) -> bool;

    /// Whether the last line only began a move, so that whatever is asked next is the rest of it.
    fn is_in_mid_move(&self, _dialogue: &Dialogue) -> bool {
        false
    }
}
