//! Which of a solution's messages a program's line seems to be. This can only raise or lift a doubt.

use crate::read::{Key, Kind, Row, words};

/// One of the messages among which a solution chooses.
#[derive(Clone, Debug, Default)]
pub struct Saying {
    /// Without its negations. None where the solution says nothing.
    pub words: Vec<String>,
    pub is_negated: bool,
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

impl Saying {
    pub fn new(row: &Row, text: &str, is_own: impl Fn(&str) -> bool) -> Saying {
        let plain = row.tokens.iter().filter(|token| !negates(token.cue, token.kind));
        Saying {
            words: plain.filter_map(|token| words::word(token, text)).filter(|word| is_own(word)).collect(),
            is_negated: row.tokens.iter().any(|token| negates(token.cue, token.kind)),
            shape: row.shape,
        }
    }

    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|own| words::are_akin(own, word))
    }
}

pub(super) fn sense(row: &Row, text: &str, sayings: &[Saying]) -> Option<Sense> {
    let spoken = || sayings.iter().filter(|saying| !saying.words.is_empty() || saying.is_negated);
    let said: Vec<(usize, String)> = row
        .tokens
        .iter()
        .enumerate()
        .filter_map(|(at, token)| Some((at, words::word(token, text)?)))
        .collect();
    let sets_apart = |word: &str| !spoken().all(|saying| saying.has(word));
    // A short word tells only if it is all that a message has to set it apart.
    let tells = |saying: &Saying, word: &str| {
        let is_brief = saying.words.iter().filter(|own| sets_apart(own)).all(|own| own.len() <= 3);
        saying.has(word)
            && (word.len() > 3
                || is_brief && (sets_apart(word) || saying.words.last().is_some_and(|last| last == word)))
    };
    let merit = |saying: &Saying| {
        let shared: Vec<&str> =
            said.iter().map(|(_, word)| &**word).filter(|word| tells(saying, word)).collect();
        let mut apart: Vec<&str> = shared.iter().copied().filter(|word| sets_apart(word)).collect();
        apart.dedup();
        (apart.len(), !shared.is_empty())
    };
    let best = sayings.iter().map(merit).max()?;
    let is_bare = said.iter().all(|(at, _)| matches!(row.tokens[*at].cue, Some("yes" | "no" | "not")))
        && !said.is_empty();
    let likely: Vec<usize> =
        (0..sayings.len()).filter(|at| merit(&sayings[*at]) == best && (best.1 || is_bare)).collect();
    let first = &sayings[*likely.first()?];
    let is_key = |word: &str| tells(first, word) && (best.0 == 0 || sets_apart(word));
    let key = said.iter().rfind(|(_, word)| is_key(word)).map_or(row.tokens.len(), |(at, _)| *at);
    // A negation counts in the clause that leads to the word, or as the line's last word.
    let clause = row.tokens[..key]
        .iter()
        .rev()
        .take_while(|token| !text[token.bytes.clone()].starts_with([',', ';', '.', '!']) || is_bare);
    let mut around = clause.chain(said.last().map(|(at, _)| &row.tokens[*at]));
    let is_negated = around.any(|token| negates(token.cue, token.kind));
    let alike: Vec<usize> =
        likely.iter().copied().filter(|at| sayings[*at].is_negated == is_negated).collect();
    match (&alike[..], &likely[..]) {
        ([only], _) if best.0 > 0 || likely.len() == 1 || are_opposites(sayings, &likely) => {
            Some(Sense::Says(*only))
        }
        ([], [only]) => Some(Sense::Denies(*only)),
        _ => None,
    }
}

/// Whether a negation is all that tells some messages apart.
fn are_opposites(sayings: &[Saying], among: &[usize]) -> bool {
    among.len() == 2 && sayings[among[0]].is_negated != sayings[among[1]].is_negated
}

#[cfg(test)]
mod tests {
    use super::Sense::{Denies, Says};
    use super::*;
    use crate::read::Reader;

    fn senses<const N: usize>(sayings: &[&str], lines: [&str; N]) -> [Option<Sense>; N] {
        let row = |text: &str| Reader::default().line(text, &Default::default());
        let sayings = Vec::from_iter(sayings.iter().map(|text| Saying::new(&row(text), text, |_| true)));
        lines.map(|text| sense(&row(text), text, &sayings))
    }

    #[test]
    fn shared_words_and_a_negation_tell_the_sense() {
        assert_eq!(
            senses(
                &["Es bisiesto", "No es bisiesto"],
                ["El año 1900 NO fue bisiesto", "Bisiesto, no hay duda", "¿Bisiesto? No", "Sí", "Año común"]
            ),
            [Some(Says(1)), Some(Says(0)), Some(Says(1)), Some(Says(0)), None]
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
