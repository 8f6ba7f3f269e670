//! Cutting a line into numbers, words, names and signs.

use std::ops::Range;

use arbitro_base::{Amount, Terms, fold_letter};

use super::key::{Key, join, key_of};
use super::notation::Notation;
use super::vocabulary::{Sense, sense};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number(i64),
    /// A number written out.
    Spelt(i64),
    /// A word of two letters or more.
    Word,
    Letter(char),
    /// A player, from 0.
    Name(usize),
    /// The move or the secret word, said back.
    Echo,
    /// A run of one sign, and its length.
    Sign(u32),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// The same for a word's singular and plural, for all numbers, and for all names.
    pub key: Key,
    pub bytes: Range<usize>,
    /// Its kind in the vocabulary or in the teacher's labels.
    pub cue: Option<&'static str>,
    /// Whether the cue is the teacher's.
    pub is_taught: bool,
    /// The value of a number in figures, where decimals are read.
    pub amount: Option<Amount>,
}

const NUMBER: Key = 1;
const NAME: Key = 2;

impl Token {
    pub fn number(&self) -> Option<i64> {
        match self.kind {
            Kind::Number(value) | Kind::Spelt(value) => Some(value),
            _ => None,
        }
    }

    pub fn is_sign(&self) -> bool {
        matches!(self.kind, Kind::Sign(_))
    }
}

/// Reads the lines of one reply.
pub struct Lexer<'a> {
    terms: &'a Terms,
    typed: &'a str,
    /// None where every number is whole.
    notation: Option<Notation>,
    /// The player last named in this reply.
    named: Option<usize>,
    folded: String,
}

impl<'a> Lexer<'a> {
    pub fn new(terms: &'a Terms, typed: &'a str, notation: Option<Notation>) -> Lexer<'a> {
        Lexer {
            terms,
            typed,
            notation,
            named: None,
            folded: String::new(),
        }
    }

    /// The tokens of `text`, passing over the bytes in `skipped`.
    pub fn tokens(&mut self, text: &str, skipped: &Range<usize>) -> Vec<Token> {
        let (mut tokens, mut at) = (Vec::new(), 0);
        while let Some(first) = text[at..].chars().next() {
            let rest = &text[at..if at < skipped.start {
                skipped.start
            } else {
                text.len()
            }];
            let run =
                |fits: &dyn Fn(char) -> bool| rest.find(|next| !fits(next)).unwrap_or(rest.len());
            if skipped.contains(&at)
                || first.is_whitespace()
                || matches!(first, '\u{fe0f}' | '\u{200d}')
            {
                at += first.len_utf8();
                continue;
            }
            // Python 2 prints the accents of a tuple as escapes, whose digits are no numbers.
            if rest.starts_with("\\x")
                && rest
                    .get(2..4)
                    .is_some_and(|hex| hex.bytes().all(|digit| digit.is_ascii_hexdigit()))
            {
                at += 4;
                continue;
            }
            let amount = self
                .notation
                .and_then(|notation| notation.read(&text[..at], rest));
            let number = match self.notation {
                Some(_) => {
                    amount.map(|(amount, length)| (Kind::Number(amount.value as i64), length))
                }
                None => self.number(&text[..at], rest),
            };
            let (kind, key, length, cue) = if let Some((kind, length)) = number {
                (kind, NUMBER, length, None)
            } else if first.is_alphabetic() {
                self.word(rest, run(&char::is_alphabetic))
            } else {
                let length = run(&|next| next == first);
                (
                    Kind::Sign((length / first.len_utf8()) as u32),
                    join(NAME, first.into()),
                    length,
                    None,
                )
            };
            let amount = amount.map(|(amount, _)| amount);
            tokens.push(Token {
                kind,
                key,
                bytes: at..at + length,
                cue,
                is_taught: false,
                amount,
            });
            at += length;
        }
        tokens
    }

    fn number(&self, before: &str, rest: &str) -> Option<(Kind, usize)> {
        let is_negative =
            rest.starts_with('-') && (before.is_empty() || before.ends_with([' ', ':', '=', '(']));
        let sign = usize::from(is_negative);
        let digits = rest[sign..].bytes().take_while(u8::is_ascii_digit).count();
        let written = Some(&rest[..sign + digits]).filter(|_| digits > 0)?;
        let zeros = rest[written.len()..].strip_prefix('.').map(|decimals| {
            let zeros = decimals.bytes().take_while(|digit| *digit == b'0').count();
            if zeros == 0 || decimals[zeros..].starts_with(|next: char| next.is_ascii_digit()) {
                0
            } else {
                zeros + 1
            }
        });
        let is_echo = digits >= 3
            && self.typed.len() >= 3
            && written.trim_start_matches('0') == self.typed.trim_start_matches('0');
        let kind = if is_echo {
            Kind::Echo
        } else {
            Kind::Number(written.parse().unwrap_or(i64::MAX / 2))
        };
        Some((kind, written.len() + zeros.unwrap_or(0)))
    }

    /// The first token of the word that takes up `length` bytes of `rest`.
    fn word(&mut self, rest: &str, mut length: usize) -> (Kind, Key, usize, Option<&'static str>) {
        match self.name_in(rest, length) {
            Some((player, bytes)) if bytes.start == 0 => {
                self.named = Some(player);
                return (Kind::Name(player), NAME, bytes.end, None);
            }
            Some((_, bytes)) => length = bytes.start,
            None => {}
        }
        self.folded.clear();
        self.folded.extend(rest[..length].chars().map(fold_letter));
        let word = &*self.folded;
        if self
            .terms
            .word
            .as_ref()
            .is_some_and(|secret| secret.chars().map(fold_letter).eq(word.chars()))
        {
            return (Kind::Echo, NAME, length, None);
        }
        let cue = match sense(word) {
            Some(Sense::Number(value)) => return (Kind::Spelt(value), NUMBER, length, None),
            Some(Sense::Cue(cue)) => Some(cue),
            None => None,
        };
        let stem = word
            .trim_end_matches(['a', 'e', 'i', 'o', 'u', 'n', 's'])
            .len()
            .max(word.floor_char_boundary(3));
        let mut letters = word.chars();
        let kind = letters
            .next()
            .filter(|_| letters.next().is_none())
            .map_or(Kind::Word, Kind::Letter);
        (kind, key_of(&word[..stem]), length, cue)
    }

    /// The first player named in a word, which may have other words stuck to it.
    fn name_in(&self, rest: &str, length: usize) -> Option<(usize, Range<usize>)> {
        /// A name this long is not part of another word by chance.
        const UNMISTAKABLE: usize = 5;
        let word = &rest[..if self.terms.names.is_empty() {
            0
        } else {
            length
        }];
        word.char_indices().find_map(|(start, first)| {
            let opens =
                start == 0 || first.is_uppercase() && word[..start].ends_with(char::is_lowercase);
            let aliases = self
                .terms
                .names
                .iter()
                .enumerate()
                .flat_map(|(player, names)| names.iter().map(move |name| (player, name)));
            let found = aliases.filter_map(|(player, alias)| {
                let mut printed = rest[start..].chars();
                alias
                    .chars()
                    .all(|letter| printed.next().map(fold_letter) == Some(fold_letter(letter)))
                    .then_some(())?;
                let (name, after) =
                    rest[start..].split_at(rest.len() - start - printed.as_str().len());
                let closes = match after.chars().next() {
                    // The digit of a nickname may run into the score, once the other player has had theirs.
                    Some(next) if name.ends_with(char::is_numeric) => {
                        !next.is_numeric() || self.named.is_some_and(|named| named != player)
                    }
                    Some(next) if next.is_alphabetic() => {
                        next.is_uppercase() == name.ends_with(char::is_lowercase)
                            && name.starts_with(char::is_uppercase)
                    }
                    _ => true,
                };
                (opens && closes || alias.len() >= UNMISTAKABLE)
                    .then_some((player, start..start + name.len()))
            });
            found.min_by_key(|(_, bytes)| std::cmp::Reverse(bytes.end))
        })
    }
}
