//! Reading a dialogue without knowing what it means: the shape of each line, and the addresses of
//! each value. Nothing here depends on the rules, so it is done once for all hypotheses.

mod key;
pub mod lists;
pub mod mask;
mod notation;
mod sightings;
mod tokens;
mod vocabulary;
pub mod words;

use arbitro_base::{Terms, fold_letter};

pub use key::{Key, KeyMap, KeySet, join, key_of};
pub use notation::Notation;
pub use sightings::{Grip, Sighting, labelled};
pub use tokens::{Kind, Token};
pub use vocabulary::Labels;

use self::mask::Mask;
use self::tokens::Lexer;
use crate::dialogue::{Dialogue, Step};

/// One printed line.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// They leave out the line's mask.
    pub tokens: Vec<Token>,
    /// Its template: the words, with every number alike and every name alike. Signs count only where
    /// there are no words. 0 if it is blank.
    pub shape: Key,
    /// The same, with the players told apart.
    pub owned_shape: Key,
    /// Its first two words.
    pub head: Key,
    pub words: usize,
    pub masks: Vec<Mask>,
}

impl Row {
    pub fn has_cue(&self, kind: &str) -> bool {
        self.tokens.iter().any(|token| token.cue == Some(kind))
    }

    pub fn is_taught(&self, kind: &str) -> bool {
        self.tokens
            .iter()
            .any(|token| token.is_taught && token.cue == Some(kind))
    }
}

/// What one step printed.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    /// One for each line.
    pub rows: Vec<Row>,
    pub numbers: Vec<Sighting>,
    /// Their values are players, from 1.
    pub names: Vec<Sighting>,
    /// The shape of the question that it ends with, or 0 if there is none.
    pub prompt: Key,
}

impl Reply {
    pub fn number_at(&self, address: Key) -> Option<&Sighting> {
        self.numbers
            .iter()
            .find(|sighting| sighting.address == address)
    }
}

/// Reads lines, with the teacher's labels.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    labels: Vec<(&'static str, Vec<Key>)>,
    notation: Option<Notation>,
}

impl Reader {
    /// Takes those of `labels` that are of one of `kinds`.
    pub fn new(kinds: &[&'static str], labels: &Labels) -> Reader {
        let keys = |phrase: &String| {
            Reader::default()
                .line(phrase, &Terms::default())
                .tokens
                .iter()
                .map(|token| token.key)
                .collect()
        };
        let phrases = |kind: &&'static str| {
            labels
                .get(*kind)
                .into_iter()
                .flatten()
                .map(|phrase| (*kind, keys(phrase)))
                .collect::<Vec<(_, Vec<Key>)>>()
        };
        let labels = kinds
            .iter()
            .flat_map(phrases)
            .filter(|(_, keys)| !keys.is_empty())
            .collect();
        Reader {
            labels,
            notation: None,
        }
    }

    /// The same, for numbers that may have decimals.
    #[must_use]
    pub fn in_notation(&self, notation: Notation) -> Reader {
        Reader {
            labels: self.labels.clone(),
            notation: Some(notation),
        }
    }

    pub fn dialogue(&self, dialogue: &Dialogue, terms: &Terms) -> Vec<Reply> {
        dialogue
            .steps
            .iter()
            .map(|step| self.step(step, terms))
            .collect()
    }

    pub fn step(&self, step: &Step, terms: &Terms) -> Reply {
        let mut lexer = Lexer::new(
            terms,
            step.typed.as_deref().unwrap_or_default().trim(),
            self.notation,
        );
        let word: Vec<char> = terms
            .word
            .iter()
            .flat_map(|word| word.chars())
            .map(fold_letter)
            .collect();
        let rows: Vec<Row> = step
            .lines
            .iter()
            .map(|line| self.row(&line.text, &mut lexer, &word))
            .collect();
        let [numbers, names] = sightings::sightings(step, &rows);
        let last = rows
            .iter()
            .zip(&step.lines)
            .rfind(|(row, _)| row.shape != 0);
        let asks =
            last.filter(|(_, line)| line.is_prompt || line.text.trim_end().ends_with([':', '?']));
        Reply {
            prompt: asks.map_or(0, |(row, _)| row.shape),
            rows,
            numbers,
            names,
        }
    }

    /// One line by itself.
    pub fn line(&self, text: &str, terms: &Terms) -> Row {
        let word: Vec<char> = terms
            .word
            .iter()
            .flat_map(|word| word.chars())
            .map(fold_letter)
            .collect();
        self.row(text, &mut Lexer::new(terms, "", self.notation), &word)
    }

    fn row(&self, text: &str, lexer: &mut Lexer<'_>, word: &[char]) -> Row {
        let masks = mask::masks(text, word);
        // A bare run of signs may as well be a rule or part of a drawing, and is left in.
        let hidden = masks
            .iter()
            .find(|mask| mask.shown.contains(&false))
            .filter(|mask| text[mask.bytes.clone()].contains(char::is_alphabetic));
        let mut tokens = lexer.tokens(text, &hidden.map_or(0..0, |mask| mask.bytes.clone()));
        for (kind, keys) in &self.labels {
            for at in 0..tokens.len() {
                if tokens[at..]
                    .iter()
                    .map(|token| token.key)
                    .take(keys.len())
                    .eq(keys.iter().copied())
                {
                    (tokens[at].cue, tokens[at].is_taught) = (Some(*kind), true);
                }
            }
        }
        let is_worded = |token: &&Token| matches!(token.kind, Kind::Word | Kind::Spelt(_));
        let words = tokens.iter().filter(is_worded).count();
        // Where letters are guessed, a lone one is data.
        let shapes = |token: &&Token| match token.kind {
            Kind::Sign(_) => words == 0,
            Kind::Letter(_) => word.is_empty(),
            _ => true,
        };
        let (mut shape, mut owned_shape) = (0, 0);
        for token in tokens.iter().filter(shapes) {
            shape = join(shape, token.key);
            owned_shape = join(
                owned_shape,
                if let Kind::Name(player) = token.kind {
                    3 + player as u64
                } else {
                    token.key
                },
            );
        }
        let head = tokens
            .iter()
            .filter(|token| token.kind == Kind::Word)
            .take(2)
            .fold(0, |head, token| join(head, token.key));
        Row {
            tokens,
            shape,
            owned_shape,
            head,
            words,
            masks,
        }
    }
}
