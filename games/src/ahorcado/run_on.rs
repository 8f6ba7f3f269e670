//! Facts that touch their labels, as `print("Palabra" + mask)` leaves them.
//!
//! Only the first screen, where nothing has been guessed yet, shows where such a label ends.

use super::mask::{HIDING_SIGNS, Mask};
use super::read::USED;
use super::rules::lower;
use super::used::{Used, sorted_once};
use crate::prelude::*;
use crate::{Line, Place};

const USUAL_SIGNS: [char; 3] = ['*', '_', '-'];
/// Fewer letters beside a mask are more likely part of a wrong one.
const SHORTEST_LABEL: usize = 4;

/// The mask of each screen, if the first has a blank one of `length` that touches a label.
/// `has_rival` says that a mask that fits the word was found apart from any label.
pub(super) fn masks(screens: &[&[Line]], length: usize, has_rival: bool) -> Option<Vec<Option<Mask>>> {
    let first_screen = screens.first()?;
    let signs = HIDING_SIGNS.chars().filter(|sign| first_screen.iter().any(|line| line.text.contains(*sign)));
    signs.flat_map(|sign| [(sign, ""), (sign, " ")]).find_map(|(sign, gap)| {
        let blank = format!("{sign}{gap}").repeat(length);
        let (before, after) = stretches(first_screen, sign, gap)
            .filter_map(|(text, _)| text.split_once(blank.trim_end()))
            .filter(|(before, after)| !before.contains(sign) && !after.contains(sign))
            .filter(|(before, after)| {
                before.ends_with(char::is_alphabetic) || after.starts_with(char::is_alphabetic)
            })
            .find(|(before, after)| before.len() + after.len() >= SHORTEST_LABEL)?;
        let read = |(text, place): (&str, Place)| {
            let shown = text.strip_prefix(before)?.strip_suffix(after)?.chars().filter(|cell| *cell != ' ');
            let cells: Vec<_> = shown.map(|cell| (cell != sign).then(|| lower(cell))).collect();
            (cells.len() == length && cells.contains(&None)).then_some(Mask {
                cells,
                place,
                touches_label: true,
            })
        };
        let masks =
            Vec::from_iter(screens.iter().map(|screen| stretches(screen, sign, gap).filter_map(read).last()));
        // Stars that touch a title, or the dots after a word, never turn into letters.
        let reveals = masks.iter().flatten().any(|mask| mask.cells.iter().any(Option::is_some));
        (reveals || !has_rival && USUAL_SIGNS.contains(&sign)).then_some(masks)
    })
}

/// The stretches of letters, `sign` and `gap` that nothing else interrupts, on the lines that have `sign`.
fn stretches<'a>(screen: &'a [Line], sign: char, gap: &'a str) -> impl Iterator<Item = (&'a str, Place)> {
    let interrupts = move |c: char| c != sign && !c.is_alphabetic() && !gap.contains(c);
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
