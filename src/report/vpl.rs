//! One submission as the lines that Moodle's VPL reads from an evaluator.

use arbitro_base::Lang;

use super::disclosure::for_student;
use super::feedback::{Feedback, Role};
use super::words::{number, out_of};
use crate::results::{Results, Submission};
use crate::terminal_text::inert_line;

/// A block of comments, then the grade. With no mark there is no grade line.
pub fn vpl(results: &Results, submission: &Submission, lang: Lang) -> String {
    let submission = for_student(submission);
    let mut comments =
        vec![title(&format!("{}: {}", submission.verdict.label().get(lang), submission.mark_text(lang)))];
    for criterion in &results.criteria {
        if let Some(mark) = submission.mark_for(criterion) {
            let name = inert_line(criterion.title.get(lang));
            comments.push(format!(">{name}: {}", out_of(mark.points, criterion.max_points, lang)));
        }
    }
    comments.extend(Feedback::whole(&submission, lang).lines.iter().map(|line| match line.role {
        Role::Title => title(&line.text),
        _ => format!(">{}", line.text),
    }));
    let grade = submission.score.map(|score| format!("Grade :=>>{}\n", number(score, Lang::En)));
    format!("<|--\n{}\n--|>\n{}", without_markers(&comments.join("\n")), grade.unwrap_or_default())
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
