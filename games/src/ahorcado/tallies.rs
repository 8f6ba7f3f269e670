//! Finding a count of misses by how it moves from screen to screen, whatever it is called and however
//! it is laid out. What is found this way can clear a program, but never accuses it.

use alloc::collections::BTreeMap;

use super::read::{MISS, Screen};
use super::rules::MISS_LIMIT;
use crate::Line;
use crate::prelude::*;
use crate::reading::cues::{ATTEMPT, word_value};
use crate::reading::tokens::{Token, fold};

/// Of each screen, only the last lines are searched.
const MOST_LINES: usize = 40;
const MOST_SLOTS: usize = 256;
/// Enough of a word to tell it from others, and not from its plural.
const STEM: usize = 4;

/// A place on a screen that is found again on the next. Each number fills several.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    /// So many numbers after a word, on its line or below it.
    After(String, usize),
    Before(String),
    /// So many lines from the end of the screen, and numbers from the start of the line.
    At(usize, usize),
    /// How often a sign is repeated beside a label, as in a row of hearts.
    Bar(char),
}

/// The misses that one slot stands for, on each screen that fills it.
pub(super) struct Tally(Vec<Option<i64>>);

impl Tally {
    pub fn on(&self, screen: usize) -> Option<i64> {
        self.0.get(screen).copied().flatten()
    }

    /// Whether it has stood still on some move, as a mere count of moves never does.
    pub fn has_paused(&self) -> bool {
        self.0.windows(2).any(|pair| pair[0].is_some() && pair[0] == pair[1])
    }

    /// Whether it rises from 0 by single steps, and never with a hit. The last screen may show anything.
    fn moves_like_misses(&self, hits: &[bool]) -> bool {
        let mut misses = 0;
        for (screen, shown) in
            self.0.iter().enumerate().filter_map(|(screen, shown)| Some((screen, (*shown)?)))
        {
            let may_rise = screen > 0 && !hits[screen];
            if shown == misses + 1 && may_rise {
                misses = shown;
            } else if shown != misses && screen + 1 < self.0.len() {
                return false;
            }
        }
        misses > 0
    }
}

/// `printed` has the lines of each of `screens`.
pub(super) fn find<'a>(printed: impl Iterator<Item = &'a [Line]>, screens: &[Screen]) -> Vec<Tally> {
    let mut series: BTreeMap<Slot, Vec<Option<i64>>> = BTreeMap::new();
    for (screen, lines) in printed.enumerate().take(screens.len()) {
        for (slot, value) in slots(lines) {
            if series.len() < MOST_SLOTS || series.contains_key(&slot) {
                series.entry(slot).or_insert_with(|| vec![None; screens.len()])[screen] = Some(value);
            }
        }
    }
    let hits = hits(screens);
    let both_ways = series.into_values().flat_map(|rising| {
        let start = rising[0].unwrap_or(MISS_LIMIT.into());
        let falling = rising.iter().map(|left| Some(start - (*left)?)).collect();
        [Tally(rising), Tally(falling)]
    });
    both_ways.filter(|tally| tally.moves_like_misses(&hits)).collect()
}

/// Whether each screen shows more of the word than those before it.
fn hits(screens: &[Screen]) -> Vec<bool> {
    let shown = screens
        .iter()
        .map(|screen| screen.mask.as_ref().map_or(0, |mask| mask.cells.iter().flatten().count()));
    let is_more = |most: &mut usize, shown: usize| {
        let is_more = shown > *most;
        *most = shown.max(*most);
        Some(is_more)
    };
    shown.scan(0, is_more).collect()
}

fn slots(screen: &[Line]) -> Vec<(Slot, i64)> {
    let lines = &screen[screen.len().saturating_sub(MOST_LINES)..];
    let (mut found, mut label, mut since_label) = (Vec::new(), String::new(), 0);
    for (line, from_end) in lines.iter().zip((0..lines.len()).rev()) {
        let stem = |token: &Token| fold(line.text_of(token)).chars().take(STEM).collect::<String>();
        let mut in_line = 0;
        for (at, token) in line.tokens.iter().enumerate().take(MOST_SLOTS) {
            let Some(value) = token.number().or(word_value(token)).filter(|value| *value < 100) else {
                if token.is_word() && token.len() > 2 {
                    (label, since_label) = (stem(token), 0);
                }
                continue;
            };
            let before =
                line.tokens.get(at + 1).filter(|next| next.is_word()).map(|next| Slot::Before(stem(next)));
            let places = [Slot::After(label.clone(), since_label), Slot::At(from_end, in_line)];
            found.extend(places.into_iter().chain(before).map(|slot| (slot, value as i64)));
            (since_label, in_line) = (since_label + 1, in_line + 1);
        }
        if line.has(MISS | ATTEMPT) {
            found.extend(bars(line));
        }
    }
    found
}

fn bars(line: &Line) -> impl Iterator<Item = (Slot, i64)> {
    let is_mark = |token: &&Token| {
        !token.is_number() && line.text_of(token).chars().all(|c| !c.is_alphabetic() || "xXoO".contains(c))
    };
    let mut counts: BTreeMap<char, i64> = BTreeMap::new();
    for mark in line.tokens.iter().filter(is_mark).flat_map(|token| line.text_of(token).chars()) {
        *counts.entry(mark).or_default() += 1;
    }
    counts.into_iter().map(|(mark, count)| (Slot::Bar(mark), count))
}
