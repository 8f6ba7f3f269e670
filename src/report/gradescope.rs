//! One submission as Gradescope's `results.json`.

use arbitro_base::Lang;
use serde_json::{Value, json};

use super::disclosure::Disclosed;
use super::feedback::Feedback;
use super::words::{AWAITS_TEACHER, NO_MARK};
use crate::results::{Criterion, Mark, MarkStatus, Results, Submission, rounded};

/// A test for each criterion. With no mark there is no score anywhere, and a test that says why.
pub fn gradescope(results: &Results, submission: &Submission, lang: Lang) -> String {
    let submission = Disclosed::new(results, submission, lang);
    let mut feedback = Feedback::new(lang);
    feedback.overview(&submission);
    let has_test = |id: &String| {
        submission.score.is_some() && submission.criteria.iter().any(|mark| mark.id == *id)
    };
    for mistake in submission
        .mistakes
        .iter()
        .filter(|mistake| !mistake.criterion.as_ref().is_some_and(has_test))
    {
        feedback.mistake(mistake);
    }
    feedback.log(submission.log);
    feedback.wording(submission.wording);
    feedback.notes(submission.notes);
    let mut document = json!({
        // The default for the top level is HTML.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "output": feedback.text(),
        "extra_data": {"verdict": submission.verdict, "needs_review": submission.score.is_none()},
    });
    if let Some(score) = submission.score {
        let marked = results
            .criteria
            .iter()
            .filter_map(|criterion| Some((criterion, submission.mark_for(criterion)?)));
        document["score"] = json!(score);
        document["tests"] = marked
            .map(|(criterion, mark)| test(&submission, criterion, mark, lang))
            .collect();
    } else {
        document["tests"] = json!([{"name": NO_MARK.get(lang), "status": "failed", "output": AWAITS_TEACHER.get(lang)}]);
    }
    format!("{document:#}\n")
}

fn test(submission: &Disclosed<'_>, criterion: &Criterion, mark: &Mark, lang: Lang) -> Value {
    let mut feedback = Feedback::new(lang);
    for mistake in submission
        .mistakes
        .iter()
        .filter(|mistake| mistake.criterion.as_ref() == Some(&criterion.id))
    {
        feedback.mistake(mistake);
    }
    if feedback.lines.is_empty() {
        feedback.prose(mark.status.label().get(lang));
    }
    json!({
        "name": criterion.label(lang),
        "score": rounded(mark.points),
        "max_score": rounded(criterion.max_points),
        "status": if mark.status == MarkStatus::Earned { "passed" } else { "failed" },
        "output": feedback.text(),
    })
}
