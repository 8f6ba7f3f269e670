//! What a series of drawn secrets says about how they are drawn.

use super::faults::{DIGIT_NEVER_DRAWN, SECRET_FIXED, SECRET_REPEATS};
use crate::Draws;
use crate::codes::{Code, Space};
use crate::prelude::*;

/// The chance of accusing a correct program stays below this.
const RISK: f64 = 1e-6;

pub(super) fn judge(secrets: &[String], space: Space) -> Draws {
    let mut drawn: Vec<Code> = secrets
        .iter()
        .filter_map(|secret| Code::parse(secret, space.length))
        .collect();
    if let Some(secret) = drawn.iter().find(|secret| secret.has_repeats()) {
        let why = text!(
            "En una partida el código fue {secret}.",
            "In one game the code was {secret}."
        );
        return Draws::Faulty {
            fault: &SECRET_REPEATS,
            why,
        };
    }
    let faulty = |fault, why| Draws::Faulty { fault, why };
    let (games, digits, length) = (
        drawn.len(),
        f64::from(space.digits.count_ones()),
        f64::from(space.length),
    );
    // Games started in one tick of the clock share a secret, and count as one draw.
    drawn.dedup();
    let power = |base: f64, times: usize| (0..times).fold(1.0, |product, _| product * base);
    if let [only] = drawn[..] {
        let codes = (0..space.length)
            .map(|taken| digits - f64::from(taken))
            .product::<f64>();
        return match codes > 1.0 {
            true if games >= 4 && power(1.0 / codes, games - 1) < RISK => faulty(
                &SECRET_FIXED,
                text!(
                    "El código fue {only} en las {games} partidas.",
                    "The code was {only} in all {games} games."
                ),
            ),
            true => Draws::TooFew,
            false => Draws::Fair,
        };
    }
    let absent = space
        .allowed()
        .filter(|digit| !drawn.iter().any(|secret| secret.holds(*digit)));
    let absent = absent
        .map(|digit| digit.to_string())
        .collect::<Vec<_>>()
        .join(", ");
    // A program may keep 0 out of the first place, which leaves it the fewest chances of any digit.
    let missed_by_chance = power((digits - length) / (digits - 1.0), drawn.len())
        + digits * power(1.0 - length / digits, drawn.len());
    // Fewer secrets than this could all have distinct digits by luck, in a program that allows repeats.
    const LEAST_SECRETS: usize = 12;
    if absent.is_empty() && games >= LEAST_SECRETS {
        Draws::Fair
    } else if !absent.is_empty() && missed_by_chance < RISK {
        let count = drawn.len();
        faulty(
            &DIGIT_NEVER_DRAWN,
            text!(
                "En {count} códigos no salió nunca: {absent}.",
                "Never drawn in {count} codes: {absent}."
            ),
        )
    } else {
        Draws::TooFew
    }
}
