//! Grading: building each student's program, playing games against it and marking what it shows.
//!
//! ```text
//! program ──play──▶ dialogues ──judge──▶ evidence ──marks──▶ submission ──questions──▶ final mark
//!                       ▲──────inquiry─────┘  └──proof──▶ the shortest run that shows each charge
//! ```

mod exhibit;
mod failure;
mod inquiry;
mod marks;
mod proof;
mod questions;
#[cfg(test)]
mod tests;
mod verdict;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::OnceLock;

use arbitro_base::{Text, text};
use arbitro_games::Plan;
use serde_json::json;

use crate::assignment::{self, Assignment};
use crate::class::{Class, Student, UnpackError};
use crate::judge::Judge;
use crate::play::{Bout, Exam, Match, Syllabus};
use crate::recording::Saved;
use crate::results::{self, Results, Shard, Submission, TeacherReview, Verdict};
use crate::run::{Languages, NotRunnable, Runner, Source};
use crate::store::Store;

/// How many other files of a submission are tried when the likeliest is not the game.
const MOST_ALTERNATIVES: usize = 3;

/// Dialogues to keep: file names and contents.
type Dialogues = Vec<(String, Vec<u8>)>;

pub struct Grader<'a> {
    assignment: &'a Assignment,
    judge: Judge,
    runner: Runner,
    syllabus: Syllabus,
    digest: String,
    store: Option<&'a Store>,
}

/// Who is being graded, and what their result depends on.
struct Candidate<'a> {
    student: &'a Student,
    settings: assignment::Student,
    notes: Vec<Text>,
    language: Option<String>,
    entry: Option<String>,
    fingerprint: String,
}

impl<'a> Grader<'a> {
    pub fn new(
        assignment: &'a Assignment,
        allow_unconfined: bool,
        store: Option<&'a Store>,
    ) -> Result<Grader<'a>, Text> {
        let Assignment { game, options, seed, .. } = assignment;
        let runner = Runner::new(
            Languages::with_overrides(&assignment.languages)?,
            assignment.limits.clone(),
            allow_unconfined,
        )?;
        let fixtures = assignment.fixtures.iter().map(|fixture| Match {
            plan: Plan::new(&fixture.name, fixture.inputs.clone()),
            hidden: fixture.hidden,
        });
        let syllabus =
            Syllabus { fixtures: fixtures.collect(), generated: assignment.generated.into(), seed: *seed };
        let judge = Judge::new(*game, options.clone(), assignment.labels.clone());
        Ok(Grader { assignment, judge, runner, syllabus, digest: assignment.digest(), store })
    }

    /// One student's result, and whether it was already saved. Fails only if it cannot be saved.
    pub fn grade(&self, class: &Class, student: &Student) -> Result<(Submission, bool), Text> {
        let settings = self.assignment.students.get(&student.id).cloned().unwrap_or_default();
        let mut candidate = Candidate {
            student,
            settings,
            notes: Vec::new(),
            language: None,
            entry: None,
            fingerprint: String::new(),
        };
        let scratch = tempfile::Builder::new().prefix("arbitro-").tempdir().map_err(NotRunnable::from);
        let source = scratch
            .as_ref()
            .map_err(Clone::clone)
            .and_then(|scratch| self.identify(class, &mut candidate, scratch.path()));
        let saved = self
            .store
            .filter(|_| source.is_ok())
            .and_then(|store| store.saved(&student.id, &candidate.fingerprint));
        let was_saved = saved.as_ref().is_some_and(|saved| saved.verdict != Verdict::Error);
        let submission = match (saved.filter(|_| was_saved), source, &scratch) {
            (Some(saved), ..) => saved,
            (None, source, scratch) => {
                let examined = source.and_then(|source| {
                    let scratch = scratch.as_ref().map_err(Clone::clone)?.path();
                    // A fault of ours on one program must not cost the rest of the class their marks.
                    catch_unwind(AssertUnwindSafe(|| self.examine(&mut candidate, source, scratch)))
                        .unwrap_or_else(|_| {
                            Err(NotRunnable::Error(text!(
                                "arbitro falló con este programa. Corrígelo a mano e informa del fallo.",
                                "arbitro failed on this program. Mark it by hand, and report the fault."
                            )))
                        })
                });
                let (submission, dialogues) =
                    examined.unwrap_or_else(|cause| (self.not_run(&candidate, cause), Vec::new()));
                self.store.map(|store| store.save(&submission, &dialogues)).transpose()?;
                submission
            }
        };
        let mut submission = questions::settle(self.assignment, &candidate.settings.answers, submission);
        submission.name.clone_from(&student.name);
        let (score, comment) = (candidate.settings.score.map(|score| score.0), candidate.settings.comment);
        if score.is_some() || comment.is_some() {
            submission.teacher = Some(TeacherReview { score, judge_score: submission.score, comment });
            submission.score = score.or(submission.score);
        }
        Ok((submission, was_saved))
    }

    fn identify(
        &self,
        class: &Class,
        candidate: &mut Candidate<'_>,
        scratch: &Path,
    ) -> Result<Source, NotRunnable> {
        let unpacked = class.unpack(candidate.student, scratch).map_err(|error| match error {
            UnpackError::Refused(reason) => NotRunnable::Review { reason, log: None },
            UnpackError::Io(reason) => NotRunnable::Error(reason),
        })?;
        candidate.notes = unpacked.notes;
        let source = self.source(scratch, candidate.settings.entry.as_deref())?;
        let assignment::Student { entry, opening, .. } = &candidate.settings;
        let inputs = json!([
            unpacked.digest,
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
        self.runner.identify(scratch, entry, &self.assignment.game.info().names().collect::<Vec<_>>())
    }

    /// Plays the games against the likeliest entry point, or against another if only that one is the game.
    fn examine(
        &self,
        candidate: &mut Candidate<'_>,
        source: Source,
        scratch: &Path,
    ) -> Result<(Submission, Dialogues), NotRunnable> {
        let alternatives =
            if candidate.settings.entry.is_some() { Vec::new() } else { source.alternatives() };
        let opening = candidate.settings.opening.clone().unwrap_or_default();
        let begin = |source: Source| -> Result<Exam<'_>, NotRunnable> {
            Ok(Exam::begin(&self.judge, &self.syllabus, Box::new(self.runner.build(source)?), &opening)?)
        };
        let mut exam = begin(source);
        for entry in alternatives.iter().take(MOST_ALTERNATIVES) {
            if exam.as_ref().is_ok_and(|exam| exam.is_understood)
                || matches!(exam, Err(NotRunnable::Error(_)))
            {
                break;
            }
            let Ok(source) = self.source(scratch, Some(entry)) else { continue };
            let language = source.language.clone();
            if let Some(other) = begin(source).ok().filter(|exam| exam.is_understood) {
                candidate.notes.push(text!(
                    "Se corrigió `{entry}`, que es el archivo que juega.",
                    "`{entry}` was graded, being the file that plays the game."
                ));
                (exam, candidate.language, candidate.entry) =
                    (Ok(other), Some(language), Some(entry.clone()));
            }
        }
        let mut exam = exam?;
        exam.play_all()?;
        let submission = verdict::conclude(&mut exam, self.assignment, self.blank(candidate))?;
        Ok((submission, if self.store.is_some() { recordings(&exam) } else { Vec::new() }))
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
            fingerprint: candidate.fingerprint.clone(),
        }
    }

    fn not_run(&self, candidate: &Candidate<'_>, cause: NotRunnable) -> Submission {
        let blank = self.blank(candidate);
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
            game: assignment.game.info().id.into(),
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

fn recordings(exam: &Exam<'_>) -> Dialogues {
    let recording = |(bout, number): (&Bout, usize)| {
        let name = &bout.game.plan.name;
        (
            format!("{number:02}-{name}.cast"),
            Saved::write(&exam.judge, name, &bout.exchanges, bout.record.dialogue.ending),
        )
    };
    exam.bouts.iter().zip(1..).map(recording).collect()
}

/// Tells builds of arbitro apart, even two of one version.
fn build_identity() -> &'static str {
    static IDENTITY: OnceLock<String> = OnceLock::new();
    IDENTITY.get_or_init(|| {
        let size = std::env::current_exe().and_then(std::fs::metadata).map_or(0, |binary| binary.len());
        format!("{} {size}", env!("CARGO_PKG_VERSION"))
    })
}
