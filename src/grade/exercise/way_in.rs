//! The search for how a program wants its input: extra questions, another order, another layout.
//!
//! Words only order what is tried. A way is kept if more of the truth then shows.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::io;

use super::{Paper, Take};
use crate::bind::Binding;
use crate::exercise::{Origin, Trial};
use crate::play::{Layout, Question, Way};
use crate::read::{Key, words};

/// How many inputs a way is judged by.
const PROBES: usize = 6;
/// What an extra question may want: Enter, a name, an option or a yes.
const FILLERS: [&str; 4] = ["", "Irene", "1", "s"];
const MOST_EXTRA_QUESTIONS: usize = 3;
/// Every order of so many lines is tried. Beyond that, only the one that the prompts' words suggest.
const MOST_SHUFFLED: usize = 4;
const MOST_ROUNDS: usize = 3;

/// How well some runs went. The first two are evidence; the last only guides the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    clean: usize,
    traces: usize,
    in_step: usize,
}

fn is_in_step(binding: &Binding, game: usize, take: &Take<'_>) -> bool {
    take.attempt.took_all
        && binding
            .lapses
            .iter()
            .all(|lapse| lapse.game != game || lapse.fact.is_some())
}

fn orders(count: usize) -> Vec<Vec<usize>> {
    let Some(last) = count.checked_sub(1) else {
        return vec![Vec::new()];
    };
    let with_last = |order: Vec<usize>| {
        (0..count)
            .rev()
            .map(move |at| [&order[..at], &[last], &order[at..]].concat())
    };
    orders(last).into_iter().flat_map(with_last).collect()
}

impl<'a> Paper<'a> {
    fn merit(&self, takes: &[Take<'a>]) -> Merit {
        let binding = self.bind(takes);
        Merit {
            clean: (0..takes.len())
                .filter(|game| binding.lapses.iter().all(|lapse| lapse.game != *game))
                .count(),
            traces: binding.traces,
            in_step: takes
                .iter()
                .enumerate()
                .filter(|(game, take)| is_in_step(&binding, *game, take))
                .count(),
        }
    }

    pub(super) fn find_way_in(&mut self) -> io::Result<()> {
        let trials = &self.exercise().trials;
        let is_first_of_kind = |(at, trial): &(usize, &Trial)| {
            trials[..*at]
                .iter()
                .all(|other| other.region != trial.region)
        };
        let mut ranked: Vec<(usize, &Trial)> = trials
            .iter()
            .enumerate()
            .filter(|(_, trial)| !trial.is_hidden())
            .collect();
        ranked.sort_by_key(|ranked| {
            (
                ranked.0 > 2 || ranked.1.origin == Origin::Drawn,
                !is_first_of_kind(ranked),
            )
        });
        let mut takes = Vec::new();
        for (_, trial) in ranked.into_iter().take(PROBES) {
            if !(self.entrant.is_glanced_at && takes.iter().any(Take::is_slow)) {
                self.take_all(&self.way, &mut takes, [Cow::Borrowed(trial)])?;
            }
        }
        self.takes = takes;
        for _ in 0..MOST_ROUNDS {
            if self.entrant.is_glanced_at || !self.improve()? {
                break;
            }
        }
        Ok(())
    }

    /// Takes every trial, and mends the way where some later one meets a new question.
    pub(super) fn take_every(&mut self, trials: &[Cow<'a, Trial>]) -> io::Result<Binding> {
        for round in 1.. {
            let mut takes = std::mem::take(&mut self.takes);
            let probed = takes.len();
            self.take_all(&self.way, &mut takes, trials.iter().cloned())?;
            self.takes = takes;
            let binding = self.bind_fairly();
            let is_troubled = |game: &usize| {
                !is_in_step(&binding, *game, &self.takes[*game])
                    && binding.lapses.iter().any(|lapse| lapse.game == *game)
            };
            let troubled = (0..self.takes.len())
                .find(is_troubled)
                .filter(|game| *game >= probed && round < MOST_ROUNDS);
            let Some(troubled) = troubled else {
                return Ok(binding);
            };
            let probes = self.takes[..probed]
                .iter()
                .chain([&self.takes[troubled]])
                .cloned()
                .collect();
            let all = std::mem::replace(&mut self.takes, probes);
            if !self.improve()? {
                self.takes = all;
                return Ok(binding);
            }
        }
        Ok(Binding::default())
    }

    /// Tries the ways that are one step from this one. Returns whether one did better.
    fn improve(&mut self) -> io::Result<bool> {
        let (binding, merit) = (self.bind(&self.takes), self.merit(&self.takes));
        let is_spoilt = |game: &usize| binding.lapses.iter().any(|lapse| lapse.game == *game);
        let spoilt = (0..self.takes.len())
            .filter(is_spoilt)
            .min_by_key(|game| is_in_step(&binding, *game, &self.takes[*game]));
        let Some(spoilt) = spoilt
            .filter(|_| !self.takes.iter().any(Take::is_slow))
            .map(|game| self.takes[game].clone())
        else {
            return Ok(false);
        };
        let mut search = Search {
            alone: self.merit(std::slice::from_ref(&spoilt)),
            trial: spoilt.trial.clone(),
            took_all: spoilt.attempt.took_all,
            merit,
            best: None,
            asks_more: false,
            is_over: false,
        };
        let heeding = Way {
            heeds_words: true,
            ..self.way.clone()
        };
        // A loop, or a program that still waits, may have spent a value on an extra question and not show it.
        let may_hide_one = self.exercise().key.has_flow
            || self.takes.iter().any(|take| take.attempt.stop.is_none());
        let is_lost = merit.in_step < self.takes.len() || merit.traces == 0 || may_hide_one;
        if is_lost {
            let first = search
                .consider(self, heeding.clone())?
                .unwrap_or_else(|| spoilt.attempt.asked.clone());
            for filler in FILLERS {
                let with = |way: &Way, key: Key| {
                    let mut way = way.clone();
                    way.asides.insert(key, filler.into());
                    way
                };
                let (mut way, mut asked) = (heeding.clone(), first.clone());
                for _ in 0..MOST_EXTRA_QUESTIONS {
                    let Some(next) = asked
                        .iter()
                        .find(|question| question.took_input && question.key != 0)
                    else {
                        break;
                    };
                    way = with(&way, next.key);
                    asked = search.consider(self, way.clone())?.unwrap_or_default();
                }
                let mut later: Vec<Key> = Vec::new();
                for question in first
                    .iter()
                    .filter(|question| question.key != 0 && !question.reads_as_extra)
                    .skip(1)
                {
                    later.extend(
                        (!later.contains(&question.key) && question.key != first[0].key)
                            .then_some(question.key),
                    );
                }
                for key in later.into_iter().take(MOST_EXTRA_QUESTIONS + 1) {
                    search.consider(self, with(&heeding, key))?;
                }
            }
        }
        if 2 * merit.clean < self.takes.len() {
            let lines = &spoilt.trial.lines;
            let is_numeric = lines.iter().all(|line| !line.contains(char::is_alphabetic));
            let joins = !self.exercise().key.has_flow
                && is_numeric
                && lines
                    .iter()
                    .flat_map(|line| line.split_whitespace())
                    .count()
                    > 1;
            let splits = lines
                .iter()
                .any(|line| line.trim().contains([' ', ',', ';']));
            let layouts = [
                (Layout::OnePerLine, splits),
                (Layout::Joined(" "), joins),
                (Layout::Joined(","), joins),
            ];
            for (layout, _) in layouts
                .into_iter()
                .filter(|(_, applies)| *applies && is_lost)
            {
                search.consider(
                    self,
                    Way {
                        layout,
                        ..self.way.clone()
                    },
                )?;
            }
            for order in self.other_orders() {
                search.consider(
                    self,
                    Way {
                        order,
                        ..self.way.clone()
                    },
                )?;
            }
        }
        if search.best.is_none()
            && self.way.synonyms.is_empty()
            && (2 * merit.clean <= self.takes.len() || !self.shares_codes())
        {
            for synonyms in self.exercise().synonyms(&self.entrant.code) {
                search.consider(
                    self,
                    Way {
                        synonyms,
                        ..self.way.clone()
                    },
                )?;
            }
        }
        self.asks_more |= search.asks_more && search.best.is_none();
        let Some((mut way, takes)) = search.best else {
            return Ok(false);
        };
        // A last pause must not swallow a value when the program ends too soon.
        let asked = || takes.iter().flat_map(|take| &take.attempt.asked);
        let is_last_pause = |question: &&Question| {
            question.key != 0
                && !question.reads_as_extra
                && asked().all(|other| other.key != question.key || !other.took_input)
        };
        asked()
            .filter(is_last_pause)
            .for_each(|pause| _ = way.asides.entry(pause.key).or_default());
        (self.way, self.takes) = (way, takes);
        Ok(true)
    }

    /// The words with which the solution and the program ask for each of the lines that always come first.
    fn first_prompts(&self) -> Vec<[Vec<String>; 2]> {
        let (exercise, Some(take)) = (self.exercise(), self.takes.first()) else {
            return Vec::new();
        };
        let shortest = exercise
            .trials
            .iter()
            .map(|trial| trial.lines.len())
            .min()
            .unwrap_or(0);
        let theirs = take
            .attempt
            .asked
            .iter()
            .filter(|question| question.took_input)
            .map(|question| question.words.clone());
        let ours = (0..shortest).map(|at| words::of_text(exercise.prompt(&take.trial, at)));
        let mut pairs: Vec<[Vec<String>; 2]> = ours
            .zip(theirs.chain(std::iter::repeat(Vec::new())))
            .map(Into::into)
            .collect();
        // A loop's prompt keeps its place.
        let in_loop = |at: &usize| {
            exercise.key.has_flow
                && exercise.trials.iter().any(|trial| {
                    (at + 1..trial.lines.len())
                        .any(|later| words::of_text(exercise.prompt(trial, later)) == pairs[*at][0])
                })
        };
        pairs.truncate((0..pairs.len()).find(in_loop).unwrap_or(pairs.len()));
        pairs
    }

    /// How the prompts' words bear out an order, against the solution's own.
    pub(super) fn support(&self, order: &[usize]) -> Ordering {
        let pairs = self.first_prompts();
        let shared = |(theirs, ours): (usize, usize)| {
            pairs
                .get(ours)
                .zip(pairs.get(theirs))
                .map_or(0, |(ours, theirs)| words::shared(&ours[0], &theirs[1]))
        };
        let total =
            |order: &mut dyn Iterator<Item = usize>| order.enumerate().map(shared).sum::<usize>();
        total(&mut order.iter().copied()).cmp(&total(&mut (0..order.len())))
    }

    fn other_orders(&self) -> Vec<Vec<usize>> {
        let pairs = self.first_prompts();
        let mut by_words: Vec<usize> = Vec::new();
        for (position, [_, theirs]) in pairs.iter().enumerate() {
            let free = (0..pairs.len()).filter(|at| !by_words.contains(at));
            by_words.extend(
                free.max_by_key(|at| (words::shared(&pairs[*at][0], theirs), *at == position)),
            );
        }
        let mut found = vec![by_words];
        found.extend(
            orders(pairs.len())
                .into_iter()
                .filter(|_| pairs.len() <= MOST_SHUFFLED),
        );
        found.retain(|order| {
            !order.is_sorted() && self.support(order) != Ordering::Less && self.way.order.is_empty()
        });
        found
    }

    /// Whether the program is seen to take the solution's words for its choices.
    pub(super) fn shares_codes(&self) -> bool {
        self.way.synonyms.is_empty() && self.exercise().shares_codes(&self.entrant.code)
    }

    /// Whether a prompt that reads like one of the solution's was given something else.
    pub(super) fn has_doubtful_aside(&self) -> bool {
        let is_doubtful = |question: &Question| {
            self.way.asides.contains_key(&question.key)
                && !question.is_after_input
                && !question.reads_as_extra
                && words::shared(&question.words, &self.examiner.prompts) > 0
        };
        self.takes
            .iter()
            .flat_map(|take| &take.attempt.asked)
            .any(is_doubtful)
    }
}

struct Search<'a> {
    /// An input that went wrong, and how it did by itself. A way must first do better on that.
    trial: Cow<'a, Trial>,
    alone: Merit,
    took_all: bool,
    merit: Merit,
    best: Option<(Way, Vec<Take<'a>>)>,
    asks_more: bool,
    is_over: bool,
}

impl<'a> Search<'a> {
    /// Returns the prompts that the way met, if it was tried.
    fn consider(&mut self, paper: &Paper<'a>, way: Way) -> io::Result<Option<Vec<Question>>> {
        if self.is_over || way == paper.way {
            return Ok(None);
        }
        let mut takes = vec![paper.take(&way, self.trial.clone())?];
        let (asked, alone) = (takes[0].attempt.asked.clone(), paper.merit(&takes));
        self.is_over = takes[0].is_slow();
        let is_changed = takes[0]
            .attempt
            .asked
            .iter()
            .any(|question| !question.took_input)
            || way.order != paper.way.order
            || way.synonyms != paper.way.synonyms;
        let takes_less = !takes[0].attempt.took_all && self.took_all;
        let is_suggested =
            way.order != paper.way.order && paper.support(&way.order) == Ordering::Greater;
        if is_suggested
            || !takes_less && alone > self.alone
            || alone == self.alone && alone.in_step == 1 && is_changed
        {
            paper.take_all(
                &way,
                &mut takes,
                paper.takes.iter().map(|take| take.trial.clone()),
            )?;
            takes.sort_by_key(|take| {
                paper
                    .takes
                    .iter()
                    .position(|other| other.trial.lines == take.trial.lines)
            });
            let merit = paper.merit(&takes);
            let is_plain = way.asides.values().all(String::is_empty)
                && !takes
                    .iter()
                    .flat_map(|take| &take.attempt.asked)
                    .any(|question| {
                        way.asides.contains_key(&question.key)
                            && words::shared(&question.words, &paper.examiner.prompts) > 0
                    });
            let is_whole = merit.clean == takes.len();
            let shows_more = (merit.clean, merit.traces) > (self.merit.clean, self.merit.traces);
            let is_better = match (way.order != paper.way.order).then(|| paper.support(&way.order))
            {
                Some(Ordering::Greater) => shows_more || merit >= self.merit && self.best.is_none(),
                Some(_) => is_whole,
                None if way.synonyms != paper.way.synonyms => {
                    is_whole || self.merit.in_step == 0 && merit.in_step > 0
                }
                None => shows_more || is_plain && merit > self.merit,
            };
            self.asks_more |=
                !is_plain && merit.in_step == takes.len() && merit.in_step > self.merit.in_step;
            if is_better {
                (self.merit, self.best, self.is_over) = (merit, Some((way, takes)), is_whole);
            }
        }
        Ok(Some(asked))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_order_comes_once() {
        let mut orders = super::orders(3);
        orders.sort();
        assert_eq!(
            orders,
            [
                [0, 1, 2],
                [0, 2, 1],
                [1, 0, 2],
                [1, 2, 0],
                [2, 0, 1],
                [2, 1, 0]
            ]
        );
    }
}
