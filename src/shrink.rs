//! Cutting a game down to the fewest and plainest moves that still show something.

use std::borrow::Cow;

use arbitro_games::{Info, Inputs};

/// The shortest inputs found for which `still_shows` holds, asking it at most `budget` times.
pub fn shrink(
    info: &Info,
    inputs: &Inputs<'_>,
    mut budget: usize,
    mut still_shows: impl FnMut(&Inputs<'static>) -> bool,
) -> Inputs<'static> {
    let mut best = inputs.to_static();
    let mut attempt = |best: &mut Inputs<'static>, edit: &dyn Fn(&mut Vec<Cow<'static, str>>)| {
        let mut moves = best.list(info.moves).to_vec();
        edit(&mut moves);
        if budget == 0 || moves == best.list(info.moves) {
            return false;
        }
        budget -= 1;
        let mut candidate = best.clone();
        candidate.set(info.moves, moves);
        still_shows(&candidate).then(|| *best = candidate).is_some()
    };
    let length = |inputs: &Inputs<'_>| inputs.list(info.moves).len();
    // Whole rounds go first, in ever smaller blocks, so that each player keeps their own moves.
    let mut block = (length(&best) / info.round / 2).max(1).next_power_of_two() * info.round;
    while block >= info.round {
        let mut start = length(&best).saturating_sub(1) / block * block;
        loop {
            attempt(&mut best, &|moves| {
                drop(moves.drain(start.min(moves.len())..(start + block).min(moves.len())))
            });
            let Some(earlier) = start.checked_sub(block) else {
                break;
            };
            start = earlier;
        }
        block /= 2;
    }
    while info.round > 1 && attempt(&mut best, &|moves| drop(moves.pop())) {}
    if let Some(idle) = info.idle_move {
        for width in [info.round / 2, 1] {
            for start in (0..length(&best)).step_by(width.max(1)) {
                attempt(&mut best, &|moves| {
                    moves
                        .iter_mut()
                        .skip(start)
                        .take(width)
                        .for_each(|typed| *typed = idle.into())
                });
            }
        }
    }
    best
}
