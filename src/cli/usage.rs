//! Mistakes on the command line, in Spanish, which clap does not speak.

use std::ffi::OsString;

use arbitro_base::Lang;
use clap::ValueEnum;
use clap::error::{ContextKind, ErrorKind};

use super::Language;

/// The language that `--lang` names in a command line that could not be parsed.
pub fn language(arguments: &[OsString]) -> Option<Lang> {
    let mut words = arguments
        .iter()
        .filter_map(|word| word.to_str())
        .flat_map(|word| word.splitn(2, '='));
    words.find(|word| *word == "--lang")?;
    Language::from_str(words.next()?, true).ok().map(Lang::from)
}

/// The cause and the remedy. None for help, and for the rarer mistakes, which clap words itself.
pub fn in_spanish(error: &clap::Error) -> Option<String> {
    let part = |kind| {
        error
            .get(kind)
            .map(ToString::to_string)
            .filter(|part| !part.is_empty())
    };
    let argument = || part(ContextKind::InvalidArg);
    let meant = |kind| {
        part(kind).map_or("mira la lista con --help".into(), |meant| {
            format!("¿quisiste decir `{meant}`?")
        })
    };
    let message = match error.kind() {
        ErrorKind::MissingRequiredArgument => {
            format!("falta `{}`; hay ejemplos en --help", argument()?)
        }
        ErrorKind::UnknownArgument => {
            format!(
                "no se esperaba `{}`; {}",
                argument()?,
                meant(ContextKind::SuggestedArg)
            )
        }
        ErrorKind::InvalidSubcommand => format!(
            "no hay una orden llamada `{}`; {}",
            part(ContextKind::InvalidSubcommand)?,
            meant(ContextKind::SuggestedSubcommand)
        ),
        ErrorKind::InvalidValue => match part(ContextKind::InvalidValue) {
            Some(value) => format!(
                "`{value}` no vale para `{}`; usa uno de estos: {}",
                argument()?,
                part(ContextKind::ValidValue)?
            ),
            None => format!("a `{}` le falta su valor; escríbelo detrás", argument()?),
        },
        _ => return None,
    };
    let usage = part(ContextKind::Usage).map(|usage| usage.replacen("Usage:", "\nUso:", 1));
    Some(message + &usage.unwrap_or_default())
}
