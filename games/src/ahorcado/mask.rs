//! Finding the masked word on a screen: `y**t*`, `y _ _ t _` or `['y', '*', '*']`.

use super::read::{SOLVE, WORD};
use super::rules::{Word, lower};
use crate::prelude::*;
use crate::reading::cues::{ASK, HELP};
use crate::reading::lines::Shape;
use crate::reading::tokens::Token;
use crate::{Line, Place};

pub(super) const HIDING_SIGNS: &str = "*_-?#.•·■□▢▪●○◯—–＊";
const SEPARATORS: &str = ",'\"[]|│┃║";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Mask {
    /// Each letter, or none where it is hidden.
    pub cells: Vec<Option<char>>,
    pub place: Place,
    /// Whether no space parts it from a label, which its letters may then garble.
    pub touches_label: bool,
}

impl Mask {
    /// Whether it is as long as `word`, and every letter that it shows is in its place.
    pub fn fits(&self, word: &Word) -> bool {
        self.cells.len() == word.0.len()
            && self.cells.iter().zip(&word.0).all(|(cell, letter)| cell.is_none_or(|shown| shown == *letter))
    }
}

/// A stretch of a line that could be a mask.
struct Run {
    mask: Mask,
    sign: Option<char>,
    /// The words before it.
    label: Shape,
    is_spaced: bool,
    names_word: bool,
    /// Whether it follows words and a colon or an arrow.
    has_label: bool,
}

impl Run {
    /// Whether it is `word` with some letters hidden and the others in their places.
    fn reveals_part_of(&self, word: &Word) -> bool {
        self.sign.is_some() && self.mask.cells.iter().any(Option::is_some) && self.mask.fits(word)
    }
}

/// How one program draws its mask.
pub(super) struct Style {
    sign: Option<char>,
    label: Shape,
    is_spaced: bool,
    pub length: usize,
}

impl Style {
    /// Learns from the likeliest mask of all `screens`. A row of stars may be a mere border, so one
    /// with letters of the `word` in it, or with a label, is believed first.
    pub fn learn<'a>(screens: impl Iterator<Item = &'a [Line]>, word: Option<&Word>) -> Option<Style> {
        let length = word.map(|word| word.0.len());
        let reveals = |run: &Run| word.is_some_and(|word| run.reveals_part_of(word));
        let mut best: Option<(u32, Run)> = None;
        let mut screens =
            screens.enumerate().map(|(screen, lines)| runs(lines).take(64).map(move |run| (screen, run)));
        let mut found: Vec<(usize, Run)> = screens.by_ref().take(8).flatten().collect();
        // Until the first hit, however late, a mask looks like any border of its length.
        if word.is_some() && !found.iter().any(|(_, run)| reveals(run)) {
            found.extend(screens.flatten().find(|(_, run)| reveals(run)));
        }
        // A list such as `b-c-d` looks like a mask, but is never there all hidden at the start.
        let opens = |run: &Run| {
            found.iter().any(|(screen, first)| {
                *screen == 0 && first.sign == run.sign && first.mask.cells.len() == run.mask.cells.len()
            })
        };
        let opening: Vec<bool> = found.iter().map(|(_, run)| opens(run)).collect();
        for ((_, run), opens) in found.into_iter().zip(opening).filter(|((_, run), _)| run.sign.is_some()) {
            let (cells, is_usual) = (&run.mask.cells, matches!(run.sign, Some('*' | '_')));
            let has_letters = cells.iter().any(Option::is_some);
            let fits = length.map_or(
                is_usual && cells.len() > 1 && (run.is_spaced || has_letters || run.has_label),
                |length| length == cells.len(),
            );
            let merit = 32 * u32::from(fits)
                + 16 * u32::from(opens)
                + 8 * u32::from(reveals(&run))
                + 4 * u32::from(run.names_word)
                + 2 * u32::from(has_letters)
                + 3 * u32::from(is_usual);
            if (fits || run.names_word && is_usual) && best.as_ref().is_none_or(|(best, _)| merit > *best) {
                best = Some((merit, run));
            }
        }
        best.map(|(_, run)| Style {
            sign: run.sign,
            label: run.label,
            is_spaced: run.is_spaced,
            length: length.unwrap_or(run.mask.cells.len()),
        })
    }

    /// The last mask of a screen. The `word`, if known, tells it from a list of as many letters.
    pub fn read(&self, screen: &[Line], word: Option<&Word>) -> Option<Mask> {
        let is_labelled = |run: &Run| run.label == self.label && self.label != Shape::WORDLESS;
        let merit = |run: &Run| {
            let fits =
                run.mask.cells.len() == self.length && (run.is_spaced == self.is_spaced || self.length == 1);
            let is_border = run.label == Shape::WORDLESS
                && self.label != Shape::WORDLESS
                && run.mask.cells.iter().all(Option::is_none);
            let has_letters = run.mask.cells.iter().any(Option::is_some);
            let is_the_word = || word.is_none_or(|word| run.mask.cells.iter().flatten().eq(&word.0));
            match (run.sign == self.sign, is_labelled(run)) {
                (true, true) => Some((2, true)),
                (false, true) => (fits && run.sign.is_none()).then_some((1, true)),
                (true, false) => (fits && !is_border).then_some((0, has_letters)),
                (false, false) => (fits && run.sign.is_none() && run.label == self.label && self.is_spaced)
                    .then(|| if is_the_word() { (0, true) } else { (-1, true) }),
            }
        };
        runs(screen)
            .filter_map(|run| Some((merit(&run)?, run.mask)))
            .max_by_key(|(merit, _)| *merit)
            .map(|(_, mask)| mask)
    }
}

/// Whether a line holds a mask beyond doubt, without knowing the program's style.
pub(super) fn is_plain_mask(line: &Line) -> bool {
    let is_mask = |run: &Run| {
        let has_letters = run.mask.cells.iter().any(Option::is_some);
        let stands_out = run.mask.cells.len() > 2 && (run.is_spaced || run.has_label || has_letters);
        matches!(run.sign, Some('*' | '_' | '-'))
            && (run.names_word && !line.has(SOLVE) && (run.mask.cells.len() > 1 || !line.has(ASK))
                || stands_out)
    };
    line.has_sign("*_-") && runs(core::slice::from_ref(line)).any(|run| is_mask(&run))
}

fn runs(screen: &[Line]) -> impl Iterator<Item = Run> {
    screen.iter().enumerate().flat_map(move |(at, line)| {
        let is_announced = at > 0
            && screen[at - 1].has(WORD)
            && screen[at - 1].tokens.last().is_some_and(|last| last.is_sign(":"));
        let mut next = if line.has(ASK | HELP) && !line.has(WORD) { line.tokens.len() } else { 0 };
        let found = core::iter::from_fn(move || {
            while next < line.tokens.len() {
                let (run, end) = run_from(line, next, is_announced);
                next = end.max(next + 1);
                if run.is_some() {
                    return run;
                }
            }
            None
        });
        found.take(8)
    })
}

/// The run that begins at the token `first`, if any, and the position after it.
fn run_from(line: &Line, first: usize, is_announced: bool) -> (Option<Run>, usize) {
    let tokens = &line.tokens;
    let hides = |token: &Token| token.sign().filter(|sign| HIDING_SIGNS.contains(*sign));
    let after_label = first > 0 && tokens[first - 1].is_sign(":=>");
    let is_cell = |at: usize| {
        let touches_sign = tokens[at].glued && at > 0 && hides(&tokens[at - 1]).is_some()
            || tokens
                .get(at + 1)
                .is_some_and(|next| next.glued && hides(next).is_some_and(|sign| sign != '.' && sign != '?'));
        hides(&tokens[at]).is_some()
            || tokens[at].is_word()
                && (touches_sign
                    || line.text_of(&tokens[at]).chars().nth(1).is_none()
                    || at == first && after_label)
    };
    if !is_cell(first) {
        return (None, first + 1);
    }
    let (mut cells, mut sign, mut last, mut is_spaced) = (Vec::new(), None, first, None);
    for (at, token) in tokens.iter().enumerate().skip(first) {
        if token.is_sign(SEPARATORS) {
            continue;
        }
        let is_apart = !token.glued || at > last + 1;
        let other_sign = hides(token).is_some_and(|found| sign.is_some_and(|sign| sign != found));
        // A spaced mask has a letter to a cell, so `letra o *` is none.
        let follows_word = is_apart && at > first && last == first && cells.len() > 1;
        if !is_cell(at)
            || other_sign
            || follows_word
            || at > first && is_spaced.is_some_and(|spaced| spaced != is_apart)
        {
            break;
        }
        is_spaced = is_spaced.or((at > first).then_some(is_apart));
        sign = sign.or(hides(token));
        match token.is_word() {
            true => cells.extend(line.text_of(token).chars().map(|letter| Some(lower(letter)))),
            false => cells.push(None),
        }
        last = at;
    }
    let before = &tokens[first.saturating_sub(12)..first];
    let is_quoted = first > 0 && tokens[first - 1].is_sign("'\"(") && cells.len() == 1;
    if is_quoted || cells.len() == 1 && !after_label {
        return (None, last + 1);
    }
    let names_word = is_announced || before.iter().any(|token| token.has(WORD));
    let place = Place { line: line.index, start: tokens[first].start, end: tokens[last].end };
    (
        Some(Run {
            mask: Mask { cells, place, touches_label: false },
            sign,
            label: Shape::of(before),
            is_spaced: is_spaced == Some(true),
            names_word,
            has_label: after_label && before.iter().any(Token::is_word),
        }),
        last + 1,
    )
}
