//! Questions that every reader asks of a line.

use super::cues::{ASK, LOSE, NOT, WIN};
use super::tokens::{HASH_START, Kind, Token, hash_step};
use super::vocabulary::Cues;
use crate::prelude::*;
use crate::{Line, Place};

/// The signs with which prompts end.
pub(crate) const PROMPT_ENDS: &str = ":>?=»→➜❯›";

/// A line's words in order, hashed: the same for lines that one statement prints with other numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shape(u64);

impl Shape {
    /// The shape of a line without words.
    pub const WORDLESS: Shape = Shape(HASH_START);

    pub fn of<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> Shape {
        let words = tokens.into_iter().filter(|token| token.is_word());
        Shape(words.fold(HASH_START, |hash, word| hash_step(hash.rotate_left(5), word.key)))
    }
}

impl Line {
    /// Whether it shows nothing.
    pub fn is_blank(&self) -> bool {
        self.tokens.is_empty()
    }

    /// Whether it has the same words as `other`, whatever its numbers and signs.
    pub fn reads_like(&self, other: &Line) -> bool {
        self.shape() == other.shape()
    }

    /// The whole line, without its margins.
    pub fn whole(&self) -> Place {
        let (first, last) = (self.tokens.first(), self.tokens.last());
        Place { line: self.index, start: first.map_or(0, |t| t.start), end: last.map_or(0, |t| t.end) }
    }

    pub(crate) fn has(&self, cues: Cues) -> bool {
        self.cues & cues != 0
    }

    pub(crate) fn has_word(&self, words: &[&str]) -> bool {
        self.tokens.iter().any(|token| token.is_any(words))
    }

    pub(crate) fn has_sign(&self, signs: &str) -> bool {
        self.tokens.iter().any(|token| token.is_sign(signs))
    }

    /// The first word with one of `cues` that its clause neither denies nor makes a condition of.
    pub(crate) fn affirms(&self, cues: Cues) -> Option<&Token> {
        if !self.has(cues) {
            return None;
        }
        let mut denied = false;
        self.tokens.iter().find(|token| {
            let doubts = token.is_any(&["casi", "cuando", "hasta", "habra", "habras", "if", "almost"])
                || token.is("si") && token.len() == 2;
            denied = (denied || token.has(NOT) || doubts) && !token.is_sign(".,;:!?");
            token.has(cues) && !denied
        })
    }

    /// Whether the sentence around byte `offset` speaks of winning, and its own clause not of losing.
    pub(crate) fn gives_win_to(&self, offset: u32) -> bool {
        let around = |is_end: fn(&Token) -> bool| {
            let mut stretches = self.tokens.split(is_end);
            let own = stretches.find(|stretch| stretch.last().is_some_and(|last| last.end > offset));
            own.unwrap_or_default().iter().fold(0, |cues, token| cues | token.cues)
        };
        let clause = around(|token| token.is_sign(".!?;,") || token.is_any(&["y", "and"]));
        around(|token| token.is_sign(".!?;")) & WIN != 0 && clause & (WIN | LOSE) != LOSE
    }

    /// Whether a number is negative. A dash that begins a line or joins two things is no minus sign.
    pub(crate) fn has_minus_before(&self, number: &Token) -> bool {
        let before =
            self.text.get(..number.start as usize).and_then(|before| before.strip_suffix(['-', '−']));
        before.is_some_and(|before| before.ends_with([' ', ':', '=', '(']) && !before.trim().is_empty())
    }

    pub(crate) fn shape(&self) -> Shape {
        Shape::of(&self.tokens)
    }

    pub(crate) fn place(&self, token: &Token) -> Place {
        Place { line: self.index, start: token.start, end: token.end }
    }

    pub(crate) fn text_of(&self, token: &Token) -> &str {
        self.text.get(token.start as usize..token.end as usize).unwrap_or_default()
    }

    /// The text from the token at `position` to the end.
    pub(crate) fn text_from(&self, position: usize) -> &str {
        self.text.get(self.offset_of(position)..).unwrap_or_default().trim_end()
    }

    /// The byte at which the token at `position` begins, or the end of the line if there is none.
    /// For the first token it is 0, so that a line typed on its own keeps its leading blanks.
    pub(crate) fn offset_of(&self, position: usize) -> usize {
        match self.tokens.get(position) {
            Some(_) if position == 0 => 0,
            Some(token) => token.start as usize,
            None => self.text.len(),
        }
    }

    /// The position of the token after the last sign that could end a prompt.
    pub(crate) fn after_prompt(&self) -> Option<usize> {
        self.tokens.iter().rposition(|token| token.is_sign(PROMPT_ENDS)).map(|end| end + 1)
    }

    /// Leaves the line as the prompt before byte `start`, and returns the rest.
    pub(crate) fn cut_prompt(&mut self, start: usize) -> String {
        self.is_prompt = true;
        self.tokens.retain(|token| token.end as usize <= start);
        self.cues = self.tokens.iter().fold(0, |all, token| all | token.cues);
        if self.text.is_char_boundary(start) { self.text.split_off(start) } else { String::new() }
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = &Token> {
        self.tokens.iter().filter(|token| token.kind == Kind::Word)
    }
}

/// The last of `lines` that has words, which is where a question is. A mere `Respuesta:` gives way to
/// the question above it.
pub fn last_worded(lines: &[Line]) -> Option<&Line> {
    let mut worded = lines.iter().rev().filter(|line| line.words().next().is_some());
    let last = worded.next()?;
    let is_mere =
        last.is_prompt && last.words().all(|word| word.is_any(&["tu", "su", "respuesta", "r", "answer"]));
    let asks = |line: &&Line| !line.is_prompt && (line.has(ASK) || line.has_sign("?"));
    Some(worded.next().filter(|_| is_mere).filter(asks).unwrap_or(last))
}

/// The word or number next to `position` in the direction of `step`, past a few signs, and whether
/// any signs came between.
pub(crate) fn neighbour(tokens: &[Token], position: usize, step: isize) -> Option<(usize, bool)> {
    (1..=4).map_while(|distance| position.checked_add_signed(step * distance)).find_map(|at| {
        tokens.get(at).filter(|token| token.kind != Kind::Sign).map(|_| (at, at.abs_diff(position) > 1))
    })
}
