//! What a teacher decides once the programs have run. The assignment file and the desk's
//! `decisions.yaml` both hold these keys.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::results::Answer;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rulings {
    /// By the id of a question.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub answers: BTreeMap<String, Answer>,
    /// By the id of a mistake.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub comments: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub students: BTreeMap<String, Student>,
}

/// Settings for one student.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Student {
    /// The file to run, where the judge picks the wrong one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// The lines to type before the game, where the judge cannot get past the program's questions.
    #[schemars(with = "Option<Vec<serde_json::Value>>")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<Vec<String>>,
    /// Where the assignment has parts, `entry` and `opening` by the id of each.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub parts: BTreeMap<String, Directions>,
    /// A mark that replaces the judge's, penalty included.
    #[schemars(with = "Option<f64>")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Decimal>,
    /// Points by criterion: for those marked by hand, or in place of the judge's.
    #[schemars(with = "BTreeMap<String, f64>")]
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub criteria: BTreeMap<String, Decimal>,
    /// Whether the late penalty applies, whatever the LMS says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late: Option<bool>,
    /// Answers for this student alone, which come before the class's.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub answers: BTreeMap<String, Answer>,
    /// Words for the student.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// The digest of the files that all this is about. Needed only to keep it after a resubmission.
    #[schemars(with = "Option<serde_json::Value>")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<String>,
}

/// How one student's program for one part is run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Directions {
    /// The file to run.
    pub entry: Option<String>,
    /// The lines to type first, such as the choice from a menu.
    #[schemars(with = "Option<Vec<serde_json::Value>>")]
    pub opening: Option<Vec<String>>,
}

impl Student {
    /// These settings, with `later` ones in place of any that they also give.
    pub fn overlaid(mut self, later: Student) -> Student {
        self.criteria.extend(later.criteria);
        self.answers.extend(later.answers);
        Student {
            score: later.score.or(self.score),
            late: later.late.or(self.late),
            comment: later.comment.or(self.comment),
            ..self
        }
    }
}

/// A number that is not negative, with a decimal point or a decimal comma.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decimal(pub f64);

impl Decimal {
    pub fn parse(written: &str) -> Option<Decimal> {
        let number = written.trim().replace(',', ".").parse::<f64>().ok();
        number
            .filter(|number| (0.0..1e9).contains(number))
            .map(Decimal)
    }
}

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
                Decimal::parse(written)
                    .ok_or_else(|| E::invalid_value(Unexpected::Str(written), &self))
            }
        }
        deserializer.deserialize_str(Number)
    }
}

/// What a late submission loses.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Penalty {
    Points(f64),
    /// Of the mark that it earned.
    Percent(f64),
}

impl Penalty {
    pub fn parse(written: &str) -> Option<Penalty> {
        match written.trim().strip_suffix('%') {
            Some(percent) => Decimal::parse(percent)
                .filter(|percent| percent.0 <= 100.0)
                .map(|percent| Penalty::Percent(percent.0)),
            None => Decimal::parse(written).map(|points| Penalty::Points(points.0)),
        }
    }

    /// The points that it takes from a mark.
    pub fn of(self, score: f64) -> f64 {
        match self {
            Penalty::Points(points) => points.min(score),
            Penalty::Percent(percent) => score * percent / 100.0,
        }
    }
}
