//! The events of a game of Ahorcado, and what the correct program prints for each.

use serde::Serialize;

use super::rules::{Board, Cost, Laws, Listed, Move, Part, Rules, Word};
use crate::prelude::*;
use crate::table::{self, say};
use crate::{Options, Output, Status, Table};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
enum Event<'a> {
    SecretAsked,
    SecretRefused,
    Guess {
        guess: &'a str,
        kind: Move,
        miss: bool,
    },
    Clear,
    Screen {
        mask: &'a str,
        misses: u32,
        used: &'a [char],
        #[serde(skip)]
        parts: &'a [Part],
    },
    VowelRefused,
    LetterAsked,
    WordAsked,
    Won {
        word: &'a str,
    },
    Lost {
        word: &'a str,
    },
}

impl table::Event for Event<'_> {
    fn word(&self, text: &mut String) {
        match *self {
            Event::SecretAsked => text.push_str("Introduce la palabra secreta: "),
            Event::SecretRefused => text.push_str("La palabra debe tener solo letras.\n"),
            Event::Guess { .. } | Event::Clear => {}
            Event::Screen {
                mask,
                misses,
                used,
                parts,
            } => {
                let draw = |part, glyph| if parts.contains(&part) { glyph } else { " " };
                text.push_str("  EL JUEGO DEL AHORCADO\n\n     +---+\n     |   |\n");
                text.extend(["     ", draw(Part::Head, "o"), "   |\n"]);
                text.extend([
                    "    ",
                    draw(Part::LeftArm, "/"),
                    draw(Part::Trunk, "|"),
                    draw(Part::RightArm, "\\"),
                    "  |\n",
                ]);
                text.extend([
                    "    ",
                    draw(Part::LeftLeg, "/"),
                    " ",
                    draw(Part::RightLeg, "\\"),
                    "  |\n",
                ]);
                // With more misses than parts, each further one leaves a mark on the ground.
                let marks = "x".repeat(misses as usize - parts.len());
                text.extend(["         |\n     ======", &marks, "\n\n"]);
                say!(
                    text,
                    "  Palabra a acertar :{mask}\n  Fallos : {misses}\n  Letras utilizadas :"
                );
                text.extend((!used.is_empty()).then_some(' '));
                text.extend(used.iter().flat_map(|letter| [*letter, ' ']));
                text.push_str("\n\n");
            }
            Event::VowelRefused => text.push_str("  No se permiten vocales.\n"),
            Event::LetterAsked => text.push_str("  Introduce una letra ( '*' para resolver ):"),
            Event::WordAsked => text.push_str("  Introduce la palabra: "),
            Event::Won { word } => say!(text, "  Has ganado! La palabra era {word}.\n"),
            Event::Lost { word } => say!(text, "  Has perdido! La palabra era {word}.\n"),
        }
    }

    fn graded_as(&self) -> Option<&'static str> {
        match self {
            Event::Screen { .. } => Some("screen"),
            Event::LetterAsked => Some("prompt"),
            _ => None,
        }
    }

    fn clears(&self) -> bool {
        matches!(self, Event::Clear)
    }
}

/// Whether a printed line is a line of the assignment's gallows. The text draws it with tabs in one
/// place and spaces in another, and which parts are drawn is a criterion of its own.
pub(super) fn is_same_art(expected: &str, printed: &str) -> bool {
    let is_figure = |line: &str| {
        line.ends_with('|')
            && line
                .chars()
                .all(|c| "o/|\\".contains(c) || c.is_whitespace())
    };
    is_figure(expected) && is_figure(printed) && (printed.contains('o') || !expected.contains('o'))
}

pub(super) struct Program<L> {
    laws: L,
    board: Option<Board>,
}

impl<L: Laws> Program<L> {
    /// With a `secret`, the game begins at its first screen.
    pub fn new(laws: L, secret: Option<Word>) -> Program<L> {
        Program {
            laws,
            board: secret.map(Board::new),
        }
    }

    fn show(&self, last_move: Option<(Move, Cost)>, output: &mut Output) {
        let Some(board) = &self.board else {
            return output.emit(&Event::SecretAsked);
        };
        if board.is_solving {
            return output.emit(&Event::WordAsked);
        }
        // The text shows neither a last screen nor one after a line that changes nothing.
        let is_graded = !board.is_over()
            && last_move.is_none_or(|(kind, cost)| kind == Move::Hit || cost != Cost::Free);
        let (mask, parts) = (board.masked(), self.laws.parts());
        let parts = &parts[..parts.len().min(board.misses as usize)];
        output.emit(&Event::Clear);
        output.emit_graded(
            &Event::Screen {
                mask: &mask,
                misses: board.misses,
                used: &board.listed,
                parts,
            },
            is_graded,
        );
        if last_move == Some((Move::Vowel, Cost::Free)) {
            output.emit(&Event::VowelRefused);
        }
        match board.outcome {
            Outcome::Unfinished => output.emit_graded(&Event::LetterAsked, is_graded),
            Outcome::Won => output.emit(&Event::Won {
                word: &board.secret.to_string(),
            }),
            _ => output.emit(&Event::Lost {
                word: &board.secret.to_string(),
            }),
        }
    }
}

impl<L: Laws> Table for Program<L> {
    fn open(&mut self, output: &mut Output) {
        self.show(None, output);
    }

    fn enter(&mut self, line: &str, output: &mut Output) {
        let last_move = self
            .board
            .as_mut()
            .map(|board| board.enter(&self.laws, line));
        match last_move {
            Some((kind, cost)) => output.emit(&Event::Guess {
                guess: line,
                kind,
                miss: cost == Cost::Miss,
            }),
            None => match Word::secret(line) {
                Ok(secret) => self.board = Some(Board::new(secret)),
                Err(_) => output.emit(&Event::SecretRefused),
            },
        }
        self.show(last_move, output);
    }

    fn outcome(&self) -> Outcome {
        self.board
            .as_ref()
            .map_or(Outcome::Unfinished, |board| board.outcome)
    }

    fn status(&self) -> Status {
        let (attempts, misses) = self
            .board
            .as_ref()
            .map_or((0, 0), |board| (board.attempts, board.misses));
        Status {
            attempts: Some(attempts),
            misses: Some(misses),
            ..Status::default()
        }
    }

    fn wants_secret(&self) -> bool {
        self.board.is_none()
    }
}

pub(super) fn handout(options: &Options) -> String {
    let rules = Rules::new(options);
    let vowels = match rules.vowel {
        None => "Las vocales se juegan como cualquier otra letra.",
        Some(Cost::Free) => {
            "Las vocales nunca se destapan: se rechazan con un mensaje, sin contar como fallo."
        }
        Some(_) => "Las vocales nunca se destapan, y escribir una es un fallo.",
    };
    let wrong_solve = match rules.wrong_solve {
        Cost::Miss => "si no, es un fallo",
        Cost::Free => "si no, la partida sigue igual",
        Cost::Game => "si no, se pierde",
    };
    let listed = match rules.listed {
        Listed::Consonants => "las letras válidas que se han probado",
        Listed::Everything => "todos los caracteres que se han probado",
        Listed::Hits => "las letras acertadas",
    };
    let misses = rules.misses;
    let drawing = match misses {
        6 => {
            "Cada fallo añade una parte al dibujo: cabeza, tronco, brazo izquierdo, brazo derecho, pierna izquierda y pierna derecha."
        }
        _ => "El dibujo cambia con cada fallo.",
    };
    format!(
        "1. Una persona escribe la palabra secreta y el programa limpia la pantalla para que no se vea.\n\
         2. Antes de cada jugada se muestran la horca, la palabra con un `*` por cada letra oculta, los fallos y \
         {listed}.\n\
         3. Una consonante que está en la palabra se destapa en todos sus lugares. Si no está, es un fallo.\n\
         4. También son fallos una letra ya probada, esté o no en la palabra, y cualquier cifra o signo. {vowels}\n\
         5. {drawing} Con {misses} fallos se pierde.\n\
         6. Solo se gana resolviendo: se escribe `*` y después la palabra. Si es la secreta se gana; {wrong_solve}.\n"
    )
}
