//! Examining programs on a teacher's own exercise.

mod marks;
mod proof;
mod questions;
mod verdict;
mod way_in;

use std::borrow::Cow;
use std::cell::Cell;
use std::io;

use arbitro_base::{Terms, Text, text};

use super::examiner::{Closeness, Dialogues, Entrant, Examiner, Sitting};
use super::transcript::{Run, transcripts};
use crate::assignment::Assignment;
use crate::bind::{self, Binding, Case};
use crate::dialogue::Dialogue;
use crate::exercise::{ENTROPY, Exercise, Trial};
use crate::play::{Attempt, Layout, Opening, Way};
use crate::problem::Problem;
use crate::read::{Notation, Reply, words};
use crate::recording::{Exchange, Saved};
use crate::results::{self, Submission};
use crate::run::{NotRunnable, Stop, Traits};

/// No more inputs are tried once so many have used up a limit.
const MOST_SLOW: usize = 3;

pub struct ExerciseExaminer<'a> {
    assignment: &'a Assignment,
    exercise: &'a Exercise,
    hints: Vec<String>,
    /// The words with which the solution asks.
    prompts: Vec<String>,
}

impl<'a> ExerciseExaminer<'a> {
    pub fn new(assignment: &'a Assignment, exercise: &'a Exercise) -> ExerciseExaminer<'a> {
        let asked = exercise
            .trials
            .iter()
            .flat_map(|trial| (0..trial.lines.len()).map(|at| exercise.prompt(trial, at)));
        let mut prompts: Vec<String> = asked.flat_map(words::of_text).collect();
        prompts.sort();
        prompts.dedup();
        let hints = words::of_text(&assignment.title)
            .into_iter()
            .filter(|word| word.len() > 3)
            .collect();
        ExerciseExaminer {
            assignment,
            exercise,
            hints,
            prompts,
        }
    }
}

impl Examiner for ExerciseExaminer<'_> {
    fn id(&self) -> &str {
        results::EXERCISE
    }

    fn hints(&self) -> Vec<&str> {
        self.hints.iter().map(String::as_str).collect()
    }

    fn traits(&self) -> Traits {
        let Traits { prose, devices } = &self.exercise.solution.traits;
        Traits {
            prose: format!("{} {prose}", self.assignment.title),
            devices: devices.clone(),
        }
    }

    fn draws_secret(&self) -> bool {
        false
    }

    fn begin(&self, entrant: Entrant) -> Result<Box<dyn Sitting + '_>, NotRunnable> {
        let way = Way {
            opening: entrant.opening.clone(),
            is_followed: entrant.may_be_followed,
            ..Way::default()
        };
        let mut paper = Paper {
            examiner: self,
            entrant,
            way,
            takes: Vec::new(),
            notation: Notation::Point,
            runs: Cell::new(0),
            asks_more: false,
        };
        paper.find_way_in()?;
        Ok(Box::new(paper))
    }
}

/// One input, and what the program did with it.
#[derive(Clone)]
struct Take<'a> {
    trial: Cow<'a, Trial>,
    attempt: Attempt,
    replies: Vec<Reply>,
}

impl Take<'_> {
    fn is_slow(&self) -> bool {
        self.attempt.stop.as_ref().is_some_and(Stop::is_slow)
    }
}

/// One program's runs.
struct Paper<'a> {
    examiner: &'a ExerciseExaminer<'a>,
    entrant: Entrant,
    way: Way,
    takes: Vec<Take<'a>>,
    notation: Notation,
    runs: Cell<u32>,
    /// Whether it was seen to have a question that we could not answer.
    asks_more: bool,
}

/// The solution failing in the middle of a class is no student's fault.
fn of_the_judge(problem: Problem) -> NotRunnable {
    let failed = text!(
        "La solución del profesor ha fallado.",
        "The teacher's solution failed."
    );
    NotRunnable::Error(Text::build(|lang| {
        format!("{}\n{}", failed.get(lang), problem.message.get(lang))
    }))
}

impl<'a> Paper<'a> {
    fn exercise(&self) -> &'a Exercise {
        self.examiner.exercise
    }

    /// Whether the program is given the same lines as the solution, step for step.
    fn is_aligned(&self) -> bool {
        self.way.order.is_empty() && self.way.layout == Layout::AsGiven
    }

    fn read(&self, attempt: &Attempt) -> Vec<Reply> {
        self.exercise()
            .key
            .reader
            .in_notation(self.notation)
            .dialogue(&attempt.dialogue, &Terms::default())
    }

    fn take(&self, way: &Way, trial: Cow<'a, Trial>) -> io::Result<Take<'a>> {
        self.runs.set(self.runs.get() + 1);
        let attempt = way.attempt(
            &*self.entrant.program,
            ENTROPY,
            &trial.lines,
            &self.examiner.prompts,
        )?;
        if trial.is_hidden() {
            self.entrant.program.forget();
        }
        Ok(Take {
            replies: self.read(&attempt),
            trial,
            attempt,
        })
    }

    /// Adds to `takes` the trials that it lacks, unless the program keeps using up a limit.
    fn take_all(
        &self,
        way: &Way,
        takes: &mut Vec<Take<'a>>,
        trials: impl IntoIterator<Item = Cow<'a, Trial>>,
    ) -> io::Result<()> {
        for trial in trials {
            let is_taken = takes
                .iter()
                .any(|take| take.trial.name == trial.name && take.trial.lines == trial.lines);
            if !is_taken && takes.iter().filter(|take| take.is_slow()).count() < MOST_SLOW {
                takes.push(self.take(way, trial)?);
            }
        }
        Ok(())
    }

    fn bind<'t>(&self, takes: impl IntoIterator<Item = &'t Take<'a>>) -> Binding
    where
        'a: 't,
    {
        let case = |take: &'t Take<'a>| Case {
            dialogue: &take.attempt.dialogue,
            replies: &take.replies,
            truths: &take.trial.expected.truths,
            lead: 0,
        };
        bind::bind(
            &takes.into_iter().map(case).collect::<Vec<_>>(),
            &self.exercise().key.house,
        )
    }

    fn read_in(&mut self, notation: Notation) {
        self.notation = notation;
        let replies: Vec<_> = self
            .takes
            .iter()
            .map(|take| self.read(&take.attempt))
            .collect();
        self.takes
            .iter_mut()
            .zip(replies)
            .for_each(|(take, replies)| take.replies = replies);
    }

    /// Binds the runs, with their commas read in the way that suits them best.
    fn bind_fairly(&mut self) -> Binding {
        let mut lines = self
            .takes
            .iter()
            .flat_map(|take| &take.attempt.dialogue.steps)
            .flat_map(|step| &step.lines);
        let is_between_figures = |three: &[u8]| {
            three[0].is_ascii_digit()
                && matches!(three[1], b',' | b'.')
                && three[2].is_ascii_digit()
        };
        let has_marks = lines.any(|line| line.text.as_bytes().windows(3).any(is_between_figures));
        let mut best = (self.bind(&self.takes), self.notation);
        for notation in Notation::ALL.into_iter().filter(|_| has_marks) {
            if notation != best.1 && !best.0.lapses.is_empty() {
                self.read_in(notation);
                let binding = self.bind(&self.takes);
                best = if binding.hits.len() > best.0.hits.len() {
                    (binding, notation)
                } else {
                    best
                };
            }
        }
        if best.1 != self.notation {
            self.read_in(best.1);
        }
        best.0
    }
}

impl Sitting for Paper<'_> {
    fn is_understood(&self) -> bool {
        self.bind(&self.takes).is_understood
    }

    fn closeness(&self) -> Closeness {
        let (binding, takes) = (self.bind(&self.takes), &self.takes);
        let (hits, lapses) = (binding.hits.len() as f64, binding.lapses.len() as f64);
        let is_exact = binding.is_understood && binding.lapses.is_empty();
        let spread = |dialogues: Vec<&Dialogue>| {
            let lengths = dialogues
                .iter()
                .map(|dialogue| marks::printed(dialogue).count());
            (lengths.clone().max().unwrap_or(0) - lengths.min().unwrap_or(0) + 1) as f64
        };
        let ours = spread(takes.iter().map(|take| &take.trial.dialogue).collect());
        let theirs = spread(takes.iter().map(|take| &take.attempt.dialogue).collect());
        Closeness {
            answers: if is_exact {
                1.0
            } else {
                hits / (hits + lapses).max(1.0)
            },
            reading: takes.iter().filter(|take| take.attempt.took_all).count() as f64
                / takes.len().max(1) as f64,
            growth: ours.min(theirs) / ours.max(theirs),
            is_exact,
        }
    }

    fn way_through(&mut self) -> io::Result<Option<Opening>> {
        let whole = self
            .takes
            .iter()
            .filter(|take| take.attempt.took_all && !take.trial.is_hidden());
        Ok(whole.min_by_key(|take| take.rank()).map(|take| {
            let typed = take
                .attempt
                .exchanges
                .iter()
                .filter(|exchange| !matches!(exchange, Exchange::Printed(_)));
            Opening {
                lines: typed.map(|exchange| exchange.text().into()).collect(),
                entropy: None,
            }
        }))
    }

    fn conclude(&mut self, blank: Submission) -> Result<Submission, NotRunnable> {
        let exercise = self.exercise();
        let own = exercise
            .trials_for(&self.entrant.code)
            .map_err(of_the_judge)?;
        let trials: Vec<Cow<'_, Trial>> = exercise
            .trials
            .iter()
            .map(Cow::Borrowed)
            .chain(own.into_iter().map(Cow::Owned))
            .collect();
        let binding = self.take_every(&trials)?;
        let runs = self.takes.iter().map(|Take { trial, attempt, .. }| Run {
            name: &trial.name,
            is_hidden: trial.is_hidden(),
            dialogue: &attempt.dialogue,
        });
        let expected = |take: usize| {
            self.is_aligned()
                .then(|| self.takes[take].trial.dialogue.clone())
        };
        let played = transcripts(&runs.collect::<Vec<_>>(), &binding, expected);
        self.judge(&binding, Submission { played, ..blank })
    }

    fn dialogues(&self) -> Dialogues {
        let recording = |(take, number): (&Take<'_>, usize)| {
            let (name, saved) = (
                &take.trial.name,
                Saved::of_exercise(take.attempt.dialogue.ending),
            );
            (
                format!("{number:02}-{name}.cast"),
                saved.write(name, &take.attempt.exchanges),
            )
        };
        self.takes.iter().zip(1..).map(recording).collect()
    }
}
