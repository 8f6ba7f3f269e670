//! Keeping an output folder's sheet for the LMS up to date, run after run.

use arbitro_base::{Lang, Text, text};
use serde::{Deserialize, Serialize};

use super::publisher::{Kind, Publisher};
use super::read_json;
use crate::report::{Filled, History, Worksheet};
use crate::results::Results;

pub const SHEET: &str = "worksheet.csv";
pub const SHEET_NOTES: &str = "worksheet.txt";
const MEMORY: &str = ".saved/.worksheet";

/// What the teacher asks for.
#[derive(Default)]
pub struct SheetOrder {
    /// A download from the LMS. Without one, the folder's own sheet is filled again.
    pub given: Option<Worksheet>,
    pub replaces_marks: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Memory {
    /// The digest of the download that the folder's sheet comes from.
    download: String,
    /// The header of the column that is filled.
    column: String,
    history: History,
}

impl Publisher<'_> {
    /// Fills in the sheet, if the folder has one or is given one.
    pub fn sheet(
        &mut self,
        order: &SheetOrder,
        results: &Results,
        lang: Lang,
    ) -> Result<Option<Filled>, Text> {
        let (store, path) = (self.store, self.store.dir.join(SHEET));
        let memory: Option<Memory> = read_json(&store.dir.join(MEMORY));
        let given = order.given.as_ref();
        let column = memory
            .as_ref()
            .map(|memory| &*memory.column)
            .or(given.map(Worksheet::column));
        let own = path.exists().then(|| Worksheet::read(&path, column));
        let readable = own.as_ref().and_then(|own| own.as_ref().ok());
        let mut memory = memory.unwrap_or_else(|| {
            let history = readable
                .zip(store.earlier())
                .map(|(own, earlier)| own.history_of(earlier));
            let column = readable.map(|own| own.column().into()).unwrap_or_default();
            Memory {
                history: history.unwrap_or_default(),
                column,
                download: String::new(),
            }
        });
        if let Some(own) = readable.filter(|_| self.is_edited(SHEET)) {
            own.note_edits(&mut memory.history);
        }
        let is_new = |given: &&Worksheet| {
            given.digest() != memory.download || given.column() != memory.column
        };
        let download = given.filter(|given| readable.is_none() || is_new(given));
        let Some(sheet) = download.or(readable) else {
            self.withdraw(SHEET)?;
            self.withdraw(SHEET_NOTES)?;
            let again = text!(
                "Repite la orden con --worksheet.",
                "Run the command again with --worksheet."
            );
            self.notices
                .extend(own.and_then(Result::err).map(|cause| cause.then(&again)));
            return Ok(None);
        };
        if let Some(download) = download {
            if download.column() != memory.column && download.is_of_many_assignments() {
                memory.history = History::default();
            }
            (memory.download, memory.column) = (download.digest(), download.column().into());
        }
        let filled = sheet.fill(results, &mut memory.history, order.replaces_marks, lang);
        store.write_json(MEMORY, &memory)?;
        self.write(SHEET, &|out| out.write_all(&filled.bytes), Kind::Current)?;
        let notes: String = filled
            .advice
            .iter()
            .chain(&filled.unmatched)
            .map(|note| format!("{}\n", note.get(lang)))
            .collect();
        self.write(
            SHEET_NOTES,
            &|out| out.write_all(notes.as_bytes()),
            Kind::Whole,
        )?;
        Ok(Some(filled))
    }
}
