//! The shortest game that shows a claim: one real run of the program, started from nothing.

use std::io;

use arbitro_games::{Hypothesis, Inputs, Plan};

use super::exhibit::{Exhibit, is_by_the_right_rules};
use crate::bind::Lapse;
use crate::judge::{Claim, Fit};
use crate::play::{Bout, Exam, Match};
use crate::replay::behaviour;
use crate::results::Proof;
use crate::shrink::shrink;

/// How many of the games that showed a claim are played again before giving it up.
const MOST_REPEATS: usize = 12;
/// How many times a program is run again to shorten one proof.
const RUNS: usize = 16;
/// How many shorter games are tried on the rules alone, which costs next to nothing.
const SIMULATIONS: usize = 400;

/// A run in which a claim has shown again.
pub struct Shown {
    pub bout: Bout,
    fit: Fit,
    pub lapse: Lapse,
}

impl Shown {
    pub fn is_after_bad_input(&self) -> bool {
        self.fit.truths[self.lapse.game]
            .iter()
            .any(|truth| truth.is_bad_input)
    }

    pub fn proof(&self, exam: &Exam<'_>) -> Proof {
        Exhibit {
            judge: &exam.judge,
            bout: &self.bout,
            fit: &self.fit,
            lapse: &self.lapse,
        }
        .proof()
    }

    fn rank(&self, exam: &Exam<'_>) -> impl Ord + use<> {
        rank(exam, &self.bout, &self.fit, &self.lapse)
    }
}

/// The lower, the better a proof it makes: open to the student, with a known secret, with no other
/// mistake in it, and short.
fn rank(exam: &Exam<'_>, bout: &Bout, fit: &Fit, lapse: &Lapse) -> impl Ord + use<> {
    let is_alone = is_by_the_right_rules(&exam.judge, bout, fit, lapse)
        && fit.lapses(lapse.game).all(|other| other.step >= lapse.step);
    (
        bout.game.hidden,
        fit.secrets[lapse.game],
        !is_alone,
        lapse.step,
    )
}

fn show(
    exam: &mut Exam<'_>,
    claim: &Claim,
    like: &[Lapse],
    game: Match,
) -> io::Result<Option<Shown>> {
    let Some(bout) = exam.run(game)? else {
        return Ok(None);
    };
    let mut records = exam.records();
    records.push(&bout.record);
    let (fit, lapses) = exam.judge.bearing_out(&records, claim, like);
    Ok(lapses
        .into_iter()
        .find(|lapse| lapse.game == exam.bouts.len())
        .map(|lapse| Shown { bout, fit, lapse }))
}

/// The best of the games that have been played, as it went. It is for a person to judge by.
pub fn illustrate(exam: &Exam<'_>, claim: &Claim, lapses: &[Lapse]) -> Option<Proof> {
    let (fit, shown) = lapses
        .first()
        .map(|_| exam.judge.bearing_out(&exam.records(), claim, lapses))?;
    let lapse = if shown.is_empty() { lapses } else { &shown }
        .iter()
        .min_by_key(|lapse| rank(exam, &exam.bouts[lapse.game], &fit, lapse))?;
    Some(
        Exhibit {
            judge: &exam.judge,
            bout: &exam.bouts[lapse.game],
            fit: &fit,
            lapse,
        }
        .proof(),
    )
}

/// None if no game shows the claim a second time.
pub fn prove(exam: &mut Exam<'_>, claim: &Claim, lapses: &[Lapse]) -> io::Result<Option<Shown>> {
    exam.start_afresh_from_now();
    let (fit, mut ranked) = exam.judge.bearing_out(&exam.records(), claim, lapses);
    ranked.sort_by_cached_key(|lapse| rank(exam, &exam.bouts[lapse.game], &fit, lapse));
    let mut best: Option<Shown> = None;
    for lapse in ranked.iter().take(MOST_REPEATS) {
        let shown = show(exam, claim, lapses, exam.bouts[lapse.game].game.clone())?;
        let is_slow = shown
            .as_ref()
            .map_or(exam.bouts[lapse.game].is_slow(), |shown| {
                shown.bout.is_slow()
            });
        best = best
            .into_iter()
            .chain(shown)
            .min_by_key(|shown| shown.rank(exam));
        // A fresh start may draw another secret, and that game may not give it away.
        if is_slow
            || best
                .as_ref()
                .is_some_and(|best| best.fit.secrets[best.lapse.game] <= fit.secrets[lapse.game])
        {
            break;
        }
    }
    best.map(|best| shorten(exam, claim, lapses, best))
        .transpose()
}

fn shorten(
    exam: &mut Exam<'_>,
    claim: &Claim,
    like: &[Lapse],
    mut best: Shown,
) -> io::Result<Shown> {
    let (game, start) = (exam.judge.game, &best.fit.starts[best.lapse.game]);
    let mut moves = best.bout.record.moves(start);
    moves.truncate(best.lapse.step.saturating_sub(start.lead_lines));
    if best.bout.is_slow() || moves.len() <= 1 {
        return Ok(best);
    }
    let (inputs, original, mut error) = (
        game.scenario(start, &moves, &claim.against.options),
        best.bout.game.clone(),
        None,
    );
    let mut shows_live = |inputs: &Inputs<'static>| {
        let game = Match {
            plan: Plan {
                inputs: inputs.clone(),
                teases: false,
                ..original.plan.clone()
            },
            ..original
        };
        let shown = show(exam, claim, like, game)
            .map_err(|failure| error = Some(failure))
            .ok()
            .flatten();
        shown
            .filter(|shown| shown.rank(exam) <= best.rank(exam))
            .map(|shown| best = shown)
            .is_some()
    };
    let differs = |follows: &Hypothesis, inputs: &Inputs<'_>| {
        behaviour(game, inputs, follows) != behaviour(game, inputs, &claim.against)
    };
    let follows = claim
        .follows
        .as_ref()
        .filter(|follows| differs(follows, &inputs));
    let simulated = follows.map(|follows| {
        shrink(game.info(), &inputs, SIMULATIONS, |inputs| {
            differs(follows, inputs)
        })
    });
    if !simulated.is_some_and(|shortest| shortest == inputs || shows_live(&shortest)) {
        shrink(game.info(), &inputs, RUNS, &mut shows_live);
    }
    error.map_or(Ok(best), Err)
}
