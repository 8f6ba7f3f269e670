//! A game's inputs as a scenario gives them: text under keys that the game declares.

use crate::prelude::*;

/// One key of a game's scenarios.
#[derive(Debug)]
pub struct Field {
    /// The key.
    pub key: &'static str,
    /// One value or a list. Games that share a key give it the same shape.
    pub shape: Shape,
    /// Whether every scenario must have it.
    pub required: bool,
    /// What it holds, in English, for the JSON Schema.
    pub about: &'static str,
}

/// How many values a key holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Exactly one.
    One,
    /// A list.
    Many,
}

/// The values of a scenario's keys. They borrow from the file where they can.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inputs<'a>(Vec<(&'static str, Vec<Cow<'a, str>>)>);

impl<'a> Inputs<'a> {
    /// Sets or replaces the values of `key`.
    pub fn set(&mut self, key: &'static str, values: Vec<Cow<'a, str>>) {
        match self.0.iter_mut().find(|(held, _)| *held == key) {
            Some(entry) => entry.1 = values,
            None => self.0.push((key, values)),
        }
    }

    /// These inputs with `key` set to `values`, written out.
    #[must_use]
    pub fn with<T: ToString>(
        mut self,
        key: &'static str,
        values: impl IntoIterator<Item = T>,
    ) -> Self {
        self.set(
            key,
            values
                .into_iter()
                .map(|value| Cow::Owned(value.to_string()))
                .collect(),
        );
        self
    }

    /// The values of `key`, none if it is absent.
    pub fn list(&self, key: &str) -> &[Cow<'a, str>] {
        self.0
            .iter()
            .find(|(held, _)| *held == key)
            .map_or(&[], |(_, values)| values)
    }

    /// The value of a key that holds one.
    pub fn one(&self, key: &str) -> Option<&str> {
        self.list(key).first().map(|value| value.trim())
    }

    /// The keys that are set.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|(key, _)| *key)
    }

    /// A copy that borrows nothing.
    pub fn to_static(&self) -> Inputs<'static> {
        self.0
            .iter()
            .fold(Inputs::default(), |copy, (key, values)| {
                copy.with(key, values)
            })
    }

    /// The `seed` key, if it is there.
    pub(crate) fn seed(&self) -> Result<Option<u64>, InputError> {
        let parse = |seed: &str| {
            seed.parse().map_err(|_| {
                let problem = text!(
                    "la semilla `{seed}` no es un número entero sin signo; escribe una como 7",
                    "the seed `{seed}` is not an unsigned whole number; write one such as 7"
                );
                InputError::at("seed", None, problem)
            })
        };
        self.one("seed").map(parse).transpose()
    }
}

/// A value that a game cannot take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    /// The key that holds it.
    pub key: &'static str,
    /// Its position in the key's list.
    pub index: Option<usize>,
    /// The cause and the remedy.
    pub problem: Text,
}

impl InputError {
    /// A problem with one value.
    pub fn at(key: &'static str, index: Option<usize>, problem: Text) -> InputError {
        InputError {
            key,
            index,
            problem,
        }
    }
}

/// What is settled before a game begins, and so is never typed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    /// The secrets. A game draws or asks for them if there are none.
    pub secrets: Vec<String>,
    /// Who starts: a player's number, or `random`.
    pub first: Option<String>,
    /// The source of whatever is drawn.
    pub seed: u64,
}

impl Setup {
    /// Fails if it holds more than a game can use.
    pub(crate) fn takes_at_most(&self, secrets: usize, takes_first: bool) -> Result<(), Text> {
        if self.secrets.len() > secrets {
            let given = self.secrets.len();
            return Err(text!(
                "se dieron {given} secretos y este juego admite {secrets}; quita los que sobran",
                "{given} secrets were given and this game takes {secrets}; leave out the rest"
            ));
        }
        if self.first.is_some() && !takes_first {
            return Err(text!(
                "en este juego no se elige quién empieza; quita esa opción",
                "this game has no choice of who starts; leave that option out"
            ));
        }
        Ok(())
    }
}

/// How to play a scenario: the set-up, and the lines typed before its moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script<'a> {
    /// What is never typed.
    pub setup: Setup,
    /// Names, secrets and the like.
    pub lead: Vec<Cow<'a, str>>,
}
