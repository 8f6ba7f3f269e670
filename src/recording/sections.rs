//! Cutting a page into games.

use std::ops::Range;

use arbitro_base::{Outcome, Terms, text};
use arbitro_games::GAMES;

use super::{Judges, Page, Recorded, Unreadable, cuts};
use crate::dialogue::Line;

/// A section with this many typed lines and no game in it is a game that could not be read.
const SURELY_A_GAME: usize = 4;

pub(super) fn games<'j>(page: &Page, judges: &'j Judges) -> Vec<Result<Recorded<'j>, Unreadable>> {
    let unreadable = |section: Range<usize>| {
        let message = text!(
            "No se reconoce ninguna partida. Tiene que verse lo que se escribió; si es así, indica el juego con --game.",
            "No game can be recognised. What was typed must show; if it does, name the game with --game."
        );
        Err((
            page.file_line(
                section
                    .clone()
                    .find(|index| !page.line(*index).trim().is_empty())
                    .unwrap_or(section.start),
            ),
            message,
        ))
    };
    let mut games = Vec::new();
    for section in sections(page) {
        let lines: Vec<Line> = section
            .clone()
            .map(|index| Line {
                text: page.line(index).into(),
                index: index as u32,
                is_prompt: false,
            })
            .collect();
        let Some(game) = likeliest(&lines, judges) else {
            continue;
        };
        match rematches(&game, &lines) {
            Some(several) => games.extend(several.into_iter().map(Ok)),
            None if game.findings.fit.binding.is_understood || opens(&game, &lines) => {
                games.push(Ok(game))
            }
            None if game.record.dialogue.moves() >= SURELY_A_GAME
                && !is_listing(page, &section) =>
            {
                games.push(unreadable(section))
            }
            None => {}
        }
    }
    if games.is_empty() {
        games.push(unreadable(0..page.len()));
    }
    games
}

fn opened_game(line: &str) -> Option<usize> {
    GAMES
        .iter()
        .position(|game| line.trim_ascii_start().starts_with(game.info().first_words))
}

/// Whether the lines begin as the assignment's own program does.
fn opens(game: &Recorded<'_>, lines: &[Line]) -> bool {
    lines
        .iter()
        .find_map(|line| opened_game(&line.text))
        .is_some_and(|opened| GAMES[opened].info().id == game.judge.game.info().id)
}

/// The game that explains the most of some lines.
fn likeliest<'j>(lines: &[Line], judges: &'j Judges) -> Option<Recorded<'j>> {
    let opened = lines.iter().find_map(|line| opened_game(&line.text));
    let is_allowed = |index: &usize| {
        judges
            .only
            .map_or(opened.is_none_or(|opened| opened == *index), |only| {
                only == GAMES[*index].info().id
            })
    };
    let games = (0..GAMES.len())
        .rev()
        .filter(is_allowed)
        .filter_map(|index| cuts::game(judges.at(index), lines));
    games.max_by_key(|game| {
        let (binding, typed) = (&game.findings.fit.binding, game.record.dialogue.typed());
        (
            binding.is_understood,
            typed.iter().flatten().count(),
            game.findings.fit.hypothesis.faults.is_empty(),
            std::cmp::Reverse(game.findings.fit.misfit()),
        )
    })
}

/// The games of a program that starts again, if the lines read better as several.
fn rematches<'j>(whole: &Recorded<'j>, lines: &[Line]) -> Option<Vec<Recorded<'j>>> {
    let (std::borrow::Cow::Borrowed(judge), fit) = (&whole.judge, &whole.findings.fit) else {
        return None;
    };
    if fit.binding.lapses.is_empty()
        && fit.hypothesis.faults.is_empty()
        && fit.truth(0, whole.record.dialogue.moves()).is_some()
    {
        return None;
    }
    let title = lines.iter().find(|line| !line.is_blank())?;
    let offers_another = |line: &Line| {
        line.text.contains('?')
            && judge
                .reader
                .line(&line.text, &Terms::default())
                .has_cue("again")
    };
    [false, true].into_iter().find_map(|by_title| {
        let parts = |before: &Line, line: &Line| {
            if by_title {
                line.text == title.text
            } else {
                offers_another(before)
            }
        };
        let pieces: Vec<&[Line]> = lines
            .chunk_by(|before, line| !parts(before, line))
            .collect();
        let (last, earlier) = pieces
            .split_last()
            .filter(|(_, earlier)| !earlier.is_empty())?;
        let is_finished = |game: &Recorded<'_>| {
            game.findings.fit.outcome(0) != Outcome::Unfinished
                && !game.findings.fit.binding.hits.is_empty()
        };
        let mut games: Vec<Recorded<'j>> = earlier
            .iter()
            .map(|piece| cuts::game(judge, piece).filter(is_finished))
            .collect::<Option<_>>()?;
        games.extend(cuts::game(judge, last).filter(|game| game.record.dialogue.moves() > 0));
        Some(games).filter(|games| games.len() > 1)
    })
}

/// The stretches between shell prompts, replay headers, and the first lines of games.
fn sections(page: &Page) -> Vec<Range<usize>> {
    /// An opening prompt that comes again this soon was refused its answer.
    const ASKED_AGAIN: usize = 2;
    let (mut sections, mut start, mut opening) = (Vec::new(), 0, None);
    for index in 0..page.len() {
        let line = page.line(index);
        if is_shell_prompt(line) || line.starts_with("==> ") && line.trim_end().ends_with(" <==") {
            sections.push(start..index);
            (start, opening) = (index + 1, None);
        } else if opened_game(line).is_some()
            && opening
                .replace(index)
                .is_some_and(|before| index - before > ASKED_AGAIN)
        {
            sections.push(start..index);
            start = index;
        }
    }
    sections.push(start..page.len());
    sections.retain(|section| !section.is_empty());
    sections
}

/// Whether a section is what a command such as `cat` printed, and not a program being played.
fn is_listing(page: &Page, section: &Range<usize>) -> bool {
    let command = section
        .start
        .checked_sub(1)
        .map_or("", |index| page.line(index));
    command.split_whitespace().any(|word| {
        [
            "cat", "ls", "dir", "type", "less", "more", "nano", "vim", "git",
        ]
        .contains(&word)
    })
}

fn is_shell_prompt(line: &str) -> bool {
    let line = line.trim_ascii_start();
    let Some(sign) = line
        .bytes()
        .position(|byte| matches!(byte, b'$' | b'#' | b'%' | b'>'))
    else {
        return line.starts_with("➜  ");
    };
    let (before, after) = (&line[..sign], &line[sign + 1..]);
    let is_windows =
        before.trim_start_matches("PS ").get(1..3) == Some(":\\") || before.starts_with("PS /");
    let names_host = before.contains('@')
        && before.split_whitespace().count() <= 4
        && before.contains(char::is_alphabetic);
    match line.as_bytes()[sign] {
        b'>' => is_windows,
        sign if after.is_empty() || after.starts_with(' ') => {
            let is_bare = sign == b'$'
                && (before.is_empty() && after.trim().len() != 1 && !after.contains('$')
                    || before.starts_with(['~', '/'])
                    || before.starts_with("bash-"));
            names_host || is_bare
        }
        _ => false,
    }
}
