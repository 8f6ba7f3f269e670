//! The options that say how to read recordings.

use std::path::PathBuf;

use arbitro_base::text;
use arbitro_games::{GAMES, Options};

use super::key_value;
use crate::assignment::{Assignment, GameTask, Subject};
use crate::problem::Problem;
use crate::read::Labels;
use crate::recording::Judges;
use crate::settings;

#[derive(clap::Args)]
#[command(next_help_heading = "Recordings")]
pub struct RecordingOptions {
    /// Take every recording to be of this game, instead of detecting it
    #[arg(long)]
    game: Option<String>,
    /// Pin a rule option, such as start=301. A scenario has its own under `rules:`
    #[arg(long = "rule", value_name = "KEY=VALUE", value_parser = key_value)]
    rules: Vec<(String, String)>,
    /// Teach the reader a word, such as exact=clavadas
    #[arg(long = "label", value_name = "KIND=WORDS", value_parser = key_value)]
    labels: Vec<(String, String)>,
    /// Take the game, the rules and the labels from an assignment file
    #[arg(long, value_name = "FILE", conflicts_with = "game")]
    assignment: Option<PathBuf>,
}

impl RecordingOptions {
    pub fn judges(&self) -> Result<Judges, Problem> {
        let task = match (&self.assignment, &self.game) {
            (Some(file), _) => match Assignment::open(file, None, &[])?.subject {
                Subject::Game(task) => Some(task),
                Subject::Parts(_) => {
                    let message = text!(
                        "tiene varias partes; indica el juego con --game",
                        "this has several parts; name the game with --game"
                    );
                    return Err(Problem::in_file(file.display().to_string(), message));
                }
                Subject::Exercise(_) => {
                    let message = text!(
                        "es un ejercicio, y solo se leen grabaciones de los juegos; corrige el programa con `arbitro grade`",
                        "this is an exercise, and only recordings of the games are read; grade the program with `arbitro grade`"
                    );
                    return Err(Problem::in_file(file.display().to_string(), message));
                }
            },
            (None, Some(game)) => Some(GameTask::new(settings::game(game)?)),
            (None, None) => None,
        };
        let only = task.as_ref().map(|task| task.game.info().id);
        let (pinned, mut labels) = task.map_or((Options::default(), Labels::new()), |task| {
            (task.options, task.labels)
        });
        let games = || {
            GAMES
                .iter()
                .enumerate()
                .filter(|(_, game)| only.is_none_or(|id| id == game.info().id))
        };
        let mut options = vec![Options::default(); GAMES.len()];
        games().for_each(|(index, _)| options[index] = pinned.clone());
        for (key, value) in &self.rules {
            let has_key =
                |info| settings::settable(info).any(|spec| settings::is_key(key, spec.key));
            let is_known = games().any(|(_, game)| has_key(game.info()));
            for (index, game) in games().filter(|(_, game)| !is_known || has_key(game.info())) {
                settings::set_rule(&mut options[index], game.info(), key, value)?;
            }
        }
        // Options that suit one game may leave another with no secrets at all.
        let impossible: Vec<_> = games()
            .filter_map(|(index, game)| {
                Some((index, settings::check_rules(*game, &options[index]).err()?))
            })
            .collect();
        for (index, why) in impossible {
            if only.is_some() {
                return Err(why.into());
            }
            options[index] = Options::default();
        }
        let mut kinds: Vec<&str> = games()
            .flat_map(|(_, game)| game.info().labels.iter().copied())
            .collect();
        kinds.sort_unstable();
        kinds.dedup();
        for (kind, words) in &self.labels {
            labels
                .entry(settings::label_kind(kind, &kinds)?.into())
                .or_default()
                .extend(words.split(',').map(String::from));
        }
        Ok(Judges::new(options, &labels, only))
    }
}
