//! `arbitro grade`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use arbitro_base::text;

use super::console::{Console, Exit, Failure, Outcome, stop_on};
use super::reports::{Publication, ReportOptions, tell_of_absentees};
use super::rules::RuleOptions;
use crate::assignment::{Assignment, Subject};
use crate::class::{self, Student};
use crate::digest::digest;
use crate::exercise::Exercise;
use crate::grade::Grader;
use crate::parallel;
use crate::results::{EXERCISE, Entry, PARTS, Shard, Submission, Submissions, Verdict};
use crate::run::{Cores, Fallback, Languages};
use crate::store::{Absentee, ExerciseMarks, Store, Topic};

/// Build students' programs, play against them in a sandbox, and mark them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  arbitro grade GAME entregas/
  arbitro grade GAME programa.py
  arbitro grade tarea.yaml entregas.zip --out notas/ --worksheet hoja.csv
  arbitro grade tarea.yaml entregas.zip --out partes/2 --shard 2/8")]
pub struct Grade {
    /// A game, or an assignment file
    game: PathBuf,
    /// A source file is one submission. A folder or an archive is a class, with an entry for each student
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Take each folder or archive as one submission
    #[arg(long)]
    single: bool,
    /// Keep results, pages and dialogues here. Run again, it adds to the class and grades only what has changed
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Remove from the output folder the students who are not given this time
    #[arg(long, requires = "out")]
    prune: bool,
    /// Play these scenarios too
    #[arg(long, value_name = "PATH")]
    fixtures: Vec<PathBuf>,
    #[command(flatten)]
    rules: RuleOptions,
    /// Grade only part I of N of the class, from 1, for `merge` to join
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    /// Exit with 1 if any mark is below this, or needs review
    #[arg(long, value_name = "SCORE", value_parser = score)]
    fail_under: Option<f64>,
    #[command(flatten)]
    sandbox: SandboxOptions,
    #[command(flatten)]
    reports: ReportOptions,
}

#[derive(clap::Args)]
pub struct SandboxOptions {
    /// Run programs even where this machine cannot isolate them
    #[arg(long)]
    no_sandbox: bool,
    /// Where Landlock is missing, run programs as a user without privileges, who reads what any user can. Needs root
    #[arg(long, conflicts_with = "no_sandbox")]
    isolate_by_user: bool,
}

impl SandboxOptions {
    pub fn fallback(&self) -> Fallback {
        match (self.no_sandbox, self.isolate_by_user) {
            (true, _) => Fallback::Unconfined,
            (_, true) => Fallback::OtherUser,
            _ => Fallback::Refuse,
        }
    }
}

fn shard(argument: &str) -> Result<(usize, usize), &'static str> {
    let parsed = argument
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    parsed
        .filter(|(index, count)| (1..=*count).contains(index))
        .ok_or("write it as I/N with I from 1 to N, such as 2/8")
}

fn score(argument: &str) -> Result<f64, &'static str> {
    argument
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|score: &f64| score.is_finite())
        .ok_or("write a mark such as 5 or 7.5")
}

impl Grade {
    pub fn run(&self, console: &Console) -> Outcome {
        let mut assignment = self.rules.assignment(&self.game, console)?;
        assignment.add_fixtures(&self.fixtures, false)?;
        assignment
            .warnings
            .drain(..)
            .for_each(|warning| console.warn(warning));
        let sheet = self.reports.sheet.order(self.out.as_deref())?;
        let languages = Languages::with_overrides(&assignment.languages)?;
        let open_class = || {
            class::open(&self.paths, self.single, &|path: &Path| {
                languages.is_source(path)
            })
        };
        // An empty output folder among the submissions would be a student until it is claimed.
        let listed = self
            .out
            .as_deref()
            .is_none_or(|out| !out.exists())
            .then(open_class)
            .transpose()?;
        let store = self.out.as_deref().map(Store::open).transpose()?;
        let class = listed.map_or_else(open_class, Ok)?;
        class
            .skipped
            .iter()
            .chain(&class.notes)
            .for_each(|message| console.warn(message.clone()));
        self.reports.check_size(class.students.len())?;

        let exercises = assignment.learn_all(&|part| {
            store
                .as_ref()
                .map(|store| store.solution_runs(part))
                .unwrap_or_default()
        })?;
        let mut grader = Grader::new(
            &assignment,
            &exercises,
            self.sandbox.fallback(),
            store.as_ref(),
        )?;
        let topic = Topic {
            shard: self.shard,
            ..topic(&assignment, &exercises)
        };
        store
            .iter()
            .try_for_each(|store| store.dedicate(&topic, self.prune))?;
        grader
            .marker
            .install()
            .map_err(Failure::of_the_judge)?
            .into_iter()
            .for_each(|notice| console.warn(notice));

        let mut ids: Vec<&str> = class.students.iter().map(|student| &*student.id).collect();
        let shard = self.shard.map(|(index, count)| Shard {
            index,
            count,
            class: digest(&ids.clone().into()),
        });
        let (copies, graded) = self.absentees(store.as_ref(), &ids)?;
        let absent: Vec<&str> = copies
            .iter()
            .map(|copy| &*copy.id)
            .chain(graded.iter().map(|old| &*old.id))
            .collect();
        tell_of_absentees(absent.iter().copied(), console);
        warn_of_old_marks(&graded, console);
        let absent: HashSet<String> = absent.into_iter().map(String::from).collect();
        ids.extend(absent.iter().map(String::as_str));
        assignment
            .strangers(&ids)
            .for_each(|message| console.warn(message));

        grader
            .survey(class.students.iter().chain(&copies), console.jobs)
            .map_err(Failure::of_the_judge)?;
        let (index, count) = self.shard.unwrap_or((1, 1));
        let students: Vec<&Student> = class
            .students
            .iter()
            .skip(index - 1)
            .step_by(count)
            .chain(&copies)
            .collect();
        let mut submissions = grade_all(&grader, &students, console)?;
        graded
            .into_iter()
            .for_each(|old| submissions.push(grader.marker.mark(old)));
        submissions.sort_by_id();
        // The reports reuse the memory of its listing.
        drop(class);
        let results = grader.results(submissions, shard);
        drop(grader);
        for ((part, program), exercise) in assignment.programs().into_iter().zip(&exercises) {
            if let (Some(store), Some(exercise)) = (&store, exercise) {
                let runs = exercise.solution.memory(&program.setting());
                store
                    .save_solution_runs(part.map(|part| &*part.id), &runs)
                    .map_err(Failure::of_the_judge)?;
            }
        }
        let given = || {
            results
                .submissions
                .entries()
                .iter()
                .filter(|entry| !absent.contains(&entry.id))
        };
        self.reports.check_size(given().count())?;
        let publication = Publication {
            results: &results,
            only: given().next(),
            store: store.as_ref(),
            is_redrawn: false,
            sheet,
        };
        self.reports.publish(&publication, console)?;

        let falls_short = |submission: &Entry| {
            self.fail_under
                .is_some_and(|least| submission.score.is_none_or(|score| score < least))
        };
        Ok(
            if results
                .submissions
                .entries()
                .iter()
                .any(|submission| submission.verdict == Verdict::Error)
            {
                Exit::JudgeFailed
            } else if given().any(falls_short) {
                Exit::Found
            } else {
                Exit::Done
            },
        )
    }

    /// The students of earlier runs who stay in the class: those with files to grade, and the rest.
    fn absentees(
        &self,
        store: Option<&Store>,
        present: &[&str],
    ) -> Result<(Vec<Student>, Vec<Submission>), Failure> {
        let (mut copies, mut graded) = (Vec::new(), Vec::new());
        let absentees = store
            .filter(|_| !self.prune)
            .map(|store| store.absentees(present.iter().copied()));
        for absentee in absentees
            .transpose()
            .map_err(Failure::of_the_judge)?
            .unwrap_or_default()
        {
            match absentee {
                Absentee::WithFiles(kept) => copies.push(Student::from_copy(kept)),
                Absentee::Graded(submission) => graded.push(*submission),
            }
        }
        Ok((copies, graded))
    }
}

/// `exercises` are what [`Assignment::learn_all`] gave.
fn topic(assignment: &Assignment, exercises: &[Option<Exercise>]) -> Topic {
    let plain = |game: &str| Topic {
        game: game.into(),
        exercise: None,
        parts: Vec::new(),
        shard: None,
    };
    match &assignment.subject {
        Subject::Game(task) => plain(task.game.info().id),
        Subject::Parts(parts) => {
            let parts = parts
                .iter()
                .zip(exercises.chunks(1))
                .map(|(part, exercise)| topic(&part.assignment, exercise));
            Topic {
                parts: parts.collect(),
                ..plain(PARTS)
            }
        }
        Subject::Exercise(task) => {
            let examples = exercises
                .iter()
                .flatten()
                .flat_map(|exercise| &exercise.trials)
                .take(task.brief.examples.len());
            let screens = examples.map(|trial| {
                (
                    digest(&trial.run.typed.join("\n").into()),
                    digest(&trial.run.screen().into()),
                )
            });
            let path = task
                .brief
                .solution
                .canonicalize()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            let marks = ExerciseMarks {
                path: path.into(),
                code: task.digest.clone(),
                screens: screens.collect(),
            };
            Topic {
                exercise: Some(marks),
                ..plain(EXERCISE)
            }
        }
    }
}

fn warn_of_old_marks(graded: &[Submission], console: &Console) {
    let count = graded
        .iter()
        .filter(|submission| submission.score.is_some())
        .count();
    if count > 0 {
        console.warn(text!(
            "Notas que se conservan tal cual, porque la carpeta no guarda sus archivos: {count}. Si has cambiado la tarea, indica también esas entregas.",
            "Marks that stay as they were, since the folder does not keep their files: {count}. If you have changed the assignment, give those submissions too."
        ));
    }
}

fn grade_all(
    grader: &Grader<'_>,
    students: &[&Student],
    console: &Console,
) -> Result<Submissions, Failure> {
    let progress = console.progress(|| students.len());
    let (submissions, mut reused, mut failure) = (Mutex::new(Submissions::default()), 0, None);
    let jobs = console.jobs.min(students.len());
    let cores = Cores::shared_by(jobs);
    // Each is put away at once, or all those after a slow student would wait in memory.
    let work = |student: &&Student| {
        let (submission, was_saved) = cores
            .on_one(|| grader.grade(student, &Arc::default()))
            .map_err(Failure::of_the_judge)?;
        submissions
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(submission);
        progress.inc(1);
        Ok(was_saved)
    };
    parallel::in_order(students.iter(), jobs, usize::MAX, work, |graded| {
        stop_on(
            graded.map(|was_saved| reused += usize::from(was_saved)),
            &mut failure,
        )
    });
    progress.finish_and_clear();
    if reused > 0 {
        let total = students.len();
        console.say(&text!(
            "Sin cambios desde la última corrección: {reused} de {total}.",
            "Unchanged since the last run: {reused} of {total}."
        ));
    }
    failure.map_or(
        Ok(submissions
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)),
        Err,
    )
}
