//! Giving words their cues: from the common lexicon, a game's own, and a teacher's labels.

use alloc::collections::BTreeMap;

use super::cues::COMMON;
use super::tokens::{Spelling, Token, tokenize};
use crate::prelude::*;
use crate::{Info, Line};

/// A set of ideas that a word can stand for, a bit for each.
pub(crate) type Cues = u64;

/// Cues and their words, in folded form and parted by spaces. A final `*` stands for any ending.
pub(crate) type Lexicon = &'static [(Cues, &'static str)];

/// A teacher's own words, by kind of label.
pub type Labels = BTreeMap<String, Vec<String>>;

const BUCKETS: usize = 1024;

#[derive(Clone, Copy)]
struct Entry {
    letters: u128,
    mask: u128,
    cues: Cues,
}

/// The words that a game's reader knows.
pub struct Vocabulary {
    /// Entries by their first three letters, which every stem has.
    buckets: Vec<Vec<Entry>>,
    labels: Vec<(Vec<Token>, Cues)>,
}

impl Vocabulary {
    /// The words of a game, with a teacher's `labels`. Kinds that the game lacks are passed over.
    pub fn new(info: &Info, labels: &Labels) -> Vocabulary {
        let mut buckets = vec![Vec::new(); BUCKETS];
        for (cues, words) in COMMON.iter().chain(info.lexicon) {
            for word in words.split_whitespace() {
                let stem = word.trim_end_matches('*');
                let letters = stem.chars().rev().fold(0, |packed, c| packed << 8 | u128::from(c));
                let is_stem = stem.len() < word.len();
                let mask = if is_stem { (1 << (8 * stem.chars().count())) - 1 } else { u128::MAX };
                buckets[bucket_of(letters)].push(Entry { letters, mask, cues: *cues });
            }
        }
        let labels = info
            .labels
            .iter()
            .flat_map(|(kind, cues)| {
                labels.get(*kind).into_iter().flatten().map(|label| (tokenize(label, |_| 0), *cues))
            })
            .filter(|(tokens, _)| !tokens.is_empty())
            .collect();
        Vocabulary { buckets, labels }
    }

    /// Reads the line at position `index` of its source.
    pub fn line(&self, text: String, index: u32) -> Line {
        let sentence = super::tuples::as_sentence(&text);
        let mut tokens = tokenize(sentence.as_deref().unwrap_or(&text), |spelling| self.cues_of(spelling));
        for (label, cues) in &self.labels {
            mark_label(&mut tokens, label, *cues);
        }
        let cues = tokens.iter().fold(0, |all, token| all | token.cues);
        Line { text, index, is_prompt: false, tokens, cues }
    }

    #[inline]
    fn cues_of(&self, spelling: Spelling) -> Cues {
        let letters = spelling.packed();
        let matches =
            self.buckets[bucket_of(letters)].iter().filter(|entry| letters & entry.mask == entry.letters);
        matches.fold(0, |cues, entry| cues | entry.cues)
    }
}

fn bucket_of(letters: u128) -> usize {
    ((letters as u32 & 0x00ff_ffff).wrapping_mul(0x9e37_79b1) >> 22) as usize
}

/// A teacher's label replaces whatever its words would otherwise mean.
fn mark_label(tokens: &mut [Token], label: &[Token], cues: Cues) {
    for start in 0..(tokens.len() + 1).saturating_sub(label.len()) {
        let stretch = &mut tokens[start..start + label.len()];
        if stretch.iter().zip(label).all(|(token, wanted)| token.same_as(wanted)) {
            stretch.iter_mut().for_each(|token| token.cues = cues);
        }
    }
}
