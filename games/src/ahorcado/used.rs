//! Finding the used letters on a screen, in one list or in several.

use super::read::{LETTERS, USED, WORD};
use super::rules::lower;
use crate::prelude::*;
use crate::reading::cues::{ASK, HELP, LEFT};
use crate::reading::lines::Shape;
use crate::reading::tokens::Token;
use crate::{Line, Place};

#[derive(Clone, Debug)]
pub(super) struct Used {
    /// Sorted, each once.
    pub letters: Vec<char>,
    pub place: Place,
}

/// The letters listed on a screen. `mask` is where the word is, and `typed` every letter typed so far.
pub(super) fn read(screen: &[Line], mask: Option<Place>, typed: &[char]) -> Option<Used> {
    let mut lists: Vec<(Shape, Vec<char>, Place)> = Vec::new();
    let is_mask = |line: &Line, from: usize| {
        let starts_there =
            |mask: Place| line.tokens[from..].iter().take(3).any(|token| token.start == mask.start);
        mask.is_some_and(|mask| mask.line == line.index && starts_there(mask))
    };
    for (at, line) in
        screen.iter().enumerate().filter(|(_, line)| line.has(USED | LETTERS) && !line.has(HELP))
    {
        for (label, from) in labels(line).filter(|(_, from)| !is_mask(line, *from)).take(4) {
            let below = screen.get(at + 1).filter(|below| {
                from == line.tokens.len()
                    && (is_bare_list(below)
                        || below.tokens.len() == 1 && !letters(below, 0, typed).is_empty())
                    && !is_mask(below, 0)
            });
            let letters = below.map_or_else(|| letters(line, from, typed), |below| letters(below, 0, typed));
            lists.retain(|(other, ..)| *other != label);
            lists.truncate(8);
            lists.push((label, letters, below.unwrap_or(line).whole()));
        }
    }
    let place = lists.first()?.2;
    Some(Used { letters: sorted_once(lists.into_iter().flat_map(|(_, letters, _)| letters)), place })
}

/// Every stretch of a screen that holds only letters. A list under a label that is
/// not known, or under none, is one of them.
pub(super) fn stretches(
    screen: &[Line],
    first_screen: &[Line],
    mask: Option<Place>,
    typed: &[char],
) -> Vec<Vec<char>> {
    const MOST: usize = 64;
    let (mut found, mut column) = (Vec::new(), Vec::new());
    for line in screen.iter().rev().filter(|line| line.words().next().is_some()).take(MOST) {
        // A short word of the title may be made of typed letters by chance.
        if first_screen.iter().rev().take(MOST).any(|first| first.text == line.text) {
            continue;
        }
        let is_masked = |token: &Token| {
            mask.is_some_and(|mask| mask.line == line.index && (mask.start..mask.end).contains(&token.start))
        };
        let is_letters = |word: &str| {
            word.chars().nth(1).is_none() || word.chars().all(|letter| typed.contains(&lower(letter)))
        };
        let parts = |token: &Token| {
            is_masked(token) || token.is_sign("|:=") || token.is_word() && !is_letters(line.text_of(token))
        };
        let lists = line
            .tokens
            .split(parts)
            .take(MOST)
            .map(|stretch| stretch.iter().filter(|token| token.is_word()).collect());
        // A sentence may have other words between the letters: `la r, la c y la t`.
        let is_single = |token: &&Token| {
            token.is_word() && !is_masked(token) && line.text_of(token).chars().nth(1).is_none()
        };
        let sentence: Vec<&Token> = line.tokens.iter().filter(is_single).collect();
        // A history has a row for each letter.
        if sentence.len() == 1 {
            column.extend(letter_set(line, &sentence).into_iter().filter(|letter| typed.contains(letter)));
        }
        for words in lists.chain([sentence]).filter(|words| !words.is_empty()) {
            found.push(letter_set(line, &words));
            if let [before @ .., conjunction, last] = &words[..]
                && !before.is_empty()
                && conjunction.is_any(&["y", "e"])
            {
                found.push(letter_set(line, &[before, &[*last]].concat()));
            }
        }
    }
    found.push(column);
    found
}

fn letter_set(line: &Line, words: &[&Token]) -> Vec<char> {
    sorted_once(words.iter().flat_map(|word| line.text_of(word).chars().map(lower)))
}

pub(super) fn sorted_once(letters: impl Iterator<Item = char>) -> Vec<char> {
    let mut letters: Vec<char> = letters.collect();
    letters.sort_unstable();
    letters.dedup();
    letters
}

/// Each label of a list on a line, with the position after it.
fn labels(line: &Line) -> impl Iterator<Item = (Shape, usize)> {
    let tokens = &line.tokens;
    (0..tokens.len()).filter_map(move |at| {
        let next = tokens.get(at + 1);
        let ends_label = tokens[at].is_sign(":=>") && next.is_none_or(|next| !next.is_sign(":=>"));
        let has_no_colon = tokens[at].has(USED)
            && line.has(LETTERS)
            && !tokens[at + 1..].iter().take(3).any(|token| token.is_sign(":=>"));
        let words = tokens[..=at]
            .iter()
            .rev()
            .skip(usize::from(ends_label))
            .take(8)
            .take_while(|token| !token.is_sign("|:,.!") && (token.len() > 1 || !token.is_word()));
        let cues = words.clone().fold(0, |cues, token| cues | token.cues);
        let is_one_letter = words.clone().any(|token| token.is_any(&["letra", "consonante", "vocal"]));
        let is_count = cues & USED == 0 && next.is_some_and(Token::is_number);
        ((ends_label || has_no_colon)
            && cues & (USED | LETTERS) != 0
            && cues & (ASK | LEFT | WORD) == 0
            && !is_one_letter
            && !is_count)
            .then(|| (Shape::of(words), at + 1))
    })
}

fn is_bare_list(line: &Line) -> bool {
    line.words().next().is_some()
        && line.tokens.iter().all(|token| {
            token.is_sign(",'\"[]{}-")
                || token.sign().is_none() && line.text_of(token).chars().nth(1).is_none()
        })
}

/// The letters from the token `from` to the next label. They may be run together.
fn letters(line: &Line, from: usize, typed: &[char]) -> Vec<char> {
    let mut letters = Vec::new();
    let rest = &line.tokens[from..];
    for (at, token) in rest.iter().enumerate().filter(|(_, token)| token.is_word()) {
        let word = line.text_of(token);
        let is_single = word.chars().nth(1).is_none();
        if !is_single
            && (token.has(USED | LETTERS | WORD) || rest.get(at + 1).is_some_and(|next| next.is_sign(":")))
        {
            break;
        }
        if is_single || word.chars().all(|letter| typed.contains(&lower(letter))) {
            letters.extend(word.chars().map(lower));
        }
    }
    letters
}
