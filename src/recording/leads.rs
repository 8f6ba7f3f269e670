//! The lines that begin a recorded game, such as names or a secret, which do not look like moves.

use arbitro_base::{Terms, fold_letter};

use super::Beginning;
use super::cuts::{Cut, prompt_ends};
use crate::dialogue::Line;
use crate::judge::Judge;
use crate::read::mask;

/// How many lines before the first move are tried as its lead.
const MOST_CANDIDATES: usize = 10;

/// `cuts` with each lead that the game can have had, the likeliest first.
pub(super) fn leads(
    judge: &Judge,
    lines: &[Line],
    mut cuts: Vec<Cut>,
) -> Vec<(Vec<Cut>, Beginning)> {
    let prompt = |cut: &Cut| {
        judge
            .reader
            .line(
                &lines[cut.line.unwrap_or(0)].text[..cut.start],
                &Terms::default(),
            )
            .shape
    };
    let (house, first) = (judge.house(), cuts.first().map(prompt).unwrap_or(0));
    let lead_lines = |cuts: &[Cut]| {
        let typed: Vec<Option<&str>> = cuts
            .iter()
            .map(|cut| cut.text.as_deref().map(str::trim))
            .collect();
        judge
            .game
            .starts(&typed, &judge.options)
            .first()
            .map(|start| start.lead_lines)
    };
    if cuts.is_empty() || house.openers.contains(&first) && lead_lines(&cuts).is_some() {
        return vec![(cuts, Beginning::Shown)];
    }
    let is_midway = house.prompts.contains(&first) && !house.openers.contains(&first);
    let hidden = cuts
        .first()
        .filter(|cut| cut.text.is_none() && house.openers.contains(&first))
        .cloned();
    cuts.drain(..usize::from(hidden.is_some()));
    let candidate = |line: usize| {
        let cut = Cut::at(
            lines,
            line,
            prompt_ends(&lines[line].text).next().unwrap_or(0),
        );
        let is_short = |text: &str| {
            (1..=2).contains(&text.split_whitespace().count())
                && [char::is_alphabetic, char::is_numeric]
                    .iter()
                    .any(|is| text.split_whitespace().all(|word| word.chars().all(is)))
        };
        cut.text
            .as_deref()
            .map_or(cut.start > 0, is_short)
            .then_some(cut)
    };
    // What is printed again after the first move is part of the board, and asks nothing.
    let line_of = |move_number: usize| cuts.get(move_number).and_then(|cut| cut.line);
    let first_reply = &lines[line_of(0).unwrap_or(lines.len())..line_of(1).unwrap_or(lines.len())];
    let is_board = |cut: &Cut| {
        let label = lines[cut.line.unwrap_or(0)].text[..cut.start].trim_end();
        is_midway
            && !label.is_empty()
            && first_reply.iter().any(|line| line.text.starts_with(label))
    };
    let before: Vec<Cut> = (0..line_of(0).unwrap_or(0))
        .filter_map(candidate)
        .filter(|cut| !is_board(cut))
        .take(MOST_CANDIDATES)
        .collect();
    let mut shown: Vec<Vec<Cut>> = before
        .windows(1)
        .chain(before.windows(2))
        .map(<[Cut]>::to_vec)
        .collect();
    // A count of players may be followed by a hidden secret for each.
    let unseen_from = |at: usize| {
        before[at..]
            .iter()
            .filter(|cut| cut.text.is_none())
            .cloned()
    };
    shown.extend((0..before.len()).map(|at| {
        [before[at].clone()]
            .into_iter()
            .chain(unseen_from(at + 1))
            .collect()
    }));
    shown.sort_by_key(|lead| lead.iter().any(|cut| cut.start == 0));
    shown.insert(0, Vec::new());
    let unseen = |text: Option<String>| Cut {
        text,
        ..hidden.clone().unwrap_or(Cut {
            line: None,
            start: 0,
            text: None,
        })
    };
    let inferred = masked_words(lines, &cuts)
        .into_iter()
        .map(|word| (vec![unseen(Some(word))], Beginning::Inferred));
    let shown = shown.into_iter().map(|lead| {
        let is_missing = is_midway && lead.is_empty() && judge.game.info().draws_secret();
        (
            lead,
            if is_missing {
                Beginning::Missing
            } else {
                Beginning::Shown
            },
        )
    });
    let mut leads: Vec<(Vec<Cut>, Beginning)> = Vec::new();
    for (lead, beginning) in shown
        .chain(inferred)
        .chain([(vec![unseen(None); 2], Beginning::Missing)])
    {
        let all = [lead.as_slice(), &cuts].concat();
        let skips_own_lead = lead.is_empty()
            && beginning == Beginning::Shown
            && is_midway
            && house.for_moves.contains(&first);
        if lead_lines(&all) == Some(lead.len())
            && !skips_own_lead
            && leads.iter().all(|(known, _)| *known != all)
        {
            leads.push((all, beginning));
        }
    }
    leads
}

/// What a word that was typed unseen may be: one that is spelt out later, or else what its masks show.
fn masked_words(lines: &[Line], cuts: &[Cut]) -> Vec<String> {
    /// A letter that is never revealed.
    const UNKNOWN: char = 'a';
    let letter = |cut: &Cut| {
        cut.text
            .as_deref()
            .map(str::trim)
            .filter(|text| text.chars().count() == 1)?
            .chars()
            .next()
            .map(fold_letter)
    };
    let mut length = None;
    let mut masks: Vec<(Vec<Option<char>>, Option<char>)> = Vec::new();
    for (position, line) in lines
        .iter()
        .enumerate()
        .filter(|_| cuts.iter().any(|cut| letter(cut).is_some()))
    {
        let typed = &cuts[..cuts.partition_point(|cut| cut.line < Some(position))];
        let text = line.text.rsplit(':').next().unwrap_or_default();
        for hiding in mask::hiding_signs(text)
            .into_iter()
            .filter(|sign| "*_-.?#".contains(*sign))
        {
            let cells: Vec<Option<char>> = mask::cells(text, hiding)
                .into_iter()
                .map(|(cell, _)| cell)
                .collect();
            let is_mask = cells.len() >= 3
                && cells
                    .iter()
                    .flatten()
                    .all(|shown| typed.iter().any(|cut| letter(cut) == Some(*shown)));
            let is_mask =
                is_mask && (text.len() < line.text.len() || cells.iter().any(Option::is_some));
            length = length.or(is_mask.then_some(cells.len()));
            masks.extend(
                length
                    .is_some()
                    .then(|| (cells, typed.last().and_then(letter))),
            );
        }
    }
    let Some(length) = length else {
        return Vec::new();
    };
    let revealed = |at: usize| {
        masks.iter().find_map(|(cells, just_typed)| {
            cells
                .get(at)
                .copied()
                .flatten()
                .filter(|shown| Some(*shown) == *just_typed)
        })
    };
    let last_words = lines
        .iter()
        .rev()
        .filter(|line| !line.is_blank())
        .take(3)
        .flat_map(|line| {
            line.text
                .rsplit(|sign: char| !sign.is_alphabetic())
                .find(|word| !word.is_empty())
        });
    let spelt = cuts
        .last()
        .and_then(|cut| cut.text.as_deref().map(str::trim))
        .into_iter()
        .chain(last_words)
        .filter(|word| word.chars().count() == length);
    spelt
        .map(String::from)
        .chain([(0..length)
            .map(|at| revealed(at).unwrap_or(UNKNOWN))
            .collect()])
        .collect()
}
