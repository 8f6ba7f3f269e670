//! The one module that uses `serde_yaml`, with the limits and repairs that it needs.

use std::borrow::Cow;

use arbitro_base::{Text, text};
use serde::de::DeserializeSeed;
use unicode_normalization::{UnicodeNormalization, is_nfc};

pub const LARGEST_DOCUMENT: usize = 1024 * 1024;
/// Far below the parser's own limit, which it takes quadratic time to reach.
const DEEPEST: usize = 32;

/// Why a document did not load.
#[derive(Debug)]
pub struct Failure {
    /// The byte at which it went wrong.
    pub offset: usize,
    pub cause: Cause,
}

#[derive(Debug)]
pub enum Cause {
    /// Worded, with its remedy.
    Known(Text),
    /// The document is well formed but was not as expected, in the parser's words.
    Shape(String),
}

/// The text as its author sees it: accents composed, and no-break spaces as plain ones.
pub fn tidy(text: Cow<'_, str>) -> Cow<'_, str> {
    const ODD_SPACES: [char; 3] = ['\u{a0}', '\u{202f}', '\u{2007}'];
    const INVISIBLE: [char; 3] = ['\u{feff}', '\u{200b}', '\u{1a}'];
    let is_odd = |c: char| ODD_SPACES.contains(&c) || INVISIBLE.contains(&c);
    if text.is_ascii() && !text.ends_with('\x1a') || !text.contains(is_odd) && is_nfc(&text) {
        return text;
    }
    text.replace(ODD_SPACES, " ")
        .replace(INVISIBLE, "")
        .nfc()
        .collect()
}

/// Reads one document with `seed`.
pub fn load<'de, S: DeserializeSeed<'de>>(text: &'de str, seed: S) -> Result<S::Value, Failure> {
    check_limits(text)?;
    seed.deserialize(serde_yaml::Deserializer::from_str(text))
        .map_err(|error| {
            let (offset, message) = (
                error.location().map_or(0, |at| at.index()),
                error.to_string(),
            );
            let message = message.split(" at line ").next().unwrap_or_default();
            let is_syntax = serde_yaml::from_str::<serde::de::IgnoredAny>(text).is_err();
            Failure {
                offset,
                cause: if is_syntax {
                    Cause::Known(syntax_error(text, offset, message))
                } else {
                    Cause::Shape(message.into())
                },
            }
        })
}

fn check_limits(text: &str) -> Result<(), Failure> {
    let fail = |offset, message| {
        Err(Failure {
            offset,
            cause: Cause::Known(message),
        })
    };
    if text.len() > LARGEST_DOCUMENT {
        return fail(
            0,
            text!(
                "este documento pasa del límite de 1 MB; repártelo en varios",
                "this document is over the limit of 1 MB; split it into several"
            ),
        );
    }
    if let Some((offset, control)) = text
        .char_indices()
        .find(|(_, c)| c.is_control() && !matches!(c, '\n' | '\r' | '\t'))
    {
        let code = u32::from(control);
        return fail(
            offset,
            text!(
                "hay un carácter de control (U+{code:04X}); bórralo",
                "there is a control character (U+{code:04X}); delete it"
            ),
        );
    }
    let (mut brackets, mut dashes) = (0usize, 0);
    let bytes = text.as_bytes();
    for (offset, byte) in bytes.iter().enumerate() {
        let is_quoted_sign = || {
            offset > 0
                && matches!(bytes[offset - 1], b'"' | b'\'')
                && bytes.get(offset + 1) == Some(&bytes[offset - 1])
        };
        match byte {
            b'[' | b'{' if !is_quoted_sign() => brackets += 1,
            b']' | b'}' if !is_quoted_sign() => brackets = brackets.saturating_sub(1),
            b'-' | b'?' => {
                dashes += usize::from(
                    bytes.get(offset + 1) == Some(&b' ')
                        && bytes[..offset].last().is_none_or(u8::is_ascii_whitespace),
                )
            }
            b' ' => {}
            _ => dashes = 0,
        }
        if brackets.max(dashes) > DEEPEST {
            return fail(
                offset,
                text!(
                    "el anidamiento pasa del límite de {DEEPEST} niveles; usa listas simples",
                    "the nesting is over the limit of {DEEPEST} levels; use plain lists"
                ),
            );
        }
    }
    Ok(())
}

fn syntax_error(text: &str, offset: usize, message: &str) -> Text {
    let offset = text.floor_char_boundary(offset);
    let line = text[text[..offset].rfind('\n').map_or(0, |at| at + 1)..]
        .lines()
        .next()
        .unwrap_or_default();
    let has_sign = line.split([' ', '[', ']', ',']).skip(1).any(|word| {
        word.starts_with(['*', '&', '?', '!', '@', '%', '`', '|', '>', '#', ':']) || word == "-"
    });
    let remedy = if line.trim_start_matches(' ').starts_with('\t') {
        text!(
            "sangra con espacios, no con tabuladores",
            "indent with spaces, not tabs"
        )
    } else if has_sign || message.contains("alias") || message.contains("anchor") {
        text!(
            "si un signo como * es un valor, ponlo entre comillas: \"*\"",
            "if a sign such as * is a value, put it in quotes: \"*\""
        )
    } else {
        text!(
            "revisa la sangría, los corchetes y las comillas, y deja un espacio tras cada `:`",
            "check the indentation, brackets and quotes, and leave a space after each `:`"
        )
    };
    text!(
        "no es YAML válido ({message});",
        "this is not valid YAML ({message});"
    )
    .then(&remedy)
}

/// For documents that are read into plain structs, where the expansion cannot be counted as it
/// happens: fails if their aliases could multiply them past all reason.
pub fn check_expansion(text: &str) -> Result<(), Text> {
    const LARGEST_EXPANSION: usize = 16 * 1024 * 1024;
    let is_alias =
        |word: &&str| word.starts_with('*') && word[1..].starts_with(char::is_alphanumeric);
    let aliases = text
        .split([' ', '\n', '\r', '[', ','])
        .filter(is_alias)
        .count();
    if aliases.saturating_mul(aliases).saturating_mul(text.len()) <= LARGEST_EXPANSION {
        return Ok(());
    }
    Err(text!(
        "hay demasiados alias para un archivo de este tamaño; escribe los valores",
        "there are too many aliases for a file of this size; write the values out"
    ))
}

/// Plain data as a document.
pub fn write(value: &impl serde::Serialize) -> String {
    // Only a map whose keys are not scalars can fail, and we have none.
    serde_yaml::to_string(value).unwrap_or_default()
}
