//! Grading: building each student's program, playing games against it and marking what it shows.
//!
//! ```text
//! program ──play──▶ dialogues ──judge──▶ evidence ──marks──▶ shares ──marking──▶ final mark
//!                       ▲──────inquiry─────┘  └──proof──▶ the shortest run that shows each charge
//! ```

mod examiner;
mod exercise;
mod exhibit;
mod failure;
mod game;
mod inquiry;
mod marking;
mod marks;
mod parts;
mod proof;
mod questions;
#[cfg(test)]
mod tests;
mod transcript;
mod verdict;
mod versions;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use arbitro_base::{Text, text};
use serde_json::json;

pub use marking::{Marker, Scheme};

use self::examiner::Examiner;
use self::exercise::ExerciseExaminer;
use self::game::GameExaminer;
use self::versions::{Contender, Hearing, Version};
use crate::assignment::{self, Assignment, Part, Subject};
use crate::class::{Student, UnpackError};
use crate::digest::{build_identity, digest};
use crate::exercise::Exercise;
use crate::play::{Opening, Watch};
use crate::problem::Problem;
use crate::results::{self, Results, Shard, Submission, Verdict};
use crate::run::{Fallback, Inventory, Languages, NotRunnable, Runner, Scratch, Source};
use crate::store::{Kept, Store};

pub struct Grader<'a> {
    assignment: &'a Assignment,
    tasks: Vec<Task<'a>>,
    pub runner: Runner,
    digest: String,
    /// What [`Grader::survey`] learnt.
    numbering: parts::Numbering,
    store: Option<&'a Store>,
    pub marker: Marker<'a>,
}

/// One of the programs that an assignment asks for.
struct Task<'a> {
    part: Option<&'a Part>,
    assignment: &'a Assignment,
    examiner: Box<dyn Examiner + 'a>,
}

/// What is known of a submission's files before anything is built.
enum Found {
    /// The likeliest answer, where the assignment asks for one program.
    Entry(Box<Source>),
    Parts(Inventory),
}

impl<'a> Grader<'a> {
    /// `exercises` are what [`Assignment::learn_all`] gave.
    pub fn new(
        assignment: &'a Assignment,
        exercises: &'a [Option<Exercise>],
        fallback: Fallback,
        store: Option<&'a Store>,
    ) -> Result<Grader<'a>, Problem> {
        let task = |((part, assignment), exercise): ((_, &'a Assignment), &'a Option<Exercise>)| {
            let examiner: Box<dyn Examiner> = match (&assignment.subject, exercise) {
                (Subject::Game(game), _) => Box::new(GameExaminer::new(assignment, game)),
                (_, exercise) => Box::new(ExerciseExaminer::new(assignment, exercise.as_ref()?)),
            };
            Some(Task {
                part,
                assignment,
                examiner,
            })
        };
        let languages = Languages::with_overrides(&assignment.languages)?;
        Ok(Grader {
            assignment,
            tasks: assignment
                .programs()
                .into_iter()
                .zip(exercises)
                .filter_map(task)
                .collect(),
            runner: Runner::new(languages, assignment.limits.clone(), fallback)?,
            digest: assignment.digest(),
            numbering: parts::Numbering::default(),
            store,
            marker: Marker::new(Scheme::of(assignment)?, store)?,
        })
    }

    /// One student's result, and whether it was already saved. Fails only if it cannot be saved.
    pub fn grade(&self, student: &Student, watch: &Arc<Watch>) -> Result<(Submission, bool), Text> {
        let settings = self
            .assignment
            .rulings
            .students
            .get(&student.id)
            .cloned()
            .unwrap_or_default();
        let mut blank = labelled(
            Submission {
                id: student.id.clone(),
                ..Submission::default()
            },
            student,
        );
        let scratch = self.unpack(student, &mut blank)?;
        let found = scratch.and_then(|(scratch, set_aside)| {
            Ok((
                self.identify(&settings, scratch.path(), set_aside, &mut blank)?,
                scratch,
            ))
        });
        let still_holds = |saved: &Submission| match &found {
            Ok((Found::Entry(_), _)) => is_the_programs_own(saved),
            Ok((Found::Parts(_), scratch)) => {
                let hearings = self.hearings_of_parts(watch);
                let retry = || parts::still_holds(&hearings, saved, scratch.path());
                // A fault of ours is told when the student is graded again.
                catch_unwind(AssertUnwindSafe(retry)).unwrap_or(false)
            }
            Err(_) => false,
        };
        if let Some(store) = self.store
            && let Some(saved) = store
                .saved(&student.id, &blank.fingerprint)
                .filter(still_holds)
        {
            let current = labelled(saved.clone(), student);
            if current != saved {
                store.save_record(&current)?;
            }
            return Ok((self.marker.mark(current), true));
        }
        let whole = self.hearing(&self.tasks[0], watch, blank.clone());
        let examined = found.and_then(|(found, scratch)| {
            let examine = || match found {
                Found::Entry(source) => self.examine(&whole, &settings, *source, scratch.path()),
                Found::Parts(inventory) => parts::examine(
                    &self.hearings_of_parts(watch),
                    &settings,
                    &inventory,
                    scratch.path(),
                    &self.numbering,
                    blank.clone(),
                ),
            };
            // A fault of ours on one program must not cost the rest of the class their marks.
            catch_unwind(AssertUnwindSafe(examine)).unwrap_or_else(|_| {
                Err(NotRunnable::Error(text!(
                    "arbitro falló con este programa.\nCorrígelo a mano e informa del fallo.",
                    "arbitro failed on this program.\nMark it by hand, and report the fault."
                )))
            })
        });
        let Version {
            submission,
            dialogues,
            ..
        } = examined.unwrap_or_else(|cause| Version::unplayed(whole.not_run(blank, cause)));
        self.store
            .map(|store| store.save(&submission, &dialogues))
            .transpose()?;
        Ok((self.marker.mark(submission), false))
    }

    fn hearing<'h>(
        &'h self,
        task: &'h Task<'_>,
        watch: &'h Arc<Watch>,
        blank: Submission,
    ) -> Hearing<'h> {
        Hearing {
            task,
            runner: &self.runner,
            watch,
            blank,
            keeps_dialogues: self.store.is_some(),
        }
    }

    fn hearings_of_parts<'h>(&'h self, watch: &'h Arc<Watch>) -> Vec<Hearing<'h>> {
        self.tasks
            .iter()
            .map(|task| self.hearing(task, watch, parts::blank(task)))
            .collect()
    }

    /// A folder with the student's files, and the names of those that were set aside. The store keeps a
    /// copy, and this fails only if it cannot.
    fn unpack(
        &self,
        student: &Student,
        blank: &mut Submission,
    ) -> Result<Result<(Scratch, Vec<String>), NotRunnable>, Text> {
        let unpacked = Scratch::new().map(|scratch| (student.unpack(scratch.path()), scratch));
        match unpacked {
            Err(error) => Ok(Err(error.into())),
            Ok((Ok(unpacked), scratch)) => {
                if let Err(error) = self.withhold_solutions(scratch.path()) {
                    return Ok(Err(error.into()));
                }
                let handed = Kept {
                    id: student.id.clone(),
                    name: student.name.clone(),
                    late: student.late,
                    download_name: student.download_name.clone(),
                    digest: unpacked.digest,
                    notes: unpacked.notes,
                    folder: scratch.path().to_owned(),
                };
                self.store.map(|store| store.keep(&handed)).transpose()?;
                (blank.files, blank.notes) = (handed.digest, handed.notes);
                Ok(Ok((scratch, unpacked.set_aside)))
            }
            Ok((Err(UnpackError::Refused(reason)), _)) => {
                self.store
                    .map(|store| store.keep_nothing(&student.id))
                    .transpose()?;
                blank.files = student.digest_as_handed();
                Ok(Err(NotRunnable::Review { reason, log: None }))
            }
            Ok((Err(UnpackError::Io(reason)), _)) => Ok(Err(NotRunnable::Error(reason))),
        }
    }

    fn withhold_solutions(&self, submission: &Path) -> std::io::Result<()> {
        self.tasks
            .iter()
            .try_for_each(|task| match &task.assignment.subject {
                Subject::Exercise(exercise) => exercise.withhold_solution(submission),
                _ => Ok(()),
            })
    }

    /// Also gives `blank` the fingerprint of all that its result depends on.
    fn identify(
        &self,
        settings: &assignment::Student,
        scratch: &Path,
        set_aside: Vec<String>,
        blank: &mut Submission,
    ) -> Result<Found, NotRunnable> {
        let assignment::Student {
            entry,
            opening,
            parts,
            ..
        } = settings;
        let inventory = self.tasks[0]
            .part
            .map(|_| self.runner.inventory(scratch))
            .transpose()?;
        let (circumstances, found) = match inventory {
            Some(mut inventory) if !inventory.programs.is_empty() => {
                inventory.others.extend(set_aside);
                let numbering = parts::is_numbered(&inventory).then_some(&self.numbering);
                (
                    json!([inventory.toolchains, inventory.others, numbering]),
                    Found::Parts(inventory),
                )
            }
            Some(inventory) => {
                // This says why there is nothing to run, where it can.
                self.source(scratch, None)?;
                (json!([]), Found::Parts(inventory))
            }
            None => {
                let source = self.source(scratch, entry.as_deref())?;
                (blank.language, blank.entry) =
                    (Some(source.language.clone()), Some(source.entry()));
                (json!(source.toolchain), Found::Entry(source.into()))
            }
        };
        let seed = self.assignment.seed;
        blank.fingerprint = digest(&json!([
            blank.files,
            self.digest,
            seed,
            circumstances,
            entry,
            opening,
            parts,
            build_identity()
        ]));
        Ok(found)
    }

    fn source(&self, scratch: &Path, entry: Option<&str>) -> Result<Source, NotRunnable> {
        self.runner
            .identify(scratch, entry, &self.tasks[0].examiner.hints())
    }

    /// Examines a submission of one program.
    fn examine(
        &self,
        hearing: &Hearing<'_>,
        settings: &assignment::Student,
        likeliest: Source,
        scratch: &Path,
    ) -> Result<Version, NotRunnable> {
        let opening = Opening {
            lines: settings.opening.clone().unwrap_or_default(),
            entropy: None,
        };
        let contender = |source| Contender {
            source,
            built: None,
            opening: opening.clone(),
            is_shared: false,
        };
        let names = if settings.entry.is_some() {
            Vec::new()
        } else {
            likeliest.alternatives()
        };
        let others = names
            .iter()
            .flat_map(|name| self.source(scratch, Some(name)));
        hearing.examine(contender(likeliest), others.map(contender))
    }

    pub fn results(&self, submissions: results::Submissions, shard: Option<Shard>) -> Results {
        let (assignment, scheme) = (self.assignment, &self.marker.scheme);
        let game = if self.tasks[0].part.is_some() {
            results::PARTS
        } else {
            self.tasks[0].examiner.id()
        };
        Results {
            format: results::FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            game: game.into(),
            title: assignment.title.clone(),
            seed: assignment.seed,
            isolation: self.runner.isolation(),
            max_score: assignment.max_score,
            assignment: digest(&json!([self.digest, scheme.criteria, scheme.late_penalty])),
            shard,
            criteria: scheme.rounded_criteria(),
            submissions,
        }
    }
}

/// With what the LMS says of the student, on which no program's result depends.
fn labelled(submission: Submission, student: &Student) -> Submission {
    Submission {
        name: student.name.clone(),
        late: student.late,
        download_name: student.download_name.clone(),
        ..submission
    }
}

/// Whether a result owes nothing to this machine. A program that could not be played at all may
/// have lacked something that has been installed since.
fn is_the_programs_own(result: &Submission) -> bool {
    result.verdict != Verdict::Error && (!result.criteria.is_empty() || result.is_unread)
}
