//! Finding where a line names a player: by name, by nickname, or by number.

use super::rules::nickname;
use crate::Line;
use crate::prelude::*;
use crate::reading::cues::{PLAYER, WIN, word_value};
use crate::reading::tokens::{HASH_START, Token, fold, fold_letter, hash_step, tokenize};

/// The tokens that name a player.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mention {
    pub first: usize,
    pub last: usize,
    /// Whose name it could be.
    pub fits: [bool; 2],
    /// Whether it ends with the 2 that marks a clash.
    pub marked: bool,
    /// Whether it is only `jugador 1` or the like.
    pub by_number: bool,
}

/// How the 2 that marks a clash follows a nickname.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    /// `MAR2`
    Joined,
    /// `MAR_2` or `MAR(2)`
    Linked,
    /// `MAR 2 501`
    Apart,
}

struct Name {
    tokens: Vec<Token>,
    /// The keys of the beginnings of its first word, from one letter to all of them.
    beginnings: Vec<u64>,
}

pub(super) struct Names {
    pub typed: [String; 2],
    names: [Name; 2],
    /// Whether both have the same first three letters.
    pub clash: bool,
    /// The ways in which a 2 is the mark. In any other it is a number, such as a score of 2.
    marks: Vec<Mark>,
}

impl Names {
    /// `reply` is what the program printed once it had the names, which shows how it marks a clash.
    pub fn new(typed: [String; 2], reply: &[Line]) -> Names {
        let names = typed.each_ref().map(|name| {
            let letters = name.chars().take_while(|c| c.is_alphabetic()).take(64);
            let beginnings = letters.scan(HASH_START, |hash, letter| {
                *hash = hash_step(*hash, fold_letter(letter));
                Some(*hash)
            });
            Name { tokens: tokenize(name, |_| 0), beginnings: beginnings.collect() }
        });
        let clash = nickname(&typed[0]) == nickname(&typed[1]);
        let mut names = Names { typed, names, clash, marks: vec![Mark::Joined, Mark::Linked, Mark::Apart] };
        let shown = names.marks_in(reply);
        if !shown.is_empty() || !clash {
            names.marks = shown;
        }
        names
    }

    fn marks_in(&self, lines: &[Line]) -> Vec<Mark> {
        let mut marks = Vec::new();
        for line in lines {
            let starts = (0..line.tokens.len()).filter(|at| self.begins_one(&line.tokens[*at]));
            let ends = starts.flat_map(|at| [0, 1].map(|player| self.reach(player, line, at))).flatten();
            marks.extend(ends.filter_map(|end| mark_after(&line.tokens, end)).map(|(mark, _)| mark));
        }
        marks.sort_unstable();
        marks.dedup();
        marks
    }

    /// Whether a word is the start of either name.
    pub fn begins_one(&self, token: &Token) -> bool {
        token.is_word() && self.names.iter().any(|name| name.beginnings.contains(&token.key))
    }

    /// Whether a word is the whole of a player's name.
    pub fn is_whole(&self, player: usize, token: &Token) -> bool {
        self.names[player].beginnings.last() == Some(&token.key)
    }

    /// The players that a line names, in order.
    pub fn mentions(&self, line: &Line, found: &mut Vec<Mention>) {
        found.clear();
        let mut at = 0;
        while at < line.tokens.len() {
            let mention = self.mention_at(line, at);
            at = mention.map_or(at, |mention| mention.last) + 1;
            found.extend(mention);
        }
        if found.is_empty() && line.has(PLAYER) {
            found.extend(line.tokens.windows(2).enumerate().filter_map(|(first, pair)| {
                let number = pair[1].number().or(word_value(&pair[1])).filter(|_| pair[0].has(PLAYER))?;
                let fits = [number == 1, number == 2];
                fits.contains(&true).then_some(Mention {
                    first,
                    last: first + 1,
                    fits,
                    marked: false,
                    by_number: true,
                })
            }));
        }
    }

    /// A name that a missing space has joined to another word, as in `GanaMarcela`.
    pub fn run_together(&self, line: &Line) -> Option<Mention> {
        line.tokens.iter().enumerate().filter(|(_, token)| token.is_word()).find_map(|(at, token)| {
            let word = line.text_of(token);
            let lengths = self
                .typed
                .each_ref()
                .map(|name| (name.len() >= 2 && word.contains(name)).then_some(name.len()));
            let longest = lengths[0].max(lengths[1])?;
            let fits = lengths.map(|length| length == Some(longest));
            Some(Mention { first: at, last: at, fits, marked: false, by_number: false })
        })
    }

    fn mention_at(&self, line: &Line, first: usize) -> Option<Mention> {
        if !self.begins_one(&line.tokens[first]) {
            return None;
        }
        let reach = [0, 1].map(|player| self.reach(player, line, first));
        let end = reach[0].max(reach[1])?;
        let mut fits = reach.map(|reach| reach == Some(end));
        // Names that differ only by an accent, or of which one is shorter, have different nicknames.
        if fits == [true; 2] && !self.clash {
            let written = nickname(line.text_of(&line.tokens[first]));
            let exact = self.typed.each_ref().map(|name| nickname(name) == written);
            fits = if exact.contains(&true) { exact } else { fits };
        }
        let mark =
            mark_after(&line.tokens, end).filter(|(mark, _)| self.marks.contains(mark)).map(|(_, at)| at);
        Some(Mention { first, last: mark.unwrap_or(end), fits, marked: mark.is_some(), by_number: false })
    }

    /// The last of the tokens from `first` that spell the start of a player's name.
    fn reach(&self, player: usize, line: &Line, first: usize) -> Option<usize> {
        let (name, token) = (&self.names[player], &line.tokens[first]);
        let letters = name.beginnings.iter().position(|key| *key == token.key)? + 1;
        if letters < name.beginnings.len() {
            // `con` in a sentence is not Conrado, though `CON` is.
            let written = line.text_of(token);
            let is_upper = !written.chars().any(char::is_lowercase);
            let stands_out = letters >= 2 && (is_upper || line.words().nth(2).is_none())
                || letters >= 3
                    && token.cues == 0
                    && (!written.starts_with(char::is_lowercase) || line.has(WIN));
            return stands_out.then_some(first);
        }
        let rest = line.tokens[first + 1..].iter().zip(name.tokens.iter().skip(1));
        let continues = |(printed, typed): &(&Token, &Token)| {
            let typed_text =
                self.typed[player].get(typed.start as usize..typed.end as usize).unwrap_or_default();
            printed.glued && fold(typed_text).starts_with(&fold(line.text_of(printed)))
        };
        Some(first + rest.take_while(continues).count())
    }
}

/// The 2 that follows a nickname, and its position.
fn mark_after(tokens: &[Token], end: usize) -> Option<(Mark, usize)> {
    let is_two = |token: &Token| token.number() == Some(2) && token.len() == 1;
    match tokens.get(end + 1..)? {
        [two, ..] if is_two(two) && two.glued => Some((Mark::Joined, end + 1)),
        [link, two, ..] if link.is_sign("_(") && link.glued && is_two(two) && two.glued => {
            Some((Mark::Linked, end + 2))
        }
        [two, next, ..]
            if is_two(two) && (next.is_number() || next.is_sign(":") && tokens.len() > end + 3) =>
        {
            Some((Mark::Apart, end + 1))
        }
        _ => None,
    }
}
