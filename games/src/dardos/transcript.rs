//! Finding what was typed in a plain transcript of darts.

use super::names::Names;
use super::read::{BULL, POINTS, TIE, has_score};
use super::rules::{Throw, nickname};
use crate::prelude::*;
use crate::reading::cues::*;
use crate::reading::lines::Shape;
use crate::{Cut, Line};

pub(super) fn cuts(lines: &[Line]) -> Vec<Cut> {
    let mut cuts = Vec::with_capacity(lines.len());
    let mut next = (0..lines.len()).find(|at| typed_names(lines, *at).is_some());
    while let Some(start) = next {
        cuts.push(Cut::NewGame(start));
        let (names, first_throw) = take_names(lines, start, &mut cuts);
        let mut is_over = false;
        next = (first_throw..lines.len()).find(|at| {
            let line = &lines[*at];
            let asks_alike = line.has(NAME)
                && line.tokens.first().zip(lines[start].tokens.first()).is_some_and(|(a, b)| a.same_as(b));
            is_over |= line.has(WIN | TIE | ERROR);
            (is_over || asks_alike || lines[at - 1].has(NAME) && *at > first_throw)
                && typed_names(lines, *at).is_some()
        });
        take_throws(&lines[..next.unwrap_or(lines.len())], first_throw, &names, &mut cuts);
    }
    cuts
}

/// The position of the first typed token, if the line at `at` ends with names.
fn typed_names(lines: &[Line], at: usize) -> Option<usize> {
    let line = &lines[at];
    let from = line.after_prompt().unwrap_or(0);
    let (prompt, typed) = line.tokens.split_at(from);
    let is_word_like = typed.first()?.is_word() && typed.iter().all(|token| token.glued || token.is_word());
    let words = line.text_from(from).split_whitespace().count();
    let cues = prompt.iter().fold(0, |cues, token| cues | token.cues);
    if !is_word_like
        || words > 4
        || cues & (WIN | TURN | HELP | ERROR) != 0
        || Throw::parse(line.text_from(from).trim()).is_some()
    {
        return None;
    }
    let above = lines[..at].iter().rev().take(2).find(|line| !line.is_blank());
    let is_asked_above = Shape::of(prompt) == Shape::WORDLESS
        && above.is_some_and(|above| {
            above.has(NAME) && above.after_prompt().map_or(above.has(ASK), |end| end == above.tokens.len())
        })
        && !line.has(NAME | PLAYER | WELCOME);
    let nickname_follows = || {
        let wanted = nickname(line.text_from(from).trim_start());
        let mut below = lines[at + 1..].iter().take(5).filter(|line| has_score(line));
        words == 2 && below.next().is_some_and(|line| line.words().any(|word| line.text_of(word) == wanted))
    };
    (cues & (NAME | PLAYER) != 0 || is_asked_above || nickname_follows()).then_some(from)
}

/// Cuts the lines with names, up to the first scoreboard. Returns the names and where throws may begin.
fn take_names(lines: &[Line], start: usize, cuts: &mut Vec<Cut>) -> (Names, usize) {
    let mut words: Vec<&str> = Vec::new();
    let mut end = start;
    for (at, line) in lines.iter().enumerate().skip(start).take(40) {
        let is_refused = lines[end..at].iter().any(|line| line.has(ERROR | ASK));
        match typed_names(lines, at).filter(|_| words.len() != 2 || is_refused && line.has(NAME)) {
            Some(from) => {
                cuts.push(Cut::Typed { at, start: line.offset_of(from) });
                let typed: Vec<&str> = line.text_from(from).split_whitespace().collect();
                words = if typed.len() == 1 && words.len() == 1 { vec![words[0], typed[0]] } else { typed };
                end = at + 1;
            }
            None if has_score(line) => break,
            None => {}
        }
    }
    let name = |index: usize| words.get(index).copied().unwrap_or_default().into();
    (Names::new([name(0), name(1)], &[]), end)
}

struct Candidate {
    at: usize,
    from: usize,
    /// The prompt's words, names apart. None if there is no prompt.
    prompt: Option<Shape>,
    is_throw: bool,
}

fn take_throws(lines: &[Line], first: usize, names: &Names, cuts: &mut Vec<Cut>) {
    let mut candidates: Vec<Candidate> = Vec::with_capacity(lines.len() - first);
    for (at, line) in lines.iter().enumerate().skip(first).filter(|(_, line)| !line.is_blank()) {
        let from = line.after_prompt().unwrap_or(0);
        let (asked, typed) = (&line.tokens[..from], line.text_from(from).trim_start());
        let is_example =
            from >= 2 && asked[from - 2].has(HELP | ERROR) || asked.iter().any(|word| word.is("error"));
        let prompt = (from > 0)
            .then(|| Shape::of(asked.iter().filter(|word| !names.begins_one(word) && !word.has(ORDINAL))));
        let echoes = candidates.last().zip(candidates.first()).is_some_and(|(last, first)| {
            let is_other_line = last.prompt != prompt && first.prompt != prompt && !line.has(ASK);
            is_other_line && at - last.at <= 2 && lines[last.at].text_from(last.from).trim_start() == typed
        });
        if !typed.is_empty() && !is_example && !echoes {
            let is_throw = Throw::parse(typed).is_some() && !is_table_row(lines, at, names);
            if is_throw || looks_typed(lines, at, from, names) {
                candidates.push(Candidate { at, from, prompt, is_throw });
            }
        }
    }
    // Where throws have prompts, a throw alone on its line is part of some instructions.
    let count =
        |prompted: bool| candidates.iter().filter(|c| c.is_throw && c.prompt.is_some() == prompted).count();
    let has_prompts = count(true) > count(false);
    let mut prompts: Vec<Option<Shape>> = candidates
        .iter()
        .filter(|c| c.is_throw && c.prompt.is_some() == has_prompts)
        .map(|c| c.prompt)
        .collect();
    prompts.sort_unstable();
    prompts.dedup();
    let typed = candidates.iter().filter(|c| prompts.is_empty() || prompts.binary_search(&c.prompt).is_ok());
    cuts.extend(typed.map(|c| Cut::Typed { at: c.at, start: lines[c.at].offset_of(c.from) }));
}

/// Whether the line at `at` stands under a heading that names both players.
fn is_table_row(lines: &[Line], at: usize, names: &Names) -> bool {
    let above =
        lines[..at].iter().rev().take(2).find(|line| line.tokens.iter().any(|token| token.sign().is_none()));
    above.is_some_and(|line| {
        line.tokens.iter().all(|token| !token.is_number() || token.glued)
            && line.words().count() == 2
            && line.words().all(|word| names.begins_one(word))
    })
}

/// Whether something that is no throw was typed all the same.
fn looks_typed(lines: &[Line], at: usize, from: usize, names: &Names) -> bool {
    let line = &lines[at];
    let (typed, text) = (&line.tokens[from..], line.text_from(from).trim_start());
    let below = lines[at + 1..].iter().take(2).find(|line| !line.is_blank());
    let is_refused = below.is_some_and(|below| {
        below.has(ERROR) && !below.has(ASK)
            || ["Traceback", "Exception"].iter().any(|word| below.text.starts_with(word))
    });
    if is_refused && below.is_some_and(|below| below.text.trim_end().ends_with(text)) {
        return true;
    }
    if typed.iter().any(|token| names.begins_one(token) || token.has(WIN | TIE | POINTS | ERROR | TURN))
        || text.starts_with('^')
    {
        return false;
    }
    let is_pair = Throw::parse_unchecked(text).is_some() && !is_table_row(lines, at, names);
    let is_asked = line.tokens[..from].iter().any(|token| token.has(MOVE | ASK))
        && typed.iter().any(|token| token.is_word());
    let is_stray_word = typed.len() <= 2
        && (typed.iter().any(|t| t.has(BULL))
            || typed.iter().all(|t| t.is_word() && t.cues == 0) && text.starts_with(char::is_lowercase));
    is_pair
        || is_refused
            && typed.iter().any(|token| token.sign().is_none())
            && typed.len() <= 8
            && !line.has(POINTS)
        || is_asked
        || is_stray_word
}
