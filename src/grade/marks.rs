//! Turning what the games showed into points.

use arbitro_games::{Criterion, Hypothesis, Trial, WORDING};

use super::exam::Exam;
use crate::assignment::Assignment;
use crate::judge::{Expected, Likeness, WordingCheck};
use crate::results::{Mark, MarkStatus, Submission, Verdict, WordingDifference, rounded};

/// The result of a program that could not be built.
pub fn nothing_earned(assignment: &Assignment, submission: Submission) -> Submission {
    let unreached = assignment.weights.iter().map(|(criterion, _)| Mark {
        id: criterion.id.into(),
        status: MarkStatus::Unreached,
        points: 0.0,
    });
    Submission { verdict: Verdict::Build, score: Some(0.0), criteria: unreached.collect(), ..submission }
}

/// The criteria that some game breaks. One mistake costs one criterion, so a breach does not count
/// if another criterion, broken in its own right, would explain it.
pub fn broken_criteria(trials: &[Trial]) -> Vec<&'static Criterion> {
    let findings = || trials.iter().flat_map(|trial| &trial.findings);
    let is_broken_outright = |criterion| {
        findings().any(|finding| finding.criterion == criterion && finding.may_follow_from.is_none())
    };
    let mut broken: Vec<&'static Criterion> = Vec::new();
    for finding in findings() {
        if !broken.contains(&finding.criterion) && !finding.may_follow_from.is_some_and(is_broken_outright) {
            broken.push(finding.criterion);
        }
    }
    broken
}

/// Fills in the score, the points of each criterion and the differences of wording.
pub fn award(
    exam: &Exam<'_>,
    hypothesis: &Hypothesis,
    trials: &[Trial],
    lost: &[&Criterion],
    submission: &mut Submission,
) {
    let assignment = exam.grader.assignment;
    let wording = wording(exam, hypothesis, trials);
    // When every game is explained, a rule that none reached is one that these options do not have.
    let is_explained = !exam.is_cut_short && trials.iter().all(|trial| trial.findings.is_empty());
    let mut total = 0.0;
    for (criterion, weight) in &assignment.weights {
        let (status, share) = match wording.share() {
            None if **criterion == WORDING => (MarkStatus::Unreached, 0.0),
            Some(share) if **criterion == WORDING && share == 0.0 => (MarkStatus::Lost, 0.0),
            Some(share) if **criterion == WORDING && share < 1.0 => (MarkStatus::Partial, share),
            _ if lost.contains(criterion) => (MarkStatus::Lost, 0.0),
            _ if **criterion == WORDING
                || is_explained
                || trials.iter().any(|trial| trial.reached.contains(criterion)) =>
            {
                (MarkStatus::Earned, 1.0)
            }
            _ => (MarkStatus::Unreached, 0.0),
        };
        total += assignment.points(*weight) * share;
        submission.criteria.push(Mark {
            id: criterion.id.into(),
            status,
            points: rounded(assignment.points(*weight) * share),
        });
    }
    submission.score = Some(rounded(total));
    let costly = wording
        .differences
        .into_iter()
        .filter(|difference| difference.is_graded && difference.likeness == Likeness::Different);
    submission.wording = costly
        .map(|difference| WordingDifference { expected: difference.expected, actual: difference.printed })
        .collect();
}

/// Lines are compared with those of a program that has the same faults, and only up to a game's
/// first breach, so that a wrong number is not also wrong wording. Hidden games are left out, since
/// the student is shown the lines.
pub fn wording(exam: &Exam<'_>, hypothesis: &Hypothesis, trials: &[Trial]) -> WordingCheck {
    let judge = exam.judge();
    let as_printed = Hypothesis {
        options: hypothesis.options.as_the_sample_prints(&judge.options),
        faults: hypothesis.faults.clone(),
    };
    let mut check = WordingCheck::default();
    for ((bout, facts), trial) in
        exam.bouts.iter().zip(exam.facts()).zip(trials).filter(|((bout, _), _)| !bout.hidden)
    {
        let first_trouble = trial
            .findings
            .first()
            .map(|finding| finding.place)
            .or(trial.unreadable.as_ref().map(|(place, _)| *place));
        let until = first_trouble.map_or(usize::MAX, |place| bout.dialogue.moves_before(place));
        if let Some(expected) = facts
            .reconstruct(hypothesis)
            .and_then(|played| Expected::new(judge.game, &bout.dialogue, &played, &as_printed))
        {
            check.compare(&bout.dialogue, &*facts, &expected, until);
        }
    }
    check
}
