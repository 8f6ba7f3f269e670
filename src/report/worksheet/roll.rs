//! Which submission belongs to each row of a sheet.

use std::collections::{BTreeSet, HashMap};

use arbitro_base::{Text, text};
use unicode_normalization::UnicodeNormalization;

use super::layout::{Layout, Lms, fold};
use super::table::Row;
use crate::results::{Entry, Results};
use crate::terminal_text::inert_line;

const GROUP: &[&str] = &[
    "group", "grupo", "grup", "groupe", "gruppe", "gruppo", "groep", "taldea",
];
/// Words that many names have.
const PARTICLES: &[&str] = &[
    "da", "de", "del", "do", "dos", "e", "i", "la", "las", "los", "van", "y",
];

pub struct Roll<'a> {
    layout: &'a Layout,
    by_id: HashMap<&'a str, &'a Entry>,
    by_name: HashMap<String, Vec<&'a Entry>>,
    group_column: Option<usize>,
    /// The groups of the sheet, by their cleaned name.
    groups: HashMap<String, BTreeSet<&'a str>>,
}

impl<'a> Roll<'a> {
    pub fn new(layout: &'a Layout, rows: &'a [Row], results: &'a Results) -> Roll<'a> {
        let entries = results.submissions.entries();
        let mut by_name: HashMap<String, Vec<&Entry>> = HashMap::new();
        entries
            .iter()
            .for_each(|entry| by_name.entry(cleaned(&entry.name)).or_default().push(entry));
        let header = &rows[layout.header];
        // In a language that we do not know, it is the column that holds the submissions' names.
        let holds_names = |&at: &usize| {
            let is_named = |row: &Row| {
                row.value(at).contains(char::is_alphabetic)
                    && by_name.contains_key(&cleaned(row.value(at)))
            };
            at != layout.id_column
                && !layout.name_columns.contains(&at)
                && layout.students(rows).any(|(row, _)| is_named(row))
        };
        let named = header
            .values()
            .position(|title| GROUP.contains(&fold(title).as_str()));
        let group_column = named
            .or_else(|| (0..header.cells.len()).find(holds_names))
            .filter(|_| layout.lms == Lms::Moodle);
        let mut groups: HashMap<String, BTreeSet<&str>> = HashMap::new();
        for group in layout
            .students(rows)
            .filter_map(|(row, _)| Some(row.value(group_column?)))
        {
            groups.entry(cleaned(group)).or_default().insert(group);
        }
        groups.remove("");
        Roll {
            layout,
            by_id: entries.iter().map(|entry| (&*entry.id, entry)).collect(),
            by_name,
            group_column,
            groups,
        }
    }

    /// The submission of a row's student or of their team, or why there is none.
    pub fn submission(&self, row: &Row, id: &str) -> Result<&'a Entry, Text> {
        // A team's number is not a participant's, though it may happen to equal one.
        let own = self
            .by_id
            .get(id)
            .copied()
            .filter(|entry| !self.groups.contains_key(&cleaned(&entry.name)));
        let group = self
            .group_column
            .map(|column| cleaned(row.value(column)))
            .unwrap_or_default();
        let team = self.by_name.get(&group).zip(self.groups.get(&group));
        match (
            own,
            team.map(|(entries, spellings)| (&entries[..], spellings.len())),
        ) {
            (Some(own), _) if self.may_be(row, own) => Ok(own),
            (_, Some((&[team], 1))) => Ok(team),
            (_, Some(_)) => Err(text!(
                "más de un grupo se llama como el suyo, y no se sabe cuál es su entrega; pon su nota a mano.",
                "more than one team is named like theirs, so their submission is unclear; enter the mark by hand."
            )),
            (Some(other), None) => Err(text!(
                "la entrega con ese id es de «{}», y su celda no cambia. Comprueba que la hoja es de esta tarea y, si es en grupo, que tiene la columna del grupo.",
                "the submission with that id is by \"{}\", so the cell is unchanged. Check that the sheet is this assignment's and, for teams, that it has the group column.",
                inert_line(&other.name)
            )),
            (None, None) => Err(text!(
                "no hay ninguna entrega con ese id.",
                "no submission has that id."
            )),
        }
    }

    /// Whether nothing says that the submission is somebody else's.
    fn may_be(&self, row: &Row, entry: &Entry) -> bool {
        let (written, handed) = (self.layout.name(row), fold(&entry.name));
        let bare = |text: &str| fold(text).replace(|c: char| c.is_ascii_digit(), "");
        // Anonymous marking puts the word of the id's cell, "Participante", in place of a name.
        let id_word = bare(row.value(self.layout.id_column));
        let is_nameless =
            |name: String| name.is_empty() || name == id_word || name.starts_with("particip");
        if is_nameless(bare(&written)) || is_nameless(bare(&entry.name)) || entry.name == entry.id {
            return true;
        }
        let (theirs, ours) = (words(&written), words(&entry.name));
        // Canvas runs a name's words together.
        let is_within = |word: &String| match word.len() {
            ..=2 => false,
            3 => handed.starts_with(word) || handed.ends_with(word),
            _ => handed.contains(word),
        };
        fold(&written) == handed
            || theirs
                .iter()
                .any(|word| ours.contains(word) || (!entry.name.contains(' ') && is_within(word)))
    }
}

fn words(name: &str) -> Vec<String> {
    let words = name
        .split(|c: char| c.is_whitespace() || ",-_.".contains(c))
        .map(fold);
    words
        .filter(|word| !word.is_empty() && !PARTICLES.contains(&word.as_str()))
        .collect()
}

/// A group's name as Moodle leaves it in the name of a file.
fn cleaned(name: &str) -> String {
    let kept: String = name
        .nfc()
        .filter(|c| !c.is_control() && !"&<>\"`|':\\/".contains(*c))
        .collect();
    kept.replace('_', " ")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}
