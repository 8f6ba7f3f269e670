//! Mastermind: the program draws a code of distinct digits and scores guesses until one is right.

mod faults;
mod games;
mod judge;
mod live;
mod rules;
mod secrets;
mod transcript;
mod wording;

use self::faults::Faulty;
use self::rules::{DIGITS, REPEATS, Rules};
use crate::codes::code::LENGTH;
use crate::codes::deduce::MISPLACED_FIRST;
use crate::codes::lexicon;
use crate::prelude::*;
use crate::{
    Criterion, Cut, Dialogue, Facts, Field, Game, Hypothesis, Info, InputError, Inputs, Line, Options, Plan,
    Player, Rng, Script, Setup, Shape, Suspicion, Table, WORDING,
};

static SECRET: Criterion = Criterion { id: "secret", title: Phrase("Código secreto", "Secret"), weight: 20 };
static COUNTS: Criterion =
    Criterion { id: "counts", title: Phrase("Aciertos y coincidencias", "Counts"), weight: 40 };
static WINNING: Criterion = Criterion { id: "win", title: Phrase("Victoria", "Winning"), weight: 15 };
static ATTEMPTS: Criterion = Criterion { id: "attempts", title: Phrase("Intentos", "Attempts"), weight: 15 };

static INFO: Info = Info {
    id: "mastermind",
    aliases: &[],
    title: "Mastermind",
    fields: &[
        Field { key: "secret", shape: Shape::One, required: false, about: "The code to guess." },
        Field {
            key: "seed",
            shape: Shape::One,
            required: false,
            about: "Draws the secret, if none is given.",
        },
        Field { key: "guesses", shape: Shape::Many, required: true, about: "The guesses, in order." },
    ],
    moves: "guesses",
    round: 1,
    idle_move: None,
    options: &[&LENGTH, &DIGITS, &REPEATS, &MISPLACED_FIRST],
    criteria: &[&SECRET, &COUNTS, &WINNING, &ATTEMPTS, &WORDING],
    faults: faults::ALL,
    telltales: &[("mastermind", 4), ("coincidencia", 2), ("acierto", 1), ("propuesta", 1), ("propone", 1)],
    first_words: "Bienvenido/a al Mastermind",
    names_are_moves: false,
    counts_players: false,
    draws_secret: true,
    manners: 1,
    handout: wording::handout,
    lexicon: lexicon::LEXICON,
    labels: lexicon::LABELS,
};

pub(crate) struct Mastermind;

impl Game for Mastermind {
    fn info(&self) -> &'static Info {
        &INFO
    }

    fn script<'a>(&self, inputs: &'a Inputs<'_>, options: &Options) -> Result<Script<'a>, InputError> {
        let space = Rules::new(options).space;
        let at_secret = |problem| InputError::at("secret", None, problem);
        let setup = match (inputs.one("secret"), inputs.seed()?) {
            (Some(secret), _) => Setup {
                secrets: vec![space.secret(secret).map_err(at_secret)?.to_string()],
                ..Setup::default()
            },
            (None, Some(seed)) => Setup { seed, ..Setup::default() },
            (None, None) => {
                return Err(at_secret(text!(
                    "falta `secret`; añade una línea como `secret: 6940`, o una `seed` para sortearlo",
                    "`secret` is missing; add a line such as `secret: 6940`, or a `seed` to draw one"
                )));
            }
        };
        Ok(Script { setup, lead: Vec::new() })
    }

    fn table(&self, setup: &Setup, hypothesis: &Hypothesis) -> Result<Box<dyn Table>, Text> {
        setup.takes_at_most(1, false)?;
        let laws = Faulty::new(hypothesis);
        let secret = match setup.secrets.first() {
            Some(secret) => laws.space().secret(secret)?,
            None => laws.space().check()?.draw(&mut Rng::new(setup.seed, 0)),
        };
        Ok(if hypothesis.faults.is_empty() {
            Box::new(wording::Program::new(Rules::new(&hypothesis.options), secret))
        } else {
            Box::new(wording::Program::new(laws, secret))
        })
    }

    fn cuts(&self, lines: &[Line], options: &Options) -> Vec<Cut> {
        transcript::cuts(lines, Rules::new(options).space.length)
    }

    fn read<'a>(&self, dialogue: &'a Dialogue, options: &Options) -> Box<dyn Facts + 'a> {
        Box::new(judge::Reading::new(dialogue, &Rules::new(options)))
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

    fn player(&self, plan: &Plan, options: &Options, _: u8) -> Box<dyn Player> {
        Box::new(live::Codebreaker::new(plan, options))
    }

    fn suspect_secrets(&self, secrets: &[String], options: &Options) -> Suspicion {
        secrets::suspect(secrets, Rules::new(options).space)
    }
}
