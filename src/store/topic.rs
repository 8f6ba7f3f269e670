//! What an output folder holds the marks of, so that those of something else are never mixed in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use arbitro_base::{Text, text};
use serde::{Deserialize, Serialize};

use super::{Store, read_json};
use crate::results::Results;
use crate::terminal_text::inert_line;

const TOPIC: &str = ".saved/.topic";

#[derive(Clone, Serialize, Deserialize)]
pub struct Topic {
    pub game: String,
    pub exercise: Option<ExerciseMarks>,
    /// Where there are several parts, that of each.
    #[serde(default)]
    pub parts: Vec<Topic>,
    /// The index and the count, if it is one shard.
    pub shard: Option<(usize, usize)>,
}

/// The marks by which an exercise is known again, though its solution has been mended or moved.
#[derive(Clone, Serialize, Deserialize)]
pub struct ExerciseMarks {
    pub path: PathBuf,
    pub code: String,
    /// Digests of each example's input, and of the screen that it gives.
    pub screens: BTreeMap<String, String>,
}

impl ExerciseMarks {
    fn is_same(&self, other: &ExerciseMarks) -> bool {
        let shared = self
            .screens
            .iter()
            .filter_map(|(input, screen)| Some(other.screens.get(input)? == screen));
        let (alike, shared) = (
            shared.clone().filter(|is_alike| *is_alike).count(),
            shared.count(),
        );
        self.code == other.code || 2 * alike > shared || (self.path == other.path && shared > 0)
    }
}

impl Topic {
    /// That of results which were loaded from `path`, a folder or its `results.json`.
    pub fn of(results: &Results, path: &Path) -> Topic {
        let folder = if path.is_file() {
            path.with_file_name("")
        } else {
            path.to_owned()
        };
        let (exercise, parts) = read_json::<Topic>(&folder.join(TOPIC))
            .map(|topic| (topic.exercise, topic.parts))
            .unwrap_or_default();
        let shard = results
            .shard
            .as_ref()
            .map(|shard| (shard.index, shard.count));
        Topic {
            game: results.game.clone(),
            exercise,
            parts,
            shard,
        }
    }

    /// A sheet is still the same after parts are added or taken away, while most of the shorter one stays.
    fn is_same(&self, other: &Topic) -> bool {
        let shared = self
            .parts
            .iter()
            .filter(|part| other.parts.iter().any(|other| part.is_same(other)))
            .count();
        let fewest = self.parts.len().min(other.parts.len());
        let exercises = self.exercise.as_ref().zip(other.exercise.as_ref());
        self.game == other.game
            && exercises.is_none_or(|(one, other)| one.is_same(other))
            && (fewest == 0 || 2 * shared > fewest)
    }

    fn part(&self) -> Text {
        match self.shard {
            Some((index, count)) => text!("la parte {index}/{count}", "shard {index}/{count}"),
            None => text!("la clase entera", "the whole class"),
        }
    }
}

impl Store {
    /// Fails if the folder is for something else. With `prunes`, it may have been for another shard.
    pub fn dedicate(&self, topic: &Topic, prunes: bool) -> Result<(), Text> {
        let reported = || {
            self.earlier
                .as_ref()
                .map(|earlier| Topic::of(earlier, &self.dir))
        };
        let Some(held) = read_json::<Topic>(&self.dir.join(TOPIC)).or_else(reported) else {
            return self.write_json(TOPIC, topic);
        };
        let dir = self.dir.display();
        if !held.is_same(topic) {
            let what = held
                .exercise
                .map_or(held.game, |exercise| exercise.path.display().to_string());
            let what = inert_line(&what);
            return Err(text!(
                "`{dir}` tiene las notas de otro juego o ejercicio (`{what}`), así que no se toca. Indica otra carpeta en --out.",
                "`{dir}` holds the marks of another game or exercise (`{what}`), so it is left alone. Give --out another folder."
            ));
        }
        if held.shard != topic.shard && !prunes {
            let (held, new) = (held.part(), topic.part());
            return Err(Text {
                es: format!(
                    "`{dir}` tiene {}, y se pide {}. Indica otra carpeta en --out, o añade --prune para sustituir lo que tiene.",
                    held.es, new.es
                ),
                en: format!(
                    "`{dir}` holds {}, and this is {}. Give --out another folder, or add --prune to replace what it holds.",
                    held.en, new.en
                ),
            });
        }
        self.write_json(
            TOPIC,
            &Topic {
                exercise: topic.exercise.clone().or(held.exercise),
                ..topic.clone()
            },
        )
    }
}
