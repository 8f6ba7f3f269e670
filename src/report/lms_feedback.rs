//! Feedback for the LMS to hand out: a zip with each student's page, and a short comment for a sheet.

use std::io::{self, Seek, Write};

use arbitro_base::Lang;
use zip::write::SimpleFileOptions;

use super::disclosure::Disclosed;
use super::student_page::student_page;
use super::words::headline;
use crate::results::{Results, Submission};
use crate::terminal_text::inert;

/// How much the judge's own words may take of a comment. The teacher's are never cut.
const LONGEST_HEADLINE: usize = 300;

/// Each page is named as the download named its student. Returns whether there is any, as there is
/// if the class came from Moodle or Canvas.
pub fn feedback_zip(results: &Results, lang: Lang, out: impl Write + Seek) -> io::Result<bool> {
    let (mut zip, mut is_empty) = (zip::ZipWriter::new(out), true);
    for submission in results.submissions.read() {
        let submission = submission?;
        if let Some(prefix) = &submission.download_name {
            let name = format!("{prefix}{}", lang.pick("correccion.html", "feedback.html"));
            zip.start_file(
                name,
                SimpleFileOptions::default().compression_level(Some(2)),
            )?;
            zip.write_all(student_page(results, &submission, lang).as_bytes())?;
            is_empty = false;
        }
    }
    zip.finish()?.flush()?;
    Ok(!is_empty)
}

/// What a student reads beside their mark, on one line.
pub fn short_comment(results: &Results, submission: &Submission, lang: Lang) -> String {
    let shown = Disclosed::new(results, submission, lang);
    let found = if shown.parts.is_empty() {
        headline(&shown.mistakes, &shown.summary, lang)
    } else {
        shown.summary.get(lang).into()
    };
    let cut = if found.chars().count() > LONGEST_HEADLINE {
        "…"
    } else {
        "."
    };
    let found: String = found
        .trim_end_matches('.')
        .chars()
        .take(LONGEST_HEADLINE)
        .collect();
    let penalty = shown
        .teacher_notice
        .as_deref()
        .filter(|_| submission.penalty.is_some());
    let opening = format!("{}: {found}{cut}", lang.pick("Corrección", "Result"));
    let sentences: Vec<&str> = [&*opening]
        .into_iter()
        .chain(penalty)
        .chain(shown.teacher_comment)
        .collect();
    inert(&sentences.join(" "))
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}
