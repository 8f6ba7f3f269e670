//! Finding a drawing, and following how it grows.

use std::collections::BTreeMap;

use arbitro_base::{Stroke, Value};

use super::{Binder, Ground, Occasion, Slip};
use crate::dialogue::{Line, Step};
use crate::read::{Kind, Reply, Row};

const FEWEST_ROWS: usize = 3;

/// What a line draws to the left of any text.
fn ink(row: &Row, line: &Line) -> String {
    let is_text = |kind: Kind, text: &str| match kind {
        Kind::Word => {
            text.chars().count() > 2 && text.chars().skip(1).any(|letter| !text.starts_with(letter))
        }
        Kind::Number(_) => text != "0",
        Kind::Spelt(_) | Kind::Echo | Kind::Name(_) => true,
        Kind::Letter(_) | Kind::Sign(_) => false,
    };
    let text = row
        .tokens
        .iter()
        .find(|token| is_text(token.kind, &line.text[token.bytes.clone()]))
        .map(|token| token.bytes.start);
    let mask = row
        .masks
        .iter()
        .find(|mask| mask.shown.contains(&true))
        .map(|mask| mask.bytes.start);
    // Signs that touch the text are its bullet or its punctuation.
    let end = text
        .into_iter()
        .chain(mask)
        .min()
        .map_or(line.text.len(), |start| {
            line.text[..start]
                .rfind(['\t', ' '])
                .filter(|gap| {
                    line.text[..*gap].trim().len() != 1 || line.text[..*gap].ends_with(' ')
                })
                .unwrap_or(0)
        });
    line.text[..end].trim_end().to_lowercase()
}

/// The longest run of drawn rows in a reply, each with its line.
pub fn figure<'a>(reply: &Reply, step: &'a Step) -> Vec<(String, &'a Line)> {
    let rows: Vec<(String, &Line)> = reply
        .rows
        .iter()
        .zip(&step.lines)
        .map(|(row, line)| (ink(row, line), line))
        .collect();
    let runs = rows
        .split(|(ink, _)| ink.is_empty())
        .filter(|run| run.len() >= FEWEST_ROWS);
    runs.flat_map(|run| run.iter().cloned()).collect()
}

/// The cells that `after` has and `before` lacks, as rows and columns.
fn added(before: &[String], after: &[String]) -> Vec<(usize, usize)> {
    let rows = before.iter().zip(after).enumerate();
    let cells = rows.flat_map(|(row, (before, after))| {
        let was = before.chars().chain(std::iter::repeat(' '));
        after
            .chars()
            .zip(was)
            .enumerate()
            .filter(|(_, (now, was))| *was == ' ' && *now != ' ')
            .map(move |(column, _)| (row, column))
    });
    cells.collect()
}

/// The stroke that each level adds, if the drawing is one that grows a cell at a time.
fn strokes(figures: &BTreeMap<u32, Vec<String>>, levels: usize) -> Option<Vec<Stroke>> {
    let first_cell = |level: u32| {
        let (before, after) = (figures.get(&(level - 1))?, figures.get(&level)?);
        let cells = added(before, after);
        cells.first().copied().filter(|first| {
            before.len() == after.len() && cells.iter().all(|cell| cell.1 == first.1)
        })
    };
    let cells: Vec<(usize, usize)> = (1..=levels as u32).map(first_cell).collect::<Option<_>>()?;
    let side = |cell: &(usize, usize)| cell.1.cmp(&cells[0].1);
    let tier = |cell: &(usize, usize)| {
        cells
            .iter()
            .filter(|other| side(other) == side(cell) && other.0 < cell.0)
            .count()
    };
    Some(
        cells
            .iter()
            .map(|cell| Stroke {
                side: side(cell),
                tier: tier(cell),
            })
            .collect(),
    )
}

impl Binder<'_> {
    pub(super) fn follow_drawing(&mut self, occasions: &[Occasion<'_>]) {
        let cases = self.cases;
        let mut seen = Vec::new();
        for occasion in occasions {
            let (case, Value::Drawing { level, .. }) =
                (&cases[occasion.game], &occasion.fact.value)
            else {
                continue;
            };
            let (rows, lines): (Vec<String>, Vec<&Line>) = figure(
                &case.replies[occasion.step],
                &case.dialogue.steps[occasion.step],
            )
            .into_iter()
            .unzip();
            seen.extend((!rows.is_empty()).then_some((occasion, *level, rows, lines)));
        }
        let mut counts: BTreeMap<(u32, &Vec<String>), usize> = BTreeMap::new();
        // The first screen of a game often has a title that the others lack.
        seen.iter().for_each(|(occasion, level, rows, _)| {
            *counts.entry((*level, rows)).or_default() +=
                1 + usize::from(occasion.step > cases[occasion.game].lead)
        });
        let mut ranked: Vec<_> = counts.into_iter().collect();
        ranked.sort_by_key(|(_, count)| *count);
        let figures: BTreeMap<u32, Vec<String>> = ranked
            .into_iter()
            .map(|((level, rows), _)| (level, rows.clone()))
            .collect();
        let is_stuck = |level: u32| level > 0 && figures.get(&(level - 1)) == figures.get(&level);
        let grows = figures.keys().any(|level| *level > 0 && !is_stuck(*level));
        let Value::Drawing {
            strokes: expected, ..
        } = &occasions[0].fact.value
        else {
            return;
        };
        let sorted = |strokes: &[Stroke]| {
            strokes
                .iter()
                .copied()
                .collect::<std::collections::BTreeSet<_>>()
        };
        let drawn =
            strokes(&figures, expected.len()).filter(|drawn| sorted(drawn) == sorted(expected));
        let misordered = drawn.and_then(|drawn| {
            drawn
                .iter()
                .zip(expected)
                .position(|(drawn, due)| drawn != due)
        });
        // One screen that strays among others that are the assignment's own.
        let own = |level: &u32| self.house.figures.get(level);
        let strays = seen
            .iter()
            .filter(|(_, level, rows, _)| own(level) != Some(rows))
            .count();
        let is_own = strays == 1 && seen.len() > 1;
        for (occasion, level, rows, lines) in &seen {
            let differing = |other: &[String]| {
                lines[rows
                    .iter()
                    .zip(other)
                    .position(|(ours, theirs)| ours != theirs)
                    .unwrap_or(0)]
                .whole()
            };
            let is_another_level =
                figures[level] != *rows && figures.values().any(|other| other == rows);
            let step = occasion.step;
            match own(level).filter(|own| is_own && own.len() == rows.len() && *own != rows) {
                Some(own) => self.lapse(
                    occasion,
                    step,
                    Slip::Wrong,
                    differing(own),
                    Some(Ground::OwnLine),
                ),
                None if is_own => self.hit(occasion, step, lines[0].whole()),
                None if misordered.is_some_and(|at| at + 1 == *level as usize) => {
                    self.lapse(
                        occasion,
                        step,
                        Slip::Misordered,
                        differing(&figures[&(level - 1)]),
                        Some(Ground::Place),
                    );
                }
                // The last screen need not be drawn, but if it is, it has the last part.
                None if (occasion.is_due()
                    || *level as usize == expected.len() && grows && *level > 0)
                    && (is_stuck(*level) || is_another_level) =>
                {
                    let slip = if grows { Slip::Wrong } else { Slip::Unbound };
                    self.lapse(
                        occasion,
                        step,
                        slip,
                        lines[0].whole(),
                        (grows && !self.is_thin()).then_some(Ground::Place),
                    );
                }
                None if is_stuck(*level) => {}
                None => self.hit(occasion, step, lines[0].whole()),
            }
        }
        let owed = occasions.iter().filter(|occasion| {
            occasion.is_due() && !cases[occasion.game].breaks_off_at(occasion.step)
        });
        if seen
            .iter()
            .filter(|(occasion, ..)| occasion.is_due())
            .count()
            * 2
            < owed.clone().count()
        {
            owed.for_each(|occasion| {
                self.lapse(
                    occasion,
                    occasion.step,
                    Slip::Unbound,
                    cases[occasion.game].dialogue.end_of(occasion.step),
                    None,
                )
            });
        }
    }
}
