//! What every command shares: the language, the two streams and the exit codes.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroU16;
use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;

use annotate_snippets::Level;
use arbitro_base::{Lang, Text, text};
use indicatif::{ProgressBar, ProgressStyle};

use crate::problem::{Problem, annotated};
use crate::terminal_text::{inert, without_escapes};

const MOST_JOBS: usize = 256;

/// In a batch, the highest applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    #[default]
    Done = 0,
    Found = 1,
    BadInput = 2,
    JudgeFailed = 3,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> ExitCode {
        ExitCode::from(exit as u8)
    }
}

/// Why a command stops early.
pub enum Failure {
    /// Whoever was reading has seen enough.
    ClosedPipe,
    Problem(Exit, Problem),
}

pub type Outcome = Result<Exit, Failure>;

impl Failure {
    pub fn of_the_judge(problem: impl Into<Problem>) -> Failure {
        Failure::Problem(Exit::JudgeFailed, problem.into())
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Failure {
        Failure::Problem(Exit::BadInput, problem)
    }
}

impl From<Text> for Failure {
    fn from(message: Text) -> Failure {
        Problem::from(message).into()
    }
}

pub fn nothing_to_do() -> Failure {
    text!(
        "no hay nada que hacer: en las carpetas se buscan .yaml, .yml, .json, .jsonl, .txt, .log y .cast",
        "there is nothing to do: folders are searched for .yaml, .yml, .json, .jsonl, .txt, .log and .cast"
    )
    .into()
}

/// Keeps a failure in `slot` and stops a batch.
pub fn stop_on(result: Result<(), Failure>, slot: &mut Option<Failure>) -> ControlFlow<()> {
    *slot = result.err();
    if slot.is_some() {
        ControlFlow::Break(())
    } else {
        ControlFlow::Continue(())
    }
}

/// Whether both paths exist and lead to one file or folder, by whatever links.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    same_file::is_same_file(a, b).unwrap_or(false)
}

pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    std::fs::write(path, bytes).map_err(|error| Problem::unwritable(path, &error).into())
}

pub struct Console {
    pub lang: Lang,
    pub jobs: usize,
    pub seed: Option<u64>,
    colour: anstream::ColorChoice,
}

impl Console {
    pub fn new(
        lang: Option<Lang>,
        jobs: Option<NonZeroU16>,
        seed: Option<u64>,
        colour: clap::ColorChoice,
    ) -> Console {
        let locale = || {
            let set = ["LC_ALL", "LC_MESSAGES", "LANG"]
                .into_iter()
                .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
            if set
                .or_else(sys_locale::get_locale)
                .is_some_and(|locale| locale.starts_with("es"))
            {
                Lang::Es
            } else {
                Lang::En
            }
        };
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let colour = match colour {
            clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
            clap::ColorChoice::Always => anstream::ColorChoice::Always,
            clap::ColorChoice::Never => anstream::ColorChoice::Never,
        };
        Console {
            lang: lang.unwrap_or_else(locale),
            jobs: jobs
                .map_or_else(cores, |jobs| jobs.get().into())
                .min(MOST_JOBS),
            seed,
            colour,
        }
    }

    /// Writes results exactly as they are.
    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        let mut stdout = io::stdout().lock();
        stdout
            .write_all(bytes.as_ref())
            .and_then(|()| stdout.flush())
            .map_err(|error| match error.kind() {
                io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
                _ => Failure::of_the_judge(text!(
                    "no se puede escribir el resultado: {error}",
                    "the result cannot be written: {error}"
                )),
            })
    }

    /// Writes results that have colour codes, which are dropped where they would not show.
    pub fn show(&self, styled: &str) -> Result<(), Failure> {
        match anstream::AutoStream::new(io::stdout(), self.colour).current_choice() {
            anstream::ColorChoice::Never => self.write(without_escapes(styled)),
            _ => self.write(styled),
        }
    }

    /// Writes diagnostics that have colour codes.
    pub fn report(&self, styled: &str) {
        // A closed stderr is no reason to stop the work.
        let _ = anstream::AutoStream::new(io::stderr().lock(), self.colour)
            .write_all(styled.as_bytes());
    }

    pub fn say(&self, message: &Text) {
        self.report(&(inert(message.get(self.lang)) + "\n"));
    }

    pub fn complain(&self, problem: &Problem) {
        self.report(&problem.render(self.lang));
    }

    pub fn warning(&self, problem: &Problem) -> String {
        let level = Level::WARNING.with_name(self.lang.pick("aviso", "warning"));
        let excerpts: Vec<_> = problem.excerpt.as_deref().into_iter().collect();
        annotated(
            level,
            problem.message.get(self.lang),
            problem.source.as_deref(),
            &excerpts,
            "",
        )
    }

    pub fn warn(&self, problem: impl Into<Problem>) {
        self.report(&self.warning(&problem.into()));
    }

    /// A bar on a terminal, and nothing elsewhere. Only there is `length` worked out.
    pub fn progress(&self, length: impl FnOnce() -> usize) -> ProgressBar {
        let length = if io::stderr().is_terminal() {
            length()
        } else {
            0
        };
        if length < 2 {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {eta}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(length as u64).with_style(style);
        bar.tick();
        bar
    }
}
