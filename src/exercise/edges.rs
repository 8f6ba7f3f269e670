//! Edges: inputs on which a statement is often silent, so that a program may fairly differ from the solution.

use std::collections::BTreeSet;

use arbitro_base::{Rng, Text, text};

use super::domain::Hand;
use super::pieces;
use super::prompts::Dial;
use super::solution::{End, Run};
use super::{Exercise, Origin, Trial};
use crate::problem::Problem;
use crate::read::{Key, join};

/// An answer that changes and stays changed for so many values has crossed a limit, and is not just alternating.
const STEADY: i64 = 3;
/// How many numbers of a run are moved in search of a limit.
const MOST_DIALS: usize = 4;
const MOST_BASES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edge {
    /// A value that is written in the solution, or beside which its answer changes.
    At {
        prompt: usize,
        value: String,
    },
    /// A total or a result that is exactly a number written in the solution.
    Total(String),
    /// The answer changes here, at a point that depends on several values.
    Border,
    Tie,
    Shortest,
    /// A number with more figures than any example, where those have all sizes.
    Longest,
    /// A value that is written in the student's program.
    Theirs,
}

impl Exercise {
    /// An edge as the end of "It differs only…".
    pub fn describe(&self, edge: &Edge) -> Text {
        match edge {
            Edge::At { prompt, value } => {
                match self.prompts.all[*prompt].text.trim_end_matches([':', ' ']) {
                    asked if asked.is_empty() || self.prompts.all.len() == 1 => {
                        text!("con el valor {value}", "at the value {value}")
                    }
                    asked => text!(
                        "con el valor {value} en «{asked}»",
                        "at the value {value} for \"{asked}\""
                    ),
                }
            }
            Edge::Total(total) => {
                text!(
                    "cuando el total es exactamente {total}",
                    "where the total is exactly {total}"
                )
            }
            Edge::Border => text!(
                "justo donde cambia la respuesta",
                "right where the answer changes"
            ),
            Edge::Tie => text!(
                "con valores repetidos o empatados",
                "on repeated or tied values"
            ),
            Edge::Shortest => text!("con la lista más corta", "on the shortest list"),
            Edge::Longest => text!("con un número de diez cifras", "on a number of ten figures"),
            Edge::Theirs => {
                text!(
                    "con un valor que el programa trata aparte",
                    "on a value that the program singles out"
                )
            }
        }
    }

    /// Which branch the solution takes on some lines, whether or not they make a whole run.
    fn branch(&self, lines: &[String]) -> Result<Key, Problem> {
        let run = self.solution.run(lines)?;
        let ending = join(run.typed.len() as u64, u64::from(run.end == End::Exited));
        Ok(join(
            self.key
                .expect(&self.without_pauses(&run), &self.prompts)
                .behaviour,
            ending,
        ))
    }

    /// Whether the answer changes beside a dial's value, and is steady on both sides.
    fn is_limit(&self, lines: &[String], dial: &Dial<'_>) -> Result<bool, Problem> {
        let branch = |step: i64| {
            Some(dial.units + step)
                .filter(|units| dial.span.has(*units))
                .map(|units| self.branch(&dial.turned(lines, units)))
                .transpose()
        };
        let here = branch(0)?;
        for side in [1, -1] {
            let beyond = branch(side)?;
            if beyond.is_some() && beyond != here {
                // A branch for one value alone is a limit too.
                let is_lone = branch(-side)?.is_some_and(|behind| Some(behind) != here)
                    && self.literals.has_number(dial.value());
                let mut is_steady = true;
                for step in 1..STEADY {
                    is_steady = is_steady
                        && branch(side * (step + 1))?.is_none_or(|further| Some(further) == beyond);
                    is_steady = is_steady
                        && (is_lone
                            || branch(-side * step)?.is_none_or(|behind| Some(behind) == here));
                }
                if is_steady {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The edges that a trial stands on, the most telling first.
    pub fn edges_of(&self, trial: &Trial) -> Result<Vec<Edge>, Problem> {
        let (run, mut edges) = (&trial.run, Vec::new());
        let dials = self.prompts.dials(run);
        let is_written =
            |value: f64| self.literals.numbers.contains(&value) && !self.key.is_an_answer(value);
        for (dial, position) in dials.iter().zip(0..) {
            let at = Edge::At {
                prompt: dial.prompt,
                value: dial.span.show(dial.units),
            };
            let is_beside_written = [-1, 1]
                .iter()
                .any(|side| self.literals.has_number(dial.span.value(dial.units + side)));
            if is_written(dial.value()) {
                edges.push(at);
            } else if position < MOST_DIALS
                && self.has_branches
                && self.is_limit(&run.typed, dial)?
            {
                edges.push(
                    if is_beside_written
                        || self.literals.has_number(dial.value())
                        || dials.len() == 1
                    {
                        at
                    } else {
                        Edge::Border
                    },
                );
            }
        }
        for outlier in self
            .prompts
            .numbers(run)
            .iter()
            .filter(|dial| dial.span.outliers().any(|units| units == dial.units))
        {
            edges.push(if outlier.units == 0 {
                Edge::At {
                    prompt: outlier.prompt,
                    value: "0".into(),
                }
            } else {
                Edge::Longest
            });
        }
        // A solution that names a letter may compare words with it.
        for (line, at) in run.typed.iter().zip(0..).filter(|_| self.has_branches) {
            let initial: String = line
                .chars()
                .take(1)
                .filter(|letter| letter.is_alphabetic())
                .collect();
            let prompt = self
                .prompts
                .find(&run.dialogue, at)
                .filter(|prompt| self.prompts.all[*prompt].domain.takes_a_word());
            let is_named = !initial.is_empty() && self.literals.has_string(&initial);
            edges.extend(prompt.filter(|_| is_named).map(|prompt| Edge::At {
                prompt,
                value: format!("{initial}…"),
            }));
        }
        let values: Vec<f64> = dials.iter().map(Dial::value).collect();
        let sums = [
            values.iter().sum(),
            values.iter().filter(|value| **value > 0.0).sum(),
        ]
        .into_iter()
        .filter(|_| values.len() > 1);
        let totals = sums
            .chain(self.key.worked_out(&trial.expected))
            .filter(|total| *total > 2.0 && is_written(*total));
        edges.extend(totals.map(|total| Edge::Total(total.to_string())));
        let has_tied_words = |line: &String| {
            let lengths: Vec<usize> = pieces::words(line)
                .iter()
                .map(|word| word.chars().count())
                .collect();
            lengths.iter().collect::<BTreeSet<_>>().len() < lengths.len()
        };
        let repeats = |run: &Run| {
            let values: Vec<f64> = self.prompts.dials(run).iter().map(Dial::value).collect();
            values
                .iter()
                .enumerate()
                .any(|(at, value)| values[..at].contains(value))
        };
        // Where an example shows that ties have an answer of their own, they are what the exercise is about.
        let alike = || {
            self.trials
                .iter()
                .filter(|other| other.expected.behaviour == trial.expected.behaviour)
        };
        let is_the_point = alike().any(|other| other.origin == Origin::Teacher { hidden: false })
            && alike().all(|other| repeats(&other.run));
        let has_tie = repeats(run) && !is_the_point;
        edges.extend((has_tie || run.typed.iter().any(has_tied_words)).then_some(Edge::Tie));
        edges.extend(self.is_shortest(run).then_some(Edge::Shortest));
        edges.sort();
        edges.dedup();
        Ok(edges)
    }

    /// Whether a loop or a line has one item at most, where every example has more.
    fn is_shortest(&self, run: &Run) -> bool {
        self.prompts
            .all
            .iter()
            .enumerate()
            .any(|(position, prompt)| {
                let lines: Vec<&String> = (0..run.typed.len())
                    .filter(|at| self.prompts.find(&run.dialogue, *at) == Some(position))
                    .map(|at| &run.typed[at])
                    .collect();
                let is_lone = |line: &&String| {
                    pieces::split(line).len() == 1 && prompt.domain.shortest_list() > Some(1)
                };
                prompt.closing.is_some() && (1..=prompt.repeats.0.min(2)).contains(&lines.len())
                    || lines.iter().any(is_lone)
            })
    }

    /// Runs that are likely to stand on an edge, made from some that do not.
    pub(super) fn seek_edges(&self, bases: &[&Run], seed: u64) -> Result<Vec<Run>, Problem> {
        let mut inputs: Vec<Vec<String>> = Vec::new();
        for base in bases.iter().take(MOST_BASES) {
            let dials = self.prompts.dials(base);
            for dial in dials.iter().take(MOST_DIALS) {
                let rest: f64 = dials.iter().map(Dial::value).sum::<f64>() - dial.value();
                let written = self
                    .literals
                    .numbers
                    .iter()
                    .flat_map(|number| [*number, number - rest])
                    .map(|value| dial.span.units(value));
                let written: BTreeSet<i64> =
                    written.filter(|units| dial.span.has(*units)).collect();
                inputs.extend(
                    written
                        .iter()
                        .chain([&dial.span.low, &dial.span.high])
                        .map(|units| dial.turned(&base.typed, *units)),
                );
                let ends_loop = self.prompts.all[dial.prompt].closing.is_some();
                inputs.extend(
                    dial.span
                        .outliers()
                        .filter(|_| !ends_loop)
                        .map(|units| dial.turned(&base.typed, units)),
                );
                inputs.extend(
                    self.limits(&base.typed, dial, &written)?
                        .into_iter()
                        .map(|units| dial.turned(&base.typed, units)),
                );
            }
        }
        let mut runs = Vec::new();
        for (start, stream) in inputs.iter().zip(0..) {
            runs.push(self.prompts.drive(
                &self.solution,
                start,
                &mut Hand::new(&mut Rng::new(!seed, stream), None, false),
            )?);
        }
        let ties = (0..8).map(|pattern| (Some(pattern), false));
        for ((pattern, is_shortest), stream) in
            ties.chain([(None, true); 3]).zip(u64::from(u32::MAX)..)
        {
            runs.push(self.prompts.drive(
                &self.solution,
                &[],
                &mut Hand::new(&mut Rng::new(!seed, stream), pattern, is_shortest),
            )?);
        }
        Ok(runs)
    }

    /// The values of a dial on both sides of each change of answer.
    fn limits(
        &self,
        lines: &[String],
        dial: &Dial<'_>,
        written: &BTreeSet<i64>,
    ) -> Result<Vec<i64>, Problem> {
        let (span, mut found) = (dial.span, Vec::new());
        let branch = |units: i64| self.branch(&dial.turned(lines, units));
        let beside = written
            .iter()
            .flat_map(|units| [units - 1, *units, units + 1]);
        let even = (0..=4)
            .map(|part| span.low + (span.high - span.low) / 4 * part)
            .chain([span.high]);
        let points: Vec<i64> = beside
            .chain(even)
            .filter(|units| span.has(*units) && self.has_branches)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        for pair in points.windows(2) {
            let (mut low, mut high, first) = (pair[0], pair[1], branch(pair[0])?);
            if first == branch(high)? {
                continue;
            }
            while let Some(middle) = Some(low.midpoint(high))
                .filter(|middle| ![low, high].contains(middle) && span.has(*middle))
            {
                *if branch(middle)? == first {
                    &mut low
                } else {
                    &mut high
                } = middle;
            }
            found.extend([low, high]);
        }
        Ok(found)
    }
}
