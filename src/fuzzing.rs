//! Ways in for the fuzz targets, to the readers that the library does not otherwise expose.

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};

use crate::assignment::Assignment;
use crate::class;
use crate::report::Worksheet;
use crate::results::Results;
use crate::run::{Languages, Listing, Traits};

pub use crate::class::fuzz_lms_name as lms_name;

fn with_file(name: &str, bytes: &[u8], read: impl FnOnce(PathBuf, &Path)) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = folder.path().join(name);
    fs::write(&path, bytes).expect("room for the input");
    read(path, folder.path());
}

/// Lists a class in an archive, and unpacks each student. The first byte chooses the kind of archive.
pub fn archive(bytes: &[u8]) {
    const NAMES: [&str; 5] = ["a.zip", "a.7z", "a.tar.gz", "a.tar.xz", "a.tar.bz2"];
    let Some((kind, bytes)) = bytes.split_first() else {
        return;
    };
    with_file(
        NAMES[usize::from(*kind) % NAMES.len()],
        bytes,
        |path, folder| {
            let students = class::open(&[path], false, &|_| true)
                .into_iter()
                .flat_map(|class| class.students);
            for student in students {
                let into = tempfile::tempdir_in(folder).expect("a temporary folder");
                drop(black_box(student.unpack(into.path())));
            }
        },
    );
}

/// Reads an assignment file. No solution is run.
pub fn assignment(bytes: &[u8]) {
    with_file("tarea.yaml", bytes, |path, _| {
        drop(black_box(Assignment::open(&path, None, &[])))
    });
}

/// Reads a sheet, and fills it in from `results`, which are JSON.
pub fn worksheet(bytes: &[u8], results: &str) {
    let results: Results = serde_json::from_str(results).expect("valid results");
    with_file("hoja.csv", bytes, |path, _| {
        let sheet = Worksheet::read(path, None);
        drop(black_box(sheet.map(|sheet| {
            sheet.fill(&results, &mut Default::default(), true, Default::default())
        })));
    });
}

/// Splits a source file into its words. The first byte chooses the language.
pub fn source(bytes: &[u8]) {
    const NAMES: [&str; 7] = [
        "a.py", "a.ipynb", "a.c", "a.java", "a.pas", "a.php", "a.psc",
    ];
    let Some((kind, bytes)) = bytes.split_first() else {
        return;
    };
    with_file(
        NAMES[usize::from(*kind) % NAMES.len()],
        bytes,
        |_, folder| {
            for listing in Listing::all(folder, &Languages::default())
                .into_iter()
                .flatten()
            {
                black_box((listing.skeleton().count(), Traits::of(&[listing])));
            }
        },
    );
}
