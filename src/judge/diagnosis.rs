//! Naming faults: the fewest that explain every game.

use arbitro_games::{Detail, Facts, FaultKind, FaultSpec, Faults, Hypothesis};

use super::Judge;

/// More would explain nearly anything.
const MOST_SCORING_FAULTS: usize = 2;

impl Judge {
    /// Every hypothesis that explains all of `games` with the fewest faults, up to `most`, of those
    /// that are `allowed`. Just a reading if the games are right, and nothing if no faults fit.
    pub fn explanations(
        &self,
        games: &[&dyn Facts],
        most: usize,
        allowed: impl Fn(&FaultSpec) -> bool,
    ) -> Vec<Hypothesis> {
        let faults: Vec<&'static FaultSpec> = self
            .game
            .info()
            .faults
            .iter()
            .copied()
            .filter(|fault| fault.kind != FaultKind::Drawn && allowed(fault))
            .collect();
        let mut games = games.to_vec();
        let mut explains = |hypothesis: &Hypothesis| {
            let refuting = games
                .iter()
                .position(|facts| !self.trial(*facts, hypothesis, Detail::Bare).findings.is_empty());
            // The game that refutes one hypothesis is the likeliest to refute the next.
            refuting.inspect(|position| games[..=*position].rotate_right(1)).is_none()
        };
        // Each set, with the position in `faults` from which it may grow.
        let mut sets = vec![(Faults::default(), 0)];
        for _ in 0..=most {
            let under_some_reading = |(faults, _): &(Faults, usize)| {
                self.readings
                    .iter()
                    .map(|reading| Hypothesis { options: reading.options.clone(), faults: faults.clone() })
                    .find(&mut explains)
            };
            let found: Vec<Hypothesis> = sets.iter().filter_map(under_some_reading).collect();
            if !found.is_empty() {
                return found;
            }
            sets = sets.iter().flat_map(|(set, from)| grown(set, &faults, *from)).collect();
        }
        Vec::new()
    }
}

fn grown(set: &Faults, faults: &[&'static FaultSpec], from: usize) -> Vec<(Faults, usize)> {
    let is_full = set.iter().filter(|fault| fault.kind == FaultKind::Scoring).count() >= MOST_SCORING_FAULTS;
    let additions = faults
        .iter()
        .enumerate()
        .skip(from)
        .filter(|(_, fault)| !is_full || fault.kind != FaultKind::Scoring);
    additions
        .flat_map(|(index, fault)| (0..fault.forms).map(move |form| (set.with(fault, form), index + 1)))
        .collect()
}

/// The faults that every one of the rival explanations has. Only those can be named.
pub fn agreed_faults(rivals: &[Hypothesis]) -> Vec<&'static FaultSpec> {
    let first = rivals.first().into_iter().flat_map(|first| first.faults.iter());
    first.filter(|fault| rivals.iter().all(|rival| rival.faults.has(fault))).collect()
}
