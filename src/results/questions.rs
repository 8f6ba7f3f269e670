//! What the judge could not settle about a submission, and the questions that a class's doubts make.

use std::collections::BTreeMap;
use std::io;

use arbitro_base::Text;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MarkStatus, Mistake, Results, Submission, TextSchema};

/// Something that may be a mistake, and that the teacher is asked about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Doubt {
    /// The question's id, the same for every program with this doubt and in every run.
    pub id: String,
    /// The id of the criterion at stake.
    pub criterion: String,
    /// A few words.
    #[schemars(with = "TextSchema")]
    pub subject: Text,
    /// What the teacher is asked.
    #[schemars(with = "TextSchema")]
    pub question: Text,
    /// What the student is told if the teacher rejects it, with a game that shows it.
    pub mistake: Mistake,
    /// What sets this program's case apart, where no run shows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The share of the criterion that rejecting it takes, if not all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    /// Null while it is open.
    pub answer: Option<Answer>,
}

/// The teacher's answer to a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    /// The criterion is earned.
    Accept,
    /// The criterion is lost.
    Reject,
}

/// An open doubt, with everyone who shares it.
pub struct Question {
    /// That of the first submission.
    pub doubt: Doubt,
    /// The id of each submission, and its own line where the doubt has one.
    pub submissions: Vec<(String, Option<String>)>,
}

impl Submission {
    /// The doubts on which the mark still depends.
    pub fn open_doubts(&self) -> impl Iterator<Item = &Doubt> {
        let is_at_stake = |doubt: &Doubt| {
            self.criteria
                .iter()
                .any(|mark| mark.id == doubt.criterion && mark.status == MarkStatus::Open)
        };
        let is_marked = self.lapsed.is_some()
            || self
                .teacher
                .as_ref()
                .is_some_and(|teacher| teacher.score.is_some());
        self.doubts
            .iter()
            .filter(move |doubt| doubt.answer.is_none() && is_at_stake(doubt) && !is_marked)
    }
}

impl Doubt {
    /// The printed line that it is about.
    fn line(&self) -> Option<String> {
        let step = self.mistake.proof.as_ref()?.steps.last()?;
        let before = step
            .actual_mark
            .and_then(|[start, _]| step.actual.get(..start));
        let start = before.map_or(0, |before| before.rfind('\n').map_or(0, |end| end + 1));
        step.actual[start..]
            .lines()
            .map(str::trim)
            .find(|line| line.contains(char::is_alphanumeric))
            .map(String::from)
    }
}

impl Results {
    /// The open questions, those that most students share first.
    pub fn questions(&self) -> io::Result<Vec<Question>> {
        let mut questions: BTreeMap<String, Question> = BTreeMap::new();
        for entry in self
            .submissions
            .entries()
            .iter()
            .filter(|entry| entry.has_open_doubts)
        {
            for doubt in entry.read()?.open_doubts() {
                let question = questions
                    .entry(doubt.id.clone())
                    .or_insert_with(|| Question {
                        doubt: doubt.clone(),
                        submissions: Vec::new(),
                    });
                if question
                    .submissions
                    .last()
                    .is_none_or(|(id, _)| *id != entry.id)
                {
                    question.submissions.push((
                        entry.id.clone(),
                        doubt.detail.clone().or_else(|| doubt.line()),
                    ));
                }
            }
        }
        let mut questions: Vec<Question> = questions.into_values().collect();
        questions.sort_by_key(|question| std::cmp::Reverse(question.submissions.len()));
        Ok(questions)
    }
}
