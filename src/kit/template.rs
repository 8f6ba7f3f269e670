//! The commented assignment file that `init` writes.

use std::fmt::Write;

use arbitro_base::{Lang, Phrase};

use super::SCHEMA;
use crate::assignment::Assignment;
use crate::scenario::yaml_scalar;
use crate::settings::settable;

pub fn assignment_file(assignment: &Assignment, lang: Lang) -> String {
    let (info, options) = (assignment.game.info(), &assignment.options);
    let mut rules = String::new();
    for spec in settable(info) {
        let mark = if options.pinned(spec).is_some() { "" } else { "# " };
        let _ = writeln!(
            rules,
            "  # {}\n  {mark}{}: {}",
            spec.about.get(lang),
            spec.key,
            spec.show(options.get(spec))
        );
    }
    let criteria: String = assignment
        .weights
        .iter()
        .map(|(criterion, weight)| format!("  {}: {weight}  # {}\n", criterion.id, criterion.title.get(lang)))
        .collect();
    let limits = serde_json::to_value(&assignment.limits).unwrap_or_default();
    let limits: String =
        limits.as_object().into_iter().flatten().map(|(key, value)| format!("  {key}: {value}\n")).collect();
    let labels: String = info.labels.iter().map(|kind| format!("  # {kind}: []\n")).collect();
    let sections = [
        (Phrase("El encabezado de los informes, y la nota máxima.", "The heading of the reports, and the highest mark."), format!("title: {}\nmax_score: {}\n", yaml_scalar(&assignment.title), assignment.max_score)),
        (
            Phrase(
                "Quita el # de una regla para fijarla; si no, vale cualquier lectura razonable del enunciado.\n# Tras cambiar una: arbitro export tarea.yaml --format handout > enunciado.md",
                "Take the # off a rule to pin it; otherwise any fair reading of the text is accepted.\n# After changing one: arbitro export tarea.yaml --format handout > enunciado.md",
            ),
            format!("rules:\n{rules}"),
        ),
        (Phrase("El peso de cada criterio. No hace falta que sumen 100.", "The weight of each criterion. They need not add up to 100."), format!("criteria:\n{criteria}")),
        (
            Phrase("Tus partidas, además de las incorporadas. Las ocultas nunca se muestran al alumno.", "Your own games, besides the built-in ones. Hidden ones are never shown to students."),
            "fixtures: [fixtures]\nhidden_fixtures: [fixtures-ocultas]\n".into(),
        ),
        (
            Phrase("Cuántas partidas se generan además, y con qué semilla. Cámbiala cada curso.", "How many more games are generated, and from which seed. Change it each term."),
            format!("generated: {}\nseed: {}\n", assignment.generated, assignment.seed),
        ),
        (Phrase("Lo que puede gastar un programa en cada partida.", "What a program may use in each game."), format!("limits:\n{limits}")),
        (Phrase("Palabras con que tus alumnos nombran cada dato. Un valor erróneo junto a una de ellas es un error, sin preguntarte.", "The words by which your students name each fact. A wrong value beside one of them is a mistake, with no question."), format!("labels:\n{labels}")),
        (
            Phrase("Lenguajes que añadir o cambiar.", "Languages to add or change."),
            "languages:\n  # perl: {extensions: [pl], run: [perl, \"{entry}\"]}\n".into(),
        ),
        (
            Phrase(
                "Tus respuestas a las preguntas del juez, por su id: accept da los puntos y reject los quita.",
                "Your answers to the judge's questions, by their id: accept gives the points and reject takes them.",
            ),
            "answers:\n  # 3f9a1c: accept\n".into(),
        ),
        (
            Phrase(
                "Por id de alumno: el archivo que ejecutar, lo que teclear antes del juego, y tu nota o comentario.",
                "By student id: the file to run, what to type before the game, and your own mark or comment.",
            ),
            "students:\n  # \"4821\": {entry: juego.py, opening: [\"1\"], score: 7.5, comment: \"Revisado a mano.\"}\n".into(),
        ),
    ];
    let body: String =
        sections.iter().map(|(comment, text)| format!("\n# {}\n{text}", comment.get(lang))).collect();
    format!("# yaml-language-server: $schema={SCHEMA}\nformat: 1\ngame: {}\n{body}", info.id)
}
