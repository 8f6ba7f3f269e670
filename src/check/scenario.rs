//! Holding a scenario against its `expect` and against the `.out` file beside it.

use std::io::Write;
use std::path::{Path, PathBuf};

use arbitro_base::{Outcome, text};
use arbitro_games::Output;

use super::{Checked, Remark, diff};
use crate::encoding;
use crate::exercise::Solutions;
use crate::file_name::scenario_stem;
use crate::problem::{Excerpt, Problem};
use crate::replay::{View, replay};
use crate::results::EXERCISE;
use crate::scenario::{Document, Loaded, Step, locate};

/// With `bless`, the `.out` file is written instead of compared.
pub fn check_scenario(
    document: &Document<'_>,
    solutions: &Solutions,
    bless: bool,
) -> Result<Checked, Problem> {
    let scenario = match document.load()? {
        Loaded::Game(scenario) => scenario,
        Loaded::Exercise(script) => {
            let printed = solutions.replay(document, &script)?.view(View::Stdout);
            let findings = hold_out(document, &script.name, &printed, bless)?
                .into_iter()
                .collect();
            let checked = Checked::new(
                document.source().label(),
                Some(EXERCISE),
                findings,
                Vec::new(),
            );
            return Ok(Checked {
                name: Some(script.name),
                ..checked
            });
        }
    };
    let mut output = Output::default();
    let table = replay(&scenario, View::Stdout, &mut output)
        .map_err(|error| document.input_problem(error))?
        .table;
    let at = |path: &[Step<'_>]| document.excerpt(locate(&document.text, path));
    let unmet = scenario
        .expect
        .unmet(table.outcome(), &table.status())
        .into_iter();
    let mut findings: Vec<Remark> = unmet
        .map(|(key, message)| Remark::new(at(&[Step::Key("expect"), Step::Key(key)]), message))
        .collect();
    let mut notes = Vec::new();
    if table.outcome() == Outcome::Aborted && scenario.expect.outcome.is_none() {
        notes.push(Remark::new(
            at(&[Step::Key(scenario.game.info().moves)]),
            crate::replay::unexpected_abort(),
        ));
    }
    let name = document.name_of(&scenario).into_owned();
    findings.extend(hold_out(document, &name, &output.text, bless)?);
    Ok(Checked {
        name: Some(name),
        ..Checked::new(
            document.source().label(),
            Some(scenario.game.info().id),
            findings,
            notes,
        )
    })
}

fn hold_out(
    document: &Document<'_>,
    name: &str,
    right: &str,
    bless: bool,
) -> Result<Option<Remark>, Problem> {
    match sibling(document, name) {
        Some(path) if bless => write_out(&path, right)
            .map(|()| None)
            .map_err(|error| Problem::unwritable(&path, &error)),
        Some(path) if path.exists() => compare_out(&path, right),
        _ => Ok(None),
    }
}

/// NAME.out in the scenario's folder. A file's only scenario may also use the file's own stem.
fn sibling(document: &Document<'_>, name: &str) -> Option<PathBuf> {
    let file = document.source().path.as_deref()?;
    let (by_name, by_file) = (
        file.with_file_name(format!("{}.out", scenario_stem(name))),
        file.with_extension("out"),
    );
    Some(
        if document.is_only() && !by_name.exists() && by_file.exists() {
            by_file
        } else {
            by_name
        },
    )
}

fn write_out(path: &Path, text: &str) -> std::io::Result<()> {
    let staged = path.with_extension(format!("out.{:?}.tmp", std::thread::current().id()));
    std::fs::File::create(&staged)?.write_all(text.as_bytes())?;
    std::fs::rename(&staged, path)
}

/// Encodings and line endings are the editor's business, and no difference.
fn compare_out(path: &Path, right: &str) -> Result<Option<Remark>, Problem> {
    let bytes = std::fs::read(path).map_err(|error| Problem::unreadable(path, &error))?;
    let stored = encoding::decode(&bytes).replace("\r\n", "\n");
    if stored == right {
        return Ok(None);
    }
    let (offset, diff) = diff::first_difference(&stored, right);
    let message = text!(
        "No es lo que imprime un programa correcto (- el archivo, + las reglas). Si el cambio es a propósito, usa --bless.{diff}",
        "This is not what a correct program prints (- the file, + the rules). If the change is meant, use --bless.{diff}"
    );
    Ok(Some(Remark {
        source: Some(path.display().to_string()),
        ..Remark::new(Excerpt::at(&stored, offset, 1), message)
    }))
}
