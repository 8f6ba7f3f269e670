//! An assignment that is one of the games: its rules, its fixtures and its labels.

use std::path::PathBuf;

use arbitro_base::text;
use arbitro_games::{Game, Options};

use super::fixtures::{Fixture, load_scenarios};
use crate::audit::as_scenario;
use crate::problem::Problem;
use crate::read::Labels;
use crate::scenario::Scenario;

#[derive(Clone)]
pub struct GameTask {
    pub game: &'static dyn Game,
    pub options: Options,
    pub fixtures: Vec<Fixture>,
    pub labels: Labels,
}

impl GameTask {
    pub fn new(game: &'static dyn Game) -> GameTask {
        GameTask {
            game,
            options: Options::default(),
            fixtures: Vec::new(),
            labels: Labels::new(),
        }
    }

    /// Adds the scenarios under `paths` to the games that every program plays. Returns why some are left out.
    pub fn add_fixtures(
        &mut self,
        paths: &[PathBuf],
        hidden: bool,
    ) -> Result<Vec<Problem>, Problem> {
        let mut warnings = Vec::new();
        for scenario in load_scenarios(paths, self.game, &self.options)? {
            let name = scenario.name.as_deref().unwrap_or_default();
            let conflict = scenario.options.iter().find(|(spec, value)| {
                self.options
                    .pinned(spec)
                    .map_or(!self.accepts(spec, *value), |pinned| pinned != *value)
            });
            let fair = match conflict {
                Some((spec, _)) => Err(text!(
                    "su regla `{}` no es la de la tarea",
                    "its rule `{}` is not the assignment's",
                    spec.key
                )),
                None => self.game.fair(&scenario.inputs, &self.options),
            };
            match fair {
                Ok(inputs) => self.fixtures.push(Fixture {
                    name: name.into(),
                    inputs,
                    hidden,
                }),
                Err(why) => warnings.push(
                    text!("no se juega `{name}`:", "`{name}` is not played:")
                        .then(&why)
                        .into(),
                ),
            }
        }
        Ok(warnings)
    }

    /// The hidden fixtures, or the others, as scenarios.
    pub fn scenarios(&self, hidden: bool) -> impl Iterator<Item = Scenario<'static>> {
        let chosen = self
            .fixtures
            .iter()
            .filter(move |fixture| fixture.hidden == hidden);
        chosen.filter_map(|fixture| {
            as_scenario(
                self.game,
                fixture.name.clone(),
                &self.options,
                &fixture.inputs,
            )
        })
    }

    fn accepts(&self, spec: &'static arbitro_games::OptionSpec, value: u32) -> bool {
        self.options
            .readings(&[spec])
            .iter()
            .any(|reading| reading.get(spec) == value)
    }
}
