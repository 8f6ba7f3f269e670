//! Turning evidence into the share of each criterion that is earned, and into a verdict.

use arbitro_base::{Text, WORDING, text};

use crate::assignment::Assignment;
use crate::judge::{Evidence, Findings, Likeness, WordingCheck};
use crate::results::{Mark, MarkStatus, Submission, Verdict, WordingDifference};

/// The result of a program that never got as far as any rule.
pub fn nothing_earned(assignment: &Assignment, submission: Submission) -> Submission {
    let unreached = assignment
        .weights
        .iter()
        .map(|(criterion, _)| Mark::new(criterion.id, MarkStatus::Unreached, 0.0));
    Submission {
        criteria: unreached.collect(),
        ..submission
    }
}

/// Fills in the share of each criterion of a game, the differences of wording and the verdict.
pub fn award(
    assignment: &Assignment,
    findings: &Findings,
    wording: WordingCheck,
    mut submission: Submission,
) -> Submission {
    for (criterion, _) in &assignment.weights {
        let id = criterion.id;
        submission.criteria.push(
            match (
                **criterion == WORDING,
                wording.share(),
                findings.evidence(criterion),
            ) {
                (true, None, _) | (false, _, Evidence::Unknown(None)) => {
                    Mark::new(id, MarkStatus::Unreached, 0.0)
                }
                (true, Some(share), _) => Mark::earning(id, share),
                (false, _, Evidence::Contradicted(_)) => Mark::earning(id, 0.0),
                (false, _, Evidence::Confirmed) => Mark::earning(id, 1.0),
                (false, _, Evidence::Unknown(Some(_))) => Mark::new(id, MarkStatus::Open, 0.0),
            },
        );
    }
    let costly = wording
        .differences
        .into_iter()
        .filter(|difference| difference.is_graded && difference.likeness == Likeness::Different);
    submission.wording = costly
        .map(|difference| WordingDifference {
            expected: difference.expected,
            actual: difference.printed,
        })
        .collect();
    conclude(submission)
}

/// The verdict and the summary that follow from the mistakes and the doubts.
pub fn conclude(mut submission: Submission) -> Submission {
    submission.faults = submission
        .mistakes
        .iter()
        .filter_map(|mistake| mistake.fault.clone())
        .collect();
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
    let open: Vec<&Text> = submission
        .open_doubts()
        .map(|doubt| &doubt.subject)
        .collect();
    let (verdict, summary) = match submission.verdict {
        failure if failure < Verdict::Wrong => return submission,
        _ if !submission.mistakes.is_empty() => (
            Verdict::Wrong,
            listed(
                submission
                    .mistakes
                    .iter()
                    .map(|mistake| &mistake.title)
                    .collect(),
            ),
        ),
        _ if !open.is_empty() => (
            Verdict::Review,
            text!(
                "Pendiente de una pregunta al profesor:",
                "Waits on a question to the teacher:"
            )
            .then(&listed(open)),
        ),
        _ if submission.wording.is_empty() => (
            Verdict::Pass,
            text!("Sigue todas las reglas.", "Follows every rule."),
        ),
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
        ..submission
    }
}
