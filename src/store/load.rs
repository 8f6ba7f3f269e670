//! Reads `results.json` back.

use std::path::Path;
use std::{fs, io};

use arbitro_games::{Text, text};
use serde::Deserialize;

use super::{MARKER, RESULTS};
use crate::results::{FORMAT, Results};
use crate::terminal_text::inert_line;

/// The results in an output folder, or in a file of its own.
pub fn load(path: impl AsRef<Path>) -> Result<Results, Text> {
    #[derive(Deserialize)]
    struct Header {
        format: u64,
    }
    let path = path.as_ref();
    let file = if path.is_dir() { path.join(RESULTS) } else { path.to_owned() };
    if path.join(MARKER).exists() && !file.exists() {
        let path = path.display();
        return Err(text!(
            "La corrección de `{path}` no ha terminado. Repite su orden `arbitro grade`: seguirá donde se quedó.",
            "The grading in `{path}` has not finished. Run its `arbitro grade` command again: it resumes where it stopped."
        ));
    }
    let bytes = fs::read(&file).map_err(|error| unreadable(&file, &error))?;
    // A shell on Windows may have saved the output as UTF-16, or with a byte-order mark.
    let (json, ..) = encoding_rs::UTF_8.decode(&bytes);
    let file = file.display();
    let damaged = |error: serde_json::Error| {
        let error = inert_line(&error.to_string());
        text!(
            "`{file}` está dañado o no es un archivo de resultados de arbitro: {error}. Repite `arbitro grade` para escribirlo de nuevo.",
            "`{file}` is damaged, or is not a file of arbitro's results: {error}. Run `arbitro grade` to write it again."
        )
    };
    let Header { format } = serde_json::from_str(&json).map_err(damaged)?;
    if format != u64::from(FORMAT) {
        return Err(text!(
            "`{file}` tiene el formato {format}, y esta versión de arbitro lee el {FORMAT}. Actualiza arbitro.",
            "`{file}` is in format {format}, and this version of arbitro reads format {FORMAT}. Upgrade arbitro."
        ));
    }
    serde_json::from_str(&json).map_err(damaged)
}

pub(super) fn unreadable(path: &Path, error: &io::Error) -> Text {
    let path = path.display();
    text!(
        "No se puede leer `{path}`: {error}. Indica la carpeta que escribió `arbitro grade --out`.",
        "Cannot read `{path}`: {error}. Give the folder that `arbitro grade --out` wrote."
    )
}
