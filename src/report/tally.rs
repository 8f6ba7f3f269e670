//! Counts over a class, shared by the terminal's summary and the teacher's page.

use std::collections::BTreeMap;
use std::io;

use arbitro_base::Lang;

use crate::results::{Results, Verdict};

pub const BANDS: usize = 10;

pub struct Tally {
    /// The marks that exist, lowest first. A missing mark is in no average.
    scores: Vec<f64>,
    /// Each verdict that occurs, `pass` first.
    pub verdicts: Vec<(Verdict, usize)>,
    /// Each mistake's title and how many students make it, the commonest first.
    pub mistakes: Vec<(String, usize)>,
    pub unmarked: usize,
    pub has_teacher_marks: bool,
}

impl Tally {
    pub fn new(results: &Results, lang: Lang) -> io::Result<Tally> {
        let mut verdicts = BTreeMap::new();
        let mut mistakes = BTreeMap::new();
        let mut has_teacher_marks = false;
        for submission in results.submissions.read() {
            let submission = submission?;
            has_teacher_marks |= submission.has_teacher_mark();
            *verdicts.entry(submission.verdict).or_default() += 1;
            submission
                .troubles(lang)
                .into_iter()
                .for_each(|title| *mistakes.entry(title).or_default() += 1);
        }
        let mut mistakes: Vec<(String, usize)> = mistakes.into_iter().collect();
        mistakes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let mut scores: Vec<f64> = results
            .submissions
            .entries()
            .iter()
            .filter_map(|entry| entry.score)
            .collect();
        scores.sort_by(f64::total_cmp);
        let unmarked = results.submissions.len() - scores.len();
        Ok(Tally {
            scores,
            verdicts: verdicts.into_iter().rev().collect(),
            mistakes,
            unmarked,
            has_teacher_marks,
        })
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.verdicts
            .iter()
            .find(|(found, _)| *found == verdict)
            .map_or(0, |&(_, count)| count)
    }

    pub fn mean(&self) -> Option<f64> {
        (!self.scores.is_empty())
            .then(|| self.scores.iter().sum::<f64>() / self.scores.len() as f64)
    }

    pub fn median(&self) -> Option<f64> {
        let last = self.scores.len().checked_sub(1)?;
        Some(f64::midpoint(
            self.scores[last / 2],
            self.scores[last.div_ceil(2)],
        ))
    }

    /// How many marks fall in each tenth of the scale. The top one holds full marks too.
    pub fn spread(&self, max_score: f64) -> [usize; BANDS] {
        let mut bands = [0; BANDS];
        for score in &self.scores {
            bands[((score * BANDS as f64 / max_score + 1e-9) as usize).min(BANDS - 1)] += 1;
        }
        bands
    }
}
