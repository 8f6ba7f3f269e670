//! The doubts about a program on a game, as questions that a class can share.

use arbitro_base::{Lang, Phrase, Text, text};
use serde_json::json;

use crate::digest::short_digest;
use crate::judge::{self, Reason};
use crate::play::Exam;
use crate::results::{Doubt, Mistake};

/// The question that a doubt raises. Its id and its text depend on nothing but the kind of doubt, so
/// that programs with the same one share it. `mistake` is what the student is told if it is rejected.
pub fn ask(exam: &Exam<'_>, doubt: &judge::Doubt, mut mistake: Mistake) -> Doubt {
    let (claim, lapse) = (&doubt.claim, doubt.lapses.first());
    let fact = lapse.and_then(|lapse| lapse.fact).map_or(
        Phrase("el curso de la partida", "the course of the game"),
        |fact| fact.title,
    );
    let say = |es: String, en: String| Text { es, en };
    let (Phrase(es, en), Phrase(criterion_es, criterion_en)) = (fact, claim.criterion.title);
    let (subject, account) = match (doubt.reason, claim.fault) {
        (Reason::NeverShown, _) => (
            say(format!("No muestra {es}"), format!("Does not show {en}")),
            say(
                format!("No se encuentra dónde muestra {es} el programa."),
                format!("It cannot be found where the program shows {en}."),
            ),
        ),
        (Reason::ShowsSecret, _) => (
            text!("Muestra el secreto", "Shows the secret"),
            text!(
                "El programa muestra el secreto antes de que se adivine.",
                "The program shows the secret before it is guessed."
            ),
        ),
        (Reason::Untested, _) => (
            say(
                format!("{criterion_es}: sin probar"),
                format!("{criterion_en}: not tested"),
            ),
            text!(
                "Ninguna partida llegó a poner a prueba esta regla.",
                "No game got as far as testing this rule."
            ),
        ),
        (Reason::Unrepeatable, _) => (
            mistake.title.clone(),
            text!(
                "Alguna partida salió mal, pero al repetirla salió bien.",
                "Some game went wrong, but came out right when it was repeated."
            ),
        ),
        (_, Some(fault)) => (
            mistake.title.clone(),
            say(
                format!(
                    "Parece el error «{}», pero un programa correcto podría imprimir lo mismo.",
                    fault.title.get(Lang::Es)
                ),
                format!(
                    "It looks like the mistake \"{}\", but a correct program could print the same.",
                    fault.title.get(Lang::En)
                ),
            ),
        ),
        (Reason::Words, None) => (
            mistake.title.clone(),
            say(
                format!(
                    "Los datos son correctos, pero las palabras con que muestra {es} parecen decir otra cosa."
                ),
                format!(
                    "The data is right, but the words with which it shows {en} seem to say something else."
                ),
            ),
        ),
        (Reason::Unclear, None) => (
            mistake.title.clone(),
            say(
                format!(
                    "En alguna partida no se ve con claridad {es}: puede ser un error, o una mala lectura."
                ),
                format!(
                    "In some game {en} cannot be made out: it may be a mistake, or a misreading."
                ),
            ),
        ),
    };
    if matches!(
        doubt.reason,
        Reason::NeverShown | Reason::ShowsSecret | Reason::Untested
    ) {
        (mistake.title, mistake.explanation) = (subject.clone(), account.clone());
    }
    if doubt.reason == Reason::NeverShown {
        mistake.explanation = say(
            format!("No he encontrado {es} en lo que escribe tu programa."),
            format!("I could not find {en} in your output."),
        );
    }
    let asked = say(
        format!("¿Se da por bueno «{criterion_es}»?"),
        format!("Accept it for \"{criterion_en}\"?"),
    );
    let kind = json!([
        exam.judge.game.info().id,
        claim.criterion.id,
        format!("{:?}", doubt.reason),
        claim.fault.map_or(en, |fault| fault.id)
    ]);
    let id = short_digest(&kind);
    Doubt {
        id,
        criterion: claim.criterion.id.into(),
        subject,
        question: account.then(&asked),
        mistake,
        detail: None,
        cost: None,
        answer: None,
    }
}
