//! Finding a number that a solution works out, to any precision.

use arbitro_base::{Amount, Item, Series, Value};

use super::answers::typed_numbers;
use super::glimpses::Glimpse;
use super::places::Places;
use super::{Binder, Ground, Occasion, Slip};
use crate::read::{Grip, Key, KeyMap, Kind, join};

/// How many times the places are sought again among the occasions that are left, since each branch of
/// a program may have a line of its own.
const ROUNDS: usize = 3;

/// What an occasion's glimpses cannot hold.
#[derive(Default)]
struct Reading {
    glimpses: Vec<Glimpse>,
    /// The places whose value is wrong by very little.
    near: Vec<Key>,
}

impl Binder<'_> {
    pub(super) fn follow_amounts(&mut self, all: &[Occasion<'_>]) {
        let (occasions, unasked): (Vec<Occasion<'_>>, Vec<Occasion<'_>>) =
            all.iter().partition(|one| one.is_due());
        let (mut glimpses, near): (Vec<_>, Vec<_>) = occasions
            .iter()
            .map(|occasion| self.read_amounts(occasion))
            .map(|read| (read.glimpses, read.near))
            .unzip();
        if occasions.is_empty() {
            return;
        }
        self.drop_echoes(&occasions, &mut glimpses);
        let due = occasions
            .iter()
            .filter(|occasion| occasion.is_telling())
            .count();
        let places = Places::new(&occasions, &glimpses, due);
        let found = confirmed(&occasions, &glimpses, &places, due);
        let is_bound = places.best.is_some()
            || found
                .iter()
                .zip(&occasions)
                .filter(|(found, one)| found.is_some() && one.is_telling())
                .count()
                * 2
                > due;
        if !is_bound && self.follow_as_list(&occasions) {
            return;
        }
        let best = places.best.map(|(place, _)| place);
        let own_lines = self
            .house
            .exercise
            .as_ref()
            .and_then(|manner| manner.lines.get(all[0].fact.spec.id));
        for (index, (occasion, seen)) in occasions.iter().zip(&glimpses).enumerate() {
            let case = self.cases[occasion.game];
            let is_elsewhere = seen.iter().any(|glimpse| glimpse.is_right);
            self.binding.traces += usize::from(is_elsewhere);
            let at_best = seen.iter().find(|glimpse| Some(glimpse.place) == best);
            let in_own_line = seen.iter().find(|glimpse| {
                case.rows(glimpse.step..=glimpse.step)
                    .any(|(_, row, line)| {
                        line.index == glimpse.spot.line
                            && glimpse.is_plain
                            && own_lines.is_some_and(|lines| lines.contains(&row.shape))
                            && row
                                .tokens
                                .iter()
                                .filter(|token| token.number().is_some())
                                .count()
                                == 1
                    })
            });
            let says_something = || {
                case.rows(self.span(occasion))
                    .any(|(_, row, line)| row.words > 0 && !line.is_prompt)
            };
            let is_clear = |wrong: &Glimpse| !wrong.is_right && !near[index].contains(&wrong.place);
            match (found[index].filter(|_| is_bound), at_best, in_own_line) {
                (Some(right), ..) => self.hit(occasion, right.step, right.spot),
                (_, Some(wrong), _) => {
                    // What was typed may come back anywhere, and so hold the truth by chance.
                    let is_given = typed_numbers(&case).contains(&amount_of(occasion).value);
                    let is_sure =
                        places.is_credible && is_clear(wrong) && (!is_elsewhere || is_given);
                    self.lapse(
                        occasion,
                        wrong.step,
                        Slip::Wrong,
                        wrong.spot,
                        is_sure.then_some(Ground::Place),
                    );
                }
                _ if is_bound && !occasion.is_telling() && says_something() => {
                    let step = *self.span(occasion).end();
                    self.hit(occasion, step, case.dialogue.end_of(step));
                }
                (.., Some(wrong)) if is_clear(wrong) && !is_elsewhere => self.lapse(
                    occasion,
                    wrong.step,
                    Slip::Wrong,
                    wrong.spot,
                    Some(Ground::OwnLine),
                ),
                _ if is_bound => {
                    // Words of its own may be the value, or a refusal.
                    let is_sure = places.is_credible
                        && !is_elsewhere
                        && !says_something()
                        && occasion.is_telling();
                    self.miss(occasion, Slip::Absent, is_sure.then_some(Ground::Place));
                }
                _ => self.miss(occasion, Slip::Unbound, None),
            }
        }
        self.doubt_strays(&unasked, &places);
    }

    /// Where the solution shows no value, the program's line may have a 0 and nothing else.
    fn doubt_strays(&mut self, unasked: &[Occasion<'_>], places: &Places) {
        let is_the_place = |glimpse: &&Glimpse| {
            glimpse.grip >= Grip::Firm && places.trusted.contains(&glimpse.place)
        };
        for occasion in unasked {
            if let Some(stray) = self
                .read_amounts(occasion)
                .glimpses
                .iter()
                .find(is_the_place)
                .filter(|seen| !seen.is_right)
            {
                self.lapse(occasion, stray.step, Slip::Wrong, stray.spot, None);
            }
        }
    }

    fn read_amounts(&self, occasion: &Occasion<'_>) -> Reading {
        let (case, mut reading) = (&self.cases[occasion.game], Reading::default());
        let Value::Amount {
            amount: truth,
            is_percent,
        } = occasion.fact.value
        else {
            return reading;
        };
        for (step, offset) in self.span(occasion).zip(0..) {
            let reply = &case.replies[step];
            for sighting in reply
                .numbers
                .iter()
                .filter(|sighting| sighting.grip != Grip::Count)
            {
                let (row, text) = (
                    &reply.rows[sighting.row],
                    &case.dialogue.steps[step].lines[sighting.row].text,
                );
                let token = &row.tokens[row
                    .tokens
                    .partition_point(|token| token.bytes.start < sighting.spot.start as usize)];
                let shown = token.amount.unwrap_or(Amount::whole(sighting.value));
                let has_percent = text[token.bytes.end..].trim_start().starts_with('%');
                let is_right = truth.agrees_with(shown)
                    || is_percent
                        && !has_percent
                        && shown.decimals > 0
                        && truth.hundredth().agrees_with(shown)
                    || !is_percent
                        && has_percent
                        && truth.decimals > 0
                        && truth.agrees_with(shown.hundredth());
                // A word such as "un" is seldom a number, so it can only be right.
                if matches!(token.kind, Kind::Spelt(_)) && !is_right && sighting.grip < Grip::Firm {
                    continue;
                }
                let place = join(sighting.address, offset);
                reading
                    .near
                    .extend((!is_right && truth.is_near(shown)).then_some(place));
                reading.glimpses.push(Glimpse {
                    place,
                    grip: sighting.grip.min(Grip::Firm),
                    is_right,
                    value: (shown.value * 100.0).round().clamp(-1e15, 1e15) as i64,
                    step,
                    spot: sighting.spot,
                    is_plain: sighting.is_alone && row.words > 0,
                });
            }
        }
        reading
    }

    /// Leaves out the places that only say one of the inputs back, unless that is always the answer there.
    fn drop_echoes(&self, occasions: &[Occasion<'_>], glimpses: &mut [Vec<Glimpse>]) {
        // For each place, a bit for each input that it has always shown, and whether it was ever wrong.
        let mut echoes: KeyMap<(u64, bool)> = KeyMap::default();
        for (occasion, seen) in occasions.iter().zip(glimpses.iter()) {
            let case = &self.cases[occasion.game];
            let latest = case
                .dialogue
                .steps
                .get(occasion.step)
                .and_then(|step| step.typed.as_ref()?.trim().parse().ok());
            let given: Vec<f64> = [latest.unwrap_or(f64::NAN)]
                .into_iter()
                .chain(typed_numbers(case))
                .take(64)
                .collect();
            for glimpse in seen {
                let is_shown = |(_, number): &(usize, &f64)| {
                    (**number * 100.0).round() == glimpse.value as f64
                };
                let shown = given
                    .iter()
                    .enumerate()
                    .filter(is_shown)
                    .fold(0, |bits, (at, _)| bits | 1 << at);
                let (always, was_wrong) = echoes.entry(glimpse.place).or_insert((u64::MAX, false));
                (*always, *was_wrong) = (*always & shown, *was_wrong || !glimpse.is_right);
            }
        }
        glimpses
            .iter_mut()
            .for_each(|seen| seen.retain(|glimpse| !matches!(echoes[&glimpse.place], (1.., true))));
    }

    /// A program may keep the values of a loop, and list them at its end.
    fn follow_as_list(&mut self, occasions: &[Occasion<'_>]) -> bool {
        let runs = || occasions.chunk_by(|one, next| one.game == next.game);
        let listed = |run: &[Occasion<'_>]| {
            let items: Vec<Item> = run
                .iter()
                .map(|occasion| Item::Number(amount_of(occasion)))
                .collect();
            self.find_list(
                &run[0],
                &Series {
                    items,
                    ..Series::default()
                },
            )
        };
        let found: Option<Vec<_>> = runs().map(listed).collect();
        let Some(found) = found.filter(|_| runs().any(|run| run.len() > 1)) else {
            return false;
        };
        for (run, (step, spot)) in runs().zip(found) {
            run.iter()
                .for_each(|occasion| self.hit(occasion, step, spot));
        }
        self.binding.traces += occasions.len();
        true
    }
}

fn amount_of(occasion: &Occasion<'_>) -> Amount {
    if let Value::Amount { amount, .. } = occasion.fact.value {
        amount
    } else {
        Amount::default()
    }
}

/// For each occasion, a right glimpse at a place that can be trusted with it.
fn confirmed(
    occasions: &[Occasion<'_>],
    glimpses: &[Vec<Glimpse>],
    places: &Places,
    due: usize,
) -> Vec<Option<Glimpse>> {
    let right_at = |index: usize, is_trusted: &dyn Fn(Key) -> bool| {
        let right = glimpses[index]
            .iter()
            .filter(|glimpse| glimpse.is_right && is_trusted(glimpse.place));
        right
            .max_by_key(|glimpse| (glimpse.grip, glimpse.spot))
            .copied()
    };
    let is_usual =
        |place| places.trusted.contains(&place) || places.best.is_some_and(|best| best.0 == place);
    let mut found: Vec<_> = (0..occasions.len())
        .map(|index| right_at(index, &is_usual))
        .collect();
    for _ in 0..ROUNDS {
        let left: Vec<usize> = (0..found.len())
            .filter(|index| found[*index].is_none())
            .collect();
        if left.is_empty() {
            break;
        }
        let (rest, seen): (Vec<_>, Vec<_>) = left
            .iter()
            .map(|index| (occasions[*index], glimpses[*index].clone()))
            .unzip();
        let further = Places::new(&rest, &seen, due).trusted;
        let has_own_line = |place| {
            places
                .tallies
                .get(&place)
                .is_some_and(|tally| tally.grip >= Grip::Firm && tally.wrongs == 0)
        };
        for index in left {
            found[index] = right_at(index, &|place| {
                further.contains(&place) || has_own_line(place)
            });
        }
    }
    found
}
