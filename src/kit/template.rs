//! The commented assignment file that `init` writes.

use std::fmt::Write;

use arbitro_base::{Lang, Phrase};

use super::SCHEMA;
use crate::assignment::{Assignment, GameTask};
use crate::scenario::yaml_scalar;
use crate::settings::settable;
use crate::terminal_text::inert_line;

/// A comment, and the keys that it explains.
type Section = (Phrase, String);

fn heading(assignment: &Assignment) -> Section {
    (
        Phrase(
            "El encabezado de los informes, y la nota máxima.",
            "The heading of the reports, and the highest mark.",
        ),
        format!(
            "title: {}\nmax_score: {}\n",
            yaml_scalar(&assignment.title),
            assignment.max_score
        ),
    )
}

fn criteria(assignment: &Assignment, lang: Lang, more: &str) -> Section {
    let weights = assignment.weights.iter().map(|(criterion, weight)| {
        format!(
            "  {}: {weight}  # {}\n",
            criterion.id,
            inert_line(criterion.title.get(lang))
        )
    });
    (
        Phrase(
            "El peso de cada criterio. No hace falta que sumen 100.",
            "The weight of each criterion. They need not add up to 100.",
        ),
        format!("criteria:\n{}{more}", weights.collect::<String>()),
    )
}

fn limits(assignment: &Assignment) -> Section {
    let limits = serde_json::to_value(&assignment.limits).unwrap_or_default();
    let limits: String = limits
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, value)| format!("  {key}: {value}\n"))
        .collect();
    (
        Phrase(
            "Lo que puede gastar un programa en cada ejecución.",
            "What a program may use in each run.",
        ),
        format!("limits:\n{limits}"),
    )
}

fn file(subject: &str, own: impl IntoIterator<Item = Section>, lang: Lang) -> String {
    let shared = [
        (
            Phrase(
                "Criterios que puntúas tú en `arbitro review`, con sus puntos. Los del juez se reparten el resto.",
                "Criteria that you mark in `arbitro review`, with their points. The judge's share the rest.",
            ),
            "by_hand:\n  # funciones: 2\n",
        ),
        (
            Phrase(
                "Lo que pierde una entrega tardía: puntos, o un porcentaje.",
                "What a late submission loses: points, or a percentage.",
            ),
            "# late_penalty: 20%\n",
        ),
        (
            Phrase(
                "Lenguajes que añadir o cambiar.",
                "Languages to add or change.",
            ),
            "languages:\n  # perl: {extensions: [pl], run: [perl, \"{entry}\"]}\n",
        ),
        (
            Phrase(
                "Tus respuestas a las preguntas del juez, por su id: accept da los puntos y reject los quita.",
                "Your answers to the judge's questions, by their id: accept gives the points and reject takes them.",
            ),
            "answers:\n  # 3f9a1c: accept\n",
        ),
        (
            Phrase(
                "Por id de alumno: el archivo que ejecutar, lo que teclear antes de empezar, y tu nota o comentario.",
                "By student id: the file to run, what to type first, and your own mark or comment.",
            ),
            "students:\n  # \"4821\": {entry: juego.py, opening: [\"1\"], score: 7.5, comment: \"Revisado a mano.\"}\n",
        ),
    ];
    let sections = own
        .into_iter()
        .chain(shared.map(|(comment, keys)| (comment, keys.into())));
    let body: String = sections
        .map(|(comment, keys)| format!("\n# {}\n{keys}", comment.get(lang)))
        .collect();
    format!("# yaml-language-server: $schema={SCHEMA}\nformat: 1\n{subject}\n{body}")
}

pub fn game_file(assignment: &Assignment, task: &GameTask, lang: Lang) -> String {
    let (info, options) = (task.game.info(), &task.options);
    let mut rules = String::new();
    for spec in settable(info) {
        let mark = if options.pinned(spec).is_some() {
            ""
        } else {
            "# "
        };
        let _ = writeln!(
            rules,
            "  # {}\n  {mark}{}: {}",
            spec.about.get(lang),
            spec.key,
            spec.show(options.get(spec))
        );
    }
    let labels: String = info
        .labels
        .iter()
        .map(|kind| format!("  # {kind}: []\n"))
        .collect();
    let sections = [
        heading(assignment),
        (
            Phrase(
                "Quita el # de una regla para fijarla; si no, vale cualquier lectura razonable del enunciado.\n# Tras cambiar una: arbitro export tarea.yaml --format handout > enunciado.md",
                "Take the # off a rule to pin it; otherwise any fair reading of the text is accepted.\n# After changing one: arbitro export tarea.yaml --format handout > enunciado.md",
            ),
            format!("rules:\n{rules}"),
        ),
        criteria(assignment, lang, ""),
        (
            Phrase(
                "Tus partidas, además de las incorporadas. Las ocultas nunca se muestran al alumno.",
                "Your own games, besides the built-in ones. Hidden ones are never shown to students.",
            ),
            "fixtures: [fixtures]\nhidden_fixtures: [fixtures-ocultas]\n".into(),
        ),
        (
            Phrase(
                "Cuántas partidas se generan además, y con qué semilla. Cámbiala cada curso.",
                "How many more games are generated, and from which seed. Change it each term.",
            ),
            format!(
                "generated: {}\nseed: {}\n",
                assignment.generated, assignment.seed
            ),
        ),
        limits(assignment),
        (
            Phrase(
                "Palabras con que tus alumnos nombran cada dato. Un valor erróneo junto a una de ellas es un error, sin preguntarte.",
                "The words by which your students name each fact. A wrong value beside one of them is a mistake, with no question.",
            ),
            format!("labels:\n{labels}"),
        ),
    ];
    file(&format!("game: {}", info.id), sections, lang)
}

/// `solution` is its path from the file's folder.
pub fn exercise_file(
    assignment: &Assignment,
    solution: &str,
    examples: &[Vec<String>],
    lang: Lang,
) -> String {
    let example = |lines: &Vec<String>| {
        format!(
            "  - [{}]\n",
            lines
                .iter()
                .map(|line| yaml_scalar(line))
                .collect::<Vec<_>>()
                .join(", ")
        )
    };
    let exact = lang.pick(
        "  # wording: 1  # para exigir tus mensajes exactos\n",
        "  # wording: 1  # to ask for your exact messages\n",
    );
    let sections = [
        (
            Phrase(
                "Las líneas de cada ejecución. Solo se prueban valores entre los de estos ejemplos.\n# Tras cambiarlos: arbitro audit tarea.yaml",
                "The lines of each run. Only values between those of these examples are tried.\n# After changing them: arbitro audit tarea.yaml",
            ),
            format!(
                "examples:\n{}",
                examples.iter().map(example).collect::<String>()
            ),
        ),
        (
            Phrase(
                "El mínimo y el máximo de una pregunta, por su número o sus palabras, si quieres otros.",
                "The least and greatest value at a prompt, by its number or its words, if you want others.",
            ),
            "ranges:\n  # 1: [0, 120]\n".into(),
        ),
        heading(assignment),
        criteria(assignment, lang, exact),
        (
            Phrase(
                "Archivos con más entradas, como `input: [3, 5, 0]`. Las ocultas nunca se muestran al alumno.",
                "Files of further inputs, such as `input: [3, 5, 0]`. Hidden ones are never shown to students.",
            ),
            "fixtures: []\nhidden_fixtures: []\n".into(),
        ),
        (
            Phrase(
                "Cuántas entradas se generan además, y con qué semilla.",
                "How many more inputs are generated, and from which seed.",
            ),
            format!(
                "generated: {}\nseed: {}\n",
                assignment.generated, assignment.seed
            ),
        ),
        limits(assignment),
        (
            Phrase(
                "Un comentario para todo un grupo de programas que fallan igual, por su id.",
                "One comment for a whole group of programs that fail alike, by its id.",
            ),
            "comments:\n  # 7c02be: \"Repasa la condición del bucle.\"\n".into(),
        ),
    ];
    file(
        &format!("solution: {}", yaml_scalar(solution)),
        sections,
        lang,
    )
}
