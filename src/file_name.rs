//! File names for what other people name: students' ids and scenarios.

use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::digest::hex;

/// The folder of the students' pages.
pub const PAGES: &str = "students";
const LONGEST: usize = 64;

/// Where a student's page is, from the class's page.
pub fn page_path(id: &str) -> String {
    format!("{PAGES}/{}.html", file_stem(id))
}

/// A name that is safe on any file system and in a URL, and that no other id gets.
///
/// It depends on nothing but the id, so shards and later runs agree on it. An id that is not
/// already a plain lower-case name gains a digest, after a `~` that no plain name has.
pub fn file_stem(id: &str) -> String {
    if is_plain(id) {
        return id.to_owned();
    }
    let unaccented: String = id.nfd().filter(|&c| !is_combining_mark(c)).collect();
    let words: Vec<&str> = unaccented
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|w| !w.is_empty())
        .collect();
    let readable: String = words.join("-").chars().take(LONGEST).collect();
    let readable = if readable.is_empty() { "id" } else { &readable };
    format!("{readable}~{}", hex(&Sha256::digest(id)[..6]))
}

/// Like [`file_stem`] for a whole file name, whose extension is kept. A safe name is unchanged.
pub fn with_safe_stem(name: &str) -> String {
    match name.rsplit_once('.') {
        _ if is_plain(&name.to_ascii_lowercase().replace('~', "-")) && name.contains('~') => {
            name.to_owned()
        }
        Some((stem, extension)) if is_plain(extension) => {
            format!("{}.{extension}", file_stem(stem))
        }
        _ => file_stem(name),
    }
}

/// A scenario's name as the stem of a file name. It cannot lead out of a folder, on any system.
/// It stays as the teacher wrote it where it can, so two names may share one.
pub fn scenario_stem(name: &str) -> String {
    let safe = |c: char| {
        if c.is_control() || "/\\:*?\"<>|".contains(c) {
            '_'
        } else {
            c
        }
    };
    let stem: String = name
        .trim()
        .trim_start_matches('.')
        .chars()
        .map(safe)
        .collect();
    let stem = stem[..stem.floor_char_boundary(150)].trim_end_matches(['.', ' ']);
    if stem.is_empty() {
        "_".into()
    } else {
        stem.into()
    }
}

fn is_plain(name: &str) -> bool {
    let before_dot = name.split('.').next().unwrap_or_default();
    let is_windows_device = matches!(before_dot, "con" | "prn" | "aux" | "nul")
        || matches!(
            before_dot.as_bytes(),
            [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
        );
    (1..=LONGEST).contains(&name.len())
        && name
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.'))
        && !name.starts_with(['.', '-'])
        && !name.ends_with('.')
        && !is_windows_device
}
