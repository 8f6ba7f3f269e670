//! `arbitro report` and `arbitro merge`, and the reporting that `grade` shares with them.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use arbitro_base::{Lang, Text, text};

use super::console::{Console, Exit, Failure, Outcome};
use crate::report::{self, Worksheet};
use crate::results::{Results, Verdict};
use crate::store::{self, Store};

const FILLED_WORKSHEET: &str = "worksheet.csv";

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportOptions {
    /// What to print. gradescope and vpl are for one submission
    #[arg(long, default_value = "text")]
    format: Format,
    /// Fill in a copy of this Moodle worksheet or Canvas gradebook, as worksheet.csv in the output folder
    #[arg(long, value_name = "FILE")]
    worksheet: Option<PathBuf>,
    /// The worksheet's column for the marks, where there are several
    #[arg(long, value_name = "NAME", requires = "worksheet")]
    column: Option<String>,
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
    fn draw(self, results: &Results, lang: Lang, out: &mut dyn Write) -> io::Result<()> {
        match (self, results.submissions.entries().first()) {
            (Format::Json, _) => report::json(results, lang, out),
            (Format::Junit, _) => report::junit(results, lang, out),
            (Format::Csv, _) => report::grades_csv(results, lang, out),
            (Format::Gradescope, Some(only)) => {
                out.write_all(report::gradescope(results, &only.read()?, lang).as_bytes())
            }
            (Format::Vpl, Some(only)) => out.write_all(report::vpl(results, &only.read()?, lang).as_bytes()),
            _ => report::terminal(results, lang, out),
        }?;
        out.flush()
    }
}

impl ReportOptions {
    /// Reads the worksheet, so that a bad one fails before any work is done.
    pub fn worksheet(&self, has_folder: bool) -> Result<Option<Worksheet>, Text> {
        if self.worksheet.is_some() && !has_folder {
            return Err(text!(
                "la hoja rellena se guarda en la carpeta de resultados; añade --out DIR",
                "the filled worksheet is saved in the output folder; add --out DIR"
            ));
        }
        self.worksheet.as_deref().map(|path| Worksheet::read(path, self.column.as_deref())).transpose()
    }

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
    pub fn publish(
        &self,
        results: &Results,
        folder: Option<(&Store, &Path)>,
        worksheet: Option<&Worksheet>,
        console: &Console,
    ) -> Result<(), Failure> {
        let lang = console.lang;
        self.check_size(results.submissions.len())?;
        let filled = worksheet.map(|worksheet| worksheet.fill(results, lang));
        if let Some((store, _)) = folder {
            store.finish(results, lang).map_err(Failure::of_the_judge)?;
            filled
                .iter()
                .try_for_each(|filled| store.write(FILLED_WORKSHEET, &filled.bytes))
                .map_err(Failure::of_the_judge)?;
        }
        let printed = self.print(results, console);
        if let Some((_, path)) = folder {
            let (index, sheet) = (path.join("index.html"), path.join(FILLED_WORKSHEET));
            console.say(&text!("Informe de la clase: {}", "The class's page: {}", index.display()));
            if let Some(filled) = filled {
                filled.unmatched.into_iter().for_each(|unmatched| console.warn(unmatched));
                console.say(&text!(
                    "Hoja para subir (notas puestas: {}): {}",
                    "The sheet to upload (marks filled in: {}): {}",
                    filled.graded,
                    sheet.display()
                ));
            }
        }
        // The marks stand, and so does the exit code, whether or not anyone read to the end.
        printed.or_else(|failure| if matches!(failure, Failure::ClosedPipe) { Ok(()) } else { Err(failure) })
    }

    fn print(&self, results: &Results, console: &Console) -> Result<(), Failure> {
        let mut printer = Printer { console, is_styled: self.format == Format::Text, failure: None };
        let drawn = self.format.draw(results, console.lang, &mut BufWriter::new(&mut printer));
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

/// Draw the reports of a graded class again, from its results.json
#[derive(clap::Args)]
#[command(after_help = "Examples:
  arbitro report notas/ --lang es
  arbitro report notas/ --worksheet hoja.csv
  arbitro report results.json --format csv")]
pub struct Report {
    /// An output folder of `grade`, whose pages are drawn again, or a results.json
    #[arg(value_name = "DIR")]
    results: PathBuf,
    /// Write the reports into this folder instead
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    reports: ReportOptions,
}

impl Report {
    pub fn run(&self, console: &Console) -> Outcome {
        let results = store::load(&self.results)?;
        let folder = self.out.as_deref().or(store::holds_results(&self.results).then_some(&self.results));
        let worksheet = self.reports.worksheet(folder.is_some())?;
        let store = folder.map(Store::open).transpose()?;
        self.reports.publish(&results, store.as_ref().zip(folder), worksheet.as_ref(), console)?;
        Ok(Exit::Done)
    }
}

/// Join the shards of a class into the results of one run
#[derive(clap::Args)]
#[command(after_help = "Examples:
  arbitro merge partes/* --out notas/
  arbitro merge partes/* --out notas/ --worksheet hoja.csv")]
pub struct Merge {
    /// The output folders of `grade --shard`, one for each shard
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// Write the results, pages and dialogues here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    reports: ReportOptions,
}

impl Merge {
    pub fn run(&self, console: &Console) -> Outcome {
        let results = store::merge(self.shards.iter().map(|path| Ok((path.clone(), store::load(path)?))))?;
        let worksheet = self.reports.worksheet(self.out.is_some())?;
        let store = self.out.as_deref().map(Store::open).transpose()?;
        if let Some(store) = &store {
            self.shards
                .iter()
                .try_for_each(|shard| store.adopt_dialogues(shard))
                .map_err(Failure::of_the_judge)?;
        }
        self.reports.publish(
            &results,
            store.as_ref().zip(self.out.as_deref()),
            worksheet.as_ref(),
            console,
        )?;
        let has_failed = results.submissions.entries().iter().any(|entry| entry.verdict == Verdict::Error);
        Ok(if has_failed { Exit::JudgeFailed } else { Exit::Done })
    }
}
