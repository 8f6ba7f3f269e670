//! From a program's games to its verdict, its mistakes and its mark.

use std::io;

use arbitro_games::{
    Criterion, Detail, Ending, FaultSpec, Faults, Finding, Hypothesis, Outcome, Text, Trial, text,
};

use super::bout::Bout;
use super::exam::Exam;
use super::marks;
use super::proof::{Claim, prove};
use crate::judge::agreed_faults;
use crate::recording::Exchange;
use crate::results::{Mistake, Proof, Submission, Verdict};
use crate::run::Stop;

/// Judges an exam whose games have been played, and fills in `blank`.
pub fn conclude(exam: &mut Exam<'_>, blank: Submission) -> io::Result<Submission> {
    let rivals = exam.diagnose()?;
    let hypothesis = rivals.first().cloned().unwrap_or_else(|| {
        let facts = exam.facts();
        exam.judge().best_reading(&facts.iter().map(|facts| &**facts).collect::<Vec<_>>()).clone()
    });
    let drawn = exam.secret_fault(&hypothesis)?;
    let trials: Vec<Trial> = exam
        .facts()
        .iter()
        .map(|facts| exam.judge().trial(&**facts, &hypothesis, Detail::Explained))
        .collect();
    let mut submission = Submission { games: exam.runs, ..blank };
    let failure = failure(exam, &trials);
    if let Some(Failure { verdict: Verdict::Build, summary, log, .. }) = failure {
        return Ok(marks::nothing_earned(exam.grader.assignment, Submission { summary, log, ..submission }));
    }
    if let Some((summary, log)) = doubt(exam, &trials, failure.as_ref(), !hypothesis.faults.is_empty()) {
        return Ok(Submission { verdict: Verdict::Review, summary, log, ..submission });
    }

    let named = agreed_faults(&rivals);
    let unexplained = marks::broken_criteria(&trials);
    if let Some(failure) = &failure {
        let proof = prove(exam, &Claim::Stops { hypothesis: &hypothesis, bout: failure.bout })?;
        let criterion = trials[failure.bout].findings.last().map(|finding| finding.criterion.id.into());
        submission.mistakes.push(Mistake {
            fault: None,
            criterion,
            title: failure.title.clone(),
            explanation: failure.summary.clone(),
            hint: None,
            proof,
        });
    }
    for fault in hypothesis.faults.iter() {
        let others = hypothesis.faults.iter().filter(|other| *other != fault);
        let faults = others.fold(Faults::default(), |faults, other| {
            faults.with(other, hypothesis.faults.form(other).unwrap_or_default())
        });
        let without = Hypothesis { options: hypothesis.options.clone(), faults };
        let proof = prove(exam, &Claim::Fault { with: &hypothesis, without: &without })?;
        submission.mistakes.push(match named.contains(&fault) {
            true => Mistake { proof, ..named_mistake(fault, None) },
            false => unnamed_mistake(fault.criterion, proof),
        });
    }
    submission.mistakes.extend(drawn.as_ref().map(|(fault, evidence)| named_mistake(fault, Some(evidence))));
    for criterion in &unexplained {
        let proof = prove(exam, &Claim::Breaks { hypothesis: &hypothesis, criterion })?;
        let is_told = |proof: &Proof| {
            submission.mistakes.iter().flat_map(|told| &told.proof).any(|told| told.finding == proof.finding)
        };
        if failure.is_none() || proof.as_ref().is_some_and(|proof| !is_told(proof)) {
            submission.mistakes.push(unnamed_mistake(criterion, proof));
        }
    }

    let faults: Vec<&'static FaultSpec> =
        hypothesis.faults.iter().chain(drawn.map(|(fault, _)| fault)).collect();
    let lost: Vec<&Criterion> =
        faults.iter().map(|fault| fault.criterion).chain(unexplained.iter().copied()).collect();
    submission.faults = submission.mistakes.iter().filter_map(|mistake| mistake.fault.clone()).collect();
    submission.faults.sort();
    submission.games = exam.runs;
    submission.notes.extend(notes(exam, &trials));
    marks::award(exam, &hypothesis, &trials, &lost, &mut submission);
    (submission.verdict, submission.summary, submission.log) = match failure {
        Some(failure) => (failure.verdict, failure.summary, failure.log),
        None if lost.is_empty() && submission.wording.is_empty() => {
            (Verdict::Pass, text!("Sigue todas las reglas.", "Follows every rule."), None)
        }
        None if lost.is_empty() => (
            Verdict::Pass,
            text!(
                "Sigue todas las reglas, con mensajes distintos de los del enunciado.",
                "Follows every rule, in words that are not the assignment's."
            ),
            None,
        ),
        None => {
            let titles = |lang| {
                submission
                    .mistakes
                    .iter()
                    .map(|mistake| mistake.title.get(lang))
                    .collect::<Vec<_>>()
                    .join(". ")
                    + "."
            };
            (Verdict::Wrong, Text::build(titles), None)
        }
    };
    Ok(submission)
}

fn named_mistake(fault: &'static FaultSpec, evidence: Option<&Text>) -> Mistake {
    let explanation = Text::from(fault.explanation);
    Mistake {
        fault: Some(fault.id.into()),
        criterion: Some(fault.criterion.id.into()),
        title: fault.title.into(),
        explanation: evidence.map_or(explanation.clone(), |evidence| explanation.then(evidence)),
        hint: Some(fault.hint.into()),
        proof: None,
    }
}

/// A wrong name is worse than none, so this says only which rule differs.
fn unnamed_mistake(criterion: &Criterion, proof: Option<Proof>) -> Mistake {
    let title = Text::build(|lang| {
        format!(
            "{}: {}",
            criterion.title.get(lang),
            lang.pick("no sigue la regla", "does not follow the rule")
        )
    });
    let explanation = text!(
        "En al menos una partida, tu programa no hace lo que dice el enunciado.",
        "In at least one game, your program does not do what the assignment says."
    );
    Mistake { fault: None, criterion: Some(criterion.id.into()), title, explanation, hint: None, proof }
}

/// A program that died or passed a limit during a valid game.
struct Failure {
    verdict: Verdict,
    bout: usize,
    title: Text,
    summary: Text,
    log: Option<String>,
}

fn failure(exam: &Exam<'_>, trials: &[Trial]) -> Option<Failure> {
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

/// Why a person must decide, if one must, and what they should look at.
fn doubt(
    exam: &Exam<'_>,
    trials: &[Trial],
    failure: Option<&Failure>,
    is_explained: bool,
) -> Option<(Text, Option<String>)> {
    if let Some(printed) = exam.bouts.iter().find_map(|bout| {
        bout.after_input.as_ref().filter(|printed| printed.contains(|c: char| c.is_ascii_digit()))
    }) {
        let summary = text!(
            "El programa lee toda la entrada antes de responder, así que no se puede jugar con él. Revisa a mano lo que imprime al final.",
            "The program reads all its input before it answers, so it cannot be played with. Check by hand what it prints at the end."
        );
        return Some((summary, Some(printed.lines().take(40).collect::<Vec<_>>().join("\n"))));
    }
    match failure {
        Some(failure) if failure.verdict == Verdict::Review => {
            return Some((failure.summary.clone(), failure.log.clone()));
        }
        Some(_) => return None,
        None => {}
    }
    let required = || exam.bouts.iter().zip(trials).filter(|(bout, _)| !bout.plan.optional);
    let unread: Vec<_> =
        required().filter_map(|(bout, trial)| Some((bout, trial.unreadable.as_ref()?))).collect();
    let is_wrong =
        is_explained || trials.iter().any(|trial| !trial.findings.is_empty() && trial.unreadable.is_none());
    // Where most games cannot be read, what was read of the others is not to be trusted either.
    if let Some((bout, (place, why))) = unread
        .iter()
        .min_by_key(|(bout, _)| bout.hidden)
        .filter(|_| !is_wrong || 2 * unread.len() >= required().count())
    {
        let printed =
            bout.dialogue.printed_after(bout.dialogue.moves_before(*place)).iter().map(|line| &*line.text);
        let advice = text!(
            "Revísalo a mano, o añade `labels` u `opening` a la tarea.",
            "Check it by hand, or add `labels` or `opening` to the assignment."
        );
        let unreadable =
            text!("No se entiende lo que imprime el programa.", "What the program prints cannot be read.");
        return Some(match bout.hidden {
            true => (unreadable.then(&advice), None),
            false => (why.then(&advice), Some(printed.take(30).collect::<Vec<_>>().join("\n"))),
        });
    }
    if !is_explained && let Some((bout, finding)) = never_found(exam, trials) {
        let printed = bout
            .dialogue
            .printed_after(bout.dialogue.moves_before(finding.place))
            .iter()
            .map(|line| &*line.text);
        let doubt = text!(
            "O el programa nunca muestra este dato, o lo muestra de una forma que no se entiende. Revísalo a mano.",
            "Either the program never shows this, or it does in a way that cannot be read. Check it by hand."
        );
        return Some((finding.message.then(&doubt), Some(printed.take(30).collect::<Vec<_>>().join("\n"))));
    }
    (!is_wrong && trials.iter().all(|trial| trial.outcome != Outcome::Won)).then(|| {
        (
            text!(
                "Ninguna partida llegó a ganarse, aunque no se vio ningún error. Revísalo a mano.",
                "No game was ever won, though no mistake was seen. Check it by hand."
            ),
            None,
        )
    })
}

/// A fact that is missing from most games and read in none, in a program that has words of its own.
/// That is as likely to be the reader's failing as the program's.
fn never_found<'a>(exam: &'a Exam<'_>, trials: &'a [Trial]) -> Option<(&'a Bout, &'a Finding)> {
    let gaps = exam.bouts.iter().zip(trials).filter(|(bout, _)| !bout.hidden).filter_map(|(bout, trial)| {
        let finding = trial.findings.first()?;
        let turn = bout.dialogue.turns.iter().find(|turn| turn.typed.place == finding.place)?;
        let says_something = turn.reply.iter().any(|line| !line.is_blank() && !line.is_prompt);
        let goes_on = finding.place != bout.dialogue.end() || bout.dialogue.ending == Ending::Waiting;
        let is_ever_read = trials.iter().any(|trial| trial.reached.contains(&finding.criterion));
        (says_something && goes_on && !is_ever_read).then_some((bout, finding))
    });
    let gaps: Vec<_> = gaps.collect();
    let has_own_words =
        || marks::wording(exam, &exam.judge().readings[0], trials).share().is_none_or(|share| share < 0.75);
    gaps.first().copied().filter(|_| 2 * gaps.len() > exam.bouts.len() && has_own_words())
}

fn notes(exam: &Exam<'_>, trials: &[Trial]) -> Vec<Text> {
    let mut notes: Vec<Text> = Vec::new();
    for (bout, trial) in exam.bouts.iter().zip(trials).filter(|(bout, _)| !bout.hidden) {
        let lingers = bout.stop.as_ref().filter(|_| {
            bout.dialogue.ending == Ending::Died
                && trial.findings.is_empty()
                && trial.outcome != Outcome::Aborted
        });
        let lingers = lingers.map(|_| {
            text!(
                "El programa no acaba bien una vez terminada la partida. No resta puntos.",
                "The program does not end cleanly once the game is over. It costs no points."
            )
        });
        for note in trial.notes.iter().map(|(_, note)| note.clone()).chain(lingers) {
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
    }
    if exam.is_cut_short {
        notes.push(text!(
            "No se jugaron todas las partidas, porque el programa agotaba un límite.",
            "Not every game was played, because the program kept using up a limit."
        ));
    }
    notes
}
