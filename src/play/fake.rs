//! A scripted program for tests: a game's own table, with other words, extra questions or a bad end.

use std::io;
use std::rc::Rc;

use arbitro_base::{Outcome, normal_form, text};
use arbitro_games::{Faults, Game, Hypothesis, Options, Output, Setup, Table};

use super::{Contestant, Session};
use crate::run::{Entropy, Pause, Stop};

#[derive(Clone)]
pub struct Fake {
    pub game: &'static dyn Game,
    pub hypothesis: Hypothesis,
    /// Turns what the rules print into what it prints.
    pub reword: Rc<dyn Fn(&str) -> String>,
    /// What it asks before the game, each until it gets this answer.
    pub questions: Vec<(&'static str, &'static str)>,
    /// Whether it crashes on a line.
    pub chokes_on: fn(&str) -> bool,
    /// How it ends once the game has.
    pub stop: Stop,
    /// Whether it has its faults only until it is started afresh.
    pub mends_when_fresh: bool,
    pub is_fresh: Rc<std::cell::Cell<bool>>,
}

impl Fake {
    pub fn new(game: &str) -> Fake {
        Fake {
            game: arbitro_games::find(game).unwrap(),
            hypothesis: Hypothesis::right(Options::default()),
            reword: Rc::new(str::to_owned),
            questions: Vec::new(),
            chokes_on: |_| false,
            stop: Stop::Exited(0),
            mends_when_fresh: false,
            is_fresh: Rc::default(),
        }
    }

    pub fn with_fault(mut self, id: &str) -> Fake {
        let fault = self
            .game
            .info()
            .faults
            .iter()
            .find(|fault| fault.id == id)
            .unwrap();
        self.hypothesis.faults = self.hypothesis.faults.with(fault, 0);
        self
    }

    pub fn saying(self, replacements: &'static [(&str, &str)]) -> Fake {
        let reword = |text: &str| {
            replacements
                .iter()
                .fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
        };
        Fake {
            reword: Rc::new(reword),
            ..self
        }
    }
}

struct Run {
    fake: Fake,
    table: Box<dyn Table>,
    printed: String,
    has_crashed: bool,
}

impl Contestant for Fake {
    fn start(&self, entropy: Entropy) -> io::Result<Box<dyn Session>> {
        let seed = if let Entropy::Seeded(seed) = entropy {
            !seed
        } else {
            0
        };
        let mut hypothesis = self.hypothesis.clone();
        if self.mends_when_fresh && self.is_fresh.get() {
            hypothesis.faults = Faults::default();
        }
        let table = self
            .game
            .table(
                &Setup {
                    seed,
                    ..Setup::default()
                },
                &hypothesis,
            )
            .unwrap();
        let mut run = Run {
            fake: self.clone(),
            table,
            printed: String::new(),
            has_crashed: false,
        };
        run.ask();
        Ok(Box::new(run))
    }

    fn start_afresh_from_now(&self) -> bool {
        self.is_fresh.set(true);
        false
    }

    fn forget(&self) {}
}

impl Run {
    fn ask(&mut self) {
        match self.fake.questions.first() {
            Some((question, _)) => self.printed.push_str(question),
            None => self.print(|table, output| table.open(output)),
        }
    }

    fn print(&mut self, play: impl FnOnce(&mut dyn Table, &mut Output)) {
        let mut output = Output {
            passages: Some(Vec::new()),
            ..Output::default()
        };
        play(&mut *self.table, &mut output);
        for passage in output.passages.unwrap() {
            self.printed
                .push_str(if passage.clears { "\x1b[2J\x1b[H" } else { "" });
            self.printed
                .push_str(&(self.fake.reword)(&output.text[passage.range]));
        }
    }
}

impl Session for Run {
    fn wait(&mut self) -> io::Result<(Vec<u8>, Pause)> {
        let pause = match self.table.outcome() {
            _ if self.has_crashed => Pause::Ended(Stop::Crashed {
                cause: text!("Falla.", "It fails."),
            }),
            Outcome::Unfinished => Pause::Input,
            _ => Pause::Ended(self.fake.stop.clone()),
        };
        Ok((
            std::mem::take(&mut self.printed)
                .replace('\n', "\r\n")
                .into(),
            pause,
        ))
    }

    fn type_line(&mut self, line: &str) -> io::Result<()> {
        self.printed.extend([line, "\n"]);
        self.has_crashed = (self.fake.chokes_on)(line);
        match self.fake.questions.first() {
            _ if self.has_crashed => {}
            Some((_, answer)) => {
                self.fake.questions.drain(..usize::from(line == *answer));
                self.ask();
            }
            None => self.print(|table, output| table.enter(&normal_form(line), output)),
        }
        Ok(())
    }

    fn end_input(&mut self) -> io::Result<()> {
        Ok(())
    }
}
