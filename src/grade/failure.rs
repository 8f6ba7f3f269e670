//! Programs that die, hang or pass a limit before their game is over.

use arbitro_games::{Ending, Outcome, Text, Trial, text};

use super::bout::Bout;
use super::exam::Exam;
use crate::recording::Exchange;
use crate::results::Verdict;
use crate::run::Stop;

/// A program that died or passed a limit during a valid game.
pub struct Failure {
    pub verdict: Verdict,
    pub bout: usize,
    pub title: Text,
    pub summary: Text,
    pub log: Option<String>,
}

pub fn failure(exam: &Exam<'_>, trials: &[Trial]) -> Option<Failure> {
    let limits = &exam.grader.assignment.limits;
    let unfinished = exam
        .bouts
        .iter()
        .zip(trials)
        .enumerate()
        .filter(|(_, (_, trial))| trial.outcome == Outcome::Unfinished);
    let failures = unfinished.filter_map(|(index, (bout, trial))| {
        let stop = bout.stop.as_ref().filter(|_| {
            bout.dialogue.ending == Ending::Died && (trial.unreadable.is_none() || !bout.plan.optional)
        })?;
        let (verdict, title) = match stop {
            Stop::Exited(_) => return None,
            Stop::Lacks { .. } => (Verdict::Review, Text::default()),
            Stop::CannotStart { .. } => (Verdict::Build, Text::default()),
            Stop::Crashed { .. } => (Verdict::Crash, text!("El programa falla", "The program crashes")),
            Stop::Processes => {
                (Verdict::Crash, text!("Crea demasiados procesos", "Starts too many processes"))
            }
            Stop::Looping => (Verdict::Timeout, text!("Bucle sin fin", "Looping")),
            Stop::Sleeping => (Verdict::Timeout, text!("Se queda dormido", "Sleeping")),
            Stop::Flood => (Verdict::Flood, text!("Imprime sin parar", "Printing without end")),
            Stop::FileSize => (Verdict::Flood, text!("Escribe un archivo enorme", "Writes a huge file")),
            Stop::Memory => (Verdict::Memory, text!("Agota la memoria", "Runs out of memory")),
        };
        Some(Failure { verdict, bout: index, title, summary: stop.describe(limits), log: last_words(bout) })
    });
    failures
        .min_by_key(|failure| (failure.verdict, exam.bouts[failure.bout].hidden))
        .or_else(|| waits_for_more(exam, trials))
}

/// A program that, in every game that goes wrong, falls silent and keeps reading.
fn waits_for_more(exam: &Exam<'_>, trials: &[Trial]) -> Option<Failure> {
    let is_silent = |(bout, trial): &(&Bout, &Trial)| {
        let since = bout.dialogue.moves_before(trial.findings[0].place).max(1);
        let mut replies = bout.dialogue.turns.iter().skip(since - 1).flat_map(|turn| &turn.reply);
        bout.dialogue.ending == Ending::Waiting && replies.all(|line| line.is_blank())
    };
    let failing: Vec<(&Bout, &Trial)> =
        exam.bouts.iter().zip(trials).filter(|(_, trial)| !trial.findings.is_empty()).collect();
    let bout =
        trials.iter().position(|trial| !trial.findings.is_empty() && trial.outcome == Outcome::Unfinished)?;
    failing.iter().all(is_silent).then(|| Failure {
        verdict: Verdict::Timeout,
        bout,
        title: text!("Espera más entrada", "Waiting for more input"),
        summary: text!(
            "El programa se queda esperando más entrada cuando ya le tocaba responder.",
            "The program is waiting for more input when it should have answered."
        ),
        log: None,
    })
}

fn last_words(bout: &Bout) -> Option<String> {
    const LINES: usize = 15;
    let Some(Exchange::Printed(printed)) = bout.exchanges.last() else { return None };
    let lines: Vec<&str> = printed
        .lines()
        .skip(usize::from(bout.exchanges.len() > 1))
        .map(|line| &line[..line.floor_char_boundary(300)])
        .collect();
    Some(lines[lines.len().saturating_sub(LINES)..].join("\n")).filter(|log| !log.trim().is_empty())
}
