//! Joins the shards of a class into the results that one run would have given.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use arbitro_base::{Phrase, Text, text};

use super::load::unreadable;
use crate::results::{Results, Shard, Submissions};
use crate::terminal_text::inert_line;

/// Fails unless `parts` are every shard of one run, once each. The paths are for messages.
///
/// The parts are taken one at a time, so that hundreds of them do not keep a file open each.
pub fn merge(
    parts: impl IntoIterator<Item = Result<(PathBuf, Results), Text>>,
) -> Result<Results, Text> {
    let (mut heads, mut homes, mut submissions) = (Vec::new(), Vec::new(), Submissions::default());
    for part in parts {
        let (path, mut results) = part?;
        for submission in std::mem::take(&mut results.submissions).read() {
            submissions.push(submission.map_err(|error| unreadable(&path, &error))?);
            homes.push(heads.len());
        }
        heads.push((path, results));
    }
    check_shards(&heads)?;
    check_students(
        &submissions,
        homes.into_iter().map(|home| heads[home].0.as_path()),
    )?;
    submissions.sort_by_id();
    let mut heads = heads.into_iter().map(|(_, results)| results);
    let first = heads.next().ok_or_else(nothing_to_merge)?;
    let isolation = heads.fold(first.isolation, |common, head| {
        common_isolation(&common, &head.isolation)
    });
    Ok(Results {
        isolation,
        shard: None,
        submissions,
        ..first
    })
}

fn nothing_to_merge() -> Text {
    text!(
        "No hay nada que unir. Indica la carpeta de cada parte.",
        "There is nothing to merge. Give each shard's folder."
    )
}

fn check_shards(parts: &[(PathBuf, Results)]) -> Result<(), Text> {
    let (first_path, first) = parts.first().ok_or_else(nothing_to_merge)?;
    let first_shard = shard_of(first_path, first)?;
    let count = first_shard.count;
    let mut seen = BTreeMap::new();
    for (path, results) in parts {
        let shard = shard_of(path, results)?;
        let (one, other, index) = (first_path.display(), path.display(), shard.index);
        if let Some(Phrase(es, en)) = difference((first, first_shard), (results, shard)) {
            return Err(Text {
                es: format!(
                    "`{one}` y `{other}` no son partes de la misma corrección: difieren en {es}. Corrige todas con la misma orden y los mismos archivos."
                ),
                en: format!(
                    "`{one}` and `{other}` are not shards of the same run: they differ in {en}. Grade them all with the same command and files."
                ),
            });
        }
        if let Some(earlier) = seen.insert(index, path) {
            let earlier = earlier.display();
            return Err(text!(
                "La parte {index}/{count} está repetida, en `{earlier}` y en `{other}`. Indica cada parte una sola vez.",
                "Shard {index}/{count} is repeated, in `{earlier}` and in `{other}`. Give each shard once."
            ));
        }
    }
    let mut absent = (1..=count)
        .filter(|index| !seen.contains_key(index))
        .map(|index| format!("{index}/{count}"));
    let mut missing: Vec<String> = absent.by_ref().take(20).collect();
    missing.extend(absent.next().map(|_| "…".to_owned()));
    if missing.is_empty() {
        return Ok(());
    }
    let missing = missing.join(", ");
    Err(text!(
        "Faltan partes: {missing}. Corrígelas con --shard e indica también sus carpetas.",
        "Shards are missing: {missing}. Grade them with --shard, and give their folders too."
    ))
}

fn shard_of<'a>(path: &Path, results: &'a Results) -> Result<&'a Shard, Text> {
    let path = path.display();
    results.shard.as_ref().filter(|shard| (1..=shard.count).contains(&shard.index)).ok_or_else(|| {
        text!(
            "`{path}` no es una parte de una clase. Indica solo carpetas corregidas con --shard.",
            "`{path}` is not a shard of a class. Give only folders that were graded with --shard."
        )
    })
}

fn difference(
    (a, a_shard): (&Results, &Shard),
    (b, b_shard): (&Results, &Shard),
) -> Option<Phrase> {
    let same_assignment =
        a.assignment == b.assignment && a.max_score == b.max_score && a.criteria == b.criteria;
    let checks = [
        (a.game == b.game, Phrase("el juego", "the game")),
        (a.seed == b.seed, Phrase("la semilla", "the seed")),
        (
            a.version == b.version,
            Phrase("la versión de arbitro", "the version of arbitro"),
        ),
        (same_assignment, Phrase("la tarea", "the assignment")),
        (
            a_shard.count == b_shard.count,
            Phrase("el número de partes", "the number of shards"),
        ),
        (
            a_shard.class == b_shard.class,
            Phrase("la lista de alumnos", "the list of students"),
        ),
    ];
    checks
        .into_iter()
        .find(|(agree, _)| !agree)
        .map(|(_, what)| what)
}

/// `homes` has the shard that each submission came from.
fn check_students<'a>(
    submissions: &Submissions,
    homes: impl Iterator<Item = &'a Path>,
) -> Result<(), Text> {
    let mut seen = HashMap::new();
    for (submission, path) in submissions.entries().iter().zip(homes) {
        if let Some(earlier) = seen.insert(&submission.id, path) {
            let (id, earlier, path) = (
                inert_line(&submission.id),
                earlier.display(),
                path.display(),
            );
            return Err(text!(
                "El alumno `{id}` está en `{earlier}` y en `{path}`. Corrige de nuevo esas partes.",
                "Student `{id}` is in both `{earlier}` and `{path}`. Grade those shards again."
            ));
        }
    }
    Ok(())
}

/// Machines may differ, and the class can claim only the layers that all of them had.
fn common_isolation(a: &str, b: &str) -> String {
    let common: Vec<&str> = a
        .split('+')
        .filter(|layer| b.split('+').any(|other| other == *layer))
        .collect();
    if common.is_empty() {
        "none".to_owned()
    } else {
        common.join("+")
    }
}
