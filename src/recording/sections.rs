//! Cutting a page into games.

use std::ops::Range;

use arbitro_base::{Outcome, Terms, text};
use arbitro_games::GAMES;

use super::{Judges, Page, Recorded, Unreadable, cuts};
use crate::dialogue::Line;

/// A section with this many typed lines and no game in it is a game that could not be read.
const SURELY_A_GAME: usize = 4;

/// The most that one game may take. Binding needs some hundred times its text in memory.
const MOST_LINES: usize = 10_000;
const MOST_BYTES: usize = 250_000;

pub(super) fn games<'j>(
    page: &Page,
    judges: &'j Judges,
) -> impl Iterator<Item = Result<Recorded<'j>, Unreadable>> {
    sections(page)
        .flat_map(move |section| within_limits(page, section))
        .flat_map(move |section| games_in(page, section, judges))
}

fn first_line(page: &Page, mut section: Range<usize>) -> usize {
    let start = section.start;
    section
        .find(|index| !page.line(*index).trim().is_empty())
        .unwrap_or(start)
}

pub(super) fn unrecognised(page: &Page, section: Range<usize>) -> Unreadable {
    let message = text!(
        "No se reconoce ninguna partida. Tiene que verse lo que se escribió; si es así, indica el juego con --game.",
        "No game can be recognised. What was typed must show; if it does, name the game with --game."
    );
    (page.file_line(first_line(page, section)), message)
}

fn is_too_long(page: &Page, section: &Range<usize>) -> bool {
    section.len() > MOST_LINES || page.stretch(section.clone()).len() > MOST_BYTES
}

/// Cuts a section that is too long for one game where its first line comes again, as late as fits.
fn within_limits(page: &Page, mut rest: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let title = page.line(first_line(page, rest.clone()));
    std::iter::from_fn(move || {
        let fitting =
            (rest.start + 1..rest.end).take_while(|end| !is_too_long(page, &(rest.start..*end)));
        let cut =
            is_too_long(page, &rest).then(|| fitting.filter(|end| page.line(*end) == title).last());
        let piece = rest.start..cut.flatten().unwrap_or(rest.end);
        rest.start = piece.end;
        (!piece.is_empty()).then_some(piece)
    })
}

fn games_in<'j>(
    page: &Page,
    section: Range<usize>,
    judges: &'j Judges,
) -> Vec<Result<Recorded<'j>, Unreadable>> {
    if is_too_long(page, &section) {
        let kilobytes = MOST_BYTES / 1000;
        let message = text!(
            "La partida que empieza aquí pasa del límite de {MOST_LINES} líneas o {kilobytes} kB. Deja solo su principio.",
            "The game that begins here is over the limit of {MOST_LINES} lines or {kilobytes} kB. Keep only its beginning."
        );
        let line = page.file_line(first_line(page, section.clone()));
        return Vec::from_iter((!is_listing(page, &section)).then_some(Err((line, message))));
    }
    let line = |index: usize| Line {
        text: page.line(index).into(),
        index: index as u32,
        is_prompt: false,
    };
    let lines: Vec<Line> = section.clone().map(line).collect();
    let Some(game) = likeliest(&lines, judges) else {
        return Vec::new();
    };
    match rematches(&game, &lines) {
        Some(several) => several.into_iter().map(Ok).collect(),
        None if game.findings.fit.binding.is_understood || opens(&game, &lines) => vec![Ok(game)],
        None if game.record.dialogue.moves() >= SURELY_A_GAME && !is_listing(page, &section) => {
            vec![Err(unrecognised(page, section))]
        }
        None => Vec::new(),
    }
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
fn sections(page: &Page) -> impl Iterator<Item = Range<usize>> {
    /// An opening prompt that comes again this soon was refused its answer.
    const ASKED_AGAIN: usize = 2;
    let (mut start, mut opening) = (0, None);
    let ended_at = move |index: usize| {
        if index == page.len() {
            return Some(start..index);
        }
        let line = page.line(index);
        if is_shell_prompt(line) || line.starts_with("==> ") && line.trim_end().ends_with(" <==") {
            opening = None;
            return Some(std::mem::replace(&mut start, index + 1)..index);
        }
        let opens_again = opened_game(line).is_some()
            && opening
                .replace(index)
                .is_some_and(|before| index - before > ASKED_AGAIN);
        opens_again.then(|| std::mem::replace(&mut start, index)..index)
    };
    (0..=page.len())
        .filter_map(ended_at)
        .filter(|section| !section.is_empty())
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
