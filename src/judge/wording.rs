//! Comparing a dialogue's lines with those that the rules print for the same game.

use std::collections::BTreeMap;

use arbitro_games::{Dialogue, Facts, Line, Place};

use super::Expected;

/// How close the nearest printed line comes to an expected one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// It differs in its margins, or in a way that the game accepts. It still earns its marks.
    Equivalent,
    Different,
    /// A line that the rules do not print.
    Extra,
    /// The same lines with other blank lines between them.
    BlankLines,
}

#[derive(Clone, Debug)]
pub struct Difference {
    pub likeness: Likeness,
    pub expected: String,
    /// None if nothing like it was printed.
    pub printed: Option<String>,
    pub place: Place,
    pub is_graded: bool,
}

/// The wording of one or more dialogues.
#[derive(Debug, Default)]
pub struct WordingCheck {
    /// For each line that carries marks and was due, whether it was right every time.
    graded: BTreeMap<(&'static str, usize), bool>,
    /// The first difference in each line of the assignment, and the first of each other kind.
    pub differences: Vec<Difference>,
    reported: Vec<(Likeness, Option<(&'static str, usize)>)>,
}

impl WordingCheck {
    /// The share of the assignment's lines that were right, if any were due.
    pub fn share(&self) -> Option<f64> {
        (!self.graded.is_empty()).then(|| {
            self.graded.values().filter(|is_right| **is_right).count() as f64 / self.graded.len() as f64
        })
    }

    /// Compares what was printed before `until` moves had been typed.
    pub fn compare(&mut self, dialogue: &Dialogue, facts: &dyn Facts, expected: &Expected, until: usize) {
        let mut printed: Vec<&Line> = Vec::new();
        let mut wanted = Vec::new();
        let last = expected.parts.len() - 1;
        for (index, part) in
            expected.parts.iter().enumerate().take_while(|(_, part)| part.after_moves.end <= until)
        {
            // A program may print part of an answer sooner than the rules do.
            printed.extend(part.after_moves.clone().flat_map(|moves| dialogue.printed_after(moves)));
            if part.range.is_empty() {
                continue;
            }
            wanted.clear();
            wanted.extend(expected.lines(part));
            // A title may come before the game, and anything after it.
            let surplus = printed.len().saturating_sub(wanted.len());
            let inside = if index == 0 {
                &printed[surplus..]
            } else if index == last {
                &printed[..printed.len() - surplus]
            } else {
                &printed
            };
            if inside.iter().map(|line| &*line.text).eq(wanted.iter().map(|(line, _)| *line)) {
                for name in wanted.iter().filter_map(|(_, name)| *name) {
                    self.graded.entry(name).or_insert(true);
                }
            } else {
                let fallback = part
                    .after_moves
                    .start
                    .checked_sub(1)
                    .and_then(|turn| dialogue.turns.get(turn))
                    .map(|turn| turn.typed.place);
                let fallback = fallback.or(printed.last().map(|line| line.whole())).unwrap_or_default();
                self.compare_part(&wanted, &printed, facts, fallback, index == 0 || index == last);
            }
            printed.clear();
        }
    }

    fn compare_part(
        &mut self,
        wanted: &[(&str, Option<(&'static str, usize)>)],
        printed: &[&Line],
        facts: &dyn Facts,
        fallback: Place,
        is_edge: bool,
    ) {
        const MOST_COMPARED: usize = 200;
        let mut unmatched: Vec<&Line> =
            printed.iter().rev().filter(|line| !line.is_blank()).take(MOST_COMPARED).copied().collect();
        unmatched.reverse();
        let (mut missing, mut is_same) = (Vec::new(), true);
        for (line, name) in wanted.iter().filter(|(line, _)| !line.is_empty()) {
            let find = |fits: &dyn Fn(&str) -> bool| unmatched.iter().position(|other| fits(&other.text));
            let found = find(&|other| other == *line).or_else(|| find(&|other| other.trim() == line.trim()));
            let found = found
                .or_else(|| find(&|other| facts.words_as_well(line.trim(), other.trim())))
                .map(|position| unmatched.remove(position));
            if let Some(name) = name {
                *self.graded.entry(*name).or_insert(true) &= found.is_some();
            }
            is_same &= found.is_some_and(|found| found.text == *line);
            match found {
                Some(found) if found.text != *line => self.report(
                    Likeness::Equivalent,
                    name.filter(|_| found.text.trim() != line.trim()),
                    || (line, Some(found), fallback),
                ),
                Some(_) => {}
                None => missing.push((*line, *name)),
            }
        }
        for (line, name) in missing {
            let nearest = if self.reported.contains(&(Likeness::Different, name)) {
                (!unmatched.is_empty()).then_some(0)
            } else {
                nearest(line, &unmatched)
            };
            let found = nearest.map(|position| unmatched.remove(position));
            self.report(Likeness::Different, name, || (line, found, fallback));
        }
        match unmatched.first() {
            Some(extra) if !is_edge => self.report(Likeness::Extra, None, || ("", Some(extra), fallback)),
            None if is_same && !is_edge => self.report(Likeness::BlankLines, None, || ("", None, fallback)),
            _ => {}
        }
    }

    fn report<'a>(
        &mut self,
        likeness: Likeness,
        name: Option<(&'static str, usize)>,
        details: impl FnOnce() -> (&'a str, Option<&'a Line>, Place),
    ) {
        if self.reported.contains(&(likeness, name)) {
            return;
        }
        self.reported.push((likeness, name));
        let (expected, printed, fallback) = details();
        let place = printed.map_or(fallback, Line::whole);
        self.differences.push(Difference {
            likeness,
            expected: expected.into(),
            printed: printed.map(|line| line.text.clone()),
            place,
            is_graded: name.is_some(),
        });
    }
}

/// The position of the line most like `expected`, by the pairs of letters that they share.
fn nearest(expected: &str, lines: &[&Line]) -> Option<usize> {
    fn pairs(text: &str) -> impl Iterator<Item = usize> {
        text.trim()
            .as_bytes()
            .windows(2)
            .map(|pair| usize::from(pair[0] & 31) << 5 | usize::from(pair[1] & 31))
    }
    let mut known = [false; 1024];
    pairs(expected).for_each(|pair| known[pair] = true);
    let is_prompt = expected.trim_end().ends_with(':');
    let likeness = |line: &Line| {
        200 * pairs(&line.text).filter(|pair| known[*pair]).count() / (line.text.len() + expected.len())
            + 25 * usize::from(line.is_prompt == is_prompt)
    };
    (0..lines.len()).rev().max_by_key(|position| likeness(lines[*position]))
}
