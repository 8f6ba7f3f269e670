//! How much a file looks like a part, by its name, its words and the devices of its code.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use arbitro_base::fold_letter;

use crate::grade::Task;
use crate::read::words::stem;
use crate::run::{Listing, Traits, path_words};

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
    /// How alike its devices are to the solution's, from 0 to 1.
    devices: f64,
}

impl Affinity {
    pub fn strength(self) -> f64 {
        self.words
            + self.devices / 1.5
            + match self.naming {
                Naming::Unnamed => 0.0,
                Naming::Mentions => 0.6,
                Naming::Exact => 1.0,
            }
    }
}

fn stems(text: &str) -> Features {
    let words = path_words(&text.replace("\\n", " "))
        .into_iter()
        .filter(|word| word.chars().count() > 2);
    words
        .map(|word| stem(&word.chars().map(fold_letter).collect::<String>()))
        .collect()
}

type Features = BTreeSet<String>;

/// The weight of each feature, which is higher the fewer of `texts` have it.
fn rarities<'a>(texts: impl Iterator<Item = &'a Features> + Clone) -> HashMap<&'a String, f64> {
    let (mut holders, count) = (HashMap::new(), texts.clone().count() as f64);
    texts
        .flatten()
        .for_each(|feature| *holders.entry(feature).or_insert(0.0) += 1.0);
    holders
        .into_iter()
        .map(|(feature, holders)| (feature, ((count + 1.0) / holders).ln()))
        .collect()
}

fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

/// For each task, the affinity of each file.
pub fn table(tasks: &[&Task<'_>], files: &[Listing]) -> Vec<Vec<Affinity>> {
    let features =
        |traits: Traits, path: &str| (stems(&format!("{path} {}", traits.prose)), traits.devices);
    let wanted: Vec<_> = tasks
        .iter()
        .map(|task| features(task.examiner.traits(), ""))
        .collect();
    let found: Vec<_> = files
        .iter()
        .map(|file| features(Traits::of(std::slice::from_ref(file)), &file.path))
        .collect();
    let all = wanted.iter().chain(&found);
    let (of_words, of_devices) = (
        rarities(all.clone().map(|(words, _)| words)),
        rarities(all.map(|(_, devices)| devices)),
    );
    let shared_words = |one: &Features, other: &Features| {
        one.intersection(other)
            .map(|word| of_words[word])
            .sum::<f64>()
    };
    let product = |one: &Features, other: &Features| {
        one.intersection(other)
            .map(|device| of_devices[device].powi(2))
            .sum::<f64>()
    };
    let row = |(task, (words, devices)): (&&Task<'_>, &(Features, Features))| {
        let affinity =
            |(file, (its_words, its_devices)): (&Listing, &(Features, Features))| Affinity {
                naming: naming(task, &file.path),
                // A student's further words take nothing away, but further devices mean another exercise.
                words: ratio(shared_words(words, its_words), shared_words(words, words)),
                devices: ratio(
                    product(devices, its_devices),
                    (product(devices, devices) * product(its_devices, its_devices)).sqrt(),
                ),
            };
        files.iter().zip(&found).map(affinity).collect()
    };
    tasks.iter().zip(&wanted).map(row).collect()
}

/// Where a file stands in a sheet: the less deep and the lower its numbers, the sooner.
pub fn sheet_order(path: &str) -> impl Ord + use<> {
    (
        Path::new(path).iter().count(),
        numbers(path),
        path.to_owned(),
    )
}

pub fn numbers(name: &str) -> Vec<u64> {
    pieces(name)
        .iter()
        .flat_map(|piece| piece.parse())
        .collect()
}

/// The words and numbers of a name, so that `Ej_01` and `ej1` are alike.
fn pieces(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let runs = letters
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
        .map(String::from_iter);
    let split = |run: String| match run.parse::<u64>() {
        Ok(number) => vec![number.to_string()],
        Err(_) => path_words(&run)
            .into_iter()
            .map(|word| word.chars().map(fold_letter).collect())
            .collect(),
    };
    runs.flat_map(split)
        .filter(|piece: &String| !piece.is_empty())
        .collect()
}

pub fn naming(task: &Task<'_>, path: &str) -> Naming {
    let path = Path::new(path).with_extension("");
    let mut components = path
        .iter()
        .rev()
        .map(|component| pieces(&component.to_string_lossy()));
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
            (0..pieces.len()).any(|start| {
                (start + 1..=pieces.len()).any(|end| is_same(&pieces[start..end], &name))
            })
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

/// `ParImpar` is `parimpar`, but `ej1_2` is not `ej12`.
fn is_same(one: &[String], other: &[String]) -> bool {
    let numbers = |pieces: &[String]| {
        pieces
            .iter()
            .filter(|piece| piece.parse::<u64>().is_ok())
            .count()
    };
    one.concat() == other.concat() && numbers(one) == numbers(other)
}
