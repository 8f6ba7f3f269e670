//! The marks as a sheet that Excel opens with a double click.
//!
//! Excel takes its separator and decimal mark from the system's region, and no file suits both
//! kinds: a `sep=` line fixes only the separator, and makes Excel ignore the byte-order mark.

use std::io::{self, Write};

use arbitro_base::Lang;

use super::words::number;
use crate::results::{MarkStatus, Results, Submission};
use crate::terminal_text::inert_line;

/// UTF-8 with a byte-order mark: `;` and decimal commas in Spanish, `,` and points in English.
pub fn grades_csv(results: &Results, lang: Lang, out: &mut dyn Write) -> io::Result<()> {
    out.write_all("\u{feff}".as_bytes())?;
    let mut writer = csv::WriterBuilder::new()
        .delimiter(lang.pick(b';', b','))
        .terminator(csv::Terminator::CRLF)
        .from_writer(out);
    writer.write_record(header(results, lang))?;
    for submission in results.submissions.read() {
        writer.write_record(row(results, &submission?, lang))?;
    }
    writer.flush()
}

fn header(results: &Results, lang: Lang) -> Vec<String> {
    let first = lang.pick(
        [
            "id",
            "nombre",
            "nota",
            "nota máxima",
            "resultado",
            "puesta por",
        ],
        ["id", "name", "score", "max score", "verdict", "marked by"],
    );
    let criteria = results
        .criteria
        .iter()
        .map(|criterion| criterion.label(lang));
    let last = lang.pick(
        ["motivo", "comentario", "archivo"],
        ["cause", "comment", "entry"],
    );
    first
        .map(String::from)
        .into_iter()
        .chain(criteria)
        .chain(last.map(String::from))
        .map(|title| text_cell(&title))
        .collect()
}

fn row(results: &Results, submission: &Submission, lang: Lang) -> Vec<String> {
    let number_cell =
        |value: Option<f64>| value.map(|value| number(value, lang)).unwrap_or_default();
    let marker = match submission.score {
        Some(_) if submission.has_teacher_mark() => lang.pick("profesor", "teacher"),
        Some(_) => "arbitro",
        None => "",
    };
    let mut cells = vec![
        text_cell(&submission.id),
        text_cell(&submission.name),
        number_cell(submission.score),
        number(submission.max_score, lang),
        submission.verdict.id(),
        marker.to_owned(),
    ];
    let marks = results
        .criteria
        .iter()
        .map(|criterion| submission.mark_for(criterion));
    cells.extend(marks.map(|mark| {
        number_cell(
            mark.filter(|mark| mark.status != MarkStatus::Open)
                .map(|mark| mark.points),
        )
    }));
    cells.push(text_cell(&submission.headline(lang)));
    cells.push(text_cell(submission.teacher_comment().unwrap_or_default()));
    cells.push(text_cell(submission.entry.as_deref().unwrap_or_default()));
    cells
}

/// Text that no spreadsheet takes for a formula, even one that splits it on the other separator.
pub fn text_cell(text: &str) -> String {
    let mut cell = String::new();
    let mut may_start_cell = true;
    for c in inert_line(&text.replace(['\n', '\t'], " ")).chars() {
        if may_start_cell && "=+-@＝＋－＠".contains(c) {
            cell.push('\'');
        }
        may_start_cell =
            matches!(c, ',' | ';') || (may_start_cell && (c.is_whitespace() || c == '"'));
        cell.push(c);
    }
    cell
}
