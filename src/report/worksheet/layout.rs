//! Finds the ids, the grade column and its maximum in a Moodle or Canvas sheet.
//!
//! Headers are in the teacher's language, so the shape of the cells decides where names cannot.

use arbitro_base::{Text, text};
use unicode_normalization::UnicodeNormalization;

use super::number::{Number, whole_number};
use super::table::Row;
use crate::terminal_text::inert_line;

/// Folded, as are the other headers below.
const GRADE: &[&str] = &[
    "grade",
    "calificacion",
    "nota",
    "qualificacio",
    "cualificacion",
    "kalifikazioa",
    "avaliacao",
    "note",
    "bewertung",
    "valutazione",
];
const IDENTIFIER: &[&str] = &["identifier", "identificador"];
const CANVAS_NAME: &[&str] = &["student", "estudiante", "alumno", "lastname"];
/// Parts of the headers of columns with a student's name, and of others that have those parts too.
const NAME: &[&str] = &["name", "nom", "apellido", "cognom"];
const OTHER_NAME: &[&str] = &["group", "grup", "user", "usuari"];
/// Parts of the header of the column of comments for the student.
const FEEDBACK: &[&str] = &[
    "feedback",
    "retro",
    "coment",
    "comment",
    "kommentar",
    "iruzkin",
];
const YES: &[&str] = &["yes", "si", "sim", "oui", "ja", "bai"];
const NO: &[&str] = &["no", "nao", "non", "nein", "nee", "ez"];
/// How far down the header may be, under titles that someone has added.
const HEADER_SEARCH: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lms {
    Moodle,
    Canvas,
}

/// Where a sheet's students are.
#[derive(Debug)]
pub struct Layout {
    pub lms: Lms,
    pub header: usize,
    pub id_column: usize,
    /// None under anonymous marking.
    pub name_columns: Vec<usize>,
}

/// The column to fill.
#[derive(Debug)]
pub struct Target {
    pub column: usize,
    pub title: String,
    pub maximum: Number,
    /// Moodle's "Grade can be changed", the only column of yes and no.
    lock_column: Option<usize>,
    /// Moodle's "Feedback comments".
    pub comment_column: Option<usize>,
}

impl Target {
    pub fn is_locked(&self, row: &Row) -> bool {
        self.lock_column
            .is_some_and(|column| NO.contains(&fold(row.value(column)).as_str()))
    }
}

impl Layout {
    pub fn find(rows: &[Row]) -> Option<Layout> {
        let candidates = || rows.iter().enumerate().take(HEADER_SEARCH);
        let named = candidates().find_map(|(header, row)| {
            let column = |names: &[&str]| {
                row.values()
                    .position(|value| names.contains(&fold(value).as_str()))
            };
            let is_canvas = row.values().any(|value| assignment(value).is_some())
                || column(CANVAS_NAME).is_some();
            let is_name = |&at: &usize| {
                let title = fold(row.value(at));
                let has = |parts: &[&str]| parts.iter().any(|part| title.contains(part));
                CANVAS_NAME.contains(&title.as_str())
                    || (has(NAME) && !has(OTHER_NAME) && assignment(row.value(at)).is_none())
            };
            let (lms, id_column) = match column(IDENTIFIER) {
                Some(id_column) => (Lms::Moodle, id_column),
                None => (Lms::Canvas, column(&["id"]).filter(|_| is_canvas)?),
            };
            let mut name_columns: Vec<usize> = (0..row.cells.len()).filter(is_name).collect();
            if name_columns.is_empty() && lms == Lms::Canvas {
                name_columns.extend(0..id_column);
            }
            Some(Layout {
                lms,
                header,
                id_column,
                name_columns,
            })
        });
        named.or_else(|| {
            let is_wide = |row: &Row| row.values().filter(|value| !value.is_empty()).count() >= 3;
            let (first, id_column) =
                candidates()
                    .filter(|(_, row)| is_wide(row))
                    .find_map(|(index, row)| {
                        let column = row.values().position(|value| !value.is_empty())?;
                        participant(row.value(column)).map(|_| (index, column))
                    })?;
            let header = rows[..first].iter().rposition(is_wide)?;
            Some(Layout {
                lms: Lms::Moodle,
                header,
                id_column,
                name_columns: vec![id_column + 1],
            })
        })
    }

    pub fn id(&self, row: &Row) -> Option<String> {
        let cell = row.value(self.id_column);
        whole_number(cell).or_else(|| participant(cell).filter(|_| self.lms == Lms::Moodle))
    }

    pub fn name(&self, row: &Row) -> String {
        self.name_columns
            .iter()
            .map(|&column| row.value(column))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// How many of Canvas's first columns say who a student is. They end with `Section`.
    pub fn identity_columns(&self, rows: &[Row]) -> usize {
        let mut titles = rows[self.header]
            .values()
            .enumerate()
            .skip(self.id_column + 1);
        let last = titles.find_map(|(at, title)| match assignment(title) {
            Some(_) => Some(at - 1),
            None => fold(title).starts_with("sec").then_some(at),
        });
        last.unwrap_or(self.id_column) + 1
    }

    /// The rows that have an id, each with it.
    pub fn students<'a>(&'a self, rows: &'a [Row]) -> impl Iterator<Item = (&'a Row, String)> {
        rows[self.header + 1..]
            .iter()
            .filter_map(|row| Some((row, self.id(row)?)))
    }

    pub fn target(&self, rows: &[Row], wanted: Option<&str>) -> Result<Target, Text> {
        let header = &rows[self.header];
        let candidates: Vec<usize> = match self.lms {
            Lms::Moodle => self.moodle_grade_columns(rows),
            Lms::Canvas => (0..header.cells.len())
                .filter(|&at| assignment(header.value(at)).is_some())
                .collect(),
        };
        let chosen = wanted.map_or_else(
            || candidates.clone(),
            |wanted| columns_called(header, wanted, &candidates),
        );
        let &[column] = chosen.as_slice() else {
            let options = [&chosen, &candidates]
                .into_iter()
                .find(|columns| !columns.is_empty());
            return Err(no_single_column(header, wanted, options));
        };
        let maximum = match self.lms {
            Lms::Moodle => self.moodle_maximum(rows, column),
            Lms::Canvas => self.points_possible(rows, column)?,
        };
        let name = inert_line(header.value(column));
        let unusable = || match self.lms {
            Lms::Moodle => text!(
                "no se encuentra una nota máxima única para la columna `{name}`. La tarea debe calificarse con puntos, no con una escala; descarga la hoja de nuevo y no la edites.",
                "no single maximum grade was found for the column `{name}`. The assignment must be graded in points, not on a scale; download the sheet again and do not edit it."
            ),
            Lms::Canvas => text!(
                "la fila `Points Possible` no tiene una nota máxima mayor que 0 para la columna `{name}`. Da puntos a la tarea y exporta el libro de nuevo.",
                "the `Points Possible` row has no maximum above 0 for the column `{name}`. Give the assignment points, and export the gradebook again."
            ),
        };
        let maximum = maximum
            .filter(|maximum| maximum.value > 0.0)
            .ok_or_else(unusable)?;
        let is_yes_or_no = |&at: &usize| {
            let answers: Vec<String> = self
                .students(rows)
                .map(|(row, _)| fold(row.value(at)))
                .filter(|cell| !cell.is_empty())
                .collect();
            !answers.is_empty()
                && answers
                    .iter()
                    .all(|cell| YES.contains(&&**cell) || NO.contains(&&**cell))
        };
        let mut after_grade_first = (column..header.cells.len()).chain(0..column);
        let lock_column = after_grade_first
            .find(is_yes_or_no)
            .filter(|_| self.lms == Lms::Moodle);
        let is_feedback = |&at: &usize| {
            FEEDBACK
                .iter()
                .any(|part| fold(header.value(at)).contains(part))
        };
        let comment_column = (column + 1..header.cells.len())
            .find(is_feedback)
            .filter(|_| self.lms == Lms::Moodle);
        Ok(Target {
            column,
            title: header.value(column).into(),
            maximum,
            lock_column,
            comment_column,
        })
    }

    /// Moodle puts the maximum, the same in every row, straight after the grade.
    fn moodle_grade_columns(&self, rows: &[Row]) -> Vec<usize> {
        let header = &rows[self.header];
        let columns = 0..header.cells.len();
        let named: Vec<usize> = columns
            .clone()
            .filter(|&at| GRADE.contains(&fold(header.value(at)).as_str()))
            .collect();
        if !named.is_empty() {
            return named;
        }
        let holds_grades = |at: usize, maximum: Number| {
            let mut grades = self
                .students(rows)
                .map(|(row, _)| row.value(at))
                .filter(|cell| !cell.is_empty());
            grades.all(|cell| Number::parse(cell).is_some_and(|grade| grade.value <= maximum.value))
        };
        let pairs = columns
            .skip(self.id_column + 1)
            .filter_map(|at| Some((at, self.constant(rows, at + 1)?)));
        let pairs: Vec<(usize, Number)> = pairs
            .filter(|&(at, maximum)| holds_grades(at, maximum))
            .collect();
        // Moodle writes its maximum with decimals, unlike a date that a spreadsheet made a number.
        let any_has_decimals = pairs.iter().any(|(_, maximum)| maximum.decimals > 0);
        pairs
            .iter()
            .filter(|(_, maximum)| maximum.decimals > 0 || !any_has_decimals)
            .map(|&(at, _)| at)
            .collect()
    }

    fn moodle_maximum(&self, rows: &[Row], grade: usize) -> Option<Number> {
        let header = &rows[self.header];
        let is_maximum = |title: String| {
            title.contains("max") && GRADE.iter().any(|grade| title.contains(grade))
        };
        let named = header.values().position(|title| is_maximum(fold(title)));
        self.constant(rows, named.unwrap_or(grade + 1))
            .filter(|_| named != Some(grade))
    }

    /// The number that a column holds wherever it is not empty.
    fn constant(&self, rows: &[Row], column: usize) -> Option<Number> {
        let cells = self
            .students(rows)
            .map(|(row, _)| row.value(column))
            .filter(|cell| !cell.is_empty());
        let mut numbers = cells.map(Number::parse);
        let first = numbers.next()??;
        numbers
            .all(|number| number.is_some_and(|number| number.value == first.value))
            .then_some(first)
    }

    /// Canvas's row of maximums has no id. It is looked for by name too, in case rows were sorted.
    fn points_possible(&self, rows: &[Row], column: usize) -> Result<Option<Number>, Text> {
        let body = &rows[self.header + 1..];
        let is_named = |row: &&Row| {
            row.values()
                .any(|value| ["pointspossible", "puntosposibles"].contains(&fold(value).as_str()))
        };
        let mut above_students = body.iter().take_while(|row| self.id(row).is_none());
        let row = body
            .iter()
            .find(is_named)
            .or_else(|| above_students.find(|row| Number::parse(row.value(column)).is_some()));
        let Some(row) = row else { return Ok(None) };
        match Number::parse(row.value(column)) {
            Some(number) if number.decimals == 3 => {
                let (line, value) = (row.line, inert_line(row.value(column)));
                Err(text!(
                    "en la línea {line}, no se sabe si `{value}` lleva decimales o millares. Escríbelo con dos decimales.",
                    "on line {line}, `{value}` could have decimals or thousands. Write it with two decimals."
                ))
            }
            number => Ok(number),
        }
    }
}

/// The id in Moodle's `Participante 4821`, whatever the word.
fn participant(cell: &str) -> Option<String> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_word = word.contains(char::is_alphabetic)
        && !word.contains(|c: char| c.is_ascii_digit() || ",;|".contains(c));
    (is_word && word.len() < cell.len()).then(|| cell[word.len()..].to_owned())
}

/// The title and the id in Canvas's `Tarea 1 (7731)`.
fn assignment(header: &str) -> Option<(&str, &str)> {
    let (title, id) = header.strip_suffix(')')?.rsplit_once('(')?;
    (!id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit())).then_some((title, id))
}

/// The columns with that header, else the assignments with that title or id, else with part of it.
fn columns_called(header: &Row, wanted: &str, candidates: &[usize]) -> Vec<usize> {
    let folded = fold(wanted);
    let all = || 0..header.cells.len();
    let is_assignment = |&at: &usize| {
        assignment(header.value(at))
            .is_some_and(|(title, id)| fold(title) == folded || id == folded)
    };
    let tiers: [Vec<usize>; 4] = [
        all()
            .filter(|&at| header.value(at) == wanted.trim())
            .collect(),
        all().filter(is_assignment).collect(),
        all()
            .filter(|&at| fold(header.value(at)) == folded)
            .collect(),
        candidates
            .iter()
            .copied()
            .filter(|&at| {
                fold(assignment(header.value(at)).map_or("", |(title, _)| title)).contains(&folded)
            })
            .collect(),
    ];
    tiers
        .into_iter()
        .find(|columns| !columns.is_empty())
        .unwrap_or_default()
}

fn no_single_column(header: &Row, wanted: Option<&str>, options: Option<&Vec<usize>>) -> Text {
    let all: Vec<usize> = (0..header.cells.len()).collect();
    let names = options
        .unwrap_or(&all)
        .iter()
        .map(|&at| format!("`{}`", inert_line(header.value(at))));
    let names = names.collect::<Vec<_>>().join(", ");
    match wanted.map(inert_line) {
        Some(wanted) => text!(
            "no hay una única columna llamada `{wanted}`. Indica en --column una de estas: {names}.",
            "there is no single column called `{wanted}`. Give --column one of these: {names}."
        ),
        None => text!(
            "no se sabe qué columna hay que rellenar. Indica en --column una de estas: {names}.",
            "it is not clear which column to fill. Give --column one of these: {names}."
        ),
    }
}

/// Only the letters and digits, in lower case and without accents.
pub fn fold(text: &str) -> String {
    text.nfd()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}
