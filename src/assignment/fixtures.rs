//! Loading a teacher's scenarios of one game or exercise.

use std::path::{Path, PathBuf};

use arbitro_base::{Text, text};
use arbitro_games::{Game, Inputs, Options, Output};

use crate::batches::{self, Item};
use crate::exercise;
use crate::problem::Problem;
use crate::replay::{View, replay};
use crate::scenario::{Document, Loaded, Scenario, Step};

/// A teacher's game, as it is played against a program.
#[derive(Clone)]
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
    let mut scenarios = Vec::new();
    for_each_document(paths, |document| {
        load_scenario(document, game, options).map(|found| scenarios.extend(found))
    })?;
    let id = game.info().id;
    let none = text!(
        "no hay escenarios de {id}; revisa la ruta y la línea `game:`",
        "there are no {id} scenarios; check the path and the `game:` line"
    );
    refuse_empty(scenarios, paths, none)
}

/// The scenarios under `paths` that name this solution, or none.
pub fn load_scripts(
    paths: &[PathBuf],
    solution: &Path,
    hidden: bool,
) -> Result<Vec<exercise::Fixture>, Problem> {
    let (own, mut fixtures) = (solution.canonicalize().ok(), Vec::new());
    for_each_document(paths, |document| {
        let Loaded::Exercise(script) = document.load()? else {
            return Ok(());
        };
        if let Some(message) = super::refusal(&script.input) {
            return Err(document.problem(&[Step::Key("input")], message));
        }
        if document
            .solution_of(&script)
            .ok()
            .is_none_or(|named| Some(named) == own)
        {
            fixtures.push(exercise::Fixture {
                name: script.name,
                input: script.input,
                hidden,
            });
        }
        Ok(())
    })?;
    let none = text!(
        "no hay escenarios de este ejercicio; revisa la ruta y las líneas `solution:` e `input:`",
        "there are no scenarios of this exercise; check the path and the `solution:` and `input:` lines"
    );
    refuse_empty(fixtures, paths, none)
}

fn refuse_empty<T>(found: Vec<T>, paths: &[PathBuf], message: Text) -> Result<Vec<T>, Problem> {
    match paths.first().filter(|_| found.is_empty()) {
        Some(path) => Err(Problem::in_file(path.display().to_string(), message)),
        None => Ok(found),
    }
}

fn for_each_document(
    paths: &[PathBuf],
    mut visit: impl FnMut(&Document<'_>) -> Result<(), Problem>,
) -> Result<(), Problem> {
    let mut problem = None;
    for batch in batches::under(paths) {
        batch.for_each(|item| {
            let loaded = match item {
                Item::Scenarios(chunk) => chunk.documents().filter(|document| !document.is_stray_assignment()).try_for_each(|document| visit(&document)),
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
    problem.map_or(Ok(()), Err)
}

fn load_scenario(
    document: &Document<'_>,
    game: &'static dyn Game,
    options: &Options,
) -> Result<Option<Scenario<'static>>, Problem> {
    let own = match document.load()? {
        Loaded::Game(scenario) if scenario.game.info().id == game.info().id => scenario,
        _ => return Ok(None),
    };
    let mut scenario = own.clone();
    for (spec, value) in options.iter() {
        scenario
            .options
            .set(spec, scenario.options.pinned(spec).unwrap_or(value));
    }
    // A scenario written for other rules may end sooner under these; the player stops with the game.
    if let Err(error) = replay(&scenario, View::Stdin, &mut Output::default()) {
        replay(&own, View::Stdin, &mut Output::default())
            .map_err(|_| document.input_problem(error))?;
        if game.script(&scenario.inputs, &scenario.options).is_err() {
            return Ok(None);
        }
    }
    let name = document.name_of(&scenario).into_owned();
    Ok(Some(Scenario {
        expect: scenario.expect.clone(),
        ..Scenario::new(
            game,
            Some(name),
            scenario.options.clone(),
            scenario.inputs.to_static(),
        )
    }))
}
