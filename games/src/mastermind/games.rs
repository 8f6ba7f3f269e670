//! Games of Mastermind to play: generated ones, the built-in suite, and a player that needs no
//! knowledge of the program's secret.

use alloc::collections::{BTreeSet, VecDeque};

use super::faults::{COUNTS_NOT_RESET, COUNTS_SWAPPED, EXACT_COUNTED_TWICE, Faulty, SECRET_REPEATS};
use super::judge::{Reading, case};
use super::rules::{Laws, Rules};
use crate::codes::code::{Code, Counts};
use crate::prelude::*;
use crate::{Dialogue, Faults, Hypothesis, Inputs, Options, Plan, Player, Rng};

/// With the generated games, enough secrets to tell a digit that is never drawn from bad luck.
const GAMES: u64 = 36;
const LONGEST_GAME: usize = 24;

/// The twist of a plan that pins the secret down and tries near misses before it wins. A win on a
/// guess that is still possible fits some secret, so only this catches a program that wins early.
const TEASE: u8 = 1;

fn scenario(secret: Code, mut guesses: Vec<Code>) -> Inputs<'static> {
    guesses.retain(|guess| *guess != secret);
    guesses.push(secret);
    Inputs::default().with("secret", [secret]).with("guesses", guesses)
}

/// A guess with one digit twice or, one time in three, nothing else.
fn with_repeats(rng: &mut Rng, like: Code) -> Code {
    let digits: Vec<u8> = like.digits().collect();
    let (digit, position) = (rng.pick(&digits), rng.below(digits.len()));
    if rng.one_in(3) { digits.iter().map(|_| digit).collect() } else { like.with(position, digit) }
}

pub(super) fn generate(rng: &mut Rng, rules: &Rules) -> Inputs<'static> {
    let secret = rules.space.draw(rng);
    let mut guesses: Vec<Code> = (0..rng.below(4)).map(|_| rules.space.draw(rng)).collect();
    if rng.one_in(3) {
        guesses.push(with_repeats(rng, secret));
    }
    guesses.extend(rules.space.near_misses(secret, rng).into_iter().filter(|_| rng.one_in(2)));
    scenario(secret, guesses)
}

pub(super) fn suite(rules: &Rules) -> Vec<Plan> {
    let (space, mut rng) = (rules.space, Rng::new(0, 0));
    let sample =
        ["1234", "5678", "1590", "2960", "0963", "9460"].iter().filter_map(|guess| space.parse(guess));
    let secret = space.parse("6940").unwrap_or_else(|| space.draw(&mut rng));
    let lowest: Code = space.allowed().take(space.length.into()).collect();
    let absent = space.allowed().find(|digit| !secret.holds(*digit));
    let one_off =
        [0, usize::from(space.length) - 1].into_iter().filter_map(|at| Some(secret.with(at, absent?)));
    let mut plans = vec![
        Plan::new("sample", scenario(secret, sample.collect())),
        Plan::new("lowest-digits", scenario(secret, vec![lowest])),
        Plan::new("near-misses", scenario(secret, one_off.chain([secret.rotated()]).collect())),
    ];
    for number in 4..=GAMES {
        let mut repeating = || {
            let like = space.draw(&mut rng);
            with_repeats(&mut rng, like)
        };
        let (name, twist, guesses) = match number % 6 {
            0 => ("repeats", 0, vec![repeating(), repeating()]),
            1 | 3 | 4 => ("pin-down", TEASE, Vec::new()),
            _ => ("search", 0, Vec::new()),
        };
        let inputs = Inputs::default().with("secret", [secret]).with("guesses", guesses);
        plans.push(Plan { twist, ..Plan::new(&format!("{name}-{number}"), inputs) });
    }
    plans
}

/// Plays a plan's guesses, then guesses that fit the answers so far, until the game is won.
pub(super) struct Codebreaker {
    rules: Rules,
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
        loop {
            let hypothesis = self.hypotheses.front()?;
            let mut candidates = case(&Faulty::new(hypothesis), &reading.clues(hypothesis)).candidates();
            candidates.retain(|candidate| reading.turns.iter().all(|(guess, _)| *guess != Some(*candidate)));
            if !candidates.is_empty() {
                return Some(candidates);
            }
            self.hypotheses.pop_front();
        }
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
