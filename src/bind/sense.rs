//! Which of a solution's messages a program's line seems to be. This can only raise or lift a doubt.

use crate::read::{Key, Kind, Row, words};

/// A negation this few words before another denies it. One farther off may be about something else.
const NEAR: usize = 1;

/// One of the messages among which a solution chooses.
#[derive(Clone, Debug, Default)]
pub struct Saying {
    /// Without its negations. None where the solution says nothing.
    pub words: Vec<String>,
    pub is_negated: bool,
    /// The words that a negation applies to.
    denied: Vec<String>,
    pub shape: Key,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sense {
    Says(usize),
    Denies(usize),
}

fn negates(cue: Option<&str>, kind: Kind) -> bool {
    matches!(cue, Some("no" | "not")) && kind == Kind::Word
}

/// How many tokens before the one at `at` its clause has a negation. A negation that ends the line counts too.
fn negation_before(row: &Row, text: &str, at: usize) -> Option<usize> {
    let mut clause = row.tokens[..at]
        .iter()
        .rev()
        .take_while(|token| !text[token.bytes.clone()].starts_with([',', ';', '.', '!', ':']));
    let last = row.tokens[at..]
        .iter()
        .rfind(|token| !token.is_sign())
        .filter(|last| negates(last.cue, last.kind));
    clause
        .position(|token| negates(token.cue, token.kind))
        .or(last.map(|_| 0))
}

impl Saying {
    pub fn new(row: &Row, text: &str, is_own: impl Fn(&str) -> bool) -> Saying {
        let plain = row
            .tokens
            .iter()
            .filter(|token| !negates(token.cue, token.kind));
        Saying {
            words: plain
                .filter_map(|token| words::word(token, text))
                .filter(|word| is_own(word))
                .collect(),
            is_negated: row
                .tokens
                .iter()
                .any(|token| negates(token.cue, token.kind)),
            denied: (0..row.tokens.len())
                .filter(|at| negation_before(row, text, *at).is_some())
                .filter_map(|at| words::word(&row.tokens[at], text))
                .collect(),
            shape: row.shape,
        }
    }

    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|own| words::are_akin(own, word))
    }
}

pub(super) fn sense(row: &Row, text: &str, sayings: &[Saying]) -> Option<Sense> {
    let spoken = || {
        sayings
            .iter()
            .filter(|saying| !saying.words.is_empty() || saying.is_negated)
    };
    let said: Vec<(usize, String)> = row
        .tokens
        .iter()
        .enumerate()
        .filter_map(|(at, token)| Some((at, words::word(token, text)?)))
        .collect();
    let sets_apart = |word: &str| !spoken().all(|saying| saying.has(word));
    // A short word tells only if it is all that a message has to set it apart.
    let tells = |saying: &Saying, word: &str| {
        let is_brief = saying
            .words
            .iter()
            .filter(|own| sets_apart(own))
            .all(|own| own.len() <= 3);
        saying.has(word)
            && (word.len() > 3
                || is_brief
                    && (sets_apart(word) || saying.words.last().is_some_and(|last| last == word)))
    };
    let merit = |saying: &Saying| {
        let shared: Vec<&str> = said
            .iter()
            .map(|(_, word)| &**word)
            .filter(|word| tells(saying, word))
            .collect();
        let mut apart: Vec<&str> = shared
            .iter()
            .copied()
            .filter(|word| sets_apart(word))
            .collect();
        apart.dedup();
        let unmet = saying.words.iter().filter(|own| {
            own.len() > 3 && sets_apart(own) && !apart.iter().any(|word| words::are_akin(own, word))
        });
        (
            apart.len(),
            !shared.is_empty(),
            std::cmp::Reverse(if apart.is_empty() { 0 } else { unmet.count() }),
        )
    };
    let best = sayings.iter().map(merit).max()?;
    let is_bare = !said.is_empty()
        && said
            .iter()
            .all(|(at, _)| matches!(row.tokens[*at].cue, Some("yes" | "no" | "not")));
    let likely: Vec<usize> = (0..sayings.len())
        .filter(|at| {
            merit(&sayings[*at]) == best
                && (best.1 || is_bare && spoken().any(|saying| std::ptr::eq(saying, &sayings[*at])))
        })
        .collect();
    let first = &sayings[*likely.first()?];
    let key = said
        .iter()
        .rfind(|(_, word)| tells(first, word) && (best.0 == 0 || sets_apart(word)));
    let negation = negation_before(row, text, key.map_or(0, |(at, _)| *at));
    match likely[..] {
        [one, other]
            if sayings[one].is_negated != sayings[other].is_negated
                && (best.0 == 0 || sayings.len() > 3) =>
        {
            Some(Sense::Says(
                if sayings[one].is_negated == negation.is_some() {
                    one
                } else {
                    other
                },
            ))
        }
        [only] => match (
            key.is_some_and(|(_, key)| first.denied.iter().any(|word| words::are_akin(word, key))),
            negation,
        ) {
            (true, Some(_)) | (false, None) => Some(Sense::Says(only)),
            (false, Some(..=NEAR)) => Some(Sense::Denies(only)),
            _ => None,
        },
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Sense::{Denies, Says};
    use super::*;
    use crate::read::Reader;

    fn senses<const N: usize>(sayings: &[&str], lines: [&str; N]) -> [Option<Sense>; N] {
        let row = |text: &str| Reader::default().line(text, &Default::default());
        let sayings = Vec::from_iter(
            sayings
                .iter()
                .map(|text| Saying::new(&row(text), text, |_| true)),
        );
        lines.map(|text| sense(&row(text), text, &sayings))
    }

    #[test]
    fn a_negation_that_is_about_something_else_denies_nothing() {
        let sayings = ["Error: no se puede dividir por cero", "Resultado"];
        assert_eq!(senses(&sayings, ["ERROR"]), [Some(Says(0))]);
        assert_eq!(
            senses(
                &["Divisor cero", "Resultado"],
                ["No se puede dividir entre cero"]
            ),
            [None]
        );
    }

    #[test]
    fn shared_words_and_a_negation_tell_the_sense() {
        assert_eq!(
            senses(
                &["Es bisiesto", "No es bisiesto"],
                [
                    "El año 1900 NO fue bisiesto",
                    "Bisiesto, no hay duda",
                    "¿Bisiesto? No",
                    "Sí",
                    "Año común"
                ]
            ),
            [
                Some(Says(1)),
                Some(Says(0)),
                Some(Says(1)),
                Some(Says(0)),
                None
            ]
        );
        assert_eq!(
            senses(
                &["Has aprobado el curso", "Has suspendido el curso"],
                ["Suspenso", "No aprobaste", "No, suspendes", "Fin del curso"]
            ),
            [Some(Says(1)), Some(Denies(0)), Some(Says(1)), None]
        );
    }
}
