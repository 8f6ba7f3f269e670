//! Whole runs written out for a person to read, with what the judge read in each step.

use arbitro_base::Text;

use super::exhibit::joined;
use crate::bind::Binding;
use crate::dialogue::Dialogue;
use crate::results::{Played, Step};

/// How many runs are kept that went wrong, and how many that did not.
const MOST_OF_EACH: usize = 4;
const LONGEST_RUN: usize = 60;

/// One of the runs that a binding is of.
pub struct Run<'a> {
    pub name: &'a str,
    pub is_hidden: bool,
    pub dialogue: &'a Dialogue,
}

/// Some runs with a lapse, then some without. `expected` gives a run's right dialogue, if that is known.
pub fn transcripts(
    runs: &[Run<'_>],
    binding: &Binding,
    expected: impl Fn(usize) -> Option<Dialogue>,
) -> Vec<Played> {
    let (faulty, clean): (Vec<usize>, Vec<usize>) =
        (0..runs.len()).partition(|run| binding.lapses.iter().any(|lapse| lapse.game == *run));
    let chosen = [faulty, clean]
        .into_iter()
        .flat_map(|runs| runs.into_iter().take(MOST_OF_EACH));
    chosen
        .map(|run| transcript(run, &runs[run], binding, expected(run).as_ref()))
        .collect()
}

fn transcript(
    game: usize,
    run: &Run<'_>,
    binding: &Binding,
    expected: Option<&Dialogue>,
) -> Played {
    let step = |(position, step): (usize, &crate::dialogue::Step)| {
        let hits = binding
            .hits
            .iter()
            .filter(|hit| (hit.game, hit.step) == (game, position));
        let read = hits.filter_map(|hit| {
            let line = step.lines.iter().find(|line| line.index == hit.spot.line)?;
            let value = line
                .text
                .get(hit.spot.start as usize..hit.spot.end as usize)?
                .trim();
            (!value.is_empty())
                .then(|| Text::build(|lang| format!("{}: {value}", hit.fact.title.get(lang))))
        });
        Step {
            typed: step.typed.clone(),
            expected: expected
                .and_then(|expected| expected.steps.get(position))
                .map(|due| joined(&due.lines, None).0),
            actual: joined(&step.lines, None).0,
            wrong: binding.is_understood
                && binding
                    .lapses
                    .iter()
                    .any(|lapse| (lapse.game, lapse.step) == (game, position)),
            read: read.collect(),
            ..Step::default()
        }
    };
    let steps = run
        .dialogue
        .steps
        .iter()
        .take(LONGEST_RUN)
        .enumerate()
        .map(step);
    Played {
        name: run.name.into(),
        hidden: run.is_hidden,
        steps: steps.collect(),
    }
}
