//! What each place of a reply makes of one fact: right, wrong, or nothing.

use arbitro_base::{Outcome, Value};

use super::{Binder, Occasion};
use crate::dialogue::Spot;
use crate::read::{Grip, Key, KeyMap, Kind, Sighting, join, labelled};

/// The fewest lives that a program may count down from.
const FEWEST_LIVES: i64 = 3;
const COUNTING_DOWN: u64 = 100;

#[derive(Clone, Copy, Debug)]
pub(super) struct Glimpse {
    pub place: Key,
    pub grip: Grip,
    pub is_right: bool,
    /// What it shows, if that is a number.
    pub value: i64,
    pub step: usize,
    pub spot: Spot,
    /// Whether its line has words, and no other line like it in the reply.
    pub is_plain: bool,
}

/// The place of an address that is read `delay` lines after its fact.
pub(super) fn place(address: Key, delay: usize) -> Key {
    if delay == 0 {
        address
    } else {
        join(address, delay as u64)
    }
}

impl Binder<'_> {
    /// What each address shows while the fact is still 0, if that is enough to count down from.
    pub(super) fn countdowns(&self, occasions: &[Occasion<'_>]) -> KeyMap<i64> {
        let mut tops = KeyMap::default();
        for occasion in occasions
            .iter()
            .filter(|occasion| occasion.fact.spec.may_count_down)
        {
            let Value::Number(number @ (0 | 1)) = occasion.fact.value else {
                continue;
            };
            for sighting in &self.cases[occasion.game].replies[occasion.step].numbers {
                tops.entry(sighting.address)
                    .or_insert(sighting.value + number);
            }
        }
        tops.retain(|_, top| *top >= FEWEST_LIVES);
        tops
    }

    /// The glimpses of one occasion, up to `longest` lines after it.
    pub(super) fn glimpses(
        &self,
        occasion: &Occasion<'_>,
        longest: usize,
        tops: &KeyMap<i64>,
    ) -> Vec<Glimpse> {
        let (case, spec) = (&self.cases[occasion.game], occasion.fact.spec);
        let mut found = Vec::new();
        for delay in 0..=longest {
            let Some(step) = self.window(occasion, delay) else {
                break;
            };
            let reply = &case.replies[step];
            let see = |sighting: &Sighting, truth: i64| {
                let is_own = spec
                    .labels
                    .first()
                    .is_some_and(|kind| sighting.address == labelled(kind));
                Glimpse {
                    place: place(sighting.address, delay),
                    grip: if is_own {
                        sighting.grip
                    } else {
                        sighting.grip.min(Grip::Firm)
                    },
                    is_right: sighting.value == truth,
                    value: sighting.value,
                    step,
                    spot: sighting.spot,
                    is_plain: sighting.is_alone && reply.rows[sighting.row].words > 0,
                }
            };
            match &occasion.fact.value {
                Value::Number(number) => {
                    found.extend(reply.numbers.iter().map(|sighting| see(sighting, *number)));
                    let left = reply
                        .numbers
                        .iter()
                        .filter_map(|sighting| Some((sighting, tops.get(&sighting.address)?)));
                    found.extend(left.map(|(sighting, top)| {
                        let glimpse = see(sighting, top - number);
                        Glimpse {
                            place: join(glimpse.place, COUNTING_DOWN),
                            grip: glimpse.grip.min(Grip::Firm),
                            ..glimpse
                        }
                    }));
                }
                Value::Player(player) => {
                    let is_digit = |sighting: &&Sighting| {
                        let mut tokens = reply.rows[sighting.row].tokens.iter();
                        sighting.grip != Grip::Count
                            && tokens.any(|token| {
                                token.bytes.start == sighting.spot.start as usize
                                    && matches!(token.kind, Kind::Number(1..=9))
                            })
                    };
                    let mentions = reply
                        .numbers
                        .iter()
                        .filter(|sighting| {
                            is_digit(sighting)
                                || self
                                    .house
                                    .places
                                    .get(spec.id)
                                    .is_some_and(|own| own.contains(&sighting.address))
                        })
                        .filter(|_| reply.names.is_empty())
                        .chain(&reply.names);
                    let is_fit = |sighting: &&Sighting| {
                        !spec.is_closing || !self.ordinary.contains(&reply.rows[sighting.row].shape)
                    };
                    found.extend(
                        mentions
                            .filter(is_fit)
                            .map(|sighting| see(sighting, *player as i64 + 1)),
                    );
                }
                Value::Mask(shown) => found.extend(self.mask_glimpses(occasion, shown)),
                Value::Letters { required, allowed } => {
                    found.extend(self.letter_glimpses(occasion, required, allowed))
                }
                _ => {}
            }
        }
        if let Some(own) = self.house.places.get(spec.id) {
            found
                .iter_mut()
                .filter(|glimpse| own.contains(&glimpse.place))
                .for_each(|glimpse| glimpse.grip = Grip::Own);
        }
        // What the assignment's own prompts hold is known.
        found.retain(|glimpse| {
            let (lines, rows) = (
                &case.dialogue.steps[glimpse.step].lines,
                &case.replies[glimpse.step].rows,
            );
            let is_in_prompt = lines
                .last()
                .is_some_and(|last| last.index == glimpse.spot.line);
            glimpse.grip == Grip::Own
                || !is_in_prompt
                || !self.house.prompts.contains(&rows[rows.len() - 1].shape)
        });
        found
    }

    /// A mask that is right anywhere is right, so the other lines are looked at only if none is.
    fn mask_glimpses(&self, occasion: &Occasion<'_>, shown: &[bool]) -> Vec<Glimpse> {
        let (case, step) = (&self.cases[occasion.game], occasion.step);
        let may_reveal = case
            .truth(step)
            .is_some_and(|truth| truth.outcome != Outcome::Unfinished);
        let mut found = Vec::new();
        for (row, line) in case.replies[step]
            .rows
            .iter()
            .zip(&case.dialogue.steps[step].lines)
        {
            let right = row
                .masks
                .iter()
                .find(|mask| mask.shown == shown || may_reveal && !mask.shown.contains(&false));
            let mask = right.or(row.masks.first());
            // An ending may tell the word.
            if may_reveal && mask.is_some_and(|mask| !mask.shown.contains(&false)) {
                continue;
            }
            let after_label = line
                .text
                .rfind(':')
                .map(|colon| colon + 1..line.text.len())
                .filter(|bytes| row.head != 0 && !bytes.is_empty());
            let Some(bytes) = mask.map(|mask| mask.bytes.clone()).or(after_label) else {
                continue;
            };
            let is_taught = occasion
                .fact
                .spec
                .labels
                .iter()
                .any(|kind| row.is_taught(kind));
            let grip = if is_taught { Grip::Own } else { Grip::Firm };
            let spot = line.spot(bytes.start, bytes.end);
            let value = mask.map_or(-1, |mask| mask.shown.len() as i64);
            found.push(Glimpse {
                place: row.head,
                grip,
                is_right: right.is_some(),
                value,
                step,
                spot,
                is_plain: row.head != 0,
            });
        }
        let is_lettered = |glimpse: &Glimpse| {
            glimpse.is_right
                && (occasion.is_telling() || glimpse.place == 0 || glimpse.is_plain)
                && !may_reveal
        };
        if found.iter().any(is_lettered) {
            found.retain(|glimpse| glimpse.is_right);
        }
        found
    }
}
