//! Slips in an assignment file written by hand: the harmless ones mended, the rest explained.

use std::collections::BTreeSet;

use arbitro_base::{Text, text};

use crate::problem::suggest;
use crate::settings::is_key;

/// The text without the slip that the deserialiser complains of at `offset`, if that is a harmless one:
/// a key in capitals, an empty section that is written again, or a closing `---`. Nothing moves.
pub(super) fn mended(text: &str, offset: usize, complaint: &str) -> Option<String> {
    let mut quoted = complaint.split('`').skip(1).step_by(2);
    let mended = match quoted.next() {
        Some(key)
            if complaint.contains("unknown field") && text.get(offset..)?.starts_with(key) =>
        {
            let known = quoted.find(|known| known.len() == key.len() && is_key(key, known))?;
            [&text[..offset], known, &text[offset + key.len()..]].concat()
        }
        Some(_) if complaint.contains("duplicate field") => without_placeholders(text),
        _ => text.trim_end().strip_suffix("\n---")?.into(),
    };
    Some(mended).filter(|mended| mended != text)
}

/// The text with each empty section that is written again, with something in it, made a comment.
/// `init` leaves sections empty, and people paste a whole one from the manual.
fn without_placeholders(text: &str) -> String {
    let mut lines: Vec<String> = text.split_inclusive('\n').map(String::from).collect();
    let contents = text
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default().trim_end());
    let contents: Vec<(usize, &str)> = contents
        .enumerate()
        .filter(|(_, line)| !line.is_empty())
        .collect();
    let is_top_key = |line: &str| line.starts_with(|c: char| c.is_ascii_alphabetic());
    let (mut empty, mut filled) = (Vec::new(), BTreeSet::new());
    for (position, (index, line)) in contents
        .iter()
        .enumerate()
        .filter(|(_, (_, line))| is_top_key(line))
    {
        let Some((key, value)) = line.split_once(':') else {
            continue;
        };
        if value.is_empty()
            && contents
                .get(position + 1)
                .is_none_or(|(_, next)| is_top_key(next))
        {
            empty.push((*index, key));
        } else {
            filled.insert(key);
        }
    }
    empty.retain(|(_, key)| filled.contains(key));
    for (index, _) in empty {
        lines[index].replace_range(..1, "#");
    }
    lines.concat()
}

/// Where the slip is that the deserialiser complains of at `offset`, and what to do about it.
pub(super) fn explain(text: &str, offset: usize, complaint: &str) -> (usize, Text) {
    let key = complaint.split('`').nth(1).unwrap_or_default();
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let has_value = after
        .strip_prefix(key)
        .is_none_or(|rest| rest.trim_start().starts_with(':'));
    if complaint.contains("unknown field") && before.trim_end().ends_with(',') && !has_value {
        let message = text!(
            "entre llaves, una coma corta el valor; pon el valor entero entre comillas, como \"7,5\"",
            "inside braces a comma ends the value; put the whole value in quotes, such as \"7,5\""
        );
        (offset, message)
    } else if complaint.contains("duplicate field") {
        (
            repetition(before, after, key).unwrap_or(offset),
            reword(complaint),
        )
    } else {
        (offset, reword(complaint))
    }
}

/// The byte at which `key` is written again in the indented mapping that `mapping` begins with. The
/// parser points only at the mapping, which may be the whole file.
fn repetition(before: &str, mapping: &str, key: &str) -> Option<usize> {
    let indent = &before[before.rfind('\n').map_or(0, |at| at + 1)..];
    let later_lines = mapping
        .match_indices('\n')
        .filter(|(at, _)| mapping[at + 1..].starts_with(indent));
    let starts = std::iter::once(0).chain(later_lines.map(|(at, _)| at + 1 + indent.len()));
    let mut own = starts.filter(|start| {
        let rest = mapping[*start..]
            .trim_start_matches(['"', '\''])
            .strip_prefix(key);
        rest.is_some_and(|rest| rest.trim_start_matches(['"', '\'', ' ']).starts_with(':'))
    });
    own.nth(1).map(|start| before.len() + start)
}

/// The deserialiser's complaint, with a remedy and in both languages.
fn reword(complaint: &str) -> Text {
    let mut quoted = complaint.split('`').skip(1).step_by(2);
    let key = quoted.next().unwrap_or_default();
    if complaint.contains("unknown field") {
        text!(
            "`{key}` no es una clave de una tarea;",
            "`{key}` is not a key of an assignment;"
        )
        .then(&suggest(key, quoted))
    } else if complaint.contains("missing field") {
        text!(
            "falta `{key}`; añade esa línea",
            "`{key}` is missing; add that line"
        )
    } else if complaint.contains("duplicate field") {
        text!(
            "`{key}` aparece dos veces; júntalas en una",
            "`{key}` appears twice; join the two into one"
        )
    } else if ["expected a number", "expected u", "expected f"]
        .iter()
        .any(|wanted| complaint.contains(wanted))
    {
        text!(
            "aquí va un número, 0 o mayor; escribe solo cifras",
            "a number goes here, 0 or more; write digits only"
        )
    } else if complaint.starts_with("examples") {
        text!(
            "cada ejemplo es la lista de las líneas de una ejecución; escribe `examples: [[3, 5, 0], [10, 0]]`",
            "each example is the list of the lines of one run; write `examples: [[3, 5, 0], [10, 0]]`"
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
