//! A dialogue as a table: what is typed, what should be printed, and what is.

use arbitro_base::{Lang, Text};
use askama::Template;

use super::comparison::{Comparison, LEGEND, Span, excerpt, marked};
use super::words::NOTHING;
use crate::results::{Contrast, Step, WordingDifference};
use crate::terminal_text::inert_line;

/// How many turns stay in sight before the one that goes wrong.
const CONTEXT: usize = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Student,
    Teacher,
}

#[derive(Template)]
#[template(path = "turns.html")]
pub struct Turns {
    lang: Lang,
    reader: Reader,
    /// Those that are folded away, so that the wrong one is near the top.
    earlier: Vec<Turn>,
    rows: Vec<Turn>,
    is_game: bool,
    needs_legend: bool,
}

impl askama::filters::HtmlSafe for Turns {}

struct Turn {
    typed: Option<String>,
    /// None where it cannot be known.
    expected: Option<Vec<Span>>,
    actual: Vec<Span>,
    wrong: bool,
    in_words: Option<Contrast>,
    read: Vec<Text>,
}

impl Turns {
    fn new(lang: Lang, reader: Reader, is_game: bool) -> Turns {
        Turns {
            lang,
            reader,
            earlier: Vec::new(),
            rows: Vec::new(),
            is_game,
            needs_legend: false,
        }
    }

    /// A run that ends where a mistake shows.
    pub fn of_proof(steps: &[Step], lang: Lang, reader: Reader) -> Turns {
        let mut turns = Turns::new(lang, reader, true);
        steps.iter().for_each(|step| turns.add(step, step.wrong));
        let folded = turns
            .rows
            .iter()
            .position(|turn| turn.wrong)
            .unwrap_or(0)
            .saturating_sub(CONTEXT);
        turns.earlier = turns.rows.drain(..folded).collect();
        turns
    }

    /// A whole run. A student is not shown where the judge stumbled, since nothing is proven there.
    pub fn of_run(steps: &[Step], lang: Lang, reader: Reader) -> Turns {
        let mut turns = Turns::new(lang, reader, true);
        steps
            .iter()
            .for_each(|step| turns.add(step, step.wrong && reader == Reader::Teacher));
        turns
    }

    pub fn of_wording(differences: &[WordingDifference], lang: Lang, reader: Reader) -> Turns {
        let mut turns = Turns::new(lang, reader, false);
        for WordingDifference { expected, actual } in differences {
            let (expected, actual) = turns.compare(expected, actual.as_deref().unwrap_or_default());
            turns.rows.push(Turn {
                typed: None,
                expected,
                actual,
                wrong: false,
                in_words: None,
                read: Vec::new(),
            });
        }
        turns
    }

    fn add(&mut self, step: &Step, wrong: bool) {
        let is_marked =
            step.expected_mark.or(step.actual_mark).is_some() || step.in_words.is_some();
        let (expected, actual) = match step.expected.as_deref() {
            Some(expected) if wrong && !is_marked => self.compare(expected, &step.actual),
            None | Some("") if step.typed.is_none() && step.actual.is_empty() && !wrong => return,
            expected => (
                expected.map(|expected| marked(expected, step.expected_mark)),
                marked(&step.actual, step.actual_mark),
            ),
        };
        let read = if self.reader == Reader::Teacher {
            step.read.clone()
        } else {
            Vec::new()
        };
        self.rows.push(Turn {
            typed: step.typed.as_deref().map(excerpt),
            expected,
            actual,
            wrong,
            in_words: step.in_words.clone(),
            read,
        });
    }

    fn compare(&mut self, expected: &str, actual: &str) -> (Option<Vec<Span>>, Vec<Span>) {
        let comparison = Comparison::new(expected, actual);
        let (expected, actual) = comparison.spans();
        self.needs_legend |= comparison.needs_legend;
        (Some(expected), actual)
    }

    fn prints(&self) -> &'static str {
        match self.reader {
            Reader::Student => self.lang.pick("Tu programa escribe", "Your program prints"),
            Reader::Teacher => self.lang.pick("El programa escribe", "The program prints"),
        }
    }
}

impl Turn {
    /// Whether an empty side is worth a word. Where a program crashes, "(nothing)" on both would read as agreement.
    fn says_nothing(&self) -> bool {
        let is_silent = self.actual.is_empty() && self.expected.as_ref().is_some_and(Vec::is_empty);
        self.wrong && self.in_words.is_none() && !is_silent
    }
}
