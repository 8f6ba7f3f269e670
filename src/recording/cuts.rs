//! Telling, in a plain recording, which lines were typed.
//!
//! Lines that end in something like a move are grouped by what stands before it. Some groups are
//! prompts and some are output, and the choice that lets the game bind best is taken.

use std::borrow::Cow;
use std::collections::BTreeMap;

use arbitro_base::Terms;

use super::leads::leads;
use super::live::cut_traceback;
use super::{Beginning, Recorded};
use crate::dialogue::{Dialogue, Line, Step};
use crate::judge::{Judge, Record};

/// The signs that may end a prompt, the likeliest first.
const PROMPT_ENDS: [char; 6] = [':', '?', '>', ')', ']', '='];
/// How many groups are tried as output instead of prompts.
const MOST_DOUBTED_GROUPS: usize = 8;

/// Where something was typed.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Cut {
    /// The position of its line, or none if it came before the recording.
    pub line: Option<usize>,
    pub start: usize,
    /// None if it is not shown.
    pub text: Option<String>,
}

impl Cut {
    pub fn at(lines: &[Line], line: usize, start: usize) -> Cut {
        let rest = &lines[line].text[start..];
        let is_hidden = rest.trim().is_empty()
            || rest.trim().len() > 1 && rest.trim().chars().all(|sign| sign == '*');
        let start = start
            + rest
                .chars()
                .next()
                .filter(|gap| gap.is_whitespace())
                .map_or(0, char::len_utf8);
        Cut {
            line: Some(line),
            start,
            text: (!is_hidden).then(|| lines[line].text[start..].into()),
        }
    }
}

/// The bytes at which typed text may begin.
pub(super) fn prompt_ends(text: &str) -> impl Iterator<Item = usize> {
    PROMPT_ENDS
        .into_iter()
        .flat_map(|sign| text.match_indices(sign).map(|(at, _)| at + 1).take(4))
}

/// The lines with one prompt.
#[derive(Default)]
struct Group {
    cuts: Vec<Cut>,
    moves: usize,
    is_own: bool,
}

fn groups(judge: &Judge, lines: &[Line]) -> Vec<Group> {
    let is_move = |text: &str| judge.game.looks_like_move(text.trim(), &judge.options);
    let key = |prompt: &str| {
        prompt
            .trim()
            .replace(|digit: char| digit.is_ascii_digit(), "")
    };
    let mut groups: BTreeMap<String, Group> = BTreeMap::new();
    let mut own: BTreeMap<String, bool> = BTreeMap::new();
    for line in lines {
        for (prompt, rest) in prompt_ends(&line.text).map(|end| line.text.split_at(end)) {
            let is_own = *own.entry(key(prompt)).or_insert_with(|| {
                judge
                    .house()
                    .prompts
                    .contains(&judge.reader.line(prompt, &Terms::default()).shape)
            });
            if is_own || is_move(rest) {
                groups.entry(key(prompt)).or_default().is_own = is_own;
                break;
            }
        }
    }
    let is_bare = |line: &Line| {
        is_move(&line.text) && (line.text.trim().len() > 1 || !line.text.starts_with(' '))
    };
    // A prompt may end in no sign at all.
    let needs_no_sign = groups.is_empty() && !lines.iter().any(is_bare);
    for (position, line) in lines.iter().enumerate() {
        let unsigned = || {
            line.text
                .trim_end()
                .rmatch_indices(' ')
                .take(2)
                .map(|(at, _)| at)
                .filter(|at| needs_no_sign && is_move(&line.text[*at..]))
                .last()
        };
        let end = prompt_ends(&line.text).find(|end| groups.contains_key(&key(&line.text[..*end])));
        let Some(end) = end.or(is_bare(line).then_some(0)).or_else(unsigned) else {
            continue;
        };
        let (group, cut) = (
            groups.entry(key(&line.text[..end])).or_default(),
            Cut::at(lines, position, end),
        );
        if cut.text.is_some() || lines.get(position + 1).is_some_and(|next| !is_bare(next)) {
            group.moves += usize::from(
                is_move(&line.text[end..]) || line.text[end..].trim().chars().count() == 1,
            );
            group.cuts.push(cut);
        }
    }
    let mut groups: Vec<Group> = groups
        .into_values()
        .filter(|group| {
            !group.cuts.is_empty() && (group.is_own || 2 * group.moves >= group.cuts.len())
        })
        .collect();
    // Where others show what was typed, nothing after the prompt is an empty line.
    for group in groups.iter_mut().filter(|group| group.moves > 0) {
        group
            .cuts
            .iter_mut()
            .for_each(|cut| _ = cut.text.get_or_insert_default());
    }
    groups
}

/// The cuts of some groups, and the lines that only their neighbours show to be typed.
fn cuts_of(groups: &[&Group], lines: &[Line]) -> Vec<Cut> {
    let mut cuts: BTreeMap<usize, Cut> = groups
        .iter()
        .flat_map(|group| &group.cuts)
        .map(|cut| (cut.line.unwrap_or(0), cut.clone()))
        .collect();
    let has_bare_moves = cuts.values().any(|cut| cut.start == 0);
    let mut last: Option<&str> = None;
    for (position, line) in lines
        .iter()
        .enumerate()
        .filter(|(_, line)| !line.is_blank())
    {
        let start = prompt_ends(&line.text).next().unwrap_or(0);
        let is_word = line.text[start..].trim().chars().all(char::is_alphabetic)
            && !line.text[start..].trim().is_empty();
        let is_quoted = || {
            lines.get(position + 1).is_some_and(|next| {
                next.text.len() > line.text.len()
                    && next.text.ends_with(&format!(": {}", line.text.trim()))
            })
        };
        // A sign asks to type a word, and a complaint quotes the line that it refuses.
        let start = if last == Some("*") && is_word {
            Some(start)
        } else {
            (has_bare_moves && last.is_some() && is_quoted()).then_some(0)
        };
        if let Some(start) = start {
            cuts.entry(position)
                .or_insert_with(|| Cut::at(lines, position, start));
        }
        last = cuts
            .get(&position)
            .map(|cut| line.text[cut.start..].trim())
            .or(last);
    }
    cuts.into_values().collect()
}

fn assemble(judge: &Judge, lines: &[Line], cuts: &[Cut]) -> Dialogue {
    let (mut dialogue, mut cuts) = (Dialogue::default(), cuts.iter().peekable());
    while let Some(cut) = cuts.next_if(|cut| cut.line.is_none()) {
        dialogue.steps.push(Step {
            typed: cut.text.clone(),
            spot: lines[0].spot(0, 0),
            ..Step::default()
        });
    }
    for (position, line) in lines.iter().enumerate() {
        let Some(cut) = cuts.next_if(|cut| cut.line == Some(position)) else {
            let asks_name = |end: &usize| {
                judge
                    .reader
                    .line(&line.text[..*end], &Terms::default())
                    .has_cue("name")
            };
            let name = prompt_ends(&line.text)
                .next()
                .filter(|_| dialogue.moves() < 8)
                .filter(asks_name);
            dialogue
                .latest_mut()
                .asides
                .extend(name.map(|end| line.text[end..].trim().into()));
            dialogue.latest_mut().lines.push(line.clone());
            continue;
        };
        let prompt = Line {
            text: line.text[..cut.start].into(),
            index: line.index,
            is_prompt: true,
        };
        dialogue
            .latest_mut()
            .lines
            .extend((!prompt.is_blank()).then_some(prompt));
        dialogue.steps.push(Step {
            typed: cut.text.clone(),
            spot: line.spot(cut.start, line.text.len()),
            ..Step::default()
        });
    }
    if let Some(last) = dialogue.latest_mut().lines.last_mut() {
        last.is_prompt = last.text.trim_end().ends_with([':', '?', '>']);
    }
    cut_traceback(&mut dialogue);
    dialogue
}

/// Some lines read as one game, in the way that binds best. None if they cannot begin one.
pub(super) fn game<'j>(judge: &'j Judge, lines: &[Line]) -> Option<Recorded<'j>> {
    let groups = groups(judge, lines);
    let all: Vec<&Group> = groups.iter().collect();
    let mut doubted: Vec<usize> = (0..groups.len())
        .filter(|at| !groups[*at].is_own && groups.len() > 1)
        .collect();
    doubted.sort_by_key(|at| groups[*at].cuts.len());
    doubted.truncate(MOST_DOUBTED_GROUPS);
    let read = |chosen: &[&Group]| {
        let cuts = cuts_of(chosen, lines);
        let mut best: Option<(_, bool, Record, Beginning)> = None;
        for (cuts, beginning) in leads(judge, lines, cuts) {
            let record = judge.record(assemble(judge, lines, &cuts));
            let fit = judge.fairest_fit(&[&record]);
            let (hits, lapses) = (
                fit.binding.hits.iter().filter(|hit| hit.is_telling).count(),
                fit.binding.lapses.len(),
            );
            // A lead that is in plain sight is not traded for one that hides a mistake.
            let rank = (
                fit.binding.is_understood,
                beginning == Beginning::Shown || lapses == 0,
                hits as i64 - 2 * lapses as i64,
            );
            let is_settled = fit.binding.is_understood && lapses == 0 && hits > 0;
            if best.as_ref().is_none_or(|(known, ..)| rank > *known) {
                best = Some((rank, is_settled, record, beginning));
            }
            if is_settled {
                break;
            }
        }
        best
    };
    let (mut chosen, mut best) = (all, read(&groups.iter().collect::<Vec<_>>()));
    for dropped in doubted {
        if best.as_ref().is_some_and(|(_, is_settled, ..)| *is_settled) {
            break;
        }
        let others: Vec<&Group> = chosen
            .iter()
            .copied()
            .filter(|group| !std::ptr::eq(*group, &groups[dropped]))
            .collect();
        if let Some(other) = read(&others).filter(|other| {
            best.as_ref()
                .is_none_or(|best| other.0 > best.0 && other.3 != Beginning::Missing)
        }) {
            (chosen, best) = (others, Some(other));
        }
    }
    let (_, _, record, beginning) = best?;
    Some(Recorded {
        judge: Cow::Borrowed(judge),
        findings: judge.weigh(&[&record]),
        record,
        beginning,
    })
}
