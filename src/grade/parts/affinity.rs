//! How much a file looks like a part, by its name and its words. This only orders the files that are
//! tried, and speaks for those that cannot be run.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use arbitro_base::fold_letter;

use crate::grade::Task;
use crate::read::words::stem;
use crate::run::{Listing, path_words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    Unnamed,
    /// The part's name is in the file's, or is that of a folder around it.
    Mentions,
    Exact,
}

#[derive(Clone, Copy, Debug)]
pub struct Affinity {
    pub naming: Naming,
    /// How much of the part's vocabulary the file has, from 0 to 1. A rare word weighs more.
    pub words: f64,
}

impl Affinity {
    pub fn strength(self) -> f64 {
        self.words
            + match self.naming {
                Naming::Unnamed => 0.0,
                Naming::Mentions => 0.6,
                Naming::Exact => 1.0,
            }
    }
}

fn stems(text: &str) -> BTreeSet<String> {
    let words = path_words(&text.replace("\\n", " ")).into_iter().filter(|word| word.chars().count() > 2);
    words.map(|word| stem(&word.chars().map(fold_letter).collect::<String>())).collect()
}

/// For each task, the affinity of each file.
pub fn table(tasks: &[&Task<'_>], files: &[Listing]) -> Vec<Vec<Affinity>> {
    let wanted: Vec<_> = tasks.iter().map(|task| stems(&task.examiner.vocabulary())).collect();
    let found: Vec<_> = files.iter().map(|file| stems(&format!("{} {}", file.path, file.prose()))).collect();
    let mut holders: HashMap<&str, f64> = HashMap::new();
    wanted.iter().chain(&found).flatten().for_each(|word| *holders.entry(word).or_default() += 1.0);
    let texts = (wanted.len() + found.len()) as f64;
    let weight = |word: &String| ((texts + 1.0) / holders[word.as_str()]).ln();
    let row = |(task, wanted): (&&Task<'_>, &BTreeSet<String>)| {
        let whole = wanted.iter().map(weight).sum::<f64>().max(f64::MIN_POSITIVE);
        let affinity = |(file, found): (&Listing, &BTreeSet<String>)| Affinity {
            naming: naming(task, &file.path),
            words: wanted.intersection(found).map(weight).sum::<f64>() / whole,
        };
        files.iter().zip(&found).map(affinity).collect()
    };
    tasks.iter().zip(&wanted).map(row).collect()
}

/// The words and numbers of a name, so that `Ej_01` and `ej1` are alike.
fn pieces(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let runs = letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_iter);
    let split = |run: String| match run.parse::<u64>() {
        Ok(number) => vec![number.to_string()],
        Err(_) => path_words(&run).into_iter().map(|word| word.chars().map(fold_letter).collect()).collect(),
    };
    runs.flat_map(split).filter(|piece: &String| !piece.is_empty()).collect()
}

pub fn naming(task: &Task<'_>, path: &str) -> Naming {
    let path = Path::new(path).with_extension("");
    let mut components = path.iter().rev().map(|component| pieces(&component.to_string_lossy()));
    let (own, folders): (Vec<String>, Vec<Vec<String>>) =
        (components.next().unwrap_or_default(), components.collect());
    let names = task
        .part
        .iter()
        .flat_map(|part| &part.names)
        .map(|name| pieces(name))
        .filter(|name| !name.is_empty());
    let naming = |name: Vec<String>| {
        let is_in = |pieces: &Vec<String>| {
            (0..pieces.len())
                .any(|start| (start + 1..=pieces.len()).any(|end| is_same(&pieces[start..end], &name)))
        };
        if is_same(&own, &name) {
            Naming::Exact
        } else if is_in(&own) || folders.iter().any(|folder| is_same(folder, &name)) {
            Naming::Mentions
        } else {
            Naming::Unnamed
        }
    };
    names.map(naming).max().unwrap_or(Naming::Unnamed)
}

/// `MasterMind` is `mastermind`, but `ej1_2` is not `ej12`.
fn is_same(one: &[String], other: &[String]) -> bool {
    let numbers = |pieces: &[String]| pieces.iter().filter(|piece| piece.parse::<u64>().is_ok()).count();
    one.concat() == other.concat() && numbers(one) == numbers(other)
}
