//! The judge: it keeps the hypotheses that explain everything a program has shown.
//!
//! `check` and `grade` both use it, and it cannot tell a recording from a live program.

mod diagnosis;
mod expected;
mod wording;

use std::sync::Arc;

use arbitro_games::{Detail, Facts, Game, Hypothesis, Labels, Options, Trial, Vocabulary};

pub use diagnosis::agreed_faults;
pub use expected::Expected;
pub use wording::{Difference, Likeness, WordingCheck};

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
