//! From a program's games to its mistakes, its doubts and its mark.

use std::io;

use arbitro_base::{Outcome, Text, text};
use arbitro_games::Hypothesis;

use super::failure::{failure, last_words, unplayed};
use super::inquiry::inquire;
use super::proof::{Shown, illustrate, prove};
use super::transcript::{Run, transcripts};
use super::{marks, questions};
use crate::assignment::Assignment;
use crate::bind::Slip;
use crate::dialogue::Ending;
use crate::judge::{Charge, Claim, Expected, Findings, WordingCheck};
use crate::play::{Bout, Exam};
use crate::results::{Mistake, Played, Proof, Submission, Verdict};
use crate::run::Stop;

/// Judges an exam whose games have been played, and fills in `blank`.
pub fn conclude(
    exam: &mut Exam<'_>,
    assignment: &Assignment,
    blank: Submission,
) -> io::Result<Submission> {
    let mut findings = inquire(exam)?;
    let blank = Submission {
        played: played(exam, &findings),
        ..blank
    };
    if let Some((failure, is_hidden)) = unplayed(exam, &findings) {
        let lacks = |bout: &Bout| matches!(bout.stop, Some(Stop::Lacks { .. }));
        let is_unread = failure.verdict == Verdict::Review && !exam.bouts.iter().any(lacks);
        return Ok(failure.result(
            assignment,
            is_hidden,
            Submission {
                games: exam.runs,
                is_unread,
                ..blank
            },
        ));
    }
    let was_forked = findings
        .charges
        .iter()
        .any(|charge| !charge.lapses().is_empty())
        && exam.start_afresh_from_now();
    let mut shown = repeat(exam, &findings.charges)?;
    // Forked games may draw other secrets than fresh ones, and so meet a rare mistake in other games.
    if was_forked
        && findings
            .charges
            .iter()
            .zip(&shown)
            .any(|(charge, shown)| shown.is_none() && charge.account().is_none())
    {
        exam.replay()?;
        findings = inquire(exam)?;
        shown = repeat(exam, &findings.charges)?;
    }
    let (mut submission, mut failures) = (blank, Vec::new());
    for (charge, shown) in std::mem::take(&mut findings.charges).into_iter().zip(shown) {
        if shown.is_none() && charge.account().is_none() {
            findings.doubts.push(charge.withdrawn());
            continue;
        }
        let mut told = mistake(
            charge.claim(),
            charge.account(),
            shown.as_ref().map(|shown| shown.proof(exam)),
        );
        if let Some(shown) = &shown {
            let failure = failure(
                &shown.bout,
                &shown.lapse,
                shown.is_after_bad_input(),
                &assignment.limits,
            );
            failure.iter().for_each(|failure| {
                (told.title, told.explanation) = (failure.title.clone(), failure.summary.clone())
            });
            submission.log = submission
                .log
                .or(last_words(&shown.bout.exchanges).filter(|_| shown.lapse.slip == Slip::Dies));
            failures.extend(failure);
        }
        submission.mistakes.push(told);
        findings.charges.push(charge);
    }
    findings.doubts.retain(|doubt| {
        findings
            .charges
            .iter()
            .all(|charge| charge.claim().criterion != doubt.claim.criterion)
    });
    for doubt in &findings.doubts {
        let told = mistake(
            &doubt.claim,
            None,
            illustrate(exam, &doubt.claim, &doubt.lapses),
        );
        submission.doubts.push(questions::ask(exam, doubt, told));
    }
    if let Some(failure) = failures.into_iter().min_by_key(|failure| failure.verdict) {
        (submission.verdict, submission.summary, submission.log) =
            (failure.verdict, failure.summary, failure.log);
    }
    submission.games = exam.runs;
    submission.notes.extend(notes(exam, &findings));
    Ok(marks::award(
        assignment,
        &findings,
        wording(exam, &findings),
        submission,
    ))
}

fn played(exam: &Exam<'_>, Findings { fit, .. }: &Findings) -> Vec<Played> {
    let runs = exam.bouts.iter().map(|bout| Run {
        name: &bout.game.plan.name,
        is_hidden: bout.game.hidden,
        dialogue: &bout.record.dialogue,
    });
    let right = Hypothesis::right(fit.hypothesis.options.clone());
    transcripts(&runs.collect::<Vec<_>>(), &fit.binding, |game| {
        let is_unknown = exam.judge.game.info().draws_secret() && fit.drawn_secret(game).is_none();
        let start = fit.starts.get(game).filter(|_| !is_unknown)?;
        let expected = Expected::new(
            exam.judge.game,
            start,
            &exam.bouts[game].record.moves(start),
            &right,
        )?;
        Some(expected.dialogue)
    })
}

/// Each charge shown again. One that the games show only as a whole has no run of its own.
fn repeat(exam: &mut Exam<'_>, charges: &[Charge]) -> io::Result<Vec<Option<Shown>>> {
    charges
        .iter()
        .map(|charge| {
            if charge.lapses().is_empty() {
                Ok(None)
            } else {
                prove(exam, charge.claim(), charge.lapses())
            }
        })
        .collect()
}

/// Hidden games are left out, since the student is shown the lines.
fn wording(exam: &Exam<'_>, findings: &Findings) -> WordingCheck {
    let mut check = WordingCheck::default();
    for (game, bout) in exam
        .bouts
        .iter()
        .enumerate()
        .filter(|(_, bout)| !bout.game.hidden && findings.fit.binding.is_understood)
    {
        check.compare(&exam.judge, &bout.record, &findings.fit, game);
    }
    check
}

fn mistake(claim: &Claim, account: Option<&Text>, proof: Option<Proof>) -> Mistake {
    let criterion = Some(claim.criterion.id);
    if let Some(fault) = claim.fault {
        let explanation = account
            .iter()
            .fold(Text::from(fault.explanation), |explanation, account| {
                explanation.then(account)
            });
        return Mistake {
            fault: Some(fault.id.into()),
            hint: Some(fault.hint.into()),
            proof,
            ..Mistake::new(criterion, fault.title.into(), explanation)
        };
    }
    // A wrong name is worse than none, so this says only which rule differs.
    let title = Text::build(|lang| {
        format!(
            "{}: {}",
            claim.criterion.title.get(lang),
            lang.pick("no sigue la regla", "does not follow the rule")
        )
    });
    let explanation = text!(
        "En al menos una partida, tu programa no hace lo que dice el enunciado.",
        "In at least one game, your program does not do what the assignment says."
    );
    Mistake {
        proof,
        ..Mistake::new(criterion, title, explanation)
    }
}

fn notes(exam: &Exam<'_>, findings: &Findings) -> impl Iterator<Item = Text> {
    let lingers = (0..exam.bouts.len()).any(|game| {
        let is_finished = findings.fit.lapses(game).count() == 0
            && findings.fit.outcome(game) != Outcome::Aborted;
        is_finished && exam.bouts[game].record.dialogue.ending == Ending::Died
    });
    let lingers = lingers.then(|| {
        text!(
            "El programa no acaba bien una vez terminada la partida. No resta puntos.",
            "The program does not end cleanly once the game is over. It costs no points."
        )
    });
    let is_cut_short = exam.is_cut_short.then(|| {
        text!(
            "No se jugaron todas las partidas, porque el programa agotaba un límite.",
            "Not every game was played, because the program kept using up a limit."
        )
    });
    lingers.into_iter().chain(is_cut_short)
}
