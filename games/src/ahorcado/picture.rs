//! Reading the gallows: which parts of the man have been added to the empty one.

use super::rules::{PARTS, Part};
use crate::prelude::*;
use crate::reading::tokens::{HASH_START, hash_step};
use crate::{Line, Place};

const POLES: &str = "|║│┃¦‖!#█▓▒▌▐I";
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
    let plain = |mark| match mark {
        '╱' => '/',
        '╲' => '\\',
        other => other,
    };
    drawn(line).chars().filter(|c| !c.is_whitespace()).map(plain)
}

/// The drawn start of a line, before any words beside it.
fn drawn(line: &Line) -> &str {
    let is_text = |token: &&crate::reading::tokens::Token| {
        let is_face = || token.is_any(&["oo", "xx"]) && token.glued;
        token.is_word() && line.text_of(token).chars().nth(1).is_some() && !is_face()
            || token.is_number() && token.key != 0
    };
    let end = line.tokens.iter().find(is_text).map_or(line.text.len(), |token| token.start as usize);
    line.text.get(..end).unwrap_or_default()
}

fn ink<'a>(lines: impl IntoIterator<Item = &'a Line>) -> u64 {
    lines.into_iter().flat_map(|line| marks(line).chain(['\n'])).fold(HASH_START, hash_step)
}

/// The runs of lines that have a pole.
fn blocks(screen: &[Line]) -> impl Iterator<Item = &[Line]> {
    let has_pole = |line: &Line| drawn(line).chars().any(|c| POLES.contains(c));
    let runs = screen.chunk_by(move |one, other| has_pole(one) == has_pole(other));
    runs.filter(move |block| block.len() >= 3 && has_pole(&block[0]))
}

/// The rows of a drawing that has no pole: those with a man's strokes, and any tall run of signs.
fn without_poles(screen: &[Line], is_wordless: impl Fn(&Line) -> bool) -> Vec<&Line> {
    const TALLEST: usize = 64;
    let is_drawn = |line: &Line| !line.is_blank() && is_wordless(line);
    let has_strokes = |line: &Line| line.text.contains(|c| "/\\|".contains(c) || HEADS.contains(c));
    let runs = screen.chunk_by(|one, other| is_drawn(one) == is_drawn(other)).filter(|run| is_drawn(&run[0]));
    runs.flat_map(|run| run.iter().filter(|line| run.len() >= 4 || has_strokes(line))).take(TALLEST).collect()
}

/// The drawings that never change, such as a title in large letters.
pub(super) struct Banners(Vec<u64>);

impl Banners {
    pub fn of(screens: &[&[Line]]) -> Banners {
        let inks = |screen: &&[Line]| blocks(screen).map(ink).collect::<Vec<_>>();
        let mut crowded = screens.iter().map(inks);
        let mut constant = crowded.next().filter(|first| first.len() > 1).unwrap_or_default();
        if !constant.is_empty() {
            crowded.filter(|inks| inks.len() > 1).for_each(|inks| constant.retain(|ink| inks.contains(ink)));
        }
        Banners(constant)
    }
}

impl Picture {
    /// The last drawing of a screen. `mask` is the line with the word, which is no part of it.
    pub fn read(screen: &[Line], mask: Option<u32>, banners: &Banners) -> Option<Picture> {
        let block = blocks(screen).max_by_key(|block| {
            let changes = banners.0.is_empty() || !banners.0.contains(&ink(*block));
            (changes, block.iter().filter(|line| drawn(line).len() == line.text.len()).count())
        });
        let is_wordless = |line: &Line| Some(line.index) != mask && drawn(line).len() == line.text.len();
        let art: Vec<&Line> =
            block.map_or_else(|| without_poles(screen, is_wordless), |block| block.iter().collect());
        let rows: Vec<Row> = art.iter().copied().map(Row::read).collect();
        // Without poles to go by, a row between or beside the drawn ones may be of any strokes.
        let is_beside_art =
            |line: &&Line| is_wordless(line) && art.iter().any(|row| row.index.abs_diff(line.index) <= 2);
        let inked: Vec<&Line> =
            if block.is_some() { art.clone() } else { screen.iter().filter(is_beside_art).collect() };
        Some(Picture {
            place: rows.first()?.place,
            ink: ink(inked),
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
