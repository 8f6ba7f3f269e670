//! `arbitro play`.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, IsTerminal, Read};
use std::path::PathBuf;

use arbitro_base::{normal_form, text};
use arbitro_games::{Hypothesis, Output, Setup};

use super::console::{Console, Exit, Failure, Outcome};
use super::echo::{CLEAR_SCREEN, Hidden};
use super::rules::RuleOptions;
use crate::encoding;

const LONGEST_LINE: u64 = 1024 * 1024;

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
        let seed = console.seed.unwrap_or_else(|| RandomState::new().hash_one(0));
        let setup = Setup { secrets: self.secrets, first: self.first, seed };
        let mut table = assignment.game.table(&setup, &Hypothesis::right(assignment.options))?;
        let blank = || Output { passages: Some(Vec::new()), ..Output::default() };
        let mut output = blank();
        table.open(&mut output);
        loop {
            // The echo goes off before the prompt shows, so that nothing typed at once is seen.
            let _hidden = table.wants_secret().then(Hidden::new);
            show(&std::mem::replace(&mut output, blank()), console)?;
            if table.outcome() != arbitro_base::Outcome::Unfinished {
                return Ok(Exit::Done);
            }
            let mut line = Vec::new();
            let read = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line);
            if read.map_err(|error| {
                text!("no se puede leer la entrada: {error}", "the input cannot be read: {error}")
            })? == 0
            {
                return Ok(Exit::Done);
            }
            table.enter(&normal_form(&encoding::decode_lines(&line)), &mut output);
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
