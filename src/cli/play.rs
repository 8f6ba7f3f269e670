//! `arbitro play`.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use arbitro_base::{normal_form, text};
use arbitro_games::{Hypothesis, Output, Setup};

use super::console::{Console, Exit, Failure, Outcome};
use super::echo::{CLEAR_SCREEN, Hidden};
use super::relay::{read_line, relay};
use super::rules::RuleOptions;
use crate::assignment::{Subject, one_is_needed};
use crate::exercise::{self, End, Solution};

/// Be the correct program, on a terminal or a pipe
#[derive(clap::Args)]
#[command(after_help = "Examples:
  arbitro play GAME
  arbitro play GAME --seed 7
  arbitro replay partida.yaml --show stdin | arbitro play GAME --secret 6940")]
pub struct Play {
    /// A game, or an assignment file
    game: PathBuf,
    /// The secret, instead of drawing or asking for it. Repeat it where each player has one
    #[arg(long = "secret", value_name = "SECRET", value_delimiter = ',')]
    secrets: Vec<String>,
    /// Who starts, in games that allow a choice: a player's number, or random
    #[arg(long, value_name = "PLAYER")]
    first: Option<String>,
    #[command(flatten)]
    rules: RuleOptions,
}

impl Play {
    pub fn run(self, console: &Console) -> Outcome {
        let assignment = self.rules.assignment(&self.game, console)?;
        let task = match &assignment.subject {
            Subject::Game(task) => task,
            Subject::Parts(parts) => return Err(one_is_needed(parts).into()),
            Subject::Exercise(task) => {
                return self.be_solution(&assignment.solution(task)?, console);
            }
        };
        let seed = console
            .seed
            .unwrap_or_else(|| RandomState::new().hash_one(0));
        let setup = Setup {
            secrets: self.secrets,
            first: self.first,
            seed,
        };
        let mut table = task
            .game
            .table(&setup, &Hypothesis::right(task.options.clone()))?;
        let blank = || Output {
            passages: Some(Vec::new()),
            ..Output::default()
        };
        let mut output = blank();
        table.open(&mut output);
        loop {
            // The echo goes off before the prompt shows, so that nothing typed at once is seen.
            let _hidden = table.wants_secret().then(Hidden::new);
            show(&std::mem::replace(&mut output, blank()), console)?;
            if table.outcome() != arbitro_base::Outcome::Unfinished {
                return Ok(Exit::Done);
            }
            let Some(line) = read_line()? else {
                return Ok(Exit::Done);
            };
            table.enter(&normal_form(&line), &mut output);
        }
    }

    fn be_solution(&self, solution: &Solution, console: &Console) -> Outcome {
        if !self.secrets.is_empty() || self.first.is_some() {
            return Err(text!(
                "un ejercicio no tiene secreto ni turnos; quita `--secret` y `--first`",
                "an exercise has no secret and no turns; take out `--secret` and `--first`"
            )
            .into());
        }
        let run = relay(solution, console, true, read_line)?;
        match exercise::fault(&run, &run.typed).filter(|_| run.end != End::Waiting) {
            Some(fault) => Err(solution
                .problem(
                    text!(
                        "con estas líneas, la solución",
                        "on these lines, the solution"
                    )
                    .then(&fault),
                )
                .into()),
            None => Ok(Exit::Done),
        }
    }
}

fn show(output: &Output, console: &Console) -> Result<(), Failure> {
    if !io::stdout().is_terminal() {
        return console.write(&output.text);
    }
    let passages = output.passages.iter().flatten();
    let shown = passages.map(|passage| {
        [
            if passage.clears { CLEAR_SCREEN } else { "" },
            &crate::terminal_text::inert(&output.text[passage.range.clone()]),
        ]
        .concat()
    });
    console.write(shown.collect::<String>())
}
