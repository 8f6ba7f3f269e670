//! Turning evidence into points. Nothing here runs a program.

use arbitro_base::{Text, WORDING, text};

use crate::assignment::Assignment;
use crate::judge::{Evidence, Findings, Likeness, WordingCheck};
use crate::results::{Mark, MarkStatus, Submission, Verdict, WordingDifference, rounded};

/// The result of a program that never got as far as any rule.
pub fn nothing_earned(assignment: &Assignment, submission: Submission) -> Submission {
    let unreached = assignment.weights.iter().map(|(criterion, _)| Mark {
        id: criterion.id.into(),
        status: MarkStatus::Unreached,
        points: 0.0,
    });
    Submission { score: Some(0.0), criteria: unreached.collect(), ..submission }
}

/// Fills in the points of each criterion, the differences of wording, the score and the verdict.
pub fn award(
    assignment: &Assignment,
    findings: &Findings,
    wording: WordingCheck,
    mut submission: Submission,
) -> Submission {
    for (criterion, weight) in &assignment.weights {
        let (status, share) = match (**criterion == WORDING, wording.share(), findings.evidence(criterion)) {
            (true, None, _) | (false, _, Evidence::Unknown(None)) => (MarkStatus::Unreached, 0.0),
            (true, Some(0.0), _) | (false, _, Evidence::Contradicted(_)) => (MarkStatus::Lost, 0.0),
            (true, Some(1.0), _) | (false, _, Evidence::Confirmed) => (MarkStatus::Earned, 1.0),
            (true, Some(share), _) => (MarkStatus::Partial, share),
            (false, _, Evidence::Unknown(Some(_))) => (MarkStatus::Open, 0.0),
        };
        submission.criteria.push(Mark {
            id: criterion.id.into(),
            status,
            points: rounded(assignment.points(*weight) * share),
        });
    }
    let costly = wording
        .differences
        .into_iter()
        .filter(|difference| difference.is_graded && difference.likeness == Likeness::Different);
    submission.wording = costly
        .map(|difference| WordingDifference { expected: difference.expected, actual: difference.printed })
        .collect();
    total(assignment, submission)
}

/// The score, the verdict and the summary that follow from the criteria and the mistakes.
pub fn total(assignment: &Assignment, mut submission: Submission) -> Submission {
    // Points are rounded for show, so whole criteria are added up from their weights.
    let points = submission.criteria.iter().zip(&assignment.weights).map(|(mark, (_, weight))| {
        if mark.status == MarkStatus::Earned { assignment.points(*weight) } else { mark.points }
    });
    submission.score = Some(rounded(points.sum()));
    submission.faults = submission.mistakes.iter().filter_map(|mistake| mistake.fault.clone()).collect();
    submission.faults.sort();
    let listed = |titles: Vec<&Text>| {
        let is_first = |(at, title): &(usize, &&Text)| !titles[..*at].contains(title);
        Text::build(|lang| {
            titles
                .iter()
                .enumerate()
                .filter(is_first)
                .map(|(_, title)| title.get(lang))
                .collect::<Vec<_>>()
                .join(". ")
                + "."
        })
    };
    let open: Vec<&Text> = submission.open_doubts().map(|doubt| &doubt.subject).collect();
    let (verdict, summary) = match submission.verdict {
        failure if failure < Verdict::Wrong => return submission,
        _ if !submission.mistakes.is_empty() => {
            (Verdict::Wrong, listed(submission.mistakes.iter().map(|mistake| &mistake.title).collect()))
        }
        _ if !open.is_empty() => (
            Verdict::Review,
            text!("Pendiente de una pregunta al profesor:", "Waits on a question to the teacher:")
                .then(&listed(open)),
        ),
        _ if submission.wording.is_empty() => {
            (Verdict::Pass, text!("Sigue todas las reglas.", "Follows every rule."))
        }
        _ => (
            Verdict::Pass,
            text!(
                "Sigue todas las reglas, con mensajes distintos de los del enunciado.",
                "Follows every rule, in words that are not the assignment's."
            ),
        ),
    };
    Submission {
        verdict,
        summary,
        score: submission.score.filter(|_| verdict != Verdict::Review),
        ..submission
    }
}
