//! A Gradescope autograder: this very binary, the assignment and two scripts.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};

use arbitro_base::Lang;
use serde_json::json;
use zip::write::SimpleFileOptions;

use super::documents;
use crate::assignment::{Assignment, ExerciseTask, FILE_NAME, Subject};
use crate::exercise;
use crate::scenario::Script;
use crate::settings::written_rules;

const SOLUTION: &str = "solucion";

/// The zip to upload. Settings for single students stay behind, since Gradescope has ids of its own.
pub fn autograder(assignment: &Assignment, lang: Lang) -> io::Result<Vec<u8>> {
    let (mut file, fixtures, solution) = match &assignment.subject {
        Subject::Game(task) => {
            let rules: BTreeMap<_, _> = written_rules(task.game.info(), &task.options).into_iter().collect();
            let fixtures = [false, true].map(|hidden| documents(&task.scenarios(hidden).collect::<Vec<_>>()));
            (
                json!({ "format": 1, "game": task.game.info().id, "rules": rules, "labels": task.labels }),
                fixtures,
                Vec::new(),
            )
        }
        Subject::Exercise(ExerciseTask { brief, .. }) => {
            let scripts = |hidden: bool| {
                let chosen = brief.fixtures.iter().filter(|fixture| fixture.hidden == hidden);
                let scripts = chosen.map(|fixture| Script {
                    solution: None,
                    name: fixture.name.clone(),
                    input: fixture.input.clone(),
                });
                scripts.map(|script| script.to_yaml()).collect::<Vec<_>>().join("---\n")
            };
            let ranges: serde_json::Map<_, _> =
                brief.ranges.iter().map(|(prompt, values)| (prompt.clone(), json!(values))).collect();
            let files = exercise::files(&brief.solution)?
                .into_iter()
                .map(|(path, bytes)| (format!("{SOLUTION}/{}", path.display()), bytes));
            (
                json!({ "format": 1, "solution": SOLUTION, "examples": brief.examples, "ranges": ranges }),
                [false, true].map(scripts),
                files.collect(),
            )
        }
    };
    let [visible, hidden] = fixtures;
    let fixtures = [("visible.yaml", visible), ("hidden.yaml", hidden)];
    let listed =
        |(name, text): &(&'static str, String)| if text.is_empty() { Vec::new() } else { vec![*name] };
    // JSON is YAML.
    let shared = json!({
    "title": assignment.title,
        "criteria": assignment.weights.iter().map(|(criterion, weight)| (criterion.id, weight)).collect::<BTreeMap<_, _>>(),
        "max_score": assignment.max_score,
        "seed": assignment.seed,
        "generated": assignment.generated,
        "fixtures": listed(&fixtures[0]),
        "hidden_fixtures": listed(&fixtures[1]),
        "limits": assignment.limits,
        "languages": assignment.languages,
        "answers": assignment.answers,
        "comments": assignment.comments,
    });
    shared.as_object().into_iter().flatten().for_each(|(key, value)| file[key] = value.clone());
    let (binary, file) = (std::fs::read(std::env::current_exe()?)?, format!("{file:#}\n"));
    let programs = [
        ("setup.sh", include_bytes!("setup.sh").as_slice()),
        ("run_autograder", include_bytes!("run_autograder.sh")),
        ("arbitro", &binary),
    ];
    let data = [(FILE_NAME, file.as_str()), ("lang", lang.pick("es\n", "en\n"))]
        .into_iter()
        .chain(fixtures.iter().map(|(name, text)| (*name, text.as_str())));
    let data = data.filter(|(_, text)| !text.is_empty()).map(|(name, text)| (name, text.as_bytes(), 0o600));
    let data = data.chain(solution.iter().map(|(name, bytes)| (&**name, &**bytes, 0o600)));
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes, mode) in programs.into_iter().map(|(name, bytes)| (name, bytes, 0o755)).chain(data) {
        zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1)).unix_permissions(mode))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
