//! Guessing a program's secret code, with no knowledge of its wording.

use std::collections::{BTreeSet, VecDeque};

use arbitro_base::Rng;
use arbitro_games::{Code, Codebook, Counts, Plan, Space};

use crate::judge::secrets::{Clue, Series, Sieve, observed, traced};
use crate::read::{Grip, Key, KeyMap, KeySet, Reply, Row, Token, join};

const LONGEST_GAME: usize = 30;
/// With nothing to go by, this many guesses are enough to show the answers.
const BLIND_GUESSES: usize = 8;

/// What earlier games showed.
#[derive(Clone, Debug, Default)]
pub struct Lore {
    /// How often each address followed the digits in place, and the others.
    votes: [KeyMap<u32>; 2],
    /// The prompts that came only after a win, by which a win by luck is known.
    pub after_winning: KeySet,
}

/// What a candidate has to agree with. Each is tried when the one before leaves none, so that a
/// program that counts wrongly can still be played to its end.
#[derive(Clone, Copy)]
struct Tier {
    places: Places,
    needs_both_counts: bool,
    allows_repeats: bool,
}

/// Where the counts are looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Places {
    /// Where earlier games had them.
    Known,
    /// Among the numbers that every answer prints.
    Printed,
    Anywhere,
}

const fn tier(places: Places, needs_both_counts: bool, allows_repeats: bool) -> Tier {
    Tier {
        places,
        needs_both_counts,
        allows_repeats,
    }
}

const TIERS: [Tier; 8] = [
    tier(Places::Known, true, false),
    tier(Places::Printed, true, false),
    tier(Places::Anywhere, true, false),
    tier(Places::Known, true, true),
    tier(Places::Known, false, false),
    tier(Places::Known, false, true),
    tier(Places::Anywhere, false, false),
    tier(Places::Anywhere, false, true),
];

pub struct Guesser {
    book: Box<dyn Codebook>,
    rng: Rng,
    planned: VecDeque<Code>,
    teases: bool,
    guesses: Vec<Code>,
    replies: Vec<Reply>,
    tier: usize,
    /// None until the tier's codes have been listed.
    candidates: Option<Vec<Code>>,
    /// Whether the last guess was a candidate.
    was_viable: bool,
    has_won: bool,
}

impl Guesser {
    pub fn new(book: Box<dyn Codebook>, plan: &Plan, planned: &[String]) -> Guesser {
        let planned = planned
            .iter()
            .filter_map(|guess| Code::parse(guess, book.space().length))
            .collect();
        let (guesses, replies, rng) = (Vec::new(), Vec::new(), Rng::new(plan.seed, 0));
        Guesser {
            book,
            rng,
            planned,
            teases: plan.teases,
            guesses,
            replies,
            tier: 0,
            candidates: None,
            was_viable: false,
            has_won: false,
        }
    }

    fn space(&self) -> Space {
        if TIERS.get(self.tier).is_some_and(|tier| tier.allows_repeats) {
            self.book.space().with_repeats()
        } else {
            self.book.space()
        }
    }

    fn is_usual(&self, position: usize) -> bool {
        let shapes = |at: usize| self.replies[at].rows.iter().map(|row| row.shape);
        (0..self.replies.len()).any(|other| {
            other != position
                && !self.book.may_refuse(self.guesses[other])
                && shapes(other).eq(shapes(position))
        })
    }

    fn clues(&self) -> Vec<Clue<'_>> {
        let clue = |(position, reply)| {
            let guess: Code = self.guesses[position];
            let is_open = self.book.may_refuse(guess)
                && (guess.has_repeats() && !self.space().repeats || !self.is_usual(position));
            Clue {
                guess,
                reply,
                is_open,
            }
        };
        self.replies.iter().enumerate().map(clue).collect()
    }

    /// Every series that the answers show, plainly or as the steps of a running total.
    fn series(clues: &[Clue<'_>]) -> impl Iterator<Item = (Key, Series)> + use<> {
        observed(clues, false).into_iter().chain(
            observed(clues, true)
                .into_iter()
                .map(|(address, series)| (join(address, 1), series)),
        )
    }

    fn narrow(&mut self, lore: &Lore) {
        let (tier, mut candidates) = (TIERS[self.tier], self.candidates.take());
        let clues = self.clues();
        let series: Vec<(Key, Series)> = Guesser::series(&clues).collect();
        let [exact, other] = lore.votes.each_ref().map(|votes| {
            let most = votes.values().copied().max().unwrap_or(0);
            let is_printed = |address: Key| {
                clues.iter().all(|clue| {
                    clue.is_open
                        || clue
                            .reply
                            .number_at(address)
                            .is_some_and(|seen| seen.grip >= Grip::Firm)
                })
            };
            let trusted = series.iter().filter(|(address, _)| match tier.places {
                Places::Known => votes.get(address) == Some(&most),
                Places::Printed => is_printed(*address),
                Places::Anywhere => true,
            });
            let found: BTreeSet<Series> = trusted.map(|(_, series)| *series).collect();
            let may_be_silent = tier.places == Places::Anywhere || found.is_empty() && most > 0;
            found
                .into_iter()
                .chain(may_be_silent.then_some(0))
                .collect::<BTreeSet<_>>()
        });
        let sieves = [&exact, &other].map(Sieve::new);
        let fits = |secret: &Code| {
            let mut alive = [u128::MAX; 3];
            let agrees = |(position, clue): (usize, &Clue<'_>)| {
                let Counts { exact, misplaced } =
                    self.book.answer(*secret, clue.guess, Counts::default()).0;
                alive[0] &= sieves[0].showing(position, exact);
                alive[1] &= sieves[1].showing(position, misplaced);
                alive[2] &= sieves[1].showing(position, exact + misplaced);
                alive[0] != 0 && (alive[1] | alive[2] != 0 || !tier.needs_both_counts)
            };
            clues
                .iter()
                .enumerate()
                .filter(|(_, clue)| !clue.is_open)
                .all(agrees)
                && !self.guesses.contains(secret)
        };
        match &mut candidates {
            Some(candidates) => candidates.retain(fits),
            None if exact.is_empty() => candidates = Some(Vec::new()),
            None => self.space().each(&mut |code| {
                candidates
                    .get_or_insert_default()
                    .extend(fits(&code).then_some(code))
            }),
        }
        self.candidates = candidates;
    }

    /// Takes everything printed since the last guess. It may be called again as more is.
    pub fn hear(&mut self, reply: Reply, lore: &Lore) {
        let Some(last) = self.guesses.len().checked_sub(1) else {
            return;
        };
        self.replies.truncate(last);
        self.replies.push(reply);
        if self.was_viable && self.tier < TIERS.len() {
            let before = self.candidates.clone();
            self.narrow(lore);
            let length = i64::from(self.book.space().length);
            let is_score = |row: &Row| {
                let mut numbers = row.tokens.iter().filter_map(Token::number).peekable();
                let was_printed = || {
                    self.replies[..last]
                        .iter()
                        .flat_map(|reply| &reply.rows)
                        .any(|seen| seen.shape == row.shape)
                };
                numbers.peek().is_some() && numbers.all(|number| number < length) && was_printed()
            };
            let is_scored = self.replies[last]
                .rows
                .iter()
                .any(|row| row.shape != self.replies[last].prompt && is_score(row));
            self.has_won = self.candidates.as_ref().is_some_and(Vec::is_empty)
                && !self.is_usual(last)
                && !is_scored
                && last > 0;
            self.candidates = before;
        }
    }

    /// Whether the last guess must have been the secret.
    pub fn has_won(&self) -> bool {
        self.has_won
    }

    pub fn next(&mut self, lore: &Lore) -> Option<Code> {
        if self.has_won || self.guesses.len() >= LONGEST_GAME {
            return None;
        }
        while self.tier < TIERS.len() && !self.guesses.is_empty() {
            self.narrow(lore);
            if self
                .candidates
                .as_ref()
                .is_some_and(|left| !left.is_empty())
            {
                break;
            }
            (self.tier, self.candidates) = (self.tier + 1, None);
        }
        let guess = self.planned.pop_front().or_else(|| self.choose())?;
        self.was_viable = self
            .candidates
            .as_ref()
            .is_some_and(|candidates| candidates.contains(&guess));
        self.guesses.push(guess);
        Some(guess)
    }

    fn choose(&mut self) -> Option<Code> {
        let Some(candidates) = self.candidates.clone() else {
            return (self.guesses.len() < BLIND_GUESSES).then(|| {
                self.safe_guesses(&[])
                    .next()
                    .unwrap_or_else(|| self.book.space().draw(&mut self.rng))
            });
        };
        let teases = self.teases && TIERS[self.tier].needs_both_counts;
        if let ([secret], true) = (&candidates[..], teases) {
            self.teases = false;
            self.planned = self.book.space().near_misses(*secret, &mut self.rng).into();
            self.rng.shuffle(self.planned.make_contiguous());
            return self.planned.pop_front().or(Some(*secret));
        }
        let safe: Vec<Code> = candidates
            .iter()
            .copied()
            .filter(|code| !self.book.may_refuse(*code))
            .collect();
        let probes = teases && candidates.len() <= 200
            || safe.is_empty() && candidates.len() > 2 && !self.space().repeats;
        let probe = probes.then(|| self.probe(&candidates)).flatten();
        Some(probe.unwrap_or_else(|| {
            self.rng
                .pick(if safe.is_empty() { &candidates } else { &safe })
        }))
    }

    /// Random guesses that no correct program refuses, and that are not among `avoided`.
    fn safe_guesses(&mut self, avoided: &[Code]) -> std::vec::IntoIter<Code> {
        let drawn = (0..40).map(|_| self.book.space().draw(&mut self.rng));
        drawn
            .filter(|guess| !avoided.contains(guess) && !self.book.may_refuse(*guess))
            .collect::<Vec<_>>()
            .into_iter()
    }

    /// A guess that cannot be the secret and yet tells the most candidates apart.
    fn probe(&mut self, candidates: &[Code]) -> Option<Code> {
        let guesses = self.safe_guesses(candidates);
        let groups = |guess: Code| {
            let answers = candidates
                .iter()
                .take(500)
                .map(|secret| self.book.answer(*secret, guess, Counts::default()).0);
            answers
                .fold(0u128, |seen, counts| {
                    seen | 1 << (11 * counts.exact + counts.misplaced)
                })
                .count_ones()
        };
        guesses
            .map(|guess| (groups(guess), guess))
            .max()
            .filter(|(groups, _)| *groups > 1)
            .map(|(_, guess)| guess)
    }

    /// Once the game is over, notes which addresses followed the counts against the last guess.
    pub fn teach(mut self, lore: &mut Lore) {
        let Some(secret) = self.guesses.last().copied().filter(|_| self.was_viable) else {
            return;
        };
        self.replies.truncate(self.guesses.len() - 1);
        let clues = self.clues();
        let [in_place, misplaced, present] = traced(&*self.book, secret, &clues);
        // Guesses that were chosen to fit a constant would vouch for it for ever.
        let is_varied = |series: Series| {
            let mut values = (0..clues.len())
                .filter(|position| !clues[*position].is_open)
                .map(|position| series >> (4 * position) & 15);
            values
                .next()
                .is_some_and(|first| values.any(|value| value != first))
        };
        for (address, series) in Guesser::series(&clues).filter(|(_, series)| is_varied(*series)) {
            for (votes, follows) in lore
                .votes
                .iter_mut()
                .zip([series == in_place, series == misplaced || series == present])
            {
                *votes.entry(address).or_default() += u32::from(follows);
            }
        }
        lore.votes
            .iter_mut()
            .for_each(|votes| votes.retain(|_, count| *count > 0));
    }
}
