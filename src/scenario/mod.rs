//! Scenarios: a game's inputs, in YAML, JSON or JSON Lines.
//!
//! A file is cut into documents before any is parsed. That spreads one file over the cores, keeps
//! memory flat, and lets the documents after a broken one load.

mod chunks;
mod expect;
mod load;
mod locate;
mod script;
mod tree;
mod write;

use std::borrow::Cow;

use arbitro_games::{Game, Inputs, Options};

pub use chunks::{Chunk, Chunks, Document, Syntax};
pub use expect::Expect;
pub use locate::{Step, locate};
pub use script::Script;
pub use write::{to_json, to_yaml, yaml_scalar};

/// One game's inputs. It borrows from its file where it can.
#[derive(Clone)]
pub struct Scenario<'a> {
    pub game: &'static dyn Game,
    pub name: Option<Cow<'a, str>>,
    pub options: Options,
    pub inputs: Inputs<'a>,
    pub expect: Expect,
}

/// What a document holds.
pub enum Loaded<'a> {
    Game(Scenario<'a>),
    Exercise(Script),
}

impl<'a> Scenario<'a> {
    pub fn new(
        game: &'static dyn Game,
        name: Option<String>,
        options: Options,
        inputs: Inputs<'a>,
    ) -> Scenario<'a> {
        Scenario {
            game,
            name: name.map(Cow::Owned),
            options,
            inputs,
            expect: Expect::default(),
        }
    }

    pub fn moves(&self) -> &[Cow<'a, str>] {
        self.inputs.list(self.game.info().moves)
    }
}

/// Whether text with no telling extension holds scenarios: JSON, or YAML with a `game` or `solution` key.
pub fn looks_like_one(start: &str) -> bool {
    let is_json = start
        .trim_start()
        .trim_start_matches(['[', ' ', '\r', '\n', '\t'])
        .starts_with('{');
    let names_game = |line: &str| {
        let line = line.trim_start_matches([' ', '-', '"', '\'']);
        let key = line
            .split_once(':')
            .map(|(key, _)| key.trim_end_matches([' ', '"', '\'']));
        key.is_some_and(|key| key.eq_ignore_ascii_case("game") || key == "solution")
    };
    is_json
        || start.starts_with("---\n") && start.contains(": [")
        || start.lines().take(400).any(names_game)
}
