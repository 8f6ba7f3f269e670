//! Playing darts against a live program.

use alloc::collections::VecDeque;

use crate::prelude::*;
use crate::reading::cues::word_value;
use crate::reading::lines::last_worded;
use crate::{Dialogue, Plan, Player};

/// Types the names and then the throws of a plan.
pub(super) struct Thrower {
    lines: VecDeque<String>,
    /// Whether to type the names the other way than the prompt suggests.
    contrary: bool,
}

impl Thrower {
    pub fn new(plan: &Plan, manner: u8) -> Thrower {
        let lines = plan.inputs.list("players").iter().chain(plan.inputs.list("throws"));
        Thrower { lines: lines.map(|line| line.to_string()).collect(), contrary: manner == 1 }
    }
}

impl Player for Thrower {
    fn next_move(&mut self, dialogue: &Dialogue) -> Option<String> {
        let line = self.lines.pop_front()?;
        let asks_for_one = || {
            last_worded(&dialogue.opening).is_some_and(|prompt| {
                let says = |number| {
                    prompt
                        .tokens
                        .iter()
                        .any(|t| t.number().or(word_value(t)) == Some(number) && !t.is_any(&["un", "una"]))
                };
                says(1) && !says(2) && !prompt.has_word(&["nombres", "jugadores", "names"])
            })
        };
        if dialogue.turns.is_empty() && asks_for_one() == self.contrary {
            return Some(format!("{line} {}", self.lines.pop_front()?));
        }
        Some(line)
    }

    /// Throws typed after the end do no harm, since nothing after it is judged.
    fn sees_the_end(&self, _: &Dialogue) -> bool {
        false
    }
}
