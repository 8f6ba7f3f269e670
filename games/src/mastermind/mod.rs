//! Mastermind: the program draws a code of distinct digits and scores guesses until one is right.

mod faults;
mod games;
mod rules;
mod secrets;
mod truth;
mod wording;

use self::faults::Faulty;
use self::rules::{ATTEMPT_LIMIT, DIGITS, LEADING_ZERO, REFUSALS_COUNT, REPEATS, Rules};
use crate::codes::LENGTH;
use crate::prelude::*;
use crate::{
    Code, Codebook, Draws, Field, Game, Hidden, Hypothesis, Info, InputError, Inputs, Options,
    Plan, Script, Setup, Shape, Start, Table, Variant,
};

static SECRET: Criterion = Criterion {
    id: "secret",
    title: Phrase("Código secreto", "Secret"),
    weight: 20,
};
static COUNTS: Criterion = Criterion {
    id: "counts",
    title: Phrase("Aciertos y coincidencias", "Counts"),
    weight: 40,
};
static WINNING: Criterion = Criterion {
    id: "win",
    title: Phrase("Victoria", "Winning"),
    weight: 15,
};
static ATTEMPTS: Criterion = Criterion {
    id: "attempts",
    title: Phrase("Intentos", "Attempts"),
    weight: 15,
};

static INFO: Info = Info {
    id: "mastermind",
    aliases: &[],
    title: "Mastermind",
    fields: &[
        Field {
            key: "secret",
            shape: Shape::One,
            required: false,
            about: "The code to guess.",
        },
        Field {
            key: "seed",
            shape: Shape::One,
            required: false,
            about: "Draws the secret, if none is given.",
        },
        Field {
            key: "guesses",
            shape: Shape::Many,
            required: true,
            about: "The guesses, in order.",
        },
    ],
    moves: "guesses",
    round: 1,
    idle_move: None,
    options: &[
        &LENGTH,
        &DIGITS,
        &REPEATS,
        &LEADING_ZERO,
        &ATTEMPT_LIMIT,
        &REFUSALS_COUNT,
    ],
    criteria: &[&SECRET, &COUNTS, &WINNING, &ATTEMPTS, &WORDING],
    faults: faults::ALL,
    first_words: "Bienvenido/a al Mastermind",
    names_are_moves: false,
    drawing: Some(&SECRET),
    manners: 1,
    handout: wording::handout,
    labels: &["exact", "misplaced", "win"],
};

pub(crate) struct Mastermind;

impl Game for Mastermind {
    fn info(&self) -> &'static Info {
        &INFO
    }

    fn script<'a>(
        &self,
        inputs: &'a Inputs<'_>,
        options: &Options,
    ) -> Result<Script<'a>, InputError> {
        let space = Rules::new(options).space;
        let at_secret = |problem| InputError::at("secret", None, problem);
        let setup = match (inputs.one("secret"), inputs.seed()?) {
            (Some(secret), _) => Setup {
                secrets: vec![space.secret(secret).map_err(at_secret)?.to_string()],
                ..Setup::default()
            },
            (None, Some(seed)) => Setup {
                seed,
                ..Setup::default()
            },
            (None, None) => {
                return Err(at_secret(text!(
                    "falta `secret`; añade una línea como `secret: 6940`, o una `seed` para sortearlo",
                    "`secret` is missing; add a line such as `secret: 6940`, or a `seed` to draw one"
                )));
            }
        };
        Ok(Script {
            setup,
            lead: Vec::new(),
        })
    }

    fn table(&self, setup: &Setup, hypothesis: &Hypothesis) -> Result<Box<dyn Table>, Text> {
        setup.takes_at_most(1, false)?;
        let laws = Faulty::new(hypothesis);
        let space = Rules::new(&hypothesis.options).space;
        let secret = match setup.secrets.first() {
            Some(secret) => space.secret(secret)?,
            None => space.check()?.draw(&mut Rng::new(setup.seed, 0)),
        };
        Ok(if hypothesis.faults.is_empty() {
            Box::new(wording::Program::new(
                Rules::new(&hypothesis.options),
                secret,
            ))
        } else {
            let secret = secret
                .digits()
                .cycle()
                .take(laws.space().length.into())
                .collect();
            Box::new(wording::Program::new(laws, secret))
        })
    }

    fn looks_like_move(&self, text: &str, options: &Options) -> bool {
        Code::parse(text, Rules::new(options).space.length).is_some()
    }

    fn starts(&self, _: &[Option<&str>], _: &Options) -> Vec<Start> {
        vec![Start {
            hidden: vec![Hidden {
                secret: 0,
                lead: None,
            }],
            ..Start::default()
        }]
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

    fn scenario(&self, start: &Start, moves: &[&str], _: &Options) -> Inputs<'static> {
        Inputs::default()
            .with("secret", &start.setup.secrets)
            .with("guesses", moves)
    }

    fn generate(&self, rng: &mut Rng, options: &Options) -> Inputs<'static> {
        games::generate(rng, &Rules::new(options))
    }

    fn suite(&self, options: &Options) -> Vec<Plan> {
        games::suite(&Rules::new(options))
    }

    fn fair(&self, inputs: &Inputs<'_>, options: &Options) -> Result<Inputs<'static>, Text> {
        Ok(games::fair(inputs, &Rules::new(options)))
    }

    /// Only the first guesses. The player works out the rest from the answers.
    fn lines(&self, plan: &Plan, options: &Options, _: u8) -> Option<Vec<String>> {
        let guesses = plan
            .inputs
            .list("guesses")
            .iter()
            .filter(|guess| self.looks_like_move(guess, options));
        Some(guesses.map(|guess| guess.to_string()).collect())
    }

    fn codebook(&self, hypothesis: &Hypothesis) -> Option<Box<dyn Codebook>> {
        Some(Box::new(Faulty::new(hypothesis)))
    }

    fn variants(&self, options: &Options, numbers: &[i64]) -> Vec<Variant> {
        let (length, digits) = (options.get(&LENGTH), options.get(&DIGITS).count_ones());
        let mut lengths = [4, 5, 3, 6];
        lengths.sort_by_key(|own| !numbers.contains(&i64::from(*own)));
        let variant = |own: u32| Variant {
            options: options.with(&LENGTH, own),
            fault: &faults::WRONG_LENGTH,
            why: text!(
                "El código debe tener {length} cifras, y tiene {own}.",
                "The code must have {length} digits, and it has {own}."
            ),
        };
        lengths
            .into_iter()
            .filter(|own| *own != length && *own <= digits)
            .map(variant)
            .collect()
    }

    fn judge_draws(&self, secrets: &[String], options: &Options) -> Draws {
        secrets::judge(secrets, Rules::new(options).space)
    }
}
