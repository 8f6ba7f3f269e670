//! Grading: building each student's program, playing games against it and marking what it shows.
//!
//! ```text
//! program ──play──▶ dialogues ──judge──▶ evidence ──marks──▶ submission ──questions──▶ final mark
//!                       ▲──────inquiry─────┘  └──proof──▶ the shortest run that shows each charge
//! ```

mod decisions;
mod examiner;
mod exercise;
mod exhibit;
mod failure;
mod game;
mod inquiry;
mod marks;
mod proof;
mod questions;
#[cfg(test)]
mod tests;
mod verdict;
mod versions;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use arbitro_base::{Text, text};
use serde_json::json;

pub use examiner::Examiner;
pub use exercise::ExerciseExaminer;
pub use game::GameExaminer;

use self::decisions::Decisions;
use crate::assignment::{self, Assignment, Subject, build_identity};
use crate::class::{Student, UnpackError};
use crate::results::{self, Results, Shard, Submission, Verdict};
use crate::run::{Fallback, Languages, NotRunnable, Runner, Scratch, Source};
use crate::store::{Kept, Store};

pub struct Grader<'a> {
    assignment: &'a Assignment,
    examiner: Box<dyn Examiner + 'a>,
    runner: Runner,
    digest: String,
    store: Option<&'a Store>,
    decisions: Decisions<'a>,
}

/// Who is being graded, and what their result depends on.
struct Candidate<'a> {
    student: &'a Student,
    settings: assignment::Student,
    notes: Vec<Text>,
    language: Option<String>,
    entry: Option<String>,
    files: String,
    fingerprint: String,
}

impl<'a> Grader<'a> {
    pub fn new(
        assignment: &'a Assignment,
        examiner: Box<dyn Examiner + 'a>,
        fallback: Fallback,
        store: Option<&'a Store>,
    ) -> Result<Grader<'a>, Text> {
        let runner = Runner::new(
            Languages::with_overrides(&assignment.languages)?,
            assignment.limits.clone(),
            fallback,
        )?;
        Ok(Grader {
            assignment,
            examiner,
            runner,
            digest: assignment.digest(),
            store,
            decisions: Decisions::new(assignment, store),
        })
    }

    /// One student's result, and whether it was already saved. Fails only if it cannot be saved.
    pub fn grade(&self, student: &Student) -> Result<(Submission, bool), Text> {
        let mut candidate = Candidate {
            student,
            settings: self.assignment.students.get(&student.id).cloned().unwrap_or_default(),
            notes: Vec::new(),
            language: None,
            entry: None,
            files: String::new(),
            fingerprint: String::new(),
        };
        let scratch = self.unpack(&mut candidate)?;
        let found = scratch.and_then(|scratch| Ok((self.identify(&mut candidate, scratch.path())?, scratch)));
        let saved = self
            .store
            .filter(|_| found.is_ok())
            .and_then(|store| store.saved(&student.id, &candidate.fingerprint));
        if let Some(saved) = saved.filter(is_the_programs_own) {
            return Ok((self.decide(Submission { name: student.name.clone(), ..saved }), true));
        }
        let examined = found.and_then(|(source, scratch)| {
            // A fault of ours on one program must not cost the rest of the class their marks.
            catch_unwind(AssertUnwindSafe(|| self.examine(&candidate, source, scratch.path())))
                .unwrap_or_else(|_| {
                    Err(NotRunnable::Error(text!(
                        "arbitro falló con este programa. Corrígelo a mano e informa del fallo.",
                        "arbitro failed on this program. Mark it by hand, and report the fault."
                    )))
                })
        });
        let (submission, dialogues) = examined.map_or_else(
            |cause| (self.not_run(self.blank(&candidate), cause), Vec::new()),
            |best| (best.submission, best.dialogues),
        );
        self.store.map(|store| store.save(&submission, &dialogues)).transpose()?;
        Ok((self.decide(submission), false))
    }

    /// The judge's result as the teacher's answers, marks and comments leave it.
    pub fn decide(&self, submission: Submission) -> Submission {
        self.decisions.apply(submission)
    }

    /// A folder with the student's files, of which the store keeps a copy. Fails only if it cannot.
    fn unpack(&self, candidate: &mut Candidate<'_>) -> Result<Result<Scratch, NotRunnable>, Text> {
        let student = candidate.student;
        let scratch = match Scratch::new() {
            Ok(scratch) => scratch,
            Err(error) => return Ok(Err(error.into())),
        };
        match student.unpack(scratch.path()) {
            Ok(unpacked) => {
                if let Subject::Exercise(task) = &self.assignment.subject
                    && let Err(error) = task.withhold_solution(scratch.path())
                {
                    return Ok(Err(error.into()));
                }
                let (id, name, folder) =
                    (student.id.clone(), student.name.clone(), scratch.path().to_owned());
                let handed = Kept { id, name, digest: unpacked.digest, notes: unpacked.notes, folder };
                self.store.map(|store| store.keep(&handed)).transpose()?;
                (candidate.files, candidate.notes) = (handed.digest, handed.notes);
                Ok(Ok(scratch))
            }
            Err(UnpackError::Refused(reason)) => {
                self.store.map(|store| store.keep_nothing(&student.id)).transpose()?;
                candidate.files = student.digest_as_handed();
                Ok(Err(NotRunnable::Review { reason, log: None }))
            }
            Err(UnpackError::Io(reason)) => Ok(Err(NotRunnable::Error(reason))),
        }
    }

    fn identify(&self, candidate: &mut Candidate<'_>, scratch: &Path) -> Result<Source, NotRunnable> {
        let source = self.source(scratch, candidate.settings.entry.as_deref())?;
        let assignment::Student { entry, opening, .. } = &candidate.settings;
        let inputs = json!([
            candidate.files,
            self.digest,
            self.assignment.seed,
            source.toolchain,
            entry,
            opening,
            build_identity()
        ]);
        (candidate.fingerprint, candidate.language) =
            (assignment::digest(&inputs), Some(source.language.clone()));
        candidate.entry = Some(source.entry());
        Ok(source)
    }

    fn source(&self, scratch: &Path, entry: Option<&str>) -> Result<Source, NotRunnable> {
        self.runner.identify(scratch, entry, &self.examiner.hints())
    }

    /// A result with nothing found yet.
    fn blank(&self, candidate: &Candidate<'_>) -> Submission {
        Submission {
            id: candidate.student.id.clone(),
            name: candidate.student.name.clone(),
            verdict: Verdict::Review,
            score: None,
            max_score: self.assignment.max_score,
            faults: Vec::new(),
            games: 0,
            language: candidate.language.clone(),
            entry: candidate.entry.clone(),
            summary: Text::default(),
            log: None,
            criteria: Vec::new(),
            mistakes: Vec::new(),
            doubts: Vec::new(),
            wording: Vec::new(),
            notes: candidate.notes.clone(),
            teacher: None,
            versions: Vec::new(),
            lapsed: None,
            quotes_hidden: false,
            files: candidate.files.clone(),
            fingerprint: candidate.fingerprint.clone(),
        }
    }

    fn not_run(&self, blank: Submission, cause: NotRunnable) -> Submission {
        match cause {
            NotRunnable::Build { reason, log } => marks::nothing_earned(
                self.assignment,
                Submission { verdict: Verdict::Build, summary: reason, log: Some(log), ..blank },
            ),
            NotRunnable::Review { reason, log } => Submission { summary: reason, log, ..blank },
            NotRunnable::Error(reason) => Submission { verdict: Verdict::Error, summary: reason, ..blank },
        }
    }

    pub fn results(&self, submissions: results::Submissions, shard: Option<Shard>) -> Results {
        let assignment = self.assignment;
        let criteria = assignment.weights.iter().map(|(criterion, weight)| results::Criterion {
            id: criterion.id.into(),
            title: criterion.title.into(),
            max_points: results::rounded(assignment.points(*weight)),
        });
        Results {
            format: results::FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            game: self.examiner.id().into(),
            title: assignment.title.clone(),
            seed: assignment.seed,
            isolation: self.runner.isolation(),
            max_score: assignment.max_score,
            assignment: self.digest.clone(),
            shard,
            criteria: criteria.collect(),
            submissions,
        }
    }
}

/// Whether a result owes nothing to this machine. A program that could not be played at all may
/// have lacked something that has been installed since.
fn is_the_programs_own(saved: &Submission) -> bool {
    saved.verdict != Verdict::Error && !saved.criteria.is_empty()
}
