//! Finding what was typed in a plain transcript of Ahorcado.

use super::mask::is_plain_mask;
use super::read::{LETTER, SOLVE, WORD};
use crate::prelude::*;
use crate::reading::cues::*;
use crate::reading::lines::{PROMPT_ENDS, Shape};
use crate::reading::tokens::Token;
use crate::{Cut, Line};

/// Where a line's prompt ends. What was typed may itself be a sign that ends prompts.
fn prompt_end(line: &Line) -> Option<usize> {
    let is_one_character = |token: &Token| line.text_of(token).chars().nth(1).is_none();
    match &line.tokens[..] {
        [_] => return line.after_prompt().filter(|_| line.tokens[0].is_sign(">")),
        [.., close, typed]
            if close.is_sign(")]")
                && !typed.is_sign(PROMPT_ENDS)
                && is_one_character(typed)
                && line.has(LETTER) =>
        {
            return Some(line.tokens.len() - 1);
        }
        _ => {}
    }
    let end = line.after_prompt()?;
    let is_typed_sign = end == line.tokens.len()
        && end >= 2
        && line.tokens[end - 2].is_sign(":>")
        && !line.tokens[end - 1].is_sign(">");
    Some(end - usize::from(is_typed_sign))
}

fn is_one_character(line: &Line, from: usize) -> bool {
    line.text_from(from).trim_start().chars().count() == 1
}

/// The words of the prompt at which letters are typed; wordless if they are typed on a line of their own.
fn letter_prompt(lines: &[Line]) -> Option<Shape> {
    let after_mask = lines.iter().position(is_plain_mask).unwrap_or(0);
    let asks = |line: &&Line| {
        line.has(LETTER | SOLVE | ASK | GUESS) && !line.has(ERROR | NOT) && !is_plain_mask(line)
    };
    let prompts = lines[after_mask..].iter().filter(asks).filter_map(|line| Some((line, prompt_end(line)?)));
    let typed_alone = lines[after_mask..].windows(2).any(|pair| {
        asks(&&pair[0])
            && is_one_character(&pair[1], prompt_end(&pair[1]).unwrap_or(0))
            && pair[1].words().count() <= 1
    });
    match prompts.clone().find(|(line, from)| is_one_character(line, *from)) {
        Some((line, from)) => Some(Shape::of(&line.tokens[..from])),
        None if typed_alone => Some(Shape::WORDLESS),
        None => prompts
            .clone()
            .find(|(line, _)| line.has(LETTER))
            .map(|(line, from)| Shape::of(&line.tokens[..from])),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// Before a game's first screen.
    Choosing,
    Guessing,
    /// After `*`.
    Solving,
}

pub(super) fn cuts(lines: &[Line]) -> Vec<Cut> {
    let prompt = letter_prompt(lines).unwrap_or(Shape::WORDLESS);
    let last_line = lines.iter().rposition(|line| !line.is_blank()).unwrap_or(0);
    let (mut cuts, mut stage, mut is_over) = (Vec::new(), Stage::Choosing, false);
    let mut secret_prompt = None;
    for (at, line) in lines.iter().enumerate() {
        let from = prompt_end(line).unwrap_or(0);
        let (asked, text) = (Shape::of(&line.tokens[..from]), line.text_from(from).trim_start());
        let is_pending = text.is_empty() && at >= last_line || text.starts_with('^') && text.len() > 1;
        let above = at.checked_sub(1).map(|above| &lines[above]);
        let is_asked_above = |cues| {
            asked == Shape::WORDLESS
                && above.is_some_and(|above| {
                    above.has(cues)
                        && !is_plain_mask(above)
                        && above.tokens.last().is_some_and(|last| {
                            last.is_sign(PROMPT_ENDS) || above.has(ASK) && !above.has_sign(":")
                        })
                })
        };
        let is_word = !text.is_empty()
            && !text.contains(' ')
            && line.tokens[from..].iter().any(|token| token.sign().is_none());
        let is_answered_below = text.is_empty()
            && lines.get(at + 1).is_some_and(|below| below.tokens.len() == 1 && below.tokens[0].is_word());
        let asks_secret = from > 0
            && line.tokens[..from].iter().any(|t| t.has(WORD))
            && !is_plain_mask(line)
            && !line.has(LETTER | REVEAL | HELP);
        let typed = Cut::Typed { at, start: line.offset_of(from) };
        if stage == Stage::Solving
            && (from > 0 && !is_answered_below && !is_plain_mask(line) && (is_word || line.has(WORD | SOLVE))
                || from == 0 && is_word)
        {
            stage = Stage::Guessing;
            cuts.extend((!is_pending).then_some(typed));
        } else if stage != Stage::Choosing
            && asks_secret
            && (Some(asked) == secret_prompt || is_over && line.has(ASK))
            || stage == Stage::Choosing && (asks_secret || is_word && is_asked_above(WORD))
        {
            if stage != Stage::Choosing {
                cuts.push(Cut::NewGame(at));
            }
            (stage, is_over) = (Stage::Choosing, false);
            secret_prompt = secret_prompt.or(asks_secret.then_some(asked));
            // After a word typed in plain sight, a bare `Palabra:` heads the mask and hides no other.
            let is_heading = text.is_empty() && matches!(cuts.last(), Some(Cut::Typed { .. }));
            if !is_pending && !is_answered_below && !is_heading {
                cuts.push(if text.is_empty() { Cut::Hidden(at) } else { typed });
            }
        } else if asked == prompt
            && (if prompt == Shape::WORDLESS { is_typed_alone(line, from) } else { !is_pending })
        {
            stage = if text == "*" { Stage::Solving } else { Stage::Guessing };
            is_over = false;
            cuts.push(typed);
        } else if stage != Stage::Choosing
            && from > 0
            && line.has(LETTER)
            && line.has(ASK)
            && is_one_character(line, from)
        {
            stage = if text == "*" { Stage::Solving } else { Stage::Guessing };
            cuts.push(typed);
        } else if stage == Stage::Choosing && is_plain_mask(line) {
            stage = Stage::Guessing;
        } else {
            is_over |= line.has(WIN | LOSE | REVEAL);
        }
    }
    if stage == Stage::Choosing && cuts.is_empty() {
        Vec::new()
    } else {
        core::iter::once(Cut::NewGame(0)).chain(cuts).collect()
    }
}

/// Whether a line without a worded prompt is a typed character, and not a stroke of the gallows.
fn is_typed_alone(line: &Line, from: usize) -> bool {
    let stands_first = from > 0 || line.tokens.first().is_some_and(|token| token.start == 0);
    is_one_character(line, from) && stands_first && !line.tokens[from].is_sign("|/\\║│")
}
