//! Writes the reports into an output folder, without ever losing what a person changed in them.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek};
use std::path::Path;

use arbitro_base::{Lang, Text, text};

use super::ledger::{Ledger, digest_of_drawing};
use super::{Draw, RESULTS, STAGING, SheetOrder, Store, at, remove};
use crate::digest::digest_of;
use crate::file_name::{PAGES, page_path};
use crate::report::{self, COPIES_PAGE, Filled};
use crate::results::Results;
use crate::run::Languages;

pub const CLASS_PAGE: &str = "index.html";
pub const FEEDBACK: &str = "feedback.zip";
pub const GRADES: &str = "grades.csv";
/// Where a changed report goes when a newer one takes its place.
const EDITED: &str = "edited";
const MOST_LISTED: usize = 10;

/// How a report is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// There are many, and they can be drawn again, so they are not worth a disk flush each.
    Page,
    Whole,
    /// One that is read again, by us or by the LMS, and so must never be left as it is.
    Current,
}

/// What the teacher is told once the reports are written.
pub struct Published {
    pub sheet: Option<Filled>,
    /// Where a person's changes to earlier reports are.
    pub notices: Vec<Text>,
}

impl Store {
    /// Writes every report. `results.json` stays as it is if the results were only read from it.
    pub fn publish(
        &self,
        results: &Results,
        are_new: bool,
        order: &SheetOrder,
        lang: Lang,
    ) -> Result<Published, Text> {
        let mut publisher = Publisher::new(self)?;
        if are_new {
            publisher.results(results, lang)?;
        }
        let sheet = publisher.sheet(order, results, lang)?;
        publisher.reports(results, lang)?;
        Ok(Published {
            sheet,
            notices: publisher.finish()?,
        })
    }
}

pub(super) struct Publisher<'a> {
    pub(super) store: &'a Store,
    ledger: Ledger,
    /// Changed reports that are still true, and stay in their place.
    left: Vec<String>,
    /// Where other changed reports have gone.
    moved: Vec<String>,
    pub(super) notices: Vec<Text>,
}

impl<'a> Publisher<'a> {
    pub fn new(store: &'a Store) -> Result<Publisher<'a>, Text> {
        Ok(Publisher {
            store,
            ledger: Ledger::open(store)?,
            left: Vec::new(),
            moved: Vec::new(),
            notices: Vec::new(),
        })
    }

    /// Writes `results.json`, and removes the files of students who are not in it.
    pub fn results(&mut self, results: &Results, lang: Lang) -> Result<(), Text> {
        for stem in self.store.stems_other_than(results.submissions.ids())? {
            self.withdraw(&format!("{PAGES}/{stem}.html"))?;
            self.store.forget(&stem)?;
        }
        self.write(
            RESULTS,
            &|out| report::json(results, lang, out),
            Kind::Current,
        )
    }

    pub fn reports(&mut self, results: &Results, lang: Lang) -> Result<(), Text> {
        at(&self.store.dir.join(PAGES), |path| fs::create_dir_all(path))?;
        for student in results.submissions.entries() {
            let name = page_path(&student.id);
            let page = report::student_page(
                results,
                &at(&self.store.dir.join(&name), |_| student.read())?,
                lang,
            );
            self.write(&name, &|out| out.write_all(page.as_bytes()), Kind::Page)?;
        }
        self.write(
            GRADES,
            &|out| report::grades_csv(results, lang, out),
            Kind::Whole,
        )?;
        self.write(
            "junit.xml",
            &|out| report::junit(results, lang, out),
            Kind::Whole,
        )?;
        let folder = self.store.folder();
        let sources = |id: &str| folder.sources(id, &Languages::default());
        let copies = at(&self.store.dir.join(COPIES_PAGE), |_| {
            report::copies_page(results, &sources, lang)
        })?;
        match copies {
            Some(page) => self.write(
                COPIES_PAGE,
                &|out| out.write_all(page.as_bytes()),
                Kind::Whole,
            )?,
            None => self.withdraw(COPIES_PAGE)?,
        }
        self.feedback(results, lang)?;
        self.write(
            CLASS_PAGE,
            &|out| report::class_page(results, lang, out),
            Kind::Whole,
        )
    }

    /// The zip grows with the class, so it waits in a nameless file.
    fn feedback(&mut self, results: &Results, lang: Lang) -> Result<(), Text> {
        let zipped = at(&self.store.dir.join(FEEDBACK), |_| {
            let file = tempfile::tempfile_in(self.store.dir.join(STAGING))?;
            Ok(report::feedback_zip(results, lang, BufWriter::new(&file))?.then_some(file))
        })?;
        let Some(zipped) = zipped else {
            return self.withdraw(FEEDBACK);
        };
        let copy = |out: &mut dyn io::Write| {
            let mut file = &zipped;
            file.rewind()?;
            io::copy(&mut file, out).map(drop)
        };
        self.write(FEEDBACK, &copy, Kind::Whole)
    }

    /// Says where a person's changes are.
    pub fn finish(self) -> Result<Vec<Text>, Text> {
        self.ledger.close(self.store)?;
        let listed = |names: &[String]| {
            let paths = names
                .iter()
                .take(MOST_LISTED)
                .map(|name| format!("`{}`", self.store.dir.join(name).display()));
            let more = (names.len() > MOST_LISTED).then(|| "…".into());
            Some(paths.chain(more).collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty())
        };
        let left = listed(&self.left).map(|names| {
            text!(
                "Estos informes tienen cambios hechos a mano, y se dejan como están: {names}. Una nota puesta en ellos no llega a los demás: ponla en `students`, en el archivo de la tarea.",
                "These reports were edited by hand, and are left as they are: {names}. A mark typed there does not reach the others: put it under `students` in the assignment file."
            )
        });
        let moved = listed(&self.moved).map(|names| {
            text!(
                "Se han renovado informes que pueden tener cambios hechos a mano. Lo que había se conserva en {names}.",
                "Reports that may have been edited by hand have been renewed. What they held is kept in {names}."
            )
        });
        Ok(self.notices.into_iter().chain(left).chain(moved).collect())
    }

    /// The digest of a file that is there, and whether we wrote it so.
    fn examine(&self, name: &str) -> io::Result<Option<(String, bool)>> {
        let digest = match File::open(self.store.dir.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => digest_of(file?)?,
        };
        let is_ours = self.ledger.has(name, &digest);
        Ok(Some((digest, is_ours)))
    }

    pub(super) fn is_edited(&self, name: &str) -> bool {
        matches!(self.examine(name), Ok(Some((_, false))))
    }

    pub(super) fn write(&mut self, name: &str, draw: Draw<'_>, kind: Kind) -> Result<(), Text> {
        at(&self.store.dir.join(name), |path| {
            let (digest, present) = (digest_of_drawing(draw)?, self.examine(name)?);
            match present {
                Some((present, false)) if present == digest && kind == Kind::Current => {
                    return Ok(());
                }
                Some((present, _)) if present == digest => return self.ledger.add(name, digest),
                Some((_, false))
                    if kind != Kind::Current && self.ledger.latest(name) == Some(&digest) =>
                {
                    self.left.push(name.into());
                    return Ok(());
                }
                _ => {}
            }
            let staged = self.store.stage(draw, kind != Kind::Page)?;
            if matches!(present, Some((_, false))) {
                self.set_aside(name)?;
            }
            self.ledger.add(name, digest)?;
            fs::rename(staged, path)
        })
    }

    /// Takes away a report that is no longer true.
    pub(super) fn withdraw(&mut self, name: &str) -> Result<(), Text> {
        at(&self.store.dir.join(name), |path| {
            if self.is_edited(name) {
                self.set_aside(name)
            } else {
                remove(path)
            }
        })?;
        self.ledger.drop_file(name);
        Ok(())
    }

    fn set_aside(&mut self, name: &str) -> io::Result<()> {
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let numbered = (2..).map(|copy| format!("{EDITED}/{stem}-{copy}.{extension}"));
        let mut names = [format!("{EDITED}/{name}")].into_iter().chain(numbered);
        let free = names
            .find(|name| self.store.dir.join(name).symlink_metadata().is_err())
            .unwrap_or_default();
        let target = self.store.dir.join(&free);
        fs::create_dir_all(target.parent().unwrap_or(Path::new("")))?;
        fs::rename(self.store.dir.join(name), target)?;
        self.moved.push(free);
        Ok(())
    }
}
