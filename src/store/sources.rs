//! The students' code, laid out for other tools that look for copies.
//!
//! JPlag takes a folder with a subfolder for each student. Dolos takes `info.csv`, which lists files.

use std::fs;
use std::io;
use std::path::Path;

use arbitro_base::{Text, text};

use super::{Folder, at, entries};
use crate::file_name::file_stem;
use crate::report::text_cell;
use crate::results::Results;
use crate::run::Languages;

impl Folder<'_> {
    /// With parts, there is one such layout for each, with only the files that answer it.
    pub fn export_sources(self, results: &Results, into: &Path) -> Result<(), Text> {
        if into.is_file() || !at(into, entries)?.is_empty() {
            return Err(text!(
                "`{}` ya tiene archivos, así que no se toca. Indica en --sources una carpeta nueva.",
                "`{}` already holds files, so it is left alone. Give --sources a new folder.",
                into.display()
            ));
        }
        if results.submissions.ids().all(|id| self.files(id).is_none()) {
            return Err(text!(
                "`{}` no guarda el código de los alumnos. Indica la carpeta de `arbitro grade --out`, y corrige de nuevo si es de otra versión.",
                "`{}` does not keep the students' code. Give the folder of `arbitro grade --out`, and grade again if it is from another version.",
                self.0.display()
            ));
        }
        at(into, |into| self.write_sources(results, into))
    }

    fn write_sources(self, results: &Results, into: &Path) -> io::Result<()> {
        let languages = Languages::default();
        for submission in results.submissions.read() {
            let submission = submission?;
            let (sources, is_whole) = (
                self.sources(&submission.id, &languages),
                submission.parts.is_empty(),
            );
            for program in submission.programs() {
                let root = if is_whole {
                    into.to_owned()
                } else {
                    into.join(file_stem(&program.id))
                };
                let is_its = |path: &String| {
                    program
                        .shape
                        .iter()
                        .flat_map(|shape| &shape.files)
                        .chain(&program.entry)
                        .any(|own| own == path)
                };
                for listing in sources
                    .iter()
                    .filter(|listing| is_whole || is_its(&listing.path))
                {
                    let name = format!("{}/{}", file_stem(&submission.id), listing.path);
                    let path = root.join(&name);
                    fs::create_dir_all(path.parent().unwrap_or(&root))?;
                    fs::write(path, &listing.text)?;
                    list(
                        &root.join("info.csv"),
                        [
                            &name,
                            &text_cell(&submission.id),
                            &text_cell(&submission.name),
                        ],
                    )?;
                }
            }
        }
        Ok(())
    }
}

fn list(index: &Path, row: [&str; 3]) -> io::Result<()> {
    let is_new = !index.exists();
    let mut writer =
        csv::Writer::from_writer(fs::File::options().create(true).append(true).open(index)?);
    if is_new {
        writer.write_record(["filename", "id", "full_name"])?;
    }
    writer.write_record(row)?;
    writer.flush()
}
