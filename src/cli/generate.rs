//! `arbitro generate`.

use std::path::PathBuf;

use arbitro_base::Rng;

use super::console::{Console, Exit, Outcome, stop_on};
use super::rules::RuleOptions;
use crate::assignment::{GameTask, Subject, one_is_needed};
use crate::exercise::Exercise;
use crate::results::EXERCISE;
use crate::scenario::{Scenario, Script, to_json, to_yaml};
use crate::{audit, parallel};

const GAMES_PER_BATCH: u64 = 256;

/// Write valid scenarios that finish, aimed at the edges of the rules
#[derive(clap::Args)]
#[command(after_help = "Examples:
  arbitro generate GAME --count 20 --seed 7 > partidas.yaml
  arbitro generate GAME --count 1000000 --format json > partidas.jsonl
  arbitro generate GAME --cover > fixtures/fallos.yaml")]
pub struct Generate {
    /// A game, or an assignment file
    game: PathBuf,
    /// How many games
    #[arg(long, default_value_t = 10, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// Write instead a small suite that exposes every known fault, or the inputs that an exercise is graded on
    #[arg(long)]
    cover: bool,
    /// json is JSON Lines
    #[arg(long, default_value = "yaml")]
    format: Format,
    #[command(flatten)]
    rules: RuleOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Yaml,
    Json,
}

impl Generate {
    pub fn run(&self, console: &Console) -> Outcome {
        let mut assignment = self.rules.assignment(&self.game, console)?;
        match assignment.subject.clone() {
            Subject::Game(task) => self.write_games(task, assignment.seed, console),
            Subject::Parts(parts) => Err(one_is_needed(&parts).into()),
            Subject::Exercise(task) => {
                self.write_inputs(&assignment.learn(&task, &[])?, assignment.seed, console)
            }
        }
    }

    fn write_inputs(&self, exercise: &Exercise, seed: u64, console: &Console) -> Outcome {
        /// So many draws in a row that the solution cannot finish mean that it hardly ever will.
        const MOST_FAILURES: usize = 200;
        let write = |name: String, input: Vec<String>| {
            let script = Script {
                solution: Some(exercise.solution.path.display().to_string()),
                name,
                input,
            };
            console.write(match self.format {
                Format::Yaml => format!("---\n{}", script.to_yaml()),
                Format::Json => script.to_json(),
            })
        };
        if self.cover {
            let mut visible = exercise.trials.iter().filter(|trial| !trial.is_hidden());
            return visible
                .try_for_each(|trial| write(trial.name.clone(), trial.run.typed.clone()))
                .map(|()| Exit::Done);
        }
        // Other inputs than those of grading, so that they are worth having as fixtures.
        let mut draws = (1 << 32..).map(|number| exercise.draw(seed, number).transpose());
        for number in 1..=self.count {
            let drawn = draws
                .by_ref()
                .take(MOST_FAILURES)
                .flatten()
                .next()
                .transpose()?;
            let input = drawn.map_or_else(|| exercise.trials[0].run.typed.clone(), |run| run.typed);
            write(format!("{EXERCISE}-{seed}-{number}"), input)?;
        }
        Ok(Exit::Done)
    }

    fn write_games(
        &self,
        GameTask { game, options, .. }: GameTask,
        seed: u64,
        console: &Console,
    ) -> Outcome {
        let written = |scenario: Scenario<'_>| match self.format {
            Format::Yaml => format!("---\n{}", to_yaml(&scenario)),
            Format::Json => to_json(&scenario),
        };
        if self.cover {
            console.write(
                audit::cover(game, &options, seed)
                    .into_iter()
                    .map(written)
                    .collect::<String>(),
            )?;
            return Ok(Exit::Done);
        }
        let scenario = |number: u64| {
            let inputs = game.generate(&mut Rng::new(seed, number), &options);
            Scenario::new(
                game,
                Some(format!("{}-{seed}-{}", game.info().id, number + 1)),
                options.clone(),
                inputs,
            )
        };
        let batch = |start: u64| {
            (start..self.count.min(start.saturating_add(GAMES_PER_BATCH)))
                .map(scenario)
                .map(written)
                .collect::<String>()
        };
        let mut failure = None;
        let starts = (0..self.count).step_by(GAMES_PER_BATCH as usize);
        parallel::in_order(starts, console.jobs, 4 * console.jobs, batch, |text| {
            stop_on(console.write(text), &mut failure)
        });
        failure.map_or(Ok(Exit::Done), Err)
    }
}
