//! The output folder: results saved as they come, and the reports drawn from them.
//!
//! Every file is written under a staging folder and renamed into place, so that a run killed at
//! any moment leaves each one either as it was or whole.

mod folder;
mod ledger;
mod load;
mod merge;
mod ownership;
mod publisher;
mod records;
mod sheet;
mod sources;
#[cfg(test)]
mod tests;
mod topic;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use arbitro_base::{Text, text};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use folder::{Folder, Stamp};
pub use load::load;
pub use merge::merge;
pub use ownership::{MARKER, holds_results};
pub use publisher::{CLASS_PAGE, FEEDBACK, GRADES};
pub use records::{Absentee, Kept};
pub use sheet::{SHEET, SHEET_NOTES, SheetOrder};
pub use topic::{ExerciseMarks, Topic};

use crate::file_name::file_stem;
use crate::results::Results;

pub const RESULTS: &str = "results.json";
const SAVED: &str = ".saved";
/// Its dot keeps it from being taken for a student's, as do those of the other names in that folder.
const SOLUTION_RUNS: &str = ".saved/.solution";
const PROVENANCE: &str = ".saved/.decisions";
const SCHEME: &str = ".saved/.scheme";
const SURVEY: &str = ".saved/.survey";
/// The desk's decisions, which a person may read and edit.
const DECISIONS: &str = "decisions.yaml";
const STAGING: &str = ".staging";

/// Writes a file's contents, and the same ones each time.
type Draw<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

/// An output folder that this process alone may write to.
#[derive(Debug)]
pub struct Store {
    dir: PathBuf,
    /// What the folder reported when it was opened.
    earlier: Option<Results>,
    staged: AtomicU64,
    _lock: File,
}

impl Store {
    /// Creates the folder or reopens it. Fails if it holds other files or another run is using it.
    pub fn open(dir: impl AsRef<Path>) -> Result<Store, Text> {
        let dir = dir.as_ref();
        let lock = ownership::claim(dir)?;
        let earlier = load::unless_damaged(&dir.join(RESULTS))?;
        let store = Store {
            _lock: lock,
            dir: dir.to_owned(),
            earlier,
            staged: AtomicU64::new(0),
        };
        at(&dir.join(STAGING), remove)?;
        for folder in [STAGING, SAVED] {
            at(&dir.join(folder), |path| fs::create_dir_all(path))?;
        }
        Ok(store)
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn earlier(&self) -> Option<&Results> {
        self.earlier.as_ref()
    }

    pub fn folder(&self) -> Folder<'_> {
        Folder(&self.dir)
    }

    pub fn save_scheme(&self, scheme: &impl Serialize) -> Result<(), Text> {
        self.write_json(SCHEME, scheme)
    }

    /// How some of the students were last seen to number their files.
    pub fn survey<T: DeserializeOwned>(&self) -> Option<T> {
        read_json(&self.dir.join(SURVEY))
    }

    pub fn save_survey(&self, survey: &impl Serialize) -> Result<(), Text> {
        self.write_json(SURVEY, survey)
    }

    pub fn save_decisions(&self, text: &str) -> Result<(), Text> {
        self.replace(DECISIONS, &|out| out.write_all(text.as_bytes()))
    }

    /// What the solution of an exercise or a part was heard to say when this folder was last graded. Empty if nothing.
    pub fn solution_runs(&self, part: Option<&str>) -> Vec<u8> {
        fs::read(self.dir.join(solution_runs_name(part))).unwrap_or_default()
    }

    pub fn save_solution_runs(&self, part: Option<&str>, runs: &[u8]) -> Result<(), Text> {
        self.replace(&solution_runs_name(part), &|out| out.write_all(runs))
    }

    /// Writes one of the folder's private files.
    fn replace(&self, name: &str, draw: Draw<'_>) -> Result<(), Text> {
        at(&self.dir.join(name), |path| {
            fs::rename(self.stage(draw, true)?, path)
        })
    }

    fn write_json(&self, name: &str, value: &impl Serialize) -> Result<(), Text> {
        self.replace(name, &|out| Ok(serde_json::to_writer(out, value)?))
    }

    fn staging_path(&self) -> PathBuf {
        self.dir
            .join(STAGING)
            .join(self.staged.fetch_add(1, Ordering::Relaxed).to_string())
    }

    fn stage(&self, draw: Draw<'_>, flush: bool) -> io::Result<PathBuf> {
        let path = self.staging_path();
        let mut file = BufWriter::new(File::create(&path)?);
        draw(&mut file)?;
        file.flush()?;
        if flush {
            file.get_ref().sync_all()?;
        }
        Ok(path)
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        // What is left there is cleared by the next run in any case.
        let _ = remove(&self.dir.join(STAGING));
    }
}

fn solution_runs_name(part: Option<&str>) -> String {
    part.map_or_else(
        || SOLUTION_RUNS.into(),
        |part| format!("{SOLUTION_RUNS}-{}", file_stem(part)),
    )
}

/// None if the file is missing or damaged.
fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// Does something that writes to `path`, and words its failure.
fn at<T>(path: &Path, action: impl FnOnce(&Path) -> io::Result<T>) -> Result<T, Text> {
    action(path).map_err(|error| {
        let path = path.display();
        text!(
            "No se puede escribir `{path}`: {error}. Revisa el espacio libre y los permisos, y repite la orden: lo ya corregido se conserva.",
            "Cannot write `{path}`: {error}. Check the free space and the permissions, and run the command again: what was graded is kept."
        )
    })
}

/// Removes a file or a folder, if it is there.
fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error),
    }
}

/// What a folder holds. A missing one holds nothing.
fn entries(folder: &Path) -> io::Result<Vec<fs::DirEntry>> {
    match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        listing => listing?.collect(),
    }
}
