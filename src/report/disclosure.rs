//! What a student may see of their result. Every student-facing view is drawn from this alone.

use arbitro_base::{Lang, Text, text};

use super::words::HIDDEN_GAME;
use crate::results::{Mark, Mistake, Results, Submission, Verdict, WordingDifference};

/// A result with no room for a hidden run. It has no doubts and no hidden proofs, and the only way to
/// make one leaves out every text that could quote them.
#[non_exhaustive]
pub struct Disclosed<'a> {
    pub name: &'a str,
    pub label: String,
    pub entry: Option<&'a str>,
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub max_score: f64,
    pub summary: Text,
    pub log: Option<&'a str>,
    pub criteria: &'a [Mark],
    pub mistakes: Vec<Mistake>,
    /// These two come only from visible runs.
    pub wording: &'a [WordingDifference],
    pub notes: &'a [Text],
    pub teacher_notice: Option<String>,
    pub teacher_comment: Option<&'a str>,
}

impl<'a> Disclosed<'a> {
    pub fn new(results: &Results, submission: &'a Submission, lang: Lang) -> Disclosed<'a> {
        let doubts = submission.doubts.iter().map(|doubt| &doubt.mistake);
        let may_quote = submission.quotes_hidden || submission.mistakes.iter().chain(doubts).any(is_hidden);
        let summary = match () {
            () if submission.lapsed.is_some() => text!(
                "La entrega ha cambiado desde que el profesor la revisó.",
                "The submission has changed since the teacher reviewed it."
            ),
            () if may_quote => submission.verdict.meaning().into(),
            () => submission.summary.clone(),
        };
        let tell = |mistake: &Mistake| {
            if !is_hidden(mistake) {
                return mistake.clone();
            }
            let criterion =
                results.criteria.iter().find(|known| mistake.criterion.as_ref() == Some(&known.id));
            let title =
                criterion.map_or_else(|| submission.verdict.label().into(), |known| known.title.clone());
            Mistake::new(criterion.map(|known| &*known.id), title, HIDDEN_GAME.into())
        };
        Disclosed {
            name: &submission.name,
            label: submission.full_label(),
            entry: submission.entry.as_deref(),
            verdict: submission.verdict,
            score: submission.score,
            max_score: submission.max_score,
            summary,
            log: submission.log.as_deref().filter(|_| !may_quote),
            criteria: &submission.criteria,
            mistakes: submission.mistakes.iter().map(tell).collect(),
            wording: &submission.wording,
            notes: &submission.notes,
            teacher_notice: submission.teacher_notice(lang),
            teacher_comment: submission.teacher_comment(),
        }
    }
}

fn is_hidden(mistake: &Mistake) -> bool {
    mistake.proof.as_ref().is_some_and(|proof| proof.hidden)
}
