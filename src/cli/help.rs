//! `--help` in Spanish. clap takes the English from the comments of each command, and `ayuda.tsv` has the rest.

use clap::{Arg, Command};

/// The help of a command, of one of its arguments as `command argument`, or of an argument of any command.
const SPANISH: &str = include_str!("ayuda.tsv");

/// clap's own words and the headings, which it has no way to change but in the text that it draws.
const FIXED: [(&str, &str); 14] = [
    ("Usage:", "Uso:"),
    ("Commands:", "Órdenes:"),
    ("Arguments:", "Argumentos:"),
    ("Common options:", "Opciones comunes:"),
    ("Options:", "Opciones:"),
    ("Reports:", "Informes:"),
    ("Recordings:", "Grabaciones:"),
    ("Examples:", "Ejemplos:"),
    ("Example:", "Ejemplo:"),
    ("Games:", "Juegos:"),
    (" or ", " o "),
    ("[OPTIONS]", "[OPCIONES]"),
    ("<COMMAND>", "<ORDEN>"),
    (
        "Exit codes: 0 done, 1 something was found, 2 bad usage o input, 3 the judge failed.",
        "Códigos de salida: 0 hecho, 1 se encontró algo, 2 orden o datos incorrectos, 3 falló el juez.",
    ),
];

fn spanish(key: &str) -> Option<&'static str> {
    SPANISH
        .lines()
        .find_map(|line| line.strip_prefix(key)?.strip_prefix('\t'))
}

fn translated(command: Command) -> Command {
    let name = command.get_name().to_owned();
    let argument = |argument: Arg| {
        let id = argument.get_id().as_str();
        let help = spanish(&format!("{name} {id}"))
            .or(spanish(id))
            .unwrap_or_default();
        // Listed here, since clap would break its own words for them across lines.
        let values: Vec<String> = argument
            .get_possible_values()
            .iter()
            .map(|value| value.get_name().into())
            .collect();
        let defaults = argument
            .get_default_values()
            .iter()
            .map(|value| value.to_string_lossy().into_owned());
        let lists = [("por omisión", defaults.collect()), ("valores", values)].into_iter();
        let lists = lists.filter(|(_, items): &(_, Vec<String>)| {
            !items.is_empty() && argument.get_action().takes_values()
        });
        let help = lists.fold(help.to_owned(), |help, (label, items)| {
            format!("{help} [{label}: {}]", items.join(", "))
        });
        let takes_values = argument.get_action().takes_values();
        argument
            .help(help)
            .long_help(None)
            .hide_possible_values(takes_values)
            .hide_default_value(takes_values)
    };
    let about = spanish(&name).unwrap_or_default();
    command
        .mut_args(argument)
        .about(about)
        .long_about(None)
        .mut_subcommands(translated)
}

/// The help of the subcommand that `words` name, or else that of the whole `command`. It has colour codes.
pub fn in_spanish<'a>(mut command: Command, mut words: impl Iterator<Item = &'a str>) -> String {
    command = command.disable_help_subcommand(true);
    command.build();
    let command = translated(command);
    let mut chosen = words
        .find_map(|word| command.find_subcommand(word))
        .unwrap_or(&command)
        .clone();
    FIXED.iter().fold(
        chosen.render_help().ansi().to_string(),
        |help, (english, spanish)| help.replace(english, spanish),
    )
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_and_argument_is_translated_and_no_line_is_left_over() {
        let mut whole = crate::cli::Cli::command().disable_help_subcommand(true);
        whole.build();
        let mut used = std::collections::BTreeSet::new();
        for command in whole.get_subcommands().chain([&whole]) {
            let name = command.get_name();
            let arguments = command.get_arguments().map(|argument| {
                [
                    format!("{name} {}", argument.get_id()),
                    argument.get_id().to_string(),
                ]
            });
            for keys in arguments.chain([[name.into(), name.into()]]) {
                used.insert(
                    keys.iter()
                        .find(|key| spanish(key).is_some())
                        .unwrap_or_else(|| panic!("{keys:?}"))
                        .clone(),
                );
            }
        }
        assert_eq!(
            used,
            SPANISH
                .lines()
                .map(|line| line.split('\t').next().unwrap().into())
                .collect()
        );
    }
}
