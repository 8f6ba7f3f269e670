//! Which files each decision in the assignment file was made on.
//!
//! The file does not say. So the first run that sees a decision notes them, beside the assignment
//! file and in the output folder.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::assignment::Student;
use crate::results::{Results, Submission};
use crate::store::Folder;

/// A line of the record. The last one of each student holds.
#[derive(Serialize, Deserialize)]
struct Noted {
    student: String,
    decision: Student,
    files: String,
}

pub struct Provenance<'a> {
    /// An assignment named by its game alone has no decisions, and takes none back.
    has_file: bool,
    /// What the teacher has last been shown.
    earlier: Option<&'a Results>,
    records: Vec<PathBuf>,
    noted: HashMap<String, Noted>,
}

impl<'a> Provenance<'a> {
    pub fn new(
        assignment: Option<&Path>,
        folder: Option<Folder<'_>>,
        earlier: Option<&'a Results>,
    ) -> Provenance<'a> {
        let beside = assignment.map(|path| path.with_added_extension("lock"));
        let records: Vec<PathBuf> = folder
            .map(Folder::provenance_path)
            .into_iter()
            .chain(beside)
            .collect();
        let texts: Vec<String> = records.iter().flat_map(fs::read_to_string).collect();
        let lines = texts
            .iter()
            .flat_map(|text| text.lines())
            .flat_map(serde_json::from_str::<Noted>);
        let noted = lines.map(|line| (line.student.clone(), line)).collect();
        Provenance {
            has_file: assignment.is_some(),
            earlier,
            records,
            noted,
        }
    }

    /// The digest of the files that a decision was made on, or its beginning.
    pub fn made_on(&self, decision: &Student, submission: &Submission) -> String {
        match self.noted.get(&submission.id) {
            Some(noted) if noted.decision == *decision => return noted.files.clone(),
            None if *decision == Student::default() => return String::new(),
            _ => {}
        }
        let shown = self
            .earlier
            .and_then(|earlier| earlier.submissions.find(&submission.id)?.read().ok());
        let shown = shown
            .map(|shown| shown.files)
            .filter(|files| !files.is_empty());
        let stated = decision
            .files
            .as_ref()
            .map(|files| files.trim().to_lowercase());
        let files = stated.or(shown).unwrap_or_else(|| submission.files.clone());
        if !files.is_empty() && self.has_file {
            self.note(&Noted {
                student: submission.id.clone(),
                decision: decision.clone(),
                files: files.clone(),
            });
        }
        files
    }

    /// One write to the end of each record, since shards share the assignment's. That one may be read-only.
    fn note(&self, noted: &Noted) {
        let line = serde_json::to_string(noted).unwrap_or_default() + "\n";
        for record in &self.records {
            let file = File::options().append(true).create(true).open(record);
            let _ = file.and_then(|mut file| file.write_all(line.as_bytes()));
        }
    }
}
