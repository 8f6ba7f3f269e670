//! An assignment of several programs. Each part is an assignment of its own, out of its share of the mark.

use std::path::Path;

use arbitro_base::{Text, text};

use super::file::AssignmentFile;
use super::load::{At, no_weight, of_program, refuse_keys};
use super::{Assignment, Rulings, Subject};
use crate::problem::{Problem, suggest};
use crate::scenario::Step;
use crate::settings::is_key;

const MOST_PARTS: usize = 100;

#[derive(Clone)]
pub struct Part {
    pub id: String,
    /// What its file may be called.
    pub names: Vec<String>,
    pub assignment: Assignment,
}

/// `whole` has the settings that the parts share.
pub(super) fn read(
    files: Vec<AssignmentFile>,
    whole: &Assignment,
    folder: &Path,
    at: At<'_>,
) -> Result<Vec<Part>, Problem> {
    let at_parts = |message| at(&[Step::Key("parts")], message);
    if !(1..=MOST_PARTS).contains(&files.len()) {
        return Err(at_parts(text!(
            "`parts` lleva de 1 a {MOST_PARTS} partes, como `- {{solution: suma.py, examples: [[3, 5, 0]]}}`",
            "`parts` takes from 1 to {MOST_PARTS} parts, such as `- {{solution: suma.py, examples: [[3, 5, 0]]}}`"
        )));
    }
    let weights: Vec<f64> = files
        .iter()
        .map(|file| file.weight.map_or(1.0, |weight| weight.0))
        .collect();
    let total: f64 = weights.iter().sum();
    if total == 0.0 {
        return Err(at_parts(no_weight()));
    }
    let (ids, mut parts) = (ids(&files), Vec::new());
    for (position, mut file) in files.into_iter().enumerate() {
        let at = |steps: &[Step<'_>], message| {
            at(
                &[&[Step::Key("parts"), Step::Item(position)], steps].concat(),
                message,
            )
        };
        refuse_keys_of_the_whole(&file, &at)?;
        let id = ids[position].clone();
        if id.is_empty() || ids[..position].iter().any(|earlier| is_key(earlier, &id)) {
            let message = text!(
                "hay otra parte que se llama `{id}`; dale a esta un `id` distinto",
                "another part is called `{id}`; give this one a different `id`"
            );
            return Err(at(&[], message));
        }
        let (is_titled, named) = (file.title.is_some(), file.file.take());
        let mut assignment = of_program(&mut file, folder, &at)?;
        assignment.max_score = whole.judged_points() * weights[position] / total;
        assignment.limits = whole.limits.clone();
        (assignment.seed, assignment.languages) = (whole.seed, whole.languages.clone());
        let mut names: Vec<String> = named
            .iter()
            .map(|name| stem(name).into())
            .chain([id.clone()])
            .collect();
        match &assignment.subject {
            Subject::Game(task) => names.extend(task.game.info().names().map(String::from)),
            _ if is_titled => names.push(assignment.title.clone()),
            _ => assignment.title.clone_from(&id),
        }
        parts.push(Part {
            id,
            names,
            assignment,
        });
    }
    Ok(parts)
}

fn refuse_keys_of_the_whole(file: &AssignmentFile, at: At<'_>) -> Result<(), Problem> {
    let keys = [
        ("parts", file.parts.is_some()),
        ("max_score", file.max_score.is_some()),
        ("by_hand", file.by_hand.is_some()),
        ("late_penalty", file.late_penalty.is_some()),
        ("seed", file.seed.is_some()),
        ("limits", file.limits.is_some()),
        ("languages", file.languages.is_some()),
        ("answers", file.answers.is_some()),
        ("comments", file.comments.is_some()),
        ("students", file.students.is_some()),
    ];
    let why = text!(
        "vale para toda la tarea; sácalo de `parts`",
        "holds for the whole assignment; move it out of `parts`"
    );
    refuse_keys(&keys, &why, at)
}

fn stem(path: &str) -> &str {
    Path::new(path)
        .file_stem()
        .and_then(|stem| stem.to_str())
        .unwrap_or_default()
}

/// Each part's own id, else its game, else its solution's name. Where solutions share that, their folders tell them apart.
fn ids(files: &[AssignmentFile]) -> Vec<String> {
    let solution = |file: &AssignmentFile| {
        file.solution
            .as_deref()
            .unwrap_or_default()
            .trim()
            .replace('\\', "/")
    };
    let id = |file: &AssignmentFile| {
        let path = solution(file);
        let is_shared = files
            .iter()
            .filter(|other| stem(&solution(other)) == stem(&path))
            .count()
            > 1;
        let folder = path.rsplit('/').nth(1).filter(|_| is_shared);
        let given = file.id.as_deref().or(file.game.as_deref()).or(folder);
        arbitro_base::normal_form(given.unwrap_or(stem(&path)).trim()).to_lowercase()
    };
    files.iter().map(id).collect()
}

/// For something that takes one game or exercise.
pub fn one_is_needed(parts: &[Part]) -> Text {
    let ids = parts
        .iter()
        .map(|part| &*part.id)
        .collect::<Vec<_>>()
        .join(", ");
    text!(
        "la tarea tiene varias partes, y esto es para una sola; elígela con --part: {ids}",
        "the assignment has several parts, and this is for one; choose it with --part: {ids}"
    )
}

impl Assignment {
    /// The assignment of each program that a student hands in, with its part if there are several.
    pub fn programs(&self) -> Vec<(Option<&Part>, &Assignment)> {
        match &self.subject {
            Subject::Parts(parts) => parts
                .iter()
                .map(|part| (Some(part), &part.assignment))
                .collect(),
            _ => vec![(None, self)],
        }
    }

    /// One part as an assignment by itself. The teacher's decisions are about the whole, and stay behind.
    pub(super) fn into_part(self, id: &str) -> Result<Assignment, Text> {
        let Subject::Parts(parts) = self.subject else {
            return Err(text!(
                "la tarea no tiene partes; quita --part",
                "the assignment has no parts; take out --part"
            ));
        };
        let unknown = || {
            text!(
                "la tarea no tiene la parte `{id}`;",
                "the assignment has no part `{id}`;"
            )
            .then(&suggest(id, parts.iter().map(|part| &*part.id)))
        };
        let part = parts
            .iter()
            .find(|part| is_key(id, &part.id))
            .ok_or_else(unknown)?;
        Ok(Assignment {
            max_score: self.max_score,
            rulings: Rulings::default(),
            ..part.assignment.clone()
        })
    }
}
