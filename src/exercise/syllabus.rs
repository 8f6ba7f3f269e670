//! Learning an exercise, and choosing a small set of inputs that reaches every behaviour seen.

use std::collections::{BTreeMap, BTreeSet};

use arbitro_base::{Rng, text};

use super::domain::Hand;
use super::key::AnswerKey;
use super::literals::Literals;
use super::prompts::{Prompts, last_line};
use super::solution::{End, Run, Solution};
use super::{Brief, Edge, Exercise, Origin, Trial, setup, without_pauses};
use crate::dialogue::Dialogue;
use crate::problem::Problem;
use crate::read::Key;

/// How many inputs are drawn for each that is kept.
const DRAWS_PER_TRIAL: usize = 3;
/// However few are asked for, the facts are found from this many.
const FEWEST_DRAWS: usize = 90;
/// Drawing stops once the solution has hung on so many.
const MOST_HANGS: usize = 3;
/// How many inputs stand for each edge. Ties come in more arrangements.
const PER_EDGE: usize = 2;
const PER_TIE: usize = 8;
const MOST_EDGE_TRIALS: usize = 30;

fn learn_key<'r>(
    runs: impl Iterator<Item = &'r Run>,
    prompts: &Prompts,
    literals: &Literals,
) -> AnswerKey {
    let dialogues: Vec<Dialogue> = runs.map(|run| without_pauses(prompts, run)).collect();
    AnswerKey::learn(&dialogues.iter().collect::<Vec<_>>(), prompts, literals)
}

impl Exercise {
    /// `count` inputs are drawn from `seed`, besides the teacher's and the edges. A solution that
    /// `is_proven` has been seen not to be random.
    pub fn learn(
        solution: Solution,
        brief: &Brief,
        seed: u64,
        count: usize,
        is_proven: bool,
    ) -> Result<Exercise, Problem> {
        let named = brief.examples.iter().zip(1..).map(|(lines, number)| {
            setup::given_run(
                &solution,
                &text!("el ejemplo {number}", "example {number}"),
                lines,
            )
        });
        let examples: Vec<Run> = named.collect::<Result<_, _>>()?;
        if !is_proven {
            setup::rule_out_chance(&solution, &examples)?;
        }
        let named = brief.fixtures.iter().map(|fixture| {
            setup::given_run(
                &solution,
                &text!("el escenario `{}`", "the scenario `{}`", fixture.name),
                &fixture.input,
            )
        });
        let fixtures: Vec<Run> = named.collect::<Result<_, _>>()?;
        let literals = Literals::of(&solution.code);
        let mut prompts = Prompts::learn(&solution, &literals, &examples)?;
        for (name, values) in &brief.ranges {
            prompts.state(name, values)?;
        }
        let (mut drawn, mut others): (Vec<Run>, Vec<Run>) = Default::default();
        let mut seen: BTreeSet<Vec<String>> =
            examples.iter().map(|run| run.typed.clone()).collect();
        for number in 0..FEWEST_DRAWS.max(DRAWS_PER_TRIAL * count) as u64 {
            if others
                .iter()
                .filter(|run| matches!(run.end, End::Failed { is_slow: true, .. }))
                .count()
                >= MOST_HANGS
            {
                break;
            }
            let run = prompts.drive(
                &solution,
                &[],
                &mut Hand::new(&mut Rng::new(seed, number), None, false),
            )?;
            if seen.insert(run.typed.clone()) {
                if run.end == End::Exited {
                    &mut drawn
                } else {
                    &mut others
                }
                .push(run);
            }
        }
        let is_unreached = |run: &&Run| {
            run.end == End::Waiting && prompts.find(&run.dialogue, run.typed.len()).is_none()
        };
        let unreached: BTreeSet<String> = others
            .iter()
            .filter(is_unreached)
            .map(|run| last_line(run.dialogue.latest()).into())
            .collect();
        let failed = others
            .iter()
            .find(|run| matches!(run.end, End::Failed { .. }))
            .map(|run| run.typed.clone());
        let key = learn_key(examples.iter().chain(&drawn), &prompts, &literals);
        let mut exercise = Exercise {
            solution,
            key,
            trials: Vec::new(),
            prompts,
            literals,
            has_branches: false,
            unreached: unreached.into_iter().collect(),
            failed,
        };
        let behaviours = exercise.by(examples.iter().chain(&drawn), |trial| {
            trial.expected.behaviour
        });
        exercise.has_branches =
            behaviours.len() > 1 || exercise.key.has_flow && exercise.key.facts.is_empty();
        let bases: Vec<&Run> = behaviours
            .iter()
            .filter_map(|trials| trials.first())
            .map(|trial| &trial.run)
            .chain(&examples)
            .collect();
        let mut sought = exercise.seek_edges(&bases, seed)?;
        let mut seen: BTreeSet<Vec<String>> =
            examples.iter().map(|run| run.typed.clone()).collect();
        sought.retain(|run| run.end == End::Exited && seen.insert(run.typed.clone()));
        exercise.key = learn_key(
            examples
                .iter()
                .chain(&drawn)
                .chain(&sought)
                .chain(&fixtures),
            &exercise.prompts,
            &exercise.literals,
        );
        if exercise.key.criteria().is_empty() {
            return Err(setup::nothing_to_judge(
                &exercise.solution,
                !examples[0].typed.is_empty(),
            ));
        }
        let examples = examples.into_iter().zip(1..).map(|(run, number)| {
            exercise.trial(
                &format!("example-{number}"),
                Origin::Teacher { hidden: false },
                run,
            )
        });
        let fixtures = fixtures
            .into_iter()
            .zip(&brief.fixtures)
            .map(|(run, fixture)| {
                exercise.trial(
                    &fixture.name,
                    Origin::Teacher {
                        hidden: fixture.hidden,
                    },
                    run,
                )
            });
        let mut trials: Vec<Trial> = examples.chain(fixtures).collect();
        let ordinary = exercise.choose(&drawn, count);
        sought.retain(|run| ordinary.iter().all(|trial| trial.run.typed != run.typed));
        let chosen = ordinary.into_iter().chain(exercise.choose_edges(sought)?);
        let chosen: Vec<Trial> = chosen
            .zip(1..)
            .map(|(trial, number)| Trial {
                name: format!("generated-{number}"),
                ..trial
            })
            .collect();
        if !is_proven && !chosen.is_empty() {
            setup::rule_out_chance(
                &exercise.solution,
                &chosen
                    .iter()
                    .map(|trial| trial.run.clone())
                    .collect::<Vec<_>>(),
            )?;
        }
        trials.extend(chosen);
        Ok(Exercise { trials, ..exercise })
    }

    /// Runs as trials, grouped by `kind` in the order in which the kinds first come.
    fn by<'r>(
        &self,
        runs: impl Iterator<Item = &'r Run>,
        kind: impl Fn(&Trial) -> Key,
    ) -> Vec<Vec<Trial>> {
        let mut groups: Vec<Vec<Trial>> = Vec::new();
        for trial in runs.map(|run| self.trial("", Origin::Drawn, run.clone())) {
            match groups
                .iter_mut()
                .find(|group| kind(&group[0]) == kind(&trial))
            {
                Some(group) => group.push(trial),
                None => groups.push(vec![trial]),
            }
        }
        groups
    }

    /// The shortest of each behaviour, and then one of each in turn.
    fn choose(&self, drawn: &[Run], count: usize) -> Vec<Trial> {
        let mut groups = self.by(drawn.iter(), |trial| trial.region);
        for group in &mut groups {
            let shortest = (0..group.len())
                .min_by_key(|at| group[*at].length())
                .unwrap_or(0);
            group.swap(0, shortest);
        }
        let mut ranked: Vec<(usize, Trial)> = groups
            .into_iter()
            .flat_map(|group| group.into_iter().enumerate())
            .collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked
            .into_iter()
            .take(count)
            .map(|(_, trial)| trial)
            .collect()
    }

    fn choose_edges(&self, sought: Vec<Run>) -> Result<Vec<Trial>, Problem> {
        let (mut counts, mut chosen): (BTreeMap<Option<Edge>, usize>, _) =
            (BTreeMap::new(), Vec::new());
        for trial in sought
            .into_iter()
            .map(|run| self.trial("", Origin::Drawn, run))
        {
            let edges = self.edges_of(&trial)?;
            let edge = edges
                .iter()
                .find(|edge| **edge == Edge::Tie)
                .or(edges.first())
                .cloned();
            let most = if matches!(edge, Some(Edge::Tie | Edge::Border) | None) {
                PER_TIE
            } else {
                PER_EDGE
            };
            let rank = counts.entry(edge).or_default();
            chosen.extend((*rank < most).then_some((*rank * PER_TIE / most, trial)));
            *rank += 1;
        }
        chosen.sort_by_key(|(rank, _)| *rank);
        Ok(chosen
            .into_iter()
            .take(MOST_EDGE_TRIALS)
            .map(|(_, trial)| trial)
            .collect())
    }
}
