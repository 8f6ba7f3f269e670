//! Numbers: each player chooses a secret number, and they take turns to guess the next one's.

mod faults;
mod games;
mod rules;
mod truth;
mod wording;

use self::faults::Faulty;
use self::rules::{DIGITS, GUESSES_PREVIOUS, INVALID_GUESS, MOST_PLAYERS, Rules};
use self::wording::Program;
use crate::codes::{Code, LENGTH};
use crate::prelude::*;
use crate::{
    Codebook, Field, Game, Hypothesis, Info, InputError, Inputs, Options, Plan, Script, Setup,
    Shape, Start, Table,
};

static SECRETS: Criterion = Criterion {
    id: "secrets",
    title: Phrase("Números secretos", "Secrets"),
    weight: 20,
};
static COUNTS: Criterion = Criterion {
    id: "counts",
    title: Phrase("Bien y regular", "Counts"),
    weight: 40,
};
static TURNS: Criterion = Criterion {
    id: "turns",
    title: Phrase("Turnos", "Turns"),
    weight: 20,
};
static WINNING: Criterion = Criterion {
    id: "win",
    title: Phrase("Victoria", "Winning"),
    weight: 20,
};

static INFO: Info = Info {
    id: "numbers",
    aliases: &[],
    title: "Numbers",
    fields: &[
        Field {
            key: "secrets",
            shape: Shape::Many,
            required: true,
            about: "One number for each player.",
        },
        Field {
            key: "first",
            shape: Shape::One,
            required: false,
            about: "Who starts: a player's number, or `random`.",
        },
        Field {
            key: "seed",
            shape: Shape::One,
            required: false,
            about: "Draws who starts, with `first: random`.",
        },
        Field {
            key: "guesses",
            shape: Shape::Many,
            required: true,
            about: "The guesses, in playing order.",
        },
    ],
    moves: "guesses",
    round: 2,
    idle_move: None,
    options: &[&LENGTH, &DIGITS, &INVALID_GUESS, &GUESSES_PREVIOUS],
    criteria: &[&SECRETS, &COUNTS, &TURNS, &WINNING],
    faults: faults::ALL,
    first_words: "Cantidad de jugadores",
    names_are_moves: false,
    drawing: None,
    manners: 2,
    handout: wording::handout,
    labels: &["exact", "misplaced", "win"],
};

pub(crate) struct Numbers;

/// Who starts, from 0, among `players`.
fn starter(setup: &Setup, players: usize) -> Result<usize, Text> {
    match setup.first.as_deref() {
        None => Ok(0),
        Some(word) if word.eq_ignore_ascii_case("random") => {
            Ok(Rng::new(setup.seed, 0).below(players))
        }
        Some(number) => number
            .parse()
            .ok()
            .filter(|first| (1..=players).contains(first))
            .map(|first: usize| first - 1)
            .ok_or_else(|| {
                text!(
                    "`{number}` no es un jugador; escribe un número del 1 al {players}, o `random`",
                    "`{number}` is not a player; write a number from 1 to {players}, or `random`"
                )
            }),
    }
}

fn check_player_count(count: usize) -> Result<(), Text> {
    if (2..=MOST_PLAYERS).contains(&count) {
        return Ok(());
    }
    Err(text!(
        "juegan de 2 a {MOST_PLAYERS} personas, no {count}; da un secreto para cada jugador",
        "2 to {MOST_PLAYERS} people play, not {count}; give a secret for each player"
    ))
}

impl Game for Numbers {
    fn info(&self) -> &'static Info {
        &INFO
    }

    fn script<'a>(
        &self,
        inputs: &'a Inputs<'_>,
        options: &Options,
    ) -> Result<Script<'a>, InputError> {
        let (secrets, space) = (inputs.list("secrets"), Rules::new(options).space);
        check_player_count(secrets.len())
            .map_err(|problem| InputError::at("secrets", None, problem))?;
        for (index, secret) in secrets.iter().enumerate() {
            space
                .secret(secret.trim())
                .map_err(|problem| InputError::at("secrets", Some(index), problem))?;
        }
        let (first, seed) = (inputs.one("first"), inputs.seed()?);
        if seed.is_none() && first.is_some_and(|first| first.eq_ignore_ascii_case("random")) {
            let problem = text!(
                "`first: random` necesita una semilla para repetirse igual; añade `seed: 1`",
                "`first: random` needs a seed to repeat exactly; add `seed: 1`"
            );
            return Err(InputError::at("first", None, problem));
        }
        let setup = Setup {
            secrets: Vec::new(),
            first: first.map(String::from),
            seed: seed.unwrap_or_default(),
        };
        starter(&setup, secrets.len()).map_err(|problem| InputError::at("first", None, problem))?;
        let count = Cow::Owned(secrets.len().to_string());
        Ok(Script {
            setup,
            lead: core::iter::once(count)
                .chain(secrets.iter().map(|secret| Cow::Borrowed(&**secret)))
                .collect(),
        })
    }

    fn table(&self, setup: &Setup, hypothesis: &Hypothesis) -> Result<Box<dyn Table>, Text> {
        let rules = Rules::new(&hypothesis.options);
        rules.space.check()?;
        let secrets: Vec<Code> = setup
            .secrets
            .iter()
            .map(|secret| rules.space.secret(secret))
            .collect::<Result<_, _>>()?;
        if !secrets.is_empty() {
            check_player_count(secrets.len())?;
        }
        starter(
            setup,
            if secrets.is_empty() {
                MOST_PLAYERS
            } else {
                secrets.len()
            },
        )?;
        Ok(if hypothesis.faults.is_empty() {
            Box::new(Program::new(rules, setup.clone(), secrets))
        } else {
            Box::new(Program::new(
                Faulty::new(hypothesis),
                setup.clone(),
                secrets,
            ))
        })
    }

    fn looks_like_move(&self, text: &str, options: &Options) -> bool {
        Code::parse(text, Rules::new(options).space.length).is_some()
    }

    fn starts(&self, typed: &[Option<&str>], options: &Options) -> Vec<Start> {
        truth::starts(typed, &Rules::new(options))
    }

    fn truth(
        &self,
        start: &Start,
        moves: &[&str],
        hypothesis: &Hypothesis,
        explains: bool,
    ) -> Vec<Truth> {
        truth::truth(&Faulty::new(hypothesis), start, moves, explains)
    }

    fn scenario(&self, start: &Start, moves: &[&str], options: &Options) -> Inputs<'static> {
        let ((players, unseen), space) =
            (truth::players_and_secrets(start), Rules::new(options).space);
        let mut lines = unseen
            .iter()
            .map(|secret| &**secret)
            .chain(moves.iter().copied());
        let secrets: Vec<Code> = lines
            .by_ref()
            .filter_map(|line| space.parse(line))
            .take(players)
            .collect();
        let inputs = Inputs::default().with("secrets", secrets);
        start
            .setup
            .first
            .iter()
            .fold(inputs, |inputs, first| inputs.with("first", [first]))
            .with("guesses", lines)
    }

    fn generate(&self, rng: &mut Rng, options: &Options) -> Inputs<'static> {
        games::generate(rng, &Rules::new(options))
    }

    fn suite(&self, options: &Options) -> Vec<Plan> {
        games::suite(options)
    }

    fn fair(&self, inputs: &Inputs<'_>, options: &Options) -> Result<Inputs<'static>, Text> {
        Ok(games::fair(inputs, options))
    }

    fn lines(&self, plan: &Plan, options: &Options, manner: u8) -> Option<Vec<String>> {
        games::lines(plan, Rules::new(options).space, manner == 0)
    }

    fn codebook(&self, hypothesis: &Hypothesis) -> Option<Box<dyn Codebook>> {
        Some(Box::new(Faulty::new(hypothesis)))
    }
}
