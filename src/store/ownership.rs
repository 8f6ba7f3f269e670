//! Telling our output folders from other people's, and keeping each to one run.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::Duration;

use arbitro_base::{Text, text};

use super::{at, entries};

/// The file that marks a folder as ours. It is empty, so it is never half written.
pub const MARKER: &str = ".arbitro-results";

/// Whether `dir` is an output folder, or holds nothing but output folders, as shards leave it
/// beside the Slurm script's `.plan`.
pub fn holds_results(dir: &Path) -> bool {
    let is_marked = |dir: &Path| dir.join(MARKER).is_file();
    let mut inside = entries(dir).unwrap_or_default();
    inside.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".plan"));
    is_marked(dir) || (!inside.is_empty() && inside.iter().all(|entry| is_marked(&entry.path())))
}

/// Marks `dir` as ours and locks it. The system lifts the lock when the process ends.
pub fn claim(dir: &Path) -> Result<File, Text> {
    const SYSTEM_FILES: [&str; 4] = [".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"];
    let shown = dir.display();
    let is_foreign =
        |entry: &fs::DirEntry| !SYSTEM_FILES.iter().any(|name| entry.file_name() == *name);
    if dir.is_file() || (at(dir, entries)?.iter().any(is_foreign) && !holds_results(dir)) {
        return Err(text!(
            "`{shown}` ya existe y su contenido no es de arbitro, así que no se toca. Indica en --out una carpeta nueva o vacía.",
            "`{shown}` already exists and its contents are not arbitro's, so it is left alone. Give --out a new or empty folder."
        ));
    }
    let marker = at(dir, |dir| {
        fs::create_dir_all(dir)?;
        File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(dir.join(MARKER))
    })?;
    // A run that was just killed holds the lock until its last child has let go of the file.
    for _ in 0..20 {
        match marker.try_lock() {
            Ok(()) => return Ok(marker),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
            Err(TryLockError::Error(error)) => {
                return Err(text!(
                    "No se puede bloquear `{shown}`: {error}. Indica en --out una carpeta de un disco que admita bloqueos.",
                    "Cannot lock `{shown}`: {error}. Give --out a folder on a disk that supports locks."
                ));
            }
        }
    }
    Err(text!(
        "Otra ejecución de arbitro está usando `{shown}`. Espera a que termine o indica otra carpeta en --out.",
        "Another run of arbitro is using `{shown}`. Wait for it to end, or give --out another folder."
    ))
}
