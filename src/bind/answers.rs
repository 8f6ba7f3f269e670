//! Following an exercise: each of its facts, and then what the facts show when taken together.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use arbitro_base::{Amount, Item, Value};

use super::sense::{Sense, sense};
use super::{Binder, Case, Ground, Hit, Manner, Occasion, Slip};
use crate::dialogue::{Ending, Spot};
use crate::read::{Key, Row, join, key_of, labelled, words};

/// The numbers typed in a run, in order.
pub(super) fn typed_numbers(case: &Case<'_>) -> Vec<f64> {
    let pieces = case
        .dialogue
        .typed()
        .into_iter()
        .flatten()
        .flat_map(|line| line.split([' ', ',', ';', '/']));
    pieces.filter_map(|piece| piece.parse().ok()).collect()
}

impl<'a> Binder<'a> {
    pub(super) fn follow_exercise(&mut self, manner: &Manner, mut facts: Vec<Vec<Occasion<'a>>>) {
        let printed = |case: &Case<'a>| {
            let rows = case.rows(0..=case.dialogue.moves());
            let typed = case.dialogue.typed().into_iter().flatten().collect();
            (
                typed,
                rows.flat_map(|(_, row, line)| words::of_row(row, &line.text))
                    .collect(),
            )
        };
        self.own_words = words::own(&self.cases.iter().map(printed).collect::<Vec<_>>());
        let is_reached = |occasion: &Occasion<'_>| {
            let dialogue = self.cases[occasion.game].dialogue;
            !manner.has_flow || occasion.step <= dialogue.moves()
        };
        facts
            .iter_mut()
            .for_each(|occasions| occasions.retain(is_reached));
        facts.retain(|occasions| !occasions.is_empty());
        // A value that is right tells what the words beside it mean.
        facts.sort_by_key(|occasions| matches!(occasions[0].fact.value, Value::Verdict(_)));
        facts.iter().for_each(|occasions| self.follow(occasions));
        self.spare_other_facts();
        self.doubt_crossed_labels(manner, &facts);
        self.binding.is_understood |= self.binding.hits.iter().any(|hit| hit.is_telling);
        if !self.binding.is_understood {
            self.weigh_unbound(&facts);
        }
        self.follow_flows(manner);
    }

    /// The steps in which an occasion's fact may be shown.
    pub(super) fn span(&self, occasion: &Occasion<'_>) -> RangeInclusive<usize> {
        match self
            .house
            .exercise
            .as_ref()
            .is_some_and(|manner| manner.has_flow)
        {
            true => occasion.step..=occasion.step,
            false => self.whole_run(occasion),
        }
    }

    /// Every step that follows something typed, or the only one.
    pub(super) fn whole_run(&self, occasion: &Occasion<'_>) -> RangeInclusive<usize> {
        let last = self.cases[occasion.game].dialogue.moves();
        last.min(occasion.step).min(1)..=last
    }

    /// Records that nothing was found for an occasion.
    pub(super) fn miss(&mut self, occasion: &Occasion<'_>, slip: Slip, ground: Option<Ground>) {
        let step = *self.span(occasion).end();
        self.lapse(
            occasion,
            step,
            slip,
            self.cases[occasion.game].dialogue.end_of(step),
            ground,
        );
    }

    /// A value that is right for one fact is no wrong value of another.
    fn spare_other_facts(&mut self) {
        let (hits, lapses) = (&self.binding.hits, &mut self.binding.lapses);
        for lapse in lapses.iter_mut().filter(|lapse| lapse.slip == Slip::Wrong) {
            let value = |fact| {
                let facts = self.cases[lapse.game]
                    .truths
                    .iter()
                    .flat_map(|truth| &truth.facts);
                facts
                    .filter(|other| Some(other.spec) == fact)
                    .map(|fact| &fact.value)
                    .next()
            };
            let is_taken = |hit: &Hit| {
                (hit.game, hit.spot) == (lapse.game, lapse.spot)
                    && Some(hit.fact) != lapse.fact
                    && [Some(hit.fact), lapse.fact]
                        .iter()
                        .all(|fact| !matches!(value(*fact), Some(Value::Verdict(_))))
            };
            if hits.iter().any(is_taken) {
                (lapse.slip, lapse.ground) = (Slip::Absent, None);
            }
        }
    }

    /// Two facts that are each right under the other's label.
    fn doubt_crossed_labels(&mut self, manner: &Manner, facts: &[Vec<Occasion<'_>>]) {
        let cases = self.cases;
        let row_of = |hit: &Hit| {
            cases[hit.game]
                .rows(hit.step..=hit.step)
                .find(|(.., line)| line.index == hit.spot.line)
                .map(|found| found.1)
        };
        let is_under = |hit: &Hit, label: &str| {
            let beside = cases[hit.game].replies[hit.step].number_at(labelled(label));
            let is_shared = |row: &Row| {
                row.tokens
                    .iter()
                    .any(|token| token.is_taught && token.cue != Some(label))
            };
            row_of(hit).is_some_and(|row| {
                row.is_taught(label)
                    && (!is_shared(row) || beside.is_some_and(|beside| beside.spot == hit.spot))
            })
        };
        let hits = self.binding.hits.clone();
        let strays = |one: &str, other: &str| {
            let own = hits
                .iter()
                .filter(|hit| hit.fact.id == one && hit.is_telling);
            let strays: Vec<&Hit> = own
                .clone()
                .filter(|hit| is_under(hit, other) && !is_under(hit, one))
                .collect();
            Some(strays).filter(|strays| 2 * strays.len() > own.count())
        };
        for (occasions, others) in facts
            .iter()
            .flat_map(|one| facts.iter().map(move |other| (one, other)))
        {
            let (one, other) = (occasions[0].fact.spec.id, others[0].fact.spec.id);
            for hit in strays(other, one)
                .and(strays(one, other))
                .into_iter()
                .flatten()
            {
                let is_line_of = |id| {
                    manner
                        .lines
                        .get(id)
                        .zip(row_of(hit))
                        .is_some_and(|(lines, row)| lines.contains(&row.shape))
                };
                let ground = is_line_of(other).then_some(Ground::OwnLine);
                let occasion = occasions
                    .iter()
                    .find(|occasion| (occasion.game, occasion.step) == (hit.game, hit.due));
                occasion.into_iter().for_each(|occasion| {
                    self.lapse(occasion, hit.step, Slip::Crossed, hit.spot, ground)
                });
            }
        }
    }

    /// No fact was found. The program may then be ignoring its input, or working out something else.
    fn weigh_unbound(&mut self, facts: &[Vec<Occasion<'_>>]) {
        let has_taken_all = |case: &Case<'_>| {
            case.dialogue.ending == Ending::Exited
                && case
                    .dialogue
                    .steps
                    .iter()
                    .flat_map(|step| &step.asides)
                    .all(String::is_empty)
        };
        let finished = || self.cases.iter().filter(|case| has_taken_all(case));
        let gists: BTreeSet<Key> = finished().map(|case| self.gist(case)).collect();
        let is_mute = |case: &Case<'_>| case.dialogue.steps.iter().all(|step| step.is_blank());
        let is_unchanging = gists.len() == 1 && (finished().count() > 2 || finished().all(is_mute));
        let mut lapses = std::mem::take(&mut self.binding.lapses);
        for occasions in facts {
            let answers: Vec<_> = occasions
                .iter()
                .map(|occasion| self.other_answer(occasion))
                .collect();
            let is_other = 2 * answers.iter().flatten().count() > occasions.len();
            for lapse in lapses.iter_mut().filter(|lapse| {
                lapse.fact == Some(occasions[0].fact.spec) && has_taken_all(&self.cases[lapse.game])
            }) {
                let at = occasions
                    .iter()
                    .position(|occasion| (occasion.game, occasion.step) == (lapse.game, lapse.due));
                let Some(at) = at else { continue };
                // It may be right by chance on this input, which then shows nothing.
                if is_unchanging && self.may_be_right(&occasions[at]) {
                    lapse.ground = None;
                } else if is_unchanging {
                    (lapse.slip, lapse.ground) = (Slip::Unchanging, Some(Ground::Behaviour));
                } else if let Some((step, spot)) =
                    answers[at].filter(|_| is_other && lapse.ground.is_none())
                {
                    (lapse.step, lapse.spot, lapse.slip, lapse.ground) =
                        (step, spot, Slip::Wrong, Some(Ground::OnlyAnswer));
                }
            }
        }
        self.binding.lapses = lapses;
    }

    /// Whether what a program printed would do for an occasion, taken by itself.
    pub(super) fn may_be_right(&self, occasion: &Occasion<'_>) -> bool {
        let mut rows = self.cases[occasion.game].rows(self.span(occasion));
        match &occasion.fact.value {
            Value::Amount { amount, .. } => rows
                .flat_map(|(_, row, _)| &row.tokens)
                .filter_map(|token| token.amount)
                .any(|shown| shown.agrees_with(*amount)),
            Value::Series(series) => self.find_list(occasion, series).is_some(),
            Value::Verdict(class) => {
                let sayings = self
                    .house
                    .exercise
                    .as_ref()
                    .and_then(|manner| manner.sayings.get(occasion.fact.spec.id));
                rows.any(|(_, row, line)| {
                    !line.is_prompt
                        && sayings.is_some_and(|sayings| {
                            sense(row, &line.text, sayings) == Some(Sense::Says(*class))
                        })
                })
            }
            _ => false,
        }
    }

    /// The last thing that a program worked out for an occasion, if the truth is not there in any form.
    fn other_answer(&self, occasion: &Occasion<'_>) -> Option<(usize, Spot)> {
        let case = &self.cases[occasion.game];
        let truth = match &occasion.fact.value {
            Value::Amount { amount, .. } => vec![Item::Number(*amount)],
            Value::Series(series) => series.items.clone(),
            _ => return None,
        };
        let rows = || case.rows(self.span(occasion));
        let typed = typed_numbers(case);
        let typed_text = case
            .dialogue
            .typed()
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" ")
            .to_lowercase();
        let everything: String = rows()
            .flat_map(|(.., line)| line.text.chars())
            .filter(|sign| sign.is_alphanumeric())
            .collect();
        let spelt: String = truth.iter().map(plain).collect();
        let is_spelt_out = spelt.len() > 2 && everything.to_lowercase().contains(&spelt);
        let (mut last, mut is_in_other_units) = (None, false);
        for (step, row, line) in rows().filter(|(.., line)| !line.is_prompt) {
            for token in &row.tokens {
                let written = &line.text[token.bytes.clone()];
                let is_worked_out = match (truth.first()?, token.amount) {
                    (Item::Number(due), Some(shown)) => {
                        let is_given =
                            typed.contains(&shown.value) || self.is_constant(row.shape, shown);
                        is_in_other_units |= !is_given && is_rescaled(*due, shown);
                        !is_given
                    }
                    (Item::Word(_), None) => words::word(token, &line.text).is_some_and(|word| {
                        !self.own_words.contains(&word)
                            && self.cases.len() > 1
                            && !line.text.to_lowercase().contains(typed_text.trim())
                                | !typed_text.contains(&written.to_lowercase())
                    }),
                    _ => false,
                };
                last = is_worked_out
                    .then(|| (step, line.spot(token.bytes.start, token.bytes.end)))
                    .or(last);
            }
        }
        last.filter(|_| !is_spelt_out && !is_in_other_units)
    }

    /// What a run printed after its first input, leaving out what it was given.
    fn gist(&self, case: &Case<'_>) -> Key {
        let typed: Vec<&str> = self
            .cases
            .iter()
            .flat_map(|case| case.dialogue.typed())
            .flatten()
            .collect();
        let given: Vec<String> = typed.iter().flat_map(|line| words::of_text(line)).collect();
        let (last, numbers) = (case.dialogue.moves(), typed_numbers(case));
        let mut rows: Vec<Key> = Vec::new();
        for (_, row, line) in case
            .rows(last.min(1)..=last)
            .filter(|(.., line)| !line.is_prompt)
        {
            let pieces = row.tokens.iter().filter_map(|token| match token.amount {
                Some(amount) => (!numbers.contains(&amount.value)
                    || self.is_constant(row.shape, amount))
                .then_some(amount.value.to_bits()),
                None if words::word(token, &line.text)
                    .is_some_and(|word| given.contains(&word)) =>
                {
                    None
                }
                None => Some(key_of(&line.text[token.bytes.clone()])),
            });
            rows.push(pieces.fold(0, join));
        }
        rows.into_iter().filter(|row| *row != 0).fold(0, join)
    }

    /// Whether every line of this shape has this number, in several runs.
    fn is_constant(&self, shape: Key, amount: Amount) -> bool {
        let rows = self
            .cases
            .iter()
            .flat_map(|case| case.rows(0..=case.dialogue.moves()));
        let mut alike = rows.filter(|(_, row, _)| row.shape == shape);
        self.cases.len() > 1
            && alike.all(|(_, row, _)| row.tokens.iter().any(|token| token.amount == Some(amount)))
    }
}

/// An item's letters or figures alone.
fn plain(item: &Item) -> String {
    match item {
        Item::Number(amount) => amount.value.abs().to_string().replace('.', ""),
        Item::Word(word) => word.to_lowercase(),
    }
}

/// Whether `shown` could be `due` in other units, or by another fair way of working it out.
fn is_rescaled(due: Amount, shown: Amount) -> bool {
    let power = (shown.value / due.value).log10();
    due.is_near(shown) || (power - power.round()).abs() < 1e-3
}
