//! Finding a list of letters: in any order, with any separators, whole or in parts.

use arbitro_base::fold_letter;

use super::Case;
use super::glimpses::Glimpse;
use crate::read::{Grip, Kind};

pub(super) fn glimpses(case: &Case<'_>, step: usize, required: &[char], allowed: &[char], labels: &[&str]) -> Vec<Glimpse> {
    let required: Vec<char> = required.iter().copied().map(fold_letter).collect();
    let belongs = |letter: &char| required.contains(letter) || allowed.iter().any(|other| fold_letter(*other) == *letter);
    let (mut found, mut listed): (Vec<Glimpse>, Vec<char>) = Default::default();
    for (row, line) in case.replies[step].rows.iter().zip(&case.dialogue.steps[step].lines) {
        // The letters between one word and the next, with where they begin and end.
        let mut runs: Vec<(Vec<char>, usize, usize)> = vec![(Vec::new(), 0, 0)];
        for token in &row.tokens {
            let letters = line.text[token.bytes.clone()].chars().map(fold_letter);
            let is_joined = matches!(token.kind, Kind::Word | Kind::Spelt(_)) && letters.clone().all(|letter| belongs(&letter));
            if matches!(token.kind, Kind::Word | Kind::Spelt(_)) && !is_joined {
                runs.push((Vec::new(), token.bytes.end, token.bytes.end));
                // The list may be stuck to its label.
                let stuck = letters.rev().take_while(belongs);
                listed.extend(stuck.filter(|_| row.tokens.iter().rfind(|other| other.kind == Kind::Word).is_some_and(|last| last.bytes == token.bytes) && token.bytes.len() > 6));
            } else if let Some((run, start, end)) = runs.last_mut().filter(|_| is_joined || matches!(token.kind, Kind::Letter(_))) {
                *start = if run.is_empty() { token.bytes.start } else { *start };
                run.extend(letters);
                *end = token.bytes.end;
            }
        }
        let last = runs.len() - 1;
        for ((mut run, start, end), position) in runs.into_iter().zip(0..) {
            // "b, c y d" does not list a y.
            if run.len() >= 3 && matches!(run[run.len() - 2], 'y' | 'e') && !belongs(&run[run.len() - 2]) {
                run.remove(run.len() - 2);
            }
            let is_right = run.iter().all(belongs);
            if run.is_empty() && (position != last || row.head == 0) {
                continue;
            }
            listed.extend(run.iter().filter(|_| is_right));
            let grip = if labels.iter().any(|kind| row.is_taught(kind)) { Grip::Own } else { Grip::Firm };
            let spot = if run.is_empty() { line.whole() } else { line.spot(start, end) };
            found.push(Glimpse { place: row.head, grip, is_right, value: run.len() as i64, step, spot, is_plain: row.head != 0 });
        }
    }
    if required.is_empty() {
        return found;
    }
    if required.iter().all(|letter| listed.contains(letter)) {
        let longest = found.iter().filter(|glimpse| glimpse.is_right).rev().max_by_key(|glimpse| (glimpse.value, glimpse.is_plain));
        return longest.copied().into_iter().collect();
    }
    found.into_iter().map(|glimpse| Glimpse { is_right: false, ..glimpse }).collect()
}
