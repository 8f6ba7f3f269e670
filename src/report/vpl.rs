//! One submission as the lines that Moodle's VPL reads from an evaluator.

use arbitro_base::Lang;

use super::disclosure::Disclosed;
use super::feedback::{Feedback, Role};
use super::words::{mark_text, number, out_of};
use crate::results::{Results, Submission};
use crate::terminal_text::inert_line;

/// A block of comments, then the grade. With no mark there is no grade line.
/// Marks are scaled to `highest`, the activity's own maximum, where that is known.
pub fn vpl(results: &Results, submission: &Submission, highest: Option<f64>, lang: Lang) -> String {
    let scale = highest.map_or(1.0, |highest| highest / submission.max_score);
    let submission = Disclosed::new(results, submission, lang);
    let score = submission.score.map(|score| score * scale);
    let mut comments = vec![title(&format!(
        "{}: {}",
        submission.verdict.label().get(lang),
        mark_text(score, submission.max_score * scale, lang)
    ))];
    for criterion in &results.criteria {
        if let Some(mark) = submission.mark_for(criterion) {
            let name = inert_line(&criterion.label(lang));
            comments.push(format!(
                ">{name}: {}",
                out_of(mark.points * scale, criterion.max_points * scale, lang)
            ));
        }
    }
    comments.extend(
        Feedback::whole(&submission, lang)
            .lines
            .iter()
            .map(|line| match line.role {
                Role::Title => title(&line.text),
                _ => format!(">{}", line.text),
            }),
    );
    let grade = score.map(|score| format!("Grade :=>>{}\n", number(score, Lang::En)));
    format!(
        "<|--\n{}\n--|>\n{}",
        without_markers(&comments.join("\n")),
        grade.unwrap_or_default()
    )
}

/// VPL reads a final `(-2)` in a title as a deduction.
fn title(text: &str) -> String {
    format!("-{}", text.replace("(-", "(−"))
}

/// The prefix of each line is enough for VPL. This is for readers that search anywhere in a line.
fn without_markers(text: &str) -> String {
    text.replace(":=>>", ":= >>")
        .replace("<|--", "<| --")
        .replace("--|>", "-- |>")
        .replace(['\u{2028}', '\u{2029}'], " ")
}
