//! Fitting one set of rules to a program's games: how each began, and which reading suits them all.

use std::cmp::Reverse;

use arbitro_base::{Outcome, Truth, normal_form};
use arbitro_games::{Hypothesis, OptionKind, Start};

use super::diagnosis::explained;
use super::{Judge, Record};
use crate::bind::{Binding, Case, House, Lapse, Slip, bind};

/// How many ways of beginning are tried for one game.
const MOST_STARTS: usize = 6;

/// How much is known of a game's secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secret {
    /// It was typed, or it is the only one that fits, or there is none.
    Known,
    /// It is one of several that fit.
    Fitting,
    /// None fits all the answers, so it is one that fits the first of them.
    Impossible,
}

/// A program's games, held against one hypothesis.
#[derive(Clone)]
pub struct Fit {
    pub hypothesis: Hypothesis,
    pub starts: Vec<Start>,
    pub secrets: Vec<Secret>,
    pub truths: Vec<Vec<Truth>>,
    pub binding: Binding,
}

impl Fit {
    pub fn lapses(&self, game: usize) -> impl Iterator<Item = &Lapse> {
        self.binding
            .lapses
            .iter()
            .filter(move |lapse| lapse.game == game)
    }

    pub fn truth(&self, game: usize, step: usize) -> Option<&Truth> {
        self.truths[game].get(step.checked_sub(self.starts[game].lead_lines)?)
    }

    pub fn outcome(&self, game: usize) -> Outcome {
        self.truths[game]
            .last()
            .map_or(Outcome::Unfinished, |truth| truth.outcome)
    }

    pub fn is_clean(&self) -> bool {
        self.binding.lapses.iter().all(|lapse| lapse.is_excused)
    }

    /// The lower, the better the games fit.
    pub fn misfit(&self) -> impl Ord + Copy + use<> {
        let Binding { lapses, hits, .. } = &self.binding;
        (
            lapses
                .iter()
                .filter(|lapse| !lapse.is_excused && lapse.slip != Slip::Crossed)
                .count(),
            lapses.len(),
            Reverse(hits.len()),
        )
    }
}

impl Judge {
    pub(super) fn bind_with(
        &self,
        records: &[&Record],
        starts: Vec<Start>,
        hypothesis: &Hypothesis,
        house: &House,
    ) -> Fit {
        let truths: Vec<_> = records
            .iter()
            .zip(&starts)
            .map(|(record, start)| self.truths(record, start, hypothesis, false))
            .collect();
        let cases = records
            .iter()
            .zip(&starts)
            .zip(&truths)
            .map(|((record, start), truths)| Case {
                dialogue: &record.dialogue,
                replies: &record.replies,
                truths,
                lead: start.lead_lines,
            });
        let binding = bind(&cases.collect::<Vec<_>>(), house);
        Fit {
            hypothesis: hypothesis.clone(),
            secrets: vec![Secret::Known; starts.len()],
            starts,
            truths,
            binding,
        }
    }

    pub fn truths(
        &self,
        record: &Record,
        start: &Start,
        hypothesis: &Hypothesis,
        explains: bool,
    ) -> Vec<Truth> {
        let moves: Vec<_> = record.moves(start).into_iter().map(normal_form).collect();
        self.game.truth(
            start,
            &moves.iter().map(|line| &**line).collect::<Vec<_>>(),
            hypothesis,
            explains,
        )
    }

    /// The games under `hypothesis`, each begun in the way that suits it best.
    pub fn fit(&self, records: &[&Record], hypothesis: &Hypothesis) -> Fit {
        let begun = |choice: &dyn Fn(usize) -> usize| {
            let starts = records.iter().zip(0..).map(|(record, game)| {
                self.won_by_last_guess(
                    record,
                    &record.starts[choice(game) % record.starts.len()],
                    hypothesis,
                )
            });
            self.with_secrets(
                records,
                self.bind_with(records, starts.collect(), hypothesis, self.house()),
            )
        };
        let (mut fit, mut choices) = (begun(&|_| 0), vec![0; records.len()]);
        let most = records
            .iter()
            .map(|record| record.starts.len())
            .max()
            .unwrap_or(1)
            .min(MOST_STARTS);
        // Where games begin in different ways, no one choice finds the places, so each is first tried alone.
        if most > 1 && records.len() > 1 && !fit.is_clean() {
            let alone = |record: &&Record| {
                let best = self.fit(&[record], hypothesis).starts.remove(0);
                record
                    .starts
                    .iter()
                    .position(|start| start.setup == best.setup)
            };
            let own: Vec<usize> = records
                .iter()
                .map(|record| alone(record).unwrap_or(0))
                .collect();
            let other = begun(&|game| own[game]);
            if other.misfit() < fit.misfit() {
                (fit, choices) = (other, own);
            }
        }
        for shift in 1..most {
            if fit.binding.lapses.is_empty() {
                break;
            }
            let other = begun(&|game| {
                choices[game]
                    + if fit.lapses(game).count() > 0 {
                        shift
                    } else {
                        0
                    }
            });
            // Where a game ends says more of who began it than one count does.
            let weight = |lapse: &Lapse| match lapse.slip {
                Slip::Crossed => 0,
                _ if lapse.is_miscount() => 2,
                Slip::Wrong | Slip::Unbound => 1,
                _ => 4,
            };
            let badness = |fit: &Fit, game| fit.lapses(game).map(weight).sum::<usize>();
            let gaining: Vec<usize> = (0..records.len())
                .filter(|game| badness(&other, *game) < badness(&fit, *game))
                .collect();
            gaining.iter().for_each(|game| choices[*game] += shift);
            if !gaining.is_empty() {
                fit = begun(&|game| choices[game]);
            }
        }
        fit
    }

    /// The fit under the reading that suits the games best. A program must keep to one throughout.
    pub fn best_reading(&self, records: &[&Record], mut fit: Fit) -> Fit {
        while !fit.binding.lapses.is_empty() {
            let mut others = Vec::new();
            for spec in self
                .game
                .info()
                .options
                .iter()
                .filter(|spec| self.options.pinned(spec).is_none())
            {
                let mut values = spec.other_readings();
                if let OptionKind::Limit { least_own } = spec.kind {
                    let lengths = || {
                        fit.binding
                            .lapses
                            .iter()
                            .filter(|lapse| lapse.is_in_step)
                            .map(|lapse| records[lapse.game].dialogue.moves() as u32)
                            .filter(|moves| *moves >= least_own)
                    };
                    values.extend(lengths().min().into_iter().chain(lengths().max()));
                    values.dedup();
                }
                values.extend(fit.hypothesis.options.pinned(spec).map(|_| 0));
                let reading = |value| Hypothesis {
                    options: fit.hypothesis.options.with(spec, value),
                    faults: fit.hypothesis.faults.clone(),
                };
                // A limit changes nothing for a game taken to be won, but may show that it was lost.
                let is_limit = matches!(spec.kind, OptionKind::Limit { .. });
                let fits = |reading: Hypothesis| {
                    if is_limit {
                        Some(self.fit(records, &reading))
                    } else {
                        self.refit(records, &fit, &reading)
                    }
                };
                others.extend(values.into_iter().map(reading).filter_map(fits));
            }
            // A reading that only trades one lapse for another would hide the fault behind them.
            let is_unbound = fit
                .binding
                .lapses
                .iter()
                .any(|lapse| lapse.slip == Slip::Unbound);
            let is_better = |other: &Fit| {
                is_unbound && 2 * other.binding.lapses.len() <= fit.binding.lapses.len()
                    || explained(&fit, other).is_some()
            };
            match others
                .into_iter()
                .filter(|other| other.misfit() < fit.misfit() && is_better(other))
                .min_by_key(Fit::misfit)
            {
                Some(better) => fit = better,
                None => break,
            }
        }
        fit
    }

    /// The fit under another hypothesis, unless that changes nothing in any game that has a lapse.
    pub(super) fn refit(&self, records: &[&Record], fit: &Fit, other: &Hypothesis) -> Option<Fit> {
        let differs = |game: &usize| {
            let (ours, theirs) = (
                &fit.truths[*game],
                self.truths(records[*game], &fit.starts[*game], other, false),
            );
            ours.len() != theirs.len()
                || ours
                    .iter()
                    .zip(&theirs)
                    .any(|(ours, theirs)| !ours.shows_the_same_as(theirs))
        };
        (0..records.len())
            .filter(|game| fit.lapses(*game).count() > 0)
            .any(|game| differs(&game))
            .then(|| self.fit(records, other))
    }

    /// The fit of the right rules.
    pub fn fairest_fit(&self, records: &[&Record]) -> Fit {
        self.best_reading(
            records,
            self.fit(records, &Hypothesis::right(self.options.clone())),
        )
    }
}
