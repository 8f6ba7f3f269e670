//! The numbers and strings written in a program, which are where its behaviour is likely to change.

use crate::read::Notation;
use crate::read::words::{self, Words};

#[derive(Default)]
pub struct Literals {
    /// Sorted, and each once.
    pub numbers: Vec<f64>,
    /// In the order in which they come.
    pub strings: Vec<String>,
    /// Every word of the source.
    pub words: Words,
    /// Those that are in a string.
    pub quoted: Words,
}

impl Literals {
    /// Whatever the language. A stray one, from a comment, only adds an input.
    pub fn of(code: &str) -> Literals {
        let mut found = Literals {
            words: words::of_text(code).into_iter().collect(),
            ..Literals::default()
        };
        for line in code
            .lines()
            .filter(|line| !line.trim_start().starts_with(['#', '/', '*']))
        {
            for (piece, position) in line.split(['"', '\'']).zip(0..) {
                if position % 2 == 1 {
                    found.strings.push(piece.into());
                    continue;
                }
                let piece = piece.replace('_', "");
                let terms = piece.split(|sign: char| !sign.is_alphanumeric() && sign != '.');
                found.numbers.extend(
                    terms
                        .filter_map(|term| Notation::Point.read("", term))
                        .map(|(amount, _)| amount.value),
                );
            }
        }
        let fixed_parts = found
            .strings
            .iter()
            .flat_map(|string| string.split(['{', '}']).step_by(2));
        found.quoted = fixed_parts
            .flat_map(|part| words::of_text(&part.replace("\\n", " ").replace("\\t", " ")))
            .collect();
        found.numbers.sort_by(f64::total_cmp);
        found.numbers.dedup();
        found
    }

    pub fn has_number(&self, number: f64) -> bool {
        self.numbers.contains(&number.abs())
    }

    /// Likewise, or among the words of a string.
    pub fn mentions(&self, number: f64) -> bool {
        self.has_number(number) || super::pieces::numbers(&self.strings).contains(&number)
    }

    /// Whether the program names this text, and so may treat it unlike any other.
    pub fn has_string(&self, text: &str) -> bool {
        self.strings
            .iter()
            .any(|string| string.to_lowercase() == text.to_lowercase())
    }
}
