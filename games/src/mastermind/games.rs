//! Games of Mastermind to play: generated ones, the built-in suite, and a teacher's own made fair.

use super::rules::Rules;
use crate::codes::Code;
use crate::prelude::*;
use crate::{Inputs, Plan};

/// With the generated games, enough secrets to tell a digit that is never drawn from bad luck.
const GAMES: u64 = 36;

fn scenario(secret: Code, mut guesses: Vec<Code>) -> Inputs<'static> {
    guesses.retain(|guess| *guess != secret);
    guesses.push(secret);
    Inputs::default()
        .with("secret", [secret])
        .with("guesses", guesses)
}

/// A guess with one digit twice or, one time in three, nothing else.
fn with_repeats(rng: &mut Rng, like: Code) -> Code {
    let digits: Vec<u8> = like.digits().collect();
    let (digit, position) = (rng.pick(&digits), rng.below(digits.len()));
    if rng.one_in(3) {
        digits.iter().map(|_| digit).collect()
    } else {
        like.with(position, digit)
    }
}

pub(super) fn generate(rng: &mut Rng, rules: &Rules) -> Inputs<'static> {
    let secret = rules.space.draw(rng);
    let mut guesses: Vec<Code> = (0..rng.below(4)).map(|_| rules.space.draw(rng)).collect();
    if rng.one_in(3) {
        guesses.push(with_repeats(rng, secret));
    }
    guesses.extend(
        rules
            .space
            .near_misses(secret, rng)
            .into_iter()
            .filter(|_| rng.one_in(2)),
    );
    guesses.truncate(
        rules
            .attempt_limit
            .map_or(usize::MAX, |limit| limit as usize - 1),
    );
    scenario(secret, guesses)
}

pub(super) fn suite(rules: &Rules) -> Vec<Plan> {
    let (space, mut rng) = (rules.space, Rng::new(0, 0));
    let sample = ["1234", "5678", "1590", "2960", "0963", "9460"]
        .iter()
        .filter_map(|guess| space.parse(guess));
    let secret = space.parse("6940").unwrap_or_else(|| space.draw(&mut rng));
    let lowest: Code = space.allowed().take(space.length.into()).collect();
    let absent = space.allowed().find(|digit| !secret.holds(*digit));
    let one_off = [0, usize::from(space.length) - 1]
        .into_iter()
        .filter_map(|at| Some(secret.with(at, absent?)));
    let mut plans = vec![
        Plan::new("sample", scenario(secret, sample.collect())),
        Plan::new("lowest-digits", scenario(secret, vec![lowest])),
        Plan::new(
            "near-misses",
            scenario(secret, one_off.chain([secret.rotated()]).collect()),
        ),
    ];
    for number in 4..=GAMES {
        let mut repeating = || {
            let like = space.draw(&mut rng);
            with_repeats(&mut rng, like)
        };
        let (name, teases, guesses) = match number % 6 {
            0 => ("repeats", false, vec![repeating(), repeating()]),
            1 | 3 | 4 => ("pin-down", true, Vec::new()),
            _ => ("search", false, Vec::new()),
        };
        let inputs = Inputs::default()
            .with("secret", [secret])
            .with("guesses", guesses);
        plans.push(Plan {
            teases,
            leads_in: name == "search",
            ..Plan::new(&format!("{name}-{number}"), inputs)
        });
    }
    if let Some(limit) = rules.attempt_limit {
        let guesses = (0..=limit).map(|_| space.draw(&mut rng)).collect();
        plans.push(Plan::new("out-of-attempts", scenario(secret, guesses)));
    }
    plans
}

/// The text says nothing of malformed guesses.
pub(super) fn fair(inputs: &Inputs<'_>, rules: &Rules) -> Inputs<'static> {
    let guesses = inputs
        .list("guesses")
        .iter()
        .filter_map(|guess| rules.well_formed(&normal_form(guess)));
    inputs.to_static().with("guesses", guesses)
}
