//! A Gradescope autograder: this very binary, the assignment and two scripts.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};

use arbitro_base::Lang;
use serde_json::json;
use zip::write::SimpleFileOptions;

use super::documents;
use crate::assignment::{Assignment, FILE_NAME};
use crate::settings::written_rules;

/// The zip to upload. Settings for single students stay behind, since Gradescope has ids of its own.
pub fn autograder(assignment: &Assignment, lang: Lang) -> io::Result<Vec<u8>> {
    let info = assignment.game.info();
    let fixtures = [("visible.yaml", false), ("hidden.yaml", true)]
        .map(|(name, hidden)| (name, documents(&assignment.scenarios(hidden).collect::<Vec<_>>())));
    let listed =
        |(name, text): &(&'static str, String)| if text.is_empty() { Vec::new() } else { vec![*name] };
    // JSON is YAML.
    let file = json!({
        "format": 1,
        "game": info.id,
        "title": assignment.title,
        "rules": written_rules(info, &assignment.options).into_iter().collect::<BTreeMap<_, _>>(),
        "criteria": assignment.weights.iter().map(|(criterion, weight)| (criterion.id, weight)).collect::<BTreeMap<_, _>>(),
        "max_score": assignment.max_score,
        "seed": assignment.seed,
        "generated": assignment.generated,
        "fixtures": listed(&fixtures[0]),
        "hidden_fixtures": listed(&fixtures[1]),
        "limits": assignment.limits,
        "labels": assignment.labels,
        "languages": assignment.languages,
    });
    let (binary, file) = (std::fs::read(std::env::current_exe()?)?, format!("{file:#}\n"));
    let programs = [
        ("setup.sh", include_bytes!("setup.sh").as_slice()),
        ("run_autograder", include_bytes!("run_autograder.sh")),
        ("arbitro", &binary),
    ];
    let data = [(FILE_NAME, file.as_str()), ("lang", lang.pick("es\n", "en\n"))]
        .into_iter()
        .chain(fixtures.iter().map(|(name, text)| (*name, text.as_str())));
    let data = data.filter(|(_, text)| !text.is_empty()).map(|(name, text)| (name, text.as_bytes(), 0o644));
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes, mode) in programs.into_iter().map(|(name, bytes)| (name, bytes, 0o755)).chain(data) {
        zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1)).unix_permissions(mode))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
