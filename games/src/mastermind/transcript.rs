//! Finding what was typed in a plain transcript of Mastermind.

use crate::codes::lexicon::{EXACT, MISPLACED};
use crate::codes::transcript::{Entry, entries, split_games};
use crate::prelude::*;
use crate::reading::cues::{ASK, GUESS, NUMBER_WORD, SECRET, WELCOME};
use crate::{Cut, Line};

pub(super) fn cuts(lines: &[Line], length: u8) -> Vec<Cut> {
    let entries = entries(lines, length);
    let redraws_welcome = lines.iter().filter(|line| line.has(WELCOME)).count() > entries.len().max(1);
    let typed = entries.iter().enumerate().filter(|(index, entry)| {
        !entries.get(index + 1).is_some_and(|next| is_debugging(lines, entry, next, *index == 0))
    });
    split_games(lines, typed.map(|(_, entry)| (entry.at, entry.cut(lines))), length, |line| {
        line.has(WELCOME) && !redraws_welcome
    })
}

/// A secret printed for debugging looks like a typed guess, but nothing asks for it or answers it.
fn is_debugging(lines: &[Line], entry: &Entry, next: &Entry, is_first: bool) -> bool {
    let line = &lines[entry.at];
    if line.has(ASK | GUESS)
        || !(line.has(SECRET) || is_first)
        || next.prompt == entry.prompt && !line.has(SECRET)
    {
        return false;
    }
    let said = lines[entry.at + 1..next.at].iter().filter(|line| !line.has(ASK | GUESS));
    let is_figure = |token: &&crate::reading::tokens::Token| {
        token.is_number() && token.len() == 1 || token.has(NUMBER_WORD)
    };
    let is_labelled = said
        .clone()
        .any(|line| line.has(EXACT | MISPLACED) && line.tokens.iter().any(|token| is_figure(&token)));
    !is_labelled && said.flat_map(|line| &line.tokens).filter(is_figure).count() < 2
}
