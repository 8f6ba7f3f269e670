//! Finding a verdict: a program's messages must split the inputs as the solution's do.

use std::collections::{BTreeMap, BTreeSet};

use arbitro_base::Value;

use super::answers::typed_numbers;
use super::sense::{Saying, Sense, sense};
use super::{Binder, Ground, Hit, Occasion, Slip};
use crate::dialogue::Line;
use crate::read::{Key, KeyMap, KeySet, Row, join, key_of, words};

/// On this many inputs of one kind and no other, a message is more than chance.
const CREDIBLE: usize = 3;

type Printed<'a> = (usize, &'a Row, &'a Line);

/// The occasions on which a program says the very same thing.
struct Message<'a> {
    /// Each with the lines that are not printed on all occasions.
    occasions: Vec<(Occasion<'a>, Vec<Printed<'a>>)>,
    sense: Option<Sense>,
    /// The solution's message that it stands for.
    class: usize,
}

fn class_of(occasion: &Occasion<'_>) -> usize {
    if let Value::Verdict(class) = occasion.fact.value {
        class
    } else {
        0
    }
}

impl<'a> Message<'a> {
    fn new(occasions: Vec<(Occasion<'a>, Vec<Printed<'a>>)>, sayings: &[Saying]) -> Message<'a> {
        let mut senses: Vec<Sense> = occasions[0]
            .1
            .iter()
            .filter_map(|(_, row, line)| sense(row, &line.text, sayings))
            .collect();
        senses.dedup();
        let mut message = Message {
            occasions,
            sense: senses.first().copied().filter(|_| senses.len() == 1),
            class: 0,
        };
        let commonest = (0..sayings.len())
            .max_by_key(|class| message.count(*class))
            .unwrap_or(0);
        let meant = match message.sense {
            Some(Sense::Says(class)) => Some(class),
            Some(Sense::Denies(class)) if sayings.len() == 2 => Some(1 - class),
            _ => None,
        };
        // Its words choose among the kinds of input that it is really given for.
        let is_borne_out =
            |class: &usize| message.count(*class) >= message.occasions.len().div_ceil(5).max(2);
        message.class = meant.filter(is_borne_out).unwrap_or(commonest);
        message
    }

    fn count(&self, class: usize) -> usize {
        self.occasions
            .iter()
            .filter(|(occasion, _)| class_of(occasion) == class)
            .count()
    }

    fn strays(&self) -> usize {
        self.occasions.len() - self.count(self.class)
    }

    fn is_blank(&self) -> bool {
        self.occasions[0].1.is_empty()
    }

    fn is_crossed(&self) -> bool {
        match self.sense {
            Some(Sense::Says(class)) => class != self.class,
            Some(Sense::Denies(class)) => class == self.class,
            None => false,
        }
    }
}

impl<'a> Binder<'a> {
    /// The occasions, grouped by what is said on them. Numbers that take few values count if `with_numbers`.
    fn messages<'o>(
        &self,
        occasions: &[Occasion<'o>],
        sayings: &[Saying],
        with_numbers: bool,
    ) -> Vec<Message<'o>>
    where
        'a: 'o,
    {
        let rows = |occasion: &Occasion<'_>| self.cases[occasion.game].rows(self.span(occasion));
        let mut values: KeyMap<(BTreeSet<u64>, bool)> = KeyMap::default();
        for occasion in occasions.iter().filter(|_| with_numbers) {
            let typed = typed_numbers(&self.cases[occasion.game]);
            for (_, row, _) in rows(occasion) {
                for (amount, rank) in row.tokens.iter().filter_map(|token| token.amount).zip(0..) {
                    let (seen, is_echo) = values
                        .entry(join(row.shape, rank))
                        .or_insert((BTreeSet::new(), true));
                    seen.insert(amount.value.to_bits());
                    *is_echo &= typed.contains(&amount.value);
                }
            }
        }
        let has_text = self
            .cases
            .iter()
            .flat_map(|case| case.dialogue.typed())
            .flatten()
            .any(|line| line.contains(char::is_alphabetic));
        let is_said = |word: &String| {
            !has_text
                || self.own_words.contains(word)
                || sayings.iter().any(|saying| saying.words.contains(word))
        };
        let key = |occasion: &Occasion<'_>, (_, row, line): Printed<'_>| {
            let typed = self.cases[occasion.game].dialogue.typed();
            let text = typed
                .into_iter()
                .flatten()
                .filter(|typed| typed.trim().contains(' '))
                .fold(line.text.clone(), |text, typed| text.replace(typed, " "));
            let spoken = words::of_text(&text)
                .into_iter()
                .filter(is_said)
                .map(|word| key_of(words::singular(&word)));
            let numbers = row
                .tokens
                .iter()
                .filter_map(|token| token.amount)
                .zip(0..)
                .filter(|(_, rank)| {
                    values
                        .get(&join(row.shape, *rank))
                        .is_some_and(|(seen, is_echo)| {
                            !is_echo && 3 * seen.len() <= occasions.len()
                        })
                });
            spoken
                .chain(numbers.map(|(amount, _)| amount.value.to_bits()))
                .fold(0, join)
        };
        let keyed: Vec<Vec<(Key, Printed<'_>)>> = occasions
            .iter()
            .map(|occasion| {
                rows(occasion)
                    .map(|row| (key(occasion, row), row))
                    .collect()
            })
            .collect();
        let mut always: KeySet = keyed[0].iter().map(|(key, _)| *key).collect();
        always.retain(|key| {
            keyed
                .iter()
                .all(|rows| rows.iter().any(|(other, _)| other == key))
        });
        let mut groups: BTreeMap<BTreeSet<Key>, Vec<_>> = BTreeMap::new();
        for (occasion, rows) in occasions.iter().zip(keyed) {
            let (keys, rows) = rows
                .into_iter()
                .filter(|(key, _)| *key != 0 && !always.contains(key))
                .unzip();
            groups.entry(keys).or_default().push((*occasion, rows));
        }
        groups
            .into_values()
            .map(|occasions| Message::new(occasions, sayings))
            .collect()
    }

    pub(super) fn follow_verdict(&mut self, all: &[Occasion<'_>]) {
        let house = self.house;
        let Some(sayings) = house
            .exercise
            .as_ref()
            .and_then(|manner| manner.sayings.get(all[0].fact.spec.id))
        else {
            return;
        };
        let has_died = |occasion: &&Occasion<'_>| {
            self.dies_at(occasion.game) == Some(*self.span(occasion).end())
        };
        let is_silenced = |occasion: &&Occasion<'_>| {
            has_died(occasion) && self.cases[occasion.game].dialogue.latest().is_blank()
        };
        let (lost, occasions): (Vec<Occasion<'_>>, Vec<Occasion<'_>>) =
            all.iter().partition(is_silenced);
        lost.iter()
            .for_each(|occasion| self.miss(occasion, Slip::Absent, None));
        if occasions.is_empty() {
            return;
        }
        let strays =
            |messages: &Vec<Message<'_>>| messages.iter().map(Message::strays).sum::<usize>();
        let readings =
            [false, true].map(|with_numbers| self.messages(&occasions, sayings, with_numbers));
        let Some(messages) = readings.into_iter().min_by_key(strays) else {
            return;
        };
        let is_telling = |message: &Message<'_>| {
            message.sense.is_some() || message.strays() == 0 && message.occasions.len() >= CREDIBLE
        };
        // Where the verdict is all that is asked, whatever changes with the input is the answer.
        let is_all = house
            .exercise
            .as_ref()
            .is_some_and(|manner| manner.lines.len() == 1);
        let is_shown = messages.len() > 1
            && (is_all || messages.iter().any(is_telling) || strays(&messages) == 0);
        if !is_shown {
            let has_line = |saying: &Saying| {
                let says_it = |occasion: &Occasion<'_>| {
                    self.cases[occasion.game]
                        .rows(self.span(occasion))
                        .any(|(_, row, _)| row.shape == saying.shape)
                };
                !saying.words.is_empty() && occasions.iter().all(says_it)
            };
            let is_stuck = sayings.iter().filter(|saying| has_line(saying)).count() == 1
                && occasions
                    .iter()
                    .any(|one| class_of(one) != class_of(&occasions[0]));
            let (slip, ground) = if is_stuck {
                (Slip::Unchanging, Some(Ground::OwnLine))
            } else {
                (Slip::Unbound, None)
            };
            return occasions.iter().for_each(|occasion| {
                self.miss(
                    occasion,
                    slip,
                    ground.filter(|_| !self.may_be_right(occasion)),
                )
            });
        }
        self.binding.traces += occasions.len() - strays(&messages);
        let is_plain = |message: &Message<'_>| {
            let is_valued = message.occasions.iter().any(|(occasion, _)| {
                class_of(occasion) == message.class
                    && self
                        .values_beside(occasion)
                        .any(|hit| hit.stake.base == Some(occasion.fact.stake.criterion))
            });
            let is_unspoken =
                sayings[message.class].words.is_empty() && !sayings[message.class].is_negated;
            !message.is_crossed() && (message.sense.is_some() || is_valued || is_unspoken)
        };
        let plain: Vec<bool> = messages.iter().map(is_plain).collect();
        let plain_classes: BTreeSet<usize> = messages
            .iter()
            .zip(&plain)
            .filter(|(_, plain)| **plain)
            .map(|(message, _)| message.class)
            .collect();
        let classes: BTreeSet<usize> = occasions.iter().map(class_of).collect();
        for (message, is_plain) in messages.iter().zip(plain) {
            // The one kind of input that is left needs no words in common.
            let is_left =
                classes.difference(&plain_classes).eq([&message.class]) && !message.is_crossed();
            let has_better = messages
                .iter()
                .any(|other| other.class == message.class && !other.is_blank());
            for (occasion, rows) in &message.occasions {
                let (class, case) = (class_of(occasion), self.cases[occasion.game]);
                let last = *self.span(occasion).end();
                let telling = rows
                    .iter()
                    .find(|(_, row, line)| sense(row, &line.text, sayings).is_some())
                    .or(rows.first());
                let (step, spot) = telling
                    .map_or((last, case.dialogue.end_of(last)), |(step, _, line)| {
                        (*step, line.whole())
                    });
                let is_anothers = |(_, row, _): &Printed<'_>| {
                    row.shape != sayings[class].shape
                        && row.words > 0
                        && sayings.iter().any(|saying| saying.shape == row.shape)
                };
                let is_told_elsewhere = messages
                    .iter()
                    .any(|other| other.class == class && !other.is_blank());
                match () {
                    () if class != message.class && message.is_blank() => self.lapse(
                        occasion,
                        step,
                        Slip::Absent,
                        spot,
                        is_told_elsewhere.then_some(Ground::Behaviour),
                    ),
                    () if class != message.class => {
                        // Two messages of the solution may be two ways of giving a value.
                        let is_sure = message.sense.is_some()
                            || self.values_beside(occasion).next().is_none();
                        self.lapse(
                            occasion,
                            step,
                            Slip::Wrong,
                            spot,
                            is_sure.then_some(Ground::Place),
                        );
                    }
                    () if message.is_crossed() => self.lapse(
                        occasion,
                        step,
                        Slip::Crossed,
                        spot,
                        telling.is_some_and(is_anothers).then_some(Ground::OwnLine),
                    ),
                    () if is_plain || is_left && !message.is_blank() => {
                        self.hit(occasion, step, spot)
                    }
                    () if message.is_blank() => self.lapse(
                        occasion,
                        step,
                        Slip::Absent,
                        spot,
                        has_better.then_some(Ground::Behaviour),
                    ),
                    () => self.lapse(occasion, step, Slip::Crossed, spot, None),
                }
            }
        }
    }

    /// The values that were right in the same reply as a verdict.
    fn values_beside(&self, occasion: &Occasion<'_>) -> impl Iterator<Item = &Hit> {
        let is_verdict = |hit: &Hit| {
            self.house
                .exercise
                .as_ref()
                .is_some_and(|manner| manner.sayings.contains_key(hit.fact.id))
        };
        self.binding.hits.iter().filter(move |hit| {
            (hit.game, hit.due) == (occasion.game, occasion.step) && !is_verdict(hit)
        })
    }
}
