//! Programs that die, hang or pass a limit, and those whose game is never reached.

use arbitro_base::{Text, text};
use arbitro_games::GAMES;

use super::marks;
use crate::assignment::Assignment;
use crate::bind::{Lapse, Slip};
use crate::dialogue::Step;
use crate::judge::Findings;
use crate::play::{Bout, Exam};
use crate::recording::Exchange;
use crate::results::{Mistake, Submission, Verdict};
use crate::run::{Limits, Stop};

/// A verdict that says more than `wrong`, with its cause.
pub struct Failure {
    pub verdict: Verdict,
    pub title: Text,
    pub summary: Text,
    pub log: Option<String>,
}

/// The failure of a run that needs what this machine lacks or cannot start, if this is one.
pub fn of_the_machine(stop: Option<&Stop>, exchanges: &[Exchange]) -> Option<Failure> {
    let (verdict, cause) = match stop? {
        Stop::Lacks { cause } => (Verdict::Review, cause),
        Stop::CannotStart { cause } => (Verdict::Build, cause),
        _ => return None,
    };
    Some(Failure {
        verdict,
        title: Text::default(),
        summary: cause.clone(),
        log: last_words(exchanges),
    })
}

impl Failure {
    /// The whole result of a program of which no criterion can be judged.
    pub fn result(
        self,
        assignment: &Assignment,
        quotes_hidden: bool,
        blank: Submission,
    ) -> Submission {
        let Failure {
            verdict,
            title,
            summary,
            log,
        } = self;
        let mistakes = (verdict == Verdict::Wrong)
            .then(|| Mistake::new(None, title, summary.clone()))
            .into_iter()
            .collect();
        let submission = Submission {
            verdict,
            summary,
            log,
            mistakes,
            quotes_hidden,
            ..blank
        };
        if verdict == Verdict::Review {
            submission
        } else {
            marks::nothing_earned(assignment, submission)
        }
    }
}

/// How a game that broke off with this lapse failed. Dying on a bad move is only a wrong answer.
pub fn failure(bout: &Bout, lapse: &Lapse, is_bad_input: bool, limits: &Limits) -> Option<Failure> {
    if lapse.slip == Slip::FallsSilent {
        let summary = text!(
            "El programa se queda esperando más entrada cuando ya le tocaba responder.",
            "The program is waiting for more input when it should have answered."
        );
        return Some(Failure {
            verdict: Verdict::Timeout,
            title: text!("Espera más entrada", "Waiting for more input"),
            summary,
            log: None,
        });
    }
    let stop = bout
        .stop
        .as_ref()
        .filter(|_| lapse.slip == Slip::Dies && !is_bad_input)?;
    of_stop(stop, &bout.exchanges, limits)
}

/// How a run that was stopped, or died, failed.
pub fn of_stop(stop: &Stop, exchanges: &[Exchange], limits: &Limits) -> Option<Failure> {
    let (verdict, title) = match stop {
        Stop::Exited(_) | Stop::Lacks { .. } | Stop::CannotStart { .. } => return None,
        Stop::Crashed { .. } => (
            Verdict::Crash,
            text!("El programa falla", "The program crashes"),
        ),
        Stop::Processes => (
            Verdict::Crash,
            text!("Crea demasiados procesos", "Starts too many processes"),
        ),
        Stop::Looping => (Verdict::Timeout, text!("Bucle sin fin", "Looping")),
        Stop::Sleeping => (Verdict::Timeout, text!("Se queda dormido", "Sleeping")),
        Stop::Flood => (
            Verdict::Flood,
            text!("Imprime sin parar", "Printing without end"),
        ),
        Stop::FileSize => (
            Verdict::Flood,
            text!("Escribe un archivo enorme", "Writes a huge file"),
        ),
        Stop::Memory => (
            Verdict::Memory,
            text!("Agota la memoria", "Runs out of memory"),
        ),
    };
    Some(Failure {
        verdict,
        title,
        summary: stop.describe(limits),
        log: last_words(exchanges),
    })
}

/// Why no criterion can be judged at all, if none can, and whether a hidden game showed it.
pub fn unplayed(exam: &Exam<'_>, findings: &Findings) -> Option<(Failure, bool)> {
    let deaths = findings
        .fit
        .binding
        .lapses
        .iter()
        .filter(|lapse| lapse.slip == Slip::Dies);
    let deaths = deaths.map(|lapse| &exam.bouts[lapse.game]);
    let failures = deaths.filter_map(|bout| {
        Some((
            of_the_machine(bout.stop.as_ref(), &bout.exchanges)?,
            bout.game.hidden,
        ))
    });
    failures
        .min_by_key(|(_, is_hidden)| *is_hidden)
        .or_else(|| Some((unreached(exam, findings)?, false)))
}

/// Why the game was never reached, from visible games alone.
fn unreached(exam: &Exam<'_>, findings: &Findings) -> Option<Failure> {
    let failure = |verdict, summary, log| {
        Some(Failure {
            verdict,
            title: Text::default(),
            summary,
            log,
        })
    };
    let visible = || exam.bouts.iter().filter(|bout| !bout.game.hidden);
    if let Some(printed) = visible().find_map(|bout| {
        bout.after_input
            .as_ref()
            .filter(|printed| printed.contains(char::is_numeric))
    }) {
        let summary = text!(
            "El programa lee toda la entrada antes de responder, así que no se puede jugar con él.\nRevisa a mano lo que imprime al final.",
            "The program reads all its input before it answers, so it cannot be played with.\nCheck by hand what it prints at the end."
        );
        return failure(Verdict::Review, summary, Some(first_lines(printed)));
    }
    let first = visible()
        .next()
        .filter(|_| !findings.fit.binding.is_understood)?;
    let is_mute = |bout: &Bout| {
        bout.record.dialogue.steps.iter().all(Step::is_blank)
            && matches!(bout.stop, None | Some(Stop::Exited(_)))
    };
    if exam.bouts.iter().all(is_mute) {
        let summary = text!(
            "El programa no imprime nada. Si el juego está en una función, comprueba que se la llama.",
            "The program prints nothing. If the game is in a function, check that the function is called."
        );
        return Some(Failure {
            verdict: Verdict::Wrong,
            title: text!("No imprime nada", "Prints nothing"),
            summary,
            log: None,
        });
    }
    let (printed, own) = (first.printed(), exam.judge.game.info());
    let mentions = |info: &arbitro_games::Info| {
        printed.contains(info.first_words) || printed.to_lowercase().contains(info.id)
    };
    let summary = match GAMES
        .iter()
        .map(|game| game.info())
        .find(|other| mentions(other) && !mentions(own))
    {
        Some(other) => text!(
            "El programa parece ser de {}, no de {}. Comprueba el juego y el archivo entregado.",
            "The program seems to play {}, not {}. Check the game, and the file that was handed in.",
            other.title,
            own.title
        ),
        None if !findings.charges.is_empty() => return None,
        None => text!(
            "No se encontró la manera de jugar con el programa, o no se entiende lo que responde.\nMira el diálogo: ponle nota a mano, o indica en `opening` qué teclear antes del juego.",
            "No way was found to play with the program, or its answers cannot be read.\nLook at the dialogue: mark it by hand, or say under `opening` what to type before the game."
        ),
    };
    failure(Verdict::Review, summary, Some(first_lines(&printed)))
}

fn clipped(line: &str) -> &str {
    &line[..line.floor_char_boundary(300)]
}

fn first_lines(printed: &str) -> String {
    crate::terminal_text::without_escapes(printed)
        .lines()
        .filter(|line| !line.trim().is_empty())
        .take(40)
        .map(clipped)
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn last_words(exchanges: &[Exchange]) -> Option<String> {
    const LINES: usize = 15;
    let Some(Exchange::Printed(printed)) = exchanges.last() else {
        return None;
    };
    let lines: Vec<&str> = printed
        .lines()
        .skip(usize::from(exchanges.len() > 1))
        .map(clipped)
        .collect();
    Some(lines[lines.len().saturating_sub(LINES)..].join("\n")).filter(|log| !log.trim().is_empty())
}
