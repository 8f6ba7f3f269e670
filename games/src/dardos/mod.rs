//! Dardos: two players count down from 501 with three darts a turn, and must land on 0 exactly.

mod ending;
mod faults;
mod games;
mod judge;
mod live;
mod names;
mod read;
mod rules;
mod transcript;
mod wording;

use self::faults::Faulty;
use self::rules::{BOTH_ZERO, FINISH, OVERSHOOT, Rules, START};
use self::wording::Program;
use crate::prelude::*;
use crate::{
    Criterion, Cut, Dialogue, Facts, Field, Game, Hypothesis, Info, InputError, Inputs, Line, Options, Plan,
    Player, Rng, Script, Setup, Shape, Table, WORDING,
};

static NICKNAMES: Criterion = Criterion { id: "nicknames", title: Phrase("Apodos", "Nicknames"), weight: 15 };
static SCORING: Criterion = Criterion { id: "scoring", title: Phrase("Puntaje", "Scoring"), weight: 30 };
static BOUNCE: Criterion = Criterion { id: "bounce", title: Phrase("Rebote", "Bounce"), weight: 20 };
static ENDING: Criterion = Criterion { id: "finish", title: Phrase("Final", "Finish"), weight: 15 };
static BAD_THROWS: Criterion =
    Criterion { id: "bad-throws", title: Phrase("Lanzamientos erróneos", "Bad throws"), weight: 10 };

static INFO: Info = Info {
    id: "dardos",
    aliases: &["darts"],
    title: "Dardos",
    fields: &[
        Field { key: "players", shape: Shape::Many, required: true, about: "The two names, a word each." },
        Field { key: "throws", shape: Shape::Many, required: true, about: "The darts, in playing order." },
    ],
    moves: "throws",
    round: 6,
    idle_move: Some("NULL"),
    options: &[&START, &FINISH, &BOTH_ZERO, &OVERSHOOT],
    criteria: &[&NICKNAMES, &SCORING, &BOUNCE, &ENDING, &BAD_THROWS, &WORDING],
    faults: faults::ALL,
    telltales: &[
        ("le bull", 3),
        ("dardo", 3),
        ("lanzamiento", 3),
        ("null", 2),
        (" 501\n", 3),
        ("nombres de los", 1),
    ],
    first_words: "Ingrese los nombres",
    names_are_moves: true,
    counts_players: false,
    draws_secret: false,
    manners: 2,
    handout: wording::handout,
    lexicon: read::LEXICON,
    labels: read::LABELS,
};

pub(crate) struct Dardos;

impl Game for Dardos {
    fn info(&self) -> &'static Info {
        &INFO
    }

    fn script<'a>(&self, inputs: &'a Inputs<'_>, _: &Options) -> Result<Script<'a>, InputError> {
        let [first, second] = inputs.list("players") else {
            let count = inputs.list("players").len();
            let problem = text!(
                "juegan dos personas, no {count}; escribe `players: [Marcela, Marta]`",
                "two people play, not {count}; write `players: [Marcela, Marta]`"
            );
            return Err(InputError::at("players", None, problem));
        };
        let is_one_word = |name: &str| {
            !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_graphic())
                || name.split_whitespace().count() == 1
        };
        if let Some(index) = [first, second].iter().position(|name| !is_one_word(name)) {
            let problem = text!(
                "cada nombre es una sola palabra, porque los dos se escriben en la misma línea; quita los espacios",
                "each name is one word, because both are typed on one line; take out the spaces"
            );
            return Err(InputError::at("players", Some(index), problem));
        }
        Ok(Script { setup: Setup::default(), lead: vec![[first.trim(), second.trim()].join(" ").into()] })
    }

    fn table(&self, setup: &Setup, hypothesis: &Hypothesis) -> Result<Box<dyn Table>, Text> {
        setup.takes_at_most(0, false)?;
        Ok(if hypothesis.faults.is_empty() {
            Box::new(Program::new(Rules::new(&hypothesis.options)))
        } else {
            Box::new(Program::new(Faulty::new(hypothesis)))
        })
    }

    fn cuts(&self, lines: &[Line], _: &Options) -> Vec<Cut> {
        transcript::cuts(lines)
    }

    fn read<'a>(&self, dialogue: &'a Dialogue, options: &Options) -> Box<dyn Facts + 'a> {
        Box::new(read::Reading::new(dialogue, &Rules::new(options)))
    }

    fn generate(&self, rng: &mut Rng, options: &Options) -> Inputs<'static> {
        games::generate(rng, Rules::new(options))
    }

    fn suite(&self, options: &Options) -> Vec<Plan> {
        games::suite(Rules::new(options))
    }

    fn fair(&self, inputs: &Inputs<'_>, _: &Options) -> Result<Inputs<'static>, Text> {
        games::fair(inputs)
    }

    fn player(&self, plan: &Plan, _: &Options, manner: u8) -> Box<dyn Player> {
        Box::new(live::Thrower::new(plan, manner))
    }
}
