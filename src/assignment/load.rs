//! Reading an assignment file, and refusing values that make no sense.

use std::fs::File;
use std::io::Read;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use arbitro_base::{Text, text};
use serde::de::DeserializeOwned;

use super::file::{AssignmentFile, Entries};
use super::slips::{explain, mended};
use super::{
    Assignment, ExerciseTask, GameTask, MOST_EXAMPLES, Penalty, Rulings, Subject, parts, refusal,
};
use crate::problem::{Excerpt, Problem, suggest};
use crate::results::Answer;
use crate::scenario::{Step, locate};
use crate::settings::{self, is_key};
use crate::{encoding, yaml};

const FORMAT: u32 = 1;
const MOST_MENDED_BYTES: usize = 64 << 20;
const MOST_GENERATED: u32 = 1000;

fn entries<T>(section: Option<Entries<T>>) -> Vec<(String, T)> {
    section.map(|entries| entries.0).unwrap_or_default()
}

/// A problem at some place of the file.
pub(super) type At<'a> = &'a dyn Fn(&[Step<'_>], Text) -> Problem;

/// Reads a YAML file that a person may have written, and gives it to `finish` with the means to point into it.
fn read<T: DeserializeOwned, U>(
    path: &Path,
    finish: impl FnOnce(T, At<'_>) -> Result<U, Problem>,
) -> Result<U, Problem> {
    let mut bytes = Vec::new();
    let opened = File::open(path).and_then(|file| {
        file.take(2 * yaml::LARGEST_DOCUMENT as u64 + 4)
            .read_to_end(&mut bytes)
    });
    opened.map_err(|error| Problem::unreadable(path, &error))?;
    let mut text = yaml::tidy(encoding::decode(&bytes)).into_owned();
    let problem = |text: &str, offset, message| {
        Problem::at(
            path.display().to_string(),
            Excerpt::at(text, offset, 1),
            message,
        )
    };
    yaml::check_expansion(&text).map_err(|message| problem(&text, 0, message))?;
    // Each slip takes another reading of the whole text.
    let mut mendings = 0..MOST_MENDED_BYTES / text.len().max(1);
    loop {
        let (offset, complaint) = match yaml::load(&text, PhantomData) {
            Ok(file) => {
                return finish(file, &|steps, message| {
                    problem(&text, locate(&text, steps), message)
                });
            }
            Err(yaml::Failure {
                offset,
                cause: yaml::Cause::Shape(complaint),
            }) => (offset, complaint),
            Err(yaml::Failure {
                offset,
                cause: yaml::Cause::Known(message),
            }) => {
                text = mended(&text, offset, "").ok_or_else(|| problem(&text, offset, message))?;
                continue;
            }
        };
        let unmended = || {
            let (offset, message) = explain(&text, offset, &complaint);
            problem(&text, offset, message)
        };
        text = mendings
            .next()
            .and_then(|_| mended(&text, offset, &complaint))
            .ok_or_else(unmended)?;
    }
}

/// A file of decisions alone. One that is missing holds none.
pub fn read_rulings(path: &Path) -> Result<Rulings, Problem> {
    if path.exists() {
        read(path, |rulings: Option<Rulings>, _| {
            Ok(rulings.unwrap_or_default())
        })
    } else {
        Ok(Rulings::default())
    }
}

pub(super) fn load(path: &Path) -> Result<Assignment, Problem> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let assignment = read(path, |file, at| of_file(file, folder, at))?;
    Ok(Assignment {
        path: Some(path.to_owned()),
        ..assignment
    })
}

fn of_file(mut file: AssignmentFile, folder: &Path, at: At<'_>) -> Result<Assignment, Problem> {
    if file.format.is_some_and(|format| format > FORMAT) {
        let message = text!(
            "este archivo es de una versión más nueva; actualiza arbitro",
            "this file is from a newer version; upgrade arbitro"
        );
        return Err(at(&[Step::Key("format")], message));
    }
    refuse_strays(
        &[
            ("id", file.id.is_some()),
            ("weight", file.weight.is_some()),
            ("file", file.file.is_some()),
        ],
        "parts",
        at,
    )?;
    let part_files = file.parts.take();
    let mut assignment = match part_files {
        Some(_) => of_sheet(&mut file, at)?,
        None => of_program(&mut file, folder, at)?,
    };
    read_scale(&mut file, &mut assignment, at)?;
    assignment.rulings = rulings(&mut file, assignment.max_score, at)?;
    assignment.seed = file.seed.unwrap_or_default();
    assignment.limits = file.limits.unwrap_or_default();
    assignment.languages = entries(file.languages)
        .into_iter()
        .map(|(id, language)| (id.to_lowercase(), language))
        .collect();
    if let Some(files) = part_files {
        assignment.subject = Subject::Parts(parts::read(files, &assignment, folder, at)?);
    }
    Ok(assignment)
}

/// An assignment of several parts, before they are read.
fn of_sheet(file: &mut AssignmentFile, at: At<'_>) -> Result<Assignment, Problem> {
    let keys = [
        ("game", file.game.is_some()),
        ("solution", file.solution.is_some()),
        ("examples", file.examples.is_some()),
        ("ranges", file.ranges.is_some()),
        ("rules", file.rules.is_some()),
        ("labels", file.labels.is_some()),
        ("criteria", file.criteria.is_some()),
        ("generated", file.generated.is_some()),
        ("fixtures", file.fixtures.is_some()),
        ("hidden_fixtures", file.hidden_fixtures.is_some()),
    ];
    let why = text!(
        "es de un solo programa; ponlo dentro de su parte",
        "belongs to one program; move it into its part"
    );
    refuse_keys(&keys, &why, at)?;
    let title = arbitro_base::normal_form(file.title.as_deref().unwrap_or("Tarea")).into();
    Ok(Assignment::of(Subject::Parts(Vec::new()), title, 0))
}

/// The keys of one game or exercise, which may be a part.
pub(super) fn of_program(
    file: &mut AssignmentFile,
    folder: &Path,
    at: At<'_>,
) -> Result<Assignment, Problem> {
    let mut assignment = match (file.game.take(), file.solution.take()) {
        (Some(game), None) => of_game(&game, file, at)?,
        (None, Some(solution)) => {
            of_exercise(folder.join(solution.trim().replace('\\', "/")), file, at)?
        }
        (Some(_), Some(_)) => {
            let message = text!(
                "una tarea tiene `game` o `solution`, no ambos; quita uno",
                "an assignment has `game` or `solution`, not both; take one out"
            );
            return Err(at(&[Step::Key("solution")], message));
        }
        (None, None) => {
            let message = text!(
                "falta `game`, o `solution` si es un ejercicio tuyo; añade esa línea",
                "`game` is missing, or `solution` if it is an exercise of your own; add that line"
            );
            return Err(at(&[], message));
        }
    };
    if !assignment.weights.is_empty() && assignment.weights.iter().all(|(_, weight)| *weight == 0.0)
    {
        return Err(at(&[Step::Key("criteria")], no_weight()));
    }
    assignment.generated = file.generated.unwrap_or(assignment.generated);
    if assignment.generated > MOST_GENERATED {
        let message = text!(
            "son demasiadas partidas; el límite es {MOST_GENERATED}",
            "that is too many games; the limit is {MOST_GENERATED}"
        );
        return Err(at(&[Step::Key("generated")], message));
    }
    assignment.title = file.title.take().map_or(assignment.title, |title| {
        arbitro_base::normal_form(&title).into()
    });
    let listed = |paths: Option<Vec<String>>, hidden| {
        paths
            .into_iter()
            .flatten()
            .map(move |path| (folder.join(path.replace('\\', "/")), hidden))
    };
    assignment.unread_fixtures = listed(file.fixtures.take(), false)
        .chain(listed(file.hidden_fixtures.take(), true))
        .collect();
    if let Some((path, hidden)) = assignment
        .unread_fixtures
        .iter()
        .find(|(path, _)| !path.exists())
    {
        return Err(at(
            &[Step::Key(if *hidden {
                "hidden_fixtures"
            } else {
                "fixtures"
            })],
            absent(path),
        ));
    }
    Ok(assignment)
}

/// The highest mark, the part of it that is marked by hand, and the penalty.
fn read_scale(
    file: &mut AssignmentFile,
    assignment: &mut Assignment,
    at: At<'_>,
) -> Result<(), Problem> {
    assignment.max_score = file.max_score.map_or(assignment.max_score, |max| max.0);
    if assignment.max_score == 0.0 {
        let message = text!(
            "la nota máxima es 0; escribe una como 10",
            "the highest mark is 0; write one such as 10"
        );
        return Err(at(&[Step::Key("max_score")], message));
    }
    let by_hand = entries(file.by_hand.take()).into_iter();
    assignment.by_hand = by_hand
        .map(|(id, points)| (arbitro_base::normal_form(&id).into(), points.0))
        .collect();
    if assignment.judged_points() <= 0.0 {
        let message = text!(
            "estos son puntos de la nota, que es sobre {}, y no dejan ninguno para el juez; bájalos",
            "these are points of the mark, which is out of {}, and they leave none for the judge; lower them",
            assignment.max_score
        );
        return Err(at(&[Step::Key("by_hand")], message));
    }
    let unreadable = || {
        let message = text!(
            "aquí van los puntos que se restan, como 2, o un porcentaje de la nota, como 20%",
            "the points to take off go here, such as 2, or a percentage of the mark, such as 20%"
        );
        at(&[Step::Key("late_penalty")], message)
    };
    assignment.late_penalty = file
        .late_penalty
        .as_deref()
        .map(|written| Penalty::parse(written).ok_or_else(unreadable))
        .transpose()?;
    Ok(())
}

fn rulings(file: &mut AssignmentFile, max_score: f64, at: At<'_>) -> Result<Rulings, Problem> {
    let in_section =
        |section, position, message| at(&[Step::Key(section), Step::KeyAt(position)], message);
    let mut rulings = Rulings::default();
    for (position, (id, answer)) in entries(file.answers.take()).into_iter().enumerate() {
        let known = [("accept", Answer::Accept), ("reject", Answer::Reject)]
            .into_iter()
            .find(|(word, _)| is_key(&answer, word));
        let unknown = text!(
            "`{answer}` no es una respuesta; escribe `accept` o `reject`",
            "`{answer}` is not an answer; write `accept` or `reject`"
        );
        rulings.answers.insert(
            id.to_lowercase(),
            known
                .ok_or_else(|| in_section("answers", position, unknown))?
                .1,
        );
    }
    for (position, (id, student)) in entries(file.students.take()).into_iter().enumerate() {
        if student.score.is_some_and(|score| score.0 > max_score) {
            let message = text!(
                "esta nota pasa de la máxima, que es {max_score}; bájala",
                "this mark is above the highest, which is {max_score}; lower it"
            );
            return Err(in_section("students", position, message));
        }
        rulings
            .students
            .insert(arbitro_base::normal_form(&id).into(), student);
    }
    rulings.comments = entries(file.comments.take())
        .into_iter()
        .map(|(id, comment)| (id.to_lowercase(), comment))
        .collect();
    Ok(rulings)
}

pub(super) fn no_weight() -> Text {
    text!(
        "todos los pesos son 0; da peso a algún criterio",
        "every weight is 0; give some criterion a weight"
    )
}

/// Fails at the first of some keys that is in use. `why` follows its name.
pub(super) fn refuse_keys(keys: &[(&str, bool)], why: &Text, at: At<'_>) -> Result<(), Problem> {
    let refusal = |key: &str| at(&[Step::Key(key)], text!("`{key}`", "`{key}`").then(why));
    keys.iter()
        .find(|(_, is_used)| *is_used)
        .map_or(Ok(()), |(key, _)| Err(refusal(key)))
}

fn refuse_strays(keys: &[(&str, bool)], owner: &str, at: At<'_>) -> Result<(), Problem> {
    refuse_keys(
        keys,
        &text!(
            "solo vale junto a `{owner}`; quítalo",
            "goes only with `{owner}`; take it out"
        ),
        at,
    )
}

fn of_game(game: &str, file: &mut AssignmentFile, at: At<'_>) -> Result<Assignment, Problem> {
    refuse_strays(
        &[
            ("examples", file.examples.is_some()),
            ("ranges", file.ranges.is_some()),
        ],
        "solution",
        at,
    )?;
    let game = settings::game(game).map_err(|message| at(&[Step::Key("game")], message))?;
    let (info, mut task, mut assignment) =
        (game.info(), GameTask::new(game), Assignment::new(game));
    let in_section =
        |section, position, message| at(&[Step::Key(section), Step::KeyAt(position)], message);
    for (position, (key, value)) in entries(file.rules.take()).iter().enumerate() {
        settings::set_rule(&mut task.options, info, key, value)
            .map_err(|message| in_section("rules", position, message))?;
    }
    settings::check_rules(game, &task.options)
        .map_err(|message| at(&[Step::Key("rules")], message))?;
    for (position, (id, weight)) in entries(file.criteria.take()).iter().enumerate() {
        let unknown = || {
            text!(
                "{} no tiene el criterio `{id}`;",
                "{} has no criterion `{id}`;",
                info.id
            )
            .then(&suggest(id, info.criteria.iter().map(|c| c.id)))
        };
        let known = assignment
            .weights
            .iter_mut()
            .find(|(criterion, _)| is_key(id, criterion.id));
        known
            .ok_or_else(|| in_section("criteria", position, unknown()))?
            .1 = weight.0;
    }
    for (position, (kind, words)) in entries(file.labels.take()).into_iter().enumerate() {
        let kind = settings::label_kind(&kind, info.labels)
            .map_err(|message| in_section("labels", position, message))?;
        task.labels.insert(kind.into(), words);
    }
    Ok(Assignment {
        subject: Subject::Game(task),
        ..assignment
    })
}

fn of_exercise(
    solution: PathBuf,
    file: &mut AssignmentFile,
    at: At<'_>,
) -> Result<Assignment, Problem> {
    refuse_strays(
        &[
            ("rules", file.rules.is_some()),
            ("labels", file.labels.is_some()),
        ],
        "game",
        at,
    )?;
    if !solution.exists() {
        return Err(at(&[Step::Key("solution")], absent(&solution)));
    }
    // A solution that reads nothing needs no example.
    let examples = file
        .examples
        .take()
        .filter(|examples| !examples.is_empty())
        .unwrap_or_else(|| vec![Vec::new()]);
    if examples.len() > MOST_EXAMPLES {
        let message = text!(
            "son demasiados ejemplos; el límite es {MOST_EXAMPLES}, y los demás pueden ir en `fixtures`",
            "that is too many examples; the limit is {MOST_EXAMPLES}, and the rest can go under `fixtures`"
        );
        return Err(at(&[Step::Key("examples")], message));
    }
    if let Some((position, message)) = examples
        .iter()
        .enumerate()
        .find_map(|(position, lines)| Some((position, refusal(lines)?)))
    {
        return Err(at(&[Step::Key("examples"), Step::Item(position)], message));
    }
    let mut task = ExerciseTask::new(solution, examples)?;
    task.brief.ranges = entries(file.ranges.take());
    let place = |position| {
        at(
            &[Step::Key("criteria"), Step::KeyAt(position)],
            Text::default(),
        )
    };
    task.weights = entries(file.criteria.take())
        .into_iter()
        .zip(0..)
        .map(|((id, weight), position)| (id, weight.0, place(position)))
        .collect();
    Ok(Assignment::of_exercise(task))
}

fn absent(path: &Path) -> Text {
    text!(
        "`{}` no existe; las rutas parten de la carpeta de este archivo",
        "`{}` does not exist; paths start from this file's folder",
        path.display()
    )
}
