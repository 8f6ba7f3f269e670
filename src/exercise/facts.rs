//! Finding the facts in a solution's runs: what varies with the input, and does not merely repeat it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use arbitro_base::Item;

use super::pieces;
use super::templates::{Answer, Cell, Said, Template, Templates};
use crate::dialogue::Line;

/// The prompt that was answered, the next one, and the option last chosen.
pub type Context = (Option<usize>, Option<usize>, Option<String>);

/// A run of the solution that has been taken apart.
pub struct Sample {
    pub typed: Vec<String>,
    pub answers: Vec<Answer>,
    /// One for each answer.
    pub contexts: Vec<Context>,
}

/// Where a value is printed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub template: Template,
    pub hole: (usize, usize),
    /// None for the whole hole.
    pub column: Option<usize>,
}

#[derive(Clone, Debug)]
pub enum Source {
    /// A number, in any one of some lines.
    Amount(Vec<Address>),
    Series(Address),
    /// Which of some lines is printed, at some points of the dialogue.
    Verdict {
        lines: Vec<Template>,
        contexts: BTreeSet<Context>,
    },
    /// The drawn lines, other than these.
    Figure {
        frame: BTreeSet<String>,
    },
    /// Every word, in a program that prints nothing else.
    Everything,
}

impl Address {
    pub fn rows<'a>(&self, answer: &'a Answer) -> impl Iterator<Item = (&'a Said, &'a [Cell])> {
        answer
            .said
            .iter()
            .filter(|said| said.template == self.template)
            .map(|said| {
                let cells = said
                    .holes
                    .iter()
                    .find(|hole| hole.position == self.hole)
                    .map_or(&[][..], |hole| &hole.cells);
                (
                    said,
                    self.column.map_or(cells, |column| {
                        cells.get(column..=column).unwrap_or_default()
                    }),
                )
            })
    }

    pub fn cells<'a>(&self, answer: &'a Answer) -> Vec<&'a Cell> {
        self.rows(answer).flat_map(|(_, cells)| cells).collect()
    }

    /// Each reply that has a value here: its run, its step and the values.
    fn seen<'a>(&self, samples: &'a [Sample]) -> Vec<(&'a Sample, usize, Vec<&'a Cell>)> {
        let replies = samples.iter().flat_map(|sample| {
            sample
                .answers
                .iter()
                .enumerate()
                .map(move |(step, answer)| (sample, step, answer))
        });
        replies
            .map(|(sample, step, answer)| (sample, step, self.cells(answer)))
            .filter(|(.., cells)| !cells.is_empty())
            .collect()
    }
}

pub fn number(cell: &Cell) -> Option<f64> {
    if let Item::Number(amount) = cell.item {
        Some(amount.value)
    } else {
        None
    }
}

fn written(cell: &Cell) -> String {
    match &cell.item {
        Item::Number(amount) => amount.value.to_string(),
        Item::Word(word) => word.clone(),
    }
}

/// The values of some typed lines, as `written` gives them.
fn given(lines: &[String]) -> Vec<String> {
    let pieces = lines
        .iter()
        .flat_map(|line| pieces::split(line))
        .filter(|piece| piece.sort != pieces::Sort::Other);
    pieces
        .map(|piece| {
            piece
                .amount()
                .map_or(piece.text, |amount| amount.value.to_string())
        })
        .collect()
}

/// What is at an address, for the purpose of choosing the facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Nature {
    Computed,
    /// The number of a row or of a turn.
    Counter,
    Echo,
    Constant,
}

fn nature(address: &Address, samples: &[Sample]) -> Nature {
    let seen = address.seen(samples);
    let texts = |cells: &[&Cell]| cells.iter().map(|cell| written(cell)).collect::<Vec<_>>();
    let always = |holds: &dyn Fn(&Sample, usize, &[String]) -> bool| {
        seen.iter()
            .all(|(sample, step, cells)| holds(sample, *step, &texts(cells)))
    };
    let repeats = |shown: &[String], typed: &[String]| {
        !typed.is_empty() && shown.chunks(typed.len()).all(|chunk| chunk == typed)
    };
    let has_words = seen
        .iter()
        .flat_map(|(.., cells)| cells)
        .any(|cell| number(cell).is_none());
    let most = samples
        .iter()
        .map(|sample| given(&sample.typed).len())
        .max()
        .unwrap_or(0);
    let latest = |sample: &Sample, step: usize| given(&sample.typed[step.saturating_sub(1)..step]);
    let is_echo = always(&|sample, step, shown| repeats(shown, &latest(sample, step)))
        || (0..most).any(|at| {
            always(&|sample, _, shown| repeats(shown, &given(sample.typed.get(at..=at).unwrap_or_default())))
                || !has_words && always(&|sample, _, shown| repeats(shown, given(&sample.typed).get(at..=at).unwrap_or_default()))
        })
        // The whole list, without its count or its sentinel.
        || [(0, 0), (1, 0), (0, 1)].into_iter().any(|(before, after)| {
            always(&|sample, _, shown| given(&sample.typed).get(before..).is_some_and(|typed| typed.len() == shown.len() + after && typed.starts_with(shown)))
                && seen.iter().any(|(.., cells)| cells.len() > 1)
        });
    let counts = |from: usize| {
        let in_rows = address.column.is_some() && seen.iter().any(|(.., cells)| cells.len() > 1);
        in_rows
            && always(&|_, _, shown| {
                shown
                    .iter()
                    .zip(from..)
                    .all(|(shown, number)| *shown == number.to_string())
            })
            || seen.len() > samples.len()
                && always(&|_, step, shown| shown == [(step + from).to_string()])
    };
    match () {
        () if is_echo => Nature::Echo,
        () if counts(0) || counts(1) => Nature::Counter,
        () if seen
            .iter()
            .all(|(.., cells)| texts(cells) == texts(&seen[0].2)) =>
        {
            Nature::Constant
        }
        () => Nature::Computed,
    }
}

/// Every address, in the order in which the solution prints them, and whether it holds a series.
fn addresses(samples: &[Sample], templates: &Templates) -> Vec<(Address, bool)> {
    let mut holes: Vec<Address> = Vec::new();
    for said in samples
        .iter()
        .flat_map(|sample| &sample.answers)
        .flat_map(|answer| &answer.said)
    {
        for hole in &said.holes {
            let address = Address {
                template: said.template.clone(),
                hole: hole.position,
                column: None,
            };
            holes.extend((!holes.contains(&address)).then_some(address));
        }
    }
    let columns = |hole: Address| {
        let rows: Vec<(&Sample, &[Cell])> = samples
            .iter()
            .flat_map(|sample| {
                sample
                    .answers
                    .iter()
                    .flat_map(|answer| hole.rows(answer))
                    .map(move |(_, cells)| (sample, cells))
            })
            .collect();
        let (width, is_repeated) = (rows[0].1.len(), templates.repeated.contains(&hole.template));
        let is_numeric = rows
            .iter()
            .flat_map(|(_, cells)| *cells)
            .all(|cell| number(cell).is_some());
        // What was typed, in another order, is a series however short.
        let is_reordered = width > 1
            && !is_repeated
            && rows.iter().all(|(sample, cells)| {
                cells
                    .iter()
                    .all(|cell| given(&sample.typed).contains(&written(cell)))
            });
        let has_columns = rows.iter().all(|(_, cells)| cells.len() == width)
            && is_numeric
            && (width < 4 || is_repeated && width < 6);
        let split = (0..width).map(|column| {
            (
                Address {
                    column: Some(column),
                    ..hole.clone()
                },
                is_repeated,
            )
        });
        let has_echo = || {
            split
                .clone()
                .any(|(column, _)| nature(&column, samples) == Nature::Echo)
        };
        if has_columns && (!is_reordered || has_echo()) {
            split.collect()
        } else {
            vec![(hole, true)]
        }
    };
    holes.into_iter().flat_map(columns).collect()
}

/// The sets of lines of which a reply has one or another.
fn verdicts(samples: &[Sample], templates: &Templates) -> Vec<Source> {
    let mut replies: BTreeMap<&Context, Vec<&Answer>> = BTreeMap::new();
    for sample in samples {
        sample
            .contexts
            .iter()
            .zip(&sample.answers)
            .for_each(|(context, answer)| replies.entry(context).or_default().push(answer));
    }
    let mut found: BTreeMap<Vec<Template>, BTreeSet<Context>> = BTreeMap::new();
    for (context, answers) in replies {
        let mut lines: Vec<(&Template, Vec<bool>)> = Vec::new();
        for template in answers
            .iter()
            .flat_map(|answer| &answer.said)
            .map(|said| &said.template)
        {
            let presence: Vec<bool> = answers
                .iter()
                .map(|answer| answer.said.iter().any(|said| said.template == *template))
                .collect();
            let is_message = !template.0.is_empty()
                && !templates.repeated.contains(template)
                && presence.contains(&false);
            // Lines that always come together are one message.
            lines.extend(
                (is_message && lines.iter().all(|(_, other)| *other != presence))
                    .then_some((template, presence)),
            );
        }
        let mut groups: Vec<(Vec<Template>, Vec<bool>)> = Vec::new();
        for (template, presence) in lines {
            let is_apart = |taken: &Vec<bool>| {
                taken
                    .iter()
                    .zip(&presence)
                    .all(|(one, other)| !(one & other))
            };
            match groups.iter_mut().find(|(_, taken)| is_apart(taken)) {
                Some((group, taken)) => {
                    group.push(template.clone());
                    taken
                        .iter_mut()
                        .zip(presence)
                        .for_each(|(taken, is_there)| *taken |= is_there);
                }
                None => groups.push((vec![template.clone()], presence)),
            }
        }
        // A line that comes with some messages of a verdict, and never with the others, tells nothing more.
        let class = |group: &[Template], answer: &Answer| {
            group
                .iter()
                .position(|line| answer.said.iter().any(|said| said.template == *line))
        };
        let follows = |group: &[Template], other: &[Template]| {
            let pairs: BTreeSet<_> = answers
                .iter()
                .map(|answer| (class(other, answer), class(group, answer)))
                .collect();
            other.len() > group.len()
                && pairs.len()
                    == pairs
                        .iter()
                        .map(|pair| pair.0)
                        .collect::<BTreeSet<_>>()
                        .len()
        };
        for (group, _) in groups
            .iter()
            .filter(|(group, _)| !groups.iter().any(|(other, _)| follows(group, other)))
        {
            let mut group = group.clone();
            group.sort();
            found.entry(group).or_default().insert(context.clone());
        }
    }
    found
        .into_iter()
        .map(|(lines, contexts)| Source::Verdict { lines, contexts })
        .collect()
}

/// Whether a constant in a message is the limit at which that message begins or ends.
fn is_threshold(address: &Address, samples: &[Sample]) -> bool {
    let seen = address.seen(samples);
    let Some(constant) = number(seen[0].2[0]) else {
        return true;
    };
    let typed: Vec<Vec<f64>> = seen
        .iter()
        .map(|(sample, ..)| pieces::numbers(&sample.typed))
        .collect();
    (0..typed[0].len()).any(|at| {
        let values = || typed.iter().filter_map(|numbers| numbers.get(at).copied());
        let (least, most) = (
            values().fold(f64::MAX, f64::min),
            values().fold(f64::MIN, f64::max),
        );
        (least - 1.0..=least).contains(&constant) || (most..=most + 1.0).contains(&constant)
    })
}

pub fn figure<'a>(answer: &'a Answer, frame: &BTreeSet<String>) -> Vec<&'a Line> {
    answer
        .drawn
        .iter()
        .filter(|line| !frame.contains(&line.text))
        .collect()
}

fn find_figure(samples: &[Sample], fewest_rows: usize) -> Option<Source> {
    let drawn = |sample: &Sample| {
        sample
            .answers
            .iter()
            .flat_map(|answer| &answer.drawn)
            .map(|line| line.text.clone())
            .collect::<Vec<_>>()
    };
    let is_frame = |text: &String| {
        samples.len() > 1
            && text.trim().len() > 9
            && samples.iter().all(|sample| drawn(sample).contains(text))
    };
    let frame: BTreeSet<String> = drawn(&samples[0]).into_iter().filter(is_frame).collect();
    let is_tall = |answer: &Answer| {
        figure(answer, &frame)
            .chunk_by(|one, next| one.index + 1 == next.index)
            .any(|rows| rows.len() >= fewest_rows)
    };
    let figures: BTreeSet<Vec<&String>> = samples
        .iter()
        .flat_map(|sample| &sample.answers)
        .map(|answer| {
            figure(answer, &frame)
                .iter()
                .map(|line| &line.text)
                .collect::<Vec<_>>()
        })
        .filter(|rows| !rows.is_empty())
        .collect();
    let varies = samples[0].typed.is_empty() || figures.len() > 1;
    (varies
        && samples
            .iter()
            .flat_map(|sample| &sample.answers)
            .any(is_tall))
    .then_some(Source::Figure { frame })
}

/// Whether any line has a value that is worked out.
pub fn has_values(samples: &[Sample], templates: &Templates) -> bool {
    addresses(samples, templates)
        .iter()
        .any(|(address, _)| nature(address, samples) == Nature::Computed)
}

/// `is_written` tells the numbers that stand in the solution's source.
pub fn find(
    samples: &[Sample],
    templates: &Templates,
    has_flow: bool,
    is_written: &dyn Fn(f64) -> bool,
) -> Vec<Source> {
    let (verdicts, has_input) = (verdicts(samples, templates), !samples[0].typed.is_empty());
    let group_of = |template: &Template| {
        verdicts.iter().position(
            |verdict| matches!(verdict, Source::Verdict { lines, .. } if lines.contains(template)),
        )
    };
    let all: Vec<(Address, bool, Nature)> = addresses(samples, templates)
        .into_iter()
        .map(|(address, is_series)| (address.clone(), is_series, nature(&address, samples)))
        .collect();
    let source = |address: &Address, is_series: bool| {
        if is_series {
            Source::Series(address.clone())
        } else {
            Source::Amount(vec![address.clone()])
        }
    };
    let is_fact = |(address, is_series, nature): &&(Address, bool, Nature)| {
        let seen = address.seen(samples);
        // Rows that only count, or only repeat the input, still have to come so many times.
        let fellows = all
            .iter()
            .filter(|(other, ..)| other.template == address.template);
        let variety = |other: &Address| {
            other
                .seen(samples)
                .iter()
                .map(|(.., cells)| {
                    cells
                        .iter()
                        .map(|cell| written(cell))
                        .collect::<BTreeSet<_>>()
                        .len()
                })
                .max()
        };
        let rank = |(other, _, nature): &&(Address, bool, Nature)| {
            (
                has_input.then_some(*nature),
                Reverse(variety(other)),
                *nature == Nature::Counter,
            )
        };
        let is_best = templates.repeated.contains(&address.template)
            && fellows
                .min_by_key(rank)
                .is_some_and(|best| best.0 == *address);
        match nature {
            Nature::Computed => true,
            Nature::Constant if !has_input && !is_series => {
                !number(seen[0].2[0]).is_some_and(is_written)
            }
            Nature::Constant if !has_input && !templates.repeated.contains(&address.template) => {
                true
            }
            Nature::Constant if !is_series => {
                group_of(&address.template).is_some() && !is_threshold(address, samples)
            }
            _ => {
                is_best
                    && (!has_input
                        || seen
                            .iter()
                            .any(|(.., cells)| cells.len() != seen[0].2.len()))
            }
        }
    };
    let kept: Vec<_> = all.iter().filter(is_fact).collect();
    let is_only = |address: &Address| {
        kept.iter()
            .filter(|(other, ..)| other.template == address.template)
            .count()
            == 1
    };
    let mut sources: Vec<Source> = Vec::new();
    for (address, is_series, _) in &kept {
        // The one number of each of a verdict's messages is the same fact.
        let is_fellow = |other: &Address| {
            !is_series
                && is_only(address)
                && is_only(other)
                && group_of(&other.template)
                    .is_some_and(|group| Some(group) == group_of(&address.template))
        };
        match sources
            .iter_mut()
            .find(|source| matches!(source, Source::Amount(others) if is_fellow(&others[0])))
        {
            Some(Source::Amount(others)) => others.push(address.clone()),
            _ => sources.push(source(address, *is_series)),
        }
    }
    let is_bare = sources.is_empty() && verdicts.is_empty();
    sources.extend(find_figure(samples, if is_bare { 1 } else { 2 }));
    sources.splice(..0, verdicts.iter().cloned());
    if sources.is_empty() {
        let echoes = all
            .iter()
            .filter(|(.., nature)| *nature == Nature::Echo && samples.len() > 1);
        // After a loop, saying something back is a courtesy. Within one, it is the exercise.
        let echoes = echoes.filter(|(address, ..)| {
            !has_flow
                || address
                    .seen(samples)
                    .iter()
                    .any(|(sample, step, _)| *step < sample.typed.len())
                    && address.template.0.len() < 3
        });
        sources.extend(
            echoes
                .filter(|(address, ..)| {
                    address
                        .seen(samples)
                        .windows(2)
                        .any(|pair| pair[0].2[0].item != pair[1].2[0].item)
                })
                .map(|(address, is_series, _)| source(address, *is_series)),
        );
        sources.extend(
            (!has_input && !samples[0].answers[0].said.is_empty()).then_some(Source::Everything),
        );
    }
    sources
}
