//! Finding the places that follow a fact, and judging each occasion by them.

use std::cmp::Reverse;

use arbitro_base::{Due, Outcome, Value};

use super::glimpses::Glimpse;
use super::{Binder, Ground, Occasion, Slip};
use crate::read::{Grip, Key, KeyMap, KeySet, join, labelled};

/// A place must be right this often, on this many values, before its being wrong accuses.
const CREDIBLE: (usize, u32) = (5, 3);
/// Counting signs gives so many places that one needs this many hits to be more than chance.
const COUNTED_HITS: usize = 8;
/// The hits with which a place, or a line without a value, may stand for a fact in only some turns.
const PARTIAL_HITS: usize = 3;

/// How one place has fared.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub grip: Grip,
    /// On telling values only.
    pub hits: usize,
    /// The hits where the fact was due.
    met: usize,
    pub wrongs: usize,
    /// A bit for each value that it got right.
    values: u64,
    /// Its value less its step, while that stays the same, as it does for a count of turns.
    drift: Option<i64>,
    last: usize,
    /// The game whose rest no longer counts.
    spoilt: usize,
}

/// The places of one fact.
pub(super) struct Places {
    pub tallies: KeyMap<Tally>,
    /// Those that are never wrong, and right too often for chance.
    pub trusted: KeySet,
    /// The one that is right most often.
    pub best: Option<(Key, Tally)>,
    pub is_credible: bool,
}

impl Places {
    pub fn new(occasions: &[Occasion<'_>], glimpses: &[Vec<Glimpse>], due: usize) -> Places {
        let (mut tallies, spec) = (KeyMap::<Tally>::default(), occasions[0].fact.spec);
        let has_sure = occasions.iter().any(|occasion| !occasion.is_unsure);
        for (index, occasion) in occasions
            .iter()
            .enumerate()
            .filter(|(_, occasion)| !occasion.is_unsure || !has_sure)
        {
            // The right glimpses come first, so that a place with several is right if any is.
            for glimpse in [true, false].into_iter().flat_map(|side| {
                glimpses[index]
                    .iter()
                    .filter(move |glimpse| glimpse.is_right == side)
            }) {
                let (drift, never) = (Some(glimpse.value - glimpse.step as i64), usize::MAX);
                let blank = Tally {
                    grip: glimpse.grip,
                    hits: 0,
                    met: 0,
                    wrongs: 0,
                    values: 0,
                    drift,
                    last: never,
                    spoilt: never,
                };
                let tally = tallies.entry(glimpse.place).or_insert(blank);
                if tally.spoilt == occasion.game
                    || std::mem::replace(&mut tally.last, index) == index
                {
                    continue;
                }
                tally.drift = tally.drift.filter(|_| tally.drift == drift);
                if glimpse.is_right {
                    tally.hits += usize::from(occasion.is_telling());
                    tally.met += usize::from(occasion.is_telling() && occasion.is_due());
                    tally.values |= 1 << (join(0, glimpse.value as u64) % 64);
                } else if occasion.is_due() || glimpse.grip >= Grip::Firm || spec.is_closing {
                    tally.wrongs += 1;
                    tally.spoilt = if spec.carries_on {
                        occasion.game
                    } else {
                        never
                    };
                }
            }
        }
        let is_trusted = |tally: &Tally| {
            let (is_whole, is_varied) = (
                tally.met >= due && tally.hits > 0,
                tally.values.count_ones() >= 2,
            );
            let is_partial = is_varied && tally.hits >= PARTIAL_HITS;
            tally.wrongs == 0
                && match tally.grip {
                    Grip::Count => is_whole && tally.hits >= COUNTED_HITS && is_varied,
                    Grip::Loose => is_whole || is_partial && 2 * tally.met >= due,
                    Grip::Firm => is_whole || is_partial,
                    Grip::Own => tally.values != 0,
                }
        };
        let trusted: KeySet = tallies
            .iter()
            .filter(|(_, tally)| is_trusted(tally))
            .map(|(place, _)| *place)
            .collect();
        let is_number = matches!(occasions[0].fact.value, Value::Number(_));
        let is_decoy = |tally: &Tally| {
            tally.grip == Grip::Count
                || is_number && tally.drift.is_some() && tally.grip != Grip::Own
        };
        let best = tallies
            .iter()
            .filter(|(place, tally)| trusted.contains(place) || !is_decoy(tally) && tally.hits > 0);
        // A loose place is forgiven its wrongs where the fact is not due, so a firm one starts ahead.
        let merit = |tally: &Tally| {
            (18 + 2 * i64::from(tally.grip >= Grip::Firm)) * tally.hits as i64
                - 10 * tally.wrongs as i64
        };
        let best = best.max_by_key(|(place, tally)| (merit(tally), tally.grip, **place));
        let has_few_values = || {
            let is_new = |at: &usize| {
                occasions[..*at]
                    .iter()
                    .all(|other| other.fact.value != occasions[*at].fact.value)
            };
            (0..occasions.len())
                .filter(is_new)
                .nth(CREDIBLE.1 as usize + 1)
                .is_none()
        };
        let (hits, values) = match occasions[0].fact.value {
            Value::Player(_) => (2, 1),
            Value::Amount { .. } if has_few_values() => (CREDIBLE.0, 2),
            _ => CREDIBLE,
        };
        // A small number is often right by chance. A mask or a running total is not.
        let is_mostly_right = |tally: &Tally| match occasions[0].fact.value {
            Value::Mask(_) => true,
            Value::Amount { .. } => 3 * tally.hits >= tally.wrongs,
            _ if spec.carries_on => 2 * tally.hits >= tally.wrongs,
            _ => tally.hits >= tally.wrongs,
        };
        let is_credible = best.is_some_and(|(_, tally)| {
            tally.hits >= hits && tally.values.count_ones() >= values && is_mostly_right(tally)
        });
        let best = best
            .filter(|(place, _)| is_credible || trusted.contains(place))
            .map(|(place, tally)| (*place, *tally));
        Places {
            tallies,
            trusted,
            best,
            is_credible,
        }
    }

    /// Whether the place with this kind of label is seen, and whether it is then always right.
    fn label(&self, kind: &str) -> Option<bool> {
        self.tallies
            .get(&labelled(kind))
            .map(|tally| tally.wrongs == 0)
    }
}

impl Binder<'_> {
    pub(super) fn follow_places(&mut self, occasions: &[Occasion<'_>]) {
        let (spec, tops) = (occasions[0].fact.spec, self.countdowns(occasions));
        let longest = occasions
            .iter()
            .map(|occasion| occasion.fact.within)
            .max()
            .unwrap_or(0);
        let glimpses: Vec<_> = occasions
            .iter()
            .map(|occasion| self.glimpses(occasion, longest, &tops))
            .collect();
        let due = occasions
            .iter()
            .filter(|occasion| {
                occasion.is_telling() && !occasion.is_unsure && self.is_owed(occasion)
            })
            .count();
        let places = Places::new(occasions, &glimpses, due);
        let is_found = |glimpse: &&Glimpse| {
            let is_unmistakable =
                !matches!(occasions[0].fact.value, Value::Number(_) | Value::Player(_));
            glimpse.is_right
                && (is_unmistakable
                    || places.trusted.contains(&glimpse.place)
                    || places.best.is_some_and(|best| best.0 == glimpse.place))
        };
        // The assignment's lines that have no words could be anything, unless they are mostly right or all there is.
        let heeds = |glimpse: &&Glimpse| {
            let fares_well = places
                .tallies
                .get(&glimpse.place)
                .is_some_and(|tally| tally.hits >= tally.wrongs);
            glimpse.grip == Grip::Own
                && (glimpse.is_plain
                    || glimpse.is_right
                    || spec.carries_on && (fares_well || places.trusted.is_empty()))
        };
        let has_own = glimpses.iter().flatten().any(|glimpse| heeds(&glimpse));
        let (familiar, stand_ins) = self.lines_beside(occasions, |index| {
            glimpses[index].iter().any(|glimpse| is_found(&glimpse))
        });
        // The first occasion of a game on which the fact went untold, since it was last seen.
        let mut untold: Option<&Occasion<'_>> = None;
        for (occasion, seen) in occasions.iter().zip(&glimpses) {
            untold = untold.filter(|untold| untold.game == occasion.game);
            let own = seen
                .iter()
                .filter(heeds)
                .min_by_key(|glimpse| (Reverse(glimpse.is_right), glimpse.spot));
            let at_best = seen
                .iter()
                .find(|glimpse| places.best.is_some_and(|best| best.0 == glimpse.place));
            let is_elsewhere = seen.iter().any(|glimpse| {
                glimpse.is_right
                    && glimpse.grip != Grip::Count
                    && (longest == 0 || glimpse.grip >= Grip::Firm)
            });
            let lapses_before = self.binding.lapses.len();
            // Beside the assignment's own lines, a nothing elsewhere in a lone game is chance.
            let found = seen
                .iter()
                .filter(is_found)
                .filter(|_| occasion.is_telling() || !(has_own && self.is_thin()));
            match (own, found.max_by_key(|glimpse| glimpse.grip), at_best) {
                (Some(own), ..) if !own.is_right => self.lapse(
                    occasion,
                    own.step,
                    Slip::Wrong,
                    own.spot,
                    Some(Ground::OwnLine),
                ),
                (Some(right), ..) | (_, Some(right), _) => {
                    self.hit(occasion, right.step, right.spot);
                    untold = None;
                }
                (.., Some(wrong))
                    if occasion.is_due()
                        || spec.is_closing
                        || wrong.grip >= Grip::Firm && spec.carries_on =>
                {
                    let is_clean = !is_elsewhere
                        && (occasion.is_telling() || wrong.grip >= Grip::Firm)
                        && (occasion.is_due() || spec.carries_on);
                    self.lapse(
                        occasion,
                        wrong.step,
                        Slip::Wrong,
                        wrong.spot,
                        (places.is_credible && is_clean).then_some(Ground::Place),
                    );
                }
                _ if !(self.is_owed(occasion)
                    || has_own && self.is_thin() && self.is_habit(occasion)) => {}
                _ if !occasion.is_telling() && self.may_go_unsaid(occasion, has_own) => {}
                _ => {
                    let case = &self.cases[occasion.game];
                    let steps =
                        occasion.step..=self.window(occasion, longest).unwrap_or(occasion.step);
                    let rows = || case.rows(steps.clone());
                    let strange =
                        rows().find(|(_, row, _)| row.words > 0 && !familiar.contains(&row.shape));
                    let last = rows()
                        .filter(|(.., line)| !line.is_blank())
                        .last()
                        .map_or(*steps.end(), |(step, ..)| step);
                    let (step, spot) = strange
                        .map_or((last, case.dialogue.steps[last].spot), |(step, _, line)| {
                            (step, line.whole())
                        });
                    let is_state = spec.carries_on
                        || !matches!(occasion.fact.value, Value::Number(_) | Value::Player(_));
                    if rows().any(|(_, row, _)| stand_ins.contains(&row.shape)) {
                        self.hit(occasion, step, spot);
                    } else if places.best.is_none() && !has_own {
                        self.lapse(occasion, step, Slip::Unbound, spot, None);
                    } else if strange.is_some() && is_state && !spec.is_core && !self.is_thin() {
                        // A remark in place of a screen hides nothing, if the next screen is right.
                        untold = untold.or(Some(occasion));
                    } else {
                        let is_clean = strange.is_none()
                            && !is_elsewhere
                            && (places.is_credible || has_own && !self.is_thin())
                            && occasion.is_due()
                            && occasion.is_telling();
                        self.lapse(
                            occasion,
                            step,
                            Slip::Absent,
                            spot,
                            is_clean.then_some(Ground::Place),
                        );
                    }
                }
            }
            if let (Some(lapse), Some(untold)) =
                (self.binding.lapses.get_mut(lapses_before), untold)
            {
                lapse.stake = untold.fact.stake;
            }
        }
        self.doubt_labels(occasions, &glimpses, &places, has_own);
        let is_learning = self.house.places.is_empty();
        let is_own = |tally: &Tally| {
            if is_learning {
                tally.hits >= PARTIAL_HITS
            } else {
                tally.grip == Grip::Own && has_own
            }
        };
        let mut found: Vec<(Key, Tally)> = places
            .trusted
            .iter()
            .map(|place| (*place, places.tallies[place]))
            .chain(places.best)
            .collect();
        found.extend(
            places
                .tallies
                .iter()
                .filter(|(_, tally)| is_own(tally))
                .map(|(place, tally)| (*place, *tally)),
        );
        found.sort_by_key(|(place, tally)| {
            Reverse((tally.grip == Grip::Own, tally.hits, tally.grip, *place))
        });
        found.retain(|(_, tally)| !is_learning || tally.grip == Grip::Firm && tally.wrongs == 0);
        let is_lost = self
            .binding
            .lapses
            .iter()
            .any(|lapse| lapse.is_miscount() && lapse.slip == Slip::Unbound);
        self.binding.is_understood |= spec.is_core && !found.is_empty()
            || has_own
                && !is_lost
                && (!spec.carries_on
                    || self
                        .house
                        .prompts
                        .contains(&self.cases[0].replies[0].prompt));
        self.binding
            .places
            .insert(spec.id, found.into_iter().map(|(place, _)| place).collect());
    }

    /// Whether the fact has to be shown, and the dialogue goes on long enough to tell.
    fn is_owed(&self, occasion: &Occasion<'_>) -> bool {
        let last = self.window(occasion, occasion.fact.within);
        occasion.is_due() && last.is_some_and(|last| !self.cases[occasion.game].breaks_off_at(last))
    }

    /// Whether a fact that is nothing may be left out of an answer. The answer itself may not, and in a
    /// lone game a missing line of the assignment's may have been lost.
    fn may_go_unsaid(&self, occasion: &Occasion<'_>, has_own: bool) -> bool {
        let (spec, lines) = (
            occasion.fact.spec,
            &self.cases[occasion.game].dialogue.steps[occasion.step].lines,
        );
        let is_silent = spec.is_core && lines.iter().all(|line| line.is_prompt || line.is_blank());
        let is_expected = has_own && (!spec.is_core || spec.carries_on);
        !(is_silent
            || self.is_thin() && is_expected
            || has_own && matches!(occasion.fact.value, Value::Mask(_)))
    }

    fn is_habit(&self, occasion: &Occasion<'_>) -> bool {
        occasion.fact.due == Due::IfHabit && !self.cases[occasion.game].breaks_off_at(occasion.step)
    }

    /// The shapes of the lines that come with the fact when it is right, and of those among the other
    /// lines that always come with one value, and so say it in words.
    fn lines_beside(
        &self,
        occasions: &[Occasion<'_>],
        is_right: impl Fn(usize) -> bool,
    ) -> (KeySet, KeySet) {
        let (mut familiar, mut values) = (
            KeySet::default(),
            KeyMap::<(Option<&Value>, usize)>::default(),
        );
        for (index, occasion) in occasions.iter().enumerate() {
            let (case, value) = (&self.cases[occasion.game], &occasion.fact.value);
            let steps = occasion.step..=(occasion.step + occasion.fact.within).min(case.end());
            for row in steps.flat_map(|step| &case.replies[step].rows) {
                familiar.extend(
                    (is_right(index) || !occasion.is_telling() && occasion.is_due())
                        .then_some(row.shape),
                );
                let (only, count) = values
                    .entry(row.shape)
                    .or_insert((Some(value).filter(|_| row.words > 0), 0));
                (*only, *count) = (only.filter(|only| *only == value), *count + 1);
            }
        }
        let is_varied = occasions
            .iter()
            .any(|occasion| occasion.fact.value != occasions[0].fact.value);
        let stands_in = |(only, count): &(Option<&Value>, usize)| {
            matches!(only, Some(Value::Number(_))) && *count >= PARTIAL_HITS
        };
        (
            familiar,
            values
                .into_iter()
                .filter(|(_, entry)| is_varied && stands_in(entry))
                .map(|(shape, _)| shape)
                .collect(),
        )
    }

    /// Right data under a label that says otherwise is for a person to judge.
    fn doubt_labels(
        &mut self,
        occasions: &[Occasion<'_>],
        glimpses: &[Vec<Glimpse>],
        places: &Places,
        has_own: bool,
    ) {
        let spec = occasions[0].fact.spec;
        let Some(kind) = spec.labels.first().filter(|_| !has_own) else {
            return;
        };
        let twin = spec.twin.filter(|twin| {
            places.trusted.contains(&labelled(twin)) && places.label(kind) != Some(true)
        });
        let is_inverted = |tally: &Tally| {
            4 * tally.hits < tally.wrongs && tally.wrongs >= occasions.len().div_ceil(2)
        };
        let suspect = |glimpse: &&Glimpse| match twin {
            Some(twin) => {
                glimpse.place == labelled(twin) && !self.is_thin()
                    || glimpse.place == labelled(kind) && !glimpse.is_right
            }
            None if spec.is_closing => {
                let is_all_there_is =
                    places.best.is_none() && glimpse.grip == Grip::Firm && glimpse.value <= 2;
                (glimpse.place == labelled(kind) || is_all_there_is)
                    && places.tallies.get(&glimpse.place).is_some_and(is_inverted)
            }
            None => {
                let is_trusted_there = |other: &Glimpse| {
                    other.spot == glimpse.spot && places.trusted.contains(&other.place)
                };
                let counts_down =
                    || spec.may_count_down && glimpses.iter().flatten().any(is_trusted_there);
                self.is_thin()
                    && glimpse.place == labelled(kind)
                    && !glimpse.is_right
                    && !counts_down()
            }
        };
        let has_ended = |occasion: &Occasion<'_>| {
            self.cases[occasion.game]
                .truth(occasion.step)
                .is_some_and(|truth| truth.outcome != Outcome::Unfinished)
        };
        let found = occasions
            .iter()
            .zip(glimpses)
            .filter(|(occasion, _)| occasion.is_due() || spec.is_closing && has_ended(occasion));
        let found: Vec<_> = found
            .filter_map(|(occasion, seen)| Some((occasion, *seen.iter().find(suspect)?)))
            .collect();
        for (occasion, glimpse) in found {
            self.binding.lapses.retain(|lapse| {
                (lapse.game, lapse.fact, lapse.slip) != (occasion.game, Some(spec), Slip::Unbound)
            });
            if !self
                .binding
                .lapses
                .iter()
                .any(|lapse| lapse.game == occasion.game && lapse.fact == Some(spec))
            {
                self.lapse(occasion, glimpse.step, Slip::Crossed, glimpse.spot, None);
            }
        }
    }
}
