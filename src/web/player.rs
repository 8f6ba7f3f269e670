//! Playing a student's program by hand at the desk, in the same sandbox in which it was graded.

use std::path::Path;

use arbitro_base::{Lang, Text, text};
use serde::Serialize;

use crate::assignment::refusal;
use crate::encoding;
use crate::run::{Entropy, NotRunnable, Pause, Runner, Session, Stop};
use crate::terminal_text::{inert, without_escapes};

/// One program runs at a time. Starting another ends it.
#[derive(Default)]
pub struct Player {
    /// Counts the starts, so that a page left open in another tab cannot type to this one.
    run: u64,
    session: Option<Session>,
}

/// What the page adds to its screen.
#[derive(Serialize)]
pub struct Screen {
    run: String,
    text: String,
    is_waiting: bool,
}

impl Player {
    pub fn start(&mut self, runner: &Runner, files: &Path, entry: &str, lang: Lang) -> Screen {
        (self.run, self.session) = (self.run + 1, None);
        let built = runner
            .identify(files, Some(entry), &[])
            .and_then(|source| runner.build(source));
        match built.and_then(|program| Ok(program.start(Entropy::Real)?)) {
            Ok(session) => {
                self.session = Some(session);
                self.listen(runner, lang)
            }
            Err(
                NotRunnable::Build { reason, log }
                | NotRunnable::Review {
                    reason,
                    log: Some(log),
                },
            ) => self.ended(&log, &reason, lang),
            Err(NotRunnable::Review { reason, .. } | NotRunnable::Error(reason)) => {
                self.ended("", &reason, lang)
            }
        }
    }

    pub fn type_line(&mut self, runner: &Runner, run: &str, line: &str, lang: Lang) -> Screen {
        let Some(session) = self
            .session
            .as_mut()
            .filter(|_| run == self.run.to_string())
        else {
            let replaced = text!(
                "Esta ejecución ya ha terminado.",
                "This run has already ended."
            );
            return Screen {
                run: String::new(),
                text: format!("\n[{}]", replaced.get(lang)),
                is_waiting: false,
            };
        };
        if let Some(refusal) = refusal(&[line.into()]) {
            return Screen {
                run: run.into(),
                text: format!("\n[{}]\n", refusal.get(lang)),
                is_waiting: true,
            };
        }
        match session.type_line(line) {
            Ok(()) => self.listen(runner, lang),
            Err(error) => self.ended("", &Text::build(|_| error.to_string()), lang),
        }
    }

    fn listen(&mut self, runner: &Runner, lang: Lang) -> Screen {
        let (bytes, pause) = match self.session.as_mut().map(Session::wait) {
            Some(Ok(heard)) => heard,
            Some(Err(error)) => return self.ended("", &Text::build(|_| error.to_string()), lang),
            None => return self.ended("", &Text::default(), lang),
        };
        let printed = without_escapes(&encoding::decode_lines(&bytes));
        match pause {
            Pause::Input => Screen {
                run: self.run.to_string(),
                text: inert(&printed),
                is_waiting: true,
            },
            Pause::Ended(Stop::Exited(0)) => self.ended(
                &printed,
                &text!("El programa ha terminado.", "The program has ended."),
                lang,
            ),
            Pause::Ended(stop) => self.ended(&printed, &stop.describe(runner.limits()), lang),
        }
    }

    pub fn ended(&mut self, printed: &str, cause: &Text, lang: Lang) -> Screen {
        self.session = None;
        Screen {
            run: String::new(),
            text: inert(&format!("{printed}\n[{}]", cause.get(lang))),
            is_waiting: false,
        }
    }
}
