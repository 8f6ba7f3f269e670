//! Reads `results.json` back.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use arbitro_base::{Text, text};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{MARKER, RESULTS};
use crate::encoding;
use crate::results::{FORMAT, Results};
use crate::terminal_text::inert_line;

/// The results in an output folder, or in a file of its own.
pub fn load(path: impl AsRef<Path>) -> Result<Results, Text> {
    let path = path.as_ref();
    let file = if path.is_dir() {
        path.join(RESULTS)
    } else {
        path.to_owned()
    };
    if path.join(MARKER).exists() && !file.exists() {
        let path = path.display();
        return Err(text!(
            "La corrección de `{path}` no ha terminado. Repite su orden `arbitro grade`: seguirá donde se quedó.",
            "The grading in `{path}` has not finished. Run its `arbitro grade` command again: it resumes where it stopped."
        ));
    }
    let shown = file.display();
    read(&file)?.map_err(|error| {
        let error = inert_line(&error.to_string());
        text!(
            "`{shown}` está dañado o no es un archivo de resultados de arbitro: {error}. Repite `arbitro grade` para escribirlo de nuevo.",
            "`{shown}` is damaged, or is not a file of arbitro's results: {error}. Run `arbitro grade` to write it again."
        )
    })
}

/// None if the file is missing or damaged, and so may be written again.
pub(super) fn unless_damaged(file: &Path) -> Result<Option<Results>, Text> {
    if file.exists() {
        read(file).map(Result::ok)
    } else {
        Ok(None)
    }
}

/// The inner error says how the file is damaged.
fn read(file: &Path) -> Result<serde_json::Result<Results>, Text> {
    #[derive(Deserialize)]
    struct Header {
        format: u64,
    }
    let mut opened = File::open(file).map_err(|error| unreadable(file, &error))?;
    let results = parse::<Results>(&opened);
    let format = match &results {
        Ok(results) => Some(results.format.into()),
        // Another format may have another shape.
        Err(_) => opened
            .rewind()
            .ok()
            .and_then(|()| parse(&opened).ok())
            .map(|Header { format }| format),
    };
    let shown = file.display();
    if let Some(format) = format.filter(|&format| format != u64::from(FORMAT)) {
        return Err(text!(
            "`{shown}` tiene el formato {format}, y esta versión de arbitro lee el {FORMAT}. Actualiza arbitro.",
            "`{shown}` is in format {format}, and this version of arbitro reads format {FORMAT}. Upgrade arbitro."
        ));
    }
    match results {
        Err(error) if error.is_io() => Err(unreadable(file, &error.into())),
        results => Ok(results),
    }
}

/// A shell on Windows may have saved the output as UTF-16, or with a byte-order mark.
fn parse<T: DeserializeOwned>(file: &File) -> serde_json::Result<T> {
    let mut start = Vec::new();
    file.take(4)
        .read_to_end(&mut start)
        .map_err(serde_json::Error::io)?;
    serde_json::from_reader(BufReader::new(encoding::narrowed(start, file)))
}

pub(super) fn unreadable(path: &Path, error: &io::Error) -> Text {
    let path = path.display();
    text!(
        "No se puede leer `{path}`: {error}. Indica la carpeta que escribió `arbitro grade --out`.",
        "Cannot read `{path}`: {error}. Give the folder that `arbitro grade --out` wrote."
    )
}
