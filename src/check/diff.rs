//! Showing how two texts differ, blanks included.

use std::fmt::Write;

use similar::{ChangeTag, TextDiff};

use crate::terminal_text::inert;

/// Only this much is compared after the first difference, which keeps the diff quick and short.
const MOST_LINES: usize = 40;

/// A line with what cannot be seen drawn: `·` for a space at either end, `→` for a tab, `°` for
/// any other blank, and `¶` for its line break.
pub fn visible(line: &str) -> String {
    let body = line.strip_suffix('\n').unwrap_or(line);
    let (start, end) = (body.len() - body.trim_start().len(), body.trim_end().len());
    let draw = |(at, c): (usize, char)| match c {
        ' ' if at < start || at >= end => '·',
        '\t' => '→',
        _ if c != ' ' && c.is_whitespace() && !c.is_control() || matches!(c, '\u{200b}' | '\u{feff}') => '°',
        _ => c,
    };
    let drawn: String = body.char_indices().map(draw).take(300).collect();
    inert(&drawn) + if body.len() < line.len() { "¶" } else { "" }
}

/// The byte at which the first differing line begins, and a diff from there: `-` lines are only in
/// `stored`, `+` lines only in `right`.
pub fn first_difference(stored: &str, right: &str) -> (usize, String) {
    let same =
        stored.split_inclusive('\n').zip(right.split_inclusive('\n')).take_while(|(one, other)| one == other);
    let offset: usize = same.map(|(line, _)| line.len()).sum();
    let [stored, right] =
        [stored, right].map(|text| text[offset..].split_inclusive('\n').take(MOST_LINES).collect::<Vec<_>>());
    let mut diff = String::new();
    for change in TextDiff::from_slices(&stored, &right)
        .iter_all_changes()
        .filter(|change| change.tag() != ChangeTag::Equal)
        .take(12)
    {
        let _ = write!(diff, "\n{} {}", change.tag(), visible(change.value()));
    }
    (offset, diff)
}
