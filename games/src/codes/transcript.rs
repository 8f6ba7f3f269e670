//! Finding the typed codes in a plain transcript.

use alloc::collections::BTreeSet;

use super::answer::AnswerReader;
use super::code::Code;
use super::lexicon::{EXACT, MISPLACED};
use crate::prelude::*;
use crate::reading::cues::*;
use crate::reading::lines::{PROMPT_ENDS, Shape};
use crate::{Cut, Ending, Line, Place};

/// A line that may end with something typed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    /// The line's position.
    pub at: usize,
    /// The position of the first typed token.
    pub from: usize,
    /// The prompt's words.
    pub prompt: Shape,
}

impl Entry {
    pub fn text<'a>(&self, lines: &'a [Line]) -> &'a str {
        lines[self.at].text_from(self.from).trim_start()
    }

    pub fn cut(&self, lines: &[Line]) -> Cut {
        let line = &lines[self.at];
        match self.from == line.tokens.len() && line.has(SECRET) && !line.has(GUESS) {
            true => Cut::Hidden(self.at),
            false => Cut::Typed { at: self.at, start: line.offset_of(self.from) },
        }
    }
}

/// The lines that end with a typed code, and those where something else was typed at the same prompt.
pub(crate) fn entries(lines: &[Line], length: u8) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for entry in lines.iter().enumerate().filter_map(|(at, line)| typed_code(line, at, length)) {
        let echoes = entries.last().is_some_and(|last| is_echo(lines, last, &entry));
        if !echoes {
            entries.push(entry);
        }
    }
    let prompts: BTreeSet<Shape> =
        entries.iter().map(|entry| entry.prompt).filter(|shape| *shape != Shape::WORDLESS).collect();
    let is_known = |at: usize| entries.binary_search_by_key(&at, |entry| entry.at).is_ok();
    let last_line = lines.iter().rposition(|line| !line.is_blank()).unwrap_or(0);
    let others: Vec<Entry> = (lines.iter().enumerate())
        .filter(|(at, _)| !is_known(*at))
        .filter_map(|(at, line)| {
            let from = line.after_prompt()?;
            let prompt = Shape::of(&line.tokens[..from]);
            let interrupted =
                line.text_from(from).starts_with('^') || from == line.tokens.len() && at == last_line;
            (prompts.contains(&prompt) && !interrupted).then_some(Entry { at, from, prompt })
        })
        .collect();
    entries.extend(others);
    entries.sort_by_key(|entry| entry.at);
    entries
}

fn typed_code(line: &Line, at: usize, length: u8) -> Option<Entry> {
    let (last, before) = line.tokens.split_last()?;
    if !last.is_number() || last.len() != usize::from(length) {
        return None;
    }
    let asks = line.has(ASK | GUESS);
    let ends_prompt = before.last().is_none_or(|end| end.is_sign(PROMPT_ENDS) || asks && !end.is_number());
    let tells = line.has(REVEAL | WIN | LOSE | ERROR) || line.has(EXACT | MISPLACED) && length < 3;
    let is_history =
        line.has_word(&["historial", "anteriores", "previos", "puntos", "puntaje", "puntuacion"]);
    (ends_prompt && !is_history && (!tells || line.has(ASK))).then(|| Entry {
        at,
        from: before.len(),
        prompt: Shape::of(before),
    })
}

/// Whether `entry` only prints back what was just typed.
fn is_echo(lines: &[Line], typed: &Entry, entry: &Entry) -> bool {
    let between = &lines[typed.at + 1..entry.at];
    let nothing_said = between.len() <= 3
        && between.iter().all(|line| !line.has(EXACT | MISPLACED | NUMBER_WORD | ERROR | WIN));
    let asks = lines[entry.at].has(ASK | PLAYER) || lines[entry.at].has_sign("?");
    entry.prompt != typed.prompt && !asks && nothing_said && entry.text(lines) == typed.text(lines)
}

/// Adds to the cuts of typed lines, each with its position, those at which another game begins: at
/// a line that `opens` one, or else at the first thing typed after a game's end.
pub(crate) fn split_games(
    lines: &[Line],
    typed: impl Iterator<Item = (usize, Cut)>,
    length: u8,
    opens: impl Fn(&Line) -> bool,
) -> Vec<Cut> {
    let mut cuts: Vec<Cut> = Vec::new();
    let mut opening = 0..0;
    let mut previous: Option<(usize, Option<Code>)> = None;
    for (at, cut) in typed {
        match previous {
            None => opening.end = at + 1,
            Some((before, guess)) => {
                let (furniture, reply) = (&lines[opening.clone()], &lines[before + 1..at]);
                let end = guess.and_then(|guess| end_of_game(furniture, reply, guess));
                let first_line = furniture.iter().find(|line| line.words().next().is_some());
                let starts_over = |line: &Line| {
                    end.is_some_and(|end| {
                        line.index > end.line && first_line.is_some_and(|first| first.text == line.text)
                    })
                };
                let start = (before + 1..=at).find(|at| opens(&lines[*at]) || starts_over(&lines[*at]));
                if let Some(start) = start.or(end.map(|_| at)) {
                    cuts.push(Cut::NewGame(start));
                    opening = start..at + 1;
                }
            }
        }
        let typed = if let Cut::Typed { start, .. } = cut { lines[at].text.get(start..) } else { None };
        previous = Some((at, typed.and_then(|typed| Code::parse(typed.trim(), length))));
        cuts.push(cut);
    }
    cuts
}

/// The line of `reply` that ends the game. Since something is typed after it, only plain words will do.
fn end_of_game(opening: &[Line], reply: &[Line], guess: Code) -> Option<Place> {
    let ends = |line: &Line| {
        line.affirms(WIN | LOSE).is_some() && !line.has(HELP) || line.has(PLAY) && line.has(AGAIN)
    };
    if !reply.iter().any(ends) {
        return None;
    }
    let answer =
        AnswerReader::new(&opening[opening.len().saturating_sub(60)..]).answer(reply, guess, Ending::Exited);
    let is_rule = |place: &Place| {
        reply.iter().any(|line| line.index == place.line && line.has_word(&["quien", "primero", "si"]))
    };
    answer.won.or(answer.lost).filter(|place| !is_rule(place))
}
