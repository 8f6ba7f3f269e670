//! The judge: it keeps the hypotheses that explain everything a program has shown.
//!
//! `check` and `grade` both use it, and it cannot tell a recording from a live program.

mod diagnosis;
mod expected;
mod wording;

use std::sync::{Arc, OnceLock};

use arbitro_games::{Detail, Facts, GAMES, Game, Hypothesis, Labels, Options, Trial, Vocabulary};

pub use diagnosis::agreed_faults;
pub use expected::Expected;
pub use wording::{Difference, Likeness, WordingCheck};

use crate::recording::Detector;

/// One game, with what the teacher has settled about it.
#[derive(Clone)]
pub struct Judge {
    pub game: &'static dyn Game,
    /// The options that the teacher has pinned.
    pub options: Options,
    pub labels: Labels,
    pub vocabulary: Arc<Vocabulary>,
    /// The right rules under each accepted reading, the default first.
    pub readings: Vec<Hypothesis>,
}

impl Judge {
    pub fn new(game: &'static dyn Game, options: Options, labels: Labels) -> Judge {
        let readings = options.readings(game.info().options).into_iter().map(Hypothesis::right).collect();
        Judge { game, vocabulary: Arc::new(Vocabulary::new(game.info(), &labels)), options, labels, readings }
    }

    /// Tests one hypothesis on one game. The findings come earliest first.
    pub fn trial(&self, facts: &dyn Facts, hypothesis: &Hypothesis, detail: Detail) -> Trial {
        let mut trial = Trial::new(detail);
        facts.test(hypothesis, &mut trial);
        trial.findings.sort_by_key(|finding| finding.place);
        trial
    }

    /// The trial of a lone game under the reading that suits it best.
    pub fn fairest_trial(&self, facts: &dyn Facts, detail: Detail) -> (&Hypothesis, Trial) {
        let trial = self.trial(facts, &self.readings[0], detail);
        if trial.findings.is_empty() && trial.unreadable.is_none() {
            return (&self.readings[0], trial);
        }
        let reading = self.best_reading(&[facts]);
        (reading, self.trial(facts, reading, detail))
    }

    /// The reading under which `games` break the rules least. A program must keep
    /// to one reading throughout.
    pub fn best_reading(&self, games: &[&dyn Facts]) -> &Hypothesis {
        let mut best = (&self.readings[0], None);
        for reading in &self.readings {
            let trials = games.iter().map(|facts| self.trial(*facts, reading, Detail::Bare));
            let (breaches, repeats, unread) = trials.fold((0, 0, 0), |(breaches, repeats, unread), trial| {
                (
                    breaches + trial.findings.len(),
                    repeats + trial.repeats,
                    unread + usize::from(trial.unreadable.is_some()),
                )
            });
            if breaches + unread == 0 {
                return reading;
            }
            let badness = Some((breaches, repeats, unread));
            if best.1.is_none() || badness < best.1 {
                best = (reading, badness);
            }
        }
        best.0
    }
}

/// A judge for every game, each made when a recording first needs it.
pub struct Judges {
    settings: Vec<(Options, Labels, OnceLock<Judge>)>,
    /// The id of the game that every recording is taken to be.
    pub only: Option<&'static str>,
    pub detector: Detector,
}

impl Judges {
    /// `options` has the pinned options of each game of the registry, in its order.
    pub fn new(options: Vec<Options>, labels: &Labels, only: Option<&'static str>) -> Judges {
        let settings =
            options.into_iter().map(|options| (options, labels.clone(), OnceLock::new())).collect();
        Judges { settings, only, detector: Detector::default() }
    }

    /// The judge of the game at this position in the registry.
    pub fn at(&self, index: usize) -> &Judge {
        let (options, labels, judge) = &self.settings[index];
        judge.get_or_init(|| Judge::new(GAMES[index], options.clone(), labels.clone()))
    }

    pub fn of(&self, game: &dyn Game) -> &Judge {
        self.at(GAMES.iter().position(|other| other.info().id == game.info().id).unwrap_or_default())
    }
}

impl Default for Judges {
    fn default() -> Judges {
        Judges::new(vec![Options::default(); GAMES.len()], &Labels::new(), None)
    }
}
