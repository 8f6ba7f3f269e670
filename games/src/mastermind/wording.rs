//! The events of a game of Mastermind, and what the correct program prints for each.

use serde::Serialize;

use super::rules::{Board, Laws, Repeats, Rules, Step};
use crate::codes::{Code, Counts, Space};
use crate::prelude::*;
use crate::table::{self, say};
use crate::{Options, Output, Status, Table};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
enum Event<'a> {
    Started {
        length: u8,
    },
    GuessAsked {
        first: bool,
    },
    Malformed {
        guess: &'a str,
        #[serde(skip)]
        space: Space,
    },
    RepeatsRefused {
        guess: &'a str,
    },
    LeadingZeroRefused {
        guess: &'a str,
    },
    Lost {
        secret: Code,
    },
    Scored {
        guess: Code,
        exact: u32,
        misplaced: u32,
    },
    Won {
        guess: Code,
        attempts: u32,
    },
}

impl table::Event for Event<'_> {
    fn word(&self, text: &mut String) {
        match *self {
            Event::Started { length } => {
                text.push_str("Bienvenido/a al Mastermind!\n");
                say!(
                    text,
                    "Tenes que adivinar un numero de {length} cifras distintas\n"
                );
            }
            Event::GuessAsked { first: true } => text.push_str("Que código propones?: "),
            Event::GuessAsked { first: false } => text.push_str("Propone otro código: "),
            Event::Malformed { space, .. } => {
                say!(
                    text,
                    "El código debe tener {} cifras {}.\n",
                    space.length,
                    space.range_in_spanish()
                )
            }
            Event::RepeatsRefused { .. } => text.push_str("El código no puede repetir cifras.\n"),
            Event::LeadingZeroRefused { .. } => {
                text.push_str("El código no puede empezar por 0.\n")
            }
            Event::Lost { secret } => {
                say!(text, "Se acabaron los intentos. El código era {secret}.\n")
            }
            Event::Scored {
                guess,
                exact,
                misplaced,
            } => {
                say!(
                    text,
                    "Tu propuesta ( {guess} ) tiene {exact} aciertos y  {misplaced} coincidencias.\n"
                )
            }
            Event::Won { attempts, .. } => {
                say!(
                    text,
                    "Felicitaciones! Adivinaste el código en {attempts} intentos.\n"
                )
            }
        }
    }

    fn graded_as(&self) -> Option<&'static str> {
        match self {
            Event::Started { .. } => Some("welcome"),
            Event::GuessAsked { first: true } => Some("first prompt"),
            Event::GuessAsked { first: false } => Some("prompt"),
            Event::Scored { .. } => Some("score"),
            Event::Won { .. } => Some("win"),
            _ => None,
        }
    }
}

pub(super) struct Program<L> {
    laws: L,
    board: Board,
}

impl<L> Program<L> {
    pub fn new(laws: L, secret: Code) -> Program<L> {
        Program {
            laws,
            board: Board::new(secret),
        }
    }
}

impl<L: Laws> Table for Program<L> {
    fn open(&mut self, output: &mut Output) {
        output.emit(&Event::Started {
            length: self.laws.rules().space.length,
        });
        output.emit(&Event::GuessAsked { first: true });
    }

    fn enter(&mut self, line: &str, output: &mut Output) {
        let step = self.board.enter(&self.laws, line);
        let is_refused = matches!(step, Step::Malformed | Step::Repeats | Step::LeadingZero);
        let event = match step {
            Step::Malformed => Event::Malformed {
                guess: line,
                space: self.laws.rules().space,
            },
            Step::Repeats => Event::RepeatsRefused { guess: line },
            Step::LeadingZero => Event::LeadingZeroRefused { guess: line },
            Step::Scored(guess, Counts { exact, misplaced }) => Event::Scored {
                guess,
                exact,
                misplaced,
            },
            Step::Won(guess) => Event::Won {
                guess,
                attempts: self.laws.attempts_shown(self.board.attempts),
            },
        };
        output.emit(&event);
        match self.board.outcome {
            // The text shows no refusal, so it does not say how to ask again after one.
            Outcome::Unfinished => {
                output.emit_graded(&Event::GuessAsked { first: false }, !is_refused)
            }
            Outcome::Lost => output.emit(&Event::Lost {
                secret: self.board.secret,
            }),
            _ => {}
        }
    }

    fn outcome(&self) -> Outcome {
        self.board.outcome
    }

    fn status(&self) -> Status {
        Status {
            attempts: Some(self.board.attempts),
            ..Status::default()
        }
    }
}

pub(super) fn handout(options: &Options) -> String {
    let Rules {
        space,
        repeats,
        refuses_leading_zero,
        attempt_limit,
        ..
    } = Rules::new(options);
    let (length, range) = (space.length, space.range_in_spanish());
    let repeats = match repeats {
        Repeats::PerPosition => {
            "Si la propuesta repite cifras, cada posición se cuenta por separado."
        }
        Repeats::Classic => {
            "Si la propuesta repite cifras, cada cifra del código se cuenta una sola vez."
        }
        Repeats::Refuse => {
            "Una propuesta con cifras repetidas se rechaza con un mensaje y no cuenta como intento."
        }
    };
    let zero = match refuses_leading_zero {
        true => {
            " Una propuesta que empieza por 0 se rechaza con un mensaje y no cuenta como intento."
        }
        false => "",
    };
    let limit = attempt_limit
        .map(|limit| format!("5. Tras {limit} intentos sin acertar, la partida se pierde.\n"));
    let limit = limit.unwrap_or_default();
    format!(
        "1. El programa sortea un código de {length} cifras distintas {range}, nuevo en cada partida.\n\
         2. Pide propuestas de {length} cifras hasta que una sea el código.{zero}\n\
         3. A cada propuesta responde con dos cantidades: los aciertos (cifras que están en su lugar) y las \
         coincidencias (cifras que están en el código, pero en otro lugar). {repeats}\n\
         4. Cuando la propuesta es el código, felicita y dice cuántos intentos hicieron falta, contando el último.\n{limit}"
    )
}
