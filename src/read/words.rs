//! A program's own words, as against those that it was given or worked out.

use std::collections::{BTreeMap, BTreeSet};

use arbitro_base::{Terms, fold_letter};

use super::{Key, Kind, Reader, Row, Token, join, key_of};

pub type Words = BTreeSet<String>;

/// A word in lower case and without accents. A picture, or a sign that compares, is a word too.
pub fn word(token: &Token, text: &str) -> Option<String> {
    let written = &text[token.bytes.clone()];
    let stands_alone =
        || text[..token.bytes.start].ends_with(' ') && text[token.bytes.end..].starts_with(' ');
    match token.kind {
        Kind::Word | Kind::Letter(_) | Kind::Spelt(_) => {
            Some(written.chars().map(fold_letter).collect())
        }
        Kind::Sign(1)
            if written >= "\u{2600}" || matches!(written, "<" | ">") && stands_alone() =>
        {
            Some(written.into())
        }
        _ => None,
    }
}

pub fn of_row<'a>(row: &'a Row, text: &'a str) -> impl Iterator<Item = String> + 'a {
    row.tokens.iter().filter_map(|token| word(token, text))
}

pub fn of_text(text: &str) -> Vec<String> {
    of_row(&Reader::default().line(text, &Terms::default()), text).collect()
}

/// A word without the ending of its plural.
pub fn singular(word: &str) -> &str {
    let cut = word.strip_suffix('s').unwrap_or(word);
    if word.len() > 3 {
        cut.strip_suffix('e').unwrap_or(cut)
    } else {
        word
    }
}

/// The same for the same words, singular or plural. 0 for none.
pub fn key<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> Key {
    words
        .into_iter()
        .fold(0, |key, word| join(key, key_of(singular(word.as_ref()))))
}

/// What the forms of a word have in common.
pub fn stem(word: &str) -> String {
    const LENGTH: usize = 5;
    singular(word)
        .trim_end_matches(['a', 'o'])
        .chars()
        .take(LENGTH)
        .collect()
}

/// Whether two words are forms of one.
pub fn are_akin(one: &str, other: &str) -> bool {
    one == other || one.len().min(other.len()) >= 3 && stem(one) == stem(other)
}

/// How many words that are more than a link two texts share.
pub fn shared(one: &[String], other: &[String]) -> usize {
    let telling: BTreeSet<&String> = one.iter().filter(|word| word.len() > 3).collect();
    telling
        .into_iter()
        .filter(|word| other.iter().any(|theirs| are_akin(word, theirs)))
        .count()
}

/// The words that a program printed whatever it was given: in two runs with nothing typed in common,
/// and with the word itself in neither. Each run is what was typed, and the words that were printed.
pub fn own(runs: &[(Vec<&str>, Words)]) -> Words {
    let folded: Vec<String> = runs
        .iter()
        .map(|(typed, _)| typed.join("\n").chars().map(fold_letter).collect())
        .collect();
    let mut given: Vec<BTreeSet<&str>> = folded
        .iter()
        .map(|typed| typed.split_whitespace().collect())
        .collect();
    let always: BTreeSet<&str> = given
        .iter()
        .cloned()
        .reduce(|common, typed| &common & &typed)
        .unwrap_or_default();
    given
        .iter_mut()
        .for_each(|typed| typed.retain(|piece| !always.contains(piece)));
    let mut seen: BTreeMap<&String, Vec<usize>> = BTreeMap::new();
    for (run, (_, printed)) in runs.iter().enumerate() {
        for word in printed.iter().filter(|word| !folded[run].contains(*word)) {
            seen.entry(word).or_default().push(run);
        }
    }
    let is_unprompted = |runs: &[usize]| {
        let is_apart =
            |one: usize, other: usize| given[one].is_disjoint(&given[other]) && one != other;
        runs.iter().any(|one| {
            runs.iter()
                .any(|other| is_apart(*one, *other) && folded[*one] != folded[*other])
        })
    };
    let is_everywhere =
        |word: &String| runs.len() > 2 && runs.iter().all(|(_, printed)| printed.contains(word));
    let everywhere = runs
        .iter()
        .take(1)
        .flat_map(|(_, printed)| printed)
        .filter(|word| is_everywhere(word));
    seen.into_iter()
        .filter(|(_, runs)| is_unprompted(runs))
        .map(|(word, _)| word)
        .chain(everywhere)
        .cloned()
        .collect()
}
