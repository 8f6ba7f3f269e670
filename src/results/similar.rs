//! Likely copies: pairs of programs that share long stretches which few others have.
//!
//! Programs are compared by their tokens, with every name, number and string made alike and with
//! comments and layout left out. What much of the class has, such as a template from the lesson or
//! the one natural way to write a short exercise, counts for nothing.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Results;

/// How many tokens in a row make a stretch.
const STRETCH: usize = 12;
/// One stretch in so many is kept, chosen by its hash so that every program keeps the same ones.
const SAMPLING: u32 = 2;
const MOST_PRINTS: usize = 1000;
/// A pair must share this many uncommon stretches of those kept: some ten lines of code.
const LEAST_SHARED: usize = 35;
/// They must also be this much of the uncommon ones that the smaller program has.
const LEAST_SHARE: f64 = 0.7;
/// A stretch is common once more than a quarter of the class has it, within these bounds.
const COMMON: (usize, usize) = (4, 30);

/// A sample of the stretches of a program's code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shape {
    /// The files that it was taken from.
    pub files: Vec<String>,
    /// Their hashes, in Base64.
    prints: String,
}

/// Two programs that are alike beyond the rest of the class. It never changes a mark.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Similar {
    /// Their ids.
    pub submissions: [String; 2],
    /// The id of the part, where there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// How much of the smaller one's uncommon code the other has, from 0 to 1.
    pub share: f64,
}

/// FNV-1a, which is the same in every release and on every machine.
fn stretches<'a>(tokens: &'a [&str]) -> impl Iterator<Item = u32> + 'a {
    tokens.windows(STRETCH).map(|stretch| {
        let bytes = stretch.iter().flat_map(|token| token.bytes().chain([0]));
        let hash = bytes.fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        (hash >> 24) as u32
    })
}

/// For each of `tokens`, whether it lies in a stretch that `other` has too.
pub fn shared_stretches(tokens: &[&str], other: &[&str]) -> Vec<bool> {
    let (theirs, mut is_shared): (HashSet<u32>, _) =
        (stretches(other).collect(), vec![false; tokens.len()]);
    for (start, _) in stretches(tokens)
        .enumerate()
        .filter(|(_, hash)| theirs.contains(hash))
    {
        is_shared[start..start + STRETCH].fill(true);
    }
    is_shared
}

impl Shape {
    /// None if the program is too short to tell a copy from a coincidence.
    pub fn new(files: Vec<String>, tokens: &[&str]) -> Option<Shape> {
        let kept: BTreeSet<u32> = stretches(tokens)
            .filter(|hash| hash.is_multiple_of(SAMPLING))
            .collect();
        let bytes: Vec<u8> = kept
            .iter()
            .take(MOST_PRINTS)
            .flat_map(|hash| hash.to_le_bytes())
            .collect();
        (kept.len() >= LEAST_SHARED).then(|| Shape {
            files,
            prints: STANDARD_NO_PAD.encode(bytes),
        })
    }

    fn prints(&self) -> Vec<u32> {
        let bytes = STANDARD_NO_PAD.decode(&self.prints).unwrap_or_default();
        bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u32::from_le_bytes)
            .collect()
    }
}

/// The programs of a class for one part, each with its student's id.
type Programs<'a> = Vec<(&'a str, Vec<u32>)>;

impl Results {
    /// The likely copies, the most alike first.
    pub fn similar(&self) -> io::Result<Vec<Similar>> {
        let mut by_part: HashMap<Option<String>, Programs<'_>> = HashMap::new();
        for entry in self.submissions.entries() {
            let submission = entry.read()?;
            for program in submission.programs() {
                let part = (!submission.parts.is_empty()).then(|| program.id.clone());
                let prints = program
                    .shape
                    .as_ref()
                    .map(Shape::prints)
                    .unwrap_or_default();
                by_part.entry(part).or_default().push((&entry.id, prints));
            }
        }
        let mut similar: Vec<Similar> = by_part
            .iter()
            .flat_map(|(part, programs)| pairs(part.as_ref(), programs))
            .collect();
        similar.sort_by(|a, b| {
            b.share
                .total_cmp(&a.share)
                .then_with(|| (&a.submissions, &a.part).cmp(&(&b.submissions, &b.part)))
        });
        Ok(similar)
    }
}

/// Only programs that share an uncommon stretch are ever compared, so the time grows with the class
/// and not with its square.
fn pairs(part: Option<&String>, programs: &Programs<'_>) -> Vec<Similar> {
    let mut holders: HashMap<u32, Vec<usize>> = HashMap::new();
    for (program, (_, prints)) in programs.iter().enumerate() {
        prints
            .iter()
            .for_each(|print| holders.entry(*print).or_default().push(program));
    }
    holders.retain(|_, holders| holders.len() <= (programs.len() / 4).clamp(COMMON.0, COMMON.1));
    let uncommon = |program: usize| {
        programs[program]
            .1
            .iter()
            .filter_map(|print| holders.get(print))
    };
    let sizes: Vec<usize> = (0..programs.len())
        .map(|program| uncommon(program).count())
        .collect();
    let mut found = Vec::new();
    for one in 0..programs.len() {
        let mut shared: HashMap<usize, usize> = HashMap::new();
        for other in uncommon(one).flatten().filter(|other| **other > one) {
            *shared.entry(*other).or_default() += 1;
        }
        for (other, count) in shared
            .into_iter()
            .filter(|(_, count)| *count >= LEAST_SHARED)
        {
            let share = super::rounded(count as f64 / sizes[one].min(sizes[other]) as f64);
            let submissions = [one, other].map(|program| programs[program].0.to_owned());
            found.extend((share >= LEAST_SHARE).then(|| Similar {
                submissions,
                part: part.cloned(),
                share,
            }));
        }
    }
    found
}
