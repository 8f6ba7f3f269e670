//! The points at which games bear out a claim, for showing it to a person.

use arbitro_base::{Fact, Value};

use super::{Claim, Fit, Judge, Record};
use crate::bind::{Hit, Lapse, Slip};

impl Judge {
    /// At most one lapse for each game, of the same kind as some in `like`, and the fit that has them.
    pub fn bearing_out(
        &self,
        records: &[&Record],
        claim: &Claim,
        like: &[Lapse],
    ) -> (Fit, Vec<Lapse>) {
        let Some(follows) = &claim.follows else {
            let fit = self.fit(records, &claim.against);
            let is_alike = |lapse: &Lapse, known: &Lapse| {
                let is_as_sound = lapse.is_in_step >= known.is_in_step
                    && lapse.ground.is_some() >= known.ground.is_some();
                lapse.fact.map(|fact| fact.title) == known.fact.map(|fact| fact.title)
                    && lapse.slip == known.slip
                    && is_as_sound
            };
            let is_shown = |lapse: &&Lapse| {
                lapse.stake.criterion == claim.criterion
                    && like.iter().any(|known| is_alike(lapse, known))
            };
            let lapses = (0..records.len())
                .filter_map(|game| fit.lapses(game).find(is_shown))
                .copied()
                .collect();
            return (fit, lapses);
        };
        // The secrets and the places that the program had are those that fit its own rules.
        let with = self.fit(records, follows);
        let fit = Fit {
            secrets: with.secrets.clone(),
            ..self.bind_with(records, with.starts.clone(), &claim.against, self.house())
        };
        let first = |game: usize| {
            let is_explained = |lapse: &&Lapse| {
                lapse.is_in_step
                    && with
                        .lapses(game)
                        .all(|left| left.fact != lapse.fact || left.due > lapse.due)
            };
            let seen = fit
                .lapses(game)
                .filter(|lapse| !matches!(lapse.slip, Slip::Unbound | Slip::Crossed))
                .filter(is_explained)
                .copied();
            let departures = with
                .binding
                .hits
                .iter()
                .filter(|hit| hit.game == game)
                .filter_map(|hit| departure(&fit, &with, hit));
            departures
                .chain(seen)
                .min_by_key(|lapse| (lapse.due, lapse.fact.is_some()))
        };
        let lapses = (0..records.len()).filter_map(first).collect();
        (fit, lapses)
    }
}

/// A value that is right by the program's own rules, as a lapse if it is not by those of `fit`.
fn departure(fit: &Fit, with: &Fit, hit: &Hit) -> Option<Lapse> {
    let [due, shown] = [fit, with].map(|fit| {
        fit.truth(hit.game, hit.due)?
            .facts
            .iter()
            .find(|fact| fact.spec == hit.fact)
    });
    let is_plain = |fact: &&Fact| {
        matches!(fact.value, Value::Number(_) | Value::Mask(_))
            && (hit.is_telling || fact.spec.carries_on)
    };
    let due = due
        .filter(is_plain)
        .filter(|due| shown.is_some_and(|shown| shown.value != due.value))?;
    let Hit {
        game, step, spot, ..
    } = *hit;
    Some(Lapse {
        game,
        due: hit.due,
        step,
        fact: Some(hit.fact),
        slip: Slip::Wrong,
        stake: due.stake,
        spot,
        ground: None,
        is_in_step: true,
        is_excused: false,
    })
}
