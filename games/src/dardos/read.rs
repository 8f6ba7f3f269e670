//! What a dialogue of darts claims: the players and their scores.
//!
//! A program may print many numbers beside a player's name. The score is told from the others by
//! its slot, which is the line's words and the number's position there: the slot that most often
//! holds the right score is the scoreboard's, and from then on it alone is believed.

use alloc::collections::BTreeMap;
use core::ops::{Range, RangeInclusive};

use super::names::{Mention, Names};
use super::rules::{Board, Rules, Throw};
use crate::prelude::*;
use crate::reading::cues::*;
use crate::reading::lines::Shape;
use crate::reading::tokens::Token;
use crate::reading::vocabulary::{Cues, Lexicon};
use crate::{Dialogue, Line, Place};

pub(super) const TIE: Cues = own(0);
pub(super) const POINTS: Cues = own(1);
pub(super) const BULL: Cues = own(2);

pub(super) static LEXICON: Lexicon = &[
    (MOVE, "dardo dardos lanzamiento* lanza lance tiro tiros tirada* throw* dart darts"),
    (TIE, "empat* tablas tie draw"),
    (POINTS, "punto* puntaje* puntuacion* pts marcador total score* points"),
    (BULL, "bull null single double"),
    (ERROR, "incorrect* rango desconocid* reconoc* inexistente"),
];

pub(super) static LABELS: &[(&str, Cues)] = &[("win", WIN), ("tie", TIE), ("error", ERROR)];

/// Where a number stands: what kind of line, how many numbers follow the name there, and which it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    shape: Shape,
    in_prompt: bool,
    numbers: usize,
    position: usize,
}

/// A number given beside a player's name.
#[derive(Clone, Copy, Debug)]
pub(super) struct Claim {
    /// The turn in whose reply it stands.
    turn: usize,
    player: Option<usize>,
    slot: Slot,
    in_prompt: bool,
    pub value: i64,
    pub place: Place,
}

impl Claim {
    fn new(turn: usize, mention: &Mention, line: &Line, slot: Slot, (at, value): (usize, i64)) -> Claim {
        let player = match mention.fits {
            [true, true] => mention.marked.then_some(1),
            [_, second] => Some(usize::from(second)),
        };
        let mut place = line.place(&line.tokens[at]);
        place.start = if value < 0 { line.tokens[at - 1].start } else { place.start };
        Claim { turn, player, slot, in_prompt: slot.in_prompt, value, place }
    }
}

pub(super) struct Reading<'a> {
    pub dialogue: &'a Dialogue,
    /// The players, and the turn that names the last of them.
    pub players: Option<(Names, usize)>,
    claims: Vec<Claim>,
    scoreboard: Option<Slot>,
    /// Whether the second player's nickname carries its 2.
    marks_clash: bool,
}

impl<'a> Reading<'a> {
    pub fn new(dialogue: &'a Dialogue, rules: &Rules) -> Reading<'a> {
        let players = typed_names(dialogue);
        let mut reading =
            Reading { dialogue, players: None, claims: Vec::new(), scoreboard: None, marks_clash: false };
        if let Some((names, named_at)) = &players {
            reading.collect_claims(names, *named_at);
            reading.scoreboard = reading.find_scoreboard(*named_at, rules);
        }
        Reading { players, ..reading }
    }

    fn collect_claims(&mut self, names: &Names, named_at: usize) {
        let (mut mentions, mut heading) = (Vec::new(), None);
        for (turn, reply) in self.dialogue.turns.iter().map(|turn| &turn.reply).enumerate().skip(named_at) {
            let first_claim = self.claims.len();
            for (at, line) in reply.iter().enumerate().filter(|(_, line)| !line.is_blank()) {
                names.mentions(line, &mut mentions);
                self.marks_clash |= mentions.iter().any(|mention| mention.marked);
                let below = reply[at + 1..]
                    .iter()
                    .take(2)
                    .find(|line| line.tokens.iter().any(|t| t.sign().is_none()));
                let below = below.filter(|line| {
                    !line.tokens.iter().any(|token| names.begins_one(token)) && !line.has(MOVE)
                });
                if mentions.len() == 2 && !has_score(line) && !line.is_prompt && line.words().count() <= 6 {
                    heading = Some((line, mentions.clone()));
                } else if let Some((heading, columns)) =
                    heading.as_ref().filter(|_| mentions.is_empty() && !line.is_prompt)
                {
                    claims_of_row(line, heading, columns, turn, &mut self.claims);
                }
                claims_of(line, below.filter(|_| mentions.len() == 1), &mentions, turn, &mut self.claims);
            }
            // Where two nicknames are alike, a marked second one leaves the plain one to the first player.
            // Otherwise only their order tells them apart.
            let thrower = (turn - named_at + 5) % 6 / 3;
            let mut unowned: Vec<_> = self.claims[first_claim..]
                .iter_mut()
                .filter(|c| c.player.is_none() && !c.in_prompt)
                .collect();
            let count = unowned.len();
            for (index, claim) in unowned.iter_mut().enumerate() {
                let by_order = if count == 1 { thrower } else { (index + count) % 2 };
                claim.player = Some(if self.marks_clash { 0 } else { by_order });
            }
        }
    }

    fn find_scoreboard(&self, named_at: usize, rules: &Rules) -> Option<Slot> {
        let first = self.claims.first()?.slot;
        if self.claims.iter().all(|claim| claim.slot == first) {
            return Some(first);
        }
        let mut board = Board::new(rules);
        // For each slot, the rounds in which it is right, and whether it shows the starting score.
        let mut votes: BTreeMap<Slot, (usize, bool)> = BTreeMap::new();
        for claim in self
            .among(named_at..=named_at)
            .iter()
            .filter(|claim| claim.value == rules.start && !claim.in_prompt)
        {
            votes.entry(claim.slot).or_default().1 = true;
        }
        let mut turn_ends = [0; 2];
        for (index, turn) in self.dialogue.turns.iter().enumerate().skip(named_at + 1) {
            let step = board.enter(rules, &turn.typed.normal());
            if let Some(ended) = step.turn {
                turn_ends[ended.player] = index;
            }
            for player in (0..2).filter(|_| step.ends_round) {
                let window = self.among(turn_ends[player].max(turn_ends[0])..=index).iter();
                let mut right: Vec<Slot> = window
                    .filter(|c| c.player == Some(player) && c.value == board.scores[player])
                    .map(|c| c.slot)
                    .collect();
                right.sort_unstable();
                right.dedup();
                right.into_iter().for_each(|slot| votes.entry(slot).or_default().0 += 1);
            }
            if board.is_over() {
                break;
            }
        }
        // The line that showed the starting scores is the scoreboard unless another is right twice as often.
        let most = votes.values().map(|(right, _)| *right).max().unwrap_or(0);
        let merit = |slot: &Slot, (right, opens): (usize, bool)| {
            (opens && 2 * right > most, right, opens, slot.shape == Shape::WORDLESS)
        };
        votes.into_iter().max_by_key(|(slot, votes)| merit(slot, *votes)).map(|(slot, _)| slot)
    }

    fn among(&self, turns: RangeInclusive<usize>) -> &[Claim] {
        let start = self.claims.partition_point(|claim| claim.turn < *turns.start());
        let end = self.claims.partition_point(|claim| claim.turn <= *turns.end());
        &self.claims[start..end.max(start)]
    }

    /// The score shown for `player` in the replies of `turns`. Where the scoreboard's own line is not
    /// there, any number beside the name that `fits` will do.
    pub fn score(
        &self,
        player: usize,
        turns: RangeInclusive<usize>,
        fits: impl Fn(i64) -> bool,
    ) -> Option<Claim> {
        let own = self.among(turns).iter().rev().filter(|claim| claim.player == Some(player));
        let on_scoreboard = own.clone().find(|claim| self.is_scoreboard(claim));
        on_scoreboard
            .or_else(|| own.clone().find(|claim| fits(claim.value)))
            .or_else(|| own.clone().find(|claim| !claim.in_prompt))
            .copied()
    }

    /// Where the first scoreboard reads `MAR2501`, after which no score can be told from the mark.
    pub fn mark_joined_to_score(&self, named_at: usize, rules: &Rules) -> Option<Place> {
        let joined = 2 * 10i64.pow(rules.start.ilog10() + 1) + rules.start;
        self.among(named_at..=named_at).iter().find(|claim| claim.value == joined).map(|claim| claim.place)
    }

    pub fn is_scoreboard(&self, claim: &Claim) -> bool {
        Some(claim.slot) == self.scoreboard
    }

    /// Whether `line`, in the reply of `turn`, is a line of the scoreboard.
    pub fn shows_score(&self, turn: usize, line: &Line) -> bool {
        let claims = self.among(turn..=turn);
        let on_line = claims[claims.partition_point(|claim| claim.place.line < line.index)..].iter();
        on_line.take_while(|claim| claim.place.line == line.index).any(|claim| self.is_scoreboard(claim))
    }

    /// Whom a mention in a winning line could mean.
    pub fn could_be(&self, names: &Names, line: &Line, mention: &Mention) -> [bool; 2] {
        match mention.fits {
            [true, true] if mention.marked => [false, true],
            [true, true] if self.marks_clash && !names.is_whole(1, &line.tokens[mention.first]) => {
                [true, false]
            }
            fits => fits,
        }
    }
}

/// Whether a line has a number of two digits or more, as the first scoreboard does.
pub(super) fn has_score(line: &Line) -> bool {
    line.tokens.iter().any(|token| token.is_number() && token.len() > 1)
}

/// The two names, typed on one line or on two. Lines that the program refused come before them.
fn typed_names(dialogue: &Dialogue) -> Option<(Names, usize)> {
    let mut lone: Option<String> = None;
    for (index, turn) in dialogue.turns.iter().enumerate() {
        let text = turn.typed.normal();
        if index > 0 && Throw::parse(&text).is_some() {
            break;
        }
        let shows_board = turn.reply.iter().any(|line| !line.is_prompt && has_score(line));
        let asks_again = !shows_board && turn.reply.iter().any(|line| line.has(NAME));
        let mut words = text.split_whitespace().map(String::from);
        match (words.next(), words.next(), lone.take()) {
            (Some(first), Some(second), _) if words.next().is_none() || !asks_again => {
                return Some((Names::new([first, second], &turn.reply), index));
            }
            (Some(second), None, Some(first)) if !asks_again => {
                return Some((Names::new([first, second], &turn.reply), index));
            }
            (only, None, _) => lone = only,
            _ => {}
        }
    }
    None
}

/// The numbers in `tokens` that could be scores, with their positions.
fn scores(tokens: &[Token], range: Range<usize>) -> impl Iterator<Item = (usize, i64)> + Clone {
    range.filter_map(move |at| {
        let value = i64::try_from(tokens[at].number()?).unwrap_or(i64::MAX);
        let before = at.checked_sub(1).map(|at| &tokens[at]);
        let numbers_something = before
            .is_some_and(|word| word.has(PLAYER | TURN | MOVE) || word.is_sign("#/") && tokens[at].glued)
            && value < 100;
        let is_ordinal =
            tokens.get(at + 1).is_some_and(|next| next.is_sign("º°ª") || next.has(MOVE) && value <= 3);
        let is_negative = tokens[at].glued
            && before.is_some_and(|sign| {
                sign.is_sign("-−") && (!sign.glued || at >= 2 && tokens[at - 2].is_sign(":=("))
            });
        (!numbers_something && !is_ordinal).then_some((at, if is_negative { -value } else { value }))
    })
}

/// Reads a row of a table whose `heading` names both players, by the order of its cells or, where
/// the two have different numbers of them, by what stands under each name.
fn claims_of_row(row: &Line, heading: &Line, columns: &[Mention], turn: usize, claims: &mut Vec<Claim>) {
    let numbers: Vec<(usize, i64)> = scores(&row.tokens, 0..row.tokens.len()).collect();
    if numbers.len() < 2 || row.words().count() > 2 || row.has(MOVE) {
        return;
    }
    let slot = Slot { shape: row.shape(), in_prompt: false, numbers: 1, position: 0 };
    for (index, column) in columns.iter().enumerate() {
        let name = &heading.tokens[column.first];
        let cell = match numbers.len() {
            2 => numbers.get(index),
            count if count == heading.words().count() => {
                numbers.get(heading.words().take_while(|word| word.start < name.start).count())
            }
            _ => numbers.iter().min_by_key(|(at, _)| row.tokens[*at].end.abs_diff(name.end)),
        };
        claims.extend(cell.map(|cell| Claim::new(turn, column, row, slot, *cell)));
    }
}

/// Pairs the names of a line with its numbers, or with those of the line `below` if it has none.
fn claims_of(line: &Line, below: Option<&Line>, mentions: &[Mention], turn: usize, claims: &mut Vec<Claim>) {
    let (Some(first), Some(last)) = (mentions.first(), mentions.last()) else { return };
    let tokens = &line.tokens;
    let is_name =
        |at: usize| mentions.get(mentions.partition_point(|m| m.last < at)).is_some_and(|m| m.first <= at);
    let shape = Shape::of(tokens.iter().enumerate().filter(|(at, _)| !is_name(*at)).map(|(_, token)| token));
    let only = Slot { shape, in_prompt: line.is_prompt, numbers: 1, position: 0 };
    let mut claim = |mention: &Mention, source: &Line, slot, number| {
        claims.push(Claim::new(turn, mention, source, slot, number))
    };
    let between = scores(tokens, first.last + 1..last.first);
    let after_last = scores(tokens, last.last + 1..tokens.len());
    let has_before = scores(tokens, 0..last.first).any(|(at, _)| !is_name(at));
    let has_after = after_last.clone().next().is_some();
    if mentions.len() == 2
        && !has_before
        && after_last.clone().count() == 2
        && (first.fits != last.fits || last.marked)
    {
        mentions.iter().zip(after_last).for_each(|(mention, number)| claim(mention, line, only, number));
    } else if mentions.len() == 2
        && !has_after
        && between.clone().count() == 2
        && scores(tokens, 0..first.first).next().is_none()
    {
        // As in football: `CRI 334 - 376 VAL`.
        mentions.iter().zip(between).for_each(|(mention, number)| claim(mention, line, only, number));
    } else if has_after || has_before {
        let numbers_lead = !has_after && scores(tokens, 0..first.first).next().is_some();
        for (index, mention) in mentions.iter().enumerate() {
            let stretch = match numbers_lead {
                true => index.checked_sub(1).map_or(0, |before| mentions[before].last + 1)..mention.first,
                false => mention.last + 1..mentions.get(index + 1).map_or(tokens.len(), |next| next.first),
            };
            let numbers = scores(tokens, stretch.clone()).count();
            scores(tokens, stretch).enumerate().for_each(|(position, number)| {
                claim(mention, line, Slot { numbers, position, ..only }, number)
            });
        }
    } else if let Some(below) = below.filter(|_| !line.has(WIN | MOVE)) {
        let numbers = scores(&below.tokens, 0..below.tokens.len());
        if numbers.clone().count() == mentions.len() {
            mentions.iter().zip(numbers).for_each(|(mention, number)| claim(mention, below, only, number));
        }
    }
}
