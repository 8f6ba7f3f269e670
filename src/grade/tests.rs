use std::collections::BTreeMap;
use std::rc::Rc;

use arbitro_base::{Rng, WORDING};
use arbitro_games::{FaultKind, GAMES};

use super::{Marker, Scheme, verdict};
use crate::assignment::Assignment;
use crate::play::fake::Fake;
use crate::play::tests::sat;
use crate::results::{Answer, MarkStatus, Submission, Verdict};
use crate::run::Stop;

fn judged(fake: Fake) -> Submission {
    let blank = Submission {
        id: "ana".into(),
        ..Submission::default()
    };
    verdict::conclude(&mut sat(fake.clone()), &Assignment::new(fake.game), blank).unwrap()
}

fn marked(assignment: &Assignment, judged: Submission) -> Submission {
    Marker::new(Scheme::of(assignment).unwrap(), None)
        .unwrap()
        .mark(judged)
}

fn graded(fake: Fake) -> Submission {
    marked(&Assignment::new(fake.game), judged(fake))
}

fn unearned(submission: &Submission) -> Vec<(&str, MarkStatus)> {
    let marks = submission
        .criteria
        .iter()
        .filter(|mark| mark.status != MarkStatus::Earned && mark.id != WORDING.id);
    marks.map(|mark| (&*mark.id, mark.status)).collect()
}

fn evidence(fake: Fake) -> Vec<String> {
    let exam = sat(fake);
    let findings = exam.judge.weigh(&exam.records());
    let criteria = exam
        .judge
        .game
        .info()
        .criteria
        .iter()
        .filter(|criterion| ***criterion != WORDING);
    criteria
        .map(|criterion| format!("{}: {}", criterion.id, findings.evidence(criterion)))
        .collect()
}

#[test]
fn evidence_is_confirmed_contradicted_or_unknown() {
    let fake = Fake::new("mastermind").with_fault("exact-counted-twice");
    let found = evidence(fake.saying(&[
        ("Adivinaste el código en", "Eres el número"),
        (" intentos", "000"),
    ]));
    assert_eq!(found[0], "secret: unknown: not reached");
    assert!(
        found[1].starts_with("counts: contradicted by exact-counted-twice in game "),
        "{found:?}"
    );
    assert_eq!(
        found[2..],
        ["win: confirmed", "attempts: unknown: NeverShown"]
    );
}

#[test]
fn the_rules_themselves_get_full_marks() {
    for game in GAMES {
        let submission = graded(Fake::new(game.info().id));
        assert_eq!(
            (submission.verdict, submission.score),
            (Verdict::Pass, Some(10.0)),
            "{}",
            game.info().id
        );
    }
}

#[test]
fn each_listed_fault_is_named_and_costs_its_own_criterion() {
    for info in GAMES.iter().map(|game| game.info()) {
        let is_scripted = |kind| {
            !matches!(
                kind,
                FaultKind::Drawn | FaultKind::Resized | FaultKind::Any(_)
            )
        };
        for fault in info.faults.iter().filter(|fault| is_scripted(fault.kind)) {
            let submission = graded(Fake::new(info.id).with_fault(fault.id));
            assert_eq!(submission.faults, [fault.id]);
            assert_eq!(
                unearned(&submission),
                [(fault.criterion.id, MarkStatus::Lost)],
                "{}",
                fault.id
            );
        }
    }
}

#[test]
fn an_unlisted_mistake_hides_no_listed_one() {
    let faulty = Fake::new("dardos")
        .with_fault("negative-kept")
        .with_fault("clash-unmarked")
        .with_fault("bulls-swapped");
    let submission = graded(Fake {
        chokes_on: |line| line == "hola",
        ..faulty
    });
    assert_eq!(
        submission.faults,
        ["bulls-swapped", "clash-unmarked", "negative-kept"]
    );
    assert_eq!(
        submission.verdict,
        Verdict::Wrong,
        "dying on a bad throw is no crash"
    );
    assert_eq!(submission.score, Some(2.5));
}

#[test]
fn what_happens_after_the_game_costs_nothing() {
    let submission = graded(Fake {
        stop: Stop::Sleeping,
        ..Fake::new("mastermind")
    });
    assert_eq!(
        (submission.verdict, submission.score),
        (Verdict::Pass, Some(10.0))
    );
    assert!(
        submission.games < 30,
        "slow games stop once the secrets are seen to be fair"
    );
}

#[test]
fn a_criterion_that_no_game_reaches_earns_nothing() {
    let submission = graded(Fake {
        chokes_on: |_| true,
        ..Fake::new("numbers")
    });
    assert_eq!(
        (submission.verdict, submission.score),
        (Verdict::Crash, Some(0.0))
    );
    assert!(
        unearned(&submission).contains(&("counts", MarkStatus::Unreached)),
        "{:?}",
        submission.criteria
    );
}

#[test]
fn a_mistake_that_does_not_repeat_is_a_question() {
    let submission = graded(Fake {
        mends_when_fresh: true,
        ..Fake::new("dardos").with_fault("no-bounce")
    });
    assert_eq!(
        (submission.verdict, unearned(&submission)),
        (Verdict::Review, vec![("bounce", MarkStatus::Open)])
    );
}

#[test]
fn a_lookalike_is_accused_only_in_the_assignments_words_and_either_answer_gives_a_mark() {
    let fake = || Fake::new("mastermind").with_fault("attempts-off-by-one");
    assert_eq!(graded(fake()).verdict, Verdict::Wrong);
    let asked = graded(fake().saying(&[
        ("Adivinaste el código en", "Fallaste"),
        ("intentos", "veces"),
    ]));
    assert_eq!((asked.verdict, asked.score), (Verdict::Review, None));
    let other = graded(fake().saying(&[("Felicitaciones", "Bravo")]));
    assert_eq!(
        (&other.doubts[0].id, other.doubts.len()),
        (&asked.doubts[0].id, 1)
    );

    let mut assignment = Assignment::new(fake().game);
    let settled = |assignment: &Assignment, own: &[(String, Answer)]| {
        let mut assignment = assignment.clone();
        assignment
            .rulings
            .students
            .entry("ana".into())
            .or_default()
            .answers = BTreeMap::from_iter(own.to_vec());
        let settled = marked(&assignment, asked.clone());
        (settled.verdict, settled.score, settled.faults)
    };
    assignment
        .rulings
        .answers
        .insert(asked.doubts[0].id.clone(), Answer::Accept);
    assert_eq!(
        settled(&assignment, &[]),
        (Verdict::Pass, Some(9.83), vec![])
    );
    let rejected = (
        Verdict::Wrong,
        Some(8.33),
        vec!["attempts-off-by-one".to_owned()],
    );
    assert_eq!(
        settled(&assignment, &[(asked.doubts[0].id.clone(), Answer::Reject)]),
        rejected
    );
}

#[test]
fn an_early_win_is_shown_against_the_secret_that_the_game_had() {
    let submission = graded(Fake::new("mastermind").with_fault("wins-early"));
    let proof = submission.mistakes[0].proof.as_ref().unwrap();
    let (marked, earlier) = proof.steps.split_last().unwrap();
    assert!(
        earlier
            .iter()
            .all(|step| step.expected.as_ref() == Some(&step.actual)),
        "{earlier:?}"
    );
    assert_eq!(
        marked.in_words.as_ref().unwrap().actual.en,
        "The game ends."
    );
    let replay = crate::replay(proof.scenario.as_ref().unwrap())
        .unwrap()
        .remove(0);
    assert!(
        replay
            .text(crate::View::Stdout)
            .ends_with(marked.expected.as_ref().unwrap())
    );
    assert!(proof.preparation.is_some());
}

#[test]
fn the_wrong_value_is_marked_and_not_the_words_around_it() {
    let fake = Fake::new("numbers").with_fault("exact-counted-twice");
    let submission = graded(fake.saying(&[(" BIEN,", " en su sitio y"), ("REGULAR", "en otro")]));
    let step = submission.mistakes[0]
        .proof
        .as_ref()
        .unwrap()
        .steps
        .last()
        .unwrap();
    let value = |text: &str, [start, end]: [usize; 2]| text[start..end].parse::<u32>().unwrap();
    let exact: u32 = step.actual[..1].parse().unwrap();
    assert_eq!(
        value(&step.actual, step.actual_mark.unwrap()),
        value(step.expected.as_ref().unwrap(), step.expected_mark.unwrap()) + exact
    );
}

#[test]
fn wording_is_paired_by_the_fact_that_a_line_carries() {
    let misleading = &[
        ("Palabra a acertar", "Letras"),
        ("Fallos", "Palabras a errar"),
        ("Letras utilizadas", "Fallidas o no"),
    ];
    let submission = graded(Fake::new("ahorcado").saying(misleading));
    let pairs = submission.wording.iter().map(|pair| {
        [&pair.expected, pair.actual.as_ref().unwrap()]
            .map(|line| line.split(':').next().unwrap().trim())
    });
    assert_eq!(
        Vec::from_iter(pairs),
        misleading.map(|(expected, actual)| [expected, actual])
    );
}

/// Words that name another fact, another ending or another question than the one at hand.
const MISLEADING: &str = "acertaste correcto incorrecto error fallaste repite perdiste ganaste ganador pierde victoria derrota \
    vidas errores fijas picas toros vacas exactas ninguno uno dos tres primero nombre enter tecla opción menú salir jugar \
    otra vez quieres sí no nivel cuántos confirma empate inválido secreto reglas rendirse continuar turno récord puntos";

/// A correct program in which most words have each been replaced by a misleading one.
fn misworded(game: &'static str, seed: u64) -> Fake {
    const OWN_WORDS: &str = "Bienvenido Mastermind Tenes que adivinar numero cifras distintas Que código propones Propone otro Tu \
        propuesta tiene aciertos coincidencias Felicitaciones Adivinaste intentos Cantidad jugadores Jugador elige número adivina \
        jugador BIEN REGULAR NINGUNO Gana era Introduce palabra secreta JUEGO AHORCADO Palabra acertar Fallos Letras utilizadas \
        letra resolver ganado perdido Ingrese nombres Error formato lanzamiento";
    let (mut rng, mut others) = (Rng::new(seed, 0), Vec::from_iter(MISLEADING.split(' ')));
    rng.shuffle(&mut others);
    let replaced = OWN_WORDS
        .split(' ')
        .zip(others.into_iter().cycle())
        .filter(|_| seed.is_multiple_of(2) || !rng.one_in(3));
    let replacements: BTreeMap<&str, &str> = replaced.collect();
    let reword = move |text: &str| {
        let pieces = text
            .split_inclusive(|sign: char| !sign.is_alphabetic())
            .flat_map(|piece| {
                let (word, sign) = piece.split_at(
                    piece
                        .trim_end_matches(|sign: char| !sign.is_alphabetic())
                        .len(),
                );
                [replacements.get(word).copied().unwrap_or(word), sign]
            });
        pieces.collect()
    };
    let mut fake = Fake::new(game);
    fake.reword = Rc::new(reword);
    fake
}

/// `ARBITRO_WORDINGS` sets how many are tried.
fn misleading_words_never_fail(game: &'static str) {
    let wordings = std::env::var("ARBITRO_WORDINGS").map_or(24, |count| count.parse().unwrap());
    let verdicts = Vec::from_iter((0..wordings).map(|seed| (seed, graded(misworded(game, seed)))));
    for (seed, submission) in &verdicts {
        assert!(
            matches!(submission.verdict, Verdict::Pass | Verdict::Review),
            "wording {seed}: {:?}",
            submission.mistakes
        );
    }
    let passed = verdicts
        .iter()
        .filter(|(_, submission)| submission.verdict == Verdict::Pass)
        .count();
    println!("{game}: {passed} of {wordings} pass");
    assert!(
        2 * passed > verdicts.len(),
        "a judge that always asks is no judge"
    );
}

#[test]
fn misleading_words_never_fail_mastermind() {
    misleading_words_never_fail("mastermind");
}

#[test]
fn misleading_words_never_fail_numbers() {
    misleading_words_never_fail("numbers");
}

#[test]
fn misleading_words_never_fail_ahorcado() {
    misleading_words_never_fail("ahorcado");
}

#[test]
fn misleading_words_never_fail_dardos() {
    misleading_words_never_fail("dardos");
}
