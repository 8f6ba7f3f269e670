//! The events of a game of Numbers, and what the correct program prints for each.
//!
//! The assignment prints no dialogue, so none of this wording carries marks.

use serde::Serialize;

use super::rules::{Board, InvalidGuess, Laws, MOST_PLAYERS, Rules, Step};
use super::starter;
use crate::codes::{Code, Counts, Space};
use crate::prelude::*;
use crate::table::{self, say};
use crate::{Options, Output, Setup, Status, Table};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
enum Event {
    CountAsked,
    CountRefused {
        fewest: usize,
    },
    SecretAsked {
        player: usize,
    },
    Refused {
        player: usize,
        loses_turn: bool,
        #[serde(skip)]
        space: Space,
    },
    GuessAsked {
        player: usize,
        rival: usize,
    },
    Scored {
        player: usize,
        guess: Code,
        exact: u32,
        misplaced: u32,
    },
    Won {
        player: usize,
        guess: Code,
    },
}

impl table::Event for Event {
    fn word(&self, text: &mut String) {
        match *self {
            Event::CountAsked => text.push_str("Cantidad de jugadores: "),
            Event::CountRefused { fewest } => {
                say!(text, "Debe ser un número del {fewest} al {MOST_PLAYERS}.\n")
            }
            Event::SecretAsked { player } => {
                say!(text, "Jugador {player}, elige tu número secreto: ")
            }
            Event::Refused {
                loses_turn, space, ..
            } => {
                say!(
                    text,
                    "El número debe tener {} cifras distintas {}.",
                    space.length,
                    space.range_in_spanish()
                );
                text.push_str(if loses_turn {
                    " Pasa el turno.\n"
                } else {
                    "\n"
                });
            }
            Event::GuessAsked { player, rival } => {
                say!(
                    text,
                    "Jugador {player}, adivina el número del jugador {rival}: "
                )
            }
            Event::Scored {
                exact, misplaced, ..
            } => {
                say!(text, "{}\n", say_counts(Counts { exact, misplaced }))
            }
            Event::Won { player, guess } => {
                say!(text, "Gana el jugador {player}! El número era {guess}.\n")
            }
        }
    }
}

pub(super) fn say_counts(counts: Counts) -> String {
    match counts {
        Counts {
            exact: 0,
            misplaced: 0,
        } => "NINGUNO".into(),
        Counts { exact, misplaced } => format!("{exact} BIEN, {misplaced} REGULAR"),
    }
}

enum Stage {
    Counting,
    Choosing { players: usize, secrets: Vec<Code> },
    Guessing(Board),
}

pub(super) struct Program<L> {
    laws: L,
    setup: Setup,
    stage: Stage,
}

impl<L: Laws> Program<L> {
    /// With `secrets`, the game begins at the first guess.
    pub fn new(laws: L, setup: Setup, secrets: Vec<Code>) -> Program<L> {
        let stage = if secrets.is_empty() {
            Stage::Counting
        } else {
            guessing(&setup, secrets)
        };
        Program { laws, setup, stage }
    }

    fn ask(&self, output: &mut Output) {
        match &self.stage {
            Stage::Counting => output.emit(&Event::CountAsked),
            Stage::Choosing { secrets, .. } => output.emit(&Event::SecretAsked {
                player: secrets.len() + 1,
            }),
            Stage::Guessing(board) if board.is_won => {}
            Stage::Guessing(board) => {
                let rival = self.laws.rules().rival(board.guesser, board.secrets.len());
                output.emit(&Event::GuessAsked {
                    player: board.guesser + 1,
                    rival: rival + 1,
                });
            }
        }
    }
}

fn guessing(setup: &Setup, secrets: Vec<Code>) -> Stage {
    let first = starter(setup, secrets.len()).unwrap_or_default();
    Stage::Guessing(Board::new(secrets, first))
}

impl<L: Laws> Table for Program<L> {
    fn open(&mut self, output: &mut Output) {
        self.ask(output);
    }

    fn enter(&mut self, line: &str, output: &mut Output) {
        let space = self.laws.rules().space;
        match &mut self.stage {
            Stage::Counting => {
                let fewest = self
                    .setup
                    .first
                    .as_deref()
                    .and_then(|first| first.parse().ok())
                    .unwrap_or(0)
                    .max(2);
                match line
                    .parse()
                    .ok()
                    .filter(|players| (fewest..=MOST_PLAYERS).contains(players))
                {
                    Some(players) => {
                        self.stage = Stage::Choosing {
                            players,
                            secrets: Vec::new(),
                        }
                    }
                    None => output.emit(&Event::CountRefused { fewest }),
                }
            }
            Stage::Choosing { players, secrets } => {
                match self.laws.secret(line) {
                    Some(secret) => secrets.push(secret),
                    None => output.emit(&Event::Refused {
                        player: secrets.len() + 1,
                        loses_turn: false,
                        space,
                    }),
                }
                if secrets.len() == *players {
                    self.stage = guessing(&self.setup, core::mem::take(secrets));
                }
            }
            Stage::Guessing(board) => {
                let player = board.guesser + 1;
                output.emit(&match board.enter(&self.laws, line) {
                    Step::Refused { loses_turn } => Event::Refused {
                        player,
                        loses_turn,
                        space,
                    },
                    Step::Scored(guess, Counts { exact, misplaced }) => Event::Scored {
                        player,
                        guess,
                        exact,
                        misplaced,
                    },
                    Step::Won(guess) => Event::Won { player, guess },
                });
            }
        }
        self.ask(output);
    }

    fn outcome(&self) -> Outcome {
        if matches!(&self.stage, Stage::Guessing(board) if board.is_won) {
            Outcome::Won
        } else {
            Outcome::Unfinished
        }
    }

    fn status(&self) -> Status {
        let Stage::Guessing(board) = &self.stage else {
            return Status {
                attempts: Some(0),
                ..Status::default()
            };
        };
        Status {
            winner: board.is_won.then(|| (board.guesser + 1).to_string()),
            attempts: Some(board.attempts),
            ..Status::default()
        }
    }

    fn wants_secret(&self) -> bool {
        matches!(self.stage, Stage::Choosing { .. })
    }
}

pub(super) fn handout(options: &Options) -> String {
    let rules = Rules::new(options);
    let (length, range) = (rules.space.length, rules.space.range_in_spanish());
    let invalid = match rules.invalid_guess {
        InvalidGuess::Retry => {
            "Un intento no válido se rechaza con un mensaje y el mismo jugador vuelve a probar."
        }
        InvalidGuess::LoseTurn => {
            "Un intento no válido se rechaza con un mensaje y el turno pasa al siguiente."
        }
        InvalidGuess::Score => {
            "Un intento con cifras repetidas o fuera de rango se puntúa como cualquier otro."
        }
    };
    format!(
        "1. Juegan dos o más personas. Cada una elige un número secreto de {length} cifras distintas {range}. Si \
         no lo es, el programa avisa y lo pide de nuevo.\n\
         2. Por turnos, cada jugador intenta adivinar el número del siguiente; el último, el del primero.\n\
         3. El programa responde cuántas cifras están BIEN (en su lugar) y cuántas REGULAR (en el número, pero en \
         otro lugar), o NINGUNO si no hay cifras en común. {invalid}\n\
         4. Gana el primero que acierta el número, y ahí termina la partida.\n"
    )
}
