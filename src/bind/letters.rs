//! Finding a list of letters: in any order, with any separators, whole or in parts.

use std::ops::Range;

use arbitro_base::fold_letter;

use super::glimpses::Glimpse;
use super::{Binder, Occasion};
use crate::read::Grip;

/// The stretches of letters in a line, with their bytes.
fn words(text: &str) -> impl Iterator<Item = (Vec<char>, Range<usize>)> {
    text.split(|sign: char| !sign.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(move |word| {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            (
                word.chars().map(fold_letter).collect(),
                start..start + word.len(),
            )
        })
}

impl Binder<'_> {
    pub(super) fn letter_glimpses(
        &self,
        occasion: &Occasion<'_>,
        required: &[char],
        allowed: &[char],
    ) -> Vec<Glimpse> {
        let (case, step) = (&self.cases[occasion.game], occasion.step);
        let required: Vec<char> = required.iter().copied().map(fold_letter).collect();
        let belongs = |letter: &char| {
            required.contains(letter) || allowed.iter().any(|other| fold_letter(*other) == *letter)
        };
        let taken = self
            .binding
            .hits
            .iter()
            .find(|hit| (hit.game, hit.step) == (occasion.game, step) && hit.fact.is_core)
            .map(|hit| hit.spot);
        // A word that was there before any letter was typed lists none.
        let fixed: Vec<Vec<char>> = case.dialogue.steps[case.lead]
            .lines
            .iter()
            .flat_map(|line| words(&line.text))
            .map(|(word, _)| word)
            .collect();
        let (mut found, mut listed): (Vec<Glimpse>, Vec<char>) = Default::default();
        for (row, line) in case.replies[step]
            .rows
            .iter()
            .zip(&case.dialogue.steps[step].lines)
        {
            let taken = taken
                .filter(|spot| spot.line == line.index)
                .map_or(0..0, |spot| spot.start as usize..spot.end as usize);
            // The letters between one word and the next, with their bytes.
            let mut runs: Vec<(Vec<char>, Range<usize>)> = vec![Default::default()];
            for (letters, bytes) in
                words(&line.text).filter(|(_, bytes)| !taken.contains(&bytes.start))
            {
                let is_label = line.text[bytes.end..].starts_with(['=', ':']);
                match runs.last_mut().filter(|_| {
                    !is_label
                        && (letters.len() == 1
                            || !fixed.contains(&letters) && letters.iter().all(belongs))
                }) {
                    // "b, c y d" does not list a y.
                    Some((run, _))
                        if matches!(letters[..], ['y' | 'e'])
                            && !belongs(&letters[0])
                            && !run.is_empty()
                            && line.text[bytes.end..].contains(char::is_alphabetic) => {}
                    Some((run, stretch)) => {
                        *stretch = if run.is_empty() {
                            bytes
                        } else {
                            stretch.start..bytes.end
                        };
                        run.extend(letters);
                    }
                    None => {
                        // The list may be stuck to its label.
                        let is_stuck = letters.len() > 6
                            && taken.is_empty()
                            && !fixed.contains(&letters)
                            && row.tokens.iter().all(|token| {
                                token.bytes.start < bytes.end
                                    || token.is_sign()
                                    || token.bytes.len() <= 2
                            });
                        listed.extend(
                            letters
                                .into_iter()
                                .rev()
                                .take_while(belongs)
                                .filter(|_| is_stuck),
                        );
                        runs.push((Vec::new(), bytes.end..bytes.end));
                    }
                }
            }
            let last = runs.len() - 1;
            for ((run, bytes), _) in runs.into_iter().zip(0..).filter(|((run, _), position)| {
                !run.is_empty() || *position == last && row.head != 0
            }) {
                let is_right = run.iter().all(belongs);
                listed.extend(run.iter().filter(|_| is_right));
                let grip = if occasion
                    .fact
                    .spec
                    .labels
                    .iter()
                    .any(|kind| row.is_taught(kind))
                {
                    Grip::Own
                } else {
                    Grip::Firm
                };
                let spot = if run.is_empty() {
                    line.whole()
                } else {
                    line.spot(bytes.start, bytes.end)
                };
                found.push(Glimpse {
                    place: row.head,
                    grip,
                    is_right,
                    value: run
                        .iter()
                        .filter(|letter| required.contains(letter))
                        .count() as i64,
                    step,
                    spot,
                    is_plain: row.head != 0,
                });
            }
        }
        let own = self.house.places.get(occasion.fact.spec.id);
        let has_stray = |glimpse: &Glimpse| {
            !glimpse.is_right && own.is_some_and(|own| own.contains(&glimpse.place))
        };
        if found.iter().any(has_stray) {
            found.retain(has_stray);
        }
        if required.is_empty() {
            return found;
        }
        if required.iter().all(|letter| listed.contains(letter)) && !found.iter().any(has_stray) {
            let longest = found
                .iter()
                .filter(|glimpse| glimpse.is_right)
                .rev()
                .max_by_key(|glimpse| (glimpse.value, glimpse.is_plain));
            return longest.copied().into_iter().collect();
        }
        found
            .into_iter()
            .map(|glimpse| Glimpse {
                is_right: false,
                ..glimpse
            })
            .collect()
    }
}
