//! Deciding what each grade cell gets, and what the teacher is told about it.

use std::collections::HashSet;

use arbitro_base::{Lang, Text, text};

use super::history::{History, Past, is_same_mark};
use super::layout::Lms;
use super::number::Number;
use super::roll::Roll;
use super::table::Row;
use super::{Worksheet, comment};
use crate::report::lms_feedback::short_comment;
use crate::results::{Entry, Results};
use crate::terminal_text::inert_line;

/// A filled sheet.
pub struct Filled {
    /// The file to upload.
    pub bytes: Vec<u8>,
    /// A line for each row that was not filled, and for each submission that has no row.
    pub unmatched: Vec<Text>,
    /// What to mind when uploading it.
    pub advice: Vec<Text>,
    /// How many rows have their submission's mark.
    pub graded: usize,
}

impl Worksheet {
    /// The sheet with each student's mark, scaled to its maximum. The sheet's own numbers decide
    /// the decimal mark, and `lang` only where they do not.
    pub fn fill(
        &self,
        results: &Results,
        history: &mut History,
        replaces_marks: bool,
        lang: Lang,
    ) -> Filled {
        let rows = self.rows();
        let (roll, decimal_mark) = (
            Roll::new(&self.layout, &rows, results),
            self.decimal_mark(&rows, lang),
        );
        let (mut edits, mut unmatched, mut zeros, mut graded) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        let (mut matched, is_unicode) = (HashSet::new(), str::from_utf8(&self.text).is_ok());
        for row in rows.iter().skip(self.layout.header + 1) {
            let Some(id) = self.layout.id(row) else {
                unmatched.extend(self.unreadable_id(row));
                continue;
            };
            let who = inert_line(format!("{} ({id})", self.layout.name(row)).trim());
            let submission = roll.submission(row, &id);
            matched.extend(submission.as_ref().map(|submission| &submission.id));
            let mark = submission
                .clone()
                .and_then(|submission| self.mark(submission, decimal_mark));
            let (present, past) = (
                row.value(self.target.column),
                history.0.entry(id).or_default(),
            );
            let (cell, remark) = match self.closed(row) {
                Some(reason) => (present.to_owned(), Some(reason)),
                None => choose(present, mark, past, replaces_marks),
            };
            let comment = self
                .target
                .comment_column
                .filter(|_| self.closed(row).is_none())
                .map(|column| {
                    let marked = submission
                        .ok()
                        .filter(|_| remark.is_none())
                        .and_then(|entry| entry.read().ok());
                    let ours = marked.map(|marked| short_comment(results, &marked, lang));
                    (
                        column,
                        comment::choose(row.value(column), ours, past, is_unicode),
                    )
                });
            match remark {
                Some(remark) => unmatched
                    .push(text!("{who}, línea {}:", "{who}, line {}:", row.line).then(&remark)),
                None => {
                    graded += 1;
                    zeros.extend(is_same_mark(&cell, "0").then_some(who));
                }
            }
            edits.extend(
                self.edits(
                    row,
                    [(self.target.column, cell.clone())]
                        .into_iter()
                        .chain(comment)
                        .collect(),
                ),
            );
            past.left = cell;
        }
        let rowless = results
            .submissions
            .entries()
            .iter()
            .filter(|entry| !matched.contains(&entry.id));
        unmatched.extend(rowless.map(no_row));
        Filled {
            bytes: self.edited(edits),
            unmatched,
            advice: self.advice(&zeros),
            graded,
        }
    }

    /// Takes the cells that hold the marks of `results` for ours, in a sheet whose history is not known.
    pub fn history_of(&self, results: &Results) -> History {
        let rows = self.rows();
        let roll = Roll::new(&self.layout, &rows, results);
        let past = |(row, id): (&Row, String)| {
            let mark = roll
                .submission(row, &id)
                .and_then(|submission| self.mark(submission, '.'))
                .ok();
            let written = mark
                .iter()
                .filter_map(|mark| Number::parse(mark))
                .map(|mark| mark.value)
                .collect();
            (
                id,
                Past {
                    written,
                    left: row.value(self.target.column).into(),
                    ..Past::default()
                },
            )
        };
        History(self.layout.students(&rows).map(past).collect())
    }

    /// Notes the cells that a person has changed, in a sheet that we wrote.
    pub fn note_edits(&self, history: &mut History) {
        for (row, id) in self.layout.students(&self.rows()) {
            let (cell, past) = (
                row.value(self.target.column),
                history.0.entry(id).or_default(),
            );
            if !is_same_mark(cell, &past.left) {
                (past.left, past.is_by_hand) = (cell.into(), true);
            }
            self.target
                .comment_column
                .iter()
                .for_each(|column| comment::note_edit(row.value(*column), past));
        }
    }

    /// A submission's mark as the sheet writes it, or why it has none.
    fn mark(&self, submission: &Entry, decimal_mark: char) -> Result<String, Text> {
        let unmarked = || {
            text!(
                "no tiene nota. Revisa la entrega y ponle una.",
                "has no mark. Review the submission and give it one."
            )
        };
        let share = submission.score.ok_or_else(unmarked)? / submission.max_score;
        if !share.is_finite() || (self.layout.lms == Lms::Moodle && !(0.0..=1.0).contains(&share)) {
            return Err(text!(
                "su nota está fuera de la escala y Moodle la ignoraría.",
                "the mark is out of range and Moodle would ignore it."
            ));
        }
        let decimals = self.target.maximum.decimals.clamp(2, 5);
        let scale = 10_f64.powi(decimals as i32);
        let rounded = (share * self.target.maximum.value * scale + 1e-6).round() / scale;
        Ok(format!("{rounded:.decimals$}").replace('.', &decimal_mark.to_string()))
    }

    /// Why a row takes no mark from anyone.
    fn closed(&self, row: &Row) -> Option<Text> {
        match &*row.value(self.target.column).to_uppercase() {
            "EX" => Some(text!(
                "está exento (EX); su celda no cambia.",
                "is excused (EX); the cell is unchanged."
            )),
            "N/A" => Some(text!(
                "no tiene esta tarea (N/A); su celda no cambia.",
                "is not assigned this (N/A); the cell is unchanged."
            )),
            _ => self.target.is_locked(row).then(|| {
                text!(
                    "su nota está bloqueada; su celda no cambia.",
                    "the grade is locked; the cell is unchanged."
                )
            }),
        }
    }

    fn advice(&self, zeros: &[String]) -> Vec<Text> {
        if self.layout.lms == Lms::Canvas {
            return vec![text!(
                "La hoja solo lleva la columna de esta tarea, así que importarla en Canvas no toca las demás.",
                "The sheet has only this assignment's column, so importing it into Canvas leaves the others alone."
            )];
        }
        let tick = text!(
            "Al subir la hoja, marca la casilla «Permitir la actualización de registros que se han modificado más recientemente en Moodle que en la hoja de cálculo». Si no, Moodle se salta a quien ya tiene nota. Si has cambiado notas en Moodle después de descargar la hoja, descárgala de nuevo.",
            "When you upload the sheet, tick the box \"Allow updating records that have been modified more recently in Moodle than in the spreadsheet\". Otherwise Moodle skips whoever has a grade already. If you have changed grades in Moodle since you downloaded the sheet, download it again."
        );
        let zeros = (!zeros.is_empty()).then(|| {
            text!(
                "Algunas versiones de Moodle se saltan los ceros. Tras subirla, comprueba estos: {}.",
                "Some versions of Moodle skip zeros. After uploading, check these: {}.",
                zeros.join("; ")
            )
        });
        [tick].into_iter().chain(zeros).collect()
    }

    fn unreadable_id(&self, row: &Row) -> Option<Text> {
        let (line, cell) = (row.line, inert_line(row.value(self.layout.id_column)));
        let looks_like_student =
            !cell.is_empty() && row.values().filter(|value| !value.is_empty()).count() > 2;
        looks_like_student.then(|| {
            text!(
                "Línea {line}: `{cell}` no es un id; la fila no cambia.",
                "Line {line}: `{cell}` is not an id; the row is unchanged."
            )
        })
    }
}

/// What a cell is left with, and why if that is not the submission's mark.
fn choose(
    present: &str,
    mark: Result<String, Text>,
    past: &mut Past,
    replaces_marks: bool,
) -> (String, Option<Text>) {
    let is_free = matches!(present, "" | "-") || past.is_ours(present);
    // What a person typed in our sheet outlasts a new download, unless that has a mark of its own.
    past.is_by_hand &=
        (is_free || is_same_mark(present, &past.left)) && !(replaces_marks && mark.is_ok());
    let theirs = if past.is_by_hand {
        Some(&*past.left)
    } else {
        (!is_free).then_some(present)
    };
    match (mark, theirs) {
        (Ok(mark), Some(theirs)) if is_same_mark(&mark, theirs) => (theirs.into(), None),
        (Ok(mark), Some(theirs)) if !replaces_marks => {
            let shown = inert_line(theirs);
            let kept = text!(
                "se conserva «{shown}», que no escribió arbitro; su nota aquí es {mark}. Con --replace-marks se sustituye.",
                "\"{shown}\" is kept, since arbitro did not write it; the mark here is {mark}. --replace-marks replaces it."
            );
            (theirs.into(), Some(kept))
        }
        (Ok(mark), _) => {
            past.written.extend(
                Number::parse(&mark)
                    .map(|number| number.value)
                    .filter(|_| !past.is_ours(&mark)),
            );
            (mark, None)
        }
        (Err(reason), None) if past.is_ours(present) => {
            let withdrawn = text!(
                "Se quita la nota anterior, {present}; si ya la subiste, sigue en el aula virtual.",
                "The earlier mark, {present}, is taken out; if you uploaded it, it is still in the LMS."
            );
            (String::new(), Some(reason.then(&withdrawn)))
        }
        (Err(reason), theirs) => (theirs.unwrap_or(present).into(), Some(reason)),
    }
}

fn no_row(submission: &Entry) -> Text {
    let who = inert_line(&submission.full_label());
    text!(
        "{who}: ninguna fila de la hoja es suya. Comprueba que la hoja es de esta tarea, o pon su nota a mano.",
        "{who}: no row of the sheet is theirs. Check that the sheet is this assignment's, or enter the mark by hand."
    )
}
