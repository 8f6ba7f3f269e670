//! An assignment: a game or an exercise, and everything that a teacher has decided about grading it.

mod exercise;
mod file;
mod fixtures;
mod game;
mod load;
mod slips;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use arbitro_base::{Criterion, Text, text};
use arbitro_games::Game;
use serde_json::json;
use sha2::{Digest, Sha256};

pub use exercise::{ExerciseTask, MOST_EXAMPLES, refusal};
pub use file::{AssignmentFile, Student};
pub use fixtures::load_scenarios;
pub use game::GameTask;

use crate::problem::Problem;
use crate::results::Answer;
use crate::run::{LanguageSpec, Limits};
use crate::{file_name, settings};

/// What `init` calls the assignment file.
pub const FILE_NAME: &str = "tarea.yaml";
const DEFAULT_MAX_SCORE: f64 = 10.0;
/// The games generated from the seed, so that the fixed ones cannot be memorised.
const GENERATED_GAMES: u32 = 4;
/// An exercise has no suite of its own, and so needs more.
const GENERATED_INPUTS: u32 = 30;

#[derive(Clone)]
pub enum Subject {
    Game(GameTask),
    Exercise(ExerciseTask),
}

pub struct Assignment {
    /// The file that it was read from, if any.
    pub path: Option<PathBuf>,
    /// The files and folders that it names, and those of further fixtures.
    pub sources: Vec<PathBuf>,
    pub subject: Subject,
    pub title: String,
    /// An exercise has none until it is learnt.
    pub weights: Vec<(&'static Criterion, f64)>,
    pub max_score: f64,
    pub seed: u64,
    pub generated: u32,
    pub limits: Limits,
    pub languages: BTreeMap<String, LanguageSpec>,
    pub answers: BTreeMap<String, Answer>,
    /// By the id of a group of programs that fail alike.
    pub comments: BTreeMap<String, String>,
    pub students: BTreeMap<String, Student>,
    /// What was left out while loading, and why.
    pub warnings: Vec<Problem>,
}

impl Assignment {
    pub fn new(game: &'static dyn Game) -> Assignment {
        let weights = game.info().criteria.iter().map(|criterion| (*criterion, criterion.weight.into()));
        let title = game.info().title.into();
        Assignment {
            weights: weights.collect(),
            ..Assignment::of(Subject::Game(GameTask::new(game)), title, GENERATED_GAMES)
        }
    }

    pub fn of_exercise(task: ExerciseTask) -> Assignment {
        let sources = vec![task.brief.solution.clone()];
        Assignment {
            sources,
            ..Assignment::of(Subject::Exercise(task), "Ejercicio".into(), GENERATED_INPUTS)
        }
    }

    fn of(subject: Subject, title: String, generated: u32) -> Assignment {
        Assignment {
            path: None,
            sources: Vec::new(),
            subject,
            title,
            weights: Vec::new(),
            max_score: DEFAULT_MAX_SCORE,
            seed: 0,
            generated,
            limits: Limits::default(),
            comments: BTreeMap::new(),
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
        assignment.set_rules(rules)?;
        for (path, hidden) in fixtures {
            assignment.add_fixtures(&[path], hidden)?;
        }
        Ok(assignment)
    }

    /// Pins further rules, given as keys and values.
    pub fn set_rules(&mut self, rules: &[(String, String)]) -> Result<(), Text> {
        match &mut self.subject {
            Subject::Game(GameTask { game, options, .. }) => {
                rules
                    .iter()
                    .try_for_each(|(key, value)| settings::set_rule(options, game.info(), key, value))?;
                settings::check_rules(*game, options)
            }
            Subject::Exercise(_) if rules.is_empty() => Ok(()),
            Subject::Exercise(_) => Err(text!(
                "un ejercicio no tiene reglas que fijar: son las de su solución; quita `--rule`",
                "an exercise has no rules to pin: they are its solution's; take out `--rule`"
            )),
        }
    }

    /// Adds the scenarios under `paths` to those that every program is given.
    pub fn add_fixtures(&mut self, paths: &[PathBuf], hidden: bool) -> Result<(), Problem> {
        self.sources.extend_from_slice(paths);
        match &mut self.subject {
            Subject::Game(task) => self.warnings.extend(task.add_fixtures(paths, hidden)?),
            Subject::Exercise(task) => {
                task.brief.fixtures.extend(fixtures::load_scripts(paths, &task.brief.solution, hidden)?)
            }
        }
        Ok(())
    }

    /// A digest of everything that can change what any student's games show.
    pub fn digest(&self) -> String {
        let subject = match &self.subject {
            Subject::Game(GameTask { game, options, fixtures, labels }) => {
                let fixtures = fixtures
                    .iter()
                    .map(|fixture| (&fixture.name, fixture.hidden, format!("{:?}", fixture.inputs)));
                json!([
                    game.info().id,
                    settings::written_rules(game.info(), options),
                    fixtures.collect::<Vec<_>>(),
                    labels
                ])
            }
            Subject::Exercise(ExerciseTask { brief, digest, .. }) => {
                let fixtures =
                    brief.fixtures.iter().map(|fixture| (&fixture.name, fixture.hidden, &fixture.input));
                json!([digest, brief.examples, brief.ranges, fixtures.collect::<Vec<_>>(), self.title])
            }
        };
        let weights: Vec<_> = self.weights.iter().map(|(criterion, weight)| (criterion.id, weight)).collect();
        digest(&json!([subject, weights, self.max_score, self.generated, self.limits, self.languages]))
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

/// An id that a person can type.
pub fn short_digest(value: &serde_json::Value) -> String {
    digest(value)[..6].into()
}

/// Tells builds of arbitro apart, even two of one version.
pub fn build_identity() -> &'static str {
    static IDENTITY: OnceLock<String> = OnceLock::new();
    IDENTITY.get_or_init(|| {
        let binary = std::env::current_exe().and_then(std::fs::File::open);
        // With no way to tell, nothing that was saved is taken for this build's.
        let digest =
            binary.and_then(file_name::digest_of).unwrap_or_else(|_| format!("{:?}", SystemTime::now()));
        format!("{} {digest}", env!("CARGO_PKG_VERSION"))
    })
}
