//! The results themselves, as `results.json` holds them.

use std::io::{self, Write};

use arbitro_base::Lang;
use schemars::JsonSchema;
use serde::Serialize;

use crate::results::{Results, Similar};

/// The marks of a class, and the questions that they wait on.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Results")]
pub struct Document<'a> {
    #[serde(flatten)]
    results: &'a Results,
    /// The open questions, those that most students share first.
    #[serde(default)]
    questions: Vec<Question>,
    /// The programs that fail alike, the largest group first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    groups: Vec<Group>,
    /// Likely copies, the most alike first. They change no mark.
    #[serde(default)]
    similar: Vec<Similar>,
}

/// Programs that make the same mistake. `comments` in the assignment file writes to them all.
#[derive(Serialize, JsonSchema)]
struct Group {
    id: String,
    /// The mistake, in the language of the report.
    text: String,
    /// The ids of the submissions.
    submissions: Vec<String>,
    /// Whether it holds most of the programs that run, so that the solution may be wrong.
    against_solution: bool,
}

/// A doubt that some submissions share. `answers` in the assignment file settles it.
#[derive(Serialize, JsonSchema)]
struct Question {
    /// The same in every run and shard.
    id: String,
    /// The question, in the language of the report. Each submission's `doubts` have it in both.
    text: String,
    /// The ids of the submissions that wait on it.
    submissions: Vec<String>,
}

/// Indented, and with a final line break.
pub fn json(results: &Results, lang: Lang, out: &mut dyn Write) -> io::Result<()> {
    let questions = results.questions()?.into_iter().map(|question| Question {
        text: question.doubt.question.get(lang).into(),
        id: question.doubt.id,
        submissions: question.submissions.into_iter().map(|(id, _)| id).collect(),
    });
    let groups = results.groups()?.into_iter().map(|group| Group {
        text: group.mistake.title.get(lang).into(),
        id: group.id,
        submissions: group.submissions,
        against_solution: group.is_against_solution,
    });
    serde_json::to_writer_pretty(
        &mut *out,
        &Document {
            results,
            questions: questions.collect(),
            groups: groups.collect(),
            similar: results.similar()?,
        },
    )?;
    out.write_all(b"\n")
}
