//! A game in progress, seen from outside: lines go in, worded events come out.

use core::ops::Range;

use serde::Serialize;

use crate::prelude::*;

/// A game being played.
pub trait Table {
    /// Prints what comes before anything is typed.
    fn open(&mut self, output: &mut Output);

    /// Takes one line, in [`normal_form`], and prints what follows. Call it only while unfinished.
    fn enter(&mut self, line: &str, output: &mut Output);

    /// Takes lines as they were typed until the game ends. Returns how many it took.
    fn enter_all(&mut self, lines: &[Cow<'_, str>], output: &mut Output) -> usize {
        let mut taken = 0;
        while let Some(line) = lines
            .get(taken)
            .filter(|_| self.outcome() == Outcome::Unfinished)
        {
            self.enter(&normal_form(line), output);
            taken += 1;
        }
        taken
    }

    /// How the game stands.
    fn outcome(&self) -> Outcome;

    /// The winner, scores and attempts so far.
    fn status(&self) -> Status;

    /// Whether the next line is a secret, which a terminal must not echo.
    fn wants_secret(&self) -> bool {
        false
    }
}

/// The figures of a game. Each is absent in games that have no such thing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// The winner's name or number.
    pub winner: Option<String>,
    /// Each player's score.
    pub scores: Option<Vec<i64>>,
    /// How many guesses counted.
    pub attempts: Option<u32>,
    /// How many guesses missed.
    pub misses: Option<u32>,
}

/// Something that happens in a game, and how it is worded.
pub(crate) trait Event: Serialize {
    /// Appends what the program prints for it.
    fn word(&self, text: &mut String);

    /// A name for its lines, if the assignment's text prints them and so they carry marks.
    fn graded_as(&self) -> Option<&'static str> {
        None
    }

    /// Whether a terminal is cleared at this point.
    fn clears(&self) -> bool {
        false
    }
}

/// What a game has printed. The optional parts are filled only if they are there.
#[derive(Debug, Default)]
pub struct Output {
    /// The text.
    pub text: String,
    /// Which event printed each stretch of the text.
    pub passages: Option<Vec<Passage>>,
    /// The events, each as a JSON object.
    pub events: Option<Vec<String>>,
}

/// The stretch of text that one event printed.
#[derive(Clone, Debug)]
pub struct Passage {
    /// Its bytes in [`Output::text`].
    pub range: Range<usize>,
    /// The name under which its wording carries marks, if it does.
    pub graded_as: Option<&'static str>,
    /// Whether a terminal is cleared before it.
    pub clears: bool,
}

impl Output {
    #[inline(always)]
    pub(crate) fn emit(&mut self, event: &impl Event) {
        self.emit_graded(event, true);
    }

    /// Emits an event that prints nothing, and so is not even made unless events are wanted.
    #[inline(always)]
    pub(crate) fn emit_silent<E: Event>(&mut self, event: impl FnOnce() -> E) {
        if let Some(events) = &mut self.events {
            events.extend(serde_json::to_string(&event()));
        }
    }

    /// Emits an event whose wording carries its usual marks only if it `is_graded` here.
    #[inline(always)]
    pub(crate) fn emit_graded(&mut self, event: &impl Event, is_graded: bool) {
        let start = self.text.len();
        event.word(&mut self.text);
        if let Some(passages) = &mut self.passages {
            let range = start..self.text.len();
            passages.push(Passage {
                range,
                graded_as: event.graded_as().filter(|_| is_graded),
                clears: event.clears(),
            });
        }
        if let Some(events) = &mut self.events {
            events.extend(serde_json::to_string(event));
        }
    }
}

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! say {
    ($text:expr, $($format:tt)*) => {{
        let _ = core::fmt::Write::write_fmt($text, format_args!($($format)*));
    }};
}
pub(crate) use say;
