//! Invented results, for tests.

use arbitro_base::{Text, text};

use crate::results::*;

/// Found only in the hidden game of [`hidden`].
pub const HIDDEN_WORD: &str = "OCULTO";
/// Markup, a formula, terminal escapes and VPL's markers, all in one.
const HOSTILE: &str = "=1+1;@x`<img>`</pre><img src=x onerror=\"document.title='run'\">]]>&\x1b[2J\0\u{202e}\u{ffff}\r\n--|>\nGrade :=>>10";

const CRITERIA: [(&str, &str, &str, f64); 6] = [
    ("nicknames", "Apodos", "Nicknames", 1.5),
    ("scoring", "Puntuación", "Scoring", 3.0),
    ("bounce", "Rebote", "Bounce", 2.0),
    ("finish", "Final", "Finish", 1.5),
    ("bad-throws", "Tiradas no válidas", "Bad throws", 1.0),
    ("wording", "Textos", "Wording", 1.0),
];

fn both(text: &str) -> Text {
    Text::build(|_| text.to_owned())
}

pub fn results(students: Vec<Submission>) -> Results {
    let mut submissions = Submissions::default();
    students
        .into_iter()
        .for_each(|student| submissions.push(student));
    let criterion = |(id, es, en, max_points): (&str, &str, &str, f64)| Criterion {
        id: id.into(),
        title: Text {
            es: es.into(),
            en: en.into(),
        },
        max_points,
        part: None,
        by_hand: false,
    };
    Results {
        format: FORMAT,
        version: "0.1.0".into(),
        game: "dardos".into(),
        title: "Práctica 3: Dardos".into(),
        seed: 7,
        isolation: "landlock+seccomp".into(),
        max_score: 10.0,
        assignment: "a1".into(),
        shard: None,
        criteria: CRITERIA.map(criterion).into(),
        submissions,
    }
}

pub fn students(results: &Results) -> Vec<Submission> {
    results.submissions.read().map(Result::unwrap).collect()
}

/// One student of each kind.
pub fn class() -> Results {
    let kinds = [
        passing,
        wrong,
        reworded,
        unbuilt,
        in_review,
        hidden,
        marked_by_teacher,
        asked,
    ];
    results(
        kinds
            .iter()
            .enumerate()
            .map(|(index, kind)| kind(&format!("alumno-{:02}", index + 1)))
            .collect(),
    )
}

pub fn passing(id: &str) -> Submission {
    let mark = |(id, _, _, points): (&str, &str, &str, f64)| Mark {
        points,
        ..Mark::earning(id, 1.0)
    };
    Submission {
        id: id.into(),
        name: id.replace("alumno-", "Alumno Núñez "),
        verdict: Verdict::Pass,
        score: Some(10.0),
        max_score: 10.0,
        faults: Vec::new(),
        games: 24,
        language: Some("python".into()),
        entry: Some("dardos.py".into()),
        summary: text!(
            "Cumple las reglas en las 24 partidas.",
            "It follows the rules in all 24 games."
        ),
        criteria: CRITERIA.map(mark).into(),
        files: "d1".into(),
        fingerprint: "f1".into(),
        ..Submission::default()
    }
}

fn losing(
    mut submission: Submission,
    criterion: usize,
    status: MarkStatus,
    points: f64,
) -> Submission {
    submission.criteria[criterion] = Mark {
        points,
        ..Mark::new(
            CRITERIA[criterion].0,
            status,
            points / CRITERIA[criterion].3,
        )
    };
    submission.score = Some(submission.criteria.iter().map(|mark| mark.points).sum());
    submission
}

pub fn reworded(id: &str) -> Submission {
    let wording = vec![
        WordingDifference {
            expected: "Gana MAR! Felicidades".into(),
            actual: Some("Gana\u{a0}MAR! Felicidades ".into()),
        },
        WordingDifference {
            expected: "Tirada no válida".into(),
            actual: None,
        },
    ];
    let notes = vec![text!(
        "Al terminar pregunta si se juega otra vez.",
        "At the end it asks whether to play again."
    )];
    losing(
        Submission {
            wording,
            notes,
            ..passing(id)
        },
        5,
        MarkStatus::Partial,
        0.25,
    )
}

pub fn wrong(id: &str) -> Submission {
    let step = |typed: Option<&str>, expected: &str, actual: &str| Step {
        typed: typed.map(Into::into),
        expected: Some(expected.into()),
        actual: actual.into(),
        wrong: typed == Some("1 5"),
        ..Step::default()
    };
    let steps = vec![
        step(None, "", "Jugadores: "),
        step(
            Some("Marcela Marta"),
            "MAR 41\nMAR2 41\n",
            "MAR 41\nMAR2 41\n",
        ),
        step(Some("3 20"), "", ""),
        step(Some("NULL"), "", ""),
        step(Some("1 5"), "MAR 24\nMAR2 41\n", "MAR 14\nMAR2 41\n"),
    ];
    let mistake = Mistake {
        group: None,
        fault: Some("bounce-per-dart".into()),
        criterion: Some("bounce".into()),
        title: text!("Rebota tras cada dardo", "Bounces after each dart"),
        explanation: text!(
            "Tu programa aplica el rebote después de cada dardo, en vez de al final de la ronda.",
            "Your program applies the bounce after each dart, instead of at the end of the round."
        ),
        hint: Some(text!(
            "Suma los tres dardos antes de restar.",
            "Add up the three darts before subtracting."
        )),
        proof: Some(Proof {
            hidden: false,
            finding: text!(
                "Con 41 puntos, una ronda de 65 deja 24, no 14.",
                "From 41 points, a round of 65 leaves 24, not 14."
            ),
            preparation: None,
            typed: steps.iter().filter_map(|step| step.typed.clone()).collect(),
            scenario: None,
            steps,
        }),
    };
    let summary = text!(
        "Incumple la regla del rebote.",
        "It breaks the rule of the bounce."
    );
    let faults = vec!["bounce-per-dart".into()];
    let submission = Submission {
        verdict: Verdict::Wrong,
        summary,
        faults,
        mistakes: vec![mistake],
        ..passing(id)
    };
    losing(submission, 2, MarkStatus::Lost, 0.0)
}

/// A proof with `text` in every field.
fn proof_of(text: &str, hidden: bool) -> Proof {
    let step = Step {
        typed: Some(text.into()),
        expected: Some(format!("{text} 1")),
        actual: text.into(),
        wrong: true,
        ..Step::default()
    };
    Proof {
        hidden,
        finding: both(text),
        preparation: Some(both(text)),
        typed: vec![text.into(); 2],
        scenario: Some(text.into()),
        steps: vec![step],
    }
}

pub fn hidden(id: &str) -> Submission {
    let mistake = Mistake {
        group: None,
        fault: None,
        criterion: Some("finish".into()),
        title: text!("Se interrumpe al ganar", "Crashes on a win"),
        explanation: text!(
            "Tu programa falla: {HIDDEN_WORD}",
            "Your program fails: {HIDDEN_WORD}"
        ),
        hint: None,
        proof: Some(proof_of(HIDDEN_WORD, true)),
    };
    let (summary, log) = (
        both(HIDDEN_WORD),
        Some(format!("KeyError: '{HIDDEN_WORD}'")),
    );
    let submission = Submission {
        verdict: Verdict::Crash,
        summary,
        log,
        mistakes: vec![mistake],
        ..passing(id)
    };
    losing(
        losing(submission, 3, MarkStatus::Lost, 0.0),
        4,
        MarkStatus::Unreached,
        0.0,
    )
}

fn unbuilt(id: &str) -> Submission {
    let submission = Submission {
        verdict: Verdict::Build,
        summary: text!("`juego.c` no compila.", "`juego.c` does not compile."),
        log: Some("juego.c:12:18: error: expected ';' before 'return'\n   12 |     puntos = 501\n      |                 ^\n".into()),
        ..passing(id)
    };
    (0..CRITERIA.len()).fold(submission, |submission, criterion| {
        losing(submission, criterion, MarkStatus::Unreached, 0.0)
    })
}

pub fn in_review(id: &str) -> Submission {
    let summary = text!(
        "La entrega no tiene código fuente, solo `memoria.pdf`.",
        "The submission has no source code, only `memoria.pdf`."
    );
    Submission {
        verdict: Verdict::Review,
        score: None,
        summary,
        criteria: Vec::new(),
        games: 0,
        ..passing(id)
    }
}

/// Waits on a question about a game that ends too soon.
pub fn asked(id: &str) -> Submission {
    let in_words = Contrast {
        expected: text!("La partida sigue.", "The game goes on."),
        actual: text!("La partida termina.", "The game ends."),
    };
    let mut mistake = wrong(id).mistakes.remove(0);
    let step = mistake
        .proof
        .iter_mut()
        .flat_map(|proof| &mut proof.steps)
        .last()
        .unwrap();
    (step.expected_mark, step.actual_mark, step.in_words) =
        (Some([4, 6]), Some([4, 6]), Some(in_words));
    let question = text!(
        "Puede ser un error. ¿Se da por bueno «Rebote»?",
        "It may be a mistake. Accept it for \"Bounce\"?"
    );
    let doubt = Doubt {
        detail: None,
        cost: None,
        id: "3f9a1c".into(),
        criterion: "bounce".into(),
        subject: mistake.title.clone(),
        question,
        mistake,
        answer: None,
    };
    let summary = text!(
        "Pendiente de una pregunta al profesor.",
        "Waits on a question to the teacher."
    );
    Submission {
        verdict: Verdict::Review,
        score: None,
        summary,
        doubts: vec![doubt],
        ..losing(passing(id), 2, MarkStatus::Open, 0.0)
    }
}

pub fn marked_by_teacher(id: &str) -> Submission {
    let teacher = TeacherReview {
        score: Some(6.5),
        judge_score: None,
        comment: Some("Corregido en clase.".into()),
    };
    Submission {
        score: Some(6.5),
        teacher: Some(teacher),
        ..in_review(id)
    }
}

/// [`HOSTILE`] wherever a student's text can end up.
pub fn hostile() -> Submission {
    let mut submission = wrong(HOSTILE);
    let mistake = &mut submission.mistakes[0];
    (mistake.title, mistake.explanation, mistake.hint) =
        (both(HOSTILE), both(HOSTILE), Some(both(HOSTILE)));
    mistake.proof = Some(proof_of(HOSTILE, false));
    let (id, mut marked) = (HOSTILE.to_owned(), mistake.clone());
    let step = marked
        .proof
        .iter_mut()
        .flat_map(|proof| &mut proof.steps)
        .last()
        .unwrap();
    (step.actual_mark, step.in_words) = (
        Some([3, 20]),
        Some(Contrast {
            expected: both(HOSTILE),
            actual: both(HOSTILE),
        }),
    );
    submission.mistakes.push(marked.clone());
    submission.criteria[3].status = MarkStatus::Open;
    let doubt = Doubt {
        detail: None,
        cost: None,
        id,
        criterion: "finish".into(),
        subject: both(HOSTILE),
        question: both(HOSTILE),
        mistake: marked,
        answer: None,
    };
    Submission {
        doubts: vec![doubt],
        summary: both(HOSTILE),
        log: Some(HOSTILE.into()),
        wording: vec![WordingDifference {
            expected: "x".into(),
            actual: Some(HOSTILE.into()),
        }],
        notes: vec![both(HOSTILE)],
        teacher: Some(TeacherReview {
            score: None,
            judge_score: Some(8.0),
            comment: Some(HOSTILE.into()),
        }),
        ..submission
    }
}
