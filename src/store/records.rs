//! What an output folder keeps of each student: the judge's result, the dialogues, and the files
//! that were graded, from which a student who is not given again can still be regraded.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use arbitro_base::Text;
use serde::{Deserialize, Serialize};

use super::{Folder, SAVED, Store, at, entries, load, read_json, remove};
use crate::file_name::{self, file_stem};
use crate::results::{Submission, Verdict};
use crate::run::copy_contents;

pub(super) const DIALOGUES: &str = "dialogues";
pub(super) const KEPT: &str = ".saved/.files";
/// These two are in each student's folder under `KEPT`.
const KEPT_LABEL: &str = "label.json";
pub(super) const KEPT_FILES: &str = "files";

/// A copy of what a student handed in.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Kept {
    pub id: String,
    pub name: String,
    pub late: bool,
    pub download_name: Option<String>,
    pub digest: String,
    /// What was noted while unpacking it.
    pub notes: Vec<Text>,
    #[serde(skip)]
    pub folder: PathBuf,
}

/// A student of an earlier run who is not in this one.
pub enum Absentee {
    WithFiles(Kept),
    /// The judge's result, without the teacher's mark.
    Graded(Box<Submission>),
}

impl Store {
    /// The result saved for this student, unless it is stale, missing or damaged.
    pub fn saved(&self, id: &str, fingerprint: &str) -> Option<Submission> {
        let submission: Submission = read_json(&self.record(&file_stem(id)))?;
        (submission.id == id && submission.fingerprint == fingerprint).then_some(submission)
    }

    /// Saves a result and replaces the student's dialogues, given as file names and contents.
    pub fn save(
        &self,
        submission: &Submission,
        dialogues: &[(String, Vec<u8>)],
    ) -> Result<(), Text> {
        // Such a failure of ours, as on a full disk, is never reused and must not erase earlier work.
        if submission.verdict == Verdict::Error && dialogues.is_empty() {
            return Ok(());
        }
        let stem = file_stem(&submission.id);
        let record = self.record(&stem);
        let staged_record = at(&record, |_| {
            self.stage(&|out| Ok(serde_json::to_writer(out, submission)?), false)
        })?;
        let folder = self.dir.join(DIALOGUES).join(&stem);
        let write = |staged: &Path| {
            let mut files = dialogues.iter();
            files.try_for_each(|(name, bytes)| {
                fs::write(staged.join(file_name::with_safe_stem(name)), bytes)
            })
        };
        let staged = at(&folder, |_| {
            (!dialogues.is_empty())
                .then(|| self.stage_folder(write))
                .transpose()
        })?;
        // The record vouches for the dialogues, so it is absent while they change.
        at(&record, remove)?;
        replace_folder(&folder, staged)?;
        at(&record, |record| fs::rename(&staged_record, record))
    }

    /// Saves a result whose dialogues stay as they are.
    pub fn save_record(&self, submission: &Submission) -> Result<(), Text> {
        let draw = |out: &mut dyn io::Write| Ok(serde_json::to_writer(out, submission)?);
        at(&self.record(&file_stem(&submission.id)), |path| {
            fs::rename(self.stage(&draw, false)?, path)
        })
    }

    /// Keeps a copy of the files in `handed.folder`.
    pub fn keep(&self, handed: &Kept) -> Result<(), Text> {
        let stem = file_stem(&handed.id);
        let is_same = |kept: Kept| {
            Kept {
                folder: handed.folder.clone(),
                ..kept
            } == *handed
        };
        if self.kept(&stem).is_some_and(is_same) {
            return Ok(());
        }
        let folder = self.dir.join(KEPT).join(stem);
        let write = |staged: &Path| {
            fs::write(staged.join(KEPT_LABEL), serde_json::to_vec(handed)?)?;
            fs::create_dir(staged.join(KEPT_FILES))?;
            copy_contents(&handed.folder, &staged.join(KEPT_FILES))
        };
        replace_folder(&folder, Some(at(&folder, |_| self.stage_folder(write))?))
    }

    /// For a student whose latest submission has no files to keep.
    pub fn keep_nothing(&self, id: &str) -> Result<(), Text> {
        at(&self.dir.join(KEPT).join(file_stem(id)), remove)
    }

    fn kept(&self, stem: &str) -> Option<Kept> {
        let folder = self.dir.join(KEPT).join(stem);
        Some(Kept {
            folder: folder.join(KEPT_FILES),
            ..read_json(&folder.join(KEPT_LABEL))?
        })
    }

    /// Everyone whom the folder knows, other than the `present`, sorted by file name.
    pub fn absentees<'a>(
        &self,
        present: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<Absentee>, Text> {
        let reported = self
            .earlier
            .iter()
            .flat_map(|earlier| earlier.submissions.entries());
        let reported: BTreeMap<String, _> = reported
            .map(|entry| (file_stem(&entry.id), entry))
            .collect();
        let mut absentees = Vec::new();
        for stem in self.stems_other_than(present)? {
            let record = || read_json::<Submission>(&self.record(&stem));
            let graded = || match (record(), reported.get(&stem)) {
                (None, Some(entry)) => entry.read().map(|read| Some(read.without_teacher())),
                (record, _) => Ok(record),
            };
            absentees.extend(match self.kept(&stem) {
                Some(kept) => Some(Absentee::WithFiles(kept)),
                None => at(&self.dir, |_| graded())?.map(|graded| Absentee::Graded(graded.into())),
            });
        }
        Ok(absentees)
    }

    /// Goes by our own lists and not by what the folders hold, which may be the teacher's.
    pub(super) fn stems_other_than<'a>(
        &self,
        ids: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<String>, Text> {
        let present: HashSet<String> = ids.map(file_stem).collect();
        let reported = self
            .earlier
            .iter()
            .flat_map(|earlier| earlier.submissions.entries());
        let records = at(&self.dir.join(SAVED), entries)?;
        let saved = records.iter().filter_map(|record| {
            let stem = record
                .file_name()
                .to_str()?
                .strip_suffix(".json")?
                .to_owned();
            (!stem.is_empty() && !stem.starts_with('.')).then_some(stem)
        });
        let mut stems: Vec<String> = reported
            .map(|entry| file_stem(&entry.id))
            .chain(saved)
            .collect();
        stems.retain(|stem| !present.contains(stem));
        stems.sort();
        stems.dedup();
        Ok(stems)
    }

    pub(super) fn forget(&self, stem: &str) -> Result<(), Text> {
        // Emptied first, so that a record never outlives its dialogues as a valid one.
        at(&self.record(stem), |record| fs::write(record, ""))?;
        at(&self.dir.join(DIALOGUES).join(stem), remove)?;
        at(&self.dir.join(KEPT).join(stem), remove)?;
        at(&self.record(stem), remove)
    }

    /// Takes over what another output folder keeps of some students. It may be given as its `results.json`.
    pub fn adopt<'a>(&self, from: &Path, ids: impl Iterator<Item = &'a str>) -> Result<(), Text> {
        let from = if from.is_file() {
            from.with_file_name("")
        } else {
            from.to_owned()
        };
        for stem in ids.map(file_stem) {
            let record = Folder(&from).record(&stem);
            at(&self.record(&stem), remove)?;
            for within in [DIALOGUES, KEPT] {
                let original = from.join(within).join(&stem);
                let copy = || self.stage_folder(|staged| copy_contents(&original, staged));
                let staged = original.is_dir().then(copy).transpose();
                let staged = staged.map_err(|error| load::unreadable(&original, &error))?;
                replace_folder(&self.dir.join(within).join(&stem), staged)?;
            }
            read_json(&record)
                .map(|submission| self.save_record(&submission))
                .transpose()?;
        }
        Ok(())
    }

    pub(super) fn record(&self, stem: &str) -> PathBuf {
        self.folder().record(stem)
    }

    fn stage_folder(&self, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<PathBuf> {
        let folder = self.staging_path();
        fs::create_dir(&folder)?;
        write(&folder)?;
        Ok(folder)
    }
}

fn replace_folder(folder: &Path, staged: Option<PathBuf>) -> Result<(), Text> {
    at(folder, |folder| {
        remove(folder)?;
        let Some(staged) = staged else { return Ok(()) };
        fs::create_dir_all(folder.parent().unwrap_or(folder))?;
        fs::rename(staged, folder)
    })
}
