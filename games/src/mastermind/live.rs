//! Playing Mastermind against a live program, with no knowledge of its secret.

use alloc::collections::{BTreeSet, VecDeque};

use super::faults::{COUNTS_NOT_RESET, COUNTS_SWAPPED, EXACT_COUNTED_TWICE, Faulty, SECRET_REPEATS};
use super::games::TEASE;
use super::judge::{Reading, case};
use super::rules::{Laws, Rules};
use crate::codes::code::{Code, Counts};
use crate::codes::deduce::Clue;
use crate::prelude::*;
use crate::{Dialogue, Faults, Hypothesis, Options, Plan, Player, Rng};

const LONGEST_GAME: usize = 24;
/// So many guesses in a row with nothing in common with the secret are no longer believable.
const MOST_UNCLEAR_TURNS: usize = 8;

/// Plays a plan's guesses, then guesses that fit the answers so far, until the game is won.
pub(super) struct Codebreaker {
    rules: Rules,
    right: Hypothesis,
    rng: Rng,
    planned: VecDeque<Code>,
    teases: bool,
    /// The rules that the answers may follow, the likeliest first. Those ruled out are dropped, so
    /// that a program with a known fault can still be played to its end.
    hypotheses: VecDeque<Hypothesis>,
}

impl Codebreaker {
    pub fn new(plan: &Plan, options: &Options) -> Codebreaker {
        let rules = Rules::new(options);
        let mut fault_sets = vec![Faults::default()];
        for fault in [&EXACT_COUNTED_TWICE, &COUNTS_SWAPPED, &SECRET_REPEATS, &COUNTS_NOT_RESET] {
            let others: Vec<Faults> =
                fault_sets.iter().filter(|set| set.iter().count() < 2).cloned().collect();
            fault_sets
                .extend(others.iter().flat_map(|set| (0..fault.forms).map(|form| set.with(fault, form))));
        }
        fault_sets.sort_by_key(|set| set.iter().count());
        let readings = options.readings(super::INFO.options);
        let hypotheses = fault_sets.iter().flat_map(|faults| {
            readings.iter().map(|options| Hypothesis { options: options.clone(), faults: faults.clone() })
        });
        Codebreaker {
            right: Hypothesis::right(options.clone()),
            rng: Rng::new(plan.seed, 0),
            planned: plan
                .inputs
                .list("guesses")
                .iter()
                .filter_map(|guess| rules.well_formed(guess))
                .collect(),
            teases: plan.twist == TEASE,
            hypotheses: hypotheses.collect(),
            rules,
        }
    }

    fn candidates(&mut self, reading: &Reading<'_>) -> Option<Vec<Code>> {
        let untried = |hypothesis: &Hypothesis, clues: &[Clue]| {
            let mut candidates = case(&Faulty::new(hypothesis), clues).candidates();
            candidates.retain(|candidate| reading.turns.iter().all(|(guess, _)| *guess != Some(*candidate)));
            Some(candidates).filter(|candidates| !candidates.is_empty())
        };
        while let Some(hypothesis) = self.hypotheses.front() {
            if let Some(candidates) = untried(hypothesis, &reading.clues(hypothesis)) {
                return Some(candidates);
            }
            let refuted = reading.scoring(hypothesis);
            while self.hypotheses.front().is_some_and(|next| reading.scoring(next) == refuted) {
                self.hypotheses.pop_front();
            }
        }
        // Most unknown bugs spare the digits in place. Going by those alone still reaches the win,
        // so that the program earns the criteria that it meets.
        self.teases = false;
        let mut clues = reading.clues(&self.right);
        clues
            .iter_mut()
            .flat_map(|clue| &mut clue.claim)
            .for_each(|claim| claim.misplaced.otherwise = u16::MAX);
        untried(&self.right, &clues)
    }

    /// A guess that cannot be the secret and yet tells the most candidates apart.
    fn probe(&mut self, candidates: &[Code]) -> Option<Code> {
        let space = self.rules.space;
        let guesses: Vec<Code> =
            (0..40).map(|_| space.draw(&mut self.rng)).filter(|guess| !candidates.contains(guess)).collect();
        let groups = |guess: &Code| {
            let answers =
                candidates.iter().map(|secret| self.rules.answer(*secret, *guess, Counts::default()).0);
            answers.map(|counts| (counts.exact, counts.misplaced)).collect::<BTreeSet<_>>().len()
        };
        guesses
            .into_iter()
            .map(|guess| (groups(&guess), guess))
            .max()
            .filter(|(groups, _)| *groups > 1)
            .map(|(_, guess)| guess)
    }
}

impl Player for Codebreaker {
    fn next_move(&mut self, dialogue: &Dialogue) -> Option<String> {
        let reading = Reading::new(dialogue, &self.rules);
        let unanswered = reading
            .turns
            .iter()
            .filter(|(guess, answer)| guess.is_some_and(|guess| !guess.has_repeats()) && !answer.scores());
        let has_scored = reading.turns.iter().any(|(_, answer)| answer.scores());
        let unanswered = unanswered.filter(|(_, answer)| {
            !answer.may_mean_nothing || !has_scored && reading.turns.len() >= MOST_UNCLEAR_TURNS
        });
        if reading.is_over() || reading.turns.len() >= LONGEST_GAME || unanswered.count() >= 2 {
            return None;
        }
        if let Some(guess) = self.planned.pop_front() {
            return Some(guess.to_string());
        }
        let candidates = self.candidates(&reading)?;
        let guess = match candidates[..] {
            [secret] if self.teases => {
                self.teases = false;
                self.planned = self.rules.space.near_misses(secret, &mut self.rng).into();
                self.rng.shuffle(self.planned.make_contiguous());
                self.planned.pop_front()
            }
            _ if self.teases && candidates.len() <= 200 => self.probe(&candidates),
            _ => None,
        };
        Some(guess.unwrap_or_else(|| self.rng.pick(&candidates)).to_string())
    }

    fn sees_the_end(&self, dialogue: &Dialogue) -> bool {
        Reading::new(dialogue, &self.rules).is_over()
    }
}
