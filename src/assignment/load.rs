//! Reading an assignment file, and refusing values that make no sense.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use arbitro_base::{Text, text};

use super::file::{AssignmentFile, Entries};
use super::slips::{explain, mended};
use super::{Assignment, ExerciseTask, GameTask, MOST_EXAMPLES, Subject, refusal};
use crate::problem::{Excerpt, Problem, suggest};
use crate::results::Answer;
use crate::scenario::{Step, locate};
use crate::settings::{self, is_key};
use crate::{encoding, yaml};

const FORMAT: u32 = 1;
const MOST_GENERATED: u32 = 1000;

fn entries<T>(section: Option<Entries<T>>) -> Vec<(String, T)> {
    section.map(|entries| entries.0).unwrap_or_default()
}

/// The assignment, and the paths of its fixtures with whether each is hidden.
pub(super) fn load(path: &Path) -> Result<(Assignment, Vec<(PathBuf, bool)>), Problem> {
    let bytes = std::fs::read(path).map_err(|error| Problem::unreadable(path, &error))?;
    let text = mended(&yaml::tidy(encoding::decode(&bytes)));
    let problem =
        |offset, message| Problem::at(path.display().to_string(), Excerpt::at(&text, offset, 1), message);
    let at = |steps: &[Step<'_>], message| problem(locate(&text, steps), message);
    yaml::check_expansion(&text).map_err(|message| problem(0, message))?;
    let mut file: AssignmentFile = yaml::load(&text, PhantomData).map_err(|failure| match failure.cause {
        yaml::Cause::Known(message) => problem(failure.offset, message),
        yaml::Cause::Shape(complaint) => {
            let (offset, message) = explain(&text, failure.offset, &complaint);
            problem(offset, message)
        }
    })?;
    if file.format.is_some_and(|format| format > FORMAT) {
        return Err(at(
            &[Step::Key("format")],
            text!(
                "este archivo es de una versión más nueva; actualiza arbitro",
                "this file is from a newer version; upgrade arbitro"
            ),
        ));
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut assignment = match (file.game.take(), file.solution.take()) {
        (Some(game), None) => of_game(&game, &mut file, &at)?,
        (None, Some(solution)) => {
            of_exercise(folder.join(solution.trim().replace('\\', "/")), &mut file, &at)?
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
    let in_section = |section, position, message| at(&[Step::Key(section), Step::KeyAt(position)], message);
    for (position, (id, answer)) in entries(file.answers).into_iter().enumerate() {
        let known = [("accept", Answer::Accept), ("reject", Answer::Reject)]
            .into_iter()
            .find(|(word, _)| is_key(&answer, word));
        let unknown = text!(
            "`{answer}` no es una respuesta; escribe `accept` o `reject`",
            "`{answer}` is not an answer; write `accept` or `reject`"
        );
        assignment
            .answers
            .insert(id.to_lowercase(), known.ok_or_else(|| in_section("answers", position, unknown))?.1);
    }
    assignment.max_score = file.max_score.map_or(assignment.max_score, |max| max.0);
    assignment.generated = file.generated.unwrap_or(assignment.generated);
    let refusals = [
        (
            "criteria",
            !assignment.weights.is_empty() && assignment.weights.iter().all(|(_, weight)| *weight == 0.0),
            no_weight(),
        ),
        (
            "max_score",
            assignment.max_score == 0.0,
            text!("la nota máxima es 0; escribe una como 10", "the highest mark is 0; write one such as 10"),
        ),
        (
            "generated",
            assignment.generated > MOST_GENERATED,
            text!(
                "son demasiadas partidas; el límite es {MOST_GENERATED}",
                "that is too many games; the limit is {MOST_GENERATED}"
            ),
        ),
    ];
    if let Some((key, _, message)) = refusals.into_iter().find(|(_, applies, _)| *applies) {
        return Err(at(&[Step::Key(key)], message));
    }
    for (position, (id, student)) in entries(file.students).into_iter().enumerate() {
        if student.score.is_some_and(|score| score.0 > assignment.max_score) {
            let message = text!(
                "esta nota pasa de la máxima, que es {}; bájala",
                "this mark is above the highest, which is {}; lower it",
                assignment.max_score
            );
            return Err(in_section("students", position, message));
        }
        assignment.students.insert(arbitro_base::normal_form(&id).into(), student);
    }
    assignment.title = file.title.map_or(assignment.title, |title| arbitro_base::normal_form(&title).into());
    assignment.path = Some(path.to_owned());
    assignment.seed = file.seed.unwrap_or_default();
    assignment.limits = file.limits.unwrap_or_default();
    assignment.languages =
        entries(file.languages).into_iter().map(|(id, language)| (id.to_lowercase(), language)).collect();
    assignment.comments =
        entries(file.comments).into_iter().map(|(id, comment)| (id.to_lowercase(), comment)).collect();
    let listed = |paths: Option<Vec<String>>, hidden| {
        paths.into_iter().flatten().map(move |path| (folder.join(path.replace('\\', "/")), hidden))
    };
    let fixtures: Vec<_> = listed(file.fixtures, false).chain(listed(file.hidden_fixtures, true)).collect();
    if let Some((path, hidden)) = fixtures.iter().find(|(path, _)| !path.exists()) {
        return Err(at(&[Step::Key(if *hidden { "hidden_fixtures" } else { "fixtures" })], absent(path)));
    }
    Ok((assignment, fixtures))
}

/// A problem at some place of the file.
type At<'a> = &'a dyn Fn(&[Step<'_>], Text) -> Problem;

pub(super) fn no_weight() -> Text {
    text!(
        "todos los pesos son 0; da peso a algún criterio",
        "every weight is 0; give some criterion a weight"
    )
}

/// Fails at the first of some keys that is in use, though it belongs with `owner`.
fn refuse_strays(keys: [(&str, bool); 2], owner: &str, at: At<'_>) -> Result<(), Problem> {
    keys.into_iter().find(|(_, is_used)| *is_used).map_or(Ok(()), |(key, _)| {
        Err(at(
            &[Step::Key(key)],
            text!(
                "`{key}` solo vale junto a `{owner}`; quítalo",
                "`{key}` goes only with `{owner}`; take it out"
            ),
        ))
    })
}

fn of_game(game: &str, file: &mut AssignmentFile, at: At<'_>) -> Result<Assignment, Problem> {
    refuse_strays(
        [("examples", file.examples.is_some()), ("ranges", file.ranges.is_some())],
        "solution",
        at,
    )?;
    let game = settings::game(game).map_err(|message| at(&[Step::Key("game")], message))?;
    let (info, mut task, mut assignment) = (game.info(), GameTask::new(game), Assignment::new(game));
    let in_section = |section, position, message| at(&[Step::Key(section), Step::KeyAt(position)], message);
    for (position, (key, value)) in entries(file.rules.take()).iter().enumerate() {
        settings::set_rule(&mut task.options, info, key, value)
            .map_err(|message| in_section("rules", position, message))?;
    }
    settings::check_rules(game, &task.options).map_err(|message| at(&[Step::Key("rules")], message))?;
    for (position, (id, weight)) in entries(file.criteria.take()).iter().enumerate() {
        let unknown = || {
            text!("{} no tiene el criterio `{id}`;", "{} has no criterion `{id}`;", info.id)
                .then(&suggest(id, info.criteria.iter().map(|c| c.id)))
        };
        let known = assignment.weights.iter_mut().find(|(criterion, _)| is_key(id, criterion.id));
        known.ok_or_else(|| in_section("criteria", position, unknown()))?.1 = weight.0;
    }
    for (position, (kind, words)) in entries(file.labels.take()).into_iter().enumerate() {
        let kind = settings::label_kind(&kind, info.labels)
            .map_err(|message| in_section("labels", position, message))?;
        task.labels.insert(kind.into(), words);
    }
    Ok(Assignment { subject: Subject::Game(task), ..assignment })
}

fn of_exercise(solution: PathBuf, file: &mut AssignmentFile, at: At<'_>) -> Result<Assignment, Problem> {
    refuse_strays([("rules", file.rules.is_some()), ("labels", file.labels.is_some())], "game", at)?;
    if !solution.exists() {
        return Err(at(&[Step::Key("solution")], absent(&solution)));
    }
    // A solution that reads nothing needs no example.
    let examples =
        file.examples.take().filter(|examples| !examples.is_empty()).unwrap_or_else(|| vec![Vec::new()]);
    if examples.len() > MOST_EXAMPLES {
        let message = text!(
            "son demasiados ejemplos; el límite es {MOST_EXAMPLES}, y los demás pueden ir en `fixtures`",
            "that is too many examples; the limit is {MOST_EXAMPLES}, and the rest can go under `fixtures`"
        );
        return Err(at(&[Step::Key("examples")], message));
    }
    if let Some((position, message)) =
        examples.iter().enumerate().find_map(|(position, lines)| Some((position, refusal(lines)?)))
    {
        return Err(at(&[Step::Key("examples"), Step::Item(position)], message));
    }
    let mut task = ExerciseTask::new(solution, examples)?;
    task.brief.ranges = entries(file.ranges.take());
    let place = |position| at(&[Step::Key("criteria"), Step::KeyAt(position)], Text::default());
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
