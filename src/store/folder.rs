//! Reading an output folder without locking it, as the desk does while a regrade may be going on.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::de::DeserializeOwned;

use super::records::{KEPT, KEPT_FILES};
use super::{DECISIONS, PROVENANCE, SAVED, SCHEME, read_json};
use crate::file_name::file_stem;
use crate::results::{Submission, Verdict};
use crate::run::{Languages, Listing};

/// The times and sizes of some files.
pub type Stamp = [Option<(Option<SystemTime>, u64)>; 2];

#[derive(Clone, Copy)]
pub struct Folder<'a>(pub &'a Path);

impl Folder<'_> {
    pub fn decisions_path(self) -> PathBuf {
        self.0.join(DECISIONS)
    }

    /// Where it notes which files each decision in the assignment file was made on.
    pub fn provenance_path(self) -> PathBuf {
        self.0.join(PROVENANCE)
    }

    /// How its marks are given. None if the folder is from an earlier release.
    pub fn scheme<T: DeserializeOwned>(self) -> Option<T> {
        read_json(&self.0.join(SCHEME))
    }

    pub(super) fn record(self, stem: &str) -> PathBuf {
        self.0.join(SAVED).join(format!("{stem}.json"))
    }

    /// What the judge found, before any decision, for a result that the folder reports.
    pub fn judged(self, shown: &Submission) -> Option<Submission> {
        let saved: Submission = read_json(&self.record(&file_stem(&shown.id)))?;
        let is_its = (&saved.files, &saved.fingerprint) == (&shown.files, &shown.fingerprint);
        // A failure of the judge leaves the earlier record in place.
        (is_its && (shown.verdict != Verdict::Error || !saved.parts.is_empty())).then_some(saved)
    }

    /// Where the copy of a student's files is, if there is one.
    pub fn files(self, id: &str) -> Option<PathBuf> {
        Some(self.0.join(KEPT).join(file_stem(id)).join(KEPT_FILES))
            .filter(|folder| folder.is_dir())
    }

    /// A student's source files. Empty if they are not kept, or cannot be read.
    pub fn sources(self, id: &str, languages: &Languages) -> Vec<Listing> {
        self.files(id)
            .and_then(|root| Listing::all(&root, languages).ok())
            .unwrap_or_default()
    }

    /// Changes whenever its results or decisions do.
    pub fn stamp(self) -> Stamp {
        [self.0.join(super::RESULTS), self.decisions_path()].map(|path| {
            fs::metadata(path)
                .ok()
                .map(|metadata| (metadata.modified().ok(), metadata.len()))
        })
    }
}
