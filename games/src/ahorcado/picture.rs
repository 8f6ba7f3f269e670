//! Reading the gallows: which parts of the man have been added to the empty one.

use super::rules::{PARTS, Part};
use crate::prelude::*;
use crate::reading::tokens::{HASH_START, hash_step};
use crate::{Line, Place};

const POLES: &str = "|║│┃¦‖!#█";
const HEADS: &str = "oO0°º@☺☻()";

/// The drawing on one screen.
#[derive(Clone, Debug)]
pub(super) struct Picture {
    /// Each row that has a pole.
    rows: Vec<Row>,
    /// Differs whenever anything drawn on the screen does.
    pub ink: u64,
    pub place: Place,
}

#[derive(Clone, Debug)]
struct Row {
    /// Without the blanks.
    marks: Vec<char>,
    /// Whether a stroke leans down onto an upright one, as the left arm of `\|/` does.
    has_arm_up: bool,
    place: Place,
}

impl Row {
    fn read(line: &Line) -> Row {
        let after_stroke = drawn(line).split_once('\\').filter(|(before, _)| !before.contains('/'));
        Row {
            marks: marks(line).collect(),
            has_arm_up: after_stroke.is_some_and(|(_, after)| after.starts_with(|mark| POLES.contains(mark))),
            place: line.whole(),
        }
    }
}

fn marks(line: &Line) -> impl Iterator<Item = char> {
    drawn(line).chars().filter(|c| !c.is_whitespace())
}

/// The drawn start of a line, before any words beside it.
fn drawn(line: &Line) -> &str {
    let is_text = |token: &&crate::reading::tokens::Token| {
        token.is_word() && line.text_of(token).chars().nth(1).is_some() || token.is_number() && token.key != 0
    };
    let end = line.tokens.iter().find(is_text).map_or(line.text.len(), |token| token.start as usize);
    line.text.get(..end).unwrap_or_default()
}

impl Picture {
    /// The last drawing of a screen. `mask` is the line with the word, which is no part of it.
    pub fn read(screen: &[Line], mask: Option<u32>) -> Option<Picture> {
        let has_pole = |line: &Line| drawn(line).chars().any(|c| POLES.contains(c));
        let blocks = screen
            .chunk_by(|one, other| has_pole(one) == has_pole(other))
            .filter(|block| block.len() >= 3 && has_pole(&block[0]));
        let block = blocks
            .max_by_key(|block| block.iter().filter(|line| drawn(line).len() == line.text.len()).count());
        let is_art = |line: &&Line| {
            Some(line.index) != mask
                && drawn(line).len() == line.text.len()
                && line.text.contains(|c| "/\\|".contains(c) || HEADS.contains(c))
        };
        const TALLEST: usize = 64;
        let art: Vec<&Line> = block.map_or_else(
            || screen.iter().filter(is_art).take(TALLEST).collect(),
            |block| block.iter().collect(),
        );
        let rows: Vec<Row> = art.iter().copied().map(Row::read).collect();
        // Without poles to go by, a row between or beside the drawn ones may be of any strokes.
        let is_beside_art = |line: &&Line| {
            Some(line.index) != mask
                && drawn(line).len() == line.text.len()
                && art.iter().any(|row| row.index.abs_diff(line.index) <= 2)
        };
        let inked: Vec<&Line> =
            if block.is_some() { art.clone() } else { screen.iter().filter(is_beside_art).collect() };
        let ink = inked.into_iter().flat_map(|line| marks(line).chain(['\n'])).fold(HASH_START, hash_step);
        Some(Picture {
            place: rows.first()?.place,
            ink,
            rows: if block.is_some() { rows } else { Vec::new() },
        })
    }

    /// The parts added to `empty`, each with its row. None if the drawing is in a style that cannot be told apart.
    pub fn parts(&self, empty: &Picture) -> Option<Vec<(Part, Place)>> {
        if self.rows.len() != empty.rows.len() || self.rows.is_empty() {
            return None;
        }
        let mut parts: Vec<(Part, Place)> = Vec::new();
        let mut head_row = None;
        for (row, (Row { marks, has_arm_up, place }, bare)) in self.rows.iter().zip(&empty.rows).enumerate() {
            let added = added(marks, &bare.marks)?;
            let has = |parts: &[(Part, Place)], wanted: &[Part]| {
                parts.iter().any(|(part, _)| wanted.contains(part))
            };
            let is_head = |mark: &char| HEADS.contains(*mark) || *mark > '\u{2600}';
            head_row = head_row.or(added.iter().any(is_head).then_some(row));
            let has_trunk = added.iter().any(|mark| POLES.contains(*mark));
            let is_raised = head_row == Some(row);
            let are_arms = !has(&parts, &[Part::LeftArm, Part::RightArm])
                && (is_raised || has_trunk || head_row.is_some_and(|head| head + 1 == row));
            let points_up = is_raised || *has_arm_up;
            for mark in added {
                let part = match (mark, are_arms) {
                    _ if is_raised && (is_head(&mark) || !"/\\".contains(mark)) => Part::Head,
                    _ if POLES.contains(mark) => Part::Trunk,
                    ('/', true) if points_up => Part::RightArm,
                    ('\\', true) if points_up => Part::LeftArm,
                    ('/', true) => Part::LeftArm,
                    ('\\', true) => Part::RightArm,
                    ('/', false) => Part::LeftLeg,
                    ('\\', false) => Part::RightLeg,
                    _ => return None,
                };
                if !has(&parts, &[part]) {
                    parts.push((part, *place));
                }
            }
            // A stroke above the head is the rope.
            if is_raised {
                parts.retain(|(part, at)| *part != Part::Trunk || at == place);
            }
        }
        Some(parts)
    }

    /// The row in which a part belongs, in a gallows laid out like the assignment's.
    pub fn row_of(&self, part: Part) -> Place {
        const ROWS: [usize; 6] = [1, 2, 2, 2, 3, 3];
        let row = PARTS.iter().position(|other| *other == part).map_or(0, |index| ROWS[index]);
        self.rows.get(row).map_or(self.place, |row| row.place)
    }
}

/// The marks of a row beyond those of the empty gallows. None if some of those are gone.
fn added(marks: &[char], bare: &[char]) -> Option<Vec<char>> {
    const WIDEST: usize = 200;
    let mut added = Some(marks.to_vec()).filter(|marks| marks.len() <= WIDEST)?;
    for mark in bare {
        added.remove(added.iter().position(|other| other == mark)?);
    }
    Some(added)
}
