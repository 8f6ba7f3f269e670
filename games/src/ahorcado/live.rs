//! Playing Ahorcado against a live program.

use alloc::collections::VecDeque;

use super::games::CONSONANTS;
use super::read::{Reading, opens_with_screen};
use crate::prelude::*;
use crate::reading::cues::{LOSE, WIN};
use crate::{Dialogue, Plan, Player};

/// Types the word and then the guesses of a plan.
pub(super) struct Guesser {
    lines: VecDeque<String>,
}

impl Guesser {
    pub fn new(plan: &Plan) -> Guesser {
        let (secret, guesses) = (plan.inputs.one("secret").unwrap_or_default(), plan.inputs.list("guesses"));
        let mut lines: VecDeque<String> =
            core::iter::once(secret).chain(guesses.iter().map(|guess| &**guess)).map(String::from).collect();
        // A game that is not solved may outlast its plan, by another reading or by a wrong limit.
        if guesses.last().is_none_or(|last| last != secret && last != "*") {
            let misses = CONSONANTS.chars().filter(|letter| !secret.contains(*letter)).map(String::from);
            lines.extend(misses.filter(|miss| guesses.iter().all(|guess| guess != miss)).take(5));
        }
        Guesser { lines }
    }
}

impl Player for Guesser {
    fn next_move(&mut self, dialogue: &Dialogue) -> Option<String> {
        let has_own_word = dialogue.turns.is_empty() && opens_with_screen(&dialogue.opening);
        if has_own_word || self.sees_the_end(dialogue) { None } else { self.lines.pop_front() }
    }

    fn is_in_mid_move(&self, dialogue: &Dialogue) -> bool {
        dialogue.turns.last().is_some_and(|turn| turn.typed.normal() == "*")
    }

    fn sees_the_end(&self, dialogue: &Dialogue) -> bool {
        let may_close =
            dialogue.latest().iter().any(|line| line.has(WIN | LOSE)) && !self.is_in_mid_move(dialogue);
        may_close
            && Reading::new(dialogue)
                .screens
                .iter()
                .skip(1)
                .next_back()
                .is_some_and(|screen| screen.closing.says.is_some() && !screen.closing.asks_letter)
    }
}
