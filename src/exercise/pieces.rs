//! A typed line as numbers, words and what parts them.

use arbitro_base::Amount;

use crate::read::Notation;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Number,
    Word,
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub sort: Sort,
    pub text: String,
}

impl Piece {
    pub fn amount(&self) -> Option<Amount> {
        Notation::Point
            .read("", &self.text)
            .filter(|_| self.sort == Sort::Number)
            .map(|(amount, _)| amount)
    }
}

pub fn split(line: &str) -> Vec<Piece> {
    let (mut pieces, mut at): (Vec<Piece>, usize) = (Vec::new(), 0);
    while let Some(first) = line[at..].chars().next() {
        let (sort, length) = match Notation::Point.read(&line[..at], &line[at..]) {
            Some((_, length)) => (Sort::Number, length),
            None => (
                if first.is_alphabetic() {
                    Sort::Word
                } else {
                    Sort::Other
                },
                first.len_utf8(),
            ),
        };
        let text = &line[at..at + length];
        match pieces
            .last_mut()
            .filter(|last| last.sort == sort && sort != Sort::Number)
        {
            Some(last) => last.text.push_str(text),
            None => pieces.push(Piece {
                sort,
                text: text.into(),
            }),
        }
        at += length;
    }
    pieces
}

pub fn joined(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| &*piece.text).collect()
}

/// The numbers of some lines, in order.
pub fn numbers<S: AsRef<str>>(lines: &[S]) -> Vec<f64> {
    lines
        .iter()
        .flat_map(|line| split(line.as_ref()))
        .filter_map(|piece| Some(piece.amount()?.value))
        .collect()
}

pub fn words(line: &str) -> Vec<String> {
    split(line)
        .into_iter()
        .filter(|piece| piece.sort == Sort::Word)
        .map(|piece| piece.text)
        .collect()
}
