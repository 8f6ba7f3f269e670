//! The output folder: results saved as they come, and the reports drawn from them.
//!
//! Every file is written under a staging folder and renamed into place, so that a run killed at
//! any moment leaves each one either as it was or whole.

mod load;
mod merge;
mod ownership;
#[cfg(test)]
mod tests;
mod unchanged;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use arbitro_base::{Lang, Text, text};
use serde::Deserialize;

pub use load::load;
pub use merge::merge;
pub use ownership::{MARKER, holds_results};

use crate::file_name::{self, PAGES, file_stem, page_path};
use crate::report;
use crate::results::{Results, Submission, Verdict};
use unchanged::is_unchanged;

const RESULTS: &str = "results.json";
const DIALOGUES: &str = "dialogues";
const SAVED: &str = ".saved";
/// Its dot keeps it from being taken for a student's.
const SOLUTION_RUNS: &str = ".saved/.solution";
const STAGING: &str = ".staging";

/// Writes a file's contents, and the same ones each time.
type Draw<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

/// An output folder that this process alone may write to.
#[derive(Debug)]
pub struct Store {
    dir: PathBuf,
    staged: AtomicU64,
    _lock: File,
}

impl Store {
    /// Creates the folder or reopens it. Fails if it holds other files or another run is using it.
    pub fn open(dir: impl AsRef<Path>) -> Result<Store, Text> {
        let dir = dir.as_ref();
        let store = Store { _lock: ownership::claim(dir)?, dir: dir.to_owned(), staged: AtomicU64::new(0) };
        at(&dir.join(STAGING), remove)?;
        for folder in [STAGING, SAVED] {
            at(&dir.join(folder), |path| fs::create_dir_all(path))?;
        }
        Ok(store)
    }

    /// The result saved for this student, unless it is stale, missing or damaged.
    pub fn saved(&self, id: &str, fingerprint: &str) -> Option<Submission> {
        let submission: Submission =
            serde_json::from_slice(&fs::read(self.record(&file_stem(id))).ok()?).ok()?;
        (submission.id == id && submission.fingerprint == fingerprint).then_some(submission)
    }

    /// What an exercise's solution was heard to say when this folder was last graded. Empty if nothing.
    pub fn solution_runs(&self) -> Vec<u8> {
        fs::read(self.dir.join(SOLUTION_RUNS)).unwrap_or_default()
    }

    pub fn save_solution_runs(&self, runs: &[u8]) -> Result<(), Text> {
        self.replace(SOLUTION_RUNS, &|out| out.write_all(runs), false)
    }

    /// Saves a result and replaces the student's dialogues, given as file names and contents.
    pub fn save(&self, submission: &Submission, dialogues: &[(String, Vec<u8>)]) -> Result<(), Text> {
        // Such a failure of ours, as on a full disk, is never reused and must not erase earlier work.
        if submission.verdict == Verdict::Error && dialogues.is_empty() {
            return Ok(());
        }
        let stem = file_stem(&submission.id);
        let record = self.record(&stem);
        let staged_record =
            at(&record, |_| self.stage(&|out| Ok(serde_json::to_writer(out, submission)?), false))?;
        let folder = self.dir.join(DIALOGUES).join(&stem);
        let staged_dialogues = at(&folder, |_| self.stage_dialogues(dialogues))?;
        // The record vouches for the dialogues, so it is absent while they change.
        at(&record, remove)?;
        at(&folder, |folder| self.replace_folder(folder, staged_dialogues))?;
        at(&record, |record| fs::rename(&staged_record, record))
    }

    /// Writes `results.json` and every report, and removes the files of students who have left.
    pub fn finish(&self, results: &Results, lang: Lang) -> Result<(), Text> {
        self.remove_departed(results)?;
        self.replace(RESULTS, &|out| report::json(results, lang, out), true)?;
        at(&self.dir.join(PAGES), |path| fs::create_dir_all(path))?;
        for student in results.submissions.entries() {
            let name = page_path(&student.id);
            let page = report::student_page(results, &at(&self.dir.join(&name), |_| student.read())?, lang);
            // Pages are many and can be drawn again, so they are not worth a disk flush each.
            self.replace(&name, &|out| out.write_all(page.as_bytes()), false)?;
        }
        self.replace("grades.csv", &|out| report::grades_csv(results, lang, out), true)?;
        self.replace("junit.xml", &|out| report::junit(results, lang, out), true)?;
        self.replace("index.html", &|out| report::class_page(results, lang, out), true)
    }

    /// Writes a file of the folder atomically, and through to the disk.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Text> {
        self.replace(name, &|out| out.write_all(bytes), true)
    }

    /// Copies the dialogues of another output folder, given as itself or as its `results.json`.
    pub fn adopt_dialogues(&self, from: &Path) -> Result<(), Text> {
        let from = if from.is_file() { from.with_file_name(DIALOGUES) } else { from.join(DIALOGUES) };
        let unread = |error: io::Error| load::unreadable(&from, &error);
        for student in entries(&from).map_err(unread)?.iter().filter(|entry| is(entry, fs::FileType::is_dir))
        {
            let mut dialogues = Vec::new();
            for file in
                entries(&student.path()).map_err(unread)?.iter().filter(|e| is(e, fs::FileType::is_file))
            {
                let name = file.file_name().to_string_lossy().into_owned();
                dialogues.push((name, fs::read(file.path()).map_err(unread)?));
            }
            let folder = self.dir.join(DIALOGUES).join(student.file_name());
            at(&folder, |folder| self.replace_folder(folder, self.stage_dialogues(&dialogues)?))?;
        }
        Ok(())
    }

    fn record(&self, stem: &str) -> PathBuf {
        self.dir.join(SAVED).join(format!("{stem}.json"))
    }

    fn replace(&self, name: &str, draw: Draw<'_>, flush: bool) -> Result<(), Text> {
        at(&self.dir.join(name), |path| {
            if is_unchanged(path, draw) {
                return Ok(());
            }
            fs::rename(self.stage(draw, flush)?, path)
        })
    }

    fn staging_path(&self) -> PathBuf {
        self.dir.join(STAGING).join(self.staged.fetch_add(1, Ordering::Relaxed).to_string())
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

    fn stage_dialogues(&self, dialogues: &[(String, Vec<u8>)]) -> io::Result<Option<PathBuf>> {
        if dialogues.is_empty() {
            return Ok(None);
        }
        let folder = self.staging_path();
        fs::create_dir(&folder)?;
        for (name, bytes) in dialogues {
            fs::write(folder.join(file_name::with_safe_stem(name)), bytes)?;
        }
        Ok(Some(folder))
    }

    fn replace_folder(&self, folder: &Path, staged: Option<PathBuf>) -> io::Result<()> {
        remove(folder)?;
        let Some(staged) = staged else { return Ok(()) };
        fs::create_dir_all(self.dir.join(DIALOGUES))?;
        fs::rename(staged, folder)
    }

    /// Goes by our own lists and not by what the folders hold, which may be the teacher's.
    fn remove_departed(&self, results: &Results) -> Result<(), Text> {
        #[derive(Deserialize)]
        struct Roll {
            submissions: Vec<Entry>,
        }
        #[derive(Deserialize)]
        struct Entry {
            id: String,
        }
        let previous = File::open(self.dir.join(RESULTS))
            .ok()
            .and_then(|file| serde_json::from_reader::<_, Roll>(BufReader::new(file)).ok());
        let reported =
            previous.into_iter().flat_map(|roll| roll.submissions).map(|entry| file_stem(&entry.id));
        let records = at(&self.dir.join(SAVED), entries)?;
        let saved = records.iter().filter_map(|record| {
            let stem = record.file_name().to_str()?.strip_suffix(".json")?.to_owned();
            (!stem.is_empty() && !stem.starts_with('.')).then_some(stem)
        });
        let present: HashSet<String> =
            results.submissions.entries().iter().map(|student| file_stem(&student.id)).collect();
        for stem in reported.chain(saved).filter(|stem| !present.contains(stem)) {
            at(&self.dir.join(PAGES).join(format!("{stem}.html")), remove)?;
            // Emptied first, so that a record never outlives its dialogues as a valid one.
            at(&self.record(&stem), |record| fs::write(record, ""))?;
            at(&self.dir.join(DIALOGUES).join(&stem), remove)?;
            at(&self.record(&stem), remove)?;
        }
        Ok(())
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        // What is left there is cleared by the next run in any case.
        let _ = remove(&self.dir.join(STAGING));
    }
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

fn is(entry: &fs::DirEntry, kind: fn(&fs::FileType) -> bool) -> bool {
    entry.file_type().is_ok_and(|found| kind(&found))
}
