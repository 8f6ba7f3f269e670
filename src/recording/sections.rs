//! Cutting a page into games.

use std::borrow::Cow;
use std::ops::Range;

use arbitro_games::{Dialogue, GAMES, text};

use super::live::cut_traceback;
use super::{Judges, Page, Unreadable};
use crate::judge::Judge;

/// A section with telltales of this weight and no game in it is a game that could not be read.
const SURELY_A_GAME: u32 = 6;
/// With telltales of this weight, whatever looks typed is taken for a game.
const LIKELY_A_GAME: u32 = 3;
/// Shorter lines are not tried as the first of a game.
const SHORTEST_OPENING: usize = 21;

pub(super) fn games<'j>(
    page: &Page,
    judges: &'j Judges,
) -> Vec<Result<(Cow<'j, Judge>, Dialogue), Unreadable>> {
    let mut games = Vec::new();
    let first_line = |section: Range<usize>| {
        page.file_line(
            section.clone().find(|index| !page.line(*index).trim().is_empty()).unwrap_or(section.start),
        )
    };
    let unreadable = |section| {
        let message = text!(
            "No se reconoce ninguna partida. Tiene que verse lo que se escribió; si es así, indica el juego con --game.",
            "No game can be recognised. What was typed must show; if it does, name the game with --game."
        );
        Err((first_line(section), message))
    };
    for section in sections(page) {
        let ranking = judges.detector.rank(page.stretch(section.clone()));
        let candidates = ranking.iter().map(|(index, weight)| (judges.at(*index), *weight));
        let mut candidates =
            candidates.filter(|(judge, _)| judges.only.is_none_or(|only| only == judge.game.info().id));
        match candidates
            .find_map(|(judge, weight)| Some((judge, dialogues(page, section.clone(), judge, weight)?)))
        {
            Some((judge, dialogues)) => {
                games.extend(dialogues.into_iter().map(|dialogue| Ok((Cow::Borrowed(judge), dialogue))))
            }
            None if ranking[0].1 >= SURELY_A_GAME && section.len() > 3 && !is_listing(page, &section) => {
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

fn dialogues(page: &Page, section: Range<usize>, judge: &Judge, weight: u32) -> Option<Vec<Dialogue>> {
    let lines: Vec<_> =
        section.map(|index| judge.vocabulary.line(page.line(index).into(), index as u32)).collect();
    let cuts = judge.game.cuts(&lines, &judge.options);
    let has_only_begun = || {
        lines.iter().filter(|line| !line.is_blank()).count() <= 3
            && lines.iter().any(|line| line.text.trim_start().starts_with(judge.game.info().first_words))
    };
    if cuts.is_empty() && !has_only_begun() {
        return None;
    }
    let mut dialogues = Dialogue::assemble(lines, &cuts);
    dialogues.iter_mut().for_each(cut_traceback);
    // With no word of the game in sight, lines that merely look typed are not enough.
    let is_telling = |dialogue: &Dialogue| {
        let trial =
            judge.trial(&*judge.game.read(dialogue, &judge.options), &judge.readings[0], Default::default());
        !trial.reached.is_empty()
            || trial
                .findings
                .iter()
                .any(|finding| dialogue.turns.iter().all(|turn| turn.typed.place != finding.place))
    };
    (weight >= LIKELY_A_GAME || dialogues.iter().any(is_telling)).then_some(dialogues)
}

/// The stretches between shell prompts, replay headers, and the first lines of different games.
fn sections(page: &Page) -> Vec<Range<usize>> {
    let (mut sections, mut start, mut game) = (Vec::new(), 0, None);
    for index in 0..page.len() {
        let line = page.line(index);
        if is_shell_prompt(line) || line.starts_with("==> ") && line.trim_end().ends_with(" <==") {
            sections.push(start..index);
            (start, game) = (index + 1, None);
        } else if let Some(opened) = GAMES.iter().position(|game| {
            line.len() >= SHORTEST_OPENING && line.trim_ascii_start().starts_with(game.info().first_words)
        }) && game.replace(opened).is_some_and(|before| before != opened)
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
    let command = section.start.checked_sub(1).map_or("", |index| page.line(index));
    command
        .split_whitespace()
        .any(|word| ["cat", "ls", "dir", "type", "less", "more", "nano", "vim", "git"].contains(&word))
}

fn is_shell_prompt(line: &str) -> bool {
    let line = line.trim_ascii_start();
    let Some(sign) = line.bytes().position(|byte| matches!(byte, b'$' | b'#' | b'%' | b'>')) else {
        return line.starts_with("➜  ");
    };
    let (before, after) = (&line[..sign], &line[sign + 1..]);
    let is_windows = before.trim_start_matches("PS ").get(1..3) == Some(":\\") || before.starts_with("PS /");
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
