//! The words and numbers that every report shares.

use std::collections::BTreeSet;

use arbitro_base::{Lang, Phrase, Text};

use super::disclosure::Disclosed;
use crate::results::{
    Criterion, Entry, Mark, MarkStatus, Mistake, Question, Results, Submission, Verdict, rounded,
};
use crate::terminal_text::inert_line;

pub const NO_MARK: Phrase = Phrase("Sin nota", "No mark");
pub const AWAITS_TEACHER: Phrase = Phrase(
    "Todavía no hay nota: el profesor tiene que revisar esta entrega. No es un cero.",
    "There is no mark yet: the teacher has to review this submission. It is not a zero.",
);
pub const HIDDEN_GAME: Phrase = Phrase(
    "Lo muestra una prueba oculta de la tarea.",
    "One of the assignment's hidden tests shows it.",
);
pub const UNREACHED: Phrase = Phrase(
    "Un criterio que no se llegó a probar no suma: otro error impidió que las pruebas llegaran hasta él.",
    "A criterion that was never reached earns nothing: another mistake kept the tests from getting that far.",
);
pub const HOW_TO_ANSWER: Phrase = Phrase(
    "Responde con una tecla en `arbitro review CARPETA`. O responde en el archivo de la tarea con `accept` (da los puntos) o `reject` (los quita), y corrige de nuevo. A un alumno cuyo caso sea distinto se le responde aparte, en `students`.",
    "Answer with one key in `arbitro review DIR`. Or answer in the assignment file with `accept` (gives the points) or `reject` (takes them), and grade again. A student whose case differs can have answers of their own, under `students`.",
);
pub const AGAINST_SOLUTION: Phrase = Phrase(
    "La mayoría de los programas que funcionan coinciden entre sí y no con tu solución. Compruébala con esta entrada antes de publicar las notas.",
    "Most of the programs that run agree with each other against your solution. Check it on this input before you publish the marks.",
);
pub const HOW_TO_COMMENT: Phrase = Phrase(
    "Para escribir un solo comentario a todo un grupo, usa `arbitro review CARPETA`, o pon su id en `comments`, en el archivo de la tarea, y corrige de nuevo.",
    "To write one comment for a whole group, use `arbitro review DIR`, or put its id under `comments` in the assignment file, and grade again.",
);
pub const COPIES_CAVEAT: Phrase = Phrase(
    "Estos programas tienen la misma estructura, aunque cambien los nombres, los comentarios y el formato, y casi nadie más la tiene. No es una prueba: pueden haber trabajado juntos o seguido el mismo ejemplo. No cambia ninguna nota, y los alumnos no lo ven.",
    "These programs have the same structure, whatever their names, comments and layout, and hardly anyone else has it. That is no proof: they may have worked together or followed the same example. It changes no mark, and students do not see it.",
);
pub const WORDING_DIFFERS: Phrase = Phrase("Textos distintos", "Wording differs");
pub const NOTHING: Phrase = Phrase("(nada)", "(nothing)");

impl Verdict {
    pub(super) fn label(self) -> Phrase {
        match self {
            Verdict::Error => Phrase("Fallo del juez", "Judge error"),
            Verdict::Build => Phrase("No arranca", "Does not build"),
            Verdict::Memory => Phrase("Sin memoria", "Out of memory"),
            Verdict::Flood => Phrase("Escribe de más", "Too much output"),
            Verdict::Timeout => Phrase("No termina", "Does not finish"),
            Verdict::Crash => Phrase("Se interrumpe", "Crashes"),
            Verdict::Wrong => Phrase("Incorrecto", "Wrong"),
            Verdict::Review => Phrase("Revisión manual", "Manual review"),
            Verdict::Pass => Phrase("Correcto", "Correct"),
        }
    }

    /// What the verdict means, with nothing of the game that earned it.
    pub(super) fn meaning(self) -> Phrase {
        match self {
            Verdict::Error => Phrase("El juez ha fallado.", "The judge failed."),
            Verdict::Build => Phrase(
                "El programa no compila o no arranca.",
                "The program does not compile or start.",
            ),
            Verdict::Memory => Phrase(
                "El programa usa demasiada memoria.",
                "The program uses too much memory.",
            ),
            Verdict::Flood => Phrase(
                "El programa escribe demasiado.",
                "The program writes too much.",
            ),
            Verdict::Timeout => Phrase("El programa no termina.", "The program does not finish."),
            Verdict::Crash => Phrase("El programa se interrumpe.", "The program crashes."),
            Verdict::Wrong => Phrase(
                "El programa incumple una regla de la tarea.",
                "The program breaks a rule of the assignment.",
            ),
            Verdict::Review => Phrase(
                "Una persona tiene que revisarlo.",
                "A person has to review it.",
            ),
            Verdict::Pass => Phrase(
                "El programa cumple las reglas.",
                "The program follows the rules.",
            ),
        }
    }

    /// The id in `results.json`.
    pub(super) fn id(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub(super) fn tone(self) -> Tone {
        match self {
            Verdict::Pass => Tone::Good,
            Verdict::Review | Verdict::Error => Tone::Open,
            _ => Tone::Bad,
        }
    }
}

impl MarkStatus {
    pub(super) fn label(self) -> Phrase {
        match self {
            MarkStatus::Earned => Phrase("Conseguido", "Earned"),
            MarkStatus::Partial => Phrase("En parte", "In part"),
            MarkStatus::Lost => Phrase("No conseguido", "Not earned"),
            MarkStatus::Unreached => Phrase("No se llegó a probar", "Never reached"),
            MarkStatus::Open => Phrase("Pendiente del profesor", "Waits on the teacher"),
        }
    }

    pub(super) fn tone(self) -> Tone {
        match self {
            MarkStatus::Earned => Tone::Good,
            MarkStatus::Partial | MarkStatus::Open => Tone::Open,
            MarkStatus::Lost => Tone::Bad,
            MarkStatus::Unreached => Tone::Muted,
        }
    }
}

/// The colour that something is shown in.
#[derive(Clone, Copy)]
pub enum Tone {
    Good,
    Open,
    Bad,
    Muted,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Tone::Good => "good",
            Tone::Open => "open",
            Tone::Bad => "bad",
            Tone::Muted => "muted",
        }
    }
}

impl Submission {
    pub(super) fn mark_for(&self, criterion: &Criterion) -> Option<&Mark> {
        self.criteria.iter().find(|mark| mark.id == criterion.id)
    }

    pub(super) fn has_teacher_mark(&self) -> bool {
        self.teacher
            .as_ref()
            .is_some_and(|teacher| teacher.score.is_some())
    }

    pub(super) fn teacher_comment(&self) -> Option<&str> {
        self.teacher.as_ref()?.comment.as_deref()
    }

    /// Says that the mark is the teacher's, or that it has a penalty.
    pub(super) fn teacher_notice(&self, lang: Lang) -> Option<String> {
        if let Some(penalty) = self.penalty {
            let label = lang.pick(
                "Se resta por entrega tardía",
                "Taken off for handing in late",
            );
            return Some(format!("{label}: {}.", number(penalty, lang)));
        }
        let teacher = self.teacher.as_ref().filter(|_| self.has_teacher_mark())?;
        let notice = lang.pick("Nota puesta por el profesor", "Mark given by the teacher");
        Some(match teacher.judge_score {
            Some(score) => {
                format!(
                    "{notice}; {} {}.",
                    lang.pick("la automática era", "the automatic one was"),
                    number(score, lang)
                )
            }
            None => format!("{notice}."),
        })
    }

    /// `8 / 10`, or words that cannot be taken for a zero.
    pub(super) fn mark_text(&self, lang: Lang) -> String {
        mark_text(self.score, self.max_score, lang)
    }

    pub(super) fn full_label(&self) -> String {
        full_label(&self.name, &self.id)
    }

    /// What sets it back, in the words that everyone with the same trouble shares.
    pub(super) fn troubles(&self, lang: Lang) -> BTreeSet<String> {
        let mut titles: BTreeSet<String> = self
            .mistakes
            .iter()
            .map(|mistake| mistake.title.get(lang).into())
            .collect();
        for program in self.programs() {
            let has_failed = program.mistakes.is_empty()
                && program.verdict < Verdict::Wrong
                && program.verdict != Verdict::Error;
            let found = [
                has_failed.then(|| program.verdict.label()),
                (!program.wording.is_empty()).then_some(WORDING_DIFFERS),
            ];
            let part = if self.parts.is_empty() {
                String::new()
            } else {
                format!("{}: ", program.name)
            };
            titles.extend(
                found
                    .into_iter()
                    .flatten()
                    .map(|title| format!("{part}{}", title.get(lang))),
            );
        }
        titles
    }

    /// Names the criteria that the teacher has still to mark, if the mark waits for any.
    pub(super) fn unmarked_notice(&self, results: &Results, lang: Lang) -> Option<String> {
        let is_empty = |criterion: &&Criterion| {
            criterion.by_hand
                && self
                    .mark_for(criterion)
                    .is_some_and(|mark| mark.status == MarkStatus::Open)
        };
        let titles: Vec<&str> = results
            .criteria
            .iter()
            .filter(is_empty)
            .map(|criterion| criterion.title.get(lang))
            .collect();
        (self.score.is_none() && !titles.is_empty()).then(|| {
            format!(
                "{}: {}",
                lang.pick("Falta puntuar", "Still to mark"),
                titles.join(", ")
            )
        })
    }

    /// Whether it is a part that was not handed in.
    pub(super) fn is_absent(&self) -> bool {
        self.verdict == Verdict::Wrong && self.language.is_none()
    }

    pub(super) fn standing(&self) -> Phrase {
        if self.is_absent() {
            Phrase("No se ha entregado", "Not handed in")
        } else {
            self.verdict.label()
        }
    }

    /// The mistakes' titles, or else the summary.
    pub(super) fn headline(&self, lang: Lang) -> String {
        headline(
            if self.lapsed.is_some() {
                &[]
            } else {
                &self.mistakes
            },
            &self.summary,
            lang,
        )
    }
}

impl Disclosed<'_> {
    pub(super) fn mark_for(&self, criterion: &Criterion) -> Option<&Mark> {
        self.criteria.iter().find(|mark| mark.id == criterion.id)
    }

    pub(super) fn all_notes(&self) -> Vec<&Text> {
        self.notes
            .iter()
            .chain(self.parts.iter().flat_map(|part| part.notes))
            .collect()
    }

    /// Whether a program that ran lost points on a rule that it was never tested on.
    pub(super) fn has_unreached(&self) -> bool {
        !self.mistakes.is_empty()
            && self
                .criteria
                .iter()
                .any(|mark| mark.status == MarkStatus::Unreached)
    }
}

pub fn mark_text(score: Option<f64>, max_score: f64, lang: Lang) -> String {
    score.map_or(NO_MARK.get(lang).to_owned(), |score| {
        out_of(score, max_score, lang)
    })
}

pub fn headline(mistakes: &[Mistake], summary: &Text, lang: Lang) -> String {
    let titles: Vec<&str> = mistakes
        .iter()
        .map(|mistake| mistake.title.get(lang))
        .collect();
    if titles.is_empty() {
        summary.get(lang).replace('\n', " ")
    } else {
        titles.join("; ")
    }
}

impl Entry {
    pub(super) fn full_label(&self) -> String {
        full_label(&self.name, &self.id)
    }
}

/// The name, with the id if that says more.
fn full_label(name: &str, id: &str) -> String {
    if name == id {
        name.to_owned()
    } else {
        format!("{name} ({id})")
    }
}

impl Results {
    pub(super) fn heading(&self) -> &str {
        if self.title.is_empty() {
            &self.game
        } else {
            &self.title
        }
    }

    /// A student's name, with the id if that says more.
    pub(super) fn label_of(&self, id: &str) -> String {
        inert_line(
            &self
                .submissions
                .find(id)
                .map_or_else(|| id.into(), Entry::full_label),
        )
    }

    /// The title of a part.
    pub(super) fn part_title(&self, id: Option<&str>) -> Option<&str> {
        let mut parts = self
            .criteria
            .iter()
            .filter_map(|criterion| criterion.part.as_ref());
        parts
            .find(|part| Some(&*part.id) == id)
            .map(|part| &*part.title)
    }

    /// How the marks were got, for the foot of a report.
    pub(super) fn provenance(&self, lang: Lang) -> String {
        let Results {
            version,
            game,
            seed,
            isolation,
            ..
        } = self;
        let (seed_word, isolation_word) =
            lang.pick(("semilla", "aislamiento"), ("seed", "isolation"));
        format!("arbitro {version} · {game} · {seed_word} {seed} · {isolation_word}: {isolation}")
    }

    /// Says that this is not the whole class, if it is not.
    pub(super) fn shard_notice(&self, lang: Lang) -> Option<String> {
        let shard = self.shard.as_ref()?;
        let (index, count) = (shard.index, shard.count);
        Some(lang.pick(
            format!("Esta es solo la parte {index}/{count} de la clase."),
            format!("This is only shard {index}/{count} of the class."),
        ))
    }
}

/// Up to two decimals, with the language's decimal mark.
pub fn number(value: f64, lang: Lang) -> String {
    // Adding zero turns the -0 of an empty sum into 0.
    let fixed = format!("{:.2}", rounded(value) + 0.0);
    fixed
        .trim_end_matches('0')
        .trim_end_matches('.')
        .replace('.', lang.pick(",", "."))
}

pub fn out_of(points: f64, max: f64, lang: Lang) -> String {
    format!("{} / {}", number(points, lang), number(max, lang))
}

pub fn submissions(count: usize, lang: Lang) -> String {
    let noun = if count == 1 {
        lang.pick("entrega", "submission")
    } else {
        lang.pick("entregas", "submissions")
    };
    format!("{count} {noun}")
}

/// The line of an assignment file that accepts every one of `questions`.
pub fn answers_line(questions: &[Question]) -> String {
    let answers: Vec<String> = questions
        .iter()
        .map(|question| format!("{}: accept", inert_line(&question.doubt.id)))
        .collect();
    format!("answers: {{{}}}", answers.join(", "))
}

/// Says which file was run.
pub fn file_line(entry: &str, lang: Lang) -> String {
    format!("{}: {}", lang.pick("Archivo", "File"), inert_line(entry))
}
