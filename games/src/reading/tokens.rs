//! Cutting a line into words, numbers and signs.

use unicode_normalization::char::{decompose_canonical, is_combining_mark};

use super::vocabulary::Cues;
use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    Number,
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    /// Whether it touches the token before it, as the 2 of `MAR2` does.
    pub glued: bool,
    pub start: u32,
    pub end: u32,
    /// A word's folded letters as a hash, a number's value or a sign's code point.
    pub key: u64,
    pub cues: Cues,
}

impl Token {
    pub fn has(&self, cues: Cues) -> bool {
        self.cues & cues != 0
    }

    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }

    pub fn is_number(&self) -> bool {
        self.kind == Kind::Number
    }

    /// Whether it is this word, given in folded form.
    #[inline]
    pub fn is(&self, word: &str) -> bool {
        self.is_word() && self.key == word.bytes().fold(HASH_START, hash_step)
    }

    pub fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }

    pub fn sign(&self) -> Option<char> {
        (self.kind == Kind::Sign).then(|| char::from_u32(self.key as u32)).flatten()
    }

    /// Whether it is one of the signs in `signs`.
    #[inline]
    pub fn is_sign(&self, signs: &str) -> bool {
        self.sign().is_some_and(|sign| signs.chars().any(|wanted| wanted == sign))
    }

    pub fn number(&self) -> Option<u64> {
        self.is_number().then_some(self.key)
    }

    /// Its length in bytes, which for a number is how many digits it has.
    pub fn len(&self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn same_as(&self, other: &Token) -> bool {
        self.kind == other.kind && self.key == other.key
    }
}

pub(crate) const HASH_START: u64 = 0xcbf2_9ce4_8422_2325;

#[inline]
pub(crate) fn hash_step(hash: u64, unit: impl Into<u64>) -> u64 {
    (hash ^ unit.into()).wrapping_mul(0x0100_0000_01b3)
}

/// A letter in lower case and without its accent. `ñ` is a letter of its own.
pub(crate) fn fold_letter(letter: char) -> char {
    let lower = letter.to_lowercase().next().unwrap_or(letter);
    if lower.is_ascii() || lower == 'ñ' {
        return lower;
    }
    let mut base = None;
    decompose_canonical(lower, |part| base = base.or(Some(part)));
    base.unwrap_or(lower)
}

pub(crate) fn fold(text: &str) -> String {
    text.chars().filter(|c| !is_combining_mark(*c)).map(fold_letter).collect()
}

/// The first sixteen folded letters of a word, one to a byte, for matching stems in one step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spelling([u8; 16]);

impl Spelling {
    /// With each letter that is drawn out, as in `ganasteee`, written once.
    pub fn unstretched(self) -> Option<Spelling> {
        self.0.windows(3).find(|three| three[0] != 0 && three[0] == three[1] && three[1] == three[2])?;
        let runs = self.0.chunk_by(|one, next| one == next);
        let mut plain = Spelling::default();
        let letters = runs.flat_map(|run| if run.len() >= 3 { &run[..1] } else { run });
        plain.0.iter_mut().zip(letters).for_each(|(slot, letter)| *slot = *letter);
        Some(plain)
    }

    pub fn packed(self) -> u128 {
        u128::from_le_bytes(self.0)
    }
}

/// Cuts `text` into tokens, asking `cues_of` about each word.
pub(crate) fn tokenize(text: &str, cues_of: impl Fn(Spelling) -> Cues) -> Vec<Token> {
    let bytes = text.as_bytes();
    let mut tokens: Vec<Token> = Vec::new();
    let (mut at, mut glued) = (0, false);
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        let first = if byte.is_ascii() { char::from(byte) } else { char_at(text, at) };
        let (kind, key, cues) = if first.is_whitespace() {
            at += first.len_utf8();
            glued = false;
            continue;
        } else if byte.is_ascii_digit() {
            let mut value = 0u64;
            while let Some(digit) = bytes.get(at).filter(|byte| byte.is_ascii_digit()) {
                value = value.saturating_mul(10).saturating_add(u64::from(digit - b'0'));
                at += 1;
            }
            (Kind::Number, value, 0)
        } else if is_letter(first) {
            let (key, spelling) = read_word(text, &mut at);
            let cues = match cues_of(spelling) {
                _ if start == 0 && text.starts_with("None") && at == 4 => super::cues::STRAY_NONE,
                0 if at - start > 5 => spelling.unstretched().map_or(0, &cues_of),
                cues => cues,
            };
            (Kind::Word, key, cues)
        } else if let Some(length) = leader(first, &tokens, &text[at..], glued) {
            at += length;
            (Kind::Sign, u64::from(':'), 0)
        } else {
            at += first.len_utf8();
            (
                Kind::Sign,
                u64::from(first),
                if matches!(first, '🏆' | '🥇' | '👑') { super::cues::WIN } else { 0 },
            )
        };
        if tokens.is_empty() {
            tokens.reserve_exact((bytes.len() - start).min(bytes.len() / 3 + 4));
        }
        tokens.push(Token { kind, glued, start: start as u32, end: at as u32, key, cues });
        if kind == Kind::Number {
            at += empty_decimals(&bytes[at..]);
        }
        glued = true;
    }
    tokens
}

/// The length of the `.0` or `.000000` with which a whole number held as a float is printed.
#[inline]
fn empty_decimals(rest: &[u8]) -> usize {
    let Some(decimals) = rest.strip_prefix(b".0") else { return 0 };
    let digits = &decimals[..decimals.iter().take_while(|byte| byte.is_ascii_digit()).count()];
    if matches!(digits, b"" | b"00000") { digits.len() + 2 } else { 0 }
}

/// The length of a row of dots that leads from a label to its value, and so stands for a colon.
/// Dots may also hide letters, but not after a word this long or this well known, nor before a number.
#[inline]
fn leader(dot: char, before: &[Token], rest: &str, glued: bool) -> Option<usize> {
    let label =
        before.last().filter(|last| matches!(dot, '.' | '·') && (last.is_word() || last.is_sign(")")))?;
    let length = rest.find(|other| other != dot)?;
    let (dots, value) = (length / dot.len_utf8(), &rest[length..]);
    let is_long = dots >= 4 && (label.cues != 0 || label.len() >= 6) && (glued || value.starts_with(' '));
    let is_number = |value: &str| value.starts_with(|c: char| c.is_ascii_digit());
    let leads_to_number = dots >= 2 && is_number(value) || dots >= 4 && is_number(value.trim_start());
    (is_long || leads_to_number).then_some(length)
}

fn char_at(text: &str, at: usize) -> char {
    text.get(at..).and_then(|rest| rest.chars().next()).unwrap_or(' ')
}

/// The ordinal signs of `1º` and `nº` count as letters in Unicode, but not here.
fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !matches!(c, 'º' | 'ª')
}

#[inline]
fn read_word(text: &str, at: &mut usize) -> (u64, Spelling) {
    let (mut hash, mut spelling, mut letters) = (HASH_START, Spelling::default(), 0);
    while let Some(&byte) = text.as_bytes().get(*at) {
        let folded = if byte.is_ascii_alphabetic() {
            *at += 1;
            u32::from(byte | 0x20)
        } else if byte.is_ascii() {
            break;
        } else {
            let c = char_at(text, *at);
            let is_accent = is_combining_mark(c);
            if !is_accent && !is_letter(c) {
                break;
            }
            *at += c.len_utf8();
            if is_accent {
                continue;
            }
            u32::from(fold_letter(c))
        };
        hash = hash_step(hash, folded);
        if let Some(slot) = spelling.0.get_mut(letters) {
            *slot = u8::try_from(folded).unwrap_or(u8::MAX);
        }
        letters += 1;
    }
    (hash, spelling)
}
