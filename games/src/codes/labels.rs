//! What each number of a line counts.
//!
//! Each number takes its meaning from the words on one side of it. The side is chosen line by
//! line, as the one whose words say more.

use super::claim::Count;
use super::code::Code;
use super::figures::{Figure, Role, names_absent_digits};
use super::lexicon::*;
use crate::Line;
use crate::prelude::*;
use crate::reading::cues::{ASK, DIGIT, ERROR, HELP, NOT};
use crate::reading::tokens::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Exact,
    Misplaced,
    Absent,
    Unknown,
}

/// How surely a number's words give it its meaning.
pub(super) type Strength = u8;
pub(super) const NAMED: Strength = 3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Labelled<'a> {
    pub meaning: Meaning,
    pub strength: Strength,
    pub value: u32,
    pub line: &'a Line,
    pub token: &'a Token,
    /// Whether a code comes before it on its line, as the guess does in a table.
    pub follows_code: bool,
    pub about_digits: bool,
}

impl Labelled<'_> {
    pub fn is_digit_of(&self, guess: Code) -> bool {
        self.token.is_number() && self.value <= 9 && guess.holds(self.value as u8)
    }

    pub fn count(&self) -> Count {
        Count {
            value: self.value,
            is_negative: self.line.has_minus_before(self.token),
            otherwise: 0,
            place: Some(self.line.place(self.token)),
        }
    }
}

/// Gives a meaning to each number of a line that may be a count.
pub(super) fn label<'a>(line: &'a Line, figures: &[Figure]) -> Vec<Labelled<'a>> {
    if let Some(numbers) = after_both_labels(line) {
        return numbers.into();
    }
    let tokens = &line.tokens;
    let counts = || figures.iter().filter(|figure| figure.role == Role::Count);
    let is_figure = |at: usize| figures.binary_search_by_key(&at, |figure| figure.at).is_ok();
    let clause = |at: usize, step: isize| {
        const LONGEST: isize = 16;
        let positions = (1..=LONGEST).map_while(move |distance| at.checked_add_signed(step * distance));
        let positions = positions
            .take_while(|at| *at < tokens.len() && !is_figure(*at) && !ends_clause(tokens, *at, step));
        meaning(positions.fold(0, |cues, at| cues | cues_at(tokens, at)))
    };
    let weight = |step| counts().map(|figure| u32::from(clause(figure.at, step).1)).sum::<u32>();
    let (after, before) = (weight(1), weight(-1));
    let ends_with_label =
        counts().next_back().is_some_and(|last| tokens.get(last.at + 1).is_some_and(Token::is_word));
    let step = if after > before || after == before && ends_with_label { 1 } else { -1 };
    let first_code = figures.iter().find(|figure| figure.role == Role::Code).map(|code| code.at);
    let is_aside = line.is_prompt || line.has(ASK | ERROR | HELP);
    let numbers = counts().map(|figure| {
        let (meaning, strength) = clause(figure.at, step);
        Labelled {
            meaning,
            strength,
            value: u32::try_from(figure.value).unwrap_or(u32::MAX),
            line,
            token: &tokens[figure.at],
            follows_code: first_code.is_some_and(|code| code < figure.at),
            about_digits: line.has(DIGIT),
        }
    });
    let has_both = after.max(before) >= 2 * u32::from(NAMED);
    numbers
        .filter(|number| !is_aside || number.strength >= NAMED && (has_both || !line.has(HELP | ERROR)))
        .collect()
}

/// Drops the digits with which a count is explained: `1 REGULAR --> 5 en otra posición`.
pub(super) fn without_explanations(mut numbers: Vec<Labelled<'_>>, guess: Code) -> Vec<Labelled<'_>> {
    numbers.dedup_by(|later, count| {
        let between = count.line.text.get(count.token.end as usize..later.token.start as usize);
        count.strength >= NAMED
            && count.value > 0
            && later.meaning == count.meaning
            && later.is_digit_of(guess)
            && between.is_some_and(|between| between.contains(['>', '→', '(']))
    });
    numbers
}

/// The counts of a line that names both before it gives either: `aciertos/coincidencias: 1/2`.
fn after_both_labels(line: &Line) -> Option<[Labelled<'_>; 2]> {
    if !line.has(EXACT) || !line.has(MISPLACED) || line.has(ASK | ERROR | HELP | NOT) {
        return None;
    }
    let mut telling = line
        .tokens
        .iter()
        .filter(|token| token.is_number() && token.len() <= 2 || token.has(EXACT | MISPLACED));
    let last_four = [(); 4].map(|()| telling.next_back());
    let [Some(second), Some(first), Some(second_label), Some(first_label)] = last_four else { return None };
    let is_claimed =
        telling.next_back().is_some_and(|before| before.is_number() && first_label.start - before.end <= 1);
    let mut between = line.words().filter(|word| (second_label.end..second.start).contains(&word.start));
    let is_adjacent = between.all(|word| word.is_any(&["y", "e", "and", "son", "s"]));
    let labelled = |token, label: &Token| {
        let (meaning, strength) = meaning(label.cues);
        let value = u32::try_from(Token::number(token)?).ok()?;
        (strength >= NAMED).then_some(Labelled {
            meaning,
            strength,
            value,
            line,
            token,
            follows_code: false,
            about_digits: false,
        })
    };
    let numbers = [labelled(first, first_label)?, labelled(second, second_label)?];
    (is_adjacent && !is_claimed && numbers[0].meaning != numbers[1].meaning).then_some(numbers)
}

/// What the word at `at` means in a label.
fn cues_at(tokens: &[Token], at: usize) -> u64 {
    // In Galician and Portuguese, `no seu sitio` denies nothing.
    let is_preposition = || {
        tokens[at].is("no") && tokens.get(at + 1).is_some_and(|next| next.is_any(&["seu", "sitio", "lugar"]))
    };
    if names_absent_digits(tokens, at) {
        ABSENT
    } else if tokens[at].has(NOT) && is_preposition() {
        0
    } else {
        tokens[at].cues
    }
}

/// Whether the token at `at` ends a label. A comma or a `y` does not if the label plainly goes on,
/// as in `correctos, pero en otro lugar`, `valor y posición` and `('bien', 2)`.
fn ends_clause(tokens: &[Token], at: usize, step: isize) -> bool {
    let token = &tokens[at];
    let next = tokens.get(at + 1);
    let is_in_pair = |label: usize, number: usize| {
        tokens.get(label).is_some_and(|quote| quote.is_sign("'\""))
            && tokens.get(number).is_some_and(Token::is_number)
    };
    let goes_on = next
        .is_some_and(|next| next.is_any(&["pero", "aunque", "but"]) || next.has(POSITION) && step < 0)
        || at.checked_sub(1).is_some_and(|before| {
            if step < 0 { is_in_pair(before, at + 1) } else { is_in_pair(at + 1, before) }
        });
    let is_abbreviation = || {
        let label = at.checked_sub(1).map(|before| &tokens[before]);
        token.is_sign(".")
            && step < 0
            && next.is_some_and(Token::is_number)
            && label.is_some_and(|label| label.has(EXACT | MISPLACED) && label.len() <= 5)
    };
    token.is_sign(".;!?|") && next.is_none_or(|next| !next.is_sign(":=.")) && !is_abbreviation()
        || (token.is_sign(",") || token.is_any(&["y", "and"])) && !goes_on && !joins_label(tokens, at, step)
}

/// Whether a `y` or a comma has a position named right after it, with no number of its own.
fn joins_label(tokens: &[Token], at: usize, step: isize) -> bool {
    let mut rest = tokens[at + 1..]
        .iter()
        .take(5)
        .take_while(|token| token.is_word() && !token.has(crate::reading::cues::NUMBER_WORD));
    let follows_number = at.checked_sub(1).is_some_and(|before| tokens[before].is_number());
    rest.any(|token| token.has(POSITION)) && (step > 0 || !follows_number)
}

fn meaning(cues: u64) -> (Meaning, Strength) {
    let has = |wanted| cues & wanted != 0;
    if has(MOVED) || has(POSITION) && has(OTHER | NOT) {
        (Meaning::Misplaced, NAMED + 1)
    } else if has(EXACTLY) {
        (Meaning::Exact, NAMED + 1)
    } else if has(MISPLACED) && !has(POSITION) {
        (Meaning::Misplaced, NAMED)
    } else if has(EXACT | POSITION) {
        (Meaning::Exact, NAMED)
    } else if has(ABSENT) || has(NOT) && has(PRESENT | RIGHT) {
        (Meaning::Absent, 1)
    } else if has(RIGHT) {
        (Meaning::Exact, 2)
    } else if has(PRESENT) {
        (Meaning::Misplaced, 2)
    } else {
        (Meaning::Unknown, 0)
    }
}
