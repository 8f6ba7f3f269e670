//! The comment beside a mark in Moodle's sheet. One that a person wrote is never replaced.

use super::history::Past;
use crate::digest::short_digest;

/// What the cell is left with. `ours` is None where the row does not have our mark.
pub fn choose(present: &str, ours: Option<String>, past: &mut Past, is_unicode: bool) -> String {
    if !present.is_empty() && !past.comments.contains(&essence(present)) {
        return present.into();
    }
    if let Some(typed) = &past.typed_comment {
        return typed.clone();
    }
    let cell = ours
        .map(|comment| as_html(&comment, is_unicode))
        .unwrap_or_default();
    let essence = essence(&cell);
    past.comments
        .extend((!past.comments.contains(&essence)).then_some(essence));
    cell
}

/// Notes a comment that a person has typed in a sheet that we wrote, so that it outlasts a new download.
pub fn note_edit(cell: &str, past: &mut Past) {
    past.typed_comment =
        (!cell.is_empty() && !past.comments.contains(&essence(cell))).then(|| cell.into());
}

/// Moodle shows the cell as HTML. That also gives a way to write any letter in a sheet of a one-byte code page.
fn as_html(text: &str, is_unicode: bool) -> String {
    let escaped = |letter: char| match letter {
        '<' | '>' | '&' => format!("&#{};", u32::from(letter)),
        _ if !letter.is_ascii() && !is_unicode => format!("&#{};", u32::from(letter)),
        _ => letter.into(),
    };
    text.chars().map(escaped).collect()
}

/// What stays of a comment after Moodle has stored it and written it out as plain text.
fn essence(cell: &str) -> String {
    let mut pieces = cell.split("&#");
    let first = pieces.next().unwrap_or_default();
    let unescaped =
        pieces.map(|piece| piece.trim_start_matches(|digit: char| digit.is_ascii_digit()));
    let letters: String = [first]
        .into_iter()
        .chain(unescaped)
        .flat_map(str::chars)
        .filter(char::is_ascii_alphanumeric)
        .collect();
    short_digest(&letters.into())
}
