//! The forms in which typed and printed text is compared.

use alloc::borrow::Cow;

use unicode_normalization::char::decompose_canonical;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// A typed line as the rules see it: trimmed and in NFC.
#[inline(always)]
pub fn normal_form(line: &str) -> Cow<'_, str> {
    // Most lines are a few plain characters, which two overlapping loads can tell without a loop.
    let bytes = line.as_bytes();
    let is_plain = |start: &[u8; 2], end: &[u8; 2]| {
        (start[0] | start[1] | end[0] | end[1]).is_ascii() & (start[0].min(end[1]) > b' ')
    };
    match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(start), Some(end)) if bytes.len() <= 4 && is_plain(start, end) => Cow::Borrowed(line),
        _ => normal_form_of_any(line),
    }
}

fn normal_form_of_any(line: &str) -> Cow<'_, str> {
    if line.is_ascii() {
        return Cow::Borrowed(line.trim_ascii());
    }
    let line = line.trim();
    if is_nfc(line) {
        Cow::Borrowed(line)
    } else {
        Cow::Owned(line.nfc().collect())
    }
}

/// A letter in lower case and without its accent. `ñ` is a letter of its own.
#[inline]
pub fn fold_letter(letter: char) -> char {
    if letter.is_ascii() {
        return letter.to_ascii_lowercase();
    }
    let lower = letter.to_lowercase().next().unwrap_or(letter);
    let mut base = None;
    decompose_canonical(lower, |part| base = base.or(Some(part)));
    base.filter(|_| lower != 'ñ').unwrap_or(lower)
}
