//! What grading a class found: the plain data of `results.json`.
//!
//! Every report is a view of [`Results`] and recomputes nothing. Messages hold both languages,
//! so that reports can be redrawn in either. Text that came from a student is stored as it was;
//! each view makes it safe for its own medium.

mod groups;
mod questions;
mod similar;
mod submissions;

use arbitro_base::{Lang, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::digest::short_digest;

pub use groups::Group;
pub use questions::{Answer, Doubt, Question};
pub use similar::{Shape, Similar, shared_stretches};
pub use submissions::{Entry, Submissions};

/// The format number that this release writes.
pub const FORMAT: u32 = 1;

/// What results and saved dialogues of an exercise have in place of a game's id.
pub const EXERCISE: &str = "exercise";

/// What results have in place of a game's id where the assignment has several parts.
pub const PARTS: &str = "parts";

/// Points to two decimals, halves going up as in a gradebook.
pub fn rounded(points: f64) -> f64 {
    (points * 100.0).round() / 100.0
}

/// A message in Spanish and in English.
#[derive(JsonSchema)]
#[schemars(rename = "Text")]
#[expect(
    dead_code,
    reason = "only describes `Text`, whose crate has no schema support"
)]
struct TextSchema {
    es: String,
    en: String,
}

/// The marks of a class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Results {
    /// The format number of this file.
    pub format: u32,
    /// The version of arbitro that graded.
    pub version: String,
    /// The game's id, `exercise` or `parts`.
    pub game: String,
    /// The assignment's title.
    pub title: String,
    /// The seed of the generated games and of the programs' randomness.
    pub seed: u64,
    /// The layers that confined the programs, joined by `+`, or `none`.
    pub isolation: String,
    /// The highest mark.
    pub max_score: f64,
    /// A digest of everything in the assignment that can change a mark.
    pub assignment: String,
    /// Which part of the class this is, if not all of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// What the marks are made of.
    pub criteria: Vec<Criterion>,
    /// One for each student, sorted by id.
    #[schemars(with = "Vec<Submission>")]
    pub submissions: Submissions,
}

/// One of several parts of a class that are graded apart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    /// Which part, from 1.
    pub index: usize,
    /// How many parts there are.
    pub count: usize,
    /// A digest of the ids of the whole class.
    pub class: String,
}

/// A rule of the assignment that carries part of the mark.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Criterion {
    /// The same in every language.
    pub id: String,
    /// A name of one to three words.
    #[schemars(with = "TextSchema")]
    pub title: Text,
    /// Its share of `max_score`.
    pub max_points: f64,
    /// The part of the assignment that it belongs to, where there are several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<PartName>,
    /// Whether the teacher marks it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_hand: bool,
}

/// One of the programs that an assignment asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PartName {
    /// With a dot, it begins the ids of the part's criteria.
    pub id: String,
    /// Its name in reports.
    pub title: String,
}

impl Criterion {
    /// Its title, after that of its part.
    pub fn label(&self, lang: Lang) -> String {
        match &self.part {
            Some(part) => format!("{}: {}", part.title, self.title.get(lang)),
            None => self.title.get(lang).into(),
        }
    }
}

/// What became of a submission. Where several apply, the first in this order wins.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The judge failed. The score is null.
    Error,
    /// Does not compile or cannot start.
    Build,
    /// Passed the memory limit.
    Memory,
    /// Passed the limit on output or on file size.
    Flood,
    /// Looped, slept, or waited for input that the game does not have.
    Timeout,
    /// Died during a valid game.
    Crash,
    /// Breaks a rule.
    Wrong,
    /// A person must decide. The score is null.
    #[default]
    Review,
    /// Follows the rules.
    Pass,
}

/// One student's result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Submission {
    /// The LMS id, else the entry's name.
    pub id: String,
    /// The student's name, for display.
    pub name: String,
    /// What the judge found. A teacher's mark does not change it.
    pub verdict: Verdict,
    /// The final mark: the teacher's if there is one. Null when a person must decide.
    pub score: Option<f64>,
    /// The highest mark.
    pub max_score: f64,
    /// The ids of the named faults.
    pub faults: Vec<String>,
    /// How many times the program was run.
    pub games: u32,
    /// The id of the programming language, if one was found.
    pub language: Option<String>,
    /// The file that was run.
    #[serde(default)]
    pub entry: Option<String>,
    /// The verdict's cause, in a sentence or two. What follows a line break is for the teacher alone.
    #[schemars(with = "TextSchema")]
    pub summary: Text,
    /// The compiler's messages or the program's last words.
    pub log: Option<String>,
    /// The mark by criterion, in the order of the class's criteria. Empty if the program could not be judged.
    pub criteria: Vec<Mark>,
    /// What the program does wrong, the most serious first.
    pub mistakes: Vec<Mistake>,
    /// What may be a mistake, for the teacher to say.
    #[serde(default)]
    pub doubts: Vec<Doubt>,
    /// Lines worded unlike the assignment's.
    pub wording: Vec<WordingDifference>,
    /// Remarks that cost nothing.
    #[schemars(with = "Vec<TextSchema>")]
    pub notes: Vec<Text>,
    /// The teacher's own mark or comment.
    pub teacher: Option<TeacherReview>,
    /// The result of each part, under the part's id and title. Their criteria, mistakes and doubts are also above.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Submission>,
    /// Some whole runs. Results have one only where a person must decide.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub played: Vec<Played>,
    /// Whether it was handed in late.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// The points taken off for that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub penalty: Option<f64>,
    /// How the name of a file must begin for the LMS to hand it to this student.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub download_name: Option<String>,
    /// What likely copies are found by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shape: Option<Shape>,
    /// While the teacher is asked which file counts, the results of accepting and of rejecting.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub versions: Vec<Submission>,
    /// A decision that was made on other files, and so waits to be made again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lapsed: Option<Lapsed>,
    /// Whether `summary` and `log` may quote a hidden run, though no proof is hidden.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub quotes_hidden: bool,
    /// Whether the program runs, but nothing of the assignment could be read in what it prints.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unread: bool,
    /// A digest of the files that were handed in.
    #[serde(default)]
    pub files: String,
    /// A digest of the submission, assignment, seed, toolchain and version that gave this result.
    pub fingerprint: String,
}

impl Submission {
    /// With the judge's mark in place of the teacher's.
    pub fn without_teacher(self) -> Submission {
        let score = self
            .teacher
            .as_ref()
            .map_or(self.score, |teacher| teacher.judge_score);
        Submission {
            score,
            teacher: None,
            ..self
        }
    }

    /// The result of each program: the parts, or else this one.
    pub fn programs(&self) -> &[Submission] {
        if self.parts.is_empty() {
            std::slice::from_ref(self)
        } else {
            &self.parts
        }
    }
}

/// The points of one criterion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mark {
    /// The criterion's id.
    pub id: String,
    /// Why it has these points.
    pub status: MarkStatus,
    /// The points earned.
    pub points: f64,
    /// How much of the criterion the judge found to be earned, from 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    /// Whether the points are the teacher's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_teacher: bool,
}

impl Mark {
    /// A mark with no points yet, since those depend on the weights.
    pub fn new(id: &str, status: MarkStatus, share: f64) -> Mark {
        Mark {
            id: id.into(),
            status,
            points: 0.0,
            share: Some(share),
            by_teacher: false,
        }
    }

    /// Likewise, for a criterion that was put to the test.
    pub fn earning(id: &str, share: f64) -> Mark {
        match share {
            ..=0.0 => Mark::new(id, MarkStatus::Lost, 0.0),
            1.0.. => Mark::new(id, MarkStatus::Earned, 1.0),
            _ => Mark::new(id, MarkStatus::Partial, share),
        }
    }
}

/// How a criterion fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MarkStatus {
    /// Earned whole.
    Earned,
    /// Earned in part, as wording and the criteria of an exercise can be.
    Partial,
    /// A game broke it.
    Lost,
    /// No game got far enough to show it.
    Unreached,
    /// It waits on a question or on the teacher's points, and has none until then.
    Open,
}

/// One thing that a program does wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mistake {
    /// The fault's id, if one explains every game.
    pub fault: Option<String>,
    /// The id of the criterion that it costs.
    pub criterion: Option<String>,
    /// A few words, the same for everyone who makes this mistake.
    #[schemars(with = "TextSchema")]
    pub title: Text,
    /// What the program does, addressed to the student.
    #[schemars(with = "TextSchema")]
    pub explanation: Text,
    /// The rule to think about.
    #[schemars(with = "Option<TextSchema>")]
    pub hint: Option<Text>,
    /// The shortest game found that shows it.
    pub proof: Option<Proof>,
    /// In an exercise, an id that the programs with the same wrong answers share.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
}

impl Mistake {
    pub fn new(criterion: Option<&str>, title: Text, explanation: Text) -> Mistake {
        let criterion = criterion.map(String::from);
        Mistake {
            fault: None,
            criterion,
            title,
            explanation,
            hint: None,
            proof: None,
            group: None,
        }
    }

    /// The same for everyone who makes this mistake.
    pub fn id(&self) -> String {
        let kind = || {
            serde_json::json!([
                self.criterion,
                self.fault.as_ref().unwrap_or(&self.title.en)
            ])
        };
        self.group.clone().unwrap_or_else(|| short_digest(&kind()))
    }
}

/// One whole run of a program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Played {
    /// The name of the game or input.
    pub name: String,
    /// Whether it comes from a hidden fixture.
    pub hidden: bool,
    /// The dialogue.
    pub steps: Vec<Step>,
}

/// A game that shows a mistake.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Proof {
    /// Whether it comes from a hidden fixture. If so, no part of it is for the student's eyes.
    pub hidden: bool,
    /// What was typed, what the rules give, and why.
    #[schemars(with = "TextSchema")]
    pub finding: Text,
    /// What to change in the program before typing, where it draws a secret.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<TextSchema>")]
    pub preparation: Option<Text>,
    /// Every line to type to see it, answers to extra questions included.
    pub typed: Vec<String>,
    /// The game as a YAML scenario, where its inputs are all known.
    pub scenario: Option<String>,
    /// The dialogue up to the mistake.
    pub steps: Vec<Step>,
}

/// A typed line and what followed it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    /// Null for what is printed before anything is typed.
    pub typed: Option<String>,
    /// What a correct program prints next. Null where it cannot be known.
    pub expected: Option<String>,
    /// What this program printed.
    pub actual: String,
    /// Whether the mistake is here.
    pub wrong: bool,
    /// The first byte of the right value in `expected`, and the byte after it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected_mark: Option<[usize; 2]>,
    /// Likewise, the wrong value in `actual`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual_mark: Option<[usize; 2]>,
    /// The difference, where it is an ending or a hang and so no printed line shows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub in_words: Option<Contrast>,
    /// Each fact that the judge read in `actual`, with its value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<TextSchema>")]
    pub read: Vec<Text>,
}

/// What should happen and what does, in a sentence each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Contrast {
    /// What the rules say.
    #[schemars(with = "TextSchema")]
    pub expected: Text,
    /// What the program does.
    #[schemars(with = "TextSchema")]
    pub actual: Text,
}

/// A line of the assignment's text, and what the program prints for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WordingDifference {
    /// The assignment's line.
    pub expected: String,
    /// Null if the program prints nothing like it.
    pub actual: Option<String>,
}

/// A teacher's own mark or comment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TeacherReview {
    /// The teacher's mark, which replaces the judge's.
    pub score: Option<f64>,
    /// The mark that the judge gave.
    pub judge_score: Option<f64>,
    /// Words for the student.
    pub comment: Option<String>,
}

/// What the teacher decided before the files changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Lapsed {
    /// The teacher's mark.
    pub score: Option<f64>,
    /// The teacher's comment.
    pub comment: Option<String>,
    /// The digest of the files that it was made on.
    pub files: String,
    /// What the judge finds in the new files.
    pub judge_verdict: Verdict,
    /// The mark that the judge gives them.
    pub judge_score: Option<f64>,
}
