//! Comparing a dialogue's lines with those that the rules print for the same game.

use std::collections::BTreeMap;

use arbitro_games::Hypothesis;

use super::expected::Graded;
use super::{Expected, Fit, Judge, Record};
use crate::bind::Slip;
use crate::dialogue::{Line, Spot};

/// How close the nearest printed line comes to an expected one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// It differs in its margins, or in a way that the game accepts. It still earns its marks.
    Equivalent,
    Different,
    /// A line that the rules do not print.
    Extra,
    /// The same lines with other blank lines between them.
    BlankLines,
}

#[derive(Clone, Debug)]
pub struct Difference {
    pub likeness: Likeness,
    pub expected: String,
    /// None if nothing like it was printed.
    pub printed: Option<String>,
    pub spot: Spot,
    pub is_graded: bool,
}

/// The wording of one or more dialogues.
#[derive(Debug, Default)]
pub struct WordingCheck {
    /// For each line that carries marks and was due, whether it was right every time.
    graded: BTreeMap<Graded, bool>,
    /// The first difference in each line of the assignment, and the first of each other kind.
    pub differences: Vec<Difference>,
    reported: Vec<(Likeness, Option<Graded>)>,
}

impl WordingCheck {
    /// The share of the assignment's lines that were right, if any were due.
    pub fn share(&self) -> Option<f64> {
        (!self.graded.is_empty()).then(|| {
            self.graded.values().filter(|is_right| **is_right).count() as f64
                / self.graded.len() as f64
        })
    }

    /// Compares one game with what a program with the same faults prints, and only up to its first
    /// wrong value, so that a wrong number is not also wrong wording.
    pub fn compare(&mut self, judge: &Judge, record: &Record, fit: &Fit, game: usize) {
        let start = &fit.starts[game];
        let as_printed = Hypothesis {
            options: fit.hypothesis.options.as_the_sample_prints(),
            ..fit.hypothesis.clone()
        };
        let Some(expected) = Expected::new(judge.game, start, &record.moves(start), &as_printed)
        else {
            return;
        };
        let wrong = fit
            .lapses(game)
            .filter(|lapse| !matches!(lapse.slip, Slip::Unbound | Slip::Crossed | Slip::Absent));
        let until = wrong.map(|lapse| lapse.step).min().unwrap_or(usize::MAX);
        let (mut printed, mut is_first): (Vec<&Line>, bool) = (Vec::new(), true);
        for ((due, step), position) in expected
            .dialogue
            .steps
            .iter()
            .zip(&record.dialogue.steps)
            .zip(0..until)
        {
            // A program may print part of an answer sooner than the rules do.
            printed.extend(&step.lines);
            if due.lines.is_empty() {
                continue;
            }
            // A title may come before the game, and anything after it.
            let (surplus, is_last) = (
                printed.len().saturating_sub(due.lines.len()),
                position == expected.dialogue.moves(),
            );
            let inside = if is_first {
                &printed[surplus..]
            } else {
                &printed[..printed.len() - if is_last { surplus } else { 0 }]
            };
            let wanted: Vec<(&Line, Option<Graded>)> = due
                .lines
                .iter()
                .map(|line| (line, expected.graded[line.index as usize]))
                .collect();
            if inside
                .iter()
                .map(|line| &line.text)
                .eq(due.lines.iter().map(|line| &line.text))
            {
                wanted
                    .iter()
                    .filter_map(|(_, name)| *name)
                    .for_each(|name| _ = self.graded.entry(name).or_insert(true));
            } else {
                let carrier = |name: Graded| {
                    let (fact, below) = judge.model().carried.get(&name)?;
                    let hits = fit
                        .binding
                        .hits
                        .iter()
                        .filter(|hit| hit.game == game && hit.fact.id == *fact)
                        .map(|hit| hit.spot);
                    let spots = hits.chain(
                        fit.lapses(game)
                            .filter(|lapse| {
                                lapse.slip == Slip::Crossed
                                    && lapse.fact.is_some_and(|spec| spec.id == *fact)
                            })
                            .map(|lapse| lapse.spot),
                    );
                    let lines = spots
                        .filter(|spot| *spot != step.spot)
                        .map(|spot| spot.line + below);
                    Some(
                        lines
                            .filter_map(|index| {
                                printed.iter().copied().find(|line| line.index == index)
                            })
                            .last(),
                    )
                };
                let fallback = if position == 0 {
                    record.dialogue.end_of(0)
                } else {
                    step.spot
                };
                self.compare_step(
                    judge,
                    &wanted,
                    &printed,
                    &carrier,
                    fallback,
                    is_first || is_last,
                );
            }
            (printed, is_first) = (Vec::new(), false);
        }
    }

    /// `carrier` has the printed line with the same fact as an expected one, if that has a fact.
    fn compare_step<'a>(
        &mut self,
        judge: &Judge,
        wanted: &[(&Line, Option<Graded>)],
        printed: &[&'a Line],
        carrier: &dyn Fn(Graded) -> Option<Option<&'a Line>>,
        fallback: Spot,
        is_edge: bool,
    ) {
        const MOST_COMPARED: usize = 200;
        let mut unmatched: Vec<&Line> = printed
            .iter()
            .rev()
            .filter(|line| !line.is_blank())
            .take(MOST_COMPARED)
            .copied()
            .collect();
        unmatched.reverse();
        let (mut missing, mut is_same) = (Vec::new(), true);
        for (line, name) in wanted.iter().filter(|(line, _)| !line.text.is_empty()) {
            let find =
                |fits: &dyn Fn(&str) -> bool| unmatched.iter().position(|other| fits(&other.text));
            let found = find(&|other| other == line.text)
                .or_else(|| find(&|other| other.trim() == line.text.trim()));
            let found = found.or_else(|| {
                find(&|other| judge.game.words_as_well(line.text.trim(), other.trim()))
            });
            let found = found.map(|position| unmatched.remove(position));
            if let Some(name) = name {
                *self.graded.entry(*name).or_insert(true) &= found.is_some();
            }
            is_same &= found.is_some_and(|found| found.text == line.text);
            match found {
                Some(found) if found.text != line.text => {
                    self.report(
                        Likeness::Equivalent,
                        name.filter(|_| found.text.trim() != line.text.trim()),
                        &line.text,
                        Some(found),
                        fallback,
                    );
                }
                Some(_) => {}
                None => missing.push((*line, *name)),
            }
        }
        let asked = printed
            .iter()
            .copied()
            .rfind(|line| !line.is_blank())
            .filter(|line| line.is_prompt || line.text.trim_end().ends_with([':', '?']));
        let paired: Vec<Option<Option<&Line>>> = missing
            .iter()
            .map(|(line, name)| {
                if line.is_prompt {
                    Some(asked)
                } else {
                    name.and_then(carrier)
                }
            })
            .collect();
        unmatched.retain(|line| {
            !paired
                .iter()
                .flatten()
                .flatten()
                .any(|taken| taken.index == line.index)
        });
        for ((line, name), paired) in missing.into_iter().zip(paired) {
            let found = paired.unwrap_or_else(|| {
                nearest(&line.text, &unmatched).map(|position| unmatched.remove(position))
            });
            self.report(Likeness::Different, name, &line.text, found, fallback);
        }
        match unmatched.first() {
            Some(extra) if !is_edge => {
                self.report(Likeness::Extra, None, "", Some(extra), fallback)
            }
            None if is_same && !is_edge => {
                self.report(Likeness::BlankLines, None, "", None, fallback)
            }
            _ => {}
        }
    }

    fn report(
        &mut self,
        likeness: Likeness,
        name: Option<Graded>,
        expected: &str,
        printed: Option<&Line>,
        fallback: Spot,
    ) {
        let difference = || Difference {
            likeness,
            expected: expected.into(),
            printed: printed.map(|line| line.text.clone()),
            spot: printed.map_or(fallback, Line::whole),
            is_graded: name.is_some(),
        };
        match self
            .reported
            .iter()
            .position(|reported| *reported == (likeness, name))
        {
            // A later turn may show the line that an earlier one had no need of.
            Some(known)
                if self.differences[known].printed.is_none()
                    && printed.is_some()
                    && name.is_some() =>
            {
                self.differences[known] = difference()
            }
            Some(_) => {}
            None => {
                self.reported.push((likeness, name));
                self.differences.push(difference());
            }
        }
    }
}

/// The position of the line most like `expected`, for a line that carries no fact.
fn nearest(expected: &str, lines: &[&Line]) -> Option<usize> {
    const LEAST_LIKENESS: f64 = 0.3;
    let likeness =
        |line: &Line| strsim::sorensen_dice(&expected.to_lowercase(), &line.text.to_lowercase());
    let ranked = lines
        .iter()
        .map(|line| likeness(line))
        .enumerate()
        .filter(|(_, likeness)| *likeness >= LEAST_LIKENESS);
    ranked
        .max_by(|one, other| one.1.total_cmp(&other.1))
        .map(|(position, _)| position)
}
