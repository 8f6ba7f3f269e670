//! Telling which game a text is likely to be of.

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use arbitro_games::GAMES;

/// Only this much of a text is searched for telltales.
const SEARCHED: usize = 1500;

/// Finds the games' telltales in a text.
pub struct Detector {
    searcher: Option<AhoCorasick>,
    /// For each telltale, its game's position in the registry and its weight.
    telltales: Vec<(usize, u32)>,
}

impl Default for Detector {
    fn default() -> Detector {
        let all = || {
            GAMES
                .iter()
                .enumerate()
                .flat_map(|(index, game)| game.info().telltales.iter().map(move |telltale| (index, telltale)))
        };
        let mut builder = AhoCorasick::builder();
        let searcher = builder
            .ascii_case_insensitive(true)
            .kind(Some(AhoCorasickKind::DFA))
            .build(all().map(|(_, (text, _))| text))
            .ok();
        Detector {
            searcher,
            telltales: all().map(|(index, (_, weight))| (index, (*weight).into())).collect(),
        }
    }
}

impl Detector {
    /// Each game's position and weight, the likeliest first.
    pub fn rank(&self, text: &str) -> Vec<(usize, u32)> {
        let mut seen = vec![false; self.telltales.len()];
        let mut ranking: Vec<(usize, u32)> = (0..GAMES.len()).map(|index| (index, 0)).collect();
        for found in self
            .searcher
            .iter()
            .flat_map(|searcher| searcher.find_iter(&text.as_bytes()[..text.len().min(SEARCHED)]))
        {
            let (game, weight) = self.telltales[found.pattern()];
            ranking[game].1 += if std::mem::replace(&mut seen[found.pattern()], true) { 0 } else { weight };
        }
        ranking.sort_by_key(|(_, weight)| std::cmp::Reverse(*weight));
        ranking
    }
}
