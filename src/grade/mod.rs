//! Grading: building each student's program, playing games against it and marking what it shows.
//!
//! ```text
//! files ──▶ program ──bout──▶ dialogues ──exam──▶ hypothesis ──marks──▶ submission
//!                                                     └──proof──▶ shortest game
//! ```

mod bout;
mod doubt;
mod exam;
mod failure;
mod marks;
mod proof;
mod verdict;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::OnceLock;

use arbitro_games::{Plan, Rng, Text, text};
use serde_json::json;

use self::exam::Exam;
use crate::assignment::{self, Assignment};
use crate::class::{Class, Student, UnpackError};
use crate::judge::Judge;
use crate::results::{self, Results, Shard, Submission, TeacherReview, Verdict};
use crate::run::{Languages, NotRunnable, Runner, Source};
use crate::store::Store;

/// How many other files of a submission are tried when the likeliest is not the game.
const MOST_ALTERNATIVES: usize = 3;

/// Dialogues to keep: file names and contents.
type Dialogues = Vec<(String, Vec<u8>)>;

/// A game that every program plays.
#[derive(Clone)]
struct Match {
    plan: Plan,
    hidden: bool,
}

pub struct Grader<'a> {
    assignment: &'a Assignment,
    judge: Judge,
    runner: Runner,
    matches: Vec<Match>,
    digest: String,
    store: Option<&'a Store>,
}

/// Who is being graded, and what their result depends on.
struct Candidate<'a> {
    student: &'a Student,
    settings: assignment::Student,
    notes: Vec<Text>,
    language: Option<String>,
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
        let visible = |plan| Match { plan, hidden: false };
        let mut matches: Vec<Match> = game.suite(options).into_iter().map(visible).collect();
        matches.extend(assignment.fixtures.iter().map(|fixture| Match {
            plan: Plan::new(&fixture.name, fixture.inputs.clone()),
            hidden: fixture.hidden,
        }));
        matches.extend((0..assignment.generated).map(|number| visible(generated(assignment, number.into()))));
        for (entry, stream) in matches.iter_mut().zip(0..) {
            entry.plan.seed = Rng::new(!seed, stream).word();
        }
        let judge = Judge::new(*game, options.clone(), assignment.labels.clone());
        Ok(Grader { assignment, judge, runner, matches, digest: assignment.digest(), store })
    }

    /// One student's result, and whether it was already saved. Fails only if it cannot be saved.
    pub fn grade(&self, class: &Class, student: &Student) -> Result<(Submission, bool), Text> {
        let settings = self.assignment.students.get(&student.id).cloned().unwrap_or_default();
        let mut candidate =
            Candidate { student, settings, notes: Vec::new(), language: None, fingerprint: String::new() };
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
        let mut submission = match (saved.filter(|_| was_saved), source, &scratch) {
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
        let opening = candidate.settings.opening.clone();
        let begin = |source: Source| -> Result<Exam<'_>, NotRunnable> {
            Ok(Exam::begin(self, self.runner.build(source)?, opening.as_deref())?)
        };
        let mut exam = begin(source);
        for entry in alternatives.iter().take(MOST_ALTERNATIVES) {
            if exam.as_ref().is_ok_and(Exam::is_understood) || matches!(exam, Err(NotRunnable::Error(_))) {
                break;
            }
            let Ok(source) = self.source(scratch, Some(entry)) else { continue };
            let language = source.language.clone();
            if let Some(other) = begin(source).ok().filter(Exam::is_understood) {
                candidate.notes.push(text!(
                    "Se corrigió `{entry}`, que es el archivo que juega.",
                    "`{entry}` was graded, being the file that plays the game."
                ));
                (exam, candidate.language) = (Ok(other), Some(language));
            }
        }
        let mut exam = exam?;
        exam.play_all()?;
        let submission = verdict::conclude(&mut exam, self.blank(candidate))?;
        Ok((submission, if self.store.is_some() { exam.recordings() } else { Vec::new() }))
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
            summary: Text::default(),
            log: None,
            criteria: Vec::new(),
            mistakes: Vec::new(),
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
                Submission { summary: reason, log: Some(log), ..blank },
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

/// The generated game with this number. It is optional because it may go beyond the built-in ones.
fn generated(assignment: &Assignment, number: u64) -> Plan {
    let mut rng = Rng::new(assignment.seed, number);
    let inputs = assignment.game.generate(&mut rng, &assignment.options);
    let inputs = assignment.game.fair(&inputs, &assignment.options).unwrap_or(inputs);
    Plan { seed: rng.word(), optional: true, ..Plan::new(&format!("generated-{}", number + 1), inputs) }
}

/// Tells builds of arbitro apart, even two of one version.
fn build_identity() -> &'static str {
    static IDENTITY: OnceLock<String> = OnceLock::new();
    IDENTITY.get_or_init(|| {
        let size = std::env::current_exe().and_then(std::fs::metadata).map_or(0, |binary| binary.len());
        format!("{} {size}", env!("CARGO_PKG_VERSION"))
    })
}
