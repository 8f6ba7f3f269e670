//! C and C++ as compilers on Windows take them.
//!
//! What they have and glibc lacks is in `helpers/windows/library.h`. Beginners write their own
//! `gotoxy` or `itoa` as often as they use the library's, so each program gets only the parts that it
//! uses and does not define.

use std::collections::BTreeSet;

use crate::run::lexer::{is_word, tokens};

const LIBRARY: &str = include_str!("../helpers/windows/library.h");
const PART: &str = "\n//@ ";
/// What is added to a student's name that the system's headers have taken.
pub const SUFFIX: &str = "_arbitro";

/// The header that is read before a submission's `code`. Empty if it needs nothing.
pub fn prelude(code: &str) -> String {
    let words: Vec<&str> = tokens(code).collect();
    let own: BTreeSet<&str> = (1..words.len())
        .filter(|&at| is_declared(&words, at))
        .map(|at| words[at])
        .collect();
    let mut wanted: BTreeSet<&str> = words
        .iter()
        .copied()
        .filter(|word| !own.contains(word))
        .collect();
    let (common, parts) = LIBRARY.split_once(PART).unwrap_or_default();
    let mut chosen = Vec::new();
    // A part uses only those before it.
    for (names, part) in parts.rsplit(PART).filter_map(|part| part.split_once('\n')) {
        if names.split(' ').any(|name| wanted.contains(name)) {
            wanted.extend(tokens(part).filter(|word| word.starts_with("arbitro_")));
            chosen.push(part);
        }
    }
    chosen.extend((!chosen.is_empty()).then_some(common));
    chosen
        .into_iter()
        .rev()
        .map(|part| format!("{part}\n"))
        .collect()
}

/// Whether the word at `at` follows a type or `define`, as a name does where it is declared.
fn is_declared(words: &[&str], at: usize) -> bool {
    let stars = words[..at]
        .iter()
        .rev()
        .take_while(|word| ["*", "&"].contains(word))
        .count();
    let Some(before) = at.checked_sub(stars + 1).map(|before| words[before]) else {
        return false;
    };
    let is_type = |word: &str| match stars {
        0 => {
            word.starts_with(is_word)
                && ![
                    "return", "else", "do", "case", "endif", "_WIN32", "WIN32", "_WIN64",
                ]
                .contains(&word)
        }
        _ => ["char", "int", "void", "string"].contains(&word),
    };
    is_type(before) && !words[at].starts_with(|letter: char| letter.is_ascii_digit())
}

/// The names of the student's that a compiler's `log` shows a system header to have declared too.
pub fn clashing_names(log: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut last_error = None;
    for line in log.lines() {
        if let Some((_, complaint)) = line.split_once(" error: ") {
            last_error = complaint.split(['‘', '’', '\'']).nth(1);
        } else if line.starts_with('/')
            && ["note: previous", "note: old"]
                .iter()
                .any(|note| line.contains(note))
        {
            let declaration = last_error
                .take()
                .and_then(|quoted| quoted.split(['(', '[']).next());
            names.extend(
                declaration
                    .and_then(|declaration| tokens(declaration).last())
                    .map(String::from),
            );
        }
    }
    names
}

/// More for the prelude: the system's headers come first, and then `names` are the student's alone.
pub fn renaming(text: &str, names: &BTreeSet<String>) -> String {
    let headers = text.lines().filter_map(|line| {
        let rest = line
            .trim_start()
            .strip_prefix('#')?
            .trim_start()
            .strip_prefix("include")?;
        rest.trim_start()
            .strip_prefix('<')?
            .split_once('>')
            .map(|(header, _)| header)
    });
    let included = headers
        .map(|header| format!("#if __has_include(<{header}>)\n#include <{header}>\n#endif\n"));
    included
        .chain(
            names
                .iter()
                .map(|name| format!("#undef {name}\n#define {name} {name}{SUFFIX}\n")),
        )
        .collect()
}
