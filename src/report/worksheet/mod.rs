//! Fills in the teacher's own Moodle worksheet or Canvas gradebook.
//!
//! Each LMS accepts only its own headers, in the teacher's language, so the downloaded file is
//! edited and not rebuilt: nothing changes but the grade cells.

mod layout;
mod number;
mod table;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use arbitro_base::{Lang, Text, text};

use crate::results::{Entry, Results};
use crate::terminal_text::inert_line;
use layout::{Layout, Lms, Target};
use number::Number;
use table::{Encoding, Row};

/// A sheet that is known to be fillable. It waits as text, since its rows take ten times the memory.
#[derive(Debug)]
pub struct Worksheet {
    encoding: Encoding,
    text: Vec<u8>,
    delimiter: u8,
    layout: Layout,
    target: Target,
}

/// A filled sheet.
pub struct Filled {
    /// The file to upload.
    pub bytes: Vec<u8>,
    /// A line for each row that was not filled, and for each submission that has no row.
    pub unmatched: Vec<Text>,
    /// How many rows got a grade.
    pub graded: usize,
}

impl Worksheet {
    /// Reads a sheet. `column` names the grade column, which is needed when there are several.
    pub fn read(path: impl AsRef<Path>, column: Option<&str>) -> Result<Worksheet, Text> {
        let path = path.as_ref();
        let unread = |error| {
            text!("no se puede leer: {error}. Revisa la ruta.", "it cannot be read: {error}. Check the path.")
        };
        fs::read(path).map_err(unread).and_then(|bytes| Worksheet::parse(bytes, column)).map_err(|cause| {
            let path = path.display();
            text!("Hoja de calificaciones `{path}`:", "Worksheet `{path}`:").then(&cause)
        })
    }

    fn parse(bytes: Vec<u8>, column: Option<&str>) -> Result<Worksheet, Text> {
        let (encoding, text) = Encoding::decode(bytes).ok_or_else(|| {
            text!(
                "no es un archivo CSV. Usa el CSV que descarga el aula virtual, no un libro de Excel.",
                "it is not a CSV file. Use the CSV that the LMS downloads, not an Excel workbook."
            )
        })?;
        let (delimiter, rows, layout) = recognise(&text)?;
        check_rows(&rows, &layout)?;
        let target = layout.target(&rows, column)?;
        Ok(Worksheet { encoding, text, delimiter, layout, target })
    }

    /// The sheet with each student's mark, scaled to its maximum. The sheet's own numbers decide
    /// the decimal mark, and `lang` only where they do not.
    pub fn fill(&self, results: &Results, lang: Lang) -> Filled {
        let by_id: HashMap<&str, &Entry> =
            results.submissions.entries().iter().map(|s| (s.id.as_str(), s)).collect();
        // `parse` has split this same text.
        let rows = table::split(&self.text, self.delimiter).unwrap_or_default();
        let teams = self.teams(&rows);
        let decimal_mark = self.decimal_mark(&rows, lang);
        let mut matched = HashSet::new();
        let (mut bytes, mut copied, mut unmatched, mut graded) = (Vec::new(), 0, Vec::new(), 0);
        for row in rows.iter().skip(self.layout.header + 1) {
            let Some(id) = self.layout.id(row) else {
                unmatched.extend(self.unreadable_id(row));
                continue;
            };
            // A team's number is not a participant's, though it may happen to equal one.
            let is_own = |found: &&Entry| !teams.contains(found.name.as_str());
            let submission = by_id.get(id.as_str()).copied().filter(is_own);
            matched.extend(submission.map(|submission| &submission.id));
            match self.grade(row, submission) {
                Ok(grade) => {
                    let (range, cell) = self.cell(row, grade, decimal_mark);
                    bytes.extend(&self.text[copied..range.start]);
                    bytes.extend(cell.as_bytes());
                    copied = range.end;
                    graded += 1;
                }
                Err(reason) => {
                    let who = inert_line(&format!("{} ({id})", row.value(self.layout.name_column)));
                    unmatched.push(text!("{who}, línea {}:", "{who}, line {}:", row.line).then(&reason));
                }
            }
        }
        bytes.extend(&self.text[copied..]);
        let rowless =
            results.submissions.entries().iter().filter(|submission| !matched.contains(&submission.id));
        unmatched
            .extend(rowless.map(|submission| no_row(submission, teams.contains(submission.name.as_str()))));
        Filled { bytes: self.encoding.encode(bytes), unmatched, graded }
    }

    /// The grade for a row, or why it gets none.
    fn grade(&self, row: &Row, submission: Option<&Entry>) -> Result<f64, Text> {
        let submission = submission.ok_or_else(|| {
            text!(
                "no hay ninguna entrega con ese id; su celda no cambia.",
                "no submission has that id; the cell is unchanged."
            )
        })?;
        let score = submission.score.ok_or_else(|| {
            text!(
                "no tiene nota; su celda no cambia. Revisa la entrega y ponle nota.",
                "has no mark; the cell is unchanged. Review the submission and give it one."
            )
        })?;
        if self.layout.lms == Lms::Canvas && row.value(self.target.column).eq_ignore_ascii_case("EX") {
            return Err(text!(
                "está exento (EX); su celda no cambia.",
                "is excused (EX); the cell is unchanged."
            ));
        }
        let share = score / submission.max_score;
        if !share.is_finite() || (self.layout.lms == Lms::Moodle && !(0.0..=1.0).contains(&share)) {
            return Err(text!(
                "su nota está fuera de la escala y Moodle la ignoraría; su celda no cambia.",
                "the mark is out of range and Moodle would ignore it; the cell is unchanged."
            ));
        }
        Ok(share * self.target.maximum.value)
    }

    /// The bytes to replace in a row, and what replaces them.
    fn cell(&self, row: &Row, grade: f64, decimal_mark: char) -> (std::ops::Range<usize>, String) {
        let decimals = self.target.maximum.decimals.clamp(2, 5);
        let scale = 10_f64.powi(decimals as i32);
        let rounded = (grade * scale + 1e-6).round() / scale;
        let digits = format!("{rounded:.decimals$}").replace('.', &decimal_mark.to_string());
        let present = row.cells.get(self.target.column);
        let needs_quotes =
            present.is_some_and(|cell| cell.quoted) || digits.as_bytes().contains(&self.delimiter);
        let written = if needs_quotes { format!("\"{digits}\"") } else { digits };
        match present {
            Some(cell) => (cell.range.clone(), written),
            None => {
                let separators =
                    char::from(self.delimiter).to_string().repeat(self.target.column + 1 - row.cells.len());
                (row.end..row.end, separators + &written)
            }
        }
    }

    fn decimal_mark(&self, rows: &[Row], lang: Lang) -> char {
        let mut grades = self.layout.students(rows).map(|(row, _)| row.value(self.target.column));
        let in_grades = || grades.find_map(|grade| Number::parse(grade)?.decimal_mark);
        self.target.maximum.decimal_mark.or_else(in_grades).unwrap_or(match self.delimiter {
            b';' => ',',
            b',' => '.',
            _ => lang.pick(',', '.'),
        })
    }

    /// What a Moodle sheet's group column holds.
    fn teams<'a>(&'a self, rows: &'a [Row]) -> HashSet<&'a str> {
        const GROUP: [&str; 8] = ["group", "grupo", "grup", "groupe", "gruppe", "gruppo", "groep", "taldea"];
        let is_group = |title: &str| GROUP.contains(&title.to_lowercase().as_str());
        let column =
            rows[self.layout.header].values().position(is_group).filter(|_| self.layout.lms == Lms::Moodle);
        column
            .map(|column| self.layout.students(rows).map(|(row, _)| row.value(column)).collect())
            .unwrap_or_default()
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

fn no_row(submission: &Entry, is_team: bool) -> Text {
    let who = inert_line(&submission.full_label());
    if is_team {
        return text!(
            "{who}: es una entrega de grupo, y la hoja solo tiene ids de alumnos. Pon su nota a mano.",
            "{who}: it is a team's submission, and the sheet has only students' ids. Enter its mark by hand."
        );
    }
    text!(
        "{who}: ninguna fila de la hoja tiene ese id. Comprueba que la hoja es de esta tarea, o pon su nota a mano.",
        "{who}: no row of the sheet has that id. Check that the sheet is this assignment's, or enter the mark by hand."
    )
}

/// The separator under which the file is a sheet that we know.
fn recognise(text: &[u8]) -> Result<(u8, Vec<Row>, Layout), Text> {
    let mut unclosed = None;
    let known = [b',', b';', b'\t', b'|'].into_iter().filter_map(|delimiter| {
        let rows =
            table::split(text, delimiter).inspect_err(|&line| unclosed = unclosed.or(Some(line))).ok()?;
        Layout::find(&rows).map(|layout| (delimiter, rows, layout))
    });
    let widest = known.max_by_key(|(_, rows, layout)| rows[layout.header].cells.len());
    widest.ok_or_else(|| match unclosed {
        Some(line) => text!(
            "unas comillas de la línea {line} no se cierran. Descarga la hoja de nuevo.",
            "a quote on line {line} is never closed. Download the sheet again."
        ),
        None => text!(
            "no se encuentra la columna de los ids (`Identificador` en Moodle, `ID` en Canvas). Usa la hoja de calificaciones de la tarea de Moodle o la exportación del libro de Canvas.",
            "the column of ids (`Identifier` in Moodle, `ID` in Canvas) was not found. Use the Moodle assignment's grading worksheet, or Canvas's gradebook export."
        ),
    })
}

/// A row with too many cells has its columns shifted, and its grade would land in the wrong one.
fn check_rows(rows: &[Row], layout: &Layout) -> Result<(), Text> {
    let width = rows[layout.header].cells.len();
    let mut students = layout.students(rows).map(|(row, _)| row).peekable();
    if students.peek().is_none() {
        return Err(text!(
            "no tiene ninguna fila con el id de un alumno. Descárgala de nuevo, sin filtros.",
            "it has no row with a student's id. Download it again, with no filters."
        ));
    }
    let narrowest = layout.students(rows).map(|(row, _)| row.cells.len()).min().unwrap_or(width).max(width);
    let is_shifted =
        |row: &&Row| row.cells.len() > narrowest || row.values().skip(width).any(|value| !value.is_empty());
    students.find(is_shifted).map_or(Ok(()), |row| {
        let (line, found) = (row.line, row.cells.len());
        Err(text!(
            "la línea {line} tiene {found} celdas y la cabecera, {width}. Descarga la hoja de nuevo.",
            "line {line} has {found} cells and the header has {width}. Download the sheet again."
        ))
    })
}
