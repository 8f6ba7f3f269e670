//! Learning the assignment's own lines, by binding what its rules print as if they were a program.

use std::collections::BTreeMap;

use arbitro_base::{Criterion, Outcome, Rng, Value};
use arbitro_games::{Hypothesis, Plan, Start};

use super::expected::Graded;
use super::{Expected, Judge, Record};
use crate::bind::{House, figure};

/// With the built-in ones, enough games for every place to be seen on varied values.
const GENERATED_GAMES: u64 = 6;

/// What is known of a program that follows the assignment to the letter.
#[derive(Default)]
pub(super) struct Model {
    pub house: House,
    /// For each line with wording marks, the fact that it carries and how far below its first line.
    pub carried: BTreeMap<Graded, (&'static str, u32)>,
    /// The criteria that a game can put to the test under these rules.
    pub testable: Vec<&'static Criterion>,
}

impl Model {
    pub fn learn(judge: &Judge) -> Model {
        let (game, right) = (judge.game, Hypothesis::right(judge.options.clone()));
        let generated = (0..GENERATED_GAMES)
            .map(|number| Plan::new("", game.generate(&mut Rng::new(0, number), &judge.options)));
        let games = game.suite(&judge.options).into_iter().chain(generated);
        let (mut records, mut starts, mut graded) = (Vec::new(), Vec::new(), Vec::new());
        for (start, expected) in games.filter_map(|plan| play(judge, &plan, &right)) {
            records.push(judge.record(expected.dialogue));
            starts.push(start);
            graded.push(expected.graded);
        }
        let fit = judge.bind_with(
            &records.iter().collect::<Vec<&Record>>(),
            starts,
            &right,
            &House::default(),
        );
        let mut model = Model {
            testable: fit.binding.proven.clone(),
            ..Model::default()
        };
        let house = &mut model.house;
        house.places = fit
            .binding
            .places
            .iter()
            .map(|(fact, places)| (*fact, places.iter().copied().collect()))
            .collect();
        for (record, start) in records.iter().zip(&fit.starts) {
            house.prompts.extend(
                record
                    .replies
                    .iter()
                    .map(|reply| reply.prompt)
                    .filter(|prompt| *prompt != 0),
            );
            house.openers.extend(
                record
                    .replies
                    .iter()
                    .take(start.lead_lines.max(1))
                    .map(|reply| reply.prompt),
            );
        }
        for hit in &fit.binding.hits {
            let (step, reply) = (
                &records[hit.game].dialogue.steps[hit.step],
                &records[hit.game].replies[hit.step],
            );
            let Some(truth) = fit.truths[hit.game].get(hit.step - fit.starts[hit.game].lead_lines)
            else {
                continue;
            };
            let row = step
                .lines
                .iter()
                .position(|line| line.index == hit.spot.line)
                .map(|row| &reply.rows[row]);
            house.answers.extend(
                row.filter(|row| hit.fact.is_core && row.words > 1)
                    .map(|row| row.shape),
            );
            let mut height = 1;
            house.for_moves.extend(
                (hit.fact.is_core && hit.step > fit.starts[hit.game].lead_lines)
                    .then(|| records[hit.game].replies[hit.step - 1].prompt),
            );
            match truth
                .facts
                .iter()
                .find(|fact| fact.spec == hit.fact)
                .map(|fact| &fact.value)
            {
                Some(Value::Message(label))
                    if !matches!(truth.outcome, Outcome::Unfinished | Outcome::Aborted) =>
                {
                    house.endings.extend(row.map(|row| (row.shape, *label)));
                }
                Some(Value::Drawing { level, .. }) => {
                    let rows = figure(reply, step)
                        .into_iter()
                        .map(|(row, _)| row)
                        .collect();
                    height = house.figures.entry(*level).or_insert(rows).len() as u32;
                }
                Some(Value::OffScreen) => continue,
                _ => {}
            }
            for below in 0..height {
                if let Some(Some(name)) = graded[hit.game].get((hit.spot.line + below) as usize) {
                    model.carried.entry(*name).or_insert((hit.fact.id, below));
                }
            }
        }
        model
    }
}

fn play(judge: &Judge, plan: &Plan, right: &Hypothesis) -> Option<(Start, Expected)> {
    let (script, lines) = (
        judge.game.script(&plan.inputs, &judge.options).ok()?,
        judge.game.lines(plan, &judge.options, 0)?,
    );
    let typed: Vec<&str> = lines.iter().map(|line| &**line).collect();
    let seen: Vec<Option<&str>> = typed.iter().copied().map(Some).collect();
    let start = Start {
        setup: script.setup.clone(),
        ..judge
            .game
            .starts(&seen, &judge.options)
            .into_iter()
            .next()?
    };
    let expected = Expected::new(judge.game, &start, &typed[start.lead_lines..], right)?;
    Some((start, expected))
}
