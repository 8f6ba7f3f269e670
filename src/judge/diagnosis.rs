//! Naming faults: adding to the hypothesis, one at a time, each fault that explains something and
//! spoils nothing. A mistake with no name leaves its own lapses, and so hides no other.

use arbitro_games::{FaultKind, FaultSpec, Hypothesis};

use super::{Fit, Judge, Record};
use crate::bind::{Lapse, Slip};

/// Whether one lapse is as early and as bad as another of the same fact.
fn covers(one: &Lapse, other: &Lapse) -> bool {
    one.fact == other.fact
        && one.due <= other.due
        && (one.slip != Slip::Crossed || other.slip == Slip::Crossed)
}

/// The lapses of `without` that `with` does not have. None if `with` goes wrong where `without` is right.
pub(super) fn explained(without: &Fit, with: &Fit) -> Option<Vec<Lapse>> {
    let mut gained = Vec::new();
    for game in 0..without.starts.len() {
        let is_old = |new: &Lapse| without.lapses(game).any(|old| covers(old, new));
        let judged = without.binding.horizons[game].saturating_add(
            without
                .lapses(game)
                .any(|old| old.slip == Slip::EndsEarly)
                .into(),
        );
        let is_setback = |new: &Lapse| !new.is_excused && !is_old(new) && new.due < judged;
        let is_comparable = without.starts[game] == with.starts[game];
        let (before, after) = (
            without.lapses(game).count(),
            with.lapses(game).filter(|lapse| !lapse.is_excused).count(),
        );
        if is_comparable && with.lapses(game).any(is_setback) || before == 0 && after > 0 {
            return None;
        }
        // A fact that is found nowhere is not explained by falling due less often.
        let stays = |old: &Lapse| {
            with.binding.lapses.iter().any(|new| {
                new.game == game && covers(new, old)
                    || new.fact == old.fact && new.slip == Slip::Unbound
            })
        };
        let is_gain = |old: &&Lapse| {
            !stays(old) && (with.lapses(game).count() == 0 || is_comparable && !old.is_excused)
        };
        // Nor is a lapse explained by calling a game over that went on.

        let last_hit = |fit: &Fit| {
            fit.binding
                .hits
                .iter()
                .filter(|hit| hit.game == game && hit.fact.is_core)
                .map(|hit| hit.due)
                .max()
        };
        let is_cut_off =
            last_hit(without) >= Some(with.starts[game].lead_lines + with.truths[game].len());
        if is_cut_off || !is_comparable && after > before {
            return None;
        }
        gained.extend(without.lapses(game).filter(is_gain));
    }
    Some(gained)
}

impl Judge {
    /// The fit with every fault that the games show, and those of them that another would explain as well.
    pub(super) fn diagnose(
        &self,
        records: &[&Record],
        mut fit: Fit,
    ) -> (Fit, Vec<&'static FaultSpec>) {
        let mut tied = Vec::new();
        let is_tried = |fault: &&&FaultSpec| {
            matches!(
                fault.kind,
                FaultKind::Plain | FaultKind::Lookalike | FaultKind::Live
            )
        };
        while !fit.binding.lapses.is_empty() {
            let mut rivals: Vec<(&'static FaultSpec, Fit)> = Vec::new();
            for fault in self
                .game
                .info()
                .faults
                .iter()
                .filter(is_tried)
                .filter(|fault| !fit.hypothesis.faults.has(fault))
            {
                let fits = (0..fault.forms).filter_map(|form| {
                    let with = Hypothesis {
                        faults: fit.hypothesis.faults.with(fault, form),
                        ..fit.hypothesis.clone()
                    };
                    self.refit(records, &fit, &with).filter(|with| {
                        explained(&fit, with).is_some_and(|gained| !gained.is_empty())
                    })
                });
                rivals.extend(fits.min_by_key(Fit::misfit).map(|best| (*fault, best)));
            }
            rivals.sort_by_key(|(_, with)| with.misfit());
            let is_tie = matches!(&rivals[..], [(_, first), (_, second), ..] if first.misfit() == second.misfit() && same_lapses(first, second));
            let Some((fault, with)) = rivals.into_iter().next() else {
                break;
            };
            tied.extend(is_tie.then_some(fault));
            fit = self.best_reading(records, with);
        }
        (fit, tied)
    }
}

fn same_lapses(one: &Fit, other: &Fit) -> bool {
    let key = |lapse: &Lapse| (lapse.game, lapse.due, lapse.fact);
    one.binding
        .lapses
        .iter()
        .map(key)
        .eq(other.binding.lapses.iter().map(key))
}
