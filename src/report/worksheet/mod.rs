//! Fills in the teacher's own Moodle worksheet or Canvas gradebook.
//!
//! Each LMS accepts only its own headers, in the teacher's language, so the downloaded file is
//! edited and not rebuilt: nothing changes but the grades and comments, and Canvas's other columns are left out.

mod comment;
mod fill;
mod history;
mod layout;
mod number;
mod roll;
mod table;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use arbitro_base::{Lang, Text, text};

use crate::digest::digest_of;
pub use fill::Filled;
pub use history::History;
use layout::{Layout, Lms, Target};
use number::Number;
use table::{Encoding, Row};

const LARGEST: usize = 16 << 20;

/// A sheet that is known to be fillable. It waits as text, since its rows take ten times the memory.
#[derive(Debug)]
pub struct Worksheet {
    encoding: Encoding,
    text: Vec<u8>,
    delimiter: u8,
    layout: Layout,
    target: Target,
}

impl Worksheet {
    /// Reads a sheet. `column` names the grade column, which is needed when there are several.
    pub fn read(path: impl AsRef<Path>, column: Option<&str>) -> Result<Worksheet, Text> {
        let path = path.as_ref();
        let unread = |error| {
            text!(
                "no se puede leer: {error}. Revisa la ruta.",
                "it cannot be read: {error}. Check the path."
            )
        };
        let mut bytes = Vec::new();
        let read =
            File::open(path).and_then(|file| file.take(LARGEST as u64 + 1).read_to_end(&mut bytes));
        read.map_err(unread)
            .and_then(|_| Worksheet::parse(bytes, column))
            .map_err(|cause| {
                let path = path.display();
                text!("Hoja de calificaciones `{path}`:", "Worksheet `{path}`:").then(&cause)
            })
    }

    fn parse(bytes: Vec<u8>, column: Option<&str>) -> Result<Worksheet, Text> {
        if bytes.len() > LARGEST {
            let megabytes = LARGEST >> 20;
            return Err(text!(
                "pasa del límite de {megabytes} MB. Usa el CSV que descarga el aula virtual para esta tarea.",
                "it is over the limit of {megabytes} MB. Use the CSV that the LMS downloads for this assignment."
            ));
        }
        let (encoding, text) = Encoding::decode(bytes).ok_or_else(|| {
            text!(
                "no es un archivo CSV. Usa el CSV que descarga el aula virtual, no un libro de Excel.",
                "it is not a CSV file. Use the CSV that the LMS downloads, not an Excel workbook."
            )
        })?;
        let (delimiter, rows, layout) = recognise(&text)?;
        check_rows(&rows, &layout)?;
        let target = layout.target(&rows, column)?;
        Ok(Worksheet {
            encoding,
            text,
            delimiter,
            layout,
            target,
        })
    }

    /// The header of the column to fill.
    pub fn column(&self) -> &str {
        &self.target.title
    }

    pub fn digest(&self) -> String {
        digest_of(&self.text[..]).unwrap_or_default()
    }

    /// Whether another header means another assignment, and not only another language.
    pub fn is_of_many_assignments(&self) -> bool {
        self.layout.lms == Lms::Canvas
    }

    fn rows(&self) -> Vec<Row> {
        // `parse` has split this same text.
        table::split(&self.text, self.delimiter).unwrap_or_default()
    }

    /// The bytes to replace for some of a row's cells, given from left to right, to hold new values.
    fn edits(&self, row: &Row, values: Vec<(usize, String)>) -> Vec<(Range<usize>, String)> {
        let mut width = row.cells.len();
        let edit = |(column, value): (usize, String)| {
            let present = row.cells.get(column);
            let needs_quotes = present.is_some_and(|cell| cell.quoted)
                || value
                    .bytes()
                    .any(|byte| byte == self.delimiter || b"\"\r\n".contains(&byte));
            let written = if needs_quotes {
                format!("\"{}\"", value.replace('"', "\"\""))
            } else {
                value
            };
            match present {
                Some(cell) => (cell.range.clone(), written),
                None => {
                    let missing = column + 1 - std::mem::replace(&mut width, column + 1);
                    (
                        row.end..row.end,
                        char::from(self.delimiter).to_string().repeat(missing) + &written,
                    )
                }
            }
        };
        values
            .into_iter()
            .filter(|(column, value)| row.value(*column) != value)
            .map(edit)
            .collect()
    }

    /// The file to upload. An old gradebook's other columns would undo newer marks.
    fn edited(&self, edits: Vec<(Range<usize>, String)>) -> Vec<u8> {
        let mut text = table::splice(&self.text, edits);
        if self.layout.lms == Lms::Canvas {
            let rows = table::split(&text, self.delimiter).unwrap_or_default();
            let identity = self.layout.identity_columns(&rows);
            let is_kept = |column| column < identity || column == self.target.column;
            let cuts = rows[self.layout.header..].iter().flat_map(|row| {
                let pairs = row
                    .cells
                    .windows(2)
                    .zip(1..)
                    .filter(|(_, column)| !is_kept(*column));
                pairs.map(|(pair, _)| (pair[0].range.end..pair[1].range.end, String::new()))
            });
            text = table::splice(&text, cuts.collect());
        }
        self.encoding.encode(text)
    }

    fn decimal_mark(&self, rows: &[Row], lang: Lang) -> char {
        let mut grades = self
            .layout
            .students(rows)
            .map(|(row, _)| row.value(self.target.column));
        let in_grades = || grades.find_map(|grade| Number::parse(grade)?.decimal_mark);
        self.target
            .maximum
            .decimal_mark
            .or_else(in_grades)
            .unwrap_or(match self.delimiter {
                b';' => ',',
                b',' => '.',
                _ => lang.pick(',', '.'),
            })
    }
}

/// The separator under which the file is a sheet that we know.
fn recognise(text: &[u8]) -> Result<(u8, Vec<Row>, Layout), Text> {
    let mut unclosed = None;
    let known = [b',', b';', b'\t', b'|']
        .into_iter()
        .filter_map(|delimiter| {
            let rows = table::split(text, delimiter)
                .inspect_err(|&line| unclosed = unclosed.or(Some(line)))
                .ok()?;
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
    let narrowest = layout
        .students(rows)
        .map(|(row, _)| row.cells.len())
        .min()
        .unwrap_or(width)
        .max(width);
    let is_shifted = |row: &&Row| {
        row.cells.len() > narrowest || row.values().skip(width).any(|value| !value.is_empty())
    };
    students.find(is_shifted).map_or(Ok(()), |row| {
        let (line, found) = (row.line, row.cells.len());
        Err(text!(
            "la línea {line} tiene {found} celdas y la cabecera, {width}. Descarga la hoja de nuevo.",
            "line {line} has {found} cells and the header has {width}. Download the sheet again."
        ))
    })
}
