//! A Gradescope autograder: this very binary, the assignment and two scripts.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};

use arbitro_base::Lang;
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use super::documents;
use crate::assignment::{Assignment, ExerciseTask, FILE_NAME, Part, Subject};
use crate::exercise;
use crate::scenario::Script;
use crate::settings::written_rules;

const SOLUTION: &str = "solucion";

/// Each with its name in the zip.
type Files = Vec<(String, Vec<u8>)>;

/// The zip to upload. Settings for single students stay behind, since Gradescope has ids of its own.
pub fn autograder(assignment: &Assignment, lang: Lang) -> io::Result<Vec<u8>> {
    let mut data = Files::new();
    // JSON is YAML.
    let mut file = keys(assignment, "", &mut data)?;
    file["format"] = json!(1);
    file["max_score"] = json!(assignment.max_score);
    file["seed"] = json!(assignment.seed);
    file["limits"] = json!(assignment.limits);
    file["languages"] = json!(assignment.languages);
    file["answers"] = json!(assignment.rulings.answers);
    file["comments"] = json!(assignment.rulings.comments);
    data.extend([
        (FILE_NAME.into(), format!("{file:#}\n").into()),
        ("lang".into(), lang.pick("es\n", "en\n").into()),
    ]);
    let binary = std::fs::read(std::env::current_exe()?)?;
    let programs = [
        ("setup.sh", include_bytes!("setup.sh").as_slice()),
        ("run_autograder", include_bytes!("run_autograder.sh")),
        ("arbitro", &binary),
    ];
    let data = data.iter().map(|(name, bytes)| (&**name, &**bytes, 0o600));
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes, mode) in programs
        .into_iter()
        .map(|(name, bytes)| (name, bytes, 0o755))
        .chain(data)
    {
        zip.start_file(
            name,
            SimpleFileOptions::default()
                .compression_level(Some(1))
                .unix_permissions(mode),
        )?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// The keys that say what is set. The files that they name go to `data`, under `folder`.
fn keys(assignment: &Assignment, folder: &str, data: &mut Files) -> io::Result<Value> {
    let (mut file, [visible, hidden]) = match &assignment.subject {
        Subject::Parts(parts) => {
            let part = |(part, number): (&Part, usize)| {
                let mut file = keys(&part.assignment, &format!("parte-{number}/"), data)?;
                (file["id"], file["file"], file["weight"]) = (
                    json!(part.id),
                    json!(part.names[0]),
                    json!(part.assignment.max_score),
                );
                Ok(file)
            };
            let parts: Vec<Value> = parts.iter().zip(1..).map(part).collect::<io::Result<_>>()?;
            return Ok(json!({ "title": assignment.title, "parts": parts }));
        }
        Subject::Game(task) => {
            let rules: BTreeMap<_, _> = written_rules(task.game.info(), &task.options)
                .into_iter()
                .collect();
            let fixtures =
                [false, true].map(|hidden| documents(&task.scenarios(hidden).collect::<Vec<_>>()));
            (
                json!({ "game": task.game.info().id, "rules": rules, "labels": task.labels }),
                fixtures,
            )
        }
        Subject::Exercise(ExerciseTask { brief, .. }) => {
            let scripts = |hidden: bool| {
                let chosen = brief
                    .fixtures
                    .iter()
                    .filter(|fixture| fixture.hidden == hidden);
                let scripts = chosen.map(|fixture| Script {
                    solution: None,
                    name: fixture.name.clone(),
                    input: fixture.input.clone(),
                });
                scripts
                    .map(|script| script.to_yaml())
                    .collect::<Vec<_>>()
                    .join("---\n")
            };
            let ranges: serde_json::Map<_, _> = brief
                .ranges
                .iter()
                .map(|(prompt, values)| (prompt.clone(), json!(values)))
                .collect();
            let solution = format!("{folder}{SOLUTION}");
            let files = exercise::files(&brief.solution)?.into_iter();
            data.extend(
                files.map(|(path, bytes)| (format!("{solution}/{}", path.display()), bytes)),
            );
            (
                json!({ "solution": solution, "examples": brief.examples, "ranges": ranges }),
                [false, true].map(scripts),
            )
        }
    };
    for (key, name, text) in [
        ("fixtures", "visible.yaml", visible),
        ("hidden_fixtures", "hidden.yaml", hidden),
    ] {
        if !text.is_empty() {
            file[key] = json!([format!("{folder}{name}")]);
            data.push((format!("{folder}{name}"), text.into()));
        }
    }
    file["title"] = json!(assignment.title);
    file["criteria"] = assignment
        .weights
        .iter()
        .map(|(criterion, weight)| (criterion.id, *weight))
        .collect();
    file["generated"] = json!(assignment.generated);
    Ok(file)
}
