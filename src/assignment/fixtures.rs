//! Loading a teacher's scenarios of one game.

use std::path::PathBuf;

use arbitro_base::text;
use arbitro_games::{Game, Inputs, Options, Output};

use crate::batches::{self, Item};
use crate::problem::Problem;
use crate::replay::{View, replay};
use crate::scenario::{Chunk, Scenario};

/// A teacher's game, as it is played against a program.
pub struct Fixture {
    pub name: String,
    pub inputs: Inputs<'static>,
    pub hidden: bool,
}

/// The scenarios of `game` under `paths`, each with a name, and with `options` wherever it sets none
/// of its own. Those of other games are passed over. Any bad one fails the lot, since marks depend on them.
pub fn load_scenarios(
    paths: &[PathBuf],
    game: &'static dyn Game,
    options: &Options,
) -> Result<Vec<Scenario<'static>>, Problem> {
    let (mut scenarios, mut problem) = (Vec::new(), None);
    for batch in batches::under(paths) {
        batch.for_each(|item| {
            let loaded = match item {
                Item::Scenarios(chunk) => load_chunk(&chunk, game, options, &mut scenarios),
                Item::Skipped => Ok(()),
                Item::Recording(source, _) if source.is_found => Ok(()),
                Item::Recording(source, _) => Err(Problem::in_file(source.label(), text!(
                    "no es un escenario; si es una grabación, conviértela con `arbitro replay --format yaml`",
                    "this is not a scenario; if it is a recording, convert it with `arbitro replay --format yaml`"
                ))),
                Item::Bad(problem) => Err(problem),
            };
            problem = problem.take().or(loaded.err());
        });
    }
    if let Some(problem) = problem {
        return Err(problem);
    }
    if let (Some(path), true) = (paths.first(), scenarios.is_empty()) {
        let id = game.info().id;
        let message = text!(
            "no hay escenarios de {id}; revisa la ruta y la línea `game:`",
            "there are no {id} scenarios; check the path and the `game:` line"
        );
        return Err(Problem::in_file(path.display().to_string(), message));
    }
    Ok(scenarios)
}

fn load_chunk(
    chunk: &Chunk,
    game: &'static dyn Game,
    options: &Options,
    scenarios: &mut Vec<Scenario<'static>>,
) -> Result<(), Problem> {
    for document in chunk.documents().filter(|document| !document.is_stray_assignment()) {
        let mut scenario = document.scenario()?;
        if scenario.game.info().id != game.info().id {
            continue;
        }
        for (spec, value) in options.iter() {
            scenario.options.set(spec, scenario.options.pinned(spec).unwrap_or(value));
        }
        // A scenario written for other rules may end sooner under these; the player stops with the game.
        if let Err(error) = replay(&scenario, View::Stdin, &mut Output::default()) {
            let own = document.scenario()?;
            replay(&own, View::Stdin, &mut Output::default()).map_err(|_| document.input_problem(error))?;
            if game.script(&scenario.inputs, &scenario.options).is_err() {
                continue;
            }
        }
        let name = document.name_of(&scenario).into_owned();
        scenarios.push(Scenario {
            expect: scenario.expect.clone(),
            ..Scenario::new(game, Some(name), scenario.options.clone(), scenario.inputs.to_static())
        });
    }
    Ok(())
}
