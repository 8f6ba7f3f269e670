//! Finding a word of which some letters are hidden, whatever sign hides them and whatever parts them.

use std::ops::Range;

use arbitro_base::fold_letter;

#[derive(Clone, Debug)]
pub struct Mask {
    /// Which letters of the word show.
    pub shown: Vec<bool>,
    pub bytes: Range<usize>,
}

/// The letters of `text` and its `hiding` signs, each with its bytes. A hidden cell has no letter.
pub fn cells(text: &str, hiding: char) -> Vec<(Option<char>, Range<usize>)> {
    let is_boxed =
        |at: usize| text[..at].ends_with(['[', '(']) && text[at + 1..].starts_with([']', ')']);
    let cell = |(at, sign): (usize, char)| {
        let is_hidden = sign == hiding && (sign != ' ' || is_boxed(at));
        (is_hidden || sign.is_alphanumeric()).then(|| {
            (
                (!is_hidden).then(|| fold_letter(sign)),
                at..at + sign.len_utf8(),
            )
        })
    };
    text.char_indices().filter_map(cell).collect()
}

/// The signs of `text` that could hide letters.
pub fn hiding_signs(text: &str) -> Vec<char> {
    let is_doubled = |sign: char| matches!(sign, 'x' | 'X') && text.matches(sign).count() > 1;
    let mut signs: Vec<char> = text
        .chars()
        .filter(|sign| !sign.is_alphanumeric() || is_doubled(*sign))
        .collect();
    signs.sort_unstable();
    signs.dedup();
    signs
}

/// Every stretch of `text` that could be `word` masked, the fullest first.
pub fn masks(text: &str, word: &[char]) -> Vec<Mask> {
    let mut found = Vec::new();
    for hiding in hiding_signs(text)
        .into_iter()
        .chain(['\0'])
        .filter(|_| !word.is_empty() && text.len() >= word.len())
    {
        let cells = cells(text, hiding);
        for (start, window) in cells.windows(word.len()).enumerate() {
            let fits = window
                .iter()
                .zip(word)
                .all(|((cell, _), letter)| cell.is_none_or(|cell| cell == *letter));
            if !fits || window.iter().any(|(cell, _)| cell.is_none()) == (hiding == '\0') {
                continue;
            }
            // A sign farther off than the cells are from each other is a frame, and not one more cell.
            let gap = |pair: &[(Option<char>, Range<usize>)]| pair[1].1.start - pair[0].1.end;
            let widest = window.windows(2).map(gap).max().unwrap_or(0);
            let runs_on = |pair: Option<&[_]>, outer: usize| {
                pair.is_some_and(|pair: &[(Option<char>, _)]| {
                    pair[outer].0.is_none() && gap(pair) <= widest
                })
            };
            let end = start + word.len();
            if !runs_on(
                start
                    .checked_sub(1)
                    .and_then(|before| cells.get(before..=start)),
                0,
            ) && !runs_on(cells.get(end - 1..=end), 1)
            {
                let bytes = window[0].1.start..window[word.len() - 1].1.end;
                found.push(Mask {
                    shown: window.iter().map(|(cell, _)| cell.is_some()).collect(),
                    bytes,
                });
            }
        }
    }
    found.sort_by_key(|mask| {
        (
            std::cmp::Reverse(mask.shown.iter().filter(|shown| **shown).count()),
            mask.bytes.len(),
        )
    });
    found
}
