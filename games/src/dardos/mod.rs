//! Dardos: two players count down from 501 with three darts a turn, and must land on 0 exactly.

mod faults;
mod games;
mod rules;
mod truth;
mod wording;

use self::faults::Faulty;
use self::rules::{BOTH_ZERO, FINISH, OVERSHOOT, Rules, START, Throw};
use self::wording::Program;
use crate::prelude::*;
use crate::{
    Field, Game, Hypothesis, Info, InputError, Inputs, Options, Plan, Script, Setup, Shape, Start,
    Table, Variant,
};

static NICKNAMES: Criterion = Criterion {
    id: "nicknames",
    title: Phrase("Apodos", "Nicknames"),
    weight: 15,
};
static SCORING: Criterion = Criterion {
    id: "scoring",
    title: Phrase("Puntaje", "Scoring"),
    weight: 30,
};
static BOUNCE: Criterion = Criterion {
    id: "bounce",
    title: Phrase("Rebote", "Bounce"),
    weight: 20,
};
static ENDING: Criterion = Criterion {
    id: "finish",
    title: Phrase("Final", "Finish"),
    weight: 15,
};
static BAD_THROWS: Criterion = Criterion {
    id: "bad-throws",
    title: Phrase("Lanzamientos erróneos", "Bad throws"),
    weight: 10,
};

static INFO: Info = Info {
    id: "dardos",
    aliases: &["darts"],
    title: "Dardos",
    fields: &[
        Field {
            key: "players",
            shape: Shape::Many,
            required: true,
            about: "The two names, a word each.",
        },
        Field {
            key: "throws",
            shape: Shape::Many,
            required: true,
            about: "The darts, in playing order.",
        },
    ],
    moves: "throws",
    round: 6,
    idle_move: Some("NULL"),
    options: &[&START, &FINISH, &BOTH_ZERO, &OVERSHOOT],
    criteria: &[
        &NICKNAMES,
        &SCORING,
        &BOUNCE,
        &ENDING,
        &BAD_THROWS,
        &WORDING,
    ],
    faults: faults::ALL,
    first_words: "Ingrese los nombres",
    names_are_moves: true,
    drawing: None,
    manners: 2,
    handout: wording::handout,
    labels: &["win", "tie", "error"],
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
        Ok(Script {
            setup: Setup::default(),
            lead: vec![[first.trim(), second.trim()].join(" ").into()],
        })
    }

    fn table(&self, setup: &Setup, hypothesis: &Hypothesis) -> Result<Box<dyn Table>, Text> {
        setup.takes_at_most(0, false)?;
        Ok(if hypothesis.faults.is_empty() {
            Box::new(Program::new(Rules::new(&hypothesis.options)))
        } else {
            Box::new(Program::new(Faulty::new(hypothesis)))
        })
    }

    fn looks_like_move(&self, text: &str, _: &Options) -> bool {
        Throw::parse_unchecked(text).is_some()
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
            .with("players", start.terms.names.iter().map(|names| &names[0]))
            .with("throws", moves)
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

    fn detours(&self, options: &Options) -> Vec<Plan> {
        games::detours(Rules::new(options))
    }

    fn lines(&self, plan: &Plan, _: &Options, manner: u8) -> Option<Vec<String>> {
        let names: Vec<String> = plan
            .inputs
            .list("players")
            .iter()
            .map(|name| name.to_string())
            .collect();
        let lead = if manner == 0 {
            vec![names.join(" ")]
        } else {
            names
        };
        Some(
            lead.into_iter()
                .chain(
                    plan.inputs
                        .list("throws")
                        .iter()
                        .map(|throw| throw.to_string()),
                )
                .collect(),
        )
    }

    fn variants(&self, options: &Options, numbers: &[i64]) -> Vec<Variant> {
        let start = options.get(&START);
        let others = numbers
            .iter()
            .filter_map(|number| u32::try_from(*number).ok());
        let variant = |own: u32| Variant {
            options: options.with(&START, own),
            fault: &faults::WRONG_START,
            why: text!(
                "Se empieza con {start} puntos, no con {own}.",
                "The players start with {start} points, not {own}."
            ),
        };
        others
            .filter(|own| *own != start && (100..=10_000).contains(own))
            .map(variant)
            .collect()
    }

    fn words_as_well(&self, expected: &str, printed: &str) -> bool {
        wording::is_winning_line(expected) && wording::is_winning_line(printed)
    }
}
