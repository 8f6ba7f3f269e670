//! Working out a secret code from the answers to its guesses.
//!
//! Where the places of the two counts are not known yet, they are searched together with the secret:
//! a secret fits if the counts that it would give are the values of some two addresses.

use std::collections::BTreeSet;

use arbitro_games::{Code, Codebook, Counts};

use crate::read::{Grip, Key, KeyMap, Reply};

/// A value in each of the first answers, four bits to each.
pub type Series = u128;
const LONGEST_SERIES: usize = 32;

#[derive(Clone, Copy)]
pub struct Clue<'a> {
    pub guess: Code,
    pub reply: &'a Reply,
    /// Whether the answer may be something other than the usual counts.
    pub is_open: bool,
}

fn packed(value: i64, position: usize) -> Series {
    (value.clamp(0, 15) as Series) << (4 * position)
}

/// What each address shows in the answers that are not open. Where it is absent it shows 0.
/// With `as_steps`, each value is taken less the one before it.
pub fn observed(clues: &[Clue<'_>], as_steps: bool) -> KeyMap<Series> {
    let (mut series, mut before) = (KeyMap::<Series>::default(), KeyMap::<i64>::default());
    for (position, clue) in clues.iter().enumerate().take(LONGEST_SERIES) {
        for sighting in &clue.reply.numbers {
            let base = if as_steps {
                before.insert(sighting.address, sighting.value).unwrap_or(0)
            } else {
                0
            };
            if !clue.is_open {
                *series.entry(sighting.address).or_default() |=
                    packed(sighting.value.saturating_sub(base), position);
            }
        }
    }
    series
}

/// Some series, indexed so that a secret can be ruled out at its first wrong answer.
pub struct Sieve([[u128; 16]; LONGEST_SERIES]);

impl Sieve {
    pub fn new(all: &BTreeSet<Series>) -> Sieve {
        let mut sieve = [[0; 16]; LONGEST_SERIES];
        for (series, bit) in all.iter().zip((0..u128::BITS).cycle()) {
            sieve.iter_mut().zip(0..).for_each(|(values, position)| {
                values[(series >> (4 * position) & 15) as usize] |= 1 << bit
            });
        }
        Sieve(sieve)
    }

    /// A bit for each series that has `value` in the answer at `position`.
    pub fn showing(&self, position: usize, value: u32) -> u128 {
        self.0
            .get(position)
            .map_or(u128::MAX, |values| values[value.min(15) as usize])
    }
}

/// The counts in place, in another place and in all that `secret` gives in those answers.
pub fn traced(book: &dyn Codebook, secret: Code, clues: &[Clue<'_>]) -> [Series; 3] {
    let (mut series, mut counts) = ([0; 3], Counts::default());
    for (position, clue) in clues.iter().enumerate().take(LONGEST_SERIES) {
        counts = book.answer(secret, clue.guess, counts).0;
        let values = [
            counts.exact,
            counts.misplaced,
            counts.exact + counts.misplaced,
        ];
        for (series, value) in series.iter_mut().zip(values).filter(|_| !clue.is_open) {
            *series |= packed(value.into(), position);
        }
    }
    series
}

/// The secrets that explain the most answers.
#[derive(Debug, Default)]
pub struct Solution {
    pub secret: Code,
    /// Whether the program printed it at the end.
    pub is_told: bool,
    /// For each number of answers from 0, how many secrets explain that many.
    pub candidates: Vec<usize>,
    /// Whether the last answer has counts that say that its guess was wrong.
    pub scores_a_miss: bool,
}

impl Solution {
    /// How many secrets explain every answer.
    pub fn fitting(&self) -> usize {
        self.candidates.last().copied().unwrap_or(0)
    }
}

/// The two counts of an answer, read at those of their `places` that hold as firmly as `grip`.
fn shown(reply: &Reply, places: [&[Key]; 2], grip: Grip) -> Option<Counts> {
    let at = |place: &Key| {
        reply
            .number_at(*place)
            .filter(|seen| seen.grip >= grip)
            .map(|seen| seen.value as u32)
    };
    let [exact, misplaced] = places.map(|places| places.iter().take(24).find_map(at));
    exact.or(misplaced).map(|_| Counts {
        exact: exact.unwrap_or(0),
        misplaced: misplaced.unwrap_or(0),
    })
}

/// Of the secrets that do best, takes one on which the last guess wins only if the game `has_ended`,
/// and that is not the last guess itself.
pub fn solve(
    book: &dyn Codebook,
    clues: &[Clue<'_>],
    places: [&[Key]; 2],
    has_ended: bool,
) -> Solution {
    let is_placed = places.iter().any(|places| !places.is_empty());
    let is_same = |shown: Counts, due: Counts| {
        (places[0].is_empty() || shown.exact == due.exact)
            && (places[1].is_empty() || shown.misplaced == due.misplaced)
    };
    // The words that end a game may put another number where a count loosely was.
    let grip = |number: usize| {
        if has_ended && number == clues.len() {
            Grip::Firm
        } else {
            Grip::Count
        }
    };
    let answers: Vec<_> = clues
        .iter()
        .zip(1..)
        .map(|(clue, number)| shown(clue.reply, places, grip(number)))
        .collect();
    let loosely: Vec<Clue<'_>> = clues
        .iter()
        .zip(1..)
        .map(|(clue, number)| Clue {
            is_open: clue.is_open || has_ended && number == clues.len(),
            ..*clue
        })
        .collect();
    let sieve = Sieve::new(
        &observed(if is_placed { &[] } else { &loosely }, false)
            .into_values()
            .chain([0])
            .collect(),
    );
    // A program that ends a lost game may say what the secret was.
    let last = clues
        .last()
        .filter(|_| has_ended)
        .into_iter()
        .flat_map(|last| &last.reply.numbers);
    let width = usize::from(book.space().length);
    let told: Vec<Code> = last
        .filter(|seen| (seen.spot.end - seen.spot.start) as usize == width && width > 2)
        .filter_map(|seen| book.space().parse(&format!("{:0width$}", seen.value)))
        .collect();
    let (mut candidates, mut best) = (vec![0; clues.len() + 1], None);
    book.space().each(&mut |secret| {
        let (mut counts, mut wins, mut alive) = (Counts::default(), false, [u128::MAX; 2]);
        let is_explained = |position: &usize| {
            let (clue, answer, was_won) = (&loosely[*position], answers[*position], wins);
            (counts, wins) = book.answer(secret, clue.guess, counts);
            if !is_placed && !clue.is_open {
                alive = [
                    alive[0] & sieve.showing(*position, counts.exact),
                    alive[1] & sieve.showing(*position, counts.misplaced),
                ];
            }
            let is_free =
                answer.is_none() && (clue.is_open || has_ended && position + 1 == clues.len());
            !was_won
                && !alive.contains(&0)
                && (is_free || is_same(answer.unwrap_or_default(), counts))
        };
        let explained = (0..clues.len()).take_while(is_explained).count();
        candidates[..=explained]
            .iter_mut()
            .for_each(|count| *count += 1);
        let is_last_guess = clues.last().is_some_and(|last| last.guess == secret);
        best = best.max(Some((
            explained,
            told.contains(&secret),
            !is_last_guess,
            wins == has_ended,
            std::cmp::Reverse(secret),
        )));
    });
    let scores_a_miss = answers
        .last()
        .copied()
        .flatten()
        .is_some_and(|last| last.exact < book.space().length.into());
    let secret = best.map(|best| best.4.0).unwrap_or_default();
    Solution {
        secret,
        is_told: told.contains(&secret),
        candidates,
        scores_a_miss,
    }
}
