//! An assignment: a game or an exercise, and everything that a teacher has decided about grading it.

mod exercise;
mod file;
mod fixtures;
mod game;
mod load;
mod parts;
mod rulings;
mod slips;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use arbitro_base::{Criterion, Text, text};
use arbitro_games::Game;
use serde_json::json;

pub use exercise::{ExerciseTask, MOST_EXAMPLES, refusal};
pub use file::AssignmentFile;
pub use fixtures::load_scenarios;
pub use game::GameTask;
pub use load::read_rulings;
pub use parts::{Part, one_is_needed};
pub use rulings::{Decimal, Penalty, Rulings, Student};

use crate::digest::digest;
use crate::problem::Problem;
use crate::run::{LanguageSpec, Limits};
use crate::settings;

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
    /// Never empty, and none has parts of its own.
    Parts(Vec<Part>),
}

#[derive(Clone)]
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
    /// The points of each criterion that the teacher marks.
    pub by_hand: Vec<(String, f64)>,
    pub late_penalty: Option<Penalty>,
    pub rulings: Rulings,
    /// The fixtures that the file names and whether each is hidden, until the rules are final.
    unread_fixtures: Vec<(PathBuf, bool)>,
    /// What was left out while loading, and why.
    pub warnings: Vec<Problem>,
}

impl Assignment {
    pub fn new(game: &'static dyn Game) -> Assignment {
        let weights = game
            .info()
            .criteria
            .iter()
            .map(|criterion| (*criterion, criterion.weight.into()));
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
            ..Assignment::of(
                Subject::Exercise(task),
                "Ejercicio".into(),
                GENERATED_INPUTS,
            )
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
            languages: BTreeMap::new(),
            by_hand: Vec::new(),
            late_penalty: None,
            rulings: Rulings::default(),
            unread_fixtures: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// From a game's name, or from the path of an assignment file, of which only one `part` may be wanted.
    /// `rules` are further `KEY=VALUE` settings.
    pub fn open(
        game_or_file: &Path,
        part: Option<&str>,
        rules: &[(String, String)],
    ) -> Result<Assignment, Problem> {
        let mut assignment = match settings::game(&game_or_file.to_string_lossy()) {
            Ok(game) => Assignment::new(game),
            Err(_) if game_or_file.join(FILE_NAME).is_file() => {
                let message = text!(
                    "es una carpeta; indica su archivo de tarea, `{}`",
                    "this is a folder; name its assignment file, `{}`",
                    game_or_file.join(FILE_NAME).display()
                );
                return Err(Problem::in_file(
                    game_or_file.display().to_string(),
                    message,
                ));
            }
            Err(unknown) if !game_or_file.is_file() && game_or_file.extension().is_none() => {
                return Err(unknown.into());
            }
            Err(_) => load::load(game_or_file)?,
        };
        if let Some(part) = part {
            assignment = assignment.into_part(part)?;
        }
        assignment.set_rules(rules)?;
        assignment.read_fixtures()?;
        Ok(assignment)
    }

    fn read_fixtures(&mut self) -> Result<(), Problem> {
        for (path, hidden) in std::mem::take(&mut self.unread_fixtures) {
            self.add_fixtures(&[path], hidden)?;
        }
        if let Subject::Parts(parts) = &mut self.subject {
            for Part { assignment, .. } in parts {
                assignment.read_fixtures()?;
                self.sources.extend_from_slice(&assignment.sources);
                self.warnings.append(&mut assignment.warnings);
            }
        }
        Ok(())
    }

    /// Pins further rules, given as keys and values.
    pub fn set_rules(&mut self, rules: &[(String, String)]) -> Result<(), Text> {
        match &mut self.subject {
            Subject::Game(GameTask { game, options, .. }) => {
                rules.iter().try_for_each(|(key, value)| {
                    settings::set_rule(options, game.info(), key, value)
                })?;
                settings::check_rules(*game, options)
            }
            _ if rules.is_empty() => Ok(()),
            Subject::Parts(parts) => Err(one_is_needed(parts)),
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
            Subject::Exercise(task) => task.brief.fixtures.extend(fixtures::load_scripts(
                paths,
                &task.brief.solution,
                hidden,
            )?),
            Subject::Parts(_) if paths.is_empty() => {}
            Subject::Parts(parts) => return Err(one_is_needed(parts).into()),
        }
        Ok(())
    }

    /// Leaves out what students may not see, so that it cannot be played.
    pub fn drop_hidden_fixtures(&mut self) {
        match &mut self.subject {
            Subject::Game(task) => task.fixtures.retain(|fixture| !fixture.hidden),
            Subject::Exercise(task) => task.brief.fixtures.retain(|fixture| !fixture.hidden),
            Subject::Parts(parts) => parts
                .iter_mut()
                .for_each(|part| part.assignment.drop_hidden_fixtures()),
        }
    }

    /// Leaves only what the judge can mark, out of the points that it has.
    pub fn drop_hand_criteria(&mut self) {
        self.max_score = self.judged_points();
        self.by_hand.clear();
    }

    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
        if let Subject::Parts(parts) = &mut self.subject {
            parts
                .iter_mut()
                .for_each(|part| part.assignment.seed = seed);
        }
    }

    /// A digest of everything that can change what any student's games show. No weight does.
    pub fn digest(&self) -> String {
        let subject = match &self.subject {
            Subject::Game(GameTask {
                game,
                options,
                fixtures,
                labels,
            }) => {
                let fixtures = fixtures.iter().map(|fixture| {
                    (
                        &fixture.name,
                        fixture.hidden,
                        format!("{:?}", fixture.inputs),
                    )
                });
                json!([
                    game.info().id,
                    settings::written_rules(game.info(), options),
                    fixtures.collect::<Vec<_>>(),
                    labels
                ])
            }
            Subject::Exercise(ExerciseTask { brief, digest, .. }) => {
                let fixtures = brief
                    .fixtures
                    .iter()
                    .map(|fixture| (&fixture.name, fixture.hidden, &fixture.input));
                json!([
                    digest,
                    brief.examples,
                    brief.ranges,
                    fixtures.collect::<Vec<_>>(),
                    self.title
                ])
            }
            Subject::Parts(parts) => parts
                .iter()
                .map(|part| json!([part.id, part.names, part.assignment.digest()]))
                .collect(),
        };
        digest(&json!([
            subject,
            self.generated,
            self.limits,
            self.languages
        ]))
    }

    /// The points that the judge gives, which are all those that are not marked by hand.
    pub fn judged_points(&self) -> f64 {
        self.max_score - self.by_hand.iter().map(|(_, points)| points).sum::<f64>()
    }

    /// A criterion's share of the highest mark.
    pub fn points(&self, weight: f64) -> f64 {
        self.judged_points() * weight / self.weights.iter().map(|(_, weight)| weight).sum::<f64>()
    }

    /// Says which students with settings of their own are not among `ids`.
    pub fn strangers<'a>(&'a self, ids: &'a [&str]) -> impl Iterator<Item = Text> {
        self.rulings.students.keys().filter(|id| !ids.contains(&id.as_str())).map(|id| {
            text!(
                "`{id}` figura en `students`, pero no hay ninguna entrega con ese id; usa el de la columna Id de los resultados",
                "`{id}` is under `students`, but no submission has that id; use the one in the Id column of the results"
            )
        })
    }
}
