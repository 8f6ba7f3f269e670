//! What a student may see of their result. Every student-facing view is drawn from this alone.

use arbitro_base::{Lang, Phrase, Text, text};

use super::words::HIDDEN_GAME;
use crate::results::{Mark, Mistake, Played, Results, Submission, Verdict, WordingDifference};

/// A result with no room for a hidden run or for advice to the teacher. The only way to make one leaves
/// out every text that could quote them.
#[non_exhaustive]
pub struct Disclosed<'a> {
    pub name: &'a str,
    pub label: String,
    pub entry: Option<&'a str>,
    pub verdict: Verdict,
    pub standing: Phrase,
    pub is_absent: bool,
    pub score: Option<f64>,
    pub max_score: f64,
    pub summary: Text,
    pub log: Option<&'a str>,
    pub criteria: &'a [Mark],
    pub mistakes: Vec<Mistake>,
    /// What the teacher is asked about, as the student would be told it.
    pub doubts: Vec<Mistake>,
    /// These three come only from visible runs.
    pub played: Option<&'a Played>,
    pub wording: &'a [WordingDifference],
    pub notes: &'a [Text],
    pub parts: Vec<Disclosed<'a>>,
    pub teacher_notice: Option<String>,
    pub teacher_comment: Option<&'a str>,
}

impl<'a> Disclosed<'a> {
    pub fn new(results: &Results, submission: &'a Submission, lang: Lang) -> Disclosed<'a> {
        let doubts = submission.doubts.iter().map(|doubt| &doubt.mistake);
        let may_quote =
            submission.quotes_hidden || submission.mistakes.iter().chain(doubts).any(is_hidden);
        let is_overruled = submission.verdict == Verdict::Review
            && (submission.has_teacher_mark() || submission.score.is_some());
        let summary = match () {
            () if submission.lapsed.is_some() => text!(
                "La entrega ha cambiado desde que el profesor la revisó.",
                "The submission has changed since the teacher reviewed it."
            ),
            () if is_overruled => {
                text!(
                    "El profesor ha revisado la entrega.",
                    "The teacher has reviewed the submission."
                )
            }
            () if may_quote => submission.verdict.meaning().into(),
            () => Text::build(|lang| {
                submission
                    .summary
                    .get(lang)
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .into()
            }),
        };
        let tell = |mistake: &Mistake| {
            if !is_hidden(mistake) {
                return mistake.clone();
            }
            let criterion = results
                .criteria
                .iter()
                .find(|known| mistake.criterion.as_ref() == Some(&known.id));
            let title = criterion.map_or_else(
                || submission.verdict.label().into(),
                |known| Text::build(|lang| known.label(lang)),
            );
            Mistake::new(criterion.map(|known| &*known.id), title, HIDDEN_GAME.into())
        };
        let mut doubts: Vec<Mistake> = submission
            .open_doubts()
            .map(|doubt| tell(&doubt.mistake))
            .collect();
        doubts.dedup_by(|a, b| a.title == b.title);
        let part = |part: &'a Submission| {
            let shown = Disclosed::new(results, part, lang);
            // The teacher's mark for the whole leaves nothing pending in its parts.
            match submission.has_teacher_mark() && part.verdict == Verdict::Review {
                true => Disclosed {
                    summary: Verdict::Review.label().into(),
                    doubts: Vec::new(),
                    ..shown
                },
                false => shown,
            }
        };
        Disclosed {
            name: &submission.name,
            label: submission.full_label(),
            entry: submission.entry.as_deref(),
            verdict: submission.verdict,
            standing: submission.standing(),
            is_absent: submission.is_absent(),
            score: submission.score,
            max_score: submission.max_score,
            summary,
            log: submission.log.as_deref().filter(|_| !may_quote),
            criteria: &submission.criteria,
            mistakes: submission.mistakes.iter().map(tell).collect(),
            doubts,
            played: submission.played.iter().find(|played| !played.hidden),
            wording: &submission.wording,
            notes: &submission.notes,
            parts: submission.parts.iter().map(part).collect(),
            teacher_notice: submission.teacher_notice(lang),
            teacher_comment: submission.teacher_comment(),
        }
    }
}

fn is_hidden(mistake: &Mistake) -> bool {
    mistake.proof.as_ref().is_some_and(|proof| proof.hidden)
}
