//! Game names, rule options and labels as people write them, in files and on the command line.

use arbitro_base::{Text, text};
use arbitro_games::{GAMES, Game, Info, OptionSpec, Options};

use crate::problem::suggest;

/// The game that `name` stands for.
pub fn game(name: &str) -> Result<&'static dyn Game, Text> {
    arbitro_games::find(name.trim()).ok_or_else(|| {
        let known: Vec<&str> = GAMES.iter().flat_map(|game| game.info().names()).collect();
        text!(
            "no hay un juego llamado `{name}`;",
            "there is no game called `{name}`;"
        )
        .then(&suggest(name, known.into_iter()))
    })
}

/// Whether a written key is `key`, in any case and with `-` or a space for `_`.
#[inline]
pub fn is_key(written: &str, key: &str) -> bool {
    let plain = |byte: u8| {
        if matches!(byte, b'-' | b' ') {
            b'_'
        } else {
            byte.to_ascii_lowercase()
        }
    };
    let written = written.trim_ascii();
    written.len() == key.len()
        && (written == key || written.bytes().map(plain).eq(key.bytes().map(plain)))
}

/// The options that a teacher can set.
pub fn settable(info: &Info) -> impl Iterator<Item = &'static OptionSpec> + Clone + use<> {
    info.options
        .iter()
        .copied()
        .filter(|spec| spec.is_settable())
}

/// Sets one rule option from its written key and value.
pub fn set_rule(options: &mut Options, info: &Info, key: &str, value: &str) -> Result<(), Text> {
    let spec = settable(info)
        .find(|spec| is_key(key, spec.key))
        .ok_or_else(|| {
            text!(
                "{} no tiene la regla `{key}`;",
                "{} has no rule `{key}`;",
                info.id
            )
            .then(&suggest(key, settable(info).map(|spec| spec.key)))
        })?;
    let parsed = spec.parse(value).ok_or_else(|| {
        text!(
            "`{value}` no vale para `{key}`; usa:",
            "`{value}` is no value for `{key}`; use:"
        )
        .then(&spec.allowed())
    })?;
    options.set(spec, parsed);
    Ok(())
}

/// The options that are set, as keys and written values, in the game's order.
pub fn written_rules(info: &Info, options: &Options) -> Vec<(&'static str, String)> {
    settable(info)
        .filter_map(|spec| Some((spec.key, spec.show(options.pinned(spec)?))))
        .collect()
}

/// Fails if the options admit no game at all.
pub fn check_rules(game: &dyn Game, options: &Options) -> Result<(), Text> {
    game.table(
        &Default::default(),
        &arbitro_games::Hypothesis::right(options.clone()),
    )
    .map(drop)
}

/// The kind of label that `kind` stands for among `known`.
pub fn label_kind(kind: &str, known: &[&'static str]) -> Result<&'static str, Text> {
    known
        .iter()
        .copied()
        .find(|other| is_key(kind, other))
        .ok_or_else(|| {
            text!(
                "no hay etiquetas de tipo `{kind}`;",
                "there are no labels of the kind `{kind}`;"
            )
            .then(&suggest(kind, known.iter().copied()))
        })
}
