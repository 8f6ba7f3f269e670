//! The judges that a batch of recordings may need.

use std::sync::OnceLock;

use arbitro_games::{GAMES, Game, Options};

use crate::judge::Judge;
use crate::read::Labels;

/// A judge for every game, each made when a recording first needs it.
pub struct Judges {
    settings: Vec<(Options, Labels, OnceLock<Judge>)>,
    /// The id of the game that every recording is taken to be.
    pub only: Option<&'static str>,
}

impl Judges {
    /// `options` has the pinned options of each game of the registry, in its order.
    pub fn new(options: Vec<Options>, labels: &Labels, only: Option<&'static str>) -> Judges {
        let settings = options
            .into_iter()
            .map(|options| (options, labels.clone(), OnceLock::new()))
            .collect();
        Judges { settings, only }
    }

    /// The judge of the game at this position in the registry.
    pub fn at(&self, index: usize) -> &Judge {
        let (options, labels, judge) = &self.settings[index];
        judge.get_or_init(|| Judge::new(GAMES[index], options.clone(), labels.clone()))
    }

    pub fn of(&self, game: &dyn Game) -> &Judge {
        self.at(GAMES
            .iter()
            .position(|other| other.info().id == game.info().id)
            .unwrap_or_default())
    }
}

impl Default for Judges {
    fn default() -> Judges {
        Judges::new(vec![Options::default(); GAMES.len()], &Labels::new(), None)
    }
}
