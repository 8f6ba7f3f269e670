//! The reporting that `grade`, `report` and `merge` share.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use arbitro_base::{Lang, Text, text};

use super::console::{Console, Failure, is_same_file};
use crate::report::{self, Worksheet};
use crate::results::{Entry, Results};
use crate::store::{CLASS_PAGE, FEEDBACK, SHEET, SheetOrder, Store};
use crate::terminal_text::inert_line;

const MOST_LISTED: usize = 10;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportOptions {
    /// What to print. gradescope and vpl are for one submission
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    pub sheet: SheetOptions,
}

#[derive(clap::Args)]
pub struct SheetOptions {
    /// Fill in a copy of this Moodle worksheet or Canvas gradebook, as worksheet.csv in the output folder
    #[arg(long, value_name = "FILE")]
    worksheet: Option<PathBuf>,
    /// The worksheet's column for the marks, where there are several
    #[arg(long, value_name = "NAME", requires = "worksheet")]
    column: Option<String>,
    /// In the worksheet, also replace marks that arbitro did not write. Locked rows, EX and N/A stay
    #[arg(long)]
    replace_marks: bool,
}

/// Results, and what becomes of them.
pub struct Publication<'a> {
    pub results: &'a Results,
    /// The submission that a format for just one describes.
    pub only: Option<&'a Entry>,
    pub store: Option<&'a Store>,
    /// Whether the results came from the store's own `results.json`, which then stays as it is.
    pub is_redrawn: bool,
    pub sheet: SheetOrder,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
    Csv,
    Gradescope,
    Vpl,
}

impl Format {
    fn draw(
        self,
        publication: &Publication<'_>,
        lang: Lang,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let results = publication.results;
        match (self, publication.only) {
            (Format::Json, _) => report::json(results, lang, out),
            (Format::Junit, _) => report::junit(results, lang, out),
            (Format::Csv, _) => report::grades_csv(results, lang, out),
            (Format::Gradescope, Some(only)) => {
                out.write_all(report::gradescope(results, &only.read()?, lang).as_bytes())
            }
            (Format::Vpl, Some(only)) => {
                let highest = std::env::var("VPL_GRADEMAX")
                    .ok()
                    .and_then(|highest| highest.trim().parse().ok());
                let highest = highest.filter(|highest: &f64| highest.is_normal() && *highest > 0.0);
                out.write_all(report::vpl(results, &only.read()?, highest, lang).as_bytes())
            }
            _ => report::terminal(results, lang, out),
        }?;
        out.flush()
    }
}

impl SheetOptions {
    /// Reads the worksheet, so that a bad one fails before any work is done.
    pub fn order(&self, folder: Option<&Path>) -> Result<SheetOrder, Text> {
        let read = |path: &Path| match folder.map(|folder| folder.join(SHEET)) {
            None => Err(text!(
                "la hoja rellena se guarda en la carpeta de resultados; añade --out DIR",
                "the filled worksheet is saved in the output folder; add --out DIR"
            )),
            Some(filled) if is_same_file(path, &filled) => Err(text!(
                "`{}` es la hoja que escribe arbitro. Quita --worksheet y se pone al día sola, o indica la que descargaste, guardada en otro sitio",
                "`{}` is the sheet that arbitro writes. Leave out --worksheet and it is brought up to date, or give the one that you downloaded, saved elsewhere",
                path.display()
            )),
            Some(_) => Worksheet::read(path, self.column.as_deref()),
        };
        Ok(SheetOrder {
            given: self.worksheet.as_deref().map(read).transpose()?,
            replaces_marks: self.replace_marks,
        })
    }
}

impl ReportOptions {
    pub fn check_size(&self, submissions: usize) -> Result<(), Text> {
        if submissions == 1 || !matches!(self.format, Format::Gradescope | Format::Vpl) {
            return Ok(());
        }
        Err(text!(
            "este formato es para una sola entrega, y hay {submissions}; si son los archivos de un alumno, usa `grade --single`",
            "this format is for one submission, and there are {submissions}; if they are one student's files, use `grade --single`"
        ))
    }

    /// Writes every report into the folder, if there is one, and prints the chosen one.
    pub fn publish(&self, publication: &Publication<'_>, console: &Console) -> Result<(), Failure> {
        let Publication {
            results,
            store,
            is_redrawn,
            sheet,
            ..
        } = publication;
        let write = |store: &Store| store.publish(results, !is_redrawn, sheet, console.lang);
        let written = store
            .map(write)
            .transpose()
            .map_err(Failure::of_the_judge)?;
        let printed = self.print(publication, console);
        if let Some((dir, published)) = store.map(Store::dir).zip(written) {
            published
                .notices
                .into_iter()
                .for_each(|notice| console.warn(notice));
            console.say(&text!(
                "Informe de la clase: {}",
                "The class's page: {}",
                dir.join(CLASS_PAGE).display()
            ));
            if dir.join(FEEDBACK).exists() {
                console.say(&text!(
                    "Páginas de los alumnos, para subir al aula virtual: {}",
                    "The students' pages, to upload to the LMS: {}",
                    dir.join(FEEDBACK).display()
                ));
            }
            if let Some(filled) = published.sheet {
                filled
                    .unmatched
                    .into_iter()
                    .for_each(|unmatched| console.warn(unmatched));
                console.say(&text!(
                    "Hoja para subir (notas puestas: {}): {}",
                    "The sheet to upload (marks filled in: {}): {}",
                    filled.graded,
                    dir.join(SHEET).display()
                ));
                filled.advice.iter().for_each(|advice| console.say(advice));
            }
            if results.shard.is_none()
                && results
                    .submissions
                    .entries()
                    .iter()
                    .any(|entry| entry.score.is_none())
            {
                console.say(&text!(
                    "Para decidir lo que falta: arbitro review {}",
                    "To settle what is left: arbitro review {}",
                    dir.display()
                ));
            }
        }
        // The marks stand, and so does the exit code, whether or not anyone read to the end.
        printed.or_else(|failure| {
            if matches!(failure, Failure::ClosedPipe) {
                Ok(())
            } else {
                Err(failure)
            }
        })
    }

    fn print(&self, publication: &Publication<'_>, console: &Console) -> Result<(), Failure> {
        let mut printer = Printer {
            console,
            is_styled: self.format == Format::Text,
            failure: None,
        };
        let drawn = self
            .format
            .draw(publication, console.lang, &mut BufWriter::new(&mut printer));
        drawn.map_err(|error| {
            printer.failure.unwrap_or_else(|| {
                Failure::of_the_judge(text!(
                    "no se pueden releer los resultados de la carpeta temporal: {error}. Cambia TMPDIR y repite la orden.",
                    "the results cannot be read back from the temporary folder: {error}. Set TMPDIR, and run the command again."
                ))
            })
        })
    }
}

/// The console as a writer. Styled text must come in whole lines, which a `BufWriter` keeps whole.
struct Printer<'a> {
    console: &'a Console,
    is_styled: bool,
    failure: Option<Failure>,
}

impl Write for Printer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let printed = if self.is_styled {
            self.console.show(&String::from_utf8_lossy(bytes))
        } else {
            self.console.write(bytes)
        };
        printed.map(|()| bytes.len()).map_err(|failure| {
            self.failure = Some(failure);
            io::ErrorKind::Other.into()
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Tells the teacher who is in the results without having been given.
pub fn tell_of_absentees<'a>(ids: impl ExactSizeIterator<Item = &'a str>, console: &Console) {
    let count = ids.len();
    let more = (count > MOST_LISTED).then(|| "…".into());
    let ids = ids
        .take(MOST_LISTED)
        .map(inert_line)
        .chain(more)
        .collect::<Vec<_>>()
        .join(", ");
    if count > 0 {
        console.say(&text!(
            "Siguen en la clase, de correcciones anteriores: {count} ({ids}). Con --prune se quitan.",
            "Still in the class, from earlier runs: {count} ({ids}). --prune removes them."
        ));
    }
}
