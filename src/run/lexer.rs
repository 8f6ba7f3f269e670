//! Telling code from comments and strings, which is all the parsing that most questions about a source need.

use std::ops::Range;

use super::languages::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enclosed {
    Comment,
    /// With its quotes.
    Text,
}

/// The openings and closings of comments and strings. A string's two are alike.
fn enclosures(dialect: Dialect) -> &'static [(&'static str, &'static str)] {
    const TRIPLE: &str = "\"\"\"";
    match dialect {
        Dialect::Python | Dialect::Python2 | Dialect::Script => &[
            ("#", "\n"),
            (TRIPLE, TRIPLE),
            ("'''", "'''"),
            ("\"", "\""),
            ("'", "'"),
        ],
        Dialect::Rust => &[("//", "\n"), ("/*", "*/"), ("\"", "\"")],
        Dialect::Pascal => &[("//", "\n"), ("{", "}"), ("(*", "*)"), ("'", "'")],
        Dialect::Php => &[
            ("//", "\n"),
            ("#", "\n"),
            ("/*", "*/"),
            ("\"", "\""),
            ("'", "'"),
        ],
        _ => &[
            ("//", "\n"),
            ("/*", "*/"),
            (TRIPLE, TRIPLE),
            ("\"", "\""),
            ("'", "'"),
            ("`", "`"),
        ],
    }
}

/// Where the comments and strings of a text are, in order.
pub fn enclosed(text: &str, dialect: Dialect) -> Vec<(Enclosed, Range<usize>)> {
    let (mut found, mut start) = (Vec::new(), 0);
    while let Some(letter) = text[start..].chars().next() {
        let Some(&(open, close)) = enclosures(dialect)
            .iter()
            .find(|(open, _)| text[start..].starts_with(open))
        else {
            start += letter.len_utf8();
            continue;
        };
        let (is_text, inside) = (open == close, &text[start + open.len()..]);
        let has_escapes = is_text && !matches!(dialect, Dialect::Pascal | Dialect::PSeInt);
        let mut is_escaped = false;
        let end = inside.char_indices().find(|&(at, letter)| {
            // A quote left open ends with its line, so that one slip does not hide the whole file.
            let is_left_open = letter == '\n' && ["'", "\""].contains(&close);
            let ends = !is_escaped && (inside[at..].starts_with(close) || is_left_open);
            is_escaped = has_escapes && !is_escaped && letter == '\\';
            ends
        });
        let length = end.map_or(inside.len(), |(at, letter)| {
            if letter == '\n' { at } else { at + close.len() }
        });
        let end = start + open.len() + length;
        found.push((
            if is_text {
                Enclosed::Text
            } else {
                Enclosed::Comment
            },
            start..end,
        ));
        start = end;
    }
    found
}

/// The text with its comments blanked and its strings emptied. Every other byte keeps its place.
pub fn bare_code(text: &str, dialect: Dialect) -> String {
    let blanked = enclosed(text, dialect).into_iter().map(|(kind, range)| {
        let blank = match kind {
            Enclosed::Text if range.len() > 1 => format!("\"{}\"", " ".repeat(range.len() - 2)),
            _ => " ".repeat(range.len()),
        };
        (range, blank)
    });
    spliced(text, blanked)
}

/// `text` with each range, in order, replaced.
pub fn spliced(text: &str, edits: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for (range, replacement) in edits {
        result.extend([&text[copied..range.start], &replacement]);
        copied = range.end;
    }
    result + &text[copied..]
}

pub fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// Words and single marks, without white space, each with the place where it begins.
pub fn placed_tokens(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = code;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let word = || rest.find(|letter| !is_word(letter)).unwrap_or(rest.len());
        let (token, after) = rest.split_at(if is_word(first) {
            word()
        } else {
            first.len_utf8()
        });
        let start = code.len() - rest.len();
        rest = after;
        Some((start, token))
    })
}

pub fn tokens(code: &str) -> impl Iterator<Item = &str> {
    placed_tokens(code).map(|(_, token)| token)
}
