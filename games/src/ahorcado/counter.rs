//! Finding the count of misses on a screen, whether it goes up or is given as lives left.

use super::read::{LIFE, MISS};
use super::rules::MISS_LIMIT;
use crate::prelude::*;
use crate::reading::cues::{ATTEMPT, ERROR, HELP, LEFT, LOSE, WIN};
use crate::reading::lines::Shape;
use crate::reading::tokens::Token;
use crate::{Line, Place};

/// What a number counts, the most trustworthy first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Misses,
    Left,
    Attempts,
}

struct Figure {
    kind: Kind,
    value: i64,
    place: Place,
    shape: Shape,
}

/// What the counter of one screen may say. A message beside it can hold a number too.
#[derive(Clone, Debug)]
pub(super) struct Misses {
    pub values: Vec<i64>,
    pub place: Place,
}

/// The misses on each of `screens`. None if the program has no counter of them, and counts only the
/// attempts made, as the text allows.
pub(super) fn read(screens: &[&[Line]]) -> Option<Vec<Option<Misses>>> {
    let figures: Vec<Vec<Figure>> =
        screens.iter().map(|screen| screen.iter().flat_map(figures).collect()).collect();
    // A kind that only the first screen has is part of the instructions.
    let later = figures.iter().skip(1).flatten().map(|figure| figure.kind).min();
    let Some(kind) = later.or(figures.iter().flatten().map(|figure| figure.kind).min()) else {
        return Some(vec![None; screens.len()]);
    };
    let of_kind = |screen: usize| figures[screen].iter().filter(move |figure| figure.kind == kind);
    let recurs = |figure: &&Figure| {
        (1..figures.len().min(8)).flat_map(of_kind).any(|other| other.shape == figure.shape)
    };
    let first =
        of_kind(0).find(|figure| figure.value == 0).or(of_kind(0).rfind(recurs)).or(of_kind(0).next_back());
    let start = match (kind, first.map(|figure| figure.value)) {
        (Kind::Left, start) => Some(start.unwrap_or(MISS_LIMIT.into())),
        (_, Some(start @ 5..)) => Some(start),
        _ => None,
    };
    if kind == Kind::Attempts && start.is_none() {
        let values: Vec<i64> =
            (0..screens.len()).filter_map(|screen| Some(of_kind(screen).next_back()?.value)).collect();
        if values.first() == Some(&1) || values.windows(2).all(|pair| pair[1] == pair[0] + 1) {
            return None;
        }
    }
    let read_screen = |screen: usize| {
        let usual = of_kind(screen).rfind(|figure| first.is_some_and(|first| first.shape == figure.shape));
        let chosen: Vec<&Figure> = usual.map_or_else(|| of_kind(screen).collect(), |usual| vec![usual]);
        let values =
            chosen.iter().rev().map(|figure| start.map_or(figure.value, |start| start - figure.value));
        Some(Misses { values: values.collect(), place: chosen.last()?.place })
    };
    Some((0..screens.len()).map(read_screen).collect())
}

/// Where the label of the number at `at` may begin: in `5 vidas (fallos: 1)`, after the unit of the 5.
fn label_start(tokens: &[Token], at: usize) -> usize {
    let is_name = |token: &Token| token.has(MISS | ATTEMPT);
    let unit = tokens[..at].iter().rposition(Token::is_number).map(|number| number + 1);
    let unit =
        unit.filter(|unit| *unit < at && is_name(&tokens[*unit]) && tokens[unit + 1..at].iter().any(is_name));
    unit.map_or(0, |unit| unit + 1)
}

fn figures(line: &Line) -> Vec<Figure> {
    if !line.has(MISS | ATTEMPT | LEFT) || line.has(HELP) {
        return Vec::new();
    }
    let tokens = &line.tokens;
    let figure = |at: usize| {
        let value = tokens[at].number().filter(|value| *value < 100)? as i64;
        let before = tokens[label_start(tokens, at)..at]
            .iter()
            .rev()
            .take(6)
            .take_while(|token| !token.is_number() && !token.is_sign("|,;.!"));
        // A bar, a row of hearts or a limit in brackets may stand between the label and the number.
        let mut farther = tokens[..at].iter().rev().take(40).take_while(|token| !token.is_sign("|"));
        let is_set_apart = before.clone().all(|token| !token.is_word())
            && tokens.get(at + 1).is_none_or(|next| !next.is_word());
        let far_label = farther
            .find(|token| token.has(MISS | ATTEMPT))
            .filter(|_| is_set_apart && tokens[at.saturating_sub(1)].sign().is_some());
        let is_labelled = before.clone().any(|token| token.has(MISS | ATTEMPT));
        let after = tokens[at + 1..].iter().enumerate().take(5).take_while(|(index, token)| {
            let labels_next = tokens.get(at + index + 2).is_some_and(|next| next.is_sign(":="))
                || tokens.get(at + index + 3).is_some_and(|next| next.is_sign(":"))
                || is_labelled
                    && token.is_word()
                    && tokens.get(at + index + 2).is_some_and(Token::is_number)
                    && token.has(MISS | ATTEMPT | LEFT);
            !labels_next && !token.is_sign("|,;.!(") && !token.is("y")
        });
        let cues = before
            .clone()
            .chain(far_label)
            .chain(after.map(|(_, token)| token))
            .fold(0, |cues, token| cues | token.cues);
        let is_limit =
            at >= 2 && (tokens[at - 1].is_sign("/") || tokens[at - 1].is("de")) && tokens[at - 2].is_number()
                || before.clone().any(|token| {
                    token.is_any(&["maximo", "max", "hasta", "limite", "como", "con"]) || token.is_sign("+")
                })
                || cues & (ERROR | LOSE) != 0 && cues & MISS == 0
                || tokens[at + 1..].iter().take(3).any(|token| {
                    token.is_any(&["permitidos", "maximo", "letras", "veces"]) && !line.has(MISS | LEFT)
                        || token.is("permitidos")
                });
        let kind = match (cues & (LEFT | LIFE) != 0, cues & MISS != 0, cues & ATTEMPT != 0) {
            _ if is_limit => return None,
            (true, ..) => Kind::Left,
            (_, true, _) => Kind::Misses,
            (.., true) if !line.has(WIN) => Kind::Attempts,
            _ => return None,
        };
        Some(Figure {
            kind,
            value,
            place: line.place(&tokens[at]),
            shape: Shape::of(before.chain(far_label)),
        })
    };
    let mut found: Vec<Figure> = (0..tokens.len()).filter_map(figure).collect();
    if found.is_empty()
        && line.has(LIFE)
        && line.after_prompt().is_some()
        && !tokens.iter().any(|token| token.is_number())
        && line.words().count() <= 2
    {
        let value = tokens.iter().filter(|token| token.is_sign("♥❤💖💚💙💛")).count() as i64;
        found.push(Figure { kind: Kind::Left, value, place: line.whole(), shape: line.shape() });
    }
    found
}
