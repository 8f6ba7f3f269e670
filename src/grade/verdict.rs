//! From a program's games to its verdict, its mistakes and its mark.

use std::io;

use arbitro_games::{Criterion, Detail, Ending, FaultSpec, Faults, Hypothesis, Outcome, Text, Trial, text};

use super::doubt::{Doubt, doubt};
use super::exam::Exam;
use super::failure::{Failure, failure};
use super::marks;
use super::proof::{Claim, prove};
use crate::judge::agreed_faults;
use crate::results::{Mistake, Proof, Submission, Verdict};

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
    if let Some(Doubt { summary, log }) =
        doubt(exam, &trials, failure.as_ref(), !hypothesis.faults.is_empty())
    {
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
