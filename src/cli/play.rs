//! `arbitro play`.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, IsTerminal, Read};
use std::path::PathBuf;

use arbitro_games::{Hypothesis, Output, Setup, normal_form, text};

use super::console::{Console, Exit, Failure, Outcome};
use super::key_value;
use crate::assignment::Assignment;
use crate::encoding;

const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J\x1b[3J";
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
    /// Set a rule option, such as start=301
    #[arg(long = "rule", value_name = "KEY=VALUE", value_parser = key_value)]
    rules: Vec<(String, String)>,
}

impl Play {
    pub fn run(self, console: &Console) -> Outcome {
        let assignment = Assignment::open(&self.game, &self.rules)?;
        let seed = console.seed.unwrap_or_else(|| RandomState::new().hash_one(0));
        let setup = Setup { secrets: self.secrets, first: self.first, seed };
        let mut table = assignment.game.table(&setup, &Hypothesis::right(assignment.options))?;
        let blank = || Output { passages: Some(Vec::new()), ..Output::default() };
        let mut output = blank();
        table.open(&mut output);
        loop {
            // The echo goes off before the prompt shows, so that nothing typed at once is seen.
            let _hidden = table.wants_secret().then(echo::Hidden::new);
            show(&std::mem::replace(&mut output, blank()), console)?;
            if table.outcome() != arbitro_games::Outcome::Unfinished {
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

#[cfg(unix)]
mod echo {
    use rustix::termios::{LocalModes, OptionalActions, Termios, tcgetattr, tcsetattr};

    /// While it lives, a terminal echoes only line breaks. On a pipe it does nothing.
    pub struct Hidden(Option<Termios>);

    impl Hidden {
        pub fn new() -> Hidden {
            let before = tcgetattr(std::io::stdin()).ok();
            if let Some(mut modes) = before.clone() {
                modes.local_modes = modes.local_modes.difference(LocalModes::ECHO).union(LocalModes::ECHONL);
                let _ = tcsetattr(std::io::stdin(), OptionalActions::Now, &modes);
            }
            Hidden(before)
        }
    }

    impl Drop for Hidden {
        fn drop(&mut self) {
            if let Some(before) = &self.0 {
                let _ = tcsetattr(std::io::stdin(), OptionalActions::Now, before);
            }
        }
    }
}

#[cfg(not(unix))]
mod echo {
    use std::io::{IsTerminal, Write};

    /// While it lives, what is typed may show; it is cleared away afterwards.
    pub struct Hidden;

    impl Hidden {
        pub fn new() -> Hidden {
            Hidden
        }
    }

    impl Drop for Hidden {
        fn drop(&mut self) {
            if std::io::stdout().is_terminal() {
                let _ = std::io::stdout().write_all(super::CLEAR_SCREEN.as_bytes());
            }
        }
    }
}
