//! The commands that describe the command line to other programs: `completions` and `man`.

use std::path::PathBuf;

use clap::CommandFactory;

use super::Cli;
use super::console::{Console, Exit, Outcome};
use crate::problem::Problem;

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  arbitro completions bash > ~/.local/share/bash-completion/completions/arbitro"
)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(&self, console: &Console) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "arbitro", &mut script);
        console.write(script).map(|()| Exit::Done)
    }
}

/// Print the manual page, or write one for each command into a folder
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arbitro man | man -l -\n  arbitro man --out ~/.local/share/man/man1"
)]
pub struct Man {
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Man {
    pub fn run(&self, console: &Console) -> Outcome {
        let mut page = Vec::new();
        let written = match &self.out {
            Some(folder) => std::fs::create_dir_all(folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), folder)),
            None => clap_mangen::Man::new(Cli::command()).render(&mut page),
        };
        written.map_err(|error| {
            Problem::unwritable(self.out.as_deref().unwrap_or("-".as_ref()), &error)
        })?;
        console.write(page).map(|()| Exit::Done)
    }
}
