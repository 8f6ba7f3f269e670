//! The prompts of a solution, learnt from its examples, and answering them one by one.

use arbitro_base::{Text, text};

use super::domain::{Domain, Hand, Span};
use super::literals::Literals;
use super::pieces::{self, Piece};
use super::solution::{End, Run, Solution};
use crate::dialogue::{Dialogue, Step};
use crate::problem::Problem;
use crate::read::{Notation, words};

/// A drawn run that takes more lines than this is given up.
const LONGEST_RUN: usize = 60;

/// The words of a prompt, and its position where it has none.
type Wording = (Vec<String>, usize);

/// A place where something is typed.
pub struct Prompt {
    wording: Wording,
    /// As the solution first prints it.
    pub text: String,
    pub domain: Domain,
    /// What ends its loop, if that is unlike the other values.
    pub closing: Option<Domain>,
    /// The fewest and the most times that an example answers it without ending its loop.
    pub repeats: (usize, usize),
    /// The options that it lists and no example chooses.
    pub unchosen: Vec<String>,
    is_pause: bool,
}

pub struct Prompts {
    pub all: Vec<Prompt>,
    /// Whether a prompt with no words is told from another by its position, or only by being the first.
    is_positional: bool,
    code: words::Words,
}

/// A number of a run that may be changed.
#[derive(Clone, Copy)]
pub struct Dial<'a> {
    pub prompt: usize,
    pub line: usize,
    piece: usize,
    pub span: &'a Span,
    pub units: i64,
}

impl Dial<'_> {
    pub fn value(&self) -> f64 {
        self.span.value(self.units)
    }

    /// The lines with this number set to `units`.
    pub fn turned(&self, lines: &[String], units: i64) -> Vec<String> {
        let (mut lines, mut pieces): (_, Vec<Piece>) =
            (lines.to_vec(), pieces::split(&lines[self.line]));
        pieces[self.piece].text = self.span.show(units);
        lines[self.line] = pieces::joined(&pieces);
        lines
    }
}

pub fn last_line(step: &Step) -> &str {
    step.lines
        .iter()
        .rfind(|line| !line.is_blank())
        .map_or("", |line| line.text.trim())
}

/// The keys of the menu that a step prints: a figure or a letter, a sign, and then words.
fn options(step: &Step) -> Vec<String> {
    let mut keys = Vec::new();
    for line in &step.lines {
        for (three, at) in pieces::split(line.text.trim_start_matches([' ', '\t', '[', '(']))
            .windows(3)
            .zip(0..)
        {
            let is_marked = three[1]
                .text
                .trim_start()
                .starts_with(['.', ')', '-', ']', '='])
                || at == 0 && !line.is_prompt;
            let is_key = three[0].text.chars().count() == 1 && three[0].sort != pieces::Sort::Other;
            keys.extend(
                (is_key
                    && is_marked
                    && three[2].sort == pieces::Sort::Word
                    && three[2].text.len() > 1)
                    .then(|| three[0].text.clone()),
            );
        }
    }
    keys
}

impl Prompts {
    pub fn learn(
        solution: &Solution,
        literals: &Literals,
        examples: &[Run],
    ) -> Result<Prompts, Problem> {
        let is_positional = examples
            .iter()
            .all(|run| run.typed.len() == examples[0].typed.len());
        let mut prompts = Prompts {
            all: Vec::new(),
            is_positional,
            code: literals.words.clone(),
        };
        let mut wordings: Vec<Wording> = Vec::new();
        for wording in examples
            .iter()
            .flat_map(|run| (0..run.typed.len()).map(|at| prompts.wording(&run.dialogue, at)))
        {
            wordings.extend((!wordings.contains(&wording)).then_some(wording));
        }
        for wording in wordings {
            let answered = |run: &Run| {
                (0..run.typed.len())
                    .filter(|at| prompts.wording(&run.dialogue, *at) == wording)
                    .collect()
            };
            let places: Vec<(&Run, Vec<usize>)> = examples
                .iter()
                .map(|run| (run, answered(run)))
                .filter(|(_, at): &(_, Vec<_>)| !at.is_empty())
                .collect();
            let typed = |take: &dyn Fn(&[usize]) -> &[usize]| -> Vec<String> {
                places
                    .iter()
                    .flat_map(|(run, at)| take(at).iter().map(|at| run.typed[*at].clone()))
                    .collect()
            };
            let (all, earlier, last) = (
                typed(&|at| at),
                typed(&|at| &at[..at.len() - 1]),
                typed(&|at| &at[at.len() - 1..]),
            );
            // The last value ends a loop if the solution goes another way with an earlier one in its place.
            let mut ends_loop = false;
            if let Some((run, at)) = places.iter().find(|(_, at)| at.len() > 1) {
                let mut lines = run.typed.clone();
                lines[at[at.len() - 1]].clone_from(&run.typed[at[at.len() - 2]]);
                ends_loop = solution.run(&lines)?.end == End::Waiting;
            }
            let step = &places[0].0.dialogue.steps[places[0].1[0]];
            let offered = options(step);
            let is_menu = offered.len() > 1
                && 2 * all.iter().filter(|line| offered.contains(line)).count() > all.len();
            let asked = words::of_text(last_line(step));
            let is_named = |word: &str| {
                literals.has_string(word)
                    || words::of_text(word).iter().all(|word| asked.contains(word))
                        && word.len() <= 2
            };
            let learn = |lines: &[String]| {
                if is_menu {
                    Domain::one_of(lines.to_vec())
                } else {
                    Domain::learn(lines, &is_named)
                }
            };
            let counts = || {
                places
                    .iter()
                    .map(|(_, at)| at.len() - usize::from(ends_loop))
            };
            prompts.all.push(Prompt {
                text: last_line(step).into(),
                domain: learn(if ends_loop { &earlier } else { &all }),
                closing: ends_loop.then(|| learn(&last)),
                repeats: (counts().min().unwrap_or(0), counts().max().unwrap_or(0)),
                unchosen: offered
                    .into_iter()
                    .filter(|option| is_menu && !all.contains(option))
                    .collect(),
                is_pause: all.iter().all(String::is_empty),
                wording,
            });
        }
        Ok(prompts)
    }

    /// Sets a prompt's values outright. `name` is some of its words, or its number from 1.
    pub fn state(&mut self, name: &str, values: &[String]) -> Result<(), Text> {
        let wanted = words::of_text(name);
        let is_named = |(prompt, number): &(&mut Prompt, usize)| {
            name.trim() == number.to_string()
                || !wanted.is_empty() && wanted.iter().all(|word| prompt.wording.0.contains(word))
        };
        let known: Vec<String> = self
            .all
            .iter()
            .zip(1..)
            .map(|(prompt, number)| format!("{number} «{}»", prompt.text))
            .collect();
        let ends: Option<Vec<_>> = values
            .iter()
            .map(|value| {
                Some(
                    Notation::Point
                        .read("", value)
                        .filter(|(_, length)| *length == value.len())?
                        .0,
                )
            })
            .collect();
        let mut named = self.all.iter_mut().zip(1..).filter(is_named).peekable();
        if named.peek().is_none() || values.is_empty() {
            return Err(text!(
                "en `ranges`, `{name}` no es ninguna pregunta de la solución, o no tiene valores; escribe palabras de una de estas, o su número, y luego [mínimo, máximo]: {}",
                "under `ranges`, `{name}` is no prompt of the solution, or has no values; write words of one of these, or its number, and then [least, greatest]: {}",
                known.join(", ")
            ));
        }
        for (prompt, _) in named {
            prompt.domain = ends.as_ref().filter(|ends| ends.len() == 2).map_or_else(
                || Domain::one_of(values.to_vec()),
                |ends| Domain::between(ends),
            );
            prompt.unchosen.retain(|option| !values.contains(option));
        }
        Ok(())
    }

    /// The prompt at which line `at` of a dialogue is typed.
    fn wording(&self, dialogue: &Dialogue, at: usize) -> Wording {
        let mut asked = words::of_text(last_line(&dialogue.steps[at]));
        asked.retain(|word| self.code.contains(word) && word.starts_with(char::is_alphabetic));
        let position = if self.is_positional { at } else { at.min(1) };
        (asked.clone(), if asked.is_empty() { position } else { 0 })
    }

    pub fn find(&self, dialogue: &Dialogue, at: usize) -> Option<usize> {
        let wording = self.wording(dialogue, at);
        let same = self.all.iter().position(|prompt| prompt.wording == wording);
        // With no words at all, a loop may run longer than in any example.
        same.or_else(|| {
            self.all
                .iter()
                .rposition(|prompt| prompt.wording.0.is_empty() && wording.0.is_empty())
        })
    }

    /// Whether line `at` of a run is only the Enter that ends a pause.
    pub fn is_pause(&self, dialogue: &Dialogue, at: usize) -> bool {
        self.find(dialogue, at)
            .is_some_and(|prompt| self.all[prompt].is_pause)
    }

    /// A run that begins with `start`, and has drawn values from there on.
    pub fn drive(
        &self,
        solution: &Solution,
        start: &[String],
        hand: &mut Hand<'_>,
    ) -> Result<Run, Problem> {
        let length = |prompt: &Prompt, hand: &mut Hand<'_>| match prompt.repeats {
            (fewest, _) if hand.is_shortest => fewest.min(1),
            (fewest, most) => fewest + hand.rng.below(most + 3 - fewest),
        };
        let mut left: Vec<usize> = self.all.iter().map(|prompt| length(prompt, hand)).collect();
        solution.converse(None, |dialogue| {
            let at = Some(dialogue.moves()).filter(|at| *at < LONGEST_RUN.max(start.len()))?;
            let position = self.find(dialogue, at)?;
            let prompt = &self.all[position];
            let domain = prompt
                .closing
                .as_ref()
                .filter(|_| left[position] == 0)
                .unwrap_or(&prompt.domain);
            left[position] = left[position].saturating_sub(1);
            Some(start.get(at).cloned().unwrap_or_else(|| domain.draw(hand)))
        })
    }

    /// The numbers of a run that are inside their prompt's span, and end no loop.
    pub fn dials(&self, run: &Run) -> Vec<Dial<'_>> {
        let mut dials = self.numbers(run);
        dials.retain(|dial| dial.span.has(dial.units) && dial.span.low < dial.span.high);
        dials
    }

    /// Likewise, inside the span or not.
    pub fn numbers(&self, run: &Run) -> Vec<Dial<'_>> {
        let places: Vec<Option<usize>> = (0..run.typed.len())
            .map(|at| self.find(&run.dialogue, at))
            .collect();
        let mut dials = Vec::new();
        for (line, position) in places
            .iter()
            .enumerate()
            .filter_map(|(line, position)| Some((line, (*position)?)))
        {
            let (prompt, pieces) = (&self.all[position], pieces::split(&run.typed[line]));
            let is_last = !places[line + 1..].contains(&Some(position));
            let is_sentinel = is_last
                && prompt
                    .closing
                    .as_ref()
                    .is_some_and(|closing| closing.spans().all(|span| span.low == span.high));
            for piece in (0..pieces.len()).filter(|_| !is_sentinel) {
                let (Some(span), Some(amount)) =
                    (prompt.domain.span(&pieces, piece), pieces[piece].amount())
                else {
                    continue;
                };
                dials.push(Dial {
                    prompt: position,
                    line,
                    piece,
                    span,
                    units: span.units(amount.value),
                });
            }
        }
        dials
    }
}
