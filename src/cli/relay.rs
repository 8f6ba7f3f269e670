//! Letting a person, or a pipe, talk to a solution.

use std::io::{self, BufRead, Read};

use arbitro_base::text;

use super::console::{Console, Failure};
use crate::encoding;
use crate::exercise::{Run, Solution};
use crate::terminal_text::inert;

const LONGEST_LINE: u64 = 1024 * 1024;

/// The next line of standard input, with its line break. None at its end.
pub fn read_line() -> Result<Option<String>, Failure> {
    let mut line = Vec::new();
    let read = io::stdin()
        .lock()
        .take(LONGEST_LINE)
        .read_until(b'\n', &mut line);
    let length = read.map_err(|error| {
        text!(
            "no se puede leer la entrada: {error}",
            "the input cannot be read: {error}"
        )
    })?;
    Ok((length > 0).then(|| encoding::decode_lines(&line).into_owned()))
}

/// One run, with its lines from `next`. What the solution prints is shown if `is_shown`.
pub fn relay(
    solution: &Solution,
    console: &Console,
    is_shown: bool,
    mut next: impl FnMut() -> Result<Option<String>, Failure>,
) -> Result<Run, Failure> {
    let show = |reply: &str| match io::IsTerminal::is_terminal(&io::stdout()) {
        _ if !is_shown => Ok(()),
        true => console.write(inert(reply)),
        false => console.write(reply),
    };
    let (mut failure, mut shown) = (None, 0);
    let run = solution.relay(|reply| {
        shown += 1;
        let line = show(reply)
            .and_then(|()| next())
            .map_err(|error| failure = Some(error))
            .ok()??;
        Some(line.trim_end_matches(['\r', '\n']).into())
    })?;
    failure.map_or_else(
        || run.replies().skip(shown).try_for_each(|reply| show(&reply)),
        Err,
    )?;
    Ok(run)
}
