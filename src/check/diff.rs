//! Showing how two texts differ, blanks included.

use std::fmt::Write;

use similar::{ChangeTag, TextDiff};

use crate::terminal_text::visible;

/// Only this much is compared after the first difference, which keeps the diff quick and short.
const MOST_LINES: usize = 40;

/// The byte at which the first differing line begins, and a diff from there: `-` lines are only in
/// `stored`, `+` lines only in `right`.
pub fn first_difference(stored: &str, right: &str) -> (usize, String) {
    let same = stored
        .split_inclusive('\n')
        .zip(right.split_inclusive('\n'))
        .take_while(|(one, other)| one == other);
    let offset: usize = same.map(|(line, _)| line.len()).sum();
    let [stored, right] = [stored, right].map(|text| {
        text[offset..]
            .split_inclusive('\n')
            .take(MOST_LINES)
            .collect::<Vec<_>>()
    });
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
