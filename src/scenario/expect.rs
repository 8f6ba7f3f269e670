//! What a scenario says its game should come to.

use arbitro_base::{Outcome, Text, normal_form, text};
use arbitro_games::Status;

use super::tree::Node;
use crate::problem::suggest;
use crate::settings::is_key;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Expect {
    pub outcome: Option<Outcome>,
    /// An empty name expects that nobody is named the winner.
    pub winner: Option<String>,
    pub scores: Option<Vec<i64>>,
    pub attempts: Option<u32>,
    pub misses: Option<u32>,
}

impl Expect {
    pub const KEYS: [&str; 5] = ["outcome", "winner", "scores", "attempts", "misses"];

    pub(super) fn set(&mut self, key: &str, value: &Node<'_>) -> Result<(), Text> {
        let Some(key) = Self::KEYS.into_iter().find(|known| is_key(key, known)) else {
            return Err(text!(
                "`expect` no tiene la clave `{key}`;",
                "`expect` has no key `{key}`;"
            )
            .then(&suggest(key, Self::KEYS.into_iter())));
        };
        match (key, value) {
            ("winner", Node::Absent) => self.winner = Some(String::new()),
            ("winner", Node::One(name)) => self.winner = Some(normal_form(name).into()),
            ("scores", Node::Many(scores)) => {
                self.scores = Some(
                    scores
                        .iter()
                        .map(|score| number(score))
                        .collect::<Result<_, _>>()?,
                )
            }
            ("attempts", Node::One(count)) => self.attempts = Some(number(count)?),
            ("misses", Node::One(count)) => self.misses = Some(number(count)?),
            ("outcome", Node::One(word)) => {
                let known = Outcome::ALL.into_iter();
                let unknown = || {
                    text!(
                        "`{word}` no es un resultado;",
                        "`{word}` is not an outcome;"
                    )
                    .then(&suggest(word, known.clone().map(Outcome::id)))
                };
                self.outcome = Some(
                    known
                        .clone()
                        .find(|outcome| is_key(word, outcome.id()))
                        .ok_or_else(unknown)?,
                );
            }
            _ => {
                return Err(text!(
                    "a `{key}` le falta el valor; escríbelo o quita la clave",
                    "`{key}` has no value; write one or take the key out"
                ));
            }
        }
        Ok(())
    }

    /// Each expectation that a game does not meet: its key, and the difference.
    pub fn unmet(&self, outcome: Outcome, status: &Status) -> Vec<(&'static str, Text)> {
        let list = |scores: &Vec<i64>| format!("{scores:?}");
        let winner = |name: &str| {
            if name.is_empty() {
                "null".to_owned()
            } else {
                name.to_owned()
            }
        };
        let pairs = [
            (
                self.outcome.map(|outcome| outcome.id().to_owned()),
                Some(outcome.id().to_owned()),
            ),
            (
                self.winner.as_deref().map(winner),
                status.winner.as_deref().map(winner),
            ),
            (
                self.scores.as_ref().map(list),
                status.scores.as_ref().map(list),
            ),
            (
                self.attempts.map(|count| count.to_string()),
                status.attempts.map(|count| count.to_string()),
            ),
            (
                self.misses.map(|count| count.to_string()),
                status.misses.map(|count| count.to_string()),
            ),
        ];
        let difference =
            |(key, (expected, actual)): (&'static str, (Option<String>, Option<String>))| {
                let (expected, actual) = (expected?, actual.unwrap_or_else(|| "null".into()));
                (expected.to_lowercase() != actual.to_lowercase()).then(|| {
                    (
                        key,
                        text!(
                            "Se espera `{key}: {expected}`, pero las reglas dan {actual}.",
                            "`{key}: {expected}` is expected, but the rules give {actual}."
                        ),
                    )
                })
            };
        Self::KEYS
            .into_iter()
            .zip(pairs)
            .filter_map(difference)
            .collect()
    }
}

fn number<T: std::str::FromStr>(written: &str) -> Result<T, Text> {
    written.trim().parse().map_err(|_| {
        text!(
            "`{written}` no es un número entero; escribe solo cifras",
            "`{written}` is not a whole number; write digits only"
        )
    })
}
