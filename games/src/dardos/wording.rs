//! The events of a game of darts, and what the correct program prints for each.

use serde::Serialize;

use super::rules::{Board, Laws, Rules};
use crate::prelude::*;
use crate::table::{self, say};
use crate::{Options, Output, Status, Table};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
enum Event<'a> {
    NamesAsked,
    NamesRefused,
    Throw {
        player: usize,
        throw: &'a str,
        points: i64,
    },
    Turn {
        player: usize,
        before: i64,
        points: i64,
        score: i64,
    },
    Scoreboard {
        nicknames: &'a [String; 2],
        scores: [i64; 2],
        first: bool,
        last: bool,
    },
    BadThrow {
        throw: &'a str,
    },
    Won {
        winner: &'a str,
    },
    Tie,
}

impl table::Event for Event<'_> {
    #[inline(always)]
    fn word(&self, text: &mut String) {
        match *self {
            Event::NamesAsked => text.push_str("Ingrese los nombres de los jugadores: "),
            Event::NamesRefused => text.push_str("Escriba dos nombres separados por un espacio.\n"),
            Event::Throw { .. } | Event::Turn { .. } => {}
            Event::Scoreboard {
                nicknames,
                scores,
                first,
                last,
            } => {
                if !first {
                    text.push('\n');
                }
                for (nickname, score) in nicknames.iter().zip(scores) {
                    text.push_str(nickname);
                    text.push(' ');
                    text.push_str(itoa::Buffer::new().format(score));
                    text.push('\n');
                }
                if !last {
                    text.push('\n');
                }
            }
            Event::BadThrow { throw } => {
                say!(text, "Error en el formato del lanzamiento: {throw}\n")
            }
            Event::Won { winner } => text.extend([WIN_START, winner, WIN_END, "\n"]),
            Event::Tie => text.push_str("Empate! Felicitaciones.\n"),
        }
    }

    fn graded_as(&self) -> Option<&'static str> {
        match self {
            Event::NamesAsked => Some("names"),
            Event::Scoreboard { .. } => Some("scoreboard"),
            Event::Won { .. } => Some("winner"),
            _ => None,
        }
    }
}

const WIN_START: &str = "Gana ";
const WIN_END: &str = "! Felicitaciones.";

/// Whether a line is the winning line, however it names the winner.
pub(super) fn is_winning_line(line: &str) -> bool {
    line.strip_prefix(WIN_START)
        .and_then(|rest| rest.strip_suffix(WIN_END))
        .is_some_and(|name| !name.contains(' '))
}

/// The program: it takes the names, then passes each line to the board.
pub(super) struct Program<L> {
    laws: L,
    board: Board,
    /// The names and the nicknames.
    players: Option<([String; 2], [String; 2])>,
}

impl<L: Laws> Program<L> {
    pub fn new(laws: L) -> Program<L> {
        Program {
            board: Board::new(laws.rules()),
            laws,
            players: None,
        }
    }

    fn take_names(&mut self, line: &str, output: &mut Output) {
        let mut words = line.split_whitespace();
        let (Some(first), Some(second), None) = (words.next(), words.next(), words.next()) else {
            output.emit(&Event::NamesRefused);
            return output.emit(&Event::NamesAsked);
        };
        let nicknames = self.laws.nicknames([first, second]);
        output.emit(&Event::Scoreboard {
            nicknames: &nicknames,
            scores: self.board.scores,
            first: true,
            last: false,
        });
        self.players = Some(([first.into(), second.into()], nicknames));
    }

    fn scores(&self) -> [i64; 2] {
        self.board.scores.map(|score| self.laws.shown(score))
    }
}

impl<L: Laws> Table for Program<L> {
    fn open(&mut self, output: &mut Output) {
        output.emit(&Event::NamesAsked);
    }

    #[inline(always)]
    fn enter(&mut self, line: &str, output: &mut Output) {
        let Some((names, nicknames)) = &self.players else {
            return self.take_names(line, output);
        };
        let player = self.board.thrower + 1;
        let step = self.board.enter(&self.laws, line);
        if step.is_bad {
            output.emit(&Event::BadThrow { throw: line });
        } else if let Some(points) = step.points {
            output.emit_silent(|| Event::Throw {
                player,
                throw: line,
                points,
            });
        }
        if let Some(turn) = step.turn {
            let score = self.scores()[turn.player];
            output.emit_silent(|| Event::Turn {
                player,
                before: turn.before,
                points: turn.total(),
                score,
            });
        }
        if step.ends_round {
            output.emit(&Event::Scoreboard {
                nicknames,
                scores: self.scores(),
                first: false,
                last: self.board.is_over(),
            });
            match self.board.winner {
                Some(winner) => output.emit(&Event::Won {
                    winner: &names[winner],
                }),
                None if self.board.is_over() => output.emit(&Event::Tie),
                None => {}
            }
        }
    }

    fn outcome(&self) -> Outcome {
        self.board.outcome
    }

    fn status(&self) -> Status {
        let winner = self
            .players
            .as_ref()
            .zip(self.board.winner)
            .map(|((names, _), winner)| names[winner].clone());
        Status {
            winner,
            scores: Some(self.scores().into()),
            ..Status::default()
        }
    }
}

pub(super) fn handout(options: &Options) -> String {
    let Rules {
        start,
        finishes_round,
        both_zero,
        bounces,
    } = Rules::new(options);
    let overshoot = if bounces {
        "Si la resta da un número negativo, el puntaje rebota: con 30 puntos y un turno de 45, quedan 15."
    } else {
        "Si la resta da un número negativo, el turno no cuenta y el puntaje queda como estaba."
    };
    let finish = match (finishes_round, both_zero) {
        (false, _) => "La partida termina al acabar ese turno.",
        (true, Some(0)) => "La ronda siempre se completa; si llegan los dos, gana el primero.",
        (true, Some(_)) => "La ronda siempre se completa; si llegan los dos, gana el segundo.",
        (true, None) => "La ronda siempre se completa; si llegan los dos, empatan.",
    };
    format!(
        "1. El programa lee los dos nombres en una sola línea. El apodo de cada jugador son sus tres primeras \
         letras en mayúsculas. Si los apodos salen iguales, el segundo lleva un 2 al final.\n\
         2. Los dos empiezan con {start} puntos. El marcador se muestra al principio y después de cada ronda.\n\
         3. En una ronda lanza tres dardos el primer jugador y luego tres el segundo, uno por línea.\n\
         4. Un dardo se escribe como multiplicador (de 1 a 3) y sector (de 1 a 20), y vale su producto. También \
         puede ser `SINGLE BULL` (25), `DOUBLE BULL` (50) o `NULL` (0).\n\
         5. Al terminar el turno se resta la suma de los tres dardos. {overshoot}\n\
         6. Gana quien termina un turno con 0 exactamente. {finish}\n\
         7. Ante cualquier otro lanzamiento, el programa muestra un mensaje de error y termina.\n"
    )
}
