mod contents;
mod formats;
mod layouts;
mod refusals;

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use super::{Class, UnpackError, Unpacked};

/// Paths and contents. A path that ends in `/` is a folder.
type Files<'a> = [(&'a str, &'a [u8])];

const CODE: &[u8] = b"print('hola')\n";

fn code<'a>(paths: &[&'a str]) -> Vec<(&'a str, &'a [u8])> {
    paths.iter().map(|&path| (path, CODE)).collect()
}

fn zip(files: &Files) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, contents) in files {
        writer
            .start_file(*path, SimpleFileOptions::default())
            .unwrap();
        writer
            .write_all(if path.ends_with('/') { b"" } else { contents })
            .unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Names go straight into the header, since the builder refuses those that escape.
fn tar(entries: &[(&str, tar::EntryType, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (path, kind, contents) in entries {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.set_entry_type(*kind);
        header.set_size(contents.len() as u64);
        header.set_cksum();
        builder.append(&header, *contents).unwrap();
    }
    builder.into_inner().unwrap()
}

fn tar_of(files: &Files) -> Vec<u8> {
    tar(&files
        .iter()
        .map(|&(path, contents)| (path, tar::EntryType::Regular, contents))
        .collect::<Vec<_>>())
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Edits an archive in place, for what no writer would produce.
fn patched(mut bytes: Vec<u8>, from: &[u8], to: &[u8]) -> Vec<u8> {
    let places: Vec<usize> = memchr::memmem::find_iter(&bytes, from).collect();
    assert!(!places.is_empty());
    for at in places {
        bytes[at..at + to.len()].copy_from_slice(to);
    }
    bytes
}

fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["py", "c", "java", "js"]
            .iter()
            .any(|known| extension == *known)
    })
}

/// A folder of files to open classes from.
struct Desk(TempDir);

impl Desk {
    fn with(files: &Files) -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        for (name, contents) in files {
            let path = desk.path(name);
            if name.ends_with('/') {
                fs::create_dir_all(path).unwrap();
            } else {
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, contents).unwrap();
            }
        }
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn try_open(&self, names: &[&str], single: bool) -> Result<Class, String> {
        let paths: Vec<PathBuf> = names.iter().map(|name| self.path(name)).collect();
        super::open(&paths, single, &is_source).map_err(|error| error.en)
    }

    fn open(&self, name: &str) -> Class {
        self.try_open(&[name], false).unwrap()
    }
}

/// Checks a class both zipped and unzipped.
fn in_both_forms(files: &Files, check: impl Fn(&Class)) {
    let unzipped: Vec<String> = files
        .iter()
        .map(|(path, _)| format!("descarga/{path}"))
        .collect();
    let mut all: Vec<(&str, &[u8])> = unzipped
        .iter()
        .zip(files)
        .map(|(path, file)| (path.as_str(), file.1))
        .collect();
    let zipped = zip(files);
    all.push(("descarga.zip", &zipped));
    let desk = Desk::with(&all);
    check(&desk.open("descarga.zip"));
    check(&desk.open("descarga"));
}

fn ids(class: &Class) -> Vec<&str> {
    class
        .students
        .iter()
        .map(|student| student.id.as_str())
        .collect()
}

fn unpack(class: &Class, id: &str) -> (TempDir, Result<Unpacked, UnpackError>) {
    let student = class
        .students
        .iter()
        .find(|student| student.id == id)
        .unwrap();
    let scratch = TempDir::new().unwrap();
    let outcome = student.unpack(scratch.path());
    (scratch, outcome)
}

fn files(class: &Class, id: &str) -> Vec<String> {
    let (scratch, outcome) = unpack(class, id);
    outcome.unwrap();
    let walk = walkdir::WalkDir::new(&scratch)
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    let relative = |path: &Path| {
        path.strip_prefix(&scratch)
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/")
    };
    walk.filter(|entry| entry.file_type().is_file())
        .map(|entry| relative(entry.path()))
        .collect()
}

#[track_caller]
fn assert_refused(class: &Class, id: &str, cause: &str) {
    match unpack(class, id).1 {
        Err(UnpackError::Refused(why)) => assert!(why.en.contains(cause), "{}", why.en),
        other => panic!("{id} was not refused: {other:?}"),
    }
}
