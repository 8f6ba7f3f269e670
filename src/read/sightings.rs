//! The addresses of each number and each name in a reply.
//!
//! A value has many: its line's shape, the words beside it, the nearest player, its rank. The binder
//! keeps those that follow a fact, so none of them has to be the right one.

use super::key::{Key, KeyMap, join, key_of};
use super::tokens::{Kind, Token};
use super::{Row, Step};
use crate::dialogue::Spot;

/// How many words away from its value a word of the vocabulary may be.
const FARTHEST_LABEL: usize = 4;

/// How firmly an address holds on to one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grip {
    /// How often a sign or a word comes.
    Count,
    /// By what is beside it, or by its rank.
    Loose,
    /// By the shape of its line.
    Firm,
    /// By a line of the assignment, or by a teacher's label.
    Own,
}

#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub address: Key,
    pub grip: Grip,
    pub value: i64,
    pub spot: Spot,
    /// The position of its line in the reply.
    pub row: usize,
    /// Whether nothing else in the reply has that address.
    pub is_alone: bool,
}

/// The address of the last value that has a label of this kind.
pub fn labelled(kind: &str) -> Key {
    join(key_of(kind), 0)
}

/// Keeps the first and the last value at each address, since a history repeats its lines.
#[derive(Default)]
struct Ends(KeyMap<[Sighting; 2]>);

impl Ends {
    fn add(&mut self, sighting: Sighting) {
        self.0
            .entry(sighting.address)
            .and_modify(|ends| ends[1] = sighting)
            .or_insert([sighting; 2]);
    }

    fn finish(self) -> Vec<Sighting> {
        let both = self.0.into_values().flat_map(|[first, last]| {
            let is_alone = first.spot == last.spot;
            [(last, 0), (first, 1)].map(|(end, tag)| Sighting {
                address: join(end.address, tag),
                is_alone,
                ..end
            })
        });
        both.collect()
    }
}

/// The sightings of the numbers of a reply, and those of its names.
pub fn sightings(step: &Step, rows: &[Row]) -> [Vec<Sighting>; 2] {
    let player = |token: &Token| {
        if let Kind::Name(player) = token.kind {
            Some(player as i64 + 1)
        } else {
            None
        }
    };
    let mut numbers = values(step, rows, &Token::number);
    numbers.extend(counts(step, rows));
    [numbers, values(step, rows, &player)]
}

fn values(step: &Step, rows: &[Row], value_of: &dyn Fn(&Token) -> Option<i64>) -> Vec<Sighting> {
    let total = rows
        .iter()
        .flat_map(|row| &row.tokens)
        .filter_map(value_of)
        .count() as u64;
    let (mut ends, mut rank, mut above) = (Ends::default(), 0, 0);
    // The last name and the last echo, each with the rank that followed it.
    let (mut named, mut echoed): (Option<(usize, u64)>, Option<u64>) = (None, None);
    for ((row, line), position) in rows.iter().zip(&step.lines).zip(0..).filter(|_| total > 0) {
        let (tokens, first_rank) = (&row.tokens, rank);
        for (at, token) in tokens.iter().enumerate() {
            if let Some(value) = value_of(token) {
                let spot = line.spot(token.bytes.start, token.bytes.end);
                let mut add = |grip, address| {
                    ends.add(Sighting {
                        address,
                        grip,
                        value,
                        spot,
                        row: position,
                        is_alone: true,
                    })
                };
                let (in_row, is_name) = (rank - first_rank, token.number().is_none());
                let is_shared = row.owned_shape != row.shape && !is_name;
                add(
                    Grip::Firm,
                    join(if is_name { row.shape } else { row.owned_shape }, in_row),
                );
                let words = |token: &&Token| !token.is_sign();
                let mut before = tokens[..at]
                    .iter()
                    .rev()
                    .filter(words)
                    .map(|token| token.key);
                let mut after = tokens[at + 1..].iter().filter(words).map(|token| token.key);
                let (left, right) = (before.next(), after.next());
                let next_name =
                    tokens[at + 1..]
                        .iter()
                        .enumerate()
                        .find_map(|(distance, token)| match token.kind {
                            Kind::Name(player) => Some(join(player as u64, distance as u64)),
                            _ => None,
                        });
                let loose = [
                    is_shared.then(|| join(row.shape, in_row)),
                    left,
                    right,
                    left.zip(before.next()).map(|(near, far)| join(near, far)),
                    right.zip(after.next()).map(|(near, far)| join(near, far)),
                    tokens[..at]
                        .last()
                        .filter(|token| token.is_sign())
                        .map(|sign| sign.key),
                    tokens
                        .get(at + 1)
                        .filter(|token| token.is_sign())
                        .map(|sign| sign.key),
                    Some(join(row.head, in_row)),
                    Some(join(above, in_row)),
                    named.map(|(player, since)| join(player as u64, rank - since)),
                    next_name,
                    echoed.map(|since| rank - since),
                    Some(rank),
                    Some(total - rank),
                ];
                loose.into_iter().zip(1..).for_each(|(part, tag)| {
                    part.into_iter()
                        .for_each(|part| add(Grip::Loose, join(join(7, tag), part)))
                });
                for label in label_of(tokens, at, value_of) {
                    add(
                        if label.is_taught {
                            Grip::Own
                        } else {
                            Grip::Loose
                        },
                        key_of(label.cue.unwrap_or_default()),
                    );
                }
                rank += 1;
            }
            match token.kind {
                Kind::Name(player) => named = Some((player, rank)),
                Kind::Echo => echoed = Some(rank),
                _ => {}
            }
        }
        above = if row.words > 0 { row.shape } else { above };
    }
    ends.finish()
}

/// The labels of the value at `at`. In each clause they stand either all before their values or all after,
/// and where that cannot be told there are none.
fn label_of<'t>(
    tokens: &'t [Token],
    at: usize,
    value_of: &dyn Fn(&Token) -> Option<i64>,
) -> Vec<&'t Token> {
    let is_value = |token: &Token| value_of(token).is_some();
    let is_break = |token: &Token| {
        [',', '.', '!', ';']
            .into_iter()
            .any(|sign| token.key == join(2, sign.into()))
    };
    let start = tokens[..at]
        .iter()
        .rposition(is_break)
        .map_or(0, |before| before + 1);
    let end = tokens[at..]
        .iter()
        .position(is_break)
        .map_or(tokens.len(), |after| at + after);
    let is_label =
        |token: &Token| token.cue.is_some() && token.kind == Kind::Word || token.is_taught;
    let mut both = tokens[start..end]
        .iter()
        .filter(|token| is_value(token) || is_label(token))
        .map(is_value);
    let introduces = |pair: &[Token]| {
        is_label(&pair[0])
            && [':', '=']
                .into_iter()
                .any(|sign| pair[1].key == join(2, sign.into()))
    };
    let stand_before = match (both.next(), both.next_back()) {
        (Some(first), Some(last)) if first != last => last,
        _ if tokens[start..end].windows(2).any(introduces) => true,
        _ => match tokens[start..end]
            .iter()
            .position(is_label)
            .map(|label| start + label)
        {
            Some(label) if label > start && is_value(&tokens[label - 1]) => false,
            Some(label) if tokens[label + 1..end].first().is_some_and(is_value) => true,
            _ => return Vec::new(),
        },
    };
    let side: Vec<&Token> = if stand_before {
        tokens[start..at].iter().rev().collect()
    } else {
        tokens[at + 1..end].iter().collect()
    };
    let near = side
        .into_iter()
        .take_while(|token| !is_value(token))
        .filter(|token| !token.is_sign())
        .zip(1..);
    near.filter(|(token, distance)| {
        is_label(token) && (token.is_taught || *distance <= FARTHEST_LABEL)
    })
    .map(|(token, _)| token)
    .collect()
}

/// Pegs and hearts are numbers too.
fn counts(step: &Step, rows: &[Row]) -> impl Iterator<Item = Sighting> {
    let mut counts: KeyMap<Sighting> = KeyMap::default();
    for ((row, line), position) in rows.iter().zip(&step.lines).zip(0..) {
        for token in row
            .tokens
            .iter()
            .filter(|token| matches!(token.kind, Kind::Sign(_) | Kind::Word | Kind::Letter(_)))
        {
            for address in [join(token.key, 2), join(token.key, row.head)] {
                let first = Sighting {
                    address,
                    grip: Grip::Count,
                    value: 0,
                    spot: line.whole(),
                    row: position,
                    is_alone: true,
                };
                counts.entry(address).or_insert(first).value += if let Kind::Sign(run) = token.kind
                {
                    run.into()
                } else {
                    1
                };
            }
        }
    }
    counts.into_values()
}
