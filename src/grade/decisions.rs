//! The teacher's decisions about single students, each tied to the files that it was made on.
//!
//! The assignment file does not say which files those were. So the first run that sees a decision
//! notes them, beside the assignment file and in the output folder.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use arbitro_base::{Text, text};
use serde::{Deserialize, Serialize};

use super::questions;
use crate::assignment::{Assignment, Student};
use crate::results::{Lapsed, Results, Submission, TeacherReview, Verdict};
use crate::store::Store;

/// How much of a digest of files a person is asked to type.
const SHOWN_DIGITS: usize = 8;

/// A line of the record. The last one of each student holds.
#[derive(Serialize, Deserialize)]
struct Noted {
    student: String,
    decision: Student,
    files: String,
}

pub struct Decisions<'a> {
    assignment: &'a Assignment,
    /// What the teacher has last been shown.
    earlier: Option<&'a Results>,
    records: Vec<PathBuf>,
    noted: HashMap<String, Noted>,
}

impl<'a> Decisions<'a> {
    pub fn new(assignment: &'a Assignment, store: Option<&'a Store>) -> Decisions<'a> {
        let beside = assignment.path.as_ref().map(|path| path.with_added_extension("lock"));
        let records: Vec<PathBuf> = store.map(Store::decisions_path).into_iter().chain(beside).collect();
        let texts: Vec<String> = records.iter().flat_map(fs::read_to_string).collect();
        let lines = texts.iter().flat_map(|text| text.lines()).flat_map(serde_json::from_str::<Noted>);
        let noted = lines.map(|line| (line.student.clone(), line)).collect();
        Decisions { assignment, earlier: store.and_then(Store::earlier), records, noted }
    }

    /// The judge's result as the teacher's answers, marks and comments leave it.
    pub fn apply(&self, submission: Submission) -> Submission {
        let own = self.assignment.students.get(&submission.id).cloned().unwrap_or_default();
        let made_on = self.made_on(&own, &submission);
        if own == Student::default() || submission.files.is_empty() || submission.files.starts_with(&made_on)
        {
            return self.decide(own, submission);
        }
        let judged = self.decide(Student::default(), submission);
        if judged.verdict == Verdict::Error {
            return judged;
        }
        let lapsed = Lapsed {
            score: own.score.map(|score| score.0),
            comment: own.comment,
            files: made_on,
            judge_verdict: judged.verdict,
            judge_score: judged.score,
        };
        let summary = lapse_notice(&lapsed, &judged.files);
        Submission { verdict: Verdict::Review, score: None, summary, lapsed: Some(lapsed), ..judged }
    }

    fn decide(&self, own: Student, submission: Submission) -> Submission {
        let mut submission = questions::settle(self.assignment, &own.answers, submission);
        let groups = submission.mistakes.iter().filter_map(|mistake| mistake.group.as_ref());
        let shared = groups.filter_map(|group| self.assignment.comments.get(group));
        let comment = shared.cloned().chain(own.comment).reduce(|all, next| all + "\n" + &next);
        let score = own.score.map(|score| score.0);
        if score.is_some() || comment.is_some() {
            submission.teacher = Some(TeacherReview { score, judge_score: submission.score, comment });
            submission.score = score.or(submission.score);
        }
        submission
    }

    /// The digest of the files that a decision was made on, or its beginning.
    fn made_on(&self, decision: &Student, submission: &Submission) -> String {
        let noted = self.noted.get(&submission.id);
        match noted {
            Some(noted) if noted.decision == *decision => return noted.files.clone(),
            None if *decision == Student::default() => return String::new(),
            _ => {}
        }
        let shown = self.earlier.and_then(|earlier| earlier.submissions.find(&submission.id)?.read().ok());
        let shown = shown.map(|shown| shown.files).filter(|files| !files.is_empty());
        let stated = decision.files.as_ref().map(|files| files.trim().to_lowercase());
        let files = stated.or(shown).unwrap_or_else(|| submission.files.clone());
        // An assignment named by its game alone has no decisions, and takes none back.
        if !files.is_empty() && self.assignment.path.is_some() {
            self.note(&Noted {
                student: submission.id.clone(),
                decision: decision.clone(),
                files: files.clone(),
            });
        }
        files
    }

    /// One write to the end of each record, since shards share the assignment's. That one may be read-only.
    fn note(&self, noted: &Noted) {
        let line = serde_json::to_string(noted).unwrap_or_default() + "\n";
        for record in &self.records {
            let file = File::options().append(true).create(true).open(record);
            let _ = file.and_then(|mut file| file.write_all(line.as_bytes()));
        }
    }
}

fn lapse_notice(lapsed: &Lapsed, files: &str) -> Text {
    let decided =
        lapsed.score.iter().map(f64::to_string).chain(lapsed.comment.iter().map(|said| format!("«{said}»")));
    let decided = decided.reduce(|all, next| format!("{all}, {next}")).map(|all| format!(" ({all})"));
    let (decided, files) = (decided.unwrap_or_default(), &files[..SHOWN_DIGITS.min(files.len())]);
    let changed = text!(
        "La entrega ha cambiado después de tu decisión{decided}.",
        "The submission has changed since your decision{decided}."
    );
    let judged = lapsed
        .judge_score
        .map(|score| text!("El juez le da ahora un {score}.", "The judge now gives it {score}."));
    let remedy = text!(
        "Quítala de `students`, cámbiala, o añádele `files: {files}` para mantenerla.",
        "Take it out of `students`, change it, or add `files: {files}` to it to keep it."
    );
    judged.iter().chain([&remedy]).fold(changed, |all, next| all.then(next))
}
