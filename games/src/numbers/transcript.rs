//! Finding what was typed in a plain transcript of Numbers.

use super::read::asks_count;
use crate::codes::lexicon::{EXACT, MISPLACED};
use crate::codes::transcript::{entries, split_games};
use crate::prelude::*;
use crate::reading::cues::{ASK, GUESS, NUMBER_WORD, PLAYER, SECRET};
use crate::{Cut, Line};

pub(super) fn cuts(lines: &[Line], length: u8) -> Vec<Cut> {
    let last_line = lines.iter().rposition(|line| !line.is_blank()).unwrap_or(0);
    let mut typed: Vec<(usize, Cut)> =
        entries(lines, length).iter().map(|entry| (entry.at, entry.cut(lines))).collect();
    let is_known = |at: usize| typed.binary_search_by_key(&at, |(at, _)| *at).is_ok();
    let others: Vec<(usize, Cut)> = (0..lines.len())
        .filter(|at| !is_known(*at))
        .filter_map(|at| Some((at, other_entry(lines, at, last_line, is_known(at + 1))?)))
        .collect();
    typed.extend(others);
    typed.sort_by_key(|(at, _)| *at);
    typed.dedup_by_key(|(at, _)| *at);
    // With fewer than two lines typed before the first answer, this is a game against the program.
    let is_answer = |line: &Line| {
        line.has(EXACT | MISPLACED | NUMBER_WORD)
            && !line.has(ASK | GUESS | SECRET)
            && line.words().count() < 12
    };
    let first_answer =
        typed.first().and_then(|(first, _)| (first + 1..lines.len()).find(|at| is_answer(&lines[*at])));
    let has_players = lines.iter().any(|line| {
        line.has(PLAYER) || line.tokens.windows(2).any(|pair| pair[0].is("j") && pair[1].is_number())
    });
    if typed.get(2).is_none_or(|(third, _)| first_answer.is_some_and(|answer| answer < *third))
        && !has_players
    {
        return Vec::new();
    }
    let counts_anew = |line: &Line| {
        asks_count(line) && line.after_prompt().is_some_and(|from| from + 1 == line.tokens.len())
    };
    let mut cuts = split_games(lines, typed.into_iter(), length, counts_anew);
    // A count that is asked again, having been refused, begins no new game.
    let mut is_counting = true;
    cuts.retain(|cut| match cut {
        Cut::NewGame(_) => !core::mem::replace(&mut is_counting, true),
        Cut::Typed { at, .. } | Cut::Hidden(at) => {
            is_counting &=
                asks_count(&lines[*at]) || lines[*at].tokens.len() == 1 && lines[*at].tokens[0].len() == 1;
            true
        }
    });
    cuts
}

/// The number of players, or a secret that was typed unseen.
fn other_entry(lines: &[Line], at: usize, last_line: usize, is_typed_below: bool) -> Option<Cut> {
    let line = &lines[at];
    let from = line.after_prompt().unwrap_or(0);
    let is_one_figure = matches!(&line.tokens[from..], [only] if only.is_number() && only.len() <= 2);
    let is_asked_above = from == 0 && at > 0 && asks_count(&lines[at - 1]);
    if is_one_figure && (asks_count(line) || is_asked_above) {
        return Some(Cut::Typed { at, start: line.offset_of(from) });
    }
    let is_masked = line.tokens[from..].iter().all(|token| token.is_sign("*•"));
    let is_typed_alone = is_typed_below && lines[at + 1].words().next().is_none();
    let asks_secret = from > 0
        && !line.has(GUESS)
        && (line.has(SECRET) && line.has(ASK | PLAYER)
            || line.has(ASK) && line.has(PLAYER) && line.has_word(&["numero"]));
    (asks_secret && !asks_count(line) && is_masked && at != last_line && !is_typed_alone)
        .then_some(Cut::Hidden(at))
}
