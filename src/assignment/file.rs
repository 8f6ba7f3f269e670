//! The shape of the assignment file. Its comments are the descriptions in the JSON Schema.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::results::Answer;
use crate::run::{LanguageSpec, Limits};

/// What a teacher decides about grading one game or exercise. It needs either `game`, or `solution` and `examples`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "arbitro assignment")]
pub struct AssignmentFile {
    /// The format number of this file.
    pub(super) format: Option<u32>,
    /// The game's id.
    pub(super) game: Option<String>,
    /// In place of a game: your own program, relative to this file. It may be a folder.
    pub(super) solution: Option<String>,
    /// What you would type to the solution, a list of lines for each run.
    #[schemars(with = "Option<Vec<Vec<serde_json::Value>>>")]
    pub(super) examples: Option<Vec<Vec<String>>>,
    /// The least and greatest value to type at a prompt, or else all its values, by some of its words or its number.
    #[schemars(with = "Option<BTreeMap<String, Vec<serde_json::Value>>>")]
    pub(super) ranges: Option<Entries<Vec<String>>>,
    /// The heading of the reports.
    pub(super) title: Option<String>,
    /// Rule options. One that is set here is the only reading accepted.
    #[schemars(with = "Option<BTreeMap<String, serde_json::Value>>")]
    pub(super) rules: Option<Entries<String>>,
    /// The weight of each criterion. Those left out keep their default.
    #[schemars(with = "Option<BTreeMap<String, f64>>")]
    pub(super) criteria: Option<Entries<Decimal>>,
    /// The highest mark.
    #[schemars(with = "Option<f64>")]
    pub(super) max_score: Option<Decimal>,
    /// The seed of the generated games and of the programs' randomness.
    pub(super) seed: Option<u64>,
    /// How many generated games or inputs are added to the fixed ones.
    pub(super) generated: Option<u32>,
    /// Files or folders of scenarios that students may be shown, relative to this file.
    pub(super) fixtures: Option<Vec<String>>,
    /// Files or folders of scenarios that students are never shown.
    pub(super) hidden_fixtures: Option<Vec<String>>,
    /// What a program may use.
    pub(super) limits: Option<Limits>,
    /// More words for the reader, by kind of label.
    #[schemars(with = "Option<BTreeMap<String, Vec<String>>>")]
    pub(super) labels: Option<Entries<Vec<String>>>,
    /// Languages to add or change, by id.
    #[schemars(with = "Option<BTreeMap<String, LanguageSpec>>")]
    pub(super) languages: Option<Entries<LanguageSpec>>,
    /// The answers to the judge's questions, by their ids. `accept` favours the students.
    #[schemars(with = "Option<BTreeMap<String, Answer>>")]
    pub(super) answers: Option<Entries<String>>,
    /// Words for every student in a group of programs that fail alike, by the group's id.
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    pub(super) comments: Option<Entries<String>>,
    /// Settings for single students, by id.
    #[schemars(with = "Option<BTreeMap<String, Student>>")]
    pub(super) students: Option<Entries<Student>>,
}

/// Settings for one student.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Student {
    /// The file to run, where the judge picks the wrong one.
    pub entry: Option<String>,
    /// The lines to type before the game, where the judge cannot get past the program's questions.
    #[schemars(with = "Option<Vec<serde_json::Value>>")]
    pub opening: Option<Vec<String>>,
    /// A mark that replaces the judge's.
    #[schemars(with = "Option<f64>")]
    pub score: Option<Decimal>,
    /// Answers for this student alone, which come before the class's.
    pub answers: BTreeMap<String, Answer>,
    /// Words for the student.
    pub comment: Option<String>,
    /// The digest of the files that all this is about. Needed only to keep it after a resubmission.
    #[schemars(with = "Option<serde_json::Value>")]
    pub files: Option<String>,
}

/// A number that is not negative, with a decimal point or a decimal comma.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decimal(pub f64);

/// As text, which is how it is read.
impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Decimal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Decimal, D::Error> {
        struct Number;
        impl Visitor<'_> for Number {
            type Value = Decimal;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a number, 0 or more")
            }

            fn visit_str<E: Error>(self, written: &str) -> Result<Decimal, E> {
                let number = written
                    .trim()
                    .replace(',', ".")
                    .parse::<f64>()
                    .ok()
                    .filter(|number| (0.0..1e9).contains(number));
                number
                    .map(Decimal)
                    .ok_or_else(|| E::invalid_value(serde::de::Unexpected::Str(written), &self))
            }
        }
        deserializer.deserialize_str(Number)
    }
}

/// A mapping in its written order, in which no key may repeat.
pub(super) struct Entries<T>(pub Vec<(String, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Mapping<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Mapping<T> {
            type Value = Entries<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("keys with their values")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entries<T>, A::Error> {
                let (mut entries, mut seen) = (Vec::new(), BTreeSet::new());
                while let Some((key, value)) = map.next_entry::<String, T>()? {
                    if !seen.insert(key.clone()) {
                        return Err(A::Error::custom(format!("duplicate field `{key}`")));
                    }
                    entries.push((key, value));
                }
                Ok(Entries(entries))
            }
        }
        deserializer.deserialize_map(Mapping(PhantomData))
    }
}
