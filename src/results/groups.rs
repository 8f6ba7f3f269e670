//! Programs that fail alike, and whether they outnumber those that agree with the solution.

use std::collections::BTreeMap;
use std::io;

use super::{Mistake, Results, Verdict};

/// The programs that make the same mistake. In an exercise, they give the same wrong answers.
pub struct Group {
    pub id: String,
    /// That of the member whose input is the shortest.
    pub mistake: Mistake,
    pub submissions: Vec<String>,
    /// Whether it holds most of the programs that run, so that the solution may be the one that is wrong.
    pub is_against_solution: bool,
}

impl Results {
    /// The groups of two or more, the largest first.
    pub fn groups(&self) -> io::Result<Vec<Group>> {
        let entries = self.submissions.entries();
        let length = |mistake: &Mistake| {
            mistake
                .proof
                .as_ref()
                .map(|proof| (proof.hidden, proof.typed.len(), proof.typed.concat().len()))
        };
        let mut groups: BTreeMap<String, Group> = BTreeMap::new();
        for entry in entries
            .iter()
            .filter(|entry| entry.verdict <= Verdict::Wrong)
        {
            for mistake in entry.read()?.mistakes {
                let id = mistake.id();
                let first = || Group {
                    id: id.clone(),
                    mistake: mistake.clone(),
                    submissions: Vec::new(),
                    is_against_solution: mistake.group.is_some(),
                };
                let group = groups.entry(id.clone()).or_insert_with(first);
                if group.submissions.last() != Some(&entry.id) {
                    group.submissions.push(entry.id.clone());
                }
                group.is_against_solution &= entry.verdict == Verdict::Wrong;
                if length(&mistake) < length(&group.mistake) {
                    group.mistake = mistake;
                }
            }
        }
        let runs = |verdict: Verdict, is_asked: bool| {
            matches!(verdict, Verdict::Wrong | Verdict::Pass)
                || verdict == Verdict::Review && is_asked
        };
        let working = entries
            .iter()
            .filter(|entry| runs(entry.verdict, entry.has_open_doubts))
            .count();
        let mut groups: Vec<Group> = groups
            .into_values()
            .filter(|group| group.submissions.len() > 1)
            .collect();
        groups
            .iter_mut()
            .for_each(|group| group.is_against_solution &= 2 * group.submissions.len() > working);
        groups.sort_by_key(|group| std::cmp::Reverse(group.submissions.len()));
        Ok(groups)
    }
}
