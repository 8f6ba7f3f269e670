//! Games of Numbers to play: generated ones, the built-in suite, and a teacher's own made fair.

use super::rules::{INVALID_GUESS, Rules};
use crate::codes::{Code, Space};
use crate::prelude::*;
use crate::{Inputs, Options, Plan};

/// The invalid secrets that a plan's twist types before the valid one, and for which player.
const PROBES: [(&str, usize); 8] = [
    ("secret-with-zero", 0),
    ("secret-ending-in-zero", 1),
    ("secret-repeating-a-neighbour", 0),
    ("secret-repeating-its-ends", 1),
    ("secret-repeating-at-the-end", 0),
    ("secret-too-short", 0),
    ("secret-too-long", 1),
    ("secret-too-long-by-a-repeat", 0),
];

fn probe(twist: u8, like: Code, space: Space) -> Option<String> {
    let digits: Vec<u8> = like.digits().collect();
    let last = digits.len() - 1;
    let typed = match twist {
        1 => like.with(last / 2, 0).to_string(),
        2 => like.with(last, 0).to_string(),
        3 => like.with(last.min(1), digits[0]).to_string(),
        4 => like.with(last, digits[0]).to_string(),
        5 => like.with(last, digits[last.saturating_sub(1)]).to_string(),
        6 => digits[..last].iter().copied().collect::<Code>().to_string(),
        7 => format!(
            "{like}{}",
            space
                .allowed()
                .find(|digit| !like.holds(*digit))
                .unwrap_or(1)
        ),
        8 => format!("{like}{}", digits[0]),
        _ => return None,
    };
    space.parse(&typed).is_none().then_some(typed)
}

/// A game of `rounds` wrong guesses each, and then as many more as it takes for `winner` to be up.
fn game(
    rng: &mut Rng,
    space: Space,
    players: usize,
    rounds: usize,
    winner: usize,
) -> Inputs<'static> {
    let mut secrets: Vec<Code> = Vec::new();
    for _ in 0..players {
        let mut draws = (0..8).map(|_| space.draw(rng)).collect::<Vec<_>>();
        draws.sort_by_key(|draw| secrets.contains(draw));
        secrets.push(draws[0]);
    }
    let mut guesses: Vec<Code> = Vec::new();
    for turn in 0..rounds * players + winner {
        let target = secrets[(turn + 1) % players];
        let strangers: Code = space
            .allowed()
            .filter(|digit| !target.holds(*digit))
            .chain(target.digits())
            .take(space.length.into())
            .collect();
        let mut options = space.near_misses(target, rng);
        options.extend([strangers, space.draw(rng), space.draw(rng), space.draw(rng)]);
        rng.shuffle(&mut options);
        match options
            .into_iter()
            .filter(|guess| *guess != target)
            .min_by_key(|guess| secrets.contains(guess) || guesses.contains(guess))
        {
            Some(guess) => guesses.push(guess),
            None => break,
        }
    }
    guesses.push(secrets[(guesses.len() + 1) % players]);
    Inputs::default()
        .with("secrets", secrets)
        .with("guesses", guesses)
}

pub(super) fn generate(rng: &mut Rng, rules: &Rules) -> Inputs<'static> {
    let players = if rng.one_in(4) { 3 } else { 2 };
    let (rounds, winner) = (rng.below(4), rng.below(players));
    game(rng, rules.space, players, rounds, winner)
}

pub(super) fn suite(options: &Options) -> Vec<Plan> {
    let (space, mut rng) = (Rules::new(options).space, Rng::new(0, 0));
    let mut plans = Vec::new();
    if ["5432", "9581", "1429", "6789"]
        .iter()
        .all(|code| space.parse(code).is_some())
    {
        let written = |name, guesses: &str| {
            Plan::new(
                name,
                Inputs::default()
                    .with("secrets", ["5432", "9581"])
                    .with("guesses", guesses.split(' ')),
            )
        };
        plans.push(written("sample", "1429 6789 9581"));
        plans.push(written("own-number", "5432 9581 9518 5423 1859 5432"));
        plans.push(written(
            "one-digit-off",
            "2581 1432 9281 5132 9521 5412 9582 5431 9581",
        ));
    }
    for (name, players, rounds, winner) in [
        ("first-guess-wins", 2, 0, 0),
        ("second-wins", 2, 3, 1),
        ("long-game", 2, 4, 0),
        ("three-players", 3, 2, 2),
    ] {
        plans.push(Plan {
            leads_in: rounds > 3,
            ..Plan::new(name, game(&mut rng, space, players, rounds, winner))
        });
    }
    for (twist, (name, _)) in (1..).zip(PROBES) {
        plans.push(Plan {
            twist,
            ..Plan::new(name, game(&mut rng, space, 2, 1, 0))
        });
    }
    if options.pinned(&INVALID_GUESS).is_some() {
        let inputs = game(&mut rng, space, 2, 1, 0);
        let invalid = probe(3, space.draw(&mut rng), space).map(Cow::Owned);
        let guesses: Vec<_> = invalid
            .into_iter()
            .chain(
                inputs.list("guesses")[..2.min(inputs.list("guesses").len() - 1)]
                    .iter()
                    .cloned(),
            )
            .collect();
        plans.push(Plan::new(
            "invalid-guess",
            inputs.clone().with("guesses", guesses),
        ));
    }
    plans
}

/// Every player's lines. A program that is not told how many play is for two only.
pub(super) fn lines(plan: &Plan, space: Space, gives_count: bool) -> Option<Vec<String>> {
    let list = |key| plan.inputs.list(key).iter().map(|line| line.to_string());
    let mut secrets: Vec<String> = list("secrets").collect();
    let players = secrets.len();
    // Whoever starts, and whichever secrets the program kept, some player soon says the right one.
    let mut closing: Vec<String> = list("secrets")
        .flat_map(|secret| core::iter::repeat_n(secret, players))
        .collect();
    let like = space.parse(secrets.get(1)?)?.rotated();
    if let Some(invalid) = probe(plan.twist, like, space) {
        secrets.insert(PROBES[usize::from(plan.twist) - 1].1, invalid);
    }
    if secrets.len() > players {
        // Scored as a guess, the last secret has digits in common with both of the others.
        let giveaway = secrets
            .iter()
            .find_map(|secret| space.parse(secret))?
            .rotated()
            .to_string();
        closing.extend([giveaway.clone(), giveaway.clone()]);
        secrets[players] = giveaway;
    }
    let count = gives_count.then(|| players.to_string());
    (gives_count || players == 2).then(|| {
        count
            .into_iter()
            .chain(secrets)
            .chain(list("guesses"))
            .chain(closing)
            .collect()
    })
}

/// The text says nothing of invalid guesses, so they are typed only where the teacher has ruled on them.
pub(super) fn fair(inputs: &Inputs<'_>, options: &Options) -> Inputs<'static> {
    let space = Rules::new(options).space;
    let guesses = inputs
        .list("guesses")
        .iter()
        .filter_map(|guess| Code::parse(&normal_form(guess), space.length));
    let guesses =
        guesses.filter(|guess| space.holds(*guess) || options.pinned(&INVALID_GUESS).is_some());
    Inputs::default()
        .with(
            "secrets",
            inputs.list("secrets").iter().map(|secret| secret.trim()),
        )
        .with("guesses", guesses)
}
