//! `arbitro grade` and what surrounds it. Most tests use one small C program, edited to taste.

mod assignment;
mod copies;
mod exports;
mod feedback;
mod folders;
mod hidden;
mod machine;
mod marks;
mod numbering;
pub mod parts;
mod proofs;
mod questions;
mod runs;
mod sheets;
mod versions;

use std::io::{Cursor, Write};

use serde_json::Value;

use crate::support::*;

pub fn correct() -> String {
    read(repo("tests/data/programs/dardos.c"))
}

/// Has the fault `bounce-per-dart`, so its mark is 8.
pub fn bouncing() -> String {
    edit(&correct(), "score[p] - dart()", "abs(score[p] - dart())")
}

/// A desk whose `class` folder holds a correct program, `ana`, and a bouncing one, `beto`.
fn small_class() -> Desk {
    let desk = Desk::new();
    desk.write("class/ana.c", correct())
        .write("class/beto.c", bouncing());
    desk
}

#[track_caller]
pub fn grade(desk: &Desk, arguments: &str) -> Value {
    desk.run(&format!("grade {arguments} --format json"))
        .exits(0)
        .json()
}

#[track_caller]
pub fn student<'a>(results: &'a Value, id: &str) -> &'a Value {
    items(&results["submissions"])
        .iter()
        .find(|submission| submission["id"] == id)
        .expect(id)
}

/// `ID VERDICT SCORE` for each submission.
pub fn marks(results: &Value) -> Vec<String> {
    let mark = |submission: &Value| {
        let score = submission["score"]
            .as_f64()
            .map_or("-".into(), |score| score.to_string());
        format!("{} {} {score}", submission["id"], submission["verdict"]).replace('"', "")
    };
    items(&results["submissions"]).iter().map(mark).collect()
}

pub fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The name and text of each file in a zip.
pub fn unzipped(bytes: Vec<u8>) -> Vec<(String, String)> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let count = zip.len();
    let file = |position| {
        let file = zip.by_index(position).unwrap();
        (
            String::from_utf8(file.name_raw().into()).unwrap(),
            std::io::read_to_string(file).unwrap(),
        )
    };
    (0..count).map(file).collect()
}
