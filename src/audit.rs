//! Which faults a set of scenarios would expose, and small scenarios for those that it would miss.

use std::hash::{BuildHasher, RandomState};

use arbitro_base::{Outcome, Rng};
use arbitro_games::{FaultSpec, Faults, Game, Hypothesis, Inputs, Options};

use crate::replay::{behaviour, within_game};
use crate::scenario::Scenario;
use crate::shrink::shrink;

/// How many generated games are searched for one that shows something.
const SEARCHED: u64 = 200;

/// One fault against a set of scenarios.
pub struct Row {
    pub fault: &'static FaultSpec,
    pub status: Status,
    /// The scenarios that expose it in some form, by position.
    pub exposed_by: Vec<usize>,
    /// Scenarios that would expose the forms that are missed.
    pub additions: Vec<Scenario<'static>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Caught,
    Missed,
    /// No scenario can show it. Grading tests it on the live program.
    Live,
    /// Under these rules it is no departure at all.
    NotApplicable,
}

/// Whether a program with this fault plays `inputs` unlike any correct program would.
fn exposes(
    game: &dyn Game,
    inputs: &Inputs<'_>,
    options: &Options,
    fault: &'static FaultSpec,
    form: u8,
) -> bool {
    let faulty = behaviour(
        game,
        inputs,
        &Hypothesis {
            options: options.clone(),
            faults: Faults::default().with(fault, form),
        },
    );
    let mut readings = options.readings(game.info().options).into_iter();
    faulty.is_some()
        && readings.all(|reading| behaviour(game, inputs, &Hypothesis::right(reading)) != faulty)
}

/// The built-in suite and then generated games: where to look for a game that shows something.
pub fn pool(
    game: &'static dyn Game,
    options: &Options,
    seed: u64,
) -> impl Iterator<Item = Inputs<'static>> {
    let generated =
        (0..SEARCHED).map(move |stream| game.generate(&mut Rng::new(seed, stream), options));
    game.suite(options)
        .into_iter()
        .map(|plan| plan.inputs)
        .chain(generated)
}

/// A scenario that `replay` accepts, or none.
pub fn as_scenario(
    game: &'static dyn Game,
    name: String,
    options: &Options,
    inputs: &Inputs<'_>,
) -> Option<Scenario<'static>> {
    let (trimmed, outcome) = within_game(game, inputs, &Hypothesis::right(options.clone()))?;
    // The moves after a bad one are how a program that plays on gives itself away.
    let is_aborted = outcome == Outcome::Aborted;
    let mut scenario = Scenario::new(
        game,
        Some(name),
        options.clone(),
        if is_aborted {
            inputs.to_static()
        } else {
            trimmed
        },
    );
    scenario.expect.outcome = is_aborted.then_some(outcome);
    Some(scenario)
}

/// A short scenario that exposes one form of a fault.
fn witness(
    game: &'static dyn Game,
    options: &Options,
    seed: u64,
    fault: &'static FaultSpec,
    form: u8,
) -> Option<Scenario<'static>> {
    let name = if form == 0 {
        fault.id.into()
    } else {
        format!("{}-{}", fault.id, form + 1)
    };
    let shows = |inputs: &Inputs<'_>| {
        as_scenario(game, String::new(), options, inputs)
            .is_some_and(|scenario| exposes(game, &scenario.inputs, options, fault, form))
    };
    let length = |inputs: &Inputs<'_>| inputs.list(game.info().moves).len();
    let shrunk = pool(game, options, seed)
        .filter(shows)
        .take(4)
        .map(|inputs| shrink(game.info(), &inputs, 500, |inputs| shows(inputs)));
    as_scenario(game, name, options, &shrunk.min_by_key(length)?)
}

/// Audits `scenarios`, each under its own rules. `options` are those of the scenarios to add.
/// With `every_form`, a fault counts as caught only if even its rare forms are.
pub fn audit(
    game: &'static dyn Game,
    options: &Options,
    scenarios: &[Scenario<'_>],
    seed: u64,
    every_form: bool,
) -> Vec<Row> {
    let row = |fault: &&'static FaultSpec| {
        let mut row = Row {
            fault,
            status: Status::Live,
            exposed_by: Vec::new(),
            additions: Vec::new(),
        };
        if !fault.shows_in_scenarios() {
            return row;
        }
        for form in 0..if every_form {
            fault.forms
        } else {
            fault.common_forms
        } {
            let shows = |scenario: &Scenario<'_>| {
                exposes(game, &scenario.inputs, &scenario.options, fault, form)
            };
            let exposing: Vec<usize> = (0..scenarios.len())
                .filter(|index| shows(&scenarios[*index]))
                .collect();
            if exposing.is_empty() && !row.additions.iter().any(shows) {
                row.additions
                    .extend(witness(game, options, seed, fault, form));
            }
            row.exposed_by.extend(exposing);
        }
        row.exposed_by.sort_unstable();
        row.exposed_by.dedup();
        row.status = match (row.additions.is_empty(), row.exposed_by.is_empty()) {
            (false, _) => Status::Missed,
            (true, false) => Status::Caught,
            (true, true) => Status::NotApplicable,
        };
        row
    };
    game.info().faults.iter().map(row).collect()
}

/// The built-in suite as scenarios.
pub fn built_in(game: &'static dyn Game, options: &Options) -> Vec<Scenario<'static>> {
    game.suite(options)
        .into_iter()
        .filter_map(|plan| as_scenario(game, plan.name, options, &plan.inputs))
        .collect()
}

/// A few short scenarios that between them expose every form of every fault.
pub fn cover(game: &'static dyn Game, options: &Options, seed: u64) -> Vec<Scenario<'static>> {
    without_spares(
        game,
        options,
        audit(game, options, &[], seed, true)
            .into_iter()
            .flat_map(|row| row.additions)
            .collect(),
    )
}

/// Like [`cover`], from whole games that nobody else can generate.
pub fn private_cover(game: &'static dyn Game, options: &Options) -> Vec<Scenario<'static>> {
    const DRAWN: u64 = 200;
    let (seed, moves) = (RandomState::new().hash_one(()), game.info().moves);
    let drawn = (0..DRAWN).map(|stream| game.generate(&mut Rng::new(seed, stream), options));
    let drawn = drawn.filter_map(|inputs| {
        as_scenario(
            game,
            String::new(),
            options,
            &game.fair(&inputs, options).ok()?,
        )
    });
    let mut suite: Vec<Scenario<'static>> = drawn.collect();
    // No generated game has a bad move, for one. A public game that does is played on after a private opening.
    for public in audit(game, options, &suite, seed, true)
        .into_iter()
        .flat_map(|row| row.additions)
    {
        let continued = suite.iter().take(10).filter_map(|private| {
            let mut inputs = private.inputs.clone();
            let opening = private.inputs.list(moves).iter().take(game.info().round);
            inputs.set(
                moves,
                opening
                    .chain(public.inputs.list(moves))
                    .cloned()
                    .collect::<Vec<_>>(),
            );
            as_scenario(game, String::new(), options, &inputs)
        });
        let continued: Vec<_> = continued.collect();
        // Spares are dropped from the end, so it stays only if no private game does as well.
        suite.extend(continued.into_iter().chain([public]));
    }
    let mut suite = without_spares(game, options, suite);
    suite
        .iter_mut()
        .zip(1..)
        .for_each(|(scenario, number)| scenario.name = Some(format!("oculta-{number}").into()));
    suite
}

/// Leaves out each scenario that exposes no fault that the others miss.
fn without_spares(
    game: &dyn Game,
    options: &Options,
    mut suite: Vec<Scenario<'static>>,
) -> Vec<Scenario<'static>> {
    let forms = || {
        game.info()
            .faults
            .iter()
            .flat_map(|fault| (0..fault.forms).map(move |form| (*fault, form)))
    };
    let shown = |scenario: &Scenario<'_>| {
        forms()
            .map(|(fault, form)| exposes(game, &scenario.inputs, options, fault, form))
            .collect::<Vec<_>>()
    };
    let mut table: Vec<Vec<bool>> = suite.iter().map(shown).collect();
    for index in (0..suite.len()).rev() {
        let own = table.remove(index);
        if own
            .iter()
            .enumerate()
            .all(|(form, shows)| !shows || table.iter().any(|other| other[form]))
        {
            suite.remove(index);
        } else {
            table.insert(index, own);
        }
    }
    suite
}
