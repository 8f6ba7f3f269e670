//! The casts in which grading saves its dialogues.
//!
//! A saved dialogue is an ordinary cast. Its header also names the game and its rules, and a
//! marker comes before each typed line that is not simply a move, so nothing has to be guessed to read it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use arbitro_base::text;
use arbitro_games::Options;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::cast::Cast;
use super::{Beginning, Exchange, Judges, Recorded, Recording, Transcriber, Unreadable};
use crate::dialogue::Ending;
use crate::judge::Judge;
use crate::read::Labels;
use crate::results::EXERCISE;
use crate::settings;

const ASIDE: &str = "aside";
const REST: &str = "rest";
/// Followed by the move that the next line begins or spells.
const MEANS: &str = "means ";
const ENDINGS: [(&str, Ending); 3] = [
    ("waiting", Ending::Waiting),
    ("exited", Ending::Exited),
    ("died", Ending::Died),
];

/// What the header of a saved dialogue adds.
#[derive(Serialize, Deserialize)]
pub struct Saved {
    format: u32,
    game: String,
    rules: BTreeMap<String, String>,
    labels: Labels,
    ending: String,
}

impl Saved {
    const FORMAT: u32 = 1;

    pub fn of_exercise(ending: Ending) -> Saved {
        let ending = ENDINGS
            .iter()
            .find(|(_, known)| *known == ending)
            .map_or("", |(name, _)| name)
            .into();
        Saved {
            format: Self::FORMAT,
            game: EXERCISE.into(),
            rules: BTreeMap::new(),
            labels: Labels::new(),
            ending,
        }
    }

    pub fn of_game(judge: &Judge, ending: Ending) -> Saved {
        let info = judge.game.info();
        let rules = settings::written_rules(info, &judge.options)
            .into_iter()
            .map(|(key, value)| (key.into(), value));
        Saved {
            game: info.id.into(),
            rules: rules.collect(),
            labels: judge.labels.clone(),
            ..Saved::of_exercise(ending)
        }
    }

    /// A live dialogue as a cast. Its times are made up, so that the same dialogue gives the same file.
    pub fn write(&self, title: &str, exchanges: &[Exchange]) -> Vec<u8> {
        let mut cast =
            json!({ "version": 2, "width": 80, "height": 24, "title": title, "arbitro": self })
                .to_string()
                + "\n";
        for (exchange, tick) in exchanges.iter().zip(0u32..) {
            let mut event = |code: &str, data: &str| {
                cast.extend([
                    json!([f64::from(tick) / 4.0, code, data]).to_string(),
                    "\n".into(),
                ])
            };
            match exchange {
                Exchange::Move { typed, means } if typed != means => {
                    event("m", &format!("{MEANS}{means}"))
                }
                Exchange::Aside(_) => event("m", ASIDE),
                Exchange::Rest(_) => event("m", REST),
                Exchange::Printed(_) | Exchange::Move { .. } => {}
            }
            match exchange {
                Exchange::Printed(text) => event("o", text),
                typed => event("i", &format!("{}\r", typed.text())),
            }
        }
        cast.into_bytes()
    }

    pub(super) fn replay<'j>(
        &self,
        cast: &Cast,
        judges: &'j Judges,
    ) -> Result<Recording<'j>, Unreadable> {
        if self.format > Self::FORMAT {
            return Err((
                1,
                text!(
                    "Lo guardó una versión más nueva de arbitro. Actualiza arbitro.",
                    "A newer arbitro saved it. Upgrade arbitro."
                ),
            ));
        }
        if self.game == EXERCISE {
            let why = text!(
                "Es de un ejercicio, que solo se juzga con todas sus ejecuciones. Usa `arbitro grade`.",
                "It is of an exercise, which is judged only by all its runs together. Use `arbitro grade`."
            );
            return Err((1, why));
        }
        let game = settings::game(&self.game).map_err(|problem| (1, problem))?;
        let given = judges.of(game);
        let (mut options, mut labels) = (Options::default(), self.labels.clone());
        for (key, value) in &self.rules {
            settings::set_rule(&mut options, game.info(), key, value)
                .map_err(|problem| (1, problem))?;
        }
        given
            .options
            .iter()
            .for_each(|(spec, value)| options.set(spec, value));
        settings::check_rules(game, &options).map_err(|problem| (1, problem))?;
        labels.extend(given.labels.clone());
        let judge = if options == given.options && labels == given.labels {
            Cow::Borrowed(given)
        } else {
            Cow::Owned(Judge::new(game, options, labels))
        };
        let (mut transcriber, mut marker) = (Transcriber::default(), "");
        for (number, code, data) in &cast.events {
            let line = || data.trim_end_matches(['\r', '\n']).to_owned();
            let exchange = match (&**code, std::mem::take(&mut marker)) {
                ("o", _) => Exchange::Printed(data.clone()),
                ("i", ASIDE) => Exchange::Aside(line()),
                ("i", REST) => Exchange::Rest(line()),
                ("i", marker) => Exchange::Move {
                    typed: line(),
                    means: marker.strip_prefix(MEANS).map_or_else(line, String::from),
                },
                _ => {
                    marker = if code == "m" { data } else { "" };
                    continue;
                }
            };
            transcriber.add(&exchange, *number);
        }
        let ending = ENDINGS
            .iter()
            .find(|(name, _)| *name == self.ending)
            .map_or(Ending::Unknown, |(_, ending)| *ending);
        let (dialogue, page) = transcriber.finish(ending);
        let record = judge.record(dialogue);
        let findings = judge.weigh(&[&record]);
        Ok(Recording {
            page,
            judges,
            saved: Some(Recorded {
                judge,
                record,
                findings,
                beginning: Beginning::Shown,
            }),
        })
    }
}
