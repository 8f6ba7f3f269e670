use arbitro_base::Outcome;

use super::fake::Fake;
use super::{Exam, Syllabus};
use crate::judge::Judge;
use crate::recording::Exchange;

static SYLLABUS: Syllabus = Syllabus {
    fixtures: Vec::new(),
    generated: 2,
    seed: 0,
};

/// The exam of a fake, with every game played.
pub fn sat(fake: Fake) -> Exam<'static> {
    let judge = Judge::new(fake.game, Default::default(), Default::default());
    let mut exam = Exam::begin(&judge, &SYLLABUS, Box::new(fake), &[]).unwrap();
    exam.play_all().unwrap();
    exam
}

fn asides(exam: &Exam<'_>) -> Vec<String> {
    let asides = exam.bouts[0]
        .exchanges
        .iter()
        .filter(|exchange| matches!(exchange, Exchange::Aside(_)));
    asides.map(|aside| aside.text().to_owned()).collect()
}

#[test]
fn questions_are_answered_from_their_words() {
    let questions = vec![
        ("1. Reglas\n2. Jugar\n3. Salir\nOpción: ", "2"),
        ("¿Quieres ver la ayuda? (S/N) ", "N"),
        ("Pulsa Enter ", ""),
    ];
    let exam = sat(Fake {
        questions,
        ..Fake::new("dardos")
    });
    assert_eq!(asides(&exam), ["2", "N", ""]);
    assert_eq!(
        exam.runs as usize,
        exam.bouts.len() + 2,
        "no search was needed, beyond the other manner"
    );
}

#[test]
fn questions_in_unknown_words_are_passed_by_searching() {
    for game in ["mastermind", "numbers", "ahorcado", "dardos"] {
        let exam = sat(Fake {
            questions: vec![("Zorglub: ", "2"), ("Blip blop> ", "s")],
            ..Fake::new(game)
        });
        assert!(exam.is_understood, "{game}");
        assert_eq!(asides(&exam), ["2", "s"], "{game}");
    }
}

#[test]
fn a_move_prompt_that_sounds_like_a_question_gets_moves() {
    let exam = sat(Fake::new("mastermind")
        .saying(&[("Propone otro código", "¿Quieres jugar otra vez? (s/n)")]));
    let fit = exam.judge.fairest_fit(&exam.records());
    assert!(fit.is_clean() && (0..exam.bouts.len()).all(|game| fit.outcome(game) == Outcome::Won));
}

#[test]
fn a_secret_is_found_though_the_counts_are_wrong() {
    for fault in ["exact-counted-twice", "counts-swapped", "counts-not-reset"] {
        let exam = sat(Fake::new("mastermind").with_fault(fault));
        let won = exam
            .bouts
            .iter()
            .filter(|bout| bout.printed().contains("Felicitaciones"))
            .count();
        assert!(
            10 * won >= 9 * exam.bouts.len(),
            "{fault}: {won} of {}",
            exam.bouts.len()
        );
    }
}

#[test]
fn no_way_in_is_found_past_a_password() {
    assert!(
        !sat(Fake {
            questions: vec![("Clave: ", "sesamo")],
            ..Fake::new("dardos")
        })
        .is_understood
    );
}
