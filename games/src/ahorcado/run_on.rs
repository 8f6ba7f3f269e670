//! Facts that touch their labels, as `print("Palabra" + mask)` leaves them.
//!
//! Only the first screen, where nothing has been guessed yet, shows where such a label ends.

use super::mask::Mask;
use super::read::USED;
use super::rules::lower;
use super::used::{Used, sorted_once};
use crate::prelude::*;
use crate::{Line, Place};

const USUAL_SIGNS: [char; 3] = ['*', '_', '-'];
/// Fewer letters beside a mask are more likely part of a wrong one.
const SHORTEST_LABEL: usize = 4;

/// The mask of each screen, if the first has a blank one of `length` that touches a label.
pub(super) fn masks(screens: &[&[Line]], length: usize) -> Option<Vec<Option<Mask>>> {
    let first_screen = screens.first()?;
    USUAL_SIGNS.into_iter().find_map(|sign| {
        let blank = String::from(sign).repeat(length);
        let (before, after) = unspaced(first_screen, sign)
            .filter_map(|(text, _)| text.split_once(&blank))
            .filter(|(before, after)| !before.contains(sign) && !after.contains(sign))
            .find(|(before, after)| before.len() + after.len() >= SHORTEST_LABEL)?;
        let read = |(text, place): (&str, Place)| {
            let shown = text.strip_prefix(before)?.strip_suffix(after)?;
            let cells: Vec<_> = shown.chars().map(|cell| (cell != sign).then(|| lower(cell))).collect();
            (cells.len() == length && cells.contains(&None)).then_some(Mask {
                cells,
                place,
                touches_label: true,
            })
        };
        Some(screens.iter().map(|screen| unspaced(screen, sign).filter_map(read).last()).collect())
    })
}

/// The stretches of letters and `sign` that nothing else interrupts, on the lines that have `sign`.
fn unspaced(screen: &[Line], sign: char) -> impl Iterator<Item = (&str, Place)> {
    let interrupts = move |c: char| c != sign && !c.is_alphabetic();
    screen.iter().filter(move |line| line.text.contains(sign)).flat_map(move |line| {
        line.text.split_inclusive(interrupts).scan(0, move |next, piece| {
            let (text, start) = (piece.trim_end_matches(interrupts), *next);
            *next += piece.len() as u32;
            Some((text, Place { line: line.index, start, end: start + text.len() as u32 }))
        })
    })
}

/// The letters that `screen` has added to the label of the empty list.
pub(super) fn list(screen: &[Line], first_screen: &[Line]) -> Option<Used> {
    let label = first_screen.iter().rev().find(|line| line.has(USED))?.text.trim_end();
    let (added, line) = screen.iter().rev().find_map(|line| Some((line.text.strip_prefix(label)?, line)))?;
    let letters = added.chars().filter(|c| c.is_alphabetic()).map(lower);
    let touches = label.ends_with(char::is_alphabetic) && added.starts_with(char::is_alphabetic);
    touches.then(|| Used { letters: sorted_once(letters), place: line.whole() })
}
