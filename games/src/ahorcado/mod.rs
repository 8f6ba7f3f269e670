//! Ahorcado: hangman without vowels, won only by asking to solve and typing the word.

mod faults;
mod games;
mod rules;
mod truth;
mod wording;

use self::faults::Faulty;
use self::rules::{LISTED, MISS_LIMIT, Rules, VOWELS, WRONG_SOLVE, Word};
use self::wording::Program;
use crate::prelude::*;
use crate::{
    Field, Game, Hypothesis, Info, InputError, Inputs, Options, Plan, Script, Setup, Shape, Start,
    Table,
};

static MASK: Criterion = Criterion {
    id: "mask",
    title: Phrase("Palabra oculta", "Mask"),
    weight: 15,
};
static MISSES: Criterion = Criterion {
    id: "misses",
    title: Phrase("Fallos", "Misses"),
    weight: 10,
};
static REPEATS: Criterion = Criterion {
    id: "repeats",
    title: Phrase("Letras repetidas", "Repeats"),
    weight: 10,
};
static NO_VOWELS: Criterion = Criterion {
    id: "vowels",
    title: Phrase("Vocales", "Vowels"),
    weight: 10,
};
static SYMBOLS: Criterion = Criterion {
    id: "symbols",
    title: Phrase("Otros caracteres", "Symbols"),
    weight: 5,
};
static LIMIT: Criterion = Criterion {
    id: "limit",
    title: Phrase("Límite de fallos", "Miss limit"),
    weight: 10,
};
static SOLVING: Criterion = Criterion {
    id: "solving",
    title: Phrase("Resolver", "Solving"),
    weight: 15,
};
static GALLOWS: Criterion = Criterion {
    id: "gallows",
    title: Phrase("Horca", "Gallows"),
    weight: 5,
};
static LIST: Criterion = Criterion {
    id: "used-letters",
    title: Phrase("Letras utilizadas", "Used letters"),
    weight: 5,
};
static SECRECY: Criterion = Criterion {
    id: "secrecy",
    title: Phrase("Pantalla limpia", "Secrecy"),
    weight: 5,
};

static INFO: Info = Info {
    id: "ahorcado",
    aliases: &["hangman"],
    title: "Ahorcado",
    fields: &[
        Field {
            key: "secret",
            shape: Shape::One,
            required: true,
            about: "The word to guess: letters only.",
        },
        Field {
            key: "guesses",
            shape: Shape::Many,
            required: true,
            about: "Letters, or \"*\" and then the word.",
        },
    ],
    moves: "guesses",
    round: 1,
    idle_move: None,
    options: &[&VOWELS, &MISS_LIMIT, &WRONG_SOLVE, &LISTED],
    criteria: &[
        &MASK, &MISSES, &REPEATS, &NO_VOWELS, &SYMBOLS, &LIMIT, &SOLVING, &GALLOWS, &LIST,
        &SECRECY, &WORDING,
    ],
    faults: faults::ALL,
    first_words: "Introduce la palabra secreta",
    names_are_moves: false,
    drawing: None,
    manners: 1,
    handout: wording::handout,
    labels: &["word", "misses", "lives", "used", "win", "lose"],
};

pub(crate) struct Ahorcado;

impl Game for Ahorcado {
    fn info(&self) -> &'static Info {
        &INFO
    }

    fn script<'a>(&self, inputs: &'a Inputs<'_>, _: &Options) -> Result<Script<'a>, InputError> {
        let secret = inputs.list("secret").first().map_or("", |secret| secret);
        Word::secret(&normal_form(secret))
            .map_err(|problem| InputError::at("secret", None, problem))?;
        Ok(Script {
            setup: Setup::default(),
            lead: vec![secret.into()],
        })
    }

    fn table(&self, setup: &Setup, hypothesis: &Hypothesis) -> Result<Box<dyn Table>, Text> {
        setup.takes_at_most(1, false)?;
        let secret = setup
            .secrets
            .first()
            .map(|secret| Word::secret(&normal_form(secret)))
            .transpose()?;
        Ok(if hypothesis.faults.is_empty() {
            Box::new(Program::new(Rules::new(&hypothesis.options), secret))
        } else {
            Box::new(Program::new(Faulty::new(hypothesis), secret))
        })
    }

    fn looks_like_move(&self, text: &str, _: &Options) -> bool {
        let mut characters = text.chars();
        characters
            .next()
            .is_some_and(|only| only.is_alphabetic() || only == '*')
            && characters.next().is_none()
    }

    fn starts(&self, typed: &[Option<&str>], _: &Options) -> Vec<Start> {
        truth::start(typed).into_iter().collect()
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
            .with("secret", start.lead.last())
            .with("guesses", moves)
    }

    fn generate(&self, rng: &mut Rng, options: &Options) -> Inputs<'static> {
        games::generate(rng, &Rules::new(options))
    }

    fn suite(&self, options: &Options) -> Vec<Plan> {
        games::suite(&Rules::new(options))
    }

    fn fair(&self, inputs: &Inputs<'_>, _: &Options) -> Result<Inputs<'static>, Text> {
        games::fair(inputs)
    }

    fn lines(&self, plan: &Plan, _: &Options, _: u8) -> Option<Vec<String>> {
        Some(games::lines(&plan.inputs))
    }

    fn words_as_well(&self, expected: &str, printed: &str) -> bool {
        wording::is_same_art(expected, printed)
    }
}
