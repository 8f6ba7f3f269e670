//! The marks of an exercise's criteria: each is earned by its share of the solution's behaviours.

use std::collections::{BTreeMap, BTreeSet};

use arbitro_base::{Criterion, Due, WORDING};

use super::{Paper, Take};
use crate::bind::{Binding, Lapse, Slip};
use crate::dialogue::{Dialogue, Line};
use crate::exercise::{FLOW, Trial};
use crate::grade::marks;
use crate::read::{Key, words};
use crate::results::{Mark, MarkStatus, Submission, WordingDifference};

pub struct Share {
    pub criterion: &'static Criterion,
    right: usize,
    behaviours: usize,
    /// Whether any run got as far as showing it, rightly or not.
    pub is_reached: bool,
    pub is_charged: bool,
}

impl Share {
    /// An edge lies between two behaviours, and counts as half of one.
    pub fn of_an_edge(&self) -> f64 {
        0.5 / self.behaviours.max(1) as f64
    }
}

pub(super) fn printed(dialogue: &Dialogue) -> impl Iterator<Item = &Line> + Clone {
    dialogue
        .steps
        .iter()
        .flat_map(|step| &step.lines)
        .filter(|line| !line.is_blank())
}

impl Paper<'_> {
    /// `lapses` are those of the criterion that are on no edge.
    pub(super) fn share(
        &self,
        criterion: &'static Criterion,
        binding: &Binding,
        lapses: &[Lapse],
    ) -> Share {
        let tests_it = |trial: &&Trial| {
            let mut facts = trial.expected.truths.iter().flat_map(|truth| &truth.facts);
            *criterion == FLOW
                || facts.any(|fact| fact.spec.criterion == criterion && fact.due == Due::Always)
        };
        let all: BTreeSet<Key> = self
            .exercise()
            .trials
            .iter()
            .filter(tests_it)
            .map(|trial| trial.region)
            .collect();
        let region = |game: usize| self.takes[game].trial.region;
        let shown: BTreeSet<Key> = match *criterion == FLOW {
            true => (0..self.takes.len())
                .filter(|game| binding.horizons[*game] == usize::MAX)
                .map(region)
                .collect(),
            false => binding
                .hits
                .iter()
                .filter(|hit| hit.fact.criterion == criterion)
                .map(|hit| region(hit.game))
                .collect(),
        };
        let is_right = |kind: &&Key| {
            lapses
                .iter()
                .all(|lapse| region(lapse.game) != **kind && lapse.slip != Slip::Unchanging)
        };
        Share {
            criterion,
            right: all.intersection(&shown).filter(is_right).count(),
            behaviours: all.len(),
            is_reached: !shown.is_empty() || !lapses.is_empty(),
            is_charged: false,
        }
    }

    /// The solution's lines that are not printed exactly, one of each kind, and how many kinds there are.
    fn wording(&self, binding: &Binding) -> (Vec<WordingDifference>, usize) {
        let mut kinds: BTreeMap<Vec<String>, Option<WordingDifference>> = BTreeMap::new();
        let is_fit = |(game, take): &(usize, &Take<'_>)| {
            !take.trial.is_hidden() && binding.lapses.iter().all(|lapse| lapse.game != *game)
        };
        for (_, take) in self.takes.iter().enumerate().filter(is_fit) {
            let (ours, theirs) = (
                printed(&take.trial.dialogue),
                printed(&take.attempt.dialogue),
            );
            let is_in = |line: &Line, lines: &mut dyn Iterator<Item = &Line>| {
                lines
                    .map(|other| other.text.trim_end())
                    .any(|other| other == line.text.trim_end())
            };
            let strays: Vec<&Line> = theirs
                .clone()
                .filter(|line| !is_in(line, &mut ours.clone()))
                .collect();
            for line in ours.clone() {
                let likeness = |other: &&&Line| {
                    (strsim::normalized_levenshtein(&line.text, &other.text) * 1000.0) as u32
                };
                let differs = || WordingDifference {
                    expected: line.text.clone(),
                    actual: strays
                        .iter()
                        .max_by_key(likeness)
                        .map(|other| other.text.clone()),
                };
                let typed: Vec<String> = take
                    .trial
                    .lines
                    .iter()
                    .flat_map(|typed| words::of_text(typed))
                    .collect();
                let kind = words::of_text(&line.text)
                    .into_iter()
                    .filter(|word| self.exercise().solution_has(word) && !typed.contains(word));
                let known = kinds.entry(kind.collect()).or_default();
                *known = known
                    .take()
                    .or_else(|| (!is_in(line, &mut theirs.clone())).then(differs));
            }
            if let Some(extra) = strays.last().filter(|_| theirs.count() > ours.count()) {
                kinds.insert(
                    vec![String::new()],
                    Some(WordingDifference {
                        expected: String::new(),
                        actual: Some(extra.text.clone()),
                    }),
                );
            }
        }
        let count = kinds.len();
        (kinds.into_values().flatten().collect(), count)
    }

    pub(super) fn award(
        &self,
        shares: &[Share],
        binding: &Binding,
        mut submission: Submission,
    ) -> Submission {
        for share in shares {
            let (id, behaviours) = (share.criterion.id, share.behaviours.max(1));
            let mark = if submission.doubts.iter().any(|doubt| doubt.criterion == id) {
                Mark::new(id, MarkStatus::Open, 0.0)
            } else if !share.is_reached {
                Mark::new(id, MarkStatus::Unreached, 0.0)
            } else if submission.mistakes.is_empty() {
                // A run that was spoilt by something doubtful takes nothing from the others.
                Mark::earning(id, 1.0)
            } else {
                let right = share.right.min(behaviours - usize::from(share.is_charged));
                Mark::earning(id, right as f64 / behaviours as f64)
            };
            submission.criteria.push(mark);
        }
        // It is judged even where it has no weight, so that giving it one runs nothing again.
        let (differences, kinds) = self.wording(binding);
        submission.criteria.push(match kinds {
            0 => Mark::new(WORDING.id, MarkStatus::Unreached, 0.0),
            _ => Mark::earning(
                WORDING.id,
                (kinds - differences.len()) as f64 / kinds as f64,
            ),
        });
        marks::conclude(Submission {
            wording: differences,
            ..submission
        })
    }
}
