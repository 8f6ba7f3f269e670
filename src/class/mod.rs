//! A class as it arrives: folders, archives and LMS downloads, turned into students.
//!
//! Opening a class only lists it. A student's files are read when their turn comes, so a broken
//! submission costs that student a review and nobody else anything.

mod archive;
mod compressed;
mod dated;
mod enclosing;
mod extent;
mod listing;
mod litter;
mod lms;
mod node;
mod roster;
mod selection;
#[cfg(test)]
mod tests;
mod unpack;
mod uploads;

use std::path::{Path, PathBuf};

use arbitro_base::{Text, text};

use crate::store::Kept;
use crate::terminal_text::inert_line;
pub use listing::{files_of_archive, is_archive_name};
pub use lms::{is_receipt, is_typed_text};
use node::{Body, Node};
use roster::Roster;

/// Everyone who handed something in.
pub struct Class {
    /// Sorted by id. No two share an id.
    pub students: Vec<Student>,
    /// What was found in the class and is not a student.
    pub skipped: Vec<Text>,
    /// Guesses about the layout that the teacher should be told of.
    pub notes: Vec<Text>,
}

/// One student, and where their files are.
pub struct Student {
    /// The LMS id, else the entry's name.
    pub id: String,
    /// The name to display.
    pub name: String,
    /// Whether the LMS says that it came late.
    pub late: bool,
    /// How the name of a file must begin for the LMS to hand it to this student.
    pub download_name: Option<String>,
    files: Vec<Node>,
    remarks: Vec<Text>,
    /// That of the original files, if these are a copy.
    known_digest: Option<String>,
}

/// A submission that is ready to build.
#[derive(Debug)]
pub struct Unpacked {
    /// The names of the documents and binaries that were left out.
    pub set_aside: Vec<String>,
    /// SHA-256 over the sorted relative paths and the contents.
    pub digest: String,
    /// What was set aside that the student may have meant to count.
    pub notes: Vec<Text>,
}

/// Why a submission was not unpacked.
#[derive(Debug)]
pub enum UnpackError {
    /// The submission is at fault, and a person must look at it.
    Refused(Text),
    /// This machine is at fault.
    Io(Text),
}

/// Lists the students in `paths`. With `single`, each path is one submission.
///
/// Fails if a path cannot be read or if nobody is found.
pub fn open(
    paths: &[PathBuf],
    single: bool,
    is_source: &dyn Fn(&Path) -> bool,
) -> Result<Class, Text> {
    let mut roster = Roster::new(is_source);
    for path in paths {
        roster.add_path(path, single, paths.len() == 1)?;
    }
    let class = roster.into_class()?;
    if class.students.is_empty() {
        let places = listed(paths.iter().map(|path| path.display().to_string()));
        let nobody = text!(
            "No hay ninguna entrega en {places}. Indica la carpeta o el zip que tiene una entrada por alumno.",
            "There are no submissions in {places}. Give the folder or zip that has one entry for each student."
        );
        return Err(class
            .skipped
            .iter()
            .take(5)
            .fold(nobody, |message, skipped| message.then(skipped)));
    }
    Ok(class)
}

impl Student {
    fn new(id: String, name: String, files: Vec<Node>) -> Student {
        Student {
            id,
            name,
            late: false,
            download_name: None,
            files,
            remarks: Vec::new(),
            known_digest: None,
        }
    }

    /// A student of an earlier run, from the copy of their files that was kept.
    pub fn from_copy(kept: Kept) -> Student {
        let folder = Node {
            name: "files".into(),
            body: Body::DiskFolder(kept.folder),
        };
        Student {
            late: kept.late,
            download_name: kept.download_name,
            remarks: kept.notes,
            known_digest: Some(kept.digest),
            ..Student::new(kept.id, kept.name, vec![folder])
        }
    }

    /// Copies the files into the empty folder `into`, without litter or enclosing folders.
    pub fn unpack(&self, into: &Path) -> Result<Unpacked, UnpackError> {
        unpack::unpack(self, into)
    }

    /// A digest of a submission that cannot be unpacked, which changes if it is handed in anew.
    pub fn digest_as_handed(&self) -> String {
        unpack::digest_as_handed(&self.files)
    }
}

/// Runs the parsers of LMS file names on `name`, for fuzzing.
#[cfg(any(test, feature = "fuzzing"))]
pub fn fuzz_lms_name(name: &str) {
    std::hint::black_box((
        lms::moodle(name),
        lms::canvas(name),
        lms::blackboard(name),
        lms::without_resubmission_suffix(name),
    ));
}

/// The first few of `names`, for a message.
fn listed(names: impl IntoIterator<Item = String>) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<String> = names.by_ref().take(5).map(|name| quoted(&name)).collect();
    shown.extend(names.next().map(|_| "…".to_owned()));
    shown.join(", ")
}

/// A file's name, fit for a message.
fn quoted(name: &str) -> String {
    const LONGEST: usize = 200;
    let shown: String = name.chars().take(LONGEST).collect();
    let cut = if shown.len() < name.len() { "…" } else { "" };
    format!("`{}{cut}`", inert_line(&shown))
}
