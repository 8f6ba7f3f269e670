//! The command line: a file for each command.

mod account;
mod audit;
mod check;
mod console;
mod doctor;
mod echo;
mod export;
mod generate;
mod grade;
mod help;
mod init;
mod manual;
mod play;
mod recordings;
mod redraw;
mod relay;
mod replay;
mod reports;
mod rules;
mod schema;
mod sites;
mod usage;

use std::ffi::OsString;
use std::num::NonZeroU16;
use std::process::ExitCode;

use annotate_snippets::Level;
use arbitro_base::Lang;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand, ValueEnum};

use self::console::{Console, Exit, Failure};
use crate::problem::annotated;

/// A batch judge and replay engine for console programs that are set as first programming assignments
#[derive(Parser)]
#[command(name = "arbitro", version, max_term_width = 110, after_help = after_help())]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The language of messages [default: the locale's, else en]. A game's own text is always Spanish
    #[arg(
        long,
        global = true,
        ignore_case = true,
        help_heading = "Common options"
    )]
    lang: Option<Language>,
    /// How many things to do at once [default: the number of cores]
    #[arg(
        long,
        short,
        global = true,
        value_name = "N",
        help_heading = "Common options"
    )]
    jobs: Option<NonZeroU16>,
    /// The source of whatever is drawn: the same seed gives the same games and the same marks
    #[arg(long, global = true, value_name = "S", help_heading = "Common options")]
    seed: Option<u64>,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Common options"
    )]
    color: clap::ColorChoice,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    Es,
    En,
}

impl From<Language> for Lang {
    fn from(language: Language) -> Lang {
        match language {
            Language::Es => Lang::Es,
            Language::En => Lang::En,
        }
    }
}

#[derive(Subcommand)]
enum Command {
    Replay(replay::Replay),
    Check(check::Check),
    Grade(grade::Grade),
    Review(sites::Review),
    Serve(sites::Serve),
    Play(play::Play),
    Generate(generate::Generate),
    Audit(audit::Audit),
    Init(init::Init),
    Export(export::Export),
    Report(redraw::Report),
    Merge(redraw::Merge),
    Doctor(doctor::Doctor),
    Schema(schema::Schema),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// A format for commands that have only these two.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum TextOrJson {
    Text,
    Json,
}

fn after_help() -> String {
    let games: Vec<String> = arbitro_games::GAMES
        .iter()
        .map(|game| game.info().names().collect::<Vec<_>>().join(" or "))
        .collect();
    format!(
        "Games: {}.\n\n\
         Examples:\n  arbitro init solucion.py tarea1\n  arbitro grade tarea1/tarea.yaml entregas.zip --out notas\n  arbitro review notas\n  arbitro grade GAME entregas.zip --out notas\n  arbitro replay partida.yaml\n  arbitro check grabaciones/\n\n\
         Exit codes: 0 done, 1 something was found, 2 bad usage or input, 3 the judge failed.",
        games.join(", ")
    )
}

/// Splits a `KEY=VALUE` argument.
fn key_value(argument: &str) -> Result<(String, String), String> {
    let (key, value) = argument.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().into(), value.trim().into()))
}

/// Prints the help, the version or the mistake that a command line comes to.
fn answer_unparsed(error: &clap::Error, arguments: &[OsString]) -> Exit {
    let console = Console::new(
        usage::language(arguments),
        None,
        None,
        clap::ColorChoice::Auto,
    );
    let is_help = matches!(
        error.kind(),
        ErrorKind::DisplayHelp
            | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
            | ErrorKind::MissingSubcommand
    );
    match usage::in_spanish(error).filter(|_| console.lang == Lang::Es) {
        Some(message) => console.report(&annotated(Level::ERROR, &message, None, &[], "")),
        None if is_help && console.lang == Lang::Es => {
            let help = help::in_spanish(
                Cli::command(),
                arguments.iter().skip(1).filter_map(|word| word.to_str()),
            );
            if error.use_stderr() {
                console.report(&help)
            } else {
                drop(console.show(&help))
            }
        }
        // Nothing more can be said if even this cannot be printed.
        None => drop(error.print()),
    }
    if error.use_stderr() {
        Exit::BadInput
    } else {
        Exit::Done
    }
}

/// Runs the `arbitro` command with these arguments, the first of which is the program's name.
pub fn run_command_line(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    let cli = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(error) => return answer_unparsed(&error, &arguments).into(),
    };
    let console = Console::new(cli.lang.map(Lang::from), cli.jobs, cli.seed, cli.color);
    crate::run::clear_up_on_signals();
    let done = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| match cli.command {
        Command::Replay(command) => command.run(&console),
        Command::Check(command) => command.run(&console),
        Command::Grade(command) => command.run(&console),
        Command::Review(command) => command.run(&console),
        Command::Serve(command) => command.run(&console),
        Command::Play(command) => command.run(&console),
        Command::Generate(command) => command.run(&console),
        Command::Audit(command) => command.run(&console),
        Command::Init(command) => command.run(&console),
        Command::Export(command) => command.run(&console),
        Command::Report(command) => command.run(&console),
        Command::Merge(command) => command.run(&console),
        Command::Doctor(command) => command.run(&console),
        Command::Schema(command) => command.run(&console),
        Command::Completions(command) => command.run(&console),
        Command::Man(command) => command.run(&console),
    }));
    match done {
        Ok(Ok(exit)) => exit,
        Ok(Err(Failure::ClosedPipe)) => Exit::Done,
        Ok(Err(Failure::Problem(exit, problem))) => {
            console.complain(&problem);
            exit
        }
        Err(_) => Exit::JudgeFailed,
    }
    .into()
}
