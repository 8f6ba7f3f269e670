//! Ahorcado: hangman without vowels, won only by asking to solve and typing the word.

mod closing;
mod counter;
mod faults;
mod games;
mod judge;
mod live;
mod mask;
mod picture;
mod read;
mod rules;
mod run_on;
mod strands;
mod tallies;
mod transcript;
mod used;
mod wording;

use self::faults::Faulty;
use self::rules::{LISTED, Rules, VOWELS, WRONG_SOLVE, Word};
use self::wording::Program;
use crate::prelude::*;
use crate::{
    Criterion, Cut, Dialogue, Facts, Field, Game, Hypothesis, Info, InputError, Inputs, Line, Options, Plan,
    Player, Rng, Script, Setup, Shape, Table, WORDING, normal_form,
};

static MASK: Criterion = Criterion { id: "mask", title: Phrase("Palabra oculta", "Mask"), weight: 15 };
static MISSES: Criterion = Criterion { id: "misses", title: Phrase("Fallos", "Misses"), weight: 10 };
static REPEATS: Criterion =
    Criterion { id: "repeats", title: Phrase("Letras repetidas", "Repeats"), weight: 10 };
static NO_VOWELS: Criterion = Criterion { id: "vowels", title: Phrase("Vocales", "Vowels"), weight: 10 };
static SYMBOLS: Criterion =
    Criterion { id: "symbols", title: Phrase("Otros caracteres", "Symbols"), weight: 5 };
static LIMIT: Criterion = Criterion { id: "limit", title: Phrase("Seis fallos", "Miss limit"), weight: 10 };
static SOLVING: Criterion = Criterion { id: "solving", title: Phrase("Resolver", "Solving"), weight: 15 };
static GALLOWS: Criterion = Criterion { id: "gallows", title: Phrase("Horca", "Gallows"), weight: 5 };
static LIST: Criterion =
    Criterion { id: "used-letters", title: Phrase("Letras utilizadas", "Used letters"), weight: 5 };
static SECRECY: Criterion =
    Criterion { id: "secrecy", title: Phrase("Pantalla limpia", "Secrecy"), weight: 5 };

static INFO: Info = Info {
    id: "ahorcado",
    aliases: &["hangman"],
    title: "Ahorcado",
    fields: &[
        Field { key: "secret", shape: Shape::One, required: true, about: "The word to guess: letters only." },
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
    options: &[&VOWELS, &WRONG_SOLVE, &LISTED],
    criteria: &[
        &MASK, &MISSES, &REPEATS, &NO_VOWELS, &SYMBOLS, &LIMIT, &SOLVING, &GALLOWS, &LIST, &SECRECY, &WORDING,
    ],
    faults: faults::ALL,
    telltales: &[
        ("ahorcado", 4),
        ("hangman", 4),
        ("palabra", 3),
        ("letra", 2),
        ("consonante", 2),
        ("fallos", 1),
    ],
    first_words: "Introduce la palabra secreta",
    names_are_moves: false,
    counts_players: false,
    draws_secret: false,
    manners: 1,
    handout: wording::handout,
    lexicon: read::LEXICON,
    labels: read::LABELS,
};

pub(crate) struct Ahorcado;

impl Game for Ahorcado {
    fn info(&self) -> &'static Info {
        &INFO
    }

    fn script<'a>(&self, inputs: &'a Inputs<'_>, _: &Options) -> Result<Script<'a>, InputError> {
        let secret = inputs.list("secret").first().map_or("", |secret| secret);
        Word::secret(&normal_form(secret)).map_err(|problem| InputError::at("secret", None, problem))?;
        Ok(Script { setup: Setup::default(), lead: vec![secret.into()] })
    }

    fn table(&self, setup: &Setup, hypothesis: &Hypothesis) -> Result<Box<dyn Table>, Text> {
        setup.takes_at_most(1, false)?;
        let secret = setup.secrets.first().map(|secret| Word::secret(&normal_form(secret))).transpose()?;
        Ok(if hypothesis.faults.is_empty() {
            Box::new(Program::new(Rules::new(&hypothesis.options), secret))
        } else {
            Box::new(Program::new(Faulty::new(hypothesis), secret))
        })
    }

    fn cuts(&self, lines: &[Line], _: &Options) -> Vec<Cut> {
        transcript::cuts(lines)
    }

    fn read<'a>(&self, dialogue: &'a Dialogue, _: &Options) -> Box<dyn Facts + 'a> {
        Box::new(read::Reading::new(dialogue))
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

    fn player(&self, plan: &Plan, _: &Options, _: u8) -> Box<dyn Player> {
        Box::new(live::Guesser::new(plan))
    }
}
