//! Telling apart the numbers of a line: codes, counts of attempts, and those that may be counts.

use super::code::{Code, Counts};
use super::lexicon::{EXACT, LABEL, MISPLACED};
use crate::Line;
use crate::prelude::*;
use crate::reading::cues::*;
use crate::reading::lines::neighbour;
use crate::reading::tokens::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A guess or a secret, written whole or digit by digit.
    Code,
    /// The attempts made.
    Attempts,
    /// Attempts left, a player's number, a limit, or a digit being talked about.
    Noise,
    /// Perhaps one of the two counts.
    Count,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Figure {
    pub role: Role,
    pub value: u64,
    /// Its position among the line's tokens.
    pub at: usize,
}

/// How often each number that a count could be appears in a reply.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Numbers([u8; 11]);

impl Numbers {
    pub fn add(&mut self, line: &Line, figures: &[Figure]) {
        let is_attempts = |at| figures.iter().any(|figure| figure.at == at && figure.role == Role::Attempts);
        for (at, token) in line.tokens.iter().enumerate().filter(|_| !line.is_prompt) {
            let value =
                token.number().filter(|_| token.len() <= 2).or_else(|| counting_word(&line.tokens, at));
            if let Some(times) =
                value.filter(|_| !is_attempts(at)).and_then(|value| self.0.get_mut(value as usize))
            {
                *times = times.saturating_add(1);
            }
        }
    }

    pub fn count(&self) -> usize {
        self.0.iter().copied().map(usize::from).sum()
    }

    /// Whether both counts are among them. A zero may go without saying.
    pub fn include(&self, counts: Counts) -> bool {
        let needed = 1 + u8::from(counts.exact == counts.misplaced);
        let has = |value: u32| value == 0 || self.0.get(value as usize).is_some_and(|times| *times >= needed);
        has(counts.exact) && has(counts.misplaced)
    }
}

/// The numbers of a line that answers `guess`, in order.
pub(crate) fn figures(line: &Line, guess: Code) -> Vec<Figure> {
    let tokens = &line.tokens;
    let mut figures: Vec<Figure> = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        if let Some((value, end)) = spelled_code(tokens, at, guess) {
            figures.push(Figure { role: Role::Code, value, at });
            at = end;
            continue;
        }
        if let Some(value) = token.number().or_else(|| counting_word(tokens, at)) {
            let echoes =
                token.len() == usize::from(guess.len()) && value == guess.value() && figures.is_empty();
            let is_code = token.is_number() && (token.len() >= 3 && !counts_attempts(tokens, at) || echoes);
            figures.push(Figure { role: if is_code { Role::Code } else { role(tokens, at) }, value, at });
        }
        at += 1;
    }
    set_aside_marked_guess(guess, &mut figures);
    set_aside_listed_digits(tokens, &mut figures);
    figures
}

/// A program may mark each digit of the guess before it gives the counts: `1[R] 4[-] 2[-] 9[R] => 0B 2R`.
fn set_aside_marked_guess(guess: Code, figures: &mut [Figure]) {
    let length = usize::from(guess.len());
    if length >= 3
        && figures.len() >= length + 2
        && figures.iter().zip(guess.digits()).all(|(figure, digit)| figure.value == u64::from(digit))
    {
        figures[..length].iter_mut().for_each(|figure| figure.role = Role::Noise);
    }
}

/// A program may name the digits after their count: `2 BIEN: 4, 5` or `BIEN: 2 (4, 5)`.
fn set_aside_listed_digits(tokens: &[Token], figures: &mut [Figure]) {
    let mut counts = figures.iter_mut().filter(|figure| figure.role == Role::Count);
    let Some(first) = counts.next().map(|figure| figure.at) else { return };
    let is_name = |token: &Token| token.has(EXACT | MISPLACED);
    let counts_lead = tokens[first + 1..].iter().find(|token| !token.has(DIGIT)).is_some_and(is_name)
        && !tokens[..first].iter().any(|token| token.has(LABEL));
    for figure in counts.filter(|figure| may_be_listed(tokens, figure.at)) {
        let mut before = tokens[..figure.at]
            .iter()
            .rev()
            .take(16)
            .skip_while(|token| token.is_number() || token.is_sign(",'"));
        let is_bracketed = before.next().is_some_and(|open| open.is_sign("(["))
            && before.find(|token| !token.is_sign("->:")).is_some_and(Token::is_number);
        // The name before it is its own unless it belongs to an earlier count.
        let mut back = tokens[first + 1..figure.at].iter().rev();
        let has_own_label = back.find(|token| token.is_number() || is_name(token)).is_some_and(is_name)
            && back.find(|token| !token.has(DIGIT)).is_some_and(|token| !token.is_number());
        if is_bracketed || counts_lead && !has_own_label {
            figure.role = Role::Noise;
        }
    }
}

/// Whether the number at `at` is followed by nothing that it could be the count of.
fn may_be_listed(tokens: &[Token], at: usize) -> bool {
    let ends_list = at >= 2 && tokens[at - 1].is_sign(",") && tokens[at - 2].is_number();
    let follows_noun = at >= 1 && tokens[at - 1].has(DIGIT);
    let word = tokens.get(at + 1).filter(|next| next.is_word() && !next.is_any(&["y", "e"]));
    tokens[at].is_number()
        && word.is_none_or(|word| (ends_list || follows_noun) && !word.has(LABEL | DIGIT) && !word.is("en"))
}

/// A code written digit by digit from `start`, such as `['1', '2', '3', '4']`, and where it ends.
fn spelled_code(tokens: &[Token], start: usize, guess: Code) -> Option<(u64, usize)> {
    let length = usize::from(guess.len());
    if length < 3 || !tokens[start].is_number() {
        return None;
    }
    let run = |from: usize| {
        let digits = tokens.iter().enumerate().skip(from).take(length * 5);
        let digits = digits.take_while(|(_, t)| t.is_number() && t.len() == 1 || t.is_sign(",'\"-|[] "));
        let (value, count, end) = digits
            .filter(|(_, token)| token.is_number())
            .take(length)
            .fold((0, 0, from), |(value, count, _), (at, token)| (value * 10 + token.key, count + 1, at + 1));
        // In `3 [7, 5, 3]` the digits are parted unevenly: it is a count and a list.
        let gaps = || tokens[from + 1..end - 1].split(Token::is_number);
        let is_like =
            |(gap, next): (&[Token], &[Token])| gap.iter().map(Token::sign).eq(next.iter().map(Token::sign));
        (count == length && gaps().zip(gaps().skip(1)).all(is_like)).then_some((value, end))
    };
    // In a table, the row's own number may come just before the guess.
    let found = run(start)?;
    let echo_follows = run(start + 1).is_some_and(|(value, _)| value == guess.value());
    (found.0 == guess.value() || !echo_follows).then_some(found)
}

/// The value of a word that counts something. `una` in `en una posición` does not.
fn counting_word(tokens: &[Token], at: usize) -> Option<u64> {
    let token = &tokens[at];
    let value = word_value(token)?;
    let before = at.checked_sub(1).map(|at| &tokens[at]);
    let next = tokens.get(at + 1).filter(|next| next.is_word());
    if value == 1 && before.is_some_and(|before| before.is("ni")) {
        return Some(0);
    }
    let counts = if token.has(ORDINAL) {
        next.is_some_and(|next| next.has(ATTEMPT))
            || before.is_some_and(|before| before.is("la")) && next.is_none()
    } else if token.is_any(&["un", "una"]) {
        let counted = next.is_none_or(|next| {
            next.has(EXACT | MISPLACED | DIGIT | ATTEMPT) || next.is_any(&["en", "solo", "sola"])
        });
        counted && !before.is_some_and(|before| before.has(ASK | GUESS) || before.is_any(&["es", "ser"]))
    } else {
        !names_absent_digits(tokens, at) && !is_heading(tokens)
    };
    counts.then_some(value)
}

/// Whether a line only names the columns of a table: `BIEN  REGULAR  NINGUNO`.
fn is_heading(tokens: &[Token]) -> bool {
    let words = || tokens.iter().filter(|token| token.sign().is_none());
    !tokens.iter().any(|token| token.is_sign(":=,"))
        && words().zip(words().skip(1)).any(|(one, next)| one.has(EXACT) && next.has(MISPLACED))
}

/// Whether `ninguno` is the label of a third count, as in `2 NINGUNO`.
pub(crate) fn names_absent_digits(tokens: &[Token], at: usize) -> bool {
    let number = |step| {
        neighbour(tokens, at, step).filter(|(at, _)| tokens[*at].is_number() && tokens[*at].len() == 1)
    };
    let labels_next = number(1).is_some() && tokens.get(at + 1).is_some_and(|next| next.is_sign(":='\""));
    let labels_previous =
        number(-1).is_some_and(|(_, apart)| !apart) && tokens.get(at + 1).is_none_or(|t| !t.has(LABEL));
    tokens[at].is_any(&["ninguno", "ninguna", "nada"]) && (labels_next || labels_previous)
}

/// The word right after the number at `at`, unless that word is the label of what follows it.
fn unit(tokens: &[Token], at: usize) -> Option<&Token> {
    let is_ordinal_mark = |next: &Token| {
        next.is_sign("º°ª") || next.glued && next.is_any(&["o", "er", "ro", "do", "to", "mo", "vo", "no"])
    };
    let at = at + usize::from(tokens.get(at + 1).is_some_and(is_ordinal_mark));
    let labels_next = tokens.get(at + 2).is_some_and(|token| token.is_sign(":=#"))
        && neighbour(tokens, at + 1, 1).is_some_and(|(next, _)| tokens[next].is_number())
        && !tokens
            .get(at + 4)
            .is_some_and(|token| token.has(LABEL) && tokens.get(at + 5).is_none_or(|t| !t.is_sign(":=")));
    tokens.get(at + 1).filter(|next| next.is_word() && !labels_next)
}

fn counts_attempts(tokens: &[Token], at: usize) -> bool {
    tokens[at].len() == 3
        && tokens.get(at + 1).is_some_and(|next| next.has(ATTEMPT) && next.len() > "intento".len())
}

/// Whether a number is a percentage, a duration, an average, or part of one with decimals or of a time of day.
fn is_measure(tokens: &[Token], at: usize) -> bool {
    let is_decimal = |from: usize| match tokens.get(from..) {
        Some([whole, point, part, rest @ ..]) => {
            let has_unit =
                rest.first().is_some_and(|unit| unit.is_sign("%") || unit.is_any(&["s", "seg", "segundos"]));
            whole.is_number()
                && point.is_sign(".,:")
                && part.is_number()
                && (point.glued && part.glued)
                && (has_unit || part.len() == 2 || point.is_sign("."))
        }
        _ => false,
    };
    let is_average =
        tokens[..at].iter().rev().take(5).any(|token| token.is_any(&["media", "promedio", "average"]));
    tokens.get(at + 1).is_some_and(|next| next.is_sign("%") || next.is_any(&["seg", "segundos", "seconds"]))
        || is_average
        || is_decimal(at)
        || at.checked_sub(2).is_some_and(is_decimal)
}

fn role(tokens: &[Token], at: usize) -> Role {
    let earlier = |back: usize| at.checked_sub(back).map(|at| &tokens[at]);
    let unit = unit(tokens, at);
    let is_limit = earlier(1)
        .is_some_and(|t| t.is_sign("/") && tokens[at].glued || t.is_any(&["de", "of", "al"]))
        && earlier(2).is_some_and(Token::is_number)
        && !unit.is_some_and(|unit| unit.has(LABEL) && earlier(1).is_some_and(|t| t.is_sign("/")));
    // The few words before it, back to the previous number or the start of its clause.
    let lead =
        tokens[..at].iter().rev().take(6).take_while(|token| !token.is_number() && !token.is_sign(",.;!|"));
    let lead_cues = lead.clone().fold(0, |cues, token| cues | token.cues);
    let nearest =
        lead.clone().find(|token| token.is_word() && !token.is_any(&["numero", "n", "no", "nro", "num"]));
    let parted = earlier(1).is_some_and(|token| token.is_sign(":=>-"));
    let is_labelled = unit.is_some_and(|unit| unit.has(LABEL | DIGIT) || unit.is("en")) && parted;
    let is_left = lead_cues & LEFT != 0 || tokens.get(at + 2).is_some_and(|token| token.has(LEFT));
    let attempts = if is_left { Role::Noise } else { Role::Attempts };
    let out_of = tokens.get(at + 1).is_some_and(|t| t.is_sign("/") || t.is("de"))
        && tokens.get(at + 2).is_some_and(Token::is_number);

    let numbers_item =
        at == 0 && matches!(tokens, [_, mark, word, ..] if mark.is_sign(".)") && word.is_word());

    if is_limit || numbers_item || is_measure(tokens, at) {
        Role::Noise
    } else if unit.or(tokens.get(at + 3).filter(|_| out_of)).is_some_and(|unit| unit.has(ATTEMPT | TURN)) {
        attempts
    } else if is_labelled {
        Role::Count
    } else if nearest.is_some_and(|word| word.has(PLAYER) || word.is("j")) && !parted
        || earlier(1).is_some_and(|word| word.has(LEFT))
            && unit.is_some_and(|unit| !unit.has(LABEL | DIGIT) && !unit.is("en"))
    {
        Role::Noise
    } else if nearest.is_some_and(|word| word.has(ATTEMPT | TURN))
        || lead_cues & ATTEMPT != 0 && lead_cues & LABEL == 0 && parted
    {
        attempts
    } else if earlier(1).is_some_and(|token| token.is_sign("#")) {
        Role::Attempts
    } else if earlier(1)
        .is_some_and(|t| t.is_any(&["el", "del", "numero", "digito", "cifra", "posicion", "entre"]))
    {
        Role::Noise
    } else {
        Role::Count
    }
}
