//! A teacher's own exercise: from a solution and a few examples to the inputs to try and the truth of each.
//!
//! ```text
//! examples ──prompts──▶ drawn inputs ──solution──▶ runs ──facts──▶ answer key ──edges──▶ trials
//! ```
//!
//! The solution stands where a game's rules stand. Programs are judged by the same reader and binder.

mod account;
mod codes;
mod domain;
mod edges;
mod facts;
mod key;
mod literals;
mod pieces;
mod prompts;
mod replay;
mod setup;
mod solution;
mod syllabus;
mod templates;

use std::path::PathBuf;

use arbitro_base::Rng;

pub use account::Account;
pub use codes::is_abbreviation;
pub use edges::Edge;
pub use key::FLOW;
pub use replay::Solutions;
pub use setup::{fault, listed};
pub use solution::{ENTROPY, End, Run, Solution, digest_of, files};

use self::domain::Hand;
use self::key::{AnswerKey, Expectation};
use self::literals::Literals;
use self::prompts::Prompts;
use crate::dialogue::{Dialogue, Ending};
use crate::problem::Problem;
use crate::read::{Key, join};
use crate::recording::{Exchange, Transcriber};

/// What a teacher says about an exercise.
#[derive(Clone, Debug, Default)]
pub struct Brief {
    pub solution: PathBuf,
    /// The lines of each run. Never empty.
    pub examples: Vec<Vec<String>>,
    /// The values of some prompts, by their words or their number.
    pub ranges: Vec<(String, Vec<String>)>,
    pub fixtures: Vec<Fixture>,
}

#[derive(Clone, Debug)]
pub struct Fixture {
    pub name: String,
    pub input: Vec<String>,
    pub hidden: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// An example or a fixture.
    Teacher {
        hidden: bool,
    },
    Drawn,
    /// Made from a value that is written in the program under test.
    Program,
}

/// One input, and what the solution does with it.
#[derive(Clone)]
pub struct Trial {
    /// Fit for a file name.
    pub name: String,
    pub origin: Origin,
    pub run: Run,
    /// The run without its pauses, which a student need not have.
    pub dialogue: Dialogue,
    /// The lines of that dialogue.
    pub lines: Vec<String>,
    pub expected: Expectation,
    /// The same for inputs that count as one of the solution's behaviours in a mark.
    pub region: Key,
}

impl Trial {
    pub fn is_hidden(&self) -> bool {
        self.origin == Origin::Teacher { hidden: true }
    }

    /// The fewer lines and the less typing, the lower.
    pub fn length(&self) -> (usize, usize) {
        (self.lines.len(), self.lines.iter().map(String::len).sum())
    }
}

pub struct Exercise {
    pub solution: Solution,
    pub key: AnswerKey,
    /// The examples, the fixtures, and then the drawn inputs.
    pub trials: Vec<Trial>,
    prompts: Prompts,
    literals: Literals,
    /// Whether the solution answers some inputs in other words than others, or asks for more.
    has_branches: bool,
    /// The prompts that drawn inputs reached and no example does, and an input on which the solution fails.
    unreached: Vec<String>,
    failed: Option<Vec<String>>,
}

impl Exercise {
    fn without_pauses(&self, run: &Run) -> Dialogue {
        without_pauses(&self.prompts, run)
    }

    pub fn trial(&self, name: &str, origin: Origin, run: Run) -> Trial {
        let dialogue = self.without_pauses(&run);
        let expected = self.key.expect(&dialogue, &self.prompts);
        let values: Vec<f64> = self
            .prompts
            .dials(&run)
            .iter()
            .map(|dial| dial.value())
            .collect();
        // A formula may change past a limit with no change of words.
        let total: f64 = values.iter().filter(|value| **value > 0.0).sum();
        let passed = self
            .literals
            .numbers
            .iter()
            .filter(|number| **number > 100.0 && total > **number)
            .count();
        let region = join(
            join(expected.behaviour, passed as u64),
            values.iter().any(|value| *value < 0.0).into(),
        );
        let lines = dialogue.steps[1..]
            .iter()
            .filter_map(|step| step.typed.clone())
            .collect();
        Trial {
            name: name.into(),
            origin,
            run,
            dialogue,
            lines,
            expected,
            region,
        }
    }

    /// The trial of some lines, if the solution takes exactly those and says nothing unheard of.
    pub fn try_lines(&self, lines: &[String], origin: Origin) -> Result<Option<Trial>, Problem> {
        Ok(self
            .solution
            .complete(lines)?
            .map(|run| self.trial("input", origin, run))
            .filter(|trial| !trial.expected.is_new))
    }

    pub fn solution_has(&self, word: &str) -> bool {
        self.literals.words.contains(word)
    }

    /// Whether each loop of a trial has some item, and each line was typed at a prompt that takes the like.
    pub fn is_in_span(&self, trial: &Trial) -> bool {
        let run = &trial.run;
        let places: Vec<Option<usize>> = (0..run.typed.len())
            .map(|at| self.prompts.find(&run.dialogue, at))
            .collect();
        let fits = |(at, place): (usize, &Option<usize>)| {
            let Some(prompt) = place.map(|place| &self.prompts.all[place]) else {
                return false;
            };
            let is_empty_loop = prompt.closing.is_some()
                && prompt.repeats.0 > 0
                && places.iter().filter(|other| *other == place).count() == 1;
            !is_empty_loop
                && [&prompt.domain]
                    .into_iter()
                    .chain(&prompt.closing)
                    .any(|domain| domain.has(&run.typed[at]))
        };
        places.iter().enumerate().all(fits)
    }

    /// The drawn run numbered `number` of `seed`, if the solution finishes it.
    pub fn draw(&self, seed: u64, number: u64) -> Result<Option<Run>, Problem> {
        let run = self.prompts.drive(
            &self.solution,
            &[],
            &mut Hand::new(&mut Rng::new(seed, number), None, false),
        )?;
        Ok(Some(run).filter(|run| run.end == End::Exited))
    }

    /// The words of the prompt at which line `at` of a trial is typed.
    pub fn prompt<'t>(&self, trial: &'t Trial, at: usize) -> &'t str {
        prompts::last_line(&trial.dialogue.steps[at])
    }

    /// Inputs like the first example, with the values that a program's own `code` names.
    pub fn trials_for(&self, code: &str) -> Result<Vec<Trial>, Problem> {
        const MOST: usize = 8;
        let theirs = Literals::of(code);
        let Some(base) = self
            .trials
            .iter()
            .filter(|trial| !trial.is_hidden())
            .min_by_key(|trial| (trial.lines.len() < 2, trial.length()))
        else {
            return Ok(Vec::new());
        };
        let (typed, mut inputs) = (&base.run.typed, Vec::new());
        for dial in self.prompts.dials(&base.run).iter().take(3) {
            let units = theirs
                .numbers
                .iter()
                .filter(|number| !self.literals.has_number(**number))
                .map(|number| dial.span.units(*number));
            inputs.extend(
                units
                    .filter(|units| dial.span.has(*units) && self.has_branches)
                    .map(|units| dial.turned(typed, units)),
            );
        }
        // A word that opens a loop's way out must be the solution's too.
        let is_guarded = |at: &usize| {
            self.prompts
                .find(&base.run.dialogue, *at)
                .is_some_and(|prompt| self.prompts.all[prompt].domain.takes_a_word())
        };
        if let Some(at) = (0..typed.len())
            .find(is_guarded)
            .filter(|_| self.key.facts.is_empty())
        {
            let is_word = |text: &&String| {
                text.chars().count() > 2
                    && text.chars().all(char::is_lowercase)
                    && !self.literals.has_string(text)
            };
            inputs.extend(
                theirs.strings.iter().filter(is_word).map(|word| {
                    [&typed[..at], std::slice::from_ref(word), &typed[at + 1..]].concat()
                }),
            );
        }
        inputs.retain(|input| self.trials.iter().all(|trial| trial.run.typed != *input));
        inputs
            .iter()
            .take(MOST)
            .filter_map(|input| self.try_lines(input, Origin::Program).transpose())
            .collect()
    }

    /// Shorter inputs like a trial's: with a line less, a line and one off their count, or a word less.
    pub fn shortened(&self, trial: &Trial) -> Vec<Vec<String>> {
        let typed = &trial.run.typed;
        let without = |lines: &[String], gone: std::ops::Range<usize>| {
            [&lines[..gone.start], &lines[gone.end..]].concat()
        };
        let mut inputs = Vec::new();
        for length in (1..=3).rev().filter(|_| self.key.has_flow) {
            inputs.extend((length..typed.len()).map(|end| without(typed, end - length..end)));
        }
        for count in self
            .prompts
            .dials(&trial.run)
            .iter()
            .take(2)
            .filter(|dial| self.key.has_flow && dial.span.has(dial.units - 1))
        {
            let fewer = count.turned(typed, count.units - 1);
            inputs.extend((count.line + 1..typed.len()).map(|at| without(&fewer, at..at + 1)));
        }
        for (at, line) in typed.iter().enumerate() {
            let is_list = self
                .prompts
                .find(&trial.run.dialogue, at)
                .is_some_and(|prompt| self.prompts.all[prompt].domain.shortest_list().is_some());
            let pieces = pieces::split(line);
            for start in (0..pieces.len().saturating_sub(1)).filter(|_| is_list) {
                let shorter = pieces::joined(&[&pieces[..start], &pieces[start + 2..]].concat());
                inputs.push([&typed[..at], &[shorter], &typed[at + 1..]].concat());
            }
        }
        inputs
    }
}

fn without_pauses(prompts: &Prompts, run: &Run) -> Dialogue {
    if !(0..run.typed.len()).any(|at| prompts.is_pause(&run.dialogue, at)) {
        return run.dialogue.clone();
    }
    let (mut transcriber, mut at) = (Transcriber::default(), 0..);
    for exchange in &run.exchanges {
        let is_pause = matches!(exchange, Exchange::Move { .. })
            && at
                .next()
                .is_some_and(|at| prompts.is_pause(&run.dialogue, at));
        transcriber.add(
            &if is_pause {
                Exchange::Aside(String::new())
            } else {
                exchange.clone()
            },
            0,
        );
    }
    transcriber.finish(Ending::Exited).0
}
