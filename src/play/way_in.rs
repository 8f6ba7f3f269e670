//! The search for a way into a program's game, scored by how much of the game binds.

use std::cmp::Reverse;
use std::io;

use arbitro_base::Outcome;

use super::route::{Answer, Route, Spelling};
use super::{Bout, Exam};
use crate::bind::{Binding, Ground, Lapse, Slip};
use crate::judge::{Fit, Judge};
use crate::read::{Grip, KeySet};

const MOST_RUNS: usize = 80;
const SAMPLED_GAMES: usize = 5;
/// At how many of a game's prompts that took a move something else is tried.
const MOST_DOUBTED_PROMPTS: usize = 3;

/// Whether a lapse may come of a move typed where something else was asked.
fn suggests_misstep(fit: &Fit, lapse: &Lapse) -> bool {
    // A game that ends when it should was played in step, whatever it counted.
    let ends_well = fit.outcome(lapse.game) != Outcome::Unfinished
        && fit.lapses(lapse.game).all(|lapse| lapse.fact.is_some());
    let is_lost = lapse.is_miscount() && (lapse.slip == Slip::Absent || !ends_well);
    !lapse.is_in_step
        || lapse.ground != Some(Ground::OwnLine) && (is_lost || lapse.slip == Slip::Dies)
}

/// The routes that differ from `route` in one thing that may have spoilt a game.
pub(super) fn neighbours(
    judge: &Judge,
    route: &Route,
    bout: &Bout,
    fit: &Fit,
    game: usize,
) -> Vec<Route> {
    let is_understood = fit.binding.is_understood;
    let misstep = fit
        .lapses(game)
        .filter(|lapse| suggests_misstep(fit, lapse))
        .map(|lapse| lapse.step)
        .min()
        .or((!is_understood).then_some(usize::MAX));
    let begins_as_assigned = bout
        .asked
        .first()
        .is_some_and(|first| judge.house().openers.contains(&first.prompt.key));
    let manners = (0..judge.game.info().manners).filter(|_| !begins_as_assigned || !is_understood);
    let mut routes: Vec<Route> = manners
        .map(|manner| Route {
            manner,
            ..route.clone()
        })
        .collect();
    if misstep.is_some() {
        let spellings = Spelling::ALL
            .into_iter()
            .filter(|_| judge.game.codebook(&fit.hypothesis).is_some());
        routes.extend(spellings.map(|spelling| Route {
            spelling,
            ..route.clone()
        }));
    }
    let (mut seen, mut doubted) = (KeySet::default(), 0);
    for asked in bout.asked.iter().filter(|asked| {
        seen.insert(asked.prompt.key)
            && (is_understood || !route.answers.contains_key(&asked.prompt.key))
    }) {
        let answers = &asked.prompt.answers;
        let is_doubted = misstep.is_some_and(|step| asked.step < step || !is_understood)
            && doubted < MOST_DOUBTED_PROMPTS;
        // The answers that a prompt's own words suggest come before the move.
        let suggested = answers
            .iter()
            .position(|answer| *answer == Answer::Move)
            .map_or(0, |at| at + 1);
        let tried = if is_doubted {
            answers.len()
        } else if asked.answer == Answer::Move && !route.answers.contains_key(&asked.prompt.key) {
            0
        } else {
            suggested
        };
        doubted += usize::from(asked.answer == Answer::Move && answers.len() > 1);
        for answer in answers[..tried]
            .iter()
            .filter(|answer| **answer != asked.answer)
        {
            let mut other = route.clone();
            other.answers.insert(asked.prompt.key, answer.clone());
            routes.push(other);
        }
    }
    routes.retain(|other| other != route);
    routes
}

/// How many of a game's lapses are in what it does, and how many there are with those of its words.
pub(super) fn badness(fit: &Fit, game: usize) -> (usize, usize) {
    let is_of_words = |lapse: &&Lapse| matches!(lapse.slip, Slip::Unbound | Slip::Crossed);
    (
        fit.lapses(game).filter(|lapse| !is_of_words(lapse)).count(),
        fit.lapses(game).count(),
    )
}

fn counts_rightly(binding: &Binding) -> bool {
    binding.is_understood && !binding.lapses.iter().any(Lapse::is_miscount)
}

struct Attempt {
    route: Route,
    bout: Bout,
    fit: Fit,
}

impl Attempt {
    fn gets_in(&self) -> bool {
        counts_rightly(&self.fit.binding)
            && !self
                .fit
                .binding
                .lapses
                .iter()
                .any(|lapse| suggests_misstep(&self.fit, lapse))
    }

    fn rank(&self) -> impl Ord + Copy + use<> {
        /// Beyond this, more hits only mean a longer game.
        const ENOUGH_HITS: usize = 6;
        let Binding {
            is_understood,
            hits,
            lapses,
            ..
        } = &self.fit.binding;
        let is_finished = self.gets_in()
            && self.fit.outcome(0) != Outcome::Unfinished
            && lapses.iter().all(|lapse| lapse.fact.is_some());
        let hits = hits
            .iter()
            .filter(|hit| hit.fact.is_core && hit.is_telling)
            .take(ENOUGH_HITS)
            .count();
        let prompts: KeySet = self
            .bout
            .asked
            .iter()
            .map(|asked| asked.prompt.key)
            .filter(|_| !is_understood && self.route.spelling == Spelling::Joined)
            .collect();
        // A line of the lead that is not needed was refused, or taken for something else.
        let flaws =
            is_finished.then(|| Reverse((badness(&self.fit, 0), self.fit.starts[0].lead_lines)));
        (flaws, *is_understood, hits, prompts.len())
    }
}

impl Exam<'_> {
    fn attempt(&mut self, route: Route) -> io::Result<Option<Attempt>> {
        self.route = route.clone();
        let bout = self.run(self.first_game())?;
        self.forget_lore();
        Ok(bout.map(|bout| Attempt {
            route,
            fit: self.judge.fairest_fit(&[&bout.record]),
            bout,
        }))
    }

    /// How a few games bind by the present route. One alone may fit by chance.
    fn sampled(&mut self) -> io::Result<Binding> {
        self.play(self.matches().into_iter().take(SAMPLED_GAMES))?;
        let binding = self.judge.fairest_fit(&self.records()).binding;
        (self.bouts, self.is_cut_short) = (Vec::new(), false);
        self.forget_lore();
        Ok(binding)
    }

    /// Holds what the first game suggested against a few more.
    pub fn confirm_understanding(&mut self) -> io::Result<()> {
        self.is_understood = self.is_understood && self.sampled()?.is_understood;
        Ok(())
    }

    /// Whether as much of a few games binds by one route as by another.
    fn outdoes(&mut self, route: &Route, other: &Route) -> io::Result<bool> {
        let mut merit = |route: &Route| {
            self.route = route.clone();
            let Binding { hits, lapses, .. } = self.sampled()?;
            let hits = hits
                .iter()
                .filter(|hit| hit.fact.is_core && hit.is_telling)
                .count();
            io::Result::Ok((hits > 0).then_some(hits as i64 - lapses.len() as i64))
        };
        let ours = merit(route)?;
        Ok(ours.is_some() && ours >= merit(other)?)
    }

    /// Settles on the route by which the first game binds best, and on the game's size.
    pub(super) fn find_way_in(&mut self) -> io::Result<()> {
        let Some(first) = self.attempt(self.route.clone())? else {
            return Ok(());
        };
        let usual = first.route.clone();
        let around = |attempt: &Attempt, judge: &Judge| {
            let routes = neighbours(judge, &attempt.route, &attempt.bout, &attempt.fit, 0);
            routes.into_iter().rev().collect::<Vec<_>>()
        };
        let printed = first
            .bout
            .record
            .replies
            .iter()
            .take(3)
            .flat_map(|reply| &reply.numbers)
            .filter(|seen| seen.grip == Grip::Firm);
        let mut numbers: Vec<i64> = printed.map(|seen| seen.value).collect();
        numbers.sort_unstable();
        numbers.dedup();
        let (mut untried, mut slow) = (
            around(&first, &self.judge),
            usize::from(first.bout.is_slow()),
        );
        let (mut best, mut tried) = (first, vec![usual.clone()]);
        for _ in 0..MOST_RUNS {
            if best.gets_in()
                && best.fit.binding.lapses.is_empty()
                && best.fit.outcome(0) != Outcome::Unfinished
            {
                untried.retain(|route| route.manner > best.route.manner);
            }
            untried.retain(|route| !tried.contains(route));
            let Some(route) = untried.pop().filter(|_| slow < 2) else {
                break;
            };
            tried.push(route.clone());
            let Some(attempt) = self.attempt(route)? else {
                continue;
            };
            slow += usize::from(attempt.bout.is_slow());
            let is_plain = !attempt.fit.binding.is_understood
                || attempt.fit.outcome(0) == Outcome::Won
                    && attempt.gets_in()
                    && badness(&attempt.fit, 0).0 == 0;
            if attempt.rank() > best.rank()
                && (is_plain
                    || self.outdoes(
                        &attempt.route,
                        if best.fit.binding.is_understood {
                            &best.route
                        } else {
                            &usual
                        },
                    )?)
            {
                // Reaching new prompts may be a blind alley, so what was waiting is tried first.
                let next = if attempt.fit.binding.is_understood {
                    untried.len()
                } else {
                    0
                };
                untried.splice(next..next, around(&attempt, &self.judge));
                best = attempt;
            }
        }
        let route = if best.fit.binding.is_understood {
            best.route.clone()
        } else {
            usual
        };
        let is_won = best.fit.outcome(0) == Outcome::Won;
        if slow < 2
            && if self.judge.game.info().draws_secret() {
                !is_won || !best.fit.binding.is_understood
            } else {
                !best.gets_in()
            }
        {
            let assigned = self.judge.clone();
            for variant in assigned
                .game
                .variants(&assigned.options, &numbers)
                .into_iter()
                .take(4)
            {
                self.judge = Judge::new(
                    assigned.game,
                    variant.options.clone(),
                    assigned.labels.clone(),
                );
                self.variant = Some(variant);
                if self
                    .attempt(route.clone())?
                    .is_some_and(|attempt| attempt.gets_in())
                    && counts_rightly(&self.sampled()?)
                {
                    self.is_understood = true;
                    return Ok(());
                }
            }
            (self.judge, self.variant) = (assigned, None);
        }
        (self.route, self.is_understood) = (route, best.fit.binding.is_understood);
        self.bouts
            .extend((best.route == self.route && best.bout.is_slow()).then_some(best.bout));
        Ok(())
    }
}
