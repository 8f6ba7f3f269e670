//! Slips in an assignment file written by hand: the harmless ones mended, the rest explained.

use arbitro_games::{Text, text};

use super::file::AssignmentFile;
use crate::problem::suggest;
use crate::settings::is_key;

/// The text with the file's own keys in lower case, however they were typed, and no closing `---`.
/// Nothing changes length, so positions hold.
pub(super) fn with_plain_keys(text: &str) -> String {
    let schema = schemars::schema_for!(AssignmentFile).to_value();
    let keys_of = |object: &serde_json::Value| {
        object["properties"].as_object().into_iter().flat_map(|keys| keys.keys().cloned()).collect::<Vec<_>>()
    };
    let known: Vec<String> = keys_of(&schema)
        .into_iter()
        .chain(schema["$defs"].as_object().into_iter().flat_map(|types| types.values()).flat_map(keys_of))
        .collect();
    let text = text.trim_end().strip_suffix("\n---").unwrap_or(text);
    let plain = text.split_inclusive(['\n', '\r', '{', ',']).map(|piece| {
        let (indent, rest) = piece.split_at(piece.len() - piece.trim_start().len());
        let key = rest
            .split_once(':')
            .and_then(|(key, _)| known.iter().find(|known| known.len() == key.len() && is_key(key, known)));
        key.map_or_else(|| piece.into(), |key| [indent, key, &rest[key.len()..]].concat())
    });
    plain.collect()
}

/// The deserialiser's complaint, with a remedy and in both languages.
pub(super) fn reword(complaint: &str) -> Text {
    let mut quoted = complaint.split('`').skip(1).step_by(2);
    let key = quoted.next().unwrap_or_default();
    if complaint.contains("unknown field") {
        text!("`{key}` no es una clave de una tarea;", "`{key}` is not a key of an assignment;")
            .then(&suggest(key, quoted))
    } else if complaint.contains("missing field") {
        text!("falta `{key}`; añade esa línea", "`{key}` is missing; add that line")
    } else if complaint.contains("duplicate field") {
        text!("`{key}` aparece dos veces; quita una", "`{key}` appears twice; take one out")
    } else if ["expected a number", "expected u", "expected f"]
        .iter()
        .any(|wanted| complaint.contains(wanted))
    {
        text!(
            "aquí va un número, 0 o mayor; escribe solo cifras",
            "a number goes here, 0 or more; write digits only"
        )
    } else if complaint.contains("expected a sequence") {
        text!(
            "aquí va una lista; escríbela entre corchetes: [a, b]",
            "a list goes here; write it in brackets: [a, b]"
        )
    } else {
        text!(
            "este valor no sirve ({complaint}); compáralo con el que escribe `arbitro init`",
            "this value will not do ({complaint}); compare it with what `arbitro init` writes"
        )
    }
}
