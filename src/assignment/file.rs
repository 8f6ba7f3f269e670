//! The shape of the assignment file. Its comments are the descriptions in the JSON Schema.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::rulings::{Decimal, Student};
use crate::results::Answer;
use crate::run::{LanguageSpec, Limits};

/// What a teacher decides about grading. It needs `game`, or `solution` and `examples`, or `parts`.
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
    /// In place of either: the programs of one submission, each with the keys of a game or an exercise.
    pub(super) parts: Option<Vec<AssignmentFile>>,
    /// In a part: its name in results and decisions. By default, the game's or the solution's.
    pub(super) id: Option<String>,
    /// In a part: its weight among the parts.
    #[schemars(with = "Option<f64>")]
    pub(super) weight: Option<Decimal>,
    /// In a part: the name that students were told to give its file.
    pub(super) file: Option<String>,
    /// The heading of the reports.
    pub(super) title: Option<String>,
    /// Rule options. One that is set here is the only reading accepted.
    #[schemars(with = "Option<BTreeMap<String, serde_json::Value>>")]
    pub(super) rules: Option<Entries<String>>,
    /// The weight of each criterion. Those left out keep their default.
    #[schemars(with = "Option<BTreeMap<String, f64>>")]
    pub(super) criteria: Option<Entries<Decimal>>,
    /// Criteria that you mark yourself, each with its points. The judge's criteria share the rest.
    #[schemars(with = "Option<BTreeMap<String, f64>>")]
    pub(super) by_hand: Option<Entries<Decimal>>,
    /// What a late submission loses: points, or a percentage of its mark such as `20%`.
    #[schemars(with = "Option<serde_json::Value>")]
    pub(super) late_penalty: Option<String>,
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
    /// Words for every student who makes a mistake, by the id of their group.
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    pub(super) comments: Option<Entries<String>>,
    /// Settings for single students, by id.
    #[schemars(with = "Option<BTreeMap<String, Student>>")]
    pub(super) students: Option<Entries<Student>>,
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
