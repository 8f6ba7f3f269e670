//! An assignment: a game, and everything that a teacher has decided about grading it.

mod file;
mod fixtures;
mod load;
mod slips;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use arbitro_base::{Criterion, Text, text};
use arbitro_games::{Game, Options};
use serde_json::json;
use sha2::{Digest, Sha256};

pub use file::{AssignmentFile, Student};
pub use fixtures::{Fixture, load_scenarios};

use crate::audit::as_scenario;
use crate::problem::Problem;
use crate::read::Labels;
use crate::results::Answer;
use crate::run::{LanguageSpec, Limits};
use crate::scenario::Scenario;
use crate::{file_name, settings};

/// What `init` calls the assignment file.
pub const FILE_NAME: &str = "tarea.yaml";
const DEFAULT_MAX_SCORE: f64 = 10.0;
/// The games generated from the seed, so that the fixed ones cannot be memorised.
const DEFAULT_GENERATED: u32 = 4;

pub struct Assignment {
    pub game: &'static dyn Game,
    pub title: String,
    pub options: Options,
    pub weights: Vec<(&'static Criterion, f64)>,
    pub max_score: f64,
    pub seed: u64,
    pub generated: u32,
    pub fixtures: Vec<Fixture>,
    pub limits: Limits,
    pub labels: Labels,
    pub languages: BTreeMap<String, LanguageSpec>,
    pub answers: BTreeMap<String, Answer>,
    pub students: BTreeMap<String, Student>,
    /// What was left out while loading, and why.
    pub warnings: Vec<Problem>,
}

impl Assignment {
    pub fn new(game: &'static dyn Game) -> Assignment {
        Assignment {
            game,
            title: game.info().title.into(),
            options: Options::default(),
            weights: game
                .info()
                .criteria
                .iter()
                .map(|criterion| (*criterion, criterion.weight.into()))
                .collect(),
            max_score: DEFAULT_MAX_SCORE,
            seed: 0,
            generated: DEFAULT_GENERATED,
            fixtures: Vec::new(),
            limits: Limits::default(),
            labels: Labels::new(),
            languages: BTreeMap::new(),
            answers: BTreeMap::new(),
            students: BTreeMap::new(),
            warnings: Vec::new(),
        }
    }

    /// From a game's name, or from the path of an assignment file. `rules` are further `KEY=VALUE` settings.
    pub fn open(game_or_file: &Path, rules: &[(String, String)]) -> Result<Assignment, Problem> {
        let (mut assignment, fixtures) = match settings::game(&game_or_file.to_string_lossy()) {
            Ok(game) => (Assignment::new(game), Vec::new()),
            Err(_) if game_or_file.join(FILE_NAME).is_file() => {
                let message = text!(
                    "es una carpeta; indica su archivo de tarea, `{}`",
                    "this is a folder; name its assignment file, `{}`",
                    game_or_file.join(FILE_NAME).display()
                );
                return Err(Problem::in_file(game_or_file.display().to_string(), message));
            }
            Err(unknown) if !game_or_file.is_file() && game_or_file.extension().is_none() => {
                return Err(unknown.into());
            }
            Err(_) => load::load(game_or_file)?,
        };
        for (key, value) in rules {
            settings::set_rule(&mut assignment.options, assignment.game.info(), key, value)?;
        }
        settings::check_rules(assignment.game, &assignment.options)?;
        for (path, hidden) in fixtures {
            assignment.add_fixtures(&[path], hidden)?;
        }
        Ok(assignment)
    }

    /// Adds the scenarios under `paths` to the games that every program plays.
    pub fn add_fixtures(&mut self, paths: &[PathBuf], hidden: bool) -> Result<(), Problem> {
        for scenario in load_scenarios(paths, self.game, &self.options)? {
            let name = scenario.name.as_deref().unwrap_or_default();
            let conflict = scenario.options.iter().find(|(spec, value)| {
                self.options.pinned(spec).map_or(!self.accepts(spec, *value), |pinned| pinned != *value)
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
                Ok(inputs) => self.fixtures.push(Fixture { name: name.into(), inputs, hidden }),
                Err(why) => self
                    .warnings
                    .push(text!("no se juega `{name}`:", "`{name}` is not played:").then(&why).into()),
            }
        }
        Ok(())
    }

    /// The hidden fixtures, or the others, as scenarios.
    pub fn scenarios(&self, hidden: bool) -> impl Iterator<Item = Scenario<'static>> {
        let chosen = self.fixtures.iter().filter(move |fixture| fixture.hidden == hidden);
        chosen.filter_map(|fixture| {
            as_scenario(self.game, fixture.name.clone(), &self.options, &fixture.inputs)
        })
    }

    fn accepts(&self, spec: &'static arbitro_games::OptionSpec, value: u32) -> bool {
        self.options.readings(&[spec]).iter().any(|reading| reading.get(spec) == value)
    }

    /// A digest of everything that can change what any student's games show.
    pub fn digest(&self) -> String {
        let fixtures: Vec<_> = self
            .fixtures
            .iter()
            .map(|fixture| (&fixture.name, fixture.hidden, format!("{:?}", fixture.inputs)))
            .collect();
        let weights: Vec<_> = self.weights.iter().map(|(criterion, weight)| (criterion.id, weight)).collect();
        let rules = settings::written_rules(self.game.info(), &self.options);
        digest(&json!([
            self.game.info().id,
            rules,
            weights,
            self.max_score,
            self.generated,
            fixtures,
            self.limits,
            self.labels,
            self.languages
        ]))
    }

    /// A criterion's share of the highest mark.
    pub fn points(&self, weight: f64) -> f64 {
        self.max_score * weight / self.weights.iter().map(|(_, weight)| weight).sum::<f64>()
    }

    /// Says which students with settings of their own are not among `ids`.
    pub fn strangers<'a>(&'a self, ids: &'a [&str]) -> impl Iterator<Item = Text> {
        self.students.keys().filter(|id| !ids.contains(&id.as_str())).map(|id| {
            text!(
                "`{id}` figura en `students`, pero no hay ninguna entrega con ese id; usa el de la columna Id de los resultados",
                "`{id}` is under `students`, but no submission has that id; use the one in the Id column of the results"
            )
        })
    }
}

pub fn digest(value: &serde_json::Value) -> String {
    file_name::hex(&Sha256::digest(value.to_string()))
}
