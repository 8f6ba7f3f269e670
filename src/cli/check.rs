//! `arbitro check`.

use std::path::PathBuf;

use arbitro_base::text;

use super::console::{Console, Exit, Outcome, nothing_to_do, stop_on};
use super::recordings::RecordingOptions;
use crate::batches::{self, Batch, Item};
use crate::check::{Checked, RecordingChecker, Verdict, check_scenario, views};
use crate::exercise::Solutions;
use crate::{parallel, report};

/// Hold recordings against the rules, and scenarios against their expectations
#[derive(clap::Args)]
#[command(after_help = "Examples:
  arbitro check partida.txt
  arbitro check grabaciones/ --format junit > informe.xml
  arbitro check fixtures/ --bless")]
pub struct Check {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// json is a line a game
    #[arg(long, default_value = "text")]
    format: Format,
    /// Make differences of wording fail
    #[arg(long)]
    strict: bool,
    /// Write each scenario's NAME.out beside it, instead of comparing
    #[arg(long)]
    bless: bool,
    /// Print the notes of files found in folders too
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    recordings: RecordingOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
}

/// What one batch comes to.
#[derive(Default)]
struct Sheet {
    results: String,
    diagnostics: String,
    cases: Vec<report::Case>,
    /// How many games passed, were wrong and were unreadable.
    tally: [usize; 3],
    files: usize,
    skipped: usize,
}

impl Check {
    pub fn run(&self, console: &Console) -> Outcome {
        let (judges, solutions) = (self.recordings.judges()?, Solutions::default());
        let progress = console.progress(|| batches::count(&self.paths));
        let work = |batch: Batch| {
            let mut sheet = Sheet {
                files: batch.files(),
                ..Sheet::default()
            };
            batch.for_each(|item| match item {
                Item::Skipped => sheet.skipped += 1,
                Item::Bad(problem) => self.add(&problem.into(), true, console, &mut sheet),
                Item::Scenarios(chunk) => {
                    for document in chunk
                        .documents()
                        .filter(|document| !document.is_stray_assignment())
                    {
                        self.add(
                            &check_scenario(&document, &solutions, self.bless)
                                .unwrap_or_else(Checked::from),
                            true,
                            console,
                            &mut sheet,
                        );
                    }
                }
                Item::Recording(source, bytes) => {
                    let in_full = self.verbose || !source.is_found;
                    let counts_candidates = in_full || self.format == Format::Json;
                    let checker = RecordingChecker {
                        judges: &judges,
                        strict: self.strict,
                        counts_candidates,
                    };
                    checker.check(&source.label(), &bytes, |checked| {
                        self.add(&checked, in_full, console, &mut sheet)
                    });
                }
            });
            sheet
        };
        let (mut tally, mut skipped, mut cases, mut failure) = ([0; 3], 0, Vec::new(), None);
        parallel::in_order(
            batches::under(&self.paths),
            console.jobs,
            8 * console.jobs,
            work,
            |sheet| {
                tally = std::array::from_fn(|verdict| tally[verdict] + sheet.tally[verdict]);
                skipped += sheet.skipped;
                cases.extend(sheet.cases);
                progress.inc(sheet.files as u64);
                let written = progress.suspend(|| {
                    let written = if self.format == Format::Text {
                        console.show(&sheet.results)
                    } else {
                        console.write(&sheet.results)
                    };
                    console.report(&sheet.diagnostics);
                    written
                });
                stop_on(written, &mut failure)
            },
        );
        progress.finish_and_clear();
        let [passed, wrong, unreadable] = tally;
        let exit = if unreadable > 0 {
            Exit::BadInput
        } else if wrong > 0 {
            Exit::Found
        } else {
            Exit::Done
        };
        let left_out = (skipped > 0).then(|| {
            text!(
                "Archivos omitidos, por no ser de un tipo que se lea: {skipped}.",
                "Files skipped, being of no kind that is read: {skipped}."
            )
        });
        match failure {
            Some(super::console::Failure::ClosedPipe) => return Ok(exit),
            Some(failure) => return Err(failure),
            None if tally == [0; 3] => {
                left_out.iter().for_each(|left_out| console.say(left_out));
                return Err(nothing_to_do());
            }
            None => {}
        }
        let summary = text!(
            "Bien: {passed}. Mal: {wrong}. Ilegibles: {unreadable}.",
            "{passed} passed, {wrong} wrong, {unreadable} unreadable."
        );
        let summary = left_out
            .iter()
            .fold(summary, |summary, left_out| summary.then(left_out));
        match self.format {
            Format::Text => console.write(format!("{}\n", summary.get(console.lang)))?,
            Format::Json => console.say(&summary),
            Format::Junit => {
                console.write(report::junit_cases("arbitro check", cases.into_iter()))?;
                console.say(&summary);
            }
        }
        Ok(exit)
    }

    fn add(&self, checked: &Checked, in_full: bool, console: &Console, sheet: &mut Sheet) {
        sheet.tally[checked.verdict as usize] += 1;
        match self.format {
            Format::Text => views::text(checked, console.lang, in_full, &mut sheet.results),
            Format::Json => views::json(checked, console.lang, &mut sheet.results),
            Format::Junit => sheet.cases.push(views::junit_case(checked, console.lang)),
        }
        if checked.verdict == Verdict::Unreadable {
            sheet
                .diagnostics
                .push_str(&views::findings(checked, console.lang));
        }
    }
}
