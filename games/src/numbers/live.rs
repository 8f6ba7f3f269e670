//! Playing Numbers against a live program.

use alloc::collections::VecDeque;

use super::games::{PROBES, probe};
use super::read::{Reading, asks_count};
use super::rules::Rules;
use crate::prelude::*;
use crate::reading::lines::last_worded;
use crate::{Dialogue, Plan, Player};

/// Types for every player: their number, their secrets, then the guesses.
pub(super) struct Guessers {
    rules: Rules,
    players: usize,
    /// Whether to give the number of players even if nothing seems to ask for it.
    insists: bool,
    lines: VecDeque<String>,
}

impl Guessers {
    pub fn new(plan: &Plan, rules: Rules, manner: u8) -> Guessers {
        let mut secrets: Vec<String> =
            plan.inputs.list("secrets").iter().map(|secret| secret.to_string()).collect();
        let players = secrets.len();
        // Whoever starts, and whichever secrets the program kept, some player soon says the right one.
        let mut closing: Vec<String> =
            secrets.iter().flat_map(|secret| core::iter::repeat_n(secret.clone(), players)).collect();
        if let Some((_, player)) = usize::from(plan.twist).checked_sub(1).and_then(|index| PROBES.get(index))
        {
            let invalid = rules
                .space
                .parse(&secrets[1])
                .and_then(|like| probe(plan.twist, like.rotated(), rules.space));
            secrets.splice(*player..*player, invalid);
            // Scored as a guess, the last secret has digits in common with both of the others.
            let giveaway = rules
                .space
                .parse(&secrets[0])
                .or(rules.space.parse(&secrets[1]))
                .map(|secret| secret.rotated().to_string());
            if let Some(giveaway) = giveaway.filter(|_| secrets.len() > players) {
                closing.extend([giveaway.clone(), giveaway.clone()]);
                secrets[players] = giveaway;
            }
        }
        let guesses = plan.inputs.list("guesses").iter().map(|guess| guess.to_string());
        Guessers {
            rules,
            players,
            insists: manner == 1,
            lines: secrets.into_iter().chain(guesses).chain(closing).collect(),
        }
    }
}

impl Player for Guessers {
    fn next_move(&mut self, dialogue: &Dialogue) -> Option<String> {
        let is_asked_count =
            dialogue.turns.len() < 2 && last_worded(dialogue.latest()).is_some_and(asks_count);
        match dialogue.turns.len() {
            0 if is_asked_count || self.insists => Some(self.players.to_string()),
            // The program is for two only.
            0 if self.players > 2 => None,
            1 if is_asked_count && self.players > 2 => None,
            _ if self.sees_the_end(dialogue) => None,
            _ => self.lines.pop_front(),
        }
    }

    fn sees_the_end(&self, dialogue: &Dialogue) -> bool {
        let reading = Reading::new(dialogue, &self.rules);
        reading
            .entries
            .iter()
            .skip(self.players)
            .any(|entry| entry.answer.won.is_some() && !entry.is_complained_of)
    }
}
